//! Parses keys and chords into the names of `KeyboardEvent.key`, and formats them back.

use std::fmt;

use super::SentenceError::FreeForm;
use super::token::Token;
use super::{Parsed, malformed, nearest};
use crate::page::Chord;

const NAMED: &str = "Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft \
    ArrowRight ContextMenu Control Shift Alt Meta F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12";
const ALIASES: [(&str, &str); 14] = [
    ("space", " "),
    ("spacebar", " "),
    ("plus", "+"),
    ("return", "Enter"),
    ("esc", "Escape"),
    ("del", "Delete"),
    ("up", "ArrowUp"),
    ("down", "ArrowDown"),
    ("left", "ArrowLeft"),
    ("right", "ArrowRight"),
    ("ctrl", "Control"),
    ("cmd", "Meta"),
    ("command", "Meta"),
    ("option", "Alt"),
];

pub(super) fn chord(tokens: &[Token]) -> Parsed<Chord> {
    let spelling = match tokens {
        [] => return malformed("the key is missing, as in press Enter or press Control+K"),
        [Token::Quoted(spelling)] => spelling.clone(),
        _ => tokens.iter().map(Token::word).collect::<Option<Vec<_>>>().ok_or(FreeForm)?.join(" "),
    };
    // The last character is always part of the key, so that `Control++` is Control and plus.
    let last = spelling.char_indices().next_back().map_or(0, |(at, _)| at);
    let (held, name) =
        spelling[..last].rfind('+').map_or(("", &*spelling), |at| (&spelling[..at], &spelling[at + 1..]));
    let mut chord = Chord::default();
    for modifier in held.split('+').filter(|_| !held.is_empty()) {
        match key(modifier).as_deref() {
            Some("Control") => chord.control = true,
            Some("Shift") => chord.shift = true,
            Some("Alt") => chord.alt = true,
            Some("Meta") => chord.meta = true,
            _ if tokens.len() > 1 => return Err(FreeForm),
            _ => return malformed(format!("{modifier:?} cannot be held; use Control, Shift, Alt or Meta")),
        }
    }
    let Some(pressed) = key(name) else {
        return match nearest(name, NAMED.split(' ')).filter(|key| key.get(..1) == name.to_uppercase().get(..1)) {
            Some(key) => malformed(format!("{name:?} is not a key; did you mean {key}?")),
            None if !held.is_empty() && tokens.len() == 1 => malformed(format!("{name:?} is not a key")),
            None => Err(FreeForm),
        };
    };
    // `Control+K` is how people write the chord whose event has the key `k`.
    chord.key = match (pressed.len(), chord.shift, held.is_empty()) {
        (1, true, _) => pressed.to_ascii_uppercase(),
        (1, false, false) => pressed.to_ascii_lowercase(),
        _ => pressed,
    };
    Ok(chord)
}

fn key(name: &str) -> Option<String> {
    let name = if name == " " { name } else { name.trim() };
    if name.chars().count() == 1 {
        return Some(name.to_owned());
    }
    let joined = name.replace(' ', "");
    let mut spellings = NAMED.split(' ').map(|key| (key, key)).chain(ALIASES);
    spellings.find(|(spelling, _)| spelling.eq_ignore_ascii_case(&joined)).map(|(_, key)| key.to_owned())
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modifiers = [(self.control, "Control+"), (self.alt, "Alt+"), (self.shift, "Shift+"), (self.meta, "Meta+")];
        let held: String = modifiers.iter().filter(|(down, _)| *down).map(|(_, name)| *name).collect();
        match self.key.as_str() {
            " " => write!(f, "{held}Space"),
            "\"" | "“" | "„" if held.is_empty() => write!(f, "'{}'", self.key),
            letter if letter.len() == 1 && !held.is_empty() => write!(f, "{held}{}", letter.to_ascii_uppercase()),
            key => write!(f, "{held}{key}"),
        }
    }
}
