//! The body of a request that a step sends or answers: what kind it is, and how values are put into it.

use super::placeholder::{fill, fill_escaped};

pub const JSON: &str = "application/json";
pub const FORM: &str = "application/x-www-form-urlencoded";

/// The media type that the text is written in.
pub fn media_type(body: &str) -> &'static str {
    let body = fill(body.trim(), &|_| Some("0".into()));
    let is_field =
        |pair: &str| pair.split_once('=').is_some_and(|(name, _)| !name.is_empty() && !name.contains([' ', '<']));
    match body.chars().next() {
        Some('{' | '[') => JSON,
        Some('<') => "text/html",
        _ if body.split('&').all(is_field) => FORM,
        _ => "text/plain",
    }
}

/// Fills in values so that their quotes and ampersands stay text.
pub fn map_text(body: &str, change: &dyn Fn(&str) -> String) -> String {
    let escape = |value: &str| match media_type(body) {
        JSON => serde_json::Value::from(value)
            .to_string()
            .strip_prefix('"')
            .and_then(|json| json.strip_suffix('"'))
            .unwrap_or_default()
            .to_owned(),
        FORM => url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
        _ => value.to_owned(),
    };
    // A body that is one placeholder is the whole document.
    if super::is_only_placeholders(body) { change(body) } else { fill_escaped(body, change, &escape) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_cannot_break_out_of_its_field() {
        let filled = |body| map_text(body, &|text| text.replace("{{a}}", r#"x&y="z"#));
        assert_eq!(filled(r#"{"a": "{{a}}", "b": "{{SECRET}}"}"#), r#"{"a": "x&y=\"z", "b": "{{SECRET}}"}"#);
        assert_eq!(filled("a={{a}}&b=1"), "a=x%26y%3D%22z&b=1");
        assert_eq!(filled("Dear {{a}}"), r#"Dear x&y="z"#);
    }
}
