//! Sends each open panel the parts of the view that have changed, and updates the toolbar's badge.

use std::mem::discriminant;

use super::{ActiveTab, Badge, Panel, PanelState, PanelUpdate, Screen, Severity, ShellView, StepView};
use crate::log::RunStatus;

/// An open panel, and what it has been sent.
#[derive(Default)]
pub(super) struct Viewer {
    pub id: u32,
    pub tab: Option<ActiveTab>,
    parts: Vec<PanelUpdate>,
    run: Option<u32>,
    steps: Vec<StepView>,
}

impl Viewer {
    /// Records that the viewer has this part. Returns whether it had it already.
    pub fn mark_sent(&mut self, part: PanelUpdate) -> bool {
        let known = self.parts.contains(&part);
        self.parts.retain(|other| discriminant(other) != discriminant(&part));
        self.parts.push(part);
        known
    }

    fn mark_step_sent(&mut self, step: &StepView) -> bool {
        match self.steps.get_mut(step.index as usize) {
            Some(known) if known == step => return true,
            Some(known) => *known = step.clone(),
            None => self.steps.push(step.clone()),
        }
        false
    }
}

impl PanelState {
    pub(super) fn viewer(&mut self, id: u32) -> &mut Viewer {
        let index = self.viewers.iter().position(|viewer| viewer.id == id).unwrap_or(self.viewers.len());
        if index == self.viewers.len() {
            self.viewers.push(Viewer { id, ..Viewer::default() });
        }
        &mut self.viewers[index]
    }

    /// The shell is last, because a panel draws nothing until it has the shell.
    fn parts(&self, tab: Option<&ActiveTab>, has_trusted_input: bool) -> Vec<PanelUpdate> {
        let pausing = self.control.as_ref().is_some_and(|control| control.user.is_paused());
        let mut run = self
            .current_run
            .as_ref()
            .map(|current_run| current_run.view(pausing, has_trusted_input && !self.settings.trusted));
        if let Some(run) = &mut run {
            run.healing = self.healing();
        }
        let shell = ShellView {
            screen: self.ui.screen,
            welcome: !self.ui.welcomed,
            notice: self.notice.clone(),
            read_only: self.read_only_banner(),
            undo: self.removals.view(),
            busy: self.is_busy(),
            rows: self.row_progress(),
            busy_elsewhere: self
                .busy_reason()
                .filter(|(_, screen)| *screen != self.ui.screen && self.ui.screen != Screen::Settings),
        };
        vec![
            PanelUpdate::Draft { view: self.ui.draft.clone() },
            PanelUpdate::Composer { view: self.composer_view(tab) },
            PanelUpdate::Run { view: run.map(Box::new) },
            PanelUpdate::Settings { view: Box::new(self.settings_view(has_trusted_input)) },
            PanelUpdate::Library { view: self.library_view() },
            PanelUpdate::FlowText { view: self.open_flow().map(|flow| flow.text.clone()).unwrap_or_default() },
            PanelUpdate::Editor { view: self.editor_view() },
            PanelUpdate::Recording { view: self.recording.as_ref().and_then(|recording| recording.view()) },
            PanelUpdate::History { view: self.history.runs.clone() },
            PanelUpdate::Shell { view: shell },
        ]
    }

    fn busy_reason(&self) -> Option<(String, Screen)> {
        match (&self.recording, &self.control) {
            (Some(_), _) => Some(("Recording. Nothing can run until you finish it.".into(), Screen::Flows)),
            (_, Some(_)) => Some(("A run is under way. Another can start when it ends.".into(), Screen::Run)),
            _ => None,
        }
    }

    fn badge(&self) -> Badge {
        let badge =
            |text: &str, tone, status: &str| Badge { text: text.into(), tone, title: format!("Surefoot: {status}") };
        if self.recording.is_some() {
            return badge("REC", Severity::Bad, "Recording");
        }
        let Some(current_run) = self.current_run.as_ref().filter(|_| self.control.is_some() || self.has_unseen_result)
        else {
            return Badge { text: String::new(), tone: Severity::Plain, title: "Surefoot".into() };
        };
        let (record, status) = (&current_run.record, current_run.status());
        match record.ending.as_ref().map(|ending| ending.status) {
            Some(RunStatus::Passed) => badge("✓", Severity::Good, status),
            Some(RunStatus::Stopped) => badge("", Severity::Plain, status),
            Some(_) => badge("!", Severity::Bad, status),
            None if record.question.is_some() => badge("?", Severity::Warn, status),
            None if record.is_tab_hidden => badge("TAB", Severity::Warn, status),
            None if record.paused => badge("II", Severity::Warn, status),
            None => badge(&record.steps.len().max(1).to_string(), Severity::Plain, status),
        }
    }
}

impl Panel {
    pub(super) fn publish(&self, state: &mut PanelState) {
        let badge = state.badge();
        if state.badge.as_ref() != Some(&badge) {
            self.host.set_badge(state.badge.insert(badge));
        }
        let changed = state.current_run.as_mut().map(|current_run| current_run.take_changed()).unwrap_or_default();
        if !state.viewers.is_empty() {
            state.check_flows();
        }
        let mut viewers = std::mem::take(&mut state.viewers);
        for viewer in &mut viewers {
            if let Some(current_run) = &state.current_run {
                let is_new = viewer.run.replace(current_run.id) != Some(current_run.id);
                let mut indices = Vec::from_iter(changed.iter().copied());
                if is_new {
                    viewer.steps.clear();
                    indices = (0..current_run.record.steps.len()).collect();
                }
                let views = indices.into_iter().filter_map(|index| current_run.step_view(index));
                let steps: Vec<_> = views.filter(|step| !viewer.mark_step_sent(step)).collect();
                if is_new || !steps.is_empty() {
                    self.host.send(viewer.id, &PanelUpdate::Steps { run: current_run.id, steps });
                }
            }
            for part in state.parts(viewer.tab.as_ref(), self.host.has_trusted_input()) {
                if !viewer.mark_sent(part.clone()) {
                    self.host.send(viewer.id, &part);
                }
            }
        }
        state.viewers = viewers;
    }
}
