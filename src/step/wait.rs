//! Waiting for the page. Every wait polls through [`Executor::poll`].

use std::cell::Cell;
use std::pin::pin;

use futures::future::select;

use super::{Author, Executor, LateChecks, Polling, RunError, Step};
use crate::Millis;
use crate::language::{Action, Expectation};
use crate::log::WaitKind;
use crate::page::{Delivery, Element, Emulation, InputCommand, Load, PageStatus, State, UiState, absolute, words};
use crate::verify::settle::{FOLLOW_UP, LAST_FOLLOW_UP, Settled};
use crate::verify::{CheckResult, pending, verdict};

/// The first page can be slow, because the server or the browser may have just started.
const START_PAGE_TIMEOUT: Millis = 30_000;

/// Keeps a page that changes all the time from being polled without a break.
const SHORTEST_GAP: Millis = 3;

pub(super) struct Poll {
    /// Moved forward by the time that the user takes over a question, which no timeout counts.
    pub started: Millis,
    is_first: bool,
}

impl Poll {
    pub fn since(started: Millis) -> Self {
        Poll { started, is_first: true }
    }
}

pub(super) fn still_loading(reason: &str) -> String {
    format!("the page was still loading: {reason}")
}

impl Executor {
    /// Pauses, settles any held writes, and reads the page. Also returns how long the wait has lasted.
    pub(super) async fn poll(&mut self, poll: &mut Poll) -> Result<(PageStatus, Millis), RunError> {
        if !std::mem::take(&mut poll.is_first) {
            self.pause(poll.started).await;
        }
        poll.started += self.guards.decide_held_writes(&mut self.actions).await?;
        // Measured first, so that a slow read which began in time is not the last one.
        let waited = self.env.now().saturating_sub(poll.started);
        let page = self.reader.status().await?;
        self.guards.record_blocked_writes(&mut self.actions);
        Ok((page, waited))
    }

    async fn poll_until<T>(
        &mut self,
        check: impl Fn(&mut Self, &PageStatus, Millis) -> Option<T>,
    ) -> Result<(PageStatus, T), RunError> {
        let mut poll = Poll::since(self.env.now());
        loop {
            let (page, waited) = self.poll(&mut poll).await?;
            if let Some(result) = check(self, &page, waited) {
                return Ok((page, result));
            }
        }
    }

    /// The gap between two looks at the page. It grows as the wait that began at `since` goes on, and news ends it.
    pub(super) async fn pause(&self, since: Millis) {
        let now = self.env.now();
        let gap = self.settling.gap(now, now.saturating_sub(since));
        if self.settling.is_in_quiet_period() {
            return self.env.sleep(gap).await;
        }
        let news = async {
            self.env.ports.tab.next_news().await;
            self.env.ports.clock.sleep((now + SHORTEST_GAP).saturating_sub(self.env.now())).await;
        };
        select(pin!(self.env.sleep(gap)), pin!(news)).await;
    }

    /// Judges whether the page has settled, and logs what is being waited for.
    pub(super) fn judge_settled(&mut self, page: &PageStatus, target: Option<&Element>, follow_up: Millis) -> Settled {
        let (log, baseline) = (&self.env.log, self.actions.baseline());
        let settled = match self.env.options.vision_only {
            Some(_) => self.settling.judge_without_indicators(page, baseline, follow_up),
            None => self.settling.judge(page, baseline, target, follow_up),
        };
        self.settling.take_warnings().into_iter().for_each(|text| log.warn(text));
        match &settled {
            Settled::Loading(reason) | Settled::Minor(reason) | Settled::Unrelated(reason) => {
                log.wait_for(WaitKind::Loading, format!("loading: {reason}"))
            }
            _ => log.end_wait_for(WaitKind::Loading),
        }
        settled
    }

