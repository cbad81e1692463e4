//! What all parts of a run share: the ports, the options, the secrets, the log and the user.

use std::cell::Cell;
use std::rc::Rc;

use super::redacting_tab::RedactingTab;
use super::{DEFAULT_TIMEOUT, Options, UserControl};
use crate::Millis;
use crate::guard::Secrets;
use crate::log::{Answer, Event, Listener, Question, QuestionKind, RunLog};
use crate::ports::Ports;

pub struct Env {
    /// Its tab is a [`RedactingTab`].
    pub ports: Ports,
    pub options: Options,
    pub secrets: Rc<Secrets>,
    pub log: RunLog,
    pub control: UserControl,
    /// The timeout for work that sets none of its own. A client may change it for the length of one call.
    pub timeout: Cell<Millis>,
}

impl Env {
    pub(super) fn new(
        mut ports: Ports,
        options: Options,
        secrets: Rc<Secrets>,
        control: UserControl,
        listener: Option<Listener>,
    ) -> Self {
        ports.tab = Rc::new(RedactingTab { tab: ports.tab, secrets: secrets.clone(), just_read: Default::default() });
        let log = RunLog::new(ports.clock.clone(), secrets.clone(), listener);
        let timeout = Cell::new(options.timeout.unwrap_or(DEFAULT_TIMEOUT));
        Env { ports, options, secrets, log, control, timeout }
    }

    pub fn now(&self) -> Millis {
        self.ports.clock.now()
    }

    pub async fn sleep(&self, length: Millis) {
        self.ports.clock.sleep(length).await;
    }

    /// With nobody there, the answer is no.
    pub async fn ask_user(&self, about: QuestionKind, text: String) -> Answer {
        if !self.options.attended {
            return Answer::No;
        }
        self.control.forget_answer();
        self.log.add(Event::Asked { question: Question { about, text } });
        let answer = self.control.answered().await;
        self.log.add(Event::Answered);
        answer
    }

    pub async fn wait_while_paused(&self) {
        if self.control.is_paused() {
            self.log.add(Event::Paused);
            self.control.resumed().await;
            self.log.add(Event::Resumed);
        }
    }

    /// Stores the journal. An error can be ignored here, because the journal is stored again before any action is sent.
    pub async fn checkpoint(&self) {
        let _ = self.log.journal.write(&*self.ports.store).await;
    }
}
