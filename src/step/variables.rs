//! A run's variables: filling them into text, and finding the secrets that nobody declared.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::flow::Flow;
use crate::guard::Secrets;
use crate::language::{self, Action, SecretKind, SentenceError, parse_action};
use crate::ports::Clock;

#[derive(Clone)]
pub struct Variables {
    values: BTreeMap<String, Variable>,
    /// Secrets are named like variables, but their values are kept apart.
    secrets: Rc<Secrets>,
}

#[derive(Clone)]
enum Variable {
    /// From the user or the caller.
    Given(String),
    /// From a flow's `vars`. It never replaces another value.
    Default(String),
    /// From the page, by `read`.
    Read(String),
    /// `unique` or `today`. Any other value outranks it. The flag says that a step has used it.
    BuiltIn(String, Rc<Cell<bool>>),
}

/// The values that a step's own have hidden.
pub struct Scope(Vec<(String, Option<Variable>)>);

impl Variable {
    fn text(&self) -> &String {
        let (Variable::Given(text) | Variable::Default(text) | Variable::Read(text) | Variable::BuiltIn(text, _)) =
            self;
        text
    }
}

impl Variables {
    pub fn new(given: &BTreeMap<String, String>, secrets: Rc<Secrets>) -> Self {
        let mut variables = Variables { values: BTreeMap::new(), secrets };
        variables.give(given);
        variables
    }

    pub fn give(&mut self, given: &BTreeMap<String, String>) {
        self.values.extend(given.iter().map(|(name, value)| (name.clone(), Variable::Given(value.clone()))));
    }

    pub(super) fn set_read(&mut self, name: &str, value: String) {
        self.values.insert(name.to_owned(), Variable::Read(value));
    }

    pub fn set_default(&mut self, name: &str, value: String) {
        if self.values.get(name).is_none_or(|known| matches!(known, Variable::BuiltIn(..))) {
            self.values.insert(name.to_owned(), Variable::Default(value));
        }
    }

    /// Gives `unique` a new word, and `today` the date in this time zone.
    pub fn renew_built_ins(&mut self, clock: &dyn Clock, timezone: Option<&str>) {
        self.set_built_in("unique", unique_word(clock.random()));
        self.set_built_in("today", clock.today(timezone));
    }

    pub fn set_built_in(&mut self, name: &str, value: String) {
        if self.values.get(name).is_none_or(|known| matches!(known, Variable::BuiltIn(..))) && !self.secrets.knows(name)
        {
            self.values.insert(name.to_owned(), Variable::BuiltIn(value, Rc::default()));
        }
    }

    /// Gives these values for the length of one step. Returns what [`Variables::end_scope`] needs.
    pub fn begin_scope(&mut self, given: &BTreeMap<String, String>) -> Scope {
        let filled: Vec<_> = given.iter().map(|(name, value)| (name.clone(), self.fill(value))).collect();
        filled.iter().for_each(|(name, value)| self.secrets.note_variable(name, value));
        Scope(
            filled
                .into_iter()
                .map(|(name, value)| (name.clone(), self.values.insert(name, Variable::Given(value))))
                .collect(),
        )
    }

    pub fn end_scope(&mut self, Scope(outer): Scope) {
        for (name, variable) in outer {
            match variable {
                Some(variable) => self.values.insert(name, variable),
                None => self.values.remove(&name),
            };
        }
    }

    /// Called between flows, so that one flow's defaults do not outrank the next one's.
    pub fn forget_defaults(&mut self) {
        self.values.retain(|_, variable| !matches!(variable, Variable::Default(_)));
    }

    pub fn get(&self, name: &str) -> Option<&String> {
        if let Some(Variable::BuiltIn(_, is_used)) = self.values.get(name) {
            is_used.set(true);
        }
        self.values.get(name).map(Variable::text)
    }

