//! Surefoot's core: every decision, and no I/O outside `web`.
//!
//! `page <- {language, rules} <- {locate, verify, settle, guard} <- {llm, flow} <- ports <- run <- {report, remote} <- panel <- web`

pub mod flow;
pub mod guard;
pub mod language;
pub mod llm;
pub mod locate;
pub mod log;
pub mod page;
pub mod panel;
pub mod ports;
pub mod remote;
pub mod report;
pub mod rules;
pub mod run;
pub mod verify;

#[cfg(target_arch = "wasm32")]
pub mod web;

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod generated;

/// A length of time, or a moment as milliseconds since 1970.
pub type Millis = u64;

/// Property tests try the same cases on every run, and write no files.
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
