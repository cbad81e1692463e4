//! Starts a run, follows its log, and serves its pictures and report.

use std::rc::Rc;

use super::composer::{UI_KEY, can_start_on, files_for};
use super::text::file_stem;
use super::timeline::{RunOrigin, Timeline};
use super::{CommandResult, Panel, PanelState, PanelUpdate, Screen, secrets};
use crate::language::without_secrets;
use crate::log::{Answer, Ending, Entry, Event, Moment, RunStatus, TableFormat};
use crate::page::Input;
use crate::ports::TabSettings;
use crate::report;
use crate::run::{Control, Job};
use crate::step::Options;

impl Panel {
    pub(super) fn start(
        &self,
        state: &mut PanelState,
        viewer: u32,
        job: Job,
        options: Options,
        mut origin: RunOrigin,
    ) -> CommandResult {
        // The second press of a hurried Run.
        let running = state.current_run.as_ref().filter(|_| state.control.is_some()).map(|run| &run.origin);
        if running.is_some_and(|running| (running.flow, &running.draft) == (origin.flow, &origin.draft)) {
            return Ok(());
        }
        state.require_idle()?;
        let (options, tab, url) = self.prepare(state, viewer, &job, options)?;
        origin.url = url;
        self.launch(state, job, options, tab, origin);
        Ok(())
    }

    /// Returns the options with their files and secrets, the tab, and the address that the run begins on.
    pub(super) fn prepare(
        &self,
        state: &mut PanelState,
        viewer: u32,
        job: &Job,
        mut options: Options,
    ) -> Result<(Options, TabSettings, String), String> {
        let tab = state.active_tab(viewer, can_start_on(job))?;
        let url = secrets::visited_addresses(job, &tab.url).into_iter().next().unwrap_or_default();
        options.files = files_for(job, &state.files)?;
        options.secrets = secrets::pick(&options.secrets, job, &tab.url);
        self.bind_key(state);
        state.removals.clear();
        state.run_allowed_writes = options.read_only.then(|| options.allow_write.clone());
        let trusted = state.settings.trusted && self.host.has_trusted_input();
        let input = if trusted { Input::Trusted } else { Input::Page };
        let tab = TabSettings { tab: Some(tab.id), input, allow: options.allow.clone() };
        Ok((options, tab, url))
    }

    pub(super) fn launch(
        &self,
        state: &mut PanelState,
        job: Job,
        options: Options,
        tab: TabSettings,
        origin: RunOrigin,
    ) {
        let id = state.history.next_id();
        self.save_history(state);
        let mut timeline = Timeline::new(id, origin);
        timeline.apply(Entry { at: self.host.now(), event: Event::RunStarted { title: job.shown_title(&options) } });
        let control = Control::default();
        (state.current_run, state.control) = (Some(timeline), Some(control.clone()));
        (state.ui.screen, state.ui.run, state.ui.welcomed) = (Screen::Run, Some(id), true);

        self.spawn(async move |panel| {
            let follower = panel.clone();
            let listener = Rc::new(move |entry| follower.on_log_entry(entry));
            let run = async {
                panel.wait_for_ledger().await?;
                panel.host.run(job, options, tab, control, listener).await
            };
            if let Err(reason) = run.await {
                let ending = Ending { wrote_nothing: true, ..Ending::new(RunStatus::CouldNotRun, reason) };
                panel.on_log_entry(Entry { at: panel.host.now(), event: Event::RunEnded { ending } });
            }
        });
    }

    fn on_log_entry(&self, entry: Entry) {
        self.update(|state| {
            let ended = matches!(entry.event, Event::RunEnded { .. });
            self.forward_to_agent(state, &entry);
            state.proving.iter_mut().for_each(|proving| proving.is_set_up |= entry.event == Event::SetUp);
            // The browser keeps the sign-in for the rows that follow.
            if let Some(series) =
                state.series.as_mut().filter(|series| entry.event == Event::SetUp && series.flow.url.is_some())
            {
                series.flow.setup = None;
            }
            if let Some(current_run) = &mut state.current_run {
                current_run.apply(entry);
            }
            if ended {
                self.finish(state);
            }
            Ok(())
        });
    }

