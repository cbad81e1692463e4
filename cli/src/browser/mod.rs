//! Starts a browser with the extension loaded, locally or on a WebDriver server, and returns a `Channel` to it.

mod chromium;
pub mod extension;
pub mod find;
mod firefox;
mod http;
mod mailbox;
mod options;
mod process;
mod rpc;
pub mod sweeper;
mod webdriver;

use crate::channel::{Channel, Lost, patiently};
use mailbox::Mailbox;
pub use options::{Browser, Launch};

pub async fn open(launch: &Launch) -> Result<Box<dyn Channel>, Lost> {
    Ok(match (&launch.remote, launch.browser) {
        // A grid may queue a new session for minutes, so `webdriver::open` sets its own timeouts.
        (Some(server), _) => Box::new(Mailbox::new(webdriver::open(launch, server).await?)),
        (None, Browser::Chromium) => Box::new(Mailbox::new(patiently("start", chromium::open(launch)).await?)),
        (None, Browser::Firefox) => Box::new(Mailbox::new(patiently("start", firefox::open(launch)).await?)),
    })
}
