//! Undoes the latest removal.

use super::history::ClearedRun;
use super::recording::Unrecorded;
use super::{Panel, Refusal, State};
use crate::guard::Secret;
use crate::page::UserFile;

const MOST_REMOVALS: usize = 20;

pub(super) enum Removed {
    Flow {
        id: u32,
        file: String,
        text: String,
    },
    /// Restored as a flow. Recording cannot resume, because later events were missed.
    Recording {
        file: String,
        text: String,
    },
    Step(Unrecorded),
    Runs(Vec<ClearedRun>),
    Key {
        address: String,
        key: String,
    },
    Secret(Secret),
    File(UserFile),
    Draft(String),
}

/// Oldest first, each with the message that describes it.
#[derive(Default)]
pub(super) struct Removals(Vec<(String, Removed)>);

impl Removals {
    pub fn add(&mut self, said: impl Into<String>, removed: Removed) {
        self.0.push((said.into(), removed));
        if self.0.len() > MOST_REMOVALS {
            self.0.remove(0);
        }
    }

    pub fn view(&self) -> Option<String> {
        self.0.last().map(|(said, _)| said.clone())
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn forget_steps(&mut self) {
        self.0.retain(|(_, removed)| !matches!(removed, Removed::Step(_)));
    }
}

impl Panel {
    pub(super) fn undo(&self, state: &mut State) -> Refusal {
        // Check before popping, so that a failed undo can be tried again.
        match state.removals.0.last() {
            Some((_, Removed::Flow { .. } | Removed::Recording { .. })) => state.library.must_have_room()?,
            Some((_, Removed::File(file))) => state.must_have_room_for(file)?,
            _ => {}
        }
        let Some((_, removed)) = state.removals.0.pop() else { return Ok(()) };
        match removed {
            Removed::Flow { id, file, text } => self.put_flow(state, id, &file, text),
            Removed::Recording { file, text } => self.add_flow(state, &file, text)?,
            Removed::Step(step) => state.recording.iter_mut().zip([step]).for_each(|(all, step)| all.restore(step)),
            Removed::Runs(runs) => self.restore_runs(state, runs),
            Removed::Key { address, key } => {
                state.settings.models.restore_key(address, key);
                self.keep_settings(state);
            }
            Removed::Secret(secret) => {
                state.settings.secrets.put(secret);
                self.keep_settings(state);
            }
            Removed::File(file) => self.attach(state, file)?,
            Removed::Draft(text) => state.desk.draft = text,
        }
        Ok(())
    }
}
