//! Turns typed evidence into a step's result, in one pure function.
//!
//! Weaker evidence may fail a step, but never passes one that stronger evidence fails. Writes and exceptions come
//! first, then values read back, then what the page shows.

#[cfg(test)]
mod case;
mod expected_failures;
#[cfg(test)]
mod tests;

pub use super::baseline::Before;
use expected_failures::ExpectedFailures;
pub use expected_failures::{expects_error_page, may_expect_failure};

use super::{CheckResult, Evidence, Finding, Verdict, Write};
use crate::language::Expectation;
use crate::rules::Rule;

/// The result of reading back what the action should have set, such as a field's value.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum EndState {
    /// There is nothing to read back, so the action must show an effect.
    #[default]
    Unread,
    /// It holds, so the action needs no other effect. `value` is what was read.
    Holds {
        how: String,
        value: Option<String>,
    },
    Lost {
        how: String,
        value: Option<String>,
    },
    /// The page changed during the action and then changed back. An expectation can still pass the step.
    Undone(String),
}

#[derive(Default)]
pub struct StepFacts<'a> {
    pub evidence: Evidence,
    pub expectations: &'a [Expectation],
    /// The verdicts on the expectations that need no model.
    pub verdicts: &'a [Verdict],
    pub before: Before,
    pub end_state: EndState,
    /// The page was still loading at the timeout.
    pub loading: Option<Finding>,
    /// The action was interrupted, or did not reach its destination.
    pub interruption: Option<Finding>,
    /// Nothing shows that the action caused the navigation that followed.
    pub unconfirmed: bool,
    /// The message to use if the action had no effect.
    pub no_effect_message: String,
    /// Findings that an earlier step has already reported.
    pub already_reported: &'a [String],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailureKind {
    /// What was typed, checked or selected is not there.
    ReadBack,
    /// There was no effect, or an expectation does not hold.
    Unmet,
    /// A write has failed, and the page may be about to send it again.
    Resending,
    /// Neither waiting nor retrying would help.
    Final,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judgement {
    /// None if the step passes.
    pub failure_kind: Option<FailureKind>,
    /// Why it fails, and any warnings.
    pub findings: Vec<Finding>,
    /// The errors that the step expected.
    pub expected: Vec<Finding>,
    /// An expectation that did not hold before holds now.
    pub newly_met: bool,
}

pub fn judge(step: &StepFacts) -> Judgement {
    let evidence = &step.evidence;
    let unmet = step.verdicts.iter().find(|verdict| verdict.ruling != CheckResult::Pass).map(unmet);
    let newly_met = step.before == Before::Unmet && unmet.is_none();
    let mut judgement = lasting_failures(evidence, step.expectations, newly_met, step.already_reported);
    let may_expect_it = evidence.refused.is_empty() && unmet.is_some() && may_expect_failure(step.expectations);
    let failure = match (&step.interruption, judgement.failure_kind, &step.loading, &step.end_state) {
        (Some(finding), ..) => Some((FailureKind::Final, Some(finding.clone()))),
        // Keep waiting, because the error message that the step expects may still appear.
        (_, Some(FailureKind::Final), None, _) if may_expect_it => Some((FailureKind::Unmet, unmet)),
        (_, Some(failure_kind), loading, _) => {
            Some((if loading.is_some() { FailureKind::Final } else { failure_kind }, unmet))
        }
        (_, _, Some(loading), _) => Some((FailureKind::Final, Some(loading.clone()))),
        (.., EndState::Lost { how, .. }) => Some((FailureKind::ReadBack, Some(Finding::new(Rule::ValueLost, how)))),
        _ if unmet.is_some() => Some((FailureKind::Unmet, unmet)),
        _ if step.before != Before::Held || !judgement.expected.is_empty() => None,
        _ => missing_effect(step).map(|finding| (FailureKind::Unmet, Some(finding))),
    };
    if let Some((failure_kind, finding)) = failure {
        judgement.failure_kind = Some(failure_kind);
        judgement.findings.extend(finding);
    }
    judgement
}

