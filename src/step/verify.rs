//! After an action: wait for the page, gather the evidence, and have it judged until the step passes or its time is up.

use super::act::Sent;
use super::approach::still_loading;
use super::{Doing, Done, Fault, Plan, Run};
use crate::Millis;
use crate::language::{Action, Expectation};
use crate::log::{Event, StepStatus};
use crate::page::{Load, PageStatus, Request, State, UiState, words};
use crate::rules::Rule;
use crate::verify::settle::{FOLLOW_UP, LAST_FOLLOW_UP, Settled, UNRELATED_WAIT};
use crate::verify::verdict::{self, Before, EndState, Judgement, Shortfall, StepFacts};
use crate::verify::{Effect, Evidence, Finding, Outcome, Receipt, Ruling, Verdict, pending, summary};

/// How long an action that has shown nothing is watched, where no flow waits out the timeout.
const SILENCE: Millis = 600;

pub(super) struct Confirmed {
    pub done: Done,
    pub page: PageStatus,
    pub evidence: Evidence,
    pub shortfall: Option<Shortfall>,
}

impl Confirmed {
    pub fn into_done(self) -> (Done, PageStatus) {
        (self.done, self.page)
    }
}

/// What one look at the settled page makes of the step.
struct Assessment {
    evidence: Evidence,
    end_state: EndState,
    verdicts: Vec<Verdict>,
    judgement: Judgement,
}

impl Run {
    pub(super) async fn confirm(&mut self, plan: &Plan, sent: Option<&Sent>) -> Result<Confirmed, Fault> {
        let mut started = self.now();
        let follow_up = if plan.last { LAST_FOLLOW_UP } else { FOLLOW_UP };
        let expects_loading = plan.expect.contains(&Expectation::State(State::Loading));
        // Only an expectation is worth an outside caller's wait.
        let patience = if plan.patient || !plan.expect.is_empty() { plan.timeout } else { SILENCE.min(plan.timeout) };
        let (mut assessment, page) = loop {
            started += self.decide_held().await?;
            let waited = self.now() - started;
            let page = self.status_with_refusals().await?;
            self.tell_of_writes(&page);
            let loading = match self.judge_status(&page, None, follow_up) {
                _ if expects_loading && !page.changes.holding => None,
                Settled::Ready => None,
                Settled::Minor(reason)
                    if waited >= UNRELATED_WAIT.min(plan.timeout) && self.excuses(plan, sent, &page).await? =>
                {
                    self.settling.excuse_minor(&page);
                    self.log(Event::Warning { text: format!("{reason} still, beside what the step expected") });
                    None
                }
                Settled::Loading(reason) | Settled::Minor(reason) if waited >= plan.timeout => Some(reason),
                // A chain of writes that outlasts the timeout has not been seen to its end.
                Settled::Reacting if waited >= plan.timeout + UNRELATED_WAIT => Some("it kept sending".into()),
                _ => {
                    self.poll_gap(started).await;
                    continue;
                }
            };
            let assessment = self.assess(plan, sent, &page, loading).await?;
            let is_silent = sent.is_some()
                && !assessment.evidence.has_effect()
                && matches!(assessment.end_state, EndState::Unread | EndState::Undone(_));
            let is_over = match assessment.judgement.shortfall {
                // It passes without having shown any effect, which may yet come.
                None if is_silent => waited >= SILENCE.min(plan.timeout),
                None => self.is_still(plan, &page).await?,
                Some(Shortfall::Final) => true,
                Some(Shortfall::Resending) => waited >= plan.timeout,
                Some(_) => waited >= patience || page.dialog.is_some() || self.is_forlorn(plan, sent, &page),
            };
            if is_over {
                break (assessment, page);
            }
            self.note_wait(
                assessment
                    .judgement
                    .findings
                    .iter()
                    .rfind(|finding| !finding.warning)
                    .map(|finding| finding.text.clone()),
            );
            self.poll_gap(started).await;
        };
        self.note_wait(None);
        if assessment.judgement.shortfall.is_none() {
            self.ask_model(plan, &mut assessment, started).await?;
        }
        Ok(self.conclude(plan, sent, assessment, page, started))
    }

    /// So that the log names a write that is under way, should the run die before its answer.
    fn tell_of_writes(&mut self, page: &PageStatus) {
        let Some(acted) = self.trail.actions.last_mut() else { return };
        let label = pending::unanswered(&acted.baseline, page)
            .map(Request::label)
            .filter(|label| !acted.writing.contains(label));
        acted.writing.extend(label.clone());
        label.into_iter().for_each(|request| self.log(Event::Writing { request }));
    }

    /// Whether an expectation that is newly met, or a check of its own, excuses a small sign of work.
    async fn excuses(&self, plan: &Plan, sent: Option<&Sent>, page: &PageStatus) -> Result<bool, Fault> {
        let is_new = !plan.expect.is_empty() && (sent.is_none() || self.trail.baseline().expected == Before::Unmet);
        Ok(is_new
            && self
                .check_locally(&plan.expect, page, false)
                .await?
                .iter()
                .all(|verdict| verdict.ruling == Ruling::Pass))
    }

