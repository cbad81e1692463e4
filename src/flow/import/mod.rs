//! Converts other tools' recordings to flows. Steps that cannot be converted are listed, never dropped silently.

mod conditions;
mod recorder;
mod selenium;
#[cfg(test)]
mod tests;

use serde_json::Value;

use super::{Draft, Flow, FlowStep, MAX_BYTES, MAX_STEPS, decode, write};
use crate::language::{
    Action, Expectation, Subject, Target, is_unprintable, mentions_password, parse_action, parse_expectation, pattern,
};
use crate::page::words::clip;
use crate::page::{Element, Field, Viewport};
use crate::rules::request::split_words;

const LOST: &str = ". The flow fails there until you replace its `fail` step";
const MAX_IMPORT_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Imported {
    /// A file name that is unique within the import.
    pub file_name: String,
    pub text: String,
    /// Not counting the `fail` steps that stand for what was lost.
    pub steps: usize,
    /// Each recorded step that is not in the flow, with the reason. The file lists them too, as comments.
    pub left_out: Vec<String>,
}

/// Converts a Chrome DevTools Recorder file into one flow, or a Selenium IDE project into one for each test.
pub fn import(path: &str, bytes: &[u8]) -> Result<Vec<Imported>, String> {
    if bytes.len() > MAX_IMPORT_BYTES {
        return Err(format!("{path} is over 8 MB; export fewer tests at a time"));
    }
    let text = decode(bytes).map_err(|line| format!("{path}:{line}:1: this is not UTF-8 text; save it in UTF-8"))?;
    let remedy = "export it as JSON from Chrome's Recorder, or save it as a .side project from Selenium IDE";
    let root: Value = serde_json::from_str(&text).map_err(|error| {
        format!("{path}:{}:{}: this is not valid JSON ({error}); {remedy}", error.line(), error.column().max(1))
    })?;
    let conversions = match (root["steps"].as_array(), root["tests"].as_array()) {
        (Some(steps), _) => recorder::convert(&root, steps).map(|conversion| vec![conversion]),
        (_, Some(tests)) => selenium::convert(&root, tests),
        _ => Err(format!("this is not a recording, for it has neither steps nor tests; {remedy}")),
    };
    let mut flows: Vec<Imported> = vec![];
    for conversion in conversions.map_err(|why| format!("{path}: {why}"))? {
        let flow = conversion.finish(&flows);
        if flow.text.len() > MAX_BYTES {
            return Err(format!("{path}: {} would be over 1 MB; split the recording", flow.file_name));
        }
        flows.push(flow);
    }
    if flows.iter().all(|flow| flow.steps == 0) {
        let reasons = flows
            .iter()
            .flat_map(|flow| &flow.left_out)
            .take(10)
            .map(|reason| format!("\n  {}", reason.trim_end_matches(LOST)));
        return Err(format!("{path}: no step in it can be converted{}", reasons.collect::<String>()));
    }
    Ok(flows)
}

/// Why a recorded step is left out.
#[derive(Clone, Copy)]
enum Skip {
    /// The flow means the same without it.
    Needless(&'static str),
    /// A `fail` step takes its place, so that the flow cannot pass without it.
    Lost(&'static str),
}

impl From<&'static str> for Skip {
    fn from(reason: &'static str) -> Self {
        Skip::Lost(reason)
    }
}

type Converted = Result<(), Skip>;

#[derive(Default)]
struct Conversion {
    name: String,
    draft: Draft,
    timeout: Option<crate::Millis>,
    viewport: Option<Viewport>,
    left_out: Vec<String>,
    lost: usize,
    /// How many tabs are open besides the first.
    tabs: usize,
    /// The steps of the draft that stand for the start, the middle or the end of a block.
    marks: Vec<(usize, conditions::Mark)>,
}

impl Conversion {
    fn new(name: &str, recorded_steps: usize) -> Result<Self, String> {
        if recorded_steps > MAX_STEPS {
            return Err(format!("{:?} has over {MAX_STEPS} steps; split it", clip(name, 60)));
        }
        Ok(Conversion { name: name.to_owned(), ..Conversion::default() })
    }

    fn act(&mut self, action: Action) -> Converted {
        self.act_on(action, None)
    }

    fn act_on(&mut self, action: Action, field: Option<&Element>) -> Converted {
        let action = parse_action(&action.to_string()).map_err(|_| "a part of it is empty, unknown or too long")?;
        self.draft.act(action, field, vec![]);
        Ok(())
    }

    /// Adds a `type` or `select` step. It replaces the clicks and keys on the same field just before it, because those
    /// would have no effect to verify.
    fn fill_in(&mut self, action: Action, is_password: bool) -> Converted {
        let field = Element { field: is_password.then_some(Field::Password), ..Element::default() };
        let on_field = |earlier: &Action| {
            matches!(earlier, Action::Click(_) | Action::DoubleClick(_) | Action::Type { .. })
                && earlier.target() == action.target()
        };
        let edits = |earlier: &Action| matches!(earlier, Action::Press(chord) if is_editing_key(&chord.key));
        let steps = &mut self.draft.steps;
        while steps
            .pop_if(|step| step.expect.is_empty() && step.action.as_ref().is_some_and(|a| on_field(a) || edits(a)))
            .is_some()
        {}
        self.act_on(action, Some(&field))
    }

