//! The agent: the model chooses each action, and the step function carries it out.

use super::{Ending, Fault, Run};

impl Run {
    /// Pursues an objective from the page as it is. It serves a flow's small objectives too.
    pub async fn pursue(&mut self, _objective: &str, _earlier: &[String]) -> Result<Ending, Fault> {
        todo!("agent")
    }
}
