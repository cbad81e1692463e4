//! The agent: the model chooses each action, and the executor carries it out.

mod act;
mod batch;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod batch_tests;
mod cycle;
mod history;
mod propose;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod view;

use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use act::Reply;
pub use batch::{Batch, Dropped, Next};
use cycle::CycleDetector;
use history::{History, PastStep};
pub use propose::Proposal;

use crate::Millis;
use crate::guard::Budget;
use crate::language::{self, Expectation};
use crate::llm::prompt::{self, Situation};
use crate::llm::reply::{Decision, Turn};
use crate::log::{Answer, Ending, Event, QuestionKind, RunStatus, StepStatus};
use crate::page::{ElementId, words};
use crate::step::{Env, Executor, RunError, StepKind, reads_back};
use crate::verify::{CheckResult, Verdict};

/// How many earlier runs, and how many of the user's answers, the model is reminded of.
const REMEMBERED: usize = 3;

/// One objective under way.
pub struct Agent<'a> {
    executor: &'a mut Executor,
    env: Rc<Env>,
    objective: String,
    /// Summaries of the runs that this one follows up.
    earlier: Vec<String>,
    /// The secrets, files and variables that the model may use.
    names: Vec<String>,
    answers: Vec<String>,
    notes: String,
    history: History,
    cycles: CycleDetector,
    started: Millis,
    /// Time spent waiting for the user, which no budget counts.
    idle: Millis,
    tokens_before: u64,
    /// Elements that never stop moving.
    always_moving: Vec<ElementId>,
    failed_proof: Option<Expectation>,
    /// The steps of the last reply that are still to be taken.
    pending: Option<(Batch, Rc<Reply>)>,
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
    pub async fn run(executor: &'a mut Executor, objective: &str, earlier: &[String]) -> Result<Ending, RunError> {
        let mut agent = Agent::start(executor, objective, earlier).await?;
        let env = agent.env.clone();
        let status = |passed| if passed { StepStatus::Passed } else { StepStatus::Failed };
        loop {
            let end = match agent.take_pending().await? {
                Some(end) => end,
                None => agent.turn().await?,
            };
            match end {
                Continue(step) => {
                    env.log.end_step(status(!step.failed), &step.result);
                    agent.history.push(*step);
                    agent.note_late_failure();
                }
                Break(ending) => {
                    env.log.end_step(status(ending.status == RunStatus::Passed), &ending.summary);
                    return Ok(ending);
                }
            }
            if let Some(report) = agent.history.two_failures().or_else(|| agent.over_budget()) {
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
        self.history.start_turn();
        if let Some(report) = self.history.two_failures() {
            return Ok(fail(report));
        }
        let Budget { steps, .. } = self.env.options.budget;
        match &turn.choice {
            Decision::Done(answer) => self.finish(answer, &turn).await,
            Decision::GiveUp(why) => {
                self.announce("give up", &turn);
                Ok(fail(format!("The model gave up: {why}")))
            }
            _ if self.history.len() >= steps as usize => Ok(fail(budget_spent(&format!("{steps} steps")))),
            Decision::Ask(question) => Ok(self.ask_user(question, &turn).await),
            Decision::Steps(steps) => self.take_first(&steps.clone(), Reply { turn, view }).await,
            Decision::Wait => Ok(fail("The page was still loading when the wait ran out, as the model saw it")),
        }
    }

    fn new(executor: &'a mut Executor, objective: String) -> Self {
        Agent {
            env: executor.env.clone(),
            objective,
            earlier: vec![],
            names: vec![],
            answers: vec![],
            notes: String::new(),
            history: History::default(),
            cycles: CycleDetector::default(),
            started: executor.env.now(),
            idle: 0,
            tokens_before: executor.model.tokens_used,
            always_moving: vec![],
            failed_proof: None,
            pending: None,
            executor,
        }
    }

    /// Takes the secrets out of the objective, and trusts the start page and the sites that the objective names.
    async fn start(executor: &'a mut Executor, objective: &str, earlier: &[String]) -> Result<Self, RunError> {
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
        Ok(Agent { earlier, names: usable_names(executor), ..Agent::new(executor, objective) })
    }

    /// Takes the model's notes, and its verdict on the last step.
    fn take_review(&mut self, turn: &Turn) {
        if let Some(notes) = &turn.notes {
            self.notes.clone_from(notes);
        }
        if let Some(verdict) = turn.verdict.clone().and_then(|verdict| self.history.review(verdict)) {
            if let (CheckResult::Fail, Some(step)) = (verdict.ruling, self.history.last_step()) {
                let explanation = format!("as the model saw it: {}", verdict.explanation);
                self.env.log.add(Event::StepOverturned { step, explanation, findings: vec![] });
            }
            self.env.log.add(Event::Reviewed { verdict });
        }
        self.executor.guards.guard_repeats_of(self.history.take_repeat_risks());
    }

    /// `done` counts only if the history allows it, its proof holds, and a second call to the model agrees with the final screen.
    async fn finish(&mut self, answer: &str, turn: &Turn) -> Result<TurnEnd, RunError> {
        self.announce("finish", turn);
        self.executor.wait_for_last_action().await?;
        let view = match self.view().await? {
            Ok(view) => view,
            Err(end) => return Ok(end),
        };
        if let Some(undone) = self.history.undone() {
            let why = format!("the model said it was done, but {undone}. {answer}");
            return Ok(add(PastStep::failure("finish", why.trim_end())));
        }
        if let Some(why) = self.check_proof(turn).await? {
            return Ok(add(PastStep::failure("finish", &why)));
        }
        let history = self.history.for_final_check();
        let check = prompt::final_check(&self.situation(&history, &view.page), answer, view.image.as_ref());
        let verdict = self.executor.model.verdict("the final screen meets the objective", &check).await?;
        self.env.log.add(Event::Verdict { verdict: verdict.clone() });
        let Verdict { ruling, explanation, .. } = verdict;
        Ok(match (ruling, answer) {
            (CheckResult::Pass, "") => Break(Ending::new(RunStatus::Passed, explanation)),
            (CheckResult::Pass, answer) => Break(Ending::new(RunStatus::Passed, answer)),
            _ => add(PastStep::failure("finish", &format!("the final check did not agree: {explanation}"))),
        })
    }

    /// Why the proof does not allow `done`, if so. Once a proof has failed, a weaker one or none is not enough.
    async fn check_proof(&mut self, turn: &Turn) -> Result<Option<String>, RunError> {
        let is_weaker =
            |failed: &Expectation| turn.proof.is_empty() || reads_back(failed) && !turn.proof.iter().any(reads_back);
        if let Some(failed) = self.failed_proof.as_ref().filter(|failed| is_weaker(failed)) {
            return Ok(Some(format!(
                "the proof {failed} failed before, so done needs a proof of that kind which holds"
            )));
        }
        for expectation in &turn.proof {
            let step = self.step(StepKind::Check, vec![expectation.clone()], turn);
            let result = self.executor.execute(&step).await?;
            if !result.passed() {
                if !self.failed_proof.as_ref().is_some_and(reads_back) {
                    self.failed_proof = Some(expectation.clone());
                }
                return Ok(Some(format!("the proof failed: {}", result.explanation)));
            }
        }
        Ok(None)
    }

    async fn ask_user(&mut self, question: &str, turn: &Turn) -> TurnEnd {
        let sentence = format!("ask {}", words::quoted(question, 160));
        self.announce(&sentence, turn);
        let started = self.env.now();
        let Answer::Text { text } = self.env.ask_user(QuestionKind::ModelQuestion, question.to_owned()).await else {
            return fail(format!("The model needs an answer, and got none. Put it in the objective: {question}"));
        };
        self.idle += self.env.now().saturating_sub(started);
        let text = self.executor.vars.extract_secrets_from_answer(question, &text);
        self.names = usable_names(self.executor);
        self.executor.guards.trust_sites_in(&text);
        self.env.secrets.allow_sites_in(&text);
        self.answers.push(format!("To step {}: {}", self.history.len() + 1, words::clip(&text, 2000)));
        add(PastStep { sentence, result: "the user answered".into(), ..PastStep::default() })
    }

    fn announce(&self, sentence: &str, turn: &Turn) {
        let (reason, expects) = (turn.reason.clone(), turn.expects.clone());
        self.env.log.add(Event::Chosen { sentence: sentence.to_owned(), reason, expects });
    }

    fn situation<'s>(&'s self, history: &'s [String], page: &'s str) -> Situation<'s> {
        let Agent { objective, earlier, names, answers, notes, .. } = self;
        Situation { objective, answers: latest(answers), names, earlier, notes, history, page }
    }

    fn note_late_failure(&mut self) {
        if let Some(late) = self.executor.actions.late_failure.take() {
            self.history.fail_late(&late);
        }
    }

    fn over_budget(&self) -> Option<String> {
        let Budget { millis, tokens, .. } = self.env.options.budget;
        if self.executor.model.tokens_used - self.tokens_before >= tokens {
            return Some(budget_spent(&format!("{tokens} tokens")));
        }
        (self.env.now().saturating_sub(self.started + self.idle) >= millis)
            .then(|| budget_spent(&words::duration(millis)))
    }
}

fn budget_spent(budget: &str) -> String {
    format!("The budget of {budget} is spent, and the objective is not met yet")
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
