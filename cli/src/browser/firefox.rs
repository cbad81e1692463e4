//! Launches Firefox locally and drives it over WebDriver BiDi.
//!
//! Firefox has no debugging pipe. It listens on a loopback port that it chooses, and accepts only one session: ours.

use async_trait::async_trait;
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use super::extension::{Extension, MailboxLocation, RELAY_PAGE};
use super::mailbox::{self, Driver};
use super::network::added_authorities;
use super::options::{Browser, HEIGHT, LaunchOptions, WIDTH};
use super::process::{BrowserProcess, profile_error};
use super::rpc::{BROWSER_GONE, Rpc, as_string};
use crate::channel::{BrowserError, poll_delay, with_timeout};

/// The height of a headless window's toolbar and tabs. If it is wrong, the window is resized later.
const WINDOW_MARGIN: u32 = 86;

pub fn switches(launch: &LaunchOptions) -> Vec<String> {
    let size = [format!("--width={WIDTH}"), format!("--height={}", HEIGHT + WINDOW_MARGIN)];
    // Of two sizes, Firefox takes the first.
    let size = size.into_iter().filter(|_| !launch.sizes_window());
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
        "security.enterprise_roots.enabled": true,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "termsofuse.bypassNotification": true,
    });
    for permission in ["geo", "desktop-notification", "camera", "microphone"] {
        const DENY: u32 = 2;
        preferences[format!("permissions.default.{permission}")] = DENY.into();
    }
    off.into_iter().for_each(|name| preferences[name] = false.into());
    preferences
}

pub struct Firefox {
    rpc: Rpc,
    /// The browsing context of the extension's relay page.
    relay: String,
    process: BrowserProcess,
}

pub async fn open(launch: &LaunchOptions, mut process: BrowserProcess) -> Result<Firefox, BrowserError> {
    let extension = Extension::driven(Browser::Firefox, MailboxLocation::Page)?;
    let folder = process.profile.join("surefoot-extension");
    std::fs::write(process.profile.join("user.js"), user_js(launch, &process)).map_err(profile_error)?;
    let mut command = process.command();
    // A driver needs system access to run a script in an extension's page.
    command
        .args(["--no-remote", "--remote-debugging-port=0", "--remote-allow-system-access", "--profile"])
        .arg(&process.profile);
    command.args(switches(launch)).arg("about:blank");
    command.envs([("MOZ_HEADLESS_WIDTH", "1920"), ("MOZ_HEADLESS_HEIGHT", "1200"), ("MOZ_CRASHREPORTER_DISABLE", "1")]);
    // Without this, a release build ignores the `services.settings.server` preference.
    command.env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1");
    command.envs(launch.timezone.iter().map(|zone| ("TZ", zone)));
    command.envs(launch.locale.iter().map(|locale| ("LC_ALL", format!("{}.UTF-8", locale.replace('-', "_")))));
    process.start(command)?;
    extension.write(&folder).map_err(profile_error)?;

    let rpc = connect(&process).await.map_err(|error| process.start_error(error))?;
    let mut firefox = Firefox { rpc, relay: String::new(), process };
    match firefox.install(&folder.to_string_lossy()).await {
        Ok(()) => Ok(firefox),
        Err(error) => Err(firefox.process.start_error(error)),
    }
}

fn user_js(launch: &LaunchOptions, process: &BrowserProcess) -> String {
    let mut preferences = preferences();
    preferences["browser.download.folderList"] = 2.into();
    preferences["browser.download.dir"] = process.downloads().to_string_lossy().into();
    // Session cookies, which most sign-ins use, survive a restart only if the session is restored (3).
    preferences["browser.startup.page"] = if process.keeps_profile { 3 } else { 0 }.into();
    if let Some(locale) = &launch.locale {
        preferences["intl.accept_languages"] = locale.as_str().into();
        preferences["intl.regional_prefs.use_os_locales"] = true.into();
    }
    let entries = preferences.as_object().into_iter().flatten();
    entries.map(|(name, value)| format!("user_pref(\"{name}\", {value});\n")).collect()
}

