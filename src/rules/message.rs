//! Classifies a message as an error, a success or an empty state, by its styling and then its words. What caused it is
//! not considered here.
//!
//! Any sign of failure rules out success, so an error may be missed but is never read as a success.

use super::wording::Wording;
use crate::page::{Colour, Confidence, Notice, NoticeSource, State};

// Words from class names and attributes, separated by `|`.
const ERROR_MARKS: &str =
    "error|errors|errorlist|errornote|danger|invalid|failure|failed|negative|destructive|critical";
/// Red text with one of these is an error whatever it says. `banner` is left out, as a promotion may be red.
const RED_MARKS: &str = "error|errors|errorlist|errornote|invalid|alert|toast|snackbar|flash|feedback|validation";
const SUCCESS_MARKS: &str = "success|positive";
const WARNING_MARKS: &str = "warning|warn";
const NEUTRAL_MARKS: &str = "info|note|tip|hint|primary|secondary|light|dark|question";
const MESSAGE_MARKS: &str = "alert|toast|toastify|snackbar|notification|notice|flash|message|messages|msg|feedback|\
    banner|callout|result|swal|notyf|validation";
/// Elements whose text is data or a label, whatever it says.
const DATA_MARKS: &str = "td|th|tr|code|pre|nav|legend|blockquote|dt|kbd";
const LABEL_MARKS: &str = "badge|chip|tag|pill|price|btn";

/// How a text is presented.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// A box or live region that is red or has an error class.
    Error,
    /// Red text that is not in such a box.
    Red,
    Warning,
    Success,
    /// A box or live region with a neutral colour.
    Message,
    /// A cell, a badge or code.
    Data,
    Plain,
}

impl Notice {
    pub fn style(&self) -> Style {
        let (message, red, marked) = (self.is_message(), self.colour == Colour::Red, self.has_mark(ERROR_MARKS));
        let is_neutral = self.has_mark(NEUTRAL_MARKS) || self.has_mark(WARNING_MARKS);
        let is_label = self.has_mark(LABEL_MARKS);
        let beside_a_field = self.is_fresh()
            && self.source != NoticeSource::Heading
            && self.has_mark("error|errorlist|errornote|invalid")
            && !is_label;
        match () {
            () if !message && !beside_a_field && (is_label || self.has_mark(DATA_MARKS)) => Style::Data,
            () if marked && message && !is_neutral || red && (self.is_live() || self.has_mark(RED_MARKS)) => {
                Style::Error
            }
            () if beside_a_field && self.colour != Colour::Green && !is_neutral => Style::Error,
            () if red || marked && !is_neutral => Style::Red,
            () if message && (self.colour == Colour::Amber || self.has_mark(WARNING_MARKS)) => Style::Warning,
            () if self.colour == Colour::Green || self.has_mark(SUCCESS_MARKS) => Style::Success,
            () if message => Style::Message,
            () => Style::Plain,
        }
    }

    /// Whether it is a live region, or has a class such as `toast` or `alert`.
    pub fn is_message(&self) -> bool {
        self.is_live() || self.has_mark(MESSAGE_MARKS)
    }

    pub fn is_live(&self) -> bool {
        matches!(self.source, NoticeSource::Alert | NoticeSource::Status)
    }

    pub fn has_mark(&self, list: &str) -> bool {
        list.split('|').any(|word| self.marks.iter().any(|mark| mark == word))
    }

    pub fn has_error_mark(&self) -> bool {
        self.has_mark(ERROR_MARKS)
    }

    /// `Error`, `Success` or `Empty`, if the notice reports one of them.
    pub fn reported_state(&self) -> Option<State> {
        self.classify().map(|(state, _)| state)
    }

