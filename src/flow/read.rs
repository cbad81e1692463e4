//! Reading a flow file and those it includes. Reading goes on past a problem, so that all are reported together.

use std::collections::BTreeMap;

use super::validate::Validator;
use super::yaml::{self, Node, Value};
use super::{DEFAULT_ROUNDS, Flow, FlowInputs, FlowNode, FlowStep, Group, MAX_STEPS, Problem, SourceLocation, beside};
use crate::Millis;
use crate::language::{SentenceError, is_expectation, is_variable_name, nearest, parse_action};
use crate::page::words::clip;
use crate::page::{Emulation, parse_locale, parse_timezone};

pub(super) const FLOW_KEYS: &[&str] = &[
    "version",
    "name",
    "url",
    "timeout",
    "vars",
    "ignore",
    "tags",
    "viewport",
    "color-scheme",
    "locale",
    "timezone",
    "setup",
    "data",
    "steps",
    "finally",
];
pub(super) const STEP_KEYS: &[&str] = &["name", "do", "expect", "optional", "retries", "timeout", "ignore"];
pub(super) const INCLUDE_KEYS: &[&str] = &["include", "vars"];
pub(super) const IF_KEYS: &[&str] = &["name", "if", "steps", "else", "timeout", "ignore"];
pub(super) const UNTIL_KEYS: &[&str] = &["name", "until", "steps", "max", "timeout", "ignore"];
pub(super) const MAX_ROUNDS: u32 = 10_000;
const MAX_INCLUDE_DEPTH: usize = 8;
const MAX_INCLUDES: usize = 200;
const MAX_RETRIES: u32 = 10;
const MAX_TIMEOUT: f64 = 3_600_000.0;

type Files<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// Reads the flow at `path`. `files` gives the bytes of that file and of those it includes, or says why it cannot.
pub fn load(path: &str, files: Files, setting: &FlowInputs) -> Result<Flow, Vec<Problem>> {
    Reader::new(files, setting, false).read(path, &SourceLocation::new(path, 1, 1))
}

struct Reader<'a> {
    files: Files<'a>,
    setting: &'a FlowInputs,
    is_setup: bool,
    validator: Validator,
    flow: Flow,
    /// The files being read, outermost first.
    open: Vec<String>,
    includes: usize,
    steps: usize,
}

impl<'a> Reader<'a> {
    fn new(files: Files<'a>, setting: &'a FlowInputs, is_setup: bool) -> Self {
        let mut validator = Validator::for_flow(setting);
        // A set-up runs once for all rows.
        validator.has_data &= !is_setup;
        Reader { files, setting, is_setup, validator, flow: Flow::default(), open: vec![], includes: 0, steps: 0 }
    }

    fn read(mut self, path: &str, named_at: &SourceLocation) -> Result<Flow, Vec<Problem>> {
        let Group { timeout, ignore, nodes, .. } = self.file(path, named_at);
        self.validator.finish(Flow { timeout, ignore, nodes, file: path.to_owned(), ..self.flow })
    }

    fn file(&mut self, path: &str, named_at: &SourceLocation) -> Group {
        let bytes = (self.files)(path).map_err(|why| named_at.problem(format!("{path} cannot be read: {why}")));
        let root = bytes.and_then(|bytes| yaml::parse(path, &bytes));
        let Ok(root) = root.map_err(|problem| self.validator.report(problem)) else { return Group::default() };
        self.open.push(beside("", path));
        let group = self.root(&root);
        self.open.pop();
        group
    }

