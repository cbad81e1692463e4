//! The in-page library: one long run whose caller is a tester's own code.

mod workflow;

use std::cell::RefCell;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};

pub use workflow::*;

use super::session::Caller;
use super::{Call, Callback, Control, Fault, Operation, Options, Polling, Run};
use crate::Millis;
use crate::flow::{self, FlowStep, RunContext};
use crate::language::{Action, Expectation, SentenceError, parse_action, parse_expectation, placeholders};
use crate::log::{Entry, ReplyStatus};
use crate::page::{State, UiState, words};
use crate::ports::Ports;
use crate::verify::{Baseline, Ruling};

const NEEDS_MODEL: &str = "needs a model; give one to Surefoot.create({ model })";

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum LibraryCall {
    Observe {
        screenshot: bool,
    },
    Act {
        sentence: String,
    },
    /// With `pictured`, the caller has given an image, which need not be of this page.
    Verify {
        sentence: String,
        pictured: bool,
    },
    DetectState {
        by_sight: bool,
    },
    WaitForReady {
        max_polls: Option<u32>,
        poll_interval: Option<Millis>,
        by_sight: bool,
    },
    Analyze {
        question: String,
        schema: Option<String>,
        pictured: bool,
    },
    NextAction {
        objective: String,
    },
    /// Bare steps, one a line, to steps for a workflow.
    Read {
        lines: String,
    },
    Workflow {
        steps: Vec<WorkflowStepFacts>,
        resumed: Option<Bookmark>,
    },
}

pub struct Library {
    run: Run,
    caller: Caller,
    following: Rc<RefCell<Option<Following>>>,
}

impl Library {
    pub fn new(ports: Ports, options: Options) -> Result<Self, String> {
        options.model.as_ref().map(|model| model.check()).transpose()?;
        let following = Rc::new(RefCell::new(None::<Following>));
        let hearer = following.clone();
        let listener =
            move |entry: Entry| hearer.borrow_mut().iter_mut().for_each(|following| following.hear(&entry.event));
        Ok(Library {
            run: Run::new(ports, options, Control::default(), Rc::new(listener)),
            caller: Caller::default(),
            following,
        })
    }

    /// The latest action's baseline. It can be read while a call is under way.
    pub fn latest_action(&self) -> Rc<RefCell<Option<Baseline>>> {
        self.run.trail.latest.clone()
    }

    /// The error is for the caller to be thrown. `callbacks` has an entry for each step of a workflow.
    pub async fn call(
        &mut self,
        call: LibraryCall,
        timeout: Option<Millis>,
        callbacks: Vec<Option<Callback>>,
        follower: Follower,
    ) -> Result<Value, String> {
        // An earlier call may have been aborted half way.
        self.following.take();
        self.run.abandon_steps("aborted");
        self.run.options.timeout = timeout;
        let failed = |fault: Fault| fault.to_string();
        Ok(match call {
            LibraryCall::Observe { screenshot } => {
                self.operate(Call { screenshot, ..Call::new(Operation::Observe) }).await?
            }
            LibraryCall::Act { sentence } => {
                self.check_action(&sentence)?;
                self.check_variables(&sentence, &[])?;
                self.operate(Call::new(Operation::Act { step: sentence })).await?
            }
            LibraryCall::Verify { sentence, pictured: true } => {
                self.need_model("judging an image")?;
                let image = self.run.plain_picture().await.map_err(failed)?;
                let verdict = self.run.judge(&self.run.fill(&sentence), &image).await.map_err(failed)?;
                json!({ "passed": verdict.ruling == Ruling::Pass, "explanation": verdict.explanation })
            }
            LibraryCall::Verify { sentence, .. } => {
                self.check_expectation(&sentence)?;
                self.check_variables(&sentence, &[])?;
                self.operate(Call::new(Operation::Verify { expect: sentence })).await?
            }
            LibraryCall::DetectState { by_sight } => json!(self.state(by_sight).await?),
            LibraryCall::WaitForReady { max_polls, poll_interval, by_sight } => {
                let usual = Polling::default();
                let max_polls = max_polls.unwrap_or(usual.max_polls).max(1);
                json!(
                    self.wait(
                        Polling { max_polls, poll_interval: poll_interval.unwrap_or(usual.poll_interval) },
                        by_sight
                    )
                    .await?
                )
            }
            LibraryCall::Analyze { question, schema, pictured } => self.analyze(&question, schema, pictured).await?,
            LibraryCall::NextAction { objective } => {
                self.need_model("nextAction")?;
                json!(self.run.propose(&objective).await.map_err(failed)??)
            }
            LibraryCall::Read { lines } => json!(self.read(&lines)?),
            LibraryCall::Workflow { steps, resumed } => json!(self.workflow(steps, callbacks, resumed, follower).await),
        })
    }

