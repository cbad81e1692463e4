//! Writes a run's log. Each event is timestamped, redacted, added to the journal and passed to the listener.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::journal::Journal;
use super::redact::redact;
use super::{Entry, Event, StepStatus};
use crate::guard::Secrets;
use crate::language::{self, Action};
use crate::page::PageStatus;
use crate::ports::Clock;

pub type Listener = Rc<dyn Fn(Entry)>;

pub struct RunLog {
    pub(crate) journal: Journal,
    clock: Rc<dyn Clock>,
    secrets: Rc<Secrets>,
    /// With none, nothing is logged or stored.
    listener: Option<Listener>,
    /// The run's title as it was last logged.
    title: RefCell<String>,
    waiting: RefCell<Option<(WaitKind, String)>>,
    typing: RefCell<Option<Typing>>,
    open_steps: Cell<u32>,
    steps_started: Cell<u32>,
}

/// Lets the code that announced a wait end that wait and no other.
#[derive(Clone, Copy, PartialEq)]
pub enum WaitKind {
    Loading,
    HiddenTab,
    Other,
}

/// A `type` step whose text may be a password. That is known only once its field has been found.
struct Typing {
    with_text: String,
    without_text: String,
    /// The step's `StepStarted`. It is held back until the field is found or another event is logged.
    start: Option<Entry>,
    /// The field has turned out to be private.
    is_private: bool,
    /// The target's name suggests a public field, such as a user name or a search box.
    looks_public: bool,
}

impl RunLog {
    pub fn new(clock: Rc<dyn Clock>, secrets: Rc<Secrets>, listener: Option<Listener>) -> Self {
        RunLog {
            journal: Journal::default(),
            clock,
            secrets,
            listener,
            title: RefCell::default(),
            waiting: RefCell::default(),
            typing: RefCell::default(),
            open_steps: Cell::new(0),
            steps_started: Cell::new(0),
        }
    }

    pub fn add(&self, event: Event) {
        self.flush_held_start();
        match event {
            Event::StepStarted { .. } => {
                self.typing.take();
                self.count_start();
            }
            Event::StepEnded { .. } => self.open_steps.set(self.open_steps.get().saturating_sub(1)),
            _ => {}
        }
        self.emit(self.entry(event));
    }

    pub fn warn(&self, text: impl Into<String>) {
        self.add(Event::Warning { text: text.into() });
    }

    pub fn start_step(&self, sentence: &str) {
        self.add(Event::StepStarted { sentence: sentence.to_owned(), name: None, place: None });
    }

    /// Logs `start`, a `StepStarted`, but holds it back if the action types text that may be a password.
    pub fn start_action(&self, action: Option<&Action>, start: Event) {
        let Some(action) = action.filter(|action| action.shown() != action.hidden()) else { return self.add(start) };
        self.flush_held_start();
        self.count_start();
        let name = action.target().map(ToString::to_string).unwrap_or_default();
        self.typing.replace(Some(Typing {
            with_text: action.shown(),
            without_text: action.hidden(),
            start: Some(self.entry(start)),
            is_private: false,
            looks_public: language::mentions_account(&name) || language::mentions_publishing(&name),
        }));
    }

    pub fn end_step(&self, status: StepStatus, explanation: &str) {
        self.waiting.take();
        self.add(Event::StepEnded { status, explanation: explanation.to_owned() });
    }

    /// Ends the steps that an error cut short, in a run that goes on.
    pub fn interrupt_steps(&self, reason: &str) {
        while self.has_open_step() {
            self.end_step(StepStatus::Interrupted, reason);
        }
    }

    pub fn has_open_step(&self) -> bool {
        self.open_steps.get() > 0
    }

    /// Also the index that the next step will have. Steps are counted through the whole log, from 0.
    pub fn steps_started(&self) -> u32 {
        self.steps_started.get()
    }

    /// Logs what the run is waiting for, unless the log says so already.
    pub fn wait(&self, reason: impl Into<String>) {
        self.wait_for(WaitKind::Other, reason.into());
    }

    pub fn wait_for(&self, kind: WaitKind, reason: String) {
        if self.waiting.replace(Some((kind, reason.clone()))).is_none_or(|(_, earlier)| earlier != reason) {
            self.add(Event::Waiting { reason: Some(reason) });
        }
    }

    pub fn end_wait(&self) {
        if self.waiting.take().is_some() {
            self.add(Event::Waiting { reason: None });
        }
    }

    pub fn end_wait_for(&self, kind: WaitKind) {
        if self.waiting.borrow().as_ref().is_some_and(|(current, _)| *current == kind) {
            self.end_wait();
        }
    }

    /// Logs the title again if it holds a value that has since become a secret.
    pub fn redact_title(&self) {
        let title = self.title.borrow().clone();
        if self.secrets.conceal(&title) != title {
            self.emit(self.entry(Event::Retitled { title }));
        }
    }

    /// The field of a `type` step has been found, so its text is now either logged or hidden for good.
    pub fn field_found(&self, is_private: bool) {
        if is_private {
            self.flush_held_start();
            self.typing.borrow_mut().iter_mut().for_each(|typing| typing.is_private = true);
            return;
        }
        let Some(typing) = self.typing.borrow_mut().take_if(|typing| !typing.is_private) else { return };
        let chosen = Event::Chosen { sentence: typing.with_text, reason: None, expects: None };
        self.emit(typing.start.unwrap_or_else(|| self.entry(chosen)));
    }

    /// If a `type` step ends without a field, it may have misnamed the page's password field. Its text then stays hidden.
    pub fn field_search_ended(&self, page: &PageStatus) {
        let looks_public = self.typing.borrow().as_ref().is_some_and(|typing| typing.looks_public);
        self.field_found(!looks_public && (page.password_fields > 0 || page.load_error.is_some()));
    }

    /// Whether the log hides the text that the latest step types.
    pub fn hides_typed_text(&self) -> bool {
        self.typing.borrow().is_some()
    }

    /// The latest step's sentence as the log shows it.
    pub fn as_logged(&self, sentence: &str) -> String {
        let typing = self.typing.borrow();
        let typing = typing.as_ref().filter(|typing| typing.with_text == sentence);
        self.secrets.conceal(typing.map_or(sentence, |typing| &typing.without_text))
    }

    /// Logs a `StepStarted` that was held back, without its typed text.
    fn flush_held_start(&self) {
        let held = self.typing.borrow_mut().as_mut().and_then(|typing| {
            let mut start = typing.start.take()?;
            if let Event::StepStarted { sentence, .. } = &mut start.event {
                sentence.clone_from(&typing.without_text);
            }
            Some(start)
        });
        held.into_iter().for_each(|start| self.emit(start));
    }

    fn count_start(&self) {
        self.open_steps.set(self.open_steps.get() + 1);
        self.steps_started.set(self.steps_started.get() + 1);
    }

    fn entry(&self, event: Event) -> Entry {
        Entry { at: self.clock.now(), event }
    }

    fn emit(&self, Entry { at, event }: Entry) {
        let Some(listener) = &self.listener else { return };
        if let Event::RunStarted { title } | Event::Retitled { title } = &event {
            self.title.replace(self.secrets.conceal(title));
        }
        let entry = Entry { at, event: redact(event, &self.secrets) };
        self.journal.note(&entry);
        listener(entry);
    }
}