    /// A check need not wait for what an earlier action has by now failed to bring about.
    fn is_forlorn(&self, plan: &Plan, sent: Option<&Sent>, page: &PageStatus) -> bool {
        let has_failed =
            || self.late_faults(page, &plan.expect, plan.late()).iter().any(|(_, late)| late.shortfall.is_some());
        sent.is_none() && !verdict::may_expect_failure(&plan.expect) && has_failed()
    }

    /// A page that left while it was being read has given no evidence, least of all of an absence.
    async fn is_still(&self, plan: &Plan, page: &PageStatus) -> Result<bool, Fault> {
        let absence = |e: &Expectation| matches!(e, Expectation::NoText(_) | Expectation::Is(..));
        if !plan.expect.iter().any(absence) {
            return Ok(true);
        }
        let again = self.ports.tab.page_status().await?;
        Ok(again.document == page.document && (again.load > Load::Parsing || page.load <= Load::Parsing))
    }

    async fn assess(
        &mut self,
        plan: &Plan,
        sent: Option<&Sent>,
        page: &PageStatus,
        loading: Option<String>,
    ) -> Result<Assessment, Fault> {
        for download in page.changes.downloads.iter().filter(|download| download.finished && download.error.is_none()) {
            if !self.trail.downloads.contains(&download.name) {
                self.trail.downloads.push(download.name.clone());
            }
        }
        let end_state = match (plan.action(), sent) {
            (Some(action), Some(sent)) if sent.failure.is_none() => self.end_state(action, sent, page).await?,
            _ => EndState::Unread,
        };
        let verdicts = self.check_locally(&plan.expect, page, true).await?;
        // A step that sent nothing does not answer for the action before it, unless it answers that action's dialog.
        let is_own = sent.is_some_and(|sent| sent.needless.is_none() || plan.answers_dialog());
        let mut evidence = self.trail.evidence(page).filter(|_| is_own).unwrap_or_default();
        if page.dialog.is_some() || plan.expect.contains(&Expectation::State(State::Loading)) {
            evidence.writes.retain(|write| write.answered.is_some());
        }
        let mut step = StepFacts {
            expectations: &plan.expect,
            verdicts: &verdicts,
            before: match sent {
                Some(sent) if sent.needless.is_none() => self.trail.baseline().expected,
                _ => Before::Unknown,
            },
            loading: loading.map(|reason| Finding::new(Rule::StillLoading, still_loading(&reason))),
            broke_off: sent.and_then(|sent| broke_off(plan, sent, &evidence, &end_state)),
            unconfirmed: sent.is_some_and(|sent| sent.is_unconfirmed(page))
                && !plan.action().is_some_and(Action::leaves),
            if_dead: dead(plan, sent),
            told: self.trail.actions.last().map_or(&[], |acted| &acted.told),
            evidence: evidence.clone(),
            end_state: end_state.clone(),
        };
        if self.is_deferred(plan, page) {
            step.evidence = Evidence { effects: evidence.effects.clone(), ..Evidence::default() };
        }
        let judgement = verdict::judge(&step);
        Ok(Assessment { evidence, end_state, verdicts, judgement })
    }

    /// The step that answers the dialog answers for what came of it too.
    fn is_deferred(&self, plan: &Plan, page: &PageStatus) -> bool {
        plan.next_answer.is_some() && self.answered_in_advance(page)
    }

    async fn ask_model(&mut self, plan: &Plan, assessment: &mut Assessment, started: Millis) -> Result<(), Fault> {
        let verdicts = self.check_with_model(plan, started + plan.timeout).await?;
        if let Some(unmet) = verdicts.iter().find(|verdict| verdict.ruling != Ruling::Pass) {
            assessment.judgement.shortfall = Some(Shortfall::Unmet);
            assessment.judgement.findings.push(verdict::unmet(unmet));
        }
        assessment.verdicts.extend(verdicts);
        Ok(())
    }

