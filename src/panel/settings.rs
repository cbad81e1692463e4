//! The user's settings, and the options that they give a run. Keys and secrets come in here and never go back out.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Dial, ModelView, Panel, Refusal, Remark, SettingChange, SettingsView, State, Switch, Tone, sentence};
use crate::Millis;
use crate::guard::{Budget, Secret};
use crate::language::is_variable_name;
use crate::run::{DEFAULT_TIMEOUT, Options, Polling};
use crate::vision::{ModelSettings, Provider, presets};

pub(super) const KEY: &str = "settings";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Settings {
    provider: Option<Provider>,
    /// These two are empty for the provider's own.
    endpoint: String,
    model: String,
    /// By endpoint, so that changing the endpoint never takes a key along.
    keys: BTreeMap<String, String>,
    step_by_step: bool,
    pub trusted: bool,
    vision_only: bool,
    pictures: bool,
    heal: bool,
    polling: Polling,
    budget: Budget,
    timeout: Millis,
    allow: Vec<String>,
    pub secrets: Vec<Secret>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            provider: None,
            endpoint: String::new(),
            model: String::new(),
            keys: BTreeMap::new(),
            step_by_step: false,
            trusted: false,
            vision_only: false,
            pictures: true,
            heal: false,
            polling: Polling::default(),
            budget: Budget::default(),
            timeout: DEFAULT_TIMEOUT,
            allow: vec![],
            secrets: vec![],
        }
    }
}

/// The last test of the connection. It speaks only for the settings that it was made with.
#[derive(Default)]
pub(super) struct Test {
    of: Option<ModelSettings>,
    finding: Option<Remark>,
}

impl Settings {
    pub fn model(&self) -> Option<ModelSettings> {
        let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        Some(ModelSettings {
            provider: self.provider?,
            endpoint: given(&self.endpoint),
            model: given(&self.model),
            key: self.keys.get(self.address()).cloned(),
        })
    }

    pub fn has_model(&self) -> bool {
        self.provider.is_some()
    }

    fn address(&self) -> &str {
        let preset = self.provider.and_then(|provider| provider.preset().endpoint);
        if self.endpoint.is_empty() { preset.unwrap_or_default() } else { &self.endpoint }.trim_end_matches('/')
    }

