//! The commands that the panel's UI sends to the view model.

use serde::{Deserialize, Serialize};

use crate::guard::{Approval, Secret};
use crate::llm::Provider;
use crate::log::{Answer, Moment, TableFormat};
use crate::page::UserFile;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum PanelCommand {
    /// Reports the active tab of the panel's window. A panel sends it first, and again whenever the tab changes.
    Look {
        tab: Option<ActiveTab>,
    },
    Show {
        screen: Screen,
    },
    DismissNotice,
    DismissWelcome,
    /// Undoes the latest removal.
    Undo,
    DismissUndo,
    /// The text of the field that is being edited. None if there is nothing to save.
    Typing {
        field: Option<PendingEdit>,
    },

    Draft {
        text: String,
    },
    /// Puts an example into the text box.
    Example {
        text: String,
    },
    Attach {
        file: UserFile,
    },
    Detach {
        name: String,
    },
    Start {
        intent: Intent,
    },
    /// Lets an outside agent work in the tab until `Stop`.
    Share,
    Pause,
    Resume,
    /// Lets the run go on while its tab is hidden.
    GoOnInBackground,
    Stop,
    /// `asked` is the question's number, so that a late click cannot answer the next one.
    Answer {
        asked: u32,
        answer: Answer,
    },
    DraftAnswer {
        asked: u32,
        text: String,
    },
    /// Clears the finished run, so that the next objective is not treated as a follow-up.
    NewTask,
    Picture {
        run: u32,
        step: u32,
        moment: Moment,
    },
    Report,
    /// Downloads the rows that the run has collected.
    DownloadRows {
        format: TableFormat,
    },
    SaveFlow,
    ApplyHealing,

    Set {
        change: SettingChange,
    },
    Forget {
        approval: Approval,
    },
    TestModel,

    NewFlow,
    ImportFlow {
        file: UserFile,
    },
    EditFlow {
        id: u32,
    },
    CloseFlow,
    WriteFlow {
        text: String,
    },
    RenameFlow {
        file: String,
    },
    /// The editor's caret is on this line, counted from 1.
    Caret {
        line: u32,
    },
    ShowTarget,
    RunFlow {
        id: u32,
        part: FlowPart,
    },
    /// A value for a variable that the open flow lacks.
    SetVariable {
        name: String,
        value: String,
    },
    /// Gives the open flow a CSV file, or takes it away.
    AttachRows {
        file: Option<UserFile>,
    },
    DownloadRowResults,
    /// Forgets which of its rows have been entered.
    RestartRows,
    ExportFlow,
    DeleteFlow,

    Record,
    /// While picking, a click on the page adds an expectation and does not reach the page.
    Pick {
        on: bool,
    },
    Unrecord {
        index: u32,
    },
    FinishRecording,
    DiscardRecording,

    OpenRun {
        id: u32,
    },
    ClearHistory,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ActiveTab {
    pub id: u32,
    pub url: String,
    pub title: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Screen {
    #[default]
    Run,
    Flows,
    History,
    Settings,
}

/// The text of the field that is being edited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PendingEdit {
    Setting { change: SettingChange },
    FileName { file: String },
}

/// How to treat the text in the box.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    /// An objective, or plain steps.
    Do,
    Ask,
    Check,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FlowPart {
    All,
    /// The step at the caret.
    Step,
    FromHere,
    /// All of it, many times, to find out whether it can fail.
    Prove,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum SettingChange {
    Provider {
        provider: Option<Provider>,
    },
    Endpoint {
        text: String,
    },
    Model {
        text: String,
    },
    /// Extra headers for the current endpoint, one a line.
    Headers {
        text: String,
    },
    /// The key for the current endpoint. An empty one removes it.
    Key {
        text: String,
    },
    Switch {
        name: Switch,
        on: bool,
    },
    Number {
        name: NumberSetting,
        text: String,
    },
    /// Hosts, with white space or commas between them.
    Allow {
        text: String,
    },
    /// Parts of addresses, with white space between them.
    AllowWrite {
        text: String,
    },
    /// The contents of the half-filled form for a new secret. With no value, the one entered earlier is kept.
    NewSecret {
        name: String,
        host: String,
        value: Option<String>,
    },
    /// If its value is empty, the value from `NewSecret` is used.
    AddSecret {
        secret: Secret,
    },
    RemoveSecret {
        name: String,
        host: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Switch {
    ReadOnly,
    StepByStep,
    Trusted,
    VisionOnly,
    Pictures,
    Heal,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum NumberSetting {
    Timeout,
    Steps,
    Minutes,
    Tokens,
    Polls,
    PollInterval,
}
