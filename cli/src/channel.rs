//! The connection to the core inside the extension, independent of the browser and transport.

use std::time::Duration;

use async_trait::async_trait;
use surefoot::remote::{Command, Message};

use crate::failure::Failure;

/// The limit for any one browser operation. It is generous because a loaded machine is slow, not broken.
pub const BROWSER_TIMEOUT: Duration = Duration::from_secs(60);

/// Why the browser or the extension cannot be reached. The channel is unusable afterwards.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct BrowserError(pub String);

impl From<BrowserError> for Failure {
    fn from(BrowserError(cause): BrowserError) -> Self {
        Failure::CouldNotRun(cause)
    }
}

#[async_trait]
pub trait Channel: Send {
    /// Opens a blank tab and returns its id. With `wipe`, first clears everything that sites have stored.
    async fn fresh_tab(&mut self, wipe: bool) -> Result<u32, BrowserError>;
    /// Has the browser keep what a set-up left in this tab, and at the addresses that it visited. Returns the address that
    /// it ended on, or None if that cannot be copied.
    async fn save_setup(
        &mut self,
        _key: usize,
        _tab: u32,
        _visited: &[&String],
    ) -> Result<Option<String>, BrowserError> {
        Ok(None)
    }
    /// Returns whether the blank tab now has a copy of it.
    async fn restore_setup(&mut self, _key: usize, _tab: u32) -> Result<bool, BrowserError> {
        Ok(false)
    }
    async fn send(&mut self, command: &Command) -> Result<(), BrowserError>;
    /// Waits for the next message. Cancelling it loses no message.
    async fn receive(&mut self) -> Result<Message, BrowserError>;
    /// Shuts down a browser that was started for this channel. Dropping the channel kills it instead.
    async fn close(self: Box<Self>);
}

/// Fails with "the browser did not {verb}" if the future takes longer than `BROWSER_TIMEOUT`.
pub async fn with_timeout<T>(
    verb: &str,
    future: impl Future<Output = Result<T, BrowserError>>,
) -> Result<T, BrowserError> {
    let timed_out = |_| BrowserError(format!("the browser did not {verb} within {} s", BROWSER_TIMEOUT.as_secs()));
    tokio::time::timeout(BROWSER_TIMEOUT, future).await.map_err(timed_out)?
}

/// The wait between two polls.
pub async fn poll_delay() {
    tokio::time::sleep(Duration::from_millis(10)).await;
}
