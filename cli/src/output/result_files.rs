//! The `--report`, `--junit` and `--json` flags, and writing the outputs that they ask for.

use std::path::{Path, PathBuf};

use surefoot::log::{Ending, Record, RunStatus};

use super::overwrite::{FileKind, check_distinct, check_writable, is_stream};
use super::results::Results;
use super::{junit, print, write};
use crate::failure::Failure;
use surefoot::log::RunResult;

const REPORT_PAGE: &str = "index.html";

/// The file beside the report's page that has the same results, with screenshots, for `merge`.
pub const REPORT_DATA: &str = "results.json";

#[derive(clap::Args, Clone, Default)]
pub struct OutputArgs {
    /// Write an HTML report, with screenshots, into this folder
    #[arg(long, value_name = "DIR", help_heading = "Results")]
    pub report: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub junit: Option<PathBuf>,
    /// Print one JSON document on standard output, and progress on standard error
    #[arg(long, help_heading = "Results")]
    pub json: bool,
    /// Write over a flow, or a file that surefoot did not write
    #[arg(long, help_heading = "Results")]
    pub force: bool,
}

impl OutputArgs {
    pub fn report_page(&self) -> Option<PathBuf> {
        self.report.as_ref().map(|folder| folder.join(REPORT_PAGE))
    }

    pub fn files(&self) -> Vec<(PathBuf, FileKind)> {
        let data = self.report.as_ref().map(|folder| folder.join(REPORT_DATA));
        let files = [
            (self.junit.clone(), FileKind::Junit),
            (data, FileKind::ReportData),
            (self.report_page(), FileKind::ReportPage),
        ];
        files.into_iter().filter_map(|(path, kind)| Some((path?, kind))).collect()
    }

    /// Checks that the result files, the flow to be saved and the file of rows can all be written.
    pub fn check_writable(&self, flow: Option<&Path>, rows: Option<&Path>) -> Result<(), Failure> {
        let mut files = self.files();
        files.extend(flow.map(|path| (path.to_owned(), FileKind::Flow)));
        rows.map(super::rows::format_of).transpose()?;
        files.extend(rows.map(|path| (path.to_owned(), FileKind::Rows)));
        check_distinct(files.iter().map(|(path, _)| path.as_path()))?;
        files.iter().try_for_each(|(path, kind)| check_writable(path, *kind, self.force))
    }

    /// Overwrites an earlier command's results when this one ran nothing, so that they are not mistaken for its own.
    pub fn overwrite_stale(&self, not_run: &Results) {
        for (path, kind) in self.files().iter().filter(|(path, kind)| !is_stream(path) && kind.is_ours(path)) {
            let _ = write(path, document(not_run, *kind));
        }
    }

    /// Writes every output, even if some fail, and returns the failures.
    pub fn write_all(&self, mut results: Results) -> Vec<Failure> {
        let written: Vec<_> = self.files().iter().map(|(path, kind)| write(path, document(&results, *kind))).collect();
        if self.json {
            for step in results.runs.iter_mut().flat_map(|run| &mut run.record.steps) {
                step.drop_pictures();
            }
            print(&results.json());
        }
        written.into_iter().filter_map(Result::err).collect()
    }
}

/// The contents of a result file of this kind.
pub fn document(results: &Results, kind: FileKind) -> String {
    match (kind, &results.error) {
        // With no runs these formats would look like a pass, so add a run that carries the error.
        (FileKind::Junit | FileKind::ReportPage, Some(error)) => {
            let ending = Some(Ending::new(RunStatus::CouldNotRun, error));
            let record = Record { title: "Nothing was run".into(), ending, ..Record::default() };
            document(&Results::new(vec![RunResult { row: None, file: None, record }]), kind)
        }
        (FileKind::Junit, _) => junit::xml(results),
        (FileKind::ReportPage, _) => surefoot::report::html(&results.runs),
        _ => results.json(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_ran_nothing_leaves_no_pass_and_touches_nobody_elses_file() {
        let folder = tempfile::tempdir().unwrap();
        let (junit, page) = (folder.path().join("junit.xml"), folder.path().join(REPORT_PAGE));
        let outputs =
            OutputArgs { report: Some(folder.path().into()), junit: Some(junit.clone()), ..OutputArgs::default() };
        let record = Record { ending: Some(Ending::new(RunStatus::Passed, "")), ..Record::default() };
        assert_eq!(outputs.write_all(Results::new(vec![RunResult { row: None, file: None, record }])), []);
        std::fs::write(&page, "mine").unwrap();
        outputs.overwrite_stale(&Results::not_run(&outputs.check_writable(None, None).unwrap_err()));
        assert!(std::fs::read_to_string(junit).unwrap().contains(r#"errors="1""#));
        assert!(std::fs::read_to_string(folder.path().join(REPORT_DATA)).unwrap().contains("could_not_run"));
        assert_eq!(std::fs::read_to_string(page).unwrap(), "mine");
    }
}
