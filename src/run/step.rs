//! The one step function: approach, clear with the guards, send once, confirm, and retry only what left no trace.

use super::act::Sent;
use super::approach::{Halt, Ready};
use super::confirm::{Confirmed, Shortfall};
use super::{Answer, Doing, Done, Event, Fault, Matter, Moment, Obstacle, Plan, Run, StepStatus};
use crate::Millis;
use crate::language::{Action, HIDDEN_TEXT, Target};
use crate::page::{DialogAnswer, Element, Field, Input, Pulse, UiState, words};
use crate::verify::expectation::foresees;
use crate::verify::{Outcome, Receipt};

const DEFAULT_RETRIES: u32 = 2;
/// A hit test that is older than this is done again.
const FRESH_AIM: Millis = 250;

/// What the last action has left for the steps after it.
#[derive(Default)]
pub(super) struct Trail {
    /// The pulse from just before it.
    pub before: Option<Pulse>,
    /// Its errors that a step has already answered for.
    pub told_errors: Vec<String>,
    /// How many of its dialogs that were answered in advance have had their step.
    pub told_dialogs: usize,
    /// An answer for a dialog that the next action opens.
    pub armed: Option<DialogAnswer>,
    /// The files that the run has downloaded.
    pub downloads: Vec<String>,
}

/// How one attempt ended.
enum Attempt {
    Halted(Box<Halt>),
    /// The attempt before it has shown a trace after all, so nothing was sent.
    Superfluous,
    Made(Box<(Sent, Confirmed)>),
}

impl Run {
    /// Settles, finds the target, asks the guards, acts once, takes the receipt and verifies. Variables are filled in.
    pub async fn step(&mut self, plan: &Plan) -> Result<Done, Fault> {
        let filled = self.filled(plan);
        let sentence = match &plan.doing {
            Doing::Action(action) => action.shown(),
            _ => "the caller's action".into(),
        };
        let (done, pulse) = match &filled.doing {
            Doing::Nothing => self.confirm(&filled, None).await?.into_done(),
            Doing::Action(Action::AnswerDialog(answer)) if self.must_arm(plan).await? => self.arm(answer).await?,
            _ => self.attempts(filled, &sentence).await?,
        };
        if let Some(receipt) = &done.receipt {
            self.log(Event::Receipt { receipt: Box::new(receipt.clone()) });
        }
        for verdict in &done.verdicts {
            self.log(Event::Verdict { verdict: verdict.clone() });
        }
        self.illustrate(Moment::After, None, &pulse).await;
        self.keep_after(plan, &done, &pulse).await?;
        Ok(done)
    }

    fn filled(&self, plan: &Plan) -> Plan {
        let fill = |text: &str| self.fill(text);
        let doing = match plan.doing.clone() {
            Doing::Action(action) => Doing::Action(action.map_text(&fill)),
            other => other,
        };
        let expect = plan.expect.iter().map(|expectation| expectation.clone().map_text(&fill)).collect();
        let next_answer = plan.next_answer.clone().map(|a| DialogAnswer { text: a.text.as_deref().map(fill), ..a });
        Plan { doing, expect, next_answer, ..plan.clone() }.veiled(&self.guards.vault)
    }

    async fn attempts(&mut self, mut plan: Plan, sentence: &str) -> Result<(Done, Pulse), Fault> {
        let started = self.now();
        let mut may_heal = self.options.heal && plan.patient && !plan.optional;
        let mut earlier: Option<Box<(Sent, Confirmed)>> = None;
        let mut retries = 0;
        loop {
            match (self.attempt(&plan, sentence, earlier.as_ref().map(|made| &made.1)).await?, earlier.take()) {
                (Attempt::Made(made), _) => {
                    let (sent, confirmed) = &*made;
                    if retries >= plan.retries.unwrap_or(DEFAULT_RETRIES) || !self.may_retry(&plan, sent, confirmed) {
                        return Ok(self.with_effort(made.1, retries, started).into_done());
                    }
                    self.log(Event::Warning { text: format!("trying again: {}", confirmed.done.explanation) });
                    (earlier, retries) = (Some(made), retries + 1);
                }
                // What was sent before may have worked late, so it is verified and not sent again.
                (_, Some(made)) => {
                    let confirmed = self.confirm(&plan, Some(&made.0)).await?;
                    return Ok(self.with_effort(confirmed, retries - 1, started).into_done());
                }
                (Attempt::Halted(halt), None) => {
                    if let (Doing::Action(action), Outcome::NotFound) = (&plan.doing, halt.obstacle.outcome)
                        && std::mem::take(&mut may_heal)
                        && let Some(healed) = self.heal(action).await?
                    {
                        plan.doing = Doing::Action(healed);
                        continue;
                    }
                    return Ok(self.halted(&plan, *halt, started));
                }
                (Attempt::Superfluous, None) => unreachable!("only a retry can be superfluous"),
            }
        }
    }

