//! Replays a flow: its steps in order, until one fails.

mod ending;
mod prepare;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod trial;

use std::ops::ControlFlow::{self, Break, Continue};

pub use ending::finish;
use prepare::{Node, Prepared, prepare};
use trial::TrialWatch;

use crate::agent::Agent;
use crate::flow::{Flow, FlowStep};
use crate::language::{Action, BUILT_IN_VARIABLES, Expectation, fill, parse_expectation};
use crate::log::{Ending, Event, RunStatus, StepStatus};
use crate::page::{PageStatus, words};
use crate::step::{Author, Executor, RunError, Step, StepKind, StepResult};
use crate::verify::verdict::expects_error_page;
use crate::verify::{CheckResult, Verdict};

/// Loops within loops could otherwise go on for days.
const MAX_STEPS_RUN: usize = 50_000;

/// Runs all but `finally`, which [`finish`] does. `overrides` has an entry for each of the first steps. Where there is one, it replaces the step's action.
pub async fn replay(
    executor: &mut Executor,
    flow: &Flow,
    author: Author,
    overrides: Vec<Option<StepKind>>,
) -> Result<Ending, RunError> {
    let failed = |reason: String| Ok(Ending::new(RunStatus::Failed, reason));
    if let Some(setup) = &flow.setup {
        let setup = Flow { emulation: setup.emulation.clone().or(flow.emulation.clone()), ..(**setup).clone() };
        let ending = Box::pin(replay(executor, &setup, author, vec![])).await?;
        executor.vars.forget_defaults();
        executor.remove_stubs().await;
        if ending.status != RunStatus::Passed {
            return Ok(ending.of_setup(&setup.file));
        }
        executor.forget_writes();
        executor.env.log.add(Event::SetUp);
        executor.is_set_up = true;
    }
    if let Err(reason) = executor.emulate(&flow.emulation).await? {
        return Ok(Ending::new(RunStatus::CouldNotRun, reason));
    }
    set_variables(executor, flow);
    let asks_about_console =
        |step: &FlowStep| step.expect.iter().any(|one| parse_expectation(one) == Ok(Expectation::NoConsoleErrors));
    executor.reader.watch_console(executor.env.now(), flow.steps().iter().any(asks_about_console));
    let tree = match prepare(flow, &flow.nodes, &executor.env, author, overrides) {
        Ok(tree) => tree,
        Err(error) => return Ok(Ending::new(RunStatus::CouldNotRun, error.to_string())),
    };
    // Stubs at the very start are in force for the requests that the start page makes as it loads.
    let mut replay = Replay::new(executor);
    let (stubs, rest) = tree.split_at_leading_stubs(flow.url.is_some() && author == Author::User);
    if let Break(reason) = replay.run_all(stubs).await? {
        return failed(reason);
    }
    let executor = &mut *replay.executor;
    if let Some(url) = &flow.url
        && let Err(reason) = executor.open(url, author).await?
    {
        return failed(reason);
    }
    let page = executor.reader.status().await?;
    if let Some(error) = rest.iter().find_map(Node::first_step).and_then(|first| unexpected_error_page(&page, first)) {
        return failed(format!("The start page is an error page: {error}"));
    }

    replay.trial = replay.executor.env.options.trial.as_ref().map(|trial| TrialWatch::new(trial, flow));
    let mut failure = replay.run_all(rest).await?.break_value();
    if failure.is_none() {
        replay.executor.check_after_last_step(replay.last).await?;
        failure = replay.late_failure();
    }
    if let Some(trial) = replay.trial.take() {
        trial.end(replay.executor).await?;
    }
    match failure {
        Some(reason) => failed(reason),
        None => Ok(Ending::new(RunStatus::Passed, replay.summary())),
    }
}

struct Replay<'a> {
    executor: &'a mut Executor,
    /// The index in the log of each step so far. A free-form step has further steps within it.
    starts: Vec<u32>,
    skipped: usize,
    conditions: usize,
    last: Option<&'a Step>,
    trial: Option<TrialWatch>,
}

impl<'a> Replay<'a> {
    fn new(executor: &'a mut Executor) -> Self {
        Replay { executor, starts: vec![], skipped: 0, conditions: 0, last: None, trial: None }
    }

    /// Breaks with the reason why the flow has failed.
    async fn run_all(&mut self, nodes: &'a [Node]) -> Result<ControlFlow<String>, RunError> {
        for node in nodes {
            if let Break(reason) = Box::pin(self.run(node)).await? {
                return Ok(Break(reason));
            }
        }
        Ok(Continue(()))
    }

    async fn run(&mut self, node: &'a Node) -> Result<ControlFlow<String>, RunError> {
        match node {
            Node::Step(step) => Ok(self.run_step(step, None).await?.map_continue(drop)),
            Node::Sequence(nodes) => self.run_all(nodes).await,
            Node::If { condition, then, otherwise } => match self.run_step(condition, None).await? {
                Continue(holds) => Box::pin(self.run(if holds { then } else { otherwise })).await,
                Break(reason) => Ok(Break(reason)),
            },
            Node::Until { condition, body, max } => {
                for round in 0..=*max {
                    let outcome = match self.run_step(condition, (round == *max).then_some(*max)).await? {
                        Continue(true) => break,
                        Continue(false) => Box::pin(self.run(body)).await?,
                        Break(reason) => Break(reason),
                    };
                    if outcome.is_break() {
                        return Ok(outcome);
                    }
                }
                Ok(Continue(()))
            }
        }
    }

