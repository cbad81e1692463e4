//! Choosing an option: of a native select, or of a list that opens when it is clicked or typed into.

use super::{Sent, Unsent};
use crate::Millis;
use crate::page::words::{loose_name, quoted};
use crate::page::{Aim, Button, Choice, Deed, Element, Field, Scope};
use crate::run::approach::Ready;
use crate::run::{Fault, Obstacle, Plan, Run};
use crate::verify::Outcome;

/// How long an open list gets to offer the option before it is typed into the list's filter.
const BEFORE_FILTERING: Millis = 600;
const MOST_LISTED: usize = 20;

pub(super) fn native<'a>(option: &str, select: &'a Element) -> Result<(u32, &'a Choice), Obstacle> {
    let wanted = loose_name(option);
    let by = |form: fn(&Choice) -> &String| (0..).zip(&select.options).find(|(_, c)| loose_name(form(c)) == wanted);
    match by(|choice| &choice.label).or_else(|| by(|choice| &choice.value)) {
        Some((_, choice)) if choice.disabled => Err(disabled(option)),
        Some(found) => Ok(found),
        None => Err(no_such_option(option, select, select.options.iter().map(|choice| choice.label.as_str()))),
    }
}

fn disabled(option: &str) -> Obstacle {
    Obstacle::new(Outcome::Blocked, format!("the option {option} is disabled", option = quoted(option, 200)))
}

/// Blocked rather than not found: the target is there, so the step is neither skipped nor healed.
fn no_such_option<'a>(option: &str, list: &Element, offered: impl Iterator<Item = &'a str>) -> Obstacle {
    let mut offered: Vec<String> = offered.take(MOST_LISTED + 1).map(|label| quoted(label, 60)).collect();
    if let Some(more) = offered.get_mut(MOST_LISTED) {
        *more = "…".into();
    }
    let offered = if offered.is_empty() { "none".into() } else { offered.join(", ") };
    Obstacle::new(
        Outcome::Blocked,
        format!("{} has no option {option}; it offers {offered}", list.label(), option = quoted(option, 200)),
    )
}

fn is_named(element: &Element, option: &str) -> bool {
    element.aliases.iter().chain([&element.name]).any(|name| loose_name(name) == loose_name(option))
}

impl Run {
    /// Opens the list once, filters it at most once, scrolls through it if need be, and clicks the option once.
    pub(super) async fn choose(
        &mut self,
        option: &str,
        plan: &Plan,
        ready: &Ready,
        sent: &mut Sent,
    ) -> Result<Result<(), Unsent>, Fault> {
        let list = ready.targets.first().cloned().unwrap_or_default();
        let standing = self.ports.tab.survey(&Scope::Options).await?.elements;
        let is_open = list.expanded.unwrap_or_else(|| standing.iter().any(|offer| offer.is_within(&list.id)));
        if !is_open {
            let spot = ready.spots.first().cloned().unwrap_or_default();
            let opening = self.ports.tab.perform(&Deed::Click { spot, button: Button::Left, count: 1 }).await?;
            if let Err(unsent) = sent.take(opening) {
                return Ok(Err(unsent));
            }
        }
        let started = self.now();
        let (mut named, mut filtered) = (Vec::<String>::new(), false);
        let mut furthest = None;
        while sent.doubt.is_none() && sent.failure.is_none() && sent.option.is_none() {
            let late = self.now() >= started + plan.timeout;
            let mut offered = self.ports.tab.survey(&Scope::Options).await?.elements;
            // A closed list may show its value as an option, and another list may offer the same name.
            let is_new = |offer: &Element| standing.iter().all(|other| other.id != offer.id);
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
            let found = offered.iter().find(|offer| is_named(offer, option));
            if filtered && found.is_some() {
                // What a list said while it was searched, such as "Enter 2 or more characters", is no error of the step's.
                self.ports.tab.mark(Some(&list.id), sent.armed.as_ref()).await?;
            }
            match found {
                Some(offer) if offer.disabled => sent.failure = Some(disabled(option)),
                Some(offer) if self.click_option(offer, sent).await? => sent.option = Some(offer.id.clone()),
                Some(_) if late => {
                    let reason = format!("the option {} could not be reached", quoted(option, 200));
                    sent.failure = Some(Obstacle::new(Outcome::Blocked, reason));
                }
                None if late => sent.failure = Some(no_such_option(option, &list, named.iter().map(String::as_str))),
                None if !filtered && self.now() >= started + BEFORE_FILTERING => {
                    self.filter(option, &list, sent).await?;
                    filtered = true;
                }
                None if filtered && offered.last().is_some_and(|last| furthest.as_ref() != Some(&last.name)) => {
                    // A long list draws only the options near its scroll position.
                    let last = offered.pop().unwrap_or_default();
                    if !matches!(self.ports.tab.aim(&last.id).await?, Aim::Moving | Aim::Gone) {
                        furthest = Some(last.name);
                    }
                    self.poll_gap(self.now()).await;
                }
                _ => self.poll_gap(started).await,
            }
        }
        Ok(Ok(()))
    }

    async fn click_option(&self, option: &Element, sent: &mut Sent) -> Result<bool, Fault> {
        let Aim::Clear { spot } = self.ports.tab.aim(&option.id).await? else { return Ok(false) };
        Ok(sent.take(self.ports.tab.perform(&Deed::Click { spot, button: Button::Left, count: 1 }).await?).is_ok())
    }

    /// Long lists show only a part of their options until something is typed.
    async fn filter(&self, option: &str, list: &Element, sent: &mut Sent) -> Result<(), Fault> {
        let focused = self.element(Scope::Focused).await?;
        let is_filter = |field: &&Element| field.field == Some(Field::Text) && !field.read_only;
        let just_focused = focused.as_ref().filter(|field| field.value.as_deref().is_none_or(str::is_empty));
        if let Some(field) = [list].into_iter().chain(just_focused).find(is_filter)
            && let Aim::Clear { spot } = self.ports.tab.aim(&field.id).await?
        {
            // If it was not sent, the option is missed and the failure says so.
            let _ = sent.take(self.ports.tab.perform(&Deed::Type { spot, text: option.to_owned() }).await?);
        }
        Ok(())
    }
}
