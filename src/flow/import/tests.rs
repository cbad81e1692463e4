//! Tests of importing Chrome Recorder files and Selenium IDE projects.

use super::*;

const RECORDER: &str = include_str!("../../../tests/samples/recorder.json");
const SELENIUM: &str = include_str!("../../../tests/samples/selenium.side");

fn flows(text: &str) -> Vec<Imported> {
    import("a.json", text.as_bytes()).unwrap()
}

#[test]
fn a_recorder_file_becomes_a_flow() {
    let text = r##"# Left out: step 15 (waitForExpression): a flow runs no script; write an expectation instead. The flow fails there until you replace its `fail` step
version: 1
name: Search the shop
url: http://127.0.0.1:8080/shop/
viewport: 1280x800
steps:
  - click "Accept cookies"
  - type "admin" into "Username"
  - type "{{PASSWORD}}" into css "#password"
  - do: press Enter
    expect: url matches "/shop/catalogue\\.html/?($|[?#])"
  - type "lantern" into searchbox "Search products"
  - do: click xpath "//search/form/button"
    expect: '"Trail Lantern" is visible'
  - 'fail "step 15 (waitForExpression) was not imported: a flow runs no script; write an expectation instead"'
"##;
    let flows = flows(RECORDER);
    assert_eq!((&*flows[0].text, &*flows[0].file_name, flows[0].left_out.len()), (text, "search-the-shop.yaml", 1));
}

#[test]
fn each_selenium_test_becomes_a_flow() {
    let text = r##"# Left out: step 8 (if): its condition is a script. Write the block as `if` or `until`, with an expectation. The flow fails there until you replace its `fail` step
# Left out: step 13 (runScript): not needed: a step scrolls to its target
version: 1
name: See the sales
url: http://127.0.0.1:8080/shop/
vars:
  user: admin
steps:
  - click 1st button "Accept cookies"
  - type "{{user}}" into css "#username"
  - type "{{PASSWORD}}" into 1st css "[name='password']"
  - do: press Enter
    expect: '1st css "h1" has exact text "Gear for the trail"'
  - 'fail "step 8 (if) was not imported: its condition is a script. Write the block as `if` or `until`, with an expectation"'
  - do: click 1st link "Sales"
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

/// The steps that these commands become. Each is a command, a target and a value, with `|` between them.
fn side(commands: &[&str]) -> String {
    let command = |line: &&str| ["command", "target", "value"].into_iter().zip(line.split('|')).collect::<Value>();
    let project = serde_json::json!({ "url": "https://a.example", "tests": [{ "name": "a", "commands": commands.iter().map(command).collect::<Value>() }] });
    let text = flows(&project.to_string()).remove(0).text;
    let given = crate::language::placeholders(&text);
    crate::flow::load("a.yaml", &|_| Ok(text.clone().into()), &crate::flow::FlowInputs { given, ..Default::default() })
        .unwrap();
    text.split_once("steps:\n").unwrap().1.lines().map(|line| &line[2..]).collect::<Vec<_>>().join("\n")
}

#[test]
fn selenium_commands_keep_their_meaning() {
    for (commands, steps) in [
        (&["open|/me/", "close"][..], r#"- go to "https://a.example/me/""#),
        (&["click|id=a", "close", "click|id=b"], "- click css \"#a\"\n- click css \"#b\""),
        (&["assertText|id=n|0"], r##"- expect: css "#n" has exact text "0""##),
        (&["assertTitle|Home"], r#"- expect: title matches "^Home$""#),
        (&["assertNotText|id=n|0"], r##"- expect: css "#n" does not match "^0$""##),
        (
            &["assertSelectedValue|id=n|no"],
            "- expect:\n    - css \"#n:has(option:checked:is([value='no'], :not([value])))\" is visible\n    - css \"#n\" has value \"no\"",
        ),
        (
            &["selectFrame|id=f", "click|id=a", "selectFrame|relative=parent", "click|id=b"],
            "- click css \"#a\" inside css \"#f\"\n- click css \"#b\"",
        ),
        (&["assertNotEditable|id=n"], r##"- expect: css "#n" is not editable"##),
        (&["assertElementNotPresent|css=li"], r#"- expect: css "li" is hidden"#),
        (&["sendKeys|id=q|${KEY_ENTER}"], "- focus css \"#q\"\n- press Enter"),
        (&["select|id=c|label=Norway", "click|css=option:nth-child(2)"], r##"- select "Norway" in css "#c""##),
        (
            &["type|id=pw|hunter2", "type|id=txtUserPass|other"],
            "- type \"{{PASSWORD}}\" into css \"#pw\"\n- type \"{{PASSWORD_2}}\" into css \"#txtUserPass\"",
        ),
        (
            &["click|css=.a", "assertAlert|Hi"],
            "- do: click 1st css \".a\"\n  expect: dialog message matches \"^Hi$\"\n- accept dialog",
        ),
        (&["storeXpathCount|//li|n", "assert|n|3"], r#"- expect: count of xpath "//li" is 3"#),
        (&["times|2", "click|id=a", "end"], "- click css \"#a\"\n- click css \"#a\""),
        (
            &["storeXpathCount|//li|n", "if|${n} > 0", "click|id=a", "else", "click|id=b", "end", "assertChecked|id=c"],
            "- if: count of xpath \"//li\" is at least 1\n  steps:\n    - click css \"#a\"\n  else:\n    - click css \"#b\"\n- expect: css \"#c\" is checked",
        ),
        (
            &["storeXpathCount|//li|n", "while|${n} != 0", "click|id=a", "storeXpathCount|//li|n", "end"],
            "- until: count of xpath \"//li\" is 0\n  steps:\n    - click css \"#a\"",
        ),
    ] {
        assert_eq!(side(commands), steps);
    }
}

#[test]
fn a_test_that_has_lost_a_check_cannot_pass() {
    for lost in [
        &["assertNotSelectedValue|id=a|1"][..],
        &["executeScript|return 1|n", "assert|n|1"],
        &["storeXpathCount|//li|n", "click|id=a", "assert|n|1"],
        &["storeXpathCount|//li|n", "while|${n} > 0", "click|id=a", "end"],
        &["forEach|names|name", "assertText|id=a|x", "end"],
    ] {
        assert!(side(&[&["click|id=a"], lost].concat()).contains("fail \""), "{lost:?}");
    }
}

#[test]
fn a_recorded_address_must_end_where_it_did_and_a_count_is_no_name() {
    let steps = r##"{"steps": [{"type": "click", "selectors": [["aria/1"], ["#cart"]],
        "assertedEvents": [{"type": "navigation", "url": "https://a.example/me/"}]}, {"type": "close"}]}"##;
    assert!(
        flows(steps)[0].text.ends_with("- do: click css \"#cart\"\n    expect: url matches \"/me/?($|[?#])\"\n"),
        "{}",
        flows(steps)[0].text
    );
}

#[test]
fn a_file_name_stays_in_its_folder_and_is_used_once() {
    let test = r#"{"name": "../../A b", "commands": [{"command": "open", "target": "https://a.example/"}]}"#;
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
            let is_converted = |step: &&FlowStep| !step.action.as_ref().is_some_and(|action| action.starts_with("fail "));
proptest::prop_assert_eq!(loaded.map(|loaded| loaded.steps().iter().filter(is_converted).count()), Ok(flow.steps));
        }
    }
}
