//! Makes a trial's fault: decides what the page gets for each write of the faulted step.

use super::renaming::Renaming;
use crate::log::trial::{Fault, SeenWrite};
use crate::page::{HeldKind, HeldWrite, StubAnswer, without_query};

#[derive(Default)]
pub(crate) struct FaultMaker {
    /// Set from the faulted step on.
    pub fault: Option<Fault>,
    /// The step under way is the faulted one.
    pub is_now: bool,
    /// The clean run's writes that have not been matched yet.
    pub clean: Vec<SeenWrite>,
    pub is_made: bool,
    pub obstacle: Option<String>,
    renaming: Renaming,
}

impl FaultMaker {
    /// With None, the write is refused, and the trial does not count.
    pub fn answer(&mut self, write: &HeldWrite) -> Option<StubAnswer> {
        let answer = match self.fault {
            _ if write.blocked => Err("the browser blocked the write"),
            Some(Fault::Dead) | None => Err("the control could not be made to do nothing"),

            Some(Fault::Rejected) => Ok(StubAnswer {
                status: 500,
                body: "Internal Server Error".into(),
                media_type: "text/plain".into(),
                ..StubAnswer::default()
            }),
            Some(Fault::Lost) if write.kind == HeldKind::Socket => {
                let same = self
                    .clean
                    .iter()
                    .position(|seen| seen.method == write.method && self.renaming.learn(&seen.sent, &write.sent));
                match same.map(|index| self.clean.remove(index).answer) {
                    Some(Some(answer)) => {
                        Ok(StubAnswer { body: self.renaming.apply_to_messages(&answer.body), ..answer })
                    }
                    Some(None) => Err("the answer to a message was too long to keep"),
                    None => Err("the page sent a message that the clean run did not"),
                }
            }
            Some(Fault::Lost) => {
                let same = self
                    .clean
                    .iter()
                    .position(|seen| seen.method == write.method && shape(&seen.url) == shape(&write.url));
                let answer = same.map(|index| self.clean.remove(index)).and_then(|seen| {
                    self.renaming.learn(&without_query(&seen.url), &without_query(&write.url));
                    seen.answer
                });
                let rename = |text: &str| self.renaming.apply(text);
                answer
                    .map(|answer| StubAnswer {
                        body: rename(&answer.body),
                        redirect: answer.redirect.as_deref().map(rename),
                        ..answer
                    })
                    .ok_or("the page made a write that the clean run did not")
            }
        };
        self.is_made = true;
        answer.map_err(|why| self.obstacle = Some(why.into())).ok()
    }
}

/// The address without its query and the parts that may be ids.
fn shape(url: &str) -> Vec<String> {
    without_query(url)
        .split('/')
        .map(|part| if part.contains(char::is_numeric) { "" } else { part }.to_owned())
        .collect()
}
