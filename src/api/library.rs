//! The in-page library: a session whose caller is a tester's own code, with workflows and a few calls of its own.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::progress::{Bookmark, ProgressListener, Tracker};
use super::session::validator;
use super::{Call, Operation, Session};
use crate::Millis;
use crate::agent::Agent;
use crate::flow::{self, FlowInputs, FlowStep, Remedies, Validator};
use crate::language::{
    Action, Expectation, is_expectation, parse_action, parse_expectation, placeholders, sentences_of,
};
use crate::log::{Entry, ReplyStatus};
use crate::page::{Frontend, State, UiState, words};
use crate::ports::Ports;
use crate::step::{Callback, DEFAULT_TIMEOUT, Executor, Options, Polling, RunError, UserControl};
use crate::verify::{Baseline, CheckResult};

const REMEDIES: Remedies = Remedies { hint: None, ..flow::IN_THE_LIBRARY };

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[allow(clippy::large_enum_variant, reason = "there is only one at a time")]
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

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct WorkflowStepFacts {
    pub name: Option<String>,
    pub sentence: Option<String>,
    pub has_callback: bool,
    pub expect: Vec<String>,
    pub optional: bool,
    pub retries: Option<u32>,
    pub timeout: Option<Millis>,
    pub ignore: Vec<String>,
}

pub struct Library {
    pub(super) executor: Executor,
    session: Session,
    /// Follows the log while a workflow runs.
    pub(super) tracker: Rc<RefCell<Option<Tracker>>>,
}

/// The library throws every error to its caller as a message.
impl From<RunError> for String {
    fn from(error: RunError) -> String {
        error.to_string()
    }
}

impl Library {
    pub fn new(ports: Ports, mut options: Options) -> Result<Self, String> {
        options.frontend = Frontend::Library;
        options.model.iter_mut().for_each(|model| model.frontend = Frontend::Library);
        options.model.as_ref().map(|model| model.check()).transpose()?;
        let tracker = Rc::new(RefCell::new(None::<Tracker>));
        let shared = tracker.clone();
        let listener =
            move |entry: Entry| shared.borrow_mut().iter_mut().for_each(|tracker| tracker.apply(&entry.event));
        let executor = Executor::new(ports, options, UserControl::default(), Rc::new(listener));
        Ok(Library { executor, session: Session::new(None), tracker })
    }

    /// The latest action's baseline. It can be read while a call is under way.
    pub fn latest_action(&self) -> Rc<RefCell<Option<Baseline>>> {
        self.executor.actions.shared_baseline.clone()
    }

    /// `callbacks` has an entry for each step of a workflow.
    pub async fn call(
        &mut self,
        call: LibraryCall,
        timeout: Option<Millis>,
        callbacks: Vec<Option<Callback>>,
        listener: ProgressListener,
    ) -> Result<Value, String> {
        // An earlier call may have been aborted half way.
        self.tracker.take();
        self.executor.env.log.interrupt_steps("aborted");
        self.executor.env.timeout.set(timeout.unwrap_or(DEFAULT_TIMEOUT));
        Ok(match call {
            LibraryCall::Observe { screenshot } => {
                self.forward(Call { screenshot, ..Call::new(Operation::Observe) }).await?
            }
            LibraryCall::Act { sentence } => {
                for line in sentences_of(&sentence) {
                    works_in_page(Some(line), &Vec::from_iter(is_expectation(line).then(|| line.to_owned())))?;
                }
                self.forward(Call::new(Operation::Act { step: sentence })).await?
            }
            LibraryCall::Verify { sentence, pictured: true } => {
                let executor = self.with_model("judging an image")?;
                let image = executor.camera.plain().await?;
                let verdict = executor.model.judge_or_fail(&executor.vars.fill(&sentence), &image).await?;
                json!({ "passed": verdict.ruling == CheckResult::Pass, "explanation": verdict.explanation })
            }
            LibraryCall::Verify { sentence, .. } => {
                works_in_page(None, std::slice::from_ref(&sentence))?;
                self.forward(Call::new(Operation::Verify { expect: sentence })).await?
            }
            LibraryCall::DetectState { by_sight: false } => json!(UiState::of(&self.executor.reader.status().await?)),
            LibraryCall::DetectState { by_sight: true } => {
                let executor = self.with_model("classifying an image")?;
                json!(executor.model.classify(&executor.camera.plain().await?).await?)
            }
            LibraryCall::WaitForReady { max_polls, poll_interval, by_sight } => {
                let usual = Polling::default();
                let max_polls = max_polls.unwrap_or(usual.max_polls).max(1);
                let polling = Polling { max_polls, poll_interval: poll_interval.unwrap_or(usual.poll_interval) };
                json!(self.wait_for_ready(polling, by_sight).await?)
            }
            LibraryCall::Analyze { question, schema, pictured } => self.analyze(&question, schema, pictured).await?,
            LibraryCall::NextAction { objective } => {
                json!(Agent::propose(self.with_model("nextAction")?, &objective).await??)
            }
            LibraryCall::Read { lines } => json!(self.read(&lines)?),
            LibraryCall::Workflow { steps, resumed } => json!(self.workflow(steps, callbacks, resumed, listener).await),
        })
    }

