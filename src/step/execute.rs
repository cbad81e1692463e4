//! One step from start to end.

use super::retry::{DEFAULT_RETRIES, may_retry};
use super::stages::{Attempt, NotSent, Sent, Verified};
use super::{Author, Executor, LateChecks, RunError, Step, StepKind, StepPolicy, StepResult};
use crate::Millis;
use crate::language::{Action, Expectation, Target};
use crate::log::{Event, StepStatus};
use crate::page::{DialogAnswer, Input, PageStatus, UiState, words};
use crate::verify::{Outcome, Receipt};

impl Executor {
    /// Takes one step. The client logs the step's start and end; this logs everything between.
    pub async fn execute(&mut self, written: &Step) -> Result<StepResult, RunError> {
        let step = self.fill_in(written);
        self.actions.ignore(&step.ignore);
        self.actions.late_failure = None;

        let (mut result, page) = match &step.kind {
            StepKind::Check => self.verify(&step, None).await?.into_result(),
            StepKind::Resumed(departure) => {
                self.actions.reopen(&step, departure);
                self.verify(&step, Some(&Sent::resumed(departure))).await?.into_result()
            }
            StepKind::Action(Action::AnswerDialog(answer)) if self.must_arm(&step).await? => self.arm(answer).await?,
            StepKind::Action(Action::Fail(reason)) => {
                let page = self.reader.status().await?;
                (StepResult::unsent(StepStatus::Failed, Outcome::NoChange, reason, &page), page)
            }
            StepKind::Action(action @ (Action::Stub { .. } | Action::Send { .. })) => {
                let sentence = written.action().map(Action::shown).unwrap_or_default();
                match Box::pin(self.work_on_requests(&step, action, &sentence)).await? {
                    (done, _) if done.passed() && !step.expect.is_empty() => {
                        let (checked, page) = self.verify(&self.fill_in(written), None).await?.into_result();
                        (StepResult { receipt: done.receipt, ..checked }, page)
                    }
                    done => done,
                }
            }
            _ => {
                let sentence = written.action().map_or("the caller's action".into(), Action::shown);
                self.attempt_with_retries(step.clone(), &sentence).await?
            }
        };
        self.remember_entry(&step, &result, &page).await?;
        self.report_late_failure(&step, &mut result, &page);
        self.proof.note(&step, &result);
        self.note_step(&step, &result, &page);
        if step.is_condition {
            return Ok(result);
        }

        let log = &self.env.log;
        result.receipt.iter().for_each(|receipt| log.add(Event::Receipt { receipt: Box::new(receipt.clone()) }));
        result.verdicts.iter().for_each(|verdict| log.add(Event::Verdict { verdict: verdict.clone() }));
        self.camera.log_after(&page, step.last || !result.passed()).await;
        log.field_search_ended(&page);
        if let Some(observer) = &self.observer {
            observer.after_step(self, written, &result, &page).await?;
        }
        Ok(result)
    }

    /// Takes one interactive step with the default timeout, and logs its start and end too.
    pub async fn execute_logged(
        &mut self,
        kind: StepKind,
        expect: Vec<Expectation>,
        author: Author,
    ) -> Result<StepResult, RunError> {
        let step = Step { expect, timeout: self.env.timeout.get(), ..Step::new(kind, StepPolicy::interactive(author)) };
        let checks = step.expect.iter().map(|expectation| format!("expect {expectation}")).collect();
        let start =
            Event::StepStarted { sentence: step.action().map_or(checks, Action::shown), name: None, place: None };
        self.env.log.start_action(step.action(), start);
        let result = self.execute(&step).await?;
        self.env.log.end_step(result.status, &result.explanation);
        Ok(result)
    }

    /// The target as a step would look for it: with its variables filled in.
    pub fn resolve(&self, target: &Target) -> Target {
        let hover = Step::new(StepKind::Action(Action::Hover(target.clone())), StepPolicy::interactive(Author::User));
        self.fill_in(&hover).action().and_then(Action::target).unwrap_or(target).clone()
    }

    /// The step with its variables filled in.
    pub(super) fn fill_in(&self, step: &Step) -> Step {
        let (secrets, fill) = (&self.env.secrets, |text: &str| self.vars.fill(text));
        let kind = match step.kind.clone() {
            StepKind::Action(action) => StepKind::Action(action.map_text(&fill)),
            other => other,
        };
        let expect = step.expect.iter().map(|expectation| expectation.clone().map_text(&fill)).collect();
        let next_answer = step.next_answer.clone().map(|a| DialogAnswer { text: a.text.as_deref().map(fill), ..a });
        let ignore = step
            .ignore
            .iter()
            .map(|part| secrets.redact_search_text(&fill(part)))
            .filter(|part| !part.trim().is_empty());
        Step { kind, expect, next_answer, ignore: ignore.collect(), ..step.clone() }.redacted(secrets)
    }

