//! What an action did, read from the pulses before and after it.

use super::{Outcome, Receipt};
use crate::page::{NativeDialog, Notice, NoticeSource, Pulse, Purpose, Request, State, words};

const MOST_LINES: usize = 20;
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
        receipt.left_trace = changed || changes.stored || changes.stirred || after.own_requests().next().is_some();
        receipt.errors = errors(before, after, changed);
        receipt
    }

    /// The most telling thing that came of the action.
    pub fn gist(&self) -> String {
        let dialog = self.dialogs.last().map(NativeDialog::label).map(|dialog| format!("{dialog} opened"));
        let came = self.appeared.first().map(|text| format!("{:?} appeared", words::clip(text, 80)));
        let went = self.disappeared.first().map(|text| format!("{:?} went", words::clip(text, 80)));
        let (requests, moves): (Vec<_>, Vec<_>) = self.effects.iter().cloned().partition(|e| e.starts_with(SENT));
        let all = dialog.into_iter().chain(moves).chain(came).chain(went).chain(requests);
        all.into_iter().next().unwrap_or_else(|| "nothing changed".into())
    }
}

const SENT: &str = "sent ";

impl NativeDialog {
    pub fn label(&self) -> String {
        format!("the native {} dialog {:?}", self.kind, words::clip(&self.message, LINE_LENGTH))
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
    effects.extend(changes.downloads.iter().map(|download| format!("downloaded {:?}", download.name)));
    let telling = |r: &&Request| r.same_site && !r.is_analytics() && (r.purpose == Purpose::Data || r.is_write());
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
        (changes.mutations > 0, "the page changed"),
        (changes.painted, "the picture changed"),
        (changes.was_busy, "the page was busy"),
        (loaded, "a document was requested"),
    ];
    effects.into_iter().find_map(|(happened, words)| happened.then_some(words))
}

fn is_new_document(before: &Pulse, after: &Pulse) -> bool {
    !after.document.is_empty() && !before.document.is_empty() && after.document != before.document
}

fn failure(request: &Request) -> Option<String> {
    match (request.status, &request.error) {
        (Some(status @ 400..), _) => Some(format!("{} failed with status {status}", request.label())),
        // Pages abort their own requests all the time, and so does leaving them.
        (None, Some(error)) if !error.contains("ABORT") => Some(format!("{} got no answer ({error})", request.label())),
        _ => None,
    }
}

fn errors(before: &Pulse, after: &Pulse, changed: bool) -> Vec<String> {
    let changes = &after.changes;
    // A frame that was kept out, such as an advertisement, does not spoil a step that worked.
    if let Some(url) = changes.fenced.last()
        && (!changed || after.load_error.is_some() || changes.tab_opened)
    {
        return vec![format!("{} is not among the allowed sites", words::clip(url, LINE_LENGTH))];
    }
    let arrived = is_new_document(before, after) || after.url != before.url || before.error_page().is_none();
    let messages = after.notices.iter().filter(|notice| !notice.before_mark && notice.tone() == Some(State::Error));
    let alerts =
        changes.dialogs.iter().chain(&after.dialog).filter(|d| d.kind == "alert" && speaks_of_error(&d.message));
    let writes = after.own_requests().filter(|r| r.same_site && r.is_write() && !r.is_analytics());
    let downloads = changes.downloads.iter();

    let mut errors: Vec<String> = after.error_page().filter(|_| arrived).into_iter().collect();
    errors.extend(messages.map(|notice| words::clip(&notice.text, LINE_LENGTH)));
    errors.extend(alerts.map(|dialog| words::clip(&dialog.message, LINE_LENGTH)));
    errors.extend(writes.filter_map(failure));
    errors.extend(downloads.filter_map(|d| Some(format!("downloading {:?} failed ({})", d.name, d.error.as_ref()?))));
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
    fn a_same_site_request_is_an_effect() {
        assert_eq!(requesting(|_| ()).outcome, Outcome::Changed);
    }

    #[test]
    fn a_beacon_is_a_trace_but_no_effect() {
        let receipt = requesting(|request| request.purpose = Purpose::Beacon);
        assert_eq!((receipt.outcome, receipt.left_trace), (Outcome::NoChange, true));
    }

    #[test]
    fn the_pages_own_polling_is_neither() {
        let receipt = requesting(|request| request.background = true);
        assert_eq!((receipt.outcome, receipt.left_trace), (Outcome::NoChange, false));
    }

    #[test]
    fn a_failed_write_is_an_error() {
        let receipt = requesting(|request| request.status = Some(503));
        assert_eq!(receipt.errors, ["POST http://shop.test/order failed with status 503"]);
    }

    #[test]
    fn a_failed_read_is_only_listed() {
        let receipt = requesting(|request| (request.method, request.status) = ("GET".into(), Some(404)));
        assert_eq!((receipt.errors.len(), receipt.failed_requests.len()), (0, 1));
    }
}
