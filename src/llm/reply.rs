//! Parses a model's replies. JSON is found in a code fence or in prose, but is never repaired, because a wrong guess
//! could become an action.
//!
//! Error messages go both to the model and to the user.

use serde::{Deserialize, Serialize};
use serde_json::{Deserializer, Value};

use super::schema::Validator;
use crate::language::{Action, Expectation, PlainStep, SentenceError, Target, parse_expectation};
use crate::page::{Confidence, State, UiState, words};
use crate::verify::{CheckResult, Verdict};

/// Parsing from a bracket may read the whole reply, so only this many brackets are tried.
const MAX_BRACKETS: usize = 64;
const MAX_NOTES_LENGTH: usize = 4000;
const MAX_PLAN_ITEMS: usize = 20;

/// One reply from the agent's model.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub state: Option<UiState>,
    /// The verdict on the last step. Its `expectation` is left empty.
    pub verdict: Option<Verdict>,
    /// Empty if it has not changed.
    pub plan: Vec<PlanItem>,
    pub notes: Option<String>,
    pub reason: Option<String>,
    pub expects: Option<String>,
    pub risky: bool,
    /// What must hold for `done` to count.
    pub proof: Vec<Expectation>,
    pub choice: Decision,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct PlanItem {
    pub text: String,
    pub done: bool,
}

impl std::fmt::Display for PlanItem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if self.done { "done: " } else { "" }, self.text)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// The page is loading. Any step in the same reply is ignored.
    Wait,
    /// At least one.
    Steps(Vec<PlainStep>),
    /// The answer, which may be empty.
    Done(String),
    Ask(String),
    GiveUp(String),
}

pub fn turn(text: &str) -> Result<Turn, String> {
    let reply = object(text, &["state", "steps", "step", "click", "navigate", "done", "ask", "give_up"])?;
    let state = state_in(&reply);
    let is_loading = state.as_ref().is_some_and(|seen| seen.state == State::Loading);
    let choice = if is_loading { Decision::Wait } else { decision_in(&reply)? };
    Ok(Turn {
        proof: if matches!(choice, Decision::Done(_)) { proof_in(&reply["proof"])? } else { vec![] },
        choice,
        verdict: verdict_in(&reply),
        plan: plan_in(&reply["plan"]),
        notes: clipped(&reply["notes"], MAX_NOTES_LENGTH),
        reason: clipped(&reply["reason"], 300),
        expects: clipped(&reply["expect"], 200),
        risky: flag(&reply["risky"]) == Some(true),
        state,
    })
}

/// Parses a verdict. Its `expectation` is left empty.
pub fn verdict(text: &str) -> Result<Verdict, String> {
    verdict_in(&object(text, &["succeeded"])?).ok_or_else(|| "\"succeeded\" is neither true nor false".into())
}

pub fn state(text: &str) -> Result<UiState, String> {
    state_in(&object(text, &["state"])?).ok_or_else(|| "\"state\" is not one of the states".into())
}

/// The element that the model picked. None if it found none or has low confidence.
pub fn pick(text: &str) -> Result<Option<Target>, String> {
    let reply = object(text, &["hint", "click"])?;
    let is_unsure = parse_enum::<Confidence>(&reply["confidence"]) == Some(Confidence::Low);
    Ok(non_empty(&reply["hint"]).or(non_empty(&reply["click"])).filter(|_| !is_unsure).map(hint))
}

/// The answer to a question: prose, or compact JSON that fits the schema.
pub fn answer(text: &str, schema: Option<&Value>) -> Result<String, String> {
    let text = without_thinking(text).trim();
    let Some(schema) = schema else {
        return if text.is_empty() { Err("it is empty".into()) } else { Ok(text.to_owned()) };
    };
    let candidates = serde_json::from_str(text).map_or_else(|_| values(text, &['{', '[']), |whole| vec![whole]);
    let validator = Validator::new(schema)?;
    let checked = candidates.iter().map(|value| validator.check(value).map(|()| value.to_string()));
    checked.reduce(|earlier, later| later.or(earlier)).unwrap_or_else(|| Err("it holds no JSON".into()))
}

/// Fails if the text is not a JSON Schema that answers can be checked against.
pub fn schema(text: &str) -> Result<Value, String> {
    let schema = serde_json::from_str(text).map_err(|error| format!("the schema is not JSON: {error}"))?;
    Validator::new(&schema).map(|_| schema)
}

