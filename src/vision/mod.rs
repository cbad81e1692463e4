//! Asking a vision model: prompts, replies, and the providers' wire formats.

mod settings;

use serde::{Deserialize, Serialize};

pub use settings::{ModelSettings, Preset, Provider, presets};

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

/// Sends a real image and checks that the model saw it. The text says what answered, or how to mend it.
pub async fn test_connection(
    _settings: &ModelSettings,
    _http: &dyn crate::ports::Http,
    _clock: &dyn crate::ports::Clock,
) -> Result<String, ModelError> {
    todo!("agent")
}
