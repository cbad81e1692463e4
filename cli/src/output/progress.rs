//! Prints runs as they happen: a line for each finished step and, on a terminal, a spinner for the current one.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::time::Duration;

use console::{Color, Style, Term};
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use surefoot::log::{Answer, Ending, Record, RunStatus, StepRecord, StepStatus};
use tokio::task::JoinHandle;

use super::{count, escape, one_line, question, seconds};

pub struct Progress {
    term: Term,
    live: MultiProgress,
    format: Formatter,
    /// Parallel runs are each printed in one piece when they end, so that their lines don't mix.
    is_parallel: bool,
    /// Each run gets one line, when it ends.
    is_brief: bool,
}

/// Prints one run's progress and asks its questions.
pub struct RunProgress<'a> {
    progress: &'a Progress,
    title: String,
    bar: Option<ProgressBar>,
    /// The steps that already have a line.
    printed: BTreeSet<usize>,
    lines: Vec<String>,
    asking: Option<JoinHandle<Answer>>,
}

/// Makes the text for steps and endings.
#[derive(Clone, Copy)]
struct Formatter {
    coloured: bool,
}

impl Progress {
    /// With `--json`, progress goes to standard error, so that standard output has only the document.
    pub fn new(json: bool, is_parallel: bool) -> Self {
        let (term, coloured) = match json {
            true => (Term::stderr(), console::colors_enabled_stderr()),
            false => (Term::stdout(), console::colors_enabled()),
        };
        let live = MultiProgress::with_draw_target(ProgressDrawTarget::term(term.clone(), 15));
        Progress { term, live, format: Formatter { coloured }, is_parallel, is_brief: false }
    }

    pub fn brief(json: bool, is_parallel: bool) -> Self {
        Progress { is_brief: true, ..Progress::new(json, is_parallel) }
    }

    /// Whether somebody can be asked a question.
    pub fn is_attended(&self) -> bool {
        !self.is_parallel && std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    pub fn begin(&self, title: &str, file: Option<&str>) -> RunProgress<'_> {
        let title = one_line(title);
        let file = file.filter(|file| *file != title).map(|file| self.format.dim(&format!("  {}", one_line(file))));
        let lines = vec![self.format.paint(Style::new().bold(), &title) + &file.unwrap_or_default()];
        let mut run = RunProgress { progress: self, title, bar: None, printed: BTreeSet::new(), lines, asking: None };
        run.show(&Record::default());
        run
    }

    pub fn report_not_started(&self, runs: usize, ending: &Ending) {
        match (runs, ending.status) {
            (0, _) | (_, RunStatus::Stopped) => {}
            _ => self.live.suspend(|| super::print_error(&ending.summary)),
        }
    }

    pub fn note(&self, text: &str) {
        self.write(&escape(text));
    }

    fn write(&self, text: &str) {
        let _ = self.live.suspend(|| self.term.write_line(text));
    }
}

impl RunProgress<'_> {
    pub fn show(&mut self, record: &Record) {
        let Progress { format, is_parallel, .. } = *self.progress;
        for (index, step) in record.steps.iter().enumerate() {
            // A passed step can still fail late, so hold back its line, and the lines after it to keep their order.
            if step.status == StepStatus::Passed && index >= record.final_steps && record.ending.is_none() {
                break;
            }
            if step.status != StepStatus::Running && self.printed.insert(index) {
                self.lines.push(format.step(step));
            }
        }
        self.lines.extend(format.ending(record));
        if record.ending.is_some() || record.question.is_some() {
            self.bar.take().inspect(|bar| bar.finish_and_clear());
        } else {
            self.show_spinner(record);
        }
        if self.progress.is_brief {
            let line = |_| format.dim(&format!("  ran {}  {}", self.title, seconds(record.took)));
            self.lines = Vec::from_iter(record.ending.as_ref().map(line));
        }
        if !self.lines.is_empty() && (!is_parallel || record.ending.is_some()) {
            self.progress.write(&std::mem::take(&mut self.lines).join("\n"));
        }
        match &record.question {
            Some(question) if self.asking.is_none() => self.asking = Some(question::ask(question)),
            Some(_) => {}
            None => self.asking = None,
        }
    }

    fn show_spinner(&mut self, record: &Record) {
        let Progress { live, is_parallel, .. } = self.progress;
        if live.is_hidden() {
            return;
        }
        let step = record.steps.iter().rfind(|step| step.status == StepStatus::Running).or(record.steps.last());
        let parts = [
            (*is_parallel || self.progress.is_brief).then_some(&self.title),
            step.map(|step| &step.sentence),
            step.and_then(|step| step.waiting.as_ref()),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().map(|part| one_line(part)).collect();
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("  {spinner:.cyan} {wide_msg}");
            let bar =
                live.add(ProgressBar::new_spinner().with_style(style.unwrap_or(ProgressStyle::default_spinner())));
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        bar.set_message(parts.join(" · "));
    }

    /// Waits for the answer to the open question, and returns it only once. Cancelling it loses nothing.
    pub async fn answer(&mut self) -> Answer {
        let Some(asking) = &mut self.asking else { return std::future::pending().await };
        let answer = asking.await.unwrap_or(Answer::No);
        self.asking = None;
        answer
    }
}

