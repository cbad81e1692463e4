//! Verifies a step: waits for the page, gathers evidence and has it judged, until the step passes or times out.

use super::stages::{Sent, Verified};
use super::wait::{Poll, still_loading};
use super::{Executor, RunError, Step, StepKind, StepResult};
use crate::Millis;
use crate::language::{Action, Expectation};
use crate::log::StepStatus;
use crate::page::{Input, Load, PageStatus, State, UiState, words};
use crate::rules::Rule;
use crate::verify::settle::{FOLLOW_UP, LAST_FOLLOW_UP, Settled, UNRELATED_WAIT};
use crate::verify::verdict::{self, Before, EndState, FailureKind, Judgement, StepFacts};
use crate::verify::{CheckResult, Effect, Evidence, Finding, Outcome, Receipt, Verdict, summary};

/// How long an action that has shown no effect is watched, where the step does not wait for its whole timeout.
const QUIET_WAIT: Millis = 600;

/// The judgement of the step after one look at the settled page.
struct Assessment {
    evidence: Evidence,
    end_state: EndState,
    verdicts: Vec<Verdict>,
    judgement: Judgement,
}

impl Assessment {
    /// Adds verdicts that are worth having only once the rest has passed.
    fn add(&mut self, verdicts: Vec<Verdict>, failure_kind: FailureKind) {
        if let Some(unmet) = verdicts.iter().find(|verdict| verdict.ruling != CheckResult::Pass) {
            self.judgement.failure_kind = Some(failure_kind);
            self.judgement.findings.push(verdict::unmet(unmet));
        }
        self.verdicts.extend(verdicts);
    }
}

impl Executor {
    pub(super) async fn verify(&mut self, step: &Step, sent: Option<&Sent>) -> Result<Verified, RunError> {
        let mut poll = Poll::since(self.env.now());
        let follow_up = if step.last { LAST_FOLLOW_UP } else { FOLLOW_UP };
        let expects_loading = step.expect.contains(&Expectation::State(State::Loading));
        // Without `auto_wait`, only an expectation is waited for until the timeout.
        let limit = if step.is_condition {
            0
        } else if step.policy.auto_wait || step.expect.iter().any(|expectation| !expectation.is_fresh()) {
            step.timeout
        } else {
            QUIET_WAIT.min(step.timeout)
        };
        let (mut has_searched_lists, mut undrawn) = (false, vec![]);
        let mut has_captured = step.is_condition;
        let mut counted_whole;
        let (mut assessment, page) = loop {
            let (page, waited) = self.poll(&mut poll).await?;
            self.actions.log_pending_write(&page);
            let loading = match self.judge_settled(&page, None, follow_up) {
                _ if expects_loading && !page.changes.holding => None,
                Settled::Ready => None,
                Settled::Minor(reason)
                    if waited >= UNRELATED_WAIT.min(step.timeout) && self.is_newly_met(step, sent, &page).await? =>
                {
                    self.settling.ignore_minor_indicators(&page);
                    self.env.log.warn(format!("{reason} still, beside what the step expected"));
                    None
                }
                Settled::Loading(reason) | Settled::Minor(reason) if waited >= step.timeout => Some(reason),
                // A chain of writes that outlasts the timeout may still fail, so it is no pass.
                Settled::Reacting if waited >= step.timeout + UNRELATED_WAIT => Some("it kept sending".into()),
                Settled::Reacting if !has_captured && self.settling.is_nearly_ready(&page) => {
                    has_captured = true;
                    self.camera.capture_ahead(&page).await;
                    continue;
                }
                _ => continue,
            };
            let mut assessment = self.assess(step, sent, &page, loading.clone(), vec![]).await?;
            // Scrolling changes the page, so it waits until the action has shown an effect of its own.
            let may_scroll = sent.is_none() || assessment.evidence.has_effect();
            let is_due = waited >= QUIET_WAIT.min(limit) && !has_searched_lists;
            counted_whole = false;
            if assessment.judgement.failure_kind == Some(FailureKind::Unmet)
                && may_scroll
                && (is_due || waited >= limit)
            {
                if !std::mem::replace(&mut has_searched_lists, true) {
                    undrawn = Box::pin(self.find_in_long_lists(&step.expect, &assessment.verdicts, &page)).await?;
                }
                let counts = Box::pin(self.count_whole(&step.expect, &assessment.verdicts)).await?;
                let is_unmet = |found: &&Verdict| {
                    assessment
                        .verdicts
                        .iter()
                        .any(|one| one.expectation == found.expectation && one.ruling != CheckResult::Pass)
                };
                let found: Vec<Verdict> = undrawn.iter().filter(is_unmet).cloned().chain(counts).collect();
                if !found.is_empty() {
                    assessment = self.assess(step, sent, &page, loading, found).await?;
                }
                counted_whole = true;
            }
            let shows_nothing = sent.is_some()
                && !assessment.evidence.has_effect()
                && matches!(assessment.end_state, EndState::Unread | EndState::Undone(_));
            let is_over = match assessment.judgement.failure_kind {
                // It would pass with no effect, so an effect is given a little time to come.
                None if shows_nothing => waited >= QUIET_WAIT.min(step.timeout),
                None => self.is_same_document(step, &page).await?,
                Some(FailureKind::Final) => true,
                Some(FailureKind::Resending) => waited >= step.timeout,
                Some(_) => waited >= limit || page.dialog.is_some() || self.has_earlier_failure(step, sent, &page),
            };
            if is_over {
                break (assessment, page);
            }
            match assessment.judgement.findings.iter().rfind(|finding| !finding.warning) {
                Some(finding) => self.env.log.wait(&finding.text),
                None => self.env.log.end_wait(),
            }
        };
        self.env.log.end_wait();
        if assessment.judgement.failure_kind.is_none() {
            let mut on_all_rows = Vec::from_iter(Box::pin(self.refute_absence(&step.expect, &page)).await?);
            if !counted_whole {
                on_all_rows.extend(Box::pin(self.count_whole(&step.expect, &assessment.verdicts)).await?);
            }
            assessment.verdicts.retain(|drawn| on_all_rows.iter().all(|whole| whole.expectation != drawn.expectation));
            assessment.add(on_all_rows, FailureKind::Final);
        }
        if assessment.judgement.failure_kind.is_none() {
            assessment.add(Box::pin(self.check_pictures(step, &page, poll.started + limit)).await?, FailureKind::Final);
        }
        if assessment.judgement.failure_kind.is_none() {
            let verdicts =
                self.check_with_model(step, poll.started + if step.is_condition { 0 } else { step.timeout }).await?;
            assessment.add(verdicts, FailureKind::Unmet);
        }
        if assessment.judgement.failure_kind.is_none() {
            assessment.add(Box::pin(self.check_fresh(step)).await?, FailureKind::Final);
        }
        Ok(self.conclude(step, sent, assessment, page, poll.started))
    }

