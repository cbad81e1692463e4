//! Flows: steps kept in a file, to replay.

mod add_check;
mod address;
mod as_typed;
mod compile;
pub mod data;
mod draft;
mod heal;
mod import;
mod lines;
mod read;
mod variables;
mod stable;
#[cfg(test)]
mod tests;
mod tree;
mod validate;
mod volatile;
mod write;
mod yaml;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use add_check::add_checks;
pub use address::{FileUse, Upload, beside};
pub use as_typed::decode;
pub use compile::{PageSnapshot, submits};
pub use draft::Draft;
pub use heal::{Healing, heal};
pub use import::{Imported, import};
pub use lines::from_lines;
pub use read::load;
pub use stable::{Candidate, candidates, identifies, link_selector, stable_descriptions};
pub use tree::{DEFAULT_ROUNDS, FlowNode, Group, Inherited};
pub use validate::{IN_THE_LIBRARY, Remedies, Validator};
pub use volatile::is_stable_name;
pub use write::write;

use crate::Millis;
use crate::page::{Emulation, Frontend};

/// A JSON Schema of flow files, for editors.
pub const SCHEMA: &str = include_str!("../../docs/flow.schema.json");
/// The most bytes in a flow file.
pub const MAX_BYTES: usize = 1 << 20;
/// The most steps in a flow, with its includes.
pub const MAX_STEPS: usize = 2000;

/// A flow that has been read and checked, with its includes in place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
// A flow from another version of the program must be refused, and not run as one with no steps.
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Flow {
    pub name: String,
    pub url: Option<String>,
    pub timeout: Option<Millis>,
    pub vars: BTreeMap<String, String>,
    /// Parts of messages, exceptions and addresses that are known to be harmless, in every step.
    pub ignore: Vec<String>,
    pub tags: Vec<String>,
    pub emulation: Emulation,
    /// The flow that signs in, which several flows may share.
    pub setup: Option<Box<Flow>>,
    /// The path of the CSV file with a row for each run.
    pub data: Option<String>,
    /// The path of its own file.
    pub file: String,
    pub nodes: Vec<FlowNode>,
    /// These run however the others ended.
    pub finally: Vec<FlowNode>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct FlowStep {
    pub name: Option<String>,
    /// A plain action, or a free-form one for the agent. Variables are still to be filled in.
    pub action: Option<String>,
    pub expect: Vec<String>,
    pub optional: bool,
    pub retries: Option<u32>,
    pub timeout: Option<Millis>,
    pub ignore: Vec<String>,
    /// The values that the includes around it give.
    pub vars: BTreeMap<String, String>,
    pub place: SourceLocation,
}

/// A position in a file, counted from 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct SourceLocation {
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
    pub place: SourceLocation,
    pub message: String,
}

/// What a flow will run with, so that whatever it lacks is found before any step runs.
#[derive(Clone, Debug, Default)]
pub struct FlowInputs {
    pub has_model: bool,
    /// The names of the variables and secrets that come from outside the file.
    pub given: Vec<String>,
    pub frontend: Frontend,
    /// Rows of data will give the variables that nothing else does.
    pub has_data: bool,
}

impl SourceLocation {
    fn new(file: &str, line: usize, column: usize) -> Self {
        let number = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        SourceLocation { file: file.to_owned(), line: number(line), column: number(column) }
    }

    fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { place: self.clone(), message: message.into() }
    }
}
