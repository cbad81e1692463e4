//! Collects the errors that pages have written to the console, for `no console errors`. A page takes its own along
//! when it unloads.

use crate::Millis;
use crate::page::words::{contains_loosely, count, quoted};
use crate::page::{ConsoleKind, ConsoleMessage, PageStatus};
use crate::verify::CheckResult;
use crate::verify::expectation::CheckOutcome;

const MAX_KEPT: usize = 200;
const MAX_LISTED: usize = 3;

#[derive(Default)]
pub struct ConsoleErrors {
    /// When the flow began.
    since: Millis,
    /// The console is read before each action too, because a step will ask about it.
    pub is_watched: bool,
    errors: Vec<String>,
}

impl ConsoleErrors {
    pub fn new(since: Millis, is_watched: bool) -> Self {
        ConsoleErrors { since, is_watched, errors: vec![] }
    }

    pub fn note_messages(&mut self, messages: &[ConsoleMessage]) {
        let since = self.since;
        let is_error = |message: &&ConsoleMessage| {
            matches!(message.kind, ConsoleKind::Error | ConsoleKind::Uncaught) && message.at >= since
        };
        messages.iter().filter(is_error).for_each(|error| self.add(&error.text));
    }

    /// Notes the errors since the last action, which include those of a page that it left.
    pub fn note_status(&mut self, page: &PageStatus) {
        if page.baseline_at >= self.since {
            page.changes.console_errors.iter().for_each(|text| self.add(text));
        }
    }

    fn add(&mut self, text: &str) {
        let first_line =
            |text: &str| text.lines().next().unwrap_or_default().trim_start_matches("Uncaught ").to_owned();
        match self.errors.iter().position(|known| first_line(known) == first_line(text)) {
            // The longer one has the stack, which `ignore` may name a script of.
            Some(index) if self.errors[index].len() < text.len() => self.errors[index] = text.to_owned(),
            None if self.errors.len() < MAX_KEPT => self.errors.push(text.to_owned()),
            _ => {}
        }
    }

    pub fn check(&self, ignore: &[String], page: &PageStatus) -> CheckOutcome {
        let errors: Vec<&String> =
            self.errors.iter().filter(|error| !ignore.iter().any(|part| contains_loosely(error, part))).collect();
        let listed: Vec<String> =
            errors.iter().take(MAX_LISTED).map(|error| quoted(error.lines().next().unwrap_or_default(), 160)).collect();
        match &page.out_of_reach {
            _ if !errors.is_empty() => (
                CheckResult::Fail,
                format!("the console has {}: {}", count(errors.len() as u64, "error"), listed.join(", ")),
            ),
            Some(reason) => (CheckResult::Inconclusive, reason.clone()),
            None if self.errors.len() == MAX_KEPT => {
                (CheckResult::Inconclusive, format!("only the first {MAX_KEPT} errors were kept"))
            }
            None => (CheckResult::Pass, "the console has no errors".into()),
        }
    }
}
