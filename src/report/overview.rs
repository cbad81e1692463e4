//! The top of a suite's report: its flows with their runs, and the flaky and the slow.

use super::markup::Html;
use super::status;
use crate::log::{RunResult, RunStatus, flaky};
use crate::page::words::{clip, count, duration};

const SLOWEST: usize = 3;
/// A run is slow if it takes this many times as long as the median one.
const SLOW_FACTOR: u64 = 2;
const SLOW_FROM: u64 = 5000;

/// A run, and its number among all the runs.
pub(super) type Numbered<'a> = (usize, &'a RunResult);

/// The runs of each flow. What did not pass comes first, among flows and within each.
pub(super) fn by_flow(runs: &[RunResult]) -> Vec<Vec<Numbered<'_>>> {
    let mut numbered: Vec<Numbered> = (1..).zip(runs).collect();
    numbered.sort_by_key(|(_, run)| &run.file);
    let flows = numbered.chunk_by(|(_, one), (_, other)| one.file.is_some() && one.file == other.file);
    let mut flows: Vec<Vec<Numbered>> = flows.map(Vec::from).collect();
    let order = |(number, run): &Numbered| (run.status() == RunStatus::Passed, *number);
    flows.iter_mut().for_each(|flow| flow.sort_by_key(order));
    flows.sort_by_key(|flow| order(&flow[0]));
    flows
}

pub(super) fn notes(page: &mut Html, runs: &[RunResult]) {
    let mut by_time: Vec<&RunResult> = runs.iter().collect();
    by_time.sort_by_key(|run| std::cmp::Reverse(run.record.took));
    let median = by_time.get(runs.len() / 2).map_or(0, |run| run.record.took);
    let slow =
        by_time.iter().take(SLOWEST).filter(|run| run.record.took >= SLOW_FROM.max(median.saturating_mul(SLOW_FACTOR)));
    let slow = slow.map(|run| {
        ("Slow", format!("{} took {}; the median is {}", run.title(), duration(run.record.took), duration(median)))
    });
    page.nest(r#"div class="card""#, |page| {
        for (word, text) in flaky(runs).iter().map(|one| ("Flaky", one.to_string())).chain(slow) {
            page.nest(r#"p class="row note""#, |page| {
                page.badge(("unsure", word));
                page.text(r#"span class="grow""#, &text);
            });
        }
    });
}

pub(super) fn index(page: &mut Html, flows: &[Vec<Numbered>]) {
    page.nest(r#"nav class="card" aria-label="Runs""#, |page| {
        for flow in flows {
            let (_, first) = flow[0];
            if flow.len() == 1 {
                link(page, flow[0], &first.title());
                continue;
            }
            let passed = flow.iter().filter(|(_, run)| run.status() == RunStatus::Passed).count();
            page.nest(if passed < flow.len() { "details open" } else { "details" }, |page| {
                page.nest(r#"summary class="row""#, |page| {
                    page.badge(status(&first.record));
                    page.text(r#"span class="grow""#, &first.record.title);
                    page.text(r#"span class="muted""#, &format!("{passed} of {} runs passed", flow.len()));
                });
                page.nest(r#"div class="runs""#, |page| {
                    for (number, run) in flow {
                        let turn = || flow.iter().filter(|(other, _)| other <= number).count();
                        link(
                            page,
                            (*number, run),
                            &run.row.map_or_else(|| format!("Run {}", turn()), |row| format!("Row {row}")),
                        );
                    }
                });
            });
        }
    });
}

fn link(page: &mut Html, (number, run): Numbered, name: &str) {
    let record = &run.record;
    page.nest(&format!(r##"a class="row" href="#run-{number}""##), |page| {
        page.badge(status(record));
        page.nest(r#"span class="grow""#, |page| {
            page.text("span", name);
            let failure = record.ending.iter().filter(|ending| ending.status != RunStatus::Passed);
            failure.for_each(|ending| page.text(r#"span class="muted""#, &clip(&ending.summary, 200)));
        });
        let steps =
            Some(record.steps.len() as u64).filter(|steps| *steps > 0).map(|steps| count(steps, "step") + " · ");
        page.text(r#"span class="muted""#, &(steps.unwrap_or_default() + &duration(record.took)));
    });
}
