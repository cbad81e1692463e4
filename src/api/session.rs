//! Answers an outside caller's calls, and remembers what that caller has seen and tried.

use std::pin::pin;
use std::rc::Rc;

use futures::future::{Either, select};
use serde_json::{Value, json};

use super::logs::Logs;
use super::{Call, Calls, Operation, reply_text};
use crate::agent::Memory;
use crate::flow::{Flow, FlowInputs, Remedies, Validator};
use crate::language::{Action, Lookup, action_list, every_expectation, parse_expectation};
use crate::log::{Ending, Event, Reply, ReplyStatus, RunStatus, StepStatus};
use crate::page::Observation;
use crate::page::words::one_line;
use crate::ports::TabError;
use crate::record::FlowBuilder;
use crate::replay::{self, replay};
use crate::step::{Author, DEFAULT_TIMEOUT, Executor, LateChecks, RunError, StepKind};

const REMEDIES: Remedies = Remedies {
    no_model: "Set a key such as ANTHROPIC_API_KEY",
    no_variable: "give it with --var, or open the session with --secret NAME",
    misplaced_check: "use `verify`",
    hint: None,
};

pub struct Session {
    /// The last observation, so that a receipt need only give what is new.
    pub(super) seen: Observation,
    pub(super) streak: FailureStreak,
    /// An objective that has reached a budget or a question.
    pub(super) paused: Option<Memory>,
    logs: Logs,
    builder: Option<Rc<FlowBuilder>>,
    /// The set-ups that have passed.
    setups: Vec<Flow>,
}

/// How often one action has failed in a row on an unchanged page.
#[derive(Default)]
pub(super) struct FailureStreak {
    pub fingerprint: String,
    pub failures: u32,
}

impl Session {
    pub fn new(builder: Option<Rc<FlowBuilder>>) -> Self {
        Session {
            seen: Observation::default(),
            setups: vec![],
            streak: FailureStreak::default(),
            paused: None,
            logs: Logs::default(),
            builder,
        }
    }

    /// Answers calls until the run is stopped or its tab is lost.
    pub async fn serve(&mut self, executor: &mut Executor, calls: Calls) -> Result<Ending, RunError> {
        let env = executor.env.clone();
        if env.options.own_browser {
            // By sharing a tab, the user approves the site that it shows.
            let shared = executor.reader.status().await?;
            executor.guards.trust_start(&shared.url, "");
        }
        loop {
            let call = calls.next().await;
            env.timeout.set(call.timeout.or(env.options.timeout).unwrap_or(DEFAULT_TIMEOUT));
            let acts = matches!(call.operation, Operation::Act { .. } | Operation::RunFlow { .. });
            let reply = match self.answer_unless_cancelled(executor, call).await {
                Ok(reply) => reply,
                Err(error @ RunError::Tab(TabError::Closed | TabError::Crashed)) => return Err(error),
                Err(error) => {
                    env.log.interrupt_steps(&error.to_string());
                    Reply::error(ReplyStatus::CouldNotRun, error.to_string())
                }
            };
            // The session's daemon holds on to the flow, in case the browser dies.
            if let Some(flow) = self.flow("Session").filter(|_| acts && reply.status == ReplyStatus::Passed) {
                env.log.add(Event::Kept { flow });
            }
            env.log.add(Event::Replied { reply: Box::new(reply) });
            env.checkpoint().await;
        }
    }

    /// A read that is cancelled ends at once. Other calls end before their next action, and say how far they got.
    async fn answer_unless_cancelled(&mut self, executor: &mut Executor, call: Call) -> Result<Reply, RunError> {
        if !call.operation.only_reads() {
            return self.answer_if_allowed(executor, call).await;
        }
        let env = executor.env.clone();
        match select(Box::pin(self.answer_if_allowed(executor, call)), pin!(env.control.cancelled())).await {
            Either::Left((reply, _)) => reply,
            Either::Right(_) => {
                env.log.interrupt_steps("the call was cancelled");
                Ok(Reply::error(ReplyStatus::CouldNotRun, "the call was cancelled"))
            }
        }
    }

