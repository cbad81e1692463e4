//! One step: what it is to do, and how it went. Flows, the agent and outside callers differ only in who makes these.

use std::rc::Rc;

use futures::future::LocalBoxFuture;

use super::DEFAULT_TIMEOUT;
use super::trail::Late;
use crate::Millis;
use crate::language::{Action, Expectation};
use crate::log::StepStatus;
use crate::page::{DialogAnswer, Element};
use crate::verify::{Departure, Receipt, Verdict};

/// A caller's own code, standing in for an action. The error is what it threw.
pub type Callback = Rc<dyn Fn() -> LocalBoxFuture<'static, Result<(), String>>>;

#[derive(Clone)]
pub enum Doing {
    /// The step only checks.
    Nothing,
    Action(Action),
    Callback(Callback),
    /// The action was sent in the page before, and is only judged.
    Departed(Box<Departure>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Author {
    /// Steps that the user wrote are already approved.
    User,
    /// `risky` is the model's own flag.
    Model { risky: bool },
    /// An outside AI.
    Caller,
}

#[derive(Clone)]
pub struct Plan {
    pub doing: Doing,
    pub expect: Vec<Expectation>,
    pub author: Author,
    /// As in a flow: waits for a missing, covered or disabled target, and may retry.
    pub patient: bool,
    pub optional: bool,
    pub timeout: Millis,
    /// Set only if the step itself sets it.
    pub retries: Option<u32>,
    /// What the next step will answer to a native dialog.
    pub next_answer: Option<DialogAnswer>,
    /// No later step would notice if the page took this one back, so its timers are waited for longer.
    pub last: bool,
    /// Parts of messages, exceptions and addresses that are known to be harmless.
    pub ignore: Vec<String>,
}

impl Plan {
    pub fn new(doing: Doing, author: Author) -> Self {
        Plan {
            doing,
            expect: vec![],
            author,
            patient: false,
            optional: false,
            timeout: DEFAULT_TIMEOUT,
            retries: None,
            next_answer: None,
            last: false,
            ignore: vec![],
        }
    }

    pub fn action(&self) -> Option<&Action> {
        if let Doing::Action(action) = &self.doing { Some(action) } else { None }
    }

    pub(super) fn answers_dialog(&self) -> bool {
        matches!(self.action(), Some(Action::AnswerDialog(_)))
    }

    /// Which late faults of earlier actions stop this step.
    pub(super) fn late(&self) -> Late {
        if self.patient { Late::All } else { Late::WritesOnly }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Done {
    pub status: StepStatus,
    pub explanation: String,
    /// None if the step only checks.
    pub receipt: Option<Receipt>,
    pub verdicts: Vec<Verdict>,
    /// What the target turned out to be.
    pub target: Option<Element>,
}
