//! A browser that a suite keeps open from run to run.

use crate::browser::{self, LaunchOptions};
use crate::channel::{BrowserError, Channel};

/// A browser, and its tab for the next run.
pub(super) struct OpenBrowser {
    pub channel: Box<dyn Channel>,
    pub tab: u32,
    pub setups: Vec<Saved>,
    /// False once a run in it has broken off.
    pub is_usable: bool,
    pub region: Region,
}

/// The locale and the time zone that a browser must be started with.
pub(super) type Region = (Option<String>, Option<String>);

/// A set-up that has passed in this browser.
pub(super) struct Saved {
    pub file: String,
    /// Where it ended. None if what it left cannot be copied.
    pub url: Option<String>,
}

impl OpenBrowser {
    pub async fn open(launch: &LaunchOptions, region: Region) -> Result<Self, BrowserError> {
        let (locale, timezone) = region.clone();
        let mut channel = browser::open(&LaunchOptions { locale, timezone, ..launch.clone() }).await?;
        let tab = channel.fresh_tab(false).await?;
        Ok(OpenBrowser { channel, tab, setups: vec![], is_usable: true, region })
    }
}
