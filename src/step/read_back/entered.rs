//! Reading back what was typed or checked, and whether an earlier value still holds.

use super::chosen::{selection, shows_choice};
use super::{EndState, ReadBack, holding, read, taken_in};
use crate::language::{Action, mentions_password};
use crate::page::words::{clip, contains_loosely, contains_words, loose, quoted};
use crate::page::{Element, ElementQuery, Field, PageStatus};
use crate::step::RunError;
use crate::step::widgets::options;
use crate::verify::value::entry::{is_segment, moments};
use crate::verify::value::intake::{self, Acceptance, NewText};
use crate::verify::value::{Locale, holds, holds_code, is_blank};

/// Each word that is sought on a very large page costs a search.
const MOST_WORDS_SOUGHT: usize = 10;

/// A terminal empties its hidden field at each key, and draws the text at its prompt.
fn is_drawn(text: &str, field: &Element, page: &PageStatus) -> bool {
    let came = page.changes.came.iter().any(|line| contains_loosely(line, text));
    field.catches_keys && !text.trim().is_empty() && came && contains_loosely(&field.text, text)
}

fn is_secret(field: &Element) -> bool {
    matches!(field.field, Some(Field::Password | Field::Card)) || mentions_password(&field.name)
}

pub(super) fn read_tick(action: &Action, now: &Element) -> EndState {
    let state = now.checked_label().unwrap_or("no longer something that can be checked");
    read(now.is_checked(matches!(action, Action::Check(_))), format!("{} is {state}", now.label()), Some(state.into()))
}

