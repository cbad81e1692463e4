//! What the user asks of an objective's result: a file of rows, or an answer of a given shape.

use serde_json::Value;

use crate::llm::reply::{self, Decision, Turn};
use crate::step::Options;

#[derive(Default)]
pub struct Wishes {
    pub(super) rows: bool,
    pub(super) schema: Option<Value>,
    /// As the model is told of them.
    pub(super) lines: Vec<String>,
}

impl Wishes {
    pub fn of(options: &Options) -> Result<Self, String> {
        let (rows, schema) = (options.wants_rows, options.answer_schema.as_deref().map(reply::schema).transpose()?);
        let file = rows.then(|| "The user wants the rows in a file, so collect them.".to_owned());
        let shape =
            schema.iter().map(|schema| format!("Give done as the text of JSON that fits this schema: {schema}"));
        Ok(Wishes { lines: file.into_iter().chain(shape).collect(), rows, schema })
    }

    /// Reads a reply. One whose answer does not fit the schema is unusable, so the model gets a call to repair it.
    pub(super) fn read_turn(&self, text: &str) -> Result<Turn, String> {
        let mut turn = reply::turn(text)?;
        if let (Decision::Done(answer), Some(schema)) = (&mut turn.choice, &self.schema) {
            *answer = reply::answer(answer, Some(schema)).map_err(|problem| format!("in \"done\", {problem}"))?;
        }
        Ok(turn)
    }
}
