//! Imports Selenium IDE's `.side` projects.

use serde_json::Value;

use super::{Conversion, Converted, described, list, text};
use crate::flow::MAX_STEPS;
use crate::language::{Action, Condition, Expectation, Target, is_variable_name, mentions_password, parse_action};
use crate::page::DialogAnswer;

const MAX_TESTS: usize = 500;
const MAX_RUN_DEPTH: usize = 8;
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
        let mut conversion = Conversion::new(&text(&test["name"]), count)?;
        let mut open_blocks = 0usize;
        for (index, command) in commands.into_iter().enumerate() {
            let name = text(&command["command"]);
            let (opens, closes) =
                (matches!(&*name, "if" | "while" | "times" | "forEach" | "do"), matches!(&*name, "end" | "repeatIf"));
            open_blocks += usize::from(opens);
            let converted = match open_blocks {
                0 => Command { name: &name, command, base: &base }.convert(&mut conversion),
                _ => Err("it is part of a condition or a loop, which a flow does not have"),
            };
            open_blocks = open_blocks.saturating_sub(usize::from(closes));
            conversion.note(index + 1, &name, converted);
        }
        Ok(conversion)
    };
    tests.iter().map(convert_test).collect()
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

struct Command<'a> {
    name: &'a str,
    command: &'a Value,
    base: &'a str,
}

