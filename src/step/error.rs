//! What can stop a step, and what can stop a whole run.

use crate::llm::ModelError;
use crate::ports::TabError;
use crate::verify::Outcome;

/// The run cannot go on. A step that merely fails is not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Tab(#[from] TabError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error("the journal could not be written, so the action was not sent: {0}. Free some storage and run again")]
    Journal(String),
}

/// Why a target cannot be acted on.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub outcome: Outcome,
    pub reason: String,
    /// What keeps the target from being surely absent, such as a list that could not be searched whole.
    pub doubt: Option<String>,
}

impl Obstacle {
    pub(super) fn new(outcome: Outcome, reason: impl Into<String>) -> Self {
        Obstacle { outcome, reason: reason.into(), doubt: None }
    }

    pub(super) fn blocked(reason: impl Into<String>) -> Self {
        Obstacle::new(Outcome::Blocked, reason)
    }
}