impl ReadBack<'_> {
    /// Whether a field still holds what an earlier action entered. `field` is as it was before that action.
    /// None if the field no longer shows.
    ///
    /// It reads that field alone. A value that the page took in, or that went to another field, reads as lost.
    pub async fn still_holds(&self, action: &Action, field: &Element) -> Result<Option<EndState>, RunError> {
        let now = match self.reader.element(&field.id).await? {
            Some(same) if !super::is_reused(field, &same) => Some(same),
            _ => self.redrawn(action, field).await?,
        };
        let Some(now) = now else { return Ok(None) };
        Ok(Some(match action {
            Action::Type { text, .. } => match &now.value {
                Some(held) => self.judge_typed(text, field, &now, held),
                None => EndState::Unread,
            },
            Action::Select { option, .. } if now.field == Some(Field::Select) => {
                selection(options::native(option, &now).is_ok_and(|(_, choice)| choice.selected), option, &now)
            }
            Action::Select { .. } if now.expanded == Some(true) => EndState::Unread,
            Action::Select { option, .. } if now.role == "listbox" => {
                selection(now.value.as_ref().is_some_and(|chosen| contains_words(chosen, option)), option, &now)
            }
            Action::Select { option, .. } => selection(shows_choice(options::leaf(option), field, &now), option, &now),
            Action::Check(_) | Action::Uncheck(_) => read_tick(action, &now),
            _ => EndState::Unread,
        }))
    }

    fn judge_typed(&self, text: &str, was: &Element, field: &Element, held: &str) -> EndState {
        let label = field.label();
        if field.field == Some(Field::Password) {
            let is_right = held.chars().count() == self.env.secrets.reveal(text).encode_utf16().count();
            let how = if is_right { "holds the password" } else { "did not keep the whole password" };
            return read(is_right, format!("{label} {how}"), None);
        }
        let text = &self.env.secrets.redact_search_text(text);
        let is_editor = field.catches_keys || field.field == Some(Field::Editor);
        let is_right = match is_editor && text.contains('\n') && text.contains(['{', '(', '[']) {
            true => holds_code(held, text),
            false => holds(held, text, was.value.as_deref().unwrap_or_default(), &Locale::of(was)),
        };
        if is_secret(field) {
            let how = if is_right { "holds what was typed" } else { "did not keep what was typed" };
            return read(is_right, format!("{label} {how}"), None);
        }
        let instead = if is_right { String::new() } else { format!(", not {}", quoted(text, 120)) };
        read(is_right, format!("{label} holds {}{instead}", quoted(held, 120)), Some(clip(held, 200)))
    }

    /// Reads a date or a range that went into several fields.
    pub(super) async fn read_parts(&self, text: &str, parts: &[(Element, String)]) -> Result<EndState, RunError> {
        for (was, share) in parts {
            let held = self
                .reader
                .element(&was.id)
                .await?
                .map(|now| now.value.into_iter().chain([now.text]).collect::<Vec<_>>());
            let is_right = |held: &String| match was.segment {
                Some(_) => is_segment(held, share),
                None => holds(held, share, "", &Locale::of(was)),
            };
            let held = held.unwrap_or_default();
            if !held.iter().any(is_right) {
                let held = held.first().map_or("", String::as_str);
                return Ok(read(false, format!("{} holds {}, not {share}", was.label(), quoted(held, 120)), None));
            }
        }
        Ok(read(true, format!("{} fields hold {text}", parts.len()), Some(text.to_owned())))
    }

    pub(super) async fn read_typed(
        &self,
        text: &str,
        was: &Element,
        now: &Element,
        page: &PageStatus,
    ) -> Result<EndState, RunError> {
        let judge = |field: &Element, held: &str| self.judge_typed(text, was, field, held);
        // A picker may be a button that shows its date.
        let is_picker = now.field.is_none() && moments(text).is_some();
        let own = now.value.as_ref().or(is_picker.then_some(&now.text)).map(|held| judge(now, held));
        if let Some(held @ EndState::Holds { .. }) = own {
            return Ok(held);
        }
        // Keys follow the focus: into a field that opened in the target's place, or along a row of split fields.
        if let Some(focused) = self.reader.focused().await?.filter(|focused| focused.id != now.id) {
            let query = ElementQuery::Wanted { role: Some(now.role.clone()), name: None, near: None };
            let fields = self.reader.query(&query).await?.elements;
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
        if is_drawn(text, now, page) {
            return Ok(holding(format!("the page shows what was typed into {}", now.label())));
        }
        let text = self.env.secrets.redact_search_text(text);
        if let Some(intake) = self.typed_intake(&text, now, page).await? {
            return Ok(taken_in(intake, &text, now));
        }
        Ok(own.unwrap_or_else(|| read(false, format!("{} took no text", now.label()), None)))
    }

    /// For a field such as a tags field. Every entry must have been taken in, except a last one that it still holds.
    async fn typed_intake(
        &self,
        text: &str,
        field: &Element,
        page: &PageStatus,
    ) -> Result<Option<Acceptance>, RunError> {
        let Some(held) = field.value.as_ref().filter(|_| !is_secret(field) && !field.invalid) else { return Ok(None) };
        let new = self.new_text(text, field, page).await?;
        let by_words = intake::entries(text).into_iter().flat_map(str::split_whitespace).collect();
        Ok([intake::entries(text), by_words].into_iter().find_map(|mut entries: Vec<&str>| {
            if !is_blank(held) && loose(entries.pop()?) != loose(held) {
                return None;
            }
            intake::find_all(&entries, &new, page)
        }))
    }

    /// Leaves out the options of the field's open list, as a suggestion is no entry.
    pub(super) async fn new_text(&self, value: &str, field: &Element, page: &PageStatus) -> Result<NewText, RunError> {
        // The two texts may differ in the spaces between inline elements, and in what a block within a line is.
        let squeezed = |text: &str| loose(text).replace(' ', "");
        let came: Vec<String> = page.changes.came.iter().map(|line| squeezed(line)).collect();
        let Some(latest) = page.changes.came.last() else { return Ok(NewText::default()) };
        let offered = match field.expanded {
            Some(true) => self.reader.query(&ElementQuery::Options { of: None }).await?.elements,
            _ => vec![],
        };
        let words: Vec<&str> = intake::entries(value).into_iter().flat_map(str::split_whitespace).collect();
        let texts = words.iter().take(MOST_WORDS_SOUGHT).map(|word| (*word).to_owned()).chain([latest.clone()]);
        let passage = self.reader.query(&ElementQuery::Passages { texts: texts.collect() }).await?.text;
        let mentions = |part: &&String| words.iter().any(|word| contains_loosely(part, word));
        let new_mentions: Vec<&String> = came.iter().filter(mentions).collect();
        let is_new = |line: &&str| {
            let whole = squeezed(line);
            (came.contains(&whole) || new_mentions.iter().any(|part| whole.contains(*part)))
                && !offered.iter().any(|offer| squeezed(&offer.text) == whole)
        };
        let lines: Vec<String> = passage.lines().filter(is_new).map(str::to_owned).collect();
        let mut rows = vec![];
        for role in ["listitem", "row"].into_iter().filter(|_| !new_mentions.is_empty()) {
            let query =
                ElementQuery::Wanted { role: Some(role.into()), name: None, near: words.first().map(|w| (*w).into()) };
            let found = self.reader.query(&query).await?.elements;
            let texts = found.iter().filter(|row| row.role == role).flat_map(|row| row.text.lines());
            rows.extend(texts.filter(|text| lines.iter().any(|line| line == text)).map(str::to_owned));
        }
        Ok(NewText { lines, rows })
    }
}
