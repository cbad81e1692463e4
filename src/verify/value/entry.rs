//! A date, a time or a range as a step writes it, and the forms in which pickers take it.

use super::Locale;
use super::locale::DateOrder;
use crate::page::{CalendarMonth, Element, Segment};
use crate::rules::lexicon;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Day {
    pub year: u32,
    pub month: u32,
    pub day: u32,
}

/// At least one of the two is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub date: Option<Day>,
    /// The hour from 0 to 23, and the minute.
    pub time: Option<(u32, u32)>,
}

/// Reads `2031-03-14`, `14:30` or `2031-03-14 14:30`, or two of them with `to` between.
pub fn moments(text: &str) -> Option<Vec<Moment>> {
    let ends: Option<Vec<Moment>> = text.trim().split(" to ").map(Moment::parse).collect();
    ends.filter(|ends| ends.len() <= 2)
}

fn number(text: &str, digits: usize, least: u32, most: u32) -> Option<u32> {
    let is_digits = text.len() == digits && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|number| is_digits && (least..=most).contains(number))
}

impl Day {
    fn parse(text: &str) -> Option<Self> {
        let [year, month, day] = text.split('-').collect::<Vec<_>>()[..] else { return None };
        Some(Day { year: number(year, 4, 1000, 9999)?, month: number(month, 2, 1, 12)?, day: number(day, 2, 1, 31)? })
    }

    /// Months since the year 0.
    pub fn months(self) -> i32 {
        (self.year * 12 + self.month - 1) as i32
    }
}

impl Moment {
    fn parse(text: &str) -> Option<Self> {
        let time = |text: &str| {
            let (hour, minute) = text.split_once(':')?;
            Some((number(hour, 2, 0, 23).or(number(hour, 1, 0, 9))?, number(minute, 2, 0, 59)?))
        };
        Some(match text.split_once([' ', 'T']) {
            Some((date, rest)) => Moment { date: Some(Day::parse(date)?), time: Some(time(rest)?) },
            None if text.contains(':') => Moment { date: None, time: Some(time(text)?) },
            None => Moment { date: Some(Day::parse(text)?), time: None },
        })
    }

    /// What goes into a field for one segment. None if this moment does not say.
    pub fn segment(self, segment: Segment, has_period: bool) -> Option<String> {
        Some(match segment {
            Segment::Year => self.date?.year.to_string(),
            Segment::Month => format!("{:02}", self.date?.month),
            Segment::Day => format!("{:02}", self.date?.day),
            Segment::Hour if has_period => format!("{:02}", (self.time?.0 + 11) % 12 + 1),
            Segment::Hour => format!("{:02}", self.time?.0),
            Segment::Minute => format!("{:02}", self.time?.1),
            Segment::Second => self.time.map(|_| "00".into())?,
            Segment::Period => if self.time?.0 < 12 { "AM" } else { "PM" }.into(),
        })
    }

