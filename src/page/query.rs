//! Queries for a page's elements and text, and their results. Only `WholeBox` changes the page.

use serde::{Deserialize, Serialize};

use super::{Cover, CssPoint, CssRect, CssSize, DrawnRows, Element, ElementId, Popup, ScrollPosition, Scroller};

/// Which elements a query asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum ElementQuery {
    /// The controls, scrollable regions, covers and text that are in view, and the buttons that send a form in view.
    Viewport,
    /// The elements of the last `Viewport` query that have moved since then, or since the last `Moved` query.
    Moved,
    /// Every element that might match, including plain text. The filter is generous, and `locate` decides.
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
    /// The controls that a caption with this text stands for, named after it.
    Labelled {
        name: String,
        near: Option<String>,
    },
    /// The options that any open list, menu or tree offers, and the choices in this control or its popup.
    Options {
        of: Option<ElementId>,
    },
    /// This field, and those that hold one value together with it.
    Parts {
        id: ElementId,
    },
    /// The icons in this row or chip, or beside this field.
    Icons {
        id: ElementId,
    },
    /// This control's popup, and the controls in it apart from days.
    Popup {
        id: ElementId,
    },
    /// The hours, minutes and times of day that this popup shows.
    Clock {
        id: ElementId,
    },
    /// The scrollers that keep room for undrawn rows, or may load more rows at their end.
    LongLists,
    Css {
        selector: String,
    },
    Xpath {
        path: String,
    },
    /// This element, if it is still attached and visible.
    Element {
        id: ElementId,
    },
    /// The table or list that this element is, holds, heads or lies in.
    Rows {
        id: ElementId,
    },
    /// The nearest scroller at or above this element.
    Scroller {
        id: ElementId,
        is_across: bool,
    },
    /// What the query finds within this element or, if it is a title, within the part of the page that it heads.
    Inside {
        id: ElementId,
        is_title: bool,
        query: Box<ElementQuery>,
    },
    /// What the query finds, up to a much higher limit.
    Every {
        query: Box<ElementQuery>,
    },

    /// The cells of this row, each named by its column's heading.
    Cells {
        id: ElementId,
    },
    /// No elements, but this one's attributes, and its text in the case in which it is drawn.
    Markup {
        id: ElementId,
    },
    /// No elements. It scrolls this one into view, and gives its box in `text_rects` if all of that shows.
    WholeBox {
        id: ElementId,
    },
    /// The focused element.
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
    /// The smallest elements whose text, name or value contains the query's `near`, even inside a word. For a match in
    /// text, `text` has the lines around it and `weak_names` the text nodes that hold it.
    pub anchors: Vec<Element>,
    pub covers: Vec<Cover>,
    /// The text in view, a line for each block or row, with a tab between cells. For `ElementQuery::Passages`, that
    /// text instead.
    pub text: String,
    /// Where that text is drawn.
    pub text_rects: Vec<CssRect>,
    /// The addresses of visible frames that could not be read.
    pub unread_frames: Vec<String>,
    /// There were more elements, or more text, than the limit allows.
    pub truncated: bool,
    pub rows: Option<DrawnRows>,
    pub scrollers: Vec<Scroller>,
    pub popup: Option<Popup>,
    /// Names and values.
    pub attributes: Vec<(String, String)>,
    /// Why a selector or path could not be used.
    pub problem: Option<String>,
}

/// All the text that a person could see by scrolling, in every frame, a line for each block.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct PageText {
    pub text: String,
    /// If a frame is unread or the text is truncated, no text can be proved absent.
    pub unread_frames: Vec<String>,
    pub truncated: bool,
}
