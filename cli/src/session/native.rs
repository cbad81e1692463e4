//! The daemon for the user's shared tab. Their browser starts it and uses native messaging on its standard streams.

use std::io;

use async_trait::async_trait;
use serde_json::json;
use surefoot::remote::{Command, Message};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::sync::mpsc;

use super::daemon::SessionDaemon;
use super::files::{SHARED_SESSION, SessionFiles};
use crate::channel::{BrowserError, Channel};
use crate::failure::Failure;

/// The hidden subcommand that runs it.
pub const COMMAND: &str = "native-host";
/// A browser accepts messages of up to 1 MB, and JSON can take six bytes for a character.
const PART_CHARACTERS: usize = 160_000;
/// The largest message that a browser sends.
const MAX_MESSAGE_BYTES: u32 = 64 << 20;

pub async fn host() -> Result<u8, Failure> {
    let files = SessionFiles::of(SHARED_SESSION)?;
    let (socket, greeting) = match files.listen() {
        Ok(Some(socket)) => (Some(socket), json!({ "ready": true })),
        Ok(None) => (None, json!({ "problem": "a tab of another browser is shared already; stop sharing it first" })),
        Err(error) => (None, json!({ "problem": format!("surefoot cannot listen for commands: {error}") })),
    };
    if let (Ok(()), Some(socket)) = (write(&greeting).await, socket) {
        let (sender, messages) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut input = tokio::io::stdin();
            while read(&mut input).await.is_ok_and(|message| sender.send(message).is_ok()) {}
        });
        SessionDaemon::new(files, Box::new(NativeChannel(messages)), vec![], None).run(socket, false).await;
    }
    Ok(0)
}

struct NativeChannel(mpsc::UnboundedReceiver<Message>);

fn gone() -> BrowserError {
    BrowserError("the user's browser has closed, or has stopped sharing the tab".into())
}

#[async_trait]
impl Channel for NativeChannel {
    async fn fresh_tab(&mut self, _wipe: bool) -> Result<u32, BrowserError> {
        Err(BrowserError("in the user's own browser, only the tab that they share can be used".into()))
    }

    async fn send(&mut self, command: &Command) -> Result<(), BrowserError> {
        let text = serde_json::to_string(command).map_err(|error| BrowserError(error.to_string()))?;
        let mut parts = parts(&text).peekable();
        while let Some(part) = parts.next() {
            write(&json!({ "part": part, "last": parts.peek().is_none() })).await.map_err(|_| gone())?;
        }
        Ok(())
    }

    async fn receive(&mut self) -> Result<Message, BrowserError> {
        self.0.recv().await.ok_or_else(gone)
    }

    /// Nothing to do: the extension stops sharing when this process exits.
    async fn close(self: Box<Self>) {}
}

fn parts(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let part;
        (part, text) = text.split_at(text.char_indices().nth(PART_CHARACTERS).map_or(text.len(), |(at, _)| at));
        (!part.is_empty()).then_some(part)
    })
}

async fn write(message: &serde_json::Value) -> io::Result<()> {
    let (bytes, mut output) = (message.to_string().into_bytes(), tokio::io::stdout());
    output.write_all(&(bytes.len() as u32).to_ne_bytes()).await?;
    output.write_all(&bytes).await?;
    output.flush().await
}

async fn read(input: &mut (impl AsyncRead + Unpin)) -> io::Result<Message> {
    let mut length = [0; 4];
    input.read_exact(&mut length).await?;
    let length @ ..=MAX_MESSAGE_BYTES = u32::from_ne_bytes(length) else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let mut bytes = vec![0; length as usize];
    input.read_exact(&mut bytes).await?;
    let unreadable = |error| format!("the extension's message cannot be read ({error}); is it of this version?");
    Ok(serde_json::from_slice(&bytes).unwrap_or_else(|error| Message::Refused { reason: unreadable(error) }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_exceeds_the_browsers_limit() {
        let text = "\u{1}山".repeat(400_000) + &"\u{1}".repeat(400_000);
        assert_eq!(parts(&text).collect::<String>(), text);
        assert!(parts(&text).all(|part| json!({ "part": part, "last": false }).to_string().len() < 1_000_000));
    }
}
