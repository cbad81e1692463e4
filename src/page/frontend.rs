//! What the user started a run from. Advice names only what that has.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Frontend {
    /// Sessions and MCP too.
    #[default]
    CommandLine,
    Panel,
    Library,
}

impl Frontend {
    pub fn pick<T>(self, command_line: T, panel: T, library: T) -> T {
        match self {
            Frontend::CommandLine => command_line,
            Frontend::Panel => panel,
            Frontend::Library => library,
        }
    }
}

/// What to do about one of the browser's network errors, if it is one of the machine's set-up.
pub fn network_remedy(error: &str) -> Option<&'static str> {
    let has = |parts: &[&str]| parts.iter().any(|part| error.contains(part));
    if has(&["CERT_AUTHORITY_INVALID", "UNKNOWN_ISSUER", "SELF_SIGNED", "MITM_DETECTED", "issuer is not recognized"]) {
        Some(
            "Its certificate comes from an authority that the browser does not trust. If that is your company's, add \
             it to the system's authorities, or name its file in SSL_CERT_FILE",
        )
    } else if has(&["PROXY", "TUNNEL_CONNECTION_FAILED", "INVALID_AUTH_CREDENTIALS"]) {
        Some("The proxy did not let it through. Check HTTPS_PROXY, with its user name and password, and NO_PROXY")
    } else {
        None
    }
}
