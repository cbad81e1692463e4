//! What the wire formats have in common: the optional parts of a request, and the parsed response.

use super::Usage;

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    pub text: String,
    pub stop: Stop,
    pub usage: Usage,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Complete,
    /// The reply ended early, even if its text looks complete.
    CutOff,
    Refused(String),
}

/// Which optional request fields to send. Not every server accepts them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dialect {
    pub schema: bool,
    pub effort: bool,
    /// Prompt caching, and `store: false`.
    pub extras: bool,
    /// `max_tokens` for Chat Completions; the older version and key header for Messages.
    pub legacy: bool,
}
