//! Does `prove`'s runs in a suite's browsers.

use std::rc::Rc;

use async_trait::async_trait;
use surefoot::log::{Record, RunResult};
use surefoot::prove::{self, TrialHost, TrialRun};
use surefoot::run::Job;
use surefoot::step::Options;

use super::Suite;
use super::task::{Run, Task};
use crate::failure::Failure;

struct Host<'a> {
    suite: &'a Suite,
    task: &'a Task,
}

#[async_trait(?Send)]
impl TrialHost for Host<'_> {
    async fn run(&self, trials: Vec<TrialRun>) -> Vec<Record> {
        let Task { file, options, rows, .. } = self.task;
        let run = |TrialRun { label, flow, trial }| {
            let options = Options { trial: Some(trial), ..options.clone() };
            let task = Task {
                file: file.clone(),
                title: label,
                job: Job::Flow { flow },
                options,
                rows: Vec::from_iter(rows.first().cloned()),
            };
            Run { row: rows.first().map(|_| 0), task: Rc::new(task), ledger: None }
        };
        self.suite.run(trials.into_iter().map(run).collect()).await.into_iter().map(|result| result.record).collect()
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
    /// A flow with data is proved with its first row.
    pub async fn prove(&self, task: &Task) -> RunResult {
        let mut flow = task.flow().cloned().unwrap_or_default();
        flow.vars.extend(task.rows.iter().take(1).flat_map(|row| row.values.clone()));
        let record = prove::prove(&flow, &Host { suite: self, task }).await;
        RunResult { file: task.file.clone(), row: None, record: Record { title: task.title.clone(), ..record } }
    }
}
