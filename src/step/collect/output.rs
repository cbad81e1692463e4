//! Lines up the rows of each `collect` with those that the run has already.

use super::rows::{Cells, Rows, add_columns};
use crate::log::Table;
use crate::page::Column;

#[derive(Default)]
pub struct Output {
    columns: Vec<Column>,
    count: Option<usize>,
    /// All that the last `collect` read.
    last: Vec<Cells>,
}

impl Output {
    pub fn len(&self) -> usize {
        self.count.unwrap_or(0)
    }

    /// Whether any `collect` has passed, even with no rows.
    pub fn is_started(&self) -> bool {
        self.count.is_some()
    }

    /// Returns the rows that are new. A list that begins with all of the last one has only grown, as after "Load more".
    pub(super) fn add(&mut self, rows: Rows) -> Table {
        add_columns(&mut self.columns, &rows.columns);
        let read = rows.cells();
        let new = read.strip_prefix(&self.last[..]).unwrap_or(&read);
        let line =
            |cells: &Cells| self.columns.iter().map(|at| cells.get(&at.key).cloned().unwrap_or_default()).collect();
        let headings = self.columns.iter().map(|column| column.heading.clone()).collect();
        let table = Table { headings, rows: new.iter().map(line).collect() };
        (self.count, self.last) = (Some(self.len() + table.rows.len()), read);
        table
    }
}
