//! Derives expectations for a saved step from what its action changed. Each needs no model, was false before the action
//! and true after it, and should hold on every run.

use std::cmp::Reverse;

use super::volatile::{counter_shape, is_stable_name, is_total, stable_part, stable_url_parts};
use crate::language::{Action, Description, Expectation, Target};
use crate::page::words::{contains_loosely, contains_words, loose, one_line};
use crate::page::{Notice, NoticeSource, PageStatus, PageText, State};
use crate::rules::lexicon::{List, Words};
use crate::rules::wording::Wording;

/// How many changed lines are considered. A new page has thousands, and the distinctive ones come first.
const MAX_LINES: usize = 200;

/// A snapshot of a page's status and text.
#[derive(Clone, Debug, Default)]
pub struct PageSnapshot {
    page: PageStatus,
    text: PageText,
    loose_text: String,
    /// The page's headings, if known. They best identify the page that a step led to.
    pub headings: Vec<String>,
}

impl PageSnapshot {
    pub fn new(page: &PageStatus, text: PageText) -> Self {
        PageSnapshot { page: page.clone(), loose_text: loose(&text.text), text, headings: vec![] }
    }

    pub fn shows(&self, text: &str) -> bool {
        contains_words(&self.text.text, text)
    }

    pub fn title(&self) -> &str {
        &self.page.title
    }

    pub(super) fn has_total(&self) -> bool {
        self.text.text.lines().any(is_total)
    }

    pub(super) fn is_same_page(&self, other: &PageSnapshot) -> bool {
        self.page.document == other.page.document && self.page.url == other.page.url
    }

    fn lacks(&self, text: &str) -> bool {
        // The substring test is much cheaper, and rules out most texts.
        let shows = self.loose_text.contains(&loose(text)) && self.shows(text);
        !self.text.truncated && self.page.dialog.is_none() && !shows
    }

    /// The lines that are here but not in `other`.
    fn lines_not_in<'a>(&'a self, other: &PageSnapshot) -> Vec<&'a str> {
        let theirs: std::collections::BTreeSet<&str> = other.text.text.lines().collect();
        self.text.text.lines().filter(|line| !theirs.contains(line)).take(MAX_LINES).collect()
    }

    fn is_message(&self, line: &str) -> bool {
        let reads_as_message = |notice: &Notice| match notice.source {
            NoticeSource::Heading => false,
            // Page code reports any text that might be a message, so its words must confirm that it is one.
            NoticeSource::Text => notice.reported_state().is_some(),
            _ => true,
        };
        self.page.notices.iter().any(|notice| overlap(&notice.text, line) && reads_as_message(notice))
    }

    /// Whether the line says that something is absent, as `No description provided` does.
    fn is_placeholder(&self, line: &str) -> bool {
        let is_empty_notice =
            |notice: &Notice| overlap(&notice.text, line) && notice.reported_state() == Some(State::Empty);
        let words = Words::of(line);
        words.has(List::Empty)
            || words.all(List::Negation).any(|no| words.before(no).trim().is_empty())
            || self.page.notices.iter().any(is_empty_notice)
    }

    fn is_heading(&self, line: &str) -> bool {
        let heading_notices = self.page.notices.iter().filter(|notice| notice.source == NoticeSource::Heading);
        heading_notices.map(|notice| &notice.text).chain(&self.headings).any(|heading| loose(heading) == loose(line))
    }
}

/// `varying` holds values that may differ on the next run. No expectation will contain them.
pub(super) fn compile(
    action: &Action,
    before: &PageSnapshot,
    after: &PageSnapshot,
    varying: &[String],
    with_total: bool,
) -> Vec<Expectation> {
    let is_passive = action.verb().only_looks && !action.verb().sends_events && !action.verb().leaves;
    if is_passive || after.page.dialog.is_some() {
        return vec![];
    }
    let change = Change { before, after, varying };
    let mut checks: Vec<Expectation> = change.address().into_iter().chain(change.downloads()).collect();
    // Typed text is verified by reading it back, and suggestions that pop up depend on timing.
    if matches!(action, Action::Type { .. }) {
        return checks;
    }
    let best_new_text = change.best_new_text(!checks.is_empty(), submits(action));
    checks.extend(best_new_text.into_iter().chain(change.total().filter(|_| with_total)).map(Expectation::Text));
    checks.dedup();
    if checks.is_empty() {
        checks.extend(change.title().or_else(|| change.counter()).or_else(|| change.removed_text()));
    }
    checks
}

