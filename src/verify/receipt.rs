//! What an action did, read from the pulses before and after it.

use super::{Outcome, Receipt};
use crate::page::{Confidence, NativeDialog, Notice, NoticeSource, Pulse, Purpose, Request, State, words};

const MOST_LINES: usize = 20;
const LONE_LINES: usize = 8;
const LINE_LENGTH: usize = 200;

impl Receipt {
    /// For an action that was not sent.
    pub fn unsent(outcome: Outcome, reason: String, pulse: &Pulse) -> Self {
        Receipt { outcome, reason: Some(reason), url: pulse.url.clone(), title: pulse.title.clone(), ..Self::default() }
    }

    pub fn between(before: &Pulse, after: &Pulse) -> Self {
        let changes = &after.changes;
        let mut receipt = Receipt {
            url: after.url.clone(),
            title: after.title.clone(),
            appeared: excerpt(&changes.came),
            disappeared: excerpt(&changes.went),
            effects: effects(before, after),
            dialogs: changes.dialogs.iter().chain(&after.dialog).cloned().collect(),
            failed_requests: excerpt(&after.own_requests().filter_map(failure).collect::<Vec<_>>()),
            console_errors: excerpt(&changes.console_errors),
            ..Receipt::default()
        };
        receipt.dialogs.dedup_by(|later, earlier| later.answer.is_none() && later.message == earlier.message);
        let told = !(receipt.appeared.is_empty() && receipt.disappeared.is_empty() && receipt.dialogs.is_empty());
        if !told && receipt.effects.is_empty() {
            receipt.effects.extend(quiet_effect(after).map(String::from));
        }
        let changed = told || !receipt.effects.is_empty();
        receipt.outcome = if changed { Outcome::Changed } else { Outcome::NoChange };
        receipt.left_trace = changed || changes.stored || changes.stirred || may_have_asked(after);
        receipt.errors = errors(before, after, changed);
        receipt
    }

    /// No request, navigation, download, dialog or scrolling came of it.
    pub fn tells_only_of_the_page(&self) -> bool {
        self.dialogs.is_empty() && self.effects.iter().all(|effect| effect == MUTATED)
    }

    /// The most telling thing that came of the action.
    pub fn gist(&self) -> String {
        let dialog = self.dialogs.last().map(NativeDialog::label).map(|dialog| format!("{dialog} opened"));
        let came = self.appeared.first().map(|text| format!("{} appeared", words::quoted(text, 80)));
        let went = self.disappeared.first().map(|text| format!("{} went", words::quoted(text, 80)));
        let (requests, moves): (Vec<_>, Vec<_>) = self.effects.iter().cloned().partition(|e| e.starts_with(SENT));
        let all = dialog.into_iter().chain(moves).chain(came).chain(went).chain(requests);
        all.into_iter().next().unwrap_or_else(|| "nothing changed".into())
    }
}

const SENT: &str = "sent ";
const MUTATED: &str = "the page changed";

impl NativeDialog {
    pub fn label(&self) -> String {
        format!("the native {} dialog {}", self.kind, words::quoted(&self.message, LINE_LENGTH))
    }
}

/// Whether these words, shown as a message, would tell of an error.
pub(super) fn speaks_of_error(text: &str) -> bool {
    Notice { text: text.into(), source: NoticeSource::Status, ..Notice::default() }.tone() == Some(State::Error)
}

fn excerpt(lines: &[String]) -> Vec<String> {
    let mut excerpt: Vec<String> = lines.iter().take(MOST_LINES).map(|line| words::clip(line, LINE_LENGTH)).collect();
    if lines.len() > MOST_LINES {
        excerpt.push(format!("… and {} more", lines.len() - MOST_LINES));
    }
    excerpt
}

fn effects(before: &Pulse, after: &Pulse) -> Vec<String> {
    let changes = &after.changes;
    let mut effects = vec![];
    if changes.tab_closed {
        effects.push(format!("the tab closed; back at {}", after.url));
    } else if changes.tab_opened {
        effects.push(format!("a new tab opened at {}", after.url));
    } else if after.tab != before.tab {
        effects.push(format!("now in the tab at {}", after.url));
    } else if after.url != before.url {
        effects.push(format!("went to {}", after.url));
    } else if is_new_document(before, after) {
        effects.push("the page loaded again".into());
    }
    effects
        .extend(changes.downloads.iter().map(|download| format!("downloaded {}", words::quoted(&download.name, 120))));
    let telling =
        |r: &&Request| r.same_site && !r.hearsay && !r.is_analytics() && (r.purpose == Purpose::Data || r.is_write());
    effects.extend(after.own_requests().filter(telling).take(5).map(|request| match request.status {
        Some(status) => format!("{SENT}{} ({status})", request.label()),
        None => format!("{SENT}{}", request.label()),
    }));
    effects
}

