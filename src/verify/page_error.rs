//! Decides which of a page's messages are errors that the action caused. Not all red or negative text is.

use super::{ActionKind, Baseline, Finding, SOCKET_METHOD, Write, WriteResult};
use crate::Millis;
use crate::page::words::{clip, contains_words, loose};
use crate::page::{Notice, NoticeSource, PageStatus, Purpose, Request};
use crate::rules::Rule;
use crate::rules::lexicon::{List, Words};
use crate::rules::message::Style;
use crate::rules::request::Kind;
use crate::rules::wording::{Wording, gloomy_words_repeat, shares_word};

const MESSAGE_LENGTH: usize = 200;
/// A text that comes with more new lines than this is part of some content.
const FEW_LINES: usize = 2;
/// Unstyled failure words among more new lines than this are content.
const SPARSE_PAGE: usize = 8;
/// A text that goes again within this time was not meant to be read.
const FLICKER: Millis = 1000;
const EMPTY_FIELD_ENDINGS: [&str; 6] =
    [" is empty", " is required", " cannot be empty", " can't be empty", " must not be empty", " can't be blank"];
/// Words for an uploaded file, or for a part of one.
const FILE_WORDS: &str = "file upload attachment document image photo picture video audio archive zip pdf csv json xml \
    spreadsheet sheet worksheet workbook import data content column header row";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PageError {
    pub rule: Rule,
    pub text: String,
    pub selector: String,
    /// It says outright that the action failed, which overrides a newly met expectation.
    pub plain: bool,
    /// Background activity or an earlier action caused it.
    pub by_itself: bool,
    pub gone: bool,
}

/// A new error or question. A step that expects its text is taken to expect the failure.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FailureMessage {
    pub text: String,
    pub came_at: Millis,
}

impl PageError {
    pub fn finding(&self) -> Finding {
        let text = match self.rule {
            Rule::ErrorPage | Rule::SiteNotAllowed | Rule::DownloadFailed => self.text.clone(),
            Rule::WarningStyle => format!("the page shows a warning: {}", self.text),
            _ => format!("the page shows an error: {}", self.text),
        };
        Finding::new(self.rule, text).on(&self.selector)
    }
}

/// A new notice, with its wording after the text that the user typed is removed.
struct Message<'a> {
    notice: &'a Notice,
    wording: Wording,
    style: Style,
}

/// What the step as a whole did, which decides how its messages are read.
struct StepContext<'a> {
    baseline: &'a Baseline,
    page: &'a PageStatus,
    wrote: bool,
    /// The action submitted something that the page or the server could reject.
    submitted: bool,
    /// The action only displayed other content, and no request failed.
    opened: bool,
    /// What it displayed is a panel of content, so failure words in it are not about the action.
    is_panel: bool,
    read_failed: bool,
    /// How many new lines are neither possible errors nor buttons.
    other_lines: usize,
    /// When the latest confirmation appeared.
    confirmed_at: Option<Millis>,
    asks: bool,
}

pub(super) fn errors(baseline: &Baseline, page: &PageStatus, writes: &[Write], read_failed: bool) -> Vec<PageError> {
    let messages = messages(baseline, page);
    let context = StepContext::new(baseline, page, &messages, !writes.is_empty(), read_failed);
    // A socket message counts as accepted once it is sent, which is too little to overrule a message.
    let is_confirmed = |write: &Write| write.result == WriteResult::Accepted && write.method != SOCKET_METHOD;
    let is_accepted = !writes.is_empty() && writes.iter().all(is_confirmed);
    let error = |message: &Message| {
        let (rule, plain) = context.judge(message)?;
        // A form that is closing may find its own value in the refreshed list, and say that the name is taken.
        if is_accepted && message.is_flickering_hint() && !context.says_failed(message) {
            return None;
        }
        let Notice { text, selector, by_itself, gone, .. } = message.notice.clone();
        Some(PageError { rule, text: clip(&text, MESSAGE_LENGTH), selector, plain, by_itself, gone })
    };
    let alerts = page.changes.dialogs.iter().chain(&page.dialog).filter(|dialog| dialog.kind == "alert");
    let alerts = alerts.filter_map(|alert| {
        let wording = Wording::of(&alert.message);
        let plain = wording.failed || wording.error || wording.negated;
        let rule = if plain { Rule::FailureWords } else { Rule::RefusalWords };
        let is_error = wording.suggests_failure()
            || wording.gloomy && !wording.done && !gloomy_words_repeat(&alert.message, &baseline.target);
        is_error.then(|| PageError { rule, text: clip(&alert.message, MESSAGE_LENGTH), plain, ..PageError::default() })
    });
    messages.iter().filter_map(error).chain(alerts).collect()
}

