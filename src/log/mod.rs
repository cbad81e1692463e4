//! A run's one log: its events, the record that they add up to, and the journal that outlives the worker.

mod event;
pub(crate) mod journal;
mod record;
mod redact;
mod reply;
mod table;
mod writer;

pub use event::*;
pub use record::*;
pub use reply::*;
pub use table::*;
pub use writer::{Listener, RunLog, WaitKind};
