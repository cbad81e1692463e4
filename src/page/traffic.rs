//! Requests and socket messages. Their bodies are examined inside the browser, and are never logged.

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
    /// It goes to the site of the top page or of the frame that made it. The host decides this, never the core.
    pub same_site: bool,
    pub started: Millis,
    pub ended: Option<Millis>,
    /// Known once the headers are in, which for a stream is long before it ends.
    pub status: Option<u16>,
    /// The browser's error code, if there was no response.
    pub error: Option<String>,
    /// It is an event stream, or background activity started it.
    pub background: bool,
    /// Page code saw it, but the browser did not. It is judged and rules out a retry, but does not count as an effect.
    pub unconfirmed: bool,
    /// It was aborted before its response, by the page or by a navigation.
    pub aborted: bool,
    /// Where it was redirected to.
    pub redirect: Option<String>,
    // The remaining fields are known only for a `fetch` or an `XMLHttpRequest` that the hooks saw.
    /// The baseline time of the action that caused it, which may be an earlier action.
    pub baseline_at: Option<Millis>,
    /// A document sent it as it loaded.
    pub on_load: bool,
    /// When the page learnt its status.
    pub answered: Option<Millis>,
    /// The start of its body. `digest` is a hash of the whole body.
    pub sent: String,
    pub digest: u32,
    /// An outline of the response body if that is JSON, else its start.
    pub reply: Option<String>,
    /// The whole answer to a write, while `WriteRules::keep_answers` is set.
    pub answer: Option<StubAnswer>,
    /// The page sent it on getting the response to another request.
    pub follows: bool,
    /// The page changed on getting the response.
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

/// A socket message that an action sent, or a frame that followed one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct SocketFrame {
    pub url: String,
    pub kind: FrameKind,
    pub at: Millis,
    /// Its outline if it is JSON, else its start. None if it is binary.
    pub text: Option<String>,
    /// The packet type and number that Socket.IO puts before the JSON.
    pub packet: String,
    /// The baseline time of the action that sent it.
    pub baseline_at: Option<Millis>,
    /// The input caused it directly, not by way of something received since.
    pub direct: bool,
    /// The server also sends frames like this unprompted.
    pub usual: bool,
    /// For a sent message, while `WriteRules::keep_answers` is set.
    pub kept: Option<KeptExchange>,
}

/// A socket's message, and all that came before the next one was sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KeptExchange {
    /// As in `HeldWrite`.
    pub sent: String,
    /// Each is `t` and its text, or `b` and a character for each byte.
    pub answers: Vec<String>,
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

/// The URL without its query and fragment, which are long and may be private.
pub fn without_query(url: &str) -> String {
    words::clip(url.split(['?', '#']).next().unwrap_or_default(), 120)
}

/// A write that is paused in the page until the core decides on it.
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
    /// It bypassed the hooks, and the browser's request rules blocked it. It can no longer be released.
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

/// Which writes a host must hold, and which the browser must block unless they have been released.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct WriteRules {
    pub hold: bool,
    pub keep_answers: bool,
    pub block_all: bool,
    pub block_deletes: bool,
    /// Parts of addresses.
    pub blocked_parts: Vec<String>,
}

impl HeldWrite {
    /// The request that it would become. A beacon is classified by its URL, like any other request.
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

/// The requests with this method, if it has one, whose address contains `part`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RequestFilter {
    pub method: Option<String>,
    pub part: String,
}

impl RequestFilter {
    pub fn matches(&self, method: &str, url: &str) -> bool {
        let encoded = url::Url::parse("http://a").and_then(|base| base.join(&format!("/?{}", self.part)));
        let parts = [Some(self.part.as_str()), encoded.as_ref().ok().and_then(url::Url::query)];
        self.method.as_ref().is_none_or(|own| own == method)
            && parts.into_iter().flatten().any(|part| url.to_lowercase().contains(&part.to_lowercase()))
    }
}

/// An answer that the page gets in place of the server's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct StubAnswer {
    /// For a socket, 500 breaks the connection.
    pub status: u16,
    /// For a socket, a JSON list of messages as in `KeptExchange`.
    pub body: String,
    pub media_type: String,
    /// Besides its type.
    pub headers: Vec<(String, String)>,
    /// The address that the answer comes from, if it was redirected.
    pub redirect: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stub {
    pub requests: RequestFilter,
    pub answer: StubAnswer,
}

/// A request that a `send` step makes from the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct OwnRequest {
    pub method: String,
    pub url: String,
    pub body: Option<String>,
    pub media_type: String,
}

/// What came of an [`OwnRequest`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct OwnAnswer {
    /// None if no answer came, and `body` then says why.
    pub status: Option<u16>,
    pub body: String,
    pub redirect: Option<String>,
}
