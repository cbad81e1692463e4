//! The commands that start, edit and finish a recording.

use super::composer::{DESK, TabNeed};
use super::recorder::{Motion, Script, Touch, Unrecorded, Whereabouts};
use super::removals::Removed;
use super::text::file_stem;
use super::{Panel, RecordedView, RecordingView, Refusal, Remark, Screen, State, Tone};
use crate::flow;
use crate::remote::Awake;

pub(super) struct Recording {
    script: Script,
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
    pub fn restore(&mut self, step: Unrecorded) {
        self.script.restore(step);
    }

    pub fn view(&self) -> Option<RecordingView> {
        let flow = self.script.flow("");
        (self.phase != Phase::Starting).then(|| RecordingView {
            url: flow.url.unwrap_or_default(),
            picking: self.picking,
            steps: flow
                .steps
                .into_iter()
                .map(|step| RecordedView { action: step.action, expect: step.expect })
                .collect(),
            warnings: self.script.warnings.clone(),
        })
    }
}

impl Panel {
    pub(super) fn record(&self, state: &mut State, viewer: u32) -> Refusal {
        state.must_be_idle()?;
        state.library.must_have_room()?;
        let tab = state.front_tab(viewer, TabNeed::Blank)?;
        state.removals.clear();
        let (script, _awake) = (Script::new(tab.id, &tab.url), self.browser.stay_awake());
        state.recording = Some(Recording { script, title: tab.title, picking: false, phase: Phase::Starting, _awake });
        (state.desk.screen, state.desk.flow) = (Screen::Flows, None);
        self.spawn(async move |panel| {
            let started = panel.browser.start_recording(tab.id).await;
            panel.change(|state| {
                state.recording.take_if(|_| started.is_err());
                state.recording.iter_mut().for_each(|recording| recording.phase = Phase::Listening);
                started.map_err(|reason| format!("recording could not start: {reason}"))
            });
        });
        Ok(())
    }

    /// Takes an event from the page's recorder. It is ignored if nothing is being recorded.
    pub fn witness(&self, touch: Touch, from: Whereabouts) {
        self.change(|state| {
            let Some(recording) = &mut state.recording else { return Ok(()) };
            if touch.motion == Motion::Pick {
                self.pick(false);
            }
            recording.script.take(touch, from);
            Ok(())
        });
    }

    /// The view changes only after the page has switched, so that a click meant as a pick never reaches the page.
    pub(super) fn pick(&self, on: bool) {
        self.spawn(async move |panel| {
            panel.browser.pick(on).await;
            panel.change(|state| {
                state.recording.iter_mut().for_each(|recording| recording.picking = on);
                Ok(())
            });
        });
    }

    pub(super) fn unrecord(&self, state: &mut State, index: u32) {
        if let Some(step) = state.recording.as_mut().and_then(|recording| recording.script.remove(index as usize)) {
            state.removals.add(format!("Removed step {}.", index + 1), Removed::Step(step));
        }
    }

    pub(super) fn end_recording(&self, state: &mut State, keep: bool) {
        let Some(recording) = state.recording.as_mut().filter(|recording| recording.phase == Phase::Listening) else {
            return;
        };
        recording.phase = Phase::Ending;
        self.spawn(async move |panel| {
            panel.browser.stop_recording().await;
            panel.change(|state| match state.recording.take() {
                Some(recording) => panel.file_recording(state, recording, keep),
                None => Ok(()),
            });
        });
    }

    fn file_recording(&self, state: &mut State, Recording { script, title, .. }: Recording, keep: bool) -> Refusal {
        state.removals.forget_steps();
        let flow = script.flow(if title.is_empty() { "Recording" } else { &title });
        if flow.steps.is_empty() {
            return if keep { Err("nothing was recorded, so no flow was made".into()) } else { Ok(()) };
        }
        let (file, text) = (format!("{}.yaml", file_stem(&flow.name)), flow::write(&flow));
        if !keep {
            state.removals.add("Discarded the recording.", Removed::Recording { file, text });
            return Ok(());
        }
        self.add_flow(state, &file, text)?;
        self.keep(DESK, &state.desk);
        if !script.warnings.is_empty() {
            state.notice = Some(Remark::new(Tone::Warn, script.warnings.join("\n")));
        }
        Ok(())
    }
}
