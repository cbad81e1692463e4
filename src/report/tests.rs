//! Tests what a report shows, and that it escapes text.

use super::*;
use crate::log::{Ending, StepRecord, Wait};
use crate::page::Image;
use crate::verify::{Receipt, Verdict};

/// A failed run in which every text field is `text` applied to the field's name.
fn failed(text: impl Fn(&str) -> String) -> Record {
    let receipt = Receipt {
        url: text("address"),
        appeared: vec![text("new text")],
        errors: vec![text("error")],
        failed_requests: vec![text("request")],
        console_errors: vec![text("console")],
        ..Receipt::default()
    };
    let step = StepRecord {
        sentence: text("sentence"),
        name: Some(text("name")),
        status: StepStatus::Failed,
        explanation: text("explanation"),
        waits: vec![Wait { reason: text("wait"), ..Wait::default() }],
        receipt: Some(receipt),
        verdicts: vec![Verdict {
            expectation: text("expectation"),
            explanation: text("verdict"),
            ..Verdict::default()
        }],
        before: Some(Image { media_type: "image/png".into(), base64: text("AAAA"), ..Image::default() }),
        after: Some(Image { media_type: text("image/png"), base64: "BBBB".into(), ..Image::default() }),
        ..StepRecord::default()
    };
    let ending = Some(Ending::new(RunStatus::Failed, text("summary")));
    Record { title: text("title"), steps: vec![step], ending, ..Record::default() }
}

#[test]
fn a_failed_step_is_open_with_all_its_evidence() {
    let page = html(&[failed(str::to_owned).into()]);
    let (_, step) = page.split_once(r#"class="step" open>"#).unwrap();
    for evidence in
        ["sentence", "explanation", "expectation", "verdict", "error", "request", "console", "new text", "wait"]
    {
        assert!(step.contains(&format!(">{evidence}")), "{evidence}");
    }
    assert!(step.contains("base64,AAAA") && step.contains("base64,BBBB"));
}

#[test]
fn markup_and_escapes_stay_text() {
    let page = html(&[failed(|_| "\"><script>\u{1b}[31m".to_owned()), Record::default()].map(RunResult::from));
    assert!(page.contains("&lt;script&gt;"));
    assert!(!page.contains("<script") && !page.contains("<img") && !page.contains('\u{1b}'));
}

#[test]
fn a_run_that_never_ended_is_no_pass_and_comes_first() {
    let passed = Record { ending: Some(Ending::new(RunStatus::Passed, "")), ..Record::default() };
    let page = html(&[passed, Record::default()].map(RunResult::from));
    assert!(page.contains("<h1>1 of 2 runs did not pass</h1>"));
    assert!(page.find(r#"id="run-2""#) < page.find(r#"id="run-1""#));
}

#[test]
fn times_are_in_utc() {
    assert_eq!([0, 1_709_251_140_000].map(utc), ["1970-01-01 00:00 UTC", "2024-02-29 23:59 UTC"]);
}

#[test]
fn a_suite_is_grouped_by_flow_counts_runs_and_names_the_flaky_and_the_slow() {
    let run = |file: &str, row, status, took| {
        let record = Record { title: file.into(), took, ending: Some(Ending::new(status, "why")), ..Record::default() };
        RunResult { file: Some(file.into()), row, record }
    };
    let (passed, failed) = (RunStatus::Passed, RunStatus::Failed);
    let page = html(&[
        run("a", None, passed, 9000),
        run("b", Some(2), passed, 1),
        run("b", Some(3), failed, 1),
        run("c", None, passed, 1),
        run("c", None, failed, 1),
    ]);
    let places = [
        "Runs passed</dt><dd>3",
        "Row 3",
        "Row 2",
        "Run 2",
        "Run 1",
        "<span>a</span>",
        "c failed 1 of 2 runs",
        "a took 9",
    ];
    assert!(places.map(|text| page.find(text).expect(text)).is_sorted(), "{page}");
    assert_eq!(page.matches(">Flaky<").count(), 1);
}
