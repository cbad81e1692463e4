//! Finds the checks that might tell a clean run from a faulted one, by comparing what their pages showed.

use crate::flow::{Flow, SourceLocation, is_stable_name};
use crate::language::{Action, Expectation, fill, parse_action, parse_expectation, placeholders};
use crate::log::trial::{PageView, TrialLog, ViewedLoad, WritingStep};
use crate::page::words::contains_words;

const MAX_CHARACTERS: usize = 80;
const UNIQUE: &str = "{{unique}}";

/// The likeliest first. None holds an id, a count or a time, unless the flow itself wrote it.
pub(super) fn candidates(flow: &Flow, step: &WritingStep, clean: &TrialLog, faulted: &TrialLog) -> Vec<String> {
    let (mut own, mut checks) = (own_texts(flow, &step.at.place), vec![]);
    // Alone, it says no more than it must. A longer text could be absent because another part of it has changed.
    own.push(UNIQUE.into());
    for good in views(clean, step) {
        let Some(bad) = views(faulted, step).find(|view| view.load == good.load) else { continue };
        let by_text = |text: &str| text_check(flow, good, bad, text);
        let fields = good
            .fields
            .iter()
            .filter(|field| !bad.fields.contains(field))
            .filter_map(|field| parse_expectation(field).ok());
        let fields = fields
            .filter(|field| field.clone().parts_mut().1.iter().all(|value| is_steady(value) || own.contains(value)));
        let fields = fields.filter(|field| field.target().is_some_and(|target| is_steady(&target.to_string())));
        let pieces = [good, bad].into_iter().flat_map(|view| view.text.split(['\n', '\t'])).map(str::trim);
        let pieces = pieces.filter(|piece| piece.len() >= 3 && is_steady(piece)).filter_map(by_text);
        let (named, pieces): (Vec<_>, Vec<_>) = pieces.partition(|check| check.to_string().contains(UNIQUE));
        for check in own.iter().filter_map(|text| by_text(text)).chain(named).chain(fields).chain(pieces).take(20) {
            let is_own = own.iter().any(|text| check.to_string().contains(text));
            // A page that has failed to load lacks everything, so a text that came says more than one that went.
            let is_weak = !is_own && check.is_absence();
            let check = match good.load.clone() {
                ViewedLoad::WorkingTab => check,
                ViewedLoad::Reload => Expectation::Fresh { expectation: Box::new(check), url: None },
                ViewedLoad::OtherPage(url) => Expectation::Fresh { expectation: Box::new(check), url: Some(url) },
            };
            checks.push((!check.is_fresh(), !is_own, is_weak, check.to_string()));
        }
    }
    checks.sort_by_key(|(is_shown, is_found, is_weak, _)| (*is_shown, *is_found, *is_weak));
    let mut checks: Vec<String> = checks.into_iter().map(|(.., check)| check).collect();
    // A server's cache may have hidden the change from the clean run's one fresh load. The check itself would load again.
    let shown = views(clean, step).find(|view| view.load == ViewedLoad::WorkingTab);
    if let Some((good, bad)) = shown.zip(views(faulted, step).find(|view| view.load == ViewedLoad::Reload)) {
        let fresh = |check| Expectation::Fresh { expectation: Box::new(check), url: None }.to_string();
        checks.extend(own.iter().filter_map(|text| text_check(flow, good, bad, text)).map(fresh));
    }
    let mut seen = std::collections::BTreeSet::new();
    checks.retain(|check| seen.insert(check.clone()));
    checks
}

/// The check that holds on `good` and not on `bad`, if only one of them shows the text.
fn text_check(flow: &Flow, good: &PageView, bad: &PageView, text: &str) -> Option<Expectation> {
    let shows = |view: &PageView| contains_words(&view.text, &constants_filled(flow, text));
    match (shows(good), shows(bad)) {
        (true, false) => Some(Expectation::Text(text.into())),
        (false, true) => Some(Expectation::NoText(text.into())),
        _ => None,
    }
}

fn views<'a>(log: &'a TrialLog, step: &'a WritingStep) -> impl Iterator<Item = &'a PageView> {
    log.views.iter().filter(|(at, _)| *at == step.at).map(|(_, view)| view)
}

/// Views keep the placeholders only of the variables that differ from run to run.
fn constants_filled(flow: &Flow, text: &str) -> String {
    fill(text, &|name| flow.vars.get(name).cloned())
}

/// What the flow has entered up to this step, and the names by which it has picked a row. The latest comes first.
fn own_texts(flow: &Flow, place: &SourceLocation) -> Vec<String> {
    let steps = flow.steps();
    let until = steps.iter().position(|step| step.place == *place).map_or(0, |index| index + 1);
    let mut texts = vec![];
    for step in steps[..until].iter().rev() {
        match step.action.as_deref().map(parse_action) {
            Some(Ok(Action::Type { text, .. } | Action::Select { option: text, .. })) => texts.push(text),
            Some(Ok(mut action)) => texts.extend(
                action.parts_mut().0.into_iter().flat_map(|target| target.names_mut()).skip(1).map(|name| name.clone()),
            ),
            _ => {}
        }
    }
    texts.retain(|text| !text.trim().is_empty() && !text.contains('\n') && text.chars().count() <= MAX_CHARACTERS);
    // Only a text that is new in each run cannot be left from an earlier one.
    texts.sort_by_key(|text| !constants_filled(flow, text).contains(UNIQUE));
    texts
}

fn is_steady(text: &str) -> bool {
    let is_earlier_unique = |word: &str| {
        word.len() == 8 && word.chars().all(|letter| letter.is_ascii_lowercase() && !"aeiouy".contains(letter))
    };
    let has_only_unique = placeholders(text).iter().all(|name| name == "unique");
    has_only_unique
        && text.chars().count() <= MAX_CHARACTERS
        && !text.contains(char::is_numeric)
        && is_stable_name(text)
        && !text.split(|c: char| !c.is_alphabetic()).any(is_earlier_unique)
}

/// A check cannot come between an action and the answer to its dialog.
pub(super) fn place_for(flow: &Flow, place: &SourceLocation) -> SourceLocation {
    let later = flow.steps().into_iter().skip_while(|step| step.place != *place).skip(1);
    let answers =
        later.take_while(|step| matches!(step.action.as_deref().map(parse_action), Some(Ok(Action::AnswerDialog(_)))));
    answers.last().map_or(place.clone(), |step| step.place)
}

/// A server that redirects keeps its "Saved" for the next page, and would show it for a write that it then lost. It knows
/// nothing of a faulted write, so a check of that message must not count as a catch.
pub(super) fn without_confirmation(flow: &Flow, step: &WritingStep, clean: &TrialLog) -> Flow {
    let shows = |load: ViewedLoad, text: &str| {
        views(clean, step).any(|view| view.load == load && contains_words(&view.text, &constants_filled(flow, text)))
    };
    let is_confirmation = |sentence: &String| match parse_expectation(sentence) {
        Ok(Expectation::Text(text) | Expectation::HasText(_, text) | Expectation::HasExactText(_, text)) => {
            !shows(ViewedLoad::Reload, &text)
        }
        _ => false,
    };
    let mut changed = flow.clone();
    let mut later = changed.steps_mut().into_iter().skip_while(|one| one.place != step.at.place);
    for one in later
        .next()
        .into_iter()
        .chain(later.take_while(|one| one.action.is_none() && one.place != SourceLocation::default()))
    {
        one.expect.retain(|sentence| !is_confirmation(sentence));
    }
    changed
}
