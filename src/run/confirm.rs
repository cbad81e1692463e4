//! After an action: wait for the page, take the receipt, and poll the expectations until the timeout.

use super::act::{EndState, Sent};
use super::approach::still_loading;
use super::{Doing, Done, Event, Fault, Plan, Run, StepStatus};
use crate::Millis;
use crate::language::{Action, Expectation};
use crate::page::{Load, Pulse, State, UiState, words};
use crate::settle::{AFTERMATH, LAST_AFTERMATH, Settled};
use crate::verify::expectation::foresees;
use crate::verify::{Outcome, Receipt, Ruling, Verdict};

/// How long an action that has shown nothing is watched, where no flow waits out the timeout.
const SILENCE: Millis = 600;

pub(super) struct Confirmed {
    pub done: Done,
    pub pulse: Pulse,
    pub shortfall: Option<Shortfall>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shortfall {
    /// What was typed, checked or selected is not there.
    ReadBack,
    /// There was no effect, or an expectation does not hold.
    Unmet,
    /// Neither waiting nor trying again would mend it.
    Final,
}

impl Confirmed {
    pub fn into_done(self) -> (Done, Pulse) {
        (self.done, self.pulse)
    }
}

/// What one look at the settled page makes of the step.
struct Assessment {
    receipt: Receipt,
    verdicts: Vec<Verdict>,
    /// Why it passes, or what it lacks.
    result: Result<String, (Shortfall, String)>,
    /// It passes without having shown any effect, which may yet come.
    silent: bool,
}

impl Run {
    pub(super) async fn confirm(&mut self, plan: &Plan, sent: Option<&Sent>) -> Result<Confirmed, Fault> {
        let started = self.now();
        let aftermath = if plan.last { LAST_AFTERMATH } else { AFTERMATH };
        let expects_loading = plan.expect.contains(&Expectation::State(State::Loading));
        // Only an expectation is worth an outside caller's wait.
        let patience = if plan.patient || !plan.expect.is_empty() { plan.timeout } else { SILENCE.min(plan.timeout) };
        let (mut assessment, pulse) = loop {
            let waited = self.now() - started;
            let pulse = self.ports.tab.pulse().await?;
            let loading = match self.judge_pulse(&pulse, None, aftermath) {
                _ if expects_loading => None,
                Settled::Ready => None,
                Settled::Loading(reason) if waited >= plan.timeout => Some(reason),
                _ => {
                    self.poll_gap(started).await;
                    continue;
                }
            };
            let assessment = self.assess(plan, sent, &pulse, loading).await?;
            let is_over = match &assessment.result {
                Ok(_) if assessment.silent => waited >= SILENCE.min(plan.timeout),
                Ok(_) => self.is_still(plan, &pulse).await?,
                Err((Shortfall::Final, _)) => true,
                Err(_) => waited >= patience || pulse.dialog.is_some(),
            };
            if is_over {
                break (assessment, pulse);
            }
            if let Err((_, lack)) = assessment.result {
                self.note_wait(Some(lack));
            }
            self.poll_gap(started).await;
        };
        self.note_wait(None);
        if assessment.result.is_ok() {
            self.ask_model(plan, &mut assessment, started).await?;
        }
        Ok(self.conclude(plan, sent, assessment, pulse, started))
    }

    /// A page that left while it was being read has given no evidence, least of all of an absence.
    async fn is_still(&self, plan: &Plan, pulse: &Pulse) -> Result<bool, Fault> {
        let absence = |e: &Expectation| matches!(e, Expectation::NoText(_) | Expectation::Is(..));
        if !plan.expect.iter().any(absence) {
            return Ok(true);
        }
        let again = self.ports.tab.pulse().await?;
        Ok(again.document == pulse.document && (again.load > Load::Parsing || pulse.load <= Load::Parsing))
    }

