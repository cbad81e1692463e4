//! What made a run fail goes into its flow too. Without it the flow would pass on replay.

use crate::language::{Action, Expectation, Target};
use crate::log::{Ending, RunStatus, StepStatus};
use crate::page::{Element, Field, PageStatus};
use crate::run::{Author, Doing, Done, Job, Plan, Run};
use crate::verify::Outcome;

pub(super) struct FailedStep {
    action: Option<Action>,
    target: Option<Element>,
    checks: Vec<Expectation>,
}

impl Run {
    /// The step as a flow would have it, if it failed. It is kept only if the run then ends on it.
    pub(super) async fn failed_step(&mut self, plan: &Plan, done: &Done, page: &PageStatus) -> Option<FailedStep> {
        let is_refused = done.receipt.as_ref().is_some_and(|receipt| receipt.outcome == Outcome::Refused);
        let is_users = matches!(plan.author, Author::User);
        // A flow's steps count as approved, so one that was refused to the model must not become one.
        if done.status != StepStatus::Failed || (is_refused && !is_users) {
            return None;
        }
        let mut action = match (&plan.doing, &self.keeper.sent) {
            (Doing::Action(written), Some((sent, _))) => Some(self.as_written(written, sent.clone())),
            (Doing::Action(written), None) if is_users => Some(written.clone()),
            (Doing::Nothing, _) if is_users => None,
            _ => return None,
        };
        if action.iter_mut().flat_map(|action| action.parts_mut().0).any(|target| matches!(target, Target::Hint(_))) {
            return None;
        }
        self.keeper.draft.start_at(&page.url);
        // What the log withheld, as it may have been meant for the password field, is not saved either.
        let supposed = self.withholds_text().then(|| Element { field: Some(Field::Password), ..Element::default() });
        Some(FailedStep { action, target: done.target.clone().or(supposed), checks: self.own_checks(plan).await.ok()? })
    }

    /// Called when the run has ended. Where no step is to blame, the flow ends by checking what was to be achieved.
    pub(in crate::run) fn keep_failure(&mut self, job: &Job, title: &str, ending: &Ending) {
        if ending.status != RunStatus::Failed || matches!(job, Job::Session) {
            return;
        }
        let draft = &mut self.keeper.draft;
        match self.keeper.failed.take() {
            Some(FailedStep { action: Some(action), target, checks }) => draft.act(action, target.as_ref(), checks),
            Some(FailedStep { checks, .. }) => checks.into_iter().for_each(|check| draft.expect(check)),
            // A step that failed late has been kept already.
            None if draft.is_empty() || self.trail.overturned.is_some() => {}
            None => {
                let aim = self.guards.secrets.conceal(title).split_whitespace().collect::<Vec<_>>().join(" ");
                draft.expect(Expectation::Visual(format!("the page shows that this was achieved: {aim}")));
            }
        }
    }
}
