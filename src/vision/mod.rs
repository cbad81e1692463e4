//! Asking a vision model: prompts, replies, and the providers' wire formats.

use serde::{Deserialize, Serialize};

#[derive(Copy, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    #[default]
    Anthropic,
    OpenAi,
    Gemini,
    Ollama,
    OpenRouter,
    Azure,
    LmStudio,
    LlamaCpp,
}

/// What is known of a provider before the user has set anything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub provider: Provider,
    /// As `--provider` spells it.
    pub id: &'static str,
    pub title: &'static str,
    pub endpoint: Option<&'static str>,
    pub model: Option<&'static str>,
    pub key_variable: Option<&'static str>,
    pub needs_key: bool,
}

/// In the order in which their keys are looked for.
pub fn presets() -> &'static [Preset] {
    todo!("agent")
}

/// An endpoint or model that is left out is the provider's preset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct ModelSettings {
    pub provider: Provider,
    pub endpoint: Option<String>,
    pub model: Option<String>,
    pub key: Option<String>,
}

impl ModelSettings {
    /// Says what is missing or wrong, and how to mend it.
    pub fn check(&self) -> Result<(), String> {
        todo!("agent")
    }
}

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
