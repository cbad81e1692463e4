//! Scores how well an element matches a name, a role and a use. Higher is better, and 0 is no match.

use super::Use;
use crate::page::words::{contains_words, loose_name};
use crate::page::{Element, Field, Interactivity};

/// The name score of an element that matches only by what its icon usually means.
pub const ICON_GUESS: u8 = 1;
/// The name score of a row that has the name as a part of its text.
pub const PART_OF_ROW: u8 = 2;
/// The name score of an element that matches only by a weak name, such as the caption beside it.
pub const WEAK_NAME: u8 = 3;
/// The use score of an element that the action might work on, such as plain text for a click.
pub const LAST_RESORT: u8 = 1;

/// Each group names one icon: its names in icon sets, its symbols, and what people call it.
const ICON_NAMES: &[&[&str]] = &[
    &["close", "x", "×", "✕", "✖", "✗", "times", "xmark", "x lg", "dismiss"],
    &["delete", "remove", "trash", "trash can", "trash alt", "bin", "🗑", "🗑️"],
    &["edit", "pencil", "pen", "pencil alt", "pen to square", "✎", "✏️"],
    &["search", "magnifier", "magnify", "magnifying glass", "🔍"],
    &["menu", "bars", "hamburger", "☰"],
    &["settings", "gear", "cog", "⚙", "⚙️"],
    &["add", "plus", "+"],
    &["more", "ellipsis", "three dots", "more vert", "⋮", "⋯", "…"],
    &["next", "chevron right", "arrow right", "angle right", "›", "»", "→"],
    &["previous", "prev", "back", "chevron left", "arrow left", "angle left", "‹", "«", "←"],
];

/// `name` must already have been through `loose_name`.
pub fn name_score(element: &Element, name: &str) -> u8 {
    let is = |other: &String| loose_name(other) == name;
    let has_firm_name = element.placeholder_behind_caption().is_none();
    if (has_firm_name && is(&element.name)) || element.aliases.iter().any(is) {
        return 4;
    }
    if element.weak_names.iter().any(is) {
        return WEAK_NAME;
    }
    if element.is_named_by_text && element.weak_names.iter().any(|line| contains_words(line, name)) {
        return PART_OF_ROW;
    }
    let wordless = element.interactivity > Interactivity::PlainText && element.text.chars().count() <= 2;
    let own = loose_name(&element.name);
    let matches_icon = ICON_NAMES.iter().any(|words| words.contains(&name) && words.contains(&own.as_str()));
    if wordless && element.field.is_none() && matches_icon { ICON_GUESS } else { 0 }
}

pub fn role_score(element: &Element, role: &str) -> u8 {
    let own = element.role.as_str();
    let guessed = matches!(element.interactivity, Interactivity::Cursor | Interactivity::Listener);
    if own == role {
        // Page code calls anything with a listener a button, so that role is weak evidence. A link is always real.
        return if guessed && role == "button" { 1 } else { 2 };
    }
    u8::from(match role {
        "textbox" => takes_typing(element),
        "searchbox" | "spinbutton" => own == "textbox",
        "combobox" => own == "listbox",
        "listbox" => own == "combobox",
        "checkbox" => matches!(own, "switch" | "menuitemcheckbox"),
        "switch" => own == "checkbox",
        "radio" => own == "menuitemradio",
        "menuitem" => own.starts_with("menuitem"),
        "dialog" => own == "alertdialog",
        "cell" => matches!(own, "gridcell" | "columnheader" | "rowheader"),
        "image" => own == "img",
        "table" => matches!(own, "grid" | "treegrid"),
        "grid" => matches!(own, "table" | "treegrid"),
        "region" => element.scrollable,
        "button" | "link" => guessed,
        _ => false,
    })
}

pub fn use_score(element: &Element, wanted: Use) -> u8 {
    let role = element.role.as_str();
    let control = element.interactivity > Interactivity::PlainText;
    let best_or = |best: bool, good: bool, rest: u8| match (best, good) {
        (true, _) => 3,
        (_, true) => 2,
        _ => rest,
    };
    match wanted {
        Use::Click => best_or(control && !takes_typing(element), control, clickable_text(element)),
        Use::Type => best_or(
            takes_typing(element) || element.field == Some(Field::Slider),
            role == "spinbutton",
            u8::from(role == "combobox"),
        ),
        Use::Select => best_or(
            element.field == Some(Field::Select) || role == "combobox",
            matches!(role, "listbox" | "radiogroup") || element.expanded.is_some(),
            u8::from(control),
        ),
        Use::Check => best_or(element.checked.is_some(), element.selected.is_some(), 0),
        Use::Scroll => best_or(element.scrollable, false, LAST_RESORT),
        Use::Upload => best_or(element.field == Some(Field::File), control, LAST_RESORT),
        Use::Value => best_or(element.value.is_some(), control, LAST_RESORT),
        Use::Rows => best_or(matches!(role, "table" | "grid" | "treegrid" | "list"), false, 2),
        Use::Container => best_or(!control && !matches!(role, "text" | "heading"), role == "heading", LAST_RESORT),
        Use::Count => 2,
        Use::Look => best_or(control, element.value.is_some(), LAST_RESORT),
    }
}

/// A region scores 0, because a click in its middle would not land on the text that names it.
fn clickable_text(element: &Element) -> u8 {
    let region = matches!(element.role.as_str(), "dialog" | "alertdialog" | "region" | "navigation" | "form" | "main");
    if region { 0 } else { LAST_RESORT }
}

pub fn takes_typing(element: &Element) -> bool {
    matches!(element.field, Some(Field::Text | Field::Password | Field::Card | Field::Picker | Field::Editor))
}

/// Whether the action could mean this control, which has only a caption beside it to go by.
pub fn may_stand_for_caption(control: &Element, wanted: Use) -> bool {
    let opens = control.has_popup || control.expanded.is_some();
    let shows_digits = control.text.contains(|c: char| c.is_ascii_digit());
    match wanted {
        Use::Type => control.field.is_some() || control.role != "radiogroup" && (opens || shows_digits),
        _ => {
            !matches!(control.field, Some(Field::Password | Field::Card | Field::Slider | Field::File | Field::Editor))
        }
    }
}
