//! Error messages for a target that matched several elements, or none.

use super::Use;
use super::score::{name_score, role_score, use_score};
use crate::language::{Description, Ordinal, Target};
use crate::page::words::{clip, loose_name, quoted};
use crate::page::{Element, QueryResult};

const MAX_LISTED: usize = 8;
const MAX_SUGGESTED: usize = 5;

/// The message for equal matches: each with its surroundings, and how to tell them apart.
pub fn explain_several(target: &Target, matches: &[&Element]) -> String {
    let place = |element: &&Element| match element.surroundings.join(" ") {
        around if around.is_empty() => {
            format!("{} at {:.0},{:.0}", element.label(), element.rect.centre().x, element.rect.centre().y)
        }
        around => format!("{} near {}", element.label(), quoted(&around, 80)),
    };
    let mut listed: Vec<String> = matches.iter().take(MAX_LISTED).map(place).collect();
    if matches.len() > MAX_LISTED {
        listed.push(format!("and {} more", matches.len() - MAX_LISTED));
    }
    let remedy = match target {
        Target::Described(description) => {
            let unique =
                |piece: &&String| matches.iter().filter(|other| other.surroundings.contains(piece)).count() == 1;
            let piece = matches.iter().find_map(|element| element.surroundings.iter().find(unique));
            let by_text = piece.map(|piece| Description { near: Some(piece.clone()), ..description.clone() });
            let by_order = Description { ordinal: Some(Ordinal::Nth(1)), ..description.clone() };
            let ways: Vec<_> =
                by_text.into_iter().chain([by_order]).map(|way| Target::Described(way).to_string()).collect();
            format!("Say which, as in {}", ways.join(" or "))
        }
        _ => "Make it more specific".to_owned(),
    };
    format!("{target} matches {} elements: {}. {remedy}", matches.len(), listed.join("; "))
}

/// The message for no match. It suggests the closest names in `controls`, a result of `ElementQuery::Controls`.
pub fn explain_none(target: &Target, wanted: Use, controls: &QueryResult) -> String {
    let mut message = format!("nothing visible matches {target}");
    if let Target::Described(description) = target {
        message += &near_miss(description, wanted, controls).unwrap_or_else(|| closest(description, wanted, controls));
    }
    if let Some(frame) = controls.unread_frames.first() {
        message += &format!(". A frame could not be read: {}", clip(frame, 100));
    }
    message
}

/// If an element has the right name and role, says why it still did not match.
fn near_miss(description: &Description, wanted: Use, controls: &QueryResult) -> Option<String> {
    let name = description.name.as_deref().map(loose_name);
    let fits = |element: &&Element| {
        name.as_deref().is_none_or(|name| name_score(element, name) > 0)
            && description.role.as_deref().is_none_or(|role| role_score(element, role) > 0)
    };
    let alike: Vec<&Element> = controls.elements.iter().filter(fits).collect();
    let first = alike.first()?;
    let usable = alike.iter().filter(|element| use_score(element, wanted) > 0).count();
    match (usable, wanted, &description.near, description.ordinal) {
        (0, Use::Type, ..) => Some(format!(": {} takes no typing", first.label())),
        (0, Use::Check, ..) => Some(format!(": {} cannot be checked; click it instead", first.label())),
        (_, _, Some(near), _) => Some(format!(": there is {}, but none that belongs with {near:?}", first.label())),
        (_, _, _, Some(_)) if controls.truncated => Some(": too many match to count that far; use near".to_owned()),
        (1, _, _, Some(_)) => Some(": there is only 1".to_owned()),
        (count, _, _, Some(_)) => Some(format!(": there are only {count}")),
        _ => None,
    }
}

fn closest(description: &Description, wanted: Use, controls: &QueryResult) -> String {
    let name = loose_name(&clip(description.name.as_deref().unwrap_or_default(), 100));
    let likeness = |element: &Element| {
        let own = loose_name(&clip(&element.name, 100));
        let part = !name.is_empty() && own.len() > 2 && (own.contains(&name) || name.contains(&own));
        let bonus = f64::from(u8::from(part)) * 0.5 + f64::from(use_score(element, wanted)) * 0.05;
        strsim::normalized_damerau_levenshtein(&own, &name) + bonus
    };
    let named = controls.elements.iter().filter(|element| !element.name.is_empty());
    let mut ranked: Vec<(f64, String)> = named.map(|element| (likeness(element), element.label())).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut labels: Vec<String> = vec![];
    for (_, label) in ranked {
        if labels.len() < MAX_SUGGESTED && !labels.contains(&label) {
            labels.push(label);
        }
    }
    if labels.is_empty() { String::new() } else { format!(". Closest: {}", labels.join(", ")) }
}