    /// Written as the field writes its own. None if the field does not show how it writes a date.
    pub fn in_format_of(self, field: &Element) -> Option<String> {
        let samples = || field.value.iter().chain([&field.name]).chain(&field.aliases).chain(&field.weak_names);
        let date = match self.date {
            Some(Day { year, month, day }) => {
                let mark = samples().chain(&field.surroundings).find_map(|sample| separator(sample));
                let is_iso = field.value.as_ref().is_some_and(|value| value.get(..10).and_then(Day::parse).is_some());
                let order = if is_iso { DateOrder::YearMonthDay } else { Locale::of(field).field_order? };
                let mark = mark.unwrap_or('/');
                Some(match order {
                    DateOrder::YearMonthDay => format!("{year}{mark}{month:02}{mark}{day:02}"),
                    DateOrder::DayMonthYear => format!("{day:02}{mark}{month:02}{mark}{year}"),
                    DateOrder::MonthDayYear => format!("{month:02}{mark}{day:02}{mark}{year}"),
                })
            }
            None => None,
        };
        let has_period = samples().any(|sample| {
            let sample = sample.to_lowercase();
            sample.contains(':') && [" am", " pm", " aa", " --"].iter().any(|period| sample.contains(period))
        });
        let part = |segment| self.segment(segment, has_period);
        let time = part(Segment::Hour).zip(part(Segment::Minute)).map(|(hour, minute)| format!("{hour}:{minute}"));
        let period = part(Segment::Period).filter(|_| has_period);
        Some([date, time, period].into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

/// The mark that stands twice in one word, as in `dd.mm.yyyy`.
fn separator(sample: &str) -> Option<char> {
    ['/', '.', '-'].into_iter().find(|mark| sample.split(' ').any(|word| word.matches(*mark).count() >= 2))
}

/// Whether a field for one segment, or one of its options, shows this value.
pub fn is_segment(shown: &str, wanted: &str) -> bool {
    let shown = shown.trim().to_lowercase().replace('.', "");
    let digits: String = shown.chars().filter(char::is_ascii_digit).collect();
    match wanted.parse::<u32>() {
        Ok(number) => digits.parse().ok().or_else(|| lexicon::month(&shown)) == Some(number),
        Err(_) => shown == wanted.to_lowercase(),
    }
}

/// Which month each of a calendar's grids shows, as in [`Day::months`].
pub fn months_shown(months: &[CalendarMonth]) -> Option<Vec<i32>> {
    let mut shown: Vec<i32> = vec![];
    for (at, month) in months.iter().enumerate() {
        let follows = at.checked_sub(1).filter(|&before| months[before].heading == month.heading);
        let by_label = month.labels.iter().find_map(|label| month_in(label));
        shown.push(by_label.or(follows.map(|before| shown[before] + 1)).or_else(|| month_in(&month.heading))?);
    }
    Some(shown).filter(|shown| !shown.is_empty())
}

/// The field with the pattern of its date among its names, if the calendar that it has just opened tells which that is.
pub fn order_by_calendar(field: &Element, months: &[CalendarMonth]) -> Option<Element> {
    let value = field.value.as_ref()?;
    let (mark, shown) = (separator(value)?, months_shown(months)?);
    let [first, second, year] = value.split(mark).map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>()?[..]
    else {
        return None;
    };
    let is_shown =
        |month| (1..=12).contains(&month) && year < 10_000 && shown.contains(&Day { year, month, day: 1 }.months());
    let pattern = match (is_shown(first), is_shown(second)) {
        (true, false) => format!("mm{mark}dd{mark}yyyy"),
        (false, true) => format!("dd{mark}mm{mark}yyyy"),
        _ => return None,
    };
    Some(Element { aliases: vec![pattern], ..field.clone() })
}

/// The month in `March 2031`, `2031年3月`, `2031-03-15` or `03/2031`.
pub fn month_in(text: &str) -> Option<i32> {
    let text = text.to_lowercase();
    let numbers: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let at = numbers.iter().position(|run| run.len() == 4)?;
    let words = text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation() || c.is_ascii_digit());
    let named: Vec<(usize, u32)> = words.filter_map(|word| Some((word.len(), lexicon::month(word)?))).collect();
    // A short weekday may also be a month's name, as in `mar. 15 juillet`.
    let named = named.iter().find(|(length, _)| *length > 3).or(named.first()).map(|(_, month)| *month);
    let numeric = match (at, numbers.len()) {
        (0, _) => numbers.get(1),
        (1, 2) if !numbers.contains(&"15") => numbers.first(),
        _ => None,
    };
    let month = named.or_else(|| numeric?.parse().ok()).filter(|month| (1..=12).contains(month))?;
    Some(Day { year: numbers[at].parse().ok()?, month, day: 1 }.months())
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn written(text: &str, placeholder: &str, value: &str) -> Option<String> {
        let field = Element { aliases: vec![placeholder.into()], value: Some(value.into()), ..Element::default() };
        moments(text).unwrap()[0].in_format_of(&field)
    }

    #[test]
    fn a_moment_is_written_as_the_field_writes_its_own() {
        assert_eq!(written("2031-03-14", "mm/dd/yyyy", "").unwrap(), "03/14/2031");
        assert_eq!(written("2031-03-14", "TT.MM.JJJJ", "").unwrap(), "14.03.2031");
        assert_eq!(written("2031-03-14", "", "31-01-2030").unwrap(), "14-03-2031");
        assert_eq!(written("2031-03-14 00:05", "", "2030-01-01 09:00 AM").unwrap(), "2031-03-14 12:05 AM");
        assert_eq!(written("14:30", "", "09:00").unwrap(), "14:30");
        assert_eq!(written("2031-03-14", "", "01/05/2031"), None);
    }

    #[test]
    fn the_month_that_a_calendar_opens_at_settles_the_order() {
        let pattern = |value: &str, heading: &str| {
            let months = [CalendarMonth { heading: heading.into(), ..CalendarMonth::default() }];
            order_by_calendar(&Element { value: Some(value.into()), ..Element::default() }, &months)
                .map(|field| field.aliases)
        };
        assert_eq!(pattern("1/5/2031", "January 2031").unwrap(), ["mm/dd/yyyy"]);
        assert_eq!(pattern("1/5/2031", "May 2031").unwrap(), ["dd/mm/yyyy"]);
        assert_eq!([pattern("5/5/2031", "May 2031"), pattern("1/5/2031", "May 2026")], [None, None]);
    }

    #[test]
    fn other_text_is_no_moment() {
        for text in ["", "2031-13-01", "31-03-14", "24:00", "1:2", "14:30 to", "ask 2031-03-14", "+031-03-14"] {
            assert_eq!(moments(text), None, "{text}");
        }
        assert_eq!(moments("2031-03-14 to 2031-03-20").unwrap().len(), 2);
    }

    #[test]
    fn a_heading_gives_its_month_in_any_language() {
        let march = Day { year: 2031, month: 3, day: 1 }.months();
        for text in ["March 2031 Su Mo", "2031 März", "2031年3月 日 一", "2031-03-15", "03/2031", "Март 2031"]
        {
            assert_eq!(month_in(text), Some(march), "{text}");
        }
        assert_eq!(month_in("mar. 15 juillet 2031"), Some(march + 4));
        assert_eq!([month_in("Sunday, March 15"), month_in("15/03/2031")], [None, None]);
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn what_is_written_for_a_field_reads_back(year in 1900..2100u32, month in 1..=12u32, day in 1..=28u32, format in 0..3usize) {
            let text = format!("{year}-{month:02}-{day:02}");
            let field = Element { aliases: vec![["dd.mm.yyyy", "MM/DD/YYYY", "yyyy/mm/dd"][format].into()], ..Element::default() };
            let held = moments(&text).unwrap()[0].in_format_of(&field).unwrap();
            prop_assert!(super::super::holds(&held, &text, "", &Locale::of(&field)));
        }

        #[test]
        fn any_text_is_read_without_a_panic(text in r"(\PC|[0-9:T -]| to |年){0,24}") {
            prop_assert!(moments(&text).is_none_or(|ends| !ends.is_empty()));
            prop_assert!(month_in(&text).is_none_or(|months| months >= 0));
        }
    }
}
