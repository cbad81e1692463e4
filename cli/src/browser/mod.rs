//! Starts a browser with the extension in it, here or on a WebDriver server, and gives the channel to it.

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
    /// With none, it is looked for.
    pub program: Option<PathBuf>,
    pub arguments: Vec<String>,
    /// A profile to keep. With none, a temporary one.
    pub profile: Option<PathBuf>,
    /// A WebDriver server to start the browser on.
    pub remote: Option<Url>,
}

impl Launch {
    pub async fn open(&self) -> Result<Box<dyn Channel>, Lost> {
        Ok(match (&self.remote, self.browser) {
            // A grid queues new sessions, so this one sets its own limits.
            (Some(server), _) => Box::new(Mailbox::new(webdriver::open(self, server).await?)),
            (None, Browser::Chromium) => Box::new(Mailbox::new(patiently("start", chromium::open(self)).await?)),
            (None, Browser::Firefox) => Box::new(Mailbox::new(patiently("start", firefox::open(self)).await?)),
        })
    }
}

/// Between two looks at something that sends no event.
async fn pause() {
    tokio::time::sleep(std::time::Duration::from_millis(10)).await;
}
