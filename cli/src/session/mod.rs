//! Sessions: a browser that stays open between commands. A daemon holds it and listens on a private Unix socket.

mod client;
pub mod commands;
pub mod connect;
mod keeper;
pub mod mcp;
pub mod native;
mod place;

pub use place::running;
use serde::{Deserialize, Serialize};
use surefoot::run::Call;

/// The name of the session for the tab that the user shares from their own browser.
pub const SHARED: &str = "browser";

/// What a client sends to the daemon, as one line of JSON. The answer is one line with a `Reply`.
#[derive(Serialize, Deserialize)]
struct Request {
    /// None closes the session.
    call: Option<Call>,
    /// The caller's fixed flags. The daemon refuses the call if it was opened with different ones.
    fixed: Vec<String>,
}
