//! What a client sends to a session's daemon.

use serde::{Deserialize, Serialize};
use surefoot::api::Call;
use surefoot::page::Input;

use crate::settings::{InputKind, Settings};

/// What a client sends to the daemon, as one line of JSON. The answer is one line with a `Reply`.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// None closes the session.
    pub call: Option<Call>,
    /// The caller's fixed flags. The daemon refuses the call if it was opened with different ones.
    pub fixed: Vec<String>,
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
