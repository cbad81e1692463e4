//! Finished runs. The list is in memory; a run's steps and pictures are read when it is opened.

use serde::{Deserialize, Serialize};

use super::composer::DESK;
use super::timeline::Timeline;
use super::{Panel, PastRun, Refusal, Screen, State};
use crate::page::words;

pub(super) const INDEX: &str = "history";

const MAX_RUNS: usize = 50;
const MAX_BYTES: u64 = 50_000_000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct History {
    last_id: u32,
    /// Newest first.
    pub runs: Vec<PastRun>,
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
    format!("{INDEX}/{id}")
}

impl Panel {
    pub(super) fn keep_history(&self, state: &State) {
        self.keep(INDEX, &state.history);
    }

    /// Files the run that has just ended, and prunes the oldest.
    pub(super) fn file_run(&self, state: &mut State) {
        let Some(shown) = &state.shown else { return };
        let run = PastRun {
            id: shown.id,
            title: words::clip(&shown.record.title, 200),
            started: shown.record.started,
            status: shown.record.ending.as_ref().map(|ending| ending.status).unwrap_or_default(),
            totals: shown.totals(),
            bytes: self.keep(&key(shown.id), shown) as u64,
        };
        let history = &mut state.history;
        history.runs.insert(0, run);
        while history.runs.len() > 1 && history.is_overfull() {
            history.runs.pop().inspect(|oldest| self.discard(&key(oldest.id)));
        }
        self.keep_history(state);
    }

    pub(super) async fn past_run(&self, id: u32) -> Result<Timeline, String> {
        self.shelf.get(&key(id)).await?.ok_or("that run is no longer stored".into())
    }

    pub(super) fn open_run(&self, state: &mut State, id: u32) -> Refusal {
        state.must_be_idle()?;
        self.spawn(async move |panel| {
            let run = panel.past_run(id).await;
            panel.change(|state| {
                state.must_be_idle()?;
                (state.shown, state.desk.run, state.desk.screen) = (Some(run?), Some(id), Screen::Run);
                panel.keep(DESK, &state.desk);
                Ok(())
            });
        });
        Ok(())
    }

    pub(super) fn clear_history(&self, state: &mut State) {
        for run in state.history.runs.drain(..) {
            self.discard(&key(run.id));
        }
        self.keep_history(state);
        if state.control.is_none() {
            (state.shown, state.desk.run) = (None, None);
        }
    }
}
