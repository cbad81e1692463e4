//! Decides whether the model's `done` counts.

use std::ops::ControlFlow::Break;

use super::history::PastStep;
use super::{Agent, TurnEnd, add};
use crate::language::Expectation;
use crate::llm::prompt;
use crate::llm::reply::Turn;
use crate::log::{Ending, Event, RunStatus};
use crate::step::{RunError, StepKind, reads_back};
use crate::verify::{CheckResult, Verdict};

impl Agent<'_> {
    /// The history must allow it, its proof must hold, and a second call to the model must agree with the final screen.
    pub(super) async fn finish(&mut self, answer: &str, turn: &Turn) -> Result<TurnEnd, RunError> {
        self.announce("finish", turn);
        self.executor.wait_for_last_action().await?;
        let view = match self.view().await? {
            Ok(view) => view,
            Err(end) => return Ok(end),
        };
        if let Some(undone) = self.memory.history.undone() {
            let why = format!("the model said it was done, but {undone}. {answer}");
            return Ok(add(PastStep::failure("finish", why.trim_end())));
        }
        if self.wishes.rows && !self.executor.output.is_started() {
            return Ok(add(PastStep::failure("finish", "the user wants a file of rows, and none has been collected")));
        }
        if let Some(why) = self.check_proof(turn).await? {
            return Ok(add(PastStep::failure("finish", &why)));
        }
        let mut history = self.memory.history.for_final_check();
        history.extend(turn.proof.iter().map(|proof| format!("Checked on the page, and it holds: {proof}")));
        let check = prompt::final_check(&self.situation(&history, &view.page), answer, view.image.as_ref());
        let verdict = self.executor.model.verdict("the final screen meets the objective", &check).await?;
        self.env.log.add(Event::Verdict { verdict: verdict.clone() });
        let Verdict { ruling, explanation, .. } = verdict;
        Ok(match (ruling, answer) {
            (CheckResult::Pass, "") => Break(Ending::new(RunStatus::Passed, explanation)),
            (CheckResult::Pass, text) => {
                let answer = self.wishes.schema.as_ref().and_then(|_| serde_json::from_str(text).ok());
                Break(Ending { answer, ..Ending::new(RunStatus::Passed, text) })
            }
            _ => add(PastStep::failure("finish", &format!("the final check did not agree: {explanation}"))),
        })
    }

    /// Why the proof does not allow `done`, if so. Once a proof has failed, a weaker one or none is not enough.
    async fn check_proof(&mut self, turn: &Turn) -> Result<Option<String>, RunError> {
        let is_weaker =
            |failed: &Expectation| turn.proof.is_empty() || reads_back(failed) && !turn.proof.iter().any(reads_back);
        if let Some(failed) = self.memory.failed_proof.as_ref().filter(|failed| is_weaker(failed)) {
            return Ok(Some(format!(
                "the proof {failed} failed before, so done needs a proof of that kind which holds"
            )));
        }
        for expectation in &turn.proof {
            let step = self.step(StepKind::Check, vec![expectation.clone()], turn);
            let result = self.executor.execute(&step).await?;
            if !result.passed() {
                if !self.memory.failed_proof.as_ref().is_some_and(reads_back) {
                    self.memory.failed_proof = Some(expectation.clone());
                }
                return Ok(Some(format!("the proof failed: {}", result.explanation)));
            }
        }
        Ok(None)
    }
}
