//! Works out how far a run's success is proved, from the results of its steps.

use super::{Step, StepResult};
use crate::language::Expectation;
use crate::log::Proof;

#[derive(Clone, Default)]
pub(crate) struct ProofTracker {
    has_accepted_write: bool,
    has_failed_write: bool,
    /// An answer may not have been the server's.
    pub(super) has_stubs: bool,
    /// A fresh load has shown some content since the last write or entered value.
    is_read_back: bool,
}

impl ProofTracker {
    pub(super) fn note(&mut self, step: &Step, result: &StepResult) {
        let writes = result.receipt.iter().flat_map(|receipt| &receipt.writes).filter(|write| !write.ignored);
        for write in writes {
            *(if write.has_failed() { &mut self.has_failed_write } else { &mut self.has_accepted_write }) = true;
            self.is_read_back = false;
        }
        // What was entered may be saved by a timer, after this step.
        self.is_read_back &= !step.action().is_some_and(|action| action.verb().enters_value);
        self.is_read_back |= result.passed() && step.expect.iter().any(reads_back);
    }

    /// `has_late_failure` is true if any step has failed after it had passed.
    pub fn level(&self, has_late_failure: bool) -> Proof {
        match self {
            ProofTracker { is_read_back: true, .. } => Proof::Stored,
            ProofTracker { has_accepted_write: true, has_failed_write: false, has_stubs: false, .. }
                if !has_late_failure =>
            {
                Proof::Accepted
            }
            _ => Proof::Shown,
        }
    }
}

/// The address and the state of a fresh load say nothing about what is stored.
pub fn reads_back(expectation: &Expectation) -> bool {
    expectation.is_fresh()
        && !matches!(
            expectation.inner(),
            Expectation::UrlContains(_)
                | Expectation::State(_)
                | Expectation::NoConsoleErrors
                | Expectation::Matches { subject: crate::language::Subject::Url, .. }
        )
}
