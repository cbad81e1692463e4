//! Treats socket messages as writes: pairs each with its answers, and decides whether it was accepted.

use super::write::SOCKET_METHOD;
use super::{Baseline, Write, WriteResult};
use crate::Millis;
use crate::page::{FrameKind, PageStatus, SocketFrame, without_query};
use crate::rules::response;

/// How long an answer is waited for, unless the page shows that it is busy. Many messages never get one.
pub const ANSWER_TIMEOUT: Millis = 3000;

/// A message that the action sent, with its answers.
pub struct Exchange<'a> {
    pub sent: &'a SocketFrame,
    answers: Vec<&'a SocketFrame>,
}

pub fn exchanges<'a>(baseline: &Baseline, page: &'a PageStatus) -> Vec<Exchange<'a>> {
    let frames = &page.changes.socket_frames;
    let is_own = |frame: &SocketFrame| frame.baseline_at.is_some_and(|baseline_at| baseline.covers(baseline_at));
    let is_message = |frame: &SocketFrame| {
        frame.kind == FrameKind::Sent && !frame.text.as_deref().is_some_and(response::is_heartbeat)
    };
    let exchange = |(index, sent): (usize, &'a SocketFrame)| {
        let (id, mut superseded, mut answers) = (id_of(sent), false, vec![]);
        for frame in frames[index + 1..].iter().filter(|frame| frame.url == sent.url) {
            // Without an id, an answer is attributed to the latest action that sent a message.
            superseded |= is_message(frame) && !is_own(frame);
            let is_for_it = id
                .as_ref()
                .zip(id_of(frame))
                .map_or(!superseded, |(id, other)| *id == other || !superseded && !is_sent_id(frames, &other));
            if frame.kind != FrameKind::Sent && is_for_it {
                answers.push(frame);
            }
        }
        Exchange { sent, answers }
    };
    frames.iter().enumerate().filter(|(_, frame)| is_own(frame) && is_message(frame)).map(exchange).collect()
}

fn id_of(frame: &SocketFrame) -> Option<serde_json::Value> {
    response::id_of(frame.text.as_deref()?)
}

/// Whether a sent message had this id. Any other id is a record's, and cannot pair an answer with a message.
fn is_sent_id(frames: &[SocketFrame], id: &serde_json::Value) -> bool {
    let sent = frames.iter().filter(|frame| frame.kind == FrameKind::Sent);
    sent.filter_map(id_of).any(|sent| sent == *id)
}

impl Exchange<'_> {
    /// A binary or routine frame counts as an answer only once the page has reacted to it.
    pub fn is_answered(&self, page: &PageStatus) -> bool {
        let changes = &page.changes;
        let has_shown = |frame: &SocketFrame| changes.last_text >= Some(frame.at) || changes.was_working;
        self.answers.iter().any(|frame| match &frame.text {
            Some(text) if response::is_acknowledgement(text) => false,
            Some(_) if !frame.usual => true,
            _ => frame.kind == FrameKind::Broken || has_shown(frame) && !changes.working,
        })
    }

    /// Whether the message is a Socket.IO or JSON-RPC call, and its reply has not come. Other messages do not stand in for it.
    fn lacks_reply(&self) -> bool {
        let numbered =
            self.sent.packet.strip_prefix("42").filter(|rest| rest.ends_with(|last: char| last.is_ascii_digit()));
        if numbered.is_some() {
            return !self.answers.iter().any(|frame| frame.packet.strip_prefix("43") == numbered);
        }
        let is_rpc = self.sent.text.as_deref().is_some_and(|text| text.contains("\"jsonrpc\""));
        id_of(self.sent)
            .is_some_and(|id| is_rpc && !self.answers.iter().any(|frame| id_of(frame).as_ref() == Some(&id)))
    }

    /// Whether the server still owes the reply to a call.
    pub fn awaits_reply(&self) -> bool {
        self.lacks_reply() && self.refusal().is_none() && self.breaking().is_none()
    }

    fn refusal(&self) -> Option<(Millis, String)> {
        self.answers.iter().find_map(|frame| Some((frame.at, response::socket_refusal(frame.text.as_deref()?)?)))
    }

    /// The socket's breaking, if it came in place of the answer.
    fn breaking(&self) -> Option<&SocketFrame> {
        let (index, frame) = self.answers.iter().enumerate().find(|(_, frame)| frame.kind == FrameKind::Broken)?;
        (self.lacks_reply() || index == 0 && frame.at < self.sent.at + ANSWER_TIMEOUT).then_some(frame)
    }

    pub fn first_answer(&self) -> Option<Millis> {
        let is_real_answer =
            |frame: &&&SocketFrame| !frame.usual && !frame.text.as_deref().is_some_and(response::is_acknowledgement);
        self.answers.iter().find(is_real_answer).map(|frame| frame.at)
    }

    pub(super) fn write(&self, baseline: &Baseline) -> Write {
        let (result, answered, reason) = match (self.refusal(), self.breaking()) {
            (Some((at, reason)), _) => (WriteResult::Rejected, at, reason),
            (None, Some(frame)) => (WriteResult::Unknown, frame.at, "the connection was lost".into()),
            (None, None) => (WriteResult::Accepted, self.sent.at, String::new()),
        };
        Write {
            method: SOCKET_METHOD.into(),
            url: without_query(&self.sent.url),
            result,
            ignored: baseline.excuses(&format!("{} {reason}", self.sent.url)),
            reason: Some(reason).filter(|reason| !reason.is_empty()),
            answered: Some(answered),
            ..Write::default()
        }
    }
}

/// Consecutive equal messages are listed once, because typing may send one for each key.
pub(super) fn writes(baseline: &Baseline, page: &PageStatus) -> Vec<Write> {
    let mut writes: Vec<Write> = exchanges(baseline, page).iter().map(|exchange| exchange.write(baseline)).collect();
    writes.dedup_by(|later, earlier| later.to_string() == earlier.to_string());
    writes
}

/// Each message that the action sent, with its result.
pub fn messages<'a>(baseline: &Baseline, page: &'a PageStatus) -> Vec<(&'a SocketFrame, Write)> {
    exchanges(baseline, page).iter().map(|exchange| (exchange.sent, exchange.write(baseline))).collect()
}
