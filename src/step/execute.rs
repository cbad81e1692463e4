//! The one step function: approach, clear with the guards, send once, confirm, and retry only what left no trace.

use super::act::Sent;
use super::approach::{Halt, Ready};
use super::confirm::Confirmed;
use super::form::Recheck;
use super::trail::Late;
use super::{Doing, Done, Fault, Obstacle, Plan, Run};
use crate::Millis;
use crate::language::{Action, Expectation, Target};
use crate::log::{Answer, Event, Moment, QuestionKind, StepStatus};
use crate::page::{DialogAnswer, Element, Input, PageStatus, UiState, words};
use crate::verify::verdict::Shortfall;
use crate::verify::{Outcome, Receipt};

const DEFAULT_RETRIES: u32 = 2;
/// A hit test that is older than this is done again.
const FRESH_AIM: Millis = 250;

/// How one attempt ended.
enum Attempt {
    Halted(Box<Halt>),
    /// The attempt before it has shown a trace after all, so nothing was sent.
    Superfluous,
    Made(Box<(Sent, Confirmed)>),
}

impl Run {
    /// Settles, finds the target, asks the guards, acts once, takes the receipt and verifies. Variables are filled in.
    pub async fn step(&mut self, plan: &Plan) -> Result<Done, Fault> {
        let filled = self.filled(plan);
        let sentence = match &plan.doing {
            Doing::Action(action) => action.shown(),
            _ => "the caller's action".into(),
        };
        let entered = filled.clone();
        self.trail.ignore(&filled.ignore);
        self.trail.overturned = None;
        let (mut done, page) = match &filled.doing {
            Doing::Nothing => self.confirm(&filled, None).await?.into_done(),
            Doing::Departed(departure) => {
                self.reopen_action(&filled, departure);
                self.confirm(&filled, Some(&Sent::departed(departure))).await?.into_done()
            }
            Doing::Action(Action::AnswerDialog(answer)) if self.must_arm(plan).await? => self.arm(answer).await?,
            _ => self.attempts(filled, &sentence).await?,
        };
        if done
            .receipt
            .as_ref()
            .is_none_or(|receipt| matches!(receipt.outcome, Outcome::Changed | Outcome::NoChange | Outcome::Unknown))
        {
            self.note_entry(&entered, done.target.as_ref(), done.status == StepStatus::Passed, &page).await?;
        }
        self.answer_for_earlier(plan, &entered.expect, &mut done, &page);
        if let Some(receipt) = &done.receipt {
            self.log(Event::Receipt { receipt: Box::new(receipt.clone()) });
        }
        for verdict in &done.verdicts {
            self.log(Event::Verdict { verdict: verdict.clone() });
        }
        self.illustrate(Moment::After, None, &page).await;
        self.keep_after(plan, &done, &page).await?;
        Ok(done)
    }

    /// A step that an earlier one's late failure has overtaken is not the one to blame.
    fn answer_for_earlier(&mut self, plan: &Plan, expect: &[Expectation], done: &mut Done, page: &PageStatus) {
        let has_acted = self.trail.actions.last().is_some_and(|acted| acted.step + 1 == self.steps_started.get());
        let scope = if has_acted { Late::Earlier } else { plan.late() };
        self.overturn_late(page, if done.status == StepStatus::Passed { expect } else { &[] }, scope);
        match (&self.trail.overturned, has_acted && done.status == StepStatus::Passed) {
            (Some(earlier), true) => {
                done.explanation = format!("{}; but {}", done.explanation, earlier.for_later_step())
            }
            (Some(earlier), false) if has_acted => {
                done.explanation = format!("{}; {}", earlier.for_later_step(), done.explanation)
            }
            (Some(earlier), false) => done.explanation = earlier.for_later_step(),
            (None, _) => return,
        }
        if !has_acted || done.status != StepStatus::Passed {
            done.status = StepStatus::Interrupted;
        }
    }

    pub(super) fn filled(&self, plan: &Plan) -> Plan {
        let fill = |text: &str| self.fill(text);
        let doing = match plan.doing.clone() {
            Doing::Action(action) => Doing::Action(action.map_text(&fill)),
            other => other,
        };
        let expect = plan.expect.iter().map(|expectation| expectation.clone().map_text(&fill)).collect();
        let next_answer = plan.next_answer.clone().map(|a| DialogAnswer { text: a.text.as_deref().map(fill), ..a });
        let ignore = plan
            .ignore
            .iter()
            .map(|part| self.guards.secrets.as_seen(&fill(part)))
            .filter(|part| !part.trim().is_empty())
            .collect();
        Plan { doing, expect, next_answer, ignore, ..plan.clone() }.veiled(&self.guards.secrets)
    }

