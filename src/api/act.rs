//! Takes one or several steps for an outside caller, and replies with the last receipt and what is newly on screen.

use serde_json::json;

use super::session::FailureStreak;
use super::{Session, reply_text};
use crate::agent::{Batch, Dropped, Next};
use crate::flow::Validator;
use crate::language::{Action, PlainStep, Target, is_expectation, parse_action, sentences_of};
use crate::log::{Reply, ReplyStatus, StepStatus};
use crate::page::words::one_line;
use crate::step::{Author, Executor, RunError, StepKind, StepResult};
use crate::verify::Outcome;

const THIRD_TRY: &str = "this action has failed twice in a row, and the page has not changed since, so it was not sent. \
    Stop, and report what you tried and what happened";

impl Session {
    pub(super) async fn act(
        &mut self,
        executor: &mut Executor,
        text: &str,
        validator: &mut Validator,
    ) -> Result<Reply, RunError> {
        let sentences = sentences_of(text);
        if sentences.len() > 1 {
            return match plain_steps(&sentences, validator) {
                Ok(steps) => self.act_several(executor, &steps).await,
                Err(problem) => Ok(Reply::error(ReplyStatus::BadCall, problem)),
            };
        }
        if let Err(problem) = validator.step(Some(text), &[]) {
            return Ok(Reply::error(ReplyStatus::BadCall, problem));
        }
        let result = match parse_action(text) {
            Ok(action) => self.act_unless_stuck(executor, action).await?,
            Err(_) => self.act_free_form(executor, text).await?,
        };
        Ok(self.receipt(executor, result).await)
    }

    /// The call passes only if every step was taken and passed.
    async fn act_several(&mut self, executor: &mut Executor, steps: &[PlainStep]) -> Result<Reply, RunError> {
        let mut batch = Batch::new(&executor.reader, &steps[1..]).await?;
        let (mut step, mut taken) = (steps[0].clone(), Vec::<(String, StepResult)>::new());
        let dropped = loop {
            match self.take(executor, &step, &mut batch).await {
                Ok(result) => taken.push((step.hidden(), result)),
                Err(error) if taken.is_empty() => return Err(error),
                // The caller must still learn of the steps that were done.
                Err(error) => {
                    executor.env.log.interrupt_steps(&error.to_string());
                    let result = StepResult {
                        explanation: error.to_string(),
                        status: StepStatus::Interrupted,
                        ..StepResult::default()
                    };
                    taken.push((step.hidden(), result));
                    break Some(batch.drop_rest("a step failed".into())).filter(|rest| !rest.sentences.is_empty());
                }
            }
            match batch.next(executor).await {
                Ok(Next::Step(next)) => step = next,
                Ok(Next::Finished) => break None,
                Ok(Next::Dropped(dropped)) => break Some(dropped),
                Err(error) => break Some(batch.drop_rest(error.to_string())),
            }
        };
        let last_action = taken.iter().map(|(_, result)| result).rfind(|result| result.receipt.is_some());
        let last = self
            .receipt(executor, last_action.or(taken.last().map(|(_, result)| result)).cloned().unwrap_or_default())
            .await;
        Ok(several_reply(&taken, dropped, last))
    }

    async fn take(
        &mut self,
        executor: &mut Executor,
        step: &PlainStep,
        batch: &mut Batch,
    ) -> Result<StepResult, RunError> {
        let (action, result) = match step {
            PlainStep::Lookup(_) => unreachable!("`plain_steps` refuses a lookup"),
            PlainStep::Action(action) => (Some(action), self.act_unless_stuck(executor, action.clone()).await?),
            PlainStep::Check(check) => {
                (None, executor.execute_logged(StepKind::Check, vec![check.clone()], Author::Caller).await?)
            }
        };
        batch.note(executor, action, &result);
        Ok(result)
    }

    async fn receipt(&mut self, executor: &Executor, result: StepResult) -> Reply {
        // The action has been sent, so its receipt is owed even if the page can no longer be read.
        let now = async { executor.reader.observe(&executor.reader.status().await?).await };
        let now = now.await.unwrap_or_else(|_| self.seen.clone());
        let before = std::mem::replace(&mut self.seen, now);
        let (passed, receipt) = (result.passed(), result.receipt.unwrap_or_default());
        let diff = reply_text::PageDiff::between(&before, &self.seen);
        let mut json = json!(receipt);
        for (key, value) in [
            ("passed", json!(passed)),
            ("explanation", json!(result.explanation)),
            ("state", json!(self.seen.state.state)),
            ("blockers", json!(self.seen.blockers)),
            ("elements", json!(diff.elements)),
        ] {
            json[key] = value;
        }
        let mut text = reply_text::receipt(passed, &result.explanation, &receipt, &diff);
        if let Some(table) = result.collected {
            (text, json["collected"]) = (format!("{text}\n{}", reply_text::rows(&table)), json!(table));
        }
        if let Some(proof) = result.proof {
            (text, json["proof"]) = (format!("{text}\n{proof}"), json!(proof));
        }
        Reply::new(passed, text, json)
    }

