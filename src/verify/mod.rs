//! Receipts and verdicts.

pub mod expectation;
mod receipt;
pub mod value;

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::page::NativeDialog;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Changed,
    NoChange,
    Blocked,
    NotFound,
    Ambiguous,
    Refused,
    #[default]
    Unknown,
}

/// What one action did, or why it was not sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Receipt {
    pub outcome: Outcome,
    pub url: String,
    pub title: String,
    /// Why nothing was sent, or why the outcome is unknown.
    pub reason: Option<String>,
    /// Text that came and went, short-lived toasts too.
    pub appeared: Vec<String>,
    pub disappeared: Vec<String>,
    /// The other effects, in words: a navigation, a new tab, a download, a request.
    pub effects: Vec<String>,
    pub dialogs: Vec<NativeDialog>,
    /// New errors: messages, an error page, failed writes.
    pub errors: Vec<String>,
    pub failed_requests: Vec<String>,
    pub console_errors: Vec<String>,
    /// What the field holds afterwards, or what `read` read.
    pub value: Option<String>,
    /// What the input back end could not do.
    pub caveat: Option<String>,
    /// Something may have come of it, so that doing it again could do it twice.
    pub left_trace: bool,
    pub waited: Millis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Pass,
    Fail,
    /// The evidence could not be had or read. It is never a pass.
    #[default]
    Inconclusive,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Verdict {
    pub expectation: String,
    pub ruling: Ruling,
    pub explanation: String,
}
