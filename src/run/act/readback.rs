//! Whether an action's end state holds: what was typed, checked or selected is read back from the page.

use super::{Sent, choose};
use crate::language::{Action, Target, speaks_of_password};
use crate::page::words::{clip, contains_loosely, loose_name, quoted};
use crate::page::{Direction, Element, Field, Pulse, Reach, Scope, absolute};
use crate::run::{Fault, Run};
use crate::verify::Receipt;
use crate::verify::value::holds;

pub(in crate::run) enum EndState {
    /// The action has none that can be read, so it must show an effect.
    Unread,
    /// It holds, so the action needs no other effect. `value` is what was read.
    Holds {
        how: String,
        value: Option<String>,
    },
    Lost {
        how: String,
        value: Option<String>,
    },
    /// The page changed only while the action went on. An expectation may still find what came of it.
    Undone(String),
}

fn holding(how: String) -> EndState {
    EndState::Holds { how, value: None }
}

fn read(is_right: bool, how: String, value: Option<String>) -> EndState {
    if is_right { EndState::Holds { how, value } } else { EndState::Lost { how, value } }
}

/// Whether a closed list shows the option. Text that stood there before counts only if it is the whole value.
fn shows_choice(option: &str, was: &Element, now: &Element) -> bool {
    let own = |list: &Element| [list.value.clone().unwrap_or_default(), list.text.clone(), list.name.clone()];
    let before: Vec<String> = own(was).into_iter().chain(was.surroundings.clone()).collect();
    let is_news = |text: &String| !before.contains(text) && contains_loosely(text, option);
    let pieces = own(now);
    pieces.iter().flat_map(|text| text.lines()).any(|line| loose_name(line) == loose_name(option))
        || pieces.iter().chain(&now.surroundings).any(is_news)
}

/// A terminal empties its hidden field at each key, and draws the text at its prompt.
fn is_drawn(text: &str, field: &Element, pulse: &Pulse) -> bool {
    let came = pulse.changes.came.iter().any(|line| contains_loosely(line, text));
    field.catches_keys && !text.trim().is_empty() && came && contains_loosely(&field.text, text)
}

impl Run {
    pub(in crate::run) async fn end_state(
        &self,
        action: &Action,
        sent: &Sent,
        pulse: &Pulse,
    ) -> Result<EndState, Fault> {
        if let Some(why) = &sent.needless {
            let value = if let Action::Read { name, .. } = action { self.vars.get(name).cloned() } else { None };
            return Ok(EndState::Holds { how: why.clone(), value });
        }
        if pulse.dialog.is_some() {
            return Ok(EndState::Unread);
        }
        match (action, &sent.target) {
            (Action::AnswerDialog(_), _) => Ok(holding("the dialog was answered".into())),
            (Action::GoTo(url), _) if absolute(url, &sent.before.url).as_ref() == Ok(&pulse.url) => {
                Ok(holding(format!("at {}", pulse.url)))
            }
            (Action::Scroll { .. }, _) if pulse.changes.scrolled => Ok(EndState::Unread),
            (Action::Scroll { direction, .. }, target) => self.scrolled_to_end(*direction, target.as_ref()).await,
            (Action::Hover(_), Some(target)) => Ok(holding(format!("the pointer is on {}", target.label()))),
            (Action::Drag { from, .. }, Some(was)) if !matches!(from, Target::Point(_)) => {
                self.read_dragged(was, sent, pulse).await
            }
            (Action::Click(_), Some(was)) if was.field.is_none() && was.selected.or(was.checked) != Some(true) => {
                Ok(EndState::Unread)
            }
            (
                Action::Type { .. }
                | Action::Select { .. }
                | Action::Check(_)
                | Action::Uncheck(_)
                | Action::Click(_)
                | Action::ScrollTo(_),
                Some(was),
            ) => match self.target_now(action, was, sent, pulse).await? {
                Some(now) => Ok(match (action, self.read_back(action, was, &now, sent).await?) {
                    (Action::Type { text, .. }, EndState::Lost { .. }) if is_drawn(text, &now, pulse) => {
                        holding(format!("the page shows what was typed into {}", now.label()))
                    }
                    (_, end_state) => end_state,
                }),
                None => self.read_successor(action, was, sent, pulse).await,
            },
            _ => Ok(EndState::Unread),
        }
    }

