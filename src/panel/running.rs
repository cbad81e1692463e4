//! Starts a run, follows its log, and serves its pictures and report.

use std::rc::Rc;

use super::composer::{DESK, can_start_on, files_for};
use super::secrets;
use super::text::file_stem;
use super::timeline::{Origin, Timeline};
use super::{Panel, PanelUpdate, Refusal, Screen, State};
use crate::language::without_secrets;
use crate::log::{Answer, Ending, Entry, Event, Moment, RunStatus};
use crate::page::Input;
use crate::ports::TabSettings;
use crate::report;
use crate::run::{Control, Job, Options};

impl Panel {
    pub(super) fn start(
        &self,
        state: &mut State,
        viewer: u32,
        job: Job,
        mut options: Options,
        origin: Origin,
    ) -> Refusal {
        state.must_be_idle()?;
        let tab = state.front_tab(viewer, can_start_on(&job))?;
        options.files = files_for(&job, &state.files)?;
        options.secrets = secrets::pick(&options.secrets, &job, &tab.url);
        self.bind_key(state);
        state.removals.clear();
        state.run_writes = options.read_only.then(|| options.allow_write.clone());
        let trusted = state.settings.trusted && self.browser.has_trusted_input();
        let input = if trusted { Input::Trusted } else { Input::Page };
        let tab = TabSettings { tab: Some(tab.id), input, allow: options.allow.clone() };

        let id = state.history.next_id();
        self.keep_history(state);
        let mut timeline = Timeline::new(id, origin);
        timeline.apply(Entry { at: self.browser.now(), event: Event::RunStarted { title: job.shown_title(&options) } });
        let control = Control::default();
        (state.shown, state.control) = (Some(timeline), Some(control.clone()));
        (state.desk.screen, state.desk.run, state.desk.welcomed) = (Screen::Run, Some(id), true);

        self.spawn(async move |panel| {
            let hearer = panel.clone();
            let listener = Rc::new(move |entry| hearer.hear(entry));
            if let Err(reason) = panel.browser.run(job, options, tab, control, listener).await {
                let ending = Ending::new(RunStatus::CouldNotRun, reason);
                panel.hear(Entry { at: panel.browser.now(), event: Event::RunEnded { ending } });
            }
        });
        Ok(())
    }

    fn hear(&self, entry: Entry) {
        self.change(|state| {
            let ended = matches!(entry.event, Event::RunEnded { .. });
            self.tell_agent(state, &entry);
            if let Some(shown) = &mut state.shown {
                shown.apply(entry);
            }
            if ended {
                self.finish(state);
            }
            Ok(())
        });
    }

    fn finish(&self, state: &mut State) {
        (state.control, state.unseen) = (None, true);
        // Clear the box only if the run passed. Otherwise the user will want to edit the text.
        let done = state.shown.as_mut().and_then(|shown| shown.origin.draft.take().filter(|_| shown.passed()));
        if done.as_ref() == Some(&state.desk.draft) {
            state.desk.draft.clear();
        }
        self.keep(DESK, &state.desk);
        self.file_run(state);
    }

    /// Shows the run that was interrupted when the last worker died, or else the one that was on the screen.
    pub(super) async fn restore_run(&self) {
        let Some(log) = self.browser.interrupted().await else {
            let run = self.state.borrow().desk.run;
            if let Some(Ok(shown)) = futures::future::OptionFuture::from(run.map(|id| self.past_run(id))).await {
                self.state.borrow_mut().shown = Some(shown);
            }
            return;
        };
        self.change(|state| {
            let mut timeline = Timeline::new(state.history.next_id(), Origin::default());
            log.into_iter().for_each(|entry| timeline.apply(entry));
            (state.desk.screen, state.desk.run) = (Screen::Run, Some(timeline.id));
            state.shown = Some(timeline);
            self.finish(state);
            Ok(())
        });
    }

    pub(super) fn send_picture(&self, state: &State, viewer: u32, run: u32, step: u32, moment: Moment) {
        let shown = state.shown.as_ref().filter(|shown| shown.id == run);
        if let Some(image) = shown.and_then(|shown| shown.picture(step as usize, moment)) {
            self.browser.send(viewer, &PanelUpdate::Picture { run, step, moment, image: image.clone() });
        }
    }

    pub(super) fn send_report(&self, state: &State, viewer: u32) {
        if let Some(Timeline { record, .. }) = &state.shown {
            // The title of a run stored by an older version may contain a password.
            let name = format!("{}.html", file_stem(&without_secrets(&record.title)));
            let text = report::html(std::slice::from_ref(record));
            self.browser.send(viewer, &PanelUpdate::Download { name, media_type: "text/html".into(), text });
        }
    }
}

impl State {
    pub(super) fn answer(&mut self, asked: u32, answer: Answer) {
        if let (Some(control), true) = (&self.control, self.shown.as_ref().is_some_and(|shown| shown.is_asking(asked)))
        {
            control.answer(answer);
        }
    }

    pub(super) fn put_away(&mut self) -> Refusal {
        self.must_be_idle()?;
        (self.shown, self.desk.run) = (None, None);
        Ok(())
    }
}
