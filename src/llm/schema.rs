//! JSON schemas: ours, in the subset that every provider enforces, and a check of answers to a caller's.

use serde_json::{Map, Value, json};

pub(super) enum Kind {
    /// Empty where there is nothing to say, because servers disagree on how to allow null.
    Text,
    Flag,
    OneOf(&'static [&'static str]),
}

pub(super) fn object(fields: &[(&str, Kind)]) -> Value {
    let describe = |kind: &Kind| match kind {
        Kind::Text => json!({"type": "string"}),
        Kind::Flag => json!({"type": "boolean"}),
        Kind::OneOf(words) => json!({"type": "string", "enum": words}),
    };
    let properties: Map<String, Value> =
        fields.iter().map(|(name, kind)| ((*name).to_owned(), describe(kind))).collect();
    let required: Vec<&str> = fields.iter().map(|(name, _)| *name).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// Checks `type`, `enum`, `required`, `properties` and `items`, for servers that enforce nothing.
pub(super) fn check(value: &Value, schema: &Value, path: &str) -> Result<(), String> {
    let is_a = |kind: &Value| match kind.as_str().unwrap_or_default() {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "boolean" => value.is_boolean(),
        "null" => value.is_null(),
        _ => true,
    };
    let kinds = &schema["type"];
    if !kinds.as_array().map_or_else(|| is_a(kinds), |kinds| kinds.iter().any(is_a)) {
        return Err(format!("{path} is not of type {kinds}"));
    }
    if schema["enum"].as_array().is_some_and(|allowed| !allowed.contains(value)) {
        return Err(format!("{path} is not one of {}", schema["enum"]));
    }
    match value {
        Value::Object(fields) => {
            let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
            if let Some(name) = required.find(|name| !fields.contains_key(*name)) {
                return Err(format!("{path} lacks {name:?}"));
            }
            fields
                .iter()
                .try_for_each(|(name, field)| check(field, &schema["properties"][name], &format!("{path}.{name}")))
        }
        Value::Array(items) => items.iter().try_for_each(|item| check(item, &schema["items"], &format!("{path}[]"))),
        _ => Ok(()),
    }
}
