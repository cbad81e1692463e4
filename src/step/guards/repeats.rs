//! Stops a model from repeating, unasked, an action that failed but may have taken effect.

use super::Guards;
use crate::guard::{self, ActionIdentity, UncertainAction};
use crate::log::{Answer, QuestionKind};
use crate::page::{ElementQuery, PageStatus};
use crate::step::RunError;
use crate::step::open_actions::OpenActions;
use crate::verify::{Outcome, Receipt, WriteResult};

#[derive(Default)]
pub(super) struct Repeats {
    /// The actions that need approval to be done again.
    guarded: Vec<UncertainAction>,
    last: Option<ActionIdentity>,
    /// The last action failed with no trace, but a slow page may still leave one.
    watches_last: bool,
}

impl Repeats {
    pub fn note_allowed(&mut self, identity: ActionIdentity) {
        (self.last, self.watches_last) = (Some(identity), false);
    }

    /// A slow page may have reacted to the last action while the model was thinking.
    pub fn note_late_trace(&mut self, actions: &OpenActions, page: &PageStatus) {
        if let (true, Some(identity)) = (self.watches_last, &self.last)
            && actions.evidence(page).is_some_and(|evidence| evidence.left_trace)
        {
            self.guarded.push(UncertainAction { identity: identity.clone(), was_rejected: false });
            self.watches_last = false;
        }
    }
}

impl Guards {
    pub fn last_identity(&self) -> Option<ActionIdentity> {
        self.repeats.last.clone()
    }

    pub fn guard_repeats_of(&mut self, failed: impl Iterator<Item = UncertainAction>) {
        self.repeats.guarded.extend(failed);
    }

    /// The last action failed with no trace. Its repeat is guarded if one shows later.
    pub fn watch_for_late_trace(&mut self) {
        self.repeats.watches_last = true;
    }

    /// A form has been edited, so it may be sent again if the page had only rejected it.
    pub fn allow_resubmit(&mut self) {
        self.repeats.guarded.retain(|earlier| !earlier.was_rejected);
    }

    /// What must be guarded if the action that was just sent turns out to have failed. None if a repeat is harmless.
    pub async fn repeat_risk(
        &self,
        receipt: &Receipt,
        actions: &OpenActions,
    ) -> Result<Option<UncertainAction>, RunError> {
        let Some(identity) = self.last_identity().filter(|_| receipt.left_trace) else { return Ok(None) };
        if receipt.outcome == Outcome::Unknown {
            return Ok(Some(UncertainAction { identity, was_rejected: false }));
        }
        let page = self.reader.status().await?;
        let evidence = actions.evidence(&page).unwrap_or_default();
        let was_risky = self.last.as_ref().is_some_and(|last| last.risk.is_some());
        let was_dismissed =
            receipt.dialogs.iter().any(|dialog| dialog.kind != "alert" && dialog.answer.is_some() && !dialog.armed);
        if evidence.writes.is_empty()
            && (was_dismissed || guard::only_displayed(&evidence, actions.baseline(), &page, was_risky))
        {
            return Ok(None);
        }
        // A server that failed, or gave no answer, may have done the work first.
        let was_rejected =
            !receipt.errors.is_empty() && evidence.writes.iter().all(|write| write.result != WriteResult::Unknown);
        Ok(Some(UncertainAction { identity, was_rejected }))
    }

    /// Returns the reason for a refusal.
    pub(super) async fn approve_repeat(
        &mut self,
        identity: &ActionIdentity,
        action: &str,
    ) -> Result<Option<String>, RunError> {
        for (index, UncertainAction { identity: earlier, .. }) in self.repeats.guarded.iter().enumerate() {
            if !identity.is_same_input(earlier) {
                continue;
            }
            let still_exists = match &earlier.element {
                Some(id) => self.reader.element(id).await?.is_some(),
                None => false,
            };
            let same_name = ElementQuery::Wanted { role: None, name: Some(identity.name.clone()), near: None };
            if !identity.repeats(earlier, still_exists, &self.reader.query(&same_name).await?.elements) {
                continue;
            }
            let danger =
                format!("{action} seemed to fail before, but left a trace, so doing it again could do it twice");
            if self.env.ask_user(QuestionKind::Repeat, format!("{danger}. Do it again?")).await == Answer::No {
                return Ok(Some(format!("{danger}. That needs the user's approval, which was not given")));
            }
            self.repeats.guarded.remove(index);
            break;
        }
        Ok(None)
    }
}
