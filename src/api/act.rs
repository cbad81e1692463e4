//! One action for an outside caller, and a receipt that holds what is newly on screen.

use serde_json::json;

use super::{Caller, NO_MODEL, Reply, ReplyStatus, data, wording};
use crate::language::{Action, SentenceError, Target, parse_action};
use crate::log::{Event, RunStatus, StepStatus};
use crate::page::{ElementQuery, Observation, PageStatus};
use crate::run::{Author, Doing, Done, Fault, Plan, Run};
use crate::verify::{Outcome, Receipt};

const THIRD_TRY: &str = "this action has failed twice in a row, and the page has not changed since, so it was not sent. \
    Stop, and report what you tried and what happened";

/// The failures in a row of one action on one page.
#[derive(Default)]
pub(super) struct Streak {
    attempt: String,
    failures: u32,
}

impl Run {
    pub(super) async fn act_for(&mut self, sentence: &str, caller: &mut Caller) -> Result<Reply, Fault> {
        if let Some(reply) = self.unknown_variable(sentence) {
            return Ok(reply);
        }
        let done = match parse_action(sentence) {
            Ok(action) => self.try_action(action, &mut caller.streak).await?,
            Err(SentenceError::FreeForm) if self.options.model.is_some() => self.delegate(sentence).await?,
            Err(SentenceError::FreeForm) => {
                return Ok(Reply::error(ReplyStatus::BadCall, format!("this step {NO_MODEL}: {}", wording::ACTIONS)));
            }
            Err(error) => return Ok(Reply::error(ReplyStatus::BadCall, error.to_string())),
        };
        let passed = done.status == StepStatus::Passed;
        // The action has been sent, so its receipt is owed even if the page can no longer be read.
        let now = match self.ports.tab.page_status().await {
            Ok(page) => self.observe(&page).await.ok(),
            Err(_) => None,
        };
        let now = now.unwrap_or_else(|| caller.seen.clone());
        let before = std::mem::replace(&mut caller.seen, now);
        let receipt = done.receipt.unwrap_or_default();
        let news = wording::News::between(&before, &caller.seen);
        let text = wording::receipt(passed, &done.explanation, &receipt, &news);
        let mut json = data(&receipt);
        for (key, value) in [
            ("passed", json!(passed)),
            ("explanation", json!(done.explanation)),
            ("state", data(&caller.seen.state.state)),
            ("blockers", data(&caller.seen.blockers)),
            ("elements", data(&news.elements)),
        ] {
            json[key] = value;
        }
        Ok(Reply::new(passed, text, json))
    }

    pub(super) async fn caller_step(&mut self, action: Action) -> Result<Done, Fault> {
        self.start_action(Some(&action), Event::StepStarted { sentence: action.shown(), name: None, place: None });
        let done =
            self.step(&Plan { timeout: self.timeout(), ..Plan::new(Doing::Action(action), Author::Caller) }).await?;
        self.end_step(done.status, &done.explanation);
        Ok(done)
    }

    async fn try_action(&mut self, action: Action, streak: &mut Streak) -> Result<Done, Fault> {
        if streak.failures >= 2 && self.attempt_now(&action).await? == streak.attempt {
            let receipt =
                Some(Receipt::unsent(Outcome::Refused, THIRD_TRY.into(), &self.ports.tab.page_status().await?));
            self.start_step(&action.hidden());
            self.end_step(StepStatus::Failed, THIRD_TRY);
            return Ok(Done { status: StepStatus::Failed, explanation: THIRD_TRY.into(), receipt, ..Done::default() });
        }
        let done = self.caller_step(action.clone()).await?;
        let earlier = std::mem::take(streak);
        if done.status != StepStatus::Passed
            && let Ok(attempt) = self.attempt_now(&action).await
        {
            *streak = Streak { failures: if attempt == earlier.attempt { earlier.failures + 1 } else { 1 }, attempt };
        }
        Ok(done)
    }

    /// The action, by whatever name its target goes, and the page's controls. Text is left out, since clocks tick.
    async fn attempt_now(&mut self, action: &Action) -> Result<String, Fault> {
        let (page, result) =
            (self.ports.tab.page_status().await?, self.ports.tab.query(&ElementQuery::Viewport).await?);
        // Not `observe`, which would take the caller to have seen what the hints stand for now.
        let observation = Observation::new(&page, &result, &mut self.hints);
        let mut same = action.clone();
        for ((target, wanted), slot) in action.uses().into_iter().zip(same.parts_mut().0) {
            if let Ok(element) = self.seek(target, wanted).await? {
                *slot = Target::named(&element.id);
            }
        }
        let controls: Vec<_> = observation.elements.iter().map(wording::essence).collect();
        Ok(format!("{same} {} {controls:?} {:?}", observation.url, observation.blockers))
    }

    /// A free-form step is a small objective for the model.
    async fn delegate(&mut self, objective: &str) -> Result<Done, Fault> {
        let objective = &self.lift(objective);
        self.start_step(objective);
        let ending = self.pursue(objective, &[]).await?;
        let (status, outcome) = match ending.status {
            RunStatus::Passed => (StepStatus::Passed, Outcome::Changed),
            _ => (StepStatus::Failed, Outcome::Unknown),
        };
        self.end_step(status, &ending.summary);
        let PageStatus { url, title, .. } = self.ports.tab.page_status().await?;
        let receipt = Some(Receipt { outcome, url, title, left_trace: true, ..Receipt::default() });
        Ok(Done { status, explanation: ending.summary, receipt, ..Done::default() })
    }
}
