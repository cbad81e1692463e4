//! Separates text that will be the same on the next run from times, ids and the values of variables.

use crate::page::words::{contains_words, loose};
use crate::rules::lexicon::{List, Words, month};

const MAX_WORDS: usize = 8;
const MAX_CHARACTERS: usize = 60;
/// Words that always mean a time.
const RELATIVE_TIMES: &str = "ago today yesterday tomorrow tonight morning afternoon evening monday tuesday wednesday \
    thursday friday saturday sunday";
/// Words that mean a time only in a line that has a number.
const CALENDAR: &str = "jan january feb february mar march apr april may jun june jul july aug august sep sept \
    september oct october nov november dec december mon tue wed thu fri sat sun am pm utc gmt ms s sec second seconds \
    min minute minutes hour hours day days week weeks month months year years";

fn bare_word(word: &str) -> String {
    loose(word.trim_matches(|character: char| !character.is_alphanumeric()))
}

fn is_in_list(word: &str, list: &str) -> bool {
    let word = bare_word(word);
    list.split(' ').any(|listed| listed == word)
}

fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

fn is_time(word: &str, line_has_digit: bool) -> bool {
    is_in_list(word, RELATIVE_TIMES) || (line_has_digit && is_in_list(word, CALENDAR))
}

fn is_hidden(word: &str) -> bool {
    word.contains("{{") || word.contains("}}") || word.contains("••")
}

/// Whether a name is likely to be the same on the next run. `Chapter 70` is; `Order 48213` and `Inbox (3)` are not.
pub fn is_stable_name(name: &str) -> bool {
    let is_label = |word: &str| word.len() <= 3 && !word.starts_with('(');
    name.split_whitespace().all(|word| !is_time(word, has_digit(name)) && (!has_digit(word) || is_label(word)))
}

/// Whether the text ends in a short number that may be a label, as in `Chapter 70`, or a count, as in `Issues 57`.
pub(super) fn may_be_label(name: &str) -> bool {
    let is_short_number = |word: &str| has_digit(word) && word.len() <= 3 && !word.starts_with(['(', '[']);
    let words: Vec<&str> = name.split_whitespace().collect();
    let follows_word = |pair: &[&str]| pair[0].ends_with(char::is_alphabetic) && is_short_number(pair[1]);
    let labels = words.windows(2).filter(|pair| follows_word(pair)).count();
    labels > 0 && labels == words.iter().filter(|word| has_digit(word)).count()
}

/// Whether the text holds several numbers and little else, as `1-15 of 15` and `10:42` do.
pub(super) fn is_figures(text: &str) -> bool {
    let numbers = text.split(|character: char| !character.is_numeric()).filter(|number| !number.is_empty()).count();
    numbers >= 2 && text.split_whitespace().filter(|word| !has_digit(word)).count() <= numbers + 1
}

/// The longest run of a name's words between its numbers. `snapshots.ts` splits a name in the same way.
pub(super) fn words_of_name(name: &str) -> Option<String> {
    let runs = name.split(char::is_numeric).map(|run| run.trim_matches(|character: char| !character.is_alphabetic()));
    let steady = |run: &str| stable_part(run, &[]).filter(|part| !is_in_list(part, CALENDAR) && !is_month(part));
    runs.filter(|run| contains_words(name, run)).filter_map(steady).rev().max_by_key(|part| part.chars().count())
}

fn is_month(word: &str) -> bool {
    month(&bare_word(word)).is_some()
}

/// The longest run of a line's words that holds no number, time or part of a value in `varying`.
pub(super) fn stable_part(line: &str, varying: &[String]) -> Option<String> {
    let loose_line = loose(line);
    let variable_words: Vec<String> = (varying.iter().map(|value| loose(value)))
        .filter(|value| loose_line.contains(value))
        .flat_map(|value| value.split_whitespace().map(bare_word).collect::<Vec<_>>())
        .filter(|part_of_value| !part_of_value.is_empty())
        .collect();
    let is_from_variable = |word: &str| {
        variable_words.iter().any(|part_of_value| {
            bare_word(word) == *part_of_value || (part_of_value.len() > 2 && loose(word).contains(part_of_value))
        })
    };
    let line_has_digit = has_digit(line);
    let words: Vec<&str> = line.split_whitespace().take(100).collect();
    // A month's name in one language is a plain word in another, so it counts only after a number.
    let months: Vec<&str> =
        words.windows(2).filter(|pair| has_digit(pair[0]) && is_month(pair[1])).map(|pair| pair[1]).collect();
    let varies = |word: &&str| {
        let is_date = is_time(word, line_has_digit) || months.contains(word);
        has_digit(word) || is_date || is_hidden(word) || is_from_variable(word)
    };
    let runs = words.split(varies).map(|run| first_words(run).join(" "));
    let longest = runs.rev().max_by_key(|run| run.chars().count())?;
    // An expectation matches whole words, so the text must not be cut inside one.
    let ends = longest.char_indices().map(|(at, character)| at + character.len_utf8()).take(MAX_CHARACTERS);
    let cuts: Vec<&str> = ends.map(|end| longest[..end].trim_matches(|c: char| ".,:;#×·|-–— ".contains(c))).collect();
    let part = cuts.into_iter().rfind(|cut| contains_words(&longest, cut))?;
    (part.chars().filter(|character| character.is_alphabetic()).count() >= 3).then(|| part.to_owned())
}

