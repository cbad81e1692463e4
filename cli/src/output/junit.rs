//! JUnit XML: a test case for each run, with its steps as the case's output.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use surefoot::log::{RunStatus, StepStatus};

use super::progress::transcript;
use super::results::Results;
use super::{escape, one_line};
use surefoot::log::RunResult;

pub fn xml(results: &Results) -> String {
    let time = Duration::from_millis(results.runs.iter().fold(0, |sum, run| run.record.took.saturating_add(sum)));
    let mut suite = TestSuite::new("surefoot");
    suite.set_time(time).add_test_cases(results.runs.iter().map(case));
    let mut report = Report::new("surefoot");
    report.set_time(time).add_test_suite(suite);
    report.to_string().unwrap_or_default()
}

fn case(run: &RunResult) -> TestCase {
    let mut summary = run.record.ending.as_ref().map(|ending| ending.summary.clone()).unwrap_or_default();
    // CI shows only the message, and whoever reruns the flow must know that an action may have happened.
    if let Some(step) = run.record.steps.iter().rfind(|step| step.status == StepStatus::Interrupted && step.sends > 0) {
        summary = format!("{}. In {}: {}", summary.trim_end_matches('.'), step.sentence, step.explanation);
    }
    let mut status = match run.status() {
        RunStatus::Passed => TestCaseStatus::success(),
        RunStatus::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        // Not "skipped", which CI shows as green.
        RunStatus::CouldNotRun | RunStatus::Stopped => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_message(one_line(&summary)).set_description(escape(&summary));
    if !run.record.proved.is_empty() {
        status.set_description(super::faults::text(&run.record));
    }
    let mut case = TestCase::new(one_line(&run.title()), status);
    case.set_classname(one_line(run.file.as_deref().unwrap_or("surefoot")));
    case.set_time(Duration::from_millis(run.record.took)).set_system_out(transcript(&run.record));
    case.extra.extend(run.file.as_deref().map(|file| ("file".into(), one_line(file).into())));
    // A step of an included file has its line in that file, not in this one.
    let failed = run.record.steps.iter().find(|step| step.status == StepStatus::Failed && step.depth == 0);
    let place = failed.and_then(|step| step.place.as_ref()).filter(|place| Some(&place.file) == run.file.as_ref());
    case.extra.insert("line".into(), place.map_or(1, |place| place.line).to_string().into());
    case
}

#[cfg(test)]
mod tests {
    use surefoot::log::{Ending, Record};

    use super::*;

    #[test]
    fn a_failure_has_its_file_and_line() {
        let place = Some(surefoot::flow::SourceLocation { file: "a.yaml".into(), line: 7, column: 5 });
        let steps = vec![surefoot::log::StepRecord { status: StepStatus::Failed, place, ..Default::default() }];
        let run = RunResult { row: None, file: Some("a.yaml".into()), record: Record { steps, ..Record::default() } };
        let xml = xml(&Results::new(vec![run]));
        assert!(xml.contains(r#"classname="a.yaml""#) && xml.contains(r#"line="7""#), "{xml}");
    }

    #[test]
    fn counts_each_kind_and_keeps_page_text_as_text() {
        let run = |status| {
            let ending = Some(Ending::new(status, "saw <b>\u{1b}[31m\0\u{ffff}]]>"));
            RunResult {
                row: None,
                file: Some("a.yaml".into()),
                record: Record { title: "A & B".into(), ending, ..Record::default() },
            }
        };
        let statuses = [RunStatus::Passed, RunStatus::Failed, RunStatus::CouldNotRun, RunStatus::Stopped];
        let xml = xml(&Results::new(statuses.map(run).into()));
        for part in [r#"tests="4""#, r#"failures="1""#, r#"errors="2""#, "A &amp; B", "&lt;b&gt;", r#"file="a.yaml""#] {
            assert!(xml.contains(part), "{part} is not in {xml}");
        }
        assert!(!xml.contains(['\u{1b}', '\0', '\u{ffff}']));
    }
}
