//! A run: one job, carried out step by step through the ports, and told in one log.

mod agent;
mod consult;
mod control;
mod event;
mod guards;
pub(crate) mod journal;
mod keep;
mod options;
mod plan;
mod record;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use control::Control;
pub use event::*;
pub use options::*;
pub use plan::*;
pub use record::*;

use crate::language::Target;
use crate::locate::Use;
use crate::page::{Drawing, Element, Hints, Image, Observation, Pulse};
use crate::ports::{Ports, TabError};
use crate::verify::Outcome;
use crate::vision::ModelError;

/// Why a run cannot go on, as against a step that failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Tab(#[from] TabError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error("the journal could not be written, so the action was not sent: {0}. Free some storage and run again")]
    Journal(String),
}

/// Why a target cannot be acted on.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub outcome: Outcome,
    pub reason: String,
}

pub struct Run {
    pub ports: Ports,
    pub options: Options,
    control: Control,
    listener: Rc<dyn Fn(Entry)>,
    hints: Hints,
    /// The flow's variables, the user's, and what `read` has read.
    vars: BTreeMap<String, String>,
    guards: guards::Guards,
    journal: journal::Journal,
    counsel: consult::Counsel,
    keeper: keep::Keeper,
}

impl Run {
    pub fn new(ports: Ports, options: Options, control: Control, listener: Rc<dyn Fn(Entry)>) -> Self {
        todo!("lead")
    }

    /// Carries out the job from `RunStarted` to `RunEnded`, and releases the tab. It ends at once on Stop.
    pub async fn perform(mut self, job: Job) -> Ending {
        todo!("lead")
    }

    pub fn log(&self, event: Event) {
        todo!("lead")
    }

    /// Logs `StepStarted`. The caller ends the step with `end_step`.
    pub fn start_step(&self, sentence: &str) {
        todo!("lead")
    }

    pub fn end_step(&self, status: StepStatus, explanation: &str) {
        todo!("lead")
    }

    /// Settles, finds the target, asks the guards, acts once, takes the receipt and verifies. Variables are filled in.
    pub async fn step(&mut self, plan: &Plan) -> Result<Done, Fault> {
        todo!("lead")
    }

    /// Goes to the address that a run starts at, and waits for the page. The error says why it could not be opened.
    pub async fn open(&mut self, url: &str) -> Result<Result<(), String>, Fault> {
        todo!("lead")
    }

    /// Waits until the page is not loading. At the timeout the text says what still was.
    pub async fn settle(&mut self, timeout: crate::Millis) -> Result<(Pulse, Option<String>), Fault> {
        todo!("lead")
    }

    /// What is in view now, with hints. It does not wait, and changes nothing on the page.
    pub async fn observe(&mut self, pulse: &Pulse) -> Result<Observation, Fault> {
        todo!("lead")
    }

    /// The one element that the target means now.
    pub async fn find(&self, target: &Target, wanted: Use) -> Result<Result<Element, Obstacle>, Fault> {
        todo!("lead")
    }

    /// A masked screenshot. While the tab is in the background and cannot be captured, it waits and says why.
    pub async fn picture(&self, drawing: &Drawing) -> Result<Image, Fault> {
        todo!("lead")
    }

    /// Puts a question to the user. With nobody there, the answer is no.
    pub async fn ask(&self, about: Matter, text: String) -> Answer {
        todo!("lead")
    }
}
