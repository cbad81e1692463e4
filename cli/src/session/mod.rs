//! Sessions: a browser that outlives each command, held by a keeper process behind a socket of its user's own.

mod client;
pub mod commands;
pub mod connect;
mod keeper;
pub mod mcp;
pub mod native;
mod place;

pub use place::running;
use serde::{Deserialize, Serialize};
use surefoot::api::Call;

/// The session of the tab that the user shares from their own browser.
pub const SHARED: &str = "browser";

/// One line from a command to the keeper. One line of `Reply` comes back.
#[derive(Serialize, Deserialize)]
struct Request {
    /// With none, the session is to end.
    call: Option<Call>,
    /// The flags that were given and that only `open` can set, to be held against the session's own.
    fixed: Vec<String>,
}