    /// A built-in variable is left out until it has been used.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &String)> {
        self.values
            .iter()
            .filter(|(_, variable)| !matches!(variable, Variable::BuiltIn(_, is_used) if !is_used.get()))
            .map(|(name, variable)| (name, variable.text()))
    }

    /// The text with `{{unique}}`, and each variable that differs from run to run, in place of its value.
    pub fn with_names(&self, text: &str) -> String {
        let varies = |(_, variable): &(&String, &Variable)| {
            matches!(variable, Variable::BuiltIn(..) | Variable::Read(_)) && variable.text().len() > 3
        };
        let mut varying: Vec<_> = self.values.iter().filter(varies).collect();
        varying.sort_by_key(|(_, variable)| std::cmp::Reverse(variable.text().len()));
        varying
            .iter()
            .fold(text.to_owned(), |text, (name, variable)| text.replace(variable.text(), &format!("{{{{{name}}}}}")))
    }

    /// The names of all variables and secrets.
    pub fn names(&self) -> Vec<String> {
        self.values.keys().cloned().chain(self.secrets.names()).collect()
    }

    /// The first placeholder in the text that has no value.
    pub fn first_unknown(&self, text: &str) -> Option<String> {
        language::placeholders(text).into_iter().find(|name| !self.has(name) && !self.secrets.knows(name))
    }

    pub fn fill(&self, text: &str) -> String {
        self.fill_from(text, &|name| self.get(name).cloned().or_else(|| self.secrets.inline_value(name)))
    }

    /// As [`Variables::fill`], but every secret keeps its placeholder.
    pub fn fill_for_model(&self, text: &str) -> String {
        self.fill_from(text, &|name| self.get(name).filter(|_| !self.secrets.knows(name)).cloned())
    }

    fn fill_from(&self, text: &str, value: &dyn Fn(&str) -> Option<String>) -> String {
        // Two values that were read from a page must not join up into a secret's placeholder.
        let whole = language::placeholders(&language::fill(text, &|name| value(name).map(|it| format!("|{it}|"))));
        let is_joined = |name: &str| self.secrets.knows(name) && !whole.iter().any(|whole| whole == name);
        language::escape_placeholders(&language::fill(text, value), &is_joined)
    }

    fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// Registers the secrets that a person's words spell out, and returns the words with placeholders for them.
    pub fn extract_secrets(&mut self, text: &str) -> String {
        let known = self.secrets.names();
        let text = self.with_placeholders(text);
        // A value that already holds `{{NAME}}` must not start to mean the new secret of that name.
        let is_new = |name: &str| self.secrets.knows(name) && !known.iter().any(|known| known == name);
        for Variable::Given(value) | Variable::Default(value) | Variable::Read(value) | Variable::BuiltIn(value, _) in
            self.values.values_mut()
        {
            *value = language::escape_placeholders(value, &is_new);
        }
        text
    }

    /// As [`Variables::extract_secrets`], for an answer, which may be just the password or code that was asked for.
    pub fn extract_secrets_from_answer(&mut self, question: &str, answer: &str) -> String {
        let (spelled, answer) = (language::find_secrets(answer), answer.trim());
        let is_bare =
            spelled.is_empty() && !answer.contains(char::is_whitespace) && language::could_be_password(answer);
        match SecretKind::by_name(answer, question).filter(|_| is_bare) {
            Some(kind) => format!("{{{{{}}}}}", self.secrets.register_value(answer, kind, &|name| self.has(name))),
            None => self.extract_secrets(answer),
        }
    }

    /// As [`Variables::extract_secrets`], before any value has been read from a page.
    pub fn with_placeholders(&self, text: &str) -> String {
        self.secrets.extract_secrets(text, &|name| self.has(name))
    }

    pub fn find_secrets_in_address(&self, address: &str) {
        self.secrets.note_public_text(&language::replace_secrets(address, &mut |value, kind| {
            self.secrets.note_typed(value, kind, false);
            String::new()
        }));
    }

    /// A field of a JSON or form body is like a variable of that name.
    fn find_secrets_in_body(&self, body: &str) {
        let json: serde_json::Map<_, _> = serde_json::from_str(body).unwrap_or_default();
        json.iter().for_each(|(name, value)| self.secrets.note_variable(name, value.as_str().unwrap_or_default()));
        let form = url::form_urlencoded::parse(body.as_bytes())
            .filter(|_| language::body::media_type(body) == language::body::FORM);
        form.for_each(|(name, value)| self.secrets.note_variable(&name, &value));
    }

    pub fn find_secrets_in_values(&self) {
        let is_account = |(name, value): &(&String, &String)| {
            SecretKind::in_variable(name, value).is_none() && language::mentions_account(name)
        };
        self.iter().filter(is_account).for_each(|(_, value)| self.secrets.note_public_text(value));
        self.iter().for_each(|(name, value)| self.secrets.note_variable(name, value));
    }

    /// Public words are registered first: a password that equals the user name must not hide that name.
    pub fn find_secrets_in_flow(&self, flow: &Flow) {
        let mut all = self.clone();
        flow.vars.iter().for_each(|(name, value)| all.set_default(name, value.clone()));
        flow.url.iter().for_each(|url| self.find_secrets_in_address(url));
        flow.setup.iter().for_each(|setup| self.find_secrets_in_flow(setup));
        flow.steps()
            .iter()
            .flat_map(|step| &step.vars)
            .for_each(|(name, value)| self.secrets.note_variable(name, value));
        let (mut typed, mut objectives) = (vec![], vec![]);
        for sentence in flow.steps().into_iter().filter_map(|step| step.action) {
            match parse_action(&sentence) {
                Ok(Action::Type { text, into }) => match SecretKind::by_name(&text, &into.to_string()) {
                    Some(kind) => typed.push((text, kind)),
                    None if language::mentions_account(&into.to_string()) => self.secrets.note_public_text(&text),
                    None => {}
                },
                Ok(Action::Send { body: Some(body), .. }) => self.find_secrets_in_body(&body),
                Ok(Action::GoTo(address)) => self.find_secrets_in_address(&address),
                Err(SentenceError::FreeForm) => objectives.push(sentence),
                _ => {}
            }
        }
        all.find_secrets_in_values();
        typed.iter().for_each(|(text, kind)| self.secrets.note_typed(text, *kind, false));
        objectives.iter().for_each(|objective| drop(all.with_placeholders(objective)));
    }
}

/// Eight letters with no vowel, so that they spell nothing that a page or a verdict could read as a word.
pub fn unique_word(random: u64) -> String {
    const LETTERS: &[u8; 20] = b"bcdfghjklmnpqrstvwxz";
    (0..8).map(|place| char::from(LETTERS[(random / 20u64.pow(place) % 20) as usize])).collect()
}
