//! Finds passwords in the user's text. The less a value looks like a password, the clearer its context must be.

use std::ops::Range;

use super::list::{self, is_unspaced};
use super::{words, words_before};
use crate::rules::lexicon::{List, Words};

const QUOTES: [(char, &str); 9] = [
    ('"', "\""),
    ('\'', "'"),
    ('`', "`"),
    ('“', "”“"),
    ('„', "“”"),
    ('‘', "’"),
    ('«', "»"),
    ('「', "」"),
    ('『', "』"),
];
const MAX_QUOTED_LENGTH: usize = 200;

/// A candidate password: one word, or quoted text.
struct Value<'a> {
    text: &'a str,
    place: Range<usize>,
    is_quoted: bool,
}

impl Value<'_> {
    /// Whether it has a digit or symbol that ordinary words and names lack.
    fn looks_like_password(&self) -> bool {
        let text = self.text;
        let has_sign = text.trim_end_matches(['!', '?']).contains(|c| "!#$%&*+=?@^_~".contains(c));
        let looks_like_password =
            text.contains(|c: char| c.is_ascii_digit()) || has_sign || text.matches('-').count() >= 2;
        looks_like_password
            && text.chars().count() >= 4
            && !self.is_address()
            && !list::is("oauth2,auth0,office365", text)
    }

    fn is_address(&self) -> bool {
        let is_mail = self
            .text
            .split_once('@')
            .and_then(|(_, host)| host.rsplit_once('.'))
            .is_some_and(|(_, end)| (2..=7).contains(&end.len()) && end.chars().all(|c| c.is_ascii_lowercase()));
        is_mail || self.text.contains("://") || self.text.starts_with(['/', '('])
    }

    fn could_be_password(&self) -> bool {
        self.is_quoted || self.looks_like_password() || !list::is(words::NO_VALUE, self.text) && !self.is_address()
    }
}

pub(super) fn all(text: &str) -> Vec<Range<usize>> {
    let mut found = vec![];
    for list in [words::PASSWORD, words::LOOSE_PASSWORD, words::PIN] {
        for word in list::places(list, text) {
            // The keyword may be part of a URL or a value, as in `/password/42` and `password123`.
            let is_within = text[..word.start].ends_with(['{', '.']) || text[word.end..].starts_with(char::is_numeric);
            let is_labelled = text[word.end..].trim_start().starts_with([':', '=']);
            let is_meant = |value: &Value| match list {
                words::LOOSE_PASSWORD => is_labelled || signs_in(text, word.start) && value.looks_like_password(),
                words::PIN => {
                    let is_verb = &text[word.clone()] != "PIN" && clause_before(text, word.start).is_empty();
                    value.text.bytes().all(|byte| byte.is_ascii_digit()) && (is_labelled || !is_verb)
                }
                _ => true,
            };
            if !is_within {
                found.extend(old_and_new(text, &word).into_iter().flatten());
                let value = after(text, &word).or_else(|| before(text, &word));
                found.extend(value.filter(is_meant).map(|value| value.place));
            }
        }
    }
    for word in text.split_whitespace() {
        let at = word.as_ptr() as usize - text.as_ptr() as usize;
        found.extend(in_address(word, at).or_else(|| beside_user(text, at)));
    }
    found
}

fn value_at(text: &str, at: usize) -> Option<Value<'_>> {
    let rest = &text[at..];
    let first = rest.chars().next()?;
    if let Some((_, closers)) = QUOTES.iter().find(|(opener, _)| *opener == first) {
        let start = at + first.len_utf8();
        let closes = |(end, c): &(usize, char)| {
            let next = &text[start + end + c.len_utf8()..];
            closers.contains(*c) && !next.starts_with(|next: char| next.is_ascii_alphanumeric())
        };
        let (length, _) = text[start..].char_indices().take(MAX_QUOTED_LENGTH).find(closes)?;
        let quoted = &text[start..start + length];
        let start = start + quoted.len() - quoted.trim_start().len();
        let value = Value { text: quoted.trim(), place: start..start + quoted.trim().len(), is_quoted: true };
        return (!value.text.is_empty()).then_some(value);
    }
    // Korean joins its particles to a Latin word.
    let ends = |c: char| c.is_whitespace() || is_unspaced(c) || first.is_ascii() && ('가'..='힣').contains(&c);
    let mut word = &rest[..rest.find(ends).unwrap_or(rest.len())];
    if list::leading(words::REQUEST, text).is_some() {
        word = word.strip_suffix('?').unwrap_or(word);
    }
    loop {
        let is_unopened =
            |closer: char, opener: char| word.ends_with(closer) && !word[..word.len() - 1].contains(opener);
        let is_closer = is_unopened(')', '(') || is_unopened('"', '"') || is_unopened('\'', '\'');
        match word.strip_suffix(|c| is_closer || ".,;:…،।".contains(c)) {
            Some(shorter) => word = shorter,
            None => break,
        }
    }
    word.contains(char::is_alphanumeric).then_some(Value { text: word, place: at..at + word.len(), is_quoted: false })
}