/// The first words of a long run, without a short last word such as `and`.
fn first_words<'r, 'w>(run: &'r [&'w str]) -> &'r [&'w str] {
    if run.len() <= MAX_WORDS {
        return run;
    }
    &run[..run[..MAX_WORDS].iter().rposition(|word| word.len() > 3).map_or(MAX_WORDS, |last| last + 1)]
}

/// Whether the line is a labelled total, such as `Order total: $54.00`. The same steps should give the same total.
pub(super) fn is_total(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    if words.len() > 6 || words.iter().filter(|word| has_digit(word)).count() != 1 {
        return false;
    }
    let known = Words::of(line);
    let has_currency = line.contains(['$', '€', '£', '¥', '₹']) || known.has(List::Currencies);
    (has_currency || words.iter().any(|word| has_cents(word)))
        && known.has(List::Totals)
        && !words.iter().any(|word| is_time(word, true) || is_hidden(word))
}

fn has_cents(word: &str) -> bool {
    word.rsplit_once(['.', ',']).is_some_and(|(_, cents)| cents.len() == 2 && cents.parse::<u8>().is_ok())
}

/// For a short line with a small count and no time, such as `Cart (3)`, the line without its digits.
pub(super) fn counter_shape(line: &str) -> Option<String> {
    let numbers: Vec<&str> =
        line.split(|character: char| !character.is_ascii_digit()).filter(|n| !n.is_empty()).collect();
    let words: Vec<&str> = line.split_whitespace().collect();
    let counts = matches!(numbers[..], [number] if number.len() <= 2) || line.contains(" of ") && numbers.len() == 2;
    let is_stable = |word: &&str| !is_time(word, true) && !is_hidden(word) && !is_in_list(word, "id no order ticket");
    (counts && words.len() <= 6 && line.contains(char::is_alphabetic) && words.iter().all(is_stable))
        .then(|| loose(&line.replace(|character: char| character.is_ascii_digit(), "")))
}

/// The parts of a URL's fragment and path that hold no id, the most specific first.
pub(super) fn stable_url_parts(address: &str, varying: &[String]) -> Vec<String> {
    let Ok(url) = url::Url::parse(address) else { return vec![] };
    let is_stable = |part: &str| {
        let is_from_variable = varying.iter().any(|value| !value.is_empty() && loose(part).contains(&loose(value)));
        part.chars().filter(char::is_ascii_digit).count() < 2
            && part.contains(char::is_alphabetic)
            && part.len() <= 40
            && !part.contains(['%', '{', '+', ';'])
            && !is_from_variable
    };
    let fragment = url.fragment().unwrap_or_default();
    let in_path = url.path().rsplit('/').filter(|part| is_stable(part)).map(|part| format!("/{part}"));
    let in_fragment = fragment.rsplit(['/', '?', '&']).filter(|part| is_stable(part)).map(str::to_owned);
    in_fragment.chain(in_path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_ids_and_variables_are_left_out() {
        let varying = ["Ada Lovelace".to_owned()];
        for (line, part) in [
            ("Order RL-482113 is confirmed.", Some("is confirmed")),
            ("Last saved on Friday, Dec 25 at 3:04 PM", Some("Last saved on")),
            ("Welcome back, Ada Lovelace!", Some("Welcome back")),
            ("Signed in as {{USER}}", Some("Signed in as")),
            ("You may go", Some("You may go")),
            ("We use cookies to fill your cart and to track you", Some("We use cookies to fill your cart")),
            (
                "Ihre Benachrichtigungseinstellungen wurden selbstverständlich übernommen",
                Some("Ihre Benachrichtigungseinstellungen wurden"),
            ),
            ("3 minutes ago", None),
            ("Stand: 3. Dezember 2026", Some("Stand")),
        ] {
            assert_eq!(stable_part(line, &varying).as_deref(), part);
        }
    }

    #[test]
    fn a_name_may_hold_a_label_but_no_id_count_or_date() {
        let names = ["Chapter 70", "Order 48213", "Inbox (3)", "Invoice of 3 May"];
        assert_eq!(names.map(is_stable_name), [true, false, false, false]);
    }

    #[test]
    fn a_total_is_known_in_any_language() {
        let lines = ["Zwischensumme: 54,00 €", "Итого: 54,00", "合計 ¥5400", "Total: 12 files", "Tent $54.00"];
        assert_eq!(lines.map(is_total), [true, true, true, false, false]);
    }

    #[test]
    fn an_address_loses_its_ids() {
        assert_eq!(stable_url_parts("https://a.test/orders/7/x9f3/edit?t=1#notes", &[]), ["notes", "/edit", "/orders"]);
    }
}
