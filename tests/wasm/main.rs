//! The in-page library's exported API, built, in a real browser.
#![cfg(target_arch = "wasm32")]
#![cfg(test)]

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::*;

wasm_bindgen_test_configure!(run_in_browser);

// build.sh compiles page.ts to this, and the runner serves it.
#[wasm_bindgen(raw_module = "/target/wasm-tests/page.js")]
extern "C" {
    async fn open(html: &str, endpoint: Option<&str>);
    async fn evaluate(expression: &str) -> JsValue;
    /// The model's next answer. `@` stands for `surefoot.hint`.
    fn reply(text: &str);
}

const MODEL: Option<&str> = Some("/v1");
const FORM: &str = r#"<form onsubmit="event.preventDefault(); this.after('Thank you, ' + this.who.value)">
    <label>Name <input name="who"></label> <button>Send</button> <button type="button">Dead</button></form>"#;

async fn js(expression: &str) -> Value {
    serde_json::from_str(&evaluate(expression).await.as_string().unwrap()).unwrap()
}

async fn thrown(expression: &str) -> String {
    let result = js(expression).await;
    result["thrown"].as_str().unwrap_or_else(|| panic!("nothing was thrown: {result}")).to_owned()
}

#[wasm_bindgen_test]
async fn observe_lists_what_act_can_use_and_verify_can_check() {
    open(FORM, None).await;
    let field = &js("surefoot.observe()").await["elements"][0];
    assert_eq!((&field["role"], &field["name"]), (&json!("textbox"), &json!("Name")));
    let receipt = js(&format!("surefoot.act('type \"ada\" into [{}]')", field["hint"].as_str().unwrap())).await;
    assert_eq!((&receipt["outcome"], &receipt["value"]), (&json!("changed"), &json!("ada")), "{receipt}");
    assert_eq!(js(r#"surefoot.verify('"Name" has value "ada"')"#).await["passed"], true);
    assert_eq!(js(r#"surefoot.verify('text "Thank you"', { timeout: 0.1 })"#).await["passed"], false);
    assert_eq!(js(r#"surefoot.act('click "Dead"')"#).await["outcome"], "no_change");
}

#[wasm_bindgen_test]
async fn a_workflow_takes_sentences_and_callbacks_and_tells_its_progress() {
    open(FORM, None).await;
    let result = js(r#"(async (told = []) => ({ told, ...await surefoot.runWorkflow([
        { name: "Fill", do: 'type "ada" into "Name"' },
        { name: "Send", action: () => document.forms[0].requestSubmit(), expect: 'text "Thank you, ada"' },
        { name: "Throw", action: () => { throw new Error("no luck"); } },
        { name: "Never", do: 'click "Send"' },
    ], { onProgress: (each) => each.kind === "ended" && told.push(each.status) }) }))()"#)
    .await;
    assert_eq!(
        (&result["stepsPassed"], &result["stepsFailed"]),
        (&json!(["Fill", "Send"]), &json!(["Throw"])),
        "{result}"
    );
    assert_eq!((&result["completed"], &result["told"]), (&json!(false), &json!(["passed", "passed", "failed"])));
    assert!(result["error"].as_str().unwrap().contains("no luck"));
}

#[wasm_bindgen_test]
async fn a_callback_is_repeated_only_if_its_step_asks() {
    open(FORM, None).await;
    let calls = |retries| {
        format!(
            "(async (n = 0) => (await surefoot.runWorkflow([{{ action: () => n++, timeout: 0.1, retries: {retries} }}]), n))()"
        )
    };
    assert_eq!([js(&calls("undefined")).await, js(&calls("1")).await], [1, 2]);
}

#[wasm_bindgen_test]
async fn what_one_step_reads_a_later_one_can_use_and_a_missing_value_says_where_to_give_it() {
    open(FORM, None).await;
    let result = js(r#"surefoot.runWorkflow(['read "Send" as word', 'type "{{word}}" into "Name"'])"#).await;
    assert_eq!((&result["error"], js("document.forms[0].who.value").await), (&Value::Null, json!("Send")));
    assert!(thrown(r#"surefoot.act('type "{{who}}" into "Name"')"#).await.contains("create({ vars })"));
}

#[wasm_bindgen_test]
async fn a_clock_that_is_set_back_during_a_step_does_no_harm() {
    open(FORM, None).await;
    let result = js(r#"((real = Date.now) => surefoot.runWorkflow('expect text "Later"', {
        onProgress(each) {
            if (each.kind !== "waiting" || Date.now !== real) return;
            Date.now = () => real() - 500;
            document.querySelector("main").append("Later");
        } }).finally(() => Date.now = real))()"#)
    .await;
    assert_eq!(result["completed"], true, "{result}");
}

#[wasm_bindgen_test]
async fn what_needs_a_model_stops_a_workflow_before_any_step() {
    open(FORM, None).await;
    let result = js(r#"surefoot.runWorkflow([{ do: 'click "Send"' }, { expect: "a green confirmation" }])"#).await;
    assert!(result["error"].as_str().unwrap().contains("needs a model"), "{result}");
    assert_eq!(js("document.querySelector('main').textContent.includes('Thank')").await, false);
    assert!(thrown("surefoot.analyze('Why?')").await.contains("needs a model"));
    assert!(thrown("surefoot.runWorkflow([{ do: 'reload', expects: 'x' }])").await.contains("expects"));
}

#[wasm_bindgen_test]
async fn waiting_ends_with_the_spinner_or_an_error_or_an_abort() {
    open("<progress></progress>", None).await;
    assert_eq!(js("surefoot.detectState()").await["state"], "loading");
    assert!(thrown("surefoot.waitForReady({ maxPolls: 2, pollInterval: 20 })").await.contains("still loading"));
    let aborted = r#"((stop = new AbortController()) => surefoot.runWorkflow([{ do: 'click "Later"' }], {
        signal: stop.signal, onProgress: (each) => each.kind === "waiting" && stop.abort(new Error("enough")) }))()"#;
    assert_eq!(thrown(aborted).await, "enough");
    let ended = r#"Promise.all([surefoot.waitForReady({ maxPolls: 60 }), setTimeout(() => {
        document.querySelector("main").innerHTML = '<p role="alert">Saving failed</p>'; }, 100)])"#;
    let state = &js(ended).await[0];
    assert_eq!((&state["state"], &state["error_message"]), (&json!("error"), &json!("Saving failed")));
}

#[wasm_bindgen_test]
async fn a_model_looks_at_the_page_or_at_an_image() {
    open(FORM, MODEL).await;
    reply(r#"{"state": "empty", "confidence": "high"}"#);
    assert_eq!(js("surefoot.detectState(picture(200, 100))").await["state"], "empty");
    reply("Black");
    assert_eq!(js("surefoot.analyze('Which colour?', { image: picture(200, 100).toDataURL() })").await, "Black");
    reply(r#"{"succeeded": false, "explanation": "It is black."}"#);
    let verdict = js("surefoot.verify('a green confirmation')").await;
    assert_eq!(
        (&verdict["passed"], verdict["explanation"].as_str().unwrap().contains("It is black")),
        (&json!(false), true)
    );

    let hint = js("surefoot.observe().then(({ elements }) => surefoot.hint = elements[1].hint)").await;
    reply(r#"{"click": "@"}"#);
    let next = js("surefoot.nextAction('Send the form')").await;
    assert_eq!((&next["kind"], &next["text"]), (&json!("act"), &json!(format!("click [{}]", hint.as_str().unwrap()))));
    assert_eq!(js("document.querySelector('main').textContent.includes('Thank')").await, false);
}
