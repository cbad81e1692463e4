//! The panel's storage. Each value has a format version, and a value that cannot be read is never overwritten.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use futures::channel::oneshot;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Panel;
use crate::ports::Store;

const VERSION: u64 = 1;

pub(super) struct PanelStorage {
    store: Rc<dyn Store>,
    /// Pending writes, done one at a time in order. `None` removes the key.
    queue: RefCell<VecDeque<(String, Option<String>)>>,
    writing: Cell<bool>,
    /// Keys whose stored value could not be read, and so must not be overwritten.
    locked: RefCell<BTreeSet<String>>,
    /// Each is dropped when the queue is empty.
    waiting: RefCell<Vec<oneshot::Sender<()>>>,
    /// The keys whose last write failed, with the reason.
    failed: RefCell<BTreeMap<String, String>>,
}

impl PanelStorage {
    pub fn new(store: Rc<dyn Store>) -> Self {
        PanelStorage {
            store,
            queue: RefCell::default(),
            writing: Cell::new(false),
            locked: RefCell::default(),
            waiting: RefCell::default(),
            failed: RefCell::default(),
        }
    }

    pub async fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, String> {
        let Some(text) = self.text(key).await? else { return Ok(None) };
        let mut stored: Value = serde_json::from_str(&text).unwrap_or_default();
        if stored["version"].as_u64() > Some(VERSION) {
            return Err(self.lock(key, "it is from a newer version of Surefoot; update the extension"));
        }
        match stored.get_mut("data").and_then(|data| serde_json::from_value(data.take()).ok()) {
            Some(value) => Ok(Some(value)),
            None => Err(self.back_up_damaged(key, &text).await),
        }
    }

    pub async fn text(&self, key: &str) -> Result<Option<String>, String> {
        if let Some((_, text)) = self.queue.borrow().iter().rfind(|(queued, _)| queued == key) {
            return Ok(text.clone());
        }
        self.store.get(key).await.map_err(|reason| self.lock(key, &reason))
    }

    pub fn is_locked(&self, key: &str) -> bool {
        self.locked.borrow().contains(key)
    }

    /// Waits for all queued writes, and says whether the last of this key succeeded.
    pub async fn written(&self, key: &str) -> Result<(), String> {
        if self.writing.get() {
            let (sender, emptied) = oneshot::channel();
            self.waiting.borrow_mut().push(sender);
            let _ = emptied.await;
        }
        self.failed.borrow().get(key).cloned().map_or(Ok(()), Err)
    }

    async fn back_up_damaged(&self, key: &str, text: &str) -> String {
        if let Err(reason) = self.store.set(&format!("{key}.damaged"), text).await {
            return self.lock(key, &reason);
        }
        let _ = self.store.remove(key).await;
        format!("the stored {key} was damaged, so it was set aside as {key}.damaged and started afresh")
    }

    fn lock(&self, key: &str, reason: &str) -> String {
        self.locked.borrow_mut().insert(key.to_owned());
        format!("the stored {key} could not be read, so changes to it will not be kept: {reason}")
    }
}

impl Panel {
    /// The stored value, or the default. Errors are shown to the user.
    pub(super) async fn read<T: DeserializeOwned + Default>(&self, key: &str) -> T {
        let stored = self.storage.get(key).await;
        stored.map_err(|reason| self.show_error(reason)).ok().flatten().unwrap_or_default()
    }

    /// Queues the value to be stored and returns its size. Errors are shown to the user.
    pub(super) fn save(&self, key: &str, value: &impl Serialize) -> usize {
        let text = json!({ "version": VERSION, "data": value }).to_string();
        let size = text.len();
        self.enqueue(key, Some(text));
        size
    }

    pub(super) fn delete(&self, key: &str) {
        self.enqueue(key, None);
    }

    pub(super) fn enqueue(&self, key: &str, text: Option<String>) {
        if text.is_some() && self.storage.locked.borrow().contains(key) {
            return;
        }
        let mut queue = self.storage.queue.borrow_mut();
        // Typing is faster than storage, so replace a queued write to the same key if it has not started.
        if queue.len() > 1 && queue.back().is_some_and(|(last, _)| last == key) {
            queue.pop_back();
        }
        queue.push_back((key.to_owned(), text));
        if !self.storage.writing.replace(true) {
            self.spawn(Panel::drain);
        }
    }

    async fn drain(self) {
        let storage = &self.storage;
        let first = || storage.queue.borrow().front().cloned();
        while let Some((key, text)) = first() {
            let written = match text {
                Some(text) => storage.store.set(&key, &text).await,
                None => storage.store.remove(&key).await,
            };
            storage.queue.borrow_mut().pop_front();
            storage.failed.borrow_mut().remove(&key);
            if let Err(reason) = written {
                storage.failed.borrow_mut().insert(key.clone(), reason.clone());
                self.show_error(format!("{key} could not be stored: {reason}. Clearing the history frees space"));
            }
        }
        storage.writing.set(false);
        storage.waiting.take();
    }
}
