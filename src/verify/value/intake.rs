//! Decides whether a field that is empty after typing accepted the value, as a tags field does, or discarded it.

use crate::page::words::{contains_loosely, contains_words, loose};
use crate::page::{Colour, Notice, NoticeSource, PageStatus, Purpose, Request, State};
use crate::rules::request::{Kind, kind_of};

/// A line with more extra words than this is a sentence about the value, not an entry for it.
const MAX_EXTRA_WORDS: usize = 2;

/// How the page showed that it accepted a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Acceptance {
    /// As a chip, a row or a confirmation.
    Shown,
    Sent,
}

/// Splits text into entries, as a tags field would.
pub fn entries(text: &str) -> Vec<&str> {
    text.split([',', ';', '\n', '\t', '，', '、']).map(str::trim).filter(|entry| !entry.is_empty()).collect()
}

/// The lines that appeared after an action and still show.
#[derive(Clone, Debug, Default)]
pub struct NewText {
    pub lines: Vec<String>,
    /// Those that are list items or table rows. They count as entries whatever their length.
    pub rows: Vec<String>,
}

/// Like [`find`], for several entries that must all be accepted. They may share a line.
pub fn find_all(entries: &[&str], new: &NewText, page: &PageStatus) -> Option<Acceptance> {
    let find_one = |entry: &&str| {
        let others = entries.iter().filter(|other| !contains_loosely(entry, other) && !contains_loosely(other, entry));
        let others: Vec<String> = others.map(|other| loose(other)).collect();
        let without_others =
            |line: &String| others.iter().fold(line.to_lowercase(), |line, other| line.replace(other, " "));
        let own = NewText { lines: new.lines.iter().map(without_others).collect(), rows: new.rows.clone() };
        // Checked on the original lines, because removing the other entries may break up a refusal's words.
        let is_refused = new.lines.iter().any(|line| contains_words(line, entry) && is_refusal(line, entry, page));
        find(entry, &own, page).filter(|_| !is_refused)
    };
    entries.iter().map(find_one).collect::<Option<Vec<_>>>()?.pop()
}

/// Whether the text is the value's chip or row, judging by its words alone.
pub fn is_entry_for(text: &str, value: &str) -> bool {
    let page = PageStatus::default();
    is_entry(text, value, &page) && !is_refusal(text, value, &page)
}

pub fn find(value: &str, new: &NewText, page: &PageStatus) -> Option<Acceptance> {
    let new_lines: Vec<&str> = new.lines.iter().map(String::as_str).collect();
    let mentions: Vec<&str> = new_lines.iter().copied().filter(|line| contains_words(line, value)).collect();
    if mentions.iter().any(|line| is_refusal(line, value, page)) {
        return None;
    }
    let toasts = page.notices.iter().filter(|notice| notice.gone && contains_words(&notice.text, value));
    let confirms = |text: &str| state_without_value(text, value) == Some(State::Success);
    if mentions.iter().any(|line| is_entry(line, value, page) || confirms(line))
        || new.rows.iter().any(|row| contains_words(row, value) && !only_refers_to(row, value))
        || toasts.into_iter().any(|toast| confirms(&toast.text))
    {
        return Some(Acceptance::Shown);
    }
    // An autosave says "Saved" even if the field was emptied, so that alone is not a result.
    let is_result = |line: &&str| match state_without_value(line, value) {
        Some(State::Success) => line.contains(char::is_numeric),
        reported => reported.is_none(),
    };
    let has_result = new_lines.iter().any(is_result) && !new_lines.iter().any(|line| is_refusal(line, value, page));
    let typed = [value.to_owned()];
    let was_sent = |request: &Request| match (kind_of(request, "", &typed) == Kind::Write, carries(request, value)) {
        (true, true) => true,
        // If the body is known and lacks the value, the value was not sent.
        (true, false) => has_result && request.sent.is_empty(),
        // A search also sends the value, but then mentions it on the page.
        (false, carries) => carries && has_result && mentions.is_empty(),
    };
    let is_answered = |request: &&Request| request.purpose == Purpose::Data && matches!(request.status, Some(..400));
    page.own_requests().filter(is_answered).any(was_sent).then_some(Acceptance::Sent)
}

fn carries(request: &Request, value: &str) -> bool {
    let Ok(url) = url::Url::parse(&request.url) else { return false };
    let pairs = url.query_pairs().chain(url::form_urlencoded::parse(request.sent.as_bytes()));
    [url.path(), &request.sent].iter().any(|text| contains_words(text, value))
        || pairs.into_iter().any(|(_, sent)| contains_words(&sent, value))
}

/// The state that the line reports. The value is removed first, because a tag may be called "failed".
fn state_without_value(line: &str, value: &str) -> Option<State> {
    Notice { text: loose(line).replace(&loose(value), " "), source: NoticeSource::Status, ..Notice::default() }
        .reported_state()
}

