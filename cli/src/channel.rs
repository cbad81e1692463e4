//! The line to the core inside the extension, whichever browser that is in.

use std::time::Duration;

use async_trait::async_trait;
use surefoot::remote::{Command, Message};

/// How long a browser may take over anything. It is long because a loaded machine is slow, not broken.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The browser or the extension cannot be reached, and the channel is of no more use. The text says why.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Lost(pub String);

#[async_trait]
pub trait Channel: Send {
    /// A blank tab to run in. With `wipe`, nothing that sites stored before is left.
    async fn fresh_tab(&mut self, wipe: bool) -> Result<u32, Lost>;
    async fn send(&mut self, command: &Command) -> Result<(), Lost>;
    /// Waits for the next message. Dropping the future loses none.
    async fn receive(&mut self) -> Result<Message, Lost>;
    /// Ends a browser that was started for this channel. Dropping the channel does too, but less gently.
    async fn close(self: Box<Self>);
}

/// The future's result, unless the browser takes too long over `doing` it.
pub async fn patiently<T>(doing: &str, future: impl Future<Output = Result<T, Lost>>) -> Result<T, Lost> {
    let late = |_| Lost(format!("the browser did not {doing} within {} s", PATIENCE.as_secs()));
    tokio::time::timeout(PATIENCE, future).await.map_err(late)?
}
