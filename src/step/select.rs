//! The `select` action, for a native select and for a list that opens when it is clicked or typed into.

use super::stages::{Actionable, ClickedOption, Sent, Unsent};
use super::{Executor, Obstacle, RunError, Step};
use crate::Millis;
use crate::page::words::{loose_name, quoted};
use crate::page::{Button, Chord, Element, ElementQuery, Field, HitTest, InputCommand, Interactivity, SelectOption};

/// How long an open list gets to offer the option before it is typed into the list's filter.
const BEFORE_FILTERING: Millis = 600;
/// How long a list gets to close by itself after a choice.
const BEFORE_CLOSING: Millis = 500;
const MOST_LISTED: usize = 20;

pub(super) fn native<'a>(option: &str, select: &'a Element) -> Result<(u32, &'a SelectOption), Obstacle> {
    let wanted = loose_name(option);
    let by =
        |form: fn(&SelectOption) -> &String| (0..).zip(&select.options).find(|(_, c)| loose_name(form(c)) == wanted);
    match by(|choice| &choice.label).or_else(|| by(|choice| &choice.value)) {
        Some((_, choice)) if choice.disabled => Err(disabled(option)),
        Some(found) => Ok(found),
        None => Err(no_such_option(option, select, select.options.iter().map(|choice| choice.label.as_str()))),
    }
}

fn disabled(option: &str) -> Obstacle {
    Obstacle::blocked(format!("the option {option} is disabled", option = quoted(option, 200)))
}

/// Blocked rather than not found: the target is there, so the step is neither skipped nor healed.
fn no_such_option<'a>(option: &str, list: &Element, offered: impl Iterator<Item = &'a str>) -> Obstacle {
    let mut offered: Vec<String> = offered.take(MOST_LISTED + 1).map(|label| quoted(label, 60)).collect();
    if let Some(more) = offered.get_mut(MOST_LISTED) {
        *more = "…".into();
    }
    let offered = if offered.is_empty() { "none".into() } else { offered.join(", ") };
    Obstacle::blocked(format!(
        "{} has no option {option}; it offers {offered}",
        list.label(),
        option = quoted(option, 200)
    ))
}

pub(super) fn is_named(element: &Element, option: &str) -> bool {
    element.aliases.iter().chain([&element.name]).any(|name| loose_name(name) == loose_name(option))
        || is_headed(element, option)
}

/// An option may have a description under its name.
fn is_headed(element: &Element, option: &str) -> bool {
    element.text.lines().next().is_some_and(|line| loose_name(line) == loose_name(option))
}

/// The option with that whole name, or else the only one whose first line is that name.
fn pick<'a>(option: &str, offered: &'a [Element]) -> Option<&'a Element> {
    let named: Vec<&Element> = offered.iter().filter(|offer| is_named(offer, option)).collect();
    let is_whole =
        |offer: &&Element| offer.aliases.iter().chain([&offer.name]).any(|n| loose_name(n) == loose_name(option));
    named.iter().copied().find(is_whole).or(named.first().copied().filter(|_| named.len() == 1))
}

impl Executor {
    /// Opens the list once, filters it at most once, scrolls through it if need be, and clicks the option once.
    pub(super) async fn select(
        &mut self,
        option: &str,
        step: &Step,
        ready: &Actionable,
        sent: &mut Sent,
    ) -> Result<Result<(), Unsent>, RunError> {
        let list = ready.targets.first().cloned().unwrap_or_default();
        let shown_before = self.reader.query(&ElementQuery::Options).await?.elements;
        let is_open = list.expanded.unwrap_or_else(|| shown_before.iter().any(|offer| offer.is_within(&list.id)));
        let was_left_open = self.open_option.take().is_some();
        let lines_before = self.reader.lines_with(option).await?;
        let same_named = self.same_named(option).await?;
        if !is_open {
            let spot = ready.points.first().cloned().unwrap_or_default();
            let opening =
                self.env.ports.tab.perform(&InputCommand::Click { spot, button: Button::Left, count: 1 }).await?;
            if let Err(unsent) = sent.record(opening) {
                return Ok(Err(unsent));
            }
        }
        let started = self.env.now();
        let (mut named, mut filtered) = (Vec::<String>::new(), false);
        let mut furthest = None;
        while sent.uncertainty.is_none() && sent.failure.is_none() && sent.option.is_none() {
            let late = self.env.now() >= started + step.timeout;
            let mut offered = self.reader.query(&ElementQuery::Options).await?.elements;
            // A closed list may show its value as an option, and another list may offer the same name.
            let is_new = |offer: &Element| shown_before.iter().all(|other| other.id != offer.id);
            let is_own = |offer: &Element| offer.is_within(&list.id);
            if !is_open && offered.iter().any(is_new) {
                offered.retain(is_new);
            } else if !is_open || offered.iter().any(is_own) {
                offered.retain(is_own);
            }
            for offer in &offered {
                if named.len() <= MOST_LISTED && !named.contains(&offer.name) {
                    named.push(offer.name.clone());
                }
            }
            if offered.is_empty() && !is_open {
                // In a list with no roles, the options are whatever the click has added. After filtering, plain text
                // may just repeat the search words.
                offered = self.same_named(option).await?;
                offered.retain(|offer| same_named.iter().all(|other| other.id != offer.id));
                offered.retain(|offer| !filtered || offer.interactivity > Interactivity::PlainText);
            }
            let found = pick(option, &offered);
            if filtered && found.is_some() {
                // What a list said while it was searched, such as "Enter 2 or more characters", must not fail the step.
                self.env.ports.tab.set_baseline(Some(&list.id), sent.armed.as_ref()).await?;
            }
            match found {
                Some(offer) if offer.disabled => sent.failure = Some(disabled(option)),
                Some(offer) if self.click_option(offer, sent).await? => {
                    let shown_before = shown_before.iter().map(|other| other.id.clone()).collect();
                    sent.option =
                        Some(ClickedOption { id: offer.id.clone(), shown_before, lines_before: lines_before.clone() });
                    self.open_option = (!is_open || was_left_open).then(|| offer.id.clone());
                    if !is_open && offer.selected.or(offer.checked).is_none() {
                        self.close_list(&list, offer, sent).await?;
                    }
                }
                Some(_) if late => {
                    let reason = format!("the option {} could not be reached", quoted(option, 200));
                    sent.failure = Some(Obstacle::blocked(reason));
                }
                None if late => sent.failure = Some(no_such_option(option, &list, named.iter().map(String::as_str))),
                None if !filtered && self.env.now() >= started + BEFORE_FILTERING => {
                    self.filter(option, &list, sent).await?;
                    filtered = true;
                }
                None if filtered && offered.last().is_some_and(|last| furthest.as_ref() != Some(&last.name)) => {
                    // A long list draws only the options near its scroll position.
                    let last = offered.pop().unwrap_or_default();
                    if !matches!(self.env.ports.tab.hit_test(&last.id).await?, HitTest::Moving | HitTest::Gone) {
                        furthest = Some(last.name);
                    }
                    self.pause(self.env.now()).await;
                }
                _ => self.pause(started).await,
            }
        }
        Ok(Ok(()))
    }

