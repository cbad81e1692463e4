//! Decides which of a page's messages are errors that the action caused. Not all red or negative text is.

use super::{ActionKind, Baseline, Finding, Write};
use crate::Millis;
use crate::page::words::{clip, contains_words, loose};
use crate::page::{Notice, NoticeSource, PageStatus, Purpose, Request};
use crate::rules::Rule;
use crate::rules::lexicon::{List, Words};
use crate::rules::message::Style;
use crate::rules::request::Kind;
use crate::rules::wording::{Wording, echoes, gloom_echoes};

const MESSAGE_LENGTH: usize = 200;
/// A text that comes with more new lines than this is part of some content.
const FEW_LINES: usize = 2;
/// Unstyled failure words among more new lines than this are content.
const SPARSE_PAGE: usize = 8;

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
pub struct Objection {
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
    said: Wording,
    style: Style,
}

/// What the step as a whole did, which decides how its messages are read.
struct Circumstances<'a> {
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
    company: usize,
    /// When the latest confirmation appeared.
    confirmed: Option<Millis>,
    asks: bool,
}

pub(super) fn errors(baseline: &Baseline, page: &PageStatus, writes: &[Write], read_failed: bool) -> Vec<PageError> {
    let messages = messages(baseline, page);
    let setting = Circumstances::new(baseline, page, &messages, !writes.is_empty(), read_failed);
    let error = |message: &Message| {
        let (rule, plain) = setting.judge(message)?;
        let Notice { text, selector, by_itself, gone, .. } = message.notice.clone();
        Some(PageError { rule, text: clip(&text, MESSAGE_LENGTH), selector, plain, by_itself, gone })
    };
    let alerts = page.changes.dialogs.iter().chain(&page.dialog).filter(|dialog| dialog.kind == "alert");
    let alerts = alerts.filter_map(|alert| {
        let said = Wording::of(&alert.message);
        let plain = said.failed || said.error || said.negated;
        let rule = if plain { Rule::FailureWords } else { Rule::RefusalWords };
        let complains =
            said.is_troubled() || said.gloomy && !said.done && !gloom_echoes(&alert.message, &baseline.target);
        complains.then(|| PageError { rule, text: clip(&alert.message, MESSAGE_LENGTH), plain, ..PageError::default() })
    });
    messages.iter().filter_map(error).chain(alerts).collect()
}

pub(super) fn objections(baseline: &Baseline, page: &PageStatus, writes: &[Write]) -> Vec<Objection> {
    let objects = |Message { notice, said, style }: &Message| {
        let is_reason =
            writes.iter().filter_map(|write| write.reason.as_ref()).any(|reason| contains_words(&notice.text, reason));
        let is_styled = matches!(style, Style::Error | Style::Red | Style::Warning)
            || notice.source == NoticeSource::Alert && *style != Style::Success;
        let is_question = said.asks || notice.floating && page.changes.offered >= 2;
        let only_sounds_so =
            !said.is_troubled() && (gloom_echoes(&notice.text, &baseline.target) || said.words < 2 && said.gloomy);
        let is_told =
            notice.source == NoticeSource::Validation || said.is_troubled() || is_styled || is_question || is_reason;
        // "Error report sent" is a confirmation, although it names an error.
        let says_done =
            (said.succeeded || said.done && !said.hedged) && !is_styled && !notice.text.contains([':', '：']);
        let names_one = !(said.failed || said.negated || said.refused || is_question || is_reason)
            && (*style == Style::Success || says_done);
        is_told && !said.confirms() && !names_one && !only_sounds_so
    };
    let shown = messages(baseline, page).into_iter().filter(objects);
    let shown = shown.map(|Message { notice, .. }| Objection { text: notice.text.clone(), came_at: notice.came_at });
    // An answered confirm dialog came before the write, so only alerts and an open dialog count.
    let dialogs = page.changes.dialogs.iter().filter(|dialog| dialog.kind == "alert").chain(&page.dialog);
    let dialogs = dialogs.filter(|dialog| !Wording::of(&dialog.message).confirms());
    shown.chain(dialogs.map(|dialog| Objection { text: dialog.message.clone(), came_at: Millis::MAX })).collect()
}

/// The texts of the new notices that may be errors, whether or not they fail the action.
pub(super) fn complaints(baseline: &Baseline, page: &PageStatus) -> Vec<String> {
    let complaints = messages(baseline, page).into_iter().filter(Message::may_complain);
    complaints.map(|message| message.notice.text.clone()).collect()
}

fn messages<'a>(baseline: &Baseline, page: &'a PageStatus) -> Vec<Message<'a>> {
    let fresh = page.notices.iter().filter(|notice| !notice.before_baseline);
    let message = |notice: &'a Notice| {
        let style = notice.style();
        // A single typed word stays in an error-styled message, as the page may use that word itself.
        let is_echo = |typed: &&String| {
            (typed.contains(' ') || !typed.is_ascii() || style != Style::Error) && contains_words(&notice.text, typed)
        };
        let own = baseline
            .typed
            .iter()
            .filter(is_echo)
            .fold(notice.text.clone(), |text, typed| loose(&text).replace(&loose(typed), " | "));
        Some(Message { notice, said: Wording::of(&own), style }).filter(|message| message.said.words > 0)
    };
    fresh.filter_map(message).collect()
}

