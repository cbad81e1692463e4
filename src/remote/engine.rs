//! Serves one remote control: it takes commands and sends messages.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Command, Message, Runner};
use crate::log::Entry;
use crate::run::Control;

#[derive(Clone)]
pub struct Engine {
    runner: Rc<Runner>,
    send: Rc<dyn Fn(Message)>,
    /// Controls the last run that this remote control started, so that it cannot stop another's.
    control: Rc<RefCell<Control>>,
}

impl Engine {
    pub fn new(runner: Rc<Runner>, send: Rc<dyn Fn(Message)>) -> Self {
        Engine { runner, send, control: Rc::default() }
    }

    /// Ends when the command has been carried out. Others, such as Stop, can be handled meanwhile.
    pub async fn handle(&self, command: Command) {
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
            Command::Stop => self.control.borrow().user.stop(),
            Command::Answer { answer } => self.control.borrow().user.answer(answer),
            Command::Call { call } => self.control.borrow().call(*call),
            Command::Cancel => self.control.borrow().user.set_cancelled(true),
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

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use std::pin::pin;

    use async_trait::async_trait;

    use super::*;
    use crate::llm::scripted::FakeModel;
    use crate::log::{Event, RunStatus};
    use crate::ports::{Clock, Ports, Store, TabError, TabSettings};
    use crate::remote::{Awake, Host};
    use crate::run::Job;
    use crate::step::Options;
    use crate::testing::fake::World;

    #[async_trait(?Send)]
    impl Host for Rc<World> {
        async fn ports(&self, _tab: Option<&TabSettings>) -> Result<Ports, TabError> {
            self.page.borrow().failure.clone().map_or_else(|| Ok(World::ports(self)), Err)
        }

        fn store(&self) -> Rc<dyn Store> {
            self.clone()
        }

        fn clock(&self) -> Rc<dyn Clock> {
            self.clone()
        }

        fn stay_awake(&self) -> Awake {
            Box::new(())
        }
    }

    type Ends = Rc<RefCell<Vec<Result<RunStatus, String>>>>;

    /// An engine, and how each of its commands to start has ended.
    fn connect(runner: &Rc<Runner>) -> (Engine, Ends) {
        let ends = Ends::default();
        let heard = ends.clone();
        let listen = move |message| match message {
            Message::Refused { reason } => heard.borrow_mut().push(Err(reason)),
            Message::Logged { entry } => {
                if let Event::RunEnded { ending } = entry.event {
                    heard.borrow_mut().push(Ok(ending.status));
                }
            }
        };
        (Engine::new(runner.clone(), Rc::new(listen)), ends)
    }

    fn start(job: Job) -> Command {
        let options = Options { model: Some(FakeModel::settings()), ..Options::default() };
        Command::Start { job: Box::new(job), options: Box::new(options), tab: TabSettings::default() }
    }

    fn check() -> Command {
        start(Job::Check { expectation: r#"url contains "shop""#.into() })
    }

    #[test]
    fn a_second_run_is_refused_and_only_its_own_control_stops_the_first() {
        let world = World::new(|_| {});
        let runner = Rc::new(Runner::new(Rc::new(world.clone())));
        let ((first, first_ends), (second, second_ends)) = (connect(&runner), connect(&runner));
        let meanwhile = async {
            second.handle(check()).await;
            second.handle(Command::Stop).await;
            first.handle(check()).await;
            world.sleep(100).await;
            assert!(runner.is_busy());
            first.handle(Command::Stop).await;
            world.sleep(1).await;
            second.handle(check()).await;
        };
        world.drive(pin!(futures::future::join(first.handle(start(Job::TestModel)), meanwhile))).unwrap();
        assert!(matches!(first_ends.borrow()[..], [Err(_), Ok(RunStatus::Stopped)]));
        assert!(matches!(&second_ends.borrow()[..], [Err(why), Ok(RunStatus::Passed)] if why.contains("another run")));
    }

    #[test]
    fn a_tab_that_cannot_be_held_leaves_the_runner_free() {
        let world = World::new(|page| page.failure = Some(TabError::Closed));
        let (engine, ends) = connect(&Rc::new(Runner::new(Rc::new(world.clone()))));
        world.drive(pin!(engine.handle(check()))).unwrap();
        world.page.borrow_mut().failure = None;
        world.drive(pin!(engine.handle(check()))).unwrap();
        assert_eq!(*ends.borrow(), [Err("the tab was closed".into()), Ok(RunStatus::Passed)]);
    }
}
