//! A report on finished runs: one HTML file that needs no script and loads nothing.

mod faults;
mod markup;
mod overview;
mod step;
#[cfg(test)]
mod tests;

use markup::Html;

use crate::log::{Record, RunResult, RunStatus, StepStatus};
use crate::page::words::{count, duration, utc};

const STYLE: &str = include_str!("report.css");
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// One self-contained page for these runs.
pub fn html(runs: &[RunResult]) -> String {
    let failed = runs.iter().filter(|run| run.status() != RunStatus::Passed).count();
    let headline = match (runs, failed) {
        ([only], _) => format!("{}: {}", status(&only.record).1, only.title()),
        ([], _) => "Nothing was run".to_owned(),
        (_, 0) => format!("All {} runs passed", runs.len()),
        _ => format!("{failed} of {} runs did not pass", runs.len()),
    };
    let mut page = Html::default();
    page.raw(r#"<!doctype html><html lang="en"><head><meta charset="utf-8">"#);
    page.raw(r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#);
    page.raw(&format!(r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}">"#));
    page.text("title", &format!("{headline} · Surefoot"));
    page.raw(&format!("<style>{STYLE}</style></head><body>"));
    page.nest("main", |page| {
        page.nest("header", |page| {
            let started = runs
                .iter()
                .map(|run| run.record.started)
                .filter(|at| *at > 0)
                .min()
                .map(|at| format!(" · {}", utc(at)));
            page.text(r#"p class="muted""#, &format!("Surefoot report{}", started.unwrap_or_default()));
            page.text("h1", &headline);
            totals(page, runs);
        });
        let flows = overview::by_flow(runs);
        if runs.len() > 1 {
            overview::index(page, &flows);
            overview::notes(page, runs);
        }
        let mut numbered = flows.concat();
        numbered.sort_by_key(|(_, run)| run.status() == RunStatus::Passed);
        numbered.iter().for_each(|(number, result)| run(page, *number, result, runs.len() > 1));
    });
    page.raw("</body></html>\n");
    page.finish()
}

/// The run's CSS class and label.
fn status(run: &Record) -> (&'static str, &'static str) {
    match run.ending.as_ref().map(|ending| ending.status) {
        Some(RunStatus::Passed) => ("passed", "Passed"),
        Some(RunStatus::Failed) => ("failed", "Failed"),
        Some(RunStatus::CouldNotRun) => ("failed", "Could not run"),
        Some(RunStatus::Stopped) => ("unsure", "Stopped"),
        None => ("unsure", "Unfinished"),
    }
}

fn totals(page: &mut Html, results: &[RunResult]) {
    let runs = || results.iter().map(|run| &run.record);
    let steps = || runs().flat_map(|run| &run.steps).filter(|step| step.depth == 0);
    let with = |status| steps().filter(|step| step.status == status).count().to_string();
    let sum = |of: fn(&Record) -> u64| runs().map(of).fold(0, u64::saturating_add);
    let passed = results.iter().filter(|run| run.status() == RunStatus::Passed).count();
    let always = match results.len() {
        1 => [("Steps passed", with(StepStatus::Passed)), ("Steps failed", with(StepStatus::Failed))],
        all => [("Runs passed", passed.to_string()), ("Did not pass", (all - passed).to_string())],
    };
    let if_any = [
        ("Steps skipped", with(StepStatus::Skipped)),
        ("Steps interrupted", with(StepStatus::Interrupted)),
        ("Steps healed", steps().filter(|step| step.healed.is_some()).count().to_string()),
    ];
    let costs =
        [("Time", duration(sum(|run| run.took))), ("Model calls", sum(|run| run.model_calls.into()).to_string())];
    let tokens = [("Tokens", sum(|run| run.usage.input_tokens.saturating_add(run.usage.output_tokens)).to_string())];
    let some = |(_, figure): &(&str, String)| figure != "0";
    page.nest(r#"dl class="totals""#, |page| {
        let figures = always.into_iter().chain(if_any.into_iter().filter(some)).chain(costs);
        for (label, figure) in figures.chain(tokens.into_iter().filter(some)) {
            page.nest("div", |page| {
                page.text("dt", label);
                page.text("dd", &figure);
            });
        }
    });
}

fn run(page: &mut Html, number: usize, result: &RunResult, needs_heading: bool) {
    let run = &result.record;
    let (class, _) = status(run);
    page.nest(&format!(r#"section id="run-{number}""#), |page| {
        if needs_heading {
            page.nest("h2", |page| {
                page.badge(status(run));
                page.text("span", &result.title());
            });
        }
        let last_failure =
            run.steps.iter().rposition(|step| matches!(step.status, StepStatus::Failed | StepStatus::Interrupted));
        page.nest(&format!(r#"div class="ending {class}""#), |page| {
            page.text("p", run.ending.as_ref().map_or("The run had not ended.", |ending| &ending.summary));
            if let Some(proof) = run.ending.as_ref().and_then(|ending| ending.proof) {
                page.text(r#"p class="muted""#, &proof.to_string());
            }
            if let Some(table) = &run.collected {
                page.text(r#"p class="muted""#, &format!("{} collected", count(table.rows.len() as u64, "row")));
            }
            if let Some(index) = last_failure.filter(|_| class != "passed") {
                page.text(&format!(r##"a href="#run-{number}-step-{index}""##), "Go to the step");
            }
        });
        faults::table(page, &run.proved);
        page.nest(r#"div class="card""#, |page| {
            let mut numbers: Vec<u32> = vec![];
            for (index, record) in run.steps.iter().enumerate() {
                // Steps nested in a flow's objective step are numbered 3.1, 3.2 and so on.
                numbers.resize(record.depth.min(4) as usize + 1, 0);
                numbers.last_mut().into_iter().for_each(|last| *last += 1);
                let label = numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(".");
                step::show(page, &format!("run-{number}-step-{index}"), &label, record);
            }
        });
    });
}
