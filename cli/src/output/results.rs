//! A command's results, as `--json` prints them and `merge` reads them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use surefoot::log::{Ending, Record, RunStatus};

use super::claim::{Kind, apart, claim, is_stream};
use super::{count, is_active, junit, print, write};
use crate::args::Outputs;
use crate::failure::Failure;

const VERSION: u32 = 1;
const REPORT_PAGE: &str = "index.html";
/// The file beside the report's page that has the same results, with screenshots, for `merge`.
pub const REPORT_DATA: &str = "results.json";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    version: u32,
    pub status: RunStatus,
    /// Why nothing was run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub runs: Vec<RunResult>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct RunResult {
    pub file: Option<String>,
    #[serde(flatten)]
    pub record: Record,
}

impl RunResult {
    pub fn status(&self) -> RunStatus {
        self.record.ending.as_ref().map_or(RunStatus::CouldNotRun, |ending| ending.status)
    }
}

impl Results {
    /// The overall status is the worst one. A failure outranks a lost browser, so that CI that retries lost browsers
    /// does not hide it.
    pub fn new(runs: Vec<RunResult>) -> Self {
        let any = |status: &RunStatus| runs.iter().any(|run| run.status() == *status);
        let worst = [RunStatus::Failed, RunStatus::CouldNotRun, RunStatus::Stopped].into_iter().find(any);
        Results { version: VERSION, status: worst.unwrap_or(RunStatus::Passed), error: None, runs }
    }

    pub fn not_run(failure: &Failure) -> Self {
        Results { version: VERSION, status: RunStatus::CouldNotRun, error: Some(failure.to_string()), runs: vec![] }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let results: Results = serde_json::from_slice(bytes)
            .map_err(|error| format!("it is not what `surefoot run --json` prints ({error})"))?;
        match results.version {
            VERSION => Ok(results),
            other => Err(format!("it is of version {other}, and this surefoot reads version {VERSION}")),
        }
    }

    pub fn json(&self) -> String {
        json(self)
    }

    /// The contents of a result file of this kind.
    pub fn document(&self, kind: Kind) -> String {
        match (kind, &self.error) {
            // With no runs these formats would look like a pass, so add a run that carries the error.
            (Kind::Junit | Kind::ReportPage, Some(error)) => {
                let ending = Some(Ending::new(RunStatus::CouldNotRun, error));
                let record = Record { title: "Nothing was run".into(), ending, ..Record::default() };
                Results::new(vec![RunResult { file: None, record }]).document(kind)
            }
            (Kind::Junit, _) => junit::xml(self),
            (Kind::ReportPage, _) => {
                surefoot::report::html(&self.runs.iter().map(|run| run.record.clone()).collect::<Vec<_>>())
            }
            _ => self.json(),
        }
    }

    pub fn tally(&self) -> String {
        let words = [
            (RunStatus::Passed, "passed"),
            (RunStatus::Failed, "failed"),
            (RunStatus::CouldNotRun, "could not run"),
            (RunStatus::Stopped, "stopped"),
        ];
        let tallies = words.map(|(status, word)| (self.runs.iter().filter(|run| run.status() == status).count(), word));
        let parts: Vec<String> =
            tallies.iter().filter(|(n, _)| *n > 0).map(|(n, word)| format!("{n} {word}")).collect();
        format!(
            "{}: {}",
            count(self.runs.len(), "flow"),
            if parts.is_empty() { "none ran".into() } else { parts.join(", ") }
        )
    }
}

