//! One reason to fail a step, or to warn about it.

use serde::{Deserialize, Serialize};

use crate::rules::Rule;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Finding {
    pub rule: Rule,
    pub text: String,
    /// A selector for the element that it is about.
    pub element: Option<String>,
    /// It did not fail the step.
    pub warning: bool,
}

impl Finding {
    pub fn new(rule: Rule, text: impl Into<String>) -> Self {
        Finding { rule, text: text.into(), ..Finding::default() }
    }

    pub fn on(self, selector: &str) -> Self {
        Finding { element: Some(selector.to_owned()).filter(|selector| !selector.is_empty()), ..self }
    }

    pub fn into_warning(self) -> Self {
        Finding { warning: true, ..self }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.rule, &self.element) {
            // These messages explain themselves, so they cite no rule.
            (Rule::Expectation | Rule::ActionBrokeOff, _) => f.write_str(&self.text),
            (rule, Some(element)) => write!(f, "{} [{rule}: {element}]", self.text),
            (rule, None) => write!(f, "{} [{rule}]", self.text),
        }
    }
}
