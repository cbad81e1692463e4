//! What a client and a session's daemon say to each other, a line of JSON at a time.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use surefoot::api::Call;
use surefoot::log::Reply;
use surefoot::page::Input;

use crate::settings::{InputKind, Settings};

#[derive(Serialize, Deserialize)]
pub struct Request {
    /// None closes the session.
    pub call: Option<Call>,
    /// The caller's fixed flags. The daemon refuses the call if it was opened with different ones.
    pub fixed: Vec<String>,
    /// How long the caller can wait. A result that takes longer comes with a later reply.
    pub patience: Duration,
}

/// The line with which a client cancels its request.
pub const CANCEL: &str = "cancel";

/// The daemon sends any number of `Progress`, and then one `Reply`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    Progress(String),
    Reply(Reply),
}

/// The given flags that configure the browser or its guards. They cannot change once a session is open.
pub fn fixed_flags(settings: &Settings) -> Vec<String> {
    let named = |flag: &str, value: &dyn std::fmt::Debug| format!("--{flag} {value:?}").to_lowercase().replace('"', "");
    let switches = [
        ("--headed", settings.headed == Some(true)),
        ("--yes", settings.yes),
        ("--read-only", settings.read_only),
        ("--vision-only", settings.vision_only),
    ];
    let mut flags: Vec<String> = switches.iter().filter(|(_, on)| *on).map(|(flag, _)| flag.to_string()).collect();
    flags.extend(settings.browser.iter().map(|browser| named("browser", browser)));
    flags.extend(settings.input.iter().map(|input| named("input", input)));
    flags.extend(settings.viewport.iter().map(|viewport| named("viewport", viewport)));
    flags.extend(settings.color_scheme.iter().map(|scheme| named("color-scheme", scheme)));
    flags.extend(settings.browser_path.iter().map(|path| named("browser-path", path)));
    flags.extend(settings.profile.iter().map(|path| named("profile", path)));
    for (flag, values) in [
        ("browser-arg", &settings.browser_arg),
        ("remote", &settings.remote),
        ("secret", &settings.secret),
        ("allow", &settings.allow),
        ("allow-write", &settings.allow_write),
    ] {
        flags.extend(values.iter().map(|value| format!("--{flag} {value}")));
    }
    flags.extend(settings.max_steps.iter().map(|steps| named("max-steps", steps)));
    flags.extend(settings.max_time.iter().map(|time| named("max-time", time)));
    flags.extend(settings.max_tokens.iter().map(|tokens| named("max-tokens", tokens)));
    flags
}

/// Like `fixed_flags`, but also lists the default browser and input, since a later command may name them.
pub fn fixed_flags_with_defaults(settings: &Settings) -> Vec<String> {
    let is_trusted = settings.tab().is_ok_and(|tab| tab.input == Input::Trusted);
    let input = if is_trusted { InputKind::Trusted } else { InputKind::Page };
    fixed_flags(&Settings {
        browser: Some(settings.browser.unwrap_or_default()),
        input: Some(input),
        ..settings.clone()
    })
}
