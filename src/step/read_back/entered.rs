//! Reading back what was typed, selected or checked.

use super::{EndState, ReadBack, holding, read};
use crate::language::{Action, mentions_password};
use crate::page::words::{clip, contains_loosely, contains_words, loose, loose_name, quoted};
use crate::page::{Element, ElementQuery, Field, PageStatus};
use crate::step::stages::Sent;
use crate::step::{RunError, select};
use crate::verify::value::intake::{self, Acceptance, NewText};
use crate::verify::value::{Locale, holds, is_blank};

/// Each word that is sought on a very large page costs a search.
const MOST_WORDS_SOUGHT: usize = 10;

/// Whether a closed list shows the option. Text that stood there before counts only if it is the whole value.
fn shows_choice(option: &str, was: &Element, now: &Element) -> bool {
    let own = |list: &Element| [list.value.clone().unwrap_or_default(), list.text.clone(), list.name.clone()];
    let before: Vec<String> = own(was).into_iter().chain(was.surroundings.clone()).collect();
    let is_news = |text: &String| !before.contains(text) && contains_words(text, option);
    let pieces = own(now);
    pieces.iter().flat_map(|text| text.lines()).any(|line| loose_name(line) == loose_name(option))
        || pieces.iter().any(is_news)
        // A sentence beside the list may as well say that the option was refused.
        || now.surroundings.iter().any(|text| is_news(text) && intake::is_entry_for(text, option))
}

/// A terminal empties its hidden field at each key, and draws the text at its prompt.
fn is_drawn(text: &str, field: &Element, page: &PageStatus) -> bool {
    let came = page.changes.came.iter().any(|line| contains_loosely(line, text));
    field.catches_keys && !text.trim().is_empty() && came && contains_loosely(&field.text, text)
}

/// A select that adds its choice to a list goes back to its prompt, or no longer offers that option.
fn has_reset(option: &str, select: &Element) -> bool {
    let mut chosen = select.options.iter().enumerate().filter(|(_, choice)| choice.selected);
    chosen.all(|(index, choice)| index == 0 || choice.value.is_empty()) || select::native(option, select).is_err()
}

fn taken_in(intake: Acceptance, value: &str, field: &Element) -> EndState {
    let how = if intake == Acceptance::Shown { "the page shows it" } else { "sent it" };
    holding(format!("{} took {} in, and {how}", field.label(), quoted(value, 120)))
}

fn is_secret(field: &Element) -> bool {
    matches!(field.field, Some(Field::Password | Field::Card)) || mentions_password(&field.name)
}

