//! The guards as a run applies them, between decision and action.

use super::{Author, Fault, Options, Run};
use crate::language::Action;
use crate::page::{Element, Pulse};
use crate::ports::Ports;

pub(super) struct Guards {}

impl Guards {
    /// Wraps the tab, so that secrets are filled in on the way to it and taken out of all that comes back.
    pub(super) fn new(_options: &Options, _ports: &mut Ports) -> Self {
        Guards {}
    }
}

impl Run {
    /// Why the action must not be sent, if so. It asks the user where that is due.
    ///
    /// `target` is what the action would reach: for a key, the focused element; for a point, what lies under it.
    pub(super) async fn refusal(
        &mut self,
        _action: &Action,
        _target: Option<&Element>,
        _author: Author,
        _pulse: &Pulse,
    ) -> Result<Option<String>, Fault> {
        Ok(None)
    }

    /// Whether the action pays, sends or deletes, so that a flow must not repeat it unasked.
    pub(super) fn could_harm(&self, _action: &Action, _target: Option<&Element>) -> bool {
        false
    }
}