/// An action wins over `done`, which cannot be true while there is still something to do.
fn decision_in(reply: &Value) -> Result<Decision, String> {
    let act = |action| Decision::Steps(vec![PlainStep::Action(action)]);
    let steps = steps_in(&reply["steps"])
        .and_then(|steps| if steps.is_empty() { steps_in(&reply["step"]) } else { Ok(steps) })?;
    if !steps.is_empty() {
        return Ok(Decision::Steps(steps));
    }
    if let Some(target) = non_empty(&reply["click"]).map(hint) {
        return Ok(act(match &reply["type"] {
            Value::Null => Action::Click(target),
            Value::String(text) => Action::Type { text: text.clone(), into: target },
            Value::Number(number) => Action::Type { text: number.to_string(), into: target },
            _ => return Err("\"type\" is not a string".into()),
        }));
    }
    let done = match &reply["done"] {
        Value::Bool(done) => done.then(String::new),
        Value::Null | Value::String(_) => non_empty(&reply["done"]).map(str::to_owned),
        data => Some(data.to_string()),
    };
    (non_empty(&reply["navigate"]).map(|url| act(Action::GoTo(url.to_owned()))))
        .or(clipped(&reply["give_up"], 1000).map(Decision::GiveUp))
        .or(clipped(&reply["ask"], 1000).map(Decision::Ask))
        .or(done.map(Decision::Done))
        .ok_or_else(|| "it gives none of \"steps\", \"done\", \"ask\" and \"give_up\"".into())
}

/// A list of sentences, or one sentence. One bad step rejects all, since the later ones may rest on it.
fn steps_in(value: &Value) -> Result<Vec<PlainStep>, String> {
    let sentences = sentences_in(value, "steps")?;
    let which = |number: usize| if sentences.len() > 1 { format!("step {number}") } else { "step".into() };
    let parse = |(sentence, number): (&&str, usize)| match PlainStep::parse(sentence) {
        Err(SentenceError::FreeForm) => {
            Err(format!("its {} is not one sentence in one of the listed forms", which(number)))
        }
        Err(SentenceError::Malformed(problem)) => Err(format!("its {} is malformed: {problem}", which(number))),
        Ok(step) => Ok(step),
    };
    sentences.iter().zip(1..).map(parse).collect()
}

fn plan_in(value: &Value) -> Vec<PlanItem> {
    let item = |line: &str| {
        let rest = line.split_once(':').filter(|(mark, _)| mark.trim().eq_ignore_ascii_case("done"));
        PlanItem { text: words::clip(rest.map_or(line, |(_, rest)| rest).trim(), 160), done: rest.is_some() }
    };
    sentences_in(value, "plan").unwrap_or_default().into_iter().take(MAX_PLAN_ITEMS).map(item).collect()
}

fn proof_in(value: &Value) -> Result<Vec<Expectation>, String> {
    let parse = |sentence| match parse_expectation(sentence) {
        Ok(Expectation::Visual(_)) => {
            Err(r#"its proof holds a sentence that is not a listed check, such as text "X""#.into())
        }
        parsed => parsed.map_err(|problem| format!("its proof is malformed: {problem}")),
    };
    sentences_in(value, "proof")?.into_iter().map(parse).collect()
}

fn sentences_in<'a>(value: &'a Value, field: &str) -> Result<Vec<&'a str>, String> {
    match value {
        Value::Array(items) if !items.iter().all(Value::is_string) => {
            Err(format!("{field:?} is not a list of strings"))
        }
        Value::Array(items) => Ok(items.iter().filter_map(non_empty).collect()),
        one => Ok(non_empty(one).into_iter().collect()),
    }
}

fn state_in(reply: &Value) -> Option<UiState> {
    Some(UiState {
        state: parse_enum(&reply["state"])?,
        error_message: clipped(&reply["error_message"], 300),
        active_step: reply["active_step"].as_u64().map(|step| step.to_string()).or(clipped(&reply["active_step"], 100)),
        confidence: parse_enum(&reply["confidence"]).unwrap_or_default(),
    })
}

fn verdict_in(reply: &Value) -> Option<Verdict> {
    Some(Verdict {
        expectation: String::new(),
        ruling: if flag(&reply["succeeded"])? { CheckResult::Pass } else { CheckResult::Fail },
        explanation: clipped(&reply["explanation"], 500).unwrap_or_else(|| "the model gave no reason".into()),
    })
}

