//! Finds risky verbs in a control's name or in a question.

use super::Risk;
use crate::page::words;
use crate::rules::lexicon::{Hit, List, Words};

/// How many words may stand between a verb and its object: "Cancel my Pro annual plan".
const MAX_OBJECT_GAP: usize = 3;

pub struct Name {
    pub text: String,
    pub words: Words,
    is_question: bool,
}

/// A risky verb that the rest of the name does not make harmless.
pub struct Command<'a> {
    pub risk: Risk,
    pub verb: &'a Hit,
    /// The noun that makes it risky, as in "Confirm order".
    pub object: Option<&'a Hit>,
}

impl Name {
    pub fn of(name: &str) -> Self {
        // Each side of an "and" is a command of its own.
        let text = words::loose(&split_digits_and_camel_case(name)).replace('&', ",").replace(" and ", ", ");
        Name { words: Words::of(&text), text: name.into(), is_question: false }
    }

    pub fn of_question(question: &str) -> Self {
        let words = Words::of_question(&words::loose(&split_digits_and_camel_case(question)));
        Name { words, text: question.into(), is_question: true }
    }

    pub fn has(&self, list: List) -> bool {
        self.words.has(list)
    }

    pub fn length(&self) -> usize {
        self.words.count()
    }

    /// Whether the name's first clause is exactly an entry of the list.
    pub fn begins_with_only(&self, list: List) -> bool {
        self.words.all(list).any(|hit| self.words.before(hit).trim().is_empty() && self.words.closes_clause(hit))
    }

    pub fn ends_in_question_mark(&self) -> bool {
        self.text.trim_end().ends_with(['?', '？', '؟'])
    }

    pub fn risk(&self) -> Option<Risk> {
        self.command().map(|command| command.risk)
    }

    /// The risky command in the name. Deleting is tried first, as its object may also be a verb: "Delete purchase".
    pub fn command(&self) -> Option<Command<'_>> {
        self.verb(List::Deletes, Risk::Deletes)
            .or_else(|| self.pair(List::Ends, List::Holdings, Risk::Deletes))
            .or_else(|| self.pair(List::Finishes, List::Deals, Risk::Pays))
            .or_else(|| self.verb(List::Pays, Risk::Pays))
            .or_else(|| self.verb(List::Buys, Risk::Pays))
            .or_else(|| self.verb(List::Sends, Risk::Sends))
            .or_else(|| self.verb(List::Publishes, Risk::Publishes))
            .or_else(|| self.verb(List::Grants, Risk::GrantsAccess))
    }

    /// Whether the verb comes first, or last as in German and Japanese. In a headline it is in the middle.
    pub fn is_led_by(&self, command: &Command) -> bool {
        let is_last = command.verb.language != "en" && self.words.closes_clause(command.verb);
        // Japanese and Korean add an ending to the verb.
        let is_nearly_last =
            matches!(command.verb.language, "ja" | "ko") && self.words.after(command.verb).trim().chars().count() <= 3;
        self.words.opens_clause(command.verb) || is_last || is_nearly_last
    }

    fn verb(&self, list: List, risk: Risk) -> Option<Command<'_>> {
        let is_harmless = |verb: &Hit| match risk {
            Risk::Deletes => self.distance(verb, List::Trifles).is_some(),
            Risk::Sends => self.distance(verb, List::Codes).is_some(),
            Risk::GrantsAccess if self.has(List::Cookies) => true,
            _ => self.distance(verb, List::Topics) == Some(0),
        };
        let verb = self.active_verbs(list).find(|verb| !is_harmless(verb))?;
        Some(Command { risk, verb, object: None })
    }

    fn pair(&self, verbs: List, objects: List, risk: Risk) -> Option<Command<'_>> {
        self.active_verbs(verbs).filter(|verb| self.distance(verb, List::Topics).is_none()).find_map(|verb| {
            let is_near = |object: &&Hit| self.gap(verb, object).is_some_and(|gap| gap <= MAX_OBJECT_GAP);
            let object = self.words.all(objects).filter(|object| object.language == verb.language).find(is_near)?;
            Some(Command { risk, verb, object: Some(object) })
        })
    }

    /// The verbs of a list, less those that are negated, only talked about, or part of a harmless phrase.
    fn active_verbs(&self, list: List) -> impl Iterator<Item = &Hit> {
        let words = &self.words;
        self.words.all(list).filter(move |verb| {
            let is_within = |phrase: &Hit| phrase.span.start <= verb.span.start && verb.span.end <= phrase.span.end;
            let is_negated = self.beside(verb, List::Negation).any(|no| words.gap(no, verb) == Some(0));
            let is_looked_at = self.beside(verb, List::Looks).any(|look| {
                words.opens_clause(look) && words.gap(look, verb).is_some() || words.gap(verb, look).is_some()
            });
            self.is_question || !(words.all(List::Innocent).any(is_within) || is_negated || is_looked_at)
        })
    }

    /// The number of words between a verb and the nearest entry of a list in its clause.
    fn distance(&self, verb: &Hit, list: List) -> Option<usize> {
        self.beside(verb, list).filter_map(|other| self.gap(verb, other)).min()
    }

    /// The matches from `list` in the languages that have this verb.
    fn beside<'a>(&'a self, verb: &'a Hit, list: List) -> impl Iterator<Item = &'a Hit> {
        self.words.all(list).filter(move |other| {
            self.words.all(verb.list).any(|same| same.span == verb.span && same.language == other.language)
        })
    }

    fn gap(&self, one: &Hit, other: &Hit) -> Option<usize> {
        self.words.gap(one, other).or_else(|| self.words.gap(other, one))
    }
}

/// Puts spaces between digits and letters, as in `49kr`, and between the words of `deleteItem`.
fn split_digits_and_camel_case(name: &str) -> String {
    let is_code = !name.trim().contains(' ');
    let mut spaced = String::new();
    for c in name.chars() {
        let is_new_word = spaced.chars().next_back().is_some_and(|last| {
            is_code && last.is_lowercase() && c.is_uppercase()
                || last.is_numeric() && c.is_alphabetic()
                || last.is_alphabetic() && c.is_numeric()
        });
        spaced.extend(is_new_word.then_some(' ').into_iter().chain([c]));
    }
    spaced
}
