//! The events of a run's log. The panel, the terminal, JSON and reports are all made from them.

use serde::{Deserialize, Serialize};

use super::{Reply, Table};
use crate::Millis;
use crate::flow::SourceLocation;
use crate::llm::Usage;
use crate::llm::reply::PlanItem;
use crate::page::{Image, UiState};
use crate::verify::{Finding, Receipt, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub at: Millis,
    pub event: Event,
}

/// Between `StepStarted` and `StepEnded`, events belong to that step. A flow's free-form step has steps within it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Event {
    RunStarted {
        title: String,
    },
    /// The title has turned out to hold a password or a card's detail, and this is the redacted one.
    Retitled {
        title: String,
    },
    StepStarted {
        sentence: String,
        name: Option<String>,
        place: Option<SourceLocation>,
    },
    /// What the step is waiting for; none when the wait is over.
    Waiting {
        reason: Option<String>,
    },
    Looked {
        url: String,
        state: UiState,
    },
    Picture {
        moment: Moment,
        image: Image,
    },
    /// The picture to store for a `looks like` that names this file.
    NewPicture {
        file: String,
        image: Image,
    },
    /// Replaces the step's sentence, for example once the model has chosen the action.
    Chosen {
        sentence: String,
        reason: Option<String>,
        expects: Option<String>,
    },
    /// The action is in the journal, and about to be sent.
    Sending {
        sentence: String,
    },
    /// One of the step's writes is under way.
    Writing {
        request: String,
    },
    /// The action of the last `Sending` was not sent after all.
    Withheld,
    Receipt {
        receipt: Box<Receipt>,
    },
    Verdict {
        verdict: Verdict,
    },
    /// The model's verdict on the step before the one under way.
    Reviewed {
        verdict: Verdict,
    },
    ModelCall {
        usage: Usage,
        took: Millis,
    },
    /// The step's target was not found, and the model found this sentence's instead.
    Healed {
        sentence: String,
    },
    Warning {
        text: String,
    },
    Asked {
        question: Question,
    },
    Answered,
    Paused,
    Resumed,
    StepEnded {
        status: StepStatus,
        explanation: String,
    },
    /// A step that had passed has failed after all. Steps are counted through the whole log, from 0.
    StepOverturned {
        step: u32,
        explanation: String,
        findings: Vec<Finding>,
    },
    /// The first `count` steps can no longer fail late.
    StepsFinal {
        count: u32,
    },
    /// The set-up has passed, and the flow's own steps follow.
    SetUp,
    Tried {
        trial: Box<super::trial::TrialLog>,
    },
    /// More rows for the run's output.
    Collected {
        table: Table,
    },
    /// The model has written or changed its plan.
    Planned {
        plan: Vec<PlanItem>,
    },
    /// The run has begun or ceased to wait for its tab to come to the front.
    TabHidden {
        hidden: bool,
    },
    /// The run's verified steps, as a flow file.
    Kept {
        flow: String,
    },
    /// The answer to an outside caller's call.
    Replied {
        reply: Box<Reply>,
    },
    RunEnded {
        ending: Ending,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    /// What the model saw.
    #[default]
    Hinted,
    Before,
    After,
    /// These three are of a `looks like` that failed.
    Expected,
    Found,
    Difference,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    #[default]
    Running,
    Passed,
    Failed,
    Skipped,
    /// The run ended during it. If its action was sent, what came of that is not known.
    Interrupted,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Question {
    pub about: QuestionKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum QuestionKind {
    /// Step by step: the next action.
    #[default]
    NextAction,
    /// The model's own question. It takes `Answer::Text`.
    ModelQuestion,
    /// Takes `ForThisRun` and `Always` too.
    RiskyAction,
    NewSite,
    /// An action that failed but left a trace.
    Repeat,
    /// A budget is spent. Yes gives the same amount again.
    Budget,
    /// A secret would go where others may read it. It is approved once or not at all.
    Secret,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Answer {
    No,
    Once,
    ForThisRun,
    /// From now on, on this site.
    Always,
    Text {
        text: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Ending {
    pub status: RunStatus,
    /// The answer, or why it stopped.
    pub summary: String,
    /// Only a run that passed has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub proof: Option<Proof>,
    /// Set if a flow that did not pass has certainly stored nothing, so that it is safe to run again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub wrote_nothing: bool,
    /// The answer as JSON, if the run was given a schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "unknown"))]
    pub answer: Option<serde_json::Value>,
}

/// How far a run's success is proved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Proof {
    Stored,
    Accepted,
    Shown,
}

impl std::fmt::Display for Proof {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Proof::Stored => "Proof: stored (read back on a fresh load)",
            Proof::Accepted => "Proof: accepted (the server accepted every write)",
            Proof::Shown => "Proof: shown (the screen alone)",
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Passed,
    #[default]
    Failed,
    /// The user stopped it.
    Stopped,
    /// The browser, the provider or the key failed.
    CouldNotRun,
}

impl Ending {
    /// The ending of a flow whose set-up ended in this way.
    pub fn of_setup(&self, file: &str) -> Ending {
        let summary = format!("The set-up {file} did not pass. {}", self.summary);
        Ending { wrote_nothing: true, ..Ending::new(self.status, summary) }
    }

    pub fn new(status: RunStatus, summary: impl Into<String>) -> Self {
        Ending { status, summary: summary.into(), ..Ending::default() }
    }
}
