//! The regular expressions of `matches`. Matching takes time in proportion to the text, so none can hang a run.

use regex::{Regex, RegexBuilder};

use super::placeholder::{fill, fill_escaped};

const MAX_CHARACTERS: usize = 2000;
const MAX_COMPILED_BYTES: usize = 4 << 20;

/// `^` and `$` hold at each line. A placeholder that is left, as a secret's is, stands for itself.
pub fn compile(pattern: &str) -> Result<Regex, String> {
    if pattern.is_empty() || pattern.chars().count() > MAX_CHARACTERS {
        return Err(format!("a pattern has 1 to {MAX_CHARACTERS} characters"));
    }
    let literal = fill(pattern, &|name| Some(regex::escape(&format!("{{{{{name}}}}}"))));
    RegexBuilder::new(&literal).multi_line(true).size_limit(MAX_COMPILED_BYTES).build().map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("the pattern cannot be used: {cause}")
    })
}

/// The pattern that matches this whole text and no other.
pub fn exactly(text: &str) -> String {
    format!("^{}$", regex::escape(text).replace(r"\{\{", "{{").replace(r"\}\}", "}}"))
}

/// A variable's value is matched as it is, so that its dots and brackets are no syntax.
pub(super) fn map_text(pattern: &str, change: &dyn Fn(&str) -> String) -> String {
    fill_escaped(pattern, change, &regex::escape)
}
