//! The traits through which the core reaches the browser, network, clock and storage. Hosts and tests implement them.

use std::rc::Rc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::page::{
    ConsoleMessage, Delivery, DialogAnswer, Drawing, ElementId, ElementQuery, HeldWrite, HitTest, Image, Input,
    InputCommand, OwnAnswer, OwnRequest, PageStatus, PageText, PictureComparison, PictureRequest, QueryResult,
    Screenshot, TabInfo, WriteRules,
};

#[derive(Clone)]
pub struct Ports {
    pub tab: Rc<dyn Tab>,
    pub annotator: Rc<dyn ImageAnnotator>,
    pub http: Rc<dyn Http>,
    pub clock: Rc<dyn Clock>,
    pub store: Rc<dyn Store>,
}

/// The tab that a run works in. It follows a tab that an action opens, and goes back when that one closes.
///
/// Every call returns promptly. A page that is unresponsive, frozen by a dialog or navigating gives empty results.
#[async_trait(?Send)]
pub trait Tab {
    fn input(&self) -> Input;
    async fn page_status(&self) -> Result<PageStatus, TabError>;
    async fn query(&self, query: &ElementQuery) -> Result<QueryResult, TabError>;
    async fn text(&self) -> Result<PageText, TabError>;
    /// Scrolls the element into view if it must, and hit-tests it in every frame above it.
    async fn hit_test(&self, element: &ElementId) -> Result<HitTest, TabError>;
    /// Resets `PageStatus::changes`. `armed` answers the next native dialog, even after a navigation.
    async fn set_baseline(&self, target: Option<&ElementId>, armed: Option<&DialogAnswer>) -> Result<(), TabError>;
    /// Sends the input once, and returns without waiting for its effects.
    async fn perform(&self, command: &InputCommand) -> Result<Delivery, TabError>;
    /// Captures the viewport, and locates card fields and the `hide` texts for masking. Fails if it cannot locate them.
    async fn capture(&self, hide: &[String]) -> Result<Screenshot, TabError>;
    /// The tabs that belong to the run.
    async fn tabs(&self) -> Result<Vec<TabInfo>, TabError>;
    /// Detaches from the tab and stops watching it.
    async fn release(&self);

    /// Ends once a status would probably differ from the last one. A host may miss any event, so this only shortens a pause.
    async fn next_news(&self) {
        std::future::pending().await
    }

    /// Whether a capture would be delayed now. Without the debugger, Chromium allows two a second.
    fn must_wait_to_capture(&self) -> bool {
        false
    }

    /// The latest console messages of the documents that show now.
    async fn console(&self) -> Result<Vec<ConsoleMessage>, TabError> {
        Ok(vec![])
    }

    /// Sends a request from the page, with its cookies, and waits for the answer.
    async fn send(&self, _request: &OwnRequest) -> Result<OwnAnswer, TabError> {
        Err(TabError::Failed { reason: "this host cannot send a request".into() })
    }

    async fn compare_picture(&self, _request: &PictureRequest) -> Result<PictureComparison, TabError> {
        Err(TabError::Failed { reason: "this host cannot compare pictures".into() })
    }

    /// Keeps the tab drawing and lets it be captured while it is hidden. The browser shows its debugging bar.
    async fn run_in_background(&self) -> Result<(), TabError> {
        Err(TabError::Hidden)
    }

    /// None where the host cannot hold writes.
    fn gate(&self) -> Option<Rc<dyn Gate>> {
        None
    }

    /// Opens a blank tab that shares this one's cookies and has a copy of its session storage. Releasing it closes it.
    async fn open_second(&self) -> Result<Rc<dyn Tab>, TabError> {
        Err(TabError::Failed { reason: "this host cannot open a second tab".into() })
    }
}

/// Holds writes before they leave the browser. One that is never decided is never sent.
#[async_trait(?Send)]
pub trait Gate {
    async fn set_rules(&self, rules: &WriteRules) -> Result<(), TabError>;

    /// Waits for the next write that is held.
    async fn next(&self) -> Result<HeldWrite, TabError>;

    /// Releases or refuses the write. False if it no longer exists, as when its page has unloaded.
    async fn decide(&self, id: u32, may_go: bool) -> Result<bool, TabError>;

    /// Gives the page this answer, and never sends the write.
    async fn answer(&self, _id: u32, _answer: &crate::page::StubAnswer) -> Result<bool, TabError> {
        Err(TabError::Failed { reason: "this host cannot answer a write".into() })
    }
}

/// Which tab a host attaches to, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct TabSettings {
    /// With none, the active tab.
    pub tab: Option<u32>,
    pub input: Input,
    /// The allowed hosts, with their subdomains. If there are any, other pages, frames and tabs are blocked from
    /// loading.
    pub allow: Vec<String>,
}

#[derive(thiserror::Error, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum TabError {
    #[error("the tab was closed")]
    Closed,
    #[error("the tab crashed")]
    Crashed,
    /// It cannot be captured until it is in front again.
    #[error("the tab is in the background, where this browser cannot capture it; switch back to it")]
    Hidden,
    #[error("{reason}")]
    Failed { reason: String },
}

/// Scales screenshots and draws on them. Masks are always painted.
#[async_trait(?Send)]
pub trait ImageAnnotator {
    async fn draw(&self, screenshot: &Screenshot, drawing: &Drawing) -> Result<Image, String>;
}

/// In bytes. A host stops reading a reply once it is longer than this.
pub const MAX_REPLY_BYTES: usize = 1_000_000;

/// Dropping the future aborts the request. Redirects are not followed, so a key goes only to its own endpoint.
#[async_trait(?Send)]
pub trait Http {
    /// The error says why no answer came.
    async fn post(&self, request: &HttpRequest) -> Result<HttpReply, String>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HttpRequest {
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HttpReply {
    pub status: u16,
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: String,
}

#[async_trait(?Send)]
pub trait Clock {
    fn now(&self) -> Millis;
    async fn sleep(&self, length: Millis);

    /// A number that differs from call to call, and between browsers that ask at the same moment.
    fn random(&self) -> u64 {
        self.now()
    }

    /// Today's date as `2027-01-31`, in this time zone or else the machine's. A clock with no zones gives UTC's.
    fn today(&self, _timezone: Option<&str>) -> String {
        crate::page::words::utc(self.now())[..10].to_owned()
    }
}

/// Storage that outlives the worker, and that no content script can read.
#[async_trait(?Send)]
pub trait Store {
    async fn get(&self, key: &str) -> Result<Option<String>, String>;
    async fn set(&self, key: &str, value: &str) -> Result<(), String>;
    async fn remove(&self, key: &str) -> Result<(), String>;
}

/// The future's result, unless `limit` passes first.
pub async fn within<T>(clock: &dyn Clock, limit: Millis, future: impl Future<Output = T>) -> Option<T> {
    match futures::future::select(std::pin::pin!(future), clock.sleep(limit)).await {
        futures::future::Either::Left((result, _)) => Some(result),
        futures::future::Either::Right(_) => None,
    }
}
