//! Keeping a run's verified steps as a flow, and healing a step whose target is lost.

use super::{Done, Fault, Plan, Run};
use crate::language::Action;
use crate::page::{Element, Pulse};

#[derive(Default)]
pub(super) struct Keeper {}

impl Run {
    /// Called just before an action is sent, with the elements that its targets turned out to be.
    pub(super) async fn keep_before(
        &mut self,
        _action: &Action,
        _targets: &[Element],
        _pulse: &Pulse,
    ) -> Result<(), Fault> {
        Ok(())
    }

    /// Called when any step has its result, with the last pulse taken.
    pub(super) async fn keep_after(&mut self, _plan: &Plan, _done: &Done, _pulse: &Pulse) -> Result<(), Fault> {
        Ok(())
    }

    /// The steps kept so far as a flow file, if there are any.
    pub fn kept_flow(&self, _name: &str) -> Option<String> {
        None
    }

    /// Asks the model for the lost target, logs `Event::Healed`, and gives the action with a lasting target.
    pub(super) async fn heal(&mut self, _action: &Action) -> Result<Option<Action>, Fault> {
        Ok(None)
    }
}
