//! Prepares a hand-written flow file for the YAML parser, so that sentences need no YAML quoting.
//!
//! Characters that YAML would misread inside a sentence are masked: replaced one for one with Unicode noncharacters,
//! and restored in the parsed values. Lines and columns do not move, except after tabs that indent.

use crate::language::quoted_length;

const SYNTAX: [char; 10] = [':', '#', ',', '[', ']', '{', '}', '"', '\'', '\t'];
const FIRST_MASK: u32 = 0xfdd0;
/// Finding a closing quote scans the rest of the line, so quotes past this many on a line are not masked.
const MAX_QUOTES: usize = 100;

/// Decodes UTF-8 or UTF-16 and normalises line ends. The error is the number of the first line that is not text.
pub fn decode(bytes: &[u8]) -> Result<String, usize> {
    // A byte order mark overrides UTF-8. Each malformed sequence becomes U+FFFD.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let malformed = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed);
    match malformed.or_else(|| text.find(|character| character == '\0' || unmasked(character) != character)) {
        Some(at) => Err(text[..at].matches('\n').count() + 1),
        None => Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")),
    }
}

/// Returns the masked text, and for each line how many columns were added by expanding its tabs.
pub(super) fn mask_sentences(text: &str) -> (String, Vec<usize>) {
    let mut scanner = Scanner::default();
    let mut shifts = vec![];
    for line in text.split('\n') {
        let content = line.trim_start_matches([' ', '\t', '\u{a0}']);
        let indent = &line[..line.len() - content.len()];
        // A tab is two columns, so that one more tab lines up under the text after `- `.
        let tabs = indent.matches('\t').count();
        shifts.push(tabs);
        scanner.out.extend(std::iter::repeat_n(' ', indent.chars().count() + tabs));
        scanner.line(content);
        scanner.out.push('\n');
    }
    (scanner.out, shifts)
}

pub(super) fn unmask(text: &str) -> String {
    text.chars().map(unmasked).collect()
}

fn unmasked(character: char) -> char {
    let index = u32::from(character).wrapping_sub(FIRST_MASK) as usize;
    SYNTAX.get(index).copied().unwrap_or(character)
}

fn masked(character: char) -> char {
    let mask = (FIRST_MASK..).zip(SYNTAX).find(|(_, syntax)| *syntax == character);
    mask.and_then(|(mask, _)| char::from_u32(mask)).unwrap_or(character)
}

/// Follows just enough of YAML's syntax to tell a sentence's quotes, colons and brackets from YAML's own.
///
/// The parser cannot do this: it misreads `click "Tab #2"` without an error, and whether `: ` or a quote is syntax
/// depends on brackets and strings that earlier lines left open.
#[derive(Default)]
struct Scanner {
    out: String,
    /// How many `[` and `{` are open.
    brackets: usize,
    /// The quote of a YAML string that an earlier line left open.
    open_quote: Option<char>,
    /// The next character may start a key or a value.
    at_start: bool,
    /// The key on this line, once its colon has been passed.
    key: Option<String>,
    /// How many quotes on this line count towards `MAX_QUOTES`.
    quotes: usize,
}

enum Span {
    Keep(usize),
    Mask(usize),
}

impl Scanner {
    fn line(&mut self, line: &str) {
        (self.at_start, self.key, self.quotes) = (true, None, 0);
        let mut at = 0;
        if let Some(quote) = self.open_quote.take() {
            at = self.string(line, quote);
            self.out.push_str(&line[..at]);
        }
        while let Some(character) = line[at..].chars().next() {
            let (before, rest) = line.split_at(at);
            if self.at_start && character.is_whitespace() {
                self.out.push(' ');
                at += character.len_utf8();
                continue;
            }
            let next_span = self.next_span(before, character, rest);
            match next_span {
                Span::Keep(length) => self.out.push_str(&rest[..length]),
                Span::Mask(length) => self.out.extend(rest[..length].chars().map(masked)),
            }
            let (Span::Keep(length) | Span::Mask(length)) = next_span;
            at += length;
        }
    }

    fn next_span(&mut self, before: &str, character: char, rest: &str) -> Span {
        let single = character.len_utf8();
        let ends_word = rest[single..].chars().next().is_none_or(char::is_whitespace);
        let at_start = std::mem::take(&mut self.at_start);
        let starts_word = at_start || before.ends_with(char::is_whitespace);
        let in_brackets = self.brackets > 0;
        match character {
            '#' if starts_word && !at_start && self.is_number_sign(before, rest) => return Span::Mask(1),
            '#' if starts_word => return Span::Keep(rest.len()),
            '{' if rest.starts_with("{{") => {
                let name = rest[2..].find(['{', '}']).filter(|length| rest[2 + length..].starts_with("}}"));
                if let Some(length) = name {
                    return Span::Mask(length + 4);
                }
            }
            '"' | '\'' if at_start => {
                let length = 1 + self.string(&rest[1..], character);
                let next = rest[length..].trim_start().chars().next();
                if next.is_none_or(|next| matches!(next, '#' | ':') || (in_brackets && matches!(next, ',' | ']' | '}')))
                {
                    return Span::Keep(length);
                }
            }
            _ => {}
        }
        if starts_word && self.quotes < MAX_QUOTES && "\"'“”„‘’".contains(character) {
            self.quotes += 1;
            if let Some(length) = quoted_length(rest, &['.', ',', ';', ']', '}']) {
                return Span::Mask(length);
            }
        }
        match character {
            '-' if at_start && ends_word => self.at_start = true,
            '&' if at_start => {
                self.at_start = true;
                return Span::Keep(rest.find([' ', '\t']).unwrap_or(rest.len()));
            }
            '[' | '{' if at_start => (self.brackets, self.at_start) = (self.brackets + 1, true),
            ']' | '}' if in_brackets => self.brackets -= 1,
            ',' if in_brackets => self.at_start = true,
            ':' if in_brackets => self.at_start = ends_word || before.ends_with('"'),
            ':' if ends_word && self.key.is_some() => return Span::Mask(1),
            ':' if ends_word => (self.key, self.at_start) = (Some(before.trim_start_matches(['-', ' ']).into()), true),
            _ => {}
        }
        Span::Keep(single)
    }

    /// In `click Tab #2` the `#` is part of the name. Reading it as a comment would click something else.
    fn is_number_sign(&self, before: &str, rest: &str) -> bool {
        let is_prose = self.key.as_deref().is_none_or(|key| matches!(key, "do" | "expect" | "name"));
        let after_word = before.strip_suffix(' ').is_some_and(|before| before.ends_with(char::is_alphanumeric));
        is_prose && after_word && rest[1..].starts_with(|next: char| next.is_ascii_digit())
    }

    /// The length of a YAML string up to and including its closing quote, or of the whole line if it stays open.
    fn string(&mut self, inside: &str, quote: char) -> usize {
        let mut characters = inside.char_indices();
        while let Some((at, character)) = characters.next() {
            if (quote == '"' && character == '\\') || (quote == '\'' && inside[at..].starts_with("''")) {
                characters.next();
            } else if character == quote {
                return at + 1;
            }
        }
        self.open_quote = Some(quote);
        inside.len()
    }
}
