//! What a page has written to its console.

use serde::{Deserialize, Serialize};

use crate::Millis;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct ConsoleMessage {
    pub at: Millis,
    pub kind: ConsoleKind,
    /// With its stack, if it is about an error.
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ConsoleKind {
    #[default]
    Log,
    Warning,
    Error,
    /// An exception or a rejected promise that nothing handled.
    Uncaught,
}