    async fn assess(
        &mut self,
        plan: &Plan,
        sent: Option<&Sent>,
        pulse: &Pulse,
        loading: Option<String>,
    ) -> Result<Assessment, Fault> {
        for download in pulse.changes.downloads.iter().filter(|download| download.finished && download.error.is_none())
        {
            if !self.trail.downloads.contains(&download.name) {
                self.trail.downloads.push(download.name.clone());
            }
        }
        let action = if let Doing::Action(action) = &plan.doing { Some(action) } else { None };
        let mut receipt = self.receipt(action, pulse);
        let end_state = match (action, sent) {
            (Some(action), Some(sent)) if sent.failure.is_none() => self.end_state(action, sent, pulse).await?,
            _ => EndState::Unread,
        };
        let verdicts = self.check_locally(&plan.expect, pulse).await?;
        let unmet = verdicts.iter().find(|verdict| verdict.ruling != Ruling::Pass).map(lack);
        // The step that answers the dialog answers for what came of it too.
        let deferred = plan.next_answer.is_some() && self.answered_in_advance(pulse);
        let excused = deferred || foresees(&plan.expect, &receipt.errors) || (sent.is_none() && !plan.patient);
        let changed = receipt.outcome == Outcome::Changed;

        let with_unmet = |reason: String| unmet.iter().cloned().chain([reason]).collect::<Vec<_>>().join("; ");
        let result = match (sent.and_then(|sent| sent.failure.as_ref()), &end_state, loading) {
            (Some(failure), ..) => Err((Shortfall::Final, failure.reason.clone())),
            _ if !receipt.errors.is_empty() && !excused => {
                Err((Shortfall::Final, with_unmet(format!("the page shows an error: {}", receipt.errors.join("; ")))))
            }
            (_, _, Some(reason)) => Err((Shortfall::Final, still_loading(&reason))),
            (_, EndState::Lost { how, .. }, _) => Err((Shortfall::ReadBack, how.clone())),
            _ if unmet.is_some() => Err((Shortfall::Unmet, unmet.clone().unwrap_or_default())),
            _ if !plan.expect.is_empty() => Ok(joined(&verdicts)),
            (_, EndState::Holds { how, .. }, _) if !changed || sent.is_some_and(|s| s.is_read_back(plan)) => {
                Ok(how.clone())
            }
            (_, EndState::Undone(how), _) if changed => Err((Shortfall::Unmet, how.clone())),
            _ if changed => Ok(receipt.gist()),
            _ => Err((Shortfall::Unmet, "nothing changed".into())),
        };
        let silent = sent.is_some() && !changed && matches!(end_state, EndState::Unread | EndState::Undone(_));
        if let EndState::Holds { value, .. } | EndState::Lost { value, .. } = end_state {
            receipt.value = value;
        }
        Ok(Assessment { receipt, verdicts, result, silent })
    }

    /// What has come of the last action, less the errors that an earlier step has answered for.
    fn receipt(&self, action: Option<&Action>, pulse: &Pulse) -> Receipt {
        let Some(before) = &self.trail.before else {
            return Receipt { reason: None, ..Receipt::unsent(Outcome::NoChange, String::new(), pulse) };
        };
        let mut receipt = Receipt::between(before, pulse);
        receipt.errors = self.untold(&receipt.errors);
        if let Some(Action::Type { .. }) = action {
            // Half an address is invalid until the rest is typed, and a form may draw its old errors at each key.
            let passed = |error: &String| {
                pulse.notices.iter().any(|n| (n.gone || n.again) && words::clip(&n.text, 200) == *error)
            };
            receipt.errors.retain(|error| !passed(error));
        }
        receipt
    }

    async fn ask_model(&mut self, plan: &Plan, assessment: &mut Assessment, started: Millis) -> Result<(), Fault> {
        let verdicts = self.check_with_model(plan, started + plan.timeout).await?;
        if !verdicts.is_empty() {
            assessment.verdicts.extend(verdicts);
            assessment.result = match assessment.verdicts.iter().find(|verdict| verdict.ruling != Ruling::Pass) {
                Some(unmet) => Err((Shortfall::Unmet, lack(unmet))),
                None => Ok(joined(&assessment.verdicts)),
            };
        }
        Ok(())
    }

