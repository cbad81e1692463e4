//! Judges a control's risk from its icon or emoji.

use super::Risk;
use crate::page::{Element, words};

const EMOJI: [(Risk, &str); 3] = [(Risk::Deletes, "🗑🚮"), (Risk::Pays, "💳💸"), (Risk::Sends, "📤📨")];
/// The names that icon sets use, apart from the verbs in the lexicon.
const ICONS: [(Risk, &str); 2] = [
    (Risk::Deletes, "trash,trashcan,trashbin,bin,dustbin,wastebasket,garbage,rubbish,del"),
    (Risk::Sends, "paper plane,paperplane,paper airplane,send plane"),
];
/// Icons that restore from the bin, or delete one character.
const HARMLESS: [&str; 5] = ["restore", "undo", "arrow up", "delete left", "backspace"];

pub fn risk(control: &Element) -> Option<Risk> {
    let shown = if control.text.is_empty() { &control.name } else { &control.text };
    let is_wordless = !shown.contains(char::is_alphabetic);
    // If the control also has words, only the bin emoji counts.
    let mut emoji = EMOJI.iter().filter(|(risk, _)| is_wordless || *risk == Risk::Deletes);
    let by_emoji = emoji.find(|(_, emoji)| shown.contains(|c| emoji.contains(c))).map(|(risk, _)| *risk);
    by_emoji.or_else(|| of_icon(control.icon.as_deref()?)).or_else(|| {
        let name = words::loose(&control.name);
        ICONS.iter().find(|(_, icons)| icons.split(',').any(|icon| icon == name)).map(|(risk, _)| *risk)
    })
}

fn of_icon(icon: &str) -> Option<Risk> {
    let spaced = format!(" {} ", icon.to_lowercase().replace(|c: char| !c.is_alphabetic(), " "));
    let has = |name: &str| spaced.contains(&format!(" {name} "));
    let by_name = ICONS.iter().find(|(_, icons)| icons.split(',').any(has)).map(|(risk, _)| *risk);
    // "remove" is not matched, because icon sets also use it for a minus and a cross.
    by_name.or(has("delete").then_some(Risk::Deletes)).filter(|_| !HARMLESS.into_iter().any(has))
}
