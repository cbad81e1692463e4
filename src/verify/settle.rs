//! Decides whether a page has settled or the step must wait. Time comes from each `PageStatus`, so tests need no clock.

use crate::Millis;
use crate::page::{Element, Indicator, IndicatorKind, Load, PageStatus, Purpose, Request, words};
use crate::rules::request::{Kind, is_long_poll, kind_of};
use crate::verify::pending::{self, TIMER_GRACE};
use crate::verify::{Baseline, socket};

/// A loading indicator that is unrelated to the step is waited for this long, then becomes a warning.
pub const UNRELATED_WAIT: Millis = 5000;
/// How long a parsed document gets for its images and frames.
const RESOURCES_WAIT: Millis = 2000;
/// The wait for a request that a page makes as it loads. It is short because the request may be a long poll.
const PAGE_REQUEST_WAIT: Millis = 1000;
const OTHER_SITE_WAIT: Millis = 3000;
/// A read or a stream that takes longer is taken to be a long poll. A write never is.
const READ_WAIT: Millis = 5000;
/// A page needs about two frames to render the result of an event or a response.
const QUIET_PERIOD: Millis = 30;
const MIN_GAP: Millis = 10;
const MAX_GAP: Millis = 30;
/// Timers up to this long are waited for. That covers debounces and transitions, but not toasts or analytics.
pub const FOLLOW_UP: Millis = 950;
pub const LAST_FOLLOW_UP: Millis = 2000;
/// For how long timers that set further timers are followed.
const TIMER_CHAIN_WAIT: Millis = 5000;

#[derive(Clone, Debug, PartialEq)]
pub enum Settled {
    Ready,
    /// The page is still reacting to the last action. This wait ends by itself, and never fails a step.
    Reacting,
    /// A loading indicator that is unrelated to the step shows. This wait also ends by itself.
    Unrelated(String),
    /// A small indicator shows that covers nothing. It is treated as `Loading` unless an expectation is newly met.
    Minor(String),
    /// The page is loading. The step fails if this lasts until its timeout.
    Loading(String),
}

/// The state that is kept from one page status to the next.
#[derive(Debug, Default)]
pub struct SettleTracker {
    /// Since when any indicator has shown. There is one time for all, because a page may keep recreating a spinner.
    indicated_since: Option<Millis>,
    /// The labels of the indicators that need no further warning.
    dismissed: Vec<String>,
    warnings: Vec<String>,
    document: String,
    document_seen: Millis,
    /// The document that the last action was done in. None before the first.
    acted_in: Option<String>,
    acted_at: Millis,
    /// When the page will have been quiet for long enough, if it had not been at the last status.
    quiet_at: Option<Millis>,
    /// At the last status, nothing else was waited for.
    awaits_only_quiet: bool,
    /// Minor indicators are no longer waited for, until the next action.
    ignores_minor: bool,
}

impl SettleTracker {
    pub fn note_action(&mut self, document: &str, sent: Millis) {
        (self.acted_in, self.acted_at) = (Some(document.to_owned()), sent);
        self.ignores_minor = false;
    }

    /// Opening the start page is not a step, so its indicators count as already there.
    pub fn note_start(&mut self) {
        self.acted_in = None;
    }

    /// Stops waiting for what `judge` reports as `Settled::Minor`.
    pub fn ignore_minor_indicators(&mut self, page: &PageStatus) {
        self.ignores_minor = true;
        self.dismissed.extend(page.indicators.iter().map(Indicator::label));
        self.indicated_since = Some(page.at.saturating_sub(UNRELATED_WAIT));
    }

    /// Takes the warnings about indicators that are no longer waited for.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Whether the page will have settled at the next poll, if it does not change until then.
    pub fn is_nearly_ready(&self, page: &PageStatus) -> bool {
        self.awaits_only_quiet && page.indicators.is_empty()
    }

    pub fn is_in_quiet_period(&self) -> bool {
        self.quiet_at.is_some()
    }

    /// How long to sleep before the next poll. It is short at first, when most waits end.
    pub fn gap(&self, now: Millis, waited: Millis) -> Millis {
        match self.quiet_at {
            // An earlier poll could not find the page ready, and a later one would waste time.
            Some(quiet_at) => quiet_at.saturating_sub(now).clamp(1, QUIET_PERIOD),
            None => (waited / 20).clamp(MIN_GAP, MAX_GAP),
        }
    }

