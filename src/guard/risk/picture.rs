//! What an icon or an emoji says a control does.

use super::Risk;
use crate::page::{Element, words};

const EMOJI: [(Risk, &str); 3] = [(Risk::Deletes, "🗑🚮"), (Risk::Pays, "💳💸"), (Risk::Sends, "📤📨")];
/// What icon sets call these pictures, apart from the verbs in the lexicons.
const ICONS: [(Risk, &str); 2] = [
    (Risk::Deletes, "trash,trashcan,trashbin,bin,dustbin,wastebasket,garbage,rubbish,del"),
    (Risk::Sends, "paper plane,paperplane,paper airplane,send plane"),
];
/// An icon that takes something out of the bin, or deletes one letter.
const HARMLESS: [&str; 5] = ["restore", "undo", "arrow up", "delete left", "backspace"];

pub fn risk(control: &Element) -> Option<Risk> {
    let shown = if control.text.is_empty() { &control.name } else { &control.text };
    let is_wordless = !shown.contains(char::is_alphabetic);
    // Beside words, only a bin still says what will happen.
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
    // "remove" is also the name of a minus and of a cross, so the control's own name decides on that one.
    by_name.or(has("delete").then_some(Risk::Deletes)).filter(|_| !HARMLESS.into_iter().any(has))
}
