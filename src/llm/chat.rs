//! OpenAI's Chat Completions format, which every provider but Anthropic uses.

use serde_json::{Value, json};

use super::prompt::Prompt;
use super::settings::Connection;
use super::wire::{Completion, Dialect, Stop};
use super::{Provider, Usage};
use crate::ports::HttpRequest;

pub(super) fn request(connection: &Connection, dialect: Dialect, prompt: &Prompt) -> HttpRequest {
    let image = prompt.image.map(|image| {
        json!({"type": "image_url", "image_url": {"url": format!("data:{};base64,{}", image.media_type, image.base64)}})
    });
    let text = |text: &String| (!text.is_empty()).then(|| json!({"type": "text", "text": text}));
    let content: Vec<Value> = [text(&prompt.lead), image, text(&prompt.text)].into_iter().flatten().collect();
    let mut body = json!({
        "model": connection.model,
        "messages": [{"role": "system", "content": prompt.system}, {"role": "user", "content": content}],
    });
    body[if dialect.legacy { "max_tokens" } else { "max_completion_tokens" }] = prompt.max_tokens.into();
    if dialect.effort {
        // Ollama's models otherwise think at length, and most of them know no levels.
        body["reasoning_effort"] = if connection.provider == Provider::Ollama { "none" } else { "low" }.into();
    }
    if let Some(schema) = prompt.schema.as_ref().filter(|_| dialect.schema) {
        body["response_format"] =
            json!({"type": "json_schema", "json_schema": {"name": "reply", "strict": true, "schema": schema}});
        if connection.provider == Provider::OpenRouter {
            body["provider"] = json!({"require_parameters": true});
        }
    }
    if dialect.extras && matches!(connection.provider, Provider::OpenAi | Provider::Azure) {
        body["store"] = false.into();
        if charges_for_cache_writes(&connection.model) {
            mark_cacheable(&mut body, prompt);
        }
    }

    let is_dated_azure = connection.provider == Provider::Azure && connection.endpoint.path().contains("/deployments/");
    let key = connection.key.clone().map(|key| match is_dated_azure {
        true => ("api-key".to_owned(), key),
        false => ("authorization".to_owned(), format!("Bearer {key}")),
    });
    HttpRequest {
        url: connection.address("/chat/completions"),
        headers: [("content-type".to_owned(), "application/json".to_owned())].into_iter().chain(key).collect(),
        body: body.to_string(),
    }
}

/// From GPT-5.6 on, all of a request is written to the cache at a surcharge, unless the request says otherwise.
fn charges_for_cache_writes(model: &str) -> bool {
    let version = model.strip_prefix("gpt-").and_then(|rest| rest.split('-').next()).unwrap_or_default();
    let mut numbers = version.split('.').map(|number| number.parse::<u32>().unwrap_or(0));
    // Azure spells GPT-3.5 as gpt-35.
    ((5, 6)..(35, 0)).contains(&(numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)))
}

/// Caches only what the next request will repeat, which is never the screenshot.
fn mark_cacheable(body: &mut Value, prompt: &Prompt) {
    let explicit = json!({"mode": "explicit"});
    if prompt.is_cacheable {
        body["messages"][0]["content"] =
            json!([{"type": "text", "text": prompt.system, "prompt_cache_breakpoint": explicit}]);
        if !prompt.lead.is_empty() {
            body["messages"][1]["content"][0]["prompt_cache_breakpoint"] = explicit.clone();
        }
    }
    body["prompt_cache_options"] = explicit;
}

/// Whether the model accepts `reasoning_effort`. Older families reject it.
pub(super) fn accepts_effort(model: &str) -> bool {
    let generation = |family| model.strip_prefix(family)?.chars().next()?.to_digit(10);
    generation("gpt-") >= Some(5) || generation("o").is_some() || generation("gemini-") >= Some(3)
}

pub(super) fn reply(body: &Value) -> Option<Completion> {
    let choice = &body["choices"][0];
    let message = choice.get("message").filter(|message| message.is_object())?;
    let text = match &message["content"] {
        Value::Array(parts) => {
            parts.iter().filter(|part| part["type"] == "text").filter_map(|part| part["text"].as_str()).collect()
        }
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    let stop = match (message["refusal"].as_str().unwrap_or_default(), choice["finish_reason"].as_str()) {
        ("", Some("length" | "error")) => Stop::CutOff,
        ("", Some("content_filter")) => Stop::Refused("the provider's content filter held the reply back".into()),
        ("", _) => Stop::Complete,
        (refusal, _) => Stop::Refused(refusal.to_owned()),
    };
    let count = |name: &str| body["usage"][name].as_u64().unwrap_or(0);
    let usage = Usage { input_tokens: count("prompt_tokens"), output_tokens: count("completion_tokens") };
    Some(Completion { text, stop, usage })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_reasoning_models_are_told_an_effort() {
        assert!(["gpt-6.1-terra", "o4-mini", "gemini-4-neon"].into_iter().all(accepts_effort));
        assert!(!["gpt-4o", "gpt-4.1", "olmo", "gemma4", ""].into_iter().any(accepts_effort));
    }

    #[test]
    fn a_cut_off_or_refused_reply_is_marked() {
        let stop =
            |message, reason| reply(&json!({"choices": [{"message": message, "finish_reason": reason}]})).unwrap().stop;
        assert_eq!(stop(json!({"content": null}), "length"), Stop::CutOff);
        assert_eq!(stop(json!({"refusal": "No."}), "stop"), Stop::Refused("No.".into()));
        assert!(matches!(stop(json!({"content": "{}"}), "content_filter"), Stop::Refused(_)));
    }
}
