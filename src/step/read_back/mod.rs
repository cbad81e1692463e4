//! Reads the page after an action to see whether its end state holds, such as a field holding what was typed.

mod chosen;
mod entered;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

use super::open_actions::OpenActions;
use super::stages::Sent;
use super::{Env, Executor, PageReader, RunError};
use crate::language::{Action, Target};
use crate::page::words::{contains_loosely, contains_words, quoted};
use crate::page::{CssSize, Direction, Element, ElementQuery, Field, PageStatus, PromptAnswer, Reach, absolute};
use crate::verify::value::intake::Acceptance;
use crate::verify::verdict::EndState;

fn holding(how: String) -> EndState {
    EndState::Holds { how, value: None }
}

fn read(is_right: bool, how: String, value: Option<String>) -> EndState {
    if is_right { EndState::Holds { how, value } } else { EndState::Lost { how, value } }
}

fn taken_in(intake: Acceptance, value: &str, field: &Element) -> EndState {
    let how = if intake == Acceptance::Shown { "the page shows it" } else { "sent it" };
    holding(format!("{} took {} in, and {how}", field.label(), quoted(value, 120)))
}

/// Whether a list has reused the field's node for another row. The field then has the text that its neighbour had.
fn is_reused(was: &Element, now: &Element) -> bool {
    let is_neighbours = |piece: &String| was.neighbours.contains(piece);
    if !contains_words(&now.name, &was.name) {
        let is_gained = |piece: &String| contains_words(&now.name, piece) && !contains_words(&was.name, piece);
        // Some lists are named after their choice, and the next row's list may show the same choice.
        return was.neighbours.iter().any(is_gained) && now.value.as_ref() != Some(&now.name);
    }
    // A row number stays the same when the rows move.
    let is_place = |piece: &String| !piece.contains(char::is_alphabetic) && was.surroundings.first() == Some(piece);
    let mut pieces = now.surroundings.iter().filter(|piece| !is_place(piece));
    pieces.clone().any(|piece| !was.surroundings.contains(piece)) && pieces.all(is_neighbours)
}

pub(super) struct ReadBack<'a> {
    env: &'a Env,
    reader: &'a PageReader,
    actions: &'a OpenActions,
}

impl Executor {
    pub(super) fn read_back(&self) -> ReadBack<'_> {
        ReadBack { env: &self.env, reader: &self.reader, actions: &self.actions }
    }
}

