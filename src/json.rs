//! Reads typed values from JSON in little code.
//!
//! Serde compiles a type's reading anew for each deserializer, and for each shape that one might offer. So all reading
//! goes through the one here, which offers a struct only a map and a field's name only a string.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Error, Map, Value};

pub fn read<T: DeserializeOwned>(value: Value) -> Result<T, Error> {
    T::deserialize(Json(value))
}

/// For `deserialize_with` on a large field of a tagged enum, which serde would read with a deserializer of its own.
pub fn nested<'de, D: Deserializer<'de>, T: DeserializeOwned>(field: D) -> Result<T, D::Error> {
    read(Value::deserialize(field)?).map_err(D::Error::custom)
}

struct Json(Value);

type Items = std::iter::Map<std::vec::IntoIter<Value>, fn(Value) -> Json>;
type Fields = std::iter::Map<serde_json::map::IntoIter, fn((String, Value)) -> (Json, Json)>;

fn items(items: Vec<Value>) -> SeqDeserializer<Items, Error> {
    SeqDeserializer::new(items.into_iter().map(Json as _))
}

fn fields(fields: Map<String, Value>) -> MapDeserializer<'static, Fields, Error> {
    MapDeserializer::new(fields.into_iter().map((|(name, value): (String, _)| (Json(name.into()), Json(value))) as _))
}

fn mismatch(found: Value, wanted: &str) -> Error {
    let found = match &found {
        Value::Null => Unexpected::Unit,
        Value::Bool(value) => Unexpected::Bool(*value),
        Value::Number(_) => Unexpected::Other("number"),
        Value::String(text) => Unexpected::Str(text),
        Value::Array(_) => Unexpected::Seq,
        Value::Object(_) => Unexpected::Map,
    };
    Error::invalid_type(found, &wanted)
}

macro_rules! as_serde_json_does {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Error> {
            self.0.$method(visitor)
        }
    )*};
}

type Names = &'static [&'static str];

impl Deserializer<'static> for Json {
    type Error = Error;

    as_serde_json_does! {
        deserialize_any deserialize_bool deserialize_char deserialize_str deserialize_string deserialize_bytes
        deserialize_byte_buf deserialize_unit deserialize_ignored_any deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    fn deserialize_unit_struct<V: Visitor<'static>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_option<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'static>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_identifier<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(name) => visitor.visit_str(&name),
            other => Err(mismatch(other, "a name")),
        }
    }

    fn deserialize_seq<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Array(array) => items(array).deserialize_any(visitor),
            other => Err(mismatch(other, "a list")),
        }
    }

    fn deserialize_tuple<V: Visitor<'static>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'static>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'static>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Object(object) => visitor.visit_map(fields(object)),
            other => Err(mismatch(other, "an object")),
        }
    }

    fn deserialize_struct<V: Visitor<'static>>(self, _: &str, _: Names, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'static>>(self, _: &str, _: Names, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(MapAccessDeserializer::new(fields(variant(self.0)?)))
    }
}

/// A variant's name with what it holds.
fn variant(value: Value) -> Result<Map<String, Value>, Error> {
    match value {
        Value::String(name) => Ok(Map::from_iter([(name, Value::Null)])),
        Value::Object(object) if object.len() == 1 => Ok(object),
        other => Err(mismatch(other, "a name")),
    }
}

impl IntoDeserializer<'static, Error> for Json {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::json;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    enum Shape {
        Dot,
        Line(u8),
        Box { side: f64 },
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(tag = "kind")]
    enum Layer {
        Filled {
            #[serde(deserialize_with = "nested")]
            shape: Shape,
        },
    }

    #[derive(Debug, Default, PartialEq, Deserialize)]
    #[serde(default)]
    struct Drawing {
        title: Option<String>,
        size: (u32, i32),
        shapes: Vec<Shape>,
        layers: BTreeMap<String, Layer>,
    }

    #[test]
    fn it_reads_what_serde_json_reads() {
        let drawing = json!({
            "title": null, "size": [1, -2], "unknown": [{}],
            "shapes": ["Dot", { "Line": 3 }, { "Box": { "side": 4 } }],
            "layers": { "top": { "kind": "Filled", "shape": { "Box": { "side": 0.5 } } } },
        });
        assert_eq!(read::<Drawing>(drawing.clone()).unwrap(), serde_json::from_value(drawing).unwrap());
    }

    #[test]
    fn a_wrong_shape_is_an_error() {
        let shapes = [json!(["Line"]), json!(["Star"]), json!([{ "Line": 256 }]), json!([{}]), json!({})];
        let others = [json!([]), json!({ "size": [1, 2, 3] }), json!({ "title": 1 })];
        for wrong in shapes.map(|shapes| json!({ "shapes": shapes })).into_iter().chain(others) {
            assert!(read::<Drawing>(wrong.clone()).is_err(), "{wrong}");
        }
    }
}