fn is_refusal(line: &str, value: &str, page: &PageStatus) -> bool {
    let reported = state_without_value(line, value);
    // A red chip is not a warning: it has no words besides the value.
    let is_warning = |notice: &Notice| {
        let stands_out = matches!(notice.source, NoticeSource::Alert | NoticeSource::Validation)
            || matches!(notice.colour, Colour::Red | Colour::Amber);
        stands_out && contains_loosely(line, &notice.text) && !extra_words(&notice.text, value, page).is_empty()
    };
    matches!(reported, Some(State::Error | State::Empty)) || (reported.is_none() && page.notices.iter().any(is_warning))
}

fn is_entry(line: &str, value: &str, page: &PageStatus) -> bool {
    let mut cells = line.split(['\t', '×', '✕', '✖', '|', '·']).filter(|cell| contains_words(cell, value));
    !only_refers_to(line, value) && cells.any(|cell| extra_words(cell, value, page).len() <= MAX_EXTRA_WORDS)
}

/// Whether the line only refers to the value, as in `Create "Oslo"` or `Finding Oslo…`.
fn only_refers_to(line: &str, value: &str) -> bool {
    let is_quoted = ['"', '\'', '«', '„', '「'].iter().any(|quote| {
        [format!("{quote}{value}"), format!("{quote} {value}")].iter().any(|quoted| contains_loosely(line, quoted))
    });
    is_quoted || line.ends_with(['…', '?']) || line.ends_with("...")
}

/// The words of `text` other than the value, one-letter close buttons, and words of the line that it replaced.
fn extra_words(text: &str, value: &str, page: &PageStatus) -> Vec<String> {
    let text = loose(text).replace(&loose(value), " ");
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.chars().count() > 1);
    let replaced = |old: &&String| contains_loosely(&text, old);
    let old: Vec<&String> = page.changes.went.iter().filter(replaced).collect();
    words.filter(|word| !old.iter().any(|old| contains_words(old, word))).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(value: &str, lines: &[&str], page: &PageStatus) -> Option<Acceptance> {
        super::find(value, &NewText { lines: lines.iter().map(|line| (*line).into()).collect(), rows: vec![] }, page)
    }

    #[test]
    fn a_list_item_is_an_entry_however_long_unless_it_is_a_refusal() {
        for (row, intake) in [("Extra topping: Ham Remove it", Some(Acceptance::Shown)), ("No results for Ham", None)] {
            let new = NewText { lines: vec![row.into()], rows: vec![row.into()] };
            assert_eq!(super::find("Ham", &new, &PageStatus::default()), intake);
        }
    }

    fn after(method: &str, query: &str) -> PageStatus {
        let url = format!("http://shop.test/api?{query}");
        let request = Request { method: method.into(), url, status: Some(200), ..Request::default() };
        PageStatus { requests: vec![request], ..PageStatus::default() }
    }

    #[test]
    fn a_chip_a_row_or_a_confirmation_shows_the_value_taken_in() {
        for line in [
            "failed ×",
            "red × blue × green × Failed ×",
            "1\tfailed\tA long note on it",
            "failed was added to your tags",
        ] {
            assert_eq!(find("failed", &[line], &PageStatus::default()), Some(Acceptance::Shown), "{line}");
        }
    }

    #[test]
    fn a_mere_mention_does_not_show_the_value_taken_in() {
        for line in ["No results for Oslo", "Invalid: Oslo", "Create “Oslo”", "Tidak ada hasil untuk Oslo", "Oslofjord"]
        {
            assert_eq!(find("Oslo", &[line], &PageStatus::default()), None, "{line}");
        }
    }

    #[test]
    fn a_red_chip_is_an_entry_and_a_red_remark_is_not() {
        for (text, intake) in [("Oslo ×", Some(Acceptance::Shown)), ("Oslo ukjent", None)] {
            let notices = vec![Notice { text: text.into(), colour: Colour::Red, ..Notice::default() }];
            assert_eq!(find("Oslo", &[text], &PageStatus { notices, ..PageStatus::default() }), intake);
        }
    }

    #[test]
    fn a_scanner_sends_the_value_but_a_search_or_an_autosave_does_not_keep_it() {
        assert_eq!(find("4006", &[], &after("POST", "code=4006")), Some(Acceptance::Sent));
        assert_eq!(find("4006", &["Milk 1.20"], &after("POST", "")), Some(Acceptance::Sent));
        assert_eq!(find("4006", &["Milk 1.20"], &after("GET", "code=4006")), Some(Acceptance::Sent));
        assert_eq!(find("4006", &["No results"], &after("GET", "q=4006")), None);
        assert_eq!(find("4006", &[], &after("GET", "q=4006")), None);
        assert_eq!(find("4006", &["Saved"], &after("POST", "")), None);
    }
}
