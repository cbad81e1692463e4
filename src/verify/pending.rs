//! Tracks the requests, timers and socket messages that an action started and that may still write or fail.

use super::write::SOCKET_METHOD;
use super::{Baseline, Write, WriteResult, http, socket};
use crate::Millis;
use crate::page::{PageStatus, Request, SocketFrame, Timer, words};
use crate::rules::lexicon::{List, Words};

/// The longest timer that is taken for an autosave or an undo period.
const WRITE_TIMER: Millis = 5000;
/// The longest timer that is waited for when the page announces a delayed write.
pub const ANNOUNCED_WRITE_TIMER: Millis = 30_000;
/// How late a timer may fire on a busy machine and still be waited for.
pub const TIMER_GRACE: Millis = 3000;

/// One of the action's writes that has no response yet.
pub fn unanswered<'a>(baseline: &'a Baseline, page: &'a PageStatus) -> Option<&'a Request> {
    http::write_requests(baseline, page)
        .find(|request| request.ended.is_none() && request.status.is_none() && !baseline.excuses(&request.url))
}

/// Whether to keep waiting for the answer to one of the action's socket messages.
pub fn awaits_socket(baseline: &Baseline, page: &PageStatus) -> bool {
    let is_awaited = |exchange: &socket::Exchange| {
        exchange.sent.direct
            && page.at < exchange.sent.at + socket::ANSWER_TIMEOUT
            && !baseline.excuses(&exchange.sent.url)
    };
    socket::exchanges(baseline, page).iter().any(|exchange| is_awaited(exchange) && !exchange.is_answered(page))
}

pub fn timers<'a>(baseline: &'a Baseline, page: &'a PageStatus) -> impl Iterator<Item = &'a Timer> {
    let is_own = |timer: &&Timer| timer.baseline_at.is_some_and(|baseline_at| baseline.covers(baseline_at));
    page.changes.timers.iter().filter(is_own).filter(|timer| timer.length <= ANNOUNCED_WRITE_TIMER)
}

/// Whether the new text announces a delayed write: "Undo", "Unsaved changes", "Sending in 3".
pub fn announces_write(came: &[String]) -> bool {
    let counts_down = |words: &Words| {
        came.len() <= 4 && words.count() > 1 && words.each().any(|word| ["3", "4", "5"].contains(&word))
    };
    came.iter()
        .take(20)
        .filter(|line| line.len() <= 100)
        .map(|line| Words::of(line))
        .any(|words| words.has(List::Undo) || words.has(List::Unsaved) || counts_down(&words))
}

/// Describes what must finish before the page is left or the run ends, if anything.
pub fn outstanding(baseline: &Baseline, page: &PageStatus, promised: bool) -> Option<String> {
    if let Some(request) = unanswered(baseline, page).filter(|request| page.at < request.started + baseline.timeout) {
        return Some(format!("{} has no answer", request.label()));
    }
    if page.changes.holding {
        return Some("a write is held".into());
    }
    let is_call = |exchange: &socket::Exchange| {
        exchange.awaits_reply()
            && page.at < exchange.sent.at + baseline.timeout
            && !baseline.excuses(&exchange.sent.url)
    };
    if awaits_socket(baseline, page) || socket::exchanges(baseline, page).iter().any(is_call) {
        return Some("a socket message has no answer".into());
    }
    let mut starts: Vec<Millis> = http::write_requests(baseline, page).map(|request| request.started).collect();
    starts.extend(baseline.wrote_at);
    starts.sort_unstable();
    starts.dedup();
    let limit = match starts[..] {
        [] if !socket::exchanges(baseline, page).is_empty() => 0,
        [] if promised => ANNOUNCED_WRITE_TIMER,
        [] => WRITE_TIMER,
        [_] => 0,
        // In a chain of writes, the next is expected after the same interval.
        [.., earlier, later] => (later - earlier).min(WRITE_TIMER),
    };
    // A timer may set another, as a debounce does. Timers set after this deadline are not waited for.
    let deadline = starts.last().copied().unwrap_or(baseline.sent) + limit + TIMER_GRACE;
    let is_awaited = |timer: &&Timer| match timer.repeats {
        true => promised && starts.is_empty() && page.at < baseline.sent + WRITE_TIMER + 2 * timer.length,
        false => timer.length <= limit && timer.set < deadline && page.at < timer.set + timer.length + TIMER_GRACE,
    };
    timers(baseline, page)
        .find(is_awaited)
        .map(|timer| format!("the page has set a timer of {}, and may save then", words::duration(timer.length)))
}

/// Whether the action may still cause anything at all.
pub fn is_open(baseline: &Baseline, page: &PageStatus) -> bool {
    let is_recent = page.at < baseline.sent + ANNOUNCED_WRITE_TIMER + TIMER_GRACE;
    let is_unanswered = |exchange: &socket::Exchange| !exchange.is_answered(page);
    let may_go_on =
        || timers(baseline, page).next().is_some() || socket::exchanges(baseline, page).iter().any(is_unanswered);
    is_recent && may_go_on()
        || outstanding(baseline, page, false).is_some()
        || http::write_requests(baseline, page)
            .any(|request| request.ended.is_none() && page.at < request.started + baseline.timeout)
}

/// The action's writes that may or may not have gone through.
pub fn unknown(baseline: &Baseline, page: &PageStatus) -> Vec<Request> {
    let over_http = http::writes_with_requests(baseline, page)
        .into_iter()
        .filter(|(_, write)| write.result == WriteResult::Unknown && write.has_failed());
    let is_due = |(request, write): &(&Request, Write)| {
        write.answered.is_some() || page.at >= request.started + baseline.timeout
    };
    let over_socket = socket::exchanges(baseline, page)
        .into_iter()
        .filter(|exchange| exchange.write(baseline).result == WriteResult::Unknown);
    let over_socket = over_socket.map(|exchange| {
        let SocketFrame { url, text, baseline_at, at, .. } = exchange.sent.clone();
        Request {
            method: SOCKET_METHOD.into(),
            url,
            sent: text.unwrap_or_default(),
            baseline_at,
            started: at,
            ..Request::default()
        }
    });
    over_http.filter(is_due).map(|(request, _)| request.clone()).chain(over_socket).collect()
}

/// When the last of the action's writes was answered.
pub fn last_answer(baseline: &Baseline, page: &PageStatus) -> Option<Millis> {
    http::write_requests(baseline, page).filter_map(|request| request.ended).max()
}

/// When the first of the action's writes started.
pub fn first_write(baseline: &Baseline, page: &PageStatus) -> Option<Millis> {
    baseline.wrote_at.or_else(|| http::write_requests(baseline, page).map(|request| request.started).min())
}