impl Message<'_> {
    fn may_complain(&self) -> bool {
        let is_styled = matches!(self.style, Style::Error | Style::Red | Style::Warning);
        self.notice.source == NoticeSource::Validation || is_styled || self.said.is_troubled()
    }

    fn stands_out(&self) -> bool {
        matches!(self.style, Style::Error | Style::Red)
            || self.notice.is_message() && !self.is_entry()
            || self.notice.floating
    }

    /// Whether it is an entry in a chat or feed. Those often have the class `message` too.
    fn is_entry(&self) -> bool {
        self.notice.in_feed && self.notice.source != NoticeSource::Alert && self.style != Style::Error
    }
}

impl<'a> Circumstances<'a> {
    fn new(baseline: &'a Baseline, page: &'a PageStatus, messages: &[Message], wrote: bool, read_failed: bool) -> Self {
        let changes = &page.changes;
        let complains = |line: &String| messages.iter().any(|m| m.may_complain() && line.contains(&m.notice.text));
        let company =
            changes.came.iter().filter(|line| !complains(line)).count().saturating_sub(changes.offered as usize);
        let is_elsewhere = baseline.has_left(page) || baseline.is_new_document(page) || page.tab != baseline.before.tab;
        let submitted = wrote || baseline.kind == ActionKind::Submit && !baseline.has_left(page);
        let has_read = baseline.requests(page).any(|(_, kind)| kind == Kind::Read);
        let is_dated = messages.iter().any(|message| message.said.standing);
        // A panel or dialog of fetched content, as opposed to a box that only says that fetching failed.
        let is_panel = !is_elsewhere
            && company > 0
            && (is_dated
                || has_read && (company >= FEW_LINES && changes.offered > 0 || baseline.kind == ActionKind::Disclose));
        let shows = is_elsewhere || company > FEW_LINES || baseline.kind == ActionKind::Disclose || is_panel;
        let confirms = |m: &&Message| {
            m.said.confirms() && m.style != Style::Data || m.style == Style::Success && m.notice.is_message()
        };
        Circumstances {
            baseline,
            page,
            wrote,
            submitted,
            opened: !submitted && !read_failed && shows,
            is_panel: is_panel || baseline.kind == ActionKind::Disclose && !has_read,
            read_failed,
            company,
            confirmed: messages.iter().filter(confirms).map(|message| message.notice.came_at).max(),
            asks: messages.iter().any(|message| message.said.asks),
        }
    }

    /// If the message is an error: its rule, and whether it says outright that the action failed.
    fn judge(&self, message: &Message) -> Option<(Rule, bool)> {
        let Message { notice, said, style } = message;
        let kind = self.baseline.kind;
        let says_failed = self.says_failed(message);
        // Validation hints are normal while a form is being filled: half an email address is invalid.
        let is_filling = kind == ActionKind::Type || kind == ActionKind::Edit && !self.wrote;
        if notice.source == NoticeSource::Validation {
            // A submitted value that comes back marked invalid is an outright rejection.
            let is_posted =
                |(request, _): (&Request, Kind)| request.purpose == Purpose::Document && request.method == "POST";
            let has_come_back =
                notice.is_marked("filled") && (self.wrote || self.baseline.requests(self.page).any(is_posted));
            return (!is_filling && (has_come_back || !self.opened)).then_some((Rule::InvalidField, has_come_back));
        }
        if message.is_entry() || self.is_standing(message) || !says_failed && self.is_question(message) {
            return None;
        }
        if is_filling {
            let is_passing = notice.gone && !self.wrote || notice.again;
            let is_plain = (said.failed || said.negated && *style == Style::Error) && !said.refused && !said.empty;
            let is_told = message.stands_out() || self.wrote;
            return (says_failed && is_plain && is_told && !is_passing).then_some((Rule::FailureWords, true));
        }
        if notice.by_itself {
            let is_answer = says_failed || said.refused && self.submitted;
            let rule = if says_failed { Rule::FailureWords } else { Rule::RefusalWords };
            return (is_answer && message.stands_out()).then_some((rule, says_failed && !said.standing));
        }
        if self.opened {
            return self.is_error_view(message, says_failed).then_some((Rule::FailureWords, false));
        }
        if says_failed {
            let is_alone = self.company <= if *style == Style::Data { 0 } else { SPARSE_PAGE } && said.words <= 25;
            let is_listed = matches!(style, Style::Data) || notice.is_marked("li");
            let counts =
                message.stands_out() || is_alone && (!is_listed || self.wrote && self.company == 0 && said.words > 1);
            return counts.then_some((Rule::FailureWords, !said.standing && (!is_listed || message.stands_out())));
        }
        self.complaint(message).map(|rule| (rule, self.read_failed && said.refused && !said.standing))
    }

