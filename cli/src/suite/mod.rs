//! Does a command's runs on one or more browsers in parallel.

pub mod files;
mod follow;
pub mod ledger;
mod open_browser;
mod pictures;
pub mod plan;
pub mod prove;
mod setup;
pub mod task;
pub mod uploads;
mod worker;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use surefoot::log::{Ending, Record, RunResult, RunStatus};
use surefoot::ports::TabSettings;

use crate::browser::LaunchOptions;
use crate::channel::BrowserError;
use crate::interrupt::Interrupt;
use crate::output::partial::PartialResults;
use crate::output::progress::Progress;
use task::Run;
use worker::Worker;

/// Only so many rows keep their steps and pictures, so that memory does not grow with the data.
const DETAILED_PASSED_ROWS: usize = 20;
const DETAILED_FAILED_ROWS: usize = 100;

pub struct Suite {
    /// One for each place where a browser can be started.
    pub launches: Vec<LaunchOptions>,
    pub jobs: usize,
    pub tab: TabSettings,
    pub progress: Progress,
    pub partial: PartialResults,
    pub interrupt: Interrupt,
    pub pictures: bool,
    pub idle: IdleBrowsers,
}

/// The browsers that earlier runs have left open.
#[derive(Default)]
pub struct IdleBrowsers(RefCell<Vec<open_browser::OpenBrowser>>);

/// What the workers share.
#[derive(Default)]
struct Shared {
    queue: RefCell<VecDeque<(usize, Run)>>,
    results: RefCell<Vec<(usize, RunResult)>>,
    failed_setups: RefCell<Vec<(String, Ending)>>,
    passed_rows: Cell<usize>,
    failed_rows: Cell<usize>,
}

impl Suite {
    pub async fn close(&self) {
        futures::future::join_all(self.idle.0.take().into_iter().map(|browser| browser.channel.close())).await;
    }

    /// Returns a result for every run, in order. A run is never started twice.
    pub async fn run(&self, runs: Vec<Run>) -> Vec<RunResult> {
        let jobs = self.jobs.min(runs.len());
        let shared = Shared { queue: RefCell::new(runs.into_iter().enumerate().collect()), ..Shared::default() };
        let workers =
            futures::future::join_all((0..jobs).map(|number| Worker { suite: self, shared: &shared, number }.work()))
                .await;

        let ending = match workers.into_iter().find_map(Result::err) {
            Some(BrowserError(cause)) => Ending::new(RunStatus::CouldNotRun, cause),
            None => Ending::new(RunStatus::Stopped, "stopped before it began"),
        };
        let (mut results, left) = (shared.results.into_inner(), shared.queue.into_inner());
        self.progress.report_not_started(left.len(), &ending);
        results
            .extend(left.into_iter().map(|(index, run)| {
                (index, run.result(Record { ending: Some(ending.clone()), ..run.empty_record() }))
            }));
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

impl Shared {
    fn keep(&self, index: usize, mut result: RunResult, partial: &PartialResults) {
        let (rows, detailed) = match result.status() {
            RunStatus::Passed => (&self.passed_rows, DETAILED_PASSED_ROWS),
            _ => (&self.failed_rows, DETAILED_FAILED_ROWS),
        };
        if result.row.is_some()
            && result.record.trial.steps.is_empty()
            && !result.record.trial.is_fault_made
            && rows.replace(rows.get() + 1) >= detailed
        {
            result.record.steps = vec![];
        }
        partial.end(index, &result.record);
        self.results.borrow_mut().push((index, result));
    }
}
