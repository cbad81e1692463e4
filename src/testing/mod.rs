//! Fakes for native tests, and the tests of the crate as a whole.

pub mod agent_run;
pub mod fake;
mod generated;
mod import_order;