/// Pretty JSON that also escapes the characters that JSON allows but a terminal would act on.
pub fn json(value: &impl Serialize) -> String {
    let mut text = String::new();
    for c in serde_json::to_string_pretty(value).unwrap_or_default().chars() {
        if is_active(c) && c != '\n' { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    text
}

impl Outputs {
    pub fn report_page(&self) -> Option<PathBuf> {
        self.report.as_ref().map(|folder| folder.join(REPORT_PAGE))
    }

    pub fn files(&self) -> Vec<(PathBuf, Kind)> {
        let data = self.report.as_ref().map(|folder| folder.join(REPORT_DATA));
        let files =
            [(self.junit.clone(), Kind::Junit), (data, Kind::ReportData), (self.report_page(), Kind::ReportPage)];
        files.into_iter().filter_map(|(path, kind)| Some((path?, kind))).collect()
    }

    /// Checks that the result files, and the flow to be saved, can all be written.
    pub fn claim(&self, flow: Option<&Path>) -> Result<(), Failure> {
        let mut files = self.files();
        files.extend(flow.map(|path| (path.to_owned(), Kind::Flow)));
        apart(files.iter().map(|(path, _)| path.as_path()))?;
        files.iter().try_for_each(|(path, kind)| claim(path, *kind, self.force))
    }

    /// Overwrites an earlier command's results when this one ran nothing, so that they are not mistaken for its own.
    pub fn withdraw(&self, not_run: &Results) {
        for (path, kind) in self.files().iter().filter(|(path, kind)| !is_stream(path) && kind.is_own(path)) {
            let _ = write(path, not_run.document(*kind));
        }
    }

    /// Writes every output, even if some fail, and returns the failures.
    pub fn deliver(&self, mut results: Results) -> Vec<Failure> {
        let written: Vec<_> = self.files().iter().map(|(path, kind)| write(path, results.document(*kind))).collect();
        if self.json {
            for step in results.runs.iter_mut().flat_map(|run| &mut run.record.steps) {
                (step.hinted, step.before, step.after) = (None, None, None);
            }
            print(&results.json());
        }
        written.into_iter().filter_map(Result::err).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ended(statuses: &[RunStatus]) -> Results {
        let record = |status| Record { ending: Some(Ending::new(status, "\u{9b}2J")), ..Record::default() };
        Results::new(statuses.iter().map(|status| RunResult { file: None, record: record(*status) }).collect())
    }

    #[test]
    fn a_failure_outranks_a_lost_browser_which_outranks_a_pass() {
        use RunStatus::*;
        assert_eq!(ended(&[Passed, CouldNotRun, Failed]).status, Failed);
        assert_eq!(ended(&[Passed, CouldNotRun]).status, CouldNotRun);
        assert_eq!(ended(&[Passed, Stopped]).status, Stopped);
    }

    #[test]
    fn a_command_that_ran_nothing_leaves_no_pass_and_touches_nobody_elses_file() {
        let folder = tempfile::tempdir().unwrap();
        let (junit, page) = (folder.path().join("junit.xml"), folder.path().join(REPORT_PAGE));
        let outputs = Outputs { report: Some(folder.path().into()), junit: Some(junit.clone()), ..Outputs::default() };
        assert_eq!(outputs.deliver(ended(&[RunStatus::Passed])), []);
        std::fs::write(&page, "mine").unwrap();
        outputs.withdraw(&Results::not_run(&outputs.claim(None).unwrap_err()));
        assert!(std::fs::read_to_string(junit).unwrap().contains(r#"errors="1""#));
        assert!(std::fs::read_to_string(folder.path().join(REPORT_DATA)).unwrap().contains("could_not_run"));
        assert_eq!(std::fs::read_to_string(page).unwrap(), "mine");
    }

    #[test]
    fn json_is_inert_and_loses_nothing() {
        let results = ended(&[RunStatus::Failed]);
        assert!(!results.json().contains('\u{9b}'));
        assert_eq!(Results::parse(results.json().as_bytes()), Ok(results));
    }

    #[test]
    fn the_first_version_is_still_read() {
        let results = Results::parse(include_bytes!("../../../tests/samples/results-v1.json")).unwrap();
        assert_eq!(results.tally(), "2 flows: 1 passed, 1 failed");
    }

    #[test]
    fn a_later_version_is_refused() {
        let later = br#"{"version": 2, "status": "passed", "runs": []}"#;
        assert!(Results::parse(later).unwrap_err().contains("version 2"));
    }
}
