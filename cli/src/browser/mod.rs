//! Starts a browser with the extension loaded, locally or on a WebDriver server, and returns a `Channel` to it.

mod chromium;
pub mod extension;
pub mod find;
mod firefox;
mod mailbox;
mod process;
mod rpc;
pub mod sweeper;
mod webdriver;

use std::path::PathBuf;

use serde::Deserialize;
use url::Url;

use crate::channel::{Channel, Lost, patiently};
use mailbox::Mailbox;

/// The viewport, in CSS pixels.
const WIDTH: u32 = 1280;
const HEIGHT: u32 = 800;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Browser {
    #[default]
    #[value(alias = "chrome")]
    Chromium,
    Firefox,
}

impl Browser {
    pub fn id(self) -> &'static str {
        match self {
            Browser::Chromium => "chromium",
            Browser::Firefox => "firefox",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub browser: Browser,
    pub headed: bool,
    /// The browser's executable. With none, it is searched for.
    pub program: Option<PathBuf>,
    pub arguments: Vec<String>,
    /// A profile folder to keep. With none, a temporary one is used.
    pub profile: Option<PathBuf>,
    /// A WebDriver server to start the browser on.
    pub remote: Option<Url>,
}

impl Launch {
    pub async fn open(&self) -> Result<Box<dyn Channel>, Lost> {
        Ok(match (&self.remote, self.browser) {
            // A grid may queue a new session for minutes, so `webdriver::open` sets its own timeouts.
            (Some(server), _) => Box::new(Mailbox::new(webdriver::open(self, server).await?)),
            (None, Browser::Chromium) => Box::new(Mailbox::new(patiently("start", chromium::open(self)).await?)),
            (None, Browser::Firefox) => Box::new(Mailbox::new(patiently("start", firefox::open(self)).await?)),
        })
    }
}

/// The wait between two polls.
async fn pause() {
    tokio::time::sleep(std::time::Duration::from_millis(10)).await;
}
