//! Decides whether a step worked: when the page has settled, what the evidence is, and what verdict follows.

mod baseline;
mod departure;
mod effect;
mod evidence;
pub mod expectation;
mod finding;
mod http;
mod page_error;
pub mod pending;
mod receipt;
pub mod request_check;
pub mod settle;
pub mod socket;
mod soft_error_page;
mod transient;
pub mod value;
pub mod verdict;
mod write;

pub use baseline::{ActionKind, Baseline};
pub use departure::Departure;
pub use effect::Effect;
pub use evidence::Evidence;
pub use finding::Finding;
pub use http::writes_with_requests;
pub use receipt::summary;
pub use write::{SOCKET_METHOD, Write, WriteResult};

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
    /// Text that appeared and disappeared, including short-lived toasts.
    pub appeared: Vec<String>,
    pub disappeared: Vec<String>,
    /// The other effects, in words: a navigation, a new tab, a download, a request.
    pub effects: Vec<String>,
    pub dialogs: Vec<NativeDialog>,
    pub writes: Vec<Write>,
    /// Why the step failed, and any warnings, each with its rule.
    pub findings: Vec<Finding>,
    /// New errors: messages, an error page, failed writes.
    pub errors: Vec<String>,
    pub failed_requests: Vec<String>,
    pub console_errors: Vec<String>,
    /// What the field holds afterwards, or what `read` read.
    pub value: Option<String>,
    /// What the input back end could not do.
    pub caveat: Option<String>,
    /// The action may have done something, so repeating it could do that twice.
    pub left_trace: bool,
    pub waited: Millis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum CheckResult {
    Pass,
    Fail,
    /// The evidence was missing or unreadable. This never counts as a pass.
    #[default]
    Inconclusive,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Verdict {
    pub expectation: String,
    pub ruling: CheckResult,
    pub explanation: String,
}
