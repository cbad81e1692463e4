//! The short labels by which a model points at elements. A hint stays with its element, and is never reused in a run.

use super::ElementId;

#[derive(Debug, Default)]
pub struct Hints {}

impl Hints {
    pub fn label(&mut self, _element: &ElementId) -> String {
        todo!("seeing")
    }

    /// The element that a hint in any letter case was given to.
    pub fn element(&self, _hint: &str) -> Option<&ElementId> {
        todo!("seeing")
    }
}
