//! Whether a message tells of an error, a success or emptiness, from its words, its marks and its colour.
//!
//! Anything that hints at failure rules out success, so an error may be missed but is never read as one.

use super::{Confidence, Hue, Notice, NoticeSource, State, words};

// Lists of phrases, parted by `|`. Each matches whole words.

/// These tell of a failure wherever they stand.
const FAILED: &str = "went wrong|error occurred|error has occurred|unexpected error|server error|network error|\
    application error|bad gateway|gateway timeout|service unavailable|access denied|permission denied|page not found|\
    failed to|has failed|have failed|was declined|timed out|could not|couldn't|was not saved|were not saved|\
    session expired|session has expired|unable to|too many requests|too many attempts|unsuccessful";
/// These do when they are shown as a message.
const FAILING: &str = "error|errors|failed|failure|fails|invalid|incorrect|wrong|denied|declined|rejected|refused|\
    forbidden|unauthorized|unauthorised|expired|cannot|can't|not found|not valid|not a valid|not allowed|not permitted|\
    not authorized|not recognized|not recognised|not saved|not sent|not be|not match|don't match|doesn't match|\
    not exist|doesn't exist|is required|are required|already taken|already exists|already in use|already registered|\
    is taken|too short|too long|too large|too many|try again|oops|unavailable|insufficient|is missing|a problem|\
    enter a valid|locked out|not successful|didn't|did not|wasn't|was not|fehler|fehlgeschlagen|ungültig|erreur|\
    échec|échoué|invalide|inválido|incorrecto|fallo|erro|errore|fout|mislukt|feil|ugyldig|błąd|ошибка";
const FAILING_UNSPACED: [&str; 7] = ["错误", "失败", "錯誤", "エラー", "失敗", "오류", "실패"];
/// These do when they are shown as an alert, or in red.
const DEMANDING: &str = "required|must|please enter|please select|please choose|please fill|please provide|\
    please check|please correct|please fix|please accept|at least|sorry|missing|exceeds|exceeded|lost|offline|blank";
/// These only sound like it.
const ALL_CLEAR: &str = "cannot be undone|can't be undone|cannot be reversed|cannot be changed|will not be|won't be|\
    0 errors|0 error|no errors|no error|zero errors|without errors|without error|errors 0|\
    0 failed|failed 0|0 failures|failures 0|no failures|none failed|error free|nothing went wrong";
/// Talk about errors, not the report of one.
const MUSING: &str = "if|in case|whenever|how to|learn|troubleshooting|handling|common|report a|report an|faq|guide|\
    example|documentation|error rate|error log|error logs|error codes|error messages|error tracking|error reporting|\
    are you sure|fields marked|marked with|required fields are|indicates|margin of error|trial and error";

const SUCCEEDED: &str = "successfully|successful|success|succeeded|thank you for your|thanks for your|\
    order confirmed|order placed|has been saved|have been saved|has been sent|has been created|has been updated|\
    has been placed|has been submitted|has been received|changes saved|you're all set|you are all set";
const SUCCEEDING: &str = "saved|sent|created|updated|added|deleted|removed|submitted|completed|complete|confirmed|\
    done|copied|uploaded|published|received|stored|applied|subscribed|registered|paid|booked|archived|thank you|\
    thanks|welcome|congratulations|logged in|signed in|all set|passed|erfolgreich|gespeichert|succès|enregistré|\
    éxito|guardado|lagret|成功";
const UNSUCCESSFUL: &str = "not|never|no|nothing|none|will|would|once|when|until|before|after|to be|being|last|\
    stories|story|rate|customer success|partially|partly|but|only|pending";

const BARE: &str = "no results|no result|no matches|no matching|no data|no items|no records|no entries|no rows|\
    0 results|zero results|nothing found|nothing here|nothing to show|nothing to see|nothing to display|is empty|\
    nothing matches|nothing matched|not match any|didn't match any|couldn't find any|could not find any|\
    don't have any|do not have any|all caught up|keine ergebnisse|aucun résultat|sin resultados|暂无数据";
const BARE_ENDINGS: &str = "found|yet|available|to show|to display|match|matches|matched|here|listed|recorded";

const ERROR_MARKS: &str =
    "error|errors|errorlist|errornote|danger|invalid|failure|failed|negative|destructive|critical";
/// With these, red is an error whatever the words. A banner may be red to sell.
const RED_MARKS: &str = "error|errors|errorlist|errornote|invalid|alert|toast|snackbar|flash|feedback|validation";
const SUCCESS_MARKS: &str = "success|positive";
const CALM_MARKS: &str = "info|warning|warn|note|tip|hint|primary|secondary|light|dark|question";
const MESSAGE_MARKS: &str = "alert|toast|toastify|snackbar|notification|notice|flash|message|messages|msg|feedback|\
    banner|callout|result|swal|notyf|validation";