    /// Picking a thing up changes the page, also when the drop is refused and it springs back.
    async fn read_dragged(&self, was: &Element, sent: &Sent, pulse: &Pulse) -> Result<EndState, Fault> {
        let changes = &pulse.changes;
        let is_ghost = |line: &String| contains_loosely(&was.text, line);
        let did_more = changes.controls || changes.painted || changes.stored || changes.was_busy;
        let receipt = Receipt::between(&sent.before, pulse);
        if did_more || !receipt.tells_only_of_the_page() || !changes.came.iter().chain(&changes.went).all(is_ghost) {
            return Ok(EndState::Unread);
        }
        let now = self.element(Scope::Element { id: was.id.clone() }).await?;
        let is_back =
            |now: &Element| now.rect.is_about(&was.rect) && now.lineage == was.lineage && now.name == was.name;
        // Its words came with a ghost under the pointer, or with a copy that was left at the destination.
        let is_copied = match changes.came.first() {
            Some(line) => self.ports.tab.text().await?.text.matches(line.as_str()).count() > 1,
            None => false,
        };
        Ok(match now.filter(is_back) {
            Some(now) if !is_copied => EndState::Undone(format!(
                "{} is back where it was; if the drop does something else, give the step an expectation",
                now.label()
            )),
            _ => EndState::Unread,
        })
    }

    /// The target, or what the page has drawn in its place.
    async fn target_now(
        &self,
        action: &Action,
        was: &Element,
        sent: &Sent,
        pulse: &Pulse,
    ) -> Result<Option<Element>, Fault> {
        if pulse.document != sent.before.document {
            return Ok(None);
        }
        if let Some(same) = self.element(Scope::Element { id: was.id.clone() }).await? {
            return Ok(Some(same));
        }
        let Some((target, wanted)) = action.uses().into_iter().next() else { return Ok(None) };
        let by_name = Target::named(&was.name);
        let target = if matches!(target, Target::Hint(_)) { &by_name } else { target };
        // An ordinal may now mean the next row.
        let is_twin = |now: &Element| now.name == was.name && now.surroundings.first() == was.surroundings.first();
        Ok(self.seek(target, wanted).await?.ok().filter(is_twin))
    }

    /// Text that turns into a field when it is clicked is gone, and the field has the focus.
    async fn read_successor(
        &self,
        action: &Action,
        was: &Element,
        sent: &Sent,
        pulse: &Pulse,
    ) -> Result<EndState, Fault> {
        let Action::Type { text, .. } = action else { return Ok(EndState::Unread) };
        if was.field.is_some() || pulse.document != sent.before.document {
            return Ok(EndState::Unread);
        }
        let focused = self.element(Scope::Focused).await?;
        self.read_typed(text, was, focused.as_ref().unwrap_or(was)).await
    }

    async fn read_back(&self, action: &Action, was: &Element, now: &Element, sent: &Sent) -> Result<EndState, Fault> {
        let label = now.label();
        Ok(match action {
            Action::Type { text, .. } => self.read_typed(text, was, now).await?,
            Action::Select { option, .. } => self.read_selected(option, was, now, sent).await?,
            Action::Check(_) | Action::Uncheck(_) => {
                let state = now.tick().unwrap_or("no longer something that can be checked");
                let is_right = now.is_checked(matches!(action, Action::Check(_)));
                read(is_right, format!("{label} is {state}"), Some(state.into()))
            }
            Action::ScrollTo(_) if now.reach == Reach::OutOfView => {
                read(false, format!("{label} is still out of view"), None)
            }
            Action::ScrollTo(_) => holding(format!("{label} is in view")),
            _ if now.field.is_some_and(|field| field != Field::File) && now.focused => {
                holding(format!("{label} has the focus"))
            }
            _ if now.selected == Some(true) || (now.role == "radio" && now.checked == Some(true)) => {
                holding(format!("{label} is selected"))
            }
            _ => EndState::Unread,
        })
    }