    /// As [`Executor::judge_settled`], by navigation, requests and timers alone.
    fn judge_without_indicators(&mut self, page: &PageStatus) -> Settled {
        self.settling.judge_without_indicators(page, self.actions.baseline(), FOLLOW_UP)
    }

    /// Waits until the page has settled. At the timeout it also returns what was still loading.
    pub async fn settle(&mut self) -> Result<(PageStatus, Option<String>), RunError> {
        self.env.checkpoint().await;
        self.poll_until(|this, page, waited| match this.judge_settled(page, None, FOLLOW_UP) {
            Settled::Ready => Some(None),
            Settled::Loading(reason) | Settled::Minor(reason) if waited >= this.env.timeout.get() => Some(Some(reason)),
            _ => None,
        })
        .await
    }

    /// Waits until the state is not `loading`, or for `limit`. Every indicator counts, since there is no target.
    pub async fn wait_for_state(&mut self, limit: Millis) -> Result<UiState, RunError> {
        let check = |this: &mut Self, page: &PageStatus, waited| {
            let mut state = UiState::of(page);
            if let Settled::Loading(_) = this.judge_without_indicators(page) {
                state.state = State::Loading;
            }
            (waited >= limit || state.state != State::Loading).then_some(state)
        };
        Ok(self.poll_until(check).await?.1)
    }

    /// Asks the model for the state until that is not `loading`, or the polls are used up.
    pub async fn wait_for_state_by_sight(&mut self, polling: Polling) -> Result<UiState, RunError> {
        let mut polls = 1;
        loop {
            let state = self.model.classify(&self.camera.plain().await?).await?;
            if state.state != State::Loading || polls >= polling.max_polls {
                self.env.log.end_wait();
                return Ok(state);
            }
            self.env.log.wait("the model sees the page loading");
            self.env.sleep(polling.poll_interval).await;
            polls += 1;
        }
    }

    /// Waits until no action of the run can still write. Also returns whether there was anything to wait for.
    pub async fn wait_for_open_actions(&mut self) -> Result<(PageStatus, bool), RunError> {
        let unfinished_for = Cell::new(None);
        self.poll_until(|this, page, waited| {
            let reason = this.actions.unfinished(page);
            if reason.is_some() {
                unfinished_for.set(Some(waited));
            }
            let has_waited = unfinished_for.get().is_some();
            // What a timer or a late answer has just done takes a moment to show, and may be a new page.
            let is_reacting = (has_waited || !page.changes.socket_frames.is_empty())
                && match this.judge_without_indicators(page) {
                    Settled::Loading(_) => waited < unfinished_for.get().unwrap_or(0) + this.actions.baseline().timeout,
                    other => other == Settled::Reacting,
                };
            let is_late = waited >= pending::ANNOUNCED_WRITE_TIMER + this.actions.baseline().timeout;
            match reason.filter(|_| !is_late) {
                Some(reason) => this.env.log.wait(reason),
                None => {
                    this.env.log.end_wait();
                    return (is_late || !is_reacting).then_some(has_waited);
                }
            }
            None
        })
        .await
    }

    /// Waits longer than usual for the last action's timers, since no later step would notice if it were undone.
    pub async fn wait_for_last_action(&mut self) -> Result<(), RunError> {
        self.wait_for_open_actions().await?;
        let check = |this: &mut Self, page: &PageStatus, waited| {
            (waited >= LAST_FOLLOW_UP || this.judge_settled(page, None, LAST_FOLLOW_UP) == Settled::Ready).then_some(())
        };
        self.poll_until(check).await.map(drop)
    }

