//! Checks each kind of expectation against the page, and explains the result.

use super::{Baseline, CheckResult, Evidence, transient};
use crate::language::{Comparison, Condition, HIDDEN_TEXT};
use crate::page::words::{clip, contains_whole_numbers, contains_words, loose, one_line, quoted};
use crate::page::{Element, Field, PageStatus, PageText, Reach, State, UiState};

pub type CheckOutcome = (CheckResult, String);

fn pass_if(holds: bool, found: String) -> CheckOutcome {
    (if holds { CheckResult::Pass } else { CheckResult::Fail }, found)
}

/// With a `baseline`, a message that appeared and has gone again also counts.
pub fn text(expected: &str, shown_text: &PageText, page: &PageStatus, baseline: Option<&Baseline>) -> CheckOutcome {
    let named = quoted(expected, 200);
    if shows(expected, shown_text, page) {
        return (CheckResult::Pass, format!("{named} shows"));
    }
    match baseline.and_then(|baseline| came_as_message(expected, shown_text, page, baseline)) {
        Some(true) => return (CheckResult::Pass, format!("{named} showed, and has gone again")),
        Some(false) => return (CheckResult::Fail, format!("{named} showed, and was taken back")),
        None => {}
    }
    let found = match (closest_line(expected, &shown_text.text), page.changes.came.last()) {
        (Some(line), _) => format!("; the closest is {}", quoted(line, 120)),
        (None, Some(line)) => format!("; the last text to appear was {}", quoted(line, 120)),
        (None, None) => String::new(),
    };
    let missing_text_reason = missing_text_reason(shown_text, page)
        .map(|missing_text_reason| format!(" ({missing_text_reason})"))
        .unwrap_or_default();
    (CheckResult::Fail, format!("{named} does not show{missing_text_reason}{found}"))
}

/// Whether text that has gone was a temporary message (true) or content that was undone. None if it never appeared.
fn came_as_message(expected: &str, shown_text: &PageText, page: &PageStatus, baseline: &Baseline) -> Option<bool> {
    let changes = &page.changes;
    if changes.dialogs.iter().any(|dialog| contains_words(&dialog.message, expected)) {
        return Some(true);
    }
    let came = [&changes.came, &changes.came_by_itself]
        .into_iter()
        .find(|lines| contains_words(&lines.join("\n"), expected))?;
    let writes = Evidence::writes_and_exceptions(baseline, page).writes;
    let is_back = changes.went.iter().any(|line| shown_text.text.lines().any(|shown| shown.contains(line.as_str())));
    // The expected text may span several lines.
    let mut lines =
        came.iter().filter(|line| contains_words(line, expected) || contains_words(expected, line)).peekable();
    Some(lines.peek().is_none() || lines.any(|line| transient::is_message(line, baseline, page, &writes, is_back)))
}

pub fn no_text(expected: &str, shown_text: &PageText, page: &PageStatus) -> CheckOutcome {
    let named = quoted(expected, 200);
    if shows(expected, shown_text, page) {
        let line = shown_text.text.lines().find(|line| contains_words(line, expected)).unwrap_or(expected);
        return (CheckResult::Fail, format!("the page shows {}", quoted(line, 160)));
    }
    match missing_text_reason(shown_text, page) {
        Some(missing_text_reason) => {
            (CheckResult::Inconclusive, format!("{named} was not found, but {missing_text_reason}"))
        }
        None => (CheckResult::Pass, format!("{named} does not show")),
    }
}

fn shows(expected: &str, shown_text: &PageText, page: &PageStatus) -> bool {
    contains_words(&shown_text.text, expected)
        || page.dialog.iter().any(|dialog| contains_words(&dialog.message, expected))
}

/// Why some visible text may be missing from `shown_text`.
fn missing_text_reason(shown_text: &PageText, page: &PageStatus) -> Option<String> {
    let frame = shown_text.unread_frames.first().map(|url| format!("the frame {} could not be read", clip(url, 120)));
    unreadable(page).or(frame).or(shown_text.truncated.then(|| "the page has more text than can be read".into()))
}

/// Why the page cannot be read at all, in which case nothing can be proved absent.
pub fn unreadable(page: &PageStatus) -> Option<String> {
    let dialog = page.dialog.as_ref().map(|dialog| format!("{} is open", dialog.label()));
    dialog.or_else(|| page.out_of_reach.clone())
}

fn closest_line<'a>(expected: &str, text: &'a str) -> Option<&'a str> {
    let expected = loose(expected);
    let comparable = text.lines().filter(|line| line.len() <= expected.len() * 3).take(2000);
    let scored = comparable.map(|line| (strsim::sorensen_dice(&loose(line), &expected), line));
    scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, line)| line)
}

