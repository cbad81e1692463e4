//! The model settings, and each provider's defaults.

use serde::{Deserialize, Serialize};
use url::{Host, Url};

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

/// A provider's defaults.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub provider: Provider,
    /// The value of `--provider`.
    pub id: &'static str,
    pub title: &'static str,
    pub endpoint: Option<&'static str>,
    pub model: Option<&'static str>,
    pub key_variable: Option<&'static str>,
    pub needs_key: bool,
}

/// In the order of [`Provider`].
const PRESETS: [Preset; 8] = [
    Preset {
        provider: Provider::Anthropic,
        id: "anthropic",
        title: "Anthropic",
        endpoint: Some("https://api.anthropic.com/v1"),
        model: Some("claude-sonnet-5-6"),
        key_variable: Some("ANTHROPIC_API_KEY"),
        needs_key: true,
    },
    Preset {
        provider: Provider::OpenAi,
        id: "openai",
        title: "OpenAI",
        endpoint: Some("https://api.openai.com/v1"),
        model: Some("gpt-6.1-terra"),
        key_variable: Some("OPENAI_API_KEY"),
        needs_key: true,
    },
    Preset {
        provider: Provider::Gemini,
        id: "gemini",
        title: "Gemini",
        endpoint: Some("https://generativelanguage.googleapis.com/v1beta/openai"),
        model: Some("gemini-4-hydrogen"),
        key_variable: Some("GEMINI_API_KEY"),
        needs_key: true,
    },
    Preset {
        provider: Provider::Ollama,
        id: "ollama",
        title: "Ollama",
        endpoint: Some("http://localhost:11434/v1"),
        model: Some("gemma4"),
        key_variable: None,
        needs_key: false,
    },
    Preset {
        provider: Provider::OpenRouter,
        id: "openrouter",
        title: "OpenRouter",
        endpoint: Some("https://openrouter.ai/api/v1"),
        model: None,
        key_variable: Some("OPENROUTER_API_KEY"),
        needs_key: true,
    },
    Preset {
        provider: Provider::Azure,
        id: "azure",
        title: "Azure OpenAI",
        endpoint: None,
        model: None,
        key_variable: Some("AZURE_OPENAI_API_KEY"),
        needs_key: true,
    },
    Preset {
        provider: Provider::LmStudio,
        id: "lmstudio",
        title: "LM Studio",
        endpoint: Some("http://localhost:1234/v1"),
        model: None,
        key_variable: Some("LM_API_TOKEN"),
        needs_key: false,
    },
    Preset {
        provider: Provider::LlamaCpp,
        id: "llamacpp",
        title: "llama.cpp",
        endpoint: Some("http://127.0.0.1:8080/v1"),
        // The server answers with the one model that it has loaded, whatever is asked for.
        model: Some("default"),
        key_variable: Some("LLAMA_API_KEY"),
        needs_key: false,
    },
];

/// The presets, in the order in which their API keys are looked for.
pub fn presets() -> &'static [Preset] {
    &PRESETS
}

impl Provider {
    pub fn preset(self) -> &'static Preset {
        &PRESETS[self as usize]
    }
}

/// A missing endpoint or model is taken from the provider's preset.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct ModelSettings {
    pub provider: Provider,
    pub endpoint: Option<String>,
    pub model: Option<String>,
    pub key: Option<String>,
}

/// Leaves out the key.
impl std::fmt::Debug for ModelSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} {:?} at {:?}", self.provider, self.model, self.endpoint)
    }
}

/// Settings that have been checked, with the preset's values filled in.
pub(super) struct Connection {
    pub provider: Provider,
    pub endpoint: Url,
    pub model: String,
    pub key: Option<String>,
}

impl ModelSettings {
    /// The error says what is missing or wrong, and how to fix it.
    pub fn check(&self) -> Result<(), String> {
        self.connection().map(drop)
    }

