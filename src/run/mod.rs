//! A run: one job, from the first entry of its log to the last. This module starts the right client for the job.

mod job;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    mod guards;
    mod planted_secrets;
}

use std::pin::pin;
use std::rc::Rc;

use futures::future::{Either, select};
pub use job::Job;

use crate::agent::{Agent, Wishes};
use crate::api::{Call, Calls, Session};
use crate::language::parse_expectation;
use crate::llm::{self, ModelError};
use crate::log::{Ending, Event, RunStatus, StepStatus};
use crate::record::FlowBuilder;
use crate::replay::{self, replay};
use crate::step::{Author, Env, Executor, HeldWrites, RunError, StepKind, UserControl};

/// The two ways to reach a run from outside.
#[derive(Clone, Default)]
pub struct Control {
    pub user: UserControl,
    pub calls: Calls,
}

impl Control {
    /// Gives a session its next call. A cancellation that came too late for the last one does not affect it.
    pub fn call(&self, call: Call) {
        self.user.set_cancelled(false);
        self.calls.push(call);
    }
}

/// Carries out the job and releases the tab. It ends at once on Stop. `calls` feeds a session.
pub async fn perform(mut executor: Executor, job: Job, calls: Calls) -> Ending {
    let (env, held_writes) = (executor.env.clone(), executor.guards.held_writes.clone());
    let builder = env.options.keep.then(|| FlowBuilder::attach(&mut executor));
    let title = job.find_secrets(&executor.vars);
    env.log.add(Event::RunStarted { title: title.clone() });

    let mut ending = until_stopped(&env, &held_writes, dispatch(&mut executor, &job, calls, builder.clone())).await;
    if let Job::Flow { flow } = &job {
        env.control.take_back_stop();
        let finish = async { Ok(replay::finish(&mut executor, flow, Author::User, ending.clone()).await) };
        let finished = until_stopped(&env, &held_writes, finish).await;
        // A second Stop cuts the clean-up short, and must not hide a failure.
        ending =
            if finished.status == RunStatus::Stopped && ending.status == RunStatus::Failed { ending } else { finished };
    }
    let has_proof = ending.status == RunStatus::Passed && matches!(job, Job::Objective { .. } | Job::Flow { .. });
    let proof = has_proof.then(|| executor.proof.level(executor.actions.has_failed_late));
    let ending = Ending { summary: env.secrets.conceal(&ending.summary), proof, ..ending };

    if let Some(builder) = builder {
        if ending.status == RunStatus::Failed && job != Job::Session {
            builder.add_failure(&executor, &title);
        }
        let is_unnamed = matches!(&job, Job::Flow { flow } if flow.is_bare_steps());
        let name = builder.name_from_steps().filter(|_| is_unnamed).unwrap_or(title);
        builder.flow(&name).into_iter().for_each(|flow| env.log.add(Event::Kept { flow }));
    }
    // The tab is released first, because the next run may start as soon as this one has ended.
    env.ports.tab.release().await;
    env.log.add(Event::RunEnded { ending: ending.clone() });
    env.checkpoint().await;
    ending
}

async fn until_stopped(
    env: &Env,
    held_writes: &HeldWrites,
    work: impl Future<Output = Result<Ending, RunError>>,
) -> Ending {
    let work = held_writes.run_alongside(Box::pin(work));
    match select(pin!(env.control.stopped()), pin!(env.log.journal.run_alongside(&*env.ports.store, work))).await {
        Either::Left(_) => Ending::new(RunStatus::Stopped, "Stopped."),
        Either::Right((Ok(ending), _)) => ending,
        Either::Right((Err(error), _)) => Ending::new(RunStatus::CouldNotRun, error.to_string()),
    }
}

async fn dispatch(
    executor: &mut Executor,
    job: &Job,
    calls: Calls,
    builder: Option<Rc<FlowBuilder>>,
) -> Result<Ending, RunError> {
    let env = executor.env.clone();
    if let Err(reason) = executor.emulate(&env.options.emulation).await? {
        return Ok(Ending::new(RunStatus::CouldNotRun, reason));
    }
    match job {
        Job::Objective { text, url, earlier } => {
            if let Some(url) = url
                && let Err(reason) = executor.open(url, Author::User).await?
            {
                return Ok(Ending::new(RunStatus::Failed, reason));
            }
            match Wishes::of(&env.options) {
                Ok(wishes) => Agent::start(executor, text, earlier).await?.with_wishes(wishes).work().await,
                Err(problem) => Ok(Ending::new(RunStatus::CouldNotRun, problem)),
            }
        }
        Job::Flow { flow } => replay(executor, flow, Author::User, vec![]).await,
        Job::Session => Session::new(builder).serve(executor, calls).await,
        Job::Ask { question } => {
            let question = executor.vars.extract_secrets(question);
            env.log.start_step(&question);
            let answer = executor.answer(&question, None).await?;
            env.log.end_step(StepStatus::Passed, "answered");
            Ok(Ending::new(RunStatus::Passed, answer))
        }
        Job::Check { expectation } => {
            let expectation = match parse_expectation(expectation) {
                Ok(expectation) => expectation,
                Err(error) => return Ok(Ending::new(RunStatus::CouldNotRun, error.to_string())),
            };
            let result = executor.execute_logged(StepKind::Check, vec![expectation], Author::User).await?;
            Ok(Ending::new(if result.passed() { RunStatus::Passed } else { RunStatus::Failed }, result.explanation))
        }
        Job::TestModel => {
            let model = env.options.model.as_ref().ok_or(ModelError("no provider is chosen".into()))?;
            Ok(Ending::new(RunStatus::Passed, llm::test_connection(model, &*env.ports.http, &*env.ports.clock).await?))
        }
    }
}