    fn conclude(
        &mut self,
        plan: &Plan,
        sent: Option<&Sent>,
        assessment: Assessment,
        pulse: Pulse,
        started: Millis,
    ) -> Confirmed {
        let Assessment { mut receipt, verdicts, result, .. } = assessment;
        if !(plan.next_answer.is_some() && self.answered_in_advance(&pulse)) {
            let all = self.trail.before.as_ref().map(|before| Receipt::between(before, &pulse).errors);
            self.trail.told_errors.extend(self.untold(&all.unwrap_or_default()));
        }
        if let Some(sent) = sent {
            receipt = self.complete(receipt, plan, sent, result.is_ok());
        }
        receipt.waited = self.now() - started;
        let (status, shortfall, explanation) = match result {
            Ok(why) => (StepStatus::Passed, None, why),
            Err((shortfall, lack)) => (StepStatus::Failed, Some(shortfall), explain(lack, &receipt, &pulse)),
        };
        let target = sent.and_then(|sent| sent.target.clone());
        Confirmed {
            done: Done { status, explanation, receipt: sent.map(|_| receipt), verdicts, target },
            pulse,
            shortfall,
        }
    }

    /// Adds what only the sender knows.
    fn complete(&self, mut receipt: Receipt, plan: &Plan, sent: &Sent, passed: bool) -> Receipt {
        if let Some(why) = &sent.needless
            && !matches!(plan.doing, Doing::Action(Action::AnswerDialog(_)))
        {
            // With no new mark, the changes are still those of the action before.
            return Receipt { value: receipt.value, ..Receipt::unsent(Outcome::NoChange, why.clone(), &sent.before) };
        }
        let was = sent.target.as_ref().and_then(|target| target.value.as_ref());
        let entered = passed && sent.is_read_back(plan) && (receipt.value.is_none() || receipt.value.as_ref() != was);
        if entered || (passed && sent.before.dialog.is_some()) {
            (receipt.outcome, receipt.left_trace) = (Outcome::Changed, true);
        }
        if let (Some(doubt), Outcome::NoChange) = (&sent.doubt, receipt.outcome) {
            (receipt.outcome, receipt.reason, receipt.left_trace) = (Outcome::Unknown, Some(doubt.clone()), true);
        }
        if let Some(failure) = &sent.failure {
            (receipt.outcome, receipt.reason) = (failure.outcome, Some(failure.reason.clone()));
        }
        for dialog in receipt.dialogs.iter().filter(|d| d.answer.is_some() && !d.armed && d.kind != "alert") {
            if sent.before.dialog.is_none() {
                let text =
                    format!("{} was dismissed, as no answer was armed; `accept dialog` arms one", dialog.label());
                self.log(Event::Warning { text });
            }
        }
        Receipt { caveat: self.caveat(plan, sent, !passed && receipt.outcome == Outcome::NoChange), ..receipt }
    }
}

fn lack(verdict: &Verdict) -> String {
    let unsure = if verdict.ruling == Ruling::Inconclusive { "could not tell whether" } else { "expected" };
    format!("{unsure} {}: {}", verdict.expectation, verdict.explanation)
}

fn joined(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.explanation.as_str()).collect::<Vec<_>>().join("; ")
}

/// What was lacking, then whatever else bears on it, then how long it was waited for.
fn explain(lack: String, receipt: &Receipt, pulse: &Pulse) -> String {
    let shown = UiState::of(pulse).error_message.map(|error| words::clip(&error, 200));
    let mut parts = vec![lack];
    let more = (shown.map(|error| (format!("the page shows an error: {error}"), error)).into_iter()).chain(
        receipt
            .failed_requests
            .iter()
            .take(3)
            .chain(&receipt.reason)
            .chain(&receipt.caveat)
            .map(|t| (t.clone(), t.clone())),
    );
    for (part, fact) in more {
        if !parts.iter().any(|earlier| earlier.contains(&fact)) {
            parts.push(part);
        }
    }
    format!("{} (waited {})", parts.join("; "), words::duration(receipt.waited))
}
