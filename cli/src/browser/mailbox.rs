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

use super::network::proxy_sign_ins;
use super::options::{HEIGHT, LaunchOptions, WIDTH};
use crate::channel::{BrowserError, Channel, poll_delay, with_timeout};

#[async_trait]
pub trait Driver: Send + Sync + 'static {
    /// Evaluates a promise of a string in the context that has the mailbox.
    async fn evaluate(&self, expression: String) -> Result<String, BrowserError>;
    /// Replaces all tabs with a blank one, if the driver can do so more reliably than the extension. Says whether it has.
    async fn close_tabs(&self) -> Result<bool, BrowserError> {
        Ok(false)
    }
    async fn close(&self);
}

pub struct Mailbox<D> {
    driver: Arc<D>,
    messages: VecDeque<Message>,
    /// The fetch in progress. It is stored so that cancelling `receive` loses no messages.
    fetching: Option<BoxFuture<'static, Result<Vec<Message>, BrowserError>>>,
    used: bool,
    /// Null if the user has sized the window.
    viewport: Value,
}

impl<D: Driver> Mailbox<D> {
    pub async fn open(driver: D, launch: &LaunchOptions) -> Result<Box<dyn Channel>, BrowserError> {
        let proxies = proxy_sign_ins(launch);
        if !proxies.is_empty() {
            call::<()>(&driver, "signInToProxies", json!([proxies])).await?;
        }
        let viewport = if launch.sizes_window() { Value::Null } else { json!({ "width": WIDTH, "height": HEIGHT }) };
        Ok(Box::new(Mailbox {
            driver: Arc::new(driver),
            messages: VecDeque::new(),
            fetching: None,
            used: false,
            viewport,
        }))
    }
}

/// Waits until the extension has set up the mailbox.
pub async fn ready(driver: &impl Driver) -> Result<(), BrowserError> {
    while driver.evaluate("Promise.resolve(typeof surefootRemote)".into()).await? != "object" {
        poll_delay().await;
    }
    Ok(())
}

pub async fn call<T: DeserializeOwned>(
    driver: &impl Driver,
    method: &str,
    arguments: Value,
) -> Result<T, BrowserError> {
    // Exceptions are returned as values, since each driver reports them differently.
    let expression = format!(
        "(async () => surefootRemote.{method}(...JSON.parse({})))()\
         .then((value) => ({{ Ok: value ?? null }}), (error) => ({{ Err: String(error?.message ?? error) }}))\
         .then(JSON.stringify)",
        Value::String(arguments.to_string())
    );
    let reply = with_timeout("answer", driver.evaluate(expression)).await?;
    let unreadable =
        |error| BrowserError(format!("the extension's answer cannot be read ({error}); is it of this version?"));
    serde_json::from_str::<Result<T, String>>(&reply).map_err(unreadable)?.map_err(BrowserError)
}

#[async_trait]
impl<D: Driver> Channel for Mailbox<D> {
    async fn fresh_tab(&mut self, wipe: bool) -> Result<u32, BrowserError> {
        let has_new_tab = !std::mem::replace(&mut self.used, true)
            || with_timeout("close its tabs", self.driver.close_tabs()).await?;
        call(&*self.driver, "freshTab", json!([self.viewport, wipe, has_new_tab])).await
    }

    async fn save_setup(&mut self, key: usize, tab: u32, visited: &[&String]) -> Result<Option<String>, BrowserError> {
        call(&*self.driver, "saveSetup", json!([key, tab, visited])).await
    }

    async fn restore_setup(&mut self, key: usize, tab: u32) -> Result<bool, BrowserError> {
        call(&*self.driver, "restoreSetup", json!([key, tab])).await
    }

    async fn send(&mut self, command: &Command) -> Result<(), BrowserError> {
        call(&*self.driver, "send", json!([command])).await
    }

    async fn receive(&mut self) -> Result<Message, BrowserError> {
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