    fn says_failed(&self, message: &Message) -> bool {
        let Message { notice, said, style } = message;
        // "Not published" after "Unpublish" and "No file uploaded" after "Remove" are states, not failures.
        let words = Words::of(&notice.text);
        let is_about_it = self.baseline.kind == ActionKind::Submit
            || words.all(List::Done).any(|done| echoes(words.text(done), &self.baseline.target));
        let is_denied = said.negated
            && !said.empty
            && (is_about_it
                || matches!(style, Style::Error | Style::Red | Style::Warning)
                || self.wrote && notice.is_message());
        let names_error = said.error && (said.opens_with_failure || message.stands_out());
        let is_talk = said.aside && !said.opens_with_failure && *style != Style::Error;
        (said.failed || is_denied || names_error || notice.is_status_line(said)) && !is_talk
    }

    /// Whether it is a permanent banner: it showed before the action, and comes with every page or redraw.
    fn is_standing(&self, message: &Message) -> bool {
        let (text, baseline) = (&message.notice.text, self.baseline);
        let showed = baseline.before.notices.iter().any(|old| !old.gone && old.text == *text);
        let was_complaint = baseline.complaints.contains(text);
        let is_new_page = baseline.has_left(self.page) || baseline.is_new_document(self.page);
        let is_redrawn = is_new_page || self.company > FEW_LINES || !message.said.is_troubled();
        showed && (!was_complaint && is_redrawn || is_new_page && !self.wrote)
    }

    /// Whether it is a question that offers answers, so that nothing has failed yet.
    fn is_question(&self, message: &Message) -> bool {
        let offers_choice = self.page.changes.offered >= 2 && !self.wrote && !self.baseline.is_new_document(self.page);
        let is_in_dialog = message.notice.floating || message.notice.is_marked("dialog|modal|alertdialog");
        let has_asked = self.asks && self.page.changes.offered > 0;
        message.said.asks
            || (offers_choice || has_asked) && (!message.said.refused || is_in_dialog)
            || is_in_dialog
                && !self.wrote
                && self.page.changes.offered > 0
                && !message.said.refused
                && !message.said.gloomy
    }

    /// Whether the content that was opened is itself an error, rather than text about one.
    fn is_error_view(&self, message: &Message, says_failed: bool) -> bool {
        let Message { notice, said, style } = message;
        if said.standing || *style == Style::Data || self.is_panel && notice.source != NoticeSource::Heading {
            return false;
        }
        let is_heading = notice.source == NoticeSource::Heading;
        let is_boxed = notice.is_message() && (notice.is_live() || *style == Style::Error);
        match says_failed {
            true if is_boxed => true,
            // A full error page is detected by `soft_error_page` instead.
            true => is_heading && notice.floating && said.failed && self.company <= FEW_LINES,
            false => {
                said.refused
                    && *style == Style::Error
                    && notice.is_message()
                    && self.baseline.kind != ActionKind::Disclose
            }
        }
    }

    /// The rule for a message that does not say that the action failed, but gives a reason or is styled as an error.
    fn complaint(&self, message: &Message) -> Option<Rule> {
        let Message { notice, said, style } = message;
        let is_alert = notice.source == NoticeSource::Alert;
        let is_gloomy = said.gloomy && !gloom_echoes(&notice.text, &self.baseline.target);
        let is_alone = self.company <= FEW_LINES;
        if *style == Style::Data || said.aside && *style != Style::Error {
            return None;
        }
        let is_loud = matches!(style, Style::Error | Style::Red | Style::Warning) || is_alert;
        let is_brief = is_alone && said.words <= 12 && !notice.is_marked("li") && !said.empty;
        if said.refused && (message.stands_out() || is_brief)
            || is_gloomy && is_loud && !said.done && !said.standing && said.words > 1
        {
            // A warning beside a confirmation is only a remark.
            return (*style != Style::Warning || self.confirmed.is_none()).then_some(Rule::RefusalWords);
        }
        let is_harmless =
            said.all_clear || said.figure || said.confirms() || said.standing && !is_alone || said.gloomy && !is_gloomy;
        if is_harmless || self.confirmed.is_some_and(|at| at >= notice.came_at) {
            return None;
        }
        // A red "Recording" after "Start recording" is the state that was asked for.
        let is_state = notice.is_label(said)
            || !is_alert && !notice.is_named_an_error() && echoes(&notice.text, &self.baseline.target);
        // For example, "Only 2 left" after choosing a size.
        let is_count =
            !is_alert && !notice.is_named_an_error() && !self.submitted && notice.text.contains(char::is_numeric);
        let (is_state, is_elsewhere) = (is_state || is_count, self.baseline.has_left(self.page));
        match style {
            Style::Error if !(is_state || said.standing && is_elsewhere) => Some(Rule::ErrorStyle),
            Style::Red
                if !is_state
                    && self.submitted
                    && is_alone
                    && !is_elsewhere
                    && notice.source != NoticeSource::Heading =>
            {
                Some(Rule::ErrorStyle)
            }
            Style::Warning if self.submitted && is_alone && self.confirmed.is_none() && !is_elsewhere => {
                Some(Rule::WarningStyle)
            }
            _ => None,
        }
    }
}
