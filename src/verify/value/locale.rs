//! Works out a field's date order and decimal mark from its labels and the page's language.

use crate::page::Element;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    DayMonthYear,
    MonthDayYear,
    YearMonthDay,
}

/// Each part is None where the page does not say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Locale {
    /// From a pattern or an example on the field itself.
    pub(super) field_order: Option<DateOrder>,
    /// From the language, which pages often declare wrongly.
    pub(super) language_order: Option<DateOrder>,
    pub(super) decimal_mark: Option<char>,
}

const DECIMAL_POINT: &str = "en ja zh ko th he hi bn ta te mr ur ms fil tl sw ar fa ga cy mt \
    de-ch it-ch fr-ch de-li es-mx es-us es-pe es-pr es-do es-gt es-419";
const MONTH_FIRST: &str = "en-us en-ph fil tl";
const YEAR_FIRST: &str = "ja zh ko hu lt sv mn";
/// Both orders are common in these.
const EITHER_ORDER: &str = "en en-ca es-us";

impl Locale {
    /// `field` is as it was before anything was typed.
    pub fn of(field: &Element) -> Self {
        let own = [&field.name].into_iter().chain(&field.aliases).chain(&field.weak_names).chain(&field.value);
        let field_order = own.chain(&field.surroundings).find_map(|text| order_shown_by(text));
        let Some(tag) = field.language.as_ref().map(|tag| tag.to_lowercase().replace('_', "-")) else {
            return Locale { field_order, ..Locale::default() };
        };
        let language = tag.split('-').next().unwrap_or_default();
        let is_among = |list: &str| list.split(' ').any(|listed| listed == tag || listed == language);
        let language_order = match () {
            () if EITHER_ORDER.split(' ').any(|listed| listed == tag) => None,
            () if is_among(MONTH_FIRST) => Some(DateOrder::MonthDayYear),
            () if is_among(YEAR_FIRST) => Some(DateOrder::YearMonthDay),
            () => Some(DateOrder::DayMonthYear),
        };
        Locale { field_order, language_order, decimal_mark: Some(if is_among(DECIMAL_POINT) { '.' } else { ',' }) }
    }
}

/// The order of a pattern such as `TT.MM.JJJJ`, or of a date that can be read in one way only, such as `31/12/2027`.
fn order_shown_by(text: &str) -> Option<DateOrder> {
    let text = text.to_lowercase().replace(" / ", "/");
    text.split(|c: char| !c.is_alphanumeric() && !"/.-".contains(c)).find_map(|word| {
        let parts: Vec<&str> = word.trim_end_matches('.').split(['/', '.', '-']).collect();
        let [first, second, third] = parts[..] else { return None };
        if let (Ok(first), Ok(second), Ok(1900..2200)) =
            (first.parse::<u32>(), second.parse::<u32>(), third.parse::<u32>())
        {
            return match (first, second) {
                (13..=31, 1..=12) => Some(DateOrder::DayMonthYear),
                (1..=12, 13..=31) => Some(DateOrder::MonthDayYear),
                _ => None,
            };
        }
        let letter = |part: &str| part.chars().next().filter(|&c| c.is_alphabetic() && part.chars().all(|o| o == c));
        // The month is `m` in most languages, `k` in Finnish and `a` in Turkish.
        match (letter(first)?, letter(second)?, letter(third)?) {
            ('m' | 'м', ..) => Some(DateOrder::MonthDayYear),
            (year, 'm' | 'м' | 'k' | 'a', _) if year == 'y' || first.chars().count() == 4 => {
                Some(DateOrder::YearMonthDay)
            }
            (_, 'm' | 'м' | 'k' | 'a', _) => Some(DateOrder::DayMonthYear),
            _ => None,
        }
    })
}
