//! A `Tab` that fills in secrets on their way to the page, and replaces them with placeholders in all that comes back.

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Step, StepKind};
use crate::guard::Secrets;
use crate::language::{Action, Expectation, Target, body};
use crate::page::{
    ConsoleMessage, Delivery, DialogAnswer, ElementId, ElementQuery, HitPoint, HitTest, Input, InputCommand, OwnAnswer,
    OwnRequest, PageStatus, PageText, PictureComparison, PictureRequest, PromptAnswer, QueryResult, Screenshot,
    TabInfo,
};
use crate::ports::{Tab, TabError};

/// Fields that hold only ids and enum names. Every other field is redacted, also one that is added later.
const SAFE_FIELDS: [&str; 17] = [
    "kind",
    "id",
    "element",
    "ancestors",
    "document",
    "role",
    "interactivity",
    "field",
    "shape",
    "emphasis",
    "load",
    "source",
    "colour",
    "purpose",
    "refilled",
    "segment",
    "days",
];

pub(super) struct RedactingTab {
    pub tab: Rc<dyn Tab>,
    pub secrets: Rc<Secrets>,
    /// What is in view, if reading that was the latest call. A picture usually follows, and need not read it again.
    pub just_read: RefCell<Option<QueryResult>>,
}

impl Step {
    /// Replaces secret values in the text that the step looks for, as they are replaced in the page's text. Otherwise,
    /// if the password is `admin`, the word `admin` would never be found, and `no text "admin"` would pass.
    pub(super) fn redacted(mut self, secrets: &Secrets) -> Step {
        let mut sought = vec![];
        if let StepKind::Action(action) = &mut self.kind {
            let seeks_its_text =
                matches!(action, Action::Select { .. } | Action::Unselect { .. } | Action::SwitchTab(_));
            let (targets, text) = action.parts_mut();
            sought.extend(targets.into_iter().flat_map(Target::names_mut).chain(text.filter(|_| seeks_its_text)));
        }
        for expectation in &mut self.expect {
            // A fresh check is redacted when it is taken, as a step in the second tab.
            let seeks_its_texts = !matches!(
                expectation,
                Expectation::Visual(_)
                    | Expectation::Fresh { .. }
                    | Expectation::Count(..)
                    | Expectation::LooksLike { .. }
            );
            let (target, texts) = expectation.parts_mut();
            sought.extend(
                target.into_iter().flat_map(Target::names_mut).chain(texts.into_iter().filter(|_| seeks_its_texts)),
            );
        }
        sought.into_iter().for_each(|text| *text = secrets.redact_search_text(text));
        self
    }
}

impl RedactingTab {
    fn conceal<T: Serialize + DeserializeOwned>(&self, facts: Result<T, TabError>) -> Result<T, TabError> {
        self.just_read.take();
        if !self.secrets.has_names() {
            return facts;
        }
        let failed = |_| TabError::Failed { reason: "secrets could not be taken out of what the page reported".into() };
        let mut facts = serde_json::to_value(facts.map_err(|error| self.conceal_error(error))?).map_err(failed)?;
        self.conceal_within(&mut facts);
        serde_json::from_value(facts).map_err(failed)
    }

    fn conceal_within(&self, facts: &mut Value) {
        match facts {
            Value::String(text) => *text = self.secrets.redact_page_text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.conceal_within(item)),
            Value::Object(fields) => {
                let unsafe_fields = fields
                    .iter_mut()
                    .filter(|(name, value)| value.is_object() || !SAFE_FIELDS.contains(&name.as_str()));
                unsafe_fields.for_each(|(_, value)| self.conceal_within(value));
            }
            _ => {}
        }
    }

    fn conceal_error(&self, error: TabError) -> TabError {
        match error {
            TabError::Failed { reason } => TabError::Failed { reason: self.secrets.conceal(&reason) },
            other => other,
        }
    }

    fn reveal_in(&self, query: &mut ElementQuery) {
        let texts: Vec<&mut String> = match query {
            ElementQuery::Wanted { name, near, .. } => name.iter_mut().chain(near).collect(),
            ElementQuery::Labelled { name, near } => [name].into_iter().chain(near).collect(),
            ElementQuery::Passages { texts } => texts.iter_mut().collect(),
            ElementQuery::Inside { query, .. } | ElementQuery::Every { query } => return self.reveal_in(query),
            _ => vec![],
        };
        texts.into_iter().for_each(|text| *text = self.secrets.reveal(text));
    }

    /// The texts to mask in a picture. Reading the page records how it formats them, such as a card number with spaces.
    async fn masked_texts(&self, hide: &[String]) -> Result<Vec<String>, TabError> {
        let just_read = self.just_read.take();
        if !self.secrets.masked_texts().is_empty() {
            let result = match just_read {
                Some(result) => result,
                None => self.tab.query(&ElementQuery::Viewport).await.map_err(|error| self.conceal_error(error))?,
            };
            let shown = result.elements.iter().flat_map(|element| element.value.iter().chain([&element.text]));
            shown.chain([&result.text]).for_each(|text| drop(self.secrets.conceal(text)));
        }
        Ok([hide, &self.secrets.masked_texts()].concat())
    }

    fn restored(&self, answer: &DialogAnswer) -> DialogAnswer {
        DialogAnswer { text: answer.text.as_deref().map(|text| self.secrets.restore(text)), ..answer.clone() }
    }

    /// Read again just before typing, because the frame may have navigated since the guards looked.
    async fn origin_at(&self, spot: &HitPoint) -> Result<Option<String>, TabError> {
        let query =
            spot.element.clone().map_or(ElementQuery::Point { at: spot.point }, |id| ElementQuery::Element { id });
        let result = self.tab.query(&query).await.map_err(|error| self.conceal_error(error))?;
        Ok(result.elements.into_iter().next().map(|element| element.origin))
    }
}

