//! Which browser to start, and how.

use std::path::PathBuf;

use serde::Deserialize;
use url::Url;

/// The viewport, in CSS pixels.
pub const WIDTH: u32 = 1280;
pub const HEIGHT: u32 = 800;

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
pub struct LaunchOptions {
    pub browser: Browser,
    pub headed: bool,
    /// The browser's executable. With none, it is searched for.
    pub program: Option<PathBuf>,
    pub arguments: Vec<String>,
    /// A profile folder to keep. With none, a temporary one is used.
    pub profile: Option<PathBuf>,
    /// A WebDriver server to start the browser on.
    pub remote: Option<Url>,
    /// Only Firefox needs these two as it starts.
    pub locale: Option<String>,
    pub timezone: Option<String>,
}

impl LaunchOptions {
    /// Whether the user's own arguments give the window a size.
    pub fn sizes_window(&self) -> bool {
        let names = ["window-size", "width", "height", "start-maximized", "start-fullscreen", "kiosk"];
        self.arguments.iter().any(|argument| {
            argument.trim_start_matches('-').split('=').next().is_some_and(|name| names.contains(&name))
        })
    }
}
