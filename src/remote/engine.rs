//! The core as one remote control sees it: commands in, messages out.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Command, Message, Runner};
use crate::run::{Control, Entry};

#[derive(Clone)]
pub struct Engine {
    runner: Rc<Runner>,
    send: Rc<dyn Fn(Message)>,
    /// Of the last run that this remote control started. It cannot stop another's.
    control: Rc<RefCell<Control>>,
}

impl Engine {
    pub fn new(runner: Rc<Runner>, send: Rc<dyn Fn(Message)>) -> Self {
        Engine { runner, send, control: Rc::default() }
    }

    /// Ends when the command has been carried out. Others, such as Stop, can be obeyed meanwhile.
    pub async fn obey(&self, command: Command) {
        match command {
            Command::Start { job, options, tab } => {
                let control = Control::default();
                if !self.runner.is_busy() {
                    self.control.replace(control.clone());
                }
                let engine = self.clone();
                let listener = Rc::new(move |entry| engine.tell(entry));
                if let Err(reason) = self.runner.run(*job, *options, tab, control, listener).await {
                    self.refuse(reason);
                }
            }
            Command::Stop => self.control.borrow().stop(),
            Command::Answer { answer } => self.control.borrow().answer(answer),
            Command::Call { call } => self.control.borrow().call(*call),
            Command::Recover => match self.runner.interrupted().await {
                Some(log) => log.into_iter().for_each(|entry| self.tell(entry)),
                None => self.refuse("the extension was restarted, and its journal holds no unfinished run".into()),
            },
        }
    }

    pub fn refuse(&self, reason: String) {
        (self.send)(Message::Refused { reason });
    }

    fn tell(&self, entry: Entry) {
        (self.send)(Message::Logged { entry: Box::new(entry) });
    }
}