    async fn attempt(&mut self, plan: &Plan, sentence: &str, earlier: Option<&Confirmed>) -> Result<Attempt, Fault> {
        let action = if let Doing::Action(action) = &plan.doing { Some(action) } else { None };
        let mut started = self.now();
        let mut cleared: Option<Vec<Element>> = None;
        loop {
            let ready = match self.approach(plan, action, started).await? {
                Ok(ready) => ready,
                Err(halt) => return Ok(Attempt::Halted(Box::new(halt))),
            };
            let halt = |obstacle, ready: Ready| Ok(Attempt::Halted(Box::new(Halt { obstacle, pulse: ready.pulse })));
            let sentence = &for_field(sentence, plan, &ready);
            if earlier.is_some_and(|earlier| self.has_late_trace(earlier, &ready.pulse)) {
                return Ok(Attempt::Superfluous);
            }
            if let Some(obstacle) = self.late_error(plan, &ready.pulse) {
                return halt(obstacle, ready);
            }
            if !cleared.as_ref().is_some_and(|cleared| are_the_same(cleared, &ready.targets)) {
                let aimed = self.now();
                if let Some(reason) = self.clear(plan, action, sentence, &ready).await? {
                    return halt(Obstacle::new(Outcome::Refused, reason), ready);
                }
                let (first, took) = (cleared.replace(ready.targets.clone()).is_none(), self.now() - aimed);
                // A page that redraws its target all the time would otherwise never be acted on.
                if took > FRESH_AIM && (first || self.options.attended) {
                    started += took;
                    continue;
                }
            }
            match self.send(plan, sentence, &ready).await? {
                Ok(sent) => {
                    let confirmed = self.confirm(plan, Some(&sent)).await?;
                    return Ok(Attempt::Made(Box::new((sent, confirmed))));
                }
                Err(unsent) if unsent.passing && self.now() < started + plan.timeout => self.poll_gap(started).await,
                Err(unsent) => return halt(unsent.obstacle, ready),
            }
        }
    }

    /// All that comes between finding the target and sending. The text is a refusal.
    async fn clear(
        &mut self,
        plan: &Plan,
        action: Option<&Action>,
        sentence: &str,
        ready: &Ready,
    ) -> Result<Option<String>, Fault> {
        let target = ready.targets.first();
        if plan.patient {
            self.log(Event::Looked { url: ready.pulse.url.clone(), state: UiState::of(&ready.pulse) });
        }
        if self.options.pictures {
            // Aiming may have scrolled it.
            let now = match target {
                Some(target) => self.element(crate::page::Scope::Element { id: target.id.clone() }).await?,
                None => None,
            };
            self.illustrate(Moment::Before, now.map(|element| element.rect), &ready.pulse).await;
        }
        self.honour_pause().await;
        if self.options.step_by_step {
            let on = target.map(|target| format!(" ({})", target.label())).unwrap_or_default();
            if self.ask(Matter::NextAction, format!("{sentence}{on}")).await == Answer::No {
                return Ok(Some("the user declined this action".into()));
            }
        }
        let Some(action) = action else { return Ok(None) };
        if let Some(refusal) = self.refusal(action, target, plan.author, &ready.pulse).await? {
            return Ok(Some(refusal));
        }
        self.keep_before(action, &ready.targets, &ready.pulse).await?;
        Ok(None)
    }

    /// An error that the step before brought about, too late to fail of it.
    fn late_error(&self, plan: &Plan, pulse: &Pulse) -> Option<Obstacle> {
        let answers_dialog = matches!(plan.doing, Doing::Action(Action::AnswerDialog(_)));
        let errors = self.untold(&Receipt::between(self.trail.before.as_ref()?, pulse).errors);
        (plan.patient && !answers_dialog && !errors.is_empty() && !foresees(&plan.expect, &errors)).then(|| {
            Obstacle::new(
                Outcome::Blocked,
                format!("after the step before, the page showed an error: {}", errors.join("; ")),
            )
        })
    }

    pub(super) fn untold(&self, errors: &[String]) -> Vec<String> {
        errors.iter().filter(|error| !self.trail.told_errors.contains(error)).cloned().collect()
    }

