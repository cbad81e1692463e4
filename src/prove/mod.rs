//! Finds out whether a flow can fail: runs it clean, then with each fault at each step that writes, and looks for the
//! checks that it lacks. A host does the runs.

mod checks;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

use async_trait::async_trait;

use crate::flow::{Flow, SourceLocation, submits};
use crate::language::{Action, fill, parse_action};
use crate::log::trial::{FAULTS, Fate, Fault, FaultResult, ProvedStep, Trial, WritingStep};
use crate::log::{Ending, Record, RunStatus, StepStatus};
use crate::page::words::{clip, count};
use crate::rules::Rule;
use crate::verify::{CheckResult, SOCKET_METHOD};

/// Each check that is tried costs two runs.
const CHECKS_TRIED: usize = 3;
const NO_CHECK: &str = "no check was found. If the flow stores the same thing each time, put {{unique}} in it";
const NOT_REPEATABLE: &str = "To be proved, it must pass twice running. Put {{unique}} in the names that it makes, or undo its work under `finally`";

pub struct TrialRun {
    /// Says which run it is, for showing progress.
    pub label: String,
    pub flow: Flow,
    pub trial: Trial,
}

#[async_trait(?Send)]
pub trait TrialHost {
    /// Returns a record for each run, in order. The runs may go side by side.
    async fn run(&self, runs: Vec<TrialRun>) -> Vec<Record>;
}

/// The first address of the flow that is not on this machine. The clean runs write for real.
pub fn remote_address(flow: &Flow) -> Option<String> {
    let actions = flow.steps().into_iter().filter_map(|step| match parse_action(&step.action?) {
        Ok(Action::GoTo(url) | Action::Send { url, .. }) => Some(url),
        _ => None,
    });
    let addresses =
        flow.url.clone().into_iter().chain(actions).map(|url| fill(&url, &|name| flow.vars.get(name).cloned()));
    let is_remote = |address: &String| match crate::page::absolute(address, "http://localhost/")
        .ok()
        .and_then(|url| url::Url::parse(&url).ok()?.host().map(|host| host.to_owned()))
    {
        _ if address.starts_with("{{") => true,
        Some(url::Host::Domain(name)) => name != "localhost" && !name.ends_with(".localhost"),
        Some(url::Host::Ipv4(address)) => !address.is_loopback(),
        Some(url::Host::Ipv6(address)) => !address.is_loopback(),
        None => false,
    };
    addresses.into_iter().find(is_remote).or_else(|| remote_address(flow.setup.as_ref()?))
}

