//! All that the core asks of the world. Hosts plug in here, and tests put fakes here.

use std::rc::Rc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::page::{
    Delivery, DialogAnswer, Drawing, ElementId, ElementQuery, HeldWrite, HitTest, Image, Input, InputCommand,
    PageStatus, PageText, QueryResult, Screenshot, TabInfo, WriteRules,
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
/// Every call answers promptly: a page that is silent, frozen by a dialog or between documents gives empty facts.
#[async_trait(?Send)]
pub trait Tab {
    fn input(&self) -> Input;
    async fn page_status(&self) -> Result<PageStatus, TabError>;
    async fn query(&self, query: &ElementQuery) -> Result<QueryResult, TabError>;
    async fn text(&self) -> Result<PageText, TabError>;
    /// Scrolls the element into view if it must, and hit-tests it in every frame above it.
    async fn hit_test(&self, element: &ElementId) -> Result<HitTest, TabError>;
    /// Starts `PageStatus::changes` afresh. `armed` answers the next native dialog, also after a navigation.
    async fn set_baseline(&self, target: Option<&ElementId>, armed: Option<&DialogAnswer>) -> Result<(), TabError>;
    /// Sends the input once. It returns when the input is sent, and waits for no consequence.
    async fn perform(&self, command: &InputCommand) -> Result<Delivery, TabError>;
    /// Captures the viewport, and finds where card fields and these texts show. If it cannot find out, it fails.
    async fn capture(&self, hide: &[String]) -> Result<Screenshot, TabError>;
    /// The tabs that belong to the run.
    async fn tabs(&self) -> Result<Vec<TabInfo>, TabError>;
    /// Lets go: detaches, and stops watching.
    async fn release(&self);

    /// None where the host cannot hold writes.
    fn gate(&self) -> Option<Rc<dyn Gate>> {
        None
    }
}

/// Holds writes before they leave the browser. One that is never decided is never sent.
#[async_trait(?Send)]
pub trait Gate {
    async fn set_rules(&self, rules: &WriteRules) -> Result<(), TabError>;

    /// Waits for the next write that is held.
    async fn next(&self) -> Result<HeldWrite, TabError>;

    /// Lets it go, or refuses it. False if it is no longer there, as when its page has gone.
    async fn decide(&self, id: u32, may_go: bool) -> Result<bool, TabError>;
}

/// How a host is to take hold of a tab.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct TabSettings {
    /// With none, the active tab.
    pub tab: Option<u32>,
    pub input: Input,
    /// If any, pages, frames and tabs of other hosts than these and their subdomains are stopped before the request.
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
pub const LARGEST_REPLY: usize = 1_000_000;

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