/// Where words are data or labels, whatever they say.
const DATA_MARKS: &str = "td|th|tr|code|pre|nav|legend|blockquote|dt|kbd";
const LABEL_MARKS: &str = "badge|chip|tag|pill|price|btn";

impl Notice {
    /// `Error`, `Success` or `Empty`, if the notice tells of one.
    pub fn tone(&self) -> Option<State> {
        self.reading().map(|(state, _)| state)
    }

    /// Its tone, and how sure that is.
    pub fn reading(&self) -> Option<(State, Confidence)> {
        if self.source == NoticeSource::Validation {
            return Some((State::Error, Confidence::High));
        }
        let said = Said::new(&self.text);
        let announced = matches!(self.source, NoticeSource::Alert | NoticeSource::Status);
        let message = announced || self.is_marked(MESSAGE_MARKS);
        if said.is_bare() && !self.is_marked("code|pre|nav") && !(self.is_marked(ERROR_MARKS) && message) {
            return Some((State::Empty, if self.is_marked("empty") { Confidence::High } else { Confidence::Medium }));
        }
        let beside_a_field = self.is_fresh() && self.is_marked("error|invalid") && !self.is_marked(LABEL_MARKS);
        if !message && (self.is_marked(DATA_MARKS) || self.is_marked(LABEL_MARKS)) && !beside_a_field {
            return None;
        }
        if let Some(confidence) = self.error(&said, message) {
            return Some((State::Error, confidence));
        }
        if let Some(confidence) = self.success(&said, message) {
            return Some((State::Success, confidence));
        }
        (self.is_marked("empty|blankslate") && said.words > 1).then_some((State::Empty, Confidence::Medium))
    }

    fn error(&self, said: &Said, message: bool) -> Option<Confidence> {
        let (red, marked) = (self.hue == Hue::Red, self.is_marked(ERROR_MARKS));
        let failing = said.has(FAILED) || said.is_failing();
        if (said.all_clear || said.is_figure()) && !failing {
            return None;
        }
        // A dialog that asks before deleting is red too.
        let musing = said.has(MUSING) || said.asks || self.text.starts_with('*') && said.words <= 2;
        if marked && message && !self.is_marked(CALM_MARKS) && (failing || !musing) {
            return Some(Confidence::High);
        }
        let alert = self.source == NoticeSource::Alert;
        if musing && !(failing && (red && message || said.opens_with_failure())) {
            return None;
        }
        let calm = self.is_marked(CALM_MARKS) || self.hue == Hue::Amber;
        let demanding = said.has(DEMANDING) && (red || marked || alert && !calm);
        let brief = said.words <= if self.is_fresh() { 25 } else { 12 };
        if (failing || demanding) && (message || red || marked) {
            Some(if alert || red && message { Confidence::High } else { Confidence::Medium })
        } else if red && (alert || self.source == NoticeSource::Status || self.is_marked(RED_MARKS))
            || self.is_marked("error|errorlist|errornote") && self.hue != Hue::Green && self.is_fresh() && !calm
        {
            Some(Confidence::Medium)
        } else if self.is_marked("li") {
            None
        } else if brief && (said.has(FAILED) || said.opens_with_failure() || said.is_status_line()) {
            Some(if self.source == NoticeSource::Heading { Confidence::Medium } else { Confidence::Low })
        } else {
            (brief && failing && self.is_fresh() && said.words <= 8 && said.complains()).then_some(Confidence::Low)
        }
    }

    fn success(&self, said: &Said, message: bool) -> Option<Confidence> {
        let doubtful = said.has(FAILED) || said.is_failing() || said.asks || said.is_figure();
        if doubtful || matches!(self.hue, Hue::Red | Hue::Amber) || self.is_marked(ERROR_MARKS) {
            return None;
        }
        let (green, marked) = (self.hue == Hue::Green, self.is_marked(SUCCESS_MARKS));
        if marked && message {
            return Some(Confidence::High);
        }
        if said.has(UNSUCCESSFUL) && !said.has("has been|have been|successfully") || said.has("not|if") {
            return None;
        }
        let succeeding = said.has(SUCCEEDED) || said.has(SUCCEEDING);
        if message && (succeeding || green) || succeeding && (green || marked) && (said.words > 1 || self.is_fresh()) {
            return Some(Confidence::Medium);
        }
        let heading = self.source == NoticeSource::Heading && said.has("thank you") && said.words <= 6;
        let terse = self.is_fresh() && said.words <= 3 && said.has("saved|sent|created|submitted|done|copied");
        (heading || terse || said.has(SUCCEEDED) && said.words <= 12).then_some(Confidence::Low)
    }

