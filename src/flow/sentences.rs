//! Checking a flow's sentences against what it will run with.

use std::collections::BTreeSet;

use super::{Problem, RunContext, SourceLocation};
use crate::language::{
    Action, Expectation, SentenceError, Target, nearest, parse_action, parse_expectation, placeholders, respelled,
};

const MAX_PROBLEMS: usize = 50;

/// Collects a flow's problems, and follows which variables have a value so far.
pub(super) struct Checker {
    has_model: bool,
    known: BTreeSet<String>,
    problems: Vec<Problem>,
}

impl Checker {
    pub(super) fn new(setting: &RunContext) -> Self {
        Checker { has_model: setting.has_model, known: setting.given.iter().cloned().collect(), problems: vec![] }
    }

    pub(super) fn report(&mut self, problem: Problem) {
        // A file that is included twice would tell of each problem twice.
        if !self.is_full() && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS
    }

    pub(super) fn define(&mut self, variable: &str) {
        self.known.insert(variable.to_owned());
    }

    pub(super) fn finish<T>(mut self, flow: T) -> Result<T, Vec<Problem>> {
        self.problems.sort_by_key(|Problem { place, .. }| (place.file.clone(), place.line, place.column));
        if self.problems.is_empty() { Ok(flow) } else { Err(self.problems) }
    }

    /// `may_be_task` is false for a bare sentence in a file, which could as well be a check.
    pub(super) fn action(&mut self, sentence: &str, place: &SourceLocation, may_be_task: bool) {
        self.variables(sentence, place);
        match parse_action(sentence) {
            Ok(mut action) => {
                action.parts_mut().0.into_iter().for_each(|target| self.target(target, place));
                if let Action::Read { name, .. } = &action {
                    self.define(name);
                }
            }
            Err(SentenceError::Malformed(remedy)) => self.report(place.problem(remedy)),
            Err(SentenceError::FreeForm) if is_plain_expectation(sentence) => {
                let mark = if may_be_task { "expect" } else { "expect:" };
                self.report(place.problem(format!("this is an expectation, not an action; mark it with `{mark}`")));
            }
            Err(SentenceError::FreeForm) if may_be_task && self.has_model => {}
            Err(SentenceError::FreeForm) => {
                let meant = respelled(sentence, |mended| parse_action(mended).is_ok());
                let remedy = match meant.and_then(|meant| parse_action(&meant).ok()) {
                    Some(meant) => format!("did you mean `{}`?", meant.shown()),
                    None if may_be_task => format!(r#"{NO_MODEL}, or write a plain step, as in click "Save""#),
                    None => {
                        "put its names in quotes, or for a model mark it `do:` (a task) or `expect:` (a check)".into()
                    }
                };
                self.report(place.problem(format!("this is not a plain step; {remedy}")));
            }
        }
    }

    pub(super) fn expectation(&mut self, sentence: &str, place: &SourceLocation) {
        self.variables(sentence, place);
        match parse_expectation(sentence) {
            Ok(Expectation::HasValue(target, _) | Expectation::HasText(target, _) | Expectation::Is(target, _)) => {
                self.target(&target, place);
            }
            Ok(Expectation::Visual(_)) if !self.has_model => {
                let remedy = match respelled(sentence, is_plain_expectation) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!(r#"{NO_MODEL}, or write a plain check, as in text "Saved""#),
                };
                self.report(place.problem(format!("this is not a plain expectation; {remedy}")));
            }
            Ok(_) => {}
            Err(error) => self.report(place.problem(error.to_string())),
        }
    }

    pub(super) fn variables(&mut self, text: &str, place: &SourceLocation) {
        for name in placeholders(text) {
            if self.known.contains(&name) || self.is_full() {
                continue;
            }
            let remedy = match nearest(&name, self.known.iter().map(String::as_str)) {
                Some(known) => format!("did you mean {{{{{known}}}}}?"),
                None => format!("set it under vars, or give it as a variable or a secret (--var, --secret {name})"),
            };
            self.report(place.problem(format!("{{{{{name}}}}} has no value; {remedy}")));
        }
    }

    fn target(&mut self, target: &Target, place: &SourceLocation) {
        if let Target::Hint(hint) = target {
            let message = format!(r#"the hint [{hint}] lasts for one run only; name the target, as in button "Save""#);
            self.report(place.problem(message));
        }
    }
}

const NO_MODEL: &str = "it needs a model, and none is set up. Set up a provider";

pub(super) fn is_plain_expectation(sentence: &str) -> bool {
    parse_expectation(sentence).is_ok_and(|expectation| !matches!(expectation, Expectation::Visual(_)))
}