    /// `baseline` is the last action's.
    pub fn judge(
        &mut self,
        page: &PageStatus,
        baseline: &Baseline,
        target: Option<&Element>,
        follow_up: Millis,
    ) -> Settled {
        let arrival = self.judge_without_indicators(page, baseline, follow_up);
        if page.dialog.is_some() || page.load <= Load::Parsing {
            return arrival;
        }
        match (self.judge_indicators(page, baseline, target), arrival) {
            (loading @ Settled::Loading(_), _) | (_, loading @ Settled::Loading(_)) => loading,
            (Settled::Ready, other) | (Settled::Minor(_), other @ Settled::Reacting) | (other, _) => other,
        }
    }

    /// Like [`SettleTracker::judge`], but ignores loading indicators.
    pub fn judge_without_indicators(&mut self, page: &PageStatus, baseline: &Baseline, follow_up: Millis) -> Settled {
        (self.quiet_at, self.awaits_only_quiet) = (None, false);
        if page.dialog.is_some() {
            return Settled::Ready;
        }
        if page.load <= Load::Parsing {
            return Settled::Loading("the document has not arrived".into());
        }
        if page.document != self.document {
            (self.document, self.document_seen) = (page.document.clone(), page.at);
            self.indicated_since = None;
        }
        let write = self.acted_in.as_ref().and_then(|_| pending::unanswered(baseline, page));
        if let Some(request) =
            write.or_else(|| page.own_requests().find(|request| self.is_awaited(request, page, baseline)))
        {
            return Settled::Loading(format!("{} has no answer", request.label()));
        }
        if let Some(download) = page.changes.downloads.iter().find(|d| !d.finished && d.error.is_none()) {
            return Settled::Loading(format!("{} is downloading", words::quoted(&download.name, 120)));
        }
        let arriving = page.load == Load::Parsed && page.at < self.document_seen + RESOURCES_WAIT;
        if arriving
            || page.changes.holding
            || self.is_reacting(page, baseline, follow_up)
            || pending::awaits_socket(baseline, page)
        {
            return Settled::Reacting;
        }
        let is_unanswered = || socket::exchanges(baseline, page).iter().any(|exchange| !exchange.is_answered(page));
        match page.changes.working && !self.ignores_minor && is_unanswered() {
            true => Settled::Minor("the page is marked as working on a socket message".into()),
            false => Settled::Ready,
        }
    }

    fn is_awaited(&self, request: &Request, page: &PageStatus, baseline: &Baseline) -> bool {
        if request.ended.is_some() || request.purpose >= Purpose::Beacon || baseline.ignores(&request.url) {
            return false;
        }
        let max_wait = match kind_of(request, &baseline.target, &baseline.typed) {
            Kind::Telemetry => return false,
            Kind::Read if is_long_poll(request) => return false,
            // It is waited for only if there is no other write, as its response may show that it was the real one.
            Kind::LikelyTelemetry if pending::first_write(baseline, page).is_some() => return false,
            _ if self.acted_in.as_ref() != Some(&page.document) && request.purpose != Purpose::Document => {
                PAGE_REQUEST_WAIT
            }
            Kind::LikelyTelemetry => OTHER_SITE_WAIT,
            _ if !request.same_site => OTHER_SITE_WAIT,
            _ => READ_WAIT,
        };
        // Counted from the document's arrival, or a page that polls constantly would never settle.
        let since =
            if max_wait == PAGE_REQUEST_WAIT { request.started.min(self.document_seen) } else { request.started };
        page.at.saturating_sub(since) < max_wait
    }

    fn is_reacting(&mut self, page: &PageStatus, baseline: &Baseline, follow_up: Millis) -> bool {
        let is_caused = |request: &&Request| {
            request.baseline_at.is_some() || request.started >= page.baseline_at && !request.background
        };
        let answers = page.requests.iter().filter(is_caused).filter(|request| request.purpose <= Purpose::Code);
        let socket_answered = socket::exchanges(baseline, page).iter().filter_map(socket::Exchange::first_answer).max();
        let answered = answers.filter_map(|request| request.ended).chain(socket_answered).max().unwrap_or(0);
        // Reads extend the wait only so far, as a page may poll for ever. A chain of writes is followed to its end.
        let wrote = pending::last_answer(baseline, page).unwrap_or(0);
        let cause = self.acted_at.max(wrote).max(answered.min(self.acted_at + READ_WAIT));
        let changed = page.changes.last_mutation.unwrap_or(0).min(cause + follow_up);
        // Timers are chosen by length, not due time, so that a busy machine waits for the same ones as an idle one.
        let timer_due = page.changes.timers.iter().any(|timer| {
            timer.length <= follow_up
                && !timer.repeats
                && timer.baseline_at.is_none_or(|baseline_at| baseline.covers(baseline_at))
                && timer.set <= cause + TIMER_CHAIN_WAIT
                && page.at < timer.set + timer.length + TIMER_GRACE
        });
        let moving = page.changes.animating && page.at < cause + FOLLOW_UP;
        self.quiet_at =
            Some(self.acted_at.max(answered).max(changed) + QUIET_PERIOD).filter(|quiet_at| page.at < *quiet_at);
        self.awaits_only_quiet = self.quiet_at.is_some() && !timer_due && !moving;
        timer_due || moving || self.quiet_at.is_some()
    }