    /// Waits for late writes after the `last` step. Fails a step whose write fails, or whose expected text is taken back.
    pub async fn check_after_last_step(&mut self, last: Option<&Step>) -> Result<(), RunError> {
        let (page, has_waited) = self.wait_for_open_actions().await?;
        let mut expect = last.map(|step| self.fill_in(step).expect).unwrap_or_default();
        if self.actions.check_late(&page, &expect, LateChecks::All).is_some() || !has_waited {
            return Ok(());
        }
        // Text that showed before the last action, and has gone since, was not taken back.
        let came = page.changes.came.join("\n");
        expect
            .retain(|expectation| matches!(expectation, Expectation::Text(text) if words::contains_words(&came, text)));
        let verdicts = self.checker().check(&expect, &page, true).await?;
        if let Some(unmet) = verdicts.iter().find(|verdict| verdict.ruling == CheckResult::Fail) {
            self.actions.fail_latest(verdict::unmet(unmet));
        }
        Ok(())
    }

    /// Changes those settings of the page that are given. The inner error says why the browser cannot.
    pub async fn emulate(&self, emulation: &Emulation) -> Result<Result<(), String>, RunError> {
        if *emulation != Emulation::default()
            && let Delivery::NotSent { reason, .. } =
                self.env.ports.tab.perform(&InputCommand::Emulate { emulation: emulation.clone() }).await?
        {
            return Ok(Err(reason));
        }
        Ok(Ok(()))
    }

    /// Opens the address that a run starts at. This is not a step. The inner error says why it could not be opened.
    pub async fn open(&mut self, url: &str, author: Author) -> Result<Result<(), String>, RunError> {
        let url = self.vars.fill(url);
        if author != Author::User
            && let Some(refusal) =
                self.refusal(&Action::GoTo(url.clone()), None, author, &self.reader.status().await?).await?
        {
            return Ok(Err(refusal));
        }
        let (tab, before) = (self.env.ports.tab.clone(), self.reader.status().await?);
        let url = match absolute(&url, &before.url) {
            Ok(url) => url,
            Err(reason) => return Ok(Err(reason)),
        };
        self.actions.clear();
        tab.set_baseline(None, None).await?;
        if let Delivery::NotSent { reason, .. } = tab.perform(&InputCommand::Navigate { url: url.clone() }).await? {
            return Ok(Err(format!("{url} could not be opened: {reason}")));
        }
        self.settling.note_action(&before.document, self.env.now());
        let limit = START_PAGE_TIMEOUT.max(self.env.timeout.get());
        let check = |this: &mut Self, page: &PageStatus, waited| {
            Some(this.judge_without_indicators(page)).filter(|settled| *settled == Settled::Ready || waited >= limit)
        };
        let (page, settled) = self.poll_until(check).await?;
        if let Some(reason) = why_not_opened(&url, &before, &page, settled) {
            return Ok(Err(reason));
        }
        // What the start page shows is not caused by any step.
        tab.set_baseline(None, None).await?;
        self.settling.note_start();
        self.observer.iter().for_each(|observer| observer.page_opened(&url));
        self.actions.clear();
        Ok(Ok(()))
    }
}

fn why_not_opened(url: &str, before: &PageStatus, page: &PageStatus, settled: Settled) -> Option<String> {
    if let (Settled::Loading(reason), true) = (settled, page.load <= Load::Parsing) {
        return Some(format!("{url} could not be opened: {}", still_loading(&reason)));
    }
    let asks_to_stay = page.changes.dialogs.iter().chain(&page.dialog).any(|dialog| dialog.kind == "beforeunload");
    if asks_to_stay && page.document == before.document {
        return Some(format!(
            "{url} was not opened: the page in the tab asks whether it may be left; save or discard what is on it"
        ));
    }
    // A step can sign in.
    let error = page.load_error.as_ref().filter(|_| page.http_status != Some(401))?;
    let remedy = match page.changes.blocked_urls.last() {
        Some(blocked) => format!("{blocked} is not among the allowed sites"),
        None => match crate::page::network_remedy(error) {
            Some(remedy) => return Some(format!("{url} could not be opened ({error}). {remedy}")),
            None => "check the address, and that its server is running".into(),
        },
    };
    Some(format!("{url} could not be opened ({error}): {remedy}"))
}
