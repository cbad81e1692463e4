//! Turns an element into descriptions that a saved step can use as its target.

use crate::language::Description;
use crate::page::{Element, Interactivity};

const MAX_NAME_LENGTH: usize = 80;
const MAX_NEAR_LENGTH: usize = 60;

/// Descriptions that might identify this element, shortest first. The caller must try them on the page.
pub fn descriptions(element: &Element) -> Vec<Description> {
    let short = |limit: usize| move |text: &&String| (1..=limit).contains(&text.chars().count());
    let known = [&element.name]
        .into_iter()
        .chain(&element.aliases)
        .chain(element.weak_names.iter().filter(|name| **name != element.name));
    // A field's value changes with use, so it is not used as a name.
    let names: Vec<&String> =
        known.filter(short(MAX_NAME_LENGTH)).filter(|name| element.value.as_ref() != Some(name)).take(3).collect();
    // A role that was guessed from a listener or the cursor may be guessed differently next time.
    let guessed = matches!(element.interactivity, Interactivity::Cursor | Interactivity::Listener) && !names.is_empty();
    let role = (element.role != "text" && !guessed).then_some(&element.role);

    let mut heads: Vec<(Option<&String>, Option<&String>)> = vec![];
    for name in &names {
        heads.push((None, Some(name)));
        heads.extend(role.map(|role| (Some(role), Some(*name))));
    }
    if names.is_empty() {
        heads.extend(role.map(|role| (Some(role), None)));
    }
    // Numbers and dates change from run to run, so words are tried first.
    let (words, numbered): (Vec<_>, Vec<_>) =
        element.surroundings.iter().filter(short(MAX_NEAR_LENGTH)).partition(|piece| !piece.contains(char::is_numeric));
    let nears = [None].into_iter().chain(words.into_iter().chain(numbered).take(4).map(Some));
    let with = |near: Option<&String>| {
        let near = near.cloned();
        heads.iter().map(move |(role, name)| Description {
            ordinal: None,
            role: role.cloned(),
            name: name.cloned(),
            near: near.clone(),
        })
    };
    nears.flat_map(with).collect()
}
