//! Launches Firefox locally and drives it over WebDriver BiDi.
//!
//! Firefox has no debugging pipe. It listens on a loopback port that it chooses, and accepts only one session: ours.

use async_trait::async_trait;
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use super::extension::{Extension, RELAY_PAGE, SiteAccess};
use super::mailbox::{self, Driver};
use super::options::{Browser, HEIGHT, Launch, WIDTH};
use super::process::{Process, unprepared};
use super::rpc::{BROWSER_GONE, Rpc, text};
use crate::channel::{Lost, patiently, pause};

/// The height of a headless window's toolbar and tabs. If it is wrong, the window is resized later.
const WINDOW_MARGIN: u32 = 86;

pub fn switches(launch: &Launch) -> Vec<String> {
    let size = [format!("--width={WIDTH}"), format!("--height={}", HEIGHT + WINDOW_MARGIN)];
    (!launch.headed).then(|| "--headless".to_owned()).into_iter().chain(size).chain(launch.arguments.clone()).collect()
}

/// Turns off background traffic and prompts. Firefox does some of this itself under automation, but too late.
pub fn preferences() -> Value {
    let off = [
        "app.normandy.enabled",
        "app.update.auto",
        "browser.aboutwelcome.enabled",
        "browser.download.alwaysOpenPanel",
        "browser.newtab.preload",
        "browser.newtabpage.enabled",
        "browser.region.update.enabled",
        "browser.safebrowsing.blockedURIs.enabled",
        "browser.safebrowsing.downloads.enabled",
        "browser.safebrowsing.malware.enabled",
        "browser.safebrowsing.phishing.enabled",
        "browser.search.update",
        "browser.sessionstore.resume_from_crash",
        "browser.shell.checkDefaultBrowser",
        "browser.topsites.contile.enabled",
        "browser.translations.enable",
        "datareporting.healthreport.uploadEnabled",
        "datareporting.policy.dataSubmissionEnabled",
        "datareporting.usage.uploadEnabled",
        "dom.push.connection.enabled",
        "dom.security.https_first",
        "extensions.getAddons.cache.enabled",
        "extensions.systemAddon.update.enabled",
        "extensions.update.enabled",
        "media.gmp-manager.updateEnabled",
        "network.captive-portal-service.enabled",
        "network.connectivity-service.enabled",
        "signon.rememberSignons",
        "toolkit.telemetry.enabled",
    ];
    let mut preferences = json!({
        "browser.startup.homepage_override.mstone": "ignore",
        "browser.region.network.url": "",
        "browser.toolbars.bookmarks.visibility": "never",
        "layout.css.devPixelsPerPx": "1.0",
        "network.trr.mode": 5,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "termsofuse.bypassNotification": true,
    });
    off.into_iter().for_each(|name| preferences[name] = false.into());
    preferences
}

pub struct Firefox {
    rpc: Rpc,
    /// The browsing context of the extension's relay page.
    relay: String,
    process: Process,
}

pub async fn open(launch: &Launch) -> Result<Firefox, Lost> {
    let extension = Extension::driven(Browser::Firefox, SiteAccess::Page)?;
    let mut process = Process::prepare(launch)?;
    let folder = process.profile.join("surefoot-extension");
    std::fs::write(process.profile.join("user.js"), user_js(&process)).map_err(unprepared)?;
    let mut command = process.command();
    command.args(["--no-remote", "--remote-debugging-port=0", "--profile"]).arg(&process.profile);
    command.args(switches(launch)).arg("about:blank");
    command.envs([("MOZ_HEADLESS_WIDTH", "1920"), ("MOZ_HEADLESS_HEIGHT", "1200"), ("MOZ_CRASHREPORTER_DISABLE", "1")]);
    // Without this, a release build ignores the `services.settings.server` preference.
    command.env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1");
    process.start(command)?;
    extension.write(&folder).map_err(unprepared)?;

    let rpc = connect(&process).await.map_err(|lost| process.did_not_start(lost))?;
    let mut firefox = Firefox { rpc, relay: String::new(), process };
    match firefox.install(&folder.to_string_lossy()).await {
        Ok(()) => Ok(firefox),
        Err(lost) => Err(firefox.process.did_not_start(lost)),
    }
}

