//! Implements `near "text"`: keeps the matches with the closest common ancestor, then the nearest of those on screen.

use super::{is_behind_dialog, keep_best};
use crate::page::words::{contains_words, loose_name};
use crate::page::{Element, ElementId};

/// Distances that differ by less than this many pixels are equal.
const TIE: f64 = 2.0;

/// With `counting`, distance is ignored, so that an ordinal can choose among all that share the ancestor.
pub fn nearest<'a>(text: &str, matches: &[&'a Element], anchors: &[Element], counting: bool) -> Vec<&'a Element> {
    let text = loose_name(text);
    let mut anchors: Vec<&Element> = anchors.iter().filter(|anchor| mention(anchor, &text) > 0).collect();
    if matches.iter().any(|element| !is_behind_dialog(element)) {
        keep_best(&mut anchors, |anchor| !is_behind_dialog(anchor));
    }
    keep_best(&mut anchors, |anchor| mention(anchor, &text));

    // The text may occur in several places. Use the one that leaves the fewest matches.
    let circles: Vec<_> = anchors.iter().map(|anchor| (*anchor, circle(anchor, matches))).collect();
    let smallest = circles.iter().map(|(_, circle)| circle.len()).filter(|&size| size > 0).min();
    let mut chosen: Vec<&ElementId> = vec![];
    for (anchor, circle) in circles.iter().filter(|(_, circle)| Some(circle.len()) == smallest) {
        let least = circle.iter().map(|element| distance(anchor, element)).fold(f64::INFINITY, f64::min);
        let close = circle.iter().filter(|element| counting || distance(anchor, element) < least + TIE);
        chosen.extend(close.map(|element| &element.id));
    }
    matches.iter().copied().filter(|element| chosen.contains(&&element.id)).collect()
}

/// 2 if the anchor is the text, 1 if it has it as whole words, 0 if only inside a longer word or number.
fn mention(anchor: &Element, text: &str) -> u8 {
    let said = || [&anchor.name, &anchor.text].into_iter().chain(&anchor.aliases).chain(&anchor.value);
    if !said().any(|said| contains_words(said, text)) {
        return 0;
    }
    1 + u8::from(said().chain(&anchor.weak_names).any(|said| loose_name(said) == text))
}

fn path(element: &Element) -> impl Iterator<Item = &ElementId> {
    element.ancestors.iter().chain([&element.id])
}

/// The matches under the lowest ancestor of the anchor that has any.
fn circle<'a>(anchor: &Element, matches: &[&'a Element]) -> Vec<&'a Element> {
    let shared = |element: &Element| path(anchor).zip(path(element)).take_while(|(a, b)| a == b).count();
    let mut circle = matches.to_vec();
    keep_best(&mut circle, shared);
    // If the anchor's own row has no match, another row's match belongs to the wrong record.
    let branch_is_row = |of: &Element, depth| path(of).nth(depth).is_some_and(|branch| of.rows.contains(branch));
    circle.retain(|element| !(branch_is_row(anchor, shared(element)) && branch_is_row(element, shared(element))));
    circle
}

/// Distance in reading order: the same line is closest, then below. Anything above a heading is very far.
fn distance(anchor: &Element, element: &Element) -> f64 {
    let (a, b) = (anchor.rect, element.rect);
    let gap = |from: f64, length: f64, to: f64, other: f64| (to - from - length).max(from - to - other).max(0.0);
    let (across, down) = (gap(a.x, a.width, b.x, b.width), gap(a.y, a.height, b.y, b.height));
    if (a.centre().y - b.centre().y).abs() < a.height.max(b.height) / 2.0 {
        return across / 10.0 + if b.x < a.x { 2.0 * TIE } else { 0.0 };
    }
    let above = match (b.y < a.y, anchor.role.as_str()) {
        (true, "heading") => 100_000.0,
        (true, _) => 2.0 * down + 40.0,
        (false, _) => 0.0,
    };
    200.0 + down + across + above
}
