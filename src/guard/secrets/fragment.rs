//! Finds the end or the middle of a secret's value in text, as in "ending in 7731".

use std::ops::Range;

const MIN_END_LENGTH: usize = 4;
const MIN_LENGTH_WITH_DIGIT: usize = 8;
const MIN_LENGTH_OF_LETTERS: usize = 12;

/// The value's letters and digits in lower case. An email address's host is not secret, so it is left out.
pub(super) fn alphanumerics(value: &str) -> String {
    let own = value.split_once('@').filter(|(_, host)| host.contains('.')).map_or(value, |(own, _)| own);
    own.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The ranges of whole words in `text` that are part of `alphanumerics`, and are unlikely to match by chance.
pub(super) fn find_all(alphanumerics: &str, text: &str) -> Vec<Range<usize>> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let start_of = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    let words: Vec<_> = words.map(|word| start_of(word)..start_of(word) + word.len()).collect();
    let mut found: Vec<Range<usize>> = vec![];
    for (index, first) in words.iter().enumerate() {
        if found.last().is_some_and(|last| first.start < last.end) || text[..first.start].ends_with("{{") {
            continue;
        }
        let (mut part, mut end, mut longest) = (String::new(), first.start, None);
        for word in &words[index..] {
            part.push_str(&text[word.clone()].to_lowercase());
            if word.start > end + 1 || &text[end..word.start] == "\n" || !alphanumerics.contains(&part) {
                break;
            }
            end = word.end;
            if is_significant(alphanumerics, &part, &text[..first.start], &text[end..]) {
                longest = Some(first.start..end);
            }
        }
        found.extend(longest);
    }
    found
}

fn is_significant(alphanumerics: &str, part: &str, before: &str, after: &str) -> bool {
    let (length, has_digit) = (part.chars().count(), part.contains(|c: char| c.is_ascii_digit()));
    let is_masked = ["•", "**", "…", "..."].iter().any(|mask| before.ends_with(mask));
    let is_year = matches!(part.parse(), Ok(1900..2100));
    let is_end =
        alphanumerics.ends_with(part) && length >= MIN_END_LENGTH && !super::matcher::is_in_number(before, after);
    is_end && (is_masked || has_digit && !is_year)
        || length >= if has_digit { MIN_LENGTH_WITH_DIGIT } else { MIN_LENGTH_OF_LETTERS }
}