    /// For a condition, continues with whether it holds. `last_round` is set if it must hold by now.
    async fn run_step(
        &mut self,
        prepared: &'a Prepared,
        last_round: Option<u32>,
    ) -> Result<ControlFlow<String, bool>, RunError> {
        if self.starts.len() >= MAX_STEPS_RUN {
            return Ok(Break(format!(
                "The flow has taken {MAX_STEPS_RUN} steps, which is the limit; lower a loop's `max`"
            )));
        }
        let (env, Prepared { source, step, .. }) = (self.executor.env.clone(), prepared);
        env.wait_while_paused().await;
        let sentence = match &prepared.objective {
            Some(objective) => self.executor.vars.extract_secrets(objective),
            None => prepared.sentence.clone(),
        };
        self.starts.push(env.log.steps_started());
        self.trial
            .iter_mut()
            .for_each(|trial| trial.before_step(self.executor, env.log.steps_started(), &source.place, &sentence));
        self.last = Some(step).filter(|step| !step.is_condition);
        let (name, place) = (source.name.clone(), Some(source.place.clone()));
        env.log.start_action(step.action(), Event::StepStarted { sentence: sentence.clone(), name, place });
        let scope = self.executor.vars.begin_scope(&source.vars);
        let result = Box::pin(self.take(prepared)).await;
        self.executor.vars.end_scope(scope);
        let result = result?;
        if let Some(trial) = &mut self.trial {
            Box::pin(trial.after_step(self.executor, result.passed())).await?;
        }
        let holds = result.truth().filter(|_| step.is_condition);
        let (status, explanation) = match (holds, last_round, result.explanation) {
            (Some(true), _, found) => (StepStatus::Passed, format!("it holds: {found}")),
            (Some(false), Some(max), found) => (
                StepStatus::Failed,
                format!("it does not hold after {}, which is its `max`: {found}", words::count(max.into(), "round")),
            ),
            (Some(false), None, _) => (StepStatus::Passed, format!("it does not hold: {}", unmet(&result.verdicts))),
            (None, _, explanation) => (result.status, explanation),
        };
        self.conditions += usize::from(step.is_condition);
        env.log.end_step(status, &explanation);

        self.skipped += usize::from(status == StepStatus::Skipped);
        let has_failed = !matches!(status, StepStatus::Passed | StepStatus::Skipped);
        let own_failure =
            has_failed.then(|| format!("Step {}, {}: {explanation}", self.starts.len(), env.log.as_logged(&sentence)));
        Ok(self.late_failure().or(own_failure).map_or(Continue(holds == Some(true)), Break))
    }

    async fn take(&mut self, Prepared { source, step, objective, .. }: &Prepared) -> Result<StepResult, RunError> {
        let executor = &mut *self.executor;
        let ended = |status, explanation| Ok(StepResult { status, explanation, ..StepResult::default() });
        // A step may check what its own action reads.
        let sets = matches!(step.action(), Some(Action::Send { name: Some(_), .. }));
        let texts = source.action.iter().chain(source.expect.iter().filter(|_| !sets)).chain(source.vars.values());
        if let Some(name) = texts.into_iter().find_map(|text| executor.vars.first_unknown(text)) {
            let status = if step.optional { StepStatus::Skipped } else { StepStatus::Failed };
            return ended(status, format!("{{{{{name}}}}} has no value, since no earlier step has read it"));
        }
        if let Some(objective) = objective {
            let usual_timeout = executor.env.timeout.replace(step.timeout);
            executor.actions.ignore(&step.ignore);
            let ending = Box::pin(Agent::run(executor, objective)).await;
            executor.env.timeout.set(usual_timeout);
            let ending = ending?;
            match ending.status {
                RunStatus::Passed if step.expect.is_empty() => return ended(StepStatus::Passed, ending.summary),
                RunStatus::Passed => {}
                _ => return ended(StepStatus::Failed, ending.summary),
            }
        }
        Box::pin(executor.execute(step)).await
    }

    fn late_failure(&mut self) -> Option<String> {
        let late = self.executor.actions.late_failure.take()?;
        Some(match self.starts.partition_point(|start| *start <= late.step) {
            0 => late.to_string(),
            number => format!("Step {number}, {}: {}", late.sentence, late.explanation),
        })
    }

    fn summary(&self) -> String {
        let passed = self.starts.len() - self.skipped - self.conditions;
        let steps = if passed == 1 { "step" } else { "steps" };
        let skipped = if self.skipped > 0 { format!(", {} skipped", self.skipped) } else { String::new() };
        format!("{passed} {steps} passed{skipped}.")
    }
}

fn unmet(verdicts: &[Verdict]) -> &str {
    verdicts.iter().find(|verdict| verdict.ruling == CheckResult::Fail).map_or("", |verdict| &verdict.explanation)
}

fn set_variables(executor: &mut Executor, flow: &Flow) {
    let timezone = flow.emulation.timezone.as_ref().or(executor.env.options.emulation.timezone.as_ref());
    executor.vars.set_built_in("today", executor.env.ports.clock.today(timezone.map(String::as_str)));
    // A flow's own `unique` or `today` outranks the built-in one in its other variables too.
    let (own, others): (Vec<_>, Vec<_>) =
        flow.vars.iter().partition(|(name, _)| BUILT_IN_VARIABLES.contains(&name.as_str()));
    for (name, value) in own.into_iter().chain(others) {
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
    let leaves = matches!(
        first.kind,
        StepKind::Action(Action::GoTo(_) | Action::AnswerPrompts(_) | Action::Send { .. }) | StepKind::Resumed(_)
    );
    let is_ignored = first.ignore.iter().any(|part| words::contains_loosely(&format!("{error} {}", page.url), part));
    (!leaves && !is_ignored && !expects_error_page(&first.expect)).then_some(error)
}
