//! Sends each open panel the parts of the view that have changed, and updates the toolbar's badge.

use std::mem::discriminant;

use super::{Badge, FrontTab, Panel, PanelUpdate, ShellView, State, StepView, Tone};
use crate::log::RunStatus;
use crate::run::Control;

/// An open panel, and what it has been sent.
#[derive(Default)]
pub(super) struct Viewer {
    pub id: u32,
    pub tab: Option<FrontTab>,
    parts: Vec<PanelUpdate>,
    run: Option<u32>,
    steps: Vec<StepView>,
}

impl Viewer {
    /// Records that the viewer has this part. Returns whether it had it already.
    pub fn knows(&mut self, part: PanelUpdate) -> bool {
        let known = self.parts.contains(&part);
        self.parts.retain(|other| discriminant(other) != discriminant(&part));
        self.parts.push(part);
        known
    }

    fn knows_step(&mut self, step: &StepView) -> bool {
        match self.steps.get_mut(step.index as usize) {
            Some(known) if known == step => return true,
            Some(known) => *known = step.clone(),
            None => self.steps.push(step.clone()),
        }
        false
    }
}

impl State {
    pub(super) fn viewer(&mut self, id: u32) -> &mut Viewer {
        let index = self.viewers.iter().position(|viewer| viewer.id == id).unwrap_or(self.viewers.len());
        if index == self.viewers.len() {
            self.viewers.push(Viewer { id, ..Viewer::default() });
        }
        &mut self.viewers[index]
    }

    /// The shell is last, because a panel draws nothing until it has the shell.
    fn parts(&self, tab: Option<&FrontTab>, has_trusted_input: bool) -> Vec<PanelUpdate> {
        let pausing = self.control.as_ref().is_some_and(Control::is_paused);
        let mut run = self.shown.as_ref().map(|shown| shown.view(pausing, has_trusted_input && !self.settings.trusted));
        if let Some(run) = &mut run {
            run.healing = self.healing();
        }
        let shell = ShellView {
            screen: self.desk.screen,
            welcome: !self.desk.welcomed,
            notice: self.notice.clone(),
            read_only: self.read_only_sign(),
            undo: self.removals.view(),
            busy: self.is_busy(),
        };
        vec![
            PanelUpdate::Draft { view: self.desk.draft.clone() },
            PanelUpdate::Composer { view: self.composer_view(tab) },
            PanelUpdate::Run { view: run },
            PanelUpdate::Settings { view: Box::new(self.settings_view(has_trusted_input)) },
            PanelUpdate::Library { view: self.library_view() },
            PanelUpdate::FlowText { view: self.edited().map(|flow| flow.text.clone()).unwrap_or_default() },
            PanelUpdate::Editor { view: self.editor_view() },
            PanelUpdate::Recording { view: self.recording.as_ref().and_then(|recording| recording.view()) },
            PanelUpdate::History { view: self.history.runs.clone() },
            PanelUpdate::Shell { view: shell },
        ]
    }

    fn badge(&self) -> Badge {
        let badge =
            |text: &str, tone, status: &str| Badge { text: text.into(), tone, title: format!("Surefoot: {status}") };
        if self.recording.is_some() {
            return badge("REC", Tone::Bad, "Recording");
        }
        let Some(shown) = self.shown.as_ref().filter(|_| self.control.is_some() || self.unseen) else {
            return Badge { text: String::new(), tone: Tone::Plain, title: "Surefoot".into() };
        };
        let (record, status) = (&shown.record, shown.status());
        match record.ending.as_ref().map(|ending| ending.status) {
            Some(RunStatus::Passed) => badge("✓", Tone::Good, status),
            Some(RunStatus::Stopped) => badge("", Tone::Plain, status),
            Some(_) => badge("!", Tone::Bad, status),
            None if record.question.is_some() => badge("?", Tone::Warn, status),
            None if record.paused => badge("II", Tone::Warn, status),
            None => badge(&record.steps.len().max(1).to_string(), Tone::Plain, status),
        }
    }
}

impl Panel {
    pub(super) fn publish(&self, state: &mut State) {
        let badge = state.badge();
        if state.badge.as_ref() != Some(&badge) {
            self.browser.badge(state.badge.insert(badge));
        }
        let changed = state.shown.as_mut().map(|shown| shown.take_changed()).unwrap_or_default();
        if !state.viewers.is_empty() {
            state.check_flows();
        }
        let mut viewers = std::mem::take(&mut state.viewers);
        for viewer in &mut viewers {
            if let Some(shown) = &state.shown {
                let is_new = viewer.run.replace(shown.id) != Some(shown.id);
                let mut indices = Vec::from_iter(changed.iter().copied());
                if is_new {
                    viewer.steps.clear();
                    indices = (0..shown.record.steps.len()).collect();
                }
                let views = indices.into_iter().filter_map(|index| shown.step_view(index));
                let steps: Vec<_> = views.filter(|step| !viewer.knows_step(step)).collect();
                if is_new || !steps.is_empty() {
                    self.browser.send(viewer.id, &PanelUpdate::Steps { run: shown.id, steps });
                }
            }
            for part in state.parts(viewer.tab.as_ref(), self.browser.has_trusted_input()) {
                if !viewer.knows(part.clone()) {
                    self.browser.send(viewer.id, &part);
                }
            }
        }
        state.viewers = viewers;
    }
}
