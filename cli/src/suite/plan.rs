//! Turns flow files into runs: picks them by tag and shard, and repeats each for its rows.

use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::rc::Rc;

use surefoot::flow::Flow;
use surefoot::flow::data::Row;
use surefoot::log::ledger::RowState;
use surefoot::log::{Ending, Record, RunResult, RunStatus};
use surefoot::step::Options;

use super::files::{self, Shard};
use super::ledger::LedgerFile;
use super::task::{Overrides, Run, Task, load_flow};
use crate::failure::Failure;
use crate::output::{count, print_note};

const MAX_RUNS: usize = 1_000_000;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Flows and rows")]
pub struct Selection {
    /// Run only the flows with this tag; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub tag: Vec<String>,
    /// Leave out the flows with this tag; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub skip_tag: Vec<String>,
    /// Run only the Ith of N parts of the flows
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Run each flow N times, and name the flaky ones
    #[arg(long, value_name = "N", conflicts_with = "resume")]
    pub repeat: Option<NonZeroUsize>,
    /// Run each flow once for each row of this CSV file
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,
    /// Run only this row, numbered as in a spreadsheet; may be repeated
    #[arg(long, value_name = "N", value_delimiter = ',')]
    pub row: Vec<u32>,
    /// Skip the rows that have passed, and those that may have been entered
    #[arg(long)]
    pub resume: bool,
    /// Enter all rows again, after a run that broke off
    #[arg(long, conflicts_with = "resume")]
    pub restart: bool,
}

#[derive(Default)]
pub struct Plan {
    pub runs: Vec<Run>,
    /// The rows that `--resume` leaves for the user to check. They count as failed.
    pub unknown: Vec<RunResult>,
    /// Each task with its ledger, even if none of its rows is left to run.
    pub tasks: Vec<(Rc<Task>, Option<Rc<LedgerFile>>)>,
}

impl Plan {
    /// Call this after the runs.
    pub fn close_ledgers(&self) {
        for (task, ledger) in &self.tasks {
            if let Some(ledger) = ledger.as_ref().filter(|ledger| ledger.rows.borrow().count(&task.rows, None) == 0) {
                // With no row left, the mark has no effect until a row is added.
                let _ = ledger.set_unfinished(false);
            }
        }
    }
}

impl Selection {
    /// Reads and checks the flows that are picked.
    pub fn tasks(&self, paths: &[String], options: &Options, overrides: &Overrides) -> Result<Vec<Task>, Failure> {
        let (mut tasks, mut problems, mut tags) = (vec![], vec![], vec![]);
        for file in paths {
            let flow = load_flow(file, options, overrides).inspect(|flow| tags.extend(flow.tags.clone()));
            match flow.and_then(|flow| self.picks(&flow).then(|| Task::new(flow, options, overrides)).transpose()) {
                Ok(task) => tasks.extend(task),
                Err(more) => problems.extend(more),
            }
        }
        if !problems.is_empty() {
            return Err(files::usage_error(&problems));
        }
        // A misspelt tag would leave flows out, and the run would pass without them.
        tags.sort();
        tags.dedup();
        let known =
            if tags.is_empty() { "they have no tags".into() } else { format!("their tags are {}", tags.join(", ")) };
        if let Some(tag) = self.tag.iter().find(|tag| !has(&tags, tag)) {
            return Err(Failure::Usage(format!("none of the flows has the tag \"{tag}\"; {known}")));
        }
        if tasks.is_empty() {
            return Err(Failure::Usage(format!("--tag and --skip-tag leave no flow to run; {known}")));
        }
        if let Some(number) =
            self.row.iter().find(|number| tasks.iter().flat_map(|task| &task.rows).all(|row| row.number != **number))
        {
            return Err(Failure::Usage(format!(
                "there is no row {number} of data. The first row under the headings is usually 2"
            )));
        }
        if self.resume && tasks.iter().all(|task| task.rows.is_empty()) {
            return Err(Failure::Usage(
                "--resume goes on with rows of data, and there are none. Add --data FILE".into(),
            ));
        }
        Ok(match self.shard {
            Some(shard) => shard.of(tasks),
            None => tasks,
        })
    }

    fn picks(&self, flow: &Flow) -> bool {
        let has_any = |tags: &[String]| tags.iter().any(|tag| has(&flow.tags, tag));
        (self.tag.is_empty() || has_any(&self.tag)) && !has_any(&self.skip_tag)
    }

