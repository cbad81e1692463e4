//! Decides whether a field holds what was typed. Reformatting is accepted; lost characters or another value are not.

mod amount;
mod date;
pub mod entry;
pub mod intake;
mod locale;
mod phone;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

pub use locale::Locale;

use crate::page::words::loose;
use amount::Amount;

/// Characters that input masks add and remove.
const SEPARATORS: &str = " -–/().,:_+#";

/// Whether `held` is the value `typed`. `before` is the old content, which typing should have replaced.
pub fn holds(held: &str, typed: &str, before: &str, locale: &Locale) -> bool {
    let (held, typed, before) = (normalise(held), normalise(typed), normalise(before));
    if held == typed {
        return true;
    }
    if typed.is_empty() {
        return is_blank(&held);
    }
    if phone::is_same(&held, &typed) {
        return true;
    }
    if let Some(is_same) = date::compare(&held, &typed, locale) {
        return is_same;
    }
    if old_content_remains(&held, &typed, &before) {
        return false;
    }
    amount::compare(&held, &typed, locale).unwrap_or_else(|| is_same_text(&held, &typed))
}

/// Whether an editor holds this code and no more. Indents are not compared, since the page's text does not keep them.
pub fn holds_code(held: &str, typed: &str) -> bool {
    /// An editor draws at least this many characters of a text that is too long to draw whole.
    const LEAST_DRAWN: usize = 100;
    let [held, typed] = [held, typed].map(|text| loose(text).replace(' ', ""));
    held == typed || held.len() >= LEAST_DRAWN && typed.contains(&held)
}

/// Whether the field is empty apart from an input mask's template: `(___) ___-____`, `$0.00`.
pub fn is_blank(held: &str) -> bool {
    held.chars().all(|c| c.is_whitespace() || SEPARATORS.contains(c) || is_currency_sign(c))
        || Amount::parse(&normalise(held)).is_some_and(|amount| amount.is_zero())
}

/// Like `loose`, and also maps other scripts' digits and number signs to ASCII.
fn normalise(text: &str) -> String {
    const ZEROS: [char; 7] = ['٠', '۰', '०', '০', '๐', '၀', '０'];
    let ascii = |c: char| {
        let digit = ZEROS.iter().find_map(|&zero| char::from_digit((c as u32).checked_sub(zero as u32)?, 10));
        digit.unwrap_or(match c {
            '−' | '－' => '-',
            '٫' | '．' => '.',
            '٬' | '，' => ',',
            other => other,
        })
    };
    loose(text).chars().map(ascii).collect()
}

fn is_currency_sign(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20cf}' | '￥' | '円' | '元' | '원')
}

fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

fn pieces(text: &str) -> Vec<&str> {
    text.split(|c| SEPARATORS.contains(c)).filter(|piece| !piece.is_empty()).collect()
}

/// Whether the typed text was added to the old content instead of replacing it. A unit or mask is not content.
fn old_content_remains(held: &str, typed: &str, before: &str) -> bool {
    let [held, typed, old] = [held, typed, before].map(|text| pieces(text).concat());
    let is_outline = before.contains('_') || before.ends_with(['-', '/']) || is_blank(before);
    !is_outline && old.chars().count() > 2 && [format!("{old}{typed}"), format!("{typed}{old}")].contains(&held)
}

/// Whether `held` has the typed letters and digits, perhaps regrouped or with whole words around them.
fn is_same_text(held: &str, typed: &str) -> bool {
    let (held_pieces, typed_pieces) = (pieces(held), pieces(typed));
    let sought = typed_pieces.concat();
    // In a code the separators are only layout. In words and addresses they carry meaning.
    let is_code = typed.contains(|c: char| c.is_ascii_digit()) && !typed.contains('@');
    let is_number = sought.bytes().all(|byte| byte.is_ascii_digit());
    if sought.is_empty() || (is_number && digits(held) != sought) || (typed.contains("++") && !held.contains("++")) {
        return false;
    }
    let starts_here = |start: &usize| {
        let mut rest = sought.as_str();
        for (count, piece) in held_pieces[*start..].iter().enumerate() {
            let is_mark = |c: char| !c.is_alphanumeric();
            // A prompt or a currency sign may touch the text.
            let piece =
                if count == 0 && !rest.starts_with(is_mark) { piece.trim_start_matches(is_mark) } else { piece };
            if piece.strip_prefix(rest).is_some_and(|tail| !tail.starts_with(char::is_alphanumeric)) {
                return is_code || count + 1 >= typed_pieces.len();
            }
            match rest.strip_prefix(piece) {
                Some(shorter) if count > 0 || !piece.is_empty() => rest = shorter,
                _ => return false,
            }
        }
        false
    };
    (0..held_pieces.len()).any(|start| starts_here(&start)) && held_pieces.concat() != sought.repeat(2)
}
