//! Learning of the secrets that nobody declared, and keeping all secrets out of the log.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Value;

use crate::flow::Flow;
use crate::guard::Secrets;
use crate::language::{self, Action, Private, SentenceError, parse_action};
use crate::log::{Entry, Event};
use crate::page::{Element, PageStatus};
use crate::run::{Author, Job, Options, Plan, Run};

/// Fields of an event that hold our own words, or a flow that has been made safe as a flow.
const OURS: [&str; 15] = [
    "kind",
    "status",
    "outcome",
    "state",
    "confidence",
    "about",
    "ruling",
    "result",
    "rule",
    "role",
    "hint",
    "method",
    "file",
    "flow",
    "base64",
];

#[derive(Default)]
pub(in crate::run) struct Discretion {
    /// As the log last gave it.
    title: RefCell<String>,
    typing: RefCell<Option<Typing>>,
}

/// A step that types text of its own. Only its field can tell whether that is a password.
struct Typing {
    open: String,
    hidden: String,
    /// Its first entry, held back until the field is found or there is more to log.
    start: Option<Entry>,
    is_hidden: bool,
    /// Its target is named as a user name, a search box or the like.
    is_named_open: bool,
}

impl Job {
    /// Its title, with no secret in it.
    pub fn shown_title(&self, options: &Options) -> String {
        let secrets = Secrets::new(&options.secrets);
        secrets.conceal(&self.confide(&secrets, &options.vars))
    }

    /// Tells the vault of the secrets that it spells out, and gives its title with placeholders for them.
    pub(in crate::run) fn confide(&self, secrets: &Secrets, vars: &BTreeMap<String, String>) -> String {
        if let Job::Flow { flow } = self {
            confide_flow(flow, secrets, vars);
            return flow.name.clone();
        }
        if let Job::Objective { url: Some(url), .. } = self {
            confide_address(url, secrets);
        }
        confide_variables(vars, secrets);
        secrets.lift(self.title(), &|name| vars.contains_key(name))
    }
}

fn confide_address(address: &str, secrets: &Secrets) {
    secrets.said_openly(&language::replace_spelled(address, &mut |value, kind| {
        secrets.note_typed(value, kind, false);
        String::new()
    }));
}

fn confide_variables(vars: &BTreeMap<String, String>, secrets: &Secrets) {
    let open = vars.iter().filter(|(name, value)| Private::in_variable(name, value).is_none());
    open.filter(|(name, _)| language::speaks_of_account(name)).for_each(|(_, value)| secrets.said_openly(value));
    vars.iter().for_each(|(name, value)| secrets.note_variable(name, value));
}

fn confide_flow(flow: &Flow, secrets: &Secrets, vars: &BTreeMap<String, String>) {
    flow.url.iter().for_each(|url| confide_address(url, secrets));
    let vars: BTreeMap<_, _> = flow.vars.clone().into_iter().chain(vars.clone()).collect();
    let mut typed = vec![];
    for sentence in flow.steps.iter().filter_map(|step| step.action.as_ref()) {
        match parse_action(sentence) {
            Ok(Action::Type { text, into }) => match Private::by_name(&text, &into.to_string()) {
                Some(kind) => typed.push((text, kind)),
                None if language::speaks_of_account(&into.to_string()) => secrets.said_openly(&text),
                None => {}
            },
            Ok(Action::GoTo(address)) => confide_address(&address, secrets),
            _ => {}
        }
    }
    confide_variables(&vars, secrets);
    typed.iter().for_each(|(text, kind)| secrets.note_typed(text, *kind, false));
    for sentence in flow.steps.iter().filter_map(|step| step.action.as_ref()) {
        if parse_action(sentence) == Err(SentenceError::FreeForm) {
            secrets.lift(sentence, &|name| vars.contains_key(name));
        }
    }
}

impl Run {
    pub(in crate::run) fn confide_flow(&self, flow: &Flow) {
        confide_flow(flow, &self.guards.secrets, &self.vars);
    }

    pub(in crate::run) fn confide_variables(&self) {
        confide_variables(&self.vars, &self.guards.secrets);
    }

    /// A person's words, with placeholders for the secrets that they spell out.
    pub(in crate::run) fn lift(&mut self, text: &str) -> String {
        let (secrets, known) = (&self.guards.secrets, self.guards.secrets.names());
        let lifted = secrets.lift(text, &|name| self.vars.contains_key(name));
        // What was read before the name meant anything is a page's own text.
        let is_new = |name: &str| secrets.knows(name) && !known.iter().any(|known| known == name);
        self.vars.values_mut().for_each(|value| *value = language::defuse(value, &is_new));
        lifted
    }

    /// As [`Run::lift`], for an answer, which may be the bare password or code that was asked for.
    pub(in crate::run) fn lift_answer(&mut self, question: &str, answer: &str) -> String {
        let (lifted, answer) = (language::spelled_out(answer), answer.trim());
        let is_bare = lifted.is_empty() && !answer.contains(char::is_whitespace) && language::could_be_password(answer);
        match Private::by_name(answer, question).filter(|_| is_bare) {
            Some(kind) => {
                format!("{{{{{}}}}}", self.guards.secrets.adopt(answer, kind, &|name| self.vars.contains_key(name)))
            }
            None => self.lift(answer),
        }
    }

    /// Takes note of what the action types into this field, and says whether it is a password or a card's detail.
    pub(in crate::run) fn note_typed(&self, action: &Action, field: Option<&Element>, author: Author) -> bool {
        let Action::Type { text, into } = action else { return false };
        let (secrets, name) = (&self.guards.secrets, into.to_string());
        let kind = field.and_then(|field| Private::in_field(text, field)).or_else(|| Private::by_name(text, &name));
        match kind {
            Some(kind) => secrets.note_typed(text, kind, matches!(author, Author::Model { .. })),
            None if field.is_some_and(|field| language::speaks_of_account(&field.name)) => secrets.said_openly(text),
            None => {}
        }
        let title = self.guards.discretion.title.borrow().clone();
        if kind.is_some() && secrets.conceal(&title) != title {
            self.tell(Entry { at: self.now(), event: Event::Retitled { title } });
        }
        kind.is_some()
    }

