//! What page code reports about composite controls and their popups.

use serde::{Deserialize, Serialize};

use super::{CssRect, ElementId};

/// The part of a date or a time that one field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Segment {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    /// AM or PM.
    Period,
}

/// The floating layer that a control has open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Popup {
    pub id: ElementId,
    pub months: Vec<CalendarMonth>,
    /// A place outside it where a click lands on no control.
    pub blank_spot: Option<CssRect>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct CalendarMonth {
    /// The text around its days. Several months may share one.
    pub heading: String,
    /// What the markup calls its 15th day.
    pub labels: Vec<String>,
    /// From the first day to the last.
    pub days: Vec<ElementId>,
}