    async fn attempt_with_retries(
        &mut self,
        mut step: Step,
        sentence: &str,
    ) -> Result<(StepResult, PageStatus), RunError> {
        let started = self.env.now();
        let mut may_heal = step.policy.heal && !step.optional;
        let mut previous: Option<Box<(Sent, Verified)>> = None;
        let mut retries = 0;
        loop {
            match (self.attempt(&step, sentence, previous.as_ref().map(|sent| &sent.1)).await?, previous.take()) {
                (Attempt::Sent(attempt), _) => {
                    let (sent, verified) = &*attempt;
                    if retries >= step.retries.unwrap_or(DEFAULT_RETRIES) || !may_retry(&step, sent, verified) {
                        return Ok(self.with_attempt_count(attempt.1, retries, started));
                    }
                    self.env.log.warn(format!("trying again: {}", verified.result.explanation));
                    (previous, retries) = (Some(attempt), retries + 1);
                }
                // The previous attempt may have worked late, so it is verified again and not resent.
                (_, Some(attempt)) => {
                    let verified = self.verify(&step, Some(&attempt.0)).await?;
                    return Ok(self.with_attempt_count(verified, retries - 1, started));
                }
                (Attempt::NotSent(not_sent), None) => {
                    if let (StepKind::Action(action), Outcome::NotFound) = (&step.kind, not_sent.obstacle.outcome)
                        && std::mem::take(&mut may_heal)
                        && let Some(healed) = self.heal(action).await?
                    {
                        step.kind = StepKind::Action(healed);
                        continue;
                    }
                    return Ok(unsent_result(&step, *not_sent, self.env.now() - started));
                }
                (Attempt::Means(action), None) => step.kind = StepKind::Action(action),
                (Attempt::PreviousLeftTrace, None) => unreachable!("only a retry has a previous attempt"),
            }
        }
    }

    fn with_attempt_count(&self, verified: Verified, retries: u32, started: Millis) -> (StepResult, PageStatus) {
        let (mut result, page) = verified.into_result();
        if result.status == StepStatus::Failed && retries > 0 {
            result.explanation +=
                &format!("; {} attempts in {}", retries + 1, words::duration(self.env.now() - started));
        }
        (result, page)
    }

    /// If an earlier action has failed meanwhile, its step takes the blame, and this one is only interrupted.
    fn report_late_failure(&mut self, step: &Step, result: &mut StepResult, page: &PageStatus) {
        let has_acted = self.actions.latest().is_some_and(|action| action.step + 1 == self.env.log.steps_started());
        let checks = if has_acted { LateChecks::Earlier } else { step.policy.late_checks };
        self.actions.check_late(page, if result.passed() { &step.expect } else { &[] }, checks);
        let Some(earlier) = self.actions.late_failure.as_ref().map(ToString::to_string) else { return };
        (result.status, result.explanation) = match (has_acted, result.passed()) {
            (true, true) => (StepStatus::Passed, format!("{}; but {earlier}", result.explanation)),
            (true, false) => (StepStatus::Interrupted, format!("{earlier}; {}", result.explanation)),
            (false, _) => (StepStatus::Interrupted, earlier),
        };
    }

    /// An action may take the page away, and its console with it.
    pub(super) async fn watch_console(&self) -> Result<(), RunError> {
        let is_watched = self.reader.console_errors.borrow().is_watched;
        if is_watched { self.reader.read_console().await } else { Ok(()) }
    }

    /// With page input no dialog stays open, so it must be answered before the action that opens it.
    async fn must_arm(&self, step: &Step) -> Result<bool, RunError> {
        Ok(step.policy.arm_dialog_answers
            && self.env.ports.tab.input() == Input::Page
            && self.reader.status().await?.dialog.is_none())
    }

    async fn arm(&mut self, answer: &DialogAnswer) -> Result<(StepResult, PageStatus), RunError> {
        let page = self.reader.status().await?;
        self.armed_answer = Some(answer.clone());
        let explanation = "the answer is armed for a dialog that the next action opens";
        Ok((StepResult::unsent(StepStatus::Passed, Outcome::NoChange, explanation, &page), page))
    }
}

fn unsent_result(step: &Step, NotSent { obstacle, page }: NotSent, waited: Millis) -> (StepResult, PageStatus) {
    let mut explanation = obstacle.reason.clone();
    if let Some(error) = UiState::of(&page).error_message.filter(|error| !explanation.contains(error.as_str())) {
        explanation += &format!("; the page shows an error: {}", words::clip(&error, 200));
    }
    if waited >= step.timeout {
        explanation += &format!(" (waited {})", words::duration(waited));
    }
    let is_skipped = step.optional && obstacle.outcome == Outcome::NotFound;
    let status = if is_skipped { StepStatus::Skipped } else { StepStatus::Failed };
    let receipt = Receipt { waited, ..Receipt::unsent(obstacle.outcome, obstacle.reason, &page) };
    (StepResult { status, explanation, receipt: Some(receipt), ..StepResult::default() }, page)
}
