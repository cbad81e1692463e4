//! The `--out` flag: writes the rows that runs have collected.

use std::path::{Path, PathBuf};

use surefoot::flow::Flow;
use surefoot::language::{Action, SentenceError, parse_action};
use surefoot::log::{RunStatus, Table, TableFormat};

use super::overwrite::is_stream;
use super::progress::Progress;
use super::results::Results;
use super::{count, write};
use crate::failure::Failure;

pub fn format_of(path: &Path) -> Result<TableFormat, Failure> {
    match path.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "json" => Ok(TableFormat::Json),
        Some(ending) if ending == "csv" => Ok(TableFormat::Csv),
        _ if is_stream(path) => Ok(TableFormat::Csv),
        _ => Err(Failure::Usage("--out takes a file whose name ends in .csv or .json".into())),
    }
}

/// Whether the flow has a `collect` step, or a step for the model, which may collect.
pub fn collects(flow: &Flow) -> bool {
    let steps = flow.steps();
    let mut actions = steps.iter().filter_map(|step| step.action.as_deref().map(parse_action));
    actions.any(|action| matches!(action, Ok(Action::Collect(_)) | Err(SentenceError::FreeForm)))
}

pub fn check_collects(flow: &Flow) -> Result<(), Failure> {
    let remedy = "--out writes the rows that steps collect, and none does. Add `collect table`";
    if collects(flow) { Ok(()) } else { Err(Failure::Usage(remedy.into())) }
}

/// The rows of a run that did not pass may be only some, so they go to a file of another name.
pub fn save(path: &Path, results: &Results, progress: &Progress) -> Result<(), Failure> {
    let mut table: Option<Table> = None;
    for more in results.runs.iter().filter_map(|run| run.record.collected.clone()) {
        if table.as_ref().is_some_and(|table| table.headings != more.headings) {
            return Err(Failure::CouldNotRun(format!(
                "{} was not written: the runs collected tables with different columns",
                path.display()
            )));
        }
        table.get_or_insert_default().extend(more);
    }
    let (format, passed) = (format_of(path)?, results.status == RunStatus::Passed);
    match table {
        Some(table) if passed => {
            write(path, table.write(format))?;
            progress.note(&format!("Wrote {} to {}.", count(table.rows.len(), "row"), path.display()));
        }
        Some(table) if !is_stream(path) => {
            let partial = partial_path(path);
            write(&partial, table.write(format))?;
            let rows = count(table.rows.len(), "row");
            progress.note(&format!("Not written: the run did not pass. {} has its {rows}.", partial.display()));
        }
        None if passed => return Err(Failure::CouldNotRun(format!("nothing was collected for {}", path.display()))),
        _ => progress.note("Not written: the run did not pass."),
    }
    Ok(())
}

/// A path that does not exist yet: `rows.partial.csv`, `rows.partial-2.csv` and so on.
fn partial_path(path: &Path) -> PathBuf {
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    let marks = ["partial".to_owned()].into_iter().chain((2..).map(|number| format!("partial-{number}")));
    marks.map(|mark| path.with_extension(format!("{mark}.{ending}"))).find(|path| !path.exists()).unwrap_or_default()
}
