//! The agent's steps so far: what the model is told of them, and whether they allow `done`.

use crate::guard::{ActionIdentity, UncertainAction};
use crate::log::StepStatus;
use crate::page::words;
use crate::rules::Rule;
use crate::step::{LateFailure, StepResult};
use crate::verify::{CheckResult, Finding, Verdict, WriteResult};

/// How many steps the model is reminded of. What it needs for longer goes into its notes.
const WINDOW: usize = 8;
/// The final check trusts no notes, so it is shown this many steps with their results, and then this many more without.
const CHECKED: usize = 30;
const CHECKED_BRIEFLY: usize = 200;
/// How many characters of what steps have read go into one request.
const READINGS_LENGTH: usize = 20_000;

#[derive(Default)]
pub(super) struct PastStep {
    /// Its index in the log, if it acted.
    pub index: Option<u32>,
    pub sentence: String,
    /// Unlike `sentence`, this keeps the hint of an element that has no name.
    pub sentence_for_model: Option<String>,
    pub result: String,
    pub failed: bool,
    /// The page's own evidence says that it failed, so `done` cannot follow it.
    pub blocks_done: bool,
    /// The page's own evidence says that it passed.
    pub verified: bool,
    /// One of its writes was not accepted. `done` is then refused until a later step `recovers`.
    pub lost_write: bool,
    /// It made a write that was accepted, or it was a check that held.
    pub recovers: bool,
    /// The model has yet to give its verdict.
    pub open_to_review: bool,
    pub expects: Option<String>,
    /// A summary of its receipt.
    pub changes: String,
    /// What it read, found or collected, as the model is shown it.
    pub read: Option<String>,
    /// Set if it left a trace. It is handed to the guards if the step turns out to have failed.
    pub repeat_risk: Option<UncertainAction>,
    pub identity: Option<ActionIdentity>,
}

impl PastStep {
    pub fn failure(sentence: &str, result: &str) -> Self {
        PastStep { sentence: sentence.to_owned(), result: result.to_owned(), failed: true, ..PastStep::default() }
    }

    pub fn from_result(sentence: String, outcome: &StepResult) -> Self {
        let failed = outcome.status != StepStatus::Passed;
        let mut changes = vec![];
        if let Some(receipt) = &outcome.receipt {
            changes.extend(receipt.value.iter().map(|value| format!("value {}", words::quoted(value, 200))));
            changes.extend(receipt.dialogs.iter().map(|dialog| dialog.label()));
            changes.extend(receipt.facts());
            changes
                .extend(receipt.appeared.iter().take(5).map(|text| format!("appeared {}", words::quoted(text, 100))));
        }
        PastStep {
            sentence,
            result: outcome.explanation.clone(),
            failed,
            blocks_done: failed,
            verified: !failed,
            lost_write: outcome.receipt.as_ref().is_some_and(|receipt| has_lost_write(&receipt.findings)),
            recovers: !failed
                && outcome
                    .receipt
                    .as_ref()
                    .is_none_or(|receipt| receipt.writes.iter().any(|write| write.result == WriteResult::Accepted)),
            open_to_review: outcome.receipt.is_some(),
            changes: changes.join("; "),
            ..PastStep::default()
        }
    }

    fn line(&self, limit: usize) -> String {
        let status = if self.failed { "FAILED" } else { "passed" };
        let sentence = self.sentence_for_model.as_ref().unwrap_or(&self.sentence);
        format!("{}: {status}, {}", words::clip(sentence, 160), words::clip(&self.result, limit))
    }
}

fn has_lost_write(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| matches!(finding.rule, Rule::WriteRejected | Rule::WriteUnknown | Rule::WriteBounced))
}

#[derive(Default)]
pub(super) struct History {
    steps: Vec<PastStep>,
    /// Where the steps of the last reply begin.
    turn_start: usize,
    /// What that reply's later steps were, and why they were not taken.
    dropped: Option<String>,
}

impl History {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn push(&mut self, past: PastStep) {
        self.steps.push(past);
    }

    pub fn start_turn(&mut self) {
        (self.turn_start, self.dropped) = (self.len(), None);
    }

    pub fn note_dropped(&mut self, dropped: String) {
        self.dropped = Some(dropped);
    }

    /// It always holds all steps of the last reply, and all that they read.
    pub fn window(&self) -> Vec<String> {
        [self.latest(WINDOW.max(self.len() - self.turn_start)), self.readings(self.turn_start)].concat()
    }

