//! The item and amounts beside a button when the user approves a click. If they change, the approval no longer holds.

use crate::page::Element;
use crate::page::words::{one_line, quoted};

const MAX_SHOWN: usize = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ApprovalContext {
    /// The first text in the button's row, card or dialog.
    object: Option<String>,
    /// The lines with amounts beside the button, or else on the whole page, in reading order.
    amounts: Vec<String>,
}

impl ApprovalContext {
    /// `page` is the page's text, a line for each block.
    pub fn new(target: Option<&Element>, page: &str) -> Self {
        let beside: Vec<&str> = target.iter().flat_map(|target| &target.surroundings).map(String::as_str).collect();
        let amounts_in = |texts: &mut dyn Iterator<Item = &str>| {
            texts.filter(|text| has_amount(text)).map(one_line).collect::<Vec<_>>()
        };
        let mut amounts = amounts_in(&mut beside.iter().copied());
        if amounts.is_empty() {
            amounts = amounts_in(&mut page.lines());
        }
        ApprovalContext { object: beside.first().map(|text| one_line(text)), amounts }
    }

    /// Ignores times, so that a clock or countdown does not cancel an approval.
    pub fn is_same(&self, other: &ApprovalContext) -> bool {
        let without_times = |text: &String| text.split(' ').filter(|word| !is_time(word)).collect::<String>();
        let all = |context: &ApprovalContext| {
            context.object.iter().chain(&context.amounts).map(without_times).collect::<Vec<_>>()
        };
        all(self) == all(other)
    }
}

/// The text that follows the action in an approval question. It shows the last amounts, as a total comes last.
impl std::fmt::Display for ApprovalContext {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let amounts = self.amounts.iter().skip(self.amounts.len().saturating_sub(MAX_SHOWN));
        let mut shown: Vec<String> = self.object.iter().chain(amounts).map(|text| quoted(text, 60)).collect();
        shown.dedup();
        if shown.is_empty() { Ok(()) } else { write!(f, " (near {})", shown.join(", ")) }
    }
}

/// Whether the text has a number with a currency sign or code, or with two decimals.
fn has_amount(text: &str) -> bool {
    let is_money = |word: &str| {
        let digits = word.trim_matches(|c: char| !c.is_ascii_digit());
        let has_cents = digits.rsplit_once(['.', ',']).is_some_and(|(_, cents)| cents.len() == 2)
            && digits.matches('.').count() < 2;
        let is_code =
            ["USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "SEK", "NOK", "DKK", "PLN", "INR", "kr", "zł", "Kč"]
                .contains(&word.trim_end_matches(['.', ',']));
        has_cents || is_code || word.contains(['$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪', '฿', '円', '元', '원'])
    };
    text.contains(|c: char| c.is_ascii_digit()) && text.split_whitespace().any(is_money)
}

fn is_time(word: &str) -> bool {
    word.split_once(':').is_some_and(|(before, after)| {
        before.ends_with(|c: char| c.is_ascii_digit()) && after.starts_with(|c: char| c.is_ascii_digit())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn beside(texts: &[&str], in_view: &str) -> ApprovalContext {
        let surroundings = texts.iter().map(ToString::to_string).collect();
        ApprovalContext::new(Some(&Element { surroundings, ..Element::default() }), in_view)
    }

    #[test]
    fn it_shows_the_object_and_the_total() {
        let context = beside(&["Basket"], "Boots 8,00 €\nSocks 1,00 €\nPostage 1,00 €\nGesamt 10,00 €\n4 items");
        assert_eq!(context.to_string(), r#" (near "Basket", "Postage 1,00 €", "Gesamt 10,00 €")"#);
    }

    #[test]
    fn another_amount_or_object_is_a_change_and_a_clock_is_not() {
        let seen = beside(&["Held for 09:59", "Total $10"], "");
        let later =
            [["Held for 09:12", "Total $10"], ["Held for 09:59", "Total $510"], ["Another basket", "Total $10"]];
        assert_eq!(later.map(|texts| beside(&texts, "").is_same(&seen)), [true, false, false]);
    }
}
