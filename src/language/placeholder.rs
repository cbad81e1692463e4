//! Finds, fills and escapes `{{NAME}}` placeholders in text.

/// What stands in logs for a password, whatever its length.
pub const HIDDEN_TEXT: &str = "••••";

/// The variables that every run has, unless the user gives others of these names.
pub const BUILT_IN_VARIABLES: [&str; 2] = ["unique", "today"];

const MAX_NAME_BYTES: usize = 100;

pub fn is_variable_name(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
}

/// Replaces each `{{NAME}}` that `value` knows, in one pass, and leaves the others unchanged.
pub fn fill(text: &str, value: &dyn Fn(&str) -> Option<String>) -> String {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((start, name, end)) = next(rest) {
        filled.push_str(&rest[..start]);
        filled.push_str(value(name).as_deref().unwrap_or(&rest[start..end]));
        rest = &rest[end..];
    }
    filled + rest
}

/// Applies `change` to each placeholder, and escapes what it gives. Text with no placeholder is changed as a whole.
pub(super) fn fill_escaped(text: &str, change: &dyn Fn(&str) -> String, escape: &dyn Fn(&str) -> String) -> String {
    if next(text).is_none() {
        return change(text);
    }
    fill(text, &|name| {
        let value = change(&format!("{{{{{name}}}}}"));
        // A secret keeps its placeholder until it reaches the page.
        let (mut escaped, mut rest) = (String::new(), value.as_str());
        while let Some((start, _, end)) = next(rest) {
            escaped += &(escape(&rest[..start]) + &rest[start..end]);
            rest = &rest[end..];
        }
        Some(escaped + &escape(rest))
    })
}

/// The names between `{{` and `}}`.
pub fn placeholders(text: &str) -> Vec<String> {
    let mut names = vec![];
    let mut rest = text;
    while let Some((_, name, end)) = next(rest) {
        names.push(name.to_owned());
        rest = &rest[end..];
    }
    names
}

/// Escapes the selected placeholders with full-width braces, so that they are not filled in.
pub fn escape_placeholders(text: &str, include: &dyn Fn(&str) -> bool) -> String {
    let (mut escaped, mut rest) = (String::new(), text);
    while let Some((start, name, end)) = next(rest) {
        match include(name) {
            true => escaped += &format!("{}｛｛{}｝｝", &rest[..start], &rest[start + 2..end - 2]),
            false => escaped += &rest[..end],
        }
        rest = &rest[end..];
    }
    escaped + rest
}

/// Undoes [`escape_placeholders`].
pub fn restore(text: &str, include: &dyn Fn(&str) -> bool) -> String {
    let mut pieces = text.split("｛｛");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |restored, piece| match piece.split_once("｝｝").filter(|(name, _)| include(name.trim())) {
        Some((name, rest)) => format!("{restored}{{{{{name}}}}}{rest}"),
        None => format!("{restored}｛｛{piece}"),
    })
}

/// Where the first placeholder starts, its name, and where it ends.
fn next(text: &str) -> Option<(usize, &str, usize)> {
    text.match_indices('{').find_map(|(start, _)| {
        let inside = text[start..].strip_prefix("{{")?;
        let length = inside.find(['{', '}'])?;
        let name = inside[..length].trim();
        (inside[length..].starts_with("}}") && is_variable_name(name)).then_some((start, name, start + length + 4))
    })
}

/// Whether the text is empty or only placeholders, and so reveals nothing.
pub fn is_only_placeholders(text: &str) -> bool {
    fill(text, &|_| Some(String::new())).is_empty()
}