/// The value after the keyword: `password hunter2`, `Passwort ist "geheim"`, `the password of Bob is hunter2`.
fn after<'a>(text: &'a str, word: &Range<usize>) -> Option<Value<'a>> {
    let clause = clause_before(text, word.start);
    let says = |list| clause.iter().any(|word| list::is(list, word));
    let changes = says(words::CHANGE) || clause.first().is_some_and(|word| list::is("new", word));
    let mut rest = &text[word.end..];
    if text[..word.start].ends_with(['"', '“', '\'']) {
        rest = rest.trim_start_matches(['"', '”', '\'']);
    }
    let skip = |list, rest: &'a str| {
        let (link, after) = rest.trim_start().split_at(list::leading(list, rest.trim_start())?);
        (link.ends_with(is_unspaced) || after.starts_with([' ', ':', '\n'])).then_some(after)
    };
    let sign = |rest: &'a str| {
        let signs = [":", "：", "=>", "=", "->", "→", "- ", "– ", "— "];
        signs.iter().find_map(|sign| rest.trim_start().strip_prefix(sign))
    };
    let link = |rest| skip(words::IS, rest).or_else(|| skip(words::TO, rest).filter(|_| changes));
    let field = skip("field,box", rest);
    rest = field.unwrap_or(rest);
    let owner = skip(words::OF, rest).and_then(|owner| {
        let ends = owner.match_indices([' ', ':']).skip(1).take(3);
        ends.map(|(at, _)| &owner[at..]).find(|rest| sign(rest).or_else(|| link(rest)).is_some())
    });
    rest = owner.unwrap_or(rest);
    let linked = link(rest).or_else(|| skip("with", rest).filter(|_| says(words::ENTER)));
    let signed = sign(linked.unwrap_or(rest));
    rest = signed.or(linked).unwrap_or(rest);
    let is_bare = signed.is_none() && linked.is_none();
    if is_bare
        && (field.is_some() || !rest.starts_with([' ', '\u{a0}', '「']) && !text[word.clone()].ends_with(is_unspaced))
    {
        return None;
    }
    let value = value_at(text, text.len() - rest.trim_start().len()).filter(Value::could_be_password)?;
    if value.is_quoted || value.looks_like_password() {
        return Some(value);
    }
    let next = &text[value.place.end..];
    let ends_clause = next
        .split(' ')
        .nth(1)
        .filter(|_| next.starts_with(' '))
        .is_none_or(|word| [words::AND, words::THEN].iter().any(|list| list::is(list, word)));
    let lead =
        clause.iter().find(|word| !list::is(words::ARTICLE, word) && !word.ends_with("'s") && !word.ends_with("’s"));
    let is_given = lead.is_some_and(|word| list::is(words::WITH, word) || list::is(words::AND, word));
    let follows_user = clause.get(1).is_some_and(|word| list::is(words::AS, word) || list::is(words::ACCOUNT, word));
    let is_stated = match (signed, linked) {
        (Some(_), _) => ends_clause || lead.is_none() || is_given || follows_user,
        (_, Some(_)) => ends_clause && (lead.is_none() || is_given || changes || follows_user),
        _ => ends_clause && (is_given || lead.is_none() || follows_user) && signs_in(text, word.start),
    };
    (is_stated && !says(words::CHECK) && value.text.chars().count() >= 3).then_some(value)
}

/// Both values in `change the password from hunter2 to hunter3`.
fn old_and_new(text: &str, word: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let value_after = |list, at: usize| {
        let rest = text[at..].trim_start_matches([' ', '"', '\'', '”']);
        let rest = rest[list::leading(list, rest)?..].strip_prefix(' ')?;
        value_at(text, text.len() - rest.len()).filter(|value| value.is_quoted || value.looks_like_password())
    };
    let changes = clause_before(text, word.start).iter().any(|word| list::is(words::CHANGE, word));
    let old = value_after(words::FROM, word.end).filter(|_| changes)?.place;
    Some([old.clone(), value_after(words::TO, old.end)?.place])
}

