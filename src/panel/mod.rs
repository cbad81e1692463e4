//! The panel's view model: it takes `PanelCommand`s and sends `PanelUpdate`s. It lives in the extension's worker, so a
//! run continues when the popup closes.
//!
//! Commands change the state synchronously and in order. Slow work is spawned, and applies its result with `update`.
//! `dispatch` leads from each command to the file that handles it.

mod command;
mod composer;
mod editor;
mod history;
mod library;
mod models;
mod recorder;
mod recording;
mod remembered;
mod removals;
mod render;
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
mod unfinished;
mod view;

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;
pub use command::*;
use futures::future::LocalBoxFuture;
pub use recorder::{Touch, Whereabouts};
pub use sharing::AgentNews;
use text::sentence;
pub use view::*;

use crate::Millis;
use crate::llm::ModelSettings;
use crate::log::{Ending, Entry};
use crate::page::{CssRect, UserFile};
use crate::ports::{Ports, Store, TabSettings};
use crate::remote::Awake;
use crate::run::{Control, Job, Options};

/// What the view model needs from the extension's worker.
#[async_trait(?Send)]
pub trait Browser {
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
    async fn hold(&self, tab: u32) -> Result<Ports, String>;
    /// Briefly outlines a rectangle on the page.
    fn outline(&self, tab: u32, rect: CssRect);
    /// Starts sending what the user does in the tab to [`Panel::on_recorded_event`].
    async fn start_recording(&self, tab: u32) -> Result<(), String>;
    async fn pick(&self, on: bool);
    /// Returns once the last event has been delivered.
    async fn stop_recording(&self);
    /// Starts the `surefoot` program, whose messages go to [`Panel::on_agent_event`]. It exits when its session ends.
    fn open_line(&self);
    fn tell_agent(&self, message: &crate::remote::Message);
    fn close_line(&self);
    fn has_trusted_input(&self) -> bool;
    fn store(&self) -> Rc<dyn Store>;
    fn now(&self) -> Millis;
    fn stay_awake(&self) -> Awake;
    fn spawn(&self, task: LocalBoxFuture<'static, ()>);
    fn send(&self, viewer: u32, update: &PanelUpdate);
    fn badge(&self, badge: &Badge);
}

#[derive(Clone)]
pub struct Panel {
    browser: Rc<dyn Browser>,
    storage: Rc<storage::PanelStorage>,
    state: Rc<RefCell<State>>,
}

#[derive(Default)]
struct State {
    viewers: Vec<render::Viewer>,
    badge: Option<Badge>,
    /// Keeps the worker alive while a panel is open.
    awake: Option<Awake>,
    notice: Option<Remark>,
    desk: composer::Desk,
    files: Vec<UserFile>,
    settings: settings::Settings,
    unfinished: Option<FieldText>,
    removals: removals::Removals,
    test: settings::Test,
    remembered: Vec<RememberedView>,
    /// The run on the Run screen, in progress or finished.
    shown: Option<timeline::Timeline>,
    /// Set while a run is in progress.
    control: Option<Control>,
    /// If that run is read-only, the addresses that it may write to.
    run_writes: Option<Vec<String>>,
    /// A run has ended and the user has not used the panel since.
    unseen: bool,
    history: history::History,
    library: library::Library,
    sharing: Option<sharing::Sharing>,
    recording: Option<recording::Recording>,
}

/// The error is a message for the user.
type Refusal = Result<(), String>;

impl Panel {
    /// Restores the state that earlier workers stored.
    pub async fn load(browser: Rc<dyn Browser>) -> Panel {
        let panel =
            Panel { storage: Rc::new(storage::PanelStorage::new(browser.store())), browser, state: Rc::default() };
        let (settings, desk) = (panel.read(settings::KEY).await, panel.read(composer::DESK).await);
        let (files, history) = (panel.read(composer::FILES).await, panel.read(history::INDEX).await);
        let library = panel.read_library().await;
        let unfinished = panel.read(unfinished::KEY).await;
        panel.change(|state| {
            (state.settings, state.desk, state.files) = (settings, desk, files);
            (state.history, state.library, state.unfinished) = (history, library, unfinished);
            panel.leave_field(state)
        });
        panel.restore_run().await;
        panel.list_remembered(None);
        panel
    }

    /// Handles a command. `viewer` identifies the open panel that sent it: the popup, or a window's side panel.
    pub fn obey(&self, viewer: u32, command: PanelCommand) {
        self.change(|state| {
            state.unseen = false;
            let desk = state.desk.clone();
            let outcome = self.dispatch(state, viewer, command);
            if state.desk != desk {
                self.keep(composer::DESK, &state.desk);
            }
            outcome
        });
    }