    /// Whether the expectations hold, and did not before the action. A small spinner is then only a warning.
    async fn is_newly_met(&self, step: &Step, sent: Option<&Sent>, page: &PageStatus) -> Result<bool, RunError> {
        let is_new = step.expect.iter().any(|expectation| !expectation.is_fresh())
            && (sent.is_none() || self.actions.baseline().expected == Before::Unmet);
        Ok(is_new
            && self
                .checker()
                .check(&step.expect, page, false)
                .await?
                .iter()
                .all(|verdict| verdict.ruling == CheckResult::Pass))
    }

    /// A check need not wait any longer once the action before it has failed.
    fn has_earlier_failure(&self, step: &Step, sent: Option<&Sent>, page: &PageStatus) -> bool {
        let has_failed = || {
            self.actions
                .judge_late(page, &step.expect, step.policy.late_checks)
                .iter()
                .any(|(_, late)| late.failure_kind.is_some())
        };
        sent.is_none() && !verdict::may_expect_failure(&step.expect) && has_failed()
    }

    /// A page that navigates while it is being read looks empty, which must not pass for an absence.
    async fn is_same_document(&self, step: &Step, page: &PageStatus) -> Result<bool, RunError> {
        if !step.expect.iter().any(Expectation::is_absence) && !step.is_condition {
            return Ok(true);
        }
        let again = self.reader.status().await?;
        Ok(again.document == page.document && (again.load > Load::Parsing || page.load <= Load::Parsing))
    }