fn hint(text: &str) -> Target {
    Target::Hint(words::clip(text.trim_matches(['[', ']', ' ']), 20).to_uppercase())
}

/// A non-empty string. Models that must fill in every field write `null` or `false` in the unused ones.
fn non_empty(value: &Value) -> Option<&str> {
    value.as_str().map(str::trim).filter(|text| !matches!(*text, "" | "null" | "false"))
}

fn clipped(value: &Value, limit: usize) -> Option<String> {
    non_empty(value).map(|text| words::clip(text, limit))
}

fn parse_enum<T: serde::de::DeserializeOwned>(value: &Value) -> Option<T> {
    serde_json::from_value(non_empty(value)?.to_lowercase().into()).ok()
}

fn flag(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.trim().to_lowercase().parse().ok())
}

/// The only object that has any of these keys. Two different ones are an error: either may be quoted from the page.
fn object(text: &str, keys: &[&str]) -> Result<Value, String> {
    let mut found = values(without_thinking(text), &['{']);
    found.retain(|value| keys.iter().any(|key| value.get(key).is_some()));
    found.dedup();
    match (found.pop(), found.is_empty()) {
        (Some(only), true) => Ok(only),
        (Some(_), false) => Err("it holds more than one JSON object".into()),
        (None, _) => Err("it holds no JSON object with the fields asked for".into()),
    }
}

/// Strips the `<think>` block of a local reasoning model, which may contain drafts of the JSON.
fn without_thinking(text: &str) -> &str {
    match text.split_once("</think>") {
        Some((thoughts, answer)) if text.trim_start().starts_with("<think>") || !thoughts.contains('{') => answer,
        None if text.trim_start().starts_with("<think>") => "",
        _ => text,
    }
}

