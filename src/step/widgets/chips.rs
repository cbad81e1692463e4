//! Finds the chips in which a multiple-choice control shows what is chosen.

use super::options::is_named;
use crate::page::{Element, ElementQuery};
use crate::step::{PageReader, RunError};

/// A chip is at most this many levels from where its field is in the page.
const LEVELS: usize = 4;
/// A chip is at most this far above or below its field, in pixels.
const DISTANCE: f64 = 120.0;

impl PageReader {
    /// The elements with this name that stand with the control, and nearer to it than to any other field.
    pub(in crate::step) async fn chips(&self, control: &Element, name: &str) -> Result<Vec<Element>, RunError> {
        let wanted = |role: Option<&str>, name: Option<&str>| ElementQuery::Wanted {
            role: role.map(str::to_owned),
            name: name.map(str::to_owned),
            near: None,
        };
        let mut chips = self.query(&wanted(None, Some(name))).await?.elements;
        chips.retain(|chip| chip.field.is_none() && is_named(chip, name) && stands_with(chip, control));
        if !chips.is_empty() {
            let mut others = self.query(&wanted(Some("combobox"), None)).await?.elements;
            others.retain(|other| !other.is_within(&control.id) && !control.is_within(&other.id));
            chips.retain(|chip| others.iter().all(|other| kinship(chip, other) < kinship(chip, control)));
        }
        // The innermost comes first.
        chips.sort_by_key(|chip| std::cmp::Reverse(chip.ancestors.len()));
        Ok(chips)
    }
}

/// How many levels of the page the two share.
fn kinship(chip: &Element, field: &Element) -> usize {
    field.ancestors.iter().chain([&field.id]).zip(&chip.ancestors).take_while(|(one, other)| one == other).count()
}

fn stands_with(chip: &Element, control: &Element) -> bool {
    let is_near = (chip.rect.centre().y - control.rect.centre().y).abs() < DISTANCE;
    let is_choice = chip.checked.is_some() || chip.selected == Some(false) || control.role == "radiogroup";
    // What lies below an open list's field is an option.
    let is_level = chip.rect.y < control.rect.y + control.rect.height + 4.0 || control.expanded == Some(false);
    let is_related = kinship(chip, control) + LEVELS > control.ancestors.len();
    chip.id != control.id && is_near && is_level && !is_choice && is_related
}
