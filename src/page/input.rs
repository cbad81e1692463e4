//! The input commands that the core sends to a tab, and the results of hit tests and delivery.

use serde::{Deserialize, Serialize};

use super::{Cover, CssPoint, ElementId, Emulation, PromptAnswer, Stub};

/// The result of scrolling an element into view and hit-testing it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum HitTest {
    Clear {
        spot: HitPoint,
    },
    Covered {
        by: Cover,
    },
    /// It or an ancestor is moving.
    Moving,
    /// It has left the page, or no longer shows.
    Gone,
}

/// A point that passed the hit test. With no element, the input goes to whatever is at the point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct HitPoint {
    pub element: Option<ElementId>,
    pub point: CssPoint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum InputCommand {
    Navigate {
        url: String,
    },
    Back,
    Forward,
    Reload,
    Click {
        spot: HitPoint,
        button: Button,
        count: u8,
    },
    Hover {
        spot: HitPoint,
    },
    /// Replaces the content. A slider takes a number.
    Type {
        spot: HitPoint,
        text: String,
    },
    Press {
        chord: Chord,
    },
    Focus {
        element: ElementId,
    },
    /// Blurs the field, if it has the focus.
    Leave {
        element: ElementId,
    },
    /// Picks the option at `index` of a native select, or takes it out.
    Choose {
        element: ElementId,
        index: u32,
        selected: bool,
    },
    /// Scrolls the element, or else the page, by most of a screenful.
    Scroll {
        direction: Direction,
        within: Option<ElementId>,
    },
    /// Puts a scroller at this position, and lets the page draw.
    ScrollTo {
        element: ElementId,
        is_across: bool,
        position: f64,
    },
    Drag {
        from: HitPoint,
        to: HitPoint,
    },
    Upload {
        spot: HitPoint,
        file: UserFile,
    },
    AnswerDialog {
        answer: DialogAnswer,
    },
    SwitchTab {
        tab: u32,
    },
    CloseTab,
    /// Holds for this origin until the run ends. A sign-in loads the page again.
    AnswerPrompts {
        origin: String,
        answer: PromptAnswer,
    },
    /// While it is on, the page's listeners get no input, and links and forms do nothing.
    Deaden {
        is_on: bool,
    },
    /// Replaces all stubs. Of several that match a request, the last answers it.
    SetStubs {
        stubs: Vec<Stub>,
    },
    /// Changes what is given, for the rest of the run.
    Emulate {
        emulation: Emulation,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Button {
    #[default]
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Down,
    Up,
    Left,
    Right,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Chord {
    /// As `KeyboardEvent.key` spells it: `Enter`, `ArrowDown`, `k`, or a space.
    pub key: String,
    pub control: bool,
    pub shift: bool,
    pub alt: bool,
    pub meta: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct DialogAnswer {
    pub accept: bool,
    pub text: Option<String>,
}

/// A file to upload. Its content is included, so the browser need not share a disk with the caller.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct UserFile {
    /// The path as written in the step or the objective.
    pub path: String,
    pub name: String,
    pub media_type: String,
    pub base64: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Delivery {
    /// `caveat` says what this input back end could only imitate or not do.
    Sent { caveat: Option<String> },
    /// Nothing reached the page. `passing` is true if the obstacle may be temporary.
    NotSent { reason: String, passing: bool },
    /// It may have arrived, so it is never sent again.
    Unknown { reason: String },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Events made by a content script.
    #[default]
    Page,
    /// The browser's own events, through Chromium's debugger.
    Trusted,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct TabInfo {
    pub id: u32,
    pub url: String,
    pub title: String,
    /// It is the run's current tab.
    pub current: bool,
}
