//! Tests of importing Chrome Recorder files and Selenium IDE projects.

use super::*;

const RECORDER: &str = include_str!("../../../tests/samples/recorder.json");
const SELENIUM: &str = include_str!("../../../tests/samples/selenium.side");

fn flows(text: &str) -> Vec<Imported> {
    import("a.json", text.as_bytes()).unwrap()
}

#[test]
fn a_recorder_file_becomes_a_flow() {
    let text = r##"# Left out: step 1 (setViewport): not needed: the window's size is not part of a flow
# Left out: step 15 (waitForExpression): a flow runs no script; write an expectation instead
version: 1
name: Search the shop
url: http://127.0.0.1:8080/shop/
steps:
  - click "Accept cookies"
  - type "admin" into "Username"
  - type "{{PASSWORD}}" into css "#password"
  - do: press Enter
    expect: url contains "/catalogue.html"
  - type "lantern" into searchbox "Search products"
  - do: click xpath "//search/form/button"
    expect: '"Trail Lantern" is visible'
"##;
    let flows = flows(RECORDER);
    assert_eq!((&*flows[0].text, &*flows[0].file_name, flows[0].left_out.len()), (text, "search-the-shop.yaml", 2));
}

#[test]
fn each_selenium_test_becomes_a_flow() {
    let text = r##"# Left out: step 8 (if): it is part of a condition or a loop, which a flow does not have
# Left out: step 9 (click): it is part of a condition or a loop, which a flow does not have
# Left out: step 10 (end): it is part of a condition or a loop, which a flow does not have
# Left out: step 13 (runScript): a flow runs no script
version: 1
name: See the sales
url: http://127.0.0.1:8080/shop/
vars:
  user: admin
steps:
  - click button "Accept cookies"
  - type "{{user}}" into css "#username"
  - type "{{PASSWORD}}" into css "[name='password']"
  - do: press Enter
    expect: css "h1" has text "Gear for the trail"
  - do: click link "Sales"
    expect: xpath "//canvas" is visible
"##;
    let flows = flows(SELENIUM);
    assert_eq!((flows.len(), flows[0].steps, &*flows[1].text), (2, 4, text));
}

#[test]
fn chords_selects_and_absence_are_converted() {
    let steps = r#"{"steps": [
        {"type": "keyDown", "key": "Control"}, {"type": "keyDown", "key": "k"}, {"type": "keyUp", "key": "Control"},
        {"type": "click", "selectors": [["aria/Close \\(Esc\\)", "aria/[role=\"image\"]"]]},
        {"type": "change", "value": "no", "selectors": [["aria/Country"], ["xpath///form/select[2]"]]},
        {"type": "waitForElement", "visible": false, "selectors": [".modal"]}]}"#;
    let expected = "  - press Control+K\n  - click \"Close (Esc)\"\n  - do: select \"no\" in \"Country\"\n    \
        expect: css \".modal\" is hidden\n";
    assert!(flows(steps)[0].text.ends_with(expected), "{}", flows(steps)[0].text);
}

#[test]
fn a_file_name_stays_in_its_folder_and_is_used_once() {
    let test = r#"{"name": "../../A b", "commands": [{"command": "close"}]}"#;
    let names: Vec<_> =
        flows(&format!(r#"{{"tests": [{test}, {test}]}}"#)).into_iter().map(|flow| flow.file_name).collect();
    assert_eq!(names, ["a-b.yaml", "a-b-2.yaml"]);
}

#[test]
fn a_file_that_cannot_be_used_says_why() {
    let run = r#"{"command": "run", "target": "a"}"#;
    for (text, cause) in [
        ("{\n  \"steps\": [,]}".to_owned(), "a.json:2:13: this is not valid JSON"),
        ("[]".to_owned(), "neither steps nor tests"),
        (r#"{"steps": [{"type": "customStep"}]}"#.to_owned(), "step 1 (customStep)"),
        (format!(r#"{{"steps": [{}1]}}"#, "1,".repeat(MAX_STEPS)), "over 2000 steps"),
        (format!(r#"{{"tests": [{{"name": "a", "commands": [{run}, {run}, {run}]}}]}}"#), "over 2000 steps"),
    ] {
        let error = import("a.json", text.as_bytes()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[cfg(not(target_arch = "wasm32"))]
proptest::proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn whatever_is_imported_loads(
        sample in proptest::sample::select(vec![RECORDER, SELENIUM]),
        which in 0..100usize,
        noise in r#"(aria/|xpath/|text/|id=|css=|click|type|KEY_|[ "'\\:#${}\n=/]|\PC){0,6}"#,
    ) {
        // Every other piece between quotes is the inside of a string.
        let mut pieces: Vec<String> = sample.replace("\\\"", "'").split('"').map(String::from).collect();
        let (at, escaped) = ((which * 2 + 1) % (pieces.len() - 1), serde_json::to_string(&noise).unwrap());
        pieces[at] = escaped[1..escaped.len() - 1].to_owned();
        for flow in import("a.json", pieces.join("\"").as_bytes()).unwrap_or_default().iter().filter(|flow| flow.steps > 0) {
            let setting = crate::flow::FlowInputs { has_model: false, given: crate::language::placeholders(&flow.text), ..Default::default() };
            let loaded = crate::flow::load("a.yaml", &|_| Ok(flow.text.clone().into()), &setting);
            proptest::prop_assert_eq!(loaded.map(|loaded| loaded.steps().len()), Ok(flow.steps));
        }
    }
}