async fn connect(process: &BrowserProcess) -> Result<Rpc, BrowserError> {
    let address = loop {
        let log = process.log();
        match log.split_once("WebDriver BiDi listening on ").and_then(|(_, rest)| rest.split_once('\n')) {
            Some((address, _)) => break format!("{}/session", address.trim()),
            None if process.has_exited() => return Err(BrowserError(BROWSER_GONE.into())),
            None => poll_delay().await,
        }
    };
    let unlimited = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
    let connected = tokio_tungstenite::connect_async_with_config(address, Some(unlimited), true).await;
    let (mut input, mut output) = connected.map_err(|error| BrowserError(error.to_string()))?.0.split();
    let (rpc, replies, mut texts) = Rpc::new();
    tokio::spawn(async move {
        while let Some(text) = texts.recv().await {
            // The reading task reports a closed socket.
            let _ = input.send(text.into()).await;
        }
    });
    tokio::spawn(async move {
        while let Some(Ok(message)) = output.next().await {
            replies.deliver(&message.into_data());
        }
        replies.fail_all(BROWSER_GONE);
    });
    Ok(rpc)
}

impl Firefox {
    async fn install(&mut self, folder: &str) -> Result<(), BrowserError> {
        let capabilities = json!({ "alwaysMatch": { "unhandledPromptBehavior": "ignore" } });
        self.rpc.call("session.new", json!({ "capabilities": capabilities })).await?;
        self.trust(added_authorities()).await?;
        self.rpc.call("webExtension.install", json!({ "extensionData": { "type": "path", "path": folder } })).await?;
        let is_relay = |tab: &&Value| tab["url"].as_str().is_some_and(|url| url.ends_with(RELAY_PAGE));
        self.relay = loop {
            match self.tabs().await?.iter().find(is_relay) {
                Some(relay) => break as_string(&relay["context"])?,
                None => poll_delay().await,
            }
        };
        mailbox::ready(self).await
    }

    /// Firefox takes an authority only through its own interface.
    async fn trust(&self, authorities: Vec<String>) -> Result<(), BrowserError> {
        if authorities.is_empty() {
            return Ok(());
        }
        // An older Firefox does not list its own windows. A site that needs the authority then names the cause.
        let Ok(tree) = self.rpc.call("browsingContext.getTree", json!({ "maxDepth": 0, "moz:scope": "chrome" })).await
        else {
            return Ok(());
        };
        let expression = format!(
            r#"for (const one of {}) Cc["@mozilla.org/security/x509certdb;1"].getService(Ci.nsIX509CertDB).addCertFromBase64(one, "C,,")"#,
            json!(authorities)
        );
        let target = json!({ "context": tree["contexts"][0]["context"] });
        self.rpc
            .call("script.evaluate", json!({ "expression": expression, "target": target, "awaitPromise": false }))
            .await
            .map(drop)
    }

    async fn tabs(&self) -> Result<Vec<Value>, BrowserError> {
        let tree = self.rpc.call("browsingContext.getTree", json!({ "maxDepth": 0 })).await?;
        Ok(tree["contexts"].as_array().cloned().unwrap_or_default())
    }

    /// Leaves one blank tab, so that the next start restores no page.
    async fn quit(&self) -> Result<Value, BrowserError> {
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
    async fn evaluate(&self, expression: String) -> Result<String, BrowserError> {
        let params = json!({ "expression": expression, "target": { "context": self.relay }, "awaitPromise": true });
        as_string(&self.rpc.call("script.evaluate", params).await?["result"]["value"])
    }

    async fn close(&self) {
        if self.process.keeps_profile {
            let _ = with_timeout("close", self.quit()).await;
            self.process.wait_for_exit().await;
        }
    }
}
