//! Putting questions to the model. Every call of a run goes through here, so each is logged and counted.

use std::rc::Rc;

use super::{Fault, Run};
use crate::guard::Risk;
use crate::language::{Action, Target};
use crate::llm::prompt::{self, Prompt};
use crate::llm::{Completion, Model, ModelError, Stop, reply};
use crate::locate::Use;
use crate::log::Event;
use crate::page::{Image, Observation, UiState, words};
use crate::verify::{Outcome, Ruling, Verdict};

/// What a run has learned of its model, and has spent on it.
#[derive(Default)]
pub(super) struct Counsel {
    model: Option<Rc<Model>>,
    pub tokens: u64,
}

impl Run {
    /// Whether the image shows what the description says. A reply that cannot be read is inconclusive.
    pub async fn judge(&mut self, description: &str, image: &Image) -> Result<Verdict, Fault> {
        self.rule(description, &prompt::judge(description, image)).await
    }

    /// A reply that cannot be read gives the state `unknown`.
    pub async fn classify(&mut self, image: &Image) -> Result<UiState, Fault> {
        Ok(self.consult(&prompt::classify(image), &reply::state).await?.unwrap_or_default())
    }

    /// Answers a question about the image and the page's `text`, as JSON if there is a schema.
    pub async fn analyze(
        &mut self,
        question: &str,
        image: &Image,
        text: &str,
        schema: Option<&serde_json::Value>,
    ) -> Result<String, Fault> {
        let prompt = prompt::analyze(question, image, text, schema);
        let answer = self.consult(&prompt, &|said| reply::answer(said, schema)).await?;
        Ok(answer.map_err(|problem| ModelError(format!("{problem}. Ask in other words, or try another model")))?)
    }

    /// The same action aimed by a hint at what the model takes its lost target to have become, if anything.
    pub async fn relocate(&mut self, action: &Action) -> Result<Option<Action>, Fault> {
        let mut moved = action.clone();
        let (mut targets, _) = moved.parts_mut();
        if let [from, _] = targets.as_slice()
            && !self.find(from, Use::Click).await?.is_err_and(|obstacle| obstacle.outcome == Outcome::NotFound)
        {
            targets.remove(0);
        }
        let Some(lost) = targets.into_iter().next() else { return Ok(None) };

        let page = self.ports.tab.page_status().await?;
        let observation = self.observe(&page).await?;
        let image = self.hinted_picture(&observation).await?;
        let prompt = prompt::relocate(&action.hidden(), &lost.to_string(), &observation.to_string(), &image);
        let Ok(Some(Target::Hint(hint))) = self.consult(&prompt, &reply::pick).await? else { return Ok(None) };
        let Some(listed) = observation.elements.iter().find(|listed| listed.hint == hint) else { return Ok(None) };
        // The user approved the step as written, and so no more than its target's name said it would do.
        if Risk::of_name(&listed.name).is_some_and(|risk| Some(risk) != risk_named_by(lost)) {
            return Ok(None);
        }
        *lost = Target::Hint(hint);
        Ok(Some(moved))
    }

    pub(super) async fn hinted_picture(&self, observation: &Observation) -> Result<Image, Fault> {
        self.picture(&observation.drawing()).await
    }

    pub(super) async fn rule(&mut self, expectation: &str, prompt: &Prompt<'_>) -> Result<Verdict, Fault> {
        let inconclusive = |explanation| Verdict { ruling: Ruling::Inconclusive, explanation, ..Verdict::default() };
        let verdict = self.consult(prompt, &reply::verdict).await?.unwrap_or_else(inconclusive);
        Ok(Verdict { expectation: expectation.to_owned(), ..verdict })
    }

    /// What `read` makes of the reply. One that is cut off or unreadable gets one more call, and then an explanation.
    pub(super) async fn consult<T>(
        &mut self,
        prompt: &Prompt<'_>,
        read: &dyn Fn(&str) -> Result<T, String>,
    ) -> Result<Result<T, String>, Fault> {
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

    pub(super) fn model(&mut self) -> Result<Rc<Model>, ModelError> {
        let model = match (self.counsel.model.take(), &self.options.model) {
            (Some(model), _) => model,
            (None, Some(settings)) => Rc::new(Model::new(settings)?),
            (None, None) => {
                let remedy = "choose one in the settings, or set a provider's API key, such as ANTHROPIC_API_KEY";
                return Err(ModelError(format!("this needs a vision model, and none is set: {remedy}")));
            }
        };
        Ok(self.counsel.model.insert(model).clone())
    }

    async fn call(&mut self, prompt: &Prompt<'_>) -> Result<Completion, Fault> {
        let model = self.model()?;
        // What came from the page is clean already, but the user may have spelled a secret out.
        let prompt = Prompt { text: self.guards.secrets.conceal_from_model(&prompt.text), ..prompt.clone() };
        let (http, clock) = (&*self.ports.http, &*self.ports.clock);
        let started = clock.now();
        let wait = |reason| self.note_wait(Some(reason));
        wait(format!("asking {}", model.name()));
        let reply = model.ask(&prompt, http, clock, &wait).await;
        self.note_wait(None);
        let reply = reply?;
        self.log(Event::ModelCall { usage: reply.usage, took: clock.now().saturating_sub(started) });
        let spent = reply.usage.input_tokens.saturating_add(reply.usage.output_tokens);
        self.counsel.tokens = self.counsel.tokens.saturating_add(spent);
        Ok(reply)
    }
}

fn risk_named_by(target: &Target) -> Option<Risk> {
    match target {
        Target::Described(description) => Risk::of_name(description.name.as_deref()?),
        _ => None,
    }
}
