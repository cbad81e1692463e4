//! When an action may be sent again. It never is if it left a trace, because it could then take effect twice.

use super::stages::{Sent, Verified};
use super::{Step, StepKind};
use crate::guard::Risk;
use crate::language::Target;
use crate::verify::Evidence;
use crate::verify::verdict::FailureKind;

pub(super) const DEFAULT_RETRIES: u32 = 2;

pub(super) fn may_retry(step: &Step, sent: &Sent, failed: &Verified) -> bool {
    if !step.policy.retry || sent.uncertainty.is_some() {
        return false;
    }
    let could_harm = match &step.kind {
        StepKind::Action(action) => {
            matches!(action.target(), Some(Target::Point(_))) || Risk::of(action, sent.target.as_ref()).is_some()
        }
        _ => true,
    };
    let trace_could_be_missed =
        failed.page.open_socket || failed.page.changes.may_be_hidden && !sent.is_read_back(step);
    // In these cases only the step's own `retries` allows a repeat.
    if (could_harm || trace_could_be_missed) && step.retries.is_none() {
        return false;
    }
    let evidence = &failed.evidence;
    match failed.failure_kind {
        // A terminal appends the keys, where a field has its content replaced.
        Some(FailureKind::ReadBack) if sent.target.as_ref().is_some_and(|field| field.catches_keys) => {
            !evidence.left_trace
        }
        Some(FailureKind::ReadBack) => !evidence.left_trace_elsewhere,
        Some(FailureKind::Unmet) => !evidence.left_trace && !sent.is_read_back(step),
        Some(FailureKind::Final | FailureKind::Resending) | None => false,
    }
}

/// Checked again just before a retry is sent, with the evidence as it is by then.
pub(super) fn has_late_trace(failed: &Verified, now: &Evidence) -> bool {
    match failed.failure_kind {
        Some(FailureKind::ReadBack) => now.left_trace_elsewhere,
        _ => now.left_trace,
    }
}