/// An effect that is worth a mention only when there is no other.
fn quiet_effect(after: &Pulse) -> Option<&'static str> {
    let changes = &after.changes;
    let loaded = after.own_requests().any(|request| request.same_site && request.purpose <= Purpose::Frame);
    let effects = [
        (changes.scrolled, "the page scrolled"),
        (changes.controls, "a control changed"),
        (changes.mutations > 0, MUTATED),
        (changes.painted, "the picture changed"),
        (changes.was_busy, "the page was busy"),
        (loaded, "a document was requested"),
    ];
    effects.into_iter().find_map(|(happened, words)| happened.then_some(words))
}

/// A loop of the page's may be what sends the action's work, so a write that it never made before counts too.
fn may_have_asked(pulse: &Pulse) -> bool {
    let is_habit = |write: &Request| {
        let same: Vec<_> = pulse.requests.iter().filter(|r| r.background && r.label() == write.label()).collect();
        same.len() > 1 || pulse.requests.iter().any(|r| r.started < pulse.marked_at && r.label() == write.label())
    };
    let mut since = pulse.requests.iter().filter(|request| request.started >= pulse.marked_at);
    since.any(|request| !request.background || request.is_write() && !request.is_analytics() && !is_habit(request))
}

/// Whether a message is an error that the action brought about.
fn is_new_error(notice: &Notice, before: &Pulse, after: &Pulse) -> bool {
    let Some((State::Error, confidence)) = notice.reading().filter(|_| !notice.before_mark) else { return false };
    // Mere words are content when they come with much else, or with the page's own ticking.
    let alone = !notice.by_itself && after.changes.came.len() <= LONE_LINES;
    let carried_over = after.url != before.url
        && !after.own_requests().any(|request| request.is_write() && !request.is_analytics())
        && before.notices.iter().any(|old| !old.gone && old.text == notice.text);
    (confidence > Confidence::Low || alone) && !carried_over
}

/// As when a token is renewed and the write is made again.
fn was_made_good(failed: &Request, pulse: &Pulse) -> bool {
    let mut later = pulse.own_requests().filter(|request| Some(request.started) >= failed.ended);
    failed.status == Some(401)
        && later.any(|r| (&r.method, &r.url) == (&failed.method, &failed.url) && r.status.is_some_and(|s| s < 400))
}

fn is_new_document(before: &Pulse, after: &Pulse) -> bool {
    !after.document.is_empty() && !before.document.is_empty() && after.document != before.document
}

fn failure(request: &Request) -> Option<String> {
    match (request.status, &request.error) {
        (Some(status @ 400..), _) => Some(format!("{} failed with status {status}", request.label())),
        // Pages abort their own requests all the time, and so does leaving them.
        (None, Some(error)) if error.contains("ABORT") || error.contains("NS_BINDING_") => None,
        // Chromium asks its cache for a font before it asks the server.
        (None, Some(error)) if error.contains("CACHE_MISS") && request.purpose == Purpose::Media => None,
        (None, Some(error)) => Some(format!("{} got no answer ({error})", request.label())),
        _ => None,
    }
}

fn errors(before: &Pulse, after: &Pulse, changed: bool) -> Vec<String> {
    let changes = &after.changes;
    // Firefox leaves the old page in place where Chromium shows an error page.
    let turned_back = !is_new_document(before, after)
        && changes.downloads.is_empty()
        && after.own_requests().any(|request| request.purpose == Purpose::Document);
    // A frame that was kept out, such as an advertisement, does not spoil a step that worked.
    if let Some(url) = changes.fenced.last()
        && (!changed || turned_back || after.load_error.is_some() || changes.tab_opened)
    {
        return vec![format!("{} is not among the allowed sites", words::clip(url, LINE_LENGTH))];
    }
    let arrived = is_new_document(before, after) || after.url != before.url || before.error_page().is_none();
    let messages = after.notices.iter().filter(|notice| is_new_error(notice, before, after));
    let alerts =
        changes.dialogs.iter().chain(&after.dialog).filter(|d| d.kind == "alert" && speaks_of_error(&d.message));
    let writes = after.own_requests().filter(|r| r.same_site && r.is_write() && !r.is_surely_analytics());
    let downloads = changes.downloads.iter();

    let mut errors: Vec<String> = after.error_page().filter(|_| arrived).into_iter().collect();
    errors.extend(messages.map(|notice| words::clip(&notice.text, LINE_LENGTH)));
    errors.extend(alerts.map(|dialog| words::clip(&dialog.message, LINE_LENGTH)));
    errors.extend(writes.filter(|write| !was_made_good(write, after)).filter_map(failure));
    errors.extend(
        downloads.filter_map(|d| {
            Some(format!("downloading {} failed ({})", words::quoted(&d.name, 120), d.error.as_ref()?))
        }),
    );
    errors.dedup();
    errors.truncate(MOST_LINES);
    errors
}

#[cfg(test)]
mod tests {
    use super::*;

    fn requesting(change: impl FnOnce(&mut Request)) -> Receipt {
        let url = "http://shop.test/order".into();
        let mut request = Request { method: "POST".into(), url, same_site: true, ..Request::default() };
        change(&mut request);
        Receipt::between(&Pulse::default(), &Pulse { requests: vec![request], ..Pulse::default() })
    }

    #[test]
    fn nothing_is_no_change_and_no_trace() {
        let receipt = Receipt::between(&Pulse::default(), &Pulse::default());
        assert_eq!((receipt.outcome, receipt.left_trace), (Outcome::NoChange, false));
    }

