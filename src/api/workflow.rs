//! A workflow: a flow whose steps may be the caller's own code, and which can go on in the next page.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Library;
use super::library::works_in_page;
use crate::Millis;
use crate::flow::{Flow, FlowStep, Validator};
use crate::language::parse_action;
use crate::log::{Ending, Event, RunStatus, StepStatus};
use crate::replay::replay;
use crate::step::{Author, Callback, StepKind};
use crate::verify::Departure;
use crate::verify::verdict::Before;

const BOOKMARK_VERSION: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct WorkflowStepFacts {
    pub name: Option<String>,
    pub sentence: Option<String>,
    pub has_callback: bool,
    pub expect: Vec<String>,
    pub optional: bool,
    pub retries: Option<u32>,
    pub timeout: Option<Millis>,
    pub ignore: Vec<String>,
}

/// How far a workflow had got when its page unloaded. It is kept in the tab's session storage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Bookmark {
    pub version: u32,
    pub started: Millis,
    /// The step that was under way.
    pub step: usize,
    /// Its action had been sent, so it is only verified.
    pub sent: bool,
    pub passed: Vec<String>,
    /// A hash of the workflow's steps, so that another workflow does not resume from it.
    #[serde(default)]
    pub fingerprint: Option<u32>,
    /// What the page knew of the action when it unloaded.
    #[serde(default)]
    pub departure: Option<Departure>,
    /// Why the step failed, if it did before the next page had come.
    #[serde(default)]
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Progress {
    Started { step: usize, name: String },
    Waiting { step: usize, name: String, reason: String },
    Acting { step: usize, name: String },
    Ended { step: usize, name: String, status: StepStatus, explanation: String },
}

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

/// Is given a workflow's progress, and the bookmark that it would resume from.
pub type ProgressListener = Rc<dyn Fn(Option<Progress>, &Bookmark)>;

/// Turns the log of the workflow under way into progress and bookmarks.
pub(super) struct Tracker {
    names: Vec<String>,
    bookmark: Bookmark,
    /// How many steps are open. Those within a free-form step are not reported.
    depth: u32,
    failed: Option<String>,
    /// The index in the log of the next step.
    next: u32,
    /// For each step that has started in this page, its index in the log and in the workflow.
    starts: Vec<(u32, usize)>,
    listener: ProgressListener,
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
        let bookmark = Bookmark { fingerprint, ..resumed.filter(is_ours).unwrap_or(fresh) };
        let next = self.executor.env.log.steps_started();
        let mut tracker = Tracker { names, bookmark, depth: 0, failed: None, next, starts: vec![], listener };

        let mut validator = self.validator();
        let check = |(index, step): (usize, &WorkflowStepFacts)| {
            Some((index, format!("Step {}: {}", index + 1, step.validate(&mut validator).err()?)))
        };
        let earlier =
            tracker.bookmark.error.clone().map(|error| (tracker.bookmark.step, format!("In the page before: {error}")));
        let none = steps.is_empty().then(|| (0, "the workflow has no steps; give it at least one".to_owned()));
        let error =
            if let Some((index, problem)) = none.or(earlier).or_else(|| steps.iter().enumerate().find_map(check)) {
                tracker.failed = tracker.names.get(index).cloned();
                self.tracker.replace(Some(tracker));
                Some(problem)
            } else {
                let (flow, overrides) = remaining_steps(steps, callbacks, &tracker.bookmark);
                self.tracker.replace(Some(tracker));
                // A late failure of an earlier call must not fail this workflow.
                self.executor.actions.clear();
                match replay(&mut self.executor, &flow, Author::User, overrides).await {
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

impl Tracker {
    pub(super) fn apply(&mut self, event: &Event) {
        let step = self.bookmark.step;
        let name = self.names.get(step).cloned().unwrap_or_default();
        let progress = match event {
            Event::StepStarted { .. } => {
                self.starts.extend((self.depth == 0).then_some((self.next, step)));
                (self.depth, self.next) = (self.depth + 1, self.next + 1);
                (self.depth == 1).then_some(Progress::Started { step, name })
            }
            Event::Waiting { reason: Some(reason) } => Some(Progress::Waiting { step, name, reason: reason.clone() }),
            Event::Sending { .. } => {
                (self.bookmark.sent, self.bookmark.departure) = (true, None);
                Some(Progress::Acting { step, name })
            }
            Event::Withheld if self.depth == 1 => {
                self.bookmark.sent = false;
                None
            }
            Event::StepOverturned { step: logged, explanation, .. } => self.fail_late(*logged, explanation),
            Event::StepEnded { status, explanation } => {
                self.depth = self.depth.saturating_sub(1);
                (self.depth == 0).then(|| self.end_step(name, *status, explanation))
            }
            _ => return,
        };
        (self.listener)(progress, &self.bookmark);
    }

    /// A late failure within a free-form step that is still running is left to the agent.
    fn fail_late(&mut self, logged: u32, explanation: &str) -> Option<Progress> {
        let step = self.starts.iter().rfind(|(start, _)| *start <= logged)?.1;
        let name = self.names.get(step).filter(|_| step < self.bookmark.step)?.clone();
        self.bookmark.passed.remove(self.bookmark.passed.iter().rposition(|passed| *passed == name)?);
        self.failed.get_or_insert(name.clone());
        Some(Progress::Ended { step, name, status: StepStatus::Failed, explanation: explanation.into() })
    }

    fn end_step(&mut self, name: String, status: StepStatus, explanation: &str) -> Progress {
        let step = self.bookmark.step;
        match status {
            StepStatus::Passed | StepStatus::Skipped => (self.bookmark.step, self.bookmark.sent) = (step + 1, false),
            _ => _ = self.failed.get_or_insert(name.clone()),
        }
        self.bookmark.passed.extend((status == StepStatus::Passed).then(|| name.clone()));
        Progress::Ended { step, name, status, explanation: explanation.into() }
    }
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use std::pin::pin;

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
