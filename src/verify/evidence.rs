//! Gathers the typed evidence of what an action did. `verdict` turns it into a result, and `receipt` into words.

use super::page_error::{self, FailureMessage, PageError};
use super::soft_error_page::soft_error_page;
use super::{Baseline, Effect, Finding, Write, WriteResult, http, pending, socket, transient};
use crate::page::{Exception, PageStatus, Purpose, Request, words};
use crate::rules::Rule;
use crate::rules::network::HARMLESS_EXCEPTIONS;
use crate::rules::request::Kind;

/// The longest timer that is taken for a retry of a failed write.
const RETRY_TIMER: crate::Millis = 5000;
/// How long a page that is renewing a token may take between a response and its next request.
const RENEWAL_GAP: crate::Millis = 600;

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub effects: Vec<Effect>,
    pub writes: Vec<Write>,
    /// Writes that a guard held and refused.
    pub refused: Vec<Finding>,
    /// A write failed, and the page may still retry it: it has set a timer, or is renewing its token.
    pub may_resend: bool,
    pub exceptions: Vec<Exception>,
    pub errors: Vec<PageError>,
    pub failure_messages: Vec<FailureMessage>,
    /// The action's data requests that failed.
    pub failed_reads: Vec<String>,
    /// Some new text is still showing.
    pub shows_text: bool,
    pub taken_back: Option<Finding>,
    /// The action may have done something, so repeating it could do that twice.
    pub left_trace: bool,
    /// Like `left_trace`, but ignoring changes to the target field.
    pub left_trace_elsewhere: bool,
}

impl Evidence {
    pub fn gather(baseline: &Baseline, page: &PageStatus) -> Self {
        let (changes, lasting) = (&page.changes, Evidence::writes_and_exceptions(baseline, page));
        let effects = Effect::all(baseline, page);
        let reads = baseline.requests(page).filter(|(read, kind)| *kind == Kind::Read && read.purpose == Purpose::Data);
        let reads = reads.filter(|(read, _)| !read.on_load && !baseline.ignores(&read.url));
        let failed_reads: Vec<String> = reads.filter_map(|(read, _)| failure(read)).collect();

        let mut errors = page_level_errors(baseline, page, &effects);
        errors.extend(page_error::errors(baseline, page, &lasting.writes, !failed_reads.is_empty()));
        let was_retried = lasting.writes.iter().any(|write| write.made_good);
        errors.retain(|error| {
            let is_over = was_retried && error.gone;
            !is_over && !baseline.ignores(&format!("{} {}", error.text, error.selector))
        });
        errors.dedup_by(|later, earlier| earlier.text.ends_with(&later.text));

        let has_sent =
            baseline.requests(page).next().is_some() || !lasting.writes.is_empty() || made_unusual_request(page);
        let has_side_effect =
            has_sent || !lasting.refused.is_empty() || changes.stored || !lasting.exceptions.is_empty();
        let is_beyond_a_field =
            |effect: &Effect| !matches!(effect, Effect::ControlChanged | Effect::Mutated | Effect::Scrolled);
        let is_gone = |line: &String| {
            page.notices.iter().any(|notice| notice.gone && notice.text == *line) || changes.went.contains(line)
        };
        let taken_back = transient::taken_back(baseline, page).filter(|notice| !baseline.ignores(&notice.text));
        Evidence {
            failure_messages: page_error::failure_messages(baseline, page, &lasting.writes),
            shows_text: changes.came.iter().filter(|line| !is_gone(line)).count() > changes.offered as usize,
            taken_back: taken_back.map(|notice| {
                let text = format!("{} showed, and was taken back", words::quoted(&notice.text, 120));
                Finding::new(Rule::TakenBack, text).on(&notice.selector)
            }),
            left_trace: has_side_effect || changes.maybe_changed || !effects.is_empty(),
            left_trace_elsewhere: has_side_effect || changes.restructured || effects.iter().any(is_beyond_a_field),
            effects,
            errors,
            failed_reads,
            ..lasting
        }
    }

