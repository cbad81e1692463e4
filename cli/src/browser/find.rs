//! Finds a browser's executable.

use std::path::{Path, PathBuf};

use super::options::Browser;
use crate::channel::BrowserError;

/// The program that was `chosen`, else the first on the PATH, else the first in the usual places.
pub fn program(browser: Browser, chosen: Option<&Path>) -> Result<PathBuf, BrowserError> {
    if let Some(chosen) = chosen {
        let wrong =
            |_| BrowserError(format!("there is no program at {}. Mend the browser-path setting", chosen.display()));
        return which::which(chosen).map_err(wrong);
    }
    let candidates = names(browser).iter().map(PathBuf::from).chain(install_locations(browser));
    candidates.filter_map(|candidate| which::which(candidate).ok()).next().ok_or_else(|| {
        let wanted = match browser {
            Browser::Chromium => "Chromium, Chrome or Edge",
            Browser::Firefox => "Firefox",
        };
        BrowserError(format!("no browser was found. Install {wanted}, or say where it is with --browser-path"))
    })
}

fn names(browser: Browser) -> &'static [&'static str] {
    match browser {
        // On Ubuntu, chromium-browser is a snap that cannot see the temporary folder, so it comes last.
        Browser::Chromium => {
            &["chromium", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "chromium-browser"]
        }
        Browser::Firefox => &["firefox", "firefox-esr"],
    }
}

#[cfg(not(any(target_os = "macos", windows)))]
fn install_locations(browser: Browser) -> Vec<PathBuf> {
    let elsewhere: &[&str] = match browser {
        Browser::Chromium => &["/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge"],
        Browser::Firefox => &["/opt/firefox/firefox"],
    };
    let installed = under(["/usr/bin", "/usr/local/bin", "/snap/bin"].map(PathBuf::from), names(browser));
    installed.into_iter().chain(elsewhere.iter().map(PathBuf::from)).collect()
}

#[cfg(target_os = "macos")]
fn install_locations(browser: Browser) -> Vec<PathBuf> {
    let programs: &[&str] = match browser {
        Browser::Chromium => &[
            "Chromium.app/Contents/MacOS/Chromium",
            "Google Chrome.app/Contents/MacOS/Google Chrome",
            "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        ],
        Browser::Firefox => &["Firefox.app/Contents/MacOS/firefox"],
    };
    under(dirs::home_dir().into_iter().chain(["/".into()]).map(|root| root.join("Applications")), programs)
}

#[cfg(windows)]
fn install_locations(browser: Browser) -> Vec<PathBuf> {
    let programs: &[&str] = match browser {
        Browser::Chromium => &[
            r"Chromium\Application\chrome.exe",
            r"Google\Chrome\Application\chrome.exe",
            r"Microsoft\Edge\Application\msedge.exe",
        ],
        Browser::Firefox => &[r"Mozilla Firefox\firefox.exe"],
    };
    let roots = ["LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(std::env::var_os);
    under(roots.map(PathBuf::from), programs)
}

fn under(roots: impl IntoIterator<Item = PathBuf>, programs: &[&str]) -> Vec<PathBuf> {
    let roots: Vec<PathBuf> = roots.into_iter().collect();
    programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
}