/// Whether the action is the Enter key, or its target is named for saving, sending, deleting or buying something.
pub fn submits(action: &Action) -> bool {
    if matches!(action, Action::Press(chord) if chord.key == "Enter") {
        return true;
    }
    let Some(Target::Described(Description { name: Some(name), .. })) = action.target().map(Target::innermost) else {
        return false;
    };
    let words = Words::of(name);
    [List::Save, List::Sends, List::Publishes, List::Deletes, List::Buys, List::Pays]
        .iter()
        .any(|list| words.has(*list))
}

/// What a new line of text is, from the weakest evidence that an action worked to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Placeholder,
    BodyText,
    PartOfMessage,
    Heading,
    Message,
    Confirmation,
    ConfirmingMessage,
}

struct Change<'a> {
    before: &'a PageSnapshot,
    after: &'a PageSnapshot,
    varying: &'a [String],
}

impl Change<'_> {
    fn address(&self) -> Option<Expectation> {
        let mut parts = stable_url_parts(&self.after.page.url, self.varying).into_iter();
        parts.find(|part| !contains_loosely(&self.before.page.url, part)).map(Expectation::UrlContains)
    }

    fn title(&self) -> Option<Expectation> {
        let part = stable_part(&self.after.page.title, self.varying)?;
        (!contains_loosely(&self.before.page.title, &part)).then_some(Expectation::TitleContains(part))
    }

    fn downloads(&self) -> impl Iterator<Item = Expectation> {
        let is_stable = |name: &str| is_stable_name(name) && !self.varying.iter().any(|value| name.contains(value));
        let downloaded = self.after.page.changes.downloads.iter().filter(|download| download.error.is_none());
        downloaded
            .filter(move |download| is_stable(&download.name))
            .map(|file| Expectation::Downloaded(file.name.clone()))
    }

    fn is_new_page(&self) -> bool {
        self.before.page.document != self.after.page.document
    }

    /// New lines that the action caused, without those from background activity.
    fn new_lines(&self) -> Vec<&str> {
        let came = &self.after.page.changes.came;
        let mut lines = self.after.lines_not_in(self.before);
        lines.retain(|line| self.is_new_page() || came.iter().any(|came| overlap(came, line)));
        lines
    }

    /// The new text that best shows that the action worked.
    fn best_new_text(&self, has_other_check: bool, submits: bool) -> Option<String> {
        let toasts = self.after.page.notices.iter().filter(|notice| notice.gone && !is_progress_text(&notice.text));
        let toasts = toasts.filter_map(|toast| toast.text.lines().next());
        // The body text of another page may change from day to day.
        let skips_body = has_other_check && (self.is_new_page() || self.address().is_some());
        let candidates = self.new_lines().into_iter().chain(toasts).filter(|line| !is_total(line)).filter_map(|line| {
            let part = stable_part(line, self.varying).filter(|part| self.before.lacks(part))?;
            let is_whole = one_line(line).trim_end_matches('.') == part;
            let evidence = self.evidence(line, &part, is_whole, submits);
            let is_heading = evidence == Evidence::Heading;
            let rank = (evidence, is_heading || part.contains(' '), is_whole || is_heading);
            (evidence > Evidence::BodyText || !skips_body).then_some((rank, part))
        });
        candidates.min_by_key(|(rank, _)| Reverse(*rank)).map(|(_, part)| part)
    }

    /// `part` is what a check would keep of the line.
    fn evidence(&self, line: &str, part: &str, is_whole: bool, submits: bool) -> Evidence {
        let (is_message, wording) = (self.after.is_message(line), Wording::of(line));
        let confirms = wording.confirms() && !wording.standing && Wording::of(part).confirms();
        // Outside a message, `Paid` and `Created by Ada` may be data, and `Welcome` a slogan.
        let is_sentence = is_whole && wording.words > 1 && wording.done || wording.succeeded;
        if confirms && is_message {
            Evidence::ConfirmingMessage
        } else if confirms && submits && is_sentence {
            Evidence::Confirmation
        } else if self.after.is_placeholder(line) {
            // Where the page stays, as after a search, an empty list is the result.
            if is_message && self.after.is_same_page(self.before) { Evidence::Message } else { Evidence::Placeholder }
        } else if is_message && is_whole {
            Evidence::Message
        } else if self.after.is_heading(line) {
            Evidence::Heading
        } else if is_message {
            Evidence::PartOfMessage
        } else {
            Evidence::BodyText
        }
    }

    /// A new line with a total. Of several, the last is the grand total.
    fn total(&self) -> Option<String> {
        // A total that is zero when it first shows adds nothing up.
        let is_sum = |line: &str| line.contains(|c: char| c.is_numeric() && c != '0') || self.before.has_total();
        self.new_lines()
            .into_iter()
            .rfind(|line| is_total(line) && self.before.lacks(line) && is_sum(line))
            .map(one_line)
    }

    /// A new line that differs from an old one only by a count.
    fn counter(&self) -> Option<Expectation> {
        let shapes: Vec<String> = self.before.lines_not_in(self.after).into_iter().filter_map(counter_shape).collect();
        let counts = |line: &&str| counter_shape(line).is_some_and(|shape| shapes.contains(&shape));
        let line = self.new_lines().into_iter().filter(counts).find(|line| self.before.lacks(line))?;
        Some(Expectation::Text(one_line(line)))
    }

    fn removed_text(&self) -> Option<Expectation> {
        if !self.after.text.unread_frames.is_empty() {
            return None;
        }
        let went = &self.after.page.changes.went;
        // A toast disappears by itself, so its absence proves nothing.
        let is_toast = |line: &str| {
            let live = |source| matches!(source, NoticeSource::Status | NoticeSource::Alert);
            self.before.page.notices.iter().any(|notice| live(notice.source) && overlap(&notice.text, line))
        };
        let lines = self.before.lines_not_in(self.after).into_iter();
        let lines = lines.filter(|line| went.iter().any(|went| overlap(went, line)) && !is_toast(line));
        let parts = lines.filter_map(|line| stable_part(line, self.varying)).filter(|part| self.after.lacks(part));
        parts.min_by_key(|part| !part.contains(' ')).map(Expectation::NoText)
    }
}