impl ReadBack<'_> {
    pub async fn end_state(&self, action: &Action, sent: &Sent, page: &PageStatus) -> Result<EndState, RunError> {
        if let Some(why) = &sent.already_done {
            return Ok(EndState::Holds { how: why.clone(), value: sent.read.clone() });
        }
        if page.dialog.is_some() {
            return Ok(EndState::Unread);
        }
        match (action, &sent.target) {
            (Action::Type { text, .. }, _) if !sent.parts.is_empty() => self.read_parts(text, &sent.parts).await,
            (Action::AnswerDialog(_), _) => Ok(holding("the dialog was answered".into())),
            (Action::GoTo(url), _) if absolute(url, &sent.before.url).as_ref() == Ok(&page.url) => {
                Ok(holding(format!("at {}", page.url)))
            }
            (Action::AnswerPrompts(PromptAnswer::SignIn { .. }), _) => {
                let is_in = page.http_status != Some(401);
                Ok(read(is_in, format!("the server {} the sign-in", if is_in { "accepted" } else { "refused" }), None))
            }
            (Action::AnswerPrompts(_), _) => Ok(holding("the browser will answer so for this site".into())),
            (Action::SetColorScheme(scheme), _) => Ok(holding(format!("the colour scheme is {scheme}"))),
            (Action::SetViewport(wanted), _) => {
                let CssSize { width, height } = self.reader.query(&ElementQuery::Focused).await?.viewport;
                let is_right = (width, height) == (wanted.width.into(), wanted.height.into());
                Ok(read(is_right, format!("the viewport is {width}x{height}"), None))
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
                | Action::Unselect { .. }
                | Action::Check(_)
                | Action::Uncheck(_)
                | Action::Click(_)
                | Action::ScrollTo(_),
                Some(was),
            ) => match self.target_now(action, was, sent, page).await? {
                Some(now) => self.read_target(action, was, &now, sent, page).await,
                None => self.read_successor(action, was, sent, page).await,
            },
            _ => Ok(EndState::Unread),
        }
    }

    /// A drag changes the page even if the drop is refused, so this looks for an element that has sprung back.
    async fn read_dragged(&self, was: &Element, page: &PageStatus) -> Result<EndState, RunError> {
        let changes = &page.changes;
        let is_dragged_text = |line: &String| contains_loosely(&was.text, line);
        let did_more = changes.controls || changes.painted || changes.stored || changes.was_busy;
        let evidence = self.actions.evidence(page).unwrap_or_default();
        if did_more || !evidence.only_dom_changed() || !changes.came.iter().chain(&changes.went).all(is_dragged_text) {
            return Ok(EndState::Unread);
        }
        let now = self.reader.element(&was.id).await?;
        let is_back =
            |now: &Element| now.rect.is_nearly(&was.rect) && now.ancestors == was.ancestors && now.name == was.name;
        // The dragged text appeared either as a drag image, or as a copy at the destination.
        let is_copied = match changes.came.first() {
            Some(line) => self.reader.text().await?.text.matches(line.as_str()).count() > 1,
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
    ) -> Result<Option<Element>, RunError> {
        if page.document != sent.before.document {
            return Ok(None);
        }
        match self.reader.element(&was.id).await? {
            Some(same) if !is_reused(was, &same) => Ok(Some(same)),
            _ => self.redrawn(action, was).await,
        }
    }

    /// Finds the action's target again, in case the page has redrawn it as a new element.
    async fn redrawn(&self, action: &Action, was: &Element) -> Result<Option<Element>, RunError> {
        let Some((target, wanted)) = action.uses().into_iter().next() else { return Ok(None) };
        let by_name = Target::named(&was.name);
        let target = if matches!(target, Target::Hint(_)) { &by_name } else { target };
        // An ordinal may now mean the next row.
        let is_same = |now: &Element| {
            now.name == was.name && now.surroundings.first() == was.surroundings.first() && !is_reused(was, now)
        };
        Ok(self.reader.find_quickly(target, wanted).await?.ok().filter(is_same))
    }

    /// Some text turns into a field when it is clicked. The target is then gone, and that field has the focus.
    async fn read_successor(
        &self,
        action: &Action,
        was: &Element,
        sent: &Sent,
        page: &PageStatus,
    ) -> Result<EndState, RunError> {
        let Action::Type { text, .. } = action else { return Ok(EndState::Unread) };
        if was.field.is_some() || page.document != sent.before.document {
            return Ok(EndState::Unread);
        }
        let focused = self.reader.focused().await?;
        self.read_typed(text, was, focused.as_ref().unwrap_or(was), page).await
    }

    async fn read_target(
        &self,
        action: &Action,
        was: &Element,
        now: &Element,
        sent: &Sent,
        page: &PageStatus,
    ) -> Result<EndState, RunError> {
        let label = now.label();
        Ok(match action {
            Action::Type { text, .. } => self.read_typed(text, was, now, page).await?,
            Action::Select { option, .. } => self.read_selected(option, was, now, sent, page).await?,
            Action::Unselect { option, .. } => self.read_unselected(option, now, sent).await?,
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

    async fn scrolled_to_end(&self, direction: Direction, within: Option<&Element>) -> Result<EndState, RunError> {
        let scroll = match within {
            Some(pane) => pane.scroll,
            None => self.reader.query(&ElementQuery::Viewport).await?.scroll,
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
