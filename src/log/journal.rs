//! Stores a run's log, so that a true report can be made if the worker dies.
//!
//! Each write adds one page under a key of its own, so it is atomic and costs the same at any step. A run is never
//! resumed from its journal, because keys and secrets are not in it and the web page has moved on.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use futures::future::select;
use futures::lock::Mutex;
use serde::{Deserialize, Serialize};

use super::{Ending, Entry, Event, RunStatus};
use crate::Millis;
use crate::ports::Store;

const VERSION: u32 = 1;

const INTERRUPTED: &str = "the browser or the extension stopped during the run. Nothing has been sent again; \
    look at the page before you repeat a step that was interrupted";

#[derive(Default)]
pub(crate) struct Journal {
    started: Cell<Millis>,
    /// Locked for the length of a write, so that there is never a gap between pages.
    pages: Mutex<usize>,
    unwritten: RefCell<Vec<Entry>>,
    step_ended: Cell<bool>,
}

#[derive(Serialize, Deserialize)]
struct Page {
    version: u32,
    /// When its run started. This identifies the pages that an earlier run failed to remove.
    run: Millis,
    entries: Vec<Entry>,
}

fn key(page: usize) -> String {
    format!("journal/{page}")
}

impl Journal {
    /// Queues an entry for the next write.
    pub(crate) fn note(&self, entry: &Entry) {
        match entry.event {
            Event::Picture { .. }
            | Event::NewPicture { .. }
            | Event::Tried { .. }
            | Event::Waiting { .. }
            | Event::TabHidden { .. }
            | Event::Kept { .. }
            | Event::Replied { .. } => return,
            Event::RunStarted { .. } => self.started.set(entry.at),
            Event::StepEnded { .. } => self.step_ended.set(true),
            _ => {}
        }
        self.unwritten.borrow_mut().push(entry.clone());
    }

    /// Stores the queued entries. An action is sent only once this has succeeded after its `Event::Sending`.
    pub(crate) async fn write(&self, store: &dyn Store) -> Result<(), String> {
        let mut pages = self.pages.lock().await;
        let page = Page { version: VERSION, run: self.started.get(), entries: self.unwritten.borrow().clone() };
        if page.entries.is_empty() {
            return Ok(());
        }
        let text = serde_json::to_string(&page).map_err(|error| error.to_string())?;
        store.set(&key(*pages), &text).await?;
        *pages += 1;
        self.unwritten.borrow_mut().drain(..page.entries.len());
        Ok(())
    }

    /// Runs `work`, and meanwhile stores each step that it finishes, without holding up the next step.
    pub(crate) async fn run_alongside<T>(&self, store: &dyn Store, work: impl Future<Output = T>) -> T {
        let keep_up = async {
            loop {
                // It needs no waker: only `work` ends steps, and this is polled after it.
                poll_fn(|_| if self.step_ended.take() { Poll::Ready(()) } else { Poll::Pending }).await;
                // What could not be stored goes with the next action, which is held back if it still cannot be.
                let _ = self.write(store).await;
            }
        };
        select(pin!(work), pin!(keep_up)).await.factor_first().0
    }
}

/// The log of the run in the journal, if there is one, with a `RunEnded` added if it has none.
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
    serde_json::from_str(&text).ok().filter(|page: &Page| page.version == VERSION)
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use std::rc::Rc;

    use futures::executor::block_on;

    use super::*;
    use crate::log::{Moment, Record, StepStatus};
    use crate::page::Image;
    use crate::testing::fake::World;

    fn holding(pages: &[&str]) -> Rc<World> {
        let world = World::new(|_| {});
        world
            .stored
            .borrow_mut()
            .extend(pages.iter().enumerate().map(|(number, page)| (key(number), page.to_string())));
        world
    }

    fn report(world: &World) -> Option<Record> {
        let mut record = Record::default();
        block_on(recover(world))?.into_iter().for_each(|entry| record.apply(entry));
        Some(record)
    }

    fn sample() -> Vec<&'static str> {
        include_str!("../../tests/samples/journal-1.jsonl").lines().collect()
    }

    #[test]
    fn a_journal_of_version_1_gives_its_finished_and_its_interrupted_step() {
        let record = report(&holding(&sample())).unwrap();
        let steps: Vec<_> = record.steps.iter().map(|step| (step.status, step.sends)).collect();
        assert_eq!(steps, [(StepStatus::Passed, 1), (StepStatus::Interrupted, 1)]);
        assert_eq!(record.ending.unwrap().status, RunStatus::CouldNotRun);
    }

    #[test]
    fn a_page_that_an_earlier_run_left_is_not_this_runs() {
        let stale = sample()[1].replace(r#""run":1000"#, r#""run":900"#);
        assert_eq!(report(&holding(&[sample()[0], &stale])).unwrap().steps.len(), 1);
    }

    #[test]
    fn a_journal_that_cannot_be_read_tells_nothing_and_is_cleared() {
        for page in ["{", &sample()[0].replace(r#""version":1"#, r#""version":2"#)] {
            let world = holding(&[page, sample()[1]]);
            assert_eq!(report(&world), None);
            block_on(clear(&*world));
            assert!(world.stored.borrow().is_empty());
        }
    }

    #[test]
    fn a_failed_write_loses_nothing_and_no_picture_is_stored() {
        let (world, journal) = (holding(&[]), Journal::default());
        let image = Image { base64: "pixels".into(), ..Image::default() };
        journal.note(&Entry { at: 1, event: Event::RunStarted { title: "Shop".into() } });
        journal.note(&Entry { at: 2, event: Event::Picture { moment: Moment::Before, image } });
        world.storage_full.set(true);
        assert!(block_on(journal.write(&*world)).is_err());
        world.storage_full.set(false);
        block_on(journal.write(&*world)).unwrap();
        assert_eq!(report(&world).unwrap().title, "Shop");
        assert!(!world.stored.borrow()[&key(0)].contains("pixels"));
    }
}