    /// Has the session answer, and puts the reply into the library's shape.
    async fn forward(&mut self, call: Call) -> Result<Value, String> {
        let call = Call { files: self.executor.files.clone(), ..call };
        let mut reply = self.session.answer(&mut self.executor, call, &REMEDIES).await?;
        if matches!(reply.status, ReplyStatus::BadCall | ReplyStatus::CouldNotRun) {
            return Err(reply.text);
        }
        reply.data["summary"] = reply.text.into();
        if let Some(image) = reply.image {
            reply.data["screenshot"] = format!("data:{};base64,{}", image.media_type, image.base64).into();
        }
        Ok(reply.data)
    }

    /// The page's own signals cost nothing, so they are read far more often than `polling` says, for the same total time.
    async fn wait_for_ready(&mut self, polling: Polling, by_sight: bool) -> Result<UiState, String> {
        let limit = polling.poll_interval.saturating_mul(polling.max_polls.into());
        let state = match by_sight {
            true => self.with_model("waiting by sight")?.wait_for_state_by_sight(polling).await?,
            false => self.executor.wait_for_state(limit).await?,
        };
        if state.state == State::Loading {
            return Err(format!("the page was still loading after {}", words::duration(limit)));
        }
        Ok(state)
    }

    async fn analyze(&mut self, question: &str, schema: Option<String>, pictured: bool) -> Result<Value, String> {
        let executor = self.with_model("analyze")?;
        let schema: Option<Value> = schema.and_then(|schema| serde_json::from_str(&schema).ok());
        let text = match pictured {
            true => executor.model.analyze(question, &executor.camera.plain().await?, "", schema.as_ref()).await?,
            false => executor.answer(question, schema.as_ref()).await?,
        };
        Ok(schema.and_then(|_| serde_json::from_str(&text).ok()).unwrap_or_else(|| text.into()))
    }

    fn read(&self, lines: &str) -> Result<Vec<WorkflowStepFacts>, String> {
        // An earlier part of the workflow may read the variables, so they are checked later, with the whole workflow.
        let context = FlowInputs {
            has_model: self.executor.model.settings.is_some(),
            given: placeholders(lines),
            frontend: Frontend::Library,
            has_data: false,
        };
        let facts =
            |step: FlowStep| WorkflowStepFacts { sentence: step.action, expect: step.expect, ..Default::default() };
        match flow::from_lines(lines, &context) {
            Some(Ok(flow)) => Ok(flow.steps().into_iter().map(facts).collect()),
            Some(Err(problems)) => Err(problems
                .iter()
                .map(|p| format!("line {}: {}", p.place.line, p.message))
                .collect::<Vec<_>>()
                .join("\n")),
            None => Ok(vec![facts(FlowStep { action: Some(lines.trim().into()), ..FlowStep::default() })]),
        }
    }

    pub(super) fn validator(&self) -> Validator {
        validator(&self.executor, &REMEDIES)
    }

    fn with_model(&mut self, what: &str) -> Result<&mut Executor, String> {
        match self.executor.model.settings {
            Some(_) => Ok(&mut self.executor),
            None => Err(format!("{what} needs a model; give one to Surefoot.create({{ model }})")),
        }
    }
}

/// Refuses the steps that only the extension can take.
pub(super) fn works_in_page(action: Option<&str>, expect: &[String]) -> Result<(), String> {
    if matches!(action.map(parse_action), Some(Ok(Action::SwitchTab(_) | Action::CloseTab))) {
        return Err("a page cannot reach other tabs; use the extension".into());
    }
    if matches!(
        action.map(parse_action),
        Some(Ok(Action::AnswerPrompts(_) | Action::SetViewport(_) | Action::SetColorScheme(_)))
    ) {
        return Err("a page cannot change the settings of its browser; use the extension".into());
    }
    if expect.iter().any(|sentence| matches!(parse_expectation(sentence), Ok(Expectation::Downloaded(_)))) {
        return Err("a page cannot see downloads; use the extension".into());
    }
    if expect.iter().any(|sentence| parse_expectation(sentence).is_ok_and(|expectation| expectation.is_fresh())) {
        return Err("a page cannot check a fresh load in a second tab; use the extension, or a `reload` step".into());
    }
    Ok(())
}
