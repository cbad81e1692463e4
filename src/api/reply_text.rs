//! The text of replies, for a model to read. Each line of page text starts with `|`, so it cannot pass for Surefoot's.

use crate::log::Table;
use crate::page::words::{one_line, page_line};
use crate::page::{Listed, Observation, State};
use crate::verify::{Outcome, Receipt};

const MOST_GONE: usize = 5;
const MAX_ROWS_LENGTH: usize = 12_000;

/// What an observation adds to the one before it.
pub struct PageDiff<'a> {
    now: &'a Observation,
    /// So little is left of the old page that all of the new one is given.
    is_another_page: bool,
    pub elements: Vec<&'a Listed>,
    text: Vec<&'a str>,
}

impl<'a> PageDiff<'a> {
    pub fn between(before: &Observation, now: &'a Observation) -> Self {
        let known: Vec<String> = before.elements.iter().map(line_without_focus).collect();
        let elements: Vec<_> =
            now.elements.iter().filter(|listed| !known.contains(&line_without_focus(listed))).collect();
        let text = now.text.lines().filter(|line| !before.text.lines().any(|old| old == *line)).collect();
        PageDiff { now, is_another_page: before.url != now.url || elements.len() > 40, elements, text }
    }
}

/// An element's line without the focus, which moves with every click and so is not worth reporting.
pub fn line_without_focus(listed: &Listed) -> String {
    one_line(&listed.to_string().replace(" focused", ""))
}

pub fn observation(page: &Observation) -> String {
    let text = page.to_string();
    [text.trim_end().to_owned()].into_iter().chain(advice(page)).collect::<Vec<_>>().join("\n")
}

pub fn receipt(passed: bool, explanation: &str, receipt: &Receipt, diff: &PageDiff) -> String {
    let outcome = serde_json::to_value(receipt.outcome).unwrap_or_default();
    let outcome = outcome.as_str().unwrap_or_default();
    let failed = if passed || receipt.outcome != Outcome::Changed { "" } else { ", but failed" };
    let mut lines = vec![format!("{outcome}{failed}: {}", one_line(explanation))];
    let facts = receipt.facts().into_iter();
    let dismissed =
        receipt.dialogs.iter().filter(|dialog| dialog.answer.is_some() && !dialog.armed).map(|dialog| {
            format!("{} was dismissed. To accept it, `accept dialog` and then act again", dialog.label())
        });
    lines.extend(
        facts
            .chain(dismissed)
            .filter(|fact| !explanation.contains(fact))
            .map(|fact| format!("also: {}", one_line(&fact))),
    );

    if diff.is_another_page {
        lines.push(diff.now.to_string().trim_end().to_owned());
    } else {
        lines.extend(diff.now.blockers.iter().map(ToString::to_string));
        lines.extend(diff.elements.iter().map(ToString::to_string));
        let elsewhere = receipt.appeared.iter().map(String::as_str).filter(|text| !diff.now.text.contains(text));
        section(&mut lines, "new text:", diff.text.iter().copied());
        section(&mut lines, "appeared out of view, or only briefly:", elsewhere);
        section(&mut lines, "gone:", receipt.disappeared.iter().map(String::as_str).take(MOST_GONE));
    }
    let caution =
        (!passed && receipt.left_trace).then(|| "next: it may have taken effect; check before repeating it".into());
    lines.extend(caution.or_else(|| advice(diff.now).filter(|_| !passed || diff.is_another_page)));
    lines.join("\n")
}

/// The first lines of a table, and how many rows are left out.
pub fn rows(table: &Table) -> String {
    let mut room = MAX_ROWS_LENGTH;
    let fits = |line: &String| room.checked_sub(line.len()).map(|left| room = left).is_some();
    let mut lines: Vec<String> = table.lines().map(|line| page_line(&line.join(" | "))).take_while(fits).collect();
    let more = table.lines().count() - lines.len();
    lines.extend((more > 0).then(|| format!("note: {more} more rows; `act --json` gives them all")));
    lines.join("\n")
}

fn section<'a>(lines: &mut Vec<String>, heading: &str, texts: impl Iterator<Item = &'a str>) {
    let mut texts = texts.map(page_line).peekable();
    if texts.peek().is_some() {
        lines.push(heading.into());
        lines.extend(texts);
    }
}

fn advice(page: &Observation) -> Option<String> {
    let advice = match (page.state.state, page.blockers.first()) {
        (State::Loading, _) => "the page is still loading; observe again".to_owned(),
        (_, Some(blocker)) => format!("deal with {} first, if it is in the way", one_line(&blocker.what)),
        _ if page.scroll.below > 50.0 => {
            "if what you need is not listed, `scroll down`, or search the whole page".into()
        }
        _ => return None,
    };
    Some(format!("next: {advice}"))
}