fn user_js(process: &Process) -> String {
    let mut preferences = preferences();
    preferences["browser.download.folderList"] = 2.into();
    preferences["browser.download.dir"] = process.downloads().to_string_lossy().into();
    // Session cookies, which most sign-ins use, survive a restart only if the session is restored (3).
    preferences["browser.startup.page"] = if process.keeps_profile { 3 } else { 0 }.into();
    let entries = preferences.as_object().into_iter().flatten();
    entries.map(|(name, value)| format!("user_pref(\"{name}\", {value});\n")).collect()
}

async fn connect(process: &Process) -> Result<Rpc, Lost> {
    let address = loop {
        let log = process.log();
        match log.split_once("WebDriver BiDi listening on ").and_then(|(_, rest)| rest.split_once('\n')) {
            Some((address, _)) => break format!("{}/session", address.trim()),
            None if process.has_ended() => return Err(Lost(BROWSER_GONE.into())),
            None => pause().await,
        }
    };
    let unlimited = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
    let connected = tokio_tungstenite::connect_async_with_config(address, Some(unlimited), true).await;
    let (mut input, mut output) = connected.map_err(|error| Lost(error.to_string()))?.0.split();
    let (rpc, replies, mut texts) = Rpc::new();
    tokio::spawn(async move {
        while let Some(text) = texts.recv().await {
            // The reading task reports a closed socket.
            let _ = input.send(text.into()).await;
        }
    });
    tokio::spawn(async move {
        while let Some(Ok(message)) = output.next().await {
            replies.hear(&message.into_data());
        }
        replies.lose(BROWSER_GONE);
    });
    Ok(rpc)
}

impl Firefox {
    async fn install(&mut self, folder: &str) -> Result<(), Lost> {
        let capabilities = json!({ "alwaysMatch": { "unhandledPromptBehavior": "ignore" } });
        self.rpc.call("session.new", json!({ "capabilities": capabilities })).await?;
        self.rpc.call("webExtension.install", json!({ "extensionData": { "type": "path", "path": folder } })).await?;
        let is_relay = |tab: &&Value| tab["url"].as_str().is_some_and(|url| url.ends_with(RELAY_PAGE));
        self.relay = loop {
            match self.tabs().await?.iter().find(is_relay) {
                Some(relay) => break text(&relay["context"])?,
                None => pause().await,
            }
        };
        mailbox::ready(self).await
    }

    async fn tabs(&self) -> Result<Vec<Value>, Lost> {
        let tree = self.rpc.call("browsingContext.getTree", json!({ "maxDepth": 0 })).await?;
        Ok(tree["contexts"].as_array().cloned().unwrap_or_default())
    }

    /// Leaves one blank tab, so that the next start restores no page.
    async fn quit(&self) -> Result<Value, Lost> {
        let tabs = self.tabs().await?;
        self.rpc.call("browsingContext.create", json!({ "type": "tab" })).await?;
        for tab in tabs {
            // It may have closed by itself meanwhile.
            let _ = self.rpc.call("browsingContext.close", json!({ "context": tab["context"] })).await;
        }
        self.rpc.call("browser.close", json!({})).await
    }
}

#[async_trait]
impl Driver for Firefox {
    async fn evaluate(&self, expression: String) -> Result<String, Lost> {
        let params = json!({ "expression": expression, "target": { "context": self.relay }, "awaitPromise": true });
        text(&self.rpc.call("script.evaluate", params).await?["result"]["value"])
    }

    async fn close(&self) {
        if self.process.keeps_profile {
            let _ = patiently("close", self.quit()).await;
            self.process.ended().await;
        }
    }
}