pub fn url(expected: &str, page: &PageStatus) -> CheckOutcome {
    let is_path = expected.contains('/') && !expected.contains(['?', '=']);
    let address = if is_path { without_queries(&page.url) } else { page.url.clone() };
    let decoded: String = url::form_urlencoded::parse(format!("={}", address.replace('&', "%26")).as_bytes())
        .map(|(_, text)| text.into_owned())
        .collect();
    let holds = contains_whole_numbers(&address, expected) || contains_whole_numbers(&decoded, expected);
    pass_if(holds, format!("the address is {}", clip(&page.url, 200)))
}

/// Removes the query, and also the query of a route in the fragment.
fn without_queries(url: &str) -> String {
    url.split('#').map(|part| part.split('?').next().unwrap_or_default()).collect::<Vec<_>>().join("#")
}

pub fn title(expected: &str, page: &PageStatus) -> CheckOutcome {
    pass_if(contains_whole_numbers(&page.title, expected), format!("the title is {}", quoted(&page.title, 200)))
}

pub fn downloaded(name: &str, finished: &[String]) -> CheckOutcome {
    match finished {
        [] => (CheckResult::Fail, "no file was downloaded".into()),
        files => pass_if(files.iter().any(|file| is_saved_as(name, file)), format!("downloaded: {}", files.join(", "))),
    }
}

/// If the name is taken, a browser saves `bill.pdf` as `bill (1).pdf` or `bill(1).pdf`.
fn is_saved_as(name: &str, file: &str) -> bool {
    let unnumbered = file.rsplit_once('(').and_then(|(stem, rest)| {
        let (number, ending) = rest.split_once(')')?;
        let is_browsers = matches!(number.parse(), Ok(1..1000_u32)) && (ending.is_empty() || ending.starts_with('.'));
        is_browsers.then(|| format!("{}{ending}", stem.trim_end()))
    });
    loose(file) == loose(name) || unnumbered.is_some_and(|file| loose(&file) == loose(name))
}

pub fn state(wanted: State, found: &UiState) -> CheckOutcome {
    // A page that reports a success, or has nothing to list, is ready for the next step too.
    let holds =
        found.state == wanted || (wanted == State::Ready && matches!(found.state, State::Success | State::Empty));
    let message = found.error_message.as_ref().map(|message| format!(": {}", quoted(message, 200))).unwrap_or_default();
    pass_if(holds, format!("the state is {}{message}", found.state))
}

pub fn value(wanted: &str, element: &Element) -> CheckOutcome {
    let label = element.label();
    match &element.value {
        None => (CheckResult::Fail, format!("{label} is not a field, so it has no value; try `has text`")),
        Some(held) if element.field == Some(Field::Password) && !held.is_empty() && !wanted.is_empty() => {
            (CheckResult::Inconclusive, format!("{label} is a password field, whose value is never read"))
        }
        Some(held) => {
            let chosen = element.options.iter().filter(|option| option.selected);
            let mut forms = chosen.flat_map(|option| [&option.label, &option.value]).chain([held]);
            pass_if(
                forms.any(|form| loose(form) == loose(wanted)),
                format!("{label} has value {}", quoted_unless_card(held, element)),
            )
        }
    }
}

pub fn own_text(wanted: &str, element: &Element) -> CheckOutcome {
    let text = element.shown_text();
    let holds = if wanted.trim().is_empty() { text.trim().is_empty() } else { contains_words(text, wanted) };
    pass_if(holds, format!("{} has text {}{}", element.label(), quoted_unless_card(text, element), row_of(element)))
}

/// `drawn` is the text in the case in which it shows, which a style may have changed.
pub fn exact_text(wanted: &str, drawn: &str, element: &Element) -> CheckOutcome {
    let holds = [element.shown_text(), drawn].iter().any(|text| one_line(text) == one_line(wanted));
    of_own_text(holds, element)
}

pub fn matches(pattern: &regex::Regex, is_negated: bool, element: &Element) -> CheckOutcome {
    of_own_text(pattern.is_match(&one_line(element.shown_text())) != is_negated, element)
}

fn of_own_text(holds: bool, element: &Element) -> CheckOutcome {
    if element.field == Some(Field::Password) {
        return (
            CheckResult::Inconclusive,
            format!("{} is a password field, whose value is never read", element.label()),
        );
    }
    pass_if(
        holds,
        format!(
            "{} has text {}{}",
            element.label(),
            quoted_unless_card(element.shown_text(), element),
            row_of(element)
        ),
    )
}

