//! Shows the changes that `--heal` found as a diff, and with `--apply` writes them to the flow files.

use std::collections::BTreeMap;
use std::path::Path;

use surefoot::flow;
use surefoot::log::{Record, RunStatus};

use crate::failure::Failure;
use crate::output::progress::Progress;
use crate::output::results::Results;
use crate::output::write;
use crate::suite::files;

pub fn show_changes(results: &Results, apply: bool, progress: &Progress) -> Result<(), Failure> {
    // Group by file, so that a file that several flows include is changed only once.
    let mut healed: BTreeMap<String, Record> = BTreeMap::new();
    for run in &results.runs {
        for file in run.record.healed_files() {
            if run.status() != RunStatus::Passed {
                progress.note(&format!("No change is proposed for {file}: the healed flow did not pass."));
                continue;
            }
            healed.entry(file).or_default().steps.extend(run.record.steps.iter().cloned());
        }
    }
    for (file, record) in &healed {
        let healing = files::read(file).and_then(|bytes| flow::heal(file, &bytes, &record.healed_steps()));
        let healing = healing.map_err(|cause| Failure::CouldNotRun(format!("cannot heal {file}: {cause}")))?;
        progress.note(&healing.diff);
        if apply {
            write(Path::new(file), healing.text)?;
            progress.note(&format!("Changed {file}."));
        }
    }
    if !apply && !healed.is_empty() {
        progress.note("To keep this, run again with --heal --apply, or give the diff to `git apply`.");
    }
    Ok(())
}