pub(super) fn failure_messages(baseline: &Baseline, page: &PageStatus, writes: &[Write]) -> Vec<FailureMessage> {
    let is_failure_message = |Message { notice, wording, style }: &Message| {
        let is_reason =
            writes.iter().filter_map(|write| write.reason.as_ref()).any(|reason| contains_words(&notice.text, reason));
        let is_styled = matches!(style, Style::Error | Style::Red | Style::Warning)
            || notice.source == NoticeSource::Alert && *style != Style::Success;
        let is_question = wording.asks || notice.floating && page.changes.offered >= 2;
        let only_sounds_negative = !wording.suggests_failure()
            && (gloomy_words_repeat(&notice.text, &baseline.target) || wording.words < 2 && wording.gloomy);
        let is_shown = notice.source == NoticeSource::Validation
            || wording.suggests_failure()
            || is_styled
            || is_question
            || is_reason;
        // "Error report sent" is a confirmation, although it names an error.
        let says_done =
            (wording.succeeded || wording.done && !wording.hedged) && !is_styled && !notice.text.contains([':', '：']);
        let only_names_an_error = !(wording.failed || wording.negated || wording.refused || is_question || is_reason)
            && (*style == Style::Success || says_done);
        is_shown && !wording.confirms() && !only_names_an_error && !only_sounds_negative
    };
    let shown = messages(baseline, page).into_iter().filter(is_failure_message);
    let shown =
        shown.map(|Message { notice, .. }| FailureMessage { text: notice.text.clone(), came_at: notice.came_at });
    // An answered confirm dialog came before the write, so only alerts and an open dialog count.
    let dialogs = page.changes.dialogs.iter().filter(|dialog| dialog.kind == "alert").chain(&page.dialog);
    let dialogs = dialogs.filter(|dialog| !Wording::of(&dialog.message).confirms());
    shown.chain(dialogs.map(|dialog| FailureMessage { text: dialog.message.clone(), came_at: Millis::MAX })).collect()
}

/// The texts of the new notices that may be errors, whether or not they fail the action.
pub(super) fn possible_errors(baseline: &Baseline, page: &PageStatus) -> Vec<String> {
    let possible_errors = messages(baseline, page).into_iter().filter(Message::may_be_error);
    possible_errors.map(|message| message.notice.text.clone()).collect()
}

fn messages<'a>(baseline: &Baseline, page: &'a PageStatus) -> Vec<Message<'a>> {
    let fresh = page.notices.iter().filter(|notice| !notice.before_baseline);
    let message = |notice: &'a Notice| {
        let style = notice.style();
        // A single typed word stays in an error-styled message, as the page may use that word itself.
        let is_quoted_input = |typed: &&String| {
            (typed.contains(' ') || !typed.is_ascii() || style != Style::Error) && contains_words(&notice.text, typed)
        };
        let own = baseline
            .typed
            .iter()
            .filter(is_quoted_input)
            .fold(notice.text.clone(), |text, typed| loose(&text).replace(&loose(typed), " | "));
        Some(Message { notice, wording: Wording::of(&own), style }).filter(|message| message.wording.words > 0)
    };
    fresh.filter_map(message).collect()
}

