//! Normalises messages and lexicon entries so that they can be compared. `build.rs` uses it too.

/// The token that separates two clauses in normalised text.
pub const BREAK: char = '|';

/// Lower-case words with a space before and after each.
pub fn normalise(text: &str) -> String {
    let mut normalised = String::from(" ");
    for c in text.chars().flat_map(char::to_lowercase) {
        match c {
            // The dot that lowering a Turkish İ leaves, and characters that do not show.
            '\u{307}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' => {}
            '\'' | '’' if !normalised.ends_with(' ') => normalised.push('\''),
            _ if is_separator(c) => {
                end_word(&mut normalised);
                if ".,;:!?|—–…。、，；：！？،؛؟।".contains(c) && normalised.len() > 1 && !normalised.ends_with("| ")
                {
                    normalised.extend([BREAK, ' ']);
                }
            }
            _ => normalised.push(c),
        }
    }
    end_word(&mut normalised);
    normalised
}

/// Whether the character belongs to a script that has no spaces between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn end_word(normalised: &mut String) {
    normalised.truncate(normalised.trim_end_matches(['\'', ' ']).len());
    normalised.push(' ');
}

/// The marks of Indic scripts, Thai, Hebrew and Arabic are not letters, but are parts of words.
fn is_separator(c: char) -> bool {
    "،؛؟।".contains(c) || !(c.is_alphanumeric() || matches!(c, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{eff}'))
}
