//! A workflow: a flow whose steps may be the caller's own code, and which can go on in the next page.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Library;
use crate::Millis;
use crate::flow::{Flow, FlowStep};
use crate::language::{Action, parse_action};
use crate::run::{Author, Callback, Ending, Event, RunStatus, StepStatus};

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
}

/// How far a workflow had got when its page went. It is kept in the tab's session storage.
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

/// Hears of a workflow's progress, and of where it would resume.
pub type Follower = Rc<dyn Fn(Option<Progress>, &Bookmark)>;

/// The workflow under way.
pub(super) struct Following {
    names: Vec<String>,
    bookmark: Bookmark,
    /// How many steps are open. Those within a small objective are not told.
    depth: u32,
    failed: Option<String>,
    follower: Follower,
}

impl Library {
    pub(super) async fn workflow(
        &mut self,
        steps: Vec<WorkflowStepFacts>,
        callbacks: Vec<Option<Callback>>,
        resumed: Option<Bookmark>,
        follower: Follower,
    ) -> WorkflowResult {
        let resumed = resumed.filter(|bookmark| bookmark.version == BOOKMARK_VERSION && bookmark.step <= steps.len());
        let bookmark =
            resumed.unwrap_or(Bookmark { version: BOOKMARK_VERSION, started: self.run.now(), ..Bookmark::default() });
        let names: Vec<String> = steps.iter().enumerate().map(|(index, step)| step.title(index)).collect();
        let mut following = Following { names, bookmark, depth: 0, failed: None, follower };
        let problem = steps
            .iter()
            .enumerate()
            .find_map(|(index, step)| Some((index, self.check_step(step, &steps[..index]).err()?)));
        let error = if let Some((index, problem)) = problem {
            following.failed = following.names.get(index).cloned();
            self.following.replace(Some(following));
            Some(format!("Step {}: {problem}", index + 1))
        } else {
            let (flow, callbacks) = remainder(steps, callbacks, &following.bookmark);
            self.following.replace(Some(following));
            match self.run.replay_with(&flow, Author::User, &callbacks).await {
                Ok(Ending { status: RunStatus::Passed, .. }) => None,
                Ok(ending) => Some(ending.summary),
                Err(fault) => {
                    self.run.abandon_steps(&fault.to_string());
                    Some(fault.to_string())
                }
            }
        };
        let Some(Following { bookmark, failed, .. }) = self.following.take() else { return WorkflowResult::default() };
        WorkflowResult {
            completed: error.is_none(),
            steps_passed: bookmark.passed,
            steps_failed: failed.into_iter().collect(),
            error,
            duration_seconds: self.run.now().saturating_sub(bookmark.started) as f64 / 1000.0,
        }
    }

    fn check_step(&self, step: &WorkflowStepFacts, earlier: &[WorkflowStepFacts]) -> Result<(), String> {
        match (&step.sentence, step.has_callback) {
            (Some(_), true) => return Err("it has both `do` and `action`; give one".into()),
            (None, false) if step.expect.is_empty() => return Err("it has no `do`, `action` or `expect`".into()),
            (Some(sentence), _) => self.check_action(sentence)?,
            _ => {}
        }
        let read_by = |step: &WorkflowStepFacts| match parse_action(step.sentence.as_deref()?) {
            Ok(Action::Read { name, .. }) => Some(name),
            _ => None,
        };
        let read: Vec<String> = earlier.iter().filter_map(read_by).collect();
        step.sentence.iter().chain(&step.expect).try_for_each(|sentence| self.check_variables(sentence, &read))?;
        step.expect.iter().try_for_each(|sentence| self.check_expectation(sentence))
    }
}

/// The steps from the bookmark on. One whose action took the page away is verified, and not sent again.
fn remainder(
    steps: Vec<WorkflowStepFacts>,
    callbacks: Vec<Option<Callback>>,
    bookmark: &Bookmark,
) -> (Flow, Vec<Option<Callback>>) {
    let mut callbacks: Vec<_> = callbacks.into_iter().skip(bookmark.step).collect();
    let step = |facts: WorkflowStepFacts| {
        let WorkflowStepFacts { name, sentence, expect, optional, retries, timeout, .. } = facts;
        FlowStep { name, action: sentence, expect, optional, retries, timeout, ..FlowStep::default() }
    };
    let mut steps: Vec<FlowStep> = steps.into_iter().skip(bookmark.step).map(step).collect();
    if let (true, Some(first)) = (bookmark.sent, steps.first_mut()) {
        let objective = first.action.take().filter(|sentence| parse_action(sentence).is_err());
        if first.expect.is_empty() {
            // That a page came is all that a plain action needed. An objective may be only half done.
            first.expect.push(objective.map_or("state is ready".into(), |task| format!("this has been done: {task}")));
        }
        callbacks.iter_mut().take(1).for_each(|callback| *callback = None);
    }
    (Flow { steps, ..Flow::default() }, callbacks)
}

impl WorkflowStepFacts {
    fn title(&self, index: usize) -> String {
        let action =
            self.sentence.as_ref().map(|text| parse_action(text).map_or(text.clone(), |action| action.shown()));
        let check = self.expect.first().filter(|_| !self.has_callback).map(|sentence| format!("expect {sentence}"));
        self.name.clone().or(action).or(check).unwrap_or(format!("Step {}", index + 1))
    }
}

impl Following {
    pub(super) fn hear(&mut self, event: &Event) {
        let step = self.bookmark.step;
        let name = self.names.get(step).cloned().unwrap_or_default();
        let progress = match event {
            Event::StepStarted { .. } => {
                self.depth += 1;
                (self.depth == 1).then_some(Progress::Started { step, name })
            }
            Event::Waiting { reason: Some(reason) } => Some(Progress::Waiting { step, name, reason: reason.clone() }),
            Event::Sending { .. } => {
                self.bookmark.sent = true;
                Some(Progress::Acting { step, name })
            }
            Event::Withheld if self.depth == 1 => {
                self.bookmark.sent = false;
                None
            }
            Event::StepEnded { status, explanation } => {
                self.depth = self.depth.saturating_sub(1);
                (self.depth == 0).then(|| self.end_step(name, *status, explanation))
            }
            _ => return,
        };
        (self.follower)(progress, &self.bookmark);
    }

    fn end_step(&mut self, name: String, status: StepStatus, explanation: &str) -> Progress {
        let step = self.bookmark.step;
        match status {
            StepStatus::Passed | StepStatus::Skipped => (self.bookmark.step, self.bookmark.sent) = (step + 1, false),
            _ => self.failed = Some(name.clone()),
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
    use crate::run::Options;
    use crate::run::fake::World;

    #[test]
    fn a_stored_bookmark_resumes_without_sending_its_action_again() {
        let bookmark = serde_json::from_str(include_str!("../../../tests/samples/bookmark-1.json")).unwrap();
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
        assert!(world.page.borrow().deeds.is_empty());
    }
}
