//! Points, sizes and rectangles, in CSS pixels from the top left corner of the top frame's viewport.

use serde::{Deserialize, Serialize};

const SHARED_BORDER: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct CssPoint {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct CssSize {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct CssRect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl CssRect {
    pub fn centre(&self) -> CssPoint {
        CssPoint { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    /// Neighbours that share a border, or whose edges cross by rounding, do not overlap.
    pub fn overlaps(&self, other: &CssRect) -> bool {
        let across = (self.x + self.width).min(other.x + other.width) - self.x.max(other.x);
        let down = (self.y + self.height).min(other.y + other.height) - self.y.max(other.y);
        across.min(down) > SHARED_BORDER
    }

    pub fn is_nearly(&self, other: &CssRect) -> bool {
        let gaps = [self.x - other.x, self.y - other.y, self.width - other.width, self.height - other.height];
        gaps.iter().all(|gap| gap.abs() < 1.0)
    }

    pub fn contains(&self, point: CssPoint) -> bool {
        (self.x..=self.x + self.width).contains(&point.x) && (self.y..=self.y + self.height).contains(&point.y)
    }
}

/// How many CSS pixels of the page lie beyond each edge of the viewport, or of a pane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct ScrollPosition {
    pub above: f64,
    pub below: f64,
    pub left: f64,
    pub right: f64,
}

impl ScrollPosition {
    /// For example `640 px below`. None if everything is in view.
    pub fn describe(&self) -> Option<String> {
        let beyond =
            [(self.above, "above"), (self.below, "below"), (self.left, "to the left"), (self.right, "to the right")];
        let more: Vec<_> =
            beyond.iter().filter(|(px, _)| *px >= 1.0).map(|(px, side)| format!("{px:.0} px {side}")).collect();
        (!more.is_empty()).then(|| more.join(", "))
    }
}
