//! What a run has done and is about to do, kept where it outlives the worker.
//!
//! Each write adds one page under a key of its own, so it is atomic and costs the same at any step. A run is never
//! taken up again from its journal: keys and secrets are not in it, and the page has moved on. It gives a true report.

use std::cell::{Cell, RefCell};

use serde::{Deserialize, Serialize};

use super::{Ending, Entry, Event, RunStatus};
use crate::Millis;
use crate::ports::Store;

const VERSION: u32 = 1;

const INTERRUPTED: &str = "the browser or the extension stopped during the run. Nothing has been sent again; \
    look at the page before you repeat a step that was interrupted";

#[derive(Default)]
pub(super) struct Journal {
    started: Cell<Millis>,
    pages: Cell<usize>,
    unwritten: RefCell<Vec<Entry>>,
}

#[derive(Serialize, Deserialize)]
struct Page {
    version: u32,
    /// When its run started. It tells pages that an earlier run could not remove from this one's.
    run: Millis,
    entries: Vec<Entry>,
}

fn key(page: usize) -> String {
    format!("journal/{page}")
}

impl Journal {
    /// Takes note of an entry of the log.
    pub(super) fn note(&self, entry: &Entry) {
        match entry.event {
            Event::Picture { .. } | Event::Waiting { .. } | Event::Kept { .. } | Event::Replied { .. } => return,
            Event::RunStarted { .. } => self.started.set(entry.at),
            _ => {}
        }
        self.unwritten.borrow_mut().push(entry.clone());
    }

    /// Stores what has been noted. An action is sent only once this has succeeded after its `Event::Sending`.
    pub(super) async fn write(&self, store: &dyn Store) -> Result<(), String> {
        let page = Page { version: VERSION, run: self.started.get(), entries: self.unwritten.borrow().clone() };
        if page.entries.is_empty() {
            return Ok(());
        }
        let text = serde_json::to_string(&page).map_err(|error| error.to_string())?;
        store.set(&key(self.pages.get()), &text).await?;
        self.pages.set(self.pages.get() + 1);
        self.unwritten.borrow_mut().drain(..page.entries.len());
        Ok(())
    }
}

/// The log of the run in the journal, if there is one, brought to an end.
pub(crate) async fn recover(store: &dyn Store) -> Option<Vec<Entry>> {
    let Page { run, entries: mut log, .. } = read(store, 0).await?;
    let mut number = 1;
    while let Some(page) = read(store, number).await.filter(|page| page.run == run) {
        log.extend(page.entries);
        number += 1;
    }
    let last = log.last()?;
    if !matches!(last.event, Event::RunEnded { .. }) {
        let ending = Ending::new(RunStatus::CouldNotRun, INTERRUPTED);
        log.push(Entry { at: last.at, event: Event::RunEnded { ending } });
    }
    Some(log)
}

/// The first page goes first: without it, the others are never read.
pub(crate) async fn clear(store: &dyn Store) {
    let mut number = 0;
    while matches!(store.get(&key(number)).await, Ok(Some(_))) && store.remove(&key(number)).await.is_ok() {
        number += 1;
    }
}

async fn read(store: &dyn Store, number: usize) -> Option<Page> {
    let text = store.get(&key(number)).await.ok()??;
    // By way of `Value`, whose deserializer is in the Wasm already.
    let value: serde_json::Value = serde_json::from_str(&text).ok()?;
    serde_json::from_value(value).ok().filter(|page: &Page| page.version == VERSION)
}