/// The part of [`judge`] that can also fail a step after it has ended: failed writes, exceptions and errors.
pub fn lasting_failures(
    evidence: &Evidence,
    expectations: &[Expectation],
    newly_met: bool,
    already_reported: &[String],
) -> Judgement {
    let expected_failures = ExpectedFailures::new(evidence, expectations);
    let mut judgement = Judgement { newly_met, ..Judgement::default() };
    let mut note = |finding: Finding, expected: bool, fails: bool| match () {
        () if already_reported.contains(&finding.text)
            || judgement.findings.iter().any(|old| old.text == finding.text) => {}
        () if expected => judgement.expected.push(finding),
        () => judgement.findings.push(if fails { finding } else { finding.into_warning() }),
    };

    evidence.refused.iter().for_each(|refusal| note(refusal.clone(), false, true));
    let failed: Vec<&Write> = evidence.writes.iter().filter(|write| write.has_failed()).collect();
    for write in &failed {
        note(write.finding(), expected_failures.include_write(write), true);
    }
    let all_accepted = evidence.has_accepted_write() && failed.is_empty();
    // If a guard refused a write, the page's errors only follow from that.
    let none_refused = evidence.refused.is_empty();
    for exception in evidence.exceptions.iter().filter(|_| none_refused) {
        let finding = match exception.caught {
            false => Finding::new(Rule::Exception, format!("the page threw {}", exception.message)),
            true => Finding::new(Rule::LoggedException, format!("the page logged {}", exception.message)),
        };
        let has_recovered = exception.caught && (newly_met || evidence.shows_text);
        note(finding, expected_failures.include_errors(), !all_accepted && !has_recovered);
    }
    for error in evidence.errors.iter().filter(|_| none_refused) {
        // An expectation of "Saved" proves nothing if it matched inside "Could not be saved".
        let overrules =
            !newly_met || !failed.is_empty() || error.plain || expected_failures.is_quoted_from(&error.text);
        note(
            error.finding(),
            expected_failures.include_errors() || expected_failures.include_a_failed_request(),
            overrules,
        );
    }

    let fails = |finding: &Finding| !finding.warning;
    if judgement.findings.iter().any(fails) {
        judgement.failure_kind = Some(if evidence.may_resend { FailureKind::Resending } else { FailureKind::Final });
    }
    judgement
}

/// Without an expectation to prove that it worked, the action must have had a lasting effect.
fn missing_effect(step: &StepFacts) -> Option<Finding> {
    let evidence = &step.evidence;
    let has_major_effect =
        evidence.effects.iter().any(|effect| !effect.is_minor() && !matches!(effect, super::Effect::Read { .. }));
    let has_result = has_major_effect || evidence.shows_text || evidence.has_accepted_write();
    match &step.end_state {
        EndState::Holds { .. } => None,
        _ if step.unconfirmed
            && !evidence.has_accepted_write()
            && evidence.effects.iter().any(super::Effect::is_navigation) =>
        {
            let text = "nothing shows that the action led to the page that came; give the step an expectation";
            Some(Finding::new(Rule::InputUnconfirmed, text))
        }
        _ if !has_result && !evidence.failed_reads.is_empty() => {
            Some(Finding::new(Rule::ReadFailed, format!("{}, and nothing came of it", evidence.failed_reads[0])))
        }
        _ if !evidence.has_effect() => Some(Finding::new(Rule::NoEffect, &step.no_effect_message)),
        EndState::Undone(how) if step.expectations.is_empty() => Some(Finding::new(Rule::TakenBack, how)),
        _ => evidence.taken_back.clone().filter(|_| !has_major_effect),
    }
}

pub fn unmet(verdict: &Verdict) -> Finding {
    let unsure = if verdict.ruling == CheckResult::Inconclusive { "could not tell whether" } else { "expected" };
    Finding::new(Rule::Expectation, format!("{unsure} {}: {}", verdict.expectation, verdict.explanation))
}
