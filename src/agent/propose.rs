//! One turn of the agent's, for a caller who carries it out or not.

use serde::Serialize;

use super::{Next, Pursuit};
use crate::llm::reply::Decision;
use crate::page::UiState;
use crate::run::{Fault, Run};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Proposal {
    pub kind: ProposalKind,
    /// The step's sentence, the answer, the question, or why the model gives up.
    pub text: String,
    pub reason: Option<String>,
    /// The model's own flag.
    pub risky: bool,
    pub state: UiState,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ProposalKind {
    Act,
    Verify,
    Wait,
    /// The model's word alone: nothing has checked it.
    Done,
    Ask,
    GiveUp,
}

impl Run {
    /// What the model would do next. Nothing is done. The error says why it gave no choice.
    pub async fn propose(&mut self, objective: &str) -> Result<Result<Proposal, String>, Fault> {
        let objective = self.lift(objective);
        let (view, turn) =
            match self.decide(&mut Pursuit { objective: self.fill_openly(&objective), ..Pursuit::default() }).await? {
                Ok(decided) => decided,
                Err(Next::Took(taken)) => return Ok(Err(taken.result)),
                Err(Next::End(ending)) => return Ok(Err(ending.summary)),
            };
        let (kind, text) = match turn.choice {
            Decision::Act(mut action) => {
                self.to_page_points(&mut action, &view).await?;
                (ProposalKind::Act, action.to_string())
            }
            Decision::Check(expectation) => (ProposalKind::Verify, expectation.to_string()),
            Decision::Wait => (ProposalKind::Wait, String::new()),
            Decision::Done(answer) => (ProposalKind::Done, answer),
            Decision::Ask(question) => (ProposalKind::Ask, question),
            Decision::GiveUp(why) => (ProposalKind::GiveUp, why),
        };
        let state = turn.state.unwrap_or(view.observation.state);
        Ok(Ok(Proposal { kind, text, reason: turn.reason, risky: turn.risky, state }))
    }
}
