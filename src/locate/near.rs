//! Implements `near "text"`: keeps the matches with the closest common ancestor, then the nearest of those on screen.

use super::{is_behind_dialog, keep_best};
use crate::page::words::{contains_words, loose_name};
use crate::page::{Element, ElementId};

/// Distances that differ by less than this many pixels are equal.
const TIE_PIXELS: f64 = 2.0;

/// With `counting`, distance is ignored, so that an ordinal can choose among all that share the ancestor.
pub fn nearest<'a>(text: &str, matches: &[&'a Element], anchors: &[Element], counting: bool) -> Vec<&'a Element> {
    let text = loose_name(text);
    let mut anchors: Vec<&Element> = anchors.iter().filter(|anchor| mention_score(anchor, &text) > 0).collect();
    if matches.iter().any(|element| !is_behind_dialog(element)) {
        keep_best(&mut anchors, |anchor| !is_behind_dialog(anchor));
    }
    keep_best(&mut anchors, |anchor| mention_score(anchor, &text));

    // The text may occur in several places. Use the one that leaves the fewest matches.
    let groups: Vec<_> = anchors.iter().map(|anchor| (*anchor, closest_relatives(anchor, matches))).collect();
    let smallest = groups.iter().map(|(_, closest_relatives)| closest_relatives.len()).filter(|&size| size > 0).min();
    let mut chosen: Vec<&ElementId> = vec![];
    for (anchor, closest_relatives) in
        groups.iter().filter(|(_, closest_relatives)| Some(closest_relatives.len()) == smallest)
    {
        let least = closest_relatives.iter().map(|element| distance(anchor, element)).fold(f64::INFINITY, f64::min);
        let close =
            closest_relatives.iter().filter(|element| counting || distance(anchor, element) < least + TIE_PIXELS);
        chosen.extend(close.map(|element| &element.id));
    }
    matches.iter().copied().filter(|element| chosen.contains(&&element.id)).collect()
}

/// 2 if the anchor is the text, 1 if it has it as whole words, 0 if only inside a longer word or number.
fn mention_score(anchor: &Element, text: &str) -> u8 {
    let texts = || [&anchor.name, &anchor.text].into_iter().chain(&anchor.aliases).chain(&anchor.value);
    if !texts().any(|texts| contains_words(texts, text)) {
        return 0;
    }
    1 + u8::from(texts().chain(&anchor.weak_names).any(|texts| loose_name(texts) == text))
}

fn path(element: &Element) -> impl Iterator<Item = &ElementId> {
    element.ancestors.iter().chain([&element.id])
}

/// The matches under the lowest ancestor of the anchor that has any.
fn closest_relatives<'a>(anchor: &Element, matches: &[&'a Element]) -> Vec<&'a Element> {
    let shared = |element: &Element| path(anchor).zip(path(element)).take_while(|(a, b)| a == b).count();
    let mut closest_relatives = matches.to_vec();
    keep_best(&mut closest_relatives, shared);
    // If the anchor's own row has no match, another row's match belongs to the wrong record.
    let branch_is_row = |of: &Element, depth| path(of).nth(depth).is_some_and(|branch| of.rows.contains(branch));
    closest_relatives
        .retain(|element| !(branch_is_row(anchor, shared(element)) && branch_is_row(element, shared(element))));
    closest_relatives
}

/// Distance in reading order: the same line is closest, then below. Anything above a heading is very far.
fn distance(anchor: &Element, element: &Element) -> f64 {
    let (a, b) = (anchor.rect, element.rect);
    let gap = |from: f64, length: f64, to: f64, other: f64| (to - from - length).max(from - to - other).max(0.0);
    let (across, down) = (gap(a.x, a.width, b.x, b.width), gap(a.y, a.height, b.y, b.height));
    if (a.centre().y - b.centre().y).abs() < a.height.max(b.height) / 2.0 {
        return across / 10.0 + if b.x < a.x { 2.0 * TIE_PIXELS } else { 0.0 };
    }
    let above = match (b.y < a.y, anchor.role.as_str()) {
        (true, "heading") => 100_000.0,
        (true, _) => 2.0 * down + 40.0,
        (false, _) => 0.0,
    };
    200.0 + down + across + above
}
