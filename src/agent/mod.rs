//! The agent: the model chooses each action, and the step function carries it out.

mod cycle;
mod history;
mod look;
mod propose;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
pub(super) mod trial;

use cycle::Rounds;
use history::{History, Taken};
use look::View;
pub use propose::Proposal;

use super::{Author, Doing, Fault, Plan, Run};
use crate::Millis;
use crate::guard::{self, Budget};
use crate::language::{self, Action, Description, Expectation, Target};
use crate::llm::prompt::{self, Situation};
use crate::llm::reply::{Decision, Turn};
use crate::locate::Use;
use crate::log::{Answer, Ending, Event, QuestionKind, RunStatus, StepStatus};
use crate::page::{ElementId, ElementQuery, State, words};
use crate::verify::{Outcome, Ruling, Verdict};

/// How many earlier runs, and how many of the user's answers, the model is reminded of.
const REMEMBERED: usize = 3;

/// One objective under way.
#[derive(Default)]
struct Pursuit {
    objective: String,
    earlier: Vec<String>,
    names: Vec<String>,
    answers: Vec<String>,
    notes: String,
    history: History,
    rounds: Rounds,
    started: Millis,
    /// Time spent waiting for the user, which no budget counts.
    idle: Millis,
    tokens_before: u64,
    /// Elements that never stop moving.
    restless: Vec<ElementId>,
}

/// How a turn ended.
enum Next {
    Took(Box<Taken>),
    End(Ending),
}

impl Next {
    fn took(taken: Taken) -> Self {
        Next::Took(Box::new(taken))
    }
}

/// Whom a step's sentence is for.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    User,
    Model,
}

impl Pursuit {
    fn situation<'a>(&'a self, history: &'a [String], page: &'a str) -> Situation<'a> {
        let Pursuit { objective, earlier, names, answers, notes, .. } = self;
        Situation { objective, answers: latest(answers), names, earlier, notes, history, page }
    }
}

impl Run {
    /// Pursues an objective from the page as it is. It serves a flow's small objectives too.
    pub async fn pursue(&mut self, objective: &str, earlier: &[String]) -> Result<Ending, Fault> {
        self.model()?;
        let start = self.ports.tab.page_status().await?;
        let secrets = self.guards.secrets.clone();
        secrets.said_openly(&start.url);
        let written = self.lift(objective);
        let objective = self.fill_openly(&written);
        secrets.told(&objective);
        // The history of an older version may spell out a password.
        let earlier = latest(earlier).iter().map(|run| words::clip(&language::without_secrets(run), 600)).collect();
        self.guards.set_out(&start.url, &objective);
        // The start address may have led to a sign-in service.
        secrets.welcome(&secrets.reveal(&start.url));
        secrets.welcome_sites_in(&written);
        let mut pursuit = Pursuit {
            objective,
            earlier,
            names: self.usable_names(),
            started: self.now(),
            tokens_before: self.counsel.tokens,
            ..Pursuit::default()
        };
        loop {
            self.start_step("choose the next step");
            match self.turn(&mut pursuit).await? {
                Next::Took(taken) => {
                    self.end_step(if taken.failed { StepStatus::Failed } else { StepStatus::Passed }, &taken.result);
                    pursuit.history.push(*taken);
                    self.note_late_failure(&mut pursuit);
                }
                Next::End(ending) => {
                    let passed = ending.status == RunStatus::Passed;
                    self.end_step(if passed { StepStatus::Passed } else { StepStatus::Failed }, &ending.summary);
                    return Ok(ending);
                }
            }
            if let Some(report) = pursuit.history.two_failures().or_else(|| self.overspent(&pursuit)) {
                return Ok(Ending::new(RunStatus::Failed, report));
            }
        }
    }

    fn usable_names(&self) -> Vec<String> {
        let secrets = &self.guards.secrets;
        let secret_names = secrets.names().into_iter().map(|name| format!("the secret {{{{{name}}}}}"));
        let files = self.options.files.iter().map(|file| format!("the file {}", words::quoted(&file.path, 300)));
        let vars = self.vars.keys().filter(|name| !secrets.knows(name)).take(20);
        secret_names.chain(files).chain(vars.map(|name| format!("the variable {{{{{name}}}}}"))).collect()
    }

