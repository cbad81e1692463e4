//! The settings of one run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::guard::{Budget, Secret};
use crate::language::Expectation;
use crate::llm::ModelSettings;
use crate::page::{Emulation, Frontend, UserFile};

/// How long an attempt at a step may take, unless something says otherwise.
pub const DEFAULT_TIMEOUT: Millis = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub frontend: Frontend,
    pub model: Option<ModelSettings>,
    /// These outrank a flow's own.
    pub vars: BTreeMap<String, String>,
    pub secrets: Vec<Secret>,
    pub files: Vec<UserFile>,
    /// If any, the only hosts that may be visited.
    pub allow: Vec<String>,
    /// Risky actions that the model chooses are approved in advance.
    pub yes: bool,
    /// Every write is refused before it leaves the browser.
    pub read_only: bool,
    /// Parts of the addresses that may be written to all the same.
    pub allow_write: Vec<String>,
    /// Somebody is there to answer questions. Otherwise what needs approval is refused.
    pub attended: bool,
    /// It is the user's own browser, where a new site asks once.
    pub own_browser: bool,
    /// Each action is shown, and waits for approval.
    pub step_by_step: bool,
    /// Screenshots from before and after each step go into the log.
    pub pictures: bool,
    /// A target that is not found is looked for by the model.
    pub heal: bool,
    /// A picture that is missing or differs is taken anew, and given in the log.
    pub update_pictures: bool,
    /// The verified steps are compiled into a flow, which the log gives before the run ends.
    pub keep: bool,
    /// The state comes from the model alone, by polling screenshots.
    pub vision_only: Option<Polling>,
    /// The user is waiting for a file of rows, so an objective is not met until some have been collected.
    pub wants_rows: bool,
    /// A JSON Schema, as text, that the answer to an objective must fit.
    pub answer_schema: Option<String>,
    /// What the run starts with.
    pub emulation: Emulation,
    /// Set if `prove` makes the run.
    pub trial: Option<crate::log::trial::Trial>,
    /// A kept flow gets a check on a fresh load, where one is seen to hold.
    pub adds_read_back: bool,
    pub budget: Budget,
    /// For steps whose flow sets none.
    pub timeout: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Polling {
    pub max_polls: u32,
    pub poll_interval: Millis,
}

impl Options {
    pub fn needs_model(&self, expectation: &Expectation) -> bool {
        match expectation {
            Expectation::Visual(_) => true,
            Expectation::State(_) => self.vision_only.is_some(),
            _ => false,
        }
    }
}

impl Default for Polling {
    fn default() -> Self {
        Polling { max_polls: 10, poll_interval: 1000 }
    }
}
