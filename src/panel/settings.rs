//! The user's settings, and the run options made from them. Keys and secret values are never sent back to the UI.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::models::Models;
use super::removals::Removals;
use super::secrets::{Secrets, host};
use super::text::as_sentence;
use super::{
    CommandResult, ModelView, NewSecretView, NumberSetting, Panel, PanelState, SettingChange, SettingsView, Severity,
    StatusMessage, Switch,
};
use crate::Millis;
use crate::guard::{Budget, Secret};
use crate::llm::{ModelSettings, presets};
use crate::page::Frontend;
use crate::step::{DEFAULT_TIMEOUT, Options, Polling};

pub(super) const KEY: &str = "settings";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Settings {
    #[serde(flatten)]
    pub models: Models,
    step_by_step: bool,
    pub trusted: bool,
    vision_only: bool,
    pictures: bool,
    heal: bool,
    polling: Polling,
    budget: Budget,
    timeout: Millis,
    allow: Vec<String>,
    /// Invalid text entered for `allow`. It is kept so that the user can fix it, and sees that it is not in force.
    refused_allow: Option<String>,
    read_only: bool,
    allow_write: Vec<String>,
    pub secrets: Secrets,
    /// The half-filled form for a new secret. It is stored because the popup closes when the user goes to copy the
    /// value.
    new_secret: Secret,
    #[serde(skip)]
    secrets_added: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            models: Models::default(),
            step_by_step: false,
            trusted: false,
            vision_only: false,
            pictures: true,
            heal: false,
            polling: Polling::default(),
            budget: Budget::default(),
            timeout: DEFAULT_TIMEOUT,
            allow: vec![],
            refused_allow: None,
            read_only: false,
            allow_write: vec![],
            secrets: Secrets::default(),
            new_secret: Secret::default(),
            secrets_added: 0,
        }
    }
}

/// The last connection test. Its result is shown only while the settings are those that were tested.
#[derive(Default)]
pub(super) struct ConnectionTest {
    of: Option<ModelSettings>,
    finding: Option<StatusMessage>,
}

impl Settings {
    pub fn model(&self) -> Option<ModelSettings> {
        self.models.chosen()
    }

    pub fn has_model(&self) -> bool {
        self.models.provider.is_some()
    }

    pub fn options(&self) -> Options {
        Options {
            frontend: Frontend::Panel,
            model: self.model(),
            secrets: self.secrets.0.clone(),
            read_only: self.read_only,
            allow_write: self.writes().unwrap_or_default(),
            allow: self.allow.clone(),
            attended: true,
            own_browser: true,
            step_by_step: self.step_by_step,
            pictures: self.pictures,
            heal: self.heal && self.has_model(),
            vision_only: Some(self.polling).filter(|_| self.vision_only && self.has_model()),
            budget: self.budget,
            timeout: Some(self.timeout),
            ..Options::default()
        }
    }

    /// If runs are read-only, the addresses that they may write to.
    fn writes(&self) -> Option<Vec<String>> {
        self.read_only.then(|| self.allow_write.clone())
    }

    fn apply(&mut self, change: SettingChange, removals: &mut Removals) -> CommandResult {
        match change {
            SettingChange::Provider { provider } => self.models.choose(provider),
            SettingChange::Endpoint { text } => self.models.choice.endpoint = text.trim().into(),
            SettingChange::Model { text } => self.models.choice.model = text.trim().into(),
            SettingChange::Headers { text } => self.models.set_headers(text.trim()),
            SettingChange::Key { text } => self.models.set_key(text.trim(), removals),
            SettingChange::Switch { name, on } => *self.switch(name) = on,
            SettingChange::Number { name, text } => self.set_number(name, &text)?,
            SettingChange::Allow { text } => {
                let hosts: Result<_, _> = text.replace(',', " ").split_whitespace().map(host).collect();
                self.refused_allow = hosts.is_err().then_some(text);
                self.allow = hosts?;
            }
            SettingChange::AllowWrite { text } => {
                self.allow_write = text.split_whitespace().map(String::from).collect()
            }
            SettingChange::NewSecret { name, host, value } => {
                let value = value.unwrap_or_else(|| self.new_secret.value.clone());
                self.new_secret = Secret { name, value, host: Some(host) };
            }
            SettingChange::AddSecret { mut secret } => {
                if secret.value.is_empty() {
                    secret.value.clone_from(&self.new_secret.value);
                }
                self.secrets.add(secret, removals)?;
                (self.new_secret, self.secrets_added) = (Secret::default(), self.secrets_added + 1);
            }
            SettingChange::RemoveSecret { name, host } => self.secrets.remove(&name, &host, removals),
        }
        Ok(())
    }

    fn switch(&mut self, name: Switch) -> &mut bool {
        match name {
            Switch::ReadOnly => &mut self.read_only,
            Switch::StepByStep => &mut self.step_by_step,
            Switch::Trusted => &mut self.trusted,
            Switch::VisionOnly => &mut self.vision_only,
            Switch::Pictures => &mut self.pictures,
            Switch::Heal => &mut self.heal,
        }
    }

