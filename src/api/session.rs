//! A session: an outside AI drives the run, one observation and one action at a time. Nothing is retried for it.

mod act;
mod call;
mod search;
mod wording;

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

pub use call::*;
use serde_json::{Value, json};

use super::trail::Late;
use super::{Author, Doing, Fault, Plan, Run};
use crate::flow::Flow;
use crate::language::parse_expectation;
use crate::log::{Ending, Event, RunStatus, StepStatus};
use crate::log::{Reply, ReplyStatus};
use crate::page::Observation;
use crate::page::words::one_line;
use crate::ports::TabError;

const NO_MODEL: &str =
    "needs a model, and the session has none. Set a key such as ANTHROPIC_API_KEY, or use a plain form";

/// What the caller knows, and has tried.
#[derive(Default)]
pub(super) struct Caller {
    /// The last observation, so that a receipt need only give what is new.
    seen: Observation,
    streak: act::Streak,
}

impl Run {
    /// Answers calls until the run is stopped or its tab is lost.
    pub(super) async fn serve(&mut self) -> Result<Ending, Fault> {
        let mut caller = Caller::default();
        let usual_timeout = self.options.timeout;
        if self.options.own_browser {
            // Sharing a tab is the user's word for the site that it shows.
            let shared = self.ports.tab.page_status().await?;
            self.guards.set_out(&shared.url, "");
        }
        loop {
            let call = self.control.called().await;
            self.options.timeout = call.timeout.or(usual_timeout);
            let acts = matches!(call.operation, Operation::Act { .. } | Operation::RunFlow { .. });
            let reply = match self.answer_within_bounds(call, &mut caller).await {
                Ok(reply) => reply,
                Err(fault @ Fault::Tab(TabError::Closed | TabError::Crashed)) => return Err(fault),
                Err(fault) => {
                    self.abandon_steps(&fault.to_string());
                    Reply::error(ReplyStatus::CouldNotRun, fault.to_string())
                }
            };
            // A caller's keeper holds on to the flow, in case the browser dies.
            if let Some(flow) = self.kept_flow("Session").filter(|_| acts && reply.status == ReplyStatus::Passed) {
                self.log(Event::Kept { flow });
            }
            self.log(Event::Replied { reply: Box::new(reply) });
            self.checkpoint().await;
        }
    }

    /// In the user's own browser nothing is told of a site that they have not allowed, however the tab came to be there.
    async fn answer_within_bounds(&mut self, call: Call, caller: &mut Caller) -> Result<Reply, Fault> {
        if call.operation == Operation::Finish {
            return self.finish_for().await;
        }
        if matches!(call.operation, Operation::Ask { .. })
            && let Some(refusal) = self.unwelcome_now().await
        {
            return Ok(Reply::error(ReplyStatus::Failed, format!("refused: {refusal}")));
        }
        let reply = self.answer_call(call, caller).await?;
        let Some(refusal) = self.unwelcome_now().await else { return Ok(reply) };
        caller.seen = Observation::default();
        let mut withheld = Reply::error(ReplyStatus::Failed, format!("the page cannot be shown: {refusal}"));
        if let Some(outcome) = reply.data["outcome"].as_str() {
            withheld.text = format!("{outcome}, but {}", withheld.text);
            withheld.data["outcome"] = outcome.into();
        }
        Ok(withheld)
    }

    async fn unwelcome_now(&mut self) -> Option<String> {
        if !self.options.own_browser {
            return None;
        }
        let page = self.ports.tab.page_status().await.ok()?;
        self.unwelcome_page(&page).await
    }

    pub(super) async fn answer_call(&mut self, call: Call, caller: &mut Caller) -> Result<Reply, Fault> {
        self.guards.for_caller = true;
        self.vars.extend(call.vars);
        self.confide_variables();
        self.options.files = call.files;
        self.options.model = self.options.model.take().or(call.model);
        let mut reply = match call.operation {
            Operation::Open { url } => self.visit(&url, caller).await?,
            Operation::Observe => self.observe_for(caller).await?,
            Operation::Find { text } => self.search(&text).await?,
            Operation::Read { page } => self.read_page(page).await?,
            Operation::Act { step } => self.act_for(&step, caller).await?,
            Operation::Verify { expect } => self.verify_for(&expect).await?,
            Operation::Ask { question, schema } => self.ask_for(&question, schema.as_deref()).await?,
            Operation::RunFlow { flow } => self.replay_for(&flow, caller).await?,
            Operation::Finish => self.finish_for().await?,
            Operation::Save { name } => match self.kept_flow(&name) {
                Some(flow) => Reply::new(true, flow.clone(), json!({ "flow": flow })),
                None => {
                    Reply::error(ReplyStatus::Failed, "no step has passed in this session, so there is nothing to save")
                }
            },
        };
        if call.screenshot && reply.status != ReplyStatus::BadCall {
            // The reply may be a receipt, which must not be lost for want of a picture.
            match self.picture(&caller.seen.drawing()).await {
                Ok(image) => reply.image = Some(image),
                Err(fault) if reply.data["outcome"].is_null() => return Err(fault),
                Err(fault) => reply.text.push_str(&format!("\nno screenshot: {fault}")),
            }
        }
        Ok(reply)
    }

