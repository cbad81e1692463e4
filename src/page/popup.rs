//! What page code reports about the popups of controls.

use serde::{Deserialize, Serialize};

use super::{CssRect, ElementId};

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
