//! What the user has removed, for undo. It is deleted from the store at once and kept only in memory.

use super::recorder::RemovedStep;
use super::view::HistoryEntry;
use crate::guard::Secret;
use crate::page::UserFile;

const MAX_REMOVALS: usize = 20;

pub(super) enum Removed {
    Flow(Box<super::flow_file::FlowFile>),
    /// Restored as a flow. Recording cannot resume, because later events were missed.
    Recording {
        file: String,
        text: String,
    },
    Step(RemovedStep),
    Runs(Vec<ClearedRun>),
    Key {
        address: String,
        key: String,
    },
    Secret(Secret),
    File(UserFile),
    Draft(String),
}

/// A run that was cleared from the history, with its stored text.
pub(super) struct ClearedRun(pub HistoryEntry, pub Option<String>);

/// Oldest first, each with the message that describes it.
#[derive(Default)]
pub(super) struct Removals(Vec<(String, Removed)>);

impl Removals {
    pub fn add(&mut self, message: impl Into<String>, removed: Removed) {
        self.0.push((message.into(), removed));
        if self.0.len() > MAX_REMOVALS {
            self.0.remove(0);
        }
    }

    pub fn view(&self) -> Option<String> {
        self.0.last().map(|(message, _)| message.clone())
    }

    pub fn latest(&self) -> Option<&Removed> {
        self.0.last().map(|(_, removed)| removed)
    }

    pub fn pop(&mut self) -> Option<Removed> {
        self.0.pop().map(|(_, removed)| removed)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn forget_steps(&mut self) {
        self.0.retain(|(_, removed)| !matches!(removed, Removed::Step(_)));
    }
}
