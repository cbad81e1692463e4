//! The API for outside callers, who take one observation or action at a time. Nothing is retried for them.
//!
//! A [`Session`] answers calls. The command line and MCP reach it through a run; the in-page [`Library`] holds one.

mod act;
mod call;
mod library;
mod logs;
mod objective;
mod progress;
mod reply_text;
mod session;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod workflow;

pub use call::{Call, Calls, Operation};
pub use library::{Library, LibraryCall};
pub use progress::{Bookmark, Progress, ProgressListener};
pub use session::Session;
pub use workflow::WorkflowResult;
