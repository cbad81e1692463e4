//! Screenshots, and what is drawn on them before anybody sees them.

use serde::{Deserialize, Serialize};

use super::{CssRect, CssSize};

/// How wide the images are that go to a model.
pub const IMAGE_WIDTH: u32 = 1080;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Image {
    pub media_type: String,
    pub base64: String,
    pub width: u32,
    pub height: u32,
}

/// A capture as the browser made it. It stays inside the browser until it is [`Drawing`]-ready.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Screenshot {
    pub data_url: String,
    pub viewport: CssSize,
    /// Where card fields, and any of the texts that were to be hidden, show.
    pub masks: Vec<CssRect>,
}

/// What to draw on a screenshot as it is scaled down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    /// The most pixels across. A narrower screenshot is left as wide as it is.
    pub width: u32,
    pub hints: Vec<(String, CssRect)>,
    /// Hints whose lines say which element they mean. They are drawn only where they hide nothing.
    pub spare_hints: Vec<(String, CssRect)>,
    /// Where text is drawn, for the hints to keep clear of.
    pub text_rects: Vec<CssRect>,
    /// A step's target, to outline.
    pub target: Option<CssRect>,
}