    async fn operate(&mut self, call: Call) -> Result<Value, String> {
        let call = Call { files: self.run.options.files.clone(), ..call };
        let mut reply = self.run.answer_call(call, &mut self.caller).await.map_err(|fault| fault.to_string())?;
        if matches!(reply.status, ReplyStatus::BadCall | ReplyStatus::CouldNotRun) {
            return Err(reply.text);
        }
        reply.data["summary"] = reply.text.into();
        if let Some(image) = reply.image {
            reply.data["screenshot"] = format!("data:{};base64,{}", image.media_type, image.base64).into();
        }
        Ok(reply.data)
    }

    async fn state(&mut self, by_sight: bool) -> Result<UiState, String> {
        let state = async |run: &mut Run| match by_sight {
            true => run.classify(&run.plain_picture().await?).await,
            false => Ok(UiState::of(&run.ports.tab.page_status().await?)),
        };
        by_sight.then(|| self.need_model("classifying an image")).transpose()?;
        state(&mut self.run).await.map_err(|fault| fault.to_string())
    }

    /// The page's own signals are free, so they are read far more often than the polls, for as long in all.
    async fn wait(&mut self, polling: Polling, by_sight: bool) -> Result<UiState, String> {
        let limit = polling.poll_interval.saturating_mul(polling.max_polls.into());
        let state = if by_sight {
            self.need_model("waiting by sight")?;
            self.run.poll_state(polling).await.map_err(|fault| fault.to_string())?
        } else {
            self.run.await_ready(limit).await.map_err(|fault| fault.to_string())?
        };
        if state.state == State::Loading {
            return Err(format!("the page was still loading after {}", words::duration(limit)));
        }
        Ok(state)
    }

    async fn analyze(&mut self, question: &str, schema: Option<String>, pictured: bool) -> Result<Value, String> {
        self.need_model("analyze")?;
        let schema: Option<Value> = schema.and_then(|schema| serde_json::from_str(&schema).ok());
        let answer = async |run: &mut Run| match pictured {
            true => run.analyze(question, &run.plain_picture().await?, "", schema.as_ref()).await,
            false => run.answer(question, schema.as_ref()).await,
        };
        let text = answer(&mut self.run).await.map_err(|fault| fault.to_string())?;
        Ok(schema.and_then(|_| serde_json::from_str(&text).ok()).unwrap_or_else(|| text.into()))
    }

    fn read(&self, lines: &str) -> Result<Vec<WorkflowStepFacts>, String> {
        // An earlier part of the workflow may read them, so variables are checked with the whole.
        let setting = RunContext { has_model: self.run.options.model.is_some(), given: placeholders(lines) };
        let facts =
            |step: FlowStep| WorkflowStepFacts { sentence: step.action, expect: step.expect, ..Default::default() };
        match flow::from_lines(lines, &setting) {
            Some(Ok(flow)) => Ok(flow.steps.into_iter().map(facts).collect()),
            Some(Err(problems)) => Err(problems
                .iter()
                .map(|p| format!("line {}: {}", p.place.line, p.message))
                .collect::<Vec<_>>()
                .join("\n")),
            None => Ok(vec![facts(FlowStep { action: Some(lines.trim().into()), ..FlowStep::default() })]),
        }
    }

    fn check_action(&self, sentence: &str) -> Result<(), String> {
        match parse_action(sentence) {
            Ok(Action::SwitchTab(_) | Action::CloseTab) => {
                Err("a page cannot reach other tabs; use the extension".into())
            }
            Ok(_) => Ok(()),
            Err(SentenceError::FreeForm) => {
                self.need_model(&format!("{} is no plain step, so it", words::quoted(sentence, 80)))
            }
            Err(error) => Err(error.to_string()),
        }
    }

    fn check_expectation(&self, sentence: &str) -> Result<(), String> {
        match parse_expectation(sentence).map_err(|error| error.to_string())? {
            Expectation::Downloaded(_) => Err("a page cannot see downloads; use the extension".into()),
            Expectation::Visual(_) => {
                self.need_model(&format!("{} is no plain check, so it", words::quoted(sentence, 80)))
            }
            _ => Ok(()),
        }
    }

    /// `to_be_read` are those that earlier steps will have set.
    fn check_variables(&self, sentence: &str, to_be_read: &[String]) -> Result<(), String> {
        let is_known = |name: &String| self.run.vars.contains_key(name) || to_be_read.contains(name);
        match placeholders(sentence).into_iter().find(|name| !is_known(name)) {
            Some(name) => Err(format!("{{{{{name}}}}} has no value; give it in Surefoot.create({{ vars }})")),
            None => Ok(()),
        }
    }

    fn need_model(&self, what: &str) -> Result<(), String> {
        self.run.options.model.as_ref().map(drop).ok_or(format!("{what} {NEEDS_MODEL}"))
    }
}
