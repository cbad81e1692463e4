//! The model settings, and each provider's defaults.

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::page::Frontend;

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
    /// More headers for each request, as `Name: value`.
    pub headers: Vec<String>,
    pub frontend: Frontend,
}

/// Leaves out the key and the headers.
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
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    pub frontend: Frontend,
}

impl ModelSettings {
    /// The error says what is missing or wrong, and how to fix it.
    pub fn check(&self) -> Result<(), String> {
        self.connection().map(drop)
    }

    pub(super) fn connection(&self) -> Result<Connection, String> {
        let Preset { title, needs_key, .. } = *self.provider.preset();
        let flag = |name: &str| self.frontend.pick(format!(" (--{name})"), String::new(), String::new());
        let address = given(&self.endpoint).or(self.provider.preset().endpoint).ok_or_else(|| {
            format!("{title} needs an endpoint{}, such as https://NAME.openai.azure.com", flag("endpoint"))
        })?;
        let endpoint = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(
            "the endpoint must be an http or https address up to and including /v1, such as http://localhost:8080/v1",
        )?;
        if !endpoint.username().is_empty() || endpoint.password().is_some() {
            return Err("the endpoint must not hold a user name or password; give the key as the API key".into());
        }
        let model = given(&self.model).or(self.provider.preset().model).ok_or_else(|| match self.provider {
            Provider::Azure => format!("{title} needs the name of your deployment as the model{}", flag("model")),
            _ => format!("{title} has no default model; name one that takes images{}", flag("model")),
        })?;
        let key = given(&self.key);
        let connection = Connection {
            provider: self.provider,
            endpoint,
            model: model.to_owned(),
            key: key.map(str::to_owned),
            headers: self
                .headers
                .iter()
                .filter(|line| !line.trim().is_empty())
                .map(|line| header(line))
                .collect::<Result<_, _>>()?,
            frontend: self.frontend,
        };
        let has_own_key =
            connection.headers.iter().any(|(name, _)| matches!(&**name, "authorization" | "api-key" | "x-api-key"));
        match key {
            // Another server that uses the provider's format may need no key.
            None if needs_key
                && !has_own_key
                && (connection.is_default_endpoint() || self.provider == Provider::Azure) =>
            {
                Err(format!("{title} needs an API key. {}", connection.key_remedy()))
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
        let base = match (path.strip_suffix(call).unwrap_or(path), self.provider) {
            ("" | "/openai" | "/openai/v1/responses", Provider::Azure) => "/openai/v1",
            ("" | "/v1beta", Provider::Gemini) if self.is_default_endpoint() => "/v1beta/openai",
            ("" | "/api", Provider::OpenRouter) if self.is_default_endpoint() => "/api/v1",
            ("", _) => "/v1",
            (base, _) => base,
        };
        url.set_path(&format!("{base}{call}"));
        url.into()
    }

    /// Says where the key is given.
    pub fn key_remedy(&self) -> String {
        let variable = self.provider.preset().key_variable.unwrap_or("SUREFOOT_API_KEY");
        self.frontend.pick(
            format!("Set it in {variable}"),
            "Enter it in Settings".into(),
            "Give it as the model's key".into(),
        )
    }

    /// The server's name in messages.
    pub fn title(&self) -> String {
        match self.is_default_endpoint() && !self.is_local() {
            true => self.provider.preset().title.to_owned(),
            false => format!("the model server at {}", self.endpoint.origin().ascii_serialization()),
        }
    }
}

/// The error never quotes the line, which may hold a key.
fn header(line: &str) -> Result<(String, String), String> {
    let (name, value) = line.split_once(':').map(|(name, value)| (name.trim(), value.trim())).unwrap_or_default();
    let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let is_value = !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ');
    match is_name && is_value {
        true => Ok((name.to_ascii_lowercase(), value.to_owned())),
        false => Err("write each extra header as Name: value, such as anthropic-workspace-id: wrkspc_01".into()),
    }
}

fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(provider: Provider, endpoint: &str, key: &str) -> ModelSettings {
        ModelSettings { provider, endpoint: Some(endpoint.into()), key: Some(key.into()), ..ModelSettings::default() }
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
    fn a_bare_endpoint_gets_its_providers_path() {
        for (provider, endpoint, path) in [
            (Provider::Azure, "https://a.openai.azure.com", "/openai/v1"),
            (Provider::Azure, "https://a.openai.azure.com/openai/", "/openai/v1"),
            (Provider::Gemini, "https://generativelanguage.googleapis.com", "/v1beta/openai"),
            (Provider::OpenRouter, "https://openrouter.ai", "/api/v1"),
        ] {
            let settings = ModelSettings { model: Some("m".into()), ..settings(provider, endpoint, "k") };
            let address = Url::parse(&settings.connection().unwrap().address("/chat/completions")).unwrap();
            assert_eq!(address.path(), format!("{path}/chat/completions"));
        }
    }

    #[test]
    fn advice_names_only_what_the_front_end_has() {
        for frontend in [Frontend::Panel, Frontend::Library] {
            for provider in [Provider::OpenAi, Provider::Azure, Provider::OpenRouter] {
                let advice = ModelSettings { provider, frontend, ..ModelSettings::default() }.check().unwrap_err();
                assert!(!advice.contains("--") && !advice.contains("_KEY"), "{advice}");
                assert!(frontend == Frontend::Panel || !advice.contains("ettings"), "{advice}");
            }
        }
    }

    #[test]
    fn a_wrong_header_is_refused_without_being_repeated() {
        for line in ["plum", "a b: plum", "a: plum\u{e9}", ": plum"] {
            let settings = ModelSettings { headers: vec![line.into()], ..settings(Provider::OpenAi, "", "k") };
            assert!(!settings.check().unwrap_err().contains("plum"));
        }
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
