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
    /// The text is not all that the model meant to say, however whole it looks.
    CutOff,
    Refused(String),
}

/// The parts of a request that not every server takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dialect {
    pub schema: bool,
    pub effort: bool,
    /// Prompt caching, and asking not to be stored.
    pub extras: bool,
    /// `max_tokens` for Chat Completions; the older version and key header for Messages.
    pub older: bool,
}
