//! A workflow: a flow whose steps may be the caller's own code, and which can go on in the next page.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use super::Library;
use super::library::{WorkflowStepFacts, works_in_page};
use super::progress::{Bookmark, ProgressListener, Tracker};
use crate::flow::{Flow, FlowStep, Validator};
use crate::language::{Action, parse_action};
use crate::log::{Ending, RunStatus};
use crate::replay::replay;
use crate::step::{Author, Callback, StepKind, unique_word};
use crate::verify::Departure;
use crate::verify::verdict::Before;

const BOOKMARK_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct WorkflowResult {
    pub completed: bool,
    pub steps_passed: Vec<String>,
    pub steps_failed: Vec<String>,
    pub error: Option<String>,
    pub duration_seconds: f64,
}

impl Library {
    pub(super) async fn workflow(
        &mut self,
        steps: Vec<WorkflowStepFacts>,
        callbacks: Vec<Option<Callback>>,
        resumed: Option<Bookmark>,
        listener: ProgressListener,
    ) -> WorkflowResult {
        let names: Vec<String> = steps.iter().enumerate().map(|(index, step)| step.title(index)).collect();
        let fingerprint = Some(fingerprint(&steps));
        let is_ours = |bookmark: &Bookmark| {
            let fits =
                names.get(..bookmark.step).is_some_and(|done| bookmark.passed.iter().all(|name| done.contains(name)));
            bookmark.version == BOOKMARK_VERSION && fits && bookmark.fingerprint.or(fingerprint) == fingerprint
        };
        let fresh = Bookmark { version: BOOKMARK_VERSION, started: self.executor.env.now(), ..Bookmark::default() };
        let mut bookmark = Bookmark { fingerprint, ..resumed.filter(is_ours).unwrap_or(fresh) };
        let unique = bookmark.unique.get_or_insert_with(|| unique_word(self.executor.env.ports.clock.random()));
        self.executor.vars.set_built_in("unique", unique.clone());
        let is_stub = |step: &WorkflowStepFacts| {
            matches!(step.sentence.as_deref().map(parse_action), Some(Ok(Action::Stub { .. })))
        };
        let lost_stub = steps
            .iter()
            .take(bookmark.step)
            .any(is_stub)
            .then(|| (bookmark.step, "a stub ends with its page, which was left; use the extension".to_owned()));
        let next = self.executor.env.log.steps_started();
        let mut tracker = Tracker { names, bookmark, depth: 0, failed: None, next, starts: vec![], listener };

        let mut validator = self.validator();
        let check = |(index, step): (usize, &WorkflowStepFacts)| {
            Some((index, format!("Step {}: {}", index + 1, step.validate(&mut validator).err()?)))
        };
        let earlier =
            tracker.bookmark.error.clone().map(|error| (tracker.bookmark.step, format!("In the page before: {error}")));
        let none = steps.is_empty().then(|| (0, "the workflow has no steps; give it at least one".to_owned()));
        let error = if let Some((index, problem)) =
            none.or(earlier).or(lost_stub).or_else(|| steps.iter().enumerate().find_map(check))
        {
            tracker.failed = tracker.names.get(index).cloned();
            self.tracker.replace(Some(tracker));
            Some(problem)
        } else {
            let (flow, overrides) = remaining_steps(steps, callbacks, &tracker.bookmark);
            self.tracker.replace(Some(tracker));
            // A late failure of an earlier call must not fail this workflow.
            self.executor.actions.clear();
            let ending = replay(&mut self.executor, &flow, Author::User, overrides).await;
            self.executor.remove_stubs().await;
            match ending {
                Ok(Ending { status: RunStatus::Passed, .. }) => None,
                Ok(ending) => Some(ending.summary),
                Err(error) => {
                    self.executor.env.log.interrupt_steps(&error.to_string());
                    Some(error.to_string())
                }
            }
        };
        let Some(Tracker { mut bookmark, failed, names, listener, .. }) = self.tracker.take() else {
            return WorkflowResult::default();
        };
        let failed = failed.or_else(|| names.get(bookmark.step).cloned().filter(|_| error.is_some()));
        bookmark.error.clone_from(&error);
        listener(None, &bookmark);
        WorkflowResult {
            completed: error.is_none(),
            steps_passed: bookmark.passed,
            steps_failed: failed.into_iter().collect(),
            error,
            duration_seconds: self.executor.env.now().saturating_sub(bookmark.started) as f64 / 1000.0,
        }
    }
}

