//! Rewrites the result files while a suite runs, so that they are accurate even if the program is killed.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Instant;

use surefoot::log::{Ending, Entry, Event, Record, RunStatus, StepRecord};

use super::overwrite::{FileKind, is_stream};
use super::result_files::document;
use super::results::Results;
use super::write;
use surefoot::log::RunResult;

const NOT_STARTED: &str = "not begun: surefoot was killed, or is still running";
const NOT_FINISHED: &str = "not finished: surefoot was killed, or is still running";
/// After each write, the thread waits this many times as long as the write took, so as not to slow a large suite.
const IDLE_FACTOR: u32 = 3;

/// Dropping it waits for the writing thread, so that the thread cannot overwrite the final results.
#[derive(Default)]
pub struct PartialResults(Option<(Sender<RunEntry>, JoinHandle<()>)>);

/// A run's index, and what has become of it.
type RunEntry = (usize, Change);

enum Change {
    Logged(Box<Entry>),
    Ended(Box<Record>),
}

impl Change {
    fn apply_to(self, record: &mut Record) {
        match self {
            Change::Logged(entry) => record.apply(*entry),
            Change::Ended(whole) => *record = *whole,
        }
    }
}

impl PartialResults {
    /// Overwrites any earlier results before it returns. `runs` need only their files and titles.
    pub fn start(mut files: Vec<(PathBuf, FileKind)>, runs: Vec<RunResult>) -> Self {
        files.retain(|(path, _)| !is_stream(path));
        if files.is_empty() {
            return PartialResults::default();
        }
        write_files(&files, &runs);
        let (sender, entries) = channel();
        PartialResults(Some((sender, std::thread::spawn(move || write_periodically(&files, runs, &entries)))))
    }

    /// Skips screenshots, which would make each write much slower. The final report has them.
    pub fn record(&self, run: usize, entry: &Entry) {
        if let Some((sender, _)) =
            self.0.as_ref().filter(|_| !matches!(entry.event, Event::Picture { .. } | Event::NewPicture { .. }))
        {
            let _ = sender.send((run, Change::Logged(Box::new(entry.clone()))));
        }
    }

    /// Replaces the run's record with what is kept of it.
    pub fn end(&self, run: usize, record: &Record) {
        if let Some((sender, _)) = &self.0 {
            let mut record = record.clone();
            record.steps.iter_mut().for_each(StepRecord::drop_pictures);
            let _ = sender.send((run, Change::Ended(Box::new(record))));
        }
    }
}

impl Drop for PartialResults {
    fn drop(&mut self) {
        if let Some((sender, writer)) = self.0.take() {
            drop(sender);
            let _ = writer.join();
        }
    }
}

fn write_periodically(files: &[(PathBuf, FileKind)], mut runs: Vec<RunResult>, entries: &Receiver<RunEntry>) {
    let mut next_write = Instant::now();
    while let Ok((run, change)) = entries.recv() {
        change.apply_to(&mut runs[run].record);
        loop {
            match entries.recv_timeout(next_write.saturating_duration_since(Instant::now())) {
                Ok((run, change)) => change.apply_to(&mut runs[run].record),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        let began = Instant::now();
        write_files(files, &runs);
        next_write = Instant::now() + began.elapsed() * IDLE_FACTOR;
    }
}

/// Ignores write errors. They are reported once, when the final results are written.
fn write_files(files: &[(PathBuf, FileKind)], runs: &[RunResult]) {
    let ended = |run: &RunResult| RunResult { record: as_if_killed(run.record.clone()), ..run.clone() };
    let results = Results::new(runs.iter().map(ended).collect());
    for (path, kind) in files {
        let _ = write(path, document(&results, *kind));
    }
}

fn as_if_killed(mut record: Record) -> Record {
    if record.ending.is_none() {
        let ending = Ending::new(RunStatus::CouldNotRun, if record.started == 0 { NOT_STARTED } else { NOT_FINISHED });
        record.apply(Entry { at: record.started + record.took, event: Event::RunEnded { ending } });
    }
    record
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(title: &str) -> RunResult {
        RunResult { row: None, file: None, record: Record { title: title.into(), ..Record::default() } }
    }

    #[test]
    fn earlier_results_are_overwritten_before_anything_runs() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "green").unwrap();
        let _interim = PartialResults::start(vec![(file.path().into(), FileKind::Junit)], vec![run("One"), run("Two")]);
        let xml = std::fs::read_to_string(&file).unwrap();
        assert!(xml.contains(r#"errors="2""#) && xml.contains(NOT_STARTED), "{xml}");
    }

    #[test]
    fn partial_results_name_the_action_in_progress() {
        let (file, mut paying) = (tempfile::NamedTempFile::new().unwrap(), run("Pay"));
        for event in [
            Event::RunStarted { title: "Pay".into() },
            Event::StepStarted { sentence: "click Pay".into(), name: None, place: None },
            Event::Sending { sentence: "click Pay".into() },
        ] {
            paying.record.apply(Entry { at: 5, event });
        }
        write_files(&[(file.path().into(), FileKind::Junit)], &[paying]);
        let xml = std::fs::read_to_string(&file).unwrap();
        let message = format!("message=\"{NOT_FINISHED}. In click Pay: the run ended after the action was sent");
        assert!(xml.contains(&message), "{xml}");
    }
}
