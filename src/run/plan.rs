//! One step: what it is to do, and how it went. Flows, the agent and outside callers differ only in who makes these.

use std::rc::Rc;

use futures::future::LocalBoxFuture;

use super::{DEFAULT_TIMEOUT, StepStatus};
use crate::Millis;
use crate::language::{Action, Expectation};
use crate::page::{DialogAnswer, Element};
use crate::verify::{Receipt, Verdict};

/// A caller's own code, standing in for an action. The error is what it threw.
pub type Callback = Rc<dyn Fn() -> LocalBoxFuture<'static, Result<(), String>>>;

#[derive(Clone)]
pub enum Doing {
    /// The step only checks.
    Nothing,
    Action(Action),
    Callback(Callback),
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
        }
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
