//! Text helpers: loose comparison, whole-word matching, clipping, quoting, and formatting of counts and durations.

mod boundary;

/// Lower case, with every run of white space as one space and invisible characters left out.
pub fn loose(text: &str) -> String {
    let visible: String = text.chars().filter(|&c| !is_invisible(c)).map(straighten).collect();
    one_line(&visible).to_lowercase()
}

/// As [`loose`], without the `:` or `*` that follows a label.
pub fn loose_name(name: &str) -> String {
    let name = loose(name);
    match name.trim_end_matches([':', '*', ' ']) {
        "" => name,
        trimmed => trimmed.to_owned(),
    }
}

pub fn contains_loosely(text: &str, part: &str) -> bool {
    loose(text).contains(&loose(part))
}

/// As [`contains_loosely`], but never inside a longer word or number. Scripts that have no spaces match anywhere.
pub fn contains_words(text: &str, part: &str) -> bool {
    boundary::any_match(text, part, |found| !found.is_in_number() && !found.is_in_word())
}

/// As [`contains_loosely`], but never inside a longer number.
pub fn contains_whole_numbers(text: &str, part: &str) -> bool {
    boundary::any_match(text, part, |found| !found.is_in_number())
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters on one line, ending in `…` if there were more.
pub fn clip(text: &str, limit: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= limit {
        return line;
    }
    line.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// Clipped and in quotes, with nothing inside that could end the quote or the line, or steer a terminal.
pub fn quoted(text: &str, limit: usize) -> String {
    let visible: String = text.chars().filter(|&c| !is_invisible(c)).collect();
    let line = clip(&visible.replace(char::is_control, " "), limit);
    format!("\"{}\"", line.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A length of time as a person would say it: `340 ms`, `2.5 s`.
pub fn duration(millis: crate::Millis) -> String {
    match (millis, millis % 1000 / 100) {
        (..1000, _) => format!("{millis} ms"),
        (_, 0) => format!("{} s", millis / 1000),
        (_, tenths) => format!("{}.{tenths} s", millis / 1000),
    }
}

/// `1 step`, `12,000 tokens`.
pub fn count(number: u64, thing: &str) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {thing}{}", if number == 1 { "" } else { "s" })
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
}

fn straighten(c: char) -> char {
    match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        other => other,
    }
}

/// A line of a page's text for a model. It starts with `|`, so that it cannot pass for one of ours.
pub fn page_line(text: &str) -> String {
    format!("| {}", one_line(&text.replace('\t', " | ")))
}

/// Formats a time as `2026-03-01 14:05 UTC`, by Howard Hinnant's days-to-civil algorithm.
pub fn utc(at: crate::Millis) -> String {
    let (days, minutes) = (at / 86_400_000 + 719_468, at / 60_000 % 1440);
    let (era, day_of_era) = (days / 146_097, days % 146_097);
    let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let since_march = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
    let months = (5 * since_march + 2) / 153;
    let (day, month) = (since_march - (153 * months + 2) / 5 + 1, (months + 2) % 12 + 1);
    let year = era * 400 + year_of_era + u64::from(month <= 2);
    format!("{year}-{month:02}-{day:02} {:02}:{:02} UTC", minutes / 60, minutes % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_ignores_case_spacing_and_a_required_mark() {
        assert_eq!(loose_name(" Full\u{a0}Name *: "), "full name");
    }

    #[test]
    fn a_name_that_is_only_a_mark_is_kept() {
        assert_eq!(loose_name("*"), "*");
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("山田\n太郎です", 4), "山田 …");
    }

    #[test]
    fn quoting_escapes_quotes_and_leaves_vowel_marks_readable() {
        assert_eq!(quoted("ที่ \"a\"\n", 20), r#""ที่ \"a\"""#);
    }

    #[test]
    fn counts_have_commas_and_plurals() {
        assert_eq!(
            [1, 999, 1234567].map(|number| count(number, "token")),
            ["1 token", "999 tokens", "1,234,567 tokens"]
        );
    }

    #[test]
    fn durations_are_short() {
        assert_eq!([340, 2000, 2540].map(duration), ["340 ms", "2 s", "2.5 s"]);
    }
}