    /// The evidence that can be attributed to an action even after later actions: its writes and exceptions.
    pub fn writes_and_exceptions(baseline: &Baseline, page: &PageStatus) -> Self {
        let mut writes = [baseline.carried.clone(), http::writes(baseline, page)].concat();
        writes.extend(socket::writes(baseline, page));
        let failed_at = writes.iter().filter(|write| write.has_failed()).filter_map(|write| write.answered).max();
        let is_retry = |set, length| {
            failed_at.is_some_and(|at| at <= set)
                && length <= RETRY_TIMER
                && page.at < set + length + pending::TIMER_GRACE
        };
        // After an authentication error, a client may renew its token and retry without setting a timer.
        let is_renewing = writes
            .iter()
            .filter(|write| write.has_failed() && matches!(write.status, Some(401 | 403 | 419)))
            .any(|write| {
                let Some(at) = write.answered else { return false };
                let ends = baseline
                    .requests(page)
                    .filter(|(request, _)| request.started >= at)
                    .filter_map(|(request, _)| request.ended);
                page.at < ends.max().unwrap_or(at) + RENEWAL_GAP
            });
        let counts = |exception: &&Exception| {
            let message = exception.message.to_lowercase();
            baseline.covers(exception.baseline_at)
                && !HARMLESS_EXCEPTIONS.iter().any(|harmless| message.contains(harmless))
                && !baseline.excuses(&format!("{} {}", exception.message, exception.script))
        };
        Evidence {
            may_resend: is_renewing || pending::timers(baseline, page).any(|timer| is_retry(timer.set, timer.length)),
            exceptions: page.changes.exceptions.iter().filter(counts).cloned().collect(),
            writes,
            refused: baseline.refused.clone(),
            ..Evidence::default()
        }
    }

    /// The texts of the new messages that may be errors.
    pub fn possible_errors(baseline: &Baseline, page: &PageStatus) -> Vec<String> {
        page_error::possible_errors(baseline, page)
    }

    /// Whether only the DOM changed: there was no request, navigation, download, dialog or scrolling.
    pub fn only_dom_changed(&self) -> bool {
        self.writes.is_empty() && self.effects.iter().all(|effect| matches!(effect, Effect::Text | Effect::Mutated))
    }

    pub fn has_effect(&self) -> bool {
        let is_seen = |write: &Write| write.result == WriteResult::Accepted && !write.unconfirmed;
        !self.effects.is_empty() || self.writes.iter().any(is_seen)
    }

    pub fn has_accepted_write(&self) -> bool {
        self.writes.iter().any(|write| write.result == WriteResult::Accepted)
    }
}

/// Why a request failed, if it did.
pub(super) fn failure(request: &Request) -> Option<String> {
    match (request.status, &request.error) {
        (Some(status @ 400..), _) => Some(format!("{} failed with status {status}", request.label())),
        // Pages abort their own reads all the time, and so does navigation.
        _ if request.aborted => None,
        // Chromium tries its cache for a font before the server, and reports the miss as an error.
        (None, Some(error)) if error.contains("CACHE_MISS") && request.purpose == Purpose::Media => None,
        (None, Some(error)) => Some(format!("{} got no answer ({error})", request.label())),
        _ => None,
    }
}

/// Whether the page made a request that it does not usually make. A background loop may be sending the action's work.
fn made_unusual_request(page: &PageStatus) -> bool {
    let is_usual = |request: &Request| {
        let mut like =
            page.requests.iter().filter(|other| other.label() == request.label() && !std::ptr::eq(*other, request));
        like.any(|other| {
            other.background && (other.url == request.url || other.started < page.baseline_at)
                || other.started < page.baseline_at && other.url == request.url
        })
    };
    let mut since = page.requests.iter().filter(|request| request.started >= page.baseline_at);
    since.any(|request| request.purpose == Purpose::Data && request.baseline_at.is_none() && !is_usual(request))
}

fn page_level_errors(baseline: &Baseline, page: &PageStatus, effects: &[Effect]) -> Vec<PageError> {
    let (before, changes) = (&baseline.before, &page.changes);
    let error = |rule, text| PageError { rule, text, plain: true, ..PageError::default() };
    // After a blocked navigation, Firefox keeps the old page where Chromium shows an error page.
    let stayed_on_old_page = !baseline.is_new_document(page)
        && changes.downloads.is_empty()
        && page.own_requests().any(|request| request.purpose == Purpose::Document);
    // A blocked frame, such as an advertisement, does not fail a step that otherwise worked.
    let was_led_astray = effects.is_empty() || stayed_on_old_page || page.load_error.is_some() || changes.tab_opened;
    let frame = changes.blocked_frames.last().filter(|_| effects.is_empty());
    if let Some(url) = changes.blocked_urls.last().filter(|_| was_led_astray).or(frame) {
        return vec![error(Rule::SiteNotAllowed, format!("{} is not among the allowed sites", words::clip(url, 200)))];
    }
    let arrived = baseline.is_new_document(page) || page.url != before.url || before.error_page().is_none();
    let view = || {
        soft_error_page(baseline, page).map(|text| format!("the page is an error page: {}", words::clip(&text, 200)))
    };
    let error_page = page.error_page().or_else(view).filter(|_| arrived && !baseline.ignores(&page.url));
    let error_page = error_page.map(|text| error(Rule::ErrorPage, text));
    let downloads = changes.downloads.iter().filter_map(|download| {
        let text = format!("downloading {} failed ({})", words::quoted(&download.name, 120), download.error.as_ref()?);
        Some(error(Rule::DownloadFailed, text))
    });
    error_page.into_iter().chain(downloads).collect()
}
