//! Hints: the short labels by which a model refers to elements. Each stays with one element for the whole run.

use std::collections::BTreeMap;

use super::ElementId;

/// Leaves out G, I, O, Q and V, which at a hint's size look like C, L, D and U.
const LETTERS: &[u8] = b"ABCDEFHJKLMNPRSTUWXYZ";

#[derive(Debug, Default)]
pub struct Hints {
    labels: BTreeMap<ElementId, String>,
    elements: BTreeMap<String, ElementId>,
}

impl Hints {
    pub fn label(&mut self, element: &ElementId) -> String {
        if let Some(label) = self.labels.get(element) {
            return label.clone();
        }
        let label = label_for(self.labels.len());
        self.labels.insert(element.clone(), label.clone());
        self.elements.insert(label.clone(), element.clone());
        label
    }

    /// The element that has this hint, in any letter case.
    pub fn element(&self, hint: &str) -> Option<&ElementId> {
        self.elements.get(&hint.trim().trim_matches(['[', ']']).to_ascii_uppercase())
    }
}

/// A, B, … Z, AA, AB, as spreadsheets number their columns.
fn label_for(number: usize) -> String {
    let last = char::from(LETTERS[number % LETTERS.len()]);
    match number / LETTERS.len() {
        0 => last.to_string(),
        rest => format!("{}{last}", label_for(rest - 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_grow_a_letter_only_when_the_shorter_ones_run_out() {
        assert_eq!([0, 20, 21, 461, 462].map(label_for), ["A", "Z", "AA", "ZZ", "AAA"]);
    }

    #[test]
    fn a_hint_stays_with_its_element_in_any_letter_case() {
        let mut hints = Hints::default();
        let labels = ["x", "y", "x"].map(|id| hints.label(&id.to_owned()));
        assert_eq!(labels, ["A", "B", "A"]);
        assert_eq!(hints.element("b").map(String::as_str), Some("y"));
        assert_eq!(hints.element("C"), None);
    }
}