    async fn read_typed(&self, text: &str, was: &Element, now: &Element) -> Result<EndState, Fault> {
        let before = was.value.clone().unwrap_or_default();
        let judge = |field: &Element, held: &str| {
            let label = field.label();
            if field.field == Some(Field::Password) {
                let is_right = held.chars().count() == self.guards.vault.reveal(text).encode_utf16().count();
                let how = if is_right { "holds the password" } else { "did not keep the whole password" };
                return read(is_right, format!("{label} {how}"), None);
            }
            let text = &self.guards.vault.as_seen(text);
            let is_right = holds(held, text, &before);
            if field.field == Some(Field::Card) || speaks_of_password(&field.name) {
                let how = if is_right { "holds what was typed" } else { "did not keep what was typed" };
                return read(is_right, format!("{label} {how}"), None);
            }
            let instead = if is_right { String::new() } else { format!(", not {}", quoted(text, 120)) };
            read(is_right, format!("{label} holds {}{instead}", quoted(held, 120)), Some(clip(held, 200)))
        };
        let own = now.value.as_ref().map(|held| judge(now, held));
        if let Some(held @ EndState::Holds { .. }) = own {
            return Ok(held);
        }
        // Keys follow the focus: into a field that opened in the target's place, or along a row of split fields.
        if let Some(focused) = self.element(Scope::Focused).await?.filter(|focused| focused.id != now.id) {
            let scope = Scope::Wanted { role: Some(now.role.clone()), name: None, near: None };
            let fields = self.ports.tab.survey(&scope).await?.elements;
            let mut joined = String::new();
            for field in fields.iter().skip_while(|field| field.id != now.id).take(text.chars().count()) {
                joined.push_str(field.value.as_deref().unwrap_or_default());
                if let held @ EndState::Holds { .. } = judge(now, &joined) {
                    return Ok(held);
                }
            }
            match (focused.value.as_ref().map(|held| judge(&focused, held)), &own) {
                (Some(held @ EndState::Holds { .. }), _) | (Some(held), None) => return Ok(held),
                _ => {}
            }
        }
        Ok(own.unwrap_or_else(|| read(false, format!("{} took no text", now.label()), None)))
    }

    async fn read_selected(&self, option: &str, was: &Element, now: &Element, sent: &Sent) -> Result<EndState, Fault> {
        let shown = now.value.as_ref().filter(|value| !value.is_empty()).unwrap_or(&now.text);
        let is_right = match &sent.option {
            None => choose::native(option, now).is_ok_and(|(_, choice)| choice.selected),
            Some(id) => match self.element(Scope::Element { id: id.clone() }).await? {
                // While the list shows, its text holds every option, and its filter holds what was typed.
                Some(clicked) => clicked.selected.or(clicked.checked) == Some(true),
                None => shows_choice(option, was, now),
            },
        };
        let how = match is_right {
            true => format!("{option} is selected in {}", now.label(), option = quoted(option, 200)),
            false => {
                format!("{} shows {}, not {option}", now.label(), quoted(shown, 120), option = quoted(option, 200))
            }
        };
        Ok(read(is_right, how, Some(if is_right { option.to_owned() } else { clip(shown, 200) })))
    }

    async fn scrolled_to_end(&self, direction: Direction, within: Option<&Element>) -> Result<EndState, Fault> {
        let scroll = match within {
            Some(pane) => pane.scroll,
            None => self.ports.tab.survey(&Scope::Viewport).await?.scroll,
        };
        let room = match direction {
            Direction::Down => scroll.below,
            Direction::Up => scroll.above,
            Direction::Left => scroll.left,
            Direction::Right => scroll.right,
        };
        let at_end = room < 2.0 && within.is_none_or(|pane| pane.scrollable);
        Ok(if at_end { holding("there is no more to scroll that way".into()) } else { EndState::Unread })
    }
}
