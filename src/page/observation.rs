//! What a model or an outside caller is told of a page.

use serde::{Deserialize, Serialize};

use super::{CssRect, Hints, Pulse, Survey, UiState};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Observation {
    pub url: String,
    pub title: String,
    #[serde(flatten)]
    pub state: UiState,
    pub blockers: Vec<Blocker>,
    pub elements: Vec<Listed>,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Blocker {
    pub what: String,
    pub way_out: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Listed {
    pub hint: String,
    pub role: String,
    pub name: String,
    pub rect: CssRect,
}

impl Observation {
    pub fn new(_pulse: &Pulse, _survey: &Survey, _hints: &mut Hints) -> Self {
        todo!("seeing")
    }
}

/// The compact text that a model reads: blockers first, then a line for each element, then the text in view.
impl std::fmt::Display for Observation {
    fn fmt(&self, _f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!("seeing")
    }
}
