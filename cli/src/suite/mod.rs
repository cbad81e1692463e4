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

use crate::browser::{self, Launch};
use crate::channel::{Channel, Lost};
use crate::interrupt::Interrupt;
use crate::output::interim::Interim;
use crate::output::progress::Progress;
use crate::output::results::RunResult;
use task::Task;

pub struct Suite {
    /// One for each place where a browser can be started.
    pub launches: Vec<Launch>,
    pub jobs: usize,
    pub tab: TabSettings,
    pub progress: Progress,
    pub interim: Interim,
    pub interrupt: Interrupt,
}

/// A browser with a tab that is ready for a run.
struct Seat {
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
        let workers = futures::future::join_all((0..jobs).map(|worker| self.work(worker, &queue, &results))).await;

        let ending = match workers.into_iter().find_map(Result::err) {
            Some(Lost(cause)) => Ending::new(RunStatus::CouldNotRun, cause),
            None => Ending::new(RunStatus::Stopped, "stopped before it began"),
        };
        let mut results = results.into_inner();
        self.progress.not_begun(queue.borrow().len(), &ending);
        results.extend(queue.into_inner().into_iter().map(|(index, task)| {
            let record = Record { title: task.title, ending: Some(ending.clone()), ..Record::default() };
            (index, RunResult { file: task.file, record })
        }));
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Runs tasks until none is left or no browser can be started. It takes a task only once a tab is ready, so a
    /// worker without a browser leaves the tasks to the others.
    async fn work(&self, worker: usize, queue: &Queue, results: &RefCell<Vec<(usize, RunResult)>>) -> Result<(), Lost> {
        let mut used = None;
        while !queue.borrow().is_empty() && self.interrupt.exit_status().is_none() {
            let Some(seat) = self.interrupt.unless(self.seat(worker, used.take())).await else { break };
            let Seat { mut channel, tab } = seat?;
            let Some((index, task)) = queue.borrow_mut().pop_front() else {
                used = Some(channel);
                break;
            };
            let start = Command::Start {
                job: Box::new(task.job),
                options: Box::new(task.options),
                tab: TabSettings { tab: Some(tab), ..self.tab.clone() },
            };
            let view = self.progress.begin(&task.title, task.file.as_deref());
            let note = |entry: &_| self.interim.note(index, entry);
            let (record, is_sound) =
                follow::follow(&mut *channel, &start, task.title, view, &note, &self.interrupt).await;
            results.borrow_mut().push((index, RunResult { file: task.file, record }));
            used = is_sound.then_some(channel);
        }
        if let Some(channel) = used {
            channel.close().await;
        }
        Ok(())
    }

    /// Resets the previous browser, or else starts one: on this worker's server first, then on any other.
    async fn seat(&self, worker: usize, used: Option<Box<dyn Channel>>) -> Result<Seat, Lost> {
        let wipe = self.launches.iter().all(|launch| launch.profile.is_none());
        if let Some(mut channel) = used
            && let Ok(tab) = channel.fresh_tab(wipe).await
        {
            return Ok(Seat { channel, tab });
        }
        let mut causes = vec![];
        for launch in self.launches.iter().cycle().skip(worker).take(self.launches.len()) {
            match Seat::open(launch).await {
                Ok(seat) => {
                    causes.iter().for_each(|cause| self.progress.note(&format!("warning: {cause}")));
                    return Ok(seat);
                }
                Err(Lost(cause)) => causes.push(cause),
            }
        }
        Err(Lost(causes.join("\n")))
    }
}

impl Seat {
    async fn open(launch: &Launch) -> Result<Self, Lost> {
        let mut channel = browser::open(launch).await?;
        let tab = channel.fresh_tab(false).await?;
        Ok(Seat { channel, tab })
    }
}
