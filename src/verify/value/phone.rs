//! Compares telephone numbers, with or without a country code.

use super::digits;

/// Codes that begin with 1 or 7 have one digit, these have two, and all others three.
const TWO_DIGIT_CODES: &str = "20 27 30 31 32 33 34 36 39 40 41 43 44 45 46 47 48 49 51 52 53 54 55 56 57 58 60 61 \
    62 63 64 65 66 81 82 84 86 90 91 92 93 94 95 98";

struct Phone {
    country: Option<String>,
    national: String,
}

/// Whether the two are the same number. False unless at least one has a country code.
pub fn is_same(held: &str, typed: &str) -> bool {
    let (Some(held), Some(typed)) = (Phone::parse(held), Phone::parse(typed)) else { return false };
    let country = match (&held.country, &typed.country) {
        (Some(one), Some(other)) if one != other => return false,
        (Some(country), _) | (_, Some(country)) => country,
        (None, None) => return false,
    };
    held.without_trunk(country) == typed.without_trunk(country)
}

impl Phone {
    fn parse(text: &str) -> Option<Self> {
        let all = digits(text);
        if !(7..=17).contains(&all.len()) || !text.chars().all(|c| c.is_ascii_digit() || " -./()+_".contains(c)) {
            return None;
        }
        let has_code = text.trim_start_matches('(').starts_with('+') || text.starts_with("1 (");
        let Some(full) = (if has_code { Some(all.as_str()) } else { all.strip_prefix("00").filter(|n| n.len() > 8) })
        else {
            return Some(Phone { country: None, national: all });
        };
        let length = match () {
            () if full.starts_with(['1', '7']) => 1,
            () if TWO_DIGIT_CODES.split(' ').any(|code| full.starts_with(code)) => 2,
            () => 3,
        };
        let (country, national) = full.split_at(length);
        Some(Phone { country: Some(country.into()), national: national.into() })
    }

    /// The national number without its trunk prefix, which is dialled only within the country.
    fn without_trunk(&self, country: &str) -> &str {
        let trunk = match (country, self.national.len()) {
            ("1", 11) => "1",
            ("7", 11) => "8",
            ("36", _) => "06",
            // Italy's leading 0 is part of the number. The other two have no prefix at this length.
            ("1" | "7" | "39", _) => "",
            _ => "0",
        };
        self.national.strip_prefix(trunk).unwrap_or(&self.national)
    }
}
