//! A fake model server for native tests, with a clock that advances only on `sleep`.

use std::cell::{Cell, RefCell};

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{ModelSettings, Provider};
use crate::Millis;
use crate::ports::{Clock, Http, HttpReply, HttpRequest};

pub const KEY: &str = "plum-key-7731";

#[derive(Clone)]
pub enum FakeResponse {
    Completion(HttpReply),
    Dropped,
    Stalled,
}

impl FakeResponse {
    pub fn status(status: u16, body: Value) -> Self {
        FakeResponse::Completion(HttpReply { status, headers: vec![], body: body.to_string() })
    }

    /// `@Name` in the text is replaced by the hint that the request lists for that element.
    pub fn text(text: &str) -> Self {
        Self::ending(text, "stop")
    }

    pub fn ending(text: &str, reason: &str) -> Self {
        let choice = json!({"message": {"content": text}, "finish_reason": reason});
        Self::status(200, json!({"choices": [choice], "usage": {"prompt_tokens": 1000, "completion_tokens": 40}}))
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        if let FakeResponse::Completion(reply) = &mut self {
            reply.headers.push((name.into(), value.into()));
        }
        self
    }
}

/// Serves its responses in order, then repeats the last.
#[derive(Default)]
pub struct FakeModel {
    script: Vec<FakeResponse>,
    requests: RefCell<Vec<Value>>,
    now: Cell<Millis>,
}

impl FakeModel {
    pub fn serving(script: impl IntoIterator<Item = FakeResponse>) -> Self {
        FakeModel { script: script.into_iter().collect(), ..FakeModel::default() }
    }

    pub fn saying(texts: &[&str]) -> Self {
        Self::serving(texts.iter().map(|text| FakeResponse::text(text)))
    }

    pub fn settings() -> ModelSettings {
        ModelSettings { provider: Provider::OpenAi, key: Some(KEY.into()), ..ModelSettings::default() }
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.borrow().clone()
    }

    /// The user's text in each request.
    pub fn prompts(&self) -> Vec<String> {
        self.requests.borrow().iter().map(text_of).collect()
    }
}

fn text_of(body: &Value) -> String {
    let parts = body["messages"][1]["content"].as_array().into_iter().flatten();
    parts.filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n\n")
}

fn with_hints(reply: &str, request: &str) -> String {
    request.lines().rev().fold(reply.to_owned(), |reply, line| {
        let listed = line.strip_prefix('[').and_then(|line| line.split_once("] "));
        match listed.and_then(|(hint, rest)| Some((hint, rest.split('"').nth(1)?))) {
            Some((hint, name)) => reply.replace(&format!("@{name}"), hint),
            None => reply,
        }
    })
}

#[async_trait(?Send)]
impl Http for FakeModel {
    async fn post(&self, request: &HttpRequest) -> Result<HttpReply, String> {
        let body: Value = serde_json::from_str(&request.body).unwrap();
        let index = self.requests.borrow().len().min(self.script.len() - 1);
        self.requests.borrow_mut().push(body.clone());
        match self.script[index].clone() {
            FakeResponse::Completion(reply) => {
                Ok(HttpReply { body: with_hints(&reply.body, &text_of(&body)), ..reply })
            }
            FakeResponse::Dropped => Err("connection reset".into()),
            FakeResponse::Stalled => std::future::pending().await,
        }
    }
}

#[async_trait(?Send)]
impl Clock for FakeModel {
    fn now(&self) -> Millis {
        self.now.get()
    }

    async fn sleep(&self, length: Millis) {
        self.now.set(self.now.get() + length);
    }
}
