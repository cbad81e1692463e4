//! Compares numbers in any notation, with their sign, currency or unit. Digits are compared as text, to avoid rounding.

use super::{Locale, is_currency_sign};

pub struct Amount<'a> {
    negative: bool,
    /// Its digits and separators.
    number: &'a str,
    prefix: &'a str,
    suffix: &'a str,
}

/// The whole part without leading zeros, and the fraction without trailing ones.
type Decimal = (String, String);

/// Whether the two are the same amount. None unless both are amounts.
pub fn compare(held: &str, typed: &str, locale: &Locale) -> Option<bool> {
    let (held, typed) = (Amount::parse(held)?, Amount::parse(typed)?);
    let (held_unit, typed_unit) = (held.unit(), typed.unit());
    // `01234` and `A12` are codes, so their zeros and letters matter.
    let is_padded = typed.number.len() > 2 && typed.number.starts_with('0') && !typed.number.contains(['.', ',']);
    let drops_letters = !typed_unit.is_empty() && held_unit != typed_unit && !typed.is_money();
    if is_padded || drops_letters {
        return None;
    }
    let is_other_currency = held.currency().zip(typed.currency()).is_some_and(|(one, other)| one != other);
    let is_other_scale = held_unit == "k" && typed_unit != "k";
    if is_other_currency || is_other_scale || (held.negative != typed.negative && !held.is_zero()) {
        return Some(false);
    }
    let page_mark = held.decimal_mark().or(locale.decimal_mark);
    // In `1,500` and `1.500` the separator may group thousands or begin a fraction.
    let held_marks = match locale.decimal_mark {
        Some(mark) if held.decimal_mark().is_none() && !held.is_money() => vec![mark],
        _ => vec!['.', ','],
    };
    let typed_marks = match (typed.decimal_mark(), page_mark) {
        (Some(mark), _) => vec![mark],
        (None, Some(',')) if typed.number.contains('.') => vec![','],
        (None, _) if locale.decimal_mark == Some(',') && !held.is_money() => vec![',', '.'],
        (None, _) => vec!['.'],
    };
    let mut held_values = held_marks.into_iter().filter_map(|mark| held.read(mark));
    Some(held_values.any(|value| typed_marks.iter().any(|&mark| typed.read(mark).as_ref() == Some(&value))))
}

impl<'a> Amount<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let first = text.find(|c: char| c.is_ascii_digit())?;
        let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
        // `.5` has no whole part, but `Rs.5` has.
        let opens_with_mark = text[..first].strip_suffix(['.', ',']).is_some_and(|p| !p.ends_with(char::is_alphabetic));
        let start = first - usize::from(opens_with_mark);
        let (prefix, number, suffix) = (&text[..start], &text[start..end], &text[end..]);
        let has_minus = prefix.starts_with('-')
            || prefix.trim_end().strip_suffix('-').is_some_and(|lead| !lead.ends_with(char::is_alphabetic));
        let in_brackets = prefix.contains('(') && suffix.contains(')') && number.contains(['.', ',']);
        let amount = Amount { negative: has_minus || in_brackets, number, prefix, suffix };
        let is_number = amount.read('.').or_else(|| amount.read(',')).is_some();
        (is_number && amount.unit().chars().count() <= 12 && !text.contains('@')).then_some(amount)
    }

    pub fn is_zero(&self) -> bool {
        !self.number.contains(|c| matches!(c, '1'..='9'))
    }

    fn affixes(&self) -> impl Iterator<Item = char> {
        self.prefix.chars().chain(self.suffix.chars())
    }

    fn unit(&self) -> String {
        self.affixes().filter(|&c| c.is_alphabetic() && !is_currency_sign(c)).collect()
    }

    fn currency(&self) -> Option<char> {
        self.affixes().find(|&c| is_currency_sign(c)).filter(|c| !"￥円元원".contains(*c))
    }

    fn is_money(&self) -> bool {
        const NAMES: &str =
            "usd eur gbp chf jpy cny inr brl cad aud nok sek dkk pln czk huf idr kr zł kč ft rp rs lei tl";
        let unit = self.unit();
        self.affixes().any(is_currency_sign) || NAMES.split(' ').any(|name| name == unit)
    }

    /// The decimal mark of its notation, if only one fits.
    fn decimal_mark(&self) -> Option<char> {
        match (self.read('.'), self.read(',')) {
            (Some(_), None) => Some('.'),
            (None, Some(_)) => Some(','),
            _ => None,
        }
    }

    /// Parses the number with this decimal mark. None if that gives no valid number.
    fn read(&self, mark: char) -> Option<Decimal> {
        let (whole, fraction) = self.number.split_once(mark).unwrap_or((self.number, ""));
        let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'']).collect();
        let is_grouped_rightly = match &groups[..] {
            // India groups in twos above the thousands.
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && (middle.iter().all(|group| group.len() == 3)
                        || (whole.contains(',') && middle.iter().all(|group| group.len() == 2)))
                    && last.len() == 3
            }
            _ => true,
        };
        let whole = groups.concat();
        (is_grouped_rightly && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()))
            .then(|| (whole.trim_start_matches('0').to_owned(), fraction.trim_end_matches('0').to_owned()))
    }
}