    fn judge_indicators(&mut self, page: &PageStatus, baseline: &Baseline, target: Option<&Element>) -> Settled {
        self.indicated_since = self.indicated_since.filter(|_| !page.indicators.is_empty());
        self.dismissed.retain(|label| page.indicators.iter().any(|indicator| indicator.label() == *label));
        let mut settled = Settled::Ready;
        for indicator in page.indicators.iter().filter(|indicator| !baseline.ignores(&indicator.label())) {
            let since = *self.indicated_since.get_or_insert(page.at);
            let old = indicator.before_baseline || self.acted_in.is_none() || self.ignores_minor && indicator.minor;
            let shows = format!("{} shows", indicator.label());
            if !old && !indicator.minor || target.is_some_and(|target| indicator.concerns(target)) {
                return Settled::Loading(shows);
            }
            if !old {
                settled = Settled::Minor(shows);
            } else if page.at < since + UNRELATED_WAIT {
                settled = if settled == Settled::Ready { Settled::Unrelated(shows) } else { settled };
            } else if !self.dismissed.contains(&indicator.label()) {
                self.dismissed.push(indicator.label());
                let waited = words::duration(UNRELATED_WAIT);
                self.warnings.push(format!("{} still shows after {waited}, away from the target", indicator.label()));
            }
        }
        settled
    }
}

impl Indicator {
    fn concerns(&self, target: &Element) -> bool {
        target.is_within(&self.id)
            || self.rect.contains(target.rect.centre())
            || target.rect.contains(self.rect.centre())
    }

