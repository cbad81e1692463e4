//! The runs that `prove` makes of a flow, what each one saw, and what they show together.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::flow::SourceLocation;
use crate::page::StubAnswer;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The control does nothing.
    Dead,
    /// The write is answered 500.
    Rejected,
    /// The write is answered as in the clean run, and nothing is stored.
    Lost,
}

pub const FAULTS: [Fault; 3] = [Fault::Dead, Fault::Rejected, Fault::Lost];

/// One time that a step runs. A loop or an include may run it several times, and the first is turn 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StepTurn {
    pub place: SourceLocation,
    pub turn: u32,
}

/// What makes a run one of `prove`'s.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trial {
    /// The steps after which the page is read.
    pub viewed: Vec<StepTurn>,
    pub fault: Option<(Fault, WritingStep)>,
}

/// A step whose writes the server accepted. In all its texts, variables stand for their values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WritingStep {
    pub at: StepTurn,
    pub sentence: String,
    pub writes: Vec<SeenWrite>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SeenWrite {
    pub method: String,
    pub url: String,
    /// The start of a socket's message.
    pub sent: String,
    /// None if it could not be kept.
    pub answer: Option<StubAnswer>,
    /// Why it cannot be answered in the server's place.
    pub obstacle: Option<String>,
}

/// What a page showed after a step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PageView {
    pub load: ViewedLoad,
    pub text: String,
    /// An expectation for each field that has a name of its own, which says what it holds.
    pub fields: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ViewedLoad {
    #[default]
    WorkingTab,
    Reload,
    OtherPage(String),
}

/// What one trial saw. It holds the server's answers, so it is never stored or shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TrialLog {
    pub steps: Vec<WritingStep>,
    /// A step's views are in the order in which checks on them are preferred.
    pub views: Vec<(StepTurn, PageView)>,
    pub is_fault_made: bool,
    /// Why the fault was not as it should be.
    pub obstacle: Option<String>,
}

/// How a flow fares against each fault at one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProvedStep {
    pub place: SourceLocation,
    pub sentence: String,
    pub faults: Vec<FaultResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FaultResult {
    pub fault: Fault,
    pub fate: Fate,
    /// What caught it, why it was not tried, or why no check is offered.
    pub detail: String,
    /// For a miss, a check that has passed in a clean run and failed under the fault, and the step to put it after.
    pub check: Option<(SourceLocation, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Caught,
    Missed,
    NotTried,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Fault::Dead => "dead",
            Fault::Rejected => "rejected",
            Fault::Lost => "lost",
        })
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Fate::Caught => "caught",
            Fate::Missed => "missed",
            Fate::NotTried => "not tried",
        })
    }
}

impl FaultResult {
    /// The detail, or the check to add.
    pub fn advice(&self) -> String {
        self.check.as_ref().map_or(self.detail.clone(), |(_, check)| format!("add `expect: {check}`"))
    }
}

/// The checks that are offered, each once.
pub fn offered_checks<'a>(steps: impl IntoIterator<Item = &'a ProvedStep>) -> Vec<(SourceLocation, String)> {
    let mut checks = vec![];
    for check in steps.into_iter().flat_map(|step| &step.faults).filter_map(|result| result.check.clone()) {
        if !checks.contains(&check) {
            checks.push(check);
        }
    }
    checks
}
