//! `surefoot connect`: registers this program as a native messaging host with the user's browsers.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::native;
use crate::browser::Browser;
use crate::failure::Failure;
use crate::output;

const HOST: &str = "surefoot";
const CHROMIUM_ORIGIN: &str = "chrome-extension://ekeekgeleakhglgkleebnmioimfpcpjm/";
const GECKO_ID: &str = "surefoot@surefoot.invalid";

#[derive(Args)]
pub struct ConnectArgs {
    /// Take the registration away again
    #[arg(long)]
    remove: bool,
    /// For a Chromium that runs with this --user-data-dir, instead of the usual browsers
    #[arg(long, value_name = "DIR")]
    user_data_dir: Option<PathBuf>,
    /// Also admit a copy of the extension with this id, such as one from a store
    #[arg(long, value_name = "ID")]
    extension_id: Vec<String>,
}

/// Where one browser looks for our native messaging manifest.
struct Registration {
    title: &'static str,
    browser: Browser,
    /// The browser's configuration folder. It exists only if the browser has been used.
    home: PathBuf,
    file: PathBuf,
}

impl Registration {
    fn new(title: &'static str, browser: Browser, home: PathBuf) -> Self {
        let hosts = if browser == Browser::Firefox && !cfg!(target_os = "macos") {
            "native-messaging-hosts"
        } else {
            "NativeMessagingHosts"
        };
        Registration { title, browser, file: home.join(hosts).join(format!("{HOST}.json")), home }
    }
}

fn registrations() -> Vec<Registration> {
    let (config, home) = (dirs::config_dir().unwrap_or_default(), dirs::home_dir().unwrap_or_default());
    let is_mac = cfg!(target_os = "macos");
    let chromiums = [
        ("Chromium", "chromium", "Chromium"),
        ("Chrome", "google-chrome", "Google/Chrome"),
        ("Edge", "microsoft-edge", "Microsoft Edge"),
        ("Brave", "BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser"),
    ];
    let chromiums = chromiums.map(|(title, linux, mac)| {
        Registration::new(title, Browser::Chromium, config.join(if is_mac { mac } else { linux }))
    });
    let firefox = if is_mac { config.join("Mozilla") } else { home.join(".mozilla") };
    chromiums.into_iter().chain([Registration::new("Firefox", Browser::Firefox, firefox)]).collect()
}

/// The script that browsers start. It is needed because a manifest cannot name a subcommand.
fn launcher() -> PathBuf {
    dirs::data_dir().unwrap_or_default().join("surefoot/native-host")
}

fn launcher_script() -> Result<String, Failure> {
    let program = std::env::current_exe()
        .map_err(|error| Failure::CouldNotRun(format!("cannot tell where this program is: {error}")))?;
    Ok(format!("#!/bin/sh\nexec '{}' {}\n", program.to_string_lossy().replace('\'', r"'\''"), native::COMMAND))
}

pub fn connect(args: &ConnectArgs) -> Result<u8, Failure> {
    let mut registrations = match &args.user_data_dir {
        Some(folder) => vec![Registration::new("Chromium", Browser::Chromium, folder.clone())],
        None => registrations(),
    };
    if args.remove {
        let removed =
            registrations.iter().filter(|registration| std::fs::remove_file(&registration.file).is_ok()).count();
        output::print(&format!("Disconnected {}.", output::count(removed, "browser")));
        return Ok(0);
    }
    if let Some(id) =
        args.extension_id.iter().find(|id| id.len() != 32 || !id.chars().all(|c| ('a'..='p').contains(&c)))
    {
        return Err(Failure::Usage(format!("{id:?} is not an extension's id, which is 32 letters from a to p")));
    }
    // Register with Chromium and Firefox even if they have not been started yet.
    registrations
        .retain(|registration| registration.home.exists() || matches!(registration.title, "Chromium" | "Firefox"));

    let launcher = launcher();
    write(&launcher, &launcher_script()?)?;
    let executable = std::fs::set_permissions(&launcher, std::fs::Permissions::from_mode(0o700));
    executable
        .map_err(|error| Failure::CouldNotRun(format!("cannot make {} executable: {error}", launcher.display())))?;
    for registration in &registrations {
        write(&registration.file, &format!("{:#}\n", manifest(registration.browser, &launcher, &args.extension_id)))?;
        output::print(&format!("{}: {}", registration.title, registration.file.display()));
    }
    output::print(
        "Connected. In Surefoot's panel choose \"Share this tab\", then try: surefoot observe --session browser\n\
         If your browser does not have Surefoot yet, run `surefoot extension`.",
    );
    Ok(0)
}

fn write(path: &Path, text: &str) -> Result<(), Failure> {
    output::prepare_path(path)?;
    output::write(path, text)
}

fn manifest(browser: Browser, launcher: &Path, more_ids: &[String]) -> Value {
    let mut manifest =
        json!({ "name": HOST, "description": "Surefoot's command line", "path": launcher, "type": "stdio" });
    match browser {
        Browser::Firefox => manifest["allowed_extensions"] = json!([GECKO_ID]),
        Browser::Chromium => {
            let more = more_ids.iter().map(|id| format!("chrome-extension://{id}/"));
            manifest["allowed_origins"] = [CHROMIUM_ORIGIN.to_owned()].into_iter().chain(more).collect();
        }
    }
    manifest
}

/// The names of the connected browsers. Fails if they would start a different copy of surefoot.
pub fn connected() -> Result<Vec<&'static str>, String> {
    let titles: Vec<_> = registrations()
        .iter()
        .filter(|registration| registration.file.exists())
        .map(|registration| registration.title)
        .collect();
    if titles.is_empty() || std::fs::read_to_string(launcher()).ok() == launcher_script().ok() {
        return Ok(titles);
    }
    Err("the browsers start another copy of surefoot, or one that has moved. Run `surefoot connect` again".into())
}
