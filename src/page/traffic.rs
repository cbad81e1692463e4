//! Requests and socket messages. Their bodies are judged in the browser, and go into no log.

use serde::{Deserialize, Serialize};

use super::words;
use crate::Millis;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub method: String,
    pub url: String,
    pub purpose: Purpose,
    /// It goes to the site of the top page or of the frame that made it.
    pub same_site: bool,
    pub started: Millis,
    pub ended: Option<Millis>,
    /// Known once the headers are in, which for a stream is long before it ends.
    pub status: Option<u16>,
    /// The browser's word for why no answer came.
    pub error: Option<String>,
    /// It is an event stream, or the page's own ticking started it.
    pub background: bool,
    /// Only the page says so, and the browser has not seen it. It is judged and is a trace, but it is no effect.
    pub unconfirmed: bool,
    /// It was called off before it had an answer: by the page, or because the page was left.
    pub aborted: bool,
    /// Where it was redirected to.
    pub redirect: Option<String>,
    // The rest is known only of a `fetch` or an `XMLHttpRequest` that the hooks saw.
    /// The mark of the action that it descends from, which may be an earlier one.
    pub baseline_at: Option<Millis>,
    /// A document sent it as it loaded.
    pub on_load: bool,
    /// When the page learnt its status.
    pub answered: Option<Millis>,
    /// The start of its body, and a number that tells the whole from another.
    pub sent: String,
    pub digest: u32,
    /// The outline of its answer if that is JSON, else its start.
    pub reply: Option<String>,
    /// The page sent it on getting the answer to another.
    pub follows: bool,
    /// The page changed on getting the answer.
    pub changed_page: bool,
    /// It was sent so that it outlives the page, or so that the answer cannot be read.
    pub detached: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// The top frame's document.
    Document,
    Frame,
    /// `fetch` or `XMLHttpRequest`.
    #[default]
    Data,
    /// A script or a style sheet.
    Code,
    Beacon,
    /// An image, a font, a sound or a video.
    Media,
}

/// A socket message that an action sent, or what followed one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct SocketFrame {
    pub url: String,
    pub kind: FrameKind,
    pub at: Millis,
    /// Its outline if it is JSON, else its start. None if it is binary.
    pub text: Option<String>,
    /// The mark of the action that sent it.
    pub baseline_at: Option<Millis>,
    /// The input itself led to it, and not something that arrived since.
    pub direct: bool,
    /// The server sends its like unasked.
    pub usual: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FrameKind {
    Sent,
    #[default]
    Received,
    /// The connection was lost.
    Broken,
}

impl Request {
    pub fn label(&self) -> String {
        format!("{} {}", self.method, without_query(&self.url))
    }
}

/// A query is long, and may be private.
pub fn without_query(url: &str) -> String {
    words::clip(url.split(['?', '#']).next().unwrap_or_default(), 120)
}

/// A write that waits in its page until the core has judged it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct HeldWrite {
    pub id: u32,
    pub kind: HeldKind,
    pub method: String,
    pub url: String,
    // As in `Request`.
    pub sent: String,
    pub digest: u32,
    pub baseline_at: Option<Millis>,
    pub on_load: bool,
    pub follows: bool,
    /// It got past the hooks, and the browser's own rules have stopped it for good.
    pub blocked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum HeldKind {
    #[default]
    Request,
    Form,
    Beacon,
    Socket,
}

/// What a host is to hold, and what the browser itself is to stop unless it has been let go.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct WriteRules {
    pub hold: bool,
    pub block_all: bool,
    pub block_deletes: bool,
    /// Parts of addresses.
    pub blocked_parts: Vec<String>,
}

impl HeldWrite {
    /// As the request that it would become. A beacon is judged by where it goes, like any other.
    pub fn request(&self) -> Request {
        let HeldWrite { method, url, sent, digest, baseline_at, on_load, follows, .. } = self.clone();
        let purpose = if self.kind == HeldKind::Form { Purpose::Document } else { Purpose::Data };
        Request {
            method,
            url,
            sent,
            digest,
            baseline_at,
            on_load,
            follows,
            purpose,
            same_site: true,
            ..Request::default()
        }
    }
}
