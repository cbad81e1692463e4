//! Matches the comma-separated word lists of `words` against a text.

use std::ops::Range;

/// Whether the character belongs to a script that has no spaces between words.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ff00}'..='\u{ff65}')
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !is_unspaced(c)
}

/// The length of the longest entry that the text begins with.
pub(super) fn leading(list: &str, text: &str) -> Option<usize> {
    let length_of = |entry: &str| {
        let (stem, mut rest) = (entry.trim_end_matches('*'), text.chars());
        let same = |wanted| rest.next().is_some_and(|found| found.to_lowercase().next() == Some(wanted));
        stem.chars().all(same).then_some(())?;
        let rest = if stem == entry { rest.as_str() } else { rest.as_str().trim_start_matches(is_letter) };
        (stem.ends_with(is_unspaced) || !rest.starts_with(is_letter)).then_some(text.len() - rest.len())
    };
    list.split(',').filter_map(length_of).max()
}

/// The ranges of all matches. Each starts at the start of a word.
pub(super) fn places(list: &str, text: &str) -> Vec<Range<usize>> {
    let starts = text
        .char_indices()
        .filter(|(at, c)| is_unspaced(*c) || c.is_alphanumeric() && !text[..*at].ends_with(is_letter));
    starts.filter_map(|(at, _)| Some(at..at + leading(list, &text[at..])?)).collect()
}

pub(super) fn has(list: &str, text: &str) -> bool {
    !places(list, text).is_empty()
}

/// Whether the word, less the punctuation around it, is an entry.
pub(super) fn is(list: &str, word: &str) -> bool {
    let bare = Some(word.trim_matches(|c: char| !c.is_alphanumeric())).filter(|bare| !bare.is_empty()).unwrap_or(word);
    leading(list, bare) == Some(bare.len())
}