    async fn act_unless_stuck(&mut self, executor: &mut Executor, action: Action) -> Result<StepResult, RunError> {
        if self.streak.failures >= 2 && fingerprint(executor, &action).await? == self.streak.fingerprint {
            let page = executor.reader.status().await?;
            executor.env.log.start_step(&action.hidden());
            executor.env.log.end_step(StepStatus::Failed, THIRD_TRY);
            return Ok(StepResult::unsent(StepStatus::Failed, Outcome::Refused, THIRD_TRY, &page));
        }
        let result = executor.execute_logged(StepKind::Action(action.clone()), vec![], Author::Caller).await?;
        let earlier = std::mem::take(&mut self.streak);
        if !result.passed()
            && let Ok(fingerprint) = fingerprint(executor, &action).await
        {
            let failures = if fingerprint == earlier.fingerprint { earlier.failures + 1 } else { 1 };
            self.streak = FailureStreak { failures, fingerprint };
        }
        Ok(result)
    }
}

/// All are checked before any is taken.
fn plain_steps(sentences: &[&str], validator: &mut Validator) -> Result<Vec<PlainStep>, String> {
    let parse = |(sentence, number): (&&str, usize)| {
        let checked = match is_expectation(sentence) {
            true => validator.step(None, &[sentence.to_string()]),
            false => validator.step(Some(sentence), &[]),
        };
        let plain = || {
            let step = PlainStep::parse(sentence).ok().filter(|step| !matches!(step, PlainStep::Lookup(_)));
            step.ok_or_else(|| "only plain steps can be given together; give this one alone".into())
        };
        checked.and_then(|()| plain()).map_err(|problem| format!("step {number}: {problem}"))
    };
    sentences.iter().zip(1..).map(parse).collect()
}

/// Puts a line for each step before the receipt of the last action.
fn several_reply(taken: &[(String, StepResult)], dropped: Option<Dropped>, last: Reply) -> Reply {
    let passed = dropped.is_none() && taken.iter().all(|(_, result)| result.passed());
    let line = |((sentence, result), number): (&(String, StepResult), usize)| {
        let status = if result.passed() { "passed" } else { "failed" };
        format!("{number}. {status}: {}: {}", one_line(sentence), one_line(&result.explanation))
    };
    let mut lines: Vec<String> = taken.iter().zip(1..).map(line).collect();
    // The rows of the last action are in its receipt.
    let earlier = taken.iter().filter(|(_, result)| result.receipt.is_some()).rev().skip(1);
    let tables: Vec<_> = earlier.filter_map(|(_, result)| result.collected.as_ref()).collect();
    lines.extend(tables.into_iter().rev().map(reply_text::rows));
    lines.extend(dropped.iter().map(|dropped| one_line(&dropped.to_string())));
    lines.push(last.text);
    let step = |(sentence, result): &(String, StepResult)| json!({ "step": sentence, "passed": result.passed(), "explanation": result.explanation, "receipt": result.receipt, "collected": result.collected });
    let mut json = last.data;
    json["passed"] = passed.into();
    json["steps"] = taken.iter().map(step).collect();
    json["dropped"] = dropped.map(|dropped| json!({ "steps": dropped.sentences, "reason": dropped.reason })).into();
    Reply::new(passed, lines.join("\n"), json)
}

/// The action, however its target is named, and the page's controls. Text is left out, because it may hold a clock.
async fn fingerprint(executor: &Executor, action: &Action) -> Result<String, RunError> {
    let (observation, mut by_id) = (executor.reader.peek().await?, action.clone());
    for ((target, wanted), slot) in action.uses().into_iter().zip(by_id.parts_mut().0) {
        if let Ok(element) = executor.reader.find_quickly(target, wanted).await? {
            *slot = Target::named(&element.id);
        }
    }
    let controls: Vec<_> = observation.elements.iter().map(reply_text::line_without_focus).collect();
    Ok(format!("{by_id} {} {controls:?} {:?}", observation.url, observation.blockers))
}
