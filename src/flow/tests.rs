use super::*;

fn load_files(files: &[(&str, &[u8])], has_model: bool) -> Result<Flow, Vec<Problem>> {
    let read = |path: &str| {
        let file = files.iter().find(|(name, _)| *name == path);
        file.map(|(_, bytes)| bytes.to_vec()).ok_or_else(|| "no such file".to_owned())
    };
    load(files[0].0, &read, &FlowInputs { has_model, given: vec!["PASSWORD".into()], ..Default::default() })
}

pub(super) fn read(text: &str) -> Flow {
    load_files(&[("a.yaml", text.as_bytes())], true).unwrap_or_else(|problems| panic!("{problems:?} in\n{text}"))
}

fn problems(text: &str) -> Vec<String> {
    load_files(&[("a.yaml", text.as_bytes())], false).unwrap_err().iter().map(Problem::to_string).collect()
}

pub(super) fn without_places(mut flow: Flow) -> Flow {
    flow.steps_mut().into_iter().for_each(|step| step.place = SourceLocation::default());
    Flow { file: String::new(), ..flow }
}

fn actions(flow: &Flow) -> Vec<String> {
    flow.steps().into_iter().filter_map(|step| step.action).collect()
}

pub(super) const SAMPLE: &str = include_str!("../../tests/samples/flow-v1.yaml");

