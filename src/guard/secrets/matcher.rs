//! Finds a secret's value in text, whether it is unchanged, URL-encoded, reformatted or truncated.

use std::ops::Range;

/// A shorter value counts only as a whole word.
const MIN_SUBSTRING_LENGTH: usize = 4;
/// With case and punctuation ignored, a shorter value would match by chance.
const MIN_LOOSE_LENGTH: usize = 6;
const MAX_GAP: usize = 3;

/// A character, and the byte range that encodes it in the text.
pub(super) type SourceChar = (char, Range<usize>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Coverage {
    Whole,
    /// The start of the value, followed by an ellipsis.
    Clipped,
    /// The start of the value at the end of a line, as in a field with a maximum length.
    Cut,
}

pub(super) struct Matcher {
    chars: Vec<char>,
    /// Ignore case and punctuation. This is off for ordinary words such as `password`, which the page uses too.
    loose: bool,
    /// Match only a whole word or number.
    whole_word_only: bool,
}

impl Matcher {
    pub fn new(value: &str) -> Self {
        let chars: Vec<char> = value.chars().collect();
        Matcher { loose: is_distinctive(&chars), chars, whole_word_only: false }
    }

    /// For a value that was not declared as a secret. The code 127 must not match in 127.0.0.1, nor 1234 in 41234.
    pub fn for_undeclared(value: &str) -> Self {
        let matcher = Matcher::new(value);
        Matcher { whole_word_only: !matcher.loose, ..matcher }
    }

    /// If the value occurs at `start`: the length of the match, and how much of the value it covers.
    pub fn at(&self, text: &[SourceChar], start: usize) -> Option<(usize, Coverage)> {
        let char_at = |index: usize| text.get(index).map(|source_char| source_char.0);
        let (mut end, mut wanted, mut here, mut gap) = (start, 0, start, 0);
        let mut matched = 0;
        while let Some(&next) = self.chars.get(wanted) {
            match char_at(here) {
                Some(found) if found == next || self.loose && found.to_lowercase().eq(next.to_lowercase()) => {
                    (here, wanted, gap) = (here + 1, wanted + 1, 0);
                    (end, matched) = (here, wanted);
                }
                _ if self.loose && !next.is_alphanumeric() => wanted += 1,
                Some(found) if self.loose && !found.is_alphanumeric() && here > start && gap < MAX_GAP => {
                    (here, gap) = (here + 1, gap + 1);
                }
                _ => break,
            }
        }
        if end == start {
            return None;
        }
        let is_word_edge = |index: Option<usize>| !index.and_then(char_at).is_some_and(char::is_alphanumeric);
        let is_whole_word = is_word_edge(start.checked_sub(1)) && is_word_edge(Some(end));
        if self.whole_word_only {
            let side = |range: Range<usize>| range.filter_map(char_at).collect::<String>();
            let is_digits = self.chars.iter().all(|c| !c.is_alphabetic());
            let in_number = is_digits && is_in_number(&side(start.saturating_sub(2)..start), &side(end..end + 2));
            return (wanted == self.chars.len() && is_whole_word && !in_number)
                .then_some((end - start, Coverage::Whole));
        }
        let coverage = match [char_at(end), char_at(end + 1)] {
            _ if wanted == self.chars.len() => {
                (wanted >= MIN_SUBSTRING_LENGTH || is_whole_word).then_some(Coverage::Whole)
            }
            [Some('…'), _] | [Some('.'), Some('.')] => (matched >= MIN_SUBSTRING_LENGTH).then_some(Coverage::Clipped),
            [None | Some('\n'), _] => is_distinctive(&self.chars[..matched]).then_some(Coverage::Cut),
            _ => None,
        };
        Some((end - start, coverage?))
    }
}

/// Whether the digits between these two texts belong to a longer number, date or address.
pub(super) fn is_in_number(before: &str, after: &str) -> bool {
    const JOINS: [char; 4] = ['.', ',', ':', '/'];
    before.strip_suffix(JOINS).is_some_and(|rest| rest.ends_with(char::is_numeric))
        || after.strip_prefix(JOINS).is_some_and(|rest| rest.starts_with(char::is_numeric))
}

pub(super) fn is_distinctive(chars: &[char]) -> bool {
    let length = chars.iter().filter(|c| c.is_alphanumeric()).count();
    length >= 2 * MIN_LOOSE_LENGTH || length >= MIN_LOOSE_LENGTH && !chars.iter().all(|c| c.is_alphabetic())
}

pub(super) fn source_chars(text: &str) -> Vec<SourceChar> {
    text.char_indices().map(|(at, c)| (c, at..at + c.len_utf8())).collect()
}

/// Percent-decodes the text. `percent` is `%`, or `%25` for text that was encoded twice.
pub(super) fn decoded_chars(text: &str, percent: &str) -> Vec<SourceChar> {
    let mut found = vec![];
    let mut at = 0;
    while let Some(plain) = text[at..].chars().next() {
        let (c, length) = escaped_char(&text[at..], percent).unwrap_or((plain, plain.len_utf8()));
        found.push((c, at..at + length));
        at += length;
    }
    found
}

fn escaped_char(text: &str, percent: &str) -> Option<(char, usize)> {
    let hex = |text: &str| u8::from_str_radix(text.get(..2).filter(|pair| !pair.starts_with('+'))?, 16).ok();
    let (mut bytes, mut rest) = (vec![], text);
    while bytes.len() < 4 {
        rest = rest.strip_prefix(percent)?;
        bytes.push(hex(rest)?);
        rest = &rest[2..];
        if let Ok(decoded) = std::str::from_utf8(&bytes) {
            return Some((decoded.chars().next()?, text.len() - rest.len()));
        }
    }
    None
}
