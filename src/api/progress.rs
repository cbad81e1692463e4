//! Follows a workflow through the log: its progress for the caller, and a bookmark to resume from in the next page.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::log::{Event, StepStatus};
use crate::verify::Departure;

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
    /// The value of `{{unique}}`, which must be the same in the next page.
    #[serde(default)]
    pub unique: Option<String>,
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

/// Is given a workflow's progress, and the bookmark that it would resume from.
pub type ProgressListener = Rc<dyn Fn(Option<Progress>, &Bookmark)>;

/// Turns the log of the workflow under way into progress and bookmarks.
pub(super) struct Tracker {
    pub names: Vec<String>,
    pub bookmark: Bookmark,
    /// How many steps are open. Those within a free-form step are not reported.
    pub depth: u32,
    pub failed: Option<String>,
    /// The index in the log of the next step.
    pub next: u32,
    /// For each step that has started in this page, its index in the log and in the workflow.
    pub starts: Vec<(u32, usize)>,
    pub listener: ProgressListener,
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
