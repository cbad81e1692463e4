//! The panel's view model: it takes `PanelCommand`s and sends `PanelUpdate`s. It lives in the extension's worker, so a
//! run continues when the popup closes.
//!
//! Commands change the state synchronously and in order. Slow work is spawned, and applies its result with `update`.
//! `dispatch` leads from each command to the file that handles it.

mod approvals;
mod command;
mod composer;
mod editor;
mod flow_file;
mod history;
mod library;
mod models;
mod pending_edit;
mod proving;
mod recorder;
mod recording;
mod removals;
mod render;
mod rows;
mod running;
mod secrets;
mod settings;
mod sharing;
mod storage;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod text;
mod timeline;
mod undo;
mod view;

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;
pub use command::*;
use futures::future::LocalBoxFuture;
pub use recorder::{EventOrigin, RecordedEvent};
pub use sharing::AgentEvent;
use text::as_sentence;
pub use view::*;

use crate::Millis;
use crate::llm::ModelSettings;
use crate::log::{Ending, Entry};
use crate::page::{CssRect, UserFile};
use crate::ports::{Ports, Store, TabSettings};
use crate::remote::Awake;
use crate::run::{Control, Job};
use crate::step::Options;

/// What the view model needs from the extension's worker.
#[async_trait(?Send)]
pub trait PanelHost {
    /// See `Runner::run`.
    async fn run(
        &self,
        job: Job,
        options: Options,
        tab: TabSettings,
        control: Control,
        listener: Rc<dyn Fn(Entry)>,
    ) -> Result<Ending, String>;
    /// See `Runner::interrupted`.
    async fn interrupted(&self) -> Option<Vec<Entry>>;
    async fn test_model(&self, model: &ModelSettings) -> Result<String, String>;
    /// Attaches to a tab outside a run. The caller must release it.
    async fn attach_tab(&self, tab: u32) -> Result<Ports, String>;
    /// Briefly outlines a rectangle on the page.
    fn outline(&self, tab: u32, rect: CssRect);
    /// Starts sending what the user does in the tab to [`Panel::on_recorded_event`].
    async fn start_recording(&self, tab: u32) -> Result<(), String>;
    async fn set_picking(&self, on: bool);
    /// Returns once the last event has been delivered.
    async fn stop_recording(&self);
    /// Starts the `surefoot` program, whose messages go to [`Panel::on_agent_event`]. It exits when its session ends.
    fn connect_agent(&self);
    fn send_to_agent(&self, message: &crate::remote::Message);
    fn disconnect_agent(&self);
    fn has_trusted_input(&self) -> bool;
    fn store(&self) -> Rc<dyn Store>;
    fn now(&self) -> Millis;
    fn stay_awake(&self) -> Awake;
    fn spawn(&self, task: LocalBoxFuture<'static, ()>);
    fn send(&self, viewer: u32, update: &PanelUpdate);
    fn set_badge(&self, badge: &Badge);
}

/// A cheap handle on the view model, for spawned tasks to clone.
#[derive(Clone)]
pub struct Panel {
    host: Rc<dyn PanelHost>,
    storage: Rc<storage::PanelStorage>,
    state: Rc<RefCell<PanelState>>,
}

/// The state that all open panels share.
#[derive(Default)]
struct PanelState {
    viewers: Vec<render::Viewer>,
    badge: Option<Badge>,
    /// Keeps the worker alive while a panel is open.
    awake: Option<Awake>,
    notice: Option<StatusMessage>,
    ui: composer::SavedUi,
    files: Vec<UserFile>,
    settings: settings::Settings,
    pending_edit: Option<PendingEdit>,
    removals: removals::Removals,
    test: settings::ConnectionTest,
    remembered: Vec<ApprovalView>,
    /// The run on the Run screen, in progress or finished.
    current_run: Option<timeline::Timeline>,
    /// Set while a run is in progress.
    control: Option<Control>,
    /// If that run is read-only, the addresses that it may write to.
    run_allowed_writes: Option<Vec<String>>,
    /// A run has ended and the user has not used the panel since.
    has_unseen_result: bool,
    proving: Option<proving::Proving>,
    series: Option<rows::Series>,
    history: history::History,
    library: library::FlowLibrary,
    sharing: Option<sharing::Sharing>,
    recording: Option<recording::Recording>,
}

/// The error is a message for the user.
type CommandResult = Result<(), String>;

impl Panel {
    /// Restores the state that earlier workers stored.
    pub async fn load(host: Rc<dyn PanelHost>) -> Panel {
        let panel = Panel { storage: Rc::new(storage::PanelStorage::new(host.store())), host, state: Rc::default() };
        let (settings, ui) = (panel.read(settings::KEY).await, panel.read(composer::UI_KEY).await);
        let (files, history) = (panel.read(composer::FILES_KEY).await, panel.read(history::INDEX_KEY).await);
        let library = panel.read_library().await;
        let pending_edit = panel.read(pending_edit::KEY).await;
        panel.update(|state| {
            (state.settings, state.ui, state.files) = (settings, ui, files);
            (state.history, state.library, state.pending_edit) = (history, library, pending_edit);
            panel.apply_pending_edit(state)
        });
        panel.restore_run().await;
        panel.refresh_approvals(None);
        panel
    }

    /// Handles a command. `viewer` identifies the open panel that sent it: the popup, or a window's side panel.
    pub fn handle(&self, viewer: u32, command: PanelCommand) {
        self.update(|state| {
            state.has_unseen_result = false;
            let ui = state.ui.clone();
            let outcome = self.dispatch(state, viewer, command);
            if state.ui != ui {
                self.save(composer::UI_KEY, &state.ui);
            }
            outcome
        });
    }