    async fn attempts(&mut self, mut plan: Plan, sentence: &str) -> Result<(Done, PageStatus), Fault> {
        let started = self.now();
        let mut may_heal = self.options.heal && plan.patient && !plan.optional;
        let mut earlier: Option<Box<(Sent, Confirmed)>> = None;
        let mut retries = 0;
        loop {
            match (self.attempt(&plan, sentence, earlier.as_ref().map(|made| &made.1)).await?, earlier.take()) {
                (Attempt::Made(made), _) => {
                    let (sent, confirmed) = &*made;
                    if retries >= plan.retries.unwrap_or(DEFAULT_RETRIES) || !self.may_retry(&plan, sent, confirmed) {
                        return Ok(self.with_effort(made.1, retries, started).into_done());
                    }
                    self.log(Event::Warning { text: format!("trying again: {}", confirmed.done.explanation) });
                    (earlier, retries) = (Some(made), retries + 1);
                }
                // What was sent before may have worked late, so it is verified and not sent again.
                (_, Some(made)) => {
                    let confirmed = self.confirm(&plan, Some(&made.0)).await?;
                    return Ok(self.with_effort(confirmed, retries - 1, started).into_done());
                }
                (Attempt::Halted(halt), None) => {
                    if let (Doing::Action(action), Outcome::NotFound) = (&plan.doing, halt.obstacle.outcome)
                        && std::mem::take(&mut may_heal)
                        && let Some(healed) = self.heal(action).await?
                    {
                        plan.doing = Doing::Action(healed);
                        continue;
                    }
                    return Ok(self.halted(&plan, *halt, started));
                }
                (Attempt::Superfluous, None) => unreachable!("only a retry can be superfluous"),
            }
        }
    }

    /// Gives the action's target, if it passed.
    pub(super) async fn attempt_once(&mut self, plan: &Plan, sentence: &str) -> Result<Option<Element>, Fault> {
        let Attempt::Made(made) = self.attempt(plan, sentence, None).await? else { return Ok(None) };
        Ok(made.1.done.target.filter(|_| made.1.shortfall.is_none()))
    }

    async fn attempt(&mut self, plan: &Plan, sentence: &str, earlier: Option<&Confirmed>) -> Result<Attempt, Fault> {
        let action = plan.action();
        let mut started = self.now();
        let mut cleared: Option<Vec<Element>> = None;
        loop {
            let ready = match self.approach(plan, action, started).await? {
                Ok(ready) => ready,
                Err(halt) => return Ok(Attempt::Halted(Box::new(halt))),
            };
            let halt = |obstacle, ready: Ready| Ok(Attempt::Halted(Box::new(Halt { obstacle, page: ready.page })));
            let sentence = &self.for_field(sentence, plan, ready.targets.first());
            if earlier.is_some_and(|earlier| self.has_late_trace(earlier, &ready.page)) {
                return Ok(Attempt::Superfluous);
            }
            if !plan.answers_dialog()
                && let Some(earlier) = self.overturn_late(&ready.page, &[], plan.late())
            {
                return halt(Obstacle::new(Outcome::Blocked, earlier.for_later_step()), ready);
            }
            match self.recheck_form(plan, &ready).await? {
                Recheck::Intact => {}
                Recheck::Touched => continue,
                Recheck::Lost(finding) => return halt(Obstacle::new(Outcome::Blocked, finding.to_string()), ready),
            }
            if cleared.is_some() && self.is_approval_stale(ready.targets.first()).await? {
                cleared = None;
            }
            if !cleared.as_ref().is_some_and(|cleared| are_the_same(cleared, &ready.targets)) {
                let aimed = self.now();
                if let Some(reason) = self.clear(plan, action, sentence, &ready).await? {
                    return halt(Obstacle::new(Outcome::Refused, reason), ready);
                }
                let (first, took) = (cleared.replace(ready.targets.clone()).is_none(), self.now() - aimed);
                // A page that redraws its target all the time would otherwise never be acted on.
                if took > FRESH_AIM && (first || self.options.attended) || self.guards.asked.is_some() {
                    started += took;
                    continue;
                }
            }
            match self.send(plan, sentence, &ready).await? {
                Ok(sent) => {
                    let confirmed = self.confirm(plan, Some(&sent)).await?;
                    return Ok(Attempt::Made(Box::new((sent, confirmed))));
                }
                Err(unsent) if unsent.passing && self.now() < started + plan.timeout => self.poll_gap(started).await,
                Err(unsent) => return halt(unsent.obstacle, ready),
            }
        }
    }

