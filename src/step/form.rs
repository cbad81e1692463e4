//! Reading a form's values again before it is sent. A page may wipe one as it loads, or drop one as its field is left.

use futures::future::try_join_all;

use super::approach::Ready;
use super::{Doing, Fault, Plan, Run};
use crate::language::{Action, Expectation};
use crate::log::Event;
use crate::page::{Delivery, Element, ElementQuery, Field, InputCommand, PageStatus};
use crate::rules::Rule;
use crate::verify::value::{intake, is_blank};
use crate::verify::verdict::EndState;
use crate::verify::{ActionKind, Finding};

const MOST_ENTRIES: usize = 40;

/// The values that have been entered in this document since the last action that could have changed them on purpose.
#[derive(Default)]
pub(super) struct Form {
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
}

pub(super) enum Recheck {
    Intact,
    /// A field was left or filled again, so the page must be looked at afresh.
    Touched,
    Lost(Finding),
}

impl Run {
    /// Called when an action has had its verdict.
    pub(super) async fn note_entry(
        &mut self,
        plan: &Plan,
        target: Option<&Element>,
        passed: bool,
        page: &PageStatus,
    ) -> Result<(), Fault> {
        use Action::*;
        let keeps_values = match plan.action() {
            _ if matches!(plan.doing, Doing::Nothing) => {
                !plan.expect.iter().any(|e| matches!(e, Expectation::HasValue(..)))
            }
            Some(Type { .. } | Select { .. } | Check(_) | Uncheck(_) | Upload { .. }) => true,
            Some(Press(chord)) => chord.key == "Tab",
            Some(Click(_)) => target.is_some_and(|target| target.field.is_some()),
            action => action.is_some_and(crate::guard::only_looks),
        };
        if !keeps_values || self.form.document != page.document {
            self.form = Form { document: page.document.clone(), entries: vec![] };
        }
        let (Some(action @ (Type { .. } | Select { .. } | Check(_) | Uncheck(_))), Some(field)) =
            (plan.action(), target)
        else {
            return Ok(());
        };
        self.form.entries.retain(|entry| entry.field.id != field.id);
        self.form.entries.iter_mut().for_each(|entry| entry.is_fresh = false);
        // A value that the page took in, or that went to another field, is not this field's to keep.
        if passed
            && page.dialog.is_none()
            && self.form.entries.len() < MOST_ENTRIES
            && matches!(self.still_holds(action, field).await?, Some(EndState::Holds { .. }))
        {
            let is_fresh = matches!(action, Type { .. });
            self.form.entries.push(Entry {
                action: action.clone(),
                field: field.clone(),
                is_fresh,
                was_entered_again: false,
            });
        }
        Ok(())
    }

    /// Called just before an action is sent.
    pub(super) async fn recheck_form(&mut self, plan: &Plan, ready: &Ready) -> Result<Recheck, Fault> {
        let kind = plan.action().map_or(ActionKind::Submit, |action| ActionKind::of(action, ready.targets.first()));
        let is_click = matches!(plan.action(), Some(Action::Click(_)));
        if self.form.document != ready.page.document
            || !(kind == ActionKind::Submit || kind == ActionKind::Other && is_click)
        {
            return Ok(Recheck::Intact);
        }
        if kind == ActionKind::Submit && is_click && self.leave_field().await? {
            return Ok(Recheck::Touched);
        }
        let readings = self.form.entries.iter().map(|entry| self.still_holds(&entry.action, &entry.field));
        let readings = try_join_all(readings).await?;
        for (entry, reading) in self.form.entries.clone().into_iter().zip(readings) {
            let Some(EndState::Lost { how, .. }) = reading else { continue };
            self.form.entries.retain(|other| other.field.id != entry.field.id);
            let now = self.element(ElementQuery::Element { id: entry.field.id.clone() }).await?;
            if now.as_ref().is_some_and(|now| self.is_accounted_for(&entry, now, &ready.page.changes.came)) {
                continue;
            }
            let was_wiped = now.is_none() || ready.page.refilled.contains(&entry.field.id);
            // A tick may rightly follow from another, as with radio buttons and "Select all".
            let is_tick = matches!(entry.action, Action::Check(_) | Action::Uncheck(_));
            let is_outdone =
                entry.field.role == "radio" && self.form.entries.iter().any(|other| other.field.role == "radio");
            if is_tick && (!ready.page.refilled.contains(&entry.field.id) || is_outdone) {
                continue;
            }
            if was_wiped && !entry.was_entered_again && self.enter_again(plan, entry, &how).await? {
                return Ok(Recheck::Touched);
            }
            return Ok(Recheck::Lost(Finding::new(
                Rule::ValueLost,
                format!("nothing was sent, as a value that was entered has been lost: {how}"),
            )));
        }
        Ok(Recheck::Intact)
    }

    /// A click would leave the field and send the form in one, too fast to read the field in between.
    async fn leave_field(&mut self) -> Result<bool, Fault> {
        let Some(entry) = self.form.entries.last_mut().filter(|entry| entry.is_fresh) else { return Ok(false) };
        entry.is_fresh = false;
        // An editor that opened with the focus in it may close as that leaves, and take its button along.
        let may_drop = entry.field.role == "combobox" || !entry.field.focused;
        if !may_drop || !matches!(entry.field.field, Some(Field::Text | Field::Picker)) {
            return Ok(false);
        }
        let command = InputCommand::Leave { element: entry.field.id.clone() };
        Ok(matches!(self.ports.tab.perform(&command).await?, Delivery::Sent { .. }))
    }

    /// The field no longer counts, has completed what was typed, or has made an entry of it.
    fn is_accounted_for(&self, entry: &Entry, now: &Element, came: &[String]) -> bool {
        let (Action::Type { text, .. }, Some(held)) = (&entry.action, &now.value) else { return now.disabled };
        let text = self.guards.secrets.as_seen(text);
        let completes = now.role == "combobox" && crate::page::words::contains_loosely(held, &text);
        let is_entry = |line: &String| {
            intake::is_entry_for(line, &text)
                && !entry.field.surroundings.contains(line)
                && !entry.field.neighbours.contains(line)
        };
        let is_beside = now.surroundings.iter().chain(&now.neighbours).chain(came).any(is_entry);
        now.disabled || completes || is_blank(held) && is_beside
    }

    async fn enter_again(&mut self, plan: &Plan, entry: Entry, how: &str) -> Result<bool, Fault> {
        self.log(Event::Warning { text: format!("entering a value again that the page's own loading wiped: {how}") });
        let (timeout, ignore) = (plan.timeout, plan.ignore.clone());
        let again = Plan { timeout, ignore, ..Plan::new(Doing::Action(entry.action.clone()), super::Author::User) };
        let Some(field) = Box::pin(self.attempt_once(&again, &entry.action.shown())).await? else { return Ok(false) };
        self.form.entries.iter_mut().for_each(|other| other.is_fresh = false);
        self.form.entries.push(Entry { field, is_fresh: false, was_entered_again: true, ..entry });
        Ok(true)
    }
}
