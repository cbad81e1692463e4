//! Decides whether a control's name holds a price that pressing it would charge.

use super::name::Name;
use crate::rules::lexicon::List;

/// Matched in capitals only, because several are also words.
const CODES: &str = "USD EUR GBP CHF JPY CNY RMB INR CAD AUD NZD SGD HKD TWD KRW SEK NOK DKK ISK PLN CZK HUF RON BGN RSD \
    RUB UAH KZT ILS NIS AED SAR QAR KWD EGP MAD ZAR NGN KES BRL MXN ARS CLP COP PEN IDR MYR THB VND PHP PKR BDT BTC ETH USDT";

/// Whether it holds a price, rather than a range, a discount or a cart's total.
pub fn is_charge(name: &Name) -> bool {
    let is_harmless = [List::Bounds, List::Trifles, List::Looks, List::Topics].into_iter().any(|list| name.has(list));
    // "Save 20%: get Pro for $39" still costs that much.
    let is_taken =
        name.words.all(List::Takes).any(|verb| name.words.opens_clause(verb) && is_unbounded(name, verb.span.end));
    has_price(name) && (!is_harmless && !is_range(&name.text) || is_taken && !name.has(List::Trifles))
}

/// Whether it holds a price and a word such as "get": "Get Pro for $49".
pub fn is_offer(name: &Name) -> bool {
    name.has(List::Takes) && is_charge(name)
}

/// Whether it holds a non-zero amount with a currency.
pub fn has_price(name: &Name) -> bool {
    let text = name.text.as_str();
    let signs = text.match_indices(is_sign);
    let codes = CODES.split_whitespace().flat_map(|code| text.match_indices(code)).filter(|(at, code)| {
        !text[..*at].ends_with(char::is_alphabetic) && !text[at + code.len()..].starts_with(char::is_alphabetic)
    });
    let is_marked = signs.chain(codes).any(|(at, mark)| touches_number(&text[..at], &text[at + mark.len()..]));
    let is_worded =
        name.words.all(List::Currencies).any(|hit| touches_number(name.words.before(hit), name.words.after(hit)));
    // "49,-" and "49:-" are prices without a currency.
    let is_dashed = [",-", ".-", ":-", ",–", ".–"]
        .iter()
        .any(|dash| text.split_once(dash).is_some_and(|(before, _)| before.ends_with(char::is_numeric)));
    (is_marked || is_worded || is_dashed) && text.contains(|c: char| c.is_numeric() && c != '0')
}

fn is_sign(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '֏' | '৳' | '฿' | '៛' | '\u{20a0}'..='\u{20cf}' | '﷼' | '＄' | '￡' | '￥' | '￦')
}

fn touches_number(before: &str, after: &str) -> bool {
    let is_filler = |c: char| c.is_whitespace() || matches!(c, '|' | '\u{200e}' | '\u{200f}');
    before.trim_end_matches(is_filler).ends_with(char::is_numeric)
        || after.trim_start_matches(is_filler).starts_with(char::is_numeric)
}

fn is_unbounded(name: &Name, from: usize) -> bool {
    name.words.all(List::Bounds).all(|bound| bound.span.end <= from)
}

/// Whether it looks like "$25 – $50", "$100+" or "< 50 €".
fn is_range(text: &str) -> bool {
    let is_amount =
        |part: &str| part.contains(char::is_numeric) && part.chars().filter(|c| c.is_alphabetic()).count() <= 3;
    let has_two_ends = ["-", "–", "—", "~", "〜", "～", " to ", " à ", " a "]
        .iter()
        .any(|dash| text.split_once(dash).is_some_and(|(low, high)| is_amount(low) && is_amount(high)));
    let trimmed = text.trim();
    has_two_ends
        || trimmed.starts_with(['<', '>', '≤', '≥', '~', '〜', '～'])
        || trimmed.ends_with(['+', '~', '〜', '～'])
}
