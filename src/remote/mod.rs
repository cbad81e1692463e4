//! What a remote control, such as the command line, and the core in the extension say to each other.

mod engine;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod faults;
mod runner;

pub use engine::Engine;
pub use runner::{Awake, Host, Runner};
use serde::{Deserialize, Serialize};

use crate::api::Call;
use crate::log::{Answer, Entry};
use crate::ports::TabSettings;
use crate::run::Job;
use crate::step::Options;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Command {
    Start {
        job: Box<Job>,
        options: Box<Options>,
        tab: TabSettings,
    },
    Stop,
    /// To the question that the run has put.
    Answer {
        answer: Answer,
    },
    /// To a session.
    Call {
        call: Box<Call>,
    },
    /// Cancels the session's call. It is still answered, with how far it got.
    Cancel,
    /// Asks for the log of a run that died with the worker. It is sent again from its start.
    Recover,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Message {
    /// The next entry of the run's log. The last is `Event::RunEnded`.
    Logged { entry: Box<Entry> },
    /// The command could not be read or started, or the core has failed.
    Refused { reason: String },
}