/// Returns the record of a clean run, with what was found and an ending that sums it up.
pub async fn prove(flow: &Flow, host: &dyn TrialHost) -> Record {
    let mut clean = Record::default();
    for (label, advice) in
        [("first clean run", "It must pass before it can be proved"), ("second clean run", NOT_REPEATABLE)]
    {
        let trial = Trial { viewed: clean.trial.steps.iter().map(|step| step.at.clone()).collect(), fault: None };
        clean = run_one(host, TrialRun { label: label.into(), flow: flow.clone(), trial }).await;
        if let Some(ending) = clean.ending.as_mut().filter(|ending| ending.status == RunStatus::Failed) {
            ending.summary = format!("The {label} failed. {advice}. {}", ending.summary);
        }
        if status(&clean) != RunStatus::Passed {
            return clean;
        }
    }
    let prover = Prover { flow, host, clean: &clean };
    let pairs: Vec<_> = clean.trial.steps.iter().flat_map(|step| FAULTS.map(|fault| (step, fault))).collect();
    let runs = pairs
        .iter()
        .filter(|(step, fault)| obstacle(step, *fault).is_none())
        .map(|(step, fault)| prover.faulted(flow, step, *fault, true));
    let mut records = host.run(runs.collect()).await.into_iter();
    let (mut proved, mut broken_off) = (vec![], None);
    for step in &clean.trial.steps {
        let mut faults: Vec<FaultResult> = vec![];
        for fault in FAULTS {
            let result = |fate, detail: String| FaultResult { fault, fate, detail, check: None };
            if let Some(why) = obstacle(step, fault) {
                faults.push(result(Fate::NotTried, why));
                continue;
            }
            let record = records.next().unwrap_or_default();
            if !matches!(status(&record), RunStatus::Passed | RunStatus::Failed) {
                broken_off = broken_off.or(record.ending.clone());
            }
            faults.push(match judge(&record) {
                (Fate::Caught, _) if fault == Fault::Lost && is_imitation_in_doubt(step, &record) => {
                    result(Fate::NotTried, "the page did not take the imitated answer to its socket's message".into())
                }
                (Fate::Missed, _) if broken_off.is_none() => {
                    match prover.find_check(step, fault, &record, &faults).await {
                        None if may_only_read(step) => {
                            result(Fate::NotTried, "no page shows that its socket's message stores anything".into())
                        }
                        check => FaultResult { check, ..result(Fate::Missed, NO_CHECK.into()) },
                    }
                }
                (fate, detail) => result(fate, detail),
            });
        }
        faults.iter_mut().filter(|result| result.check.is_some()).for_each(|result| result.detail.clear());
        proved.push(ProvedStep { place: step.at.place.clone(), sentence: step.sentence.clone(), faults });
    }
    Record { ending: Some(broken_off.unwrap_or_else(|| sum_up(&proved))), proved, ..clean }
}

struct Prover<'a> {
    flow: &'a Flow,
    host: &'a dyn TrialHost,
    clean: &'a Record,
}

impl Prover<'_> {
    fn faulted(&self, flow: &Flow, step: &WritingStep, fault: Fault, is_viewed: bool) -> TrialRun {
        let is_redirected =
            step.writes.iter().any(|write| write.answer.as_ref().is_some_and(|answer| answer.redirect.is_some()));
        let mut flow = match fault == Fault::Lost && is_redirected {
            true => checks::without_confirmation(flow, step, &self.clean.trial),
            false => flow.clone(),
        };
        // A retry would meet the same fault, and only take longer.
        flow.steps_mut().into_iter().filter(|one| one.place == step.at.place).for_each(|one| one.retries = Some(0));
        let trial =
            Trial { viewed: Vec::from_iter(is_viewed.then(|| step.at.clone())), fault: Some((fault, step.clone())) };
        TrialRun { label: format!("{}, {fault}", clip(&step.sentence, 80)), flow, trial }
    }

    /// `earlier` has the results of the step's other faults, whose check may do for this one too.
    async fn find_check(
        &self,
        step: &WritingStep,
        fault: Fault,
        missed: &Record,
        earlier: &[FaultResult],
    ) -> Option<(SourceLocation, String)> {
        let place = checks::place_for(self.flow, &step.at.place);
        let known: Vec<String> = earlier.iter().filter_map(|result| Some(result.check.clone()?.1)).collect();
        let found = checks::candidates(self.flow, step, &self.clean.trial, &missed.trial);
        for check in known.iter().chain(found.iter().filter(|check| !known.contains(check))).take(CHECKS_TRIED) {
            let flow = self.flow.clone().with_check_after(&place, check);
            let clean = TrialRun { label: format!("clean, with {check}"), flow: flow.clone(), trial: Trial::default() };
            if !known.contains(check) && status(&run_one(self.host, clean).await) != RunStatus::Passed {
                continue;
            }
            let faulted =
                TrialRun { label: format!("{fault}, with {check}"), ..self.faulted(&flow, step, fault, false) };
            let record = run_one(self.host, faulted).await;
            let is_the_check = |step: &crate::log::StepRecord| {
                step.status == StepStatus::Failed && step.place == Some(SourceLocation::default())
            };
            if judge(&record).0 == Fate::Caught && record.steps.iter().any(is_the_check) {
                return Some((place, check.clone()));
            }
        }
        None
    }
}

