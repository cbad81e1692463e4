//! What a client gives the executor, and what it gets back.

use std::rc::Rc;

use futures::future::LocalBoxFuture;

use super::DEFAULT_TIMEOUT;
use crate::Millis;
use crate::language::{Action, Expectation};
use crate::log::{Proof, StepStatus, Table};
use crate::page::{DialogAnswer, Element, PageStatus};
use crate::verify::{CheckResult, Departure, Outcome, Receipt, Verdict};

/// A caller's own code, used in place of an action. The error is what it threw.
pub type Callback = Rc<dyn Fn() -> LocalBoxFuture<'static, Result<(), String>>>;

#[derive(Clone)]
pub enum StepKind {
    /// The step only checks its expectations.
    Check,
    Action(Action),
    Callback(Callback),
    /// The action was sent in the previous page, so it is only verified.
    Resumed(Box<Departure>),
}

/// Who chose a step. This decides what needs the user's approval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Author {
    /// A step that the user wrote needs no approval.
    User,
    /// `risky` is the model's own flag.
    Model { risky: bool },
    /// An outside AI.
    Caller,
}

/// Everything that differs between the executor's clients.
#[derive(Clone, Copy)]
pub struct StepPolicy {
    pub author: Author,
    /// Wait until the timeout for a missing, covered or disabled target, and for a sign that the action worked.
    pub auto_wait: bool,
    /// Send the action again if it left no trace. `retry.rs` has the rule.
    pub retry: bool,
    /// Ask the model for a target that is not found.
    pub heal: bool,
    /// With page input, an answer to a dialog that is not open is saved for the next action.
    pub arm_dialog_answers: bool,
    /// Log the page's address and state before acting.
    pub log_state: bool,
    /// Which late failures of earlier actions stop this step.
    pub late_checks: LateChecks,
}

/// Which late failures are looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum LateChecks {
    All,
    /// Those of the actions before the latest.
    Earlier,
    /// Failed writes but no error messages, for a client that sees the messages itself.
    WritesOnly,
}

impl StepPolicy {
    /// For steps that were written in advance, with nobody to look at the page between them.
    pub fn scripted(author: Author) -> Self {
        StepPolicy {
            author,
            auto_wait: true,
            retry: true,
            heal: false,
            arm_dialog_answers: false,
            log_state: true,
            late_checks: LateChecks::All,
        }
    }

    /// For a client that looks at the page after each step, and so wants to hear of an obstacle at once.
    pub fn interactive(author: Author) -> Self {
        StepPolicy {
            author,
            auto_wait: false,
            retry: false,
            heal: false,
            arm_dialog_answers: true,
            log_state: false,
            late_checks: LateChecks::WritesOnly,
        }
    }
}

#[derive(Clone)]
pub struct Step {
    pub kind: StepKind,
    pub expect: Vec<Expectation>,
    pub policy: StepPolicy,
    /// The step is skipped if its target does not appear.
    pub optional: bool,
    pub timeout: Millis,
    /// Set only if the step's author set it.
    pub retries: Option<u32>,
    /// How the next step answers a native dialog.
    pub next_answer: Option<DialogAnswer>,
    /// No later step would notice if the page undid this one, so its timers are waited for longer.
    pub last: bool,
    /// Its expectations choose a branch, so they are judged once the page has settled, and not waited for.
    pub is_condition: bool,
    /// Parts of messages, exceptions and addresses that are known to be harmless.
    pub ignore: Vec<String>,
}

impl Step {
    pub fn new(kind: StepKind, policy: StepPolicy) -> Self {
        Step {
            kind,
            expect: vec![],
            policy,
            optional: false,
            timeout: DEFAULT_TIMEOUT,
            retries: None,
            next_answer: None,
            last: false,
            is_condition: false,
            ignore: vec![],
        }
    }

    pub fn action(&self) -> Option<&Action> {
        if let StepKind::Action(action) = &self.kind { Some(action) } else { None }
    }

    pub(super) fn answers_dialog(&self) -> bool {
        matches!(self.action(), Some(Action::AnswerDialog(_)))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepResult {
    pub status: StepStatus,
    pub explanation: String,
    /// None if the step only checks.
    pub receipt: Option<Receipt>,
    pub verdicts: Vec<Verdict>,
    /// The element that the target turned out to be.
    pub target: Option<Element>,
    /// The rows that `collect` added.
    pub collected: Option<Table>,
    /// How far the step is proved, if it was an objective.
    pub proof: Option<Proof>,
    /// The page had not settled when the step was judged.
    pub was_still_loading: bool,
}

impl StepResult {
    /// The result of a step that sent nothing.
    pub fn unsent(status: StepStatus, outcome: Outcome, reason: &str, page: &PageStatus) -> Self {
        let receipt = Some(Receipt::unsent(outcome, reason.to_owned(), page));
        StepResult { status, explanation: reason.to_owned(), receipt, ..StepResult::default() }
    }

    /// For a condition: whether it holds. None if that cannot be told.
    pub fn truth(&self) -> Option<bool> {
        let has = |ruling| self.verdicts.iter().any(|verdict| verdict.ruling == ruling);
        match self.status {
            StepStatus::Passed => Some(true),
            StepStatus::Failed if has(CheckResult::Fail) && !self.was_still_loading => Some(false),
            _ => None,
        }
    }

    pub fn passed(&self) -> bool {
        self.status == StepStatus::Passed
    }
}
