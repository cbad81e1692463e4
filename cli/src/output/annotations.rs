//! The lines that make GitHub show a failure at its line of the flow.

use std::path::Path;

use surefoot::log::{RunResult, RunStatus, StepStatus, flaky};

use super::escape;

/// GitHub shows no more than this of each kind for a step of a job.
const MOST: usize = 10;

/// `workspace` is the folder that GitHub's paths start from.
pub fn for_github(runs: &[RunResult], workspace: &Path) -> Vec<String> {
    let line = |kind: &str, run: &RunResult, message: &str| {
        let failed = run
            .record
            .steps
            .iter()
            .filter(|step| step.status == StepStatus::Failed)
            .find_map(|step| step.place.as_ref());
        let (file, line) = failed.map_or((run.file.as_ref(), 1), |place| (Some(&place.file), place.line));
        let path = file.and_then(|file| std::path::absolute(file).ok());
        let path = path.as_ref().map(|path| path.strip_prefix(workspace).unwrap_or(path).to_string_lossy());
        let place = path.map(|path| format!("file={},line={line},", property(&path))).unwrap_or_default();
        format!("::{kind} {place}title={}::{}", property(&run.title()), data(message))
    };
    let failures = runs.iter().filter_map(|run| {
        let ending = run
            .record
            .ending
            .as_ref()
            .filter(|ending| matches!(ending.status, RunStatus::Failed | RunStatus::CouldNotRun))?;
        Some(line("error", run, &ending.summary))
    });
    let flaky = flaky(runs).into_iter().map(|one| line("warning", one.first, &format!("Flaky: {one}")));
    failures.take(MOST).chain(flaky.take(MOST)).collect()
}

fn data(text: &str) -> String {
    escape(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use surefoot::flow::SourceLocation;
    use surefoot::log::{Ending, Record, StepRecord};

    use super::*;

    #[test]
    fn a_failure_is_one_line_at_its_step_whatever_the_page_said() {
        let place = Some(SourceLocation { file: "/repo/flows/_a,b.yaml".into(), line: 7, column: 5 });
        let steps = vec![StepRecord { status: StepStatus::Failed, place, ..Default::default() }];
        let ending = Some(Ending::new(RunStatus::Failed, "100%\n::add-mask::x"));
        let run = RunResult {
            row: Some(3),
            file: None,
            record: Record { title: "A::B".into(), steps, ending, ..Record::default() },
        };
        assert_eq!(
            for_github(&[run], Path::new("/repo")),
            ["::error file=flows/_a%2Cb.yaml,line=7,title=A%3A%3AB%2C row 3::100%25%0A::add-mask::x"]
        );
    }
}