    fn is_fresh(&self) -> bool {
        !self.before_mark && !self.by_itself
    }

    fn is_marked(&self, list: &str) -> bool {
        list.split('|').any(|word| self.marks.iter().any(|mark| mark == word))
    }
}

/// A message's words in lower case, with a space before and after each, and without those that say all is well.
struct Said {
    text: String,
    words: usize,
    asks: bool,
    all_clear: bool,
}

impl Said {
    fn new(text: &str) -> Self {
        let loose = words::loose(&words::clip(text, 500));
        let words: Vec<_> =
            loose.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|w| !w.is_empty()).collect();
        let whole = format!(" {} ", words.join(" "));
        let text = ALL_CLEAR.split('|').fold(whole.clone(), |text, phrase| text.replace(&format!(" {phrase} "), " "));
        Said { words: words.len(), asks: loose.ends_with('?'), all_clear: text != whole, text }
    }

    fn has(&self, list: &str) -> bool {
        list.split('|').any(|phrase| {
            self.text
                .match_indices(phrase)
                .any(|(at, _)| self.text[..at].ends_with(' ') && self.text[at + phrase.len()..].starts_with(' '))
        })
    }

    fn opens_with(&self, list: &str) -> bool {
        list.split('|').any(|phrase| self.text.starts_with(&format!(" {phrase} ")))
    }

    fn is_failing(&self) -> bool {
        self.has(FAILING) || FAILING_UNSPACED.iter().any(|word| self.text.contains(word))
    }

    /// "Error: disk full", but not "Error handling".
    fn opens_with_failure(&self) -> bool {
        let opening = "error|oops|sorry|invalid|incorrect|failed to|unable to|could not|couldn't|something went wrong";
        let topic = "error handling|error rate|error log|error logs|error codes|error messages|error tracking|\
            error reporting|error pages|error boundaries|error reference";
        self.opens_with(opening) && !self.opens_with(topic) && self.words > 1
    }

    /// Plain words that are a complaint, not a name such as "Failed jobs".
    fn complains(&self) -> bool {
        let ends = ["failed", "declined", "denied", "rejected", "expired", "invalid", "incorrect", "error"];
        let stated = "is required|is invalid|is incorrect|not valid|not match|already taken|already exists|try again|\
            wrong password|enter a valid|not allowed";
        self.has(stated) || self.words > 1 && ends.iter().any(|end| self.text.ends_with(&format!(" {end} ")))
    }

    /// "404 Not Found".
    fn is_status_line(&self) -> bool {
        self.words <= 6 && self.has("400|401|403|404|500|502|503|504") && self.is_failing()
            || self.text == " not found "
    }

    /// A price, a change or a count.
    fn is_figure(&self) -> bool {
        let named = self.text.split(' ').filter(|word| word.chars().count() > 3 && !word.contains(char::is_numeric));
        self.text.contains(char::is_numeric) && named.count() < 2 && !self.has(DEMANDING)
    }

    fn is_bare(&self) -> bool {
        let negated = self.opens_with("no|nothing|there are no|there is no|you have no") && self.has(BARE_ENDINGS);
        let about_a_field = self.has("field|required|password|account|user|file selected|file chosen");
        self.words <= 14 && (self.has(BARE) || negated) && !about_a_field && !self.has("if|error|failed|when")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use NoticeSource::{Alert, Heading, Status, Text};

    /// `marks` may begin with a hue, and hold `old` for a notice that was there before the action.
    fn tone(text: &str, source: NoticeSource, marks: &str) -> Option<State> {
        let marks: Vec<String> = marks.split_whitespace().map(String::from).collect();
        let hue = match marks.first().map(String::as_str) {
            Some("red") => Hue::Red,
            Some("amber") => Hue::Amber,
            Some("green") => Hue::Green,
            _ => Hue::Plain,
        };
        let before_mark = marks.iter().any(|mark| mark == "old");
        Notice { text: text.into(), source, marks, hue, before_mark, ..Notice::default() }.tone()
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
        for phrase in FAILED.split('|').chain(FAILING.split('|')) {
            let text = format!("Saved successfully: {phrase}");
            assert_ne!(tone(&text, Status, "green toast success"), Some(State::Success), "{text}");
        }
    }
}