    #[test]
    fn a_failed_write_is_excused_as_analytics_only_if_it_names_no_record() {
        let errors = |path: &str| {
            requesting(|r| (r.url, r.status) = (format!("http://127.0.0.1:8080{path}"), Some(500))).errors.len()
        };
        assert_eq!(["/v2/collect", "/invoices/7/collect"].map(errors), [0, 1]);
    }

    #[test]
    fn a_write_that_was_called_off_is_no_error_in_either_browser() {
        for error in ["net::ERR_ABORTED", "NS_BINDING_CANCELLED_OLD_LOAD"] {
            assert_eq!(requesting(|request| request.error = Some(error.into())).errors, [""; 0]);
        }
    }

    #[test]
    fn a_same_site_request_is_an_effect() {
        assert_eq!(requesting(|_| ()).outcome, Outcome::Changed);
    }

    #[test]
    fn a_fenced_redirect_is_an_error_though_the_old_page_stays_and_a_fenced_frame_is_none() {
        let errors = |purpose| {
            let request = Request { purpose, same_site: true, status: Some(302), ..Request::default() };
            let mut after = Pulse { requests: vec![request], ..Pulse::default() };
            after.changes.fenced.push("http://other.test/".into());
            Receipt::between(&Pulse::default(), &after).errors.len()
        };
        assert_eq!([Purpose::Document, Purpose::Data].map(errors), [1, 0]);
    }

    #[test]
    fn a_beacon_is_a_trace_but_no_effect() {
        let receipt = requesting(|request| request.purpose = Purpose::Beacon);
        assert_eq!((receipt.outcome, receipt.left_trace), (Outcome::NoChange, true));
    }

    #[test]
    fn the_pages_own_polling_is_neither() {
        let receipt = requesting(|request| (request.method, request.background) = ("GET".into(), true));
        assert_eq!((receipt.outcome, receipt.left_trace), (Outcome::NoChange, false));
    }

    #[test]
    fn a_write_by_the_pages_loop_is_a_trace_unless_it_is_a_habit() {
        let write = |started| Request { method: "POST".into(), background: true, started, ..Request::default() };
        let trace = |requests| {
            Receipt::between(&Pulse::default(), &Pulse { requests, marked_at: 50, ..Pulse::default() }).left_trace
        };
        assert_eq!([trace(vec![write(60)]), trace(vec![write(10), write(60)])], [true, false]);
    }

    #[test]
    fn a_request_that_only_the_page_tells_of_is_a_trace_but_no_effect() {
        let receipt = requesting(|request| request.hearsay = true);
        assert_eq!((receipt.outcome, receipt.left_trace), (Outcome::NoChange, true));
    }

    #[test]
    fn a_write_that_succeeds_with_a_new_token_is_no_error() {
        let write = |started, status| {
            let (ended, status) = (Some(started + 5), Some(status));
            Request { method: "POST".into(), same_site: true, started, ended, status, ..Request::default() }
        };
        let errors =
            |requests| Receipt::between(&Pulse::default(), &Pulse { requests, ..Pulse::default() }).errors.len();
        assert_eq!([errors(vec![write(0, 401), write(9, 200)]), errors(vec![write(0, 200), write(9, 401)])], [0, 1]);
    }

    fn telling(url: &str, source: NoticeSource) -> Pulse {
        let notice = Notice { text: "Payment failed".into(), source, ..Notice::default() };
        Pulse { url: url.into(), notices: vec![notice], ..Pulse::default() }
    }

    #[test]
    fn a_banner_that_follows_a_link_is_no_new_error() {
        let errors =
            |to| Receipt::between(&telling("/a", NoticeSource::Alert), &telling(to, NoticeSource::Alert)).errors;
        assert_eq!([errors("/b").len(), errors("/a").len()], [0, 1]);
    }

    #[test]
    fn plain_words_are_an_error_alone_but_not_in_an_article() {
        let errors = |lines| {
            let mut after = telling("/a", NoticeSource::Text);
            after.changes.came = vec![String::new(); lines];
            Receipt::between(&Pulse::default(), &after).errors.len()
        };
        assert_eq!([errors(1), errors(30)], [1, 0]);
    }

    #[test]
    fn a_failed_write_is_an_error() {
        let receipt = requesting(|request| request.status = Some(503));
        assert_eq!(receipt.errors, ["POST http://shop.test/order failed with status 503"]);
    }

    #[test]
    fn a_font_that_was_not_in_the_cache_has_not_failed() {
        let receipt = requesting(|request| {
            (request.method, request.purpose) = ("GET".into(), Purpose::Media);
            (request.status, request.error) = (None, Some("net::ERR_CACHE_MISS".into()));
        });
        assert_eq!(receipt.failed_requests, [""; 0]);
    }

    #[test]
    fn a_failed_read_is_only_listed() {
        let receipt = requesting(|request| (request.method, request.status) = ("GET".into(), Some(404)));
        assert_eq!((receipt.errors.len(), receipt.failed_requests.len()), (0, 1));
    }
}
