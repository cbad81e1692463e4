//! What an action has set going that may yet write, or fail.

use super::{Baseline, Write, WriteResult, socket, write};
use crate::Millis;
use crate::page::{Pulse, Request, SocketFrame, Timer, words};
use crate::rules::lexicon::{List, Words};

/// An autosave or an undo comes within this.
const WRITE_TIMER: Millis = 5000;
/// Where the page says that a write is still to come, its timer may be this long.
pub const PROMISED_TIMER: Millis = 30_000;
/// How late a timer may fire on a busy machine and still be waited for.
pub const OVERDUE: Millis = 3000;

/// A write of the action's that has had no answer yet.
pub fn unanswered<'a>(baseline: &'a Baseline, pulse: &'a Pulse) -> Option<&'a Request> {
    write::requests(baseline, pulse)
        .find(|request| request.ended.is_none() && request.status.is_none() && !baseline.ignores(&request.url))
}

/// Whether a socket message of the action's is still worth waiting for.
pub fn awaits_socket(baseline: &Baseline, pulse: &Pulse) -> bool {
    let is_awaited = |exchange: &socket::Exchange| {
        exchange.sent.direct
            && pulse.at < exchange.sent.at + socket::ANSWER_WAIT
            && !baseline.ignores(&exchange.sent.url)
    };
    socket::exchanges(baseline, pulse).iter().any(|exchange| is_awaited(exchange) && !exchange.is_answered(pulse))
}

pub fn timers<'a>(baseline: &'a Baseline, pulse: &'a Pulse) -> impl Iterator<Item = &'a Timer> {
    let is_own = |timer: &&Timer| timer.mark.is_some_and(|mark| baseline.covers(mark));
    pulse.changes.timers.iter().filter(is_own).filter(|timer| timer.length <= PROMISED_TIMER)
}

/// Whether the text that came says that a write is still to come: "Undo", "Unsaved changes", "Sending in 3".
pub fn is_promised(came: &[String]) -> bool {
    let counts_down = |words: &Words| {
        came.len() <= 4 && words.count() > 1 && words.each().any(|word| ["3", "4", "5"].contains(&word))
    };
    came.iter()
        .take(20)
        .filter(|line| line.len() <= 100)
        .map(|line| Words::of(line))
        .any(|words| words.has(List::Undo) || words.has(List::Unsaved) || counts_down(&words))
}

/// What must end before the page may be left or the run may end, if anything.
pub fn outstanding(baseline: &Baseline, pulse: &Pulse, promised: bool) -> Option<String> {
    if let Some(request) = unanswered(baseline, pulse).filter(|request| pulse.at < request.started + baseline.timeout) {
        return Some(format!("{} has no answer", request.label()));
    }
    if pulse.changes.holding {
        return Some("a write is held".into());
    }
    if awaits_socket(baseline, pulse) {
        return Some("a socket message has no answer".into());
    }
    let mut starts: Vec<Millis> = write::requests(baseline, pulse).map(|request| request.started).collect();
    starts.extend(baseline.wrote_at);
    starts.sort_unstable();
    starts.dedup();
    let limit = match starts[..] {
        [] if !socket::exchanges(baseline, pulse).is_empty() => 0,
        [] if promised => PROMISED_TIMER,
        [] => WRITE_TIMER,
        [_] => 0,
        // A chain of writes keeps its pace.
        [.., earlier, later] => (later - earlier).min(WRITE_TIMER),
    };
    // A timer that sets another, as a debounce does, is followed for as long again.
    let horizon = starts.last().copied().unwrap_or(baseline.sent) + limit + OVERDUE;
    let is_awaited = |timer: &&Timer| match timer.repeats {
        true => promised && starts.is_empty() && pulse.at < baseline.sent + WRITE_TIMER + 2 * timer.length,
        false => timer.length <= limit && timer.set < horizon && pulse.at < timer.set + timer.length + OVERDUE,
    };
    timers(baseline, pulse)
        .find(is_awaited)
        .map(|timer| format!("the page has set a timer of {}, and may save then", words::duration(timer.length)))
}

/// Whether anything at all may still come of the action.
pub fn is_open(baseline: &Baseline, pulse: &Pulse) -> bool {
    let is_young = pulse.at < baseline.sent + PROMISED_TIMER + OVERDUE;
    let is_unanswered = |exchange: &socket::Exchange| !exchange.is_answered(pulse);
    let may_go_on =
        || timers(baseline, pulse).next().is_some() || socket::exchanges(baseline, pulse).iter().any(is_unanswered);
    is_young && may_go_on()
        || outstanding(baseline, pulse, false).is_some()
        || write::requests(baseline, pulse)
            .any(|request| request.ended.is_none() && pulse.at < request.started + baseline.timeout)
}

/// The action's writes that may or may not have gone through.
pub fn unknown(baseline: &Baseline, pulse: &Pulse) -> Vec<Request> {
    let over_http = write::judged(baseline, pulse)
        .into_iter()
        .filter(|(_, write)| write.result == WriteResult::Unknown && write.has_failed());
    let is_due = |(request, write): &(&Request, Write)| {
        write.answered.is_some() || pulse.at >= request.started + baseline.timeout
    };
    let over_socket = socket::exchanges(baseline, pulse)
        .into_iter()
        .filter(|exchange| exchange.write(baseline).result == WriteResult::Unknown);
    let over_socket = over_socket.map(|exchange| {
        let SocketFrame { url, text, mark, at, .. } = exchange.sent.clone();
        Request {
            method: socket::METHOD.into(),
            url,
            sent: text.unwrap_or_default(),
            mark,
            started: at,
            ..Request::default()
        }
    });
    over_http.filter(is_due).map(|(request, _)| request.clone()).chain(over_socket).collect()
}

/// When the last of the action's writes was answered.
pub fn last_answer(baseline: &Baseline, pulse: &Pulse) -> Option<Millis> {
    write::requests(baseline, pulse).filter_map(|request| request.ended).max()
}

/// When the first of the action's writes started.
pub fn first_write(baseline: &Baseline, pulse: &Pulse) -> Option<Millis> {
    baseline.wrote_at.or_else(|| write::requests(baseline, pulse).map(|request| request.started).min())
}