    async fn visit(&mut self, url: &str, caller: &mut Caller) -> Result<Reply, Fault> {
        // Later on, or in the user's browser, it is a step like any other: guarded, shown and kept.
        let failure = if self.options.own_browser || !caller.seen.url.is_empty() {
            let done = self.caller_step(crate::language::Action::GoTo(url.to_owned())).await?;
            (done.status != StepStatus::Passed).then_some(done.explanation)
        } else {
            self.open_for(url, Author::Caller).await?.err()
        };
        match failure {
            Some(reason) => Ok(Reply::error(ReplyStatus::Failed, reason)),
            None => self.observe_for(caller).await,
        }
    }

    async fn finish_for(&mut self) -> Result<Reply, Fault> {
        let (page, _) = self.await_outstanding().await?;
        Ok(match self.overturn_late(&page, &[], Late::WritesOnly) {
            Some(late) => Reply::error(ReplyStatus::Failed, late.for_later_step()),
            None => Reply::new(true, "nothing is outstanding".into(), json!({})),
        })
    }

    async fn observe_for(&mut self, caller: &mut Caller) -> Result<Reply, Fault> {
        let (page, _) = self.settle(self.timeout()).await?;
        caller.seen = self.observe(&page).await?;
        Ok(Reply::new(true, wording::observation(&caller.seen), data(&caller.seen)))
    }

    async fn verify_for(&mut self, sentence: &str) -> Result<Reply, Fault> {
        let expectation = match parse_expectation(sentence) {
            Ok(expectation) => expectation,
            Err(error) => return Ok(Reply::error(ReplyStatus::BadCall, error.to_string())),
        };
        if self.needs_model(&expectation) && self.options.model.is_none() {
            return Ok(Reply::error(
                ReplyStatus::BadCall,
                format!("this expectation {NO_MODEL}: {}", wording::EXPECTATIONS),
            ));
        }
        if let Some(reply) = self.unknown_variable(sentence) {
            return Ok(reply);
        }
        self.start_step(&format!("expect {expectation}"));
        let plan =
            Plan { expect: vec![expectation], timeout: self.timeout(), ..Plan::new(Doing::Nothing, Author::Caller) };
        let done = self.step(&plan).await?;
        self.end_step(done.status, &done.explanation);
        let passed = done.status == StepStatus::Passed;
        let text = format!("{}: {}", if passed { "passed" } else { "failed" }, one_line(&done.explanation));
        Ok(Reply::new(passed, text, json!({ "passed": passed, "explanation": done.explanation })))
    }

    async fn ask_for(&mut self, question: &str, schema: Option<&str>) -> Result<Reply, Fault> {
        if self.options.model.is_none() {
            let text = "`ask` needs a model. Set a key such as ANTHROPIC_API_KEY, or read the page with `observe`";
            return Ok(Reply::error(ReplyStatus::BadCall, text));
        }
        let schema = match schema.map(serde_json::from_str::<Value>).transpose() {
            Ok(schema) => schema,
            Err(error) => return Ok(Reply::error(ReplyStatus::BadCall, format!("the schema is not JSON: {error}"))),
        };
        let question = &self.lift(question);
        self.start_step(question);
        let text = self.answer(question, schema.as_ref()).await?;
        self.end_step(StepStatus::Passed, &text);
        let answer = schema.and_then(|_| serde_json::from_str(&text).ok()).unwrap_or_else(|| Value::from(text.clone()));
        Ok(Reply::new(true, text, json!({ "answer": answer })))
    }

    async fn replay_for(&mut self, flow: &Flow, caller: &mut Caller) -> Result<Reply, Fault> {
        let vars = self.vars.clone();
        let ending = self.replay(flow, Author::Caller).await;
        // One flow's defaults must not outrank the next one's.
        self.vars.retain(|name, _| vars.contains_key(name) || !flow.vars.contains_key(name));
        let (ending, seen) = (ending?, self.observe_for(caller).await?);
        let passed = ending.status == RunStatus::Passed;
        let text =
            format!("{}: {}\n{}", if passed { "passed" } else { "failed" }, one_line(&ending.summary), seen.text);
        Ok(Reply::new(passed, text, json!({ "passed": passed, "summary": ending.summary, "observation": seen.data })))
    }

    fn unknown_variable(&self, sentence: &str) -> Option<Reply> {
        let name = self.lacking_variable(sentence)?;
        let text = format!("{{{{{name}}}}} has no value. Give it with --var, or open the session with --secret {name}");
        Some(Reply::error(ReplyStatus::BadCall, text))
    }
}

fn data(value: &impl serde::Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}
