//! Starts a browser with the extension loaded, locally or on a WebDriver server, and returns a `Channel` to it.

mod chromium;
pub mod cleanup;
pub mod extension;
pub mod find;
mod firefox;
mod http;
mod mailbox;
mod network;
mod options;
mod process;
mod rpc;
mod webdriver;

use std::path::PathBuf;

use crate::channel::{BrowserError, Channel, with_timeout};
use mailbox::Mailbox;
pub use options::{Browser, LaunchOptions};
use process::BrowserProcess;

pub async fn open(launch: &LaunchOptions) -> Result<Box<dyn Channel>, BrowserError> {
    match &launch.remote {
        // A grid may queue a new session for minutes, so `webdriver::open` sets its own timeouts.
        Some(server) => Mailbox::open(webdriver::open(launch, server).await?, launch).await,
        None => Ok(open_local(launch).await?.0),
    }
}

/// Starts the first installed browser that works, and says which that is. A machine may have one that cannot start.
pub async fn open_local(launch: &LaunchOptions) -> Result<(Box<dyn Channel>, PathBuf), BrowserError> {
    let mut causes: Vec<String> = vec![];
    for program in find::programs(launch.browser, launch.program.as_deref())? {
        let process = BrowserProcess::prepare(launch, &program)?;
        let started = async {
            match launch.browser {
                Browser::Chromium => Mailbox::open(chromium::open(launch, process).await?, launch).await,
                Browser::Firefox => Mailbox::open(firefox::open(launch, process).await?, launch).await,
            }
        };
        match with_timeout("start", started).await {
            Ok(channel) => return Ok((channel, program)),
            Err(BrowserError(cause)) if causes.contains(&cause) => {}
            Err(BrowserError(cause)) => causes.push(cause),
        }
    }
    Err(BrowserError(causes.join("\n")))
}
