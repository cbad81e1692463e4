//! The agent: the model chooses each action, and the executor carries it out.

mod act;
mod batch;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod batch_tests;
mod budget;
mod cycle;
mod finish;
mod history;
mod propose;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod view;
mod wishes;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod long_tests;

use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use act::Reply;
pub use batch::{Batch, Dropped, Next};
use cycle::CycleDetector;
use history::{History, PastStep};
pub use propose::Proposal;
pub use wishes::Wishes;

use crate::language::{self, Expectation};
use crate::llm::prompt::Situation;
use crate::llm::reply::{Decision, PlanItem, Turn};
use crate::log::{Answer, Ending, Event, QuestionKind, RunStatus, StepStatus};
use crate::page::{ElementId, words};
use crate::step::{Env, Executor, RunError};
use crate::verify::CheckResult;

/// How many earlier runs, and how many of the user's answers, the model is reminded of.
const REMEMBERED: usize = 3;

/// One objective under way.
pub struct Agent<'a> {
    executor: &'a mut Executor,
    env: Rc<Env>,
    memory: Memory,
    wishes: Wishes,
    /// The secrets, files and variables that the model may use.
    names: Vec<String>,
    allowance: budget::Allowance,
    /// Elements that never stop moving.
    always_moving: Vec<ElementId>,
    /// The steps of the last reply that are still to be taken.
    pending: Option<(Batch, Rc<Reply>)>,
}

/// All that the agent knows of its objective. With it and the same executor, an objective that has paused can go on.
#[derive(Default)]
pub struct Memory {
    objective: String,
    /// Summaries of the runs that this one follows up.
    earlier: Vec<String>,
    answers: Vec<String>,
    plan: Vec<PlanItem>,
    notes: String,
    history: History,
    cycles: CycleDetector,
    failed_proof: Option<Expectation>,
    pub pause: Option<Pause>,
}

/// Why an objective has ended in a way that it can go on from.
#[derive(Clone, PartialEq)]
pub enum Pause {
    Budget,
    Question(String),
}

/// A step of the agent either ends the run or is added to the history.
type TurnEnd = ControlFlow<Ending, Box<PastStep>>;

fn add(step: PastStep) -> TurnEnd {
    Continue(Box::new(step))
}

fn fail(report: impl Into<String>) -> TurnEnd {
    Break(Ending::new(RunStatus::Failed, report))
}

impl<'a> Agent<'a> {
    /// Works toward an objective from the page as it is. A flow's free-form step is an objective too.
    pub async fn run(executor: &'a mut Executor, objective: &str) -> Result<Ending, RunError> {
        Agent::start(executor, objective, &[]).await?.work().await
    }

    /// Takes turns until the objective is met or cannot be.
    pub async fn work(&mut self) -> Result<Ending, RunError> {
        let env = self.env.clone();
        let status = |passed| if passed { StepStatus::Passed } else { StepStatus::Failed };
        loop {
            let end = match self.take_pending().await? {
                Some(end) => end,
                None => self.turn().await?,
            };
            match end {
                Continue(step) => {
                    env.log.end_step(status(!step.failed), &step.result);
                    self.memory.history.push(*step);
                    self.note_late_failure();
                }
                Break(ending) => {
                    env.log.end_step(status(ending.status == RunStatus::Passed), &ending.summary);
                    return Ok(ending);
                }
            }
            let report = match self.memory.history.two_failures() {
                None if env.control.is_cancelled() => Some("The call was cancelled".into()),
                None => self.out_of_time_or_tokens().await,
                report => report,
            };
            if let Some(report) = report {
                return Ok(Ending::new(RunStatus::Failed, report));
            }
        }
    }

    async fn turn(&mut self) -> Result<TurnEnd, RunError> {
        self.env.log.start_step("choose the next step");
        let (view, turn) = match self.ask_model().await? {
            Ok(reply) => reply,
            Err(end) => return Ok(end),
        };
        self.take_review(&turn);
        self.memory.history.start_turn();
        if let Some(report) = self.memory.history.two_failures() {
            return Ok(fail(report));
        }
        if !matches!(turn.choice, Decision::Done(_) | Decision::GiveUp(_))
            && let Some(report) = self.out_of_steps().await
        {
            return Ok(fail(report));
        }
        match &turn.choice {
            Decision::Done(answer) => self.finish(answer, &turn).await,
            Decision::GiveUp(why) => {
                self.announce("give up", &turn);
                Ok(fail(format!("The model gave up: {why}")))
            }
            Decision::Ask(question) => Ok(self.ask_user(question, &turn).await),
            Decision::Steps(steps) => self.take_first(&steps.clone(), Reply { turn, view }).await,
            Decision::Wait => Ok(fail("The page was still loading when the wait ran out, as the model saw it")),
        }
    }

    fn new(executor: &'a mut Executor, memory: Memory) -> Self {
        let (env, names) = (executor.env.clone(), usable_names(executor));
        let (wishes, allowance) = Default::default();
        let mut agent = Agent { executor, env, memory, wishes, names, allowance, always_moving: vec![], pending: None };
        agent.renew_budgets();
        agent
    }

    pub fn with_wishes(self, wishes: Wishes) -> Self {
        Agent { wishes, ..self }
    }

