//! Finds card numbers in a text, with their expiry dates and security codes.

use std::ops::Range;

use super::{SecretKind, list, words, words_before};

/// An unlabelled date within this many bytes after a card number is taken for its expiry.
const NEAR: usize = 40;

pub(super) fn is_code(text: &str) -> bool {
    (3..=4).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_expiry(text: &str) -> bool {
    let Some((month, year)) = text.split_once(['/', '-', '.']) else { return false };
    let (month, year) = (month.trim(), year.trim());
    let is_year = year.len() == 2 || year.len() == 4 && year.starts_with("20");
    month.len() <= 2 && matches!(month.parse(), Ok(1..=12)) && is_year && year.bytes().all(|b| b.is_ascii_digit())
}

pub(super) fn details(text: &str) -> Vec<(Range<usize>, SecretKind)> {
    let (numbers, runs) = (numbers(text), digit_runs(text));
    let has_card = !numbers.is_empty() || text.contains("{{CARD") || list::has(words::CARD_NUMBER, text);
    let mut found: Vec<_> = numbers.iter().map(|place| (place.clone(), SecretKind::CardNumber)).collect();
    for (index, run) in runs.iter().enumerate() {
        if found.iter().any(|(place, _)| place.contains(&run.start)) || is_joined(text[..run.start].chars().rev()) {
            continue;
        }
        let mut before = words_before(text, run.start);
        before.retain(|word| word.contains(char::is_alphanumeric) && !list::is(words::IS, word));
        let lead = |count| before.iter().take(count).rev().copied().collect::<Vec<_>>().join(" ");
        let date = runs.get(index + 1).map(|year| run.start..year.end).filter(|date| is_expiry(&text[date.clone()]));
        if let Some(date) = date.filter(|date| has_card && !is_joined(text[date.end..].chars())) {
            let is_near = numbers.iter().any(|number| (number.end..number.end + NEAR).contains(&run.start));
            // An unlabelled date needs a slash, because `10.50` may be a price.
            if list::has(words::EXPIRY, &lead(3)) || is_near && text[date.clone()].contains('/') {
                found.push((date, SecretKind::CardExpiry));
            }
        } else if is_code(&text[run.clone()]) && !is_joined(text[run.end..].chars()) {
            let ends_lead = |list| list::places(list, &lead(3)).iter().any(|at| lead(3)[at.end..].len() <= 2);
            let is_named = ends_lead(words::CARD_CODE) && (has_card || list::has("cvc*,cvv*", &lead(1)))
                || has_card && ends_lead(words::CODE) && !list::has(words::NOT_A_CARD, &lead(2));
            let follows_date = found.iter().any(|(date, kind)| {
                let gap = text.get(date.end..run.start);
                *kind == SecretKind::CardExpiry && gap.is_some_and(|gap| gap.chars().all(|c| " ,/|;".contains(c)))
            });
            if is_named || follows_date {
                found.push((run.clone(), SecretKind::CardCode));
            }
        }
    }
    found
}

pub(super) fn numbers(text: &str) -> Vec<Range<usize>> {
    let runs = digit_runs(text);
    let are_grouped = |first: &Range<usize>, second: &Range<usize>| {
        first.len() >= 4 && matches!(&text[first.end..second.start], " " | "-" | "." | "\u{a0}" | "–" | " - " | "  ")
    };
    let mut found: Vec<Range<usize>> = vec![];
    for (index, first) in runs.iter().enumerate() {
        // Part of a longer number, such as an IBAN, is not a card number.
        let is_glued = text[..first.start].ends_with(|c: char| c.is_ascii_alphabetic() || "+/=#_".contains(c))
            && !text[..first.start].strip_suffix('=').is_some_and(|name| list::has(words::CARD, last_word(name)));
        let goes_on = index.checked_sub(1).is_some_and(|last| {
            let is_worded = text[..runs[last].start].ends_with(|c: char| c.is_ascii_uppercase());
            are_grouped(&runs[last], first) || is_worded && runs[last].len() == 2 && runs[last].end + 1 == first.start
        });
        if is_glued || goes_on || first.len() < 4 {
            continue;
        }
        let groups = 1 + runs[index..].windows(2).take(4).take_while(|pair| are_grouped(&pair[0], &pair[1])).count();
        let before = words_before(text, first.start);
        let says = |list, count| before.iter().take(count).any(|word| list::has(list, word));
        let is_card = |place: &Range<usize>| {
            let digits: Vec<u32> = text[place.clone()].chars().filter_map(|c| c.to_digit(10)).collect();
            let is_issued = (13..=19).contains(&digits.len()) && matches!(digits[0], 2..=6) && passes_luhn(&digits);
            let label = before.iter().find(|word| !list::is(words::NUMBER, word) && !list::is(words::IS, word));
            let is_other = label.is_some_and(|word| list::has(words::NOT_A_CARD, word)) && !says(words::CARD, 2);
            // A mistyped number is as private as the right one.
            let is_called_one = digits.len() == 16 && says(words::CARD, 3);
            (is_issued || is_called_one)
                && !is_other
                && !text[place.end..].starts_with(|c: char| c.is_ascii_alphabetic())
        };
        found.extend(runs[index..index + groups].iter().map(|last| first.start..last.end).find(is_card));
    }
    found
}

fn last_word(text: &str) -> &str {
    text.split_whitespace().next_back().unwrap_or_default()
}

fn passes_luhn(digits: &[u32]) -> bool {
    let weighed = digits.iter().rev().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    weighed.map(|product| product / 10 + product % 10).sum::<u32>() % 10 == 0
}

/// Whether the characters beside a number, nearest first, make it part of a word, an amount or a longer date.
fn is_joined(mut beside: impl Iterator<Item = char>) -> bool {
    match (beside.next(), beside.next()) {
        (Some('/' | '-' | '.'), Some(next)) => next.is_ascii_digit(),
        (Some(next), _) => next.is_ascii_alphabetic() || "$€£".contains(next),
        _ => false,
    }
}

fn digit_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = vec![];
    for (at, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
        match runs.last_mut().filter(|run| run.end == at) {
            Some(run) => run.end += 1,
            None => runs.push(at..at + 1),
        }
    }
    runs
}
