//! A run's one log: its events, the record that they add up to, and the journal that outlives the worker.

mod event;
pub(crate) mod journal;
pub mod ledger;
mod record;
mod run_result;
mod redact;
mod reply;
mod table;
pub mod trial;
mod writer;

pub use event::*;
pub use record::*;
pub use reply::*;
pub use run_result::{RunResult, flaky};
pub use table::*;
pub use writer::{Listener, RunLog, WaitKind};
