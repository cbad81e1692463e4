//! Joins the overlapping readings of one list into its rows.

use std::collections::BTreeMap;

use crate::page::{Column, DrawnRow, DrawnRows};

#[derive(Clone, Default)]
pub struct Rows {
    pub columns: Vec<Column>,
    rows: Vec<Row>,
    /// Where the row with each `aria-rowindex` is in `rows`.
    numbered: BTreeMap<u32, usize>,
}

#[derive(Clone)]
struct Row {
    top: f64,
    /// The text of each cell that has any, by its column's key.
    cells: Cells,
}

pub type Cells = BTreeMap<String, String>;

impl Rows {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn cells(&self) -> Vec<Cells> {
        match self.numbered.len() == self.rows.len() {
            true => self.numbered.values().map(|at| self.rows[*at].cells.clone()).collect(),
            false => self.rows.iter().map(|row| row.cells.clone()).collect(),
        }
    }

    pub fn with_columns_in_order(mut self) -> Self {
        self.columns.sort_by_key(|column| column.index);
        self
    }

    /// Adds a reading that was taken at or below the last one. Fails if the two do not fit together.
    pub fn add(&mut self, drawn: &DrawnRows) -> Result<(), String> {
        add_columns(&mut self.columns, &drawn.columns);
        let row = |row: &DrawnRow| {
            let cells = drawn.columns.iter().zip(&row.cells).filter(|(_, text)| !text.is_empty());
            Row { top: row.top, cells: cells.map(|(column, text)| (column.key.clone(), text.clone())).collect() }
        };
        let new: Vec<Row> = drawn.rows.iter().map(row).collect();
        if let Some(numbers) = drawn.rows.iter().map(|row| row.index).collect::<Option<Vec<_>>>() {
            for (number, row) in numbers.into_iter().zip(new) {
                let at = *self.numbered.entry(number).or_insert(self.rows.len());
                match self.rows.get_mut(at) {
                    Some(known) => known.cells.extend(row.cells),
                    None => self.rows.push(row),
                }
            }
            return Ok(());
        }
        let start =
            self.start_of(&new).ok_or("its rows changed while it was scrolled; try again when they are still")?;
        let end = self.rows.len().min(start + new.len());
        self.rows.splice(start..end, new);
        Ok(())
    }

    /// Where a reading begins among the known rows. Equal rows are told apart by their positions.
    fn start_of(&self, new: &[Row]) -> Option<usize> {
        let Some(first) = new.first().filter(|_| !self.rows.is_empty()) else { return Some(self.rows.len()) };
        let off = |start: &usize| (self.rows[*start].top - first.top).abs();
        let pairs = |start: usize| self.rows[start..].iter().zip(new);
        let starts = 0..self.rows.len();
        let by_text = starts.clone().filter(|start| pairs(*start).all(|(old, new)| old.cells == new.cells));
        // A cell may have changed meanwhile, such as a time.
        let is_mostly_same = |(old, new): (&Row, &Row)| {
            let same = old.cells.iter().filter(|(key, text)| new.cells.get(*key) == Some(text)).count();
            (old.top - new.top).abs() < 1.0 && 2 * same >= old.cells.len()
        };
        let by_place = starts.filter(|start| pairs(*start).all(is_mostly_same));
        by_text.chain(by_place).min_by(|one, other| off(one).total_cmp(&off(other)))
    }
}

/// Adds the columns that are not known yet, at the end.
pub fn add_columns(known: &mut Vec<Column>, more: &[Column]) {
    for column in more {
        if known.iter().all(|other| other.key != column.key) {
            known.push(column.clone());
        }
    }
}
