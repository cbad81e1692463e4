//! Compares dates and times of day, written in digits or with the month's name.

use super::locale::DateOrder::{self, DayMonthYear, MonthDayYear, YearMonthDay};
use super::{Locale, digits};
use crate::rules::lexicon::month;

const ORDERS: [DateOrder; 3] = [DayMonthYear, MonthDayYear, YearMonthDay];
const MORNING: [&str; 5] = ["am", "午前", "上午", "오전", "ص"];
const AFTERNOON: [&str; 5] = ["pm", "午後", "下午", "오후", "م"];
const RANGE_MARKS: [&str; 9] = [" to ", " - ", "–", "—", "~", "〜", "～", "→", "至"];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Date {
    year: Option<u32>,
    month: u32,
    day: Option<u32>,
}

/// A date, a time or both, before the order of day, month and year is decided.
#[derive(Debug, Default)]
struct DateText {
    numbers: Vec<String>,
    named_month: Option<u32>,
    /// Seconds since midnight.
    time: Option<u32>,
    has_dots: bool,
    /// It has words that are not part of a date.
    is_prose: bool,
}

/// Whether the two are the same date or time. None if `typed` is neither.
pub fn compare(held: &str, typed: &str, locale: &Locale) -> Option<bool> {
    if let (Some(held), Some(typed)) = (range(held), range(typed)) {
        return Some(compare(held.0, typed.0, locale)? && compare(held.1, typed.1, locale)?);
    }
    let shown = DateText::parse(held);
    let Some(meant) = DateText::parse(typed).filter(|meant| !meant.is_prose) else {
        let shown = shown?;
        return readings_of_digits(typed, &shown).iter().any(|meant| is_same(&shown, meant, locale)).then_some(true);
    };
    Some(match shown {
        Some(shown) => is_same(&shown, &meant, locale),
        // If an input mask regrouped the digits, the value has changed.
        None => {
            !typed.contains(char::is_alphabetic) && (numbers(held) == numbers(typed) || held == digits(typed).as_str())
        }
    })
}

fn range(text: &str) -> Option<(&str, &str)> {
    let halves = RANGE_MARKS.iter().filter_map(|mark| text.split_once(mark));
    // Any word may stand between two whole dates, as in `28 abr 2031 a 4 may 2031`.
    let has_year = |half: &str| numbers(half).len() > 1 && numbers(half).iter().any(|number| number.len() == 4);
    let words = text
        .split(' ')
        .filter(|word| !word.is_empty() && word.chars().all(char::is_alphabetic) && month(word).is_none());
    let around_words = words.filter_map(|word| text.split_once(&format!(" {word} ")));
    halves
        .chain(around_words.filter(|(from, to)| has_year(from) && has_year(to)))
        .map(|(from, to)| (from.trim(), to.trim()))
        .find(|(from, to)| DateText::parse(from).and(DateText::parse(to)).is_some())
}

fn numbers(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).collect()
}

/// The possible readings of `930`, `14.30` or `04032027`, given that the field shows a time or a date.
fn readings_of_digits(typed: &str, shown: &DateText) -> Vec<DateText> {
    let is_packed = typed.bytes().all(|byte| byte.is_ascii_digit());
    let cut =
        |first: usize, second: usize| format!("{}/{}/{}", &typed[..first], &typed[first..second], &typed[second..]);
    let forms = match (shown.numbers.is_empty(), is_packed, typed.len()) {
        (true, true, 1..=2) => vec![format!("{typed}:00")],
        (true, true, length @ 3..=4) => vec![format!("{}:{}", &typed[..length - 2], &typed[length - 2..])],
        (true, false, 4..=5) => vec![typed.replace('.', ":")],
        (false, true, 6) => vec![cut(2, 4)],
        (false, true, 8) => vec![cut(2, 4), cut(4, 6)],
        _ => vec![],
    };
    forms.iter().filter_map(|form| DateText::parse(form)).collect()
}

fn is_same(held: &DateText, typed: &DateText, locale: &Locale) -> bool {
    if typed.time.is_some() && held.time != typed.time {
        return false;
    }
    if typed.numbers.is_empty() {
        return true;
    }
    let is_met = |held_date: Date, typed_date: Date| {
        let is_year_right = match (held_date.year, typed_date.year) {
            (Some(one), Some(other)) => one == other || (one.min(other) < 100 && one % 100 == other % 100),
            (None, Some(_)) => held.named_month.is_some(),
            (_, None) => true,
        };
        is_year_right && held_date.month == typed_date.month && held_date.day == typed_date.day
    };
    // Both are read in the same order, or a swapped day and month would pass.
    let orders = locale.field_order.or(locale.language_order).map_or(ORDERS.to_vec(), |order| vec![order]);
    orders.into_iter().any(|order| {
        let typed_dates = typed.dates(order, locale);
        held.dates(order, locale).iter().any(|&shown| typed_dates.iter().any(|&meant| is_met(shown, meant)))
    })
}

