//! Splits a sentence into words and quoted text, and matches keywords in the result.

use super::{MAX_SENTENCE, Parsed, SentenceError, malformed};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Quoted(String),
    /// A double quote that opens and never closes, with all that follows it.
    Unclosed,
}

/// Words that describe something or join two tasks. Unquoted text that has one is free-form, not a name.
const TASK_WORDS: &str = "the a an my your our its their his her me it them this that these those and then or but if \
    whether when until unless while which whose where who what how whatever whichever with without for from of by \
    every each any some something anything anywhere random is are was were has have shows says looks contains should \
    appears twice again times after before below above under beside inside cheapest best newest oldest latest lowest \
    highest largest smallest biggest nearest closest earliest fastest shortest longest most least";
const MAX_BARE_WORDS: usize = 5;
/// More than any plain sentence has. The rest becomes one token, which limits the work on a long sentence.
const MAX_TOKENS: usize = 48;

impl Token<'_> {
    pub(super) fn word(&self) -> Option<&str> {
        match self {
            Token::Word(word) => Some(word),
            _ => None,
        }
    }

    /// Whether it is one of these keywords, which `|` separates.
    pub(super) fn is(&self, keywords: &str) -> bool {
        self.word().is_some_and(|word| keywords.split('|').any(|keyword| keyword.eq_ignore_ascii_case(word)))
    }

    pub(super) fn is_capitalised(&self) -> bool {
        self.word().is_some_and(|word| !word.starts_with(char::is_lowercase))
    }
}

pub(super) fn tokens(sentence: &str) -> Parsed<Vec<Token<'_>>> {
    if sentence.chars().nth(MAX_SENTENCE).is_some() {
        return malformed(format!("the sentence is over {MAX_SENTENCE} characters long; split it into several steps"));
    }
    let (mut found, mut rest) = (vec![], without_full_stop(sentence.trim()));
    while !rest.is_empty() {
        let length = if found.len() == MAX_TOKENS {
            found.push(Token::Word(rest));
            rest.len()
        } else if let Some(length) = quoted_length(rest, &[',', ';', '.']) {
            found.push(Token::Quoted(unquote(&rest[..length])));
            length
        } else if rest.starts_with(['"', '“', '„']) {
            found.push(Token::Unclosed);
            rest.len()
        } else {
            let length = rest.find(char::is_whitespace).unwrap_or(rest.len());
            found.push(Token::Word(&rest[..length]));
            length
        };
        rest = rest[length..].trim_start();
    }
    Ok(found)
}

fn without_full_stop(sentence: &str) -> &str {
    // The final dot matters in `More...`, `press .` and `press Control+.`.
    sentence.strip_suffix('.').filter(|rest| !rest.ends_with(['.', ' ', '+'])).unwrap_or(sentence)
}

/// The length in bytes of the quoted text that `text` starts with, including its quotes.
///
/// A quote closes only at the end of a word, which `marks` may follow. So an apostrophe does not close one, and neither
/// do the quotes in `//a[@id="x"]`.
pub(crate) fn quoted_length(text: &str, marks: &[char]) -> Option<usize> {
    let opener = text.chars().next()?;
    let (closers, fallbacks): (&[char], &[char]) = match opener {
        '"' => (&['"'], &['”']),
        '“' | '”' => (&['”'], &['"', '“']),
        '„' => (&['“', '”'], &['"']),
        '\'' => (&['\''], &['’']),
        '‘' | '’' => (&['’'], &['\'']),
        _ => return None,
    };
    let ends_word = |rest: &str| rest.trim_start_matches(marks).chars().next().is_none_or(char::is_whitespace);
    [closers, fallbacks].into_iter().find_map(|closers| {
        let mut characters = text.char_indices().skip(1);
        while let Some((at, character)) = characters.next() {
            let end = at + character.len_utf8();
            if character == '\\' && opener == '"' {
                characters.next();
            } else if closers.contains(&character) && ends_word(&text[end..]) {
                return Some(end);
            }
        }
        None
    })
}

