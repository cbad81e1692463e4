//! `surefoot merge`: combines the results of several shards.

use std::path::{Path, PathBuf};

use super::execute::write_results;
use crate::failure::Failure;
use crate::output::progress::Progress;
use crate::output::result_files::{OutputArgs, REPORT_DATA};
use crate::output::results::Results;
use surefoot::log::RunResult;

#[derive(clap::Args)]
pub struct MergeArgs {
    /// Each shard's --json output, or its --report folder, which has the screenshots too
    #[arg(required = true, value_name = "JSON_OR_REPORT")]
    pub results: Vec<PathBuf>,
    #[command(flatten)]
    pub outputs: OutputArgs,
}

pub fn merge(args: &MergeArgs) -> Result<u8, Failure> {
    let mut runs = vec![];
    for path in &args.results {
        runs.extend(read(path)?);
    }
    runs.sort_by(|a, b| a.file.cmp(&b.file));
    args.outputs.check_writable(None, None)?;
    let (results, progress) = (Results::new(runs), Progress::new(args.outputs.json, false));
    progress.note(&results.summary());
    Ok(write_results(results, &args.outputs, &progress, None))
}

/// The outputs that a failed merge may overwrite. A report that is also an input is a shard's only copy, so it is left
/// out.
pub fn outputs_except_inputs(args: &MergeArgs) -> OutputArgs {
    let is_read = |folder: &Path| {
        let whole = [folder.canonicalize().ok(), folder.join(REPORT_DATA).canonicalize().ok()];
        args.results.iter().any(|input| whole.contains(&input.canonicalize().ok().or(Some(input.clone()))))
    };
    OutputArgs { report: args.outputs.report.clone().filter(|folder| !is_read(folder)), ..args.outputs.clone() }
}

fn read(path: &Path) -> Result<Vec<RunResult>, Failure> {
    let file = if path.is_dir() { path.join(REPORT_DATA) } else { path.to_owned() };
    let bytes = std::fs::read(&file).map_err(|error| Failure::unreadable(&file, error))?;
    let results = Results::parse(&bytes).map_err(|error| Failure::unreadable(&file, error))?;
    match results.error {
        // Such a shard has no runs, so ignoring it would make an incomplete suite look as if it passed.
        Some(error) => Err(Failure::CouldNotRun(format!("the shard of {} did not run: {error}", file.display()))),
        None => Ok(results.runs),
    }
}
