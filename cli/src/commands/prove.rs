//! `surefoot prove`: shows whether flows would fail if their writes went wrong.

use std::collections::BTreeSet;
use std::path::Path;

use surefoot::flow;
use surefoot::log::RunResult;
use surefoot::log::trial::offered_checks;

use super::execute::{annotate, write_results};
use super::run::{Prepared, RunArgs};
use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::output::partial::PartialResults;
use crate::output::progress::Progress;
use crate::output::results::Results;
use crate::output::{count, faults, one_line, write};
use crate::suite::{Suite, files, prove};

pub const EXAMPLES: &str = "\
Examples:
  surefoot prove flows/ --jobs 2 --report report/
  surefoot prove add-item.yaml --apply";

pub async fn prove(args: RunArgs) -> Result<u8, Failure> {
    let RunArgs { selection, outputs, .. } = &args;
    let unfit = [
        ("--heal", args.heal),
        ("--update", args.update),
        ("--watch", args.watch),
        ("--out", args.out.is_some()),
        ("--repeat", selection.repeat.is_some()),
        ("--resume", selection.resume),
    ];
    if let Some((flag, _)) = unfit.iter().find(|(_, is_given)| *is_given) {
        return Err(Failure::Usage(format!("prove plans its own runs, so it cannot go with {flag}")));
    }
    let Prepared { settings, options, overrides, jobs } = args.prepare()?;
    let mut tasks = selection.tasks(&files::find(&args.flows)?, &options, &overrides)?;
    tasks.iter().try_for_each(prove::check_allowed)?;
    outputs.check_writable(None, None)?;
    outputs.overwrite_stale(&Results::not_run(&Failure::CouldNotRun(
        "not finished: surefoot was killed, or is still running".into(),
    )));
    let progress = Progress::brief(outputs.json, jobs > 1);
    let (launches, tab, interrupt) = (settings.launch_options()?, settings.tab()?, Interrupt::listen());
    let suite = Suite {
        launches,
        jobs,
        tab,
        progress,
        partial: PartialResults::default(),
        interrupt,
        pictures: outputs.report.is_some(),
        idle: Default::default(),
    };
    for task in &mut tasks {
        task.rows.retain(|row| selection.row.is_empty() || selection.row.contains(&row.number));
    }
    let show = |RunResult { file, record, .. }: &RunResult| {
        let file = file.as_deref().filter(|file| *file != record.title).unwrap_or_default();
        suite.progress.note(one_line(&format!("{}  {file}", record.title)).trim_end());
        suite.progress.note(&faults::text(record));
    };
    let runs = suite.prove(&tasks, show).await;
    suite.close().await;
    let results = Results::new(runs);
    let applied = apply(&results, args.apply, &suite.progress);
    if results.runs.len() > 1 {
        suite.progress.note(&results.summary());
    }
    annotate(&results, &suite.progress);
    let status = write_results(results, outputs, &suite.progress, applied.err());
    Ok(suite.interrupt.exit_status().unwrap_or(status))
}

fn apply(results: &Results, is_wanted: bool, progress: &Progress) -> Result<(), Failure> {
    let checks = offered_checks(results.runs.iter().flat_map(|run| &run.record.proved));
    if !is_wanted && !checks.is_empty() {
        progress.note(&format!("To add the {}, run again with --apply.", count(checks.len(), "check")));
        return Ok(());
    }
    for file in checks.iter().map(|(place, _)| &place.file).collect::<BTreeSet<_>>() {
        let change = files::read(file)
            .and_then(|bytes| flow::add_checks(file, &bytes, &checks))
            .map_err(Failure::CouldNotRun)?;
        write(Path::new(file), change.text)?;
        progress.note(&format!("{}Changed {file}.", change.diff));
    }
    if !checks.is_empty() {
        progress.note(
            "Each added check catches its fault. These results, and the exit status, are from before the change.",
        );
    }
    Ok(())
}
