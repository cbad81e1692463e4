//! Whether a match lies inside a longer word or number: Unicode's word boundaries, adjusted to how pages are read.

use unicode_segmentation::UnicodeSegmentation;

use super::loose;

/// Replaces the no-break space in `1 500`. Like a space it is one byte long, so offsets stay the same.
const GROUP_SPACE: char = '\u{1}';
/// Unicode's rules look no further than this many characters from a boundary, bar long runs of accents.
const CONTEXT: usize = 6;

pub struct Match<'a> {
    before: &'a str,
    part: &'a str,
    after: &'a str,
}

/// Whether `part` occurs loosely in `text` at a place that `accept` agrees to.
pub fn any_match(text: &str, part: &str, accept: impl Fn(&Match) -> bool) -> bool {
    let part = loose(part);
    let Some(first) = part.chars().next() else { return true };
    let marked = loose(&mark_group_spaces(text));
    let plain = marked.replace(GROUP_SPACE, " ");
    let mut from = 0;
    while let Some(offset) = plain[from..].find(&part) {
        let (start, end) = (from + offset, from + offset + part.len());
        if accept(&Match { before: &marked[..start], part: &marked[start..end], after: &marked[end..] }) {
            return true;
        }
        // Matches may overlap.
        from = start + first.len_utf8();
    }
    false
}

fn mark_group_spaces(text: &str) -> String {
    let is_group_space = |at: usize, space: char| {
        matches!(space, '\u{a0}' | '\u{2009}' | '\u{202f}')
            && text[..at].ends_with(char::is_numeric)
            && text[at + space.len_utf8()..].chars().take(4).take_while(|c| c.is_numeric()).count() == 3
    };
    text.char_indices().map(|(at, c)| if is_group_space(at, c) { GROUP_SPACE } else { c }).collect()
}

impl Match<'_> {
    pub fn is_in_number(&self) -> bool {
        splits_number(self.before, self.part)
            || self.lacks_its_sign()
            || (splits_number(self.part, self.after) && !self.lacks_only_zero_cents())
    }

    pub fn is_in_word(&self) -> bool {
        // A dot is a part of an address or a file name, but elsewhere it may end a sentence.
        let dots_join = self.part.trim_matches('.').contains(['.', '@']);
        splits_word(self.before, self.part, dots_join) || splits_word(self.part, self.after, dots_join)
    }

    /// Whether the match drops a sign or point, as `5` does in `-5`, `-$5` or `.5`. The hyphen in `A-5` is not a sign.
    fn lacks_its_sign(&self) -> bool {
        let lead = self.before.trim_end_matches(is_currency_sign).strip_suffix(['-', '−']);
        let lead = lead.or_else(|| self.before.strip_suffix('.').filter(|lead| !lead.ends_with(['.', ')'])));
        let is_joined = |c: char| (c.is_alphanumeric() && !has_no_spaces(c)) || c == '-';
        self.part.trim_start_matches(is_currency_sign).starts_with(char::is_numeric)
            && lead.is_some_and(|lead| !lead.ends_with(is_joined))
    }

    /// Whether only zero cents follow, so that `54` matches `54.00`.
    fn lacks_only_zero_cents(&self) -> bool {
        let rest = self.after.strip_prefix(['.', ',']).and_then(|rest| rest.strip_prefix("00"));
        self.part.ends_with(char::is_numeric) && rest.is_some_and(|rest| !splits_number("0", rest))
    }
}

fn splits_number(left: &str, right: &str) -> bool {
    let is_separator = |c: char| matches!(c, '.' | ',' | ':' | '\'' | '٫' | '٬' | '．' | GROUP_SPACE);
    let is_han_digit = |c: char| "〇零一二三四五六七八九十百千万萬億亿".contains(c);
    let (mut left, mut right) = (left.chars().rev(), right.chars());
    let (Some(last), Some(next)) = (left.next(), right.next()) else { return false };
    match (last.is_numeric(), next.is_numeric()) {
        (true, true) => true,
        (true, false) if is_separator(next) => right.next().is_some_and(char::is_numeric),
        (true, false) => "万萬億亿".contains(next),
        (false, true) => is_separator(last) && left.next().is_some_and(char::is_numeric),
        (false, false) => is_han_digit(last) && is_han_digit(next),
    }
}