    fn set_number(&mut self, name: NumberSetting, text: &str) -> CommandResult {
        let within = |range: RangeInclusive<u32>| {
            let number = text.replace([',', ' '], "").parse().ok().filter(|number| range.contains(number));
            number.ok_or(format!(
                "that was not changed: it takes a whole number from {} to {}",
                range.start(),
                range.end()
            ))
        };
        match name {
            NumberSetting::Timeout => self.timeout = Millis::from(within(1..=600)?) * 1000,
            NumberSetting::Steps => self.budget.steps = within(1..=500)?,
            NumberSetting::Minutes => self.budget.millis = Millis::from(within(1..=600)?) * 60_000,
            NumberSetting::Tokens => self.budget.tokens = within(1000..=100_000_000)?.into(),
            NumberSetting::Polls => self.polling.max_polls = within(1..=100)?,
            NumberSetting::PollInterval => self.polling.poll_interval = within(100..=60_000)?.into(),
        }
        Ok(())
    }

    fn numbers(&self) -> Vec<(NumberSetting, u64)> {
        let mut numbers = vec![
            (NumberSetting::Timeout, self.timeout / 1000),
            (NumberSetting::Steps, self.budget.steps.into()),
            (NumberSetting::Minutes, self.budget.millis / 60_000),
            (NumberSetting::Tokens, self.budget.tokens),
        ];
        if self.vision_only {
            numbers.extend([
                (NumberSetting::Polls, self.polling.max_polls.into()),
                (NumberSetting::PollInterval, self.polling.poll_interval),
            ]);
        }
        numbers
    }
}

impl Panel {
    pub(super) fn set(&self, state: &mut PanelState, change: SettingChange) -> CommandResult {
        let outcome = state.settings.apply(change, &mut state.removals);
        self.save_settings(state);
        outcome
    }

    pub(super) fn save_settings(&self, state: &mut PanelState) {
        state.library.invalidate_checks();
        self.save(KEY, &state.settings);
    }

    pub(super) fn bind_key(&self, state: &mut PanelState) {
        if state.settings.models.bind_key() {
            self.save(KEY, &state.settings);
        }
    }

    pub(super) fn test_model(&self, state: &mut PanelState) -> CommandResult {
        let model = state.settings.model().ok_or("choose a provider first")?;
        if state.test.of.as_ref() == Some(&model) && state.test.finding.is_none() {
            return Ok(());
        }
        state.test = ConnectionTest { of: Some(model.clone()), finding: None };
        self.spawn(async move |panel| {
            let _awake = panel.host.stay_awake();
            let found = panel.host.test_model(&model).await;
            panel.update(|state| {
                if found.is_ok() && state.settings.model().as_ref() == Some(&model) {
                    panel.bind_key(state);
                }
                if state.test.of == Some(model) {
                    state.test.finding =
                        Some(found.map(|text| as_sentence(&text)).map_err(|text| as_sentence(&text)).into());
                }
                Ok(())
            });
        });
        Ok(())
    }
}

impl PanelState {
    /// A run keeps the settings that it started with, so during a run the banner describes those.
    pub(super) fn read_only_banner(&self) -> Option<StatusMessage> {
        let set = self.settings.writes();
        let (tone, text) = match if self.control.is_some() { &self.run_allowed_writes } else { &set } {
            None => (
                Severity::Warn,
                set.as_ref().map(|_| "Read-only from the next run. The one under way can still write.")?.into(),
            ),
            Some(parts) if parts.is_empty() => (Severity::Plain, "Read-only: writes are refused.".into()),
            Some(parts) => (Severity::Plain, format!("Read-only: writes are refused, except to {}.", parts.join(", "))),
        };
        Some(StatusMessage { tone, text })
    }

    pub(super) fn settings_view(&self, has_trusted_input: bool) -> SettingsView {
        let settings = &self.settings;
        let bound = |secret: &Secret| (secret.name.clone(), secret.host.clone().unwrap_or_default());
        SettingsView {
            providers: presets().iter().map(|preset| (preset.provider, preset.title.into())).collect(),
            model: settings.model().map(|model| self.model_view(model)),
            step_by_step: settings.step_by_step,
            trusted: has_trusted_input.then_some(settings.trusted),
            vision_only: settings.vision_only,
            pictures: settings.pictures,
            heal: settings.heal,
            numbers: settings.numbers(),
            allow: settings.allow.clone(),
            refused_allow: settings.refused_allow.clone(),
            read_only: settings.read_only,
            allow_write: settings.allow_write.clone(),
            new_secret: NewSecretView {
                name: settings.new_secret.name.clone(),
                host: settings.new_secret.host.clone().unwrap_or_default(),
                has_value: !settings.new_secret.value.is_empty(),
                added: settings.secrets_added,
            },
            secrets: settings.secrets.0.iter().map(bound).collect(),
            remembered: self.remembered.clone(),
        }
    }

    fn model_view(&self, model: ModelSettings) -> ModelView {
        let preset = model.provider.preset();
        let tested = self.test.of.as_ref() == Some(&model);
        let lack = || model.check().err().map(|lack| StatusMessage::new(Severity::Warn, as_sentence(&lack)));
        ModelView {
            provider: model.provider,
            endpoint: self.settings.models.choice.endpoint.clone(),
            default_endpoint: preset.endpoint.unwrap_or_default().into(),
            model: self.settings.models.choice.model.clone(),
            default_model: preset.model.unwrap_or_default().into(),
            header_names: model.headers.iter().filter_map(|line| Some(line.split_once(':')?.0.trim().into())).collect(),
            has_headers: !model.headers.is_empty(),
            needs_key: preset.needs_key,
            has_key: model.key.is_some(),
            key_is_early: self.settings.models.has_early_key(),
            testing: tested && self.test.finding.is_none(),
            finding: if tested { self.test.finding.clone() } else { lack() },
        }
    }
}
