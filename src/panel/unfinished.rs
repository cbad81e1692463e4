//! The field that is being edited. Its text is stored at once, but applied only when the user leaves the field, closes
//! the panel or quits the browser.
//!
//! Applying it earlier would be unsafe: a half-typed site or endpoint is a different site or endpoint.

use super::{FieldText, Panel, Refusal, State};

pub(super) const KEY: &str = "unfinished";

impl Panel {
    pub(super) fn hold_field(&self, state: &mut State, field: Option<FieldText>) {
        match &field {
            Some(field) => _ = self.keep(KEY, field),
            None => self.discard(KEY),
        }
        state.unfinished = field;
    }

    pub(super) fn leave_field(&self, state: &mut State) -> Refusal {
        let outcome = match state.unfinished.take() {
            Some(FieldText::Setting { change }) => self.set(state, change),
            Some(FieldText::FileName { file }) => self.rename_flow(state, &file),
            None => return Ok(()),
        };
        self.discard(KEY);
        outcome
    }
}
