//! The stored model settings: an endpoint and a model for each provider, and a key for each endpoint.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::removals::{Removals, Removed};
use crate::llm::{ModelSettings, Provider};
use crate::page::Frontend;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Models {
    pub provider: Option<Provider>,
    #[serde(flatten)]
    pub choice: ModelChoice,
    /// What was entered for the other providers, by their ids.
    others: BTreeMap<String, ModelChoice>,
    /// By endpoint, so that changing the endpoint never sends a key to a different server.
    keys: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ModelChoice {
    /// This and `model` are empty to use the provider's default.
    pub endpoint: String,
    pub model: String,
    /// Extra headers, one a line. They may hold a key, so like one they are for a single endpoint.
    headers: BTreeMap<String, String>,
    /// A key that was entered before any endpoint. It is bound to the first endpoint that it is used with.
    early_key: Option<String>,
}

impl Models {
    pub fn chosen(&self) -> Option<ModelSettings> {
        let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        Some(ModelSettings {
            provider: self.provider?,
            endpoint: given(&self.choice.endpoint),
            model: given(&self.choice.model),
            key: self.choice.early_key.as_ref().or(self.keys.get(&self.address())).cloned(),
            headers: self.headers().lines().map(String::from).collect(),
            frontend: Frontend::Panel,
        })
    }

    pub fn headers(&self) -> &str {
        self.choice.headers.get(&self.address()).map_or("", String::as_str)
    }

    pub fn set_headers(&mut self, text: &str) {
        self.choice.headers.insert(self.address(), text.into());
    }

    pub fn has_early_key(&self) -> bool {
        self.choice.early_key.is_some()
    }

    fn address(&self) -> String {
        let (preset, own) = (self.provider.and_then(|provider| provider.preset().endpoint), &self.choice.endpoint);
        if own.is_empty() { preset.unwrap_or_default() } else { own }.trim_end_matches('/').to_owned()
    }

    pub fn choose(&mut self, provider: Option<Provider>) {
        let left = std::mem::take(&mut self.choice);
        self.others.extend(self.provider.map(|provider| (provider.preset().id.to_owned(), left)));
        self.choice = provider.and_then(|provider| self.others.remove(provider.preset().id)).unwrap_or_default();
        self.provider = provider;
    }

    /// An empty key removes the current one.
    pub fn set_key(&mut self, key: &str, removals: &mut Removals) {
        let address = self.address();
        let before = self.chosen().and_then(|model| model.key);
        if before.as_deref() == Some(key) {
            return;
        }
        if key.is_empty() {
            self.choice.early_key = None;
            self.keys.remove(&address);
        } else if self.choice.endpoint.is_empty() {
            self.choice.early_key = Some(key.into());
        } else {
            self.choice.early_key = None;
            self.keys.insert(address.clone(), key.into());
        }
        if let Some(old) = before.filter(|_| !address.is_empty()) {
            let message = if key.is_empty() { "Removed the key." } else { "Replaced the key." };
            removals.add(message, Removed::Key { address, key: old });
        }
    }

    pub fn restore_key(&mut self, address: String, key: String) {
        if address == self.address() {
            self.choice.early_key = None;
        }
        self.keys.insert(address, key);
    }

    /// Binds an early key to the current endpoint. Returns whether there was one.
    pub fn bind_key(&mut self) -> bool {
        let address = self.address();
        let Some(key) = self.choice.early_key.take_if(|_| !address.is_empty()) else { return false };
        self.keys.insert(address, key);
        true
    }
}
