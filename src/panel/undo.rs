//! Undoes the latest removal.

use super::removals::Removed;
use super::{CommandResult, Panel, PanelState};

impl Panel {
    pub(super) fn undo(&self, state: &mut PanelState) -> CommandResult {
        // Check before popping, so that a failed undo can be tried again.
        match state.removals.latest() {
            Some(Removed::Flow(_) | Removed::Recording { .. }) => state.library.require_room()?,
            Some(Removed::File(file)) => state.require_room_for(file)?,
            _ => {}
        }
        let Some(removed) = state.removals.pop() else { return Ok(()) };
        match removed {
            Removed::Flow(flow) => self.insert_flow(state, *flow),
            Removed::Recording { file, text } => self.add_flow(state, &file, text)?,
            Removed::Step(step) => state.recording.iter_mut().zip([step]).for_each(|(all, step)| all.restore(step)),
            Removed::Runs(runs) => self.restore_runs(state, runs),
            Removed::Key { address, key } => {
                state.settings.models.restore_key(address, key);
                self.save_settings(state);
            }
            Removed::Secret(secret) => {
                state.settings.secrets.put(secret);
                self.save_settings(state);
            }
            Removed::File(file) => self.attach(state, file)?,
            Removed::Draft(text) => state.ui.draft = text,
        }
        Ok(())
    }
}
