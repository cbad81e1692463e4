//! One-off questions to the model about the screen.

use super::{Fault, Run};
use crate::language::Action;
use crate::page::{Image, UiState};
use crate::verify::Verdict;

/// What a run has learned of its model, and has spent on it.
#[derive(Default)]
pub(super) struct Counsel {}

impl Run {
    /// Whether the image shows what the description says. A reply that cannot be read is inconclusive.
    pub async fn judge(&mut self, _description: &str, _image: &Image) -> Result<Verdict, Fault> {
        todo!("agent")
    }

    pub async fn classify(&mut self, _image: &Image) -> Result<UiState, Fault> {
        todo!("agent")
    }

    /// Answers a question about the image and the page's `text`, as JSON if there is a schema.
    pub async fn analyze(
        &mut self,
        _question: &str,
        _image: &Image,
        _text: &str,
        _schema: Option<&serde_json::Value>,
    ) -> Result<String, Fault> {
        todo!("agent")
    }

    /// The same action aimed by a hint at what the model takes its lost target to have become, if anything.
    pub async fn relocate(&mut self, _action: &Action) -> Result<Option<Action>, Fault> {
        todo!("agent")
    }
}
