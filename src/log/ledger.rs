//! What has become of each row of a data file, so that a run can be taken up again and enter no row twice.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Ending, RunStatus, Table};
use crate::flow::data::Row;
use crate::page::words::clip;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowState {
    Passed,
    /// It stored nothing, so it is tried again.
    Failed,
    /// It may have stored something. A row is in this state from just before its run until that has ended.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowEntry {
    pub key: String,
    pub state: RowState,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

impl RowEntry {
    pub fn begun(row: &Row) -> Self {
        RowEntry { key: row.key.clone(), state: RowState::Unknown, reason: "Its run broke off.".into() }
    }

    pub fn ended(row: &Row, ending: &Ending) -> Self {
        let (state, reason) = match ending.status {
            RunStatus::Passed => (RowState::Passed, ""),
            _ if ending.wrote_nothing => (RowState::Failed, ending.summary.as_str()),
            _ => (RowState::Unknown, ending.summary.as_str()),
        };
        RowEntry { key: row.key.clone(), state, reason: clip(reason, 300) }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger(BTreeMap<String, RowEntry>);

impl Ledger {
    pub fn note(&mut self, entry: RowEntry) {
        self.0.insert(entry.key.clone(), entry);
    }

    pub fn forget(&mut self, row: &Row) {
        self.0.remove(&row.key);
    }

    pub fn entries(&self) -> impl Iterator<Item = &RowEntry> {
        self.0.values()
    }

    /// How many of these rows are in this state.
    pub fn count(&self, rows: &[Row], state: Option<RowState>) -> usize {
        rows.iter().filter(|row| self.state(row) == state).count()
    }

    pub fn get(&self, row: &Row) -> Option<&RowEntry> {
        self.0.get(&row.key)
    }

    /// None for a row that has not been run.
    pub fn state(&self, row: &Row) -> Option<RowState> {
        self.get(row).map(|entry| entry.state)
    }

    /// Whether a run that is taken up again enters this row.
    pub fn is_due(&self, row: &Row) -> bool {
        self.state(row).is_none_or(|state| state == RowState::Failed)
    }

    /// A line for each row: its number, its result and the reason.
    pub fn results(&self, rows: &[Row]) -> Table {
        let line = |row: &Row| {
            let result = match self.state(row) {
                Some(RowState::Passed) => "passed",
                Some(RowState::Failed) => "failed, and not entered",
                Some(RowState::Unknown) => "check whether it was entered",
                None => "not run",
            };
            let reason = self.get(row).map(|entry| entry.reason.clone()).unwrap_or_default();
            vec![row.number.to_string(), row.label(), result.into(), reason]
        };
        Table {
            headings: ["Row", "Data", "Result", "Reason"].map(String::from).into(),
            rows: rows.iter().map(line).collect(),
        }
    }
}
