//! The commands that start, edit and finish a recording.

use std::rc::Rc;

use super::composer::{PageAccess, UI_KEY};
use super::recorder::{EventOrigin, FlowRecorder, RecordedEvent, RecordedInput, RemovedStep};
use super::removals::Removed;
use super::text::file_stem;
use super::{CommandResult, Panel, PanelState, RecordedStepView, RecordingView, Screen, Severity, StatusMessage};
use crate::Millis;
use crate::flow::{self, Flow, FlowNode, FlowStep};
use crate::log::RunStatus;
use crate::page::Input;
use crate::ports::TabSettings;
use crate::remote::Awake;
use crate::run::{Control, Job};
use crate::step::Options;

/// The user is waiting for the flow meanwhile.
const READ_BACK_TIMEOUT: Millis = 3000;

pub(super) struct Recording {
    recorder: FlowRecorder,
    title: String,
    picking: bool,
    phase: Phase,
    _awake: Awake,
}

#[derive(PartialEq)]
enum Phase {
    /// Not shown in the panel until the page is listening.
    Starting,
    Listening,
    Ending,
}

impl Recording {
    pub fn restore(&mut self, step: RemovedStep) {
        self.recorder.restore(step);
    }

    pub fn view(&self) -> Option<RecordingView> {
        let flow = self.recorder.flow("");
        (self.phase != Phase::Starting).then(|| RecordingView {
            url: flow.url.clone().unwrap_or_default(),
            picking: self.picking,
            steps: flow
                .steps()
                .into_iter()
                .map(|step| RecordedStepView { action: step.action, expect: step.expect })
                .collect(),
            warnings: self.recorder.warnings.clone(),
        })
    }
}

impl Panel {
    pub(super) fn record(&self, state: &mut PanelState, viewer: u32) -> CommandResult {
        state.require_idle()?;
        state.library.require_room()?;
        let tab = state.active_tab(viewer, PageAccess::Blank)?;
        state.removals.clear();
        let (recorder, _awake) = (FlowRecorder::new(tab.id, &tab.url), self.host.stay_awake());
        state.recording =
            Some(Recording { recorder, title: tab.title, picking: false, phase: Phase::Starting, _awake });
        (state.ui.screen, state.ui.flow) = (Screen::Flows, None);
        self.spawn(async move |panel| {
            let started = panel.host.start_recording(tab.id).await;
            panel.update(|state| {
                state.recording.take_if(|_| started.is_err());
                state.recording.iter_mut().for_each(|recording| recording.phase = Phase::Listening);
                started.map_err(|reason| format!("recording could not start: {reason}"))
            });
        });
        Ok(())
    }

    /// Takes an event from the page's recorder. It is ignored if nothing is being recorded.
    pub fn on_recorded_event(&self, event: RecordedEvent, from: EventOrigin) {
        self.update(|state| {
            let Some(recording) = &mut state.recording else { return Ok(()) };
            if event.motion == RecordedInput::Pick {
                self.set_picking(false);
            }
            recording.recorder.add(event, from);
            Ok(())
        });
    }

    /// The view changes only after the page has switched, so that a click meant as a pick never reaches the page.
    pub(super) fn set_picking(&self, on: bool) {
        self.spawn(async move |panel| {
            panel.host.set_picking(on).await;
            panel.update(|state| {
                state.recording.iter_mut().for_each(|recording| recording.picking = on);
                Ok(())
            });
        });
    }

    pub(super) fn remove_recorded_step(&self, state: &mut PanelState, index: u32) {
        if let Some(step) = state.recording.as_mut().and_then(|recording| recording.recorder.remove(index as usize)) {
            state.removals.add(format!("Removed step {}.", index + 1), Removed::Step(step));
        }
    }

    pub(super) fn end_recording(&self, state: &mut PanelState, keep: bool) {
        let Some(recording) = state.recording.as_mut().filter(|recording| recording.phase == Phase::Listening) else {
            return;
        };
        recording.phase = Phase::Ending;
        self.spawn(async move |panel| {
            panel.host.stop_recording().await;
            if keep {
                panel.add_read_back().await;
            }
            panel.update(|state| match state.recording.take() {
                Some(recording) => panel.finish_recording(state, recording, keep),
                None => Ok(()),
            });
        });
    }

    /// Ends the recording with a check on a fresh load, if that is seen to hold. The second tab's writes are dropped.
    async fn add_read_back(&self) {
        let found = self.state.borrow().recording.as_ref().and_then(|recording| recording.recorder.read_back());
        let Some((tab, check)) = found else { return };
        let step = FlowStep { expect: vec![check.to_string()], ..FlowStep::default() };
        let job = Job::Flow { flow: Flow { nodes: vec![FlowNode::Step(step)], ..Flow::default() } };
        let options = Options { timeout: Some(READ_BACK_TIMEOUT), ..Options::default() };
        let tab = TabSettings { tab: Some(tab), input: Input::Page, allow: vec![] };
        let ending = self.host.run(job, options, tab, Control::default(), Rc::new(drop)).await;
        let has_held = ending.is_ok_and(|ending| ending.status == RunStatus::Passed);
        if let Some(recording) = self.state.borrow_mut().recording.as_mut().filter(|_| has_held) {
            recording.recorder.expect(check);
        }
    }

    fn finish_recording(
        &self,
        state: &mut PanelState,
        Recording { recorder, title, .. }: Recording,
        keep: bool,
    ) -> CommandResult {
        state.removals.forget_steps();
        let flow = recorder.flow(if title.is_empty() { "Recording" } else { &title });
        if flow.steps().is_empty() {
            return if keep { Err("nothing was recorded, so no flow was made".into()) } else { Ok(()) };
        }
        let (file, text) = (format!("{}.yaml", file_stem(&flow.name)), flow::write(&flow));
        if !keep {
            state.removals.add("Discarded the recording.", Removed::Recording { file, text });
            return Ok(());
        }
        self.add_flow(state, &file, text)?;
        self.save(UI_KEY, &state.ui);
        if !recorder.warnings.is_empty() {
            state.notice = Some(StatusMessage::new(Severity::Warn, recorder.warnings.join("\n")));
        }
        Ok(())
    }
}
