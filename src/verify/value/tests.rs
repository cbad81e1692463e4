//! Tests of which reformatted values count as what was typed.

use proptest::prelude::*;

use super::Locale;
use crate::page::Element;

fn holds(held: &str, typed: &str) -> bool {
    super::holds(held, typed, "", &Locale::default())
}

/// In a field with this placeholder, on a page in this language.
fn holds_in(placeholder: &str, language: &str, held: &str, typed: &str) -> bool {
    let language = (!language.is_empty()).then(|| language.to_owned());
    let field = Element { aliases: vec![placeholder.into()], language, ..Element::default() };
    super::holds(held, typed, "", &Locale::of(&field))
}

/// Each pair is what the field holds, then what was typed.
#[track_caller]
fn assert_all(expected: bool, pairs: &[(&str, &str)]) {
    let wrong: Vec<_> = pairs.iter().filter(|(held, typed)| holds(held, typed) != expected).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn text_may_be_regrouped_or_decorated() {
    assert_all(
        true,
        &[
            ("12/27", "1227"),
            ("INV-123", "123"),
            ("OSLO", "oslo"),
            ("Oslo, Norway", "Oslo"),
            ("my-page", "My Page"),
            ("https://example.com", "example.com"),
            ("@ada", "ada"),
            ("SW1A 1AA", "sw1a1aa"),
            ("FF0000", "#ff0000"),
            ("4242 4242 4242 4242", "4242424242424242"),
            ("123.456.789-01", "12345678901"),
            ("192.168.1.10", "192.168.1.10 "),
            ("(___) ___-____", ""),
            ("R$ 0,00", ""),
            ("12-34-56", "123456"),
            ("120304", "12-03-04"),
        ],
    );
}

#[test]
fn text_may_not_lose_or_gain_characters() {
    assert_all(
        false,
        &[
            ("", "Oslo"),
            ("Osl", "Oslo"),
            ("Oslofjord", "Oslo"),
            ("Oslo Oslo", "Oslo"),
            ("Zo", "Zoë"),
            ("", "..."),
            ("adaexample.com", "ada@example.com"),
            ("adalee@example.com", "ada.lee@example.com"),
            ("AdaLee", "Ada Lee"),
            ("Bergen", ""),
            ("C", "C++"),
            ("12345-0000", "12345"),
            ("1234", "01234"),
            ("B12", "A12"),
            ("5", "Room 5"),
            ("4242 4242 4242 424", "4242424242424242"),
            ("0", "Oslo"),
        ],
    );
}

#[test]
fn old_content_that_stayed_is_loss() {
    for (held, typed, before) in
        [("BergenOslo", "Oslo", "Bergen"), ("Bergen Oslo", "Oslo", "Bergen"), ("100", "10", "100")]
    {
        assert!(!super::holds(held, typed, before, &Locale::default()), "{held}");
    }
    assert!(super::holds("INV-123", "123", "INV-", &Locale::default()));
}

#[test]
fn the_same_amount_holds() {
    assert_all(
        true,
        &[
            ("$1,000.00", "1000"),
            ("1,50 €", "1.5"),
            ("1.000 €", "1000"),
            ("05", "5"),
            ("R$ 15,00", "15.00"),
            ("1 234,50 kr", "1234.5"),
            ("CHF 1'234.50", "1234,50"),
            ("₹12,34,567", "1234567"),
            ("0.50", ".5"),
            ("-$5.00", "-5"),
            ("($5.00)", "-5"),
            ("−5", "-5"),
            ("1500", "1,500"),
            ("1.500,00 €", "1.500"),
            ("1.50", "1.500"),
            ("25 %", "25"),
            ("5.00", "$5"),
            ("Rs. 500", "500"),
            ("١٢٣", "123"),
            ("5.0 kg", "5 kg"),
            ("12", "12.00"),
        ],
    );
}

#[test]
fn another_amount_does_not() {
    assert_all(
        false,
        &[
            ("15", "1.5"),
            ("15", "1,5"),
            ("5", "-5"),
            ("-5", "5"),
            ("15", "5"),
            ("50", "5"),
            ("$10.00", "1000"),
            ("R$ 15,00", "1500"),
            ("12.345,67 EUR", "1234567"),
            ("0.05 kg", "5"),
            ("100", "1000"),
            ("99", "150"),
            ("12.35", "12.345"),
            ("13", "12.5"),
            ("1,50 €", "1,500"),
            ("€5", "$5"),
            ("5k", "5"),
            ("1,250.00", "12,50"),
            ("9007199254740992.0", "9007199254740993"),
            ("5 lb", "5 kg"),
            ("1500", "1.500"),
        ],
    );
}

#[test]
fn the_language_tells_thousands_from_a_fraction() {
    assert!(holds_in("", "de", "1500", "1.500") && holds_in("", "de", "1.500", "1500"));
    assert!(!holds_in("", "en", "1.500", "1500") && !holds_in("", "de", "1.500", "1.5"));
    assert!(holds_in("", "en", "Rp 1.500", "1500"));
}

#[test]
fn the_same_phone_number_holds() {
    assert_all(
        true,
        &[
            ("(555) 123-4567", "5551234567"),
            ("+1 555 123 4567", "5551234567"),
            ("1 (555) 123-4567", "5551234567"),
            ("+44 7700 900123", "07700 900123"),
            ("07700 900123", "+447700900123"),
            ("+44 (0)20 7946 0000", "02079460000"),
            ("+7 (912) 345-67-89", "89123456789"),
            ("+49 30 901820", "004930901820"),
            ("+34 612 345 678", "612345678"),
            ("06.12.34.56.78", "0612345678"),
            ("+44 7700 900123", "447700900123"),
            ("555 123 456", "555-123-456"),
        ],
    );
}

#[test]
fn another_phone_number_does_not() {
    assert_all(
        false,
        &[
            ("(555) 123-456", "5551234567"),
            ("+1 (155) 512-3456", "+15551234567"),
            ("+1 7700 900123", "+447700900123"),
            ("+44 7700 900124", "07700 900123"),
            ("551234567", "+15551234567"),
            ("555 123 45670", "5551234567"),
            ("+1 1 2 555 123 4567", "5551234567"),
            ("7700900123", "07700900123"),
        ],
    );
}

#[test]
fn the_same_date_or_time_holds() {
    assert_all(
        true,
        &[
            ("04/03/2027", "2027-03-04"),
            ("03/04/2027", "2027-03-04"),
            ("4.3.27", "2027-03-04"),
            ("Mar 4", "2027-03-04"),
            ("Thursday, March 4th, 2027", "2027-03-04"),
            ("04-Mar-27", "2027-03-04"),
            ("2027年3月4日", "2027-03-04"),
            ("2027. 3. 4.", "2027-03-04"),
            ("2027-03-04", "4 March 2027"),
            ("24/03/2027", "3/24/2027"),
            ("4 March 2027", "04032027"),
            ("04/03/2027", "04032027"),
            ("04/03/2027", "4/3/27"),
            ("12/27", "12/2027"),
            ("March 2027", "2027-03"),
            ("2:30 PM", "14:30"),
            ("00:15", "12:15 a.m."),
            ("14:00", "2pm"),
            ("09:30", "930"),
            ("14 h 30", "14:30"),
            ("午後2:30", "14:30"),
            ("14:30:00", "14:30"),
            ("14:30", "14.30"),
            ("14.30", "14:30"),
            ("Mar 4, 2027, 2:30 PM", "2027-03-04T14:30"),
            ("2027-03-04 00:00", "2027-03-04"),
            ("Mar 4, 2027 – Mar 9, 2027", "2027-03-04 to 2027-03-09"),
        ],
    );
}

#[test]
fn another_date_or_time_does_not() {
    assert_all(
        false,
        &[
            ("3 April 2027", "2027-03-04"),
            ("March 5, 2027", "2027-03-04"),
            ("2027-04-03", "2027-03-04"),
            ("03.04.2027", "2027-03-04"),
            ("04/03/2027", "03/04/2027"),
            ("04/03/28", "2027-03-04"),
            ("04/03/1927", "2027-03-04"),
            ("20/27/0304", "2027-03-04"),
            ("March 2027", "2027-03-04"),
            ("2027年4月3日", "2027-03-04"),
            ("2:30 AM", "14:30"),
            ("02:30", "2:30 PM"),
            ("12:15", "12:15 am"),
            ("14:30", "14:37"),
            ("2027-03-04", "2027-03-04 14:30"),
            ("4 March 2027", "Meeting on 4 March 2027"),
            ("Mar 4, 2027 – Mar 8, 2027", "2027-03-04 to 2027-03-09"),
            ("Mar 3, 2027", "2027-02-31"),
        ],
    );
}

#[test]
fn the_page_says_whether_the_day_or_the_month_comes_first() {
    for (placeholder, language, is_day_first) in [
        ("dd/mm/yyyy", "en-US", true),
        ("MM/DD/YYYY", "de", false),
        ("Date (jj/mm/aaaa)", "", true),
        ("e.g. 12/31/2027", "", false),
        ("", "en-GB", true),
        ("", "fr", true),
        ("", "en-US", false),
    ] {
        let both = ["04/03/2027", "03/04/2027"].map(|held| holds_in(placeholder, language, held, "2027-03-04"));
        assert_eq!(both, [is_day_first, !is_day_first], "{placeholder} {language}");
        assert_eq!(holds_in(placeholder, language, "4 March 2027", "04/03/2027"), is_day_first);
    }
    assert!(holds_in("", "en-US", "24/03/2027", "2027-03-24") && holds_in("", "en-US", "04.03.2027", "2027-03-04"));
}

fn money(cents: u64, group: &str, mark: char) -> String {
    let mut whole = (cents / 100).to_string();
    for at in (1..whole.len()).rev().skip(2).step_by(3) {
        whole.insert_str(at, group);
    }
    format!("{whole}{mark}{:02}", cents % 100)
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn nothing_panics(held in "[0-9 ./:,+()apmh年月時é€-]{0,14}|\\PC{0,12}", typed in "[0-9 ./:,+()apmh年月時é€-]{0,14}|\\PC{0,12}") {
        holds_in(&held, &typed, &held, &typed);
        prop_assert!(holds(&typed, &typed));
    }

    #[test]
    fn an_amount_holds_in_any_notation_and_no_other_does(
        cents in 1..100_000_000_000_u64,
        (group, mark) in prop::sample::select(vec![(",", '.'), (".", ','), (" ", ','), ("'", '.'), ("", ',')]),
    ) {
        let held = format!("{} €", money(cents, group, mark));
        prop_assert!(holds(&held, &money(cents, "", '.')));
        for other in [money(cents + 1, "", '.'), money(cents * 10, "", '.'), cents.to_string()] {
            prop_assert!(!holds(&held, &other), "{} for {}", held, other);
        }
    }

    #[test]
    fn a_date_holds_only_for_its_own_day(year in 1950..2050, month in 1..=12, day in 1..=28, other in (1..=12, 1..=28)) {
        let typed = format!("{year}-{month:02}-{day:02}");
        for (shown_month, shown_day) in [(month, day), (day, month), other] {
            let is_same = (shown_month, shown_day) == (month, day);
            for (pattern, held) in [("dd/mm/yyyy", format!("{shown_day}/{shown_month}/{year}")), ("m-d-yy", format!("{shown_month}-{shown_day}-{:02}", year % 100))] {
                prop_assert!(shown_month > 12 || holds_in(pattern, "", &held, &typed) == is_same, "{} for {}", held, typed);
            }
        }
    }

    #[test]
    fn a_time_holds_only_in_its_own_half_of_the_day(hour in 0..24, minute in 0..60) {
        for (half, is_same) in [("AM", hour < 12), ("PM", hour >= 12)] {
            let held = format!("{}:{minute:02} {half}", (hour + 11) % 12 + 1);
            prop_assert_eq!(holds(&held, &format!("{hour:02}:{minute:02}")), is_same);
        }
    }
}
