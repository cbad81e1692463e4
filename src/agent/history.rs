//! What the agent has done toward one objective, and what follows from that.

use crate::guard::{Doubt, Gesture};
use crate::log::StepStatus;
use crate::page::words;
use crate::rules::Rule;
use crate::run::Done;
use crate::run::trail::Overturned;
use crate::verify::{Finding, Ruling, Verdict, WriteResult};

/// How many steps the model is reminded of. What it needs for longer goes into its notes.
const WINDOW: usize = 8;
/// The final check trusts no notes, so it is shown as many steps as a run takes by default.
const CHECKED: usize = 30;
/// How much the model is shown of what it has just read.
const LONGEST_READING: usize = 2000;

#[derive(Default)]
pub(super) struct Taken {
    /// Its place in the log, if it acted.
    pub step: Option<u32>,
    pub sentence: String,
    /// The sentence in the model's own terms, where the user's would not tell it what it did.
    pub reminder: Option<String>,
    pub result: String,
    pub failed: bool,
    /// The page's own evidence says that it failed, so `done` cannot follow it.
    pub leaves_undone: bool,
    /// The page's own evidence says that it passed.
    pub verified: bool,
    /// A write of its was not accepted. No step mends that but a later write, or a check of what was stored.
    pub lost_write: bool,
    /// It made a write that was accepted, or it was a check that held.
    pub mends: bool,
    /// The model has yet to give its verdict.
    pub open_to_review: bool,
    pub expects: Option<String>,
    /// What its receipt told.
    pub changes: String,
    /// What a `read` step read.
    pub reading: Option<String>,
    /// Set if it left a trace, until it is known to have failed.
    pub doubt: Option<Doubt>,
    pub gesture: Option<Gesture>,
}

impl Taken {
    pub fn failure(sentence: &str, result: &str) -> Self {
        Taken { sentence: sentence.to_owned(), result: result.to_owned(), failed: true, ..Taken::default() }
    }

    pub fn step(sentence: String, done: &Done) -> Self {
        let failed = done.status != StepStatus::Passed;
        let mut changes = vec![];
        if let Some(receipt) = &done.receipt {
            changes.extend(receipt.value.iter().map(|value| format!("value {}", words::quoted(value, 200))));
            changes.extend(receipt.dialogs.iter().map(|dialog| dialog.label()));
            changes.extend(receipt.facts());
            changes
                .extend(receipt.appeared.iter().take(5).map(|text| format!("appeared {}", words::quoted(text, 100))));
        }
        Taken {
            sentence,
            result: done.explanation.clone(),
            failed,
            leaves_undone: failed,
            verified: !failed,
            lost_write: done.receipt.as_ref().is_some_and(|receipt| has_lost_write(&receipt.findings)),
            mends: !failed
                && done
                    .receipt
                    .as_ref()
                    .is_none_or(|receipt| receipt.writes.iter().any(|write| write.result == WriteResult::Accepted)),
            open_to_review: done.receipt.is_some(),
            changes: changes.join("; "),
            ..Taken::default()
        }
    }

    fn line(&self, limit: usize) -> String {
        let status = if self.failed { "FAILED" } else { "passed" };
        let sentence = self.reminder.as_ref().unwrap_or(&self.sentence);
        format!("{}: {status}, {}", words::clip(sentence, 160), words::clip(&self.result, limit))
    }
}

fn has_lost_write(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| matches!(finding.rule, Rule::WriteRejected | Rule::WriteUnknown | Rule::WriteBounced))
}

#[derive(Default)]
pub(super) struct History {
    steps: Vec<Taken>,
}

impl History {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn push(&mut self, taken: Taken) {
        self.steps.push(taken);
    }

    pub fn window(&self) -> Vec<String> {
        self.latest(WINDOW)
    }

