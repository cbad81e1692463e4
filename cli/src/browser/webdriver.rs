//! Starts and drives a browser on a W3C WebDriver server, such as a Selenium Grid.
//!
//! The extension is uploaded with the session and all requests come from our side, so no shared disk or inbound
//! connection is needed.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use url::Url;

use super::cleanup::{CleanupProcess, Resource};
use super::extension::{Extension, MailboxLocation, RELAY_PAGE};
use super::http::agent;
use super::mailbox::{self, Driver};
use super::options::{Browser, LaunchOptions};
use super::rpc::as_string;
use super::{chromium, firefox};
use crate::channel::{BROWSER_TIMEOUT, BrowserError, poll_delay, with_timeout};

/// A little longer than a Selenium Grid keeps a request in its queue.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(330);

/// Selenium Grid refuses a request that does not name the character set.
const JSON: &str = "application/json; charset=utf-8";

pub struct RemoteBrowser {
    agent: ureq::Agent,
    address: String,
    /// The server's origin, for messages. It leaves out any password in the URL.
    server: String,
    /// Ends the session when dropped.
    cleanup: CleanupProcess,
}

pub async fn open(launch: &LaunchOptions, server: &Url) -> Result<RemoteBrowser, BrowserError> {
    let setup_error = |error| BrowserError(format!("cannot prepare a remote session: {error}"));
    let extension = Extension::driven(launch.browser, MailboxLocation::Page)?.to_base64_zip().map_err(setup_error)?;
    let mut session = RemoteBrowser {
        agent: agent(server.as_str(), QUEUE_TIMEOUT),
        address: format!("{}/session", server.as_str().trim_end_matches('/')),
        server: server.origin().ascii_serialization(),
        cleanup: CleanupProcess::start().map_err(setup_error)?,
    };
    let request = json!({ "capabilities": { "alwaysMatch": capabilities(launch, &extension) } });
    let created = session.request("", Some(request)).await?;
    session.address = format!("{}/{}", session.address, as_string(&created["sessionId"])?);
    session.cleanup.register(&Resource::WebDriverSession(session.address.clone())).map_err(setup_error)?;
    session.agent = agent(server.as_str(), BROWSER_TIMEOUT);
    if launch.browser == Browser::Firefox {
        session.request("/moz/addon/install", Some(json!({ "addon": extension, "temporary": true }))).await?;
    }
    with_timeout("load the extension", session.enter_relay()).await.map_err(|BrowserError(cause)| {
        let remedy = match launch.browser {
            Browser::Chromium => "A remote browser must be Chromium or Chrome for Testing",
            Browser::Firefox => {
                "Start geckodriver with --allow-system-access, or a Grid's node with MOZ_REMOTE_ALLOW_SYSTEM_ACCESS=1"
            }
        };
        BrowserError(format!("{cause}. {remedy}"))
    })?;
    Ok(session)
}

fn capabilities(launch: &LaunchOptions, extension: &str) -> Value {
    let (name, key, mut options) = match launch.browser {
        Browser::Chromium => {
            let (args, prefs) = (chromium::switches(launch), chromium::preferences());
            // These chromedriver defaults show an info bar and allow popups that a normal browser blocks.
            let excluded = ["enable-automation", "disable-popup-blocking"];
            let options = json!({ "args": args, "prefs": prefs, "extensions": [extension], "excludeSwitches": excluded, "enableExtensionTargets": true });
            ("chrome", "goog:chromeOptions", options)
        }
        Browser::Firefox => (
            "firefox",
            "moz:firefoxOptions",
            json!({ "args": firefox::switches(launch), "prefs": firefox::preferences() }),
        ),
    };
    if let Some(program) = &launch.program {
        options["binary"] = program.to_string_lossy().into();
    }
    json!({
        "browserName": name,
        "unhandledPromptBehavior": "ignore",
        "timeouts": { "script": BROWSER_TIMEOUT.as_secs() * 1000 },
        key: options,
    })
}

impl RemoteBrowser {
    /// A POST if there is a body, else a GET.
    async fn request(&self, path: &str, body: Option<Value>) -> Result<Value, BrowserError> {
        let (agent, address) = (self.agent.clone(), format!("{}{path}", self.address));
        let exchange = tokio::task::spawn_blocking(move || {
            let mut reply = match body {
                Some(body) => agent.post(address).content_type(JSON).send(body.to_string()),
                None => agent.get(address).call(),
            }?;
            Ok((reply.status(), reply.body_mut().with_config().read_to_vec()?))
        });
        let server = &self.server;
        let unreachable = |error: String| {
            let remedy = match &error {
                error if error.contains("certificate") => {
                    "If its authority is your company's, add that to the system's, or name its file in SSL_CERT_FILE"
                }
                error if error.contains("proxy") => "Check HTTPS_PROXY, with its user name and password, and NO_PROXY",
                _ => "Check --remote, and that the server is up",
            };
            BrowserError(format!("the WebDriver server at {server} cannot be reached: {error}. {remedy}"))
        };
        let exchanged: Result<_, ureq::Error> = exchange.await.map_err(|error| unreachable(error.to_string()))?;
        let (status, bytes) = exchanged.map_err(|error| unreachable(error.to_string()))?;
        let value =
            serde_json::from_slice::<Value>(&bytes).ok().and_then(|mut reply| reply.get_mut("value").map(Value::take));
        match value {
            Some(value) if status.is_success() => Ok(value),
            Some(error) => {
                let message = error["message"].as_str().unwrap_or_default().lines().take(2).collect::<Vec<_>>();
                Err(BrowserError(format!("the WebDriver server at {server} answered: {}", message.join(" "))))
            }
            None if status.as_u16() == 403 => Err(BrowserError(format!(
                "{server} answered {status}. A chromedriver on another machine needs --allowed-ips with this \
                 machine's address, and --allowed-origins with its own"
            ))),
            None => {
                Err(BrowserError(format!("{server} answered {status}, not as a WebDriver server does. Check --remote")))
            }
        }
    }

    /// Switches to the extension's relay page, so that scripts run there.
    async fn enter_relay(&self) -> Result<(), BrowserError> {
        loop {
            for handle in self.request("/window/handles", None).await?.as_array().into_iter().flatten().rev() {
                self.request("/window", Some(json!({ "handle": handle }))).await?;
                if self.request("/url", None).await?.as_str().is_some_and(|url| url.ends_with(RELAY_PAGE)) {
                    return mailbox::ready(self).await;
                }
            }
            poll_delay().await;
        }
    }
}

#[async_trait]
impl Driver for RemoteBrowser {
    async fn evaluate(&self, expression: String) -> Result<String, BrowserError> {
        let script = json!({ "script": format!("return {expression}"), "args": [] });
        as_string(&self.request("/execute/sync", Some(script)).await?)
    }

    /// Deletes the downloads, because their folder on the node outlives the session.
    async fn close(&self) {
        let _ = mailbox::call::<()>(self, "wipeDownloads", json!([])).await;
    }
}
