//! Chooses the target that a saved step uses for an element. The recorder and "Save as flow" share these rules.

use super::volatile::is_stable_name;
use crate::language::{Description, Use};
use crate::locate::{Found, descriptions, locate};
use crate::page::{Element, QueryResult};

/// The descriptions to try, best first: short ones, but those with a count, a time or an id in them last.
pub fn stable_descriptions(element: &Element) -> Vec<Description> {
    let mut all = descriptions(element);
    all.sort_by_key(|Description { name, near, .. }| !name.iter().chain(near).all(|text| is_stable_name(text)));
    all
}

/// Whether a replay would take the description to mean this element. `found` is the result of its query.
pub fn identifies(description: &Description, element: &Element, wanted: Use, found: &QueryResult) -> bool {
    matches!(locate(description, wanted, found), Found::One(one) if one.id == element.id)
}
