//! Separates text that will be the same on the next run from times, ids and the values of variables.

use crate::page::words::{contains_words, loose};

const MOST_WORDS: usize = 8;
const MOST_CHARACTERS: usize = 60;
/// Words that always mean a time.
const RELATIVE_TIMES: &str = "ago today yesterday tomorrow tonight morning afternoon evening monday tuesday wednesday \
    thursday friday saturday sunday";
/// Words that mean a time only in a line that has a number.
const CALENDAR: &str = "jan january feb february mar march apr april may jun june jul july aug august sep sept \
    september oct october nov november dec december mon tue wed thu fri sat sun am pm utc gmt ms s sec second seconds \
    min minute minutes hour hours day days week weeks month months year years";

fn core(word: &str) -> String {
    loose(word.trim_matches(|character: char| !character.is_alphanumeric()))
}

fn is_among(word: &str, list: &str) -> bool {
    let word = core(word);
    list.split(' ').any(|listed| listed == word)
}

fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

fn is_time(word: &str, line_has_digit: bool) -> bool {
    is_among(word, RELATIVE_TIMES) || (line_has_digit && is_among(word, CALENDAR))
}

fn is_hidden(word: &str) -> bool {
    word.contains("{{") || word.contains("}}") || word.contains("••")
}

/// Whether a name is likely to be the same on the next run. `Chapter 70` is; `Order 48213` and `Inbox (3)` are not.
pub fn is_steady_name(name: &str) -> bool {
    let is_label = |word: &str| word.len() <= 3 && !word.starts_with('(');
    name.split_whitespace().all(|word| !is_time(word, has_digit(name)) && (!has_digit(word) || is_label(word)))
}

/// The longest run of a line's words that holds no number, time or part of a value in `varying`.
pub(super) fn steady_part(line: &str, varying: &[String]) -> Option<String> {
    let spoken = loose(line);
    let echoes: Vec<String> = (varying.iter().map(|value| loose(value)))
        .filter(|value| spoken.contains(value))
        .flat_map(|value| value.split_whitespace().map(core).collect::<Vec<_>>())
        .filter(|echo| !echo.is_empty())
        .collect();
    let is_echo =
        |word: &str| echoes.iter().any(|echo| core(word) == *echo || (echo.len() > 2 && loose(word).contains(echo)));
    let line_has_digit = has_digit(line);
    let varies = |word: &&str| has_digit(word) || is_time(word, line_has_digit) || is_hidden(word) || is_echo(word);
    let words: Vec<&str> = line.split_whitespace().take(100).collect();
    let runs = words.split(varies).map(|run| opening(run).join(" "));
    let longest = runs.rev().max_by_key(|run| run.chars().count())?;
    // An expectation matches whole words, so the text must not be cut inside one.
    let ends = longest.char_indices().map(|(at, character)| at + character.len_utf8()).take(MOST_CHARACTERS);
    let cuts: Vec<&str> = ends.map(|end| longest[..end].trim_matches(|c: char| ".,:;#×·|-–— ".contains(c))).collect();
    let part = cuts.into_iter().rfind(|cut| contains_words(&longest, cut))?;
    (part.chars().filter(|character| character.is_alphabetic()).count() >= 3).then(|| part.to_owned())
}

/// The first words of a long run, without a short last word such as `and`.
fn opening<'r, 'w>(run: &'r [&'w str]) -> &'r [&'w str] {
    if run.len() <= MOST_WORDS {
        return run;
    }
    &run[..run[..MOST_WORDS].iter().rposition(|word| word.len() > 3).map_or(MOST_WORDS, |last| last + 1)]
}

/// Whether the line is a labelled total, such as `Order total: $54.00`. The same steps should give the same total.
pub(super) fn is_total(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_money = line.contains(['$', '€', '£', '¥', '₹']) || words.iter().any(|word| has_cents(word));
    words.len() <= 6
        && is_money
        && words.iter().filter(|word| has_digit(word)).count() == 1
        && words.iter().any(|word| is_among(word, "total subtotal"))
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
    let is_steady = |word: &&str| !is_time(word, true) && !is_hidden(word) && !is_among(word, "id no order ticket");
    (counts && words.len() <= 6 && line.contains(char::is_alphabetic) && words.iter().all(is_steady))
        .then(|| loose(&line.replace(|character: char| character.is_ascii_digit(), "")))
}

/// The parts of a URL's fragment and path that hold no id, the most specific first.
pub(super) fn steady_address_parts(address: &str, varying: &[String]) -> Vec<String> {
    let Ok(url) = url::Url::parse(address) else { return vec![] };
    let is_steady = |part: &str| {
        let is_echo = varying.iter().any(|value| !value.is_empty() && loose(part).contains(&loose(value)));
        part.chars().filter(char::is_ascii_digit).count() < 2
            && part.contains(char::is_alphabetic)
            && part.len() <= 40
            && !part.contains(['%', '{', '+', ';'])
            && !is_echo
    };
    let fragment = url.fragment().unwrap_or_default();
    let in_path = url.path().rsplit('/').filter(|part| is_steady(part)).map(|part| format!("/{part}"));
    let in_fragment = fragment.rsplit(['/', '?', '&']).filter(|part| is_steady(part)).map(str::to_owned);
    in_fragment.chain(in_path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_ids_and_echoes_are_left_out() {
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
        ] {
            assert_eq!(steady_part(line, &varying).as_deref(), part);
        }
    }

    #[test]
    fn a_name_may_hold_a_label_but_no_id_count_or_date() {
        let names = ["Chapter 70", "Order 48213", "Inbox (3)", "Invoice of 3 May"];
        assert_eq!(names.map(is_steady_name), [true, false, false, false]);
    }

    #[test]
    fn an_address_loses_its_ids() {
        assert_eq!(
            steady_address_parts("https://a.test/orders/7/x9f3/edit?t=1#notes", &[]),
            ["notes", "/edit", "/orders"]
        );
    }
}
