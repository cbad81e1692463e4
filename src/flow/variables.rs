//! Which variables a flow needs from outside.

use std::collections::BTreeSet;

use super::Flow;
use crate::language::{Action, BUILT_IN_VARIABLES, parse_action, placeholders};

/// The variables that have a value at some point of a flow.
#[derive(Clone)]
pub(super) struct Known {
    pub names: BTreeSet<String>,
    /// The answers of `send` steps. Each of their fields is a variable, such as `order_id`.
    answers: Vec<String>,
}

impl Known {
    pub fn new(given: &[String]) -> Self {
        Known { names: given.iter().cloned().chain(BUILT_IN_VARIABLES.map(String::from)).collect(), answers: vec![] }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
            || self.answers.iter().any(|answer| name.strip_prefix(answer).is_some_and(|rest| rest.starts_with('_')))
    }

    /// Adds what the action sets.
    pub fn after(&mut self, action: &Action) {
        if let Action::Read { name, .. } | Action::Send { name: Some(name), .. } = action {
            self.names.insert(name.clone());
            self.answers.extend(matches!(action, Action::Send { .. }).then(|| name.clone()));
        }
    }
}

impl Flow {
    /// The variables that are used before anything sets them, in the order of their use.
    pub fn missing_variables(&self, given: &[String]) -> Vec<String> {
        let mut known = Known::new(given);
        known.names.extend(self.vars.keys().cloned());
        let mut missing = self.setup.as_ref().map(|setup| setup.missing_variables(given)).unwrap_or_default();
        let mut note = |text: &String, is_known: &dyn Fn(&str) -> bool| {
            for name in placeholders(text) {
                if !is_known(&name) && !missing.contains(&name) {
                    missing.push(name);
                }
            }
        };
        self.url
            .iter()
            .chain(self.vars.values())
            .chain(&self.ignore)
            .for_each(|text| note(text, &|name| known.has(name)));
        for step in self.steps() {
            step.vars.values().for_each(|text| note(text, &|name| known.has(name)));
            let is_known = |known: &Known, name: &str| known.has(name) || step.vars.contains_key(name);
            step.action.iter().for_each(|text| note(text, &|name| is_known(&known, name)));
            step.action.iter().flat_map(|text| parse_action(text)).for_each(|action| known.after(&action));
            step.expect.iter().chain(&step.ignore).for_each(|text| note(text, &|name| is_known(&known, name)));
        }
        missing
    }

    /// The variables for which a row of data must have a column, and those for which it may.
    pub fn columns(&self, given: &[String]) -> (Vec<String>, Vec<String>) {
        let needed = self.missing_variables(given);
        (needed, self.vars.keys().filter(|name| !given.contains(name)).cloned().collect())
    }
}
