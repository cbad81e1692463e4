//! A tab through which secrets pass one way only. On the core's side of it there are only placeholders.

use std::rc::Rc;

use async_trait::async_trait;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::guard::Vault;
use crate::language::{Action, Expectation, Target};
use crate::page::{
    Aim, Deed, Delivery, DialogAnswer, ElementId, Input, PageText, Pulse, Scope, Screenshot, Spot, Survey, TabInfo,
};
use crate::ports::{Tab, TabError};
use crate::run::{Doing, Plan};

/// Fields that hold our own words and ids. Every other field is concealed, also one that is added later.
const OURS: [&str; 15] = [
    "kind", "id", "element", "lineage", "document", "role", "evidence", "field", "shape", "load", "sign", "source",
    "hue", "purpose", "refilled",
];

pub(super) struct Veil {
    pub tab: Rc<dyn Tab>,
    pub vault: Rc<Vault>,
}

impl Plan {
    /// A step may spell out a secret's value, as when the user is `admin` and so is the password. Through the veil the
    /// page holds the placeholder instead, so without this the words would be missed, and `no text` would pass.
    pub(in crate::run) fn veiled(mut self, vault: &Vault) -> Plan {
        let mut sought = vec![];
        if let Doing::Action(action) = &mut self.doing {
            let seeks_its_text = matches!(action, Action::Select { .. } | Action::SwitchTab(_));
            let (targets, text) = action.parts_mut();
            sought.extend(targets.into_iter().flat_map(names).chain(text.filter(|_| seeks_its_text)));
        }
        for expectation in &mut self.expect {
            use Expectation::*;
            match expectation {
                Text(text) | NoText(text) | UrlContains(text) | TitleContains(text) | Downloaded(text) => {
                    sought.push(text)
                }
                HasValue(target, text) | HasText(target, text) => {
                    sought.extend(names(target).into_iter().chain([text]))
                }
                Is(target, _) => sought.extend(names(target)),
                State(_) | Visual(_) => {}
            }
        }
        sought.into_iter().for_each(|text| *text = vault.as_seen(text));
        self
    }
}

/// A selector is matched in the page, where the values stand.
fn names(target: &mut Target) -> Vec<&mut String> {
    match target {
        Target::Described(description) => description.name.iter_mut().chain(&mut description.near).collect(),
        _ => vec![],
    }
}

impl Veil {
    fn conceal<T: Serialize + DeserializeOwned>(&self, facts: Result<T, TabError>) -> Result<T, TabError> {
        if !self.vault.has_names() {
            return facts;
        }
        let failed = |_| TabError::Failed { reason: "secrets could not be taken out of what the page reported".into() };
        let mut facts = serde_json::to_value(facts.map_err(|error| self.conceal_error(error))?).map_err(failed)?;
        self.conceal_within(&mut facts);
        crate::json::read(facts).map_err(failed)
    }

    fn conceal_within(&self, facts: &mut Value) {
        match facts {
            Value::String(text) => *text = self.vault.veil(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.conceal_within(item)),
            Value::Object(fields) => {
                let theirs =
                    fields.iter_mut().filter(|(name, value)| value.is_object() || !OURS.contains(&name.as_str()));
                theirs.for_each(|(_, value)| self.conceal_within(value));
            }
            _ => {}
        }
    }

    fn conceal_error(&self, error: TabError) -> TabError {
        match error {
            TabError::Failed { reason } => TabError::Failed { reason: self.vault.conceal(&reason) },
            other => other,
        }
    }

    fn restored(&self, answer: &DialogAnswer) -> DialogAnswer {
        DialogAnswer { text: answer.text.as_deref().map(|text| self.vault.restore(text)), ..answer.clone() }
    }

    /// Asked anew, as the last thing before typing: the guards looked earlier, and the user may have taken their time.
    async fn origin_at(&self, spot: &Spot) -> Result<Option<String>, TabError> {
        let scope = spot.element.clone().map_or(Scope::Point { at: spot.point }, |id| Scope::Element { id });
        let survey = self.tab.survey(&scope).await.map_err(|error| self.conceal_error(error))?;
        Ok(survey.elements.into_iter().next().map(|element| element.origin))
    }
}

#[async_trait(?Send)]
impl Tab for Veil {
    fn input(&self) -> Input {
        self.tab.input()
    }

    async fn pulse(&self) -> Result<Pulse, TabError> {
        self.conceal(self.tab.pulse().await)
    }

    async fn survey(&self, scope: &Scope) -> Result<Survey, TabError> {
        let mut scope = scope.clone();
        if let Scope::Wanted { name, near, .. } = &mut scope {
            name.iter_mut().chain(near).for_each(|text| *text = self.vault.reveal(text));
        }
        if let Scope::Passages { texts } = &mut scope {
            texts.iter_mut().for_each(|text| *text = self.vault.reveal(text));
        }
        self.conceal(self.tab.survey(&scope).await)
    }

    async fn text(&self) -> Result<PageText, TabError> {
        self.conceal(self.tab.text().await)
    }

    async fn aim(&self, element: &ElementId) -> Result<Aim, TabError> {
        self.conceal(self.tab.aim(element).await)
    }

    async fn mark(&self, target: Option<&ElementId>, armed: Option<&DialogAnswer>) -> Result<(), TabError> {
        let armed = armed.map(|answer| self.restored(answer));
        self.tab.mark(target, armed.as_ref()).await.map_err(|error| self.conceal_error(error))
    }

    async fn perform(&self, deed: &Deed) -> Result<Delivery, TabError> {
        let not_sent = |reason| Ok(Delivery::NotSent { reason, passing: false });
        let delivery = match deed {
            Deed::Type { spot, text } => {
                if self.vault.named_in(text).is_some() {
                    let origin = self.origin_at(spot).await?;
                    if let Some(reason) = self.vault.objection(text, origin.as_deref()) {
                        return not_sent(reason);
                    }
                    self.vault.pick_for(origin.as_deref());
                }
                self.tab.perform(&Deed::Type { spot: spot.clone(), text: self.vault.reveal(text) }).await
            }
            Deed::Navigate { url } => {
                // Before any step the guards have bound the secrets to the page, so this is a run's start address.
                self.vault.start_at(url);
                self.tab.perform(deed).await
            }
            Deed::AnswerDialog { answer } => {
                self.tab.perform(&Deed::AnswerDialog { answer: self.restored(answer) }).await
            }
            _ => self.tab.perform(deed).await,
        };
        self.conceal(delivery)
    }

    async fn capture(&self, hide: &[String]) -> Result<Screenshot, TabError> {
        // Reading the page teaches the vault how it spells the values now.
        if !self.vault.spellings().is_empty() {
            let survey = self.tab.survey(&Scope::Viewport).await.map_err(|error| self.conceal_error(error))?;
            let shown = survey.elements.iter().flat_map(|element| element.value.iter().chain([&element.text]));
            shown.chain([&survey.text]).for_each(|text| drop(self.vault.conceal(text)));
        }
        self.tab.capture(&[hide, &self.vault.spellings()].concat()).await.map_err(|error| self.conceal_error(error))
    }

    async fn tabs(&self) -> Result<Vec<TabInfo>, TabError> {
        self.conceal(self.tab.tabs().await)
    }

    async fn release(&self) {
        self.tab.release().await;
    }
}
