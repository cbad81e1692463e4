//! Anthropic's Messages format.

use serde_json::{Value, json};

use super::Usage;
use super::prompt::Prompt;
use super::settings::Connection;
use super::wire::{Completion, Dialect, Stop};
use crate::ports::HttpRequest;

pub(super) fn request(connection: &Connection, dialect: Dialect, prompt: &Prompt) -> HttpRequest {
    let image = prompt.image.map(|image| {
        json!({"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64}})
    });
    let text = |text: &String| (!text.is_empty()).then(|| json!({"type": "text", "text": text}));
    let content: Vec<Value> = [text(&prompt.lead), image, text(&prompt.text)].into_iter().flatten().collect();
    let mut body = json!({
        "model": connection.model,
        "max_tokens": prompt.max_tokens,
        "system": prompt.system,
        "messages": [{"role": "user", "content": content}],
    });
    if dialect.extras && prompt.is_cacheable {
        body["system"] = json!([{"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}]);
        if !prompt.lead.is_empty() {
            body["messages"][0]["content"][0]["cache_control"] = json!({"type": "ephemeral"});
        }
    }
    if dialect.effort {
        body["output_config"]["effort"] = "low".into();
    }
    if let Some(schema) = prompt.schema.as_ref().filter(|_| dialect.schema) {
        body["output_config"]["format"] = json!({"type": "json_schema", "schema": schema});
    }

    let (version, key) = match dialect.legacy {
        false => ("2026-10-21", connection.key.as_ref().map(|key| ("authorization", format!("Bearer {key}")))),
        true => ("2023-06-01", connection.key.clone().map(|key| ("x-api-key", key))),
    };
    let fixed = [
        ("content-type", "application/json".to_owned()),
        ("anthropic-version", version.to_owned()),
        ("anthropic-dangerous-direct-browser-access", "true".to_owned()),
    ];
    HttpRequest {
        url: connection.address("/messages"),
        headers: fixed.into_iter().chain(key).map(|(name, value)| (name.to_owned(), value)).collect(),
        body: body.to_string(),
    }
}

pub(super) fn reply(body: &Value) -> Option<Completion> {
    let blocks = body["content"].as_array()?;
    let text = blocks.iter().filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str());
    let stop = match body["stop_reason"].as_str() {
        Some("refusal") => Stop::Refused(body["stop_details"]["explanation"].as_str().unwrap_or_default().to_owned()),
        Some("max_tokens" | "model_context_window_exceeded" | "schema_enforcement_failed" | "pause_turn") => {
            Stop::CutOff
        }
        _ => Stop::Complete,
    };
    let count = |name: &str| body["usage"][name].as_u64().unwrap_or(0);
    let inputs = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"].map(count);
    let usage =
        Usage { input_tokens: inputs.into_iter().fold(0, u64::saturating_add), output_tokens: count("output_tokens") };
    Some(Completion { text: text.collect(), stop, usage })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinking_is_skipped_and_cached_tokens_are_counted() {
        let reply = reply(&json!({
            "content": [{"type": "thinking", "thinking": "{\"done\":true}"}, {"type": "text", "text": "hello"}],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": 5, "cache_read_input_tokens": 700, "output_tokens": 9},
        }));
        let usage = Usage { input_tokens: 705, output_tokens: 9 };
        assert_eq!(reply, Some(Completion { text: "hello".into(), stop: Stop::Complete, usage }));
    }

    #[test]
    fn a_cut_off_or_refused_reply_is_marked() {
        let stop = |reason| reply(&json!({"content": [], "stop_reason": reason})).unwrap().stop;
        assert_eq!(stop("max_tokens"), Stop::CutOff);
        assert_eq!(stop("schema_enforcement_failed"), Stop::CutOff);
        assert_eq!(stop("refusal"), Stop::Refused(String::new()));
    }
}