    /// `undrawn` has the verdicts of what holds in rows that are not drawn.
    async fn assess(
        &mut self,
        step: &Step,
        sent: Option<&Sent>,
        page: &PageStatus,
        loading: Option<String>,
        undrawn: Vec<Verdict>,
    ) -> Result<Assessment, RunError> {
        self.actions.note_downloads(page);
        let end_state = match (step.action(), sent) {
            (Some(action), Some(sent)) if sent.failure.is_none() => {
                self.read_back().end_state(action, sent, page).await?
            }
            _ => EndState::Unread,
        };
        let mut verdicts = self.checker().check(&step.expect, page, true).await?;
        for verdict in &mut verdicts {
            *verdict = undrawn.iter().find(|found| found.expectation == verdict.expectation).unwrap_or(verdict).clone();
        }
        // A step that sent nothing is not judged on the previous action, unless it answers that action's dialog.
        let is_own = sent.is_some_and(|sent| sent.already_done.is_none() || step.answers_dialog());
        let mut evidence = self.actions.evidence(page).filter(|_| is_own).unwrap_or_default();
        if page.dialog.is_some() || step.expect.contains(&Expectation::State(State::Loading)) {
            evidence.writes.retain(|write| write.answered.is_some());
        }
        let mut facts = StepFacts {
            expectations: &step.expect,
            verdicts: &verdicts,
            before: match sent {
                // Those rows were not looked at before the action.
                Some(_) if !undrawn.is_empty() => Before::Held,
                Some(sent) if sent.already_done.is_none() => self.actions.baseline().expected,
                _ => Before::Unknown,
            },
            loading: loading.map(|reason| Finding::new(Rule::StillLoading, still_loading(&reason))),
            interruption: sent.and_then(|sent| interruption(step, sent, &evidence, &end_state)),
            unconfirmed: sent.is_some_and(|sent| sent.is_unconfirmed(page))
                && !step.action().is_some_and(|action| action.verb().leaves),
            no_effect_message: no_effect_text(step, sent),
            already_reported: self.actions.latest().map_or(&[], |open| &open.reported),
            evidence: evidence.clone(),
            end_state: end_state.clone(),
        };
        // If the next step answers the dialog that this action opened, the writes and errors are judged there.
        if step.next_answer.is_some() && self.actions.has_unclaimed_dialog(page) {
            facts.evidence = Evidence { effects: evidence.effects.clone(), ..Evidence::default() };
        }
        let judgement = verdict::judge(&facts);
        Ok(Assessment { evidence, end_state, verdicts, judgement })
    }

    fn conclude(
        &mut self,
        step: &Step,
        sent: Option<&Sent>,
        assessment: Assessment,
        page: PageStatus,
        started: Millis,
    ) -> Verified {
        let Assessment { evidence, end_state, verdicts, judgement } = assessment;
        let Judgement { failure_kind, findings, expected, newly_met } = judgement;
        if let Some(open) = self.actions.latest_mut() {
            open.reported.extend(findings.iter().chain(&expected).map(|finding| finding.text.clone()));
            open.newly_met |= newly_met;
        }
        for warning in findings.iter().filter(|finding| finding.warning) {
            self.env.log.warn(warning.to_string());
        }
        self.guards.held_writes.note_unknown(&self.actions, &page);
        let was_still_loading = findings.iter().any(|finding| finding.rule == Rule::StillLoading);
        let mut receipt = Receipt { findings, ..Receipt::new(&evidence, self.actions.baseline(), &page) };
        if let EndState::Holds { value, .. } | EndState::Lost { value, .. } = &end_state {
            receipt.value.clone_from(value);
        }
        if let Some(sent) = sent {
            receipt = self.complete(receipt, step, sent, failure_kind.is_none());
        }
        receipt.waited = self.env.now() - started;
        let explanation = match (failure_kind, end_state) {
            (Some(_), _) => explain(&receipt, &page),
            _ if !verdicts.is_empty() => {
                verdicts.iter().map(|verdict| verdict.explanation.as_str()).collect::<Vec<_>>().join("; ")
            }
            (_, EndState::Holds { how, .. })
                if !evidence.has_effect() || sent.is_some_and(|sent| sent.is_read_back(step)) =>
            {
                how
            }
            _ => summary(&evidence, &page),
        };
        let status = if failure_kind.is_none() { StepStatus::Passed } else { StepStatus::Failed };
        let target = sent.and_then(|sent| sent.target.clone());
        let collected = sent.and_then(|sent| sent.collected.clone());
        let result = StepResult {
            status,
            explanation,
            receipt: sent.map(|_| receipt),
            verdicts,
            target,
            collected,
            proof: None,
            was_still_loading,
        };
        Verified { result, page, evidence, failure_kind }
    }

