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
const CALM_MARKS: &str = "info|note|tip|hint|primary|secondary|light|dark|question";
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
        let (message, red, marked) = (self.is_message(), self.colour == Colour::Red, self.is_marked(ERROR_MARKS));
        let calm = self.is_marked(CALM_MARKS) || self.is_marked(WARNING_MARKS);
        let is_label = self.is_marked(LABEL_MARKS);
        let beside_a_field = self.is_fresh()
            && self.source != NoticeSource::Heading
            && self.is_marked("error|errorlist|errornote|invalid")
            && !is_label;
        match () {
            () if !message && !beside_a_field && (is_label || self.is_marked(DATA_MARKS)) => Style::Data,
            () if marked && message && !calm || red && (self.is_live() || self.is_marked(RED_MARKS)) => Style::Error,
            () if beside_a_field && self.colour != Colour::Green && !calm => Style::Error,
            () if red || marked && !calm => Style::Red,
            () if message && (self.colour == Colour::Amber || self.is_marked(WARNING_MARKS)) => Style::Warning,
            () if self.colour == Colour::Green || self.is_marked(SUCCESS_MARKS) => Style::Success,
            () if message => Style::Message,
            () => Style::Plain,
        }
    }

    /// Whether it is a live region, or has a class such as `toast` or `alert`.
    pub fn is_message(&self) -> bool {
        self.is_live() || self.is_marked(MESSAGE_MARKS)
    }

    pub fn is_live(&self) -> bool {
        matches!(self.source, NoticeSource::Alert | NoticeSource::Status)
    }

    pub fn is_marked(&self, list: &str) -> bool {
        list.split('|').any(|word| self.marks.iter().any(|mark| mark == word))
    }

    pub fn is_named_an_error(&self) -> bool {
        self.is_marked(ERROR_MARKS)
    }

    /// `Error`, `Success` or `Empty`, if the notice reports one of them.
    pub fn tone(&self) -> Option<State> {
        self.reading().map(|(state, _)| state)
    }

    /// The state that it reports, with a confidence.
    pub fn reading(&self) -> Option<(State, Confidence)> {
        if self.source == NoticeSource::Validation {
            return Some((State::Error, Confidence::High));
        }
        let (said, style) = (Wording::of(&self.text), self.style());
        let is_bare =
            said.empty && said.words <= 14 && !(said.failed || said.error || said.refused && style == Style::Red);
        if is_bare && style != Style::Error && !self.is_marked("code|pre|nav") {
            return Some((State::Empty, if self.is_marked("empty") { Confidence::High } else { Confidence::Medium }));
        }
        if style == Style::Data {
            return None;
        }
        let error = self.error(&said, style).map(|confidence| (State::Error, confidence));
        let success = || self.success(&said, style).map(|confidence| (State::Success, confidence));
        let empty =
            (self.is_marked("empty|blankslate") && said.words > 1).then_some((State::Empty, Confidence::Medium));
        error.or_else(success).or(empty)
    }

    fn error(&self, said: &Wording, style: Style) -> Option<Confidence> {
        let (alert, troubled) = (self.source == NoticeSource::Alert, said.is_troubled());
        // A question or a footnote may be red too, as in a dialog that asks before deleting.
        let musing = said.aside || said.asks || self.text.starts_with('*') && said.words <= 2;
        let is_boxed = style == Style::Error && self.is_message();
        if !troubled && (said.all_clear || said.figure && !said.gloomy || said.confirms() && said.words <= 6) {
            return None;
        }
        if musing && !(troubled && (is_boxed || said.opens_with_failure)) {
            return None;
        }
        let brief = said.words <= if self.is_fresh() { 25 } else { 12 };
        match style {
            Style::Error if is_boxed && (self.is_named_an_error() || troubled) => Some(Confidence::High),
            Style::Error if self.is_label(said) => None,
            Style::Error => Some(Confidence::Medium),
            Style::Red if troubled || said.gloomy => Some(Confidence::Medium),
            _ if self.is_message() && (troubled || said.gloomy && alert && style == Style::Message) => {
                Some(if alert { Confidence::High } else { Confidence::Medium })
            }
            _ if self.is_marked("li") || !brief || said.words < 2 => None,
            _ if said.failed || said.opens_with_failure || self.is_status_line(said) => {
                Some(if self.source == NoticeSource::Heading { Confidence::Medium } else { Confidence::Low })
            }
            _ => (said.refused && self.is_fresh() && said.words <= 8).then_some(Confidence::Low),
        }
    }

    fn success(&self, said: &Wording, style: Style) -> Option<Confidence> {
        let doubtful = said.is_troubled() || said.gloomy && style != Style::Success || said.asks || said.figure;
        if doubtful || !matches!(style, Style::Success | Style::Message | Style::Plain) || self.colour == Colour::Amber
        {
            return None;
        }
        let (message, green) = (self.is_message(), style == Style::Success);
        if message && self.is_marked(SUCCESS_MARKS) {
            return Some(Confidence::High);
        }
        if said.hedged && !said.succeeded || said.all_clear && !said.confirms() {
            return None;
        }
        if message && (said.confirms() || green) || said.confirms() && green && (said.words > 1 || self.is_fresh()) {
            return Some(Confidence::Medium);
        }
        let thanks =
            self.source == NoticeSource::Heading && self.text.to_lowercase().contains("thank") && said.words <= 6;
        let terse = self.is_fresh() && said.words <= 3 && said.done && self.source != NoticeSource::Heading;
        (thanks || terse || said.succeeded && said.words <= 12).then_some(Confidence::Low)
    }

    /// Whether it is a single word that names a state, such as a red "Recording".
    pub fn is_label(&self, said: &Wording) -> bool {
        said.words < 2 && !said.is_troubled() && self.source != NoticeSource::Alert && !self.is_named_an_error()
    }

    /// Whether it reads like "404 Not Found".
    pub fn is_status_line(&self, said: &Wording) -> bool {
        let has_status = self.text.split([' ', ':']).any(|word| matches!(word.parse(), Ok(400..=404 | 500..=504_u32)));
        said.words <= 6 && said.is_troubled() && has_status || self.text.eq_ignore_ascii_case("not found")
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
    fn tone(text: &str, source: NoticeSource, marks: &str) -> Option<State> {
        let marks: Vec<String> = marks.split_whitespace().map(String::from).collect();
        let colour = match marks.first().map(String::as_str) {
            Some("red") => Colour::Red,
            Some("amber") => Colour::Amber,
            Some("green") => Colour::Green,
            _ => Colour::Plain,
        };
        let before_baseline = marks.iter().any(|mark| mark == "old");
        Notice { text: text.into(), source, marks, colour, before_baseline, ..Notice::default() }.tone()
    }

    fn assert_all(expected: Option<State>, cases: &[(&str, NoticeSource, &str)]) {
        let wrong: Vec<_> =
            cases.iter().filter(|(text, source, marks)| tone(text, *source, marks) != expected).collect();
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
            assert_ne!(tone(&text, Status, "green toast success"), Some(State::Success), "{text}");
        }
    }
}
