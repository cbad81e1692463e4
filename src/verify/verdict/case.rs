//! A builder for the verdict tests: an action, and what the page did after it.

use super::{Before, Judgement, StepFacts, judge};
use crate::language::{Expectation, parse_expectation};
use crate::page::{Colour, Exception, FrameKind, Notice, NoticeSource, PageStatus, Request, SocketFrame};
use crate::verify::ActionKind::{self, Submit};
use crate::verify::{Baseline, CheckResult, Evidence, Verdict};

pub const BASELINE_AT: u64 = 1000;
pub const ANSWERED: u64 = 1100;

#[derive(Default)]
pub struct Case {
    pub baseline: Baseline,
    pub after: PageStatus,
    pub expectations: Vec<Expectation>,
    pub unmet: bool,
}

pub fn act(kind: ActionKind, target: &str) -> Case {
    let page = PageStatus {
        url: "http://shop.test/form".into(),
        document: "a".into(),
        baseline_at: BASELINE_AT,
        at: 2000,
        ..PageStatus::default()
    };
    let baseline =
        Baseline { before: page.clone(), kind, target: target.into(), began: BASELINE_AT, ..Baseline::default() };
    Case { baseline, after: page, ..Case::default() }
}

pub fn save() -> Case {
    act(Submit, "Save")
}

impl Case {
    pub fn with(mut self, change: impl FnOnce(&mut Case)) -> Self {
        change(&mut self);
        self
    }

    /// `line` is a method, an address and perhaps the answer's body. A status of 0 is no answer.
    pub fn request(mut self, line: &str, status: u16) -> Self {
        let mut parts = line.splitn(3, ' ').map(String::from);
        let (method, address) = (parts.next().unwrap(), parts.next().unwrap());
        let same_site = address.starts_with('/');
        let started = BASELINE_AT + 200 * self.after.requests.len() as u64;
        self.after.requests.push(Request {
            method,
            url: if same_site { format!("http://shop.test{address}") } else { format!("http://{address}") },
            same_site,
            started,
            ended: Some(started + ANSWERED - BASELINE_AT),
            status: Some(status).filter(|status| *status > 0),
            error: (status == 0).then(|| "net::ERR_FAILED".into()),
            reply: parts.next(),
            baseline_at: Some(BASELINE_AT),
            ..Request::default()
        });
        self
    }

    pub fn post(self, status: u16) -> Self {
        self.request("POST /api", status)
    }

    pub fn socket(mut self, frames: &[(FrameKind, &str)]) -> Self {
        let frame = |(kind, text): &(FrameKind, &str)| {
            let baseline_at = (*kind == FrameKind::Sent).then_some(BASELINE_AT);
            SocketFrame {
                kind: *kind,
                text: Some(text.to_string()),
                at: ANSWERED,
                baseline_at,
                ..SocketFrame::default()
            }
        };
        self.after.changes.socket_frames = frames.iter().map(frame).collect();
        self
    }

    /// Adds a notice. `look` holds its role, colour and class words, and any of
    /// `early`, `gone`, `floating`, `feed` or `stood`.
    pub fn shows(mut self, text: &str, look: &str) -> Self {
        let marks: Vec<String> = look.split_whitespace().map(String::from).collect();
        let has = |word: &str| marks.iter().any(|mark| mark == word);
        let sources = [
            ("role-alert", NoticeSource::Alert),
            ("status", NoticeSource::Status),
            ("heading", NoticeSource::Heading),
            ("field", NoticeSource::Validation),
        ];
        let colours = [("red", Colour::Red), ("amber", Colour::Amber), ("green", Colour::Green)];
        let notice = Notice {
            text: text.into(),
            source: sources.iter().find(|(word, _)| has(word)).map_or(NoticeSource::Text, |(_, source)| *source),
            colour: colours.iter().find(|(word, _)| has(word)).map_or(Colour::Plain, |(_, colour)| *colour),
            came_at: if has("early") { BASELINE_AT } else { ANSWERED + 5 },
            gone: has("gone"),
            floating: has("floating"),
            in_feed: has("feed"),
            marks: marks.clone(),
            ..Notice::default()
        };
        self.baseline.before.notices.extend(has("stood").then(|| notice.clone()));
        self.after.notices.push(notice);
        self.after.changes.came.push(text.into());
        self
    }

    /// The latest notice goes after this long.
    pub fn for_only(mut self, length: u64) -> Self {
        let notice = self.after.notices.last_mut().unwrap();
        (notice.gone, notice.went_at) = (true, Some(notice.came_at + length));
        self
    }

    pub fn content(self, lines: usize) -> Self {
        self.with(|case| case.after.changes.came.extend((0..lines).map(|line| format!("Line {line}"))))
    }

    pub fn buttons(self, count: u32) -> Self {
        self.content(count as usize).with(|case| case.after.changes.offered = count)
    }

    pub fn lands_on(self, path: &str) -> Self {
        self.with(|case| (case.after.url, case.after.document) = (format!("http://shop.test{path}"), "b".into()))
    }

    pub fn throws(self, message: &str, caught: bool) -> Self {
        let exception = Exception { message: message.into(), baseline_at: BASELINE_AT, caught, ..Exception::default() };
        self.with(|case| case.after.changes.exceptions.push(exception))
    }

    pub fn mutates(self) -> Self {
        self.with(|case| case.after.changes.mutations = 1)
    }

    pub fn typed(self, text: &str) -> Self {
        self.with(|case| case.baseline.typed.push(text.into()))
    }

    pub fn ignoring(self, part: &str) -> Self {
        self.with(|case| case.baseline.ignore.push(part.into()))
    }

    /// An expectation that is newly met.
    pub fn meets(mut self, sentence: &str) -> Self {
        self.expectations.push(parse_expectation(sentence).unwrap());
        self.baseline.expected = Before::Unmet;
        self
    }

    pub fn judgement(&self) -> Judgement {
        let ruling = if self.unmet { CheckResult::Fail } else { CheckResult::Pass };
        let verdicts: Vec<_> = self.expectations.iter().map(|_| Verdict { ruling, ..Verdict::default() }).collect();
        judge(&StepFacts {
            evidence: Evidence::gather(&self.baseline, &self.after),
            expectations: &self.expectations,
            verdicts: &verdicts,
            before: self.baseline.expected,
            ..StepFacts::default()
        })
    }
}