    async fn turn(&mut self, pursuit: &mut Pursuit) -> Result<Next, Fault> {
        let (view, turn) = match self.decide(pursuit).await? {
            Ok(decided) => decided,
            Err(next) => return Ok(next),
        };
        if let Some(notes) = &turn.notes {
            pursuit.notes.clone_from(notes);
        }
        if let Some(verdict) = turn.verdict.clone().and_then(|verdict| pursuit.history.review(verdict)) {
            if let (Ruling::Fail, Some(step)) = (verdict.ruling, pursuit.history.last_step()) {
                let explanation = format!("as the model saw it: {}", verdict.explanation);
                self.log(Event::StepOverturned { step, explanation, findings: vec![] });
            }
            self.log(Event::Reviewed { verdict });
        }
        self.guards.doubts.extend(pursuit.history.new_doubts());
        if let Some(report) = pursuit.history.two_failures() {
            return Ok(failure(report));
        }

        let Budget { steps, .. } = self.options.budget;
        match &turn.choice {
            Decision::Done(answer) => self.finish(answer, &turn, pursuit).await,
            Decision::GiveUp(why) => {
                self.announce("give up", &turn);
                Ok(failure(format!("The model gave up: {why}")))
            }
            _ if pursuit.history.len() >= steps as usize => {
                Ok(failure(format!("The budget of {steps} steps is spent, and the objective is not met yet")))
            }
            Decision::Ask(question) => Ok(self.ask_user(question, &turn, pursuit).await),
            Decision::Check(expectation) => {
                let sentence = format!("expect {expectation}");
                self.announce(&sentence, &turn);
                let done = self.step(&self.plan(Doing::Nothing, vec![expectation.clone()], &turn)).await?;
                Ok(Next::took(Taken::step(sentence, &done)))
            }
            Decision::Act(action) => self.act_on(action.clone(), &turn, &view, pursuit).await,
            Decision::Wait => {
                Ok(failure("The page was still loading when the wait ran out, as the model saw it".into()))
            }
        }
    }

    async fn act_on(
        &mut self,
        mut action: Action,
        turn: &Turn,
        view: &View,
        pursuit: &mut Pursuit,
    ) -> Result<Next, Fault> {
        let reminder = self.spell(&action, view, Reader::Model).await?;
        self.to_page_points(&mut action, view).await?;
        let sentence = self.spell(&action, view, Reader::User).await?;
        self.announce(&sentence, turn);
        if self.comes_round(&action, view, &mut pursuit.rounds).await? {
            return Ok(failure(format!(
                "Stopped going round in a cycle: the page looked the same twice before at {sentence}"
            )));
        }

        // The model's guess at what will follow is its own to judge. Only a wanted error changes what passes.
        let wanted_error = turn.expects.as_deref().and_then(|expects| language::parse_expectation(expects).ok());
        let expect = wanted_error.into_iter().filter(|wanted| *wanted == Expectation::State(State::Error)).collect();
        let edits = matches!(
            action,
            Action::Type { .. } | Action::Select { .. } | Action::Check(_) | Action::Uncheck(_) | Action::Upload { .. }
        );
        let reads = matches!(action, Action::Read { .. });
        let only_looks = guard::only_looks(&action);
        let plan = self.plan(Doing::Action(action), expect, turn);

        let started = self.now();
        let done = self.step(&plan).await?;
        // A step waits on the page before and after its action. Any longer, and it was paused or had asked.
        pursuit.idle += self.now().saturating_sub(started).saturating_sub(plan.timeout.saturating_mul(2));

        let mut taken = Taken::step(sentence, &done);
        taken.reminder = Some(reminder);
        taken.step = self.steps_started.get().checked_sub(1);
        taken.gesture = self.guards.last_gesture();
        taken.leaves_undone &= !only_looks;
        taken.expects.clone_from(&turn.expects);
        if let Some(receipt) = &done.receipt {
            taken.reading = receipt.value.clone().filter(|_| reads);
            taken.doubt = self.doubt(receipt).await?.filter(|_| !only_looks);
            self.guards.seemed_dead |=
                taken.leaves_undone && receipt.outcome == Outcome::NoChange && !receipt.left_trace;
            if edits && !taken.failed && receipt.outcome == Outcome::Changed {
                self.guards.doubts.retain(|doubt| !doubt.turned_down);
            }
        }
        Ok(Next::took(taken))
    }

    async fn finish(&mut self, answer: &str, turn: &Turn, pursuit: &mut Pursuit) -> Result<Next, Fault> {
        self.announce("finish", turn);
        let view = match self.final_view(pursuit).await? {
            Ok(view) => view,
            Err(next) => return Ok(next),
        };
        if let Some(undone) = pursuit.history.undone() {
            let why = format!("the model said it was done, but {undone}. {answer}");
            return Ok(Next::took(Taken::failure("finish", why.trim_end())));
        }
        let history = pursuit.history.for_final_check();
        let check = prompt::final_check(&pursuit.situation(&history, &view.page), answer, view.image.as_ref());
        let verdict = self.rule("the final screen meets the objective", &check).await?;
        self.log(Event::Verdict { verdict: verdict.clone() });
        let Verdict { ruling, explanation, .. } = verdict;
        Ok(match (ruling, answer) {
            (Ruling::Pass, "") => Next::End(Ending::new(RunStatus::Passed, explanation)),
            (Ruling::Pass, answer) => Next::End(Ending::new(RunStatus::Passed, answer)),
            _ => Next::took(Taken::failure("finish", &format!("the final check did not agree: {explanation}"))),
        })
    }