    pub fn label(&self) -> String {
        let sign = match self.kind {
            IndicatorKind::Busy => "a busy region",
            IndicatorKind::Progress => "a progress bar",
            IndicatorKind::Spinner => "a spinner",
            IndicatorKind::Skeleton => "a skeleton",
            IndicatorKind::Words => "the text",
        };
        let name = (!self.name.is_empty()).then(|| words::quoted(&self.name, 60));
        let selector = (!self.selector.is_empty()).then(|| format!("({})", self.selector));
        [sign.to_owned()].into_iter().chain(name).chain(selector).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::{CssRect, NativeDialog, Timer};

    const ACTED: Millis = 100_000;

    fn after(millis: Millis) -> PageStatus {
        PageStatus { at: ACTED + millis, baseline_at: ACTED, document: "a".into(), ..PageStatus::default() }
    }

    fn baseline() -> Baseline {
        Baseline { began: ACTED, sent: ACTED, before: after(0), ..Baseline::default() }
    }

    fn acted() -> SettleTracker {
        let mut settling = SettleTracker::default();
        settling.note_action("a", ACTED);
        settling
    }

    fn judge(page: &PageStatus) -> Settled {
        acted().judge(page, &baseline(), None, FOLLOW_UP)
    }

    fn requesting(method: &str, millis: Millis) -> PageStatus {
        let url = "http://shop.test/api?x=1".into();
        let request = Request { method: method.into(), url, same_site: true, started: ACTED + 5, ..Request::default() };
        PageStatus { requests: vec![request], ..after(millis) }
    }

    fn spinning(before_baseline: bool, millis: Millis) -> PageStatus {
        let rect = CssRect { x: 500.0, y: 500.0, width: 40.0, height: 40.0 };
        let spinner = Indicator { id: "s".into(), before_baseline, rect, ..Indicator::default() };
        PageStatus { indicators: vec![spinner], ..after(millis) }
    }

    #[test]
    fn a_page_gets_two_frames_to_answer() {
        assert_eq!([judge(&after(10)), judge(&after(40))], [Settled::Reacting, Settled::Ready]);
    }

    #[test]
    fn the_next_poll_comes_as_the_quiet_period_ends() {
        let mut settling = acted();
        settling.judge(&after(4), &baseline(), None, FOLLOW_UP);
        assert_eq!([settling.gap(ACTED + 7, 7), settling.gap(ACTED + 45, 45)], [QUIET_PERIOD - 7, 1]);
        settling.judge(&requesting("POST", 50), &baseline(), None, FOLLOW_UP);
        assert_eq!([settling.gap(ACTED + 55, 55), settling.gap(ACTED + 9000, 9000)], [MIN_GAP, MAX_GAP]);
    }

    #[test]
    fn a_write_is_awaited_however_slow() {
        assert_eq!(
            judge(&requesting("POST", 60_000)),
            Settled::Loading("POST http://shop.test/api has no answer".into())
        );
    }

    #[test]
    fn a_slow_read_turns_out_to_be_a_long_poll() {
        assert!(matches!(judge(&requesting("GET", 4000)), Settled::Loading(_)));
        assert_eq!(judge(&requesting("GET", 6000)), Settled::Ready);
    }

    #[test]
    fn a_long_poll_of_a_new_document_is_not_loading() {
        let mut page = PageStatus { document: "b".into(), ..requesting("POST", 1100) };
        page.requests[0].on_load = true;
        assert_eq!(judge(&page), Settled::Ready);
    }

    #[test]
    fn a_request_from_before_the_action_is_not_loading() {
        let mut page = requesting("POST", 100);
        page.requests[0].started = ACTED - 10;
        assert_eq!(judge(&page), Settled::Ready);
    }

    #[test]
    fn a_debounce_is_awaited_and_a_toasts_timer_is_not() {
        let timer = |length| {
            let mut page = after(100);
            page.changes.timers = vec![Timer { set: ACTED, length, ..Timer::default() }];
            judge(&page)
        };
        assert_eq!([timer(300), timer(4000)], [Settled::Reacting, Settled::Ready]);
    }

    #[test]
    fn a_chain_of_timers_is_followed_but_not_for_ever() {
        let link = |set| {
            let mut page = after(set + 10);
            page.changes.timers = vec![Timer { set: ACTED + set, length: 300, ..Timer::default() }];
            judge(&page)
        };
        assert_eq!([link(2000), link(6000)], [Settled::Reacting, Settled::Ready]);
    }

    #[test]
    fn a_page_that_keeps_changing_is_ready_in_the_end() {
        let mut page = after(1000);
        page.changes.last_mutation = Some(page.at);
        assert_eq!(judge(&page), Settled::Ready);
    }

    #[test]
    fn an_old_spinner_elsewhere_becomes_one_warning() {
        let mut settling = acted();
        let verdicts = [100, 5200, 5300].map(|at| settling.judge(&spinning(true, at), &baseline(), None, FOLLOW_UP));
        assert_eq!(verdicts, [Settled::Unrelated("a spinner shows".into()), Settled::Ready, Settled::Ready]);
        assert_eq!(settling.take_warnings().len(), 1);
    }

    #[test]
    fn a_spinner_that_keeps_being_recreated_becomes_one_warning() {
        let mut settling = SettleTracker::default();
        let verdicts = [100, 2000, 4000, 5200, 5300].map(|at| {
            let mut page = spinning(false, at);
            page.indicators[0].id = at.to_string();
            settling.judge(&page, &baseline(), None, FOLLOW_UP) == Settled::Ready
        });
        assert_eq!((verdicts, settling.take_warnings().len()), ([false, false, false, true, true], 1));
    }

    #[test]
    fn an_old_indicator_around_the_target_is_never_excused() {
        let (mut settling, target) = (acted(), Element { ancestors: vec!["s".into()], ..Element::default() });
        settling.judge(&spinning(true, 100), &baseline(), Some(&target), FOLLOW_UP);
        assert!(matches!(
            settling.judge(&spinning(true, 9000), &baseline(), Some(&target), FOLLOW_UP),
            Settled::Loading(_)
        ));
    }

    #[test]
    fn a_new_spinner_is_never_excused() {
        let mut settling = acted();
        settling.judge(&spinning(false, 100), &baseline(), None, FOLLOW_UP);
        assert!(matches!(settling.judge(&spinning(false, 9000), &baseline(), None, FOLLOW_UP), Settled::Loading(_)));
    }

    #[test]
    fn a_native_dialog_ends_the_wait() {
        assert_eq!(
            judge(&PageStatus { dialog: Some(NativeDialog::default()), ..requesting("POST", 1) }),
            Settled::Ready
        );
    }
}
