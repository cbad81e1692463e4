//! A run's calls to the model. All go through here, so that each is redacted, logged and counted.

use std::rc::Rc;

use super::{Env, Executor, RunError};
use crate::llm::prompt::{self, Prompt};
use crate::llm::{Completion, Model, ModelError, ModelSettings, Stop, reply};
use crate::log::{Event, Moment};
use crate::page::{Image, UiState, words};
use crate::verify::{CheckResult, Verdict};

/// How many characters of the page's text go with a question.
const QUESTION_TEXT: usize = 12_000;

pub struct ModelClient {
    env: Rc<Env>,
    pub settings: Option<ModelSettings>,
    /// Kept between calls, because it remembers which options its server has rejected.
    model: Option<Rc<Model>>,
    pub tokens_used: u64,
}

impl ModelClient {
    pub(super) fn new(env: Rc<Env>) -> Self {
        ModelClient { settings: env.options.model.clone(), env, model: None, tokens_used: 0 }
    }

    /// As [`ModelClient::judge`], but a reply that cannot be read is an error.
    pub async fn judge_or_fail(&mut self, description: &str, image: &Image) -> Result<Verdict, RunError> {
        let verdict = self.ask(&prompt::judge(description, image), &reply::verdict).await?;
        Ok(verdict.map_err(|problem| ModelError(format!("{problem}. Try again, or try another model")))?)
    }

    /// Whether the image shows what the description says.
    pub async fn judge(&mut self, description: &str, image: &Image) -> Result<Verdict, RunError> {
        self.verdict(description, &prompt::judge(description, image)).await
    }

    /// A reply that cannot be read is inconclusive.
    pub async fn verdict(&mut self, expectation: &str, prompt: &Prompt<'_>) -> Result<Verdict, RunError> {
        let inconclusive =
            |explanation| Verdict { ruling: CheckResult::Inconclusive, explanation, ..Verdict::default() };
        let verdict = self.ask(prompt, &reply::verdict).await?.unwrap_or_else(inconclusive);
        Ok(Verdict { expectation: expectation.to_owned(), ..verdict })
    }

    /// A reply that cannot be read gives the state `unknown`.
    pub async fn classify(&mut self, image: &Image) -> Result<UiState, RunError> {
        Ok(self.ask(&prompt::classify(image), &reply::state).await?.unwrap_or_default())
    }

    /// Answers a question about the image and the page's `text`, as JSON if there is a schema.
    pub async fn analyze(
        &mut self,
        question: &str,
        image: &Image,
        text: &str,
        schema: Option<&serde_json::Value>,
    ) -> Result<String, RunError> {
        let prompt = prompt::analyze(question, image, text, schema);
        let answer = self.ask(&prompt, &|said| reply::answer(said, schema)).await?;
        Ok(answer.map_err(|problem| ModelError(format!("{problem}. Ask in other words, or try another model")))?)
    }

    /// Parses the reply with `read`. A reply that is cut off or unreadable gets one more call, then the inner error.
    pub async fn ask<T>(
        &mut self,
        prompt: &Prompt<'_>,
        read: &dyn Fn(&str) -> Result<T, String>,
    ) -> Result<Result<T, String>, RunError> {
        let mut second = None;
        loop {
            let Completion { text, stop, .. } = self.call(second.as_ref().unwrap_or(prompt)).await?;
            let (problem, again) = match stop {
                Stop::Refused(why) if why.is_empty() => return Ok(Err("the model refused".into())),
                Stop::Refused(why) => return Ok(Err(format!("the model refused: {}", words::clip(&why, 300)))),
                Stop::CutOff => ("the model's reply was cut off".to_owned(), prompt.after_cut_off()),
                Stop::Complete => match read(&text) {
                    Ok(value) => return Ok(Ok(value)),
                    Err(why) => (format!("the model's reply could not be read: {why}"), prompt.after_unreadable(&why)),
                },
            };
            if second.replace(again).is_some() {
                return Ok(Err(problem));
            }
        }
    }

    /// Fails if no model is set, or its settings are wrong.
    pub fn connect(&mut self) -> Result<Rc<Model>, ModelError> {
        let model = match (self.model.take(), &self.settings) {
            (Some(model), _) => model,
            (None, Some(settings)) => Rc::new(Model::new(settings)?),
            (None, None) => {
                let remedy = self.env.options.frontend.pick(
                    "set a provider's API key, such as ANTHROPIC_API_KEY, or choose one with --provider",
                    "choose one in Settings",
                    "give one to Surefoot.create({ model })",
                );
                return Err(ModelError(format!("this needs a vision model, and none is set: {remedy}")));
            }
        };
        Ok(self.model.insert(model).clone())
    }

    async fn call(&mut self, prompt: &Prompt<'_>) -> Result<Completion, RunError> {
        let (model, env) = (self.connect()?, &self.env);
        // Page text is redacted already, but the user's own words may spell out a secret.
        let [lead, text] = [&prompt.lead, &prompt.text].map(|text| env.secrets.conceal_from_model(text));
        let prompt = Prompt { lead, text, ..prompt.clone() };
        let started = env.now();
        env.log.wait(format!("asking {}", model.name()));
        let reply = model.ask(&prompt, &*env.ports.http, &*env.ports.clock, &|reason| env.log.wait(reason)).await;
        env.log.end_wait();
        let reply = reply?;
        env.log.add(Event::ModelCall { usage: reply.usage, took: env.now().saturating_sub(started) });
        let spent = reply.usage.input_tokens.saturating_add(reply.usage.output_tokens);
        self.tokens_used = self.tokens_used.saturating_add(spent);
        Ok(reply)
    }
}

impl Executor {
    /// The model's answer to a question about the page, once that has settled.
    pub async fn answer(&mut self, question: &str, schema: Option<&serde_json::Value>) -> Result<String, RunError> {
        let question = &self.vars.extract_secrets(question);
        self.settle().await?;
        let image = self.camera.plain().await?;
        self.env.log.add(Event::Picture { moment: Moment::Hinted, image: image.clone() });
        let text = words::clip(&self.reader.text().await?.text, QUESTION_TEXT);
        self.model.analyze(question, &image, &text, schema).await
    }
}