    /// The state that it reports, with a confidence.
    pub fn classify(&self) -> Option<(State, Confidence)> {
        if self.source == NoticeSource::Validation {
            return Some((State::Error, Confidence::High));
        }
        let (wording, style) = (Wording::of(&self.text), self.style());
        let is_bare = wording.empty
            && wording.words <= 14
            && !(wording.failed || wording.error || wording.refused && style == Style::Red);
        if is_bare && style != Style::Error && !self.has_mark("code|pre|nav") {
            return Some((State::Empty, if self.has_mark("empty") { Confidence::High } else { Confidence::Medium }));
        }
        if style == Style::Data {
            return None;
        }
        let error = self.error(&wording, style).map(|confidence| (State::Error, confidence));
        let success = || self.success(&wording, style).map(|confidence| (State::Success, confidence));
        let empty =
            (self.has_mark("empty|blankslate") && wording.words > 1).then_some((State::Empty, Confidence::Medium));
        error.or_else(success).or(empty)
    }

    fn error(&self, wording: &Wording, style: Style) -> Option<Confidence> {
        let (alert, has_failure_words) = (self.source == NoticeSource::Alert, wording.suggests_failure());
        // A question or a footnote may be red too, as in a dialog that asks before deleting.
        let is_question_or_note = wording.aside || wording.asks || self.text.starts_with('*') && wording.words <= 2;
        let is_boxed = style == Style::Error && self.is_message();
        if !has_failure_words
            && (wording.all_clear || wording.figure && !wording.gloomy || wording.confirms() && wording.words <= 6)
        {
            return None;
        }
        if is_question_or_note && !(has_failure_words && (is_boxed || wording.opens_with_failure)) {
            return None;
        }
        let brief = wording.words <= if self.is_fresh() { 25 } else { 12 };
        match style {
            Style::Error if is_boxed && (self.has_error_mark() || has_failure_words) => Some(Confidence::High),
            Style::Error if self.is_label(wording) => None,
            Style::Error => Some(Confidence::Medium),
            Style::Red if has_failure_words || wording.gloomy => Some(Confidence::Medium),
            _ if self.is_message() && (has_failure_words || wording.gloomy && alert && style == Style::Message) => {
                Some(if alert { Confidence::High } else { Confidence::Medium })
            }
            _ if self.has_mark("li") || !brief || wording.words < 2 => None,
            _ if wording.failed || wording.opens_with_failure || self.is_status_line(wording) => {
                Some(if self.source == NoticeSource::Heading { Confidence::Medium } else { Confidence::Low })
            }
            _ => (wording.refused && self.is_fresh() && wording.words <= 8).then_some(Confidence::Low),
        }
    }

    fn success(&self, wording: &Wording, style: Style) -> Option<Confidence> {
        let doubtful =
            wording.suggests_failure() || wording.gloomy && style != Style::Success || wording.asks || wording.figure;
        if doubtful || !matches!(style, Style::Success | Style::Message | Style::Plain) || self.colour == Colour::Amber
        {
            return None;
        }
        let (message, green) = (self.is_message(), style == Style::Success);
        if message && self.has_mark(SUCCESS_MARKS) {
            return Some(Confidence::High);
        }
        if wording.hedged && !wording.succeeded || wording.all_clear && !wording.confirms() {
            return None;
        }
        if message && (wording.confirms() || green)
            || wording.confirms() && green && (wording.words > 1 || self.is_fresh())
        {
            return Some(Confidence::Medium);
        }
        let thanks =
            self.source == NoticeSource::Heading && self.text.to_lowercase().contains("thank") && wording.words <= 6;
        let terse = self.is_fresh() && wording.words <= 3 && wording.done && self.source != NoticeSource::Heading;
        (thanks || terse || wording.succeeded && wording.words <= 12).then_some(Confidence::Low)
    }

    /// Whether it is a single word that names a state, such as a red "Recording".
    pub fn is_label(&self, wording: &Wording) -> bool {
        wording.words < 2 && !wording.suggests_failure() && self.source != NoticeSource::Alert && !self.has_error_mark()
    }

    /// Whether it reads like "404 Not Found".
    pub fn is_status_line(&self, wording: &Wording) -> bool {
        let has_status = self.text.split([' ', ':']).any(|word| matches!(word.parse(), Ok(400..=404 | 500..=504_u32)));
        wording.words <= 6 && wording.suggests_failure() && has_status || self.text.eq_ignore_ascii_case("not found")
    }

