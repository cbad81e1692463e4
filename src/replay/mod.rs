//! Replays a flow: its steps in order, until one fails.

mod prepare;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

use std::ops::ControlFlow::{self, Break, Continue};

use prepare::{Node, Prepared, prepare};

use crate::agent::Agent;
use crate::flow::Flow;
use crate::language::{Action, fill};
use crate::log::{Ending, Event, RunStatus, StepStatus};
use crate::page::{PageStatus, words};
use crate::step::{Author, Executor, RunError, Step, StepKind};
use crate::verify::verdict::expects_error_page;

/// `overrides` has an entry for each of the first steps. Where there is one, it replaces the step's action.
pub async fn replay(
    executor: &mut Executor,
    flow: &Flow,
    author: Author,
    overrides: Vec<Option<StepKind>>,
) -> Result<Ending, RunError> {
    let failed = |reason: String| Ok(Ending::new(RunStatus::Failed, reason));
    set_variables(executor, flow);
    let tree = match prepare(flow, &executor.env, author, overrides) {
        Ok(tree) => tree,
        Err(error) => return Ok(Ending::new(RunStatus::CouldNotRun, error.to_string())),
    };
    if let Some(url) = &flow.url
        && let Err(reason) = executor.open(url, author).await?
    {
        return failed(reason);
    }
    let page = executor.reader.status().await?;
    if let Some(error) = tree.first_step().and_then(|first| unexpected_error_page(&page, first)) {
        return failed(format!("The start page is an error page: {error}"));
    }

    let mut replay = Replay { executor, starts: vec![], skipped: 0, last: None };
    if let Break(reason) = replay.run(&tree).await? {
        return failed(reason);
    }
    replay.executor.check_after_last_step(replay.last).await?;
    match replay.late_failure() {
        Some(reason) => failed(reason),
        None => Ok(Ending::new(RunStatus::Passed, replay.summary())),
    }
}

struct Replay<'a> {
    executor: &'a mut Executor,
    /// The index in the log of each step so far. A free-form step has further steps within it.
    starts: Vec<u32>,
    skipped: usize,
    last: Option<&'a Step>,
}

impl<'a> Replay<'a> {
    /// Breaks with the reason why the flow has failed.
    async fn run(&mut self, node: &'a Node) -> Result<ControlFlow<String>, RunError> {
        match node {
            Node::Step(step) => self.run_step(step).await,
            Node::Sequence(nodes) => {
                for node in nodes {
                    if let Break(reason) = Box::pin(self.run(node)).await? {
                        return Ok(Break(reason));
                    }
                }
                Ok(Continue(()))
            }
        }
    }

    async fn run_step(&mut self, prepared: &'a Prepared) -> Result<ControlFlow<String>, RunError> {
        let (env, Prepared { source, step, .. }) = (self.executor.env.clone(), prepared);
        env.wait_while_paused().await;
        let sentence = match &prepared.objective {
            Some(objective) => self.executor.vars.extract_secrets(objective),
            None => prepared.sentence.clone(),
        };
        self.starts.push(env.log.steps_started());
        self.last = Some(step);
        let (name, place) = (source.name.clone(), Some(source.place.clone()));
        env.log.start_action(step.action(), Event::StepStarted { sentence: sentence.clone(), name, place });
        let (status, explanation) = self.take(prepared).await?;
        env.log.end_step(status, &explanation);

        self.skipped += usize::from(status == StepStatus::Skipped);
        let has_failed = !matches!(status, StepStatus::Passed | StepStatus::Skipped);
        let own_failure =
            has_failed.then(|| format!("Step {}, {}: {explanation}", self.starts.len(), env.log.as_logged(&sentence)));
        Ok(self.late_failure().or(own_failure).map_or(Continue(()), Break))
    }

    async fn take(
        &mut self,
        Prepared { source, step, objective, .. }: &Prepared,
    ) -> Result<(StepStatus, String), RunError> {
        let executor = &mut *self.executor;
        if let Some(name) =
            source.action.iter().chain(&source.expect).find_map(|text| executor.vars.first_unknown(text))
        {
            let status = if step.optional { StepStatus::Skipped } else { StepStatus::Failed };
            return Ok((status, format!("{{{{{name}}}}} has no value, since no earlier step has read it")));
        }
        if let Some(objective) = objective {
            let usual_timeout = executor.env.timeout.replace(step.timeout);
            executor.actions.ignore(&step.ignore);
            let ending = Agent::run(executor, objective).await;
            executor.env.timeout.set(usual_timeout);
            let ending = ending?;
            match ending.status {
                RunStatus::Passed if step.expect.is_empty() => return Ok((StepStatus::Passed, ending.summary)),
                RunStatus::Passed => {}
                _ => return Ok((StepStatus::Failed, ending.summary)),
            }
        }
        let result = executor.execute(step).await?;
        Ok((result.status, result.explanation))
    }

    fn late_failure(&mut self) -> Option<String> {
        let late = self.executor.actions.late_failure.take()?;
        Some(match self.starts.partition_point(|start| *start <= late.step) {
            0 => late.to_string(),
            number => format!("Step {number}, {}: {}", late.sentence, late.explanation),
        })
    }

    fn summary(&self) -> String {
        let passed = self.starts.len() - self.skipped;
        let steps = if passed == 1 { "step" } else { "steps" };
        let skipped = if self.skipped > 0 { format!(", {} skipped", self.skipped) } else { String::new() };
        format!("{passed} {steps} passed{skipped}.")
    }
}

fn set_variables(executor: &mut Executor, flow: &Flow) {
    for (name, value) in &flow.vars {
        if !executor.env.options.secrets.iter().any(|secret| secret.name == *name) {
            let value = fill(value, &|name| executor.vars.get(name).or(flow.vars.get(name)).cloned());
            executor.vars.set_default(name, value);
        }
    }
    executor.vars.find_secrets_in_flow(flow);
}

/// A flow may start on an error page if its first step expects the error, ignores it, or leaves the page.
fn unexpected_error_page(page: &PageStatus, first: &Step) -> Option<String> {
    let error = page.error_page()?;
    let leaves =
        matches!(first.kind, StepKind::Action(Action::GoTo(_) | Action::AnswerPrompts(_)) | StepKind::Resumed(_));
    let is_ignored = first.ignore.iter().any(|part| words::contains_loosely(&format!("{error} {}", page.url), part));
    (!leaves && !is_ignored && !expects_error_page(&first.expect)).then_some(error)
}
