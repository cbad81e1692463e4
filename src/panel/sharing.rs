//! Shares a tab with an outside agent. The session is an ordinary run: it is shown, guarded and ended by Stop.

use serde::Deserialize;

use super::timeline::RunOrigin;
use super::{CommandResult, Panel, PanelState};
use crate::log::{Entry, Event, RunStatus};
use crate::remote::{Command, Message};
use crate::run::Job;

/// An event on the connection to the `surefoot` program.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AgentEvent {
    Ready,
    Command {
        command: Command,
    },
    Unreadable,
    /// The connection ended. `problem` comes from the program, and `error` from the browser.
    Gone {
        problem: Option<String>,
        error: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sharing {
    /// The program is starting. `tab` was the active tab when the user asked to share.
    Asked {
        viewer: u32,
        tab: u32,
    },
    On,
}

impl Panel {
    pub(super) fn share(&self, state: &mut PanelState, viewer: u32) -> CommandResult {
        state.require_idle()?;
        let tab = state.active_tab(viewer, super::composer::can_start_on(&Job::Session))?.id;
        if state.sharing.replace(Sharing::Asked { viewer, tab }).is_none() {
            self.host.connect_agent();
        }
        Ok(())
    }

    pub fn on_agent_event(&self, news: AgentEvent) {
        self.update(|state| match (news, state.sharing) {
            (AgentEvent::Ready, Some(Sharing::Asked { viewer, tab })) => self.start_sharing(state, viewer, tab),
            // Accept only calls: the agent must not start its own run or answer a question meant for the user.
            (AgentEvent::Command { command: Command::Call { call } }, Some(Sharing::On)) => {
                state.control.iter().for_each(|control| control.call((*call).clone()));
                Ok(())
            }
            (AgentEvent::Command { command: Command::Cancel }, Some(Sharing::On)) => {
                state.control.iter().for_each(|control| control.user.set_cancelled(true));
                Ok(())
            }
            (AgentEvent::Gone { problem, error }, Some(sharing)) => {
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
            (AgentEvent::Unreadable, _) => {
                let reason = "the surefoot program and the extension are of different versions; update both".to_owned();
                self.host.send_to_agent(&Message::Refused { reason: reason.clone() });
                Err(reason)
            }
            _ => Ok(()),
        });
    }

    fn start_sharing(&self, state: &mut PanelState, viewer: u32, tab: u32) -> CommandResult {
        let options = crate::step::Options { keep: true, ..state.settings.options() };
        let started = match state.active_tab(viewer, super::composer::can_start_on(&Job::Session)) {
            Ok(front) if front.id == tab => self.start(state, viewer, Job::Session, options, RunOrigin::default()),
            _ => Err("another tab came to the front, so none was shared".into()),
        };
        state.sharing = started.is_ok().then_some(Sharing::On);
        started.inspect_err(|_| self.host.disconnect_agent())
    }

    /// Forwards the log entries that the session's daemon needs.
    pub(super) fn forward_to_agent(&self, state: &mut PanelState, entry: &Entry) {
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
        self.host.send_to_agent(&Message::Logged { entry });
    }
}
