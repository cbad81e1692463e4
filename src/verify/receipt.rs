//! Turns evidence into the receipt that people and models read.

use super::evidence::failure;
use super::{Baseline, Effect, Evidence, Outcome, Receipt, Write, WriteResult};
use crate::page::{PageStatus, State, words};

const MAX_LINES: usize = 20;
const LINE_LENGTH: usize = 200;

impl Receipt {
    /// For an action that was not sent.
    pub fn unsent(outcome: Outcome, reason: String, page: &PageStatus) -> Self {
        Receipt { outcome, reason: Some(reason), url: page.url.clone(), title: page.title.clone(), ..Self::default() }
    }

    /// The `lines` that are not about one of `writes`.
    pub fn other_than_writes(&self, lines: &[String]) -> Vec<String> {
        let is_write =
            |line: &&String| self.writes.iter().any(|write| line.starts_with(&format!("{} ", write.label())));
        lines.iter().filter(|line| !is_write(line)).cloned().collect()
    }

    /// The lines that a model gets along with the step's explanation.
    pub fn facts(&self) -> Vec<String> {
        let writes = self.writes.iter().map(Write::to_string);
        let warnings = self.findings.iter().filter(|finding| finding.warning).map(ToString::to_string);
        let others = [self.effects.clone(), self.other_than_writes(&self.failed_requests)].concat();
        writes.chain(warnings).chain(self.caveat.clone()).chain(others).collect()
    }

    pub fn new(evidence: &Evidence, baseline: &Baseline, page: &PageStatus) -> Self {
        let (changes, effects) = (&page.changes, &evidence.effects);
        let failed = evidence.writes.iter().filter(|write| write.has_failed());
        let unknown =
            failed.clone().find(|write| write.result == WriteResult::Unknown).filter(|_| !evidence.has_effect());
        let dialog = |effect: &Effect| if let Effect::Dialog(dialog) = effect { Some(dialog.clone()) } else { None };
        let major = effects.iter().filter(|effect| !effect.is_minor() && dialog(effect).is_none());
        let minor =
            effects.first().filter(|first| first.is_minor() && **first != Effect::Text && evidence.writes.is_empty());
        Receipt {
            outcome: match unknown {
                _ if !evidence.refused.is_empty() => Outcome::Refused,
                Some(_) => Outcome::Unknown,
                None if evidence.has_effect() => Outcome::Changed,
                None => Outcome::NoChange,
            },
            reason: evidence.refused.first().map(|refusal| refusal.text.clone()).or(unknown.map(Write::to_string)),
            url: page.url.clone(),
            title: page.title.clone(),
            appeared: excerpt(changes.came.iter().cloned()),
            disappeared: excerpt(changes.went.iter().cloned()),
            effects: major.chain(minor).map(Effect::to_string).collect(),
            dialogs: effects.iter().filter_map(dialog).collect(),
            writes: latest(&evidence.writes),
            errors: excerpt(evidence.errors.iter().map(|error| error.text.clone()).chain(failed.map(Write::to_string))),
            failed_requests: excerpt(baseline.requests(page).filter_map(|(request, _)| failure(request))),
            console_errors: excerpt(changes.console_errors.iter().cloned()),
            left_trace: evidence.left_trace,
            ..Receipt::default()
        }
    }
}

/// One line on what the action did: what it wrote, where it led, and the page's confirmation.
pub fn summary(evidence: &Evidence, page: &PageStatus) -> String {
    let major_effect =
        evidence.effects.iter().find(|effect| !effect.is_minor() && !matches!(effect, Effect::Read { .. }));
    let accepted: Vec<_> = evidence.writes.iter().filter(|write| write.result == WriteResult::Accepted).collect();
    let wrote = match accepted[..] {
        [] => None,
        [write] => Some(write.to_string()),
        [write, ..] => Some(format!("{write}, and {}", words::count(accepted.len() as u64 - 1, "more write"))),
    };
    let fresh = page.notices.iter().filter(|notice| !notice.before_baseline && !notice.by_itself);
    let confirmation = fresh.clone().find(|notice| notice.reported_state() == Some(State::Success));
    let toast = confirmation.or_else(|| fresh.clone().find(|notice| notice.is_live() && major_effect.is_none()));
    let appeared = |text: &String| format!("{} appeared", words::quoted(text, 80));
    let parts: Vec<String> = wrote
        .into_iter()
        .chain(major_effect.map(Effect::to_string))
        .chain(toast.map(|toast| appeared(&toast.text)))
        .collect();
    if !parts.is_empty() {
        return parts.join("; ");
    }
    let went = || page.changes.went.first().map(|text| format!("{} went", words::quoted(text, 80)));
    let other = || evidence.effects.first().map(Effect::to_string);
    page.changes.came.first().map(appeared).or_else(went).or_else(other).unwrap_or_default()
}

/// Shortens a long list of writes to the failed ones and the latest.
fn latest(writes: &[Write]) -> Vec<Write> {
    let kept =
        writes.iter().enumerate().filter(|(index, write)| write.has_failed() || index + 2 * MAX_LINES >= writes.len());
    kept.map(|(_, write)| write.clone()).collect()
}

fn excerpt(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> = lines.map(|line| words::clip(&line, LINE_LENGTH)).collect();
    if lines.len() > MAX_LINES {
        let more = lines.split_off(MAX_LINES).len();
        lines.push(format!("… and {more} more"));
    }
    lines
}
