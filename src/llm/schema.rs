//! JSON Schemas: builds ours in the subset that every provider enforces, and checks answers against a caller's.

use boon::{Compiler, SchemaIndex, Schemas, SchemeUrlLoader};
use serde_json::{Map, Value, json};

use crate::page::words::clip;

const MAX_ERROR_LENGTH: usize = 300;

pub(super) enum Kind {
    /// Empty when it does not apply, because servers disagree on how to allow null.
    Text,
    Texts,
    Flag,
    OneOf(&'static [&'static str]),
}

pub(super) fn object(fields: &[(&str, Kind)]) -> Value {
    let describe = |kind: &Kind| match kind {
        Kind::Text => json!({"type": "string"}),
        Kind::Texts => json!({"type": "array", "items": {"type": "string"}}),
        Kind::Flag => json!({"type": "boolean"}),
        Kind::OneOf(words) => json!({"type": "string", "enum": words}),
    };
    let properties: Map<String, Value> =
        fields.iter().map(|(name, kind)| ((*name).to_owned(), describe(kind))).collect();
    let required: Vec<&str> = fields.iter().map(|(name, _)| *name).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// Checks answers against a caller's schema, because some servers do not enforce it.
pub(super) struct Validator {
    schemas: Schemas,
    root: SchemaIndex,
}

impl Validator {
    /// Fails if `schema` is not a valid JSON Schema, or refers to another document.
    pub fn new(schema: &Value) -> Result<Self, String> {
        const URL: &str = "surefoot:///schema.json";
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        // The default loader would read a `file:` reference from disk. This one loads nothing.
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        let invalid = |error: boon::CompileError| {
            let why = match &error {
                boon::CompileError::ValidationError { src, .. } => causes(src),
                _ => clip(&format!("{error:#}").replace(URL, ""), MAX_ERROR_LENGTH),
            };
            format!("the schema is not a valid, self-contained JSON Schema: {why}")
        };
        compiler.add_resource(URL, schema.clone()).map_err(invalid)?;
        let root = compiler.compile(URL, &mut schemas).map_err(invalid)?;
        Ok(Validator { schemas, root })
    }

    pub fn check(&self, answer: &Value) -> Result<(), String> {
        let result = self.schemas.validate(answer, self.root);
        result.map_err(|error| format!("the answer does not fit the schema: {}", causes(&error)))
    }
}

/// What is wrong and where, on one line. The error's own first line only names the schema.
fn causes(error: &boon::ValidationError) -> String {
    clip(&error.causes.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "), MAX_ERROR_LENGTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ref_is_followed() {
        for section in ["$defs", "definitions"] {
            let schema =
                json!({"items": {"$ref": format!("#/{section}/price")}, section: {"price": {"type": "number"}}});
            let validator = Validator::new(&schema).unwrap();
            assert_eq!(validator.check(&json!([1.5])), Ok(()));
            assert!(validator.check(&json!([1.5, "free"])).unwrap_err().contains("at '/1': want number"));
        }
    }

    #[test]
    fn one_of_needs_exactly_one_match() {
        let validator = Validator::new(&json!({"oneOf": [{"type": "integer"}, {"type": "number", "minimum": 10}]}));
        let validator = validator.unwrap();
        let fits = [json!(3), json!(10.5), json!(12), json!("3")].map(|answer| validator.check(&answer).is_ok());
        assert_eq!(fits, [true, true, false, false]);
    }

    #[test]
    fn an_invalid_schema_says_what_is_wrong_with_it() {
        for (schema, cause) in [
            (json!({"type": "int"}), "at '/type'"),
            (json!({"$ref": "#/$defs/missing"}), "#/$defs/missing"),
            (json!({"$ref": "file:///other.json"}), "unsupported scheme"),
        ] {
            let error = Validator::new(&schema).err().unwrap();
            assert!(error.starts_with("the schema is not a valid") && error.contains(cause), "{error}");
        }
    }
}
