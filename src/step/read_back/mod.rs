//! Whether an action's end state holds: what was typed, checked or selected is read back from the page.

mod entered;

use super::Sent;
use crate::language::{Action, Target};
use crate::page::words::{contains_loosely, contains_words};
use crate::page::{Direction, Element, ElementQuery, Field, PageStatus, Reach, absolute};
use crate::run::{Fault, Run};
use crate::verify::verdict::EndState;

fn holding(how: String) -> EndState {
    EndState::Holds { how, value: None }
}

fn read(is_right: bool, how: String, value: Option<String>) -> EndState {
    if is_right { EndState::Holds { how, value } } else { EndState::Lost { how, value } }
}

/// Whether a list has given the field's node to another row: it now goes by the words that its neighbour had.
fn is_reused(was: &Element, now: &Element) -> bool {
    let is_neighbours = |piece: &String| was.neighbours.contains(piece);
    if !contains_words(&now.name, &was.name) {
        let is_gained = |piece: &String| contains_words(&now.name, piece) && !contains_words(&was.name, piece);
        // Some lists go by their choice, which the next row's list may show too.
        return was.neighbours.iter().any(is_gained) && now.value.as_ref() != Some(&now.name);
    }
    // A row's number stays in its place.
    let is_place = |piece: &String| !piece.contains(char::is_alphabetic) && was.surroundings.first() == Some(piece);
    let mut pieces = now.surroundings.iter().filter(|piece| !is_place(piece));
    pieces.clone().any(|piece| !was.surroundings.contains(piece)) && pieces.all(is_neighbours)
}

impl Run {
    pub(in crate::run) async fn end_state(
        &self,
        action: &Action,
        sent: &Sent,
        page: &PageStatus,
    ) -> Result<EndState, Fault> {
        if let Some(why) = &sent.needless {
            let value = if let Action::Read { name, .. } = action { self.vars.get(name).cloned() } else { None };
            return Ok(EndState::Holds { how: why.clone(), value });
        }
        if page.dialog.is_some() {
            return Ok(EndState::Unread);
        }
        match (action, &sent.target) {
            (Action::AnswerDialog(_), _) => Ok(holding("the dialog was answered".into())),
            (Action::GoTo(url), _) if absolute(url, &sent.before.url).as_ref() == Ok(&page.url) => {
                Ok(holding(format!("at {}", page.url)))
            }
            (Action::Scroll { .. }, _) if page.changes.scrolled => Ok(EndState::Unread),
            (Action::Scroll { direction, .. }, target) => self.scrolled_to_end(*direction, target.as_ref()).await,
            (Action::Hover(_), Some(target)) => Ok(holding(format!("the pointer is on {}", target.label()))),
            (Action::Drag { from, .. }, Some(was)) if !matches!(from, Target::Point(_)) => {
                self.read_dragged(was, page).await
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
            ) => match self.target_now(action, was, sent, page).await? {
                Some(now) => self.read_back(action, was, &now, sent, page).await,
                None => self.read_successor(action, was, sent, page).await,
            },
            _ => Ok(EndState::Unread),
        }
    }

    /// Picking a thing up changes the page, also when the drop is refused and it springs back.
    async fn read_dragged(&self, was: &Element, page: &PageStatus) -> Result<EndState, Fault> {
        let changes = &page.changes;
        let is_ghost = |line: &String| contains_loosely(&was.text, line);
        let did_more = changes.controls || changes.painted || changes.stored || changes.was_busy;
        let evidence = self.trail.evidence(page).unwrap_or_default();
        if did_more || !evidence.tells_only_of_the_page() || !changes.came.iter().chain(&changes.went).all(is_ghost) {
            return Ok(EndState::Unread);
        }
        let now = self.element(ElementQuery::Element { id: was.id.clone() }).await?;
        let is_back =
            |now: &Element| now.rect.is_about(&was.rect) && now.ancestors == was.ancestors && now.name == was.name;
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
        page: &PageStatus,
    ) -> Result<Option<Element>, Fault> {
        if page.document != sent.before.document {
            return Ok(None);
        }
        match self.element(ElementQuery::Element { id: was.id.clone() }).await? {
            Some(same) if !is_reused(was, &same) => Ok(Some(same)),
            _ => self.twin_of(action, was).await,
        }
    }

    /// What the action's target means now, if that is the same thing drawn afresh.
    async fn twin_of(&self, action: &Action, was: &Element) -> Result<Option<Element>, Fault> {
        let Some((target, wanted)) = action.uses().into_iter().next() else { return Ok(None) };
        let by_name = Target::named(&was.name);
        let target = if matches!(target, Target::Hint(_)) { &by_name } else { target };
        // An ordinal may now mean the next row.
        let is_twin = |now: &Element| {
            now.name == was.name && now.surroundings.first() == was.surroundings.first() && !is_reused(was, now)
        };
        Ok(self.seek(target, wanted).await?.ok().filter(is_twin))
    }

    /// Text that turns into a field when it is clicked is gone, and the field has the focus.
    async fn read_successor(
        &self,
        action: &Action,
        was: &Element,
        sent: &Sent,
        page: &PageStatus,
    ) -> Result<EndState, Fault> {
        let Action::Type { text, .. } = action else { return Ok(EndState::Unread) };
        if was.field.is_some() || page.document != sent.before.document {
            return Ok(EndState::Unread);
        }
        let focused = self.element(ElementQuery::Focused).await?;
        self.read_typed(text, was, focused.as_ref().unwrap_or(was), page).await
    }

    async fn read_back(
        &self,
        action: &Action,
        was: &Element,
        now: &Element,
        sent: &Sent,
        page: &PageStatus,
    ) -> Result<EndState, Fault> {
        let label = now.label();
        Ok(match action {
            Action::Type { text, .. } => self.read_typed(text, was, now, page).await?,
            Action::Select { option, .. } => self.read_selected(option, was, now, sent, page).await?,
            Action::Check(_) | Action::Uncheck(_) => entered::read_tick(action, now),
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

    async fn scrolled_to_end(&self, direction: Direction, within: Option<&Element>) -> Result<EndState, Fault> {
        let scroll = match within {
            Some(pane) => pane.scroll,
            None => self.ports.tab.query(&ElementQuery::Viewport).await?.scroll,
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