    fn is_fresh(&self) -> bool {
        !self.before_baseline && !self.by_itself
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::lexicon::{List, entries};
    use NoticeSource::{Alert, Heading, Status, Text};

    /// `marks` may begin with a colour, and may hold `old` for a notice that was there before the action.
    fn reported_state(text: &str, source: NoticeSource, marks: &str) -> Option<State> {
        let marks: Vec<String> = marks.split_whitespace().map(String::from).collect();
        let colour = match marks.first().map(String::as_str) {
            Some("red") => Colour::Red,
            Some("amber") => Colour::Amber,
            Some("green") => Colour::Green,
            _ => Colour::Plain,
        };
        let before_baseline = marks.iter().any(|mark| mark == "old");
        Notice { text: text.into(), source, marks, colour, before_baseline, ..Notice::default() }.reported_state()
    }

    fn assert_all(expected: Option<State>, cases: &[(&str, NoticeSource, &str)]) {
        let wrong: Vec<_> =
            cases.iter().filter(|(text, source, marks)| reported_state(text, *source, marks) != expected).collect();
        assert!(wrong.is_empty(), "not {expected:?}: {wrong:#?}");
    }

    #[test]
    fn errors() {
        assert_all(
            Some(State::Error),
            &[
                ("Postcode is required", Alert, ""),
                ("Could not reach the server", Text, ""),
                ("That name belongs to somebody else", Text, "red alert danger"),
                ("Das hat nicht geklappt", Alert, "red"),
                ("Password must have 8 characters", Text, "red"),
                ("Your card was declined", Status, ""),
                ("Payment failed", Text, ""),
                ("404 Not Found", Heading, "old"),
                ("Something went wrong. If it happens again, call us.", Text, ""),
                ("Saved 3 rows, 2 failed", Status, "green toast success"),
                ("10 errors", Alert, ""),
                ("保存失败", Status, ""),
            ],
        );
    }

    #[test]
    fn successes() {
        assert_all(
            Some(State::Success),
            &[
                ("Changes saved", Status, ""),
                ("Well done!", Alert, "green alert success"),
                ("Import completed with 0 errors", Status, ""),
                ("Thank you!", Heading, "old"),
                ("Your order has been placed", Text, ""),
            ],
        );
    }

    #[test]
    fn emptiness() {
        assert_all(
            Some(State::Empty),
            &[
                ("No results found", Text, "old"),
                ("No orders yet", Text, "td"),
                ("Your cart is empty", Heading, ""),
                ("We couldn't find any matches", Text, ""),
                ("Create your first project", Text, "empty state"),
            ],
        );
    }

    #[test]
    fn look_alikes() {
        assert_all(
            None,
            &[
                ("0 errors", Status, "red"),
                ("No errors found", Text, "error summary"),
                ("$19.99", Text, "red"),
                ("-4.2% today", Text, "red text danger"),
                ("Sale ends on Sunday", Text, "red text danger"),
                ("* Required fields", Text, "red"),
                ("Overdue", Text, "red chip color error"),
                ("Half price this week", Text, "red promo banner"),
                ("Danger zone", Heading, "red danger"),
                ("If you see an error, contact support", Text, "alert info"),
                ("Error handling", Heading, ""),
                ("This cannot be undone", Alert, "red"),
                ("Failed", Text, "red td badge danger"),
                ("Failed jobs", Heading, ""),
                ("Customer success stories", Heading, ""),
                ("Last saved at noon", Status, ""),
                ("In stock", Text, "green text success"),
                ("Your trial ends in 3 days", Alert, "amber alert warning"),
                ("No credit card needed", Text, ""),
            ],
        );
    }

    #[test]
    fn no_hint_of_failure_is_ever_a_success() {
        for phrase in [List::Failed, List::Error, List::Refused].into_iter().flat_map(entries) {
            let text = format!("Saved successfully: {phrase}");
            assert_ne!(reported_state(&text, Status, "green toast success"), Some(State::Success), "{text}");
        }
    }
}