/// Only straight double quotes have escapes, and a backslash that starts none stands for itself.
fn unquote(quoted: &str) -> String {
    let mut inner = quoted.chars();
    let opener = inner.next();
    inner.next_back();
    let mut rest = inner.as_str();
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\').filter(|_| opener == Some('"')) {
        let (character, length) = match escape.chars().next() {
            Some(same @ ('"' | '\\')) => (same, 1),
            Some('n') => ('\n', 1),
            Some('t') => ('\t', 1),
            Some('u') => code_point(escape).map_or(('\\', 0), |character| (character, 5)),
            _ => ('\\', 0),
        };
        text.push_str(plain);
        text.push(character);
        rest = &escape[length..];
    }
    text + rest
}

fn code_point(escape: &str) -> Option<char> {
    let digits = escape.get(1..5).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

/// What follows these keywords, if the tokens start with them. Spaces separate keywords, and `|` their spellings.
pub(super) fn after<'t, 'a>(tokens: &'t [Token<'a>], keywords: &str) -> Option<&'t [Token<'a>]> {
    keywords.split(' ').try_fold(tokens, |rest, keyword| Some(rest.split_first().filter(|(t, _)| t.is(keyword))?.1))
}

/// As [`after`], from the end.
pub(super) fn before<'t, 'a>(tokens: &'t [Token<'a>], keywords: &str) -> Option<&'t [Token<'a>]> {
    keywords.rsplit(' ').try_fold(tokens, |rest, keyword| Some(rest.split_last().filter(|(t, _)| t.is(keyword))?.1))
}

/// Splits at the keywords and parses both sides. If more than one split parses, the sentence is free-form.
pub(super) fn around<T>(tokens: &[Token], keywords: &str, read: impl Fn(&[Token], &[Token]) -> Parsed<T>) -> Parsed<T> {
    let cuts = (0..tokens.len()).filter_map(|at| Some((&tokens[..at], after(&tokens[at..], keywords)?)));
    let mut readings = cuts.map(|(left, right)| read(left, right));
    let mut meant = || readings.find(|reading| !matches!(reading, Err(SentenceError::FreeForm)));
    match (meant(), meant()) {
        (Some(only), None) => only,
        _ => Err(SentenceError::FreeForm),
    }
}

/// Quoted text, or a few bare words that can only be a name or a value.
pub(super) fn text(tokens: &[Token]) -> Parsed<String> {
    if let [Token::Quoted(text)] = tokens {
        return Ok(text.clone());
    }
    let words: Option<Vec<&str>> = tokens.iter().take(MAX_BARE_WORDS + 1).map(Token::word).collect();
    let words = words.filter(|words| (1..=MAX_BARE_WORDS).contains(&words.len())).ok_or(SentenceError::FreeForm)?;
    // A capital A is a name, as in `Plan A`.
    let describes = |word: &&str| *word != "A" && TASK_WORDS.split(' ').any(|task| task.eq_ignore_ascii_case(word));
    let breaks_off = |word: &&str| word.ends_with([',', ';', '"', '”']);
    let runs_on = words[..words.len() - 1].iter().any(|word| word.ends_with('.'));
    if runs_on || words.iter().any(|word| describes(word) || breaks_off(word)) {
        return Err(SentenceError::FreeForm);
    }
    Ok(words.join(" "))
}

/// Like [`text`], but empty text is an error.
pub(super) fn non_empty_text(tokens: &[Token], what: &str) -> Parsed<String> {
    match text(tokens) {
        Ok(text) if !text.trim().is_empty() => Ok(text),
        Err(error) if !tokens.is_empty() => Err(error),
        _ => malformed(format!("{what} is missing; write it in quotes")),
    }
}

pub(super) fn unclosed<T>() -> Parsed<T> {
    malformed(r#"a quote is not closed; add the closing ", and write \" or \\ for a quote or backslash inside it"#)
}
