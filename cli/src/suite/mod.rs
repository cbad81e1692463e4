//! Runs a command's tasks on one or more browsers in parallel.

pub mod files;
mod follow;
pub mod task;
pub mod uploads;

use std::cell::RefCell;
use std::collections::VecDeque;

use surefoot::log::{Ending, Record, RunStatus};
use surefoot::ports::TabSettings;
use surefoot::remote::Command;

use crate::browser::{self, LaunchOptions};
use crate::channel::{BrowserError, Channel};
use crate::interrupt::Interrupt;
use crate::output::partial::PartialResults;
use crate::output::progress::Progress;
use crate::output::results::RunResult;
use task::Task;

pub struct Suite {
    /// One for each place where a browser can be started.
    pub launches: Vec<LaunchOptions>,
    pub jobs: usize,
    pub tab: TabSettings,
    pub progress: Progress,
    pub partial: PartialResults,
    pub interrupt: Interrupt,
}

/// A browser with a tab that is ready for a run.
struct ReadyTab {
    channel: Box<dyn Channel>,
    tab: u32,
}

type Queue = RefCell<VecDeque<(usize, Task)>>;

impl Suite {
    /// Returns a result for every task, in order. A task is never started twice.
    pub async fn run(&self, tasks: Vec<Task>) -> Vec<RunResult> {
        let jobs = self.jobs.min(tasks.len());
        let queue: Queue = RefCell::new(tasks.into_iter().enumerate().collect());
        let results = RefCell::new(vec![]);
        let workers =
            futures::future::join_all((0..jobs).map(|worker| self.run_worker(worker, &queue, &results))).await;

        let ending = match workers.into_iter().find_map(Result::err) {
            Some(BrowserError(cause)) => Ending::new(RunStatus::CouldNotRun, cause),
            None => Ending::new(RunStatus::Stopped, "stopped before it began"),
        };
        let mut results = results.into_inner();
        self.progress.report_not_started(queue.borrow().len(), &ending);
        results.extend(queue.into_inner().into_iter().map(|(index, task)| {
            let record = Record { title: task.title, ending: Some(ending.clone()), ..Record::default() };
            (index, RunResult { file: task.file, record })
        }));
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Runs tasks until none is left or no browser can be started. It takes a task only once a tab is ready, so a
    /// worker without a browser leaves the tasks to the others.
    async fn run_worker(
        &self,
        worker: usize,
        queue: &Queue,
        results: &RefCell<Vec<(usize, RunResult)>>,
    ) -> Result<(), BrowserError> {
        let mut previous = None;
        while !queue.borrow().is_empty() && self.interrupt.exit_status().is_none() {
            let Some(ready) = self.interrupt.unless_received(self.ready_tab(worker, previous.take())).await else {
                break;
            };
            let ReadyTab { mut channel, tab } = ready?;
            let Some((index, task)) = queue.borrow_mut().pop_front() else {
                previous = Some(channel);
                break;
            };
            let start = Command::Start {
                job: Box::new(task.job),
                options: Box::new(task.options),
                tab: TabSettings { tab: Some(tab), ..self.tab.clone() },
            };
            let progress = self.progress.begin(&task.title, task.file.as_deref());
            let on_entry = |entry: &_| self.partial.record(index, entry);
            let (record, is_reusable) =
                follow::follow(&mut *channel, &start, task.title, progress, &on_entry, &self.interrupt).await;
            results.borrow_mut().push((index, RunResult { file: task.file, record }));
            previous = is_reusable.then_some(channel);
        }
        if let Some(channel) = previous {
            channel.close().await;
        }
        Ok(())
    }

    /// Resets the previous browser, or else starts one: on this worker's server first, then on any other.
    async fn ready_tab(&self, worker: usize, previous: Option<Box<dyn Channel>>) -> Result<ReadyTab, BrowserError> {
        let wipe = self.launches.iter().all(|launch| launch.profile.is_none());
        if let Some(mut channel) = previous
            && let Ok(tab) = channel.fresh_tab(wipe).await
        {
            return Ok(ReadyTab { channel, tab });
        }
        let mut causes = vec![];
        for launch in self.launches.iter().cycle().skip(worker).take(self.launches.len()) {
            match ReadyTab::open(launch).await {
                Ok(ready) => {
                    causes.iter().for_each(|cause| self.progress.note(&format!("warning: {cause}")));
                    return Ok(ready);
                }
                Err(BrowserError(cause)) => causes.push(cause),
            }
        }
        Err(BrowserError(causes.join("\n")))
    }
}

impl ReadyTab {
    async fn open(launch: &LaunchOptions) -> Result<Self, BrowserError> {
        let mut channel = browser::open(launch).await?;
        let tab = channel.fresh_tab(false).await?;
        Ok(ReadyTab { channel, tab })
    }
}
