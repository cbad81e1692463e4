//! Does `prove`'s runs in a suite's browsers.

use std::rc::Rc;

use async_trait::async_trait;
use futures::StreamExt;
use surefoot::log::{Record, RunResult};
use surefoot::prove::{self, TrialHost, TrialRun};
use surefoot::run::Job;
use surefoot::step::Options;
use tokio::sync::Semaphore;

use super::Suite;
use super::task::{Run, Task};
use crate::failure::Failure;

struct Host<'a> {
    suite: &'a Suite,
    task: &'a Task,
    /// One permit for each browser that may be in use.
    browsers: &'a Semaphore,
}

#[async_trait(?Send)]
impl TrialHost for Host<'_> {
    async fn run(&self, trials: Vec<TrialRun>) -> Vec<Record> {
        let Task { file, options, rows, .. } = self.task;
        let run = |TrialRun { label, flow, trial }| {
            let options = Options { trial: Some(trial), ..options.clone() };
            let task = Task {
                file: file.clone(),
                title: if self.suite.jobs > 1 { format!("{}: {label}", self.task.title) } else { label },
                job: Job::Flow { flow },
                options,
                rows: Vec::from_iter(rows.first().cloned()),
            };
            Run { row: rows.first().map(|_| 0), task: Rc::new(task), ledger: None }
        };
        let in_turn = async |trial| {
            let _permit = self.browsers.acquire().await;
            self.suite.run(vec![run(trial)]).await.pop().map(|result| result.record).unwrap_or_default()
        };
        futures::future::join_all(trials.into_iter().map(in_turn)).await
    }
}

pub fn check_allowed(task: &Task) -> Result<(), Failure> {
    if task.options.read_only {
        return Err(Failure::Usage("prove needs the flow's writes, so it cannot go with --read-only".into()));
    }
    match task.flow().and_then(prove::remote_address).filter(|_| !task.options.yes) {
        Some(address) => {
            let site = surefoot::page::without_query(&address);
            Err(Failure::Usage(format!(
                "prove runs \"{}\" many times, and its writes to {site} are real. If that is a test site, add --yes",
                task.title
            )))
        }
        None => Ok(()),
    }
}

impl Suite {
    /// Proves as many flows side by side as there are jobs. `on_result` gets them in order.
    pub async fn prove(&self, tasks: &[Task], on_result: impl Fn(&RunResult)) -> Vec<RunResult> {
        let browsers = Semaphore::new(self.jobs);
        let proofs = futures::stream::iter(tasks).map(|task| self.prove_one(task, &browsers));
        proofs.buffered(self.jobs).inspect(on_result).collect().await
    }

    /// A flow with data is proved with its first row.
    async fn prove_one(&self, task: &Task, browsers: &Semaphore) -> RunResult {
        let mut flow = task.flow().cloned().unwrap_or_default();
        flow.vars.extend(task.rows.iter().take(1).flat_map(|row| row.values.clone()));
        let record = prove::prove(&flow, &Host { suite: self, task, browsers }).await;
        RunResult { file: task.file.clone(), row: None, record: Record { title: task.title.clone(), ..record } }
    }
}
