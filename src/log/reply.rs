//! What an outside caller is told.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::page::Image;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    pub status: ReplyStatus,
    /// For a model to read.
    pub text: String,
    /// For a program.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub data: Value,
    pub image: Option<Image>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ReplyStatus {
    Passed,
    Failed,
    /// The call was wrong, and nothing was done.
    BadCall,
    #[default]
    CouldNotRun,
}

impl Reply {
    pub fn new(passed: bool, text: String, data: Value) -> Self {
        Reply { status: if passed { ReplyStatus::Passed } else { ReplyStatus::Failed }, text, data, image: None }
    }

    pub fn error(status: ReplyStatus, text: impl Into<String>) -> Self {
        let text = text.into();
        Reply { status, data: serde_json::json!({ "error": text }), text, image: None }
    }
}