    /// Adds what was learned while sending.
    fn complete(&self, mut receipt: Receipt, step: &Step, sent: &Sent, passed: bool) -> Receipt {
        if let Some(why) = sent.already_done.as_ref().filter(|_| !step.answers_dialog()) {
            // No new baseline was set, so the changes are still those of the previous action.
            let Receipt { value, findings, .. } = receipt;
            return Receipt { value, findings, ..Receipt::unsent(Outcome::NoChange, why.clone(), &sent.before) };
        }
        let was = sent.target.as_ref().and_then(|target| target.value.as_ref());
        let entered = passed && sent.is_read_back(step) && (receipt.value.is_none() || receipt.value.as_ref() != was);
        if entered || (passed && sent.before.dialog.is_some()) {
            (receipt.outcome, receipt.left_trace) = (Outcome::Changed, true);
        }
        if let Some(doubt) = sent.uncertainty.as_ref().filter(|_| !passed || receipt.outcome == Outcome::NoChange) {
            (receipt.outcome, receipt.reason, receipt.left_trace) = (Outcome::Unknown, Some(doubt.clone()), true);
        }
        if let Some(failure) = &sent.failure {
            (receipt.outcome, receipt.reason) = (failure.outcome, Some(failure.reason.clone()));
        }
        for dialog in receipt.dialogs.iter().filter(|d| d.answer.is_some() && !d.armed && d.kind != "alert") {
            if sent.before.dialog.is_none() {
                let text =
                    format!("{} was dismissed, as no answer was armed; `accept dialog` arms one", dialog.label());
                self.env.log.warn(text);
            }
        }
        // A page that did nothing at all may be waiting for real input.
        let was_imitated =
            self.env.ports.tab.input() == Input::Page && step.action().is_some_and(|action| action.verb().sends_events);
        let advice = (was_imitated && !passed && !receipt.left_trace).then(|| {
            let remedy = self.env.options.frontend.pick(
                "try --input trusted, in Chromium",
                "turn on trusted input in Settings, in Chromium",
                "the extension can send the browser's own",
            );
            format!("some pages ignore page input; {remedy}")
        });
        Receipt { caveat: sent.caveat.clone().or(advice), ..receipt }
    }
}

/// Fails an action that stopped part of the way, and a navigation that did not arrive.
fn interruption(step: &Step, sent: &Sent, evidence: &Evidence, end_state: &EndState) -> Option<Finding> {
    if let Some(failure) = &sent.failure {
        return Some(Finding::new(Rule::ActionBrokeOff, &failure.reason));
    }
    let travels = matches!(
        step.action(),
        Some(Action::GoTo(_) | Action::Back | Action::Forward | Action::Reload | Action::CloseTab)
    );
    let is_there = |effect: &Effect| effect.is_navigation() || matches!(effect, Effect::Downloaded { .. });
    let is_question = |effect: &Effect| matches!(effect, Effect::Dialog(dialog) if dialog.kind == "beforeunload");
    let text = match evidence.effects.iter().any(is_question) {
        _ if !travels || evidence.effects.iter().any(is_there) => return None,
        true if step.next_answer.is_some() => return None,
        true => {
            "it did not arrive: the page asks whether it may be left; follow the step with `accept dialog` to leave"
        }
        false
            if !evidence.errors.is_empty()
                || matches!(end_state, EndState::Holds { .. })
                || !matches!(step.action(), Some(Action::GoTo(_))) =>
        {
            return None;
        }
        false => "it did not arrive: the browser stayed on the page that it was on",
    };
    Some(Finding::new(Rule::NotArrived, text))
}

/// The failure text for an action that had no effect.
fn no_effect_text(step: &Step, sent: Option<&Sent>) -> String {
    let held =
        if step.expect.iter().all(Expectation::is_fresh) { "" } else { ", and what the step expects held before it" };
    match (&step.kind, sent.and_then(|sent| sent.target.as_ref())) {
        (StepKind::Action(Action::Click(_) | Action::DoubleClick(_) | Action::RightClick(_)), Some(target)) => {
            format!("a dead click: {} was clicked and nothing changed{held}", target.label())
        }
        _ => format!("nothing changed{held}"),
    }
}

/// A failure's explanation: the findings, then other relevant facts, then how long the step waited.
fn explain(receipt: &Receipt, page: &PageStatus) -> String {
    let mut parts: Vec<String> =
        receipt.findings.iter().filter(|finding| !finding.warning).map(Finding::to_string).collect();
    let shown = UiState::of(page).error_message.map(|error| words::clip(&error, 200));
    let shown = shown.filter(|error| !error.split("; ").all(|piece| parts.iter().any(|part| part.contains(piece))));
    let requests = receipt.other_than_writes(&receipt.failed_requests);
    let more = requests.iter().take(3).chain(&receipt.reason).chain(&receipt.caveat).cloned();
    for fact in shown.map(|error| format!("the page shows an error: {error}")).into_iter().chain(more) {
        if !parts.iter().any(|earlier| earlier.contains(&fact)) {
            parts.push(fact);
        }
    }
    format!("{} (waited {})", parts.join("; "), words::duration(receipt.waited))
}