impl DateText {
    fn parse(text: &str) -> Option<Self> {
        let text = text.replace("a. m.", "am").replace("p. m.", "pm").replace("a.m.", "am").replace("p.m.", "pm");
        let mut tokens = tokens(&text);
        let time = take_time(&mut tokens);
        let words = || tokens.iter().filter(|token| token.starts_with(char::is_alphabetic));
        let mut written = DateText {
            numbers: tokens.iter().filter(|token| is_number(token)).map(|number| (*number).to_owned()).collect(),
            // The last match is used, because a short weekday comes first and may also be a month's name.
            named_month: words().filter_map(|word| month(word)).next_back(),
            time,
            has_dots: tokens.iter().filter(|token| **token == ".").count() >= 2,
            is_prose: words().any(|word| word.chars().count() > 3 && month(word).is_none() && !word.ends_with("day")),
        };
        if let Some(at) = tokens.iter().position(|token| matches!(*token, "月" | "월")) {
            let count = tokens[..at].iter().filter(|token| is_number(token)).count();
            written.named_month = written.numbers.remove(count.checked_sub(1)?).parse().ok();
            // Chinese, Japanese and Korean put the year first.
            written.numbers.reverse();
        }
        let is_date = match (&written.numbers[..], written.named_month) {
            ([], None) => return time.map(|_| written),
            // `12.2027` and `1,5` are amounts, and `a1-b2-c3` is a code.
            ([_, _], None) => tokens.len() == 3 && matches!(tokens[1], "/" | "-"),
            (_, None) => time.is_some() || tokens.first().is_some_and(|token| is_number(token)) || text.contains(' '),
            (_, Some(_)) => true,
        };
        let is_amount = written.named_month.is_none() && time.is_none() && text.contains(',') && !text.contains(", ");
        (is_date && !is_amount && ORDERS.iter().any(|&order| written.read(order).is_some())).then_some(written)
    }

    /// Its date in this order, or else in any order that gives one.
    fn dates(&self, order: DateOrder, locale: &Locale) -> Vec<Date> {
        // Nobody writes the month first with dots.
        let order =
            if self.has_dots && order == MonthDayYear && locale.field_order.is_none() { DayMonthYear } else { order };
        match self.read(order) {
            Some(date) => vec![date],
            None if order == YearMonthDay && locale.field_order.or(locale.language_order).is_none() => vec![],
            None => ORDERS.iter().filter_map(|&order| self.read(order)).collect(),
        }
    }

    fn read(&self, order: DateOrder) -> Option<Date> {
        let is_year = |number: &String| number.len() == 4;
        let (year, month, day) = match (&self.numbers[..], self.named_month, order) {
            ([year], Some(_), _) if is_year(year) => (Some(year), None, None),
            ([day], Some(_), _) => (None, None, Some(day)),
            ([year, day], Some(_), _) if is_year(year) => (Some(year), None, Some(day)),
            ([day, year], Some(_), _) => (Some(year), None, Some(day)),
            ([year, month], None, _) if is_year(year) => (Some(year), Some(month), None),
            ([month, year], None, _) => (Some(year), Some(month), None),
            ([year, month, day], None, _) if is_year(year) || order == YearMonthDay => {
                (Some(year), Some(month), Some(day))
            }
            ([day, month, year], None, DayMonthYear) => (Some(year), Some(month), Some(day)),
            ([month, day, year], None, MonthDayYear) => (Some(year), Some(month), Some(day)),
            _ => return None,
        };
        let small =
            |number: &String, most: u32| number.parse().ok().filter(|n| number.len() <= 2 && (1..=most).contains(n));
        let year = match year {
            Some(year) => Some(year.parse().ok().filter(|n| year.len() == 2 || (1000..=2999).contains(n))?),
            None => None,
        };
        let day = match day {
            Some(day) => Some(small(day, 31)?),
            None => None,
        };
        Some(Date { year, month: self.named_month.or_else(|| small(month?, 12))?, day })
    }
}

fn is_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit())
}

/// Splits into runs of digits, runs of letters and single other characters, dropping spaces.
fn tokens(text: &str) -> Vec<&str> {
    // Accents and vowel signs belong to their word, and the characters for year, month and day stand alone.
    let is_letter = |c: char| (c.is_alphabetic() || matches!(c, '\u{300}'..='\u{e7f}')) && !"年月日時时分".contains(c);
    let mut tokens = vec![];
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let goes_on = |c: char| (first.is_ascii_digit() && c.is_ascii_digit()) || (is_letter(first) && is_letter(c));
        let length = rest.find(|c| !goes_on(c)).unwrap_or(rest.len()).max(first.len_utf8());
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Removes a time such as `14:30`, `2:30:15 pm`, `2pm` or `14h30` from the tokens, and returns it in seconds.
fn take_time(tokens: &mut Vec<&str>) -> Option<u32> {
    let is_am_or_pm = |token: &str| MORNING.contains(&token) || AFTERNOON.contains(&token);
    let is_mark = |token: &str| matches!(token, ":" | "h" | "時" | "时" | "시");
    let at = |index: usize| tokens.get(index).copied().unwrap_or_default();
    let opens = |index: usize| {
        let is_dotted = at(index + 1) == "." && is_am_or_pm(at(index + 3));
        is_number(at(index))
            && at(index).len() <= 2
            && (is_mark(at(index + 1)) || is_am_or_pm(at(index + 1)) || is_dotted)
    };
    let start = (0..tokens.len()).find(|&index| opens(index))?;
    let mut parts: Vec<u32> = vec![at(start).parse().ok()?];
    let mut end = start + 1;
    while parts.len() < 3 && (is_mark(at(end)) || at(end) == ".") && is_number(at(end + 1)) {
        parts.push(at(end + 1).parse().ok().filter(|part| *part < 60)?);
        end += 2;
    }
    // Milliseconds.
    if parts.len() == 3 && at(end) == "." {
        end = tokens.len().min(end + 2);
    }
    let half = [at(end), start.checked_sub(1).map_or("", at)].into_iter().find(|token| is_am_or_pm(token));
    let hour = match (parts[0], half) {
        (hour @ 1..=12, Some(half)) => hour % 12 + if AFTERNOON.contains(&half) { 12 } else { 0 },
        (hour @ 0..24, None) => hour,
        _ => return None,
    };
    parts.resize(3, 0);
    tokens.drain(start..end);
    Some(hour * 3600 + parts[1] * 60 + parts[2])
}