/// Whether the two are the same text, allowing for one being clipped.
fn overlap(one: &str, other: &str) -> bool {
    let (one, other) = (loose(one.trim_end_matches('…')), loose(other.trim_end_matches('…')));
    !one.is_empty() && !other.is_empty() && (one.contains(&other) || other.starts_with(&one) || other.ends_with(&one))
}

/// Text such as `Saving…` shows only on a slow run, and proves nothing.
fn is_progress_text(text: &str) -> bool {
    let text = loose(text);
    text.ends_with('…') || text.ends_with("...") || text.split(' ').any(|word| word.ends_with("ing") || word == "wait")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::parse_action;

    fn scene(url: &str, text: &str) -> PageSnapshot {
        let mut page =
            PageStatus { url: format!("https://a.test{url}"), document: url.into(), ..PageStatus::default() };
        page.changes.came = text.lines().map(String::from).collect();
        PageSnapshot::new(&page, PageText { text: text.into(), ..PageText::default() })
    }

    fn checks(before: &PageSnapshot, after: &PageSnapshot) -> Vec<String> {
        let click = parse_action("click Go").unwrap();
        compile(&click, before, after, &["Ada".into()], true).iter().map(Expectation::to_string).collect()
    }

    fn status(text: &str, gone: bool) -> Notice {
        Notice { text: text.into(), source: NoticeSource::Status, gone, ..Notice::default() }
    }

    #[test]
    fn a_new_page_is_known_by_its_address_and_heading() {
        let mut after = scene("/orders/4821/done", "Log out\nStorm hits the coast\nThank you, Ada\nTotal: $54.00");
        let address = r#"url contains "/done""#;
        assert_eq!(checks(&scene("/cart", "Cart"), &after), [address, r#"text "Total: $54.00""#]);
        after.page.notices = vec![Notice { text: "Storm hits the coast".into(), ..Notice::default() }];
        after.headings = vec!["Thank you, Ada".into()];
        assert_eq!(checks(&scene("/cart", "Total: $54.00"), &after), [address, r#"text "Thank you""#]);
    }

    #[test]
    fn a_confirmation_is_preferred_to_other_new_text() {
        for (button, absent, done) in [
            ("Create issue", "No description provided", "Issue created"),
            ("Ticket anlegen", "Keine Beschreibung vorhanden", "Ticket angelegt"),
        ] {
            let mut after = scene("/7", &format!("{absent}\nLogin is slow\n{done}"));
            after.headings = vec!["Login is slow".into()];
            after.page.notices = vec![status(absent, false)];
            let check = |name: &str, after: &PageSnapshot| {
                compile(&parse_action(&format!("click '{name}'")).unwrap(), &scene("/", ""), after, &[], true)
            };
            assert_eq!(check(button, &after), [Expectation::Text(done.into())]);
            // After a click that only opens a page, the same words are that page's data.
            assert_eq!(check("Open", &after), [Expectation::Text("Login is slow".into())]);
            after.page.notices.push(status(done, false));
            assert_eq!(check("Open", &after), [Expectation::Text(done.into())]);
        }
    }

    #[test]
    fn an_empty_result_is_checked_where_the_page_stays() {
        let mut after = scene("/", "Try our tents\nNo results");
        after.page.notices = vec![status("No results", false)];
        assert_eq!(checks(&scene("/", "Shop"), &after), [r#"text "No results""#]);
    }

    #[test]
    fn body_text_is_not_checked_at_a_new_address_in_the_same_document() {
        let mut after = scene("/news", "Storm hits the coast");
        after.page.document = "/".into();
        assert_eq!(checks(&scene("/", "Home"), &after), [r#"url contains "/news""#]);
    }

    #[test]
    fn text_that_was_there_before_proves_nothing() {
        assert!(checks(&scene("/", "Ticket 4821 was created"), &scene("/", "Ticket 4822 was created")).is_empty());
    }

    #[test]
    fn a_word_is_new_though_a_longer_one_held_it() {
        assert_eq!(checks(&scene("/", "Unpaid"), &scene("/", "Paid")), [r#"text "Paid""#]);
    }

    #[test]
    fn background_activity_proves_nothing() {
        let mut after = scene("/", "Buy boats");
        after.page.changes.came.clear();
        assert!(checks(&scene("/", "Buy cars"), &after).is_empty());
    }

    #[test]
    fn a_toast_counts_and_a_word_of_progress_does_not() {
        let mut after = scene("/", "Notes");
        after.page.notices = vec![status("Saving your notes", true), status("Notes were saved", true)];
        assert_eq!(checks(&scene("/", "Notes"), &after), [r#"text "Notes were saved""#]);
    }

    #[test]
    fn a_count_is_checked_and_a_time_is_not() {
        assert_eq!(checks(&scene("/", "Cart (1)"), &scene("/", "Cart (2)")), [r#"text "Cart (2)""#]);
        assert!(checks(&scene("/", "Saved 9 s ago"), &scene("/", "Saved 0 s ago")).is_empty());
    }

    #[test]
    fn what_went_is_checked_unless_it_was_a_toast_or_may_be_in_an_unread_frame() {
        let (mut before, mut after) = (scene("/", "Shop\nItem added\nWe use cookies."), scene("/", "Shop"));
        before.page.notices = vec![status("Item added", false)];
        after.page.changes.went = vec!["Item added".into(), "We use cookies.".into()];
        assert_eq!(checks(&before, &after), [r#"no text "We use cookies""#]);
        after.text.unread_frames = vec!["https://b.test".into()];
        assert!(checks(&before, &after).is_empty());
    }
}