    pub fn closed(&self, viewer: u32) {
        self.change(|state| {
            state.viewers.retain(|each| each.id != viewer);
            state.awake.take_if(|_| state.viewers.is_empty());
            self.leave_field(state)
        });
    }

    /// Shows an error that did not come from a command.
    pub fn complain(&self, text: String) {
        self.change(|_| Err(text));
    }

    fn dispatch(&self, state: &mut State, viewer: u32, command: PanelCommand) -> Refusal {
        use PanelCommand::*;
        if matches!(
            command,
            Show { .. } | Share | Start { .. } | Set { .. } | RunFlow { .. } | EditFlow { .. } | Record
        ) {
            state.notice = None;
        }
        // The UI sends these three without the user acting. Any other command means that the user has left the field.
        if !matches!(command, Look { .. } | Picture { .. } | Typing { .. })
            && let Err(reason) = self.leave_field(state)
        {
            state.notice = Some(Remark::new(Tone::Bad, sentence(&reason)));
        }
        match command {
            Look { tab } => {
                state.viewer(viewer).tab = tab;
                state.awake.get_or_insert_with(|| self.browser.stay_awake());
            }
            Show { screen } => {
                state.desk.screen = screen;
                self.list_remembered(None);
            }
            DismissNotice => state.notice = None,
            DismissWelcome => state.desk.welcomed = true,
            Undo => self.undo(state)?,
            DismissUndo => state.removals.clear(),
            Typing { field } => self.hold_field(state, field),

            Draft { text } => {
                state.viewer(viewer).knows(PanelUpdate::Draft { view: text.clone() });
                state.desk.draft = text;
            }
            Example { text } => state.try_example(text),
            Attach { file } => self.attach(state, file)?,
            Detach { name } => self.detach(state, &name),
            Start { intent } => self.start_draft(state, viewer, intent)?,
            Share => self.share(state, viewer)?,
            Pause => state.control.iter().for_each(Control::pause),
            Resume => state.control.iter().for_each(Control::resume),
            Stop => state.control.iter().for_each(Control::stop),
            Answer { asked, answer } => state.answer(asked, answer),
            DraftAnswer { asked, text } => state.shown.iter_mut().for_each(|run| run.draft_answer(asked, &text)),
            NewTask => state.put_away()?,
            Picture { run, step, moment } => self.send_picture(state, viewer, run, step, moment),
            Report => self.send_report(state, viewer),
            SaveFlow => self.save_run(state)?,
            ApplyHealing => self.apply_healing(state)?,

            Forget { approval } => self.list_remembered(Some(approval)),
            Set { change } => self.set(state, change)?,
            TestModel => self.test_model(state)?,

            NewFlow => self.new_flow(state, viewer)?,
            ImportFlow { file } => self.import_flow(state, &file)?,
            EditFlow { id } => state.edit(Some(id)),
            CloseFlow => state.edit(None),
            WriteFlow { text } => {
                state.viewer(viewer).knows(PanelUpdate::FlowText { view: text.clone() });
                self.write_flow(state, text)?;
            }
            RenameFlow { file } => self.rename_flow(state, &file)?,
            Caret { line } => state.library.move_caret(line),
            ShowTarget => self.show_target(state, viewer)?,
            RunFlow { id, part, vars } => self.run_flow(state, viewer, id, part, vars)?,
            ExportFlow => self.export_flow(state, viewer),
            DeleteFlow => self.delete_flow(state),

            Record => self.record(state, viewer)?,
            Pick { on } => self.pick(on),
            Unrecord { index } => self.unrecord(state, index),
            FinishRecording => self.end_recording(state, true),
            DiscardRecording => self.end_recording(state, false),

            OpenRun { id } => self.open_run(state, id)?,
            ClearHistory => self.clear_history(state),
        }
        Ok(())
    }

    /// Every change of state goes through this. It shows any error, then updates all open panels.
    fn change(&self, edit: impl FnOnce(&mut State) -> Refusal) {
        let state = &mut *self.state.borrow_mut();
        if let Err(reason) = edit(state) {
            state.notice = Some(Remark::new(Tone::Bad, sentence(&reason)));
        }
        self.publish(state);
    }

    fn spawn<Task: Future<Output = ()> + 'static>(&self, task: impl FnOnce(Panel) -> Task) {
        self.browser.spawn(Box::pin(task(self.clone())));
    }
}

impl State {
    fn is_busy(&self) -> bool {
        self.control.is_some() || self.recording.is_some()
    }

    fn must_be_idle(&self) -> Refusal {
        if self.is_busy() { Err("a run or a recording is under way; let it end first".into()) } else { Ok(()) }
    }
}