    pub(super) fn connection(&self) -> Result<Connection, String> {
        let Preset { title, key_variable, needs_key, .. } = *self.provider.preset();
        let address = given(&self.endpoint).or(self.provider.preset().endpoint).ok_or_else(|| {
            format!("{title} needs an endpoint (--endpoint), such as https://NAME.openai.azure.com/openai/v1")
        })?;
        let endpoint = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(
            "the endpoint must be an http or https address up to and including /v1, such as http://localhost:8080/v1",
        )?;
        if !endpoint.username().is_empty() || endpoint.password().is_some() {
            return Err("the endpoint must not hold a user name or password; give the key as the API key".into());
        }
        let model = given(&self.model).or(self.provider.preset().model).ok_or_else(|| match self.provider {
            Provider::Azure => format!("{title} needs the name of your deployment as the model (--model)"),
            _ => format!("{title} has no default model; name one that takes images (--model)"),
        })?;
        let key = given(&self.key);
        let connection =
            Connection { provider: self.provider, endpoint, model: model.to_owned(), key: key.map(str::to_owned) };
        match key {
            // Another server that uses the provider's format may need no key.
            None if needs_key && (connection.is_default_endpoint() || self.provider == Provider::Azure) => {
                Err(format!(
                    "{title} needs an API key: enter it in the settings, or set {} for the command line",
                    key_variable.unwrap_or_default()
                ))
            }
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err("the API key holds a space or a character that no key has; copy it again".into())
            }
            _ => Ok(connection),
        }
    }
}

impl Connection {
    /// Whether the endpoint is the provider's own, rather than another server that uses its format.
    pub fn is_default_endpoint(&self) -> bool {
        let preset = self.provider.preset().endpoint.and_then(|address| Url::parse(address).ok());
        preset.is_some_and(|preset| preset.origin() == self.endpoint.origin())
    }

    pub fn is_local(&self) -> bool {
        match self.endpoint.host() {
            Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".local"),
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_private(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }

    /// The URL of an API call. People often paste the full URL as the endpoint, and Azure's has a query.
    pub fn address(&self, call: &str) -> String {
        let mut url = self.endpoint.clone();
        let path = self.endpoint.path().trim_end_matches('/');
        let base = match path.strip_suffix(call).unwrap_or(path) {
            "" => "/v1",
            base => base,
        };
        url.set_path(&format!("{base}{call}"));
        url.into()
    }

    /// The server's name in messages.
    pub fn title(&self) -> String {
        match self.is_default_endpoint() && !self.is_local() {
            true => self.provider.preset().title.to_owned(),
            false => format!("the model server at {}", self.endpoint.origin().ascii_serialization()),
        }
    }
}

fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(provider: Provider, endpoint: &str, key: &str) -> ModelSettings {
        ModelSettings { provider, endpoint: Some(endpoint.into()), model: None, key: Some(key.into()) }
    }

    #[test]
    fn each_provider_has_its_own_preset_spelled_as_it_is_stored() {
        for preset in presets() {
            assert_eq!(preset.provider.preset(), preset);
            assert_eq!(serde_json::to_value(preset.provider).unwrap(), preset.id);
        }
    }

    #[test]
    fn a_hosted_provider_needs_its_key_and_another_server_does_not() {
        assert!(settings(Provider::OpenAi, "", " ").check().unwrap_err().contains("OPENAI_API_KEY"));
        assert_eq!(settings(Provider::OpenAi, "http://localhost:9/v1", "").check(), Ok(()));
        assert_eq!(settings(Provider::Ollama, "", "").check(), Ok(()));
    }

    #[test]
    fn what_has_no_default_is_asked_for() {
        assert!(settings(Provider::Azure, "", "k").check().unwrap_err().contains("--endpoint"));
        assert!(settings(Provider::Azure, "https://a.test/v1", "k").check().unwrap_err().contains("deployment"));
        assert!(settings(Provider::OpenRouter, "", "k").check().unwrap_err().contains("--model"));
    }

    #[test]
    fn a_wrong_endpoint_or_key_is_refused_without_being_repeated() {
        for (endpoint, key) in [("localhost:1/plum", "k"), ("http://a:plum@b.test", "k"), ("", "plum pie")] {
            assert!(!settings(Provider::OpenAi, endpoint, key).check().unwrap_err().contains("plum"));
        }
        assert!(!format!("{:?}", settings(Provider::OpenAi, "", "plum")).contains("plum"));
    }

    #[test]
    fn an_endpoint_is_taken_as_people_paste_it() {
        let address = |endpoint| settings(Provider::OpenAi, endpoint, "k").connection().unwrap().address("/messages");
        for endpoint in ["http://a.test", "http://a.test/v1/", " http://a.test/v1/messages "] {
            assert_eq!(address(endpoint), "http://a.test/v1/messages");
        }
        assert_eq!(address("http://a.test/x?api-version=1"), "http://a.test/x/messages?api-version=1");
    }
}
