//! Reading back what was selected or unselected.

use super::{EndState, ReadBack, holding, read, taken_in};
use crate::page::words::{clip, contains_words, loose, loose_name, quoted};
use crate::page::{Element, ElementQuery, Field, PageStatus};
use crate::step::RunError;
use crate::step::stages::Sent;
use crate::step::widgets::options;
use crate::verify::value::intake::{self, Acceptance, NewText};

/// Whether a closed list shows the option. Text that stood there before counts only if it is the whole value.
pub(super) fn shows_choice(option: &str, was: &Element, now: &Element) -> bool {
    let own = |list: &Element| [list.value.clone().unwrap_or_default(), list.text.clone(), list.name.clone()];
    let before: Vec<String> = own(was).into_iter().chain(was.surroundings.clone()).collect();
    let is_news = |text: &String| !before.contains(text) && contains_words(text, option);
    let pieces = own(now);
    pieces.iter().flat_map(|text| text.lines()).any(|line| loose_name(line) == loose_name(option))
        || pieces.iter().any(is_news)
        // A sentence beside the list may as well say that the option was refused.
        || now.surroundings.iter().any(|text| is_news(text) && intake::is_entry_for(text, option))
}

/// A select that adds its choice to a list goes back to its prompt, or no longer offers that option.
fn has_reset(option: &str, select: &Element) -> bool {
    let mut chosen = select.options.iter().enumerate().filter(|(_, choice)| choice.selected);
    chosen.all(|(index, choice)| index == 0 || choice.value.is_empty()) || options::native(option, select).is_err()
}

pub(super) fn selection(is_right: bool, option: &str, list: &Element) -> EndState {
    let shown = list.value.as_ref().filter(|value| !value.is_empty()).unwrap_or(&list.text);
    let (label, named) = (list.label(), quoted(option, 200));
    match is_right {
        true => read(true, format!("{named} is selected in {label}"), Some(option.to_owned())),
        false => read(false, format!("{label} shows {}, not {named}", quoted(shown, 120)), Some(clip(shown, 200))),
    }
}

/// Whether a closed list counts its choices, as in "3 selected" or "Billing +2".
fn is_count(text: &str) -> bool {
    let opens_with_number = text.split(' ').next().is_some_and(|word| word.parse::<u8>().is_ok()) && text.contains(' ');
    let is_tally = |tail: &str| tail.trim_start().starts_with(|c: char| c.is_ascii_digit());
    opens_with_number || text.rsplit_once(['+', '(']).is_some_and(|(_, tail)| is_tally(tail))
}

fn unconfirmed(option: &str, list: &Element) -> EndState {
    read(false, format!("{} has no button that confirms {}", list.label(), quoted(option, 200)), None)
}

impl ReadBack<'_> {
    pub(super) async fn read_unselected(
        &self,
        option: &str,
        list: &Element,
        sent: &Sent,
    ) -> Result<EndState, RunError> {
        let option = options::leaf(option);
        let offered = self.reader.query(&ElementQuery::Options { of: Some(list.id.clone()) }).await?.elements;
        let clicked = sent.option.as_ref();
        let offer = offered
            .iter()
            .find(|offer| clicked.is_some_and(|clicked| clicked.id == offer.id) && options::is_named(offer, option));
        let is_kept = match offer.and_then(options::is_chosen) {
            _ if list.field == Some(Field::Select) => {
                options::native(option, list).is_ok_and(|(_, choice)| choice.selected)
            }
            _ if clicked.is_some_and(|clicked| clicked.is_unconfirmed) => return Ok(unconfirmed(option, list)),
            Some(is_chosen) => is_chosen,
            None => {
                let is_offer =
                    |one: &Element| offered.iter().any(|offer| one.is_within(&offer.id) || offer.is_within(&one.id));

                let holds_offers = offered.iter().any(|offer| offer.is_within(&list.id));
                options::displays(list, option) && !holds_offers
                    || !self.reader.chips(list, option).await?.iter().all(is_offer)
            }
        };
        let state = if is_kept { "is still selected" } else { "is not selected" };
        Ok(read(!is_kept, format!("{} {state} in {}", quoted(option, 200), list.label()), None))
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
        if clicked.was_chosen {
            return Ok(holding(format!("{} was already selected", quoted(option, 200))));
        }
        let option = options::leaf(option);
        let mut open = self.reader.query(&ElementQuery::Options { of: Some(now.id.clone()) }).await?.elements;
        // A row of choices may be drawn afresh.
        let is_it = |offer: &&Element| offer.id == clicked.id || now.role == "radiogroup" || was.role == "radiogroup";
        let offer = open.iter().filter(is_it).find(|offer| options::is_named(offer, option)).cloned();
        let offer = offer.or(self.reader.element(&clicked.id).await?.filter(|offer| options::is_named(offer, option)));
        let is_summary = clicked.was_marked && now.shown_text() != was.shown_text() && is_count(now.shown_text());
        let is_shown_by_list = match &offer {
            Some(_) if clicked.is_unconfirmed => return Ok(unconfirmed(option, now)),
            // While the list shows, its text holds every option, and its filter holds what was typed.
            Some(offer) => options::is_chosen(offer) == Some(true),
            None => shows_choice(option, was, now) || is_summary,
        };
        if is_shown_by_list {
            return Ok(selection(true, option, now));
        }
        // Otherwise the choice must show somewhere new: not where it did before, nor among the options.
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
        let is_right = options::native(option, now).is_ok_and(|(_, choice)| choice.selected);
        let Some((_, choice)) = options::native(option, was).ok().filter(|_| !is_right && has_reset(option, now))
        else {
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
