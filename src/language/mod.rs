//! The step language: sentences to actions, targets and expectations, and back.

mod terms;

pub use terms::*;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SentenceError {
    /// In none of the plain forms, so a model must read it.
    #[error("this is not a plain step")]
    FreeForm,
    /// Plainly meant as one of the forms, but wrong. The text says how to mend it.
    #[error("{0}")]
    Malformed(String),
}

pub fn parse_action(_sentence: &str) -> Result<Action, SentenceError> {
    todo!("language")
}

/// A free-form sentence becomes [`Expectation::Visual`]. A leading `expect` is ignored.
pub fn parse_expectation(_sentence: &str) -> Result<Expectation, SentenceError> {
    todo!("language")
}

pub fn parse_target(_text: &str) -> Result<Target, SentenceError> {
    todo!("language")
}

/// Replaces each `{{NAME}}` that `value` knows, once, and leaves the others standing.
pub fn fill(_text: &str, _value: &dyn Fn(&str) -> Option<String>) -> String {
    todo!("language")
}

/// The names between `{{` and `}}`.
pub fn placeholders(_text: &str) -> Vec<String> {
    todo!("language")
}

impl std::fmt::Display for Action {
    fn fmt(&self, _f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!("language")
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, _f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!("language")
    }
}

impl std::fmt::Display for Expectation {
    fn fmt(&self, _f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!("language")
    }
}