impl Message<'_> {
    fn may_be_error(&self) -> bool {
        let is_styled = matches!(self.style, Style::Error | Style::Red | Style::Warning);
        self.notice.source == NoticeSource::Validation || is_styled || self.wording.suggests_failure()
    }

    fn is_flickering_hint(&self) -> bool {
        !self.notice.is_message() && self.notice.went_at.is_some_and(|went| went < self.notice.came_at + FLICKER)
    }

    fn stands_out(&self) -> bool {
        matches!(self.style, Style::Error | Style::Red)
            || self.notice.is_message() && !self.is_feed_entry()
            || self.notice.floating
    }

    /// Whether it is an entry in a chat or feed. Those often have the class `message` too.
    fn is_feed_entry(&self) -> bool {
        self.notice.in_feed && self.notice.source != NoticeSource::Alert && self.style != Style::Error
    }
}

impl<'a> StepContext<'a> {
    fn new(baseline: &'a Baseline, page: &'a PageStatus, messages: &[Message], wrote: bool, read_failed: bool) -> Self {
        let changes = &page.changes;
        let is_error = |line: &String| messages.iter().any(|m| m.may_be_error() && line.contains(&m.notice.text));
        let other_lines =
            changes.came.iter().filter(|line| !is_error(line)).count().saturating_sub(changes.offered as usize);
        let is_elsewhere =
            baseline.has_changed_route(page) || baseline.is_new_document(page) || page.tab != baseline.before.tab;
        let submitted = wrote || baseline.kind == ActionKind::Submit && !baseline.has_changed_route(page);
        let has_read = baseline.requests(page).any(|(_, kind)| kind == Kind::Read);
        let is_about_other_time = messages.iter().any(|message| message.wording.standing);
        // A panel or dialog of fetched content, as opposed to a box that only says that fetching failed.
        let is_panel = !is_elsewhere
            && other_lines > 0
            && (is_about_other_time
                || has_read
                    && (other_lines >= FEW_LINES && changes.offered > 0 || baseline.kind == ActionKind::Disclose));
        let shows = is_elsewhere || other_lines > FEW_LINES || baseline.kind == ActionKind::Disclose || is_panel;
        let confirms = |m: &&Message| {
            m.wording.confirms() && m.style != Style::Data || m.style == Style::Success && m.notice.is_message()
        };
        StepContext {
            baseline,
            page,
            wrote,
            submitted,
            opened: !submitted && !read_failed && shows,
            is_panel: is_panel || baseline.kind == ActionKind::Disclose && !has_read,
            read_failed,
            other_lines,
            confirmed_at: messages.iter().filter(confirms).map(|message| message.notice.came_at).max(),
            asks: messages.iter().any(|message| message.wording.asks),
        }
    }

