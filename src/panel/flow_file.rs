//! One flow of the library, and what is kept with it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::flow::data::Row;
use crate::flow::{Flow, Problem};
use crate::log::ledger::Ledger;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FlowFile {
    pub id: u32,
    pub file: String,
    /// What was entered for the variables that it lacks.
    #[serde(default)]
    pub vars: BTreeMap<String, String>,
    /// The name of the attached file that has its rows of data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<String>,
    /// Stored under its own key.
    #[serde(skip)]
    pub ledger: Ledger,
    /// The same for passwords and cards, which stay in memory only.
    #[serde(skip)]
    pub secret_vars: BTreeMap<String, String>,
    /// Stored under its own key, so that a keystroke rewrites only one flow.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub checked: CheckResult,
}

/// The cached result of loading a flow. It is refreshed only just before the flow is shown or run.
#[derive(Default)]
pub(super) struct CheckResult {
    pub fresh: bool,
    pub flow: Option<Flow>,
    pub problems: Vec<Problem>,
    pub needs: Vec<String>,
    pub rows: Option<Result<Vec<Row>, String>>,
}

pub(super) fn ledger_key(flow: u32) -> String {
    format!("rows/{flow}")
}
