//! Proves a flow in the user's tab. Each of its runs is shown in turn, and then what they found.

use async_trait::async_trait;
use futures::channel::oneshot;

use super::timeline::{RunOrigin, Timeline};
use super::{CommandResult, Panel, PanelState, Screen};
use crate::flow::Flow;
use crate::log::{Ending, Record, RunStatus};
use crate::ports::TabSettings;
use crate::prove::{self, TrialHost, TrialRun};
use crate::run::Job;
use crate::step::Options;

#[derive(Default)]
pub(super) struct Proving {
    /// Takes the record of the run that is under way.
    pub waiting: Option<oneshot::Sender<Record>>,
    /// The browser keeps the sign-in for the runs that follow.
    pub is_set_up: bool,
    /// How a run ended that was stopped or could not run. No other starts after that.
    broken_off: Option<Ending>,
}

struct Host {
    panel: Panel,
    options: Options,
    tab: TabSettings,
}

#[async_trait(?Send)]
impl TrialHost for Host {
    async fn run(&self, runs: Vec<TrialRun>) -> Vec<Record> {
        let mut records = vec![];
        for run in runs {
            let (sender, ended) = oneshot::channel();
            self.panel.update(|state| {
                self.start(state, run, sender);
                Ok(())
            });
            let record: Record = ended.await.unwrap_or_default();
            let broken_off =
                record.ending.clone().filter(|ending| !matches!(ending.status, RunStatus::Passed | RunStatus::Failed));
            self.panel.state.borrow_mut().proving.get_or_insert_default().broken_off = broken_off;
            records.push(record);
        }
        records
    }
}

impl Host {
    fn start(
        &self,
        state: &mut PanelState,
        TrialRun { label, mut flow, trial }: TrialRun,
        sender: oneshot::Sender<Record>,
    ) {
        let proving = state.proving.get_or_insert_default();
        if proving.broken_off.is_some() {
            return drop(sender.send(Record { ending: proving.broken_off.clone(), ..Record::default() }));
        }
        proving.waiting = Some(sender);
        flow.setup.take_if(|_| proving.is_set_up && flow.url.is_some());
        let job = Job::Flow { flow: Flow { name: format!("Proving: {label}"), ..flow } };
        let (options, screen) = (Options { trial: Some(trial), ..self.options.clone() }, state.ui.screen);
        self.panel.launch(state, job, options, self.tab.clone(), RunOrigin::default());
        state.ui.screen = screen;
    }
}

impl Panel {
    pub(super) fn prove(
        &self,
        state: &mut PanelState,
        viewer: u32,
        id: u32,
        mut flow: Flow,
        options: Options,
    ) -> CommandResult {
        state.require_idle()?;
        if options.read_only || flow.url.is_none() {
            return Err("to be proved, a flow needs a `url` to start at, and Read-only must be off".into());
        }
        flow.vars.extend(options.vars.clone());
        let (options, tab, url) = self.prepare(state, viewer, &Job::Flow { flow: flow.clone() }, options)?;
        (state.proving, state.ui.screen) = (Some(Proving::default()), Screen::Run);
        self.spawn(async move |panel| {
            let options = Options { pictures: false, heal: false, step_by_step: false, ..options };
            let record = prove::prove(&flow, &Host { panel: panel.clone(), options, tab }).await;
            panel.update(|state| {
                let mut timeline =
                    Timeline::new(state.history.next_id(), RunOrigin { flow: Some(id), url, ..RunOrigin::default() });
                timeline.record =
                    Record { title: format!("Proof of {}", flow.name), trial: Default::default(), ..record };
                (state.proving, state.ui.run, state.current_run) = (None, Some(timeline.id), Some(timeline));
                panel.finish(state);
                Ok(())
            });
        });
        Ok(())
    }
}
