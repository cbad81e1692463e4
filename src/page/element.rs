//! An element that a step can target, as page code describes it.

use serde::{Deserialize, Serialize};

use super::{CssRect, ScrollPosition, words};

/// Identifies an element across all frames. An id is never reused.
pub type ElementId = String;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Element {
    pub id: ElementId,
    /// An ARIA role, or `text` for plain text. Every field that takes typing and has no closer role is a `textbox`.
    pub role: String,
    /// The accessible name; failing that the placeholder, the caption beside it, or a guess from its icon.
    pub name: String,
    /// Its other names: its visible text, label or placeholder.
    pub aliases: Vec<String>,
    /// Less reliable names: its title, the caption beside it, a part of its text.
    pub weak_names: Vec<String>,
    /// It is a row that any text in it names. Its weak names are then the lines that may hold the name that was sought.
    pub is_named_by_text: bool,
    /// The name of its icon in the markup, if it shows no words.
    pub icon: Option<String>,
    pub interactivity: Interactivity,
    pub field: Option<Field>,
    /// What a field holds or shows as chosen. A password is one `•` for each UTF-16 unit.
    pub value: Option<String>,
    /// The format that a picker accepts, as in `a time such as 14:30`.
    pub format: Option<String>,
    /// The language that the page declares for a field, as in `en-GB`.
    pub language: Option<String>,
    /// Its markup says that it opens a list, a calendar or the like.
    pub has_popup: bool,
    /// Only a `Parts` query gives this.
    pub segment: Option<Segment>,
    /// It is a hidden field that only captures keys, as in a terminal, so typed text may not stay in it.
    pub catches_keys: bool,
    /// Its visible text, clipped.
    pub text: String,
    /// The options of a native select, in order.
    pub options: Vec<SelectOption>,
    pub checked: Option<bool>,
    /// It is neither checked nor unchecked, like "Select all" while only some are selected.
    pub partly_checked: bool,
    pub expanded: Option<bool>,
    pub selected: Option<bool>,
    /// How it stands out from those like it. Only a `Viewport` query gives this, and no check relies on it.
    pub emphasis: Option<Emphasis>,
    pub disabled: bool,
    pub read_only: bool,
    pub focused: bool,
    pub invalid: bool,
    pub scrollable: bool,
    /// How much lies beyond its edges, if it is scrollable.
    pub scroll: ScrollPosition,
    pub href: Option<String>,
    /// The name of the submit button of its form, if a click on it, or Enter in it, submits that form.
    pub submits: Option<String>,
    /// The HTTP method, in upper case, of the request that its markup or form says pressing it sends.
    pub method: Option<String>,
    /// The path of that request, if the markup gives one apart from `href`.
    pub posts_to: Option<String>,
    /// Its box, or that of the visible widget if the control itself is hidden behind one.
    pub rect: CssRect,
    pub reach: Reach,
    /// Its ancestors from the top frame's root down, through shadow roots and frames.
    pub ancestors: Vec<ElementId>,
    /// Which of it and its ancestors are rows or cards in a list of similar ones, with text of their own.
    pub rows: Vec<ElementId>,
    /// The other pieces of text in its row, card or dialog, in reading order.
    pub surroundings: Vec<String>,
    /// The texts that may name its row, the most prominent first. Only a `Viewport` query gives these.
    pub row_titles: Vec<String>,
    /// For a field or a box, the pieces of text in the rows before and after its own.
    pub neighbours: Vec<String>,
    /// The origin of the frame that it is in.
    pub origin: String,
}

/// The evidence that an element is interactive, weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Interactivity {
    #[default]
    PlainText,
    Cursor,
    Listener,
    Role,
    Native,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Emphasis {
    /// The open tab, or the link to the page that is shown.
    Current,
    /// The only one of a series with another background.
    Highlighted,
    /// A row in bold, such as an unread message, or a bold link in one.
    Bold,
}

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

/// What kind of input an element takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Field {
    #[default]
    Text,
    Password,
    /// A card's number, date or security code.
    Card,
    /// A date, time, month, week or colour. Its value is set directly, not typed.
    Picker,
    /// Editable rich text.
    Editor,
    Select,
    Slider,
    File,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct SelectOption {
    pub label: String,
    pub value: String,
    pub selected: bool,
    pub disabled: bool,
}

/// Whether a person could reach an element. Invisible elements are never reported.
#[derive(Default, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Reach {
    #[default]
    InView,
    /// Scrolling would bring it into view.
    OutOfView,
    /// Something lies over it, or a modal dialog has made it inert.
    Covered { by: Cover },
}

/// Something that lies over the page or a part of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Cover {
    pub id: ElementId,
    pub shape: CoverShape,
    /// Its accessible name, else its heading, else how its text begins.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum CoverShape {
    Dialog,
    /// A fixed strip or card that leaves most of the page free.
    Banner,
    #[default]
    Overlay,
}

impl std::fmt::Display for Cover {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let shape = match self.shape {
            CoverShape::Dialog => "dialog",
            CoverShape::Banner => "banner",
            CoverShape::Overlay => "overlay",
        };
        match self.name.as_str() {
            "" => write!(f, "an unnamed {shape}"),
            name => write!(f, "{shape} {}", words::quoted(name, 80)),
        }
    }
}

impl Element {
    pub fn is_checked(&self, wanted: bool) -> bool {
        self.checked == Some(wanted) && !self.partly_checked
    }

    /// Its checked state in words. None if it cannot be checked.
    pub fn checked_label(&self) -> Option<&'static str> {
        let whole = if self.checked? { "checked" } else { "unchecked" };
        Some(if self.partly_checked { "partly checked" } else { whole })
    }

    /// What it shows: a field's value, a list box's rows, or anything else's text.
    pub fn shown_text(&self) -> &str {
        self.value.as_ref().filter(|_| self.field.is_some() && self.role != "listbox").unwrap_or(&self.text)
    }

    /// The placeholder of a field that has no label of its own, and is named by the caption beside it.
    pub fn placeholder_behind_caption(&self) -> Option<&String> {
        self.aliases.first().filter(|_| self.field.is_some() && self.weak_names.contains(&self.name))
    }

    /// Its name in messages, such as `button "Pay"`.
    pub fn label(&self) -> String {
        match self.name.as_str() {
            "" => self.role.clone(),
            name => format!("{} {}", self.role, words::quoted(name, 80)),
        }
    }

    pub fn is_within(&self, ancestor: &ElementId) -> bool {
        self.id == *ancestor || self.ancestors.contains(ancestor)
    }
}