fn splits_word(left: &str, right: &str, dots_join: bool) -> bool {
    let (mut lefts, mut rights) = (left.chars().rev(), right.chars());
    let (Some(last), Some(next)) = (lefts.next(), rights.next()) else { return false };
    // Korean writes its particles and counters straight after a number or a foreign word.
    if has_no_spaces(last) || has_no_spaces(next) || is_hangul(last) != is_hangul(next) {
        return false;
    }
    let is_letter = |c: char| c.is_alphabetic() && !has_no_spaces(c);
    // Unicode breaks `non-refundable` and joins `status:paid`, `l'article` and `Ann's`. Readers do the opposite.
    let joins = |mark: char| matches!(mark, '-' | '‐' | '‑') || (mark == '.' && dots_join);
    match (last, next) {
        ('n', '\'') if rights.clone().next() == Some('t') => !rights.nth(1).is_some_and(is_letter),
        (_, '-' | '‐' | '‑' | '.' | ',' | ';' | ':' | '\'') => {
            joins(next) && is_letter(last) && rights.next().is_some_and(is_letter)
        }
        ('-' | '‐' | '‑' | '.' | ',' | ';' | ':' | '\'', _) => {
            joins(last) && is_letter(next) && lefts.next().is_some_and(is_letter)
        }
        _ => !is_unicode_boundary(left, right),
    }
}

fn is_unicode_boundary(left: &str, right: &str) -> bool {
    let left = &left[left.char_indices().rev().take(CONTEXT).last().map_or(0, |(at, _)| at)..];
    // A variation selector only says how to draw the symbol before it.
    let right = right.trim_start_matches(['\u{fe0e}', '\u{fe0f}']);
    let window: String = left.chars().chain(right.chars().take(CONTEXT)).collect();
    right.is_empty() || window.split_word_bound_indices().any(|(at, _)| at == left.len())
}

/// Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese.
fn has_no_spaces(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'..='\u{312f}' | '\u{31f0}'..='\u{9fff}')
        || matches!(c, '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

fn is_hangul(c: char) -> bool {
    matches!(c, '\u{ac00}'..='\u{d7af}')
}

fn is_currency_sign(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20cf}' | '￥')
}

#[cfg(test)]
mod tests {
    use crate::page::words::{contains_whole_numbers, contains_words};

    #[test]
    fn a_part_of_a_longer_word_or_number_is_no_match() {
        for (text, part) in [
            ("Unpaid", "Paid"),
            ("Joanna, Anna", "Ann"),
            ("Non-refundable", "refundable"),
            ("Ann-Marie", "Ann"),
            ("You can't", "You can"),
            ("jo.ann@example.com", "ann@example.com"),
            ("Неоплачен", "оплачен"),
            ("Rene\u{301}", "Rene"),
            ("미결제", "결제"),
            ("13 items", "3 items"),
            ("Invoice 104", "Invoice 10"),
            ("Invoice 10A", "Invoice 10"),
            ("5.50 1,500 0.5 .5 -5 −5 -$5 5,000 5:30", "5"),
            ("-$5.00", "$5.00"),
            ("1,500", "500"),
            ("1\u{202f}500 €", "500 €"),
            ("Total 5.50", "Total 5."),
            ("合計13件", "3件"),
            ("１３件", "３件"),
            ("十三件", "三件"),
            ("残高-5円", "5円"),
        ] {
            assert!(!contains_words(text, part), "{part} in {text}");
        }
    }

    #[test]
    fn whole_words_match_whatever_stands_around_them() {
        for (text, part) in [
            ("Unpaid, then PAID.", "Paid"),
            ("Status:Paid", "paid"),
            ("Saved.Undo", "Saved."),
            ("Ann’s report", "Ann"),
            ("l'article", "article"),
            ("report.pdf", "report"),
            ("(3 items)", "3 items"),
            ("Total:\n 54.00", "total: 54"),
            ("You have 5.", "5"),
            ("INV-104", "104"),
            ("No.5", "5"),
            ("$5", "5"),
            ("1\u{a0}500 €", "1 500"),
            ("2\t500", "500"),
            ("11 1 1", "1 1"),
            ("✔\u{fe0f} Done", "✔"),
            ("設定を保存しました", "保存"),
            ("ログインページ", "ログイン"),
            ("合計3件", "3"),
            ("PDFを保存", "PDF"),
            ("บันทึกแล้ว", "บันทึก"),
            ("3개", "3"),
            ("anything", ""),
        ] {
            assert!(contains_words(text, part), "{part} in {text}");
        }
    }

    #[test]
    fn numbers_alone_can_be_kept_whole() {
        assert!(contains_whole_numbers("Dashboard", "Dash") && !contains_whole_numbers("Invoice 104", "Invoice 10"));
    }
}