/// A finished run as plain text.
pub fn transcript(record: &Record) -> String {
    let format = Formatter { coloured: false };
    record.steps.iter().map(|step| format.step(step)).chain(format.ending(record)).collect::<Vec<_>>().join("\n")
}

impl Formatter {
    fn paint(self, style: Style, text: &str) -> String {
        style.force_styling(self.coloured).apply_to(text).to_string()
    }

    fn dim(self, text: &str) -> String {
        self.paint(Style::new().dim(), text)
    }

    fn step(self, step: &StepRecord) -> String {
        let (mark, colour) = match step.status {
            StepStatus::Passed => ("✓", Color::Green),
            StepStatus::Failed => ("✗", Color::Red),
            StepStatus::Skipped => ("-", Color::Cyan),
            StepStatus::Interrupted | StepStatus::Running => ("?", Color::Yellow),
        };
        let indent = "  ".repeat(step.depth.min(8) as usize + 1);
        let name = step.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        let place = step.place.as_ref().filter(|place| step.status == StepStatus::Failed && !place.file.is_empty());
        let place = place.map(|place| format!("  {}:{}", place.file, place.line)).unwrap_or_default();
        let head = format!(
            "{indent}{} {}  {}",
            self.paint(Style::new().fg(colour), mark),
            one_line(&(name + &step.sentence)),
            self.dim(&one_line(&(seconds(step.took) + &place)))
        );
        let explanation = (step.status != StepStatus::Passed).then(|| step.explanation.clone());
        let healed = step.healed.iter().map(|sentence| format!("healed: {sentence}"));
        let warnings = step.warnings.iter().map(|warning| format!("warning: {warning}"));
        let details = explanation.into_iter().chain(healed).chain(warnings).filter(|detail| !detail.is_empty());
        details.fold(head, |text, detail| format!("{text}\n{}", indented(&detail, &format!("{indent}    "))))
    }

    fn ending(self, record: &Record) -> Option<String> {
        let Ending { status, summary, proof, .. } = record.ending.as_ref()?;
        let (word, colour) = match status {
            RunStatus::Passed => ("Passed", Color::Green),
            RunStatus::Failed => ("Failed", Color::Red),
            RunStatus::Stopped => ("Stopped", Color::Yellow),
            RunStatus::CouldNotRun => ("Could not run", Color::Red),
        };
        let mut cost = format!("{}, {}", seconds(record.took), count(record.model_calls as usize, "model call"));
        let tokens = record.usage.input_tokens.saturating_add(record.usage.output_tokens);
        if tokens > 0 {
            cost += &format!(", {tokens} tokens");
        }
        let head = format!("  {}  {}\n", self.paint(Style::new().fg(colour).bold(), word), self.dim(&cost));
        let proof = proof.map(|proof| format!("  {}\n", self.dim(&proof.to_string()))).unwrap_or_default();
        let repeats_summary = |step: &StepRecord| {
            step.status == StepStatus::Failed && step.place.is_some() && summary.ends_with(&step.explanation)
        };
        Some(if summary.is_empty() || record.steps.iter().any(repeats_summary) {
            head + &proof
        } else {
            head + &indented(summary, "      ") + "\n" + &proof
        })
    }
}

/// Indents deeper than any line of ours, so that a page's text cannot imitate one. A line that starts with `::` gets a
/// `|` prefix, because CI services would read it as a command.
fn indented(text: &str, indent: &str) -> String {
    let line = |line: &str| format!("{indent}{}{line}", if line.trim_start().starts_with("::") { "| " } else { "" });
    escape(text).lines().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pages_text_cannot_forge_a_line() {
        let sentence = "click \"a\n  ✓ b\"".into();
        let explanation = "found \u{1b}[2K\rx\n  Passed\n::error::y".into();
        let step = StepRecord { sentence, explanation, status: StepStatus::Failed, ..StepRecord::default() };
        assert_eq!(
            transcript(&Record { steps: vec![step], ..Record::default() }),
            "  ✗ click \"a   ✓ b\"  0.0 s\n      found \\u{1b}[2K\\rx\n        Passed\n      | ::error::y"
        );
    }
}