    fn conclude(
        &mut self,
        plan: &Plan,
        sent: Option<&Sent>,
        assessment: Assessment,
        page: PageStatus,
        started: Millis,
    ) -> Confirmed {
        let Assessment { evidence, end_state, verdicts, judgement } = assessment;
        let Judgement { shortfall, findings, expected, newly_met } = judgement;
        if let Some(acted) = self.trail.actions.last_mut() {
            acted.told.extend(findings.iter().chain(&expected).map(|finding| finding.text.clone()));
            acted.newly_met |= newly_met;
        }
        for warning in findings.iter().filter(|finding| finding.warning) {
            self.log(Event::Warning { text: warning.to_string() });
        }
        self.note_unknown_writes(&page);
        let mut receipt = Receipt { findings, ..Receipt::new(&evidence, self.trail.baseline(), &page) };
        if let EndState::Holds { value, .. } | EndState::Lost { value, .. } = &end_state {
            receipt.value.clone_from(value);
        }
        if let Some(sent) = sent {
            receipt = self.complete(receipt, plan, sent, shortfall.is_none());
        }
        receipt.waited = self.now() - started;
        let explanation = match (shortfall, end_state) {
            (Some(_), _) => explain(&receipt, &page),
            _ if !verdicts.is_empty() => {
                verdicts.iter().map(|verdict| verdict.explanation.as_str()).collect::<Vec<_>>().join("; ")
            }
            (_, EndState::Holds { how, .. })
                if !evidence.has_effect() || sent.is_some_and(|sent| sent.is_read_back(plan)) =>
            {
                how
            }
            _ => summary(&evidence, &page),
        };
        let status = if shortfall.is_none() { StepStatus::Passed } else { StepStatus::Failed };
        let target = sent.and_then(|sent| sent.target.clone());
        let done = Done { status, explanation, receipt: sent.map(|_| receipt), verdicts, target };
        Confirmed { done, page, evidence, shortfall }
    }

    /// Adds what only the sender knows.
    fn complete(&self, mut receipt: Receipt, plan: &Plan, sent: &Sent, passed: bool) -> Receipt {
        if let Some(why) = sent.needless.as_ref().filter(|_| !plan.answers_dialog()) {
            // With no new mark, the changes are still those of the action before.
            let Receipt { value, findings, .. } = receipt;
            return Receipt { value, findings, ..Receipt::unsent(Outcome::NoChange, why.clone(), &sent.before) };
        }
        let was = sent.target.as_ref().and_then(|target| target.value.as_ref());
        let entered = passed && sent.is_read_back(plan) && (receipt.value.is_none() || receipt.value.as_ref() != was);
        if entered || (passed && sent.before.dialog.is_some()) {
            (receipt.outcome, receipt.left_trace) = (Outcome::Changed, true);
        }
        if let Some(doubt) = sent.doubt.as_ref().filter(|_| !passed || receipt.outcome == Outcome::NoChange) {
            (receipt.outcome, receipt.reason, receipt.left_trace) = (Outcome::Unknown, Some(doubt.clone()), true);
        }
        if let Some(failure) = &sent.failure {
            (receipt.outcome, receipt.reason) = (failure.outcome, Some(failure.reason.clone()));
        }
        for dialog in receipt.dialogs.iter().filter(|d| d.answer.is_some() && !d.armed && d.kind != "alert") {
            if sent.before.dialog.is_none() {
                let text =
                    format!("{} was dismissed, as no answer was armed; `accept dialog` arms one", dialog.label());
                self.log(Event::Warning { text });
            }
        }
        Receipt { caveat: self.caveat(plan, sent, !passed && !receipt.left_trace), ..receipt }
    }
}

/// An action that is bound for another page must get there, unless the next step answers the page's question.
fn broke_off(plan: &Plan, sent: &Sent, evidence: &Evidence, end_state: &EndState) -> Option<Finding> {
    if let Some(failure) = &sent.failure {
        return Some(Finding::new(Rule::ActionBrokeOff, &failure.reason));
    }
    let travels = matches!(
        plan.action(),
        Some(Action::GoTo(_) | Action::Back | Action::Forward | Action::Reload | Action::CloseTab)
    );
    let is_there = |effect: &Effect| effect.is_arrival() || matches!(effect, Effect::Downloaded { .. });
    let is_question = |effect: &Effect| matches!(effect, Effect::Dialog(dialog) if dialog.kind == "beforeunload");
    let text = match evidence.effects.iter().any(is_question) {
        _ if !travels || evidence.effects.iter().any(is_there) => return None,
        true if plan.next_answer.is_some() => return None,
        true => {
            "it did not arrive: the page asks whether it may be left; follow the step with `accept dialog` to leave"
        }
        false
            if !evidence.errors.is_empty()
                || matches!(end_state, EndState::Holds { .. })
                || !matches!(plan.action(), Some(Action::GoTo(_))) =>
        {
            return None;
        }
        false => "it did not arrive: the browser stayed on the page that it was on",
    };
    Some(Finding::new(Rule::NotArrived, text))
}

/// What to say of an action from which nothing came.
fn dead(plan: &Plan, sent: Option<&Sent>) -> String {
    let held = if plan.expect.is_empty() { "" } else { ", and what the step expects held before it" };
    match (&plan.doing, sent.and_then(|sent| sent.target.as_ref())) {
        (Doing::Action(Action::Click(_) | Action::DoubleClick(_) | Action::RightClick(_)), Some(target)) => {
            format!("a dead click: {} was clicked and nothing changed{held}", target.label())
        }
        _ => format!("nothing changed{held}"),
    }
}

/// What was lacking, then whatever else bears on it, then how long it was waited for.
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
