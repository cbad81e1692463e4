//! Reads the body of an HTTP response or a socket message to see whether it rejects a write.

use serde_json::{Map, Value};

use super::key;
use super::network::*;
use super::request::split_words;
use super::wording::Wording;
use crate::page::words::clip;

const REASON_LENGTH: usize = 160;
const MAX_DEPTH: usize = 4;
/// A longer message is content, such as an assistant's reply.
const COMPLAINT_WORDS: usize = 12;

/// The reason, possibly empty, if the body reports a failure.
pub fn refusal(reply: &str) -> Option<String> {
    refusal_in(&serde_json::from_str(reply).ok()?, false, 0)
}

/// The message of a body that holds nothing else, if it says that the work was not done. `typed` is what the user has
/// entered, which a server may send back.
pub fn complaint(reply: &str, typed: &[String]) -> Option<String> {
    let Ok(Value::Object(fields)) = serde_json::from_str(reply) else { return None };
    let text = of(&fields, REASON_FIELDS).next()?.as_str().filter(|_| fields.len() == 1)?;
    let wording = Wording::of(text);
    let is_echo = typed.iter().any(|own| Wording::of(own).suggests_failure() && text.contains(own.as_str()));
    let complains = (wording.opens_with_failure || wording.negated) && wording.words <= COMPLAINT_WORDS;
    (complains && !is_echo).then(|| clip(text, REASON_LENGTH))
}

/// Like [`refusal`]. A socket has no status code, so plain-text failures count too.
pub fn socket_refusal(reply: &str) -> Option<String> {
    match serde_json::from_str(reply) {
        Ok(json) => refusal_in(&json, true, 0),
        Err(_) => Wording::of(reply).opens_with_failure.then(|| clip(reply, REASON_LENGTH)),
    }
}

/// The reason in the body of a response with an error status.
pub fn reason(reply: &str) -> Option<String> {
    let json = serde_json::from_str(reply).ok()?;
    refusal_in(&json, false, 0).filter(|reason| !reason.is_empty()).or_else(|| reason_in(&json, 0))
}

/// Whether a socket message is only a heartbeat or a presence update.
pub fn is_heartbeat(message: &str) -> bool {
    message.len() < 3 && message.chars().all(|c| c.is_ascii_digit()) || is_named(message, CHATTER)
}

/// Whether a socket's answer only acknowledges receipt.
pub fn is_acknowledgement(message: &str) -> bool {
    is_named(message, PROVISIONAL) || is_heartbeat(message)
}

/// The id that pairs a socket message with its answer.
pub fn id_of(message: &str) -> Option<Value> {
    let Ok(Value::Object(fields)) = serde_json::from_str(message) else { return None };
    fields.into_iter().find(|(name, _)| ID_FIELDS.contains(&key(name).as_str())).map(|(_, id)| id)
}

/// Whether the message is one of these words, or has one as its type.
fn is_named(message: &str, names: &[&str]) -> bool {
    let is_one = |value: &Value| value.as_str().is_some_and(|name| names.contains(&key(name).as_str()));
    match serde_json::from_str(message) {
        Ok(Value::Object(fields)) => of(&fields, STATUS_FIELDS).chain(of(&fields, OPERATION_FIELDS)).any(is_one),
        Ok(Value::Array(items)) => items.first().is_some_and(is_one),
        _ => names.contains(&key(message).as_str()),
    }
}

fn of<'a>(fields: &'a Map<String, Value>, names: &'a [&str]) -> impl Iterator<Item = &'a Value> {
    fields.iter().filter(|(name, _)| names.contains(&key(name).as_str())).map(|(_, value)| value)
}

fn refusal_in(json: &Value, on_socket: bool, depth: usize) -> Option<String> {
    let within = |value: &Value| refusal_in(value, on_socket, depth + 1);
    let fields = match json {
        _ if depth > MAX_DEPTH => return None,
        // Socket.IO names the event first.
        Value::Array(items) if on_socket && items.first().is_some_and(|name| names_failure(name, true)) => {
            return Some(items.iter().skip(1).find_map(|item| reason_in(item, 0)).unwrap_or_default());
        }
        Value::Array(items) => return items.iter().find_map(within),
        Value::Object(fields) => fields,
        _ => return None,
    };
    // A returned record may have its own "failed" status or error count. The id of an RPC call is not a record's.
    let is_record = fields.contains_key("id") && !fields.contains_key("jsonrpc") && !(on_socket && depth == 0);
    let reports_ok = of(fields, OK_FIELDS).any(|value| *value == true);
    let denies = of(fields, OK_FIELDS).any(|value| *value == false || *value == 0 || *value == "false");
    let errors = of(fields, ERROR_FIELDS).find(|value| is_present(value));
    let has_failed = of(fields, STATUS_FIELDS).any(|value| names_failure(value, on_socket) || *value == false);
    let is_bare = fields.len() <= 3 && errors.is_some();
    if (denies || !reports_ok && (errors.is_some() || has_failed))
        && (!is_record || is_bare || denies && depth == 0 && fields.len() <= 4)
    {
        let reason = errors.and_then(|errors| reason_in(errors, 0)).or_else(|| reason_in(json, 0));
        return Some(reason.unwrap_or_default());
    }
    if is_record {
        return None;
    }
    // GraphQL puts each mutation's payload under its own name.
    let data = fields.get("data").and_then(Value::as_object).filter(|_| depth == 0);
    of(fields, ENVELOPE_FIELDS)
        .chain(data.into_iter().flat_map(Map::values).filter(|value| value.is_object()))
        .find_map(within)
}