    fn wants(&self, row: &Row) -> bool {
        self.row.is_empty() || self.row.contains(&row.number)
    }

    pub fn plan(&self, tasks: Vec<Task>) -> Result<Plan, Failure> {
        let (mut plan, times) = (Plan::default(), self.repeat.map_or(1, usize::from));
        if tasks.iter().map(|task| task.rows.len().max(1)).sum::<usize>().saturating_mul(times) > MAX_RUNS {
            return Err(Failure::Usage(format!(
                "that would be over {MAX_RUNS} runs. Lower --repeat, or split the data"
            )));
        }
        for task in tasks {
            let ledger = self.open_ledger(&task)?.map(Rc::new);
            plan.tasks.push((Rc::new(task), ledger));
        }
        for (task, ledger) in &plan.tasks {
            let rows: Vec<_> = (0..).zip(&task.rows).filter(|(_, row)| self.wants(row)).collect();
            if let Some(ledger) = ledger {
                let cannot = |error| Failure::CouldNotRun(format!("cannot write {}: {error}", ledger.path.display()));
                if !self.resume {
                    ledger.forget(&Vec::from_iter(rows.iter().map(|(_, row)| *row))).map_err(cannot)?;
                }
                if self.row.is_empty() {
                    ledger.set_unfinished(true).map_err(cannot)?;
                }
            }
            let indices = rows.iter().map(|(index, _)| Some(*index)).chain(task.rows.is_empty().then_some(None));
            for run in indices.map(|row| Run { task: task.clone(), row, ledger: ledger.clone() }) {
                match ledger.as_ref().zip(run.row()).and_then(|(ledger, row)| ledger.rows.borrow().get(row).cloned()) {
                    Some(entry) if entry.state == RowState::Passed => {}
                    Some(entry) if entry.state == RowState::Unknown => {
                        plan.unknown.push(unknown_result(&run, &entry.reason))
                    }
                    _ => plan.runs.extend(std::iter::repeat_n(run, times)),
                }
            }
        }
        Ok(plan)
    }

    fn open_ledger(&self, task: &Task) -> Result<Option<LedgerFile>, Failure> {
        let Some(flow) = task.flow().filter(|_| !task.rows.is_empty()) else { return Ok(None) };
        let (path, file, all) = (LedgerFile::path_for(flow), &flow.file, task.rows.len());
        let ledger = match LedgerFile::open(path.clone()) {
            Ok(ledger) => ledger,
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                return Err(Failure::Usage(format!(
                    "another surefoot is running the rows of {file}. Let it end first"
                )));
            }
            Err(error) if self.resume || error.kind() == ErrorKind::InvalidData => {
                return Err(Failure::Usage(format!(
                    "cannot use {}, which says which rows have been entered: {error}",
                    path.display()
                )));
            }
            Err(error) => {
                print_note(&format!(
                    "warning: --resume will not be possible, as {} cannot be written: {error}",
                    path.display()
                ));
                return Ok(None);
            }
        };
        let [passed, unknown, left] = [Some(RowState::Passed), Some(RowState::Unknown), None]
            .map(|state| ledger.rows.borrow().count(&task.rows, state));
        if self.resume {
            print_note(&format!(
                "{file}: {passed} of {} passed earlier, and {unknown} may have been entered.",
                count(all, "row")
            ));
        } else if ledger.is_unfinished() && left > 0 && passed + unknown > 0 && !self.restart && self.row.is_empty() {
            let remedy = "Add --resume to go on, or --restart to enter all of them again";
            return Err(Failure::Usage(format!(
                "an earlier run of {file} broke off after {} of {all} rows. {remedy}",
                all - left
            )));
        }
        Ok(Some(ledger))
    }
}

fn has(tags: &[String], wanted: &str) -> bool {
    tags.iter().any(|tag| tag.trim_start_matches('@').eq_ignore_ascii_case(wanted.trim_start_matches('@')))
}

fn unknown_result(run: &Run, reason: &str) -> RunResult {
    let (number, label) = run.row().map(|row| (row.number, row.label())).unwrap_or_default();
    let summary = format!(
        "Check whether row {number} ({label}) was entered. If it was not, run it with --row {number}. {reason}"
    );
    run.result(Record { ending: Some(Ending::new(RunStatus::Failed, summary)), ..run.empty_record() })
}
