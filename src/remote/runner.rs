//! Starts runs for the panel and for remote controls, one at a time.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use async_trait::async_trait;
use futures::lock::Mutex;

use crate::log::{Ending, Entry, Event, journal};
use crate::ports::{Clock, Ports, Store, TabError, TabSettings};

use crate::run::{self, Control, Job};
use crate::step::{Executor, Options};

/// The browser keeps the worker alive until this is dropped.
pub type Awake = Box<dyn std::any::Any>;

/// What the core is running in.
#[async_trait(?Send)]
pub trait Host {
    /// Attaches to a tab until it is released. With no settings, the ports have a tab that refuses every call.
    async fn ports(&self, tab: Option<&TabSettings>) -> Result<Ports, TabError>;
    fn store(&self) -> Rc<dyn Store>;
    fn clock(&self) -> Rc<dyn Clock>;
    fn stay_awake(&self) -> Awake;

    async fn hold(&self, tab: &TabSettings) -> Result<Ports, TabError> {
        self.ports(Some(tab)).await
    }
}

pub struct Runner {
    pub host: Rc<dyn Host>,
    busy: Cell<bool>,
    /// What the journal held when this worker started: unread, nothing, or a log.
    found: Mutex<Option<Option<Vec<Entry>>>>,
}

/// Frees the runner, also when a run's future is dropped.
struct BusyGuard<'a>(&'a Cell<bool>);

impl Drop for BusyGuard<'_> {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

impl Runner {
    pub fn new(host: Rc<dyn Host>) -> Self {
        Runner { host, busy: Cell::new(false), found: Mutex::new(None) }
    }

    pub fn is_busy(&self) -> bool {
        self.busy.get()
    }

    /// Carries out the job. The error says why it could not start; nothing has been logged then.
    pub async fn run(
        &self,
        job: Job,
        options: Options,
        mut tab: TabSettings,
        control: Control,
        listener: Rc<dyn Fn(Entry)>,
    ) -> Result<Ending, String> {
        if self.busy.replace(true) {
            return Err("another run is under way in this browser; stop it or wait for it to end".into());
        }
        let turn = BusyGuard(&self.busy);
        let _awake = self.host.stay_awake();
        self.interrupted().await;
        if tab.allow.is_empty() {
            tab.allow.clone_from(&options.allow);
        }
        let needs_tab = !matches!(job, Job::TestModel);
        let ports = self.host.ports(needs_tab.then_some(&tab)).await.map_err(|error| error.to_string())?;
        *self.found.lock().await = Some(None);

        // `RunEnded` is held back until the runner is free, so that its listener can start the next run at once.
        let last = Rc::new(RefCell::new(None));
        let (keep, tell) = (last.clone(), listener.clone());
        let all_but_last = move |entry: Entry| match entry.event {
            Event::RunEnded { .. } => *keep.borrow_mut() = Some(entry),
            _ => tell(entry),
        };
        let ending =
            run::perform(Executor::new(ports, options, control.user, Rc::new(all_but_last)), job, control.calls).await;
        // The journal goes only once the end has been reported, and the next run waits for that.
        let _clearing = self.found.lock().await;
        drop(turn);
        last.take().into_iter().for_each(&*listener);
        journal::clear(&*self.host.store()).await;
        Ok(ending)
    }

    /// The log of a run that died with the worker before this one, until the next run starts.
    pub async fn interrupted(&self) -> Option<Vec<Entry>> {
        let mut found = self.found.lock().await;
        if found.is_none() {
            let store = self.host.store();
            *found = Some(journal::recover(&*store).await);
            journal::clear(&*store).await;
        }
        found.clone().flatten()
    }
}
