//! Asking a vision model: prompts, replies, and the providers' wire formats.
//!
//! Every request is one stateless turn, so its size does not depend on how long a run has been going.

mod anthropic;
mod chat;
mod model;
mod probe;
pub mod prompt;
mod rejection;
pub mod reply;
mod schema;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod scripted;
mod settings;
mod wire;

use serde::{Deserialize, Serialize};

pub use model::Model;
pub use probe::test_connection;
pub use settings::{ModelSettings, Preset, Provider, presets};
pub use wire::{Completion, Stop};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

/// The model could not be asked. The text names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(pub String);
