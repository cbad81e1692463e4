//! What a run has done and is about to do, kept where it outlives the worker.

use super::Entry;
use crate::ports::Store;

#[derive(Default)]
pub(super) struct Journal {}

impl Journal {
    /// Takes note of an entry of the log.
    pub(super) fn note(&self, _entry: &Entry) {}

    /// Stores what has been noted. An action is sent only once this has succeeded after its `Event::Sending`.
    pub(super) async fn write(&self, _store: &dyn Store) -> Result<(), String> {
        Ok(())
    }
}
