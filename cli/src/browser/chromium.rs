//! Launches Chromium, Chrome or Edge locally and drives it over its debugging pipe, so no port is opened.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::process::Command;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::extension::{Extension, MailboxLocation};
use super::mailbox::{self, Driver};
use super::network::{added_authorities, without_proxy_password};
use super::options::{Browser, HEIGHT, LaunchOptions, WIDTH};
use super::process::{BrowserProcess, profile_error};
use super::rpc::{BROWSER_GONE, Rpc, as_string};
use crate::channel::{BrowserError, poll_delay, with_timeout};

/// The height of a headless window's toolbar and tabs. If it is wrong, the window is resized later.
const WINDOW_MARGIN: u32 = 87;

/// `BLANK` in extension/remote/reset.ts. A run starts in such a tab without opening another.
const BLANK: &str = "about:blank#";

const SWITCHES: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--deny-permission-prompts",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-dev-shm-usage",
    "--force-device-scale-factor=1",
    // These bars would make the viewport shorter.
    "--silent-debugger-extension-api",
    "--disable-infobars",
    "--test-type=browser",
    // Don't throttle a window that is covered.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // Make no requests other than the run's own.
    "--disable-auto-reload",
    // Otherwise input is dropped until a new document has painted.
    "--allow-pre-commit-input",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-field-trial-config",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    // These two services are contacted in spite of the switches above.
    "--component-updater=url-source=data:,",
    r#"--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}"#,
    // The last three are hidden parts of the address bar, which take more time to start than all the rest.
    "--disable-features=AutofillServerCommunication,DialMediaRouteProvider,HttpsUpgrades,MediaRouter,\
     NetworkTimeServiceQuerying,OptimizationHints,Translate,DisableLoadExtensionCommandLineSwitch,\
     PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup",
];

pub fn switches(launch: &LaunchOptions) -> Vec<String> {
    let headless = ["--headless", "--mute-audio", "--screen-info={1920x1200}"].iter().filter(|_| !launch.headed);
    let fixed = SWITCHES.iter().chain(headless).map(|switch| switch.to_string());
    let own = launch.arguments.iter().map(|argument| without_proxy_password(argument));
    fixed.chain([format!("--window-size={WIDTH},{}", HEIGHT + WINDOW_MARGIN)]).chain(own).collect()
}

/// Turns off the browser's own bubbles and prompts, which could cover the page.
pub fn preferences() -> Value {
    json!({
        "credentials_enable_service": false,
        "autofill": { "profile_enabled": false, "credit_card_enabled": false },
        "download_bubble": { "partial_view_enabled": false },
        "safebrowsing": { "enabled": false },
        "profile": {
            "password_manager_leak_detection": false,
            "default_content_setting_values": { "automatic_downloads": 1 },
        },
    })
}

pub struct Chromium {
    rpc: Rpc,
    /// The id of the CDP session with the extension's worker.
    worker: String,
    process: BrowserProcess,
}

pub async fn open(launch: &LaunchOptions, mut process: BrowserProcess) -> Result<Chromium, BrowserError> {
    let extension = Extension::driven(Browser::Chromium, MailboxLocation::Worker)?;
    let folder = process.profile.join("surefoot-extension");
    write_preferences(&process).map_err(profile_error)?;
    let mut command = process.command();
    command.arg(format!("--user-data-dir={}", process.profile.display()));
    command.args(["--remote-debugging-pipe", "--enable-unsafe-extension-debugging"]).args(switches(launch));
    // Chromium refuses to run as root with its sandbox on.
    command.args(is_root().then_some("--no-sandbox"));
    // Session cookies, which most sign-ins use, survive a restart only with this switch.
    command.args(process.keeps_profile.then_some("--restore-last-session"));
    let ((browser_input, input), (output, browser_output)) =
        (io::pipe().map_err(profile_error)?, io::pipe().map_err(profile_error)?);
    pass_pipes(&mut command, &browser_input, &browser_output).map_err(profile_error)?;
    command.arg(BLANK);
    process.start(command)?;
    // Close our copies of the browser's ends, so that the pipe closes when the browser exits.
    drop((browser_input, browser_output));
    let rpc = connect(input, output);
    extension.write(&folder).map_err(profile_error)?;

    let mut chromium = Chromium { rpc, worker: String::new(), process };
    match chromium.install(&folder.to_string_lossy()).await {
        Ok(()) => Ok(chromium),
        Err(error) => Err(chromium.process.start_error(error)),
    }
}

fn write_preferences(process: &BrowserProcess) -> io::Result<()> {
    let file = process.profile.join("Default/Preferences");
    let mut preferences = match std::fs::read(&file) {
        Ok(kept) => serde_json::from_slice::<serde_json::Map<_, _>>(&kept)?.into(),
        Err(_) => preferences(),
    };
    preferences["download"]["default_directory"] = process.downloads().to_string_lossy().into();
    preferences["certificates"]["ca_certificates"] = added_authorities().into();
    std::fs::create_dir_all(process.profile.join("Default"))?;
    std::fs::write(file, preferences.to_string())
}