/// The whole JSON values in the text that begin with one of these brackets.
fn values(mut text: &str, brackets: &[char]) -> Vec<Value> {
    let mut found = vec![];
    for _ in 0..MAX_BRACKETS {
        let Some(start) = text.find(brackets) else { break };
        let mut stream = Deserializer::from_str(&text[start..]).into_iter::<Value>();
        let length = match stream.next() {
            Some(Ok(value)) => {
                found.push(value);
                stream.byte_offset()
            }
            // Stop at a broken object, so that an object nested in it is not taken for the reply.
            _ if text[start + 1..].trim_start().starts_with('"') => break,
            _ => 1,
        };
        text = &text[start + length..];
    }
    found
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn choice(text: &str) -> Decision {
        turn(text).unwrap().choice
    }

    fn act(action: Action) -> Decision {
        Decision::Steps(vec![PlainStep::Action(action)])
    }

    #[test]
    fn a_reply_may_hold_several_steps_and_one_bad_one_rejects_all() {
        let steps = vec![PlainStep::Action(Action::Reload), PlainStep::parse("expect text \"Hi\"").unwrap()];
        assert_eq!(choice(r#"{"steps": ["reload", "", "expect text \"Hi\""], "done": "Yes"}"#), Decision::Steps(steps));
        assert_eq!(choice(r#"{"steps": "reload"}"#), act(Action::Reload));
        assert_eq!(choice(r#"{"steps": [], "done": "Yes"}"#), Decision::Done("Yes".into()));
        assert!(turn(r#"{"steps": ["reload", "buy a tent"]}"#).unwrap_err().contains("step 2"));
        assert!(turn(r#"{"steps": ["reload", {"click": "A"}]}"#).is_err());
    }

    fn typing(text: &str) -> Decision {
        act(Action::Type { text: text.into(), into: Target::Hint("AB".into()) })
    }

    #[test]
    fn the_short_forms_are_read() {
        assert_eq!(choice(r#"{"click": "[ab]", "mood": 1}"#), act(Action::Click(Target::Hint("AB".into()))));
        assert_eq!(choice(r#"{"click": "ab", "type": " a \"b\" "}"#), typing(" a \"b\" "));
        assert_eq!(choice(r#"{"click": "AB", "type": 12}"#), typing("12"));
        assert_eq!(choice(r#"{"navigate": "https://a.test"}"#), act(Action::GoTo("https://a.test".into())));
        assert_eq!(choice(r#"{"done": true}"#), Decision::Done(String::new()));
        assert_eq!(choice(r#"{"done": "42"}"#), Decision::Done("42".into()));
    }

    #[test]
    fn a_step_is_a_sentence_and_idle_fields_are_ignored() {
        assert_eq!(choice(r#"{"step": "type \"x\" into [AB]", "done": "", "ask": "null"}"#), typing("x"));
        assert_eq!(
            choice(r#"{"step": "expect text \"Hi\""}"#),
            Decision::Steps(vec![PlainStep::Check(Expectation::Text("Hi".into()))])
        );
        assert!(turn(r#"{"step": "buy something nice"}"#).is_err());
        assert!(turn(r#"{"state": "ready", "done": false}"#).is_err());
    }

    #[test]
    fn loading_outranks_an_action_and_an_action_outranks_done() {
        assert_eq!(choice(r#"{"state": "Loading", "click": "AB", "done": true}"#), Decision::Wait);
        assert_eq!(choice(r#"{"click": "AB", "type": "x", "done": true}"#), typing("x"));
    }

    #[test]
    fn drafts_and_quotations_are_not_taken_for_the_reply() {
        assert_eq!(choice(r#"<think>{"done": true}</think> {"click": "AB", "type": "x"}"#), typing("x"));
        assert!(turn(r#"<think>{"done": true}"#).is_err());
        assert!(turn(r#"The page says {"click": "XX"}, but {"done": true}"#).is_err());
        assert!(turn(r#"{"rejected": {"click": "XX"}, "step": "go ba"#).is_err());
    }

    #[test]
    fn a_verdict_needs_a_plain_yes_or_no() {
        assert_eq!(verdict(r#"{"succeeded": "False"}"#).unwrap().ruling, CheckResult::Fail);
        for text in ["Yes", "{}", r#"{"succeeded": "probably"}"#, r#"{"succeeded": null}"#] {
            assert!(verdict(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_state_comes_with_its_details() {
        let seen = state(r#"{"state": "error", "error_message": "Declined", "active_step": 2, "confidence": "HIGH"}"#);
        let (error_message, active_step) = (Some("Declined".into()), Some("2".into()));
        assert_eq!(seen, Ok(UiState { state: State::Error, error_message, active_step, confidence: Confidence::High }));
    }

    #[test]
    fn a_doubtful_pick_is_none() {
        assert_eq!(pick(r#"{"hint": "ab", "confidence": "high"}"#), Ok(Some(Target::Hint("AB".into()))));
        assert_eq!(pick(r#"{"hint": "ab", "confidence": "low"}"#), Ok(None));
        assert_eq!(pick(r#"{"hint": ""}"#), Ok(None));
    }

    #[test]
    fn an_answer_must_fit_the_callers_schema() {
        let item = json!({"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}});
        let schema = json!({"type": "array", "items": item});
        assert_eq!(answer("```json\n[{\"n\": 1}]\n```", Some(&schema)), Ok(r#"[{"n":1}]"#.into()));
        let misfit = |why| Err(format!("the answer does not fit the schema: {why}"));
        assert_eq!(answer(r#"[{"n": "1"}]"#, Some(&schema)), misfit("at '/0/n': want integer, but got string"));
        assert_eq!(answer("[{}]", Some(&schema)), misfit("at '/0': missing properties 'n'"));
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn no_reply_causes_a_panic(text in r#"(\{|\}|\[|\]|"|:|,|\\|"step"|"click"|"done"|"state"|true|</?think>|expect |\PC){0,40}"#) {
            let _ = (turn(&text), verdict(&text), state(&text), pick(&text), answer(&text, Some(&json!({}))), steps_in(&json!(&text)));
        }

        #[test]
        fn typed_text_comes_through_prose_unchanged(typed in "(\\PC|</think>|\\{|\"){0,20}", before in "[a-z{}`\n ]{0,30}", after in "[a-z{}`\n ]{0,30}") {
            let reply = format!("{before}{}{after}", json!({"click": "AB", "type": typed}));
            prop_assert_eq!(choice(&reply), typing(&typed));
        }

        #[test]
        fn no_beginning_of_a_reply_is_a_reply(typed in "\\PC{0,20}") {
            let whole = json!({"draft": {"click": "XX"}, "click": "AB", "type": typed}).to_string();
            for (end, _) in whole.char_indices() {
                prop_assert!(turn(&whole[..end]).is_err());
            }
        }
    }
}
