//! Matches an option's name against what a list offers.

use crate::page::words::{contains_words, loose_name, quoted};
use crate::page::{Element, SelectOption};
use crate::step::Obstacle;

pub(super) const MOST_LISTED: usize = 20;

pub fn native<'a>(option: &str, select: &'a Element) -> Result<(u32, &'a SelectOption), Obstacle> {
    let wanted = loose_name(option);
    let by =
        |form: fn(&SelectOption) -> &String| (0..).zip(&select.options).find(|(_, c)| loose_name(form(c)) == wanted);
    match by(|choice| &choice.label).or_else(|| by(|choice| &choice.value)) {
        Some((_, choice)) if choice.disabled => Err(disabled(option)),
        Some(found) => Ok(found),
        None => Err(no_such_option(option, select, select.options.iter().map(|choice| choice.label.as_str()))),
    }
}

pub(super) fn disabled(option: &str) -> Obstacle {
    Obstacle::blocked(format!("the option {option} is disabled", option = quoted(option, 200)))
}

/// Blocked rather than not found: the target is there, so the step is neither skipped nor healed.
pub(super) fn no_such_option<'a>(option: &str, list: &Element, offered: impl Iterator<Item = &'a str>) -> Obstacle {
    let mut offered: Vec<String> = offered.take(MOST_LISTED + 1).map(|label| quoted(label, 60)).collect();
    if let Some(more) = offered.get_mut(MOST_LISTED) {
        *more = "…".into();
    }
    let offered = if offered.is_empty() { "none".into() } else { offered.join(", ") };
    Obstacle::blocked(format!(
        "{} has no option {option}; it offers {offered}",
        list.label(),
        option = quoted(option, 200)
    ))
}

pub fn is_named(element: &Element, option: &str) -> bool {
    element.aliases.iter().chain([&element.name]).any(|name| loose_name(name) == loose_name(option))
        || is_headed(element, option)
}

/// An option may have a description under its name.
fn is_headed(element: &Element, option: &str) -> bool {
    element.text.lines().next().is_some_and(|line| loose_name(line) == loose_name(option))
}

/// The option with that whole name, or else the only one whose first line is that name.
pub(super) fn pick<'a>(option: &str, offered: &'a [Element]) -> Option<&'a Element> {
    let named: Vec<&Element> = offered.iter().filter(|offer| is_named(offer, option)).collect();
    let is_whole =
        |offer: &&Element| offer.aliases.iter().chain([&offer.name]).any(|n| loose_name(n) == loose_name(option));
    named.iter().copied().find(is_whole).or(named.first().copied().filter(|_| named.len() == 1))
}

/// The parts of `Europe > Norway > Bergen`.
pub fn path(option: &str) -> Vec<&str> {
    option.split(" > ").map(str::trim).collect()
}

pub fn leaf(option: &str) -> &str {
    path(option).pop().unwrap_or(option)
}

pub fn is_chosen(option: &Element) -> Option<bool> {
    option.checked.or(option.selected)
}

/// Whether a closed list names the option among its choices.
pub fn displays(list: &Element, option: &str) -> bool {
    let shown = list.value.iter().chain([&list.text]).flat_map(|text| text.split(['\n', ',', ';']));
    shown.into_iter().any(|choice| loose_name(choice) == loose_name(option))
        || option.contains([',', ';']) && contains_words(list.shown_text(), option)
}
