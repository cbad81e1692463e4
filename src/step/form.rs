//! Reading a form's values again before it is sent. A page may wipe one as it loads, or drop one as its field is left.

use futures::future::try_join_all;

use super::stages::{Actionable, Attempt};
use super::{Author, Executor, RunError, Step, StepKind, StepPolicy, StepResult};
use crate::language::{Action, Expectation};
use crate::page::{Delivery, Element, Field, InputCommand, PageStatus};
use crate::rules::Rule;
use crate::verify::value::{intake, is_blank};
use crate::verify::verdict::EndState;
use crate::verify::{ActionKind, Finding, Outcome};

const MOST_ENTRIES: usize = 40;

/// The values that have been entered in this document since its form was last sent.
#[derive(Default)]
pub(super) struct FormValues {
    document: String,
    entries: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    action: Action,
    /// As it was before the action.
    field: Element,
    /// It still has the focus, and has not been seen to survive losing it.
    is_fresh: bool,
    was_entered_again: bool,
    /// A click since then may have changed it on purpose, so only a change by the page itself counts as a loss.
    may_have_changed: bool,
}

pub(super) enum FormCheck {
    Intact,
    /// A field was left or filled again, so the page must be looked at afresh.
    Touched,
    Lost(Finding),
}

impl Executor {
    /// Remembers the value that a finished step has entered, and forgets all values after a step that may change them.
    pub(super) async fn remember_entry(
        &mut self,
        step: &Step,
        result: &StepResult,
        page: &PageStatus,
    ) -> Result<(), RunError> {
        use Action::*;
        let was_sent = |outcome| matches!(outcome, Outcome::Changed | Outcome::NoChange | Outcome::Unknown);
        if result.receipt.as_ref().is_some_and(|receipt| !was_sent(receipt.outcome)) {
            return Ok(());
        }
        let target = result.target.as_ref();
        let keeps_values = match step.action() {
            _ if matches!(step.kind, StepKind::Check) => {
                !step.expect.iter().any(|e| matches!(e, Expectation::HasValue(..)))
            }
            Some(Upload { .. }) => true,
            Some(Press(chord)) => chord.key == "Tab",
            Some(Click(_)) => target.is_some_and(|target| target.field.is_some()),
            action => action.is_some_and(|action| action.verb().enters_value || action.verb().only_looks),
        };
        // A helper button, such as "Look up", neither sends the form nor writes.
        let is_helper = matches!(step.action(), Some(action @ Click(_))
            if matches!(ActionKind::of(action, target), ActionKind::Other | ActionKind::Disclose))
            && result.receipt.as_ref().is_some_and(|receipt| receipt.writes.is_empty());
        if is_helper {
            self.form.entries.iter_mut().for_each(|entry| (entry.may_have_changed, entry.is_fresh) = (true, false));
        }
        if !(keeps_values || is_helper) || self.form.document != page.document {
            self.form = FormValues { document: page.document.clone(), entries: vec![] };
        }
        let (Some(action), Some(field)) = (step.action().filter(|action| action.verb().enters_value), target) else {
            return Ok(());
        };
        self.form.entries.retain(|entry| entry.field.id != field.id);
        self.form.entries.iter_mut().for_each(|entry| entry.is_fresh = false);
        // A value that became a tag, or went to another field, is not expected to stay in this one.
        if result.passed()
            && page.dialog.is_none()
            && self.form.entries.len() < MOST_ENTRIES
            && matches!(self.read_back().still_holds(action, field).await?, Some(EndState::Holds { .. }))
        {
            let is_fresh = matches!(action, Type { .. });
            self.form.entries.push(Entry {
                action: action.clone(),
                field: field.clone(),
                is_fresh,
                was_entered_again: false,
                may_have_changed: false,
            });
        }
        Ok(())
    }