/// The steps from the bookmark on. One whose action took the page away is verified, and not sent again.
fn remaining_steps(
    steps: Vec<WorkflowStepFacts>,
    callbacks: Vec<Option<Callback>>,
    bookmark: &Bookmark,
) -> (Flow, Vec<Option<StepKind>>) {
    let callbacks = callbacks.into_iter().skip(bookmark.step).map(|callback| callback.map(StepKind::Callback));
    let mut overrides: Vec<_> = callbacks.chain([None]).collect();
    let step = |facts: WorkflowStepFacts| {
        let WorkflowStepFacts { name, sentence, expect, optional, retries, timeout, ignore, .. } = facts;
        FlowStep { name, action: sentence, expect, optional, retries, timeout, ignore, ..FlowStep::default() }
    };
    let mut steps: Vec<FlowStep> = steps.into_iter().skip(bookmark.step).map(step).collect();
    if let (true, Some(first)) = (bookmark.sent, steps.first_mut()) {
        // An objective may be only half done.
        let objective =
            first.action.as_ref().filter(|sentence| parse_action(sentence).is_err() && first.expect.is_empty());
        let is_objective = objective.is_some();
        first.expect.extend(objective.map(|task| format!("this has been done: {task}")));
        first.name = first.name.take().or(first.action.take().and_then(|text| Some(parse_action(&text).ok()?.shown())));
        let unknown = Departure {
            expected: if first.expect.is_empty() { Before::Held } else { Before::Unknown },
            ..Departure::default()
        };
        let mut departure = bookmark.departure.clone().unwrap_or(unknown);
        departure.expected = if is_objective { Before::Unknown } else { departure.expected };
        overrides[0] = Some(StepKind::Resumed(Box::new(departure)));
    }
    (Flow::default().with_steps(steps), overrides)
}

/// It is compared only within one build, so any deterministic hash will do.
fn fingerprint(steps: &[WorkflowStepFacts]) -> u32 {
    let mut hasher = DefaultHasher::new();
    steps.iter().for_each(|step| (&step.name, &step.sentence, &step.expect).hash(&mut hasher));
    hasher.finish() as u32
}

impl WorkflowStepFacts {
    fn validate(&self, validator: &mut Validator) -> Result<(), String> {
        match (&self.sentence, self.has_callback) {
            (Some(_), true) => return Err("it has both `do` and `action`; give one".into()),
            (None, false) if self.expect.is_empty() => return Err("it has no `do`, `action` or `expect`".into()),
            _ => {}
        }
        works_in_page(self.sentence.as_deref(), &self.expect)?;
        validator.step(self.sentence.as_deref(), &self.expect)
    }

    fn title(&self, index: usize) -> String {
        let action =
            self.sentence.as_ref().map(|text| parse_action(text).map_or(text.clone(), |action| action.shown()));
        let check = self.expect.first().filter(|_| !self.has_callback).map(|sentence| format!("expect {sentence}"));
        self.name.clone().or(action).or(check).unwrap_or(format!("Step {}", index + 1))
    }
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use std::pin::pin;
    use std::rc::Rc;

    use super::*;
    use crate::step::Options;
    use crate::testing::fake::World;

    #[test]
    fn a_stored_bookmark_resumes_without_sending_its_action_again() {
        let bookmark = serde_json::from_str(include_str!("../../tests/samples/bookmark-1.json")).unwrap();
        let world = World::new(|page| {
            page.add("button", "Pay");
            page.text.push("Paid".into());
        });
        let step = |name: &str, expect: &[&str]| WorkflowStepFacts {
            name: Some(name.into()),
            sentence: Some("click \"Pay\"".into()),
            expect: expect.iter().map(ToString::to_string).collect(),
            ..WorkflowStepFacts::default()
        };
        let mut library = Library::new(world.ports(), Options::default()).unwrap();
        let steps = vec![step("Fill", &[]), step("Pay", &["text \"Paid\""])];
        let result = world.drive(pin!(library.workflow(steps, vec![], Some(bookmark), Rc::new(|_, _| ())))).unwrap();
        assert_eq!((result.completed, result.steps_passed), (true, vec!["Fill".into(), "Pay".into()]));
        assert!(world.page.borrow().commands.is_empty());
    }
}
