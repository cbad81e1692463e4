//! The connection to the core inside the extension, independent of the browser and transport.

use std::time::Duration;

use async_trait::async_trait;
use surefoot::remote::{Command, Message};

/// The limit for any one browser operation. It is generous because a loaded machine is slow, not broken.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Why the browser or the extension cannot be reached. The channel is unusable afterwards.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Lost(pub String);

#[async_trait]
pub trait Channel: Send {
    /// Opens a blank tab and returns its id. With `wipe`, first clears everything that sites have stored.
    async fn fresh_tab(&mut self, wipe: bool) -> Result<u32, Lost>;
    async fn send(&mut self, command: &Command) -> Result<(), Lost>;
    /// Waits for the next message. Cancelling it loses no message.
    async fn receive(&mut self) -> Result<Message, Lost>;
    /// Shuts down a browser that was started for this channel. Dropping the channel kills it instead.
    async fn close(self: Box<Self>);
}

/// Fails with "the browser did not {verb}" if the future takes longer than `BROWSER_TIMEOUT`.
pub async fn patiently<T>(doing: &str, future: impl Future<Output = Result<T, Lost>>) -> Result<T, Lost> {
    let late = |_| Lost(format!("the browser did not {doing} within {} s", PATIENCE.as_secs()));
    tokio::time::timeout(PATIENCE, future).await.map_err(late)?
}

/// The wait between two polls.
pub async fn pause() {
    tokio::time::sleep(Duration::from_millis(10)).await;
}