/// A cell's row, for a message.
fn row_of(element: &Element) -> String {
    let is_cell = element.role.ends_with("cell") && !element.surroundings.is_empty();
    if is_cell { format!(", in the row {}", quoted(&element.surroundings.join(" | "), 300)) } else { String::new() }
}

/// With a `baseline`, a message that appeared and has gone again also counts.
pub fn text_matches(
    pattern: &regex::Regex,
    is_negated: bool,
    shown_text: &PageText,
    page: &PageStatus,
    baseline: Option<&Baseline>,
) -> CheckOutcome {
    let lines: Vec<String> = shown_text.text.lines().map(one_line).collect();
    let (by_line, flowing) = (lines.join("\n"), lines.join(" "));
    if let Some(found) = pattern.find(&by_line).or_else(|| pattern.find(&flowing)) {
        return pass_if(!is_negated, format!("the page shows {}", quoted(found.as_str(), 160)));
    }
    let gone = page.changes.came.iter().find(|line| pattern.is_match(line)).filter(|_| !is_negated);
    match (gone.zip(baseline), missing_text_reason(shown_text, page)) {
        (Some((line, baseline)), _) => text(line, shown_text, page, Some(baseline)),
        (_, Some(reason)) if is_negated => (CheckResult::Inconclusive, format!("no text matches, but {reason}")),
        (_, Some(reason)) => (CheckResult::Fail, format!("no text matches ({reason})")),
        _ => pass_if(is_negated, "no text matches".into()),
    }
}

/// `what` names the text in the explanation.
pub fn one_text_matches(pattern: &regex::Regex, is_negated: bool, what: &str, text: Option<&str>) -> CheckOutcome {
    match text {
        Some(text) => pass_if(pattern.is_match(text) != is_negated, format!("the {what} is {}", quoted(text, 200))),
        None => (CheckResult::Fail, format!("there is no {what}")),
    }
}

pub fn attribute(name: &str, wanted: Option<&str>, attributes: &[(String, String)], element: &Element) -> CheckOutcome {
    match attributes.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
        Some((_, value)) => pass_if(
            wanted.is_none_or(|wanted| wanted == value),
            format!("{} has {name}={}", element.label(), quoted(value, 200)),
        ),
        None => {
            let names: Vec<&str> = attributes.iter().map(|(name, _)| name.as_str()).collect();
            let others = if names.is_empty() { "none".into() } else { clip(&names.join(", "), 200) };
            (CheckResult::Fail, format!("{} has no attribute {name}; it has {others}", element.label()))
        }
    }
}

/// `gap` says why there may be more than were `found`.
pub fn count(comparison: Comparison, wanted: &str, found: &[Element], gap: Option<String>) -> CheckOutcome {
    const MAX_LISTED: usize = 8;
    let Ok(wanted) = wanted.trim().parse::<usize>() else {
        return (CheckResult::Inconclusive, format!("{} is not a whole number", quoted(wanted, 40)));
    };
    let (holds, could_change) = match comparison {
        Comparison::Exactly => (found.len() == wanted, found.len() <= wanted),
        Comparison::AtLeast => (found.len() >= wanted, found.len() < wanted),
        Comparison::AtMost => (found.len() <= wanted, found.len() <= wanted),
    };
    let named = |one: &Element| match (one.name.as_str(), one.surroundings.first()) {
        _ if one.role == "row" || one.name.is_empty() && one.field.is_none() => quoted(&one_line(&one.text), 60),
        (_, Some(beside)) if one.interactivity > crate::page::Interactivity::PlainText => {
            format!("{} near {}", one.label(), quoted(beside, 40))
        }
        _ => one.label(),
    };
    let mut listed: Vec<String> = found.iter().take(MAX_LISTED).map(named).collect();
    listed.extend((found.len() > MAX_LISTED).then(|| format!("and {} more", found.len() - MAX_LISTED)));
    let list = if holds || found.is_empty() { String::new() } else { format!(": {}", listed.join(", ")) };
    match gap.filter(|_| could_change) {
        Some(gap) => (CheckResult::Inconclusive, format!("the count is {}, but {gap}", found.len())),
        None => pass_if(holds, format!("the count is {}{list}", found.len())),
    }
}

fn quoted_unless_card(held: &str, element: &Element) -> String {
    if element.field == Some(Field::Card) && !held.is_empty() { HIDDEN_TEXT.into() } else { quoted(held, 200) }
}

