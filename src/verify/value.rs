//! Whether a field holds what was typed. Reformatting by the page is fine; loss is not.

use crate::page::words::loose;

/// `before` is what the field held until then, which typing was to replace.
pub fn holds(held: &str, typed: &str, before: &str) -> bool {
    if loose(held) == loose(typed) {
        return true;
    }
    if let (true, Some(held), Some(typed)) =
        (typed.contains('.') || typed.starts_with('-'), number(held), number(typed))
    {
        return held == typed;
    }
    if is_another_amount(held, typed) {
        return false;
    }
    let (held_core, typed_core, before_core) = (core(held), core(typed), core(before));
    if typed_core.is_empty() {
        return typed.trim().is_empty() && held_core.is_empty();
    }
    if held_core == typed_core {
        return true;
    }
    let joined = [format!("{before_core}{typed_core}"), format!("{typed_core}{before_core}")];
    let old_remains = !before_core.is_empty() && (held_core == before_core || joined.contains(&held_core));
    let dressed = held_core.contains(&typed_core) && (!old_remains || is_same_number(held, typed));
    dressed || is_same_date(held, typed)
}

/// Without the separators that masks add and drop.
fn core(text: &str) -> String {
    loose(text).chars().filter(|c| !" -/().,:_+".contains(*c)).collect()
}

fn number(text: &str) -> Option<f64> {
    let bare = text.trim_matches(|c: char| !c.is_ascii_digit() && !"-.".contains(c)).replace(' ', "");
    let decimal_comma = bare.rsplit_once(',').is_some_and(|(_, tail)| tail.len() < 3 && !tail.contains('.'));
    if decimal_comma { bare.replace('.', "").replace(',', ".") } else { bare.replace(',', "") }.parse().ok()
}

/// `15`, `-5` or `0.5` for `5`. A longer number may gain a country's code, and `1.000` may be a thousand.
fn is_another_amount(held: &str, typed: &str) -> bool {
    let is_amount = (1..7).contains(&typed.len()) && typed.bytes().all(|byte| byte.is_ascii_digit());
    let in_thousands = held.split('.').skip(1).all(|group| group.chars().take_while(char::is_ascii_digit).count() == 3);
    let read = if in_thousands { held.replace('.', "") } else { held.to_owned() };
    is_amount && !held.contains(char::is_alphabetic) && number(&read).is_some() && !is_same_number(&read, typed)
}

fn is_same_number(held: &str, typed: &str) -> bool {
    number(held).is_some() && number(held) == number(typed)
}

/// The same day, month and year in another order, or with the month's name.
fn is_same_date(held: &str, typed: &str) -> bool {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let parts = |text: &str| {
        let text = loose(text);
        let month = (1..).zip(MONTHS).find_map(|(number, name)| text.contains(name).then_some(number));
        let mut parts: Vec<u32> = text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).chain(month).collect();
        parts.sort_unstable();
        parts
    };
    let typed = parts(typed);
    matches!(typed[..], [1..=12, 1..=31, 1000..=9999]) && parts(held) == typed
}

#[cfg(test)]
mod tests {
    use super::holds;

    #[test]
    fn reformatting_is_fine() {
        for (held, typed) in [
            ("(555) 123-4567", "5551234567"),
            ("+1 555 123 4567", "5551234567"),
            ("$1,000.00", "1000"),
            ("1,50 €", "1.5"),
            ("1.000 €", "1000"),
            ("05", "5"),
            ("12/27", "1227"),
            ("INV-123", "123"),
            ("OSLO", "oslo"),
            ("04/03/2027", "2027-03-04"),
            ("March 4, 2027", "2027-03-04"),
            ("(___) ___-____", ""),
        ] {
            assert!(holds(held, typed, ""), "{held} for {typed}");
        }
    }

    #[test]
    fn loss_is_not() {
        for (held, typed) in [
            ("", "Oslo"),
            ("Osl", "Oslo"),
            ("15", "1.5"),
            ("5", "-5"),
            ("15", "5"),
            ("50", "5"),
            ("-5", "5"),
            ("$10.00", "1000"),
            ("adaexample.com", "ada@example.com"),
            ("Zo", "Zoë"),
            ("March 5, 2027", "2027-03-04"),
            ("", "..."),
            ("Bergen", ""),
        ] {
            assert!(!holds(held, typed, ""), "{held} for {typed}");
        }
    }

    #[test]
    fn old_content_that_stayed_is_not() {
        assert!(!holds("BergenOslo", "Oslo", "Bergen"));
        assert!(!holds("100", "10", "100"));
    }
}