    /// If the message is an error: its rule, and whether it says outright that the action failed.
    fn judge(&self, message: &Message) -> Option<(Rule, bool)> {
        let Message { notice, wording, style } = message;
        let kind = self.baseline.kind;
        if kind == ActionKind::Upload && self.is_hint_on_another_field(notice) {
            return None;
        }
        let says_failed = self.says_failed(message);
        // Validation hints are normal while a form is being filled: half an email address is invalid.
        let is_filling = kind == ActionKind::Type || kind == ActionKind::Edit && !self.wrote;
        if notice.source == NoticeSource::Validation {
            // A submitted value that comes back marked invalid is an outright rejection.
            let is_posted =
                |(request, _): (&Request, Kind)| request.purpose == Purpose::Document && request.method == "POST";
            let was_returned_invalid =
                notice.has_mark("filled") && (self.wrote || self.baseline.requests(self.page).any(is_posted));
            return (!is_filling && (was_returned_invalid || !self.opened))
                .then_some((Rule::InvalidField, was_returned_invalid));
        }
        if message.is_feed_entry() || self.is_permanent(message) || !says_failed && self.is_question(message) {
            return None;
        }
        if is_filling {
            let is_transient = notice.gone && !self.wrote || notice.again;
            let is_plain =
                (wording.failed || wording.negated && *style == Style::Error) && !wording.refused && !wording.empty;
            let is_shown = message.stands_out() || self.wrote;
            return (says_failed && is_plain && is_shown && !is_transient).then_some((Rule::FailureWords, true));
        }
        if notice.by_itself {
            let is_answer = says_failed || wording.refused && self.submitted;
            let rule = if says_failed { Rule::FailureWords } else { Rule::RefusalWords };
            return (is_answer && message.stands_out()).then_some((rule, says_failed && !wording.standing));
        }
        if self.opened {
            return self.is_opened_error(message, says_failed).then_some((Rule::FailureWords, false));
        }
        if says_failed {
            let is_alone =
                self.other_lines <= if *style == Style::Data { 0 } else { SPARSE_PAGE } && wording.words <= 25;
            let is_listed = matches!(style, Style::Data) || notice.has_mark("li");
            let counts = message.stands_out()
                || is_alone && (!is_listed || self.wrote && self.other_lines == 0 && wording.words > 1);
            return counts.then_some((Rule::FailureWords, !wording.standing && (!is_listed || message.stands_out())));
        }
        self.implied_error_rule(message).map(|rule| (rule, self.read_failed && wording.refused && !wording.standing))
    }

    /// Whether a message after an upload only says that another field is still empty, as "HREF is empty" does.
    ///
    /// An upload is not excused from all refusals, as typing is, because "File too large" is one. Only English is
    /// matched: the lexicon has no words for a file, so it could not tell "Die Datei ist leer" from a hint.
    fn is_hint_on_another_field(&self, notice: &Notice) -> bool {
        let text = loose(&notice.text);
        let field =
            EMPTY_FIELD_ENDINGS.iter().find_map(|ending| text.trim_end_matches(['.', '!']).strip_suffix(ending));
        let is_another_field = |name: &str| {
            // A digit, dot or colon suggests a file's name, or a place in its content.
            let is_plain_name = name.split(' ').count() <= 3 && name.chars().all(|c| c.is_alphabetic() || c == ' ');
            is_plain_name && !shares_word(name, FILE_WORDS) && !shares_word(name, &self.baseline.target)
        };
        field.is_some_and(is_another_field) && !notice.has_mark("filled|toast|toastify|snackbar|notification|flash")
    }

    fn says_failed(&self, message: &Message) -> bool {
        let Message { notice, wording, style } = message;
        // "Not published" after "Unpublish" and "No file uploaded" after "Remove" are states, not failures.
        let words = Words::of(&notice.text);
        let is_about_it = self.baseline.kind == ActionKind::Submit
            || words.all(List::Done).any(|done| shares_word(words.text(done), &self.baseline.target));
        let is_denied = wording.negated
            && !wording.empty
            && (is_about_it
                || matches!(style, Style::Error | Style::Red | Style::Warning)
                || self.wrote && notice.is_message());
        let names_error = wording.error && (wording.opens_with_failure || message.stands_out());
        let is_about_errors = wording.aside && !wording.opens_with_failure && *style != Style::Error;
        (wording.failed || is_denied || names_error || notice.is_status_line(wording)) && !is_about_errors
    }

    /// Whether it is a permanent banner: it showed before the action, and comes with every page or redraw.
    fn is_permanent(&self, message: &Message) -> bool {
        let (text, baseline) = (&message.notice.text, self.baseline);
        let showed = baseline.before.notices.iter().any(|old| !old.gone && old.text == *text);
        let was_complaint = baseline.possible_errors.contains(text);
        let is_new_page = baseline.has_changed_route(self.page) || baseline.is_new_document(self.page);
        let is_redrawn = is_new_page || self.other_lines > FEW_LINES || !message.wording.suggests_failure();
        showed && (!was_complaint && is_redrawn || is_new_page && !self.wrote)
    }