fn selection(is_right: bool, option: &str, list: &Element) -> EndState {
    let shown = list.value.as_ref().filter(|value| !value.is_empty()).unwrap_or(&list.text);
    let (label, named) = (list.label(), quoted(option, 200));
    match is_right {
        true => read(true, format!("{named} is selected in {label}"), Some(option.to_owned())),
        false => read(false, format!("{label} shows {}, not {named}", quoted(shown, 120)), Some(clip(shown, 200))),
    }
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
                selection(select::native(option, &now).is_ok_and(|(_, choice)| choice.selected), option, &now)
            }
            Action::Select { .. } if now.expanded == Some(true) => EndState::Unread,
            Action::Select { option, .. } if now.role == "listbox" => {
                selection(now.value.as_ref().is_some_and(|chosen| contains_words(chosen, option)), option, &now)
            }
            Action::Select { option, .. } => selection(shows_choice(option, field, &now), option, &now),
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
        let is_right = holds(held, text, was.value.as_deref().unwrap_or_default(), &Locale::of(was));
        if is_secret(field) {
            let how = if is_right { "holds what was typed" } else { "did not keep what was typed" };
            return read(is_right, format!("{label} {how}"), None);
        }
        let instead = if is_right { String::new() } else { format!(", not {}", quoted(text, 120)) };
        read(is_right, format!("{label} holds {}{instead}", quoted(held, 120)), Some(clip(held, 200)))
    }

    pub(super) async fn read_typed(
        &self,
        text: &str,
        was: &Element,
        now: &Element,
        page: &PageStatus,
    ) -> Result<EndState, RunError> {
        let judge = |field: &Element, held: &str| self.judge_typed(text, was, field, held);
        let own = now.value.as_ref().map(|held| judge(now, held));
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
    async fn new_text(&self, value: &str, field: &Element, page: &PageStatus) -> Result<NewText, RunError> {
        // The two texts may differ in the spaces between inline elements, and in what a block within a line is.
        let squeezed = |text: &str| loose(text).replace(' ', "");
        let came: Vec<String> = page.changes.came.iter().map(|line| squeezed(line)).collect();
        let Some(latest) = page.changes.came.last() else { return Ok(NewText::default()) };
        let offered = match field.expanded {
            Some(true) => self.reader.query(&ElementQuery::Options).await?.elements,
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

    pub(super) async fn read_selected(
        &self,
        option: &str,
        was: &Element,
        now: &Element,
        sent: &Sent,
        page: &PageStatus,
    ) -> Result<EndState, RunError> {
        let Some(clicked) = &sent.option else { return self.read_native(option, was, now, page).await };
        let offer = self.reader.element(&clicked.id).await?;
        let offer = offer.filter(|offer| select::is_named(offer, option));
        let is_shown_by_list = match &offer {
            // While the list shows, its text holds every option, and its filter holds what was typed.
            Some(offer) => offer.selected.or(offer.checked) == Some(true),
            None => shows_choice(option, was, now),
        };
        if is_shown_by_list {
            return Ok(selection(true, option, now));
        }
        // Otherwise the choice must show somewhere new: not where it did before, nor among the options.
        let mut open = self.reader.query(&ElementQuery::Options).await?.elements;
        open.retain(|other| offer.as_ref().is_none_or(|offer| offer.id != other.id));
        let open = open.iter().chain(&offer).filter(|other| !clicked.shown_before.contains(&other.id));
        let offered = open.flat_map(|other| other.text.lines()).filter(|line| contains_words(line, option));
        let mut lines = self.reader.lines_with(option).await?;
        for old in clicked.lines_before.iter().map(String::as_str).chain(offered) {
            let same = lines.iter().position(|line| line == old);
            if let Some(at) = same.or_else(|| lines.iter().position(|line| line.contains(old))) {
                lines.remove(at);
            }
        }
        Ok(selection(
            intake::find(option, &NewText { lines, rows: vec![] }, page) == Some(Acceptance::Shown),
            option,
            now,
        ))
    }

    async fn read_native(
        &self,
        option: &str,
        was: &Element,
        now: &Element,
        page: &PageStatus,
    ) -> Result<EndState, RunError> {
        let is_right = select::native(option, now).is_ok_and(|(_, choice)| choice.selected);
        let Some((_, choice)) = select::native(option, was).ok().filter(|_| !is_right && has_reset(option, now)) else {
            return Ok(selection(is_right, option, now));
        };
        let new = self.new_text(&choice.label, now, page).await?;
        // A first option that has a value may be a real one, which the page has put back.
        let is_at_prompt = now.options.iter().all(|other| !other.selected || other.value.is_empty() || other.disabled);
        let found = [&choice.label, &choice.value].into_iter().filter(|form| !form.is_empty());
        let intake =
            found.filter_map(|form| intake::find(form, &new, page)).find(|i| *i == Acceptance::Shown || is_at_prompt);
        let has_moved = now.options.iter().all(|other| other.label != choice.label)
            && self.reader.lines_with(&choice.label).await?.iter().any(|line| loose(line) == loose(&choice.label));
        Ok(match intake.or(has_moved.then_some(Acceptance::Shown)) {
            Some(intake) => taken_in(intake, &choice.label, now),
            None => selection(false, option, now),
        })
    }
}