async fn run_one(host: &dyn TrialHost, run: TrialRun) -> Record {
    host.run(vec![run]).await.pop().unwrap_or_default()
}

fn status(record: &Record) -> RunStatus {
    record.ending.as_ref().map_or(RunStatus::CouldNotRun, |ending| ending.status)
}

/// Why this fault cannot be made at this step.
fn obstacle(step: &WritingStep, fault: Fault) -> Option<String> {
    let has_no_answer = fault == Fault::Lost && step.writes.iter().any(|write| write.answer.is_none());
    let own = step.writes.iter().find_map(|write| write.obstacle.clone()).filter(|_| fault != Fault::Dead);
    own.or(has_no_answer
        .then(|| "the server's answer could not be kept, as it is a whole page, is too long, or is not text".into()))
}

fn is_over_socket(step: &WritingStep) -> bool {
    step.writes.iter().all(|write| write.method == SOCKET_METHOD)
}

/// A socket's answers may hold ids that only the server knows. If the step fails with no check unmet and no
/// error page, they may be why.
fn is_imitation_in_doubt(step: &WritingStep, record: &Record) -> bool {
    let failed = record.steps.iter().find(|one| one.status == StepStatus::Failed);
    let has_no_cause = |one: &crate::log::StepRecord| {
        one.place.as_ref() == Some(&step.at.place)
            && one.receipt.iter().flat_map(|receipt| &receipt.findings).all(|finding| finding.rule != Rule::ErrorPage)
            && one.verdicts.iter().all(|verdict| verdict.ruling == CheckResult::Pass)
    };
    is_over_socket(step) && failed.is_some_and(has_no_cause)
}

/// A page also asks for data over its socket, and nothing marks such a message as a read.
fn may_only_read(step: &WritingStep) -> bool {
    is_over_socket(step) && !parse_action(&step.sentence).is_ok_and(|action| submits(&action))
}

/// A failure counts as a catch only if the fault was made as it should be.
fn judge(record: &Record) -> (Fate, String) {
    let summary = record.ending.as_ref().map(|ending| clip(&ending.summary, 160)).unwrap_or_default();
    match (status(record), &record.trial.obstacle, record.trial.is_fault_made) {
        (_, Some(why), _) => (Fate::NotTried, why.clone()),
        (RunStatus::Passed, _, true) => (Fate::Missed, String::new()),
        (RunStatus::Failed, _, true) => {
            let failed = record.steps.iter().find(|step| step.status == StepStatus::Failed);
            let check =
                failed.and_then(|step| step.verdicts.iter().find(|verdict| verdict.ruling != CheckResult::Pass));
            let own = failed.map_or(summary, |step| format!("by {}: {}", step.sentence, clip(&step.explanation, 120)));
            (Fate::Caught, check.map_or(own, |check| format!("by {}", check.expectation)))
        }
        (RunStatus::Passed, ..) => (Fate::NotTried, "the step did not write this time".into()),
        _ => (Fate::NotTried, format!("the run ended before the fault: {summary}")),
    }
}

fn sum_up(steps: &[ProvedStep]) -> Ending {
    let with = |fate| steps.iter().flat_map(|step| &step.faults).filter(|result| result.fate == fate).count();
    let (caught, missed, not_tried) = (with(Fate::Caught), with(Fate::Missed), with(Fate::NotTried));
    let not_tried = if not_tried > 0 { format!(", {not_tried} not tried") } else { String::new() };
    let summary = match steps.len() {
        0 => "No step writes to a server, so there is no fault to try.".into(),
        _ => format!("{} caught, {missed} missed{not_tried}.", count(caught as u64, "fault")),
    };
    Ending::new(if missed > 0 { RunStatus::Failed } else { RunStatus::Passed }, summary)
}