    /// The elements that have the option's name, apart from fields.
    async fn same_named(&self, option: &str) -> Result<Vec<Element>, RunError> {
        let query = ElementQuery::Wanted { role: None, name: Some(option.to_owned()), near: None };
        let mut found = self.reader.query(&query).await?.elements;
        found.retain(|element| element.field.is_none() && is_named(element, option));
        // The innermost is the row, and an outer one may be the whole list.
        found.sort_by_key(|element| std::cmp::Reverse(element.ancestors.len()));
        Ok(found)
    }

    /// Closes a list that stays open without marking its choice. It shows and saves the choice only once it is closed.
    async fn close_list(&self, list: &Element, option: &Element, sent: &mut Sent) -> Result<(), RunError> {
        let started = self.env.now();
        loop {
            let now = self.reader.element(&option.id).await?;
            if sent.uncertainty.is_some() || now.is_none_or(|now| now.selected.or(now.checked).is_some()) {
                return Ok(());
            }
            // Most lists close by themselves, some after a fade.
            if self.env.now() >= started + BEFORE_CLOSING {
                break;
            }
            self.pause(started).await;
        }
        let Some(list) = self.reader.element(&list.id).await? else { return Ok(()) };
        // Escape may close a dialog around the list too, so it is the second choice.
        let command = match self.env.ports.tab.hit_test(&list.id).await? {
            _ if list.expanded == Some(false) => return Ok(()),
            HitTest::Clear { spot } if list.field.is_none() => {
                InputCommand::Click { spot, button: Button::Left, count: 1 }
            }
            _ if list.expanded == Some(true) => {
                InputCommand::Press { chord: Chord { key: "Escape".into(), ..Chord::default() } }
            }
            _ => return Ok(()),
        };
        // If it was not sent, the choice is not seen and the failure says so.
        let _ = sent.record(self.env.ports.tab.perform(&command).await?);
        Ok(())
    }

    /// A multiple-choice list is left open for the next `select`. This closes it once it covers another target.
    pub(super) async fn close_list_left_open(&mut self) -> Result<(), RunError> {
        let Some(id) = self.open_option.take() else { return Ok(()) };
        if self.reader.element(&id).await?.is_some() {
            let chord = Chord { key: "Escape".into(), ..Chord::default() };
            self.env.ports.tab.perform(&InputCommand::Press { chord }).await?;
        }
        Ok(())
    }

    async fn click_option(&self, option: &Element, sent: &mut Sent) -> Result<bool, RunError> {
        let HitTest::Clear { spot } = self.env.ports.tab.hit_test(&option.id).await? else { return Ok(false) };
        Ok(sent
            .record(self.env.ports.tab.perform(&InputCommand::Click { spot, button: Button::Left, count: 1 }).await?)
            .is_ok())
    }

    /// Long lists show only a part of their options until something is typed.
    async fn filter(&self, option: &str, list: &Element, sent: &mut Sent) -> Result<(), RunError> {
        let focused = self.reader.focused().await?;
        let is_filter = |field: &&Element| field.field == Some(Field::Text) && !field.read_only;
        let just_focused = focused.as_ref().filter(|field| field.value.as_deref().is_none_or(str::is_empty));
        if let Some(field) = [list].into_iter().chain(just_focused).find(is_filter)
            && let HitTest::Clear { spot } = self.env.ports.tab.hit_test(&field.id).await?
        {
            // If it was not sent, the option is missed and the failure says so.
            let _ =
                sent.record(self.env.ports.tab.perform(&InputCommand::Type { spot, text: option.to_owned() }).await?);
        }
        Ok(())
    }
}