impl Chromium {
    async fn install(&mut self, folder: &str) -> Result<(), BrowserError> {
        let loaded = self.rpc.call("Extensions.loadUnpacked", json!({ "path": folder })).await?;
        let origin = format!("chrome-extension://{}/", as_string(&loaded["id"])?);
        let ours = |target: &Value| target["url"].as_str().is_some_and(|url| url.starts_with(&origin));
        let worker = loop {
            match self.targets("service_worker").await?.into_iter().find(ours) {
                Some(worker) => break worker,
                None => poll_delay().await,
            }
        };
        let attach = json!({ "targetId": worker["targetId"], "flatten": true });
        self.worker = as_string(&self.rpc.call("Target.attachToTarget", attach).await?["sessionId"])?;
        mailbox::ready(self).await
    }

    async fn targets(&self, kind: &str) -> Result<Vec<Value>, BrowserError> {
        let found = self.rpc.call("Target.getTargets", json!({ "filter": [{ "type": kind }] })).await?;
        Ok(found["targetInfos"].as_array().cloned().unwrap_or_default())
    }
}

#[async_trait]
impl Driver for Chromium {
    async fn evaluate(&self, expression: String) -> Result<String, BrowserError> {
        let params = json!({ "expression": expression, "awaitPromise": true });
        let request = json!({ "sessionId": self.worker, "method": "Runtime.evaluate", "params": params });
        as_string(&self.rpc.request(request).await?["result"]["value"])
    }

    /// Closes tabs over CDP, because a `beforeunload` prompt would block the extension from doing it.
    async fn close_tabs(&self) -> Result<bool, BrowserError> {
        let pages = self.targets("page").await?;
        self.rpc.call("Target.createTarget", json!({ "url": BLANK })).await?;
        for page in &pages {
            // It may have closed by itself meanwhile.
            let _ = self.rpc.call("Target.closeTarget", json!({ "targetId": page["targetId"] })).await;
        }
        let is_old = |open: &Value| pages.iter().any(|page| page["targetId"] == open["targetId"]);
        while self.targets("page").await?.iter().any(is_old) {
            poll_delay().await;
        }
        Ok(true)
    }

    async fn close(&self) {
        if self.process.keeps_profile {
            // Close the tabs first, so that the next start restores none.
            let _ = with_timeout("close its tabs", self.close_tabs()).await;
            let _ = with_timeout("close", self.rpc.call("Browser.close", json!({}))).await;
            self.process.wait_for_exit().await;
        }
    }
}

/// Messages end with a zero byte. Threads do the I/O, because anonymous pipes cannot be awaited on every system.
fn connect(mut input: PipeWriter, output: PipeReader) -> Rpc {
    let (rpc, replies, mut texts) = Rpc::new();
    std::thread::spawn(move || {
        while texts.blocking_recv().is_some_and(|text| input.write_all((text + "\0").as_bytes()).is_ok()) {}
    });
    std::thread::spawn(move || {
        for message in BufReader::new(output).split(0).map_while(Result::ok) {
            let event = replies.deliver(&message).unwrap_or_default();
            // We attach only to the worker, so these events can only be about it.
            if matches!(event["method"].as_str(), Some("Target.detachedFromTarget" | "Inspector.targetCrashed")) {
                replies.fail_all("the extension's worker stopped, or the browser closed");
            }
        }
        replies.fail_all(BROWSER_GONE);
    });
    rpc
}

/// Gives the pipes to Chromium, which reads descriptor 3 and writes descriptor 4.
#[cfg(unix)]
fn pass_pipes(command: &mut Command, input: &PipeReader, output: &PipeWriter) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    use std::os::unix::process::CommandExt;

    let ends = [input.as_raw_fd(), output.as_raw_fd()];
    let duplicate = move || {
        // SAFETY: both calls are safe between fork and exec. The copies keep either end from overwriting the other.
        let succeeded = unsafe {
            let copies = ends.map(|end| libc::fcntl(end, libc::F_DUPFD_CLOEXEC, 5));
            libc::dup2(copies[0], 3) >= 0 && libc::dup2(copies[1], 4) >= 0
        };
        if succeeded { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    // SAFETY: the closure neither allocates nor locks.
    unsafe { command.pre_exec(duplicate) };
    Ok(())
}

/// Gives the pipes to Chromium: it inherits the marked handles, and gets their numbers in a switch.
#[cfg(windows)]
fn pass_pipes(command: &mut Command, input: &PipeReader, output: &PipeWriter) -> io::Result<()> {
    use std::os::windows::io::{AsRawHandle, RawHandle};

    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    const INHERIT: u32 = 1;
    let handles = [input.as_raw_handle(), output.as_raw_handle()];
    // SAFETY: the handles are open, and ours.
    if handles.iter().any(|handle| unsafe { SetHandleInformation(*handle, INHERIT, INHERIT) } == 0) {
        return Err(io::Error::last_os_error());
    }
    command.arg(format!("--remote-debugging-io-pipes={},{}", handles[0] as usize, handles[1] as usize));
    Ok(())
}

fn is_root() -> bool {
    // SAFETY: takes no arguments and cannot fail.
    #[cfg(unix)]
    return unsafe { libc::geteuid() } == 0;
    #[cfg(not(unix))]
    false
}