#[async_trait(?Send)]
impl Tab for RedactingTab {
    fn input(&self) -> Input {
        self.tab.input()
    }

    async fn page_status(&self) -> Result<PageStatus, TabError> {
        self.conceal(self.tab.page_status().await)
    }

    async fn query(&self, query: &ElementQuery) -> Result<QueryResult, TabError> {
        let mut query = query.clone();
        self.reveal_in(&mut query);
        let result = self.tab.query(&query).await;
        let in_view = result.as_ref().ok().filter(|_| query == ElementQuery::Viewport).cloned();
        let concealed = self.conceal(result);
        self.just_read.replace(in_view);
        concealed
    }

    async fn text(&self) -> Result<PageText, TabError> {
        self.conceal(self.tab.text().await)
    }

    async fn hit_test(&self, element: &ElementId) -> Result<HitTest, TabError> {
        self.conceal(self.tab.hit_test(element).await)
    }

    async fn set_baseline(&self, target: Option<&ElementId>, armed: Option<&DialogAnswer>) -> Result<(), TabError> {
        let armed = armed.map(|answer| self.restored(answer));
        self.tab.set_baseline(target, armed.as_ref()).await.map_err(|error| self.conceal_error(error))
    }

    async fn perform(&self, command: &InputCommand) -> Result<Delivery, TabError> {
        let not_sent = |reason| Ok(Delivery::NotSent { reason, passing: false });
        let delivery = match command {
            InputCommand::Type { spot, text } => {
                if self.secrets.first_placeholder_in(text).is_some() {
                    let origin = self.origin_at(spot).await?;
                    if let Some(reason) = self.secrets.typing_refusal(text, origin.as_deref()) {
                        return not_sent(reason);
                    }
                    self.secrets.select_for_origin(origin.as_deref());
                }
                self.tab.perform(&InputCommand::Type { spot: spot.clone(), text: self.secrets.reveal(text) }).await
            }
            InputCommand::Navigate { url } => {
                // This binds the secrets only for the start address. Before any step, the guards have bound them.
                self.secrets.start_at(url);
                self.tab.perform(command).await
            }
            InputCommand::AnswerPrompts { origin, answer: PromptAnswer::SignIn { user, password } } => {
                let origin = self.secrets.reveal(origin);
                if let Some(reason) = self.secrets.typing_refusal(&format!("{user} {password}"), Some(&origin)) {
                    return not_sent(reason);
                }
                self.secrets.select_for_origin(Some(&origin));
                let answer =
                    PromptAnswer::SignIn { user: self.secrets.reveal(user), password: self.secrets.reveal(password) };
                self.tab.perform(&InputCommand::AnswerPrompts { origin, answer }).await
            }
            InputCommand::AnswerDialog { answer } => {
                self.tab.perform(&InputCommand::AnswerDialog { answer: self.restored(answer) }).await
            }
            _ => self.tab.perform(command).await,
        };
        self.conceal(delivery)
    }

    async fn capture(&self, hide: &[String]) -> Result<Screenshot, TabError> {
        self.tab.capture(&self.masked_texts(hide).await?).await.map_err(|error| self.conceal_error(error))
    }

    async fn next_news(&self) {
        self.tab.next_news().await;
    }

    fn must_wait_to_capture(&self) -> bool {
        self.tab.must_wait_to_capture()
    }

    async fn compare_picture(&self, request: &PictureRequest) -> Result<PictureComparison, TabError> {
        let request = PictureRequest { hide: self.masked_texts(&request.hide).await?, ..request.clone() };
        self.tab.compare_picture(&request).await.map_err(|error| self.conceal_error(error))
    }

    /// The guards have made sure that the body's secrets are bound to this address.
    async fn send(&self, request: &OwnRequest) -> Result<OwnAnswer, TabError> {
        self.secrets.select_for_origin(Some(&request.url));
        let body = request.body.as_ref().map(|body| body::map_text(body, &|text| self.secrets.reveal(text)));
        self.conceal(self.tab.send(&OwnRequest { body, ..request.clone() }).await)
    }

    async fn tabs(&self) -> Result<Vec<TabInfo>, TabError> {
        self.conceal(self.tab.tabs().await)
    }

    async fn console(&self) -> Result<Vec<ConsoleMessage>, TabError> {
        self.conceal(self.tab.console().await)
    }

    async fn run_in_background(&self) -> Result<(), TabError> {
        self.tab.run_in_background().await
    }

    /// The second tab gets a `RedactingTab` of its own.
    async fn open_second(&self) -> Result<Rc<dyn Tab>, TabError> {
        self.tab.open_second().await
    }

    async fn release(&self) {
        self.tab.release().await;
    }
}