    fn last_action(&self) -> Option<&Action> {
        self.draft.steps.last()?.action.as_ref()
    }

    /// Recorders note the click that picked an option as well as the choice. `selectors` are those of the click.
    fn click(&mut self, target: Target, mut selectors: impl Iterator<Item = String>) -> Converted {
        let is_option = |selector: String| last_tag(&selector) == "option" || selector.contains("option[");
        match self.last_action() {
            Some(Action::Select { within, .. }) if *within == target || selectors.any(is_option) => {
                Err(Skip::Needless("`select` has picked the option"))
            }
            _ => self.act(Action::Click(target)),
        }
    }

    fn close_tab(&mut self, is_last: bool) -> Converted {
        if is_last || self.tabs == 0 {
            return Err(Skip::Needless("a run closes its own browser"));
        }
        self.tabs -= 1;
        self.act(Action::CloseTab)
    }

    fn resize(&mut self, size: &str) -> Converted {
        let viewport = size.parse().map_err(|_| "a page cannot have that size")?;
        if !self.draft.is_empty() {
            return self.act(Action::SetViewport(viewport));
        }
        self.viewport = Some(viewport);
        Ok(())
    }

    fn expect(&mut self, expectation: Expectation) -> Converted {
        parse_expectation(&expectation.to_string()).map_err(|_| "a part of it is empty or too long")?;
        self.draft.expect(expectation);
        Ok(())
    }

    fn note(&mut self, number: usize, kind: &str, converted: Converted) {
        let step = format!("step {number} ({})", clip(&kind.replace(is_unprintable, " ").replace("{{", ""), 50));
        match converted {
            Ok(()) => {}
            Err(Skip::Needless(reason)) => self.left_out.push(format!("{step}: not needed: {reason}")),
            Err(Skip::Lost(reason)) => {
                self.left_out.push(format!("{step}: {reason}{LOST}"));
                self.draft.act(Action::Fail(format!("{step} was not imported: {reason}")), None, vec![]);
                self.lost += 1;
            }
        }
    }

    fn finish(self, others: &[Imported]) -> Imported {
        let mut flow = Flow { timeout: self.timeout, ..self.draft.flow(&self.name.replace(is_unprintable, " ")) };
        flow.emulation.viewport = self.viewport;
        flow.nodes = conditions::nest(std::mem::take(&mut flow.nodes), &self.marks);
        if let Some(url) = flow.url.take_if(|_| flow.nodes.is_empty()) {
            flow = flow.with_steps([FlowStep { action: Some(Action::GoTo(url).to_string()), ..FlowStep::default() }]);
        }
        let words = flow.name.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(50).collect();
        let stem = if stem.is_empty() { "imported" } else { &stem };
        let mut names = [format!("{stem}.yaml")].into_iter().chain((2..).map(|number| format!("{stem}-{number}.yaml")));
        let file_name = names.find(|name| others.iter().all(|other| other.file_name != *name)).unwrap_or_default();
        let comments: String = self.left_out.iter().map(|reason| format!("# Left out: {reason}\n")).collect();
        Imported {
            file_name,
            text: comments + &write(&flow),
            steps: flow.steps().len() - self.lost,
            left_out: self.left_out,
        }
    }
}

/// The tag that a CSS selector or an XPath ends in.
fn last_tag(selector: &str) -> &str {
    let last = selector.rsplit(['/', ' ', '>']).next().unwrap_or_default();
    last.trim_start_matches("css=").split(['[', '.', '#', ':']).next().unwrap_or_default()
}

/// Ids run words together and shorten them, as in `txtPwd` and `user_pass`.
fn names_password(selector: &str) -> bool {
    mentions_password(selector) || split_words(selector).iter().any(|word| word == "pass" || mentions_password(word))
}

fn exactly(subject: Subject, text: &str, is_negated: bool) -> Expectation {
    Expectation::Matches { subject, pattern: pattern::exactly(&crate::page::words::one_line(text)), is_negated }
}

fn is_editing_key(key: &str) -> bool {
    key.chars().count() == 1 || matches!(key, "Backspace" | "Delete" | "ArrowLeft" | "ArrowRight" | "Home" | "End")
}

/// A JSON field as text. Numbers are accepted because people who edit these files leave out the quotes.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A name that is only a number, such as the count on a cart, would not last.
fn described(role: Option<&str>, name: &str) -> Option<Target> {
    let role = role.filter(|role| crate::language::parse_target(&format!("{role} \"a\"")).is_ok()).map(str::to_owned);
    let name = Some(name.trim().to_owned()).filter(|name| name.contains(char::is_alphabetic))?;
    Some(Target::Described(crate::language::Description { role, name: Some(name), ..Default::default() }))
}