    /// All that comes between finding the target and sending. The text is a refusal.
    async fn clear(
        &mut self,
        plan: &Plan,
        action: Option<&Action>,
        sentence: &str,
        ready: &Ready,
    ) -> Result<Option<String>, Fault> {
        let target = ready.targets.first();
        if plan.patient {
            self.log(Event::Looked { url: ready.page.url.clone(), state: UiState::of(&ready.page) });
        }
        if self.options.pictures {
            // Aiming may have scrolled it.
            let now = match target {
                Some(target) => self.element(crate::page::ElementQuery::Element { id: target.id.clone() }).await?,
                None => None,
            };
            self.illustrate(Moment::Before, now.map(|element| element.rect), &ready.page).await;
        }
        self.honour_pause().await;
        if self.options.step_by_step {
            let on = target.map(|target| format!(" ({})", target.label())).unwrap_or_default();
            if self.ask(QuestionKind::NextAction, format!("{sentence}{on}")).await == Answer::No {
                return Ok(Some("the user declined this action".into()));
            }
        }
        let Some(action) = action else { return Ok(None) };
        if let Some(refusal) = self.refusal(action, target, plan.author, &ready.page).await? {
            return Ok(Some(refusal));
        }
        self.keep_before(action, &ready.targets, &ready.page).await?;
        Ok(None)
    }

    fn may_retry(&self, plan: &Plan, sent: &Sent, confirmed: &Confirmed) -> bool {
        if !plan.patient || sent.doubt.is_some() {
            return false;
        }
        let doubtful = match &plan.doing {
            Doing::Action(action) => {
                matches!(action.target(), Some(Target::Point(_))) || self.could_harm(action, sent.target.as_ref())
            }
            _ => true,
        };
        let could_be_missed =
            confirmed.page.open_socket || confirmed.page.changes.may_be_hidden && !sent.is_read_back(plan);
        let allowed = plan.retries.is_some() || !(doubtful || could_be_missed);
        let evidence = &confirmed.evidence;
        match confirmed.shortfall {
            // A terminal adds the keys to those that it has, where a field has its content replaced.
            Some(Shortfall::ReadBack) if sent.target.as_ref().is_some_and(|field| field.catches_keys) => {
                allowed && !evidence.left_trace
            }
            Some(Shortfall::ReadBack) => allowed && !evidence.left_trace_elsewhere,
            Some(Shortfall::Unmet) => allowed && !evidence.left_trace && !sent.is_read_back(plan),
            Some(Shortfall::Final | Shortfall::Resending) | None => false,
        }
    }

    fn has_late_trace(&self, earlier: &Confirmed, page: &PageStatus) -> bool {
        self.trail.evidence(page).is_some_and(|evidence| match earlier.shortfall {
            Some(Shortfall::ReadBack) => evidence.left_trace_elsewhere,
            _ => evidence.left_trace,
        })
    }

    fn with_effort(&self, mut confirmed: Confirmed, retries: u32, started: Millis) -> Confirmed {
        if confirmed.done.status == StepStatus::Failed && retries > 0 {
            let effort = format!("; {} attempts in {}", retries + 1, words::duration(self.now() - started));
            confirmed.done.explanation.push_str(&effort);
        }
        confirmed
    }

    fn halted(&self, plan: &Plan, Halt { obstacle, page }: Halt, started: Millis) -> (Done, PageStatus) {
        let waited = self.now() - started;

        let skipped = plan.optional && obstacle.outcome == Outcome::NotFound;
        let mut explanation = obstacle.reason.clone();
        if let Some(error) = UiState::of(&page).error_message.filter(|error| !explanation.contains(error.as_str())) {
            explanation.push_str(&format!("; the page shows an error: {}", words::clip(&error, 200)));
        }
        if waited >= plan.timeout {
            explanation.push_str(&format!(" (waited {})", words::duration(waited)));
        }
        let status = if skipped { StepStatus::Skipped } else { StepStatus::Failed };
        let receipt = Receipt { waited, ..Receipt::unsent(obstacle.outcome, obstacle.reason, &page) };
        (Done { status, explanation, receipt: Some(receipt), ..Done::default() }, page)
    }

    /// Whether a dialog has taken the armed answer, and is still to have its step.
    pub(super) fn answered_in_advance(&self, page: &PageStatus) -> bool {
        page.changes.dialogs.iter().filter(|dialog| dialog.armed).count() > self.trail.told_dialogs
    }

    /// With page input no dialog stays open, so outside a flow an answer is for the next try.
    async fn must_arm(&self, plan: &Plan) -> Result<bool, Fault> {
        Ok(!plan.patient
            && self.ports.tab.input() == Input::Page
            && self.ports.tab.page_status().await?.dialog.is_none())
    }

    async fn arm(&mut self, answer: &DialogAnswer) -> Result<(Done, PageStatus), Fault> {
        let page = self.ports.tab.page_status().await?;
        self.trail.armed = Some(answer.clone());
        let explanation = "the answer is armed for a dialog that the next action opens".to_owned();
        let receipt = Receipt::unsent(Outcome::NoChange, explanation.clone(), &page);
        Ok((Done { status: StepStatus::Passed, explanation, receipt: Some(receipt), ..Done::default() }, page))
    }
}

fn are_the_same(these: &[Element], those: &[Element]) -> bool {
    these
        .iter()
        .map(|element| (&element.id, &element.name))
        .eq(those.iter().map(|element| (&element.id, &element.name)))
}
