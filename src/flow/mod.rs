//! Flows: steps kept in a file, to replay.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Millis;

/// A flow that has been read and checked, with its includes in place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Flow {
    pub name: String,
    pub url: Option<String>,
    pub timeout: Option<Millis>,
    pub vars: BTreeMap<String, String>,
    pub steps: Vec<FlowStep>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct FlowStep {
    pub name: Option<String>,
    /// A plain action, or a small objective for the model. Variables are still to be filled in.
    pub action: Option<String>,
    pub expect: Vec<String>,
    pub optional: bool,
    pub retries: Option<u32>,
    pub timeout: Option<Millis>,
    pub place: Place,
}

/// Where something stands in a file, counted from 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// Something wrong with a flow, shown as `file:line:column: message`.
#[derive(thiserror::Error)]
#[error("{}:{}:{}: {message}", place.file, place.line, place.column)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Problem {
    pub place: Place,
    pub message: String,
}

/// What a flow will run with, so that whatever it lacks is found before any step runs.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub has_model: bool,
    /// The names of the variables and secrets that come from outside the file.
    pub given: Vec<String>,
}

/// Reads the flow at `path`. `files` gives the bytes of that file and of those it includes, or says why it cannot.
pub fn load(
    _path: &str,
    _files: &dyn Fn(&str) -> Result<Vec<u8>, String>,
    _setting: &Setting,
) -> Result<Flow, Vec<Problem>> {
    todo!("flows")
}

/// Reads bare steps, one a line. `None` if the text is rather one objective for the model.
pub fn from_lines(_text: &str, _setting: &Setting) -> Option<Result<Flow, Vec<Problem>>> {
    todo!("flows")
}
