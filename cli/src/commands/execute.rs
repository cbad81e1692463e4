//! Runs tasks and writes their results: the part that `do`, `run` and `merge` share.

use surefoot::log::RunStatus;
use surefoot::run::Job;

use crate::failure::{Failure, exit_status};
use crate::interrupt::Interrupt;
use crate::output::partial::PartialResults;
use crate::output::progress::Progress;
use crate::output::result_files::OutputArgs;
use crate::output::results::Results;
use crate::output::{self, print_error};
use crate::settings::Settings;
use crate::suite::Suite;
use crate::suite::task::Task;

/// Runs the tasks, writes their results and returns the exit status. The caller has checked that the outputs can be
/// written. `after_runs` writes any other files, such as a saved flow.
pub async fn run_tasks(
    mut tasks: Vec<Task>,
    jobs: usize,
    settings: &Settings,
    outputs: &OutputArgs,
    after_runs: impl FnOnce(&Results, &Progress) -> Result<(), Failure>,
) -> Result<u8, Failure> {
    let (launches, tab) = (settings.launch_options()?, settings.tab()?);
    // Check the model only if it is wanted: an unrelated key in the environment must not stop plain flows.
    let wants_model = |task: &&Task| settings.provider.is_some() || matches!(task.job, Job::Objective { .. });
    if let Some(model) = tasks.iter().find(wants_model).and_then(|task| task.options.model.as_ref()) {
        model.check().map_err(Failure::CouldNotRun)?;
    }
    let progress = Progress::new(outputs.json, jobs > 1 && tasks.len() > 1);
    for task in &mut tasks {
        (task.options.attended, task.options.pictures) = (progress.is_attended(), outputs.report.is_some());
    }
    let partial = PartialResults::start(outputs.files(), tasks.iter().map(Task::empty_result).collect());
    let mut suite = Suite { launches, jobs, tab, progress, partial, interrupt: Interrupt::listen() };
    let began = std::time::Instant::now();
    let results = Results::new(suite.run(tasks).await);
    drop(std::mem::take(&mut suite.partial));

    let extra_files = after_runs(&results, &suite.progress);
    if results.runs.len() != 1 {
        for run in results.runs.iter().filter(|run| run.status() == RunStatus::Failed) {
            suite
                .progress
                .note(&format!("Failed: {}", output::one_line(run.file.as_ref().unwrap_or(&run.record.title))));
        }
        suite.progress.note(&format!(
            "{} in {}",
            results.summary(),
            output::seconds(began.elapsed().as_millis() as u64)
        ));
    }
    let status = write_results(results, outputs, &suite.progress, extra_files.err());
    Ok(suite.interrupt.exit_status().unwrap_or(status))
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