    async fn ask_user(&mut self, question: &str, turn: &Turn, pursuit: &mut Pursuit) -> Next {
        let sentence = format!("ask {}", words::quoted(question, 160));
        self.announce(&sentence, turn);
        let started = self.now();
        let Answer::Text { text } = self.ask(QuestionKind::ModelQuestion, question.to_owned()).await else {
            return failure(format!("The model needs an answer, and got none. Put it in the objective: {question}"));
        };
        pursuit.idle += self.now().saturating_sub(started);
        let text = self.lift_answer(question, &text);
        pursuit.names = self.usable_names();
        self.guards.trust_sites_in(&text);
        self.guards.secrets.welcome_sites_in(&text);
        pursuit.answers.push(format!("To step {}: {}", pursuit.history.len() + 1, words::clip(&text, 2000)));
        Next::took(Taken { sentence, result: "the user answered".into(), ..Taken::default() })
    }

    fn plan(&self, doing: Doing, expect: Vec<Expectation>, turn: &Turn) -> Plan {
        Plan {
            expect,
            timeout: self.timeout(),
            ignore: self.trail.ignored().to_vec(),
            ..Plan::new(doing, Author::Model { risky: turn.risky })
        }
    }

    fn announce(&self, sentence: &str, turn: &Turn) {
        self.log(Event::Chosen {
            sentence: sentence.to_owned(),
            reason: turn.reason.clone(),
            expects: turn.expects.clone(),
        });
    }

    /// The sentence with names in place of hints, which mean nothing to a reader or on a later page.
    async fn spell(&self, action: &Action, view: &View, reader: Reader) -> Result<String, Fault> {
        let mut named = action.clone();
        if let Action::Type { text, into } = &mut named
            && !language::is_only_placeholders(text)
        {
            let field = self.find(into, Use::Type).await?.ok();
            let may_be_misnamed = field.is_none() && self.ports.tab.page_status().await?.password_fields > 0;
            if self.note_typed(action, field.as_ref(), Author::Model { risky: false }) || may_be_misnamed {
                *text = language::HIDDEN_TEXT.to_owned();
            }
        }
        for target in named.parts_mut().0 {
            let Target::Hint(hint) = &*target else { continue };
            let listed = view.observation.elements.iter().find(|listed| listed.hint.eq_ignore_ascii_case(hint));
            let (role, name, near) = match listed {
                Some(listed) => (listed.role.clone(), listed.name.clone(), listed.near.clone()),
                // A hint outlives its element's time in view.
                None => match self.seek(target, Use::Click).await? {
                    Ok(element) => {
                        (element.role.chars().filter(char::is_ascii_alphabetic).collect(), element.name, None)
                    }
                    Err(_) => continue,
                },
            };
            let name = Some(words::clip(&name, 80)).filter(|name| !name.is_empty());
            // Only its hint tells the model which of the nameless it took.
            if name.is_some() || reader == Reader::User {
                *target = Target::Described(Description { role: Some(role), name, near, ..Description::default() });
            }
        }
        Ok(named.shown())
    }

    /// The model gives points in the pixels of the image that it saw.
    async fn to_page_points(&self, action: &mut Action, view: &View) -> Result<(), Fault> {
        for target in action.parts_mut().0 {
            if let (Target::Point(point), Some(image)) = (target, &view.image) {
                let scale =
                    self.ports.tab.query(&ElementQuery::Focused).await?.viewport.width / f64::from(image.width.max(1));
                (point.x, point.y) = ((point.x * scale).round(), (point.y * scale).round());
            }
        }
        Ok(())
    }

    fn overspent(&self, pursuit: &Pursuit) -> Option<String> {
        let Budget { millis, tokens, .. } = self.options.budget;
        let spent = if self.counsel.tokens - pursuit.tokens_before >= tokens {
            format!("{tokens} tokens")
        } else if self.now().saturating_sub(pursuit.started + pursuit.idle) >= millis {
            words::duration(millis)
        } else {
            return None;
        };
        Some(format!("The budget of {spent} is spent, and the objective is not met yet"))
    }
}

fn failure(report: String) -> Next {
    Next::End(Ending::new(RunStatus::Failed, report))
}

fn latest(all: &[String]) -> &[String] {
    &all[all.len().saturating_sub(REMEMBERED)..]
}
