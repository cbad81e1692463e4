//! The field that is being edited. Its text is stored at once, but applied only when the user leaves the field, closes
//! the panel or quits the browser.
//!
//! Applying it earlier would be unsafe: a half-typed site or endpoint is a different site or endpoint.

use super::{CommandResult, Panel, PanelState, PendingEdit};

pub(super) const KEY: &str = "unfinished";

impl Panel {
    pub(super) fn save_pending_edit(&self, state: &mut PanelState, field: Option<PendingEdit>) {
        match &field {
            Some(field) => _ = self.save(KEY, field),
            None => self.delete(KEY),
        }
        state.pending_edit = field;
    }

    pub(super) fn apply_pending_edit(&self, state: &mut PanelState) -> CommandResult {
        let outcome = match state.pending_edit.take() {
            Some(PendingEdit::Setting { change }) => self.set(state, change),
            Some(PendingEdit::FileName { file }) => self.rename_flow(state, &file),
            None => return Ok(()),
        };
        self.delete(KEY);
        outcome
    }
}
