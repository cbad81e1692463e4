//! Asks the model for its next action without taking it.

use serde::Serialize;

use std::ops::ControlFlow::{Break, Continue};

use super::{Agent, Memory};
use crate::language::{Expectation, Lookup, PlainStep};
use crate::llm::reply::Decision;
use crate::page::UiState;
use crate::step::{Executor, RunError};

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

impl Agent<'_> {
    /// The first step that the model would take next. Nothing is done. The error says why it gave no choice.
    pub async fn propose(executor: &mut Executor, objective: &str) -> Result<Result<Proposal, String>, RunError> {
        let objective = executor.vars.extract_secrets(objective);
        let objective = executor.vars.fill_for_model(&objective);
        let mut agent = Agent::new(executor, Memory { objective, ..Memory::default() });
        let (view, turn) = match agent.ask_model().await? {
            Ok(reply) => reply,
            Err(Continue(step)) => return Ok(Err(step.result)),
            Err(Break(ending)) => return Ok(Err(ending.summary)),
        };
        let (kind, text) = match turn.choice {
            Decision::Steps(steps) => match steps.into_iter().next() {
                Some(PlainStep::Action(mut action)) => {
                    agent.to_page_points(&mut action, &view).await?;
                    (ProposalKind::Act, action.to_string())
                }
                Some(PlainStep::Check(expectation)) => (ProposalKind::Verify, expectation.to_string()),
                Some(PlainStep::Lookup(Lookup::Find(words))) => {
                    (ProposalKind::Verify, Expectation::Text(words).to_string())
                }
                Some(PlainStep::Lookup(_)) => (ProposalKind::Act, "scroll down".into()),
                None => (ProposalKind::Wait, String::new()),
            },
            Decision::Wait => (ProposalKind::Wait, String::new()),
            Decision::Done(answer) => (ProposalKind::Done, answer),
            Decision::Ask(question) => (ProposalKind::Ask, question),
            Decision::GiveUp(why) => (ProposalKind::GiveUp, why),
        };
        let state = turn.state.unwrap_or(view.observation.state);
        Ok(Ok(Proposal { kind, text, reason: turn.reason, risky: turn.risky, state }))
    }
}
