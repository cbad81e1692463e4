//! Recognises passwords and card details, both by the field that they are typed into and in the user's own text.

mod card;
mod list;
mod password;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod words;

use std::ops::Range;

use super::{Action, HIDDEN_TEXT, is_only_placeholders, parse_action};
use crate::page::{Element, Field};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecretKind {
    Password,
    CardNumber,
    CardExpiry,
    CardCode,
}

impl SecretKind {
    /// What the text is, given the name or selector of the field that it is typed into.
    pub fn by_name(text: &str, name: &str) -> Option<SecretKind> {
        let (text, digits) = (text.trim(), text.chars().filter(char::is_ascii_digit).count());
        let is_number = digits >= 12 && list::has(words::CARD_NUMBER, name)
            || card::numbers(text).first() == Some(&(0..text.len())) && !list::has(words::NOT_A_CARD, name);
        match () {
            () if mentions_password(name) => Some(SecretKind::Password),
            () if is_number => Some(SecretKind::CardNumber),
            () if card::is_code(text) && list::has(words::CARD_CODE, name) => Some(SecretKind::CardCode),
            () if card::is_expiry(text) && list::has(words::EXPIRY, name) => Some(SecretKind::CardExpiry),
            () => None,
        }
    }

    /// What the text is, given the field that it is typed into.
    pub fn in_field(text: &str, field: &Element) -> Option<SecretKind> {
        let of_card = || match () {
            () if card::is_expiry(text) || text.len() <= 2 || list::has(words::EXPIRY, &field.name) => {
                SecretKind::CardExpiry
            }
            () if card::is_code(text) && !list::has(words::CARD_NUMBER, &field.name) => SecretKind::CardCode,
            () => SecretKind::CardNumber,
        };
        let by_name = SecretKind::by_name(text, &field.name);
        match field.field {
            Some(Field::Password) => by_name.or(Some(SecretKind::Password)),
            Some(Field::Card) => by_name.or_else(|| Some(of_card())),
            _ => by_name,
        }
    }

    /// What a variable holds, judging by its name: `DB_PASSWORD` is a password, but `password_hint` is not.
    pub fn in_variable(name: &str, value: &str) -> Option<SecretKind> {
        let spaced = name.replace(['_', '-'], " ");
        let last = spaced.split(' ').rfind(|word| word.contains(char::is_alphabetic)).unwrap_or_default();
        let is_password = mentions_password(last) || list::is("pass", last);
        let other = || SecretKind::by_name(value, &spaced).filter(|kind| *kind != SecretKind::Password);
        is_password.then_some(SecretKind::Password).or_else(other)
    }

    /// The first of `PASSWORD`, `PASSWORD_2` and so on that is free.
    pub fn free_name(self, is_taken: &dyn Fn(&str) -> bool) -> String {
        let stem = match self {
            SecretKind::Password => "PASSWORD",
            SecretKind::CardNumber => "CARD_NUMBER",
            SecretKind::CardExpiry => "CARD_EXPIRY",
            SecretKind::CardCode => "CARD_CVC",
        };
        let names = (1..).map(|nth| if nth == 1 { stem.to_owned() } else { format!("{stem}_{nth}") });
        names.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
    }
}

/// Whether a field's name or selector mentions a password or a PIN, allowing for one typo.
pub fn mentions_password(name: &str) -> bool {
    let lower = name.to_lowercase();
    let is_typo = |word: &str| (7..10).contains(&word.len()) && strsim::osa_distance(word, "password") <= 1;
    ["password", "passcode", "passphrase", "passwd", "passwort", "kennwort"].iter().any(|part| lower.contains(part))
        || list::has(words::PASSWORD, name)
        || list::has(words::PIN, name)
        || lower.split(|c: char| !c.is_alphabetic()).any(is_typo)
}

/// Whether a field or a secret of this name is for a password, a card, a token or a key.
pub fn mentions_credential(name: &str) -> bool {
    let lists = [words::CREDENTIAL, words::LOOSE_PASSWORD, words::CARD_NUMBER, words::CARD_CODE, words::EXPIRY];
    mentions_password(name) || lists.iter().any(|list| list::has(list, name))
}

pub fn mentions_card(name: &str) -> bool {
    list::has(words::CARD, name)
}

pub fn mentions_account(name: &str) -> bool {
    list::has(words::ACCOUNT, name)
}

/// Whether a field of this name is a comment, a search box or the like.
pub fn mentions_publishing(name: &str) -> bool {
    list::has(words::PUBLIC, name)
}

/// Whether one word, in answer to a question about a password, could be that password.
pub fn could_be_password(word: &str) -> bool {
    let is_reply =
        list::is(words::NO_VALUE, word) || list::is("yes,yeah,sure,okay,skip,stop,cancel,nein,oui,non", word);
    word.chars().count() >= 3 && !word.contains("{{") && (!is_reply || word.contains(char::is_numeric))
}

/// The passwords and card details written in the text, in order.
pub fn find_secrets(text: &str) -> Vec<(Range<usize>, SecretKind)> {
    let mut found = card::details(text);
    found.extend(password::all(text).into_iter().map(|place| (place, SecretKind::Password)));
    found.retain(|(place, _)| !text[place.clone()].contains("{{") && &text[place.clone()] != HIDDEN_TEXT);
    found.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
    found.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    found
}

/// Replaces each secret written in the text with `{{NAME}}`. `name` chooses the name for a value.
pub fn replace_secrets(text: &str, name: &mut dyn FnMut(&str, SecretKind) -> String) -> String {
    let (mut replaced, mut at) = (String::new(), 0);
    for (place, kind) in find_secrets(text) {
        replaced += &format!("{}{{{{{}}}}}", &text[at..place.start], name(&text[place.clone()], kind));
        at = place.end;
    }
    replaced + &text[at..]
}

/// The text without its secrets, and without the words after "confirm" or "repeat", which may repeat one.
pub fn public_words(text: &str) -> String {
    let rest = replace_secrets(text, &mut |_, _| String::new());
    let all: Vec<&str> = rest.split_whitespace().collect();
    let is_open = |at: &usize| !all[at.saturating_sub(3)..*at].iter().any(|word| list::is(words::REPEAT, word));
    (0..all.len()).filter(is_open).map(|at| all[at]).collect::<Vec<_>>().join(" ")
}

/// An objective or a list of steps with its secrets replaced by placeholders, so that it can be stored.
pub fn without_secrets(text: &str) -> String {
    let mut named: Vec<(String, String)> = vec![];
    let mut name = |value: &str, kind: SecretKind| {
        let known = named.iter().find(|(known, _)| known == value).map(|(_, name)| name.clone());
        let is_taken = |name: &str| named.iter().any(|n| n.1 == name) || text.contains(&format!("{{{{{name}}}}}"));
        let name = known.unwrap_or_else(|| kind.free_name(&is_taken));
        named.push((value.to_owned(), name.clone()));
        name
    };
    let lines = text.split('\n').map(|line| match parse_action(line) {
        Ok(Action::Type { text, into }) if !is_only_placeholders(&text) && text != HIDDEN_TEXT => {
            match SecretKind::by_name(&text, &into.to_string()) {
                Some(kind) => Action::Type { text: format!("{{{{{}}}}}", name(&text, kind)), into }.to_string(),
                None => line.to_owned(),
            }
        }
        _ => line.to_owned(),
    });
    replace_secrets(&lines.collect::<Vec<_>>().join("\n"), &mut name)
}

/// The words before byte `at`, nearest first, as far back as any rule looks.
fn words_before(text: &str, at: usize) -> Vec<&str> {
    text[..at].split_whitespace().rev().take(8).collect()
}
