//! Takes secrets out of an event before anybody sees it.

use serde_json::Value;

use super::Event;
use crate::guard::Secrets;

/// Text fields that never hold page or user text, and a flow file that has been redacted already.
const SAFE_FIELDS: [&str; 16] = [
    "kind",
    "status",
    "outcome",
    "state",
    "confidence",
    "about",
    "ruling",
    "result",
    "rule",
    "role",
    "hint",
    "method",
    "file",
    "flow",
    "base64",
    "proof",
];

/// The event is rewritten as JSON, so that a field which is added later is covered too.
pub(super) fn redact(event: Event, secrets: &Secrets) -> Event {
    // A healed sentence goes into the user's file, so it must stay as it is.
    if secrets.is_empty() || matches!(event, Event::Picture { .. } | Event::NewPicture { .. } | Event::Healed { .. }) {
        return event;
    }
    if matches!(&event, Event::Replied { reply } if reply.data["flow"].is_string()) {
        return event;
    }
    // A reply keeps a page's own `{{NAME}}` escaped, so that an outside AI can tell it from a placeholder.
    let is_reply = matches!(event, Event::Replied { .. });
    let conceal = |text: &str| if is_reply { secrets.conceal(text) } else { secrets.restore(&secrets.conceal(text)) };
    let rewritten = |change: &dyn Fn(&str) -> String| {
        let mut json = serde_json::to_value(&event).ok()?;
        if rewrite(&mut json, change) { serde_json::from_value(json).ok() } else { Some(event.clone()) }
    };
    // A secret may equal the name of an enum variant. Replacing that would make the event unreadable.
    let is_variant = |text: &str| text.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    rewritten(&conceal)
        .or_else(|| rewritten(&|text| if is_variant(text) { text.to_owned() } else { conceal(text) }))
        .unwrap_or(Event::Warning { text: "an entry was left out, as a secret could not be taken out of it".into() })
}

/// Returns whether anything changed.
fn rewrite(json: &mut Value, change: &dyn Fn(&str) -> String) -> bool {
    let children: Vec<&mut Value> = match json {
        Value::String(text) => {
            let changed = change(text);
            return std::mem::replace(text, changed) != *text;
        }
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields
            .iter_mut()
            .filter(|(name, value)| !value.is_string() || !SAFE_FIELDS.contains(&name.as_str()))
            .map(|(_, value)| value)
            .collect(),
        _ => vec![],
    };
    children.into_iter().fold(false, |changed, value| rewrite(value, change) | changed)
}