    fn root(&mut self, root: &Node) -> Group {
        if let Some(version) = root.get("version").filter(|version| !matches!(version.text(), Some("1" | "1.0"))) {
            self.refuse(version, "this surefoot reads version 1 flows; write version: 1, or update surefoot");
            return Group::default();
        }
        self.keys(root, FLOW_KEYS);
        self.suite_settings(root);
        // The outermost file that sets a variable decides its value.
        for (name, value) in self.vars(root) {
            self.flow.vars.entry(name).or_insert(value);
        }
        let name = self.text(root, "name");
        let mut group = Group { timeout: self.timeout(root), ignore: self.ignore(root), ..Group::default() };
        if self.open.len() == 1 {
            self.flow.name = name.unwrap_or_else(|| stem(&root.place.file).to_owned());
        }
        // An included file's address counts only where the flow would have none to start from.
        let url = self.text(root, "url").filter(|_| self.flow.url.is_none() && self.steps == 0);
        if let Some((url, node)) = url.zip(root.get("url")) {
            self.validator.variables(&url, &node.place);
            self.flow.url = Some(url);
        }
        let steps = root.get("steps").unwrap_or(root);
        match &steps.value {
            Value::List(steps) if !steps.is_empty() => group.nodes = self.nodes(steps),
            _ => self.refuse(steps, r#"a flow needs `steps:` with a list under it, each step like `- click "Save"`"#),
        }
        if self.is_own_file(root, "finally") {
            self.flow.finally = self.block(root, "finally");
        }
        group
    }

    /// Whether the file has this key, and may have it. An included file and a set-up run within another flow.
    fn is_own_file(&mut self, root: &Node, key: &str) -> bool {
        let Some(node) = root.get(key) else { return false };
        if self.open.len() > 1 || self.is_setup {
            self.refuse(
                node,
                format!(
                    "`{key}:` has no effect in an included file or a set-up; move it to the flow that uses this file"
                ),
            );
        }
        self.open.len() == 1 && !self.is_setup
    }

    fn suite_settings(&mut self, root: &Node) {
        let emulation = Emulation {
            viewport: self.parsed(root, "viewport", str::parse),
            color_scheme: self.parsed(root, "color-scheme", str::parse),
            locale: self.parsed(root, "locale", parse_locale),
            timezone: self.parsed(root, "timezone", parse_timezone),
        };
        self.flow.emulation = std::mem::take(&mut self.flow.emulation).or(emulation);
        for node in root.list("tags") {
            match node.text().filter(|text| !text.trim().is_empty()) {
                Some(_) if self.open.len() > 1 => {}
                Some(text) => {
                    self.flow.tags.extend(text.split([',', ' ']).filter(|tag| !tag.is_empty()).map(String::from))
                }
                None => self.refuse(node, "`tags:` takes words, as in `tags: [smoke, billing]`"),
            }
        }
        if self.is_own_file(root, "data") {
            self.flow.data = self.text(root, "data").map(|path| beside(&root.place.file, &path));
            self.validator.has_data = true;
        }
        match root.get("setup").zip(self.text(root, "setup")) {
            Some((node, _)) if self.is_setup => {
                self.refuse(node, "a set-up cannot have one of its own; include that flow instead")
            }
            Some((node, path)) if self.flow.setup.is_none() => {
                match Reader::new(self.files, self.setting, true).read(&beside(&root.place.file, &path), &node.place) {
                    Ok(setup) => self.flow.setup = Some(Box::new(setup)),
                    Err(problems) => problems.into_iter().for_each(|problem| self.validator.report(problem)),
                }
            }
            _ => {}
        }
    }

    /// The entries under `vars`, which count as set from here on.
    fn vars(&mut self, map: &Node) -> BTreeMap<String, String> {
        let mut values = BTreeMap::new();
        let entries = match map.get("vars").map(|vars| (vars, &vars.value)) {
            Some((_, Value::Map(entries))) => &entries[..],
            None | Some((_, Value::Nothing)) => &[],
            Some((vars, _)) => {
                self.refuse(vars, "vars takes names and values, as in `vars: { user: admin }`");
                &[]
            }
        };
        for (key, value) in entries {
            let Some(name) = key.text().filter(|name| is_variable_name(name)) else {
                self.refuse(key, "a variable's name is made of letters, digits, _ and -, and is followed by `: `");
                continue;
            };
            self.validator.variables(value.text().unwrap_or_default(), &key.place);
            self.validator.define(name);
            match value.text() {
                _ if values.contains_key(name) => self.refuse(key, format!("{name} is set twice; remove one")),
                Some(value) => _ = values.insert(name.to_owned(), value.to_owned()),
                None => self.refuse(key, format!(r#"{name} needs text as its value; put it in quotes, or write """#)),
            }
        }
        values
    }

    /// The steps under this key.
    fn block(&mut self, map: &Node, key: &str) -> Vec<FlowNode> {
        match map.get(key).map(|node| &node.value) {
            Some(Value::List(steps)) if !steps.is_empty() => return self.nodes(steps),
            _ => self.refuse(
                map.get(key).unwrap_or(map),
                format!(r#"this needs `{key}:` with a list under it, each step like `- click "Save"`"#),
            ),
        }
        vec![]
    }

    fn condition(&mut self, node: &Node, key: &str, keys: &[&str]) -> FlowStep {
        self.keys(node, keys);
        let expect = node.list(key).iter().filter_map(|sentence| self.expectation(sentence)).collect();
        FlowStep {
            name: self.text(node, "name"),
            expect,
            timeout: self.timeout(node),
            ignore: self.ignore(node),
            place: node.place.clone(),
            ..FlowStep::default()
        }
    }

    fn node(&mut self, node: &Node) -> FlowNode {
        if node.get("if").is_some() {
            let (condition, then) = (self.condition(node, "if", IF_KEYS), self.block(node, "steps"));
            let otherwise = if node.get("else").is_some() { self.block(node, "else") } else { vec![] };
            FlowNode::If { condition, then, otherwise }
        } else if node.get("until").is_some() {
            let max = self.value(node, "max", &format!("a whole number from 1 to {MAX_ROUNDS}"), |text| {
                text.parse().ok().filter(|max| (1..=MAX_ROUNDS).contains(max))
            });
            let condition = self.condition(node, "until", UNTIL_KEYS);
            FlowNode::Until { condition, nodes: self.block(node, "steps"), max: max.unwrap_or(DEFAULT_ROUNDS) }
        } else {
            FlowNode::Step(FlowStep { place: node.place.clone(), ..self.step(node) })
        }
    }

    fn nodes(&mut self, list: &[Node]) -> Vec<FlowNode> {
        let mut nodes = vec![];
        for node in list {
            if self.steps > MAX_STEPS || self.includes > MAX_INCLUDES || self.validator.is_full() {
                break;
            }
            if node.get("include").is_some() {
                nodes.extend(self.include(node).map(FlowNode::Group));
                continue;
            }
            if self.steps == MAX_STEPS {
                self.refuse(node, format!("the flow has over {MAX_STEPS} steps; split it into several flows"));
            }
            self.steps += 1;
            nodes.push(self.node(node));
        }
        nodes
    }

    fn include(&mut self, step: &Node) -> Option<Group> {
        self.keys(step, INCLUDE_KEYS);
        let path = self.text(step, "include")?;
        let path = beside(&step.place.file, &path);
        self.includes += 1;
        if self.open.contains(&path) {
            self.refuse(step, format!("{path} includes itself by way of this step; remove the step"));
        } else if self.open.len() > MAX_INCLUDE_DEPTH {
            self.refuse(step, format!("includes are nested over {MAX_INCLUDE_DEPTH} deep; flatten them"));
        } else if self.includes > MAX_INCLUDES {
            self.refuse(step, format!("the flow has over {MAX_INCLUDES} includes; split it into several flows"));
        } else {
            let outer = self.validator.known.clone();
            let vars = self.vars(step);
            let group = self.file(&path, &step.place);
            self.validator
                .known
                .names
                .retain(|name| outer.has(name) || !vars.contains_key(name) || self.flow.vars.contains_key(name));
            return Some(Group { vars, ..group });
        }
        None
    }

    fn step(&mut self, node: &Node) -> FlowStep {
        let mut step = FlowStep::default();
        match &node.value {
            Value::Text(sentence) if is_expectation(sentence) => step.expect.extend(self.expectation(node)),
            Value::Text(sentence) => {
                self.validator.action(sentence, &node.place, false);
                step.action = Some(sentence.trim().to_owned());
            }
            Value::Map(_) => return self.full_step(node),
            _ => self.refuse(node, r#"a step is a sentence such as click "Save", or has `do:` or `expect:`"#),
        }
        step
    }

    fn full_step(&mut self, node: &Node) -> FlowStep {
        if self.keys(node, &[STEP_KEYS, &["include", "if", "until"]].concat())
            && node.get("do").or(node.get("expect")).is_none()
        {
            self.refuse(node, "this step does nothing; give it `do:` or `expect:`");
        }
        let action = self.text(node, "do");
        match action.as_ref().zip(node.get("do")) {
            Some((action, at)) if is_expectation(action) => self.refuse(at, "this is a check; put it under `expect:`"),
            Some((action, at)) => self.validator.action(action, &at.place, true),
            None => {}
        }
        let expected = node.list("expect");
        let optional = self.value(node, "optional", "true or false", truth).unwrap_or(false);
        if optional && action.as_deref().is_some_and(|action| parse_action(action) == Err(SentenceError::FreeForm)) {
            self.refuse(node, "only a plain step can be optional; say in the task itself when to leave it out");
        }
        FlowStep {
            name: self.text(node, "name"),
            action,
            expect: expected.iter().filter_map(|node| self.expectation(node)).collect(),
            optional,
            retries: self.value(node, "retries", &format!("a whole number from 0 to {MAX_RETRIES}"), |text| {
                text.parse().ok().filter(|retries| *retries <= MAX_RETRIES)
            }),
            timeout: self.timeout(node),
            ignore: self.ignore(node),
            ..FlowStep::default()
        }
    }

    fn expectation(&mut self, node: &Node) -> Option<String> {
        match node.text() {
            Some(sentence) => self.validator.expectation(sentence, &node.place),
            None => self.refuse(node, r#"an expectation is one sentence, as in text "Total: 5"; quote any `: ` in it"#),
        }
        node.text().map(|sentence| sentence.trim().to_owned())
    }

    /// An empty part would match everything.
    fn ignore(&mut self, map: &Node) -> Vec<String> {
        let is_empty = matches!(map.get("ignore"), Some(Node { value: Value::List(list), .. }) if list.is_empty());
        let nodes = if is_empty { &[] } else { map.list("ignore") };

        let mut parts = vec![];
        for node in nodes {
            match node.text().map(str::trim).filter(|part| !part.is_empty()) {
                Some(part) => {
                    self.validator.variables(part, &node.place);
                    parts.push(part.to_owned());
                }
                None => self.refuse(node, "`ignore:` takes a part of a message, an exception or an address, or a list of them; quote any `: ` in one"),
            }
        }
        parts
    }

    fn timeout(&mut self, map: &Node) -> Option<Millis> {
        self.value(map, "timeout", "a number of seconds, above 0 and up to 3600", millis)
    }

    fn text(&mut self, map: &Node, key: &str) -> Option<String> {
        self.value(map, key, "one piece of text", |text| (!text.is_empty()).then(|| text.to_owned()))
    }

    fn parsed<T>(&mut self, map: &Node, key: &str, parse: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        let node = map.get(key)?;
        parse(node.text().unwrap_or_default().trim()).map_err(|problem| self.refuse(node, problem)).ok()
    }

    fn value<T>(&mut self, map: &Node, key: &str, wanted: &str, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        let node = map.get(key)?;
        let value = node.text().map(str::trim).and_then(read);
        if value.is_none() {
            self.refuse(node, format!("`{key}:` takes {wanted}"));
        }
        value
    }

    /// Whether each key of the map is known, and occurs only once.
    fn keys(&mut self, map: &Node, known: &[&str]) -> bool {
        let Value::Map(entries) = &map.value else { return true };
        let (mut seen, mut sound) = (vec![], true);
        for (key, _) in entries {
            let name = key.text().unwrap_or_default();
            if seen.contains(&name) {
                self.refuse(key, format!("`{name}:` stands twice; start a new step with `- `, or make a list"));
            } else if known.contains(&name) {
                seen.push(name);
                continue;
            } else if !self.validator.is_full() {
                self.refuse(key, unknown_key(name, known));
            }
            sound = false;
        }
        sound
    }

    fn refuse(&mut self, node: &Node, message: impl Into<String>) {
        self.validator.report(node.place.problem(message));
    }
}

fn unknown_key(name: &str, known: &[&str]) -> String {
    let verb = name.split(' ').next().unwrap_or_default();
    let starts_sentence = parse_action(verb) != Err(crate::language::SentenceError::FreeForm);
    match nearest(name, known.iter().copied()) {
        Some(meant) => format!("`{name}:` is not a key; did you mean `{meant}:`?"),
        None if starts_sentence => {
            "a step is one sentence; remove the colon, or put the text that holds it in quotes".into()
        }
        None => format!("`{}:` is not a key here; use {}", clip(name, 40), known.join(", ")),
    }
}

fn truth(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        _ => None,
    }
}

fn millis(text: &str) -> Option<Millis> {
    let (number, unit) = text.strip_suffix("ms").map_or((text.trim_end_matches('s'), 1000.0), |number| (number, 1.0));
    let millis = (number.trim().parse::<f64>().ok()? * unit).round();
    (1.0..=MAX_TIMEOUT).contains(&millis).then_some(millis as Millis)
}

fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
