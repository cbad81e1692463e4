//! The step language: sentences to actions, targets and expectations, and back.
//!
//! The parser never guesses. A sentence that could be read in two ways is free-form, and goes to a model.

mod action;
pub mod body;
mod display;
mod expectation;
mod key;
pub mod pattern;
mod placeholder;
mod plain_step;
mod private;
mod request;
mod target;
#[cfg(test)]
mod tests;
mod token;
mod types;
mod verbs;

pub use action::parse_action;

pub(crate) use display::is_unprintable;
pub use expectation::{is_expectation, parse_expectation, without_mark};
pub use placeholder::{
    BUILT_IN_VARIABLES, HIDDEN_TEXT, escape_placeholders, fill, is_only_placeholders, is_variable_name, placeholders,
    restore,
};
pub use plain_step::{Lookup, PlainStep, sentences_of};
pub use private::{
    SecretKind, could_be_password, find_secrets, mentions_account, mentions_card, mentions_credential,
    mentions_password, mentions_publishing, public_words, replace_secrets, without_secrets,
};
pub use target::parse_target;
pub(crate) use token::quoted_length;
pub use types::*;
pub use verbs::{Use, Verb, action_list, every_expectation, expectation_list};

/// The most characters in a sentence.
pub const MAX_SENTENCE: usize = 20_000;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SentenceError {
    /// In none of the plain forms, so a model must read it.
    #[error("this is not a plain step")]
    FreeForm,
    /// Plainly meant as one of the forms, but wrong. The text says how to fix it.
    #[error("{0}")]
    Malformed(String),
}

type Parsed<T> = Result<T, SentenceError>;

fn malformed<T>(message: impl Into<String>) -> Parsed<T> {
    Err(SentenceError::Malformed(message.into()))
}

/// The known word of which this one may be a typo.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = match word.chars().count() {
        ..6 => 1,
        6..40 => 2,
        _ => return None,
    };
    let distances = known.into_iter().map(|known| (strsim::osa_distance(&word, &known.to_lowercase()), known));
    distances.filter(|(distance, _)| *distance <= allowed).min_by_key(|(distance, _)| *distance).map(|(_, known)| known)
}

/// The plain sentence that a free-form one becomes when one misspelt keyword is corrected.
pub fn respelled(sentence: &str, is_plain: impl Fn(&str) -> bool) -> Option<String> {
    let words: Vec<&str> = sentence.split(' ').collect();
    (0..words.len().min(20)).find_map(|index| {
        let mut corrected = words.clone();
        corrected[index] = nearest(words[index], verbs::keywords().chain(["near", "inside", "expect"]))?;
        Some(corrected.join(" ")).filter(|corrected| is_plain(corrected))
    })
}
