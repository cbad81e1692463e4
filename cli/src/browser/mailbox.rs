//! Implements `Channel` for any driver that can run a script in the extension.
//!
//! Commands and messages go through a queue there, the mailbox: see extension/remote/mailbox.ts.

use std::collections::VecDeque;
use std::sync::Arc;

use async_trait::async_trait;
use futures::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use surefoot::remote::{Command, Message};

use super::options::{HEIGHT, WIDTH};
use crate::channel::{Channel, Lost, patiently, pause};

#[async_trait]
pub trait Driver: Send + Sync + 'static {
    /// Evaluates a promise of a string in the context that has the mailbox.
    async fn evaluate(&self, expression: String) -> Result<String, Lost>;
    /// Closes all tabs, for drivers that can do so more reliably than the extension.
    async fn close_tabs(&self) -> Result<(), Lost> {
        Ok(())
    }
    async fn close(&self);
}

pub struct Mailbox<D> {
    driver: Arc<D>,
    messages: VecDeque<Message>,
    /// The fetch in progress. It is stored so that cancelling `receive` loses no messages.
    fetching: Option<BoxFuture<'static, Result<Vec<Message>, Lost>>>,
    used: bool,
}

impl<D: Driver> Mailbox<D> {
    pub fn new(driver: D) -> Self {
        Mailbox { driver: Arc::new(driver), messages: VecDeque::new(), fetching: None, used: false }
    }
}

/// Waits until the extension has set up the mailbox.
pub async fn ready(driver: &impl Driver) -> Result<(), Lost> {
    while driver.evaluate("Promise.resolve(typeof surefootRemote)".into()).await? != "object" {
        pause().await;
    }
    Ok(())
}

pub async fn call<T: DeserializeOwned>(driver: &impl Driver, method: &str, arguments: Value) -> Result<T, Lost> {
    // Exceptions are returned as values, since each driver reports them differently.
    let expression = format!(
        "(async () => surefootRemote.{method}(...JSON.parse({})))()\
         .then((value) => ({{ Ok: value ?? null }}), (error) => ({{ Err: String(error?.message ?? error) }}))\
         .then(JSON.stringify)",
        Value::String(arguments.to_string())
    );
    let reply = patiently("answer", driver.evaluate(expression)).await?;
    let unreadable = |error| Lost(format!("the extension's answer cannot be read ({error}); is it of this version?"));
    serde_json::from_str::<Result<T, String>>(&reply).map_err(unreadable)?.map_err(Lost)
}

#[async_trait]
impl<D: Driver> Channel for Mailbox<D> {
    async fn fresh_tab(&mut self, wipe: bool) -> Result<u32, Lost> {
        if std::mem::replace(&mut self.used, true) {
            patiently("close its tabs", self.driver.close_tabs()).await?;
        }
        call(&*self.driver, "freshTab", json!([WIDTH, HEIGHT, wipe])).await
    }

    async fn send(&mut self, command: &Command) -> Result<(), Lost> {
        call(&*self.driver, "send", json!([command])).await
    }

    async fn receive(&mut self) -> Result<Message, Lost> {
        loop {
            if let Some(message) = self.messages.pop_front() {
                return Ok(message);
            }
            let driver = self.driver.clone();
            let fetch = async move { call(&*driver, "receive", json!([])).await };
            let fetched = self.fetching.get_or_insert_with(|| Box::pin(fetch)).await;
            self.fetching = None;
            self.messages.extend(fetched?);
        }
    }

    async fn close(self: Box<Self>) {
        self.driver.close().await;
    }
}
