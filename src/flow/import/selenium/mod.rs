//! Imports Selenium IDE's `.side` projects.

mod command;

use command::Command;
use serde_json::Value;

use super::conditions::{self, Mark, Reading};
use super::{Conversion, Converted, list, text};
use crate::flow::MAX_STEPS;
use crate::language::Expectation;

const MAX_TESTS: usize = 500;
const MAX_RUN_DEPTH: usize = 8;
const MAX_BLOCK_DEPTH: usize = 4;
/// The limit for the whole project, after each `run` is expanded.
const MAX_COMMANDS: usize = 20_000;

pub(super) fn convert(root: &Value, tests: &[Value]) -> Result<Vec<Conversion>, String> {
    if tests.len() > MAX_TESTS {
        return Err(format!("the project has over {MAX_TESTS} tests; export fewer at a time"));
    }
    let base = text(&root["url"]);
    let mut total = 0;
    let convert_test = |test: &Value| {
        let mut commands = vec![];
        let mut budget = MAX_STEPS + 1;
        expand_runs(test, tests, 0, &mut commands, &mut budget);
        let count = MAX_STEPS + 1 - budget;
        total += count;
        if total > MAX_COMMANDS {
            return Err(format!("the project has over {MAX_COMMANDS} commands; export fewer tests at a time"));
        }
        let mut test =
            Test { conversion: Conversion::new(&text(&test["name"]), count)?, readings: vec![], budget: MAX_STEPS };
        let frames = Default::default();
        let is_used = |command: &&Value| !text(&command["command"]).is_empty();
        let commands: Vec<Command> = (1..)
            .zip(commands)
            .filter(|(_, command)| is_used(command))
            .map(|(number, command)| Command {
                number,
                name: command["command"].as_str().unwrap_or_default(),
                command,
                base: &base,
                frames: &frames,
            })
            .collect();
        test.convert(&commands, 0);
        Ok(test.conversion)
    };
    tests.iter().map(convert_test).collect()
}

struct Test {
    conversion: Conversion,
    /// The variables that have been read from the page since the last action.
    readings: Vec<(String, Reading)>,
    /// How many more commands `times` may add.
    budget: usize,
}

const SCRIPTED: &str = "its condition is a script. Write the block as `if` or `until`, with an expectation";

impl Test {
    fn convert(&mut self, mut commands: &[Command], depth: usize) {
        while let [first, rest @ ..] = commands {
            let is_block = matches!(first.name, "if" | "while" | "times" | "forEach" | "do");
            let (body, rest) = if is_block { split_at_next(rest, &["end", "repeatIf"]) } else { (&[][..], rest) };
            let converted = match first.name {
                _ if is_block && (rest.is_empty() || depth == MAX_BLOCK_DEPTH) => {
                    Err("the block has no end, or is nested too deeply".into())
                }
                _ if is_block => self.block(first, body, depth + 1),
                "close" => self
                    .conversion
                    .close_tab(depth == 0 && rest.iter().all(|later| matches!(later.name, "close" | "selectWindow"))),
                _ => self.command(first, rest.first()),
            };
            self.conversion.note(first.number, first.name, converted);
            commands = if is_block { rest.get(1..).unwrap_or_default() } else { rest };
        }
    }

    fn command(&mut self, command: &Command, next: Option<&Command>) -> Converted {
        if let Some((name, reading)) = command.reading() {
            self.readings.push((name, reading));
        } else if matches!(command.name, "assert" | "verify") {
            let check = self.check(&command.field("target"), "==", &command.field("value"));
            return self
                .conversion
                .expect(check.ok_or("a flow checks the page, and this variable was not read from it just before")?);
        } else if !["assert", "verify", "waitFor", "echo", "store", "//"]
            .iter()
            .any(|start| command.name.starts_with(start))
        {
            self.readings.clear();
        }
        command.convert(&mut self.conversion, next.map(|next| next.name))
    }

    fn check(&self, name: &str, operator: &str, value: &str) -> Option<Expectation> {
        self.readings.iter().rfind(|(known, _)| known == name)?.1.compared(operator, value)
    }

    fn mark(&mut self, mark: Mark, condition: Option<Expectation>) {
        self.conversion.marks.push((self.conversion.draft.divide(condition), mark));
    }

    fn block(&mut self, start: &Command, body: &[Command], depth: usize) -> Converted {
        let script = start.field("target");
        if start.name == "times" {
            let times: usize = script.trim().parse().map_err(|_| "the number of rounds is not a plain number")?;
            let left =
                self.budget.checked_sub(times.saturating_mul(body.len().max(1))).filter(|left| *left >= MAX_STEPS / 2);
            self.budget = left.ok_or("written out, its rounds would be too many; use `until` or `data`")?;
            (0..times).for_each(|_| self.convert(body, depth));
            return Ok(());
        }
        let is_loop = start.name == "while";
        let (name, operator, value) = conditions::parse(&script, is_loop)
            .filter(|_| matches!(start.name, "if" | "elseIf" | "while"))
            .ok_or(SCRIPTED)?;
        let condition = self
            .check(name, operator, value)
            .filter(|check| crate::language::parse_expectation(&check.to_string()).is_ok())
            .ok_or(SCRIPTED)?;
        // A loop must read the same thing again before each round, as `until` does.
        if is_loop
            && !body
                .last()
                .and_then(Command::reading)
                .is_some_and(|again| again.0 == name && self.readings.contains(&again))
        {
            return Err(SCRIPTED.into());
        }
        let ((then, rest), readings) = (split_at_next(body, &["else", "elseIf"]), self.readings.clone());
        self.mark(if is_loop { Mark::Until } else { Mark::If }, Some(condition));
        self.convert(then, depth);
        if let [branch, otherwise @ ..] = rest {
            self.mark(Mark::Else, None);
            self.readings = readings;
            if branch.name == "else" {
                self.convert(otherwise, depth);
            } else {
                let converted = if depth < MAX_BLOCK_DEPTH {
                    self.block(branch, otherwise, depth + 1)
                } else {
                    Err("it is nested too deeply".into())
                };
                self.conversion.note(branch.number, branch.name, converted);
            }
        }
        self.mark(Mark::End, None);
        self.readings.clear();
        Ok(())
    }
}

/// Splits before the first of these commands that is not in an inner block.
fn split_at_next<'c, 'a>(commands: &'c [Command<'a>], names: &[&str]) -> (&'c [Command<'a>], &'c [Command<'a>]) {
    let mut open = 0usize;
    let at = commands.iter().position(|command| {
        let is_it = open == 0 && names.contains(&command.name);
        open += usize::from(matches!(command.name, "if" | "while" | "times" | "forEach" | "do"));
        open = open.saturating_sub(usize::from(matches!(command.name, "end" | "repeatIf")));
        is_it
    });
    commands.split_at(at.unwrap_or(commands.len()))
}

/// Collects a test's commands, expanding each `run` of another test. Each command takes one from `budget`.
fn expand_runs<'a>(
    test: &'a Value,
    tests: &'a [Value],
    depth: usize,
    commands: &mut Vec<&'a Value>,
    budget: &mut usize,
) {
    for command in list(&test["commands"]) {
        let Some(left) = budget.checked_sub(1) else { return };
        *budget = left;
        let is_run = command["command"] == "run" && depth < MAX_RUN_DEPTH;
        let runs = |test: &&Value| is_run && (test["name"] == command["target"] || test["id"] == command["target"]);
        match tests.iter().find(runs) {
            Some(other) => expand_runs(other, tests, depth + 1, commands, budget),
            None => commands.push(command),
        }
    }
}
