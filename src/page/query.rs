//! A look at a page's elements and text. Looking changes nothing on the page.

use serde::{Deserialize, Serialize};

use super::{Cover, CssPoint, CssRect, CssSize, Element, ElementId, ScrollPosition};

/// Which elements a survey is to report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum ElementQuery {
    /// The controls, scrollable regions, covers and text that are in view.
    Viewport,
    /// Those of the last `Viewport` survey that have moved since then, or since the last survey of this scope.
    Moved,
    /// Everything on the page that might be meant, plain text too. A generous filter: `locate` decides.
    Wanted {
        role: Option<String>,
        name: Option<String>,
        near: Option<String>,
    },
    /// No elements, but the page's text. Of a very large page, only the passages that may hold one of these texts,
    /// if any are given.
    Passages {
        texts: Vec<String>,
    },
    /// The page's controls wherever they are, up to a limit, nearest to the viewport first.
    Controls,
    /// The options that any open list, menu or tree offers.
    Options,
    Css {
        selector: String,
    },
    Xpath {
        path: String,
    },
    /// This element, if it still lives and shows.
    Element {
        id: ElementId,
    },
    /// The element that keys go to.
    Focused,
    /// The control, or failing that the element, under a point.
    Point {
        at: CssPoint,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct QueryResult {
    pub url: String,
    pub title: String,
    pub viewport: CssSize,
    pub scroll: ScrollPosition,
    /// In reading order, frames in their places.
    pub elements: Vec<Element>,
    /// The smallest elements whose text, name or value contains the scope's `near`, if only inside a word.
    /// Where it is in the text, `text` has the lines around it and `weak_names` the text nodes that hold it.
    pub anchors: Vec<Element>,
    pub covers: Vec<Cover>,
    /// The text in view, a line for each block. For `ElementQuery::Passages`, that text instead.
    pub text: String,
    /// Where that text is drawn.
    pub text_rects: Vec<CssRect>,
    /// The addresses of visible frames that could not be read.
    pub unread_frames: Vec<String>,
    /// There were more elements, or more text, than the limit allows.
    pub truncated: bool,
    /// Why a selector or path could not be used.
    pub problem: Option<String>,
}

/// All the text that a person could see by scrolling, in every frame, a line for each block.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct PageText {
    pub text: String,
    /// With a frame unread or the text cut at its limit, nothing can be said to be absent.
    pub unread_frames: Vec<String>,
    pub truncated: bool,
}
