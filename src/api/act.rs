//! Takes one action for an outside caller, and replies with its receipt and what is newly on screen.

use serde_json::json;

use super::session::FailureStreak;
use super::{Session, reply_text};
use crate::agent::Agent;
use crate::language::{Action, Target, parse_action};
use crate::log::{Reply, RunStatus, StepStatus};
use crate::page::PageStatus;
use crate::step::{Author, Executor, RunError, StepKind, StepResult};
use crate::verify::{Outcome, Receipt};

const THIRD_TRY: &str = "this action has failed twice in a row, and the page has not changed since, so it was not sent. \
    Stop, and report what you tried and what happened";

impl Session {
    /// The sentence has been validated.
    pub(super) async fn act(&mut self, executor: &mut Executor, sentence: &str) -> Result<Reply, RunError> {
        let result = match parse_action(sentence) {
            Ok(action) => self.act_unless_stuck(executor, action).await?,
            Err(_) => act_free_form(executor, sentence).await?,
        };
        // The action has been sent, so its receipt is owed even if the page can no longer be read.
        let now = async { executor.reader.observe(&executor.reader.status().await?).await };
        let now = now.await.unwrap_or_else(|_| self.seen.clone());
        let before = std::mem::replace(&mut self.seen, now);
        let (passed, receipt) = (result.passed(), result.receipt.unwrap_or_default());
        let diff = reply_text::PageDiff::between(&before, &self.seen);
        let mut json = json!(receipt);
        for (key, value) in [
            ("passed", json!(passed)),
            ("explanation", json!(result.explanation)),
            ("state", json!(self.seen.state.state)),
            ("blockers", json!(self.seen.blockers)),
            ("elements", json!(diff.elements)),
        ] {
            json[key] = value;
        }
        Ok(Reply::new(passed, reply_text::receipt(passed, &result.explanation, &receipt, &diff), json))
    }

    async fn act_unless_stuck(&mut self, executor: &mut Executor, action: Action) -> Result<StepResult, RunError> {
        if self.streak.failures >= 2 && fingerprint(executor, &action).await? == self.streak.fingerprint {
            let page = executor.reader.status().await?;
            executor.env.log.start_step(&action.hidden());
            executor.env.log.end_step(StepStatus::Failed, THIRD_TRY);
            return Ok(StepResult::unsent(StepStatus::Failed, Outcome::Refused, THIRD_TRY, &page));
        }
        let result = executor.execute_logged(StepKind::Action(action.clone()), vec![], Author::Caller).await?;
        let earlier = std::mem::take(&mut self.streak);
        if !result.passed()
            && let Ok(fingerprint) = fingerprint(executor, &action).await
        {
            let failures = if fingerprint == earlier.fingerprint { earlier.failures + 1 } else { 1 };
            self.streak = FailureStreak { failures, fingerprint };
        }
        Ok(result)
    }
}

/// The action, however its target is named, and the page's controls. Text is left out, because it may hold a clock.
async fn fingerprint(executor: &Executor, action: &Action) -> Result<String, RunError> {
    let (observation, mut by_id) = (executor.reader.peek().await?, action.clone());
    for ((target, wanted), slot) in action.uses().into_iter().zip(by_id.parts_mut().0) {
        if let Ok(element) = executor.reader.find_quickly(target, wanted).await? {
            *slot = Target::named(&element.id);
        }
    }
    let controls: Vec<_> = observation.elements.iter().map(reply_text::line_without_focus).collect();
    Ok(format!("{by_id} {} {controls:?} {:?}", observation.url, observation.blockers))
}

/// A free-form step is an objective for the agent.
async fn act_free_form(executor: &mut Executor, objective: &str) -> Result<StepResult, RunError> {
    let objective = executor.vars.extract_secrets(objective);
    executor.env.log.start_step(&objective);
    let ending = Agent::run(executor, &objective, &[]).await?;
    let (status, outcome) = match ending.status {
        RunStatus::Passed => (StepStatus::Passed, Outcome::Changed),
        _ => (StepStatus::Failed, Outcome::Unknown),
    };
    executor.env.log.end_step(status, &ending.summary);
    let PageStatus { url, title, .. } = executor.reader.status().await?;
    let receipt = Some(Receipt { outcome, url, title, left_trace: true, ..Receipt::default() });
    Ok(StepResult { status, explanation: ending.summary, receipt, ..StepResult::default() })
}
