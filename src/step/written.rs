//! Follows whether a run may have stored anything. If it cannot have, it is safe to run again.

use super::{Executor, Step, StepResult};
use crate::Millis;
use crate::flow::submits;
use crate::page::PageStatus;
use crate::ports::within;
use crate::verify::{Evidence, WriteResult};

/// A run that has been stopped does not wait longer than this for its page.
const LAST_LOOK: Millis = 2000;

#[derive(Default)]
pub(super) struct Written {
    pub has_written: bool,
    /// An action that could store something has been sent, and has not been judged yet.
    pub is_unjudged: bool,
}

impl Executor {
    pub(super) fn note_writes(&mut self, page: &PageStatus) {
        self.note_trial_writes(page);
        let mut writes =
            self.actions.list.iter().flat_map(|open| Evidence::writes_and_exceptions(&open.baseline, page).writes);
        self.written.has_written =
            self.written.has_written || writes.any(|write| write.result != WriteResult::Rejected);
    }

    pub(super) fn note_step(&mut self, step: &Step, result: &StepResult, page: &PageStatus) {
        self.note_writes(page);
        self.written.is_unjudged = false;
        let Some(receipt) = result.receipt.as_ref().filter(|receipt| receipt.left_trace) else { return };
        // A page may store by a GET, or in the browser. If it shows an error, it has refused to.
        let may_store_unseen =
            receipt.writes.is_empty() && receipt.errors.is_empty() && step.action().is_none_or(submits);
        self.written.has_written |= may_store_unseen || receipt.outcome == crate::verify::Outcome::Unknown;
    }

    /// What a set-up stores is not its flow's.
    pub fn forget_writes(&mut self) {
        self.written = Written::default();
        self.seen_writes.clear();
        self.proof = Default::default();
    }

    pub async fn may_have_written(&mut self) -> bool {
        if !self.written.has_written && !self.written.is_unjudged && self.actions.latest().is_some() {
            let Some(Ok(page)) = within(&*self.env.ports.clock, LAST_LOOK, self.reader.status()).await else {
                return true;
            };
            self.note_writes(&page);
            self.written.has_written |= self.actions.unfinished(&page).is_some();
        }
        self.written.has_written || self.written.is_unjudged
    }
}