    /// Whether it is a question that offers answers, so that nothing has failed yet.
    fn is_question(&self, message: &Message) -> bool {
        let offers_choice = self.page.changes.offered >= 2 && !self.wrote && !self.baseline.is_new_document(self.page);
        let is_in_dialog = message.notice.floating || message.notice.has_mark("dialog|modal|alertdialog");
        let has_asked = self.asks && self.page.changes.offered > 0;
        message.wording.asks
            || (offers_choice || has_asked) && (!message.wording.refused || is_in_dialog)
            || is_in_dialog
                && !self.wrote
                && self.page.changes.offered > 0
                && !message.wording.refused
                && !message.wording.gloomy
    }

    /// Whether the content that was opened is itself an error, rather than text about one.
    fn is_opened_error(&self, message: &Message, says_failed: bool) -> bool {
        let Message { notice, wording, style } = message;
        if wording.standing || *style == Style::Data || self.is_panel && notice.source != NoticeSource::Heading {
            return false;
        }
        let is_heading = notice.source == NoticeSource::Heading;
        let is_boxed = notice.is_message() && (notice.is_live() || *style == Style::Error);
        match says_failed {
            true if is_boxed => true,
            // A full error page is detected by `soft_error_page` instead.
            true => is_heading && notice.floating && wording.failed && self.other_lines <= FEW_LINES,
            false => {
                wording.refused
                    && *style == Style::Error
                    && notice.is_message()
                    && self.baseline.kind != ActionKind::Disclose
            }
        }
    }

    /// The rule for a message that does not say that the action failed, but gives a reason or is styled as an error.
    fn implied_error_rule(&self, message: &Message) -> Option<Rule> {
        let Message { notice, wording, style } = message;
        let is_alert = notice.source == NoticeSource::Alert;
        let is_gloomy = wording.gloomy && !gloomy_words_repeat(&notice.text, &self.baseline.target);
        let is_alone = self.other_lines <= FEW_LINES;
        if *style == Style::Data || wording.aside && *style != Style::Error {
            return None;
        }
        let is_emphasised = matches!(style, Style::Error | Style::Red | Style::Warning) || is_alert;
        let is_brief = is_alone && wording.words <= 12 && !notice.has_mark("li") && !wording.empty;
        if wording.refused && (message.stands_out() || is_brief)
            || is_gloomy && is_emphasised && !wording.done && !wording.standing && wording.words > 1
        {
            // A warning beside a confirmation is only a remark.
            return (*style != Style::Warning || self.confirmed_at.is_none()).then_some(Rule::RefusalWords);
        }
        let is_harmless = wording.all_clear
            || wording.figure
            || wording.confirms()
            || wording.standing && !is_alone
            || wording.gloomy && !is_gloomy;
        if is_harmless || self.confirmed_at.is_some_and(|at| at >= notice.came_at) {
            return None;
        }
        // A red "Recording" after "Start recording" is the state that was asked for.
        let is_state = notice.is_label(wording)
            || !is_alert && !notice.has_error_mark() && shares_word(&notice.text, &self.baseline.target);
        // For example, "Only 2 left" after choosing a size.
        let is_count =
            !is_alert && !notice.has_error_mark() && !self.submitted && notice.text.contains(char::is_numeric);
        let (is_state, is_elsewhere) = (is_state || is_count, self.baseline.has_changed_route(self.page));
        match style {
            Style::Error if !(is_state || wording.standing && is_elsewhere) => Some(Rule::ErrorStyle),
            Style::Red
                if !is_state
                    && self.submitted
                    && is_alone
                    && !is_elsewhere
                    && notice.source != NoticeSource::Heading =>
            {
                Some(Rule::ErrorStyle)
            }
            Style::Warning if self.submitted && is_alone && self.confirmed_at.is_none() && !is_elsewhere => {
                Some(Rule::WarningStyle)
            }
            _ => None,
        }
    }
}
