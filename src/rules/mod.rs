//! The heuristics: what a message means, which requests are writes, and whether a response rejects one. Their word
//! lists are in `lexicon/` and `network.toml`.

pub mod lexicon;
pub mod message;
pub mod request;
pub mod response;
pub mod sign_in;
mod state;
pub mod wording;

use serde::{Deserialize, Serialize};

/// The lists of `network.toml`.
pub mod network {
    include!(concat!(env!("OUT_DIR"), "/network.rs"));
}

/// The rule that produced a finding. docs/verdicts.md explains each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    WriteRejected,
    WriteUnknown,
    WriteBounced,
    WriteRefused,
    ReadFailed,
    Exception,
    LoggedException,
    ErrorPage,
    FailureWords,
    RefusalWords,
    ErrorStyle,
    WarningStyle,
    InvalidField,
    DownloadFailed,
    SiteNotAllowed,
    StillLoading,
    NotArrived,
    ValueLost,
    TakenBack,
    NoEffect,
    InputUnconfirmed,
    ActionBrokeOff,
    #[default]
    Expectation,
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(serde_json::to_value(self).unwrap_or_default().as_str().unwrap_or_default())
    }
}

/// Normalises a field's name for the lists: `error_code` and `errorCode` become `errorcode`.
fn key(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