    /// Goes on with an objective that has paused, with new budgets. `answer` is for the question that it paused at.
    pub fn resume(executor: &'a mut Executor, memory: Memory, answer: Option<&str>) -> Self {
        let mut agent = Agent::new(executor, memory);
        let question =
            if let Some(Pause::Question(question)) = agent.memory.pause.take() { question } else { String::new() };
        if let Some(answer) = answer {
            let step = agent.take_answer(&question, answer);
            agent.memory.history.push(step);
        }
        agent
    }

    pub fn into_memory(self) -> Memory {
        self.memory
    }

    /// Takes the secrets out of the objective, and trusts the start page and the sites that the objective names.
    pub async fn start(executor: &'a mut Executor, objective: &str, earlier: &[String]) -> Result<Self, RunError> {
        executor.model.connect()?;
        let (start, secrets) = (executor.reader.status().await?, executor.env.secrets.clone());
        secrets.note_public_text(&start.url);
        let written = executor.vars.extract_secrets(objective);
        let objective = executor.vars.fill_for_model(&written);
        secrets.note_sent_to_model(&objective);
        executor.guards.trust_start(&start.url, &objective);
        // The start address may have redirected to a sign-in service.
        secrets.allow_site(&secrets.reveal(&start.url));
        secrets.allow_sites_in(&written);
        // Stored history may spell out a password.
        let earlier = latest(earlier).iter().map(|run| words::clip(&language::without_secrets(run), 600)).collect();
        Ok(Agent::new(executor, Memory { objective, earlier, ..Memory::default() }))
    }

    /// Takes the model's plan and notes, and its verdict on the last step.
    fn take_review(&mut self, turn: &Turn) {
        if !turn.plan.is_empty() && turn.plan != self.memory.plan {
            self.memory.plan.clone_from(&turn.plan);
            self.env.log.add(Event::Planned { plan: turn.plan.clone() });
        }
        if let Some(notes) = &turn.notes {
            self.memory.notes.clone_from(notes);
        }
        if let Some(verdict) = turn.verdict.clone().and_then(|verdict| self.memory.history.review(verdict)) {
            if let (CheckResult::Fail, Some(step)) = (verdict.ruling, self.memory.history.last_step()) {
                let explanation = format!("as the model saw it: {}", verdict.explanation);
                self.env.log.add(Event::StepOverturned { step, explanation, findings: vec![] });
            }
            self.env.log.add(Event::Reviewed { verdict });
        }
        self.executor.guards.guard_repeats_of(self.memory.history.take_repeat_risks());
    }

    async fn ask_user(&mut self, question: &str, turn: &Turn) -> TurnEnd {
        self.announce(&ask_sentence(question), turn);
        let started = self.env.now();
        let Answer::Text { text } = self.env.ask_user(QuestionKind::ModelQuestion, question.to_owned()).await else {
            self.memory.pause = Some(Pause::Question(question.to_owned()));
            return fail(format!("The model needs an answer, and got none. Put it in the objective: {question}"));
        };
        self.allowance.started += self.env.now().saturating_sub(started);
        add(self.take_answer(question, &text))
    }

    fn take_answer(&mut self, question: &str, text: &str) -> PastStep {
        let text = self.executor.vars.extract_secrets_from_answer(question, text);
        self.names = usable_names(self.executor);
        if !self.executor.guards.for_caller {
            self.executor.guards.trust_sites_in(&text);
        }
        self.env.secrets.allow_sites_in(&text);
        self.memory.answers.push(format!("To step {}: {}", self.memory.history.len() + 1, words::clip(&text, 2000)));
        PastStep { sentence: ask_sentence(question), result: "the user answered".into(), ..PastStep::default() }
    }

    fn announce(&self, sentence: &str, turn: &Turn) {
        let (reason, expects) = (turn.reason.clone(), turn.expects.clone());
        self.env.log.add(Event::Chosen { sentence: sentence.to_owned(), reason, expects });
    }

    fn situation<'s>(&'s self, history: &'s [String], page: &'s str) -> Situation<'s> {
        let (Memory { objective, earlier, answers, plan, notes, .. }, names) = (&self.memory, &self.names);
        Situation {
            objective,
            answers: latest(answers),
            names,
            wishes: &self.wishes.lines,
            earlier,
            plan,
            notes,
            history,
            page,
        }
    }

    fn note_late_failure(&mut self) {
        if let Some(late) = self.executor.actions.late_failure.take() {
            self.memory.history.fail_late(&late);
        }
    }
}

fn ask_sentence(question: &str) -> String {
    format!("ask {}", words::quoted(question, 160))
}

fn usable_names(executor: &Executor) -> Vec<String> {
    let secrets = &executor.env.secrets;
    let secret_names = secrets.names().into_iter().map(|name| format!("the secret {{{{{name}}}}}"));
    let files = executor.files.iter().map(|file| format!("the file {}", words::quoted(&file.path, 300)));
    let vars = executor.vars.iter().filter(|(name, _)| !secrets.knows(name)).take(20);
    secret_names.chain(files).chain(vars.map(|(name, _)| format!("the variable {{{{{name}}}}}"))).collect()
}

fn latest(all: &[String]) -> &[String] {
    &all[all.len().saturating_sub(REMEMBERED)..]
}
