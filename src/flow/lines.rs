//! Bare steps, one a line, as typed into the box that also takes objectives.

use super::validate::{Validator, meant_line};
use super::{Flow, FlowInputs, FlowStep, MAX_STEPS, Problem, SourceLocation};
use crate::language::{SentenceError, is_expectation, parse_action, parse_expectation, without_secrets};
use crate::page::words::{clip, count};

/// What stands for the file's name in the place of a bare step.
const SOURCE: &str = "steps";

impl Flow {
    /// Whether it was read from bare steps, and so has no name of its own.
    pub fn is_bare_steps(&self) -> bool {
        self.steps().first().is_some_and(|step| step.place.file == SOURCE)
    }
}

/// Reads bare steps, one a line. `None` if the text is one objective for the model.
///
/// An `expect` line belongs to the action above it, so that it can expect an error or a short-lived message.
pub fn from_lines(text: &str, setting: &FlowInputs) -> Option<Result<Flow, Vec<Problem>>> {
    let lines: Vec<(SourceLocation, &str)> = (text.trim_start_matches('\u{feff}').lines().enumerate())
        .map(|(index, line)| (index, line, without_bullet(line.trim_start())))
        .filter(|(.., sentence)| !sentence.trim().is_empty() && !sentence.starts_with('#'))
        .map(|(index, line, sentence)| {
            let column = line[..line.len() - sentence.len()].chars().count() + 1;
            (SourceLocation::new(SOURCE, index + 1, column), sentence.trim_end())
        })
        .take(MAX_STEPS + 1)
        .collect();
    let is_free_form = |line: &str| !is_expectation(line) && parse_action(line) == Err(SentenceError::FreeForm);
    if lines.iter().all(|(_, line)| is_free_form(line) && meant_line(line).is_none()) {
        return None;
    }
    if let Some((place, _)) = lines.get(MAX_STEPS) {
        return Some(Err(vec![place.problem(format!("there are over {MAX_STEPS} lines; run them in parts"))]));
    }
    let mut validator = Validator::for_flow(setting);
    let first = lines.first()?.1;
    let mut steps: Vec<FlowStep> = vec![];
    for (place, line) in lines {
        // A typo must not go to a provider.
        if let Some(meant) = meant_line(line) {
            validator.report(place.problem(format!("this is not a plain step; did you mean `{meant}`?")));
            continue;
        }
        if !is_expectation(line) {
            validator.action(line, &place, true);
            steps.push(FlowStep { action: Some(line.to_owned()), place, ..FlowStep::default() });
            continue;
        }
        validator.expectation(line, &place);
        let expectation = parse_expectation(line).map(|expectation| expectation.to_string()).unwrap_or_default();
        match steps.last_mut() {
            Some(step) => step.expect.push(expectation),
            None => steps.push(FlowStep { expect: vec![expectation], place, ..FlowStep::default() }),
        }
    }
    let name = name(first, steps.len().saturating_sub(1));
    Some(validator.finish(Flow { name, ..Flow::default() }.with_steps(steps)))
}

fn name(first: &str, more: usize) -> String {
    // The name is shown before it is known whether a field takes a password.
    let first = clip(&without_secrets(&parse_action(first).map_or(first.to_owned(), |action| action.hidden())), 60);
    if more == 0 { first } else { format!("{first}, and {}", count(more as u64, "more step")) }
}

/// People number their steps, or paste them from a list.
fn without_bullet(line: &str) -> &str {
    let unnumbered = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let rest = if unnumbered.len() < line.len() {
        unnumbered.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '•'])
    };
    rest.filter(|rest| rest.starts_with(char::is_whitespace)).map_or(line, str::trim_start)
}