    pub(super) fn finish(&self, state: &mut PanelState) {
        if let Some(waiting) = state.proving.as_mut().and_then(|proving| proving.waiting.take()) {
            state.control = None;
            return drop(waiting.send(state.current_run.as_ref().map(|run| run.record.clone()).unwrap_or_default()));
        }
        (state.control, state.has_unseen_result) = (None, true);
        // Clear the box only if the run passed. Otherwise the user will want to edit the text.
        let done = state
            .current_run
            .as_mut()
            .and_then(|current_run| current_run.origin.draft.take().filter(|_| current_run.passed()));
        if done.as_ref() == Some(&state.ui.draft) {
            state.ui.draft.clear();
        }
        self.save(UI_KEY, &state.ui);
        let ending = state.current_run.as_ref().and_then(|run| run.record.ending.clone()).unwrap_or_default();
        let goes_on = self.end_row(state, &ending);
        // Rows that pass would push all else out of the history.
        if !goes_on || ending.status != RunStatus::Passed {
            self.add_to_history(state);
        }
        if goes_on {
            self.go_on_with_rows(state);
        }
    }

    /// Shows the run that was interrupted when the last worker died, or else the one that was on the screen.
    pub(super) async fn restore_run(&self) {
        let Some(log) = self.host.interrupted().await else {
            let run = self.state.borrow().ui.run;
            if let Some(Ok(current_run)) = futures::future::OptionFuture::from(run.map(|id| self.past_run(id))).await {
                self.state.borrow_mut().current_run = Some(current_run);
            }
            return;
        };
        self.update(|state| {
            let mut timeline = Timeline::new(state.history.next_id(), RunOrigin::default());
            log.into_iter().for_each(|entry| timeline.apply(entry));
            (state.ui.screen, state.ui.run) = (Screen::Run, Some(timeline.id));
            state.current_run = Some(timeline);
            self.finish(state);
            Ok(())
        });
    }

    pub(super) fn send_picture(&self, state: &PanelState, viewer: u32, run: u32, step: u32, moment: Moment) {
        let current_run = state.current_run.as_ref().filter(|current_run| current_run.id == run);
        if let Some(image) = current_run.and_then(|current_run| current_run.picture(step as usize, moment)) {
            self.host.send(viewer, &PanelUpdate::Picture { run, step, moment, image: image.clone() });
        }
    }

    pub(super) fn send_rows(&self, state: &PanelState, viewer: u32, format: TableFormat) {
        let Some(Timeline { record, .. }) = &state.current_run else { return };
        let (ending, media_type) =
            if format == TableFormat::Csv { ("csv", "text/csv") } else { ("json", "application/json") };
        let name = format!("{}.{ending}", file_stem(&without_secrets(&record.title)));
        if let Some(text) = record.collected.as_ref().map(|table| table.write(format)) {
            self.host.send(viewer, &PanelUpdate::Download { name, media_type: media_type.into(), text });
        }
    }

    pub(super) fn send_report(&self, state: &PanelState, viewer: u32) {
        if let Some(Timeline { record, .. }) = &state.current_run {
            // The title of a run stored by an older version may contain a password.
            let name = format!("{}.html", file_stem(&without_secrets(&record.title)));
            let text = report::html(&[record.clone().into()]);
            self.host.send(viewer, &PanelUpdate::Download { name, media_type: "text/html".into(), text });
        }
    }
}

impl PanelState {
    pub(super) fn answer(&mut self, asked: u32, answer: Answer) {
        if let (Some(control), true) =
            (&self.control, self.current_run.as_ref().is_some_and(|current_run| current_run.is_asking(asked)))
        {
            control.user.answer(answer);
        }
    }

    pub(super) fn clear_run(&mut self) -> CommandResult {
        self.require_idle()?;
        (self.current_run, self.ui.run) = (None, None);
        Ok(())
    }
}
