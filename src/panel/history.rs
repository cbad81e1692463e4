//! The history of finished runs. The list is in memory; a run's steps and pictures are loaded when it is opened.

use serde::{Deserialize, Serialize};

use super::composer::UI_KEY;
use super::removals::{ClearedRun, Removed};
use super::text::as_sentence;
use super::timeline::Timeline;
use super::{CommandResult, HistoryEntry, Panel, PanelState, Screen};
use crate::log::RunStatus;
use crate::page::words;

pub(super) const INDEX_KEY: &str = "history";

const MAX_RUNS: usize = 50;
const MAX_BYTES: u64 = 50_000_000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct History {
    last_id: u32,
    /// Newest first.
    pub runs: Vec<HistoryEntry>,
}

impl History {
    pub fn next_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    fn is_overfull(&self) -> bool {
        self.runs.len() > MAX_RUNS || self.runs.iter().map(|run| run.bytes).sum::<u64>() > MAX_BYTES
    }
}

fn key(id: u32) -> String {
    format!("{INDEX_KEY}/{id}")
}

impl Panel {
    pub(super) fn save_history(&self, state: &PanelState) {
        self.save(INDEX_KEY, &state.history);
    }

    /// Adds the run that has just ended, and removes the oldest if the history is full.
    pub(super) fn add_to_history(&self, state: &mut PanelState) {
        let Some(current_run) = &state.current_run else { return };
        let (record, origin) = (&current_run.record, &current_run.origin.url);
        let site =
            [origin].into_iter().chain(record.steps.iter().filter_map(|step| step.url.as_ref())).find_map(|address| {
                let url = url::Url::parse(address).ok().filter(|url| url.scheme().starts_with("http"))?;
                Some(url[url::Position::BeforeHost..url::Position::AfterPort].to_owned())
            });
        let failure =
            record.ending.as_ref().filter(|ending| matches!(ending.status, RunStatus::Failed | RunStatus::CouldNotRun));
        let run = HistoryEntry {
            site: site.unwrap_or_default(),
            reason: failure.map(|ending| words::clip(&as_sentence(&ending.summary), 200)).unwrap_or_default(),
            id: current_run.id,
            title: words::clip(&current_run.record.title, 200),
            started: current_run.record.started,
            status: current_run.record.ending.as_ref().map(|ending| ending.status).unwrap_or_default(),
            totals: current_run.totals(),
            bytes: self.save(&key(current_run.id), current_run) as u64,
        };
        state.history.runs.insert(0, run);
        self.prune_history(state);
    }

    fn prune_history(&self, state: &mut PanelState) {
        let history = &mut state.history;
        while history.runs.len() > 1 && history.is_overfull() {
            history.runs.pop().inspect(|oldest| self.delete(&key(oldest.id)));
        }
        self.save_history(state);
    }

    pub(super) async fn past_run(&self, id: u32) -> Result<Timeline, String> {
        self.storage.get(&key(id)).await?.ok_or("that run is no longer stored".into())
    }

    pub(super) fn open_run(&self, state: &mut PanelState, id: u32) -> CommandResult {
        state.require_idle()?;
        self.spawn(async move |panel| {
            let run = panel.past_run(id).await;
            panel.update(|state| {
                state.require_idle()?;
                (state.current_run, state.ui.run, state.ui.screen) = (Some(run?), Some(id), Screen::Run);
                panel.save(UI_KEY, &state.ui);
                Ok(())
            });
        });
        Ok(())
    }

    /// Reads the runs before deleting them, so that this can be undone.
    pub(super) fn clear_history(&self, state: &mut PanelState) {
        let runs = state.history.runs.clone();
        self.spawn(async move |panel| {
            let mut cleared = vec![];
            for run in runs {
                let text = panel.storage.text(&key(run.id)).await.ok().flatten();
                cleared.push(ClearedRun(run, text));
            }
            panel.update(|state| {
                panel.remove_runs(state, cleared);
                Ok(())
            });
        });
    }

    fn remove_runs(&self, state: &mut PanelState, mut cleared: Vec<ClearedRun>) {
        cleared.retain(|ClearedRun(run, _)| state.history.runs.contains(run));
        for ClearedRun(run, _) in &cleared {
            state.history.runs.retain(|other| other.id != run.id);
            self.delete(&key(run.id));
            if state.current_run.take_if(|current_run| current_run.id == run.id).is_some() {
                state.ui.run = None;
                self.save(UI_KEY, &state.ui);
            }
        }
        self.save_history(state);
        if !cleared.is_empty() {
            let message = format!("Deleted {}.", words::count(cleared.len() as u64, "run"));
            state.removals.add(message, Removed::Runs(cleared));
        }
    }

    pub(super) fn restore_runs(&self, state: &mut PanelState, cleared: Vec<ClearedRun>) {
        for ClearedRun(run, text) in cleared {
            self.enqueue(&key(run.id), text);
            state.history.runs.push(run);
        }
        state.history.runs.sort_by_key(|run| std::cmp::Reverse(run.id));
        self.prune_history(state);
    }
}