    /// In the user's own browser, nothing is told of a site that they have not allowed, however the tab got there.
    async fn answer_if_allowed(&mut self, executor: &mut Executor, call: Call) -> Result<Reply, RunError> {
        if call.operation == Operation::Finish {
            return finish(executor).await;
        }
        if matches!(call.operation, Operation::Ask { .. })
            && let Some(refusal) = forbidden_page(executor).await
        {
            return Ok(Reply::error(ReplyStatus::Failed, format!("refused: {refusal}")));
        }
        let forms = match call.operation {
            Operation::Act { .. } => Some(action_list()),
            Operation::Verify { .. } => Some(every_expectation()),
            _ => None,
        };
        let mut reply = self.answer(executor, call, &REMEDIES).await?;
        if let (Some(forms), ReplyStatus::BadCall) = (forms, reply.status) {
            reply.text += &format!("\nThe plain forms, where T is a hint such as [AB] or a \"name\":\n{forms}");
        }
        let Some(refusal) = forbidden_page(executor).await else { return Ok(reply) };
        self.seen = Observation::default();
        let mut withheld = Reply::error(ReplyStatus::Failed, format!("the page cannot be shown: {refusal}"));
        if let Some(outcome) = reply.data["outcome"].as_str() {
            withheld.text = format!("{outcome}, but {}", withheld.text);
            withheld.data["outcome"] = outcome.into();
        }
        Ok(withheld)
    }

    pub(super) async fn answer(
        &mut self,
        executor: &mut Executor,
        call: Call,
        remedies: &'static Remedies,
    ) -> Result<Reply, RunError> {
        executor.guards.for_caller = true;
        executor.vars.give(&call.vars);
        executor.vars.find_secrets_in_values();
        executor.files = call.files;
        executor.model.settings = executor.model.settings.take().or(call.model);
        let mut validator = validator(executor, remedies);
        let mut reply = match call.operation {
            Operation::Open { url } => self.open(executor, &url).await?,
            Operation::Observe => self.observe(executor).await?,
            Operation::Find { text } => look_up(executor, Lookup::Find(text)).await?,
            Operation::Read { page } => look_up(executor, Lookup::ReadPage(page)).await?,
            Operation::Logs { entry: None } => self.logs.list(executor).await?,
            Operation::Logs { entry: Some(number) } => self.logs.detail(number),
            Operation::Act { step } => self.act(executor, &step, &mut validator).await?,
            Operation::Verify { expect } => match validator.step(None, std::slice::from_ref(&expect)) {
                Ok(()) => verify(executor, &expect).await?,
                Err(problem) => Reply::error(ReplyStatus::BadCall, problem),
            },
            Operation::Ask { question, schema } => ask(executor, &question, schema.as_deref()).await?,
            Operation::RunFlow { flow } => self.run_flow(executor, &flow).await?,
            Operation::Finish => finish(executor).await?,
            Operation::Save { name } => match self.flow(&name) {
                Some(flow) => Reply::new(true, flow.clone(), json!({ "flow": flow })),
                None => {
                    Reply::error(ReplyStatus::Failed, "no step has passed in this session, so there is nothing to save")
                }
            },
        };
        if call.screenshot && reply.status != ReplyStatus::BadCall {
            match executor.camera.picture(&self.seen.drawing()).await {
                Ok(image) => reply.image = Some(image),
                Err(error) if reply.data["outcome"].is_null() => return Err(error),
                // The reply is a receipt, which must not be lost because its picture is.
                Err(error) => reply.text.push_str(&format!("\nno screenshot: {error}")),
            }
        }
        Ok(reply)
    }

    fn flow(&self, name: &str) -> Option<String> {
        self.builder.as_ref()?.flow(name)
    }

    async fn open(&mut self, executor: &mut Executor, url: &str) -> Result<Reply, RunError> {
        // After the first page, or in the user's own browser, this is a step like any other: guarded, logged and saved.
        let failure = if executor.env.options.own_browser || !self.seen.url.is_empty() {
            let result =
                executor.execute_logged(StepKind::Action(Action::GoTo(url.to_owned())), vec![], Author::Caller).await?;
            (!result.passed()).then_some(result.explanation)
        } else {
            executor.open(url, Author::Caller).await?.err()
        };
        match failure {
            Some(reason) => Ok(Reply::error(ReplyStatus::Failed, reason)),
            None => self.observe(executor).await,
        }
    }

    async fn observe(&mut self, executor: &mut Executor) -> Result<Reply, RunError> {
        let (page, _) = executor.settle().await?;
        self.seen = executor.reader.observe(&page).await?;
        Ok(Reply::new(true, reply_text::observation(&self.seen), json!(self.seen)))
    }