fn names_failure(value: &Value, on_socket: bool) -> bool {
    let is_one = |word: &str| FAILURE_VALUES.contains(&word) || on_socket && SOCKET_FAILURE_VALUES.contains(&word);
    match value {
        Value::Number(code) => code.as_u64().is_some_and(|code| (400..600).contains(&code)),
        // Matches a name such as `save_failed`, but not a sentence.
        Value::String(name) => !name.contains(' ') && split_words(name).last().is_some_and(|word| is_one(word)),
        _ => false,
    }
}

fn is_present(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(count) => count.as_f64() != Some(0.0),
        Value::String(text) => {
            !["", "0", "ok", "none", "null", "false", "success", "noerror"].contains(&key(text).as_str())
                || !text.is_ascii()
        }
        Value::Array(items) => items.iter().any(is_present),
        Value::Object(fields) => fields.values().any(is_present),
    }
}

/// Reads only message fields, because others may repeat what was sent, including a password.
fn reason_in(json: &Value, depth: usize) -> Option<String> {
    let within = |value: &Value| reason_in(value, depth + 1);
    match json {
        _ if depth > MAX_DEPTH => None,
        Value::String(text) => Some(clip(text, REASON_LENGTH)).filter(|text| !text.is_empty() && text != "…"),
        Value::Array(items) => items.iter().find_map(within),
        Value::Object(fields) => {
            let lists = fields.values().filter(|value| value.is_array() && depth == 0);
            of(fields, REASON_FIELDS).chain(of(fields, ERROR_FIELDS)).chain(lists).find_map(within)
        }
        _ => None,
    }
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn bodies_that_reject_a_write() {
        for (body, reason) in [
            (r#"{"data":null,"errors":[{"message":"quota used up"}]}"#, "quota used up"),
            (r#"{"ok":false}"#, ""),
            (r#"{"success":false,"message":"Locked"}"#, "Locked"),
            (r#"{"status":"error","msg":"Locked"}"#, "Locked"),
            (r#"{"code":500,"msg":"繁忙"}"#, "繁忙"),
            (r#"{"errors":{"email":["is taken"]}}"#, "is taken"),
            (r#"{"jsonrpc":"2.0","id":4,"error":{"code":-1,"message":"No"}}"#, "No"),
            (r#"{"data":{"addItem":{"item":null,"userErrors":[{"message":"Too long"}]}}}"#, "Too long"),
            (r#"[{"result":{"data":1}},{"error":{"message":"Denied"}}]"#, "Denied"),
        ] {
            assert_eq!(refusal(body).as_deref(), Some(reason), "{body}");
        }
    }

    #[test]
    fn bodies_that_only_look_like_rejections() {
        for body in [
            r#"{"ok":true,"errors":[]}"#,
            r#"{"error":null,"errors":{},"errorCode":0}"#,
            r#"{"status":"rejected"}"#,
            r#"{"id":7,"status":"failed","name":"Nightly","errors":3}"#,
            r#"{"data":{"jobs":[{"status":"failed"}]}}"#,
            r#"{"note":{"error":"a user's own words"}}"#,
            "ok",
        ] {
            assert_eq!(refusal(body), None, "{body}");
        }
    }

    #[test]
    fn a_lone_message_rejects_a_write_only_if_it_says_that_it_was_not_done() {
        let complains = |body: &str| complaint(body, &["Failed again".into(), "e".into()]).is_some();
        for body in [
            r#"{"reason":"The change could not be saved."}"#,
            r#"{"message":"Failed to update"}"#,
            r#"{"detail":"Nicht gespeichert"}"#,
        ] {
            assert!(complains(body), "{body}");
        }
        for body in [
            r#"{"message":"Saved"}"#,
            r#"{"message":"Failed again"}"#,
            r#"{"message":"No errors"}"#,
            r#"{"message":"The last build failed"}"#,
            r#"{"id":3,"message":"Failed to start"}"#,
        ] {
            assert!(!complains(body), "{body}");
        }
    }

    #[test]
    fn a_socket_says_no_by_name_or_in_words() {
        let answers =
            [r#"{"id":3,"type":"save_rejected"}"#, r#"["error",{"message":"No"}]"#, "Could not save", "Bob: it failed"];
        assert_eq!(answers.map(|answer| socket_refusal(answer).is_some()), [true, true, true, false]);
    }

    #[test]
    fn a_reason_never_repeats_what_was_sent() {
        assert_eq!(reason(r#"{"detail":[{"input":"hunter22","msg":"Too short"}]}"#).as_deref(), Some("Too short"));
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_reason_is_short_whatever_the_message(message in r"\PC{0,400}") {
            let body = serde_json::json!({ "ok": false, "message": message }).to_string();
            prop_assert!(refusal(&body).is_some_and(|reason| reason.chars().count() <= REASON_LENGTH));
        }
    }
}
