//! A run: one job, carried out step by step through the ports, and told in one log.

mod act;
mod agent;
mod approach;
mod check;
mod confirm;
mod consult;
mod control;

mod form;
mod guards;
mod job;

mod keep;
pub mod library;
mod look;
mod options;
mod plan;

mod replay;
mod session;
mod step;
mod trail;

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod fake;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod scenarios;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

pub use agent::Proposal;
pub use control::Control;

pub use options::*;
pub use plan::*;

pub use session::*;

use crate::llm::ModelError;
use crate::log::{Answer, Entry, Event, Question, QuestionKind, StepStatus, journal};
use crate::page::Hints;
use crate::ports::{Ports, TabError};
use crate::verify::Outcome;
use crate::verify::settle::Settling;
use crate::{Millis, language};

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

impl Obstacle {
    fn new(outcome: Outcome, reason: impl Into<String>) -> Self {
        Obstacle { outcome, reason: reason.into() }
    }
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
    journal: Rc<journal::Journal>,
    counsel: consult::Counsel,
    keeper: keep::Keeper,
    settling: Settling,
    shown: look::Shown,
    trail: trail::Trail,
    form: form::Form,
    /// What the log last said that the run is waiting for.
    waiting: RefCell<Option<String>>,
    open_steps: Cell<u32>,
    steps_started: Cell<u32>,
}

impl Run {
    pub fn new(mut ports: Ports, options: Options, control: Control, listener: Rc<dyn Fn(Entry)>) -> Self {
        Run {
            guards: guards::Guards::new(&options, &mut ports),
            vars: options.vars.clone(),
            ports,
            options,
            control,
            listener,
            hints: Hints::default(),
            journal: Rc::default(),
            counsel: consult::Counsel::default(),
            keeper: keep::Keeper::default(),
            settling: Settling::default(),
            shown: look::Shown::default(),
            trail: trail::Trail::default(),
            form: form::Form::default(),
            waiting: RefCell::default(),
            open_steps: Cell::new(0),
            steps_started: Cell::new(0),
        }
    }

    pub fn log(&self, event: Event) {
        self.release_start_before(&event);
        self.count_steps(&event);
        self.tell(Entry { at: self.now(), event });
    }

    fn count_steps(&self, event: &Event) {
        match event {
            Event::StepStarted { .. } => {
                self.open_steps.set(self.open_steps.get() + 1);
                self.steps_started.set(self.steps_started.get() + 1);
            }
            Event::StepEnded { .. } => self.open_steps.set(self.open_steps.get().saturating_sub(1)),
            _ => {}
        }
    }

    fn tell(&self, Entry { at, event }: Entry) {
        let entry = Entry { at, event: self.discreet(event) };
        self.journal.note(&entry);
        (self.listener)(entry);
    }

    /// Logs `StepStarted`. The caller ends the step with `end_step`.
    pub fn start_step(&self, sentence: &str) {
        self.log(Event::StepStarted { sentence: sentence.to_owned(), name: None, place: None });
    }

    pub fn end_step(&self, status: StepStatus, explanation: &str) {
        self.waiting.take();
        self.log(Event::StepEnded { status, explanation: explanation.to_owned() });
    }

    /// Ends the steps that a fault has cut short, in a run that goes on.
    fn abandon_steps(&self, reason: &str) {
        while self.open_steps.get() > 0 {
            self.end_step(StepStatus::Interrupted, reason);
        }
    }

    /// Keeps the finished steps in the journal. If that fails, the next action finds out before it is sent.
    async fn checkpoint(&self) {
        let _ = self.journal.write(&*self.ports.store).await;
    }

    /// Puts a question to the user. With nobody there, the answer is no.
    pub async fn ask(&self, about: QuestionKind, text: String) -> Answer {
        if !self.options.attended {
            return Answer::No;
        }
        self.control.forget_answer();
        self.log(Event::Asked { question: Question { about, text } });
        let answer = self.control.answered().await;
        self.log(Event::Answered);
        answer
    }

    /// Returns once the user is not holding the run.
    pub async fn honour_pause(&self) {
        if self.control.is_paused() {
            self.log(Event::Paused);
            self.control.resumed().await;
            self.log(Event::Resumed);
        }
    }

    /// Says what the run is waiting for, if that is news.
    pub fn note_wait(&self, reason: Option<String>) {
        if self.waiting.replace(reason.clone()) != reason {
            self.log(Event::Waiting { reason });
        }
    }

    pub fn timeout(&self) -> Millis {
        self.options.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    fn now(&self) -> Millis {
        self.ports.clock.now()
    }

    async fn poll_gap(&self, since: Millis) {
        let now = self.now();
        self.ports.clock.sleep(self.settling.gap(now, now.saturating_sub(since))).await;
    }

    /// The first name in the sentence that has no value. Its braces would be typed, or sought, as they stand.
    fn lacking_variable(&self, sentence: &str) -> Option<String> {
        let is_known = |name: &String| self.vars.contains_key(name) || self.guards.secrets.knows(name);
        language::placeholders(sentence).into_iter().find(|name| !is_known(name))
    }

    fn fill(&self, text: &str) -> String {
        self.fill_from(text, &|name| self.vars.get(name).cloned().or_else(|| self.guards.secrets.unveiled(name)))
    }

    /// For words that go to the model, in which a secret keeps its placeholder.
    fn fill_openly(&self, text: &str) -> String {
        self.fill_from(text, &|name| self.vars.get(name).filter(|_| !self.guards.secrets.knows(name)).cloned())
    }

    fn fill_from(&self, text: &str, value: &dyn Fn(&str) -> Option<String>) -> String {
        // Two pieces of a page's text must not add up to a secret's placeholder.
        let whole = language::placeholders(&language::fill(text, &|name| value(name).map(|it| format!("|{it}|"))));
        let is_pieced = |name: &str| self.guards.secrets.knows(name) && !whole.iter().any(|whole| whole == name);
        language::defuse(&language::fill(text, value), &is_pieced)
    }
}