pub fn condition(wanted: Condition, element: &Element) -> CheckOutcome {
    let is = |holds, word: &str| pass_if(holds, format!("{} is {word}", element.label()));
    match (wanted, element.checked_label()) {
        (Condition::Checked | Condition::Unchecked, None) => is(false, "not something that can be checked"),
        (Condition::Checked | Condition::Unchecked, Some(tick)) => {
            is(element.is_checked(wanted == Condition::Checked), tick)
        }
        (Condition::Enabled | Condition::Disabled, _) => is(
            element.disabled == (wanted == Condition::Disabled),
            if element.disabled { "disabled" } else { "enabled" },
        ),
        (Condition::Focused | Condition::Unfocused, _) => is(
            element.focused == (wanted == Condition::Focused),
            if element.focused { "focused" } else { "not focused" },
        ),
        (Condition::Editable | Condition::Uneditable, _) => match (element.disabled, element.read_only) {
            (true, _) => is(wanted == Condition::Uneditable, "disabled"),
            (_, true) => is(wanted == Condition::Uneditable, "read-only"),
            _ => is(wanted == Condition::Editable, "editable"),
        },
        (Condition::Visible | Condition::Hidden, _) => match &element.reach {
            Reach::Covered { by } => is(wanted == Condition::Visible, &format!("visible, under {by}")),
            _ => is(wanted == Condition::Visible, "visible"),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::{Notice, NoticeSource};

    fn page_text(text: &str) -> PageText {
        PageText { text: text.into(), ..PageText::default() }
    }

    #[test]
    fn text_matches_loosely_across_blocks() {
        assert_eq!(text("total: 54", &page_text("Total:\n 54 NOK"), &PageStatus::default(), None).0, CheckResult::Pass);
    }

    #[test]
    fn text_that_a_poll_brought_and_took_away_counts() {
        let mut page = PageStatus::default();
        page.changes.came_by_itself = vec!["Export".into(), "finished".into()];
        page.notices = vec![Notice { text: "finished".into(), source: NoticeSource::Status, ..Notice::default() }];
        assert_eq!(text("export finished", &page_text(""), &page, Some(&Baseline::default())).0, CheckResult::Pass);
    }

    #[test]
    fn missing_text_names_the_closest() {
        let (_, explanation) = text("Total: 54.00", &page_text("Cart\nTotal: 45.00"), &PageStatus::default(), None);
        assert_eq!(explanation, r#""Total: 54.00" does not show; the closest is "Total: 45.00""#);
    }

    #[test]
    fn text_is_not_absent_while_a_frame_is_unread() {
        let shown_text = PageText { unread_frames: vec!["http://pay.test/".into()], ..page_text("Cart") };
        assert_eq!(no_text("Declined", &shown_text, &PageStatus::default()).0, CheckResult::Inconclusive);
    }

    #[test]
    fn an_address_matches_as_typed_or_encoded() {
        let page = PageStatus { url: "http://shop.test/?a=1&q=caf%C3%A9".into(), ..PageStatus::default() };
        assert_eq!(
            ["1&q=café", "caf%c3%a9", "tea"].map(|part| url(part, &page).0),
            [CheckResult::Pass, CheckResult::Pass, CheckResult::Fail]
        );
    }

    #[test]
    fn a_path_is_not_met_by_a_querys_value_or_a_longer_number() {
        let page =
            PageStatus { url: "http://shop.test/login/12?next=/dashboard#/a?b=/c".into(), ..PageStatus::default() };
        let holds = ["/dashboard", "/c", "/login/1", "next=/dashboard", "/login/12", "#/a"]
            .map(|part| url(part, &page).0 == CheckResult::Pass);
        assert_eq!(holds, [false, false, false, true, true, true]);
    }

    #[test]
    fn text_is_not_met_inside_a_word_nor_by_content_that_was_taken_back() {
        let mut page = PageStatus::default();
        page.changes.came = vec!["Buy milk".into()];
        page.notices =
            vec![Notice { text: "Buy milk".into(), marks: vec!["li".into()], gone: true, ..Notice::default() }];
        let rulings = ["Paid", "Buy milk"]
            .map(|expected| text(expected, &page_text("Unpaid"), &page, Some(&Baseline::default())).0);
        assert_eq!(rulings, [CheckResult::Fail; 2]);
    }

    #[test]
    fn a_password_is_never_compared() {
        let field = Element { field: Some(Field::Password), value: Some("••••".into()), ..Element::default() };
        assert_eq!(value("1234", &field).0, CheckResult::Inconclusive);
    }

    #[test]
    fn a_download_counts_under_the_number_that_the_browser_gave_it() {
        assert!(is_saved_as("bill.pdf", "bill (1).pdf") && is_saved_as("a.tar.gz", "a(12).tar.gz"));
        assert!(!is_saved_as("bill.pdf", "bill (2024).pdf") && !is_saved_as("bill (1).pdf", "bill.pdf"));
    }
}
