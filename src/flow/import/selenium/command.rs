//! Converts one Selenium command.

use std::cell::RefCell;

use serde_json::Value;

use crate::flow::import::conditions::Reading;
use crate::flow::import::{Conversion, Converted, Skip, described, exactly, list, names_password, text};
use crate::language::{
    Action, Condition, Description, Expectation, Ordinal, Subject, Target, is_variable_name, parse_action,
};
use crate::page::DialogAnswer;

pub(super) struct Command<'a> {
    /// Its place in the test, from 1.
    pub number: usize,
    pub name: &'a str,
    pub command: &'a Value,
    pub base: &'a str,
    /// The frames that `selectFrame` has entered, outermost first.
    pub frames: &'a RefCell<Vec<Target>>,
}

impl Command<'_> {
    /// The variable that it stores, if it reads that from the page.
    pub fn reading(&self) -> Option<(String, Reading)> {
        let reading = match self.name {
            "storeXpathCount" => {
                Reading::Count(self.in_frames(Target::Xpath(self.field("target").trim_start_matches("xpath=").into())))
            }
            "storeText" | "storeValue" => Reading::Text(Subject::Element(self.target().ok()?)),
            "storeTitle" => Reading::Text(Subject::Title),
            "storeAttribute" => {
                let whole = self.field("target");
                let (element, name) = whole.rsplit_once('@')?;
                Reading::Attribute(self.in_frames(first(locator(element)?)), name.into())
            }
            _ => return None,
        };
        Some((self.field("value"), reading))
    }

    /// `next` is the name of the command after it.
    pub fn convert(&self, conversion: &mut Conversion, next: Option<&str>) -> Converted {
        if matches!(self.name, "open" | "selectWindow") {
            self.frames.take();
        }
        conversion.tabs += usize::from(self.command["opensWindow"] == true);
        let (subject, value) = (self.field("target"), self.field("value"));
        let answer = |accept, text| Action::AnswerDialog(DialogAnswer { accept, text });
        let action = match self.name {
            // These become the check or the condition that uses them.
            "storeXpathCount" | "storeTitle" | "storeAttribute" if self.reading().is_some() => return Ok(()),
            "selectFrame" => return self.select_frame(&subject),
            "assertSelectedValue" | "verifySelectedValue" => return self.expect_selected_value(conversion, value),
            "setWindowSize" => return conversion.resize(&subject),
            "selectWindow" => return Err(self.why_no_switch(conversion, &subject)),
            // This command also closes the alert, where no other does.
            "assertAlert" if next != Some("acceptAlert") => {
                conversion.expect(exactly(Subject::DialogMessage, &subject, false))?;
                answer(true, None)
            }
            "open" => Action::GoTo(self.address(&subject)),
            "click" | "clickAt" => return conversion.click(self.target()?, self.locators()),
            "doubleClick" | "doubleClickAt" => Action::DoubleClick(self.target()?),
            "mouseOver" => Action::Hover(self.target()?),
            "type" | "editContent" => return self.type_text(conversion, value),
            "sendKeys" => return self.send_keys(conversion, &value),
            "select" => {
                let option = match value.split_once('=') {
                    Some(("label" | "value", option)) => option.to_owned(),
                    Some(("index" | "id", _)) => return Err("a flow selects an option by its text".into()),
                    _ => value,
                };
                return conversion.fill_in(Action::Select { option, within: self.target()? }, false);
            }
            "check" => Action::Check(self.target()?),
            "uncheck" => Action::Uncheck(self.target()?),
            "dragAndDropToObject" => {
                Action::Drag { from: self.target()?, to: self.in_frames(first(locator(&value).ok_or(NO_LOCATOR)?)) }
            }
            "storeText" | "storeValue" => Action::Read { from: self.target()?, name: value },
            "store" if is_variable_name(&value) && !subject.contains("{{") => {
                return conversion.draft.set_once(&value, &subject).ok_or("a flow's variable is set only once".into());
            }
            "webdriverChooseOkOnVisibleConfirmation" | "acceptAlert" | "acceptConfirmation" => answer(true, None),
            "webdriverAnswerOnVisiblePrompt" | "answerPrompt" => answer(true, Some(subject)),
            "webdriverChooseCancelOnVisibleConfirmation" | "dismissConfirmation" => answer(false, None),
            "webdriverChooseCancelOnVisiblePrompt" | "dismissPrompt" => answer(false, None),
            _ => return self.check(subject, value).and_then(|check| conversion.expect(check)),
        };
        conversion.act(action)
    }

    fn check(&self, subject: String, value: String) -> Result<Expectation, Skip> {
        let is = |condition| Ok(Expectation::Is(self.target()?, condition));
        let what = ["assert", "verify", "waitFor"].iter().find_map(|verb| self.name.strip_prefix(verb));
        match what.ok_or_else(|| self.reason())? {
            "Text" => Ok(Expectation::HasExactText(self.target()?, value)),
            "NotText" => Ok(exactly(Subject::Element(self.target()?), &value, true)),
            "Value" => Ok(Expectation::HasValue(self.target()?, value)),
            "SelectedLabel" => Ok(Expectation::HasExactText(self.target()?, value)),
            "Title" => Ok(exactly(Subject::Title, &subject, false)),
            "Alert" | "Confirmation" | "Prompt" => Ok(exactly(Subject::DialogMessage, &subject, false)),
            "Checked" => is(Condition::Checked),
            "NotChecked" => is(Condition::Unchecked),
            "Editable" | "ElementEditable" => is(Condition::Editable),
            "NotEditable" | "ElementNotEditable" => is(Condition::Uneditable),
            "ElementPresent" | "ElementVisible" => is(Condition::Visible),
            "ElementNotPresent" | "ElementNotVisible" => is(Condition::Hidden),
            _ => Err("a flow has no such check".into()),
        }
    }

    fn reason(&self) -> Skip {
        let script = self.field("target");
        let only_scrolls =
            script.trim_start_matches("window.").starts_with("scroll") && !script.trim_end_matches(';').contains(';');
        match self.name {
            name if name.starts_with("//") => Skip::Needless("it is disabled"),
            name if name.contains("OnNext") => Skip::Needless("the step after the one that opens a dialog answers it"),
            "pause" | "setSpeed" => Skip::Needless("a step waits for the page"),
            "echo" | "debugger" | "storeWindowHandle" | "mouseOut" => {
                Skip::Needless("it neither checks nor enters anything")
            }
            "runScript" | "executeScript" if only_scrolls => Skip::Needless("a step scrolls to its target"),
            "runScript" | "executeScript" | "executeAsyncScript" => "a flow runs no script".into(),
            "run" => "the test that it runs is missing, or runs itself".into(),
            _ => "a flow has no such step".into(),
        }
    }

    /// The IDE names the first window `root`.
    fn why_no_switch(&self, conversion: &Conversion, window: &str) -> Skip {
        match window.contains("root") && conversion.tabs > 0 {
            true => "a flow names a tab by its title; write `switch to tab`".into(),
            false => Skip::Needless("a flow follows a tab that opens, and goes back when it closes"),
        }
    }

    fn select_frame(&self, which: &str) -> Converted {
        let frames = &mut *self.frames.borrow_mut();
        match (which, which.strip_prefix("index=").and_then(|index| index.parse::<u16>().ok())) {
            ("relative=top", _) => frames.clear(),
            ("relative=parent", _) => drop(frames.pop()),
            (_, Some(index)) => {
                frames.push(first(Target::Xpath(format!("(//iframe|//frame)[{}]", u32::from(index) + 1))))
            }
            _ => frames.push(first(locator(which).ok_or(NO_LOCATOR)?)),
        }
        Ok(())
    }

    fn in_frames(&self, target: Target) -> Target {
        let inside = |target, container| Target::Inside { target: Box::new(target), container: Box::new(container) };
        let frames = self.frames.borrow();
        match frames.iter().cloned().reduce(|outer, inner| inside(inner, outer)) {
            Some(frame) => inside(target, frame),
            None => target,
        }
    }

    /// `has value` also takes an option's label, so a selector rules out an option with another value.
    fn expect_selected_value(&self, conversion: &mut Conversion, value: String) -> Converted {
        if let Some(Target::Css(list)) = locator(&self.field("target")).filter(|_| !value.contains(['\'', '\\'])) {
            let chosen = Target::Css(format!("{list}:has(option:checked:is([value='{value}'], :not([value])))"));
            conversion.expect(Expectation::Is(self.in_frames(chosen), Condition::Visible))?;
        }
        conversion.expect(Expectation::HasValue(self.target()?, value))
    }

    fn type_text(&self, conversion: &mut Conversion, text: String) -> Converted {
        let is_password = self.locators().any(|locator| names_password(&locator));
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
        } else if !matches!(conversion.last_action(), Some(Action::Type { into, .. }) if Ok(into) == self.target().as_ref())
            && !self.field("target").ends_with("body")
        {
            conversion.act(Action::Focus(self.target()?))?;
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
    pub fn field(&self, name: &str) -> String {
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
        // A name with a number in it, such as `Cart (2)`, changes with the data.
        let is_steady = |name: &String| !name.contains(char::is_numeric);
        let named =
            named.find(|target| matches!(target, Target::Described(one) if one.name.as_ref().is_some_and(is_steady)));
        let target = named.or_else(|| locator(&self.field("target"))).ok_or(NO_LOCATOR)?;
        // All matches count for a check that one is there, or that none is.
        Ok(self.in_frames(if self.name.ends_with("Present") || self.name.ends_with("NotVisible") {
            target
        } else {
            first(target)
        }))
    }
}

/// Selenium takes the first match, where a flow would fail on several.
fn first(target: Target) -> Target {
    match target {
        Target::Css(ref selector) if selector.strip_prefix('#').is_some_and(is_variable_name) => target,
        Target::Described(description) => {
            Target::Described(Description { ordinal: Some(Ordinal::Nth(1)), ..description })
        }
        _ => Target::Nth(Ordinal::Nth(1), Box::new(target)),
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
        "link" | "linkText" => described(Some("link"), rest)
            .or_else(|| (!rest.contains('\'')).then(|| Target::Xpath(format!("//a[normalize-space()='{rest}']")))),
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
