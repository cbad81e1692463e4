//! What the executor does in one of `prove`'s runs: it notes each write with its answer, and faults one step.

use std::collections::BTreeMap;

use super::{Executor, RunError};
use crate::Millis;
use crate::language::fill;
use crate::log::trial::{Fault, SeenWrite};
use crate::page::{Delivery, InputCommand, PageStatus, Purpose, Request, SocketFrame, StubAnswer};
use crate::verify::{self, SOCKET_METHOD, WriteResult};

/// The accepted writes, by their step's index in the log, their time, and their address or number.
pub(super) type SeenWrites = BTreeMap<(u32, Millis, String), SeenWrite>;

impl Executor {
    pub(super) fn note_trial_writes(&mut self, page: &PageStatus) {
        let stubs = self.reader.stubs.borrow().all();
        for open in self.actions.list.iter().filter(|_| self.env.options.trial.is_some()) {
            let is_stubbed =
                |request: &Request| stubs.iter().any(|stub| stub.requests.matches(&request.method, &request.url));
            let requests = verify::writes_with_requests(&open.baseline, page).into_iter();
            for (request, _) in requests.filter(|(request, write)| {
                write.result == WriteResult::Accepted && !write.ignored && !is_stubbed(request)
            }) {
                let write = self.seen_write(request);
                self.seen_writes.insert((open.step, request.started, request.url.clone()), write);
            }
            for (index, (frame, _)) in verify::socket::messages(&open.baseline, page)
                .into_iter()
                .enumerate()
                .filter(|(_, (_, write))| write.result == WriteResult::Accepted && !write.ignored)
            {
                self.seen_writes.insert((open.step, frame.at, format!("{index:03}")), self.seen_message(frame));
            }
        }
    }

    fn seen_message(&self, SocketFrame { url, kept, .. }: &SocketFrame) -> SeenWrite {
        let answer = kept.as_ref().map(|kept| {
            let answers: Vec<_> = kept.answers.iter().map(|answer| self.vars.with_names(answer)).collect();
            StubAnswer { status: 200, body: serde_json::json!(answers).to_string(), ..StubAnswer::default() }
        });
        let sent = kept.as_ref().map(|kept| self.vars.with_names(&self.env.secrets.redact_page_text(&kept.sent)));
        SeenWrite {
            method: SOCKET_METHOD.into(),
            url: self.vars.with_names(url),
            sent: sent.unwrap_or_default(),
            answer,
            obstacle: None,
        }
    }

    fn seen_write(&self, request: &Request) -> SeenWrite {
        let is_form = request.purpose <= Purpose::Frame;
        let redirected = request.redirect.clone().filter(|_| is_form).map(|to| StubAnswer {
            status: 200,
            redirect: Some(to),
            ..StubAnswer::default()
        });
        let answer =
            redirected.or(request.answer.clone()).map(|answer| map_text(answer, &|text| self.vars.with_names(text)));
        let obstacle = (!is_form && request.answered.is_none())
            .then(|| "the write does not come from the page's own code, so it cannot be held".into());
        SeenWrite {
            method: request.method.clone(),
            url: self.vars.with_names(&request.url),
            answer,
            obstacle,
            sent: String::new(),
        }
    }

    /// The accepted writes so far, each with its step's index in the log.
    pub async fn trial_writes(&mut self) -> Result<Vec<(u32, SeenWrite)>, RunError> {
        let page = self.reader.status().await?;
        self.note_trial_writes(&page);
        Ok(self.seen_writes.iter().map(|((step, ..), write)| (*step, write.clone())).collect())
    }

    /// Faults the actions from now until [`Executor::end_fault`]. `clean` has their writes in the clean run.
    pub fn begin_fault(&self, fault: Fault, clean: &[SeenWrite]) {
        let filled = |text: &str| fill(text, &|name| self.vars.get(name).cloned());
        let fill_in = |seen: &SeenWrite| SeenWrite {
            url: filled(&seen.url),
            sent: filled(&seen.sent),
            answer: seen.answer.clone().map(|answer| map_text(answer, &filled)),
            ..seen.clone()
        };
        let maker = &mut *self.guards.held_writes.fault.borrow_mut();
        (maker.fault, maker.is_now, maker.clean) = (Some(fault), true, clean.iter().map(fill_in).collect());
    }

    pub async fn end_fault(&self) -> Result<(), RunError> {
        self.set_dead(false).await?;
        self.guards.held_writes.fault.borrow_mut().is_now = false;
        Ok(())
    }

    /// Whether the fault was made, and why it was not as it should be.
    pub fn fault_outcome(&self) -> (bool, Option<String>) {
        let maker = self.guards.held_writes.fault.borrow();
        (maker.is_made, maker.obstacle.clone())
    }

    /// It does nothing unless the step under way has a dead control.
    pub(super) async fn set_dead(&self, is_on: bool) -> Result<(), RunError> {
        let maker = &self.guards.held_writes.fault;
        if maker.borrow().is_now && maker.borrow().fault == Some(Fault::Dead) {
            let is_sent =
                matches!(self.env.ports.tab.perform(&InputCommand::Deaden { is_on }).await?, Delivery::Sent { .. });
            maker.borrow_mut().is_made |= is_sent && is_on;
        }
        Ok(())
    }
}

fn map_text(answer: StubAnswer, change: &dyn Fn(&str) -> String) -> StubAnswer {
    let headers = answer.headers.iter().map(|(name, value)| (name.clone(), change(value))).collect();
    StubAnswer { body: change(&answer.body), redirect: answer.redirect.as_deref().map(change), headers, ..answer }
}
