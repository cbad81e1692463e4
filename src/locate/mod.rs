//! Picks the element that a target means from the candidates that a query found.
//!
//! Rules narrow the candidates in a fixed order. If several remain, the result is ambiguous; it is never guessed.

mod describe;
mod explain;
mod near;
mod score;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

pub use describe::descriptions;
pub use explain::{explain_none, explain_several};

pub use crate::language::Use;
use crate::language::{Description, Ordinal};
use crate::page::{CoverShape, Element, ElementId, ElementQuery, QueryResult, Reach};
pub use score::may_stand_for_caption;
use score::{name_score, role_score, use_score};

#[derive(Clone, Debug, PartialEq)]
pub enum Found<'a> {
    One(&'a Element),
    Several(Vec<&'a Element>),
    None,
}

impl Description {
    pub fn query(&self) -> ElementQuery {
        ElementQuery::Wanted { role: self.role.clone(), name: self.name.clone(), near: self.near.clone() }
    }
}

/// The matches that an ordinal counts, in order.
pub fn counted<'a>(description: &Description, wanted: Use, result: &'a QueryResult) -> Vec<&'a Element> {
    let mut matches = candidates(description, wanted, result);
    keep_best(&mut matches, |element| description.role.as_deref().map_or(1, |role| role_score(element, role)));
    keep_best(&mut matches, |element| use_score(element, wanted));
    matches
}

/// The elements that fit the description, before its ordinal or their rank picks one.
fn candidates<'a>(description: &Description, wanted: Use, result: &'a QueryResult) -> Vec<&'a Element> {
    let name = description.name.as_deref().map(crate::page::words::loose_name);
    let named = |element: &Element| name.as_deref().map_or(1, |name| name_score(element, name));
    let role = |element: &Element| description.role.as_deref().map_or(1, |role| role_score(element, role));
    let usable = |element: &Element| use_score(element, wanted);

    let mut matches: Vec<&Element> = result
        .elements
        .iter()
        .filter(|element| named(element) > 0 && role(element) > 0 && usable(element) > 0)
        .collect();
    // A match by words, even on plain text, beats a guess from an icon.
    keep_best(&mut matches, |element| named(element) > score::ICON_GUESS);
    // A text field may have borrowed a heading as its caption, and a click or hover then means the heading. Plain
    // text does not win in this way, because it is usually the field's own label.
    let is_named_heading = |element: &&Element| element.role == "heading" && named(element) > score::WEAK_NAME;
    if wanted == Use::Click && matches.iter().any(is_named_heading) {
        let is_borrowed =
            |element: &Element| named(element) == score::WEAK_NAME || element.weak_names.contains(&element.name);
        matches.retain(|element| !(score::takes_typing(element) && is_borrowed(element)));
    }
    keep_best(&mut matches, |element| usable(element) > score::LAST_RESORT);
    // The items of a list within a list are items too.
    if wanted != Use::Count || name.is_some() {
        matches = merge_nested(&matches, |element| (usable(element), role(element), element.interactivity));
    }

    // `near` is applied before covers are considered, so that a covered button is not replaced by the next row's.
    if let Some(text) = &description.near {
        matches = near::nearest(text, &matches, &result.anchors, description.ordinal.is_some());
    }
    keep_best(&mut matches, |element| !is_behind_dialog(element));
    matches
}

/// Chooses among the results of `description.query()`.
pub fn locate<'a>(description: &Description, wanted: Use, result: &'a QueryResult) -> Found<'a> {
    let name = description.name.as_deref().map(crate::page::words::loose_name);
    let named = |element: &Element| name.as_deref().map_or(1, |name| name_score(element, name));
    let role = |element: &Element| description.role.as_deref().map_or(1, |role| role_score(element, role));
    let usable = |element: &Element| use_score(element, wanted);
    let mut matches = candidates(description, wanted, result);

    if let Some(ordinal) = description.ordinal {
        let needed = if let Ordinal::Nth(n) = ordinal { n as usize } else { 1 };
        keep_best_of_enough(&mut matches, needed, role);
        keep_best_of_enough(&mut matches, needed, usable);
        // A truncated result holds the first matches and the very last, so the last cannot be counted to.
        let counted = matches.len().saturating_sub(usize::from(result.truncated && description.near.is_none()));
        let chosen = match ordinal {
            Ordinal::Last => matches.last(),
            Ordinal::Nth(_) => {
                needed.checked_sub(1).filter(|&index| index < counted).and_then(|index| matches.get(index))
            }
        };
        return chosen.map_or(Found::None, |element| Found::One(element));
    }

    keep_best(&mut matches, role);
    keep_best(&mut matches, usable);
    keep_best(&mut matches, named);
    keep_best(&mut matches, |element| !matches!(element.reach, Reach::Covered { .. }));
    if !matches!(wanted, Use::Look | Use::Value | Use::Rows | Use::Container) {
        keep_best(&mut matches, |element| !element.disabled);
    }
    match matches[..] {
        [] => Found::None,
        [element] => Found::One(element),
        _ => Found::Several(matches),
    }
}

fn keep_best<Rank: Ord>(items: &mut Vec<&Element>, rank: impl Fn(&Element) -> Rank) {
    let best = items.iter().map(|item| rank(item)).max();
    items.retain(|item| Some(rank(item)) == best);
}

/// Keeps only the best matches, unless there are fewer than `needed`.
fn keep_best_of_enough(matches: &mut Vec<&Element>, needed: usize, rank: impl Fn(&Element) -> u8) {
    let mut best = matches.clone();
    keep_best(&mut best, rank);
    if best.len() >= needed {
        *matches = best;
    }
}

fn is_behind_dialog(element: &Element) -> bool {
    matches!(&element.reach, Reach::Covered { by } if by.shape == CoverShape::Dialog)
}

/// Where one match is inside another, keeps the better one, or the inner one if they are equal.
fn merge_nested<'a, Rank: Ord>(matches: &[&'a Element], rank: impl Fn(&Element) -> Rank) -> Vec<&'a Element> {
    let by_id: BTreeMap<&ElementId, &Element> = matches.iter().map(|element| (&element.id, *element)).collect();
    let mut losers = BTreeSet::new();
    for inner in matches {
        for outer in inner.ancestors.iter().filter_map(|id| by_id.get(id)) {
            losers.insert(if rank(inner) >= rank(outer) { &outer.id } else { &inner.id });
        }
    }
    matches.iter().copied().filter(|element| !losers.contains(&element.id)).collect()
}