    /// Reads the remembered values again if the step may send the form.
    pub(super) async fn check_form(&mut self, step: &Step, ready: &Actionable) -> Result<FormCheck, RunError> {
        let kind = step.action().map_or(ActionKind::Submit, |action| ActionKind::of(action, ready.targets.first()));
        let is_click = matches!(step.action(), Some(Action::Click(_)));
        if self.form.document != ready.page.document
            || !(kind == ActionKind::Submit || kind == ActionKind::Other && is_click)
        {
            return Ok(FormCheck::Intact);
        }
        if kind == ActionKind::Submit && is_click && self.leave_field().await? {
            return Ok(FormCheck::Touched);
        }
        let read_back = self.read_back();
        let readings = self.form.entries.iter().map(|entry| read_back.still_holds(&entry.action, &entry.field));
        let readings = try_join_all(readings).await?;
        for (entry, reading) in self.form.entries.clone().into_iter().zip(readings) {
            let Some(EndState::Lost { how, .. }) = reading else { continue };
            self.form.entries.retain(|other| other.field.id != entry.field.id);
            if entry.may_have_changed && !ready.page.refilled.contains(&entry.field.id) {
                continue;
            }
            let now = self.reader.element(&entry.field.id).await?;
            if now.as_ref().is_some_and(|now| self.is_accounted_for(&entry, now, &ready.page.changes.came)) {
                continue;
            }
            let was_wiped = now.is_none() || ready.page.refilled.contains(&entry.field.id);
            // One box may rightly change another, as radio buttons and "Select all" do.
            let is_tick = matches!(entry.action, Action::Check(_) | Action::Uncheck(_));
            let is_outdone =
                entry.field.role == "radio" && self.form.entries.iter().any(|other| other.field.role == "radio");
            if is_tick && (!ready.page.refilled.contains(&entry.field.id) || is_outdone) {
                continue;
            }
            if was_wiped && !entry.was_entered_again && self.enter_again(step, entry, &how).await? {
                return Ok(FormCheck::Touched);
            }
            return Ok(FormCheck::Lost(Finding::new(
                Rule::ValueLost,
                format!("nothing was sent, as a value that was entered has been lost: {how}"),
            )));
        }
        Ok(FormCheck::Intact)
    }

    /// Blurs the last field first. A click would blur it and send the form at once, with no time to read it between.
    async fn leave_field(&mut self) -> Result<bool, RunError> {
        let Some(entry) = self.form.entries.last_mut().filter(|entry| entry.is_fresh) else { return Ok(false) };
        entry.is_fresh = false;
        // An inline editor that opened with the focus may close on blur, together with its button.
        let may_drop = entry.field.role == "combobox" || !entry.field.focused;
        if !may_drop || !matches!(entry.field.field, Some(Field::Text | Field::Picker)) {
            return Ok(false);
        }
        let command = InputCommand::Leave { element: entry.field.id.clone() };
        Ok(matches!(self.env.ports.tab.perform(&command).await?, Delivery::Sent { .. }))
    }

    /// Whether the change is harmless: the field is disabled, has autocompleted the text, or has made a tag of it.
    fn is_accounted_for(&self, entry: &Entry, now: &Element, came: &[String]) -> bool {
        let (Action::Type { text, .. }, Some(held)) = (&entry.action, &now.value) else { return now.disabled };
        let text = self.env.secrets.redact_search_text(text);
        let completes = now.role == "combobox" && crate::page::words::contains_loosely(held, &text);
        let is_entry = |line: &String| {
            intake::is_entry_for(line, &text)
                && !entry.field.surroundings.contains(line)
                && !entry.field.neighbours.contains(line)
        };
        let is_beside = now.surroundings.iter().chain(&now.neighbours).chain(came).any(is_entry);
        now.disabled || completes || is_blank(held) && is_beside
    }

    async fn enter_again(&mut self, step: &Step, entry: Entry, how: &str) -> Result<bool, RunError> {
        self.env.log.warn(format!("entering a value again that the page's own loading wiped: {how}"));
        let (timeout, ignore) = (step.timeout, step.ignore.clone());
        let again = Step {
            timeout,
            ignore,
            ..Step::new(StepKind::Action(entry.action.clone()), StepPolicy::interactive(Author::User))
        };
        let Attempt::Sent(attempt) = Box::pin(self.attempt(&again, &entry.action.shown(), None)).await? else {
            return Ok(false);
        };
        let Some(field) = attempt.1.result.target.filter(|_| attempt.1.failure_kind.is_none()) else {
            return Ok(false);
        };
        self.form.entries.iter_mut().for_each(|other| other.is_fresh = false);
        // If leaving the field is what changes the value, that must be seen again before the form is sent.
        let (field, is_fresh) = (Element { focused: false, ..field }, matches!(entry.action, Action::Type { .. }));
        self.form.entries.push(Entry { field, is_fresh, was_entered_again: true, ..entry });
        Ok(true)
    }
}
