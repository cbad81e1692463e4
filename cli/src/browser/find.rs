//! Finds a browser's executable.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::options::Browser;
use crate::channel::BrowserError;

const MAX_SCRIPT_BYTES: u64 = 16_384;

/// The program that was `chosen`, else those on the PATH and then those in the usual places. There is at least one.
pub fn programs(browser: Browser, chosen: Option<&Path>) -> Result<Vec<PathBuf>, BrowserError> {
    if let Some(chosen) = chosen {
        let wrong =
            |_| BrowserError(format!("there is no program at {}. Mend the browser-path setting", chosen.display()));
        return which::which(chosen).map(|program| vec![program]).map_err(wrong);
    }
    let candidates = names(browser).iter().map(PathBuf::from).chain(install_locations(browser));
    let mut found: Vec<PathBuf> =
        candidates.filter_map(|candidate| which::which_all(candidate).ok()).flatten().collect();
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|program| seen.insert(program.canonicalize().unwrap_or(program.clone())));
    Some(found).filter(|found| !found.is_empty()).ok_or_else(|| {
        let wanted = match browser {
            Browser::Chromium => "Chromium, Chrome or Edge",
            Browser::Firefox => "Firefox",
        };
        BrowserError(format!("no browser was found. Install {wanted}, or say where it is with --browser-path"))
    })
}

/// The folder that this program may use, if it is a snap or a script that starts one. A snap has its own `/tmp`.
pub fn snap_folder(program: &Path) -> Option<PathBuf> {
    let mut script = vec![];
    std::fs::File::open(program).and_then(|file| file.take(MAX_SCRIPT_BYTES).read_to_end(&mut script)).ok()?;
    script.retain(|byte| byte.is_ascii());
    let script = String::from_utf8(script).ok().filter(|script| script.starts_with("#!")).unwrap_or_default();
    let places = format!("{} {} {script}", program.display(), program.read_link().unwrap_or_default().display());
    let name = places.split_once("/snap/bin/")?.1.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next()?;
    Some(dirs::home_dir()?.join("snap").join(name).join("common"))
}

fn names(browser: Browser) -> &'static [&'static str] {
    match browser {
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
