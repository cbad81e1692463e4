//! Gives a caller's free-form step to the agent, and keeps an objective that has paused so that it can go on.

use super::Session;
use crate::agent::{Agent, Pause};
use crate::log::{RunStatus, StepStatus};
use crate::page::PageStatus;
use crate::step::{Executor, RunError, StepResult};
use crate::verify::{Outcome, Receipt};

impl Session {
    pub(super) async fn act_free_form(&mut self, executor: &mut Executor, text: &str) -> Result<StepResult, RunError> {
        let env = executor.env.clone();
        let mut agent = match self.paused.take().zip(continuation(text)) {
            Some((memory, answer)) => {
                env.log.start_step("continue");
                Agent::resume(executor, memory, answer)
            }
            None => {
                let objective = executor.vars.extract_secrets(text);
                env.log.start_step(&objective);
                executor.proof = Default::default();
                Agent::start(executor, &objective, &[]).await?
            }
        };
        let (ending, memory) = (agent.work().await?, agent.into_memory());
        let (status, outcome) = match ending.status {
            RunStatus::Passed => (StepStatus::Passed, Outcome::Changed),
            _ => (StepStatus::Failed, Outcome::Unknown),
        };
        let explanation = match &memory.pause {
            Some(Pause::Budget) => format!("{}. To go on from here, act `continue`", ending.summary),
            Some(Pause::Question(question)) => format!("The model asks: {question} To answer, act `continue: ANSWER`"),
            None => ending.summary,
        };
        self.paused = memory.pause.is_some().then_some(memory);
        env.log.end_step(status, &explanation);
        let PageStatus { url, title, .. } = executor.reader.status().await?;
        let receipt = Some(Receipt { outcome, url, title, left_trace: true, ..Receipt::default() });
        let proof = (status == StepStatus::Passed).then(|| executor.proof.level(executor.actions.has_failed_late));
        Ok(StepResult { status, explanation, receipt, proof, ..StepResult::default() })
    }
}

/// Some for `continue`, and for `continue: ANSWER` with that answer.
fn continuation(text: &str) -> Option<Option<&str>> {
    let (word, answer) = text.split_once(':').unwrap_or((text, ""));
    word.trim().eq_ignore_ascii_case("continue").then(|| Some(answer.trim()).filter(|answer| !answer.is_empty()))
}
