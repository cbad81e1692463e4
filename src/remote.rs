//! What a remote control, such as the command line, and the core in the extension say to each other.

use serde::{Deserialize, Serialize};

use crate::ports::TabSettings;
use crate::run::{Entry, Job, Options};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Command {
    Start { job: Box<Job>, options: Box<Options>, tab: TabSettings },
    Stop,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Message {
    /// The next entry of the run's log. The last is `Event::RunEnded`.
    Logged { entry: Box<Entry> },
    /// The command could not be read or taken up, or the core has failed.
    Refused { reason: String },
}
