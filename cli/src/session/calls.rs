//! The calls that a session's daemon has taken on. The browser gets one at a time, and no result is lost.

use std::collections::VecDeque;
use std::time::Duration;

use surefoot::api::{Call, Operation};
use surefoot::language::PlainStep;
use surefoot::log::{Reply, ReplyStatus};
use surefoot::page::words::{clip, one_line};
use tokio::io::AsyncWriteExt;
use tokio::net::unix::OwnedWriteHalf;
use tokio::time::Instant;

use super::request::Update;

/// A caller is told this soon that the user is being asked a question.
const QUESTION_TIMEOUT: Duration = Duration::from_secs(50);
const MAX_WAITING: usize = 32;

/// A client's connection.
pub struct Caller {
    pub id: u64,
    pub stream: OwnedWriteHalf,
}

impl Caller {
    /// Returns whether it was sent. The timeout keeps a caller that has stopped reading from blocking the session.
    async fn send(&mut self, update: &Update) -> bool {
        let line = serde_json::to_string(update).unwrap_or_default() + "\n";
        matches!(
            tokio::time::timeout(Duration::from_secs(30), self.stream.write_all(line.as_bytes())).await,
            Ok(Ok(()))
        )
    }

    pub async fn reply(mut self, reply: Reply) -> bool {
        self.send(&Update::Reply(reply)).await
    }
}

struct Taken {
    /// None once the caller has cancelled, or has been told that the result will come later.
    caller: Option<Caller>,
    /// None once the browser has it.
    call: Option<Call>,
    description: String,
    acts: bool,
    /// Its result is given with a later reply if its caller does not get it.
    is_owed: bool,
    deadline: Instant,
}

#[derive(Default)]
pub struct Calls {
    /// In order. Only the first can be under way.
    taken: VecDeque<Taken>,
    /// What the user is being asked.
    question: Option<String>,
    /// Results that their callers did not get.
    undelivered: Vec<String>,
}

impl Calls {
    /// Reads wait their turn. An action is refused while another is unfinished, since it was chosen without that
    /// one's result, and may be the same one again.
    pub async fn take(&mut self, call: Call, caller: Caller, patience: Duration) {
        let acts = !call.operation.only_reads();
        let is_behind_action = acts && self.taken.iter().any(|other| other.acts);
        if is_behind_action || self.taken.len() >= MAX_WAITING || self.question.is_some() {
            caller.reply(self.not_carried_out()).await;
            return;
        }
        let description = describe(&call.operation);
        let is_owed = description.is_some();
        let (description, deadline) = (description.unwrap_or_default(), Instant::now() + patience);
        self.taken.push_back(Taken { caller: Some(caller), call: Some(call), description, acts, is_owed, deadline });
    }

    /// The call that the browser is to get now, if any.
    pub fn next_to_send(&mut self) -> Option<Call> {
        self.taken.front_mut()?.call.take()
    }

    pub fn is_idle(&self) -> bool {
        self.taken.iter().all(|call| call.caller.is_none())
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.taken.iter().filter(|call| call.caller.is_some()).map(|call| call.deadline).min()
    }

    /// Returns whether the browser has the call, and so must be told.
    pub fn cancel(&mut self, id: u64) -> bool {
        let Some(at) = self.taken.iter().position(|call| call.caller.as_ref().is_some_and(|caller| caller.id == id))
        else {
            return false;
        };
        let call = &mut self.taken[at];
        (call.caller, call.is_owed) = (None, call.is_owed && call.acts);
        call.call.is_none() || self.taken.remove(at).is_none()
    }

    pub fn set_question(&mut self, question: Option<String>) {
        if let (Some(call), Some(_)) = (self.taken.front_mut(), &question) {
            call.deadline = call.deadline.min(Instant::now() + QUESTION_TIMEOUT);
        }
        self.question = question;
    }

    pub async fn report_progress(&mut self, text: String) {
        if let Some(caller) = self.taken.front_mut().and_then(|call| call.caller.as_mut()) {
            caller.send(&Update::Progress(text)).await;
        }
    }

    pub async fn deliver(&mut self, mut reply: Reply) {
        let Some(Taken { caller, description, is_owed, .. }) = self.taken.pop_front() else { return };
        let own = format!("`{description}` ended with nobody listening: {}", reply.text);
        if !self.undelivered.is_empty() {
            let earlier = self.undelivered.join("\n");
            (reply.text, reply.data["earlier"]) = (format!("earlier: {earlier}\nnow:\n{}", reply.text), earlier.into());
        }
        if let Some(caller) = caller
            && caller.reply(reply).await
        {
            self.undelivered.clear();
        } else if is_owed {
            self.undelivered.push(own);
        }
    }

    /// Answers the callers that can wait no longer.
    pub async fn time_out(&mut self) {
        let (now, busy, refusal) = (Instant::now(), self.busy(), self.not_carried_out());
        for call in self.taken.iter_mut().filter(|call| call.deadline <= now) {
            let text = format!("{busy}. Do not repeat it: its result will come with the next reply, so observe");
            let reply =
                if call.call.is_none() { Reply::error(ReplyStatus::CouldNotRun, text) } else { refusal.clone() };
            if let Some(caller) = call.caller.take() {
                caller.reply(reply).await;
            }
        }
        self.taken.retain(|call| call.caller.is_some() || call.call.is_none());
    }

    /// Tells every caller that the session has ended.
    pub async fn abandon(&mut self, reason: &str) {
        for Taken { caller, call, description, acts, is_owed, .. } in self.taken.drain(..) {
            let is_in_doubt = acts && is_owed && call.is_none();
            let doubt =
                if is_in_doubt { format!(". Whether `{description}` took effect is not known") } else { String::new() };
            if let Some(caller) = caller {
                caller.reply(Reply::error(ReplyStatus::CouldNotRun, format!("{reason}{doubt}"))).await;
            }
        }
    }

    fn not_carried_out(&self) -> Reply {
        let text = format!("{}, so this command was not carried out. Try again in a moment", self.busy());
        Reply::error(ReplyStatus::CouldNotRun, text)
    }

    fn busy(&self) -> String {
        match &self.question {
            Some(question) => {
                format!("the session is waiting for the user's answer in the panel: {}", one_line(question))
            }
            None => "the session is still busy with a command".into(),
        }
    }
}

/// None for a call whose result the next observation makes needless.
fn describe(operation: &Operation) -> Option<String> {
    let shown = |sentence| {
        PlainStep::parse(sentence).map_or(surefoot::language::without_secrets(sentence), |step| step.hidden())
    };
    let text = match operation {
        Operation::Act { step } => {
            surefoot::language::sentences_of(step).into_iter().map(shown).collect::<Vec<_>>().join("; ")
        }
        Operation::RunFlow { flow } => format!("the flow {}", flow.name),
        Operation::Verify { .. } => "verify".into(),
        Operation::Ask { .. } => "ask".into(),
        _ => return None,
    };
    Some(clip(&one_line(&text), 200))
}
