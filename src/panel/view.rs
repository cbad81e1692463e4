//! What the panel shows. The view is divided into parts, and only those that have changed are sent.
//!
//! No type here has a field for a key or a secret's value.

use serde::{Deserialize, Serialize};

use super::command::{NumberSetting, Screen};
use crate::Millis;
use crate::flow::Problem;
use crate::guard::Approval;
use crate::llm::Provider;
use crate::llm::reply::PlanItem;
use crate::log::{Answer, Ending, Moment, RunStatus, StepStatus};
use crate::page::{Image, State};
use crate::verify::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum PanelUpdate {
    Shell {
        view: ShellView,
    },
    /// Never sent back to the panel that typed it.
    Draft {
        view: String,
    },
    Composer {
        view: ComposerView,
    },
    Run {
        view: Option<Box<RunView>>,
    },
    Settings {
        view: Box<SettingsView>,
    },
    Library {
        view: Vec<FlowSummary>,
    },
    Editor {
        view: Option<EditorView>,
    },
    /// Like `Draft`, never sent back to the panel that typed it.
    FlowText {
        view: String,
    },
    Recording {
        view: Option<RecordingView>,
    },
    History {
        view: Vec<HistoryEntry>,
    },
    /// Steps that are new or have changed. The UI drops the steps of any other run.
    Steps {
        run: u32,
        steps: Vec<StepView>,
    },
    /// Pictures are sent one by one, when they are asked for.
    Picture {
        run: u32,
        step: u32,
        moment: Moment,
        image: Image,
    },
    Download {
        name: String,
        media_type: String,
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ShellView {
    pub screen: Screen,
    pub welcome: bool,
    pub notice: Option<StatusMessage>,
    /// The banner that says that runs are read-only.
    pub read_only: Option<StatusMessage>,
    /// Describes the removal that can be undone.
    pub undo: Option<String>,
    /// A run or a recording is under way.
    pub busy: bool,
    /// Why buttons are disabled, if the reason is on another screen, and that screen.
    pub busy_elsewhere: Option<(String, Screen)>,
    /// How many rows of data are done, and how many there are.
    pub rows: Option<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StatusMessage {
    pub tone: Severity,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Plain,
    Good,
    Warn,
    Bad,
}

impl StatusMessage {
    pub fn new(tone: Severity, text: impl Into<String>) -> Self {
        StatusMessage { tone, text: text.into() }
    }
}

impl From<Result<String, String>> for StatusMessage {
    fn from(result: Result<String, String>) -> Self {
        result.map_or_else(
            |text| StatusMessage::new(Severity::Bad, text),
            |text| StatusMessage::new(Severity::Good, text),
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ComposerView {
    pub placeholder: String,
    /// How the draft is understood, or what is wrong with it.
    pub reading: Vec<StatusMessage>,
    /// Why the active tab cannot be used.
    pub out_of_reach: Option<String>,
    pub files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RunView {
    pub id: u32,
    pub title: String,
    /// What it is doing now, or how it ended, in a word or two.
    pub status: String,
    /// Steps, time and tokens.
    pub totals: String,
    pub paused: bool,
    pub question: Option<QuestionView>,
    pub ending: Option<Ending>,
    /// The ending's proof, in words.
    pub proof: Option<String>,
    pub plan: Vec<PlanItem>,
    /// How many rows have been collected, in words.
    pub collected: Option<String>,
    /// The run is waiting for its tab to come to the front.
    pub is_tab_hidden: bool,
    pub can_save: bool,
    /// A click had no effect, and trusted input might work.
    pub offer_trusted: bool,
    /// The diff that would write the healed steps, or the checks that it lacks, into the flow.
    pub healing: Option<String>,
    pub proved: Vec<crate::log::trial::ProvedStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct QuestionView {
    pub asked: u32,
    pub heading: String,
    pub text: String,
    pub takes_text: bool,
    /// The answer typed so far.
    pub draft: String,
    /// The first choice is harmless, so it may take the focus.
    pub routine: bool,
    pub choices: Vec<(String, Answer)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StepView {
    pub index: u32,
    pub depth: u32,
    pub sentence: String,
    pub name: Option<String>,
    pub status: StepStatus,
    pub state: Option<State>,
    pub reason: Option<String>,
    pub waiting: Option<String>,
    pub explanation: String,
    pub verdicts: Vec<Verdict>,
    pub warnings: Vec<String>,
    /// What the receipt says, as labelled lines.
    pub details: Vec<(String, String)>,
    /// Time and tokens.
    pub cost: String,
    /// The first is the thumbnail.
    pub pictures: Vec<Moment>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SettingsView {
    pub providers: Vec<(Provider, String)>,
    pub model: Option<ModelView>,
    pub step_by_step: bool,
    /// None in a browser that has no trusted input.
    pub trusted: Option<bool>,
    pub vision_only: bool,
    pub pictures: bool,
    pub heal: bool,
    pub numbers: Vec<(NumberSetting, u64)>,
    pub allow: Vec<String>,
    /// Invalid text that was entered for `allow`, and is not in force.
    pub refused_allow: Option<String>,
    pub read_only: bool,
    pub allow_write: Vec<String>,
    pub new_secret: NewSecretView,
    /// Each secret's name and host.
    pub secrets: Vec<(String, String)>,
    pub remembered: Vec<ApprovalView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NewSecretView {
    pub name: String,
    pub host: String,
    pub has_value: bool,
    /// Counts the secrets added. The UI clears the form when it changes.
    pub added: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ModelView {
    pub provider: Provider,
    pub endpoint: String,
    pub default_endpoint: String,
    pub model: String,
    pub default_model: String,
    /// The names of the extra headers. Their values may be keys.
    pub header_names: Vec<String>,
    pub has_headers: bool,
    pub needs_key: bool,
    pub has_key: bool,
    /// The key is not yet bound to an endpoint.
    pub key_is_early: bool,
    pub testing: bool,
    /// What the connection test found, or what the settings still lack.
    pub finding: Option<StatusMessage>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ApprovalView {
    pub approval: Approval,
    pub what: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FlowSummary {
    pub id: u32,
    pub name: String,
    pub about: StatusMessage,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct EditorView {
    pub id: u32,
    pub file: String,
    pub problems: Vec<Problem>,
    /// The sentences that go to a model.
    pub notes: Vec<Problem>,
    /// The step at the caret.
    pub step: Option<CaretStep>,
    /// The result of looking for that step's target.
    pub sighting: Option<StatusMessage>,
    pub needs: Vec<MissingVariable>,
    pub data: Option<RowsView>,
    /// Its site is not on this machine, so proving it must be confirmed.
    pub is_remote: bool,
}

/// The CSV file that a flow runs with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RowsView {
    pub name: String,
    /// What has become of its rows, or what is wrong with it.
    pub about: StatusMessage,
    pub has_results: bool,
    pub can_remove: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CaretStep {
    pub number: u32,
    pub sentence: String,
    pub has_target: bool,
}

/// A variable that a flow uses and does not set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct MissingVariable {
    pub name: String,
    pub secret: bool,
    /// What was entered for it, unless it is a secret.
    pub value: String,
    pub has_value: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordingView {
    pub url: String,
    pub picking: bool,
    pub steps: Vec<RecordedStepView>,
    /// What could not be recorded.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordedStepView {
    pub action: Option<String>,
    pub expect: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct HistoryEntry {
    pub id: u32,
    pub title: String,
    pub started: Millis,
    pub status: RunStatus,
    /// The host that it began on.
    pub site: String,
    /// Why it did not pass.
    pub reason: String,
    pub totals: String,
    /// Its size in storage.
    pub bytes: u64,
}

/// What the toolbar button says while the panel is closed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Badge {
    pub text: String,
    pub title: String,
    pub tone: Severity,
}
