//! A cheap sample of a page's status, and of all that has happened since the baseline. The baseline is recorded just
//! before each action.

use serde::{Deserialize, Serialize};

use super::{CssRect, DialogAnswer, ElementId, Request, SocketFrame};
use crate::Millis;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct PageStatus {
    pub at: Millis,
    /// When the baseline was recorded. Before the first action, when watching began.
    pub baseline_at: Millis,
    pub tab: u32,
    pub url: String,
    pub title: String,
    /// Differs for every document that the top frame loads.
    pub document: String,
    pub load: Load,
    /// The status that the top document came with.
    pub http_status: Option<u16>,
    /// Why the browser shows its own error page.
    pub load_error: Option<String>,
    /// Why page code cannot run here, as on a blank tab or the browser's settings.
    pub out_of_reach: Option<String>,
    /// A native dialog that is open now. The page is frozen, so its own facts are missing.
    pub dialog: Option<NativeDialog>,
    /// The loading indicators that show now.
    pub indicators: Vec<Indicator>,
    /// Messages that show now, and those that appeared and disappeared since the baseline.
    pub notices: Vec<Notice>,
    /// The current step of a multi-step form.
    pub active_step: Option<String>,
    /// How many password fields show in the top frame.
    pub password_fields: u32,
    /// Fields whose value the page's code has set since their last input, such as while loading.
    pub refilled: Vec<ElementId>,
    /// Pending and recently ended requests, including some from before the baseline. Oldest first.
    pub requests: Vec<Request>,
    /// The page has a WebSocket or another channel whose traffic cannot be seen.
    pub open_socket: bool,
    pub changes: Changes,
}

impl PageStatus {
    /// The requests since the baseline, without background ones.
    pub fn own_requests(&self) -> impl Iterator<Item = &Request> {
        self.requests.iter().filter(|request| request.started >= self.baseline_at && !request.background)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Load {
    /// A new document is on its way, or the page did not answer.
    Navigating,
    Parsing,
    /// Parsed, while images, styles or frames are still arriving.
    Parsed,
    #[default]
    Complete,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct NativeDialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
    /// How it was answered as it opened, if it was.
    pub answer: Option<DialogAnswer>,
    /// The answer was the one set in advance, rather than the default dismissal.
    pub armed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Indicator {
    pub id: ElementId,
    pub kind: IndicatorKind,
    pub name: String,
    /// A selector for it.
    pub selector: String,
    /// It is small, and covers nothing.
    pub minor: bool,
    pub rect: CssRect,
    /// It already showed at the baseline.
    pub before_baseline: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum IndicatorKind {
    /// `aria-busy`.
    Busy,
    Progress,
    #[default]
    Spinner,
    Skeleton,
    /// Words such as "Loading…".
    Words,
}

/// Text that may be a message. `rules` classifies it from these facts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Notice {
    pub text: String,
    pub source: NoticeSource,
    /// Lower-case words from its own and its wrappers' classes, ids and data attributes: `alert`, `danger`.
    pub marks: Vec<String>,
    /// The colour of its text, background, border or icon.
    pub colour: Colour,
    /// A selector for it.
    pub selector: String,
    /// It is fixed over the page, as a toast or a dialog is.
    pub floating: bool,
    /// It is an entry in a chat, a log or a list of comments.
    pub in_feed: bool,
    pub came_at: Millis,
    pub went_at: Option<Millis>,
    /// It already showed at the baseline, and has not been shown again since.
    pub before_baseline: bool,
    /// The same words also showed at the baseline.
    pub again: bool,
    /// Background activity caused it, not the action.
    pub by_itself: bool,
    /// It appeared after the baseline and has disappeared again.
    pub gone: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum NoticeSource {
    /// `role="alert"`, an alert dialog, or an assertive live region.
    Alert,
    /// `role="status"`, or a polite live region.
    Status,
    /// What an invalid field, or the browser's own validation, says.
    Validation,
    Heading,
    #[default]
    Text,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    #[default]
    Plain,
    Red,
    Amber,
    Green,
}

/// What has happened since the baseline, in every frame and across navigations. Background activity is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Changes {
    /// Changes to the DOM. Focus and hover styling on the target are not among them.
    pub mutations: u32,
    pub last_mutation: Option<Millis>,
    /// Visible text that appeared, whether or not it still shows, a line for each block.
    pub came: Vec<String>,
    pub went: Vec<String>,
    pub last_text: Option<Millis>,
    /// How many lines in `came` are buttons or links.
    pub offered: u32,
    /// Elements were added or removed.
    pub restructured: bool,
    /// Text that background activity added. It is not an effect, but an expectation may be waiting for it.
    pub came_by_itself: Vec<String>,
    pub scrolled: bool,
    /// A canvas was drawn on, or something came into view by style alone.
    pub painted: bool,
    /// A field's value, checked state or selection changed, or something other than the target got the focus.
    pub controls: bool,
    /// A loading indicator has appeared since the baseline.
    pub was_busy: bool,
    /// A class or attribute has marked an element as busy, and still does.
    pub working: bool,
    pub was_working: bool,
    pub printed: bool,
    /// A write is being held.
    pub holding: bool,
    /// The page handled the click, and one of its constant drawing loops may be showing the result.
    pub may_be_hidden: bool,
    /// A write to web storage, IndexedDB, a cookie or the clipboard, or something handed to a worker or the system.
    pub stored: bool,
    /// Something changed that the action may have caused. It does not count as an effect, but rules out a retry.
    pub maybe_changed: bool,
    /// The timers, socket frames and exceptions include those of earlier actions.
    pub timers: Vec<Timer>,
    pub socket_frames: Vec<SocketFrame>,
    pub exceptions: Vec<Exception>,
    /// A transition or finite animation that began after the baseline is still running.
    pub animating: bool,
    pub dialogs: Vec<NativeDialog>,
    pub downloads: Vec<Download>,
    /// A tab opened and was followed.
    pub tab_opened: bool,
    /// The tab closed, and the run went back to the one before it.
    pub tab_closed: bool,
    /// Addresses outside the allowed sites that a page, frame or tab was kept from loading.
    pub blocked_urls: Vec<String>,
    /// The same for frames within a page.
    pub blocked_frames: Vec<String>,
    pub console_errors: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Timer {
    pub set: Millis,
    pub length: Millis,
    /// The baseline time of the action that set it. None if moving the pointer or loading the document did.
    pub baseline_at: Option<Millis>,
    pub repeats: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Exception {
    pub message: String,
    /// The address of the script that threw it, if known.
    pub script: String,
    /// The baseline time of the action that caused it.
    pub baseline_at: Millis,
    pub at: Millis,
    /// A framework caught it and only logged it.
    pub caught: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Download {
    pub name: String,
    pub finished: bool,
    pub error: Option<String>,
}
