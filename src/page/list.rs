//! Tables and lists as page code reports them, and the panes that scroll them.

use serde::{Deserialize, Serialize};

use super::ElementId;

/// The rows of a table, a grid or a list that are drawn now, in the order in which they show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct DrawnRows {
    /// The element that holds the rows.
    pub element: ElementId,
    /// A selector that matches only that element, and holds no number.
    pub selector: Option<String>,
    pub columns: Vec<Column>,
    pub rows: Vec<DrawnRow>,
    /// A grid says that it has columns which are not drawn.
    pub has_undrawn_columns: bool,
    /// What scrolls the rows up and down, and what scrolls them sideways.
    pub down: Option<Scroller>,
    pub across: Option<Scroller>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Column {
    /// The same on every page of the list.
    pub key: String,
    pub heading: String,
    /// Its `aria-colindex`.
    pub index: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct DrawnRow {
    /// How far down it is in its scroller's content.
    pub top: f64,
    /// Its `aria-rowindex`.
    pub index: Option<u32>,
    /// One for each column.
    pub cells: Vec<String>,
}

/// A pane, or the page itself, along one axis.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Scroller {
    pub id: ElementId,
    pub is_across: bool,
    pub position: f64,
    /// The furthest position.
    pub end: f64,
    /// How much of its content it shows at once.
    pub length: f64,
    /// It keeps room for rows that it has not drawn.
    pub is_virtual: bool,
    /// Some of that room is in view, so rows are about to be drawn.
    pub is_drawing: bool,
}

impl Scroller {
    pub fn is_at_end(&self) -> bool {
        self.position >= self.end - 1.0
    }
}