#[test]
fn the_version_1_sample_opens() {
    let flow = read(SAMPLE);
    assert_eq!(
        (&*flow.name, flow.url.as_deref(), flow.timeout),
        ("Log in", Some("http://localhost:8080/login"), Some(10_000))
    );
    assert_eq!([&flow.vars["user"], &flow.vars["code"], &flow.vars["country"]], ["Zoë", "007", "no"]);
    assert!(flow.steps()[0].optional);
    let submit = FlowStep {
        vars: Default::default(),
        ignore: vec![],
        name: Some("Submit".into()),
        action: Some(r#"click "Login""#.into()),
        expect: vec![r#"url contains "/dashboard""#.into(), "the chart shows a spike in March".into()],
        optional: false,
        retries: Some(1),
        timeout: Some(2500),
        place: SourceLocation::new("a.yaml", 11, 5),
    };
    assert_eq!(flow.steps()[3], submit);
    assert_eq!((&flow.steps()[4].action, flow.steps()[4].expect.len()), (&None, 1));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{SAMPLE}").encode_utf16().flat_map(bytes).collect();
    let variants: [Vec<u8>; 9] = [
        format!("\u{feff}{SAMPLE}").into(),
        SAMPLE.replace('\n', "\r\n").into(),
        SAMPLE.replace('\n', "\r").into(),
        SAMPLE.replace("  ", "\t").replace(": ", ":\t").into(),
        SAMPLE.replace("  ", "\u{a0}\u{a0}").into(),
        SAMPLE.replace("Log in", "“Log in”").into(),
        format!("---\n{SAMPLE}\n---\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in variants {
        assert_eq!(load_files(&[("a.yaml", &bytes)], true).map(without_places), Ok(without_places(read(SAMPLE))));
    }
}

#[test]
fn another_encoding_is_refused_at_its_line() {
    let problems = load_files(&[("a.yaml", b"steps:\n  - click \"Zo\xeb\"")], false).unwrap_err();
    assert!(problems[0].to_string().starts_with("a.yaml:2:1: this is not UTF-8"));
}

#[test]
fn sentences_are_read_whole() {
    let flow = read(
        r##"
name: Step 1: order #12
url: {{PASSWORD}}/x
steps:
  - do: type "Note: call back" into "Memo"
    expect: "Memo" has value "Note: call back"
  - click "Tab #2"   # a comment with a " in it
  - click Tab #2
  - click ‘Bob’s: page’ # it's a comment
  - do: "click "Save""
    expect: [text "a, b: [c]", "B" is checked, 'text "it''s"']
  - do: >
      click "A: b"
      near "C #d"
  - "type \"a\" into
    \"b\""
  - expect text "x"
"##,
    );
    assert_eq!((&*flow.name, flow.url.as_deref()), ("Step 1: order #12", Some("{{PASSWORD}}/x")));
    let expected = [
        r#"type "Note: call back" into "Memo""#,
        r#"click "Tab #2""#,
        "click Tab #2",
        "click ‘Bob’s: page’",
        r#"click "Save""#,
        r#"click "A: b" near "C #d""#,
        r#"type "a" into "b""#,
    ];
    assert_eq!(actions(&flow), expected);
    assert_eq!(flow.steps()[0].expect, [r#""Memo" has value "Note: call back""#]);
    assert_eq!(flow.steps()[4].expect, [r#"text "a, b: [c]""#, r#""B" is checked"#, r#"text "it's""#]);
    assert_eq!(flow.steps()[7].expect.len(), 1);
}

#[test]
fn json_and_aliases_are_yaml_too() {
    assert_eq!(actions(&read(r#"{"steps":[{"do":"click \"a: b\""},"reload"]}"#)), [r#"click "a: b""#, "reload"]);
    assert_eq!(actions(&read("- &next click \"a: b\"\n- *next")), [r#"click "a: b""#; 2]);
}

#[test]
fn all_problems_come_together_with_places_and_remedies() {
    let found = problems(
        r#"nmae: A
timeout: soon
vars:
  user: admin
  pin: #123
steps:
  - clik "Save"
  - type "{{usr}}" into "Name"
  - click [AB]
  - the page is blue
  - do: make the page blue
  - expect: the page is blue
  - text "Saved"
  - click: Save
  - do: reload
    retries: 99
    do: reload
  - name: Empty
  - include: missing.yaml
  - type "{{later}}" into "Name"
  - read "Total" as later
  - type "{{later}}" into "Name"
"#,
    );
    let expected = [
        ("1:1", "did you mean `name:`"),
        ("2:10", "number of seconds"),
        ("5:3", "pin needs text"),
        ("7:5", r#"did you mean `click "Save"`"#),
        ("8:5", "did you mean {{user}}"),
        ("9:5", "hint [AB]"),
        ("10:5", "`do:` (a task) or `expect:` (a check)"),
        ("11:9", "needs a model"),
        ("12:13", "needs a model"),
        ("13:5", "is an expectation"),
        ("14:5", "remove the colon"),
        ("16:14", "0 to 10"),
        ("17:5", "stands twice"),
        ("18:5", "does nothing"),
        ("19:5", "missing.yaml cannot be read"),
        ("20:5", "{{later}} has no value"),
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, (place, remedy)) in found.iter().zip(expected) {
        assert!(found.starts_with(&format!("a.yaml:{place}: ")) && found.contains(remedy), "{found}");
    }
}

#[test]
fn a_file_that_is_no_flow_says_why() {
    let laughs: String = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    for (text, remedy) in [
        (String::new(), "needs `steps:`"),
        ("version: 2\nfuture: true".into(), "update surefoot"),
        ("steps:\n  - do: reload\n   expect: x".into(), "a.yaml:3:4: this is not valid YAML"),
        ("vars: {a: !secret }\nsteps: [reload]".into(), "put the value in quotes"),
        ("steps: [reload]\n---\nsteps: [reload]".into(), "second document"),
        ("```yaml\nsteps: [reload]\n```".into(), "Markdown code fence"),
        ("steps: &a [*a]".into(), "holds itself"),
        (format!("a0: &a0 x\n{laughs}"), "too large"),
        (format!("- &a reload\n{}", "- *a\n".repeat(201)), "over 200 aliases"),
        ("- ".repeat(100), "nested over"),
        ("- reload\n".repeat(MAX_STEPS + 5), "over 2000 steps"),
        ("#".repeat(MAX_BYTES + 1), "over 1 MB"),
        ("- include: ./a.yaml".into(), "includes itself"),
    ] {
        let found = problems(&text);
        assert!(found.len() == 1 && found[0].contains(remedy), "{remedy}: {found:?}");
    }
}

#[test]
fn an_include_brings_its_steps_variables_and_timeout() {
    let outer = b"vars: {user: ada}\nsteps:\n- include: ../shared/login.yaml\n- upload \"{{file}}\" to \"CV\"";
    let login =
        b"url: http://a.test/\ntimeout: 3\nvars: {user: bob, file: cv.pdf}\nsteps: [upload \"me.png\" to \"Photo\"]";
    let flow = load_files(&[("flows/cart/buy.yaml", outer), ("flows/shared/login.yaml", login)], false).unwrap();
    assert_eq!((&*flow.name, flow.url.as_deref(), &*flow.vars["user"]), ("buy", Some("http://a.test/"), "ada"));
    assert_eq!([flow.timeout, flow.steps()[0].timeout, flow.steps()[1].timeout], [None, Some(3000), None]);
    let uploads: Vec<_> = flow.uploads().iter().map(|upload| beside(&upload.place.file, &upload.path)).collect();
    assert_eq!(uploads, ["flows/shared/me.png", "flows/cart/cv.pdf"]);
}

#[test]
fn includes_that_never_end_are_refused() {
    let deeper = |_: &str| Ok(b"- include: in/a.yaml\n- include: on/a.yaml".to_vec());
    let problems = load("a.yaml", &deeper, &FlowInputs::default()).unwrap_err();
    assert!(problems.iter().any(|problem| problem.message.contains("nested over 8 deep")));
}

#[test]
fn the_demo_flows_need_no_model() {
    let files: [(&str, &[u8]); 2] = [
        ("checkout.yaml", include_bytes!("../../www/flows/checkout.yaml")),
        ("login.yaml", include_bytes!("../../www/flows/login.yaml")),
    ];
    assert_eq!(load_files(&files, false).unwrap().steps()[0].place.file, "login.yaml");
}

#[test]
fn a_base_url_moves_the_flows_own_site_only() {
    let mut flow = read(
        "url: http://a.test:1/login?x\nsteps: [go to /app/b, go to \"http://a.test:1/{{PASSWORD}}\", go to http://b.test/]",
    );
    flow.rebase("https://stage.test/app/").unwrap();
    assert_eq!(flow.url.as_deref(), Some("https://stage.test/app/login?x"));
    let moved = [r#"go to "https://stage.test/app/b""#, r#"go to "https://stage.test/app/{{PASSWORD}}""#];
    assert_eq!(actions(&flow), [moved[0], moved[1], "go to http://b.test/"]);
    assert!(flow.rebase("stage.test").is_err());
}

#[test]
fn bare_lines_are_steps_and_prose_is_an_objective() {
    let lines = |text| from_lines(text, &FlowInputs::default());
    let flow = lines("1. type \"x\" into \"Password\"\n\n# then\n2. click Go\nexpect text Done").unwrap().unwrap();
    assert_eq!(flow.name, r#"type "••••" into "Password", and 1 more step"#);
    assert_eq!((flow.steps().len(), &*flow.steps()[1].expect[0], flow.steps()[1].place.line), (2, r#"text "Done""#, 4));
    assert_eq!(lines("Find the cheapest flight.\nThen book it."), None);
    assert!(lines("click Go\nbook the flight").unwrap().unwrap_err()[0].to_string().starts_with("steps:2:1:"));
}

#[test]
fn the_schema_agrees_with_the_reader() {
    let schema: serde_json::Value = serde_json::from_str(SCHEMA).unwrap();
    let keys = |of: &serde_json::Value| of["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let (step, include) = (&schema["definitions"]["step"], &schema["definitions"]["include"]);
    assert_eq!(keys(&schema), read::FLOW_KEYS);
    assert_eq!(keys(step), read::STEP_KEYS);
    assert_eq!(keys(include), read::INCLUDE_KEYS);
    assert_eq!(keys(&schema["definitions"]["if"]), read::IF_KEYS);
    assert_eq!(keys(&schema["definitions"]["until"]), read::UNTIL_KEYS);
    assert_eq!(schema["definitions"]["steps"]["maxItems"], MAX_STEPS);
    for (key, rule) in [("retries", &step["properties"]["retries"]), ("timeout", &schema["definitions"]["timeout"])] {
        let most = rule["maximum"].as_u64().unwrap();
        read(&format!("- {{do: reload, {key}: {most}}}"));
        assert_eq!(problems(&format!("- {{do: reload, {key}: {}}}", most + 1)).len(), 1);
    }
}

/// The text of each fenced block of this kind.
fn blocks<'a>(page: &'a str, kind: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(kind)).collect()
}

/// The code in each cell of each row of the table with this first heading.
fn table<'a>(page: &'a str, heading: &str) -> Vec<Vec<Vec<&'a str>>> {
    let rows = page.lines().skip_while(|line| !line.starts_with(&format!("| {heading} |"))).skip(2);
    let code = |cell: &'a str| cell.split('`').skip(1).step_by(2).collect();
    let rows: Vec<_> = rows.map_while(|row| Some(row.strip_prefix('|')?.split('|').map(code).collect())).collect();
    assert!(!rows.is_empty(), "{heading}");
    rows
}

#[test]
fn the_manuals_examples_are_read_as_it_says() {
    use crate::language::{parse_action, parse_target};
    let language = include_str!("../../docs/language.md");
    let first_column = |heading| table(language, heading).into_iter().flat_map(|mut row| row.remove(0));
    first_column("Action").for_each(|action| assert_eq!(parse_action(action).unwrap().to_string(), action));
    first_column("Target").for_each(|target| assert_eq!(parse_target(target).unwrap().to_string(), target));
    first_column("Expectation").for_each(|check| assert!(validate::is_plain_expectation(check), "{check}"));
    for row in table(language, "As typed") {
        let plain = from_lines(row[0][0], &FlowInputs::default()).and_then(Result::ok);
        let written = plain.map(|flow| parse_action(&actions(&flow)[0]).unwrap().to_string());
        assert_eq!(written.as_deref(), row[1].first().copied());
    }
    assert_eq!(from_lines(blocks(language, "steps")[0], &FlowInputs::default()).unwrap().unwrap().steps().len(), 3);
    let pages = [include_str!("../../docs/flows.md"), include_str!("../../docs/import.md")];
    let steps: Vec<_> =
        pages.iter().flat_map(|page| blocks(page, "yaml")).map(|flow| read(flow).steps().len()).collect();
    assert_eq!(steps, [5, 5, 2, 4]);
    let skill = include_str!("../../skills/surefoot/SKILL.md").split("Actions: ").nth(1).unwrap();
    for action in skill.split("\n\n").next().unwrap().split('`').skip(1).step_by(2) {
        assert!(parse_action(&action.replace(" T", " [AB]")).is_ok(), "{action}");
    }
}

#[test]
fn a_variables_own_placeholders_need_values() {
    assert!(problems("vars: { code: '{{CODE}}' }\nsteps: [reload]")[0].contains("{{CODE}} has no value"));
    assert_eq!(read("vars: { code: '{{PASSWORD}}' }\nsteps: [reload]").vars.len(), 1);
}

#[test]
fn a_task_for_the_model_cannot_be_optional() {
    let found = problems("- do: put the banner away\n  optional: true");
    assert!(found.iter().any(|problem| problem.contains("only a plain step can be optional")), "{found:?}");
}

#[test]
fn a_flow_that_another_version_sends_is_refused() {
    assert!(serde_json::from_str::<Flow>(r#"{"name": "Old", "steps": [{"action": "reload"}]}"#).is_err());
}
