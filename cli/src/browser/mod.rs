//! Starts a browser with the extension loaded, locally or on a WebDriver server, and returns a `Channel` to it.

mod chromium;
pub mod cleanup;
pub mod extension;
pub mod find;
mod firefox;
mod http;
mod mailbox;
mod options;
mod process;
mod rpc;
mod webdriver;

use crate::channel::{BrowserError, Channel, with_timeout};
use mailbox::Mailbox;
pub use options::{Browser, LaunchOptions};

pub async fn open(launch: &LaunchOptions) -> Result<Box<dyn Channel>, BrowserError> {
    Ok(match (&launch.remote, launch.browser) {
        // A grid may queue a new session for minutes, so `webdriver::open` sets its own timeouts.
        (Some(server), _) => Box::new(Mailbox::new(webdriver::open(launch, server).await?)),
        (None, Browser::Chromium) => Box::new(Mailbox::new(with_timeout("start", chromium::open(launch)).await?)),
        (None, Browser::Firefox) => Box::new(Mailbox::new(with_timeout("start", firefox::open(launch)).await?)),
    })
}
