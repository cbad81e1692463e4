//! Surefoot's core: every decision, and no I/O outside `web`.
//!
//! The modules are listed in import order: each may use only those above it. `testing/import_order.rs` tests that.

// What a page is, and how the core reaches one.
pub mod page;
pub mod ports;

// Pure rules.
pub mod rules;
pub mod language;
pub mod locate;
pub mod verify;
pub mod guard;
pub mod llm;
pub mod flow;

// The log, and the executor that takes one step.
pub mod log;
pub mod step;

// The executor's clients.
pub mod record;
pub mod agent;
pub mod replay;
pub mod api;

// Starts the client for a job.
pub mod run;

// Plans the runs that show whether a flow can fail.
pub mod prove;

// Views of the log, and remote control.
pub mod report;
pub mod remote;
pub mod panel;

#[cfg(target_arch = "wasm32")]
pub mod web;

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod testing;

/// A length of time, or a moment as milliseconds since 1970.
pub type Millis = u64;

/// Property tests try the same cases on every run, and write no files.
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