    pub fn options(&self) -> Options {
        Options {
            model: self.model(),
            secrets: self.secrets.clone(),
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

    fn apply(&mut self, change: SettingChange) -> Refusal {
        match change {
            SettingChange::Provider { provider } => {
                (self.provider, self.endpoint, self.model) = (provider, String::new(), String::new());
            }
            SettingChange::Endpoint { text } => self.endpoint = text.trim().into(),
            SettingChange::Model { text } => self.model = text.trim().into(),
            SettingChange::Key { text } => match (self.address().to_owned(), text.trim()) {
                (address, "") => drop(self.keys.remove(&address)),
                (address, _) if address.is_empty() => {
                    return Err("give the endpoint first: a key is kept for one".into());
                }
                (address, key) => drop(self.keys.insert(address, key.into())),
            },
            SettingChange::Switch { name, on } => *self.switch(name) = on,
            SettingChange::Number { name, text } => self.turn(name, &text)?,
            SettingChange::Allow { text } => {
                self.allow = text.replace(',', " ").split_whitespace().map(host).collect::<Result<_, _>>()?;
            }
            SettingChange::AddSecret { secret } => self.add_secret(secret)?,
            SettingChange::RemoveSecret { name } => self.secrets.retain(|secret| secret.name != name),
        }
        Ok(())
    }

    fn switch(&mut self, name: Switch) -> &mut bool {
        match name {
            Switch::StepByStep => &mut self.step_by_step,
            Switch::Trusted => &mut self.trusted,
            Switch::VisionOnly => &mut self.vision_only,
            Switch::Pictures => &mut self.pictures,
            Switch::Heal => &mut self.heal,
        }
    }

    fn turn(&mut self, name: Dial, text: &str) -> Refusal {
        let within = |range: RangeInclusive<u32>| {
            let number = text.replace([',', ' '], "").parse().ok().filter(|number| range.contains(number));
            number.ok_or(format!(
                "that was not changed: it takes a whole number from {} to {}",
                range.start(),
                range.end()
            ))
        };
        match name {
            Dial::Timeout => self.timeout = Millis::from(within(1..=600)?) * 1000,
            Dial::Steps => self.budget.steps = within(1..=500)?,
            Dial::Minutes => self.budget.millis = Millis::from(within(1..=600)?) * 60_000,
            Dial::Tokens => self.budget.tokens = within(1000..=100_000_000)?.into(),
            Dial::Polls => self.polling.max_polls = within(1..=100)?,
            Dial::PollInterval => self.polling.poll_interval = within(100..=60_000)?.into(),
        }
        Ok(())
    }

    fn numbers(&self) -> Vec<(Dial, u64)> {
        let mut numbers = vec![
            (Dial::Timeout, self.timeout / 1000),
            (Dial::Steps, self.budget.steps.into()),
            (Dial::Minutes, self.budget.millis / 60_000),
            (Dial::Tokens, self.budget.tokens),
        ];
        if self.vision_only {
            numbers.extend([
                (Dial::Polls, self.polling.max_polls.into()),
                (Dial::PollInterval, self.polling.poll_interval),
            ]);
        }
        numbers
    }

    /// A stored secret must name its site. Otherwise it would be bound to wherever each run happened to start.
    fn add_secret(&mut self, Secret { name, value, host: site }: Secret) -> Refusal {
        let name = name.trim_matches(['{', '}', ' ']).to_owned();
        if !is_variable_name(&name) || value.is_empty() {
            return Err("a secret needs a value, and a name of letters, digits, _ and -".into());
        }
        let site = host(site.unwrap_or_default().trim())?;
        self.secrets.retain(|secret| secret.name != name);
        self.secrets.push(Secret { name, value, host: Some(site) });
        Ok(())
    }
}

fn host(text: &str) -> Result<String, String> {
    crate::guard::site::typed_host(text)
        .ok_or(format!("{text:?} is not a site, so nothing was changed. Write one like example.com"))
}

impl Panel {
    pub(super) fn set(&self, state: &mut State, change: SettingChange) -> Refusal {
        state.settings.apply(change)?;
        state.library.doubt();
        self.keep(KEY, &state.settings);
        Ok(())
    }

    pub(super) fn test_model(&self, state: &mut State) -> Refusal {
        let model = state.settings.model().ok_or("choose a provider first")?;
        if state.test.of.as_ref() == Some(&model) && state.test.finding.is_none() {
            return Ok(());
        }
        state.test = Test { of: Some(model.clone()), finding: None };
        self.spawn(async move |panel| {
            let _awake = panel.browser.stay_awake();
            let found = panel.browser.test_model(&model).await;
            panel.change(|state| {
                if state.test.of == Some(model) {
                    state.test.finding = Some(found.map(|text| sentence(&text)).map_err(|text| sentence(&text)).into());
                }
                Ok(())
            });
        });
        Ok(())
    }
}

impl State {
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
            secrets: settings.secrets.iter().map(bound).collect(),
            remembered: self.remembered.clone(),
        }
    }

    fn model_view(&self, model: ModelSettings) -> ModelView {
        let preset = model.provider.preset();
        let tested = self.test.of.as_ref() == Some(&model);
        let lack = || model.check().err().map(|lack| Remark::new(Tone::Warn, sentence(&lack)));
        ModelView {
            provider: model.provider,
            endpoint: self.settings.endpoint.clone(),
            default_endpoint: preset.endpoint.unwrap_or_default().into(),
            model: self.settings.model.clone(),
            default_model: preset.model.unwrap_or_default().into(),
            needs_key: preset.needs_key,
            has_key: model.key.is_some(),
            testing: tested && self.test.finding.is_none(),
            finding: if tested { self.test.finding.clone() } else { lack() },
        }
    }
}
