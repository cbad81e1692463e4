//! One run among those of a suite, and what the runs of a suite say together.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Record, RunStatus};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunResult {
    pub file: Option<String>,
    /// The number that a spreadsheet gives its row of data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<u32>,
    #[serde(flatten)]
    pub record: Record,
}

impl From<Record> for RunResult {
    fn from(record: Record) -> Self {
        RunResult { record, ..RunResult::default() }
    }
}

impl RunResult {
    pub fn status(&self) -> RunStatus {
        self.record.ending.as_ref().map_or(RunStatus::CouldNotRun, |ending| ending.status)
    }

    /// The flow's name, with the row's number.
    pub fn title(&self) -> String {
        match self.row {
            Some(row) => format!("{}, row {row}", self.record.title),
            None => self.record.title.clone(),
        }
    }
}

/// A flow, or a row of one, that both passed and failed.
pub struct Flaky<'a> {
    pub first: &'a RunResult,
    pub failed: usize,
    pub runs: usize,
}

pub fn flaky(runs: &[RunResult]) -> Vec<Flaky<'_>> {
    let mut all: BTreeMap<_, Flaky> = BTreeMap::new();
    for run in
        runs.iter().filter(|run| run.file.is_some() && matches!(run.status(), RunStatus::Passed | RunStatus::Failed))
    {
        let tally = all.entry((&run.file, run.row)).or_insert(Flaky { first: run, failed: 0, runs: 0 });
        (tally.runs, tally.failed) = (tally.runs + 1, tally.failed + usize::from(run.status() == RunStatus::Failed));
    }
    all.into_values().filter(|tally| (1..tally.runs).contains(&tally.failed)).collect()
}

impl std::fmt::Display for Flaky<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} failed {} of {} runs", self.first.title(), self.failed, self.runs)
    }
}