    pub fn for_final_check(&self) -> Vec<String> {
        // What was read may be all that shows the answer to be right, as with the cheapest of a long list.
        let earlier = self.steps.iter().zip(1..self.len()).rev().find_map(|(step, number)| {
            Some(format!("Step {number} read: {}", words::quoted(step.reading.as_ref()?, LONGEST_READING)))
        });
        self.latest(CHECKED).into_iter().chain(earlier).collect()
    }

    /// The latest steps, a line each, and the last in full.
    fn latest(&self, count: usize) -> Vec<String> {
        let numbered = self.steps.iter().zip(1..).skip(self.len().saturating_sub(count));
        let line = |(step, number): (&Taken, usize)| {
            format!("{number}. {}", step.line(if number == self.len() { 600 } else { 120 }))
        };
        let mut lines: Vec<String> = numbered.map(line).collect();
        if let Some(last) = self.steps.last() {
            lines.extend(last.expects.iter().map(|expects| format!("You expected: {expects}")));
            lines.extend(match &last.reading {
                Some(text) => Some(format!("It reads: {}", words::quoted(text, LONGEST_READING))),
                None => {
                    (!last.changes.is_empty()).then(|| format!("What changed: {}", words::clip(&last.changes, 600)))
                }
            });
        }
        lines
    }

    /// Takes the model's verdict on the last step, and gives it back if it counts. A failed receipt outranks it.
    pub fn review(&mut self, verdict: Verdict) -> Option<Verdict> {
        let last = self.steps.last_mut().filter(|last| last.open_to_review && !last.failed)?;
        last.open_to_review = false;
        if verdict.ruling == Ruling::Fail {
            (last.failed, last.result) = (true, format!("as the model saw it: {}", verdict.explanation));
        }
        Some(Verdict {
            expectation: last.expects.clone().unwrap_or_else(|| "the step did what was meant".into()),
            ..verdict
        })
    }

    /// Fails a step that had passed. One from before this objective is added to it.
    pub fn overturn(&mut self, late: &Overturned) {
        let index = self.steps.iter().position(|taken| taken.step == Some(late.step));
        let lost_write = has_lost_write(&late.findings);
        let Some(index) = index else {
            return self.push(Taken {
                lost_write,
                leaves_undone: true,
                ..Taken::failure(&late.sentence, &late.explanation)
            });
        };
        let taken = &mut self.steps[index];
        (taken.failed, taken.leaves_undone, taken.verified, taken.mends) = (true, true, false, false);
        (taken.result, taken.lost_write) = (late.explanation.clone(), lost_write);
        // What it sent late was not in its receipt.
        taken.doubt = taken.doubt.take().or(taken
            .gesture
            .clone()
            .filter(|_| lost_write)
            .map(|gesture| Doubt { gesture, turned_down: false }));
    }

    /// The place in the log of the last step, if it acted.
    pub fn last_step(&self) -> Option<u32> {
        self.steps.last()?.step
    }

    /// The actions that have turned out to have failed, yet left a trace.
    pub fn new_doubts(&mut self) -> impl Iterator<Item = Doubt> {
        self.steps.iter_mut().filter(|step| step.failed).filter_map(|step| step.doubt.take())
    }

    /// Why the objective cannot be met yet, if the steps say so.
    pub fn undone(&self) -> Option<&'static str> {
        let since = |passed: fn(&Taken) -> bool| self.steps.iter().rev().take_while(move |step| !passed(step));
        if since(|step| step.verified).any(|step| step.leaves_undone) {
            return Some("no step has passed since one failed");
        }
        let is_lost = since(|step| step.mends).any(|step| step.lost_write);
        is_lost.then_some("a write was not accepted, and no later write or `expect` step has made that good")
    }

    pub fn two_failures(&self) -> Option<String> {
        let [.., first, second] = self.steps.as_slice() else { return None };
        let tell = |step: &Taken| format!("{}: {}", step.sentence, step.result.trim_end_matches('.'));
        (first.failed && second.failed)
            .then(|| format!("Stopped after two failures in a row. First, {}. Then, {}", tell(first), tell(second)))
    }
}
