//! Why a command could not do its job, and the exit statuses.

use std::path::Path;

use surefoot::log::{Reply, ReplyStatus, RunStatus};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    /// Bad usage or a bad flow, found before any step runs.
    #[error("{0}")]
    Usage(String),
    /// A problem with the browser, the provider or the key.
    #[error("{0}")]
    CouldNotRun(String),
}

impl Failure {
    pub fn unreadable(path: &Path, error: impl std::fmt::Display) -> Self {
        Failure::Usage(format!("cannot read {}: {error}", path.display()))
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Failure::Usage(_) => 2,
            Failure::CouldNotRun(_) => 3,
        }
    }
}

impl From<Failure> for Reply {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Usage(text) => Reply::error(ReplyStatus::BadCall, text),
            Failure::CouldNotRun(text) => Reply::error(ReplyStatus::CouldNotRun, text),
        }
    }
}

pub fn exit_status(status: RunStatus) -> u8 {
    match status {
        RunStatus::Passed => 0,
        RunStatus::Failed | RunStatus::Stopped => 1,
        RunStatus::CouldNotRun => 3,
    }
}