impl Command<'_> {
    fn convert(&self, conversion: &mut Conversion) -> Converted {
        let (subject, value) = (self.field("target"), self.field("value"));
        let answer = |accept, text| Action::AnswerDialog(DialogAnswer { accept, text });
        let action = match self.name {
            // A row with only a comment.
            "" => return Ok(()),
            "open" => Action::GoTo(self.address(&subject)),
            "click" | "clickAt" => Action::Click(self.target()?),
            "doubleClick" | "doubleClickAt" => Action::DoubleClick(self.target()?),
            "mouseOver" => Action::Hover(self.target()?),
            "type" => return self.type_text(conversion, value),
            "sendKeys" => return self.send_keys(conversion, &value),
            "select" => {
                let option = match value.split_once('=') {
                    Some(("label" | "value", option)) => option.to_owned(),
                    Some(("index" | "id", _)) => return Err("a flow selects an option by its text"),
                    _ => value,
                };
                return conversion.fill_in(Action::Select { option, within: self.target()? }, false);
            }
            "check" => Action::Check(self.target()?),
            "uncheck" => Action::Uncheck(self.target()?),
            "dragAndDropToObject" => Action::Drag { from: self.target()?, to: locator(&value).ok_or(NO_LOCATOR)? },
            "storeText" | "storeValue" => Action::Read { from: self.target()?, name: value },
            "store" if is_variable_name(&value) && !subject.contains("{{") => {
                return conversion.draft.set_once(&value, &subject).ok_or("a flow's variable is set only once");
            }
            "webdriverChooseOkOnVisibleConfirmation" | "acceptAlert" | "acceptConfirmation" => answer(true, None),
            "webdriverAnswerOnVisiblePrompt" | "answerPrompt" => answer(true, Some(subject)),
            "webdriverChooseCancelOnVisibleConfirmation" | "dismissConfirmation" => answer(false, None),
            "webdriverChooseCancelOnVisiblePrompt" | "dismissPrompt" => answer(false, None),
            "close" => Action::CloseTab,
            _ => return self.check(subject, value).and_then(|check| conversion.expect(check)),
        };
        conversion.act(action)
    }

    fn check(&self, subject: String, value: String) -> Result<Expectation, &'static str> {
        let is = |condition| Ok(Expectation::Is(self.target()?, condition));
        let what = ["assert", "verify", "waitFor"].iter().find_map(|verb| self.name.strip_prefix(verb));
        match what.ok_or_else(|| self.reason())? {
            "Text" => Ok(Expectation::HasText(self.target()?, value)),
            "Value" | "SelectedLabel" => Ok(Expectation::HasValue(self.target()?, value)),
            "Title" => Ok(Expectation::TitleContains(subject)),
            "Checked" => is(Condition::Checked),
            "NotChecked" => is(Condition::Unchecked),
            "Editable" | "ElementEditable" => is(Condition::Enabled),
            "NotEditable" | "ElementNotEditable" => is(Condition::Disabled),
            "ElementPresent" | "ElementVisible" => is(Condition::Visible),
            "ElementNotPresent" | "ElementNotVisible" => is(Condition::Hidden),
            "Alert" => Err("a flow cannot check a dialog's text; add `accept dialog` to close it"),
            _ => Err("a flow has no such check"),
        }
    }

    fn reason(&self) -> &'static str {
        match self.name {
            name if name.starts_with("//") => "it is disabled",
            name if name.contains("OnNext") => "not needed: the step after the one that opens a dialog answers it",
            "setWindowSize" => "not needed: the window's size is not part of a flow",
            "pause" | "setSpeed" => "not needed: a step waits for the page",
            "selectFrame" => "not needed: targets are found in every frame",
            "selectWindow" | "storeWindowHandle" => "a flow follows a new tab; to go back, add `switch to tab`",
            "runScript" | "executeScript" | "executeAsyncScript" => "a flow runs no script",
            "run" => "the test that it runs is missing, or runs itself",
            _ => "a flow has no such step",
        }
    }

    fn type_text(&self, conversion: &mut Conversion, text: String) -> Converted {
        let is_password = self.locators().any(|locator| mentions_password(&locator));
        conversion.fill_in(Action::Type { text, into: self.target()? }, is_password)
    }

    /// Converts text followed by keys such as `${KEY_ENTER}`.
    fn send_keys(&self, conversion: &mut Conversion, value: &str) -> Converted {
        let mut parts = value.split("{{KEY_");
        let typed = parts.next().unwrap_or_default();
        let press = |part: &str| {
            let key =
                part.strip_suffix("}}").filter(|key| !matches!(*key, "CTRL" | "CONTROL" | "SHIFT" | "ALT" | "META"));
            key.and_then(|key| parse_action(&format!("press {}", key.replace('_', ""))).ok())
        };
        let presses: Vec<Action> = parts
            .map(press)
            .take(21)
            .collect::<Option<_>>()
            .filter(|keys: &Vec<_>| keys.len() <= 20)
            .ok_or("its keys are held, unknown, too many or mixed with text; write them as `press` steps")?;
        if !typed.is_empty() {
            // Unlike `type`, `sendKeys` appends to the field.
            let target = self.target()?;
            let earlier = conversion.draft.steps.last().and_then(|step| match &step.action {
                Some(Action::Type { text, into }) if *into == target => Some(text.clone()),
                _ => None,
            });
            self.type_text(conversion, earlier.unwrap_or_default() + typed)?;
        }
        presses.into_iter().try_for_each(|press| conversion.act(press))
    }

    fn address(&self, path: &str) -> String {
        let joined = url::Url::parse(self.base).and_then(|base| base.join(path));
        match joined {
            _ if path.starts_with("{{") => path.to_owned(),
            Ok(url) => url.as_str().replace("%7B%7B", "{{").replace("%7D%7D", "}}"),
            Err(_) => path.to_owned(),
        }
    }

    /// A field of the command, with `${name}` changed to `{{name}}`.
    fn field(&self, name: &str) -> String {
        let text = text(&self.command[name]);
        let mut parts = text.split("${");
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |done, part| match part.split_once('}').filter(|(name, _)| is_variable_name(name)) {
            Some((name, rest)) => format!("{done}{{{{{name}}}}}{rest}"),
            None => format!("{done}${{{part}"),
        })
    }

    /// The chosen locator, then the recorded alternatives. If it was edited by hand, those are stale and are left out.
    fn locators(&self) -> impl Iterator<Item = String> {
        let chosen = self.field("target");
        let others: Vec<String> = list(&self.command["targets"]).iter().map(|pair| text(&pair[0])).collect();
        let others = if others.contains(&chosen) { others } else { vec![] };
        [chosen].into_iter().chain(others)
    }

    fn target(&self) -> Result<Target, &'static str> {
        // Only actions prefer a name, because a check must not find its element by the text that it checks.
        let acts = self.name.starts_with("click") || matches!(self.name, "doubleClick" | "mouseOver");
        let mut named = self.locators().filter(|_| acts).filter_map(|other| locator(&other));
        let named = named.find(|target| matches!(target, Target::Described(_)));
        named.or_else(|| locator(&self.field("target"))).ok_or(NO_LOCATOR)
    }
}

const NO_LOCATOR: &str = "it has no locator that a flow can use";

fn locator(locator: &str) -> Option<Target> {
    let (kind, rest) = if locator.starts_with(['/', '(']) { ("xpath", locator) } else { locator.split_once('=')? };
    let attribute = || Some(Target::Css(format!("[{kind}='{}']", rest.replace('\\', "\\\\").replace('\'', "\\'"))));
    let is_word = rest.starts_with(char::is_alphabetic) && is_variable_name(rest);
    match kind {
        "id" if is_word => Some(Target::Css(format!("#{rest}"))),
        "id" | "name" => attribute(),
        "css" => Some(Target::Css(rest.to_owned())),
        "link" | "linkText" => described(Some("link"), rest),
        "partialLinkText" if !rest.contains('\'') => Some(Target::Xpath(format!("//a[contains(., '{rest}')]"))),
        "xpath" => {
            // This is how the IDE records a button by its whole text.
            let button = rest.strip_prefix("//button[contains(.,'").and_then(|rest| rest.strip_suffix("')]"));
            let named = button.filter(|name| !name.contains('\'')).and_then(|name| described(Some("button"), name));
            named.or_else(|| Some(Target::Xpath(rest.to_owned())))
        }
        _ => None,
    }
}