    async fn run_flow(&mut self, executor: &mut Executor, flow: &Flow) -> Result<Reply, RunError> {
        if flow.data.is_some() {
            return Ok(Reply::error(
                ReplyStatus::BadCall,
                "a flow with `data:` is many runs; give it to `surefoot run`",
            ));
        }
        // The session's browser keeps what a set-up has stored.
        let setup = flow.setup.clone().filter(|setup| !self.setups.contains(&**setup));
        let flow = &Flow { setup: setup.clone(), ..flow.clone() };
        executor.vars.renew_built_ins(&*executor.env.ports.clock, None);
        executor.is_set_up = false;
        let steps = replay(executor, flow, Author::Caller, vec![]).await;
        executor.env.control.set_cancelled(false);
        let so_far = steps.clone().unwrap_or_else(|error| Ending::new(RunStatus::CouldNotRun, error.to_string()));
        let ending = replay::finish(executor, flow, Author::Caller, so_far).await;
        executor.vars.forget_defaults();
        self.setups.extend(setup.filter(|_| executor.is_set_up).map(|setup| *setup));
        let (_, seen) = (steps?, self.observe(executor).await?);
        let passed = ending.status == RunStatus::Passed;
        let text = format!("{}\n{}", verdict_line(passed, &ending.summary), seen.text);
        Ok(Reply::new(passed, text, json!({ "passed": passed, "summary": ending.summary, "observation": seen.data })))
    }
}

pub(super) fn validator(executor: &Executor, remedies: &'static Remedies) -> Validator {
    let (has_model, frontend) = (executor.model.settings.is_some(), executor.env.options.frontend);
    Validator::new(&FlowInputs { has_model, given: executor.vars.names(), frontend, has_data: false }, remedies)
}

async fn forbidden_page(executor: &mut Executor) -> Option<String> {
    if !executor.env.options.own_browser {
        return None;
    }
    let page = executor.reader.status().await.ok()?;
    executor.guards.forbidden_page(&page).await
}

async fn finish(executor: &mut Executor) -> Result<Reply, RunError> {
    let (page, _) = executor.wait_for_open_actions().await?;
    Ok(match executor.actions.check_late(&page, &[], LateChecks::WritesOnly) {
        Some(late) => Reply::error(ReplyStatus::Failed, late.to_string()),
        None => Reply::new(true, "nothing is outstanding".into(), json!({})),
    })
}

async fn look_up(executor: &mut Executor, lookup: Lookup) -> Result<Reply, RunError> {
    Ok(match executor.look_up(&lookup).await? {
        Ok(excerpt) => Reply::new(true, excerpt.text, excerpt.data),
        Err(problem) => Reply::error(ReplyStatus::BadCall, problem),
    })
}

async fn verify(executor: &mut Executor, sentence: &str) -> Result<Reply, RunError> {
    let expectation = match parse_expectation(sentence) {
        Ok(expectation) => expectation,
        Err(error) => return Ok(Reply::error(ReplyStatus::BadCall, error.to_string())),
    };
    let result = executor.execute_logged(StepKind::Check, vec![expectation], Author::Caller).await?;
    let json = json!({ "passed": result.passed(), "explanation": result.explanation });
    Ok(Reply::new(result.passed(), verdict_line(result.passed(), &result.explanation), json))
}

async fn ask(executor: &mut Executor, question: &str, schema: Option<&str>) -> Result<Reply, RunError> {
    if executor.model.settings.is_none() {
        let text = "`ask` needs a model. Set a key such as ANTHROPIC_API_KEY, or read the page with `observe`";
        return Ok(Reply::error(ReplyStatus::BadCall, text));
    }
    let schema = match schema.map(serde_json::from_str::<Value>).transpose() {
        Ok(schema) => schema,
        Err(error) => return Ok(Reply::error(ReplyStatus::BadCall, format!("the schema is not JSON: {error}"))),
    };
    let question = executor.vars.extract_secrets(question);
    executor.env.log.start_step(&question);
    let text = executor.answer(&question, schema.as_ref()).await?;
    executor.env.log.end_step(StepStatus::Passed, &text);
    let answer = schema.and_then(|_| serde_json::from_str(&text).ok()).unwrap_or_else(|| Value::from(text.clone()));
    Ok(Reply::new(true, text, json!({ "answer": answer })))
}

fn verdict_line(passed: bool, explanation: &str) -> String {
    format!("{}: {}", if passed { "passed" } else { "failed" }, one_line(explanation))
}