    /// The step's sentence, now that its target is known.
    pub(in crate::run) fn for_field(&self, sentence: &str, plan: &Plan, field: Option<&Element>) -> String {
        let is_private = plan.action().is_some_and(|action| self.note_typed(action, field, plan.author));
        self.settle_typing(is_private);
        parse_action(sentence).ok().filter(|_| is_private).map_or(sentence.to_owned(), |action| action.hidden())
    }

    /// A step has ended without finding its field. Beside a password field, that may be the one that it misnamed.
    pub(in crate::run) fn note_unfound(&self, page: &PageStatus) {
        let is_named_open = self.guards.discretion.typing.borrow().as_ref().is_some_and(|typing| typing.is_named_open);
        self.settle_typing(!is_named_open && (page.password_fields > 0 || page.load_error.is_some()));
    }

    /// Logs the start of a step that carries out this action.
    pub(in crate::run) fn start_action(&self, action: Option<&Action>, start: Event) {
        let Some(action) = action.filter(|action| action.shown() != action.hidden()) else { return self.log(start) };
        self.release_start();
        self.count_steps(&start);
        let start = Some(Entry { at: self.now(), event: start });
        let name = action.target().map(ToString::to_string).unwrap_or_default();
        let is_named_open = language::speaks_of_account(&name) || language::speaks_of_publishing(&name);
        let typing = Typing { open: action.shown(), hidden: action.hidden(), start, is_hidden: false, is_named_open };
        self.guards.discretion.typing.replace(Some(typing));
    }

    /// The sentence of the step that has just ended, as the log has it.
    pub(in crate::run) fn as_logged(&self, sentence: &str) -> String {
        let typing = self.guards.discretion.typing.borrow();
        typing.as_ref().filter(|typing| typing.open == sentence).map_or(sentence, |typing| &typing.hidden).to_owned()
    }

    pub(in crate::run) fn withholds_text(&self) -> bool {
        self.guards.discretion.typing.borrow().is_some()
    }

    fn settle_typing(&self, is_private: bool) {
        let slot = &self.guards.discretion.typing;
        if is_private {
            self.release_start();
            slot.borrow_mut().iter_mut().for_each(|typing| typing.is_hidden = true);
            return;
        }
        let Some(Typing { open, start, .. }) = slot.borrow_mut().take_if(|typing| !typing.is_hidden) else { return };
        let chosen = Event::Chosen { sentence: open, reason: None, expects: None };
        self.tell(start.unwrap_or(Entry { at: self.now(), event: chosen }));
    }

    /// Logs a start that was held back, without its text. A step that starts leaves the one before as it is.
    pub(in crate::run) fn release_start_before(&self, next: &Event) {
        self.release_start();
        if matches!(next, Event::StepStarted { .. }) {
            self.guards.discretion.typing.take();
        }
    }

    fn release_start(&self) {
        let held = self.guards.discretion.typing.borrow_mut().as_mut().and_then(|typing| {
            let mut start = typing.start.take()?;
            if let Event::StepStarted { sentence, .. } = &mut start.event {
                sentence.clone_from(&typing.hidden);
            }
            Some(start)
        });
        held.into_iter().for_each(|start| self.tell(start));
    }

    /// The event with no secret in it. It goes by way of JSON so that a field that is added later is covered too.
    pub(in crate::run) fn discreet(&self, event: Event) -> Event {
        let secrets = &self.guards.secrets;
        if let Event::RunStarted { title } | Event::Retitled { title } = &event {
            self.guards.discretion.title.replace(secrets.conceal(title));
        }
        // A healed sentence goes into the user's file.
        if secrets.is_empty() || matches!(event, Event::Picture { .. } | Event::Healed { .. }) {
            return event;
        }
        // An outside AI must be able to tell a page's own braces from a placeholder, as the model can.
        let is_reply = matches!(event, Event::Replied { .. });
        if matches!(&event, Event::Replied { reply } if reply.data["flow"].is_string()) {
            return event;
        }
        let conceal =
            |text: &str| if is_reply { secrets.conceal(text) } else { secrets.restore(&secrets.conceal(text)) };
        let rewritten = |change: &dyn Fn(&str) -> String| {
            let mut json = serde_json::to_value(&event).ok()?;
            if rewrite(&mut json, change) { serde_json::from_value(json).ok() } else { Some(event.clone()) }
        };
        // A value may spell the name of one of our own variants.
        let is_variant = |text: &str| text.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        rewritten(&conceal)
            .or_else(|| rewritten(&|text| if is_variant(text) { text.to_owned() } else { conceal(text) }))
            .unwrap_or(Event::Warning {
                text: "an entry was left out, as a secret could not be taken out of it".into(),
            })
    }
}

/// Says whether anything changed.
fn rewrite(json: &mut Value, change: &dyn Fn(&str) -> String) -> bool {
    let within: Vec<&mut Value> = match json {
        Value::String(text) => {
            let changed = change(text);
            return std::mem::replace(text, changed) != *text;
        }
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => {
            let theirs = fields.iter_mut().filter(|(name, value)| !value.is_string() || !OURS.contains(&name.as_str()));
            theirs.map(|(_, value)| value).collect()
        }
        _ => vec![],
    };
    within.into_iter().fold(false, |changed, value| rewrite(value, change) | changed)
}