    pub fn on_closed(&self, viewer: u32) {
        self.update(|state| {
            state.viewers.retain(|each| each.id != viewer);
            state.awake.take_if(|_| state.viewers.is_empty());
            self.apply_pending_edit(state)
        });
    }

    /// Shows an error that did not come from a command.
    pub fn show_error(&self, text: String) {
        self.update(|_| Err(text));
    }

    fn dispatch(&self, state: &mut PanelState, viewer: u32, command: PanelCommand) -> CommandResult {
        use PanelCommand::*;
        let changes_screen =
            matches!(command, Show { .. } | EditFlow { .. } | CloseFlow | NewFlow | OpenRun { .. } | NewTask);
        if changes_screen || matches!(command, Share | Start { .. } | Set { .. } | RunFlow { .. } | Record) {
            state.notice = None;
        }
        // The UI sends these three without the user acting. Any other command means that the user has left the field.
        if !matches!(command, Look { .. } | Picture { .. } | Typing { .. })
            && let Err(reason) = self.apply_pending_edit(state)
        {
            state.notice = Some(StatusMessage::new(Severity::Bad, as_sentence(&reason)));
        }
        match command {
            Look { tab } => {
                state.viewer(viewer).tab = tab;
                state.awake.get_or_insert_with(|| self.host.stay_awake());
            }
            Show { screen } => {
                state.ui.screen = screen;
                self.refresh_approvals(None);
            }
            DismissNotice => state.notice = None,
            DismissWelcome => state.ui.welcomed = true,
            Undo => self.undo(state)?,
            DismissUndo => state.removals.clear(),
            Typing { field } => self.save_pending_edit(state, field),

            Draft { text } => {
                state.viewer(viewer).mark_sent(PanelUpdate::Draft { view: text.clone() });
                state.ui.draft = text;
            }
            Example { text } => state.use_example(text),
            Attach { file } => self.attach(state, file)?,
            Detach { name } => self.detach(state, &name),
            Start { intent } => self.start_draft(state, viewer, intent)?,
            Share => self.share(state, viewer)?,
            Pause => state.control.iter().for_each(|control| control.user.pause()),
            Resume => state.control.iter().for_each(|control| control.user.resume()),
            GoOnInBackground => state.control.iter().for_each(|control| control.user.allow_background()),
            Stop => state.control.iter().for_each(|control| control.user.stop()),
            Answer { asked, answer } => state.answer(asked, answer),
            DraftAnswer { asked, text } => state.current_run.iter_mut().for_each(|run| run.draft_answer(asked, &text)),
            NewTask => state.clear_run()?,
            Picture { run, step, moment } => self.send_picture(state, viewer, run, step, moment),
            Report => self.send_report(state, viewer),
            DownloadRows { format } => self.send_rows(state, viewer, format),
            SaveFlow => self.save_run(state)?,
            ApplyHealing => self.apply_healing(state)?,

            Forget { approval } => self.refresh_approvals(Some(approval)),
            Set { change } => self.set(state, change)?,
            TestModel => self.test_model(state)?,

            NewFlow => self.new_flow(state, viewer)?,
            ImportFlow { file } => self.import_flow(state, &file)?,
            EditFlow { id } => state.open_editor(Some(id)),
            CloseFlow => state.open_editor(None),
            WriteFlow { text } => {
                state.viewer(viewer).mark_sent(PanelUpdate::FlowText { view: text.clone() });
                self.write_flow(state, text)?;
            }
            RenameFlow { file } => self.rename_flow(state, &file)?,
            Caret { line } => state.library.move_caret(line),
            ShowTarget => self.show_target(state, viewer)?,
            RunFlow { id, part } => self.run_flow(state, viewer, id, part)?,
            SetVariable { name, value } => self.set_variable(state, name, value),
            AttachRows { file } => self.attach_rows(state, file)?,
            DownloadRowResults => self.send_row_results(state, viewer),
            RestartRows => self.restart_rows(state)?,
            ExportFlow => self.export_flow(state, viewer),
            DeleteFlow => self.delete_flow(state),

            Record => self.record(state, viewer)?,
            Pick { on } => self.set_picking(on),
            Unrecord { index } => self.remove_recorded_step(state, index),
            FinishRecording => self.end_recording(state, true),
            DiscardRecording => self.end_recording(state, false),

            OpenRun { id } => self.open_run(state, id)?,
            ClearHistory => self.clear_history(state),
        }
        Ok(())
    }

    /// Every change of state goes through this. It shows any error, then updates all open panels.
    fn update(&self, edit: impl FnOnce(&mut PanelState) -> CommandResult) {
        let state = &mut *self.state.borrow_mut();
        if let Err(reason) = edit(state) {
            state.notice = Some(StatusMessage::new(Severity::Bad, as_sentence(&reason)));
        }
        self.publish(state);
    }

    fn spawn<Task: Future<Output = ()> + 'static>(&self, task: impl FnOnce(Panel) -> Task) {
        self.host.spawn(Box::pin(task(self.clone())));
    }
}

impl PanelState {
    fn is_busy(&self) -> bool {
        self.control.is_some() || self.recording.is_some() || self.proving.is_some()
    }

    fn require_idle(&self) -> CommandResult {
        if self.is_busy() { Err("a run or a recording is under way; let it end first".into()) } else { Ok(()) }
    }
}
