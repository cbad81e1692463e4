//! Sharing a tab with an outside agent. It is a run like any other here: shown, guarded, and ended by Stop.

use serde::Deserialize;

use super::timeline::Origin;
use super::{Panel, Refusal, State};
use crate::log::{Entry, Event, RunStatus};
use crate::remote::{Command, Message};
use crate::run::Job;

/// What comes over the line from the `surefoot` program.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AgentNews {
    Ready,
    Command {
        command: Command,
    },
    Unreadable,
    /// `problem` is the program's own word, and `error` the browser's.
    Gone {
        problem: Option<String>,
        error: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sharing {
    /// The program is starting. The tab is the one that was in front when the user asked.
    Asked {
        viewer: u32,
        tab: u32,
    },
    On,
}

impl Panel {
    pub(super) fn share(&self, state: &mut State, viewer: u32) -> Refusal {
        state.must_be_idle()?;
        let tab = state.front_tab(viewer, super::composer::can_start_on(&Job::Session))?.id;
        if state.sharing.replace(Sharing::Asked { viewer, tab }).is_none() {
            self.browser.open_line();
        }
        Ok(())
    }

    pub fn hear_agent(&self, news: AgentNews) {
        self.change(|state| match (news, state.sharing) {
            (AgentNews::Ready, Some(Sharing::Asked { viewer, tab })) => self.start_sharing(state, viewer, tab),
            // Only calls are taken: the agent can neither start a run of its own nor answer a question for the user.
            (AgentNews::Command { command: Command::Call { call } }, Some(Sharing::On)) => {
                state.control.iter().for_each(|control| control.calls.push((*call).clone()));
                Ok(())
            }
            (AgentNews::Gone { problem, error }, Some(sharing)) => {
                state.sharing = None;
                if sharing == Sharing::On {
                    state.control.iter().for_each(|control| control.user.stop());
                    return Ok(());
                }
                let cause = error.map(|error| format!(" ({error})")).unwrap_or_default();
                let unconnected =
                    format!("the surefoot program did not start{cause}. Run `surefoot connect` in a terminal");
                Err(problem.unwrap_or(unconnected))
            }
            (AgentNews::Unreadable, _) => {
                let reason = "the surefoot program and the extension are of different versions; update both".to_owned();
                self.browser.tell_agent(&Message::Refused { reason: reason.clone() });
                Err(reason)
            }
            _ => Ok(()),
        });
    }

    fn start_sharing(&self, state: &mut State, viewer: u32, tab: u32) -> Refusal {
        let options = crate::step::Options { keep: true, ..state.settings.options() };
        let started = match state.front_tab(viewer, super::composer::can_start_on(&Job::Session)) {
            Ok(front) if front.id == tab => self.start(state, viewer, Job::Session, options, Origin::default()),
            _ => Err("another tab came to the front, so none was shared".into()),
        };
        state.sharing = started.is_ok().then_some(Sharing::On);
        started.inspect_err(|_| self.browser.close_line())
    }

    /// Passes on what the agent's keeper needs of the log.
    pub(super) fn tell_agent(&self, state: &mut State, entry: &Entry) {
        use Event::*;
        if state.sharing != Some(Sharing::On)
            || !matches!(entry.event, Asked { .. } | Answered | Kept { .. } | Replied { .. } | RunEnded { .. })
        {
            return;
        }
        let mut entry = Box::new(entry.clone());
        if let RunEnded { ending } = &mut entry.event {
            if ending.status == RunStatus::Stopped {
                ending.summary = "the user has stopped sharing the tab".into();
            }
            state.sharing = None;
        }
        self.browser.tell_agent(&Message::Logged { entry });
    }
}