    fn may_retry(&self, plan: &Plan, sent: &Sent, confirmed: &Confirmed) -> bool {
        let (Some(receipt), true) = (&confirmed.done.receipt, plan.patient && sent.doubt.is_none()) else {
            return false;
        };
        let doubtful = match &plan.doing {
            Doing::Action(action) => {
                matches!(action.target(), Some(Target::Point(_))) || self.could_harm(action, sent.target.as_ref())
            }
            _ => true,
        };
        let allowed = plan.retries.is_some() || !(doubtful || confirmed.pulse.open_socket);
        match confirmed.shortfall {
            // A terminal adds the keys to those that it has, where a field has its content replaced.
            Some(Shortfall::ReadBack) if sent.target.as_ref().is_some_and(|field| field.catches_keys) => {
                allowed && !receipt.left_trace
            }
            Some(Shortfall::ReadBack) => allowed && !has_sent_anything(&confirmed.pulse),
            Some(Shortfall::Unmet) => allowed && !receipt.left_trace && !sent.is_read_back(plan),
            Some(Shortfall::Final) | None => false,
        }
    }

    fn has_late_trace(&self, earlier: &Confirmed, pulse: &Pulse) -> bool {
        match (earlier.shortfall, &self.trail.before) {
            (Some(Shortfall::Unmet), Some(before)) => Receipt::between(before, pulse).left_trace,
            _ => has_sent_anything(pulse),
        }
    }

    fn with_effort(&self, mut confirmed: Confirmed, retries: u32, started: Millis) -> Confirmed {
        if confirmed.done.status == StepStatus::Failed && retries > 0 {
            let effort = format!("; {} attempts in {}", retries + 1, words::duration(self.now() - started));
            confirmed.done.explanation.push_str(&effort);
        }
        confirmed
    }

    fn halted(&self, plan: &Plan, Halt { obstacle, pulse }: Halt, started: Millis) -> (Done, Pulse) {
        let waited = self.now() - started;
        // No later step may be left to notice it.
        let obstacle = self.late_error(plan, &pulse).filter(|_| plan.optional).unwrap_or(obstacle);
        let skipped = plan.optional && obstacle.outcome == Outcome::NotFound;
        let mut explanation = obstacle.reason.clone();
        if let Some(error) = UiState::of(&pulse).error_message.filter(|error| !explanation.contains(error.as_str())) {
            explanation.push_str(&format!("; the page shows an error: {}", words::clip(&error, 200)));
        }
        if waited >= plan.timeout {
            explanation.push_str(&format!(" (waited {})", words::duration(waited)));
        }
        let status = if skipped { StepStatus::Skipped } else { StepStatus::Failed };
        let receipt = Receipt { waited, ..Receipt::unsent(obstacle.outcome, obstacle.reason, &pulse) };
        (Done { status, explanation, receipt: Some(receipt), ..Done::default() }, pulse)
    }

    /// Whether a dialog has taken the armed answer, and is still to have its step.
    pub(super) fn answered_in_advance(&self, pulse: &Pulse) -> bool {
        pulse.changes.dialogs.iter().filter(|dialog| dialog.armed).count() > self.trail.told_dialogs
    }

    /// With page input no dialog stays open, so outside a flow an answer is for the next try.
    async fn must_arm(&self, plan: &Plan) -> Result<bool, Fault> {
        Ok(!plan.patient && self.ports.tab.input() == Input::Page && self.ports.tab.pulse().await?.dialog.is_none())
    }

    async fn arm(&mut self, answer: &DialogAnswer) -> Result<(Done, Pulse), Fault> {
        let pulse = self.ports.tab.pulse().await?;
        self.trail.armed = Some(answer.clone());
        let explanation = "the answer is armed for a dialog that the next action opens".to_owned();
        let receipt = Receipt::unsent(Outcome::NoChange, explanation.clone(), &pulse);
        Ok((Done { status: StepStatus::Passed, explanation, receipt: Some(receipt), ..Done::default() }, pulse))
    }
}

/// A sentence that aims by a hint or a point does not say that its field takes a password.
fn for_field(sentence: &str, plan: &Plan, ready: &Ready) -> String {
    match (&plan.doing, ready.targets.first().and_then(|target| target.field)) {
        (
            Doing::Action(Action::Type { into: into @ (Target::Hint(_) | Target::Point(_)), .. }),
            Some(Field::Password),
        ) => Action::Type { text: HIDDEN_TEXT.to_owned(), into: into.clone() }.to_string(),
        _ => sentence.to_owned(),
    }
}

fn are_the_same(these: &[Element], those: &[Element]) -> bool {
    these
        .iter()
        .map(|element| (&element.id, &element.name))
        .eq(those.iter().map(|element| (&element.id, &element.name)))
}

fn has_sent_anything(pulse: &Pulse) -> bool {
    pulse.own_requests().next().is_some()
}
