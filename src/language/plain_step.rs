//! A step that needs no model: a plain action, `expect` and a plain expectation, or a lookup.

use super::token::{Token, after, tokens};
use super::{Action, Expectation, Parsed, SentenceError, is_expectation, parse_action, parse_expectation};

#[derive(Clone, Debug, PartialEq)]
pub enum PlainStep {
    Action(Action),
    Check(Expectation),
    Lookup(Lookup),
}

/// Shows its author a part of the page, wherever that is.
#[derive(Clone, Debug, PartialEq)]
pub enum Lookup {
    /// The text and the controls that hold these words.
    Find(String),
    /// One part of the whole text, from 1.
    ReadPage(u32),
}

impl Lookup {
    fn parse(sentence: &str) -> Option<Self> {
        let tokens = tokens(sentence).ok()?;
        match (after(&tokens, "find"), after(&tokens, "read page")) {
            (Some([Token::Quoted(words)]), _) => Some(Lookup::Find(words.clone())),
            (_, Some([])) => Some(Lookup::ReadPage(1)),
            (_, Some([Token::Word(number)])) => number.parse().ok().map(Lookup::ReadPage),
            _ => None,
        }
    }
}

impl PlainStep {
    pub fn parse(sentence: &str) -> Parsed<Self> {
        if let Some(lookup) = Lookup::parse(sentence) {
            return Ok(PlainStep::Lookup(lookup));
        }
        if !is_expectation(sentence) {
            return parse_action(sentence).map(PlainStep::Action);
        }
        match parse_expectation(sentence)? {
            Expectation::Visual(_) => Err(SentenceError::FreeForm),
            plain => Ok(PlainStep::Check(plain)),
        }
    }

    /// Its sentence without any typed text, for a step whose field has not been seen.
    pub fn hidden(&self) -> String {
        match self {
            PlainStep::Action(action) => action.hidden(),
            PlainStep::Check(expectation) => format!("expect {expectation}"),
            PlainStep::Lookup(Lookup::Find(words)) => format!("find {}", crate::page::words::quoted(words, 200)),
            PlainStep::Lookup(Lookup::ReadPage(number)) => format!("read page {number}"),
        }
    }
}

/// The sentences of an `act` call, one a line. A text is one sentence if no line of it is a plain step, or if its first
/// line is unfinished, as when quoted text holds a line break.
pub fn sentences_of(text: &str) -> Vec<&str> {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_unfinished =
        lines.first().is_some_and(|first| PlainStep::parse(first).is_err()) && parse_action(text).is_ok();
    if is_unfinished || lines.iter().all(|line| PlainStep::parse(line).is_err()) { vec![text] } else { lines }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_steps_unless_they_make_one_sentence() {
        assert_eq!(sentences_of("click Save\r\n\n expect text \"Saved\"\n"), ["click Save", "expect text \"Saved\""]);
        assert_eq!(sentences_of("click Save\nclik Next").len(), 2);
        for one in ["type \"Dear Ada,\nreload\nBye\" into \"Letter\"", "find a tent\nand buy it", ""] {
            assert_eq!(sentences_of(one), [one]);
        }
    }
}
