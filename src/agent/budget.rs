//! Keeps an objective to its budgets of steps, time and tokens. A user who is there may grant more.

use super::Agent;
use crate::Millis;
use crate::guard::Budget;
use crate::log::{Answer, QuestionKind};
use crate::page::words::{count, duration};

/// The counts at which the current budgets began.
#[derive(Default)]
pub(super) struct Allowance {
    steps: usize,
    tokens: u64,
    /// Moved forward by the time spent waiting for the user, which no budget counts.
    pub started: Millis,
    is_declined: bool,
}

impl Agent<'_> {
    pub(super) fn renew_budgets(&mut self) {
        let (steps, tokens) = (self.memory.history.len(), self.executor.model.tokens_used);
        self.allowance = Allowance { steps, tokens, started: self.env.now(), is_declined: false };
    }

    /// The report, if no more steps may be taken.
    pub(super) async fn out_of_steps(&mut self) -> Option<String> {
        let Budget { steps, .. } = self.env.options.budget;
        let is_spent = self.memory.history.len() - self.allowance.steps >= steps as usize;
        self.ask_for_more(is_spent.then(|| count(steps.into(), "step"))?).await
    }

    /// The report, if the time or the tokens are spent.
    pub(super) async fn out_of_time_or_tokens(&mut self) -> Option<String> {
        let Budget { millis, tokens, .. } = self.env.options.budget;
        let tokens =
            (self.executor.model.tokens_used - self.allowance.tokens >= tokens).then(|| format!("{tokens} tokens"));
        let time = (self.env.now().saturating_sub(self.allowance.started) >= millis).then(|| duration(millis));
        self.ask_for_more(tokens.or(time)?).await
    }

    async fn ask_for_more(&mut self, budget: String) -> Option<String> {
        let report = format!("The budget of {budget} is spent, and the objective is not met yet");
        let question = format!("{report}. Go on, with as much again?");
        if !self.allowance.is_declined && self.env.ask_user(QuestionKind::Budget, question).await != Answer::No {
            self.renew_budgets();
            return None;
        }
        (self.allowance.is_declined, self.memory.pause) = (true, Some(super::Pause::Budget));
        Some(report)
    }
}
