//! A write that an action made, over HTTP or a socket, and its result.

use serde::{Deserialize, Serialize};

use super::Finding;
use crate::Millis;
use crate::page::words;
use crate::rules::Rule;

/// The `method` of a write that is a socket message.
pub const SOCKET_METHOD: &str = "SOCKET";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum WriteResult {
    Accepted,
    Rejected,
    /// It may have gone through.
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Write {
    /// `SOCKET` for a socket message.
    pub method: String,
    /// Without its query.
    pub url: String,
    pub result: WriteResult,
    pub status: Option<u16>,
    /// The reason given in the response, or why there was no response.
    pub reason: Option<String>,
    /// It was answered with a sign-in page.
    pub bounced: bool,
    /// It failed, and the page's own retry succeeded.
    pub made_good: bool,
    /// Only page code saw it, as when a service worker answers. It then does not count as an effect.
    pub unconfirmed: bool,
    /// The step's `ignore` names it.
    pub ignored: bool,
    /// The earliest time at which the page knew its result. None while it is pending.
    pub answered: Option<Millis>,
    /// When the page had the whole body, which may be much later.
    #[serde(skip)]
    pub body_read: Option<Millis>,
}

impl Write {
    pub fn has_failed(&self) -> bool {
        self.result != WriteResult::Accepted && !self.made_good && !self.ignored
    }

    pub fn label(&self) -> String {
        match self.method.as_str() {
            SOCKET_METHOD => format!("a socket message to {}", self.url),
            method => format!("{method} {}", self.url),
        }
    }

    pub fn finding(&self) -> Finding {
        let rule = match self.result {
            _ if self.bounced => Rule::WriteBounced,
            WriteResult::Unknown => Rule::WriteUnknown,
            _ => Rule::WriteRejected,
        };
        Finding::new(rule, self.to_string())
    }
}

impl std::fmt::Display for Write {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (label, reason) = (self.label(), self.reason.as_deref());
        let said = reason.map(|reason| format!(": {}", words::quoted(reason, 160))).unwrap_or_default();
        match (self.result, self.status) {
            (WriteResult::Accepted, None) => write!(f, "{label} was sent"),
            (WriteResult::Accepted, Some(status)) => write!(f, "{label} was accepted ({status})"),
            _ if self.bounced => write!(f, "{label} was bounced to the sign-in page {}", reason.unwrap_or_default()),
            (WriteResult::Rejected, Some(status @ 400..)) => {
                write!(f, "{label} was rejected with status {status}{said}")
            }
            (WriteResult::Rejected, _) => write!(f, "{label} was rejected in its answer{said}"),
            (WriteResult::Unknown, Some(status)) => write!(f, "{label} failed with status {status}{said}"),
            (WriteResult::Unknown, None) => {
                write!(f, "{label} got no answer{}", reason.map(|reason| format!(" ({reason})")).unwrap_or_default())
            }
        }?;
        match self.result {
            _ if self.made_good => f.write_str(", and the page sent it again with success"),
            WriteResult::Unknown => f.write_str(", so it may have gone through"),
            _ => Ok(()),
        }
    }
}