/// The value before the keyword: `enter hunter2 as the password`, `type "x" into the password field`.
fn before<'a>(text: &'a str, word: &Range<usize>) -> Option<Value<'a>> {
    let earlier = words_before(text, word.start);
    let is_filler = |word: &str| list::is(words::ARTICLE, word) || !word.contains(char::is_alphanumeric);
    let mut earlier = earlier.into_iter().skip_while(|word| is_filler(word));
    let link = earlier.next().filter(|link| list::is(words::AS, link) || list::is(words::INTO, link))?;
    let end = text[..link.as_ptr() as usize - text.as_ptr() as usize].trim_end().len();
    let values = earlier.filter_map(|word| value_at(text, word.as_ptr() as usize - text.as_ptr() as usize));
    let value = values
        .filter(|value| text[value.place.end.min(end)..end].chars().count() == usize::from(value.is_quoted))
        .last()?;
    let verb = words_before(text, value.place.start).into_iter().find(|word| word.contains(char::is_alphanumeric));
    let is_entered = verb.is_some_and(|verb| list::is(words::ENTER, verb));
    let is_sure = list::is("as,als,comme,como,into", link) && (value.is_quoted || value.looks_like_password());
    (value.place.end <= end && value.could_be_password() && (is_entered || is_sure)).then_some(value)
}

/// The password in `https://ada:hunter2@host`.
fn in_address(word: &str, at: usize) -> Option<Range<usize>> {
    let start = word.find("://")? + 3;
    let (user, password) = word[start..].split('/').next()?.rsplit_once('@')?.0.split_once(':')?;
    let start = at + start + user.len() + 1;
    (!password.is_empty()).then_some(start..start + password.len())
}

/// The password after a user name: `as ada:hunter2`, `with ada / hunter2`, `as ada with hunter2`.
fn beside_user(text: &str, at: usize) -> Option<Range<usize>> {
    let earlier = words_before(text, at);
    let is = |nth: usize, list| earlier.get(nth).is_some_and(|word| list::is(list, word));
    let gives = |nth| is(nth, words::WITH) || is(nth, words::AS) || is(nth, "login,account,in") || is(nth, words::IS);
    let is_second = earlier.first() == Some(&"/") && gives(2)
        || is(0, words::WITH) && is(2, words::AS)
        || is(0, words::AND) && is(2, words::WITH) && earlier[1].contains('@');
    let value = value_at(text, at).filter(|_| is_second || gives(0))?;
    let place = match value.text.split_once(':').or_else(|| value.text.split_once('/')) {
        Some((user, password)) if gives(0) && !value.text.contains("://") && !user.is_empty() => {
            let place = value.place.end - password.len()..value.place.end;
            let second = Value { text: password, place, is_quoted: false };
            let is_host = user == "localhost"
                || user.contains('.') && !user.contains('@') && !second.looks_like_password()
                || user.contains('.') && !user.contains('@') && password.starts_with(char::is_numeric);
            let by_colon =
                value.text[user.len()..].starts_with(':') && second.could_be_password() && password.len() >= 3;
            let is_pair =
                user.contains(char::is_alphabetic) && (by_colon || second.looks_like_password() || user == password);
            (is_pair && !is_host && !user.contains(' ') && !list::is(words::PASSWORD, user)).then_some(second.place)
        }
        _ => (is_second && (value.looks_like_password() || earlier[0] == "/" && value.could_be_password()))
            .then_some(value.place),
    };
    place.filter(|_| signs_in(text, at))
}

/// The words of the clause so far, nearest first.
fn clause_before(text: &str, at: usize) -> Vec<&str> {
    let line = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let earlier = words_before(&text[line..], at - line).into_iter();
    earlier.take_while(|word| !word.ends_with(['.', ',', ';', '!', '?', '('])).collect()
}

/// Whether the words around byte `at` mention signing in. A word for password does not count.
fn signs_in(text: &str, at: usize) -> bool {
    let mut around = words_before(text, at);
    around.reverse();
    around.extend(text[at..].split_whitespace().take(5));
    let around = around.join(" ");
    let known = Words::of(&around);
    list::has(words::SIGN_IN, &around)
        || known.all(List::SignIn).any(|hit| !list::has(words::PASSWORD, known.text(hit)))
}
