//! Runs tasks and writes their results: the part that `do`, `run` and `merge` share.

use surefoot::log::{RunStatus, flaky};
use surefoot::run::Job;

use crate::failure::{Failure, exit_status};
use crate::interrupt::Interrupt;
use crate::output::partial::PartialResults;
use crate::output::progress::Progress;
use crate::output::result_files::OutputArgs;
use crate::output::results::Results;
use crate::output::{self, annotations, print_error};
use crate::settings::{Settings, environment};
use crate::suite::Suite;
use crate::suite::plan::Plan;
use crate::suite::task::Run;

/// Failures past this many are in the results, and not listed again at the end.
const FAILURES_LISTED: usize = 50;

/// Does the runs, writes their results and returns the exit status. The caller has checked that the outputs can be
/// written. `after_runs` writes any other files, such as a saved flow.
pub async fn execute(
    plan: &Plan,
    jobs: usize,
    settings: &Settings,
    outputs: &OutputArgs,
    after_runs: impl FnOnce(&Results, &Progress) -> Result<(), Failure>,
) -> Result<u8, Failure> {
    let runs = &plan.runs;
    let (launches, tab) = (settings.launch_options()?, settings.tab()?);
    // Check the model only if it is wanted: an unrelated key in the environment must not stop plain flows.
    let wants_model = |run: &&Run| settings.provider.is_some() || matches!(run.task.job, Job::Objective { .. });
    if let Some(model) = runs.iter().find(wants_model).and_then(|run| run.task.options.model.as_ref()) {
        model.check().map_err(Failure::CouldNotRun)?;
    }
    let progress = Progress::new(outputs.json, jobs > 1 && runs.len() > 1);
    let waiting = runs.iter().map(|run| run.result(run.empty_record())).chain(plan.unknown.clone());
    let partial = PartialResults::start(outputs.files(), waiting.collect());
    let mut suite = Suite {
        launches,
        jobs,
        tab,
        progress,
        partial,
        interrupt: Interrupt::listen(),
        pictures: outputs.report.is_some(),
        idle: Default::default(),
    };
    let began = std::time::Instant::now();
    let mut results = suite.run(runs.clone()).await;
    suite.close().await;
    drop(std::mem::take(&mut suite.partial));
    plan.close_ledgers();
    for run in &plan.unknown {
        suite.progress.begin(&run.title(), run.file.as_deref()).show(&run.record);
        results.push(run.clone());
    }
    let results = Results::new(results);

    let extra_files = after_runs(&results, &suite.progress);
    if results.runs.len() != 1 {
        sum_up(&results, began.elapsed().as_millis() as u64, &suite.progress);
    }
    annotate(&results, &suite.progress);
    let status = write_results(results, outputs, &suite.progress, extra_files.err());
    Ok(suite.interrupt.exit_status().unwrap_or(status))
}

pub fn annotate(results: &Results, progress: &Progress) {
    if environment("GITHUB_ACTIONS").is_some() {
        let workspace = environment("GITHUB_WORKSPACE").unwrap_or_default();
        annotations::for_github(&results.runs, workspace.as_ref()).iter().for_each(|line| progress.note(line));
    }
}

fn sum_up(results: &Results, took: u64, progress: &Progress) {
    let mut failed: Vec<String> = results
        .runs
        .iter()
        .filter(|run| run.status() == RunStatus::Failed)
        .map(|run| {
            let row = run.row.map(|row| format!(", row {row}")).unwrap_or_default();
            format!("Failed: {}{row}", run.file.as_ref().unwrap_or(&run.record.title))
        })
        .collect();
    failed.dedup();
    let more = failed.len().checked_sub(FAILURES_LISTED + 1).map(|more| format!("and {} more", more + 1));
    let flaky = flaky(&results.runs).into_iter().map(|one| format!("Flaky: {one}"));
    failed
        .into_iter()
        .take(FAILURES_LISTED)
        .chain(more)
        .chain(flaky)
        .for_each(|line| progress.note(&output::one_line(&line)));
    progress.note(&format!("{} in {}", results.summary(), output::seconds(took)));
}

/// Writes the results and returns the exit status, which is not 0 if any output could not be written.
pub fn write_results(results: Results, outputs: &OutputArgs, progress: &Progress, earlier: Option<Failure>) -> u8 {
    let status = exit_status(results.status);
    let failures: Vec<Failure> = earlier.into_iter().chain(outputs.write_all(results)).collect();
    failures.iter().for_each(|failure| print_error(&failure.to_string()));
    if let Some(page) = outputs.report_page().filter(|_| failures.is_empty()) {
        progress.note(&format!("Report: {}", page.display()));
    }
    failures.first().filter(|_| status == 0).map_or(status, Failure::exit_status)
}
