//! Stops a model from repeating, unasked, an action that failed but may have taken effect.

use super::Guards;
use crate::guard::{self, Doubt, Gesture};
use crate::log::{Answer, QuestionKind};
use crate::page::{ElementQuery, PageStatus};
use crate::step::RunError;
use crate::step::open_actions::OpenActions;
use crate::verify::{Outcome, Receipt, WriteResult};

#[derive(Default)]
pub(super) struct Repeats {
    /// The actions that need approval to be done again.
    guarded: Vec<Doubt>,
    last: Option<Gesture>,
    /// The last action failed with no trace, but a slow page may still leave one.
    watches_last: bool,
}

impl Repeats {
    pub fn note_allowed(&mut self, gesture: Gesture) {
        (self.last, self.watches_last) = (Some(gesture), false);
    }

    /// A slow page may have reacted to the last action while the model was thinking.
    pub fn note_late_trace(&mut self, actions: &OpenActions, page: &PageStatus) {
        if let (true, Some(gesture)) = (self.watches_last, &self.last)
            && actions.evidence(page).is_some_and(|evidence| evidence.left_trace)
        {
            self.guarded.push(Doubt { gesture: gesture.clone(), turned_down: false });
            self.watches_last = false;
        }
    }
}

impl Guards {
    pub fn last_gesture(&self) -> Option<Gesture> {
        self.repeats.last.clone()
    }

    pub fn guard_repeats_of(&mut self, failed: impl Iterator<Item = Doubt>) {
        self.repeats.guarded.extend(failed);
    }

    /// The last action failed with no trace. Its repeat is guarded if one shows later.
    pub fn watch_for_late_trace(&mut self) {
        self.repeats.watches_last = true;
    }

    /// A form has been edited, so it may be sent again if the page had only rejected it.
    pub fn allow_resubmit(&mut self) {
        self.repeats.guarded.retain(|earlier| !earlier.turned_down);
    }

    /// What must be guarded if the action that was just sent turns out to have failed. None if a repeat is harmless.
    pub async fn repeat_risk(&self, receipt: &Receipt, actions: &OpenActions) -> Result<Option<Doubt>, RunError> {
        let Some(gesture) = self.last_gesture().filter(|_| receipt.left_trace) else { return Ok(None) };
        if receipt.outcome == Outcome::Unknown {
            return Ok(Some(Doubt { gesture, turned_down: false }));
        }
        let page = self.reader.status().await?;
        let evidence = actions.evidence(&page).unwrap_or_default();
        let was_risky = self.last.as_ref().is_some_and(|last| last.risk.is_some());
        let was_dismissed =
            receipt.dialogs.iter().any(|dialog| dialog.kind != "alert" && dialog.answer.is_some() && !dialog.armed);
        if evidence.writes.is_empty()
            && (was_dismissed || guard::only_showed(&evidence, actions.baseline(), &page, was_risky))
        {
            return Ok(None);
        }
        // A server that failed, or gave no answer, may have done the work first.
        let turned_down =
            !receipt.errors.is_empty() && evidence.writes.iter().all(|write| write.result != WriteResult::Unknown);
        Ok(Some(Doubt { gesture, turned_down }))
    }

    /// Returns the reason for a refusal.
    pub(super) async fn approve_repeat(&mut self, gesture: &Gesture, action: &str) -> Result<Option<String>, RunError> {
        for (index, Doubt { gesture: earlier, .. }) in self.repeats.guarded.iter().enumerate() {
            if !gesture.is_like(earlier) {
                continue;
            }
            let still_exists = match &earlier.element {
                Some(id) => self.reader.element(id).await?.is_some(),
                None => false,
            };
            let same_name = ElementQuery::Wanted { role: None, name: Some(gesture.name.clone()), near: None };
            if !gesture.repeats(earlier, still_exists, &self.reader.query(&same_name).await?.elements) {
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
