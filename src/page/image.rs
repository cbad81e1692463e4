//! Screenshots, and the annotations to draw on them.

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

/// A raw capture. It never leaves the browser until its masks have been painted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Screenshot {
    pub data_url: String,
    pub viewport: CssSize,
    /// The areas to black out: card fields, and the texts that were to be hidden.
    pub masks: Vec<CssRect>,
}

/// What to draw on a screenshot as it is scaled down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    /// The maximum width in pixels. A narrower screenshot is not enlarged.
    pub width: u32,
    pub hints: Vec<(String, CssRect)>,
    /// Hints for elements that the text list already identifies. They are drawn only where they hide nothing.
    pub optional_hints: Vec<(String, CssRect)>,
    /// Where text is drawn, for the hints to keep clear of.
    pub text_rects: Vec<CssRect>,
    /// A step's target, to outline.
    pub target: Option<CssRect>,
}

/// Asks for a picture to be compared with a stored one or, with none, for a picture to store.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PictureRequest {
    /// With none, the viewport.
    pub area: Option<CssRect>,
    /// The texts to mask.
    pub hide: Vec<String>,
    /// A PNG in Base64. Its transparent pixels are not compared.
    pub expected: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct PictureComparison {
    /// In a picture to store, the parts that move are transparent.
    pub found: Image,
    pub expected: Option<Image>,
    /// None if the two differ in size.
    pub difference: Option<Image>,
    /// Both are numbers of pixels.
    pub differing: u32,
    pub transparent: u32,
}