    /// What was read may be the only evidence for the answer, as with the cheapest item of a long list.
    pub fn for_final_check(&self) -> Vec<String> {
        let earlier = self.steps.iter().zip(1..).take(self.len().saturating_sub(CHECKED));
        let brief = |(step, number): (&PastStep, usize)| {
            format!("{number}. {}{}", words::clip(&step.sentence, 100), if step.failed { ": FAILED" } else { "" })
        };
        let earlier = earlier.skip(self.len().saturating_sub(CHECKED + CHECKED_BRIEFLY)).map(brief);
        earlier.chain(self.latest(CHECKED)).chain(self.readings(0)).collect()
    }

    /// What the steps from `start` on have read. If that is too long, the earliest is left out.
    fn readings(&self, start: usize) -> Vec<String> {
        let mut room = READINGS_LENGTH;
        let reading = |(at, step): (usize, &PastStep)| {
            let text = step.read.as_ref()?;
            let left = room.checked_sub(text.chars().count());
            room = left.unwrap_or(0);
            Some(format!("Step {} read:\n{}", at + 1, if left.is_some() { text } else { "(too much to show at once)" }))
        };
        let latest: Vec<_> =
            self.steps.iter().enumerate().skip(start).rev().filter_map(reading).take(CHECKED).collect();
        latest.into_iter().rev().collect()
    }

    /// The latest steps, a line each, and the last in full.
    fn latest(&self, count: usize) -> Vec<String> {
        let numbered = self.steps.iter().zip(1..).skip(self.len().saturating_sub(count));
        let line = |(step, number): (&PastStep, usize)| {
            format!("{number}. {}", step.line(if number == self.len() { 600 } else { 120 }))
        };
        let mut lines: Vec<String> = numbered.map(line).collect();
        if let Some(last) = self.steps.last() {
            lines.extend(last.expects.iter().map(|expects| format!("You expected: {expects}")));
            let has_changes = last.read.is_none() && !last.changes.is_empty();
            lines.extend(has_changes.then(|| format!("What changed: {}", words::clip(&last.changes, 600))));
        }
        lines.extend(self.dropped.iter().map(|dropped| format!("Then {dropped}")));
        lines
    }

    /// Takes the model's verdict on the last step, and gives it back if it counts. A failed receipt outranks it.
    pub fn review(&mut self, verdict: Verdict) -> Option<Verdict> {
        let last = self.steps.last_mut().filter(|last| last.open_to_review && !last.failed)?;
        last.open_to_review = false;
        if verdict.ruling == CheckResult::Fail {
            (last.failed, last.result) = (true, format!("as the model saw it: {}", verdict.explanation));
        }
        Some(Verdict {
            expectation: last.expects.clone().unwrap_or_else(|| "the step did what was meant".into()),
            ..verdict
        })
    }

    /// Fails a step that had passed. If it came before this objective, it is added to the history.
    pub fn fail_late(&mut self, late: &LateFailure) {
        let index = self.steps.iter().position(|past| past.index == Some(late.step));
        let lost_write = has_lost_write(&late.findings);
        let Some(index) = index else {
            return self.push(PastStep {
                lost_write,
                blocks_done: true,
                ..PastStep::failure(&late.sentence, &late.explanation)
            });
        };
        let past = &mut self.steps[index];
        (past.failed, past.blocks_done, past.verified, past.recovers) = (true, true, false, false);
        (past.result, past.lost_write) = (late.explanation.clone(), lost_write);
        // What it sent late was not in its receipt.
        past.repeat_risk = past.repeat_risk.take().or(past
            .identity
            .clone()
            .filter(|_| lost_write)
            .map(|identity| UncertainAction { identity, was_rejected: false }));
    }

    /// The index in the log of the last step, if it acted.
    pub fn last_step(&self) -> Option<u32> {
        self.steps.last()?.index
    }

    /// The actions that have turned out to have failed, yet left a trace.
    pub fn take_repeat_risks(&mut self) -> impl Iterator<Item = UncertainAction> {
        self.steps.iter_mut().filter(|step| step.failed).filter_map(|step| step.repeat_risk.take())
    }

    /// Why the objective cannot be met yet, if the steps say so.
    pub fn undone(&self) -> Option<&'static str> {
        let since = |passed: fn(&PastStep) -> bool| self.steps.iter().rev().take_while(move |step| !passed(step));
        if since(|step| step.verified).any(|step| step.blocks_done) {
            return Some("no step has passed since one failed");
        }
        let is_lost = since(|step| step.recovers).any(|step| step.lost_write);
        is_lost.then_some("a write was not accepted, and no later write or `expect` step has made that good")
    }

    pub fn two_failures(&self) -> Option<String> {
        let [.., first, second] = self.steps.as_slice() else { return None };
        let tell = |step: &PastStep| format!("{}: {}", step.sentence, step.result.trim_end_matches('.'));
        (first.failed && second.failed)
            .then(|| format!("Stopped after two failures in a row. First, {}. Then, {}", tell(first), tell(second)))
    }
}
