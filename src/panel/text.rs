//! Makes file names and sentences for the panel.

/// Makes a title into a file name, without an extension, that is safe on every file system.
pub(super) fn file_stem(title: &str) -> String {
    let title = title.to_lowercase();
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(6).collect();
    if words.is_empty() { "flow".into() } else { words.join("-").chars().take(60).collect() }
}

/// The last part of a path.
pub(super) fn last_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// Capitalises a message and adds a full stop. The core's messages are written to follow a colon.
pub(super) fn as_sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    let stop = if clause.ends_with(['.', '!', '?']) || clause.contains('\n') { "" } else { "." };
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(stop.chars()).collect()
}
