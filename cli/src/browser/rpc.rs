//! Matches JSON calls with their replies by id, as both CDP and WebDriver BiDi need.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::channel::BrowserError;

pub const BROWSER_GONE: &str = "the browser closed or crashed";

#[derive(Clone)]
pub struct Rpc {
    outgoing: mpsc::UnboundedSender<String>,
    replies: Replies,
}

/// The transport passes the browser's messages to this.
#[derive(Clone, Default)]
pub struct Replies(Arc<Mutex<Calls>>);

#[derive(Default)]
struct Calls {
    last_id: u64,
    waiting: HashMap<u64, oneshot::Sender<Value>>,
    error: Option<BrowserError>,
}

impl Rpc {
    /// Also returns the transport's two ends: where it delivers messages, and the queue of those it must send.
    pub fn new() -> (Self, Replies, mpsc::UnboundedReceiver<String>) {
        let (outgoing, texts) = mpsc::unbounded_channel();
        let replies = Replies::default();
        (Rpc { outgoing, replies: replies.clone() }, replies, texts)
    }

    pub async fn call(&self, method: &str, params: Value) -> Result<Value, BrowserError> {
        self.request(json!({ "method": method, "params": params })).await
    }

    pub async fn request(&self, mut request: Value) -> Result<Value, BrowserError> {
        let (sender, reply) = oneshot::channel();
        {
            let mut calls = self.replies.calls();
            calls.last_id += 1;
            let id = calls.last_id;
            request["id"] = id.into();
            if calls.error.is_none() {
                calls.waiting.insert(id, sender);
            } else {
                drop(sender);
            }
        }
        // The reading side reports a closed transport.
        let _ = self.outgoing.send(request.to_string());
        let Ok(mut reply) = reply.await else {
            return Err(self.replies.calls().error.clone().unwrap_or(BrowserError(BROWSER_GONE.into())));
        };
        match reply["error"]["message"].as_str().or(reply["message"].as_str()) {
            Some(error) => Err(BrowserError(format!("the browser refused {}: {error}", request["method"]))),
            None => Ok(reply["result"].take()),
        }
    }
}

impl Replies {
    /// Passes a reply to the call that awaits it. Returns the message if it is an event instead.
    pub fn deliver(&self, text: &[u8]) -> Option<Value> {
        let message: Value = serde_json::from_slice(text).ok()?;
        let Some(id) = message["id"].as_u64() else { return Some(message) };
        let _ = self.calls().waiting.remove(&id)?.send(message);
        None
    }

    /// Fails all pending and future calls.
    pub fn fail_all(&self, reason: &str) {
        let mut calls = self.calls();
        calls.error.get_or_insert(BrowserError(reason.into()));
        calls.waiting.clear();
    }

    fn calls(&self) -> MutexGuard<'_, Calls> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn as_string(value: &Value) -> Result<String, BrowserError> {
    value.as_str().map(str::to_owned).ok_or_else(|| BrowserError("the extension stopped answering".into()))
}
