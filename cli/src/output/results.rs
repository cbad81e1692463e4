//! A command's results, as `--json` prints them and `merge` reads them.

use serde::{Deserialize, Serialize};
use surefoot::log::{RunResult, RunStatus};

use super::{count, is_unsafe};
use crate::failure::Failure;

const VERSION: u32 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    version: u32,
    pub status: RunStatus,
    /// Why nothing was run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub runs: Vec<RunResult>,
}

impl Results {
    /// The overall status is the worst one. A failure outranks a lost browser, so that CI that retries lost browsers
    /// does not hide it.
    pub fn new(runs: Vec<RunResult>) -> Self {
        let any = |status: &RunStatus| runs.iter().any(|run| run.status() == *status);
        let worst = [RunStatus::Failed, RunStatus::CouldNotRun, RunStatus::Stopped].into_iter().find(any);
        Results { version: VERSION, status: worst.unwrap_or(RunStatus::Passed), error: None, runs }
    }

    pub fn not_run(failure: &Failure) -> Self {
        Results { version: VERSION, status: RunStatus::CouldNotRun, error: Some(failure.to_string()), runs: vec![] }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let results: Results = serde_json::from_slice(bytes)
            .map_err(|error| format!("it is not what `surefoot run --json` prints ({error})"))?;
        match results.version {
            VERSION => Ok(results),
            other => Err(format!("it is of version {other}, and this surefoot reads version {VERSION}")),
        }
    }

    pub fn json(&self) -> String {
        json(self)
    }

    fn has_repeats(&self) -> bool {
        self.runs.windows(2).any(|pair| pair[0].file.is_some() && pair[0].file == pair[1].file)
    }

    pub fn summary(&self) -> String {
        let words = [
            (RunStatus::Passed, "passed"),
            (RunStatus::Failed, "failed"),
            (RunStatus::CouldNotRun, "could not run"),
            (RunStatus::Stopped, "stopped"),
        ];
        let tallies = words.map(|(status, word)| (self.runs.iter().filter(|run| run.status() == status).count(), word));
        let parts: Vec<String> =
            tallies.iter().filter(|(n, _)| *n > 0).map(|(n, word)| format!("{n} {word}")).collect();
        format!(
            "{}: {}",
            count(
                self.runs.len(),
                if self.runs.iter().any(|run| run.row.is_some()) || self.has_repeats() { "run" } else { "flow" }
            ),
            if parts.is_empty() { "none ran".into() } else { parts.join(", ") }
        )
    }
}

/// Pretty JSON that also escapes the characters that JSON allows but a terminal would act on.
pub fn json(value: &impl Serialize) -> String {
    let mut text = String::new();
    for c in serde_json::to_string_pretty(value).unwrap_or_default().chars() {
        if is_unsafe(c) && c != '\n' { text += &format!("\\u{:04x}", u32::from(c)) } else { text.push(c) }
    }
    text
}

#[cfg(test)]
mod tests {
    use surefoot::log::{Ending, Record};

    use super::*;

    fn ended(statuses: &[RunStatus]) -> Results {
        let record = |status| Record { ending: Some(Ending::new(status, "\u{9b}2J")), ..Record::default() };
        Results::new(
            statuses.iter().map(|status| RunResult { row: None, file: None, record: record(*status) }).collect(),
        )
    }

    #[test]
    fn a_failure_outranks_a_lost_browser_which_outranks_a_pass() {
        use RunStatus::*;
        assert_eq!(ended(&[Passed, CouldNotRun, Failed]).status, Failed);
        assert_eq!(ended(&[Passed, CouldNotRun]).status, CouldNotRun);
        assert_eq!(ended(&[Passed, Stopped]).status, Stopped);
    }

    #[test]
    fn json_escapes_control_characters_and_round_trips() {
        let results = ended(&[RunStatus::Failed]);
        assert!(!results.json().contains('\u{9b}'));
        assert_eq!(Results::parse(results.json().as_bytes()), Ok(results));
    }

    #[test]
    fn the_first_version_is_still_read() {
        let results = Results::parse(include_bytes!("../../../tests/samples/results-v1.json")).unwrap();
        assert_eq!(results.summary(), "2 flows: 1 passed, 1 failed");
    }

    #[test]
    fn a_later_version_is_refused() {
        let later = br#"{"version": 2, "status": "passed", "runs": []}"#;
        assert!(Results::parse(later).unwrap_err().contains("version 2"));
    }
}
