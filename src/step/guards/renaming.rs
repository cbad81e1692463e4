//! Fits the answer that a write got in the clean run to the same write in a later run, where its ids may differ.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// An address's origin is one token, since its numbers are not ids.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("://[0-9A-Za-z.:-]+|[0-9A-Za-z_-]+").expect("the pattern is valid"));

/// The clean run's ids, each with the one that stands in its place in this run.
#[derive(Default)]
pub(super) struct Renaming(BTreeMap<String, String>);

impl Renaming {
    /// Whether the texts differ only in ids. If so, it learns those.
    pub fn learn(&mut self, clean: &str, now: &str) -> bool {
        if TOKEN.replace_all(clean, "x") != TOKEN.replace_all(now, "x") {
            return false;
        }
        let pairs = TOKEN.find_iter(clean).zip(TOKEN.find_iter(now)).map(|(old, new)| (old.as_str(), new.as_str()));
        let changed: Vec<_> = pairs.filter(|(old, new)| old != new).collect();
        if !changed.iter().all(|(old, new)| are_ids(old, new)) {
            return false;
        }
        for (old, new) in changed {
            // Socket.IO answers packet `42N` with packet `43N`.
            if let Some((old, new)) = old.strip_prefix("42").zip(new.strip_prefix("42")) {
                self.0.insert(format!("43{old}"), format!("43{new}"));
            }
            self.0.insert(old.into(), new.into());
        }
        true
    }

    pub fn apply(&self, text: &str) -> String {
        let rename = |token: &Captures| self.0.get(&token[0]).map_or(token[0].to_owned(), String::clone);
        TOKEN.replace_all(text, rename).into_owned()
    }

    /// `answers` is a JSON list of messages, as in `KeptExchange`.
    pub fn apply_to_messages(&self, answers: &str) -> String {
        let mut messages: Vec<String> = serde_json::from_str(answers).unwrap_or_default();
        for message in &mut messages {
            if let Some((kind, content)) = message.split_at_checked(1) {
                *message = format!("{kind}{}", self.apply(content));
            }
        }
        serde_json::json!(messages).to_string()
    }
}

/// A random id may happen to have no digit. It then still has the length of the other.
fn are_ids(old: &str, new: &str) -> bool {
    let is_id = |token: &str| token.contains(char::is_numeric) || token.len() >= 16;
    is_id(old) && is_id(new) || old.len() == new.len() && (is_id(old) || is_id(new) || old.len() >= 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(clean: &str, now: &str, answer: &str) -> Option<String> {
        let mut renaming = Renaming::default();
        let answers =
            renaming.learn(clean, now).then(|| renaming.apply_to_messages(&serde_json::json!([answer]).to_string()))?;
        serde_json::from_str::<Vec<String>>(&answers).unwrap().pop()
    }

    #[test]
    fn an_answer_gets_the_id_of_this_runs_message() {
        let fitted = answer(r#"{"id":7,"add":"Milk"}"#, r#"{"id":12,"add":"Milk"}"#, r#"t{"id":7,"total":77}"#);
        assert_eq!(fitted.unwrap(), r#"t{"id":12,"total":77}"#);
        assert_eq!(answer(r#"423["add"]"#, r#"425["add"]"#, "t433[true]").unwrap(), "t435[true]");
    }

    #[test]
    fn a_random_id_needs_no_digit() {
        for (old, new) in [("kQzRwLmXpa", "TbnVcYeHsu"), ("x7kq2", "mzpwa")] {
            let message = |id: &str| format!(r#"["add","{id}"]"#);
            assert_eq!(answer(&message(old), &message(new), &format!("t{old}")).unwrap(), format!("t{new}"));
        }
    }

    #[test]
    fn a_redirect_leads_to_this_runs_record() {
        let mut renaming = Renaming::default();
        assert!(renaming.learn("http://127.0.0.1/users/1/edit", "http://127.0.0.1/users/4/edit"));
        assert_eq!(renaming.apply("http://127.0.0.1/users/1"), "http://127.0.0.1/users/4");
    }

    #[test]
    fn another_message_gets_no_answer() {
        assert_eq!(answer(r#"["add",1]"#, r#"["delete",1]"#, "tok"), None);
        assert_eq!(answer(r#"["create",1]"#, r#"["delete",1]"#, "tok"), None);
        assert_eq!(answer(r#"["add",1]"#, r#"["add",1,2]"#, "tok"), None);
    }
}
