//! Writing a flow, as YAML that any parser reads the same way.

use super::{DEFAULT_ROUNDS, Flow, FlowNode, FlowStep, Inherited};
use crate::Millis;
use crate::language::{is_unprintable, parse_action};
use crate::page::Emulation;

pub fn write(flow: &Flow) -> String {
    let mut lines = vec!["version: 1".to_owned()];
    lines.extend((!flow.name.trim().is_empty()).then(|| format!("name: {}", scalar(&flow.name))));
    lines.extend(flow.url.iter().map(|url| format!("url: {}", scalar(url))));
    lines.extend(flow.timeout.map(timeout));
    if !flow.vars.is_empty() {
        lines.push("vars:".to_owned());
        lines.extend(flow.vars.iter().map(|(name, value)| format!("  {}: {}", scalar(name), scalar(value))));
    }
    lines.extend(ignore(&flow.ignore));
    let Emulation { viewport, color_scheme, locale, timezone } = &flow.emulation;
    lines.extend(viewport.map(|viewport| format!("viewport: {viewport}")));
    lines.extend(color_scheme.map(|scheme| format!("color-scheme: {scheme}")));
    lines.extend(locale.iter().map(|locale| format!("locale: {}", scalar(locale))));
    lines.extend(timezone.iter().map(|timezone| format!("timezone: {}", scalar(timezone))));
    lines.extend(block("steps", &flow.nodes, &Inherited::default()));
    lines.extend(block("finally", &flow.finally, &Inherited::default()));
    lines.join("\n") + "\n"
}

/// The key with these steps under it. Those of an included file are written out in its place.
fn block(key: &str, nodes: &[FlowNode], inherited: &Inherited) -> Vec<String> {
    let lines = |node: &FlowNode| match node {
        FlowNode::Group(group) => block("", &group.nodes, &inherited.within(group)).into_iter().skip(1).collect(),
        FlowNode::Step(step) => item(step_lines(&inherited.apply(step), "expect")),
        FlowNode::If { condition, then, otherwise } => item(
            [
                step_lines(&inherited.apply(condition), "if"),
                block("steps", then, inherited),
                block("else", otherwise, inherited),
            ]
            .concat(),
        ),
        FlowNode::Until { condition, nodes, max } => {
            let max = Vec::from_iter((*max != DEFAULT_ROUNDS).then(|| format!("max: {max}")));
            item([step_lines(&inherited.apply(condition), "until"), max, block("steps", nodes, inherited)].concat())
        }
    };
    nodes.first().map(|_| format!("{key}:")).into_iter().chain(nodes.iter().flat_map(lines)).collect()
}

fn item(lines: Vec<String>) -> Vec<String> {
    lines.iter().enumerate().map(|(index, line)| format!("  {} {line}", if index == 0 { '-' } else { ' ' })).collect()
}

/// `key` is what the expectations stand under.
fn step_lines(step: &FlowStep, key: &str) -> Vec<String> {
    let mut lines: Vec<String> = step.name.iter().map(|name| format!("name: {}", scalar(name))).collect();
    lines.extend(step.action.iter().map(|action| format!("do: {}", scalar(action))));
    lines.extend(step.optional.then(|| "optional: true".to_owned()));
    lines.extend(step.retries.map(|retries| format!("retries: {retries}")));
    lines.extend(step.timeout.map(timeout));
    lines.extend(ignore(&step.ignore));
    match &step.expect[..] {
        [] => {}
        [only] => lines.push(format!("{key}: {}", scalar(only))),
        several => {
            lines.push(format!("{key}:"));
            lines.extend(several.iter().map(|expectation| format!("  - {}", scalar(expectation))));
        }
    }
    match &step.action {
        Some(action) if lines.len() == 1 && parse_action(action).is_ok() => vec![scalar(action)],
        _ => lines,
    }
}

fn ignore(parts: &[String]) -> Vec<String> {
    let key = parts.first().map(|_| "ignore:".to_owned());
    key.into_iter().chain(parts.iter().map(|part| format!("  - {}", scalar(part)))).collect()
}

fn timeout(millis: Millis) -> String {
    format!("timeout: {}", millis as f64 / 1000.0)
}

/// Text as a YAML value outside brackets, quoted no more than it must be.
pub(super) fn scalar(text: &str) -> String {
    let keywords = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(|last: char| last == ':' || last.is_whitespace())
        && !text.contains(": ")
        && !text.contains(" #")
        && !keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(text));
    if is_plain && !text.contains(is_unprintable) { text.to_owned() } else { quoted(text) }
}

pub(super) fn quoted(text: &str) -> String {
    if !text.contains(is_unprintable) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if is_unprintable(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::flow::tests::{SAMPLE, read, without_places};
    use crate::flow::{FlowInputs, load};
    use crate::language::{Action, Expectation, Target};

    #[test]
    fn the_sample_is_written_in_the_plainest_form() {
        let text = write(&read(SAMPLE));
        assert!(text.starts_with("version: 1\nname: Log in\n") && text.contains("code: '007'\n  country: 'no'\n"));
        assert!(text.contains("\n  - type \"{{user}}\" into \"Username\"\n"));
        assert_eq!(without_places(read(&text)), without_places(read(SAMPLE)));
    }

    const AWKWARD: &str = r#"([ "'“”\\:#,\[\]{}&*!|>%@\n\t\x00\u{a0}\u{85}\u{2028}-]|[a-c]|\PC){0,10}"#;

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn what_is_written_is_strict_yaml_and_reads_back(text in AWKWARD, name in AWKWARD) {
            prop_assume!(!name.trim().is_empty());
            let action = Action::Type { text: text.clone(), into: Target::named(&name) }.to_string();
            let expectation = Expectation::HasValue(Target::named(&name), text.clone()).to_string();
            let bare = FlowStep { action: Some(action.clone()), ..FlowStep::default() };
            let full = FlowStep { expect: vec![expectation.clone(); 2], ..bare.clone() };
            let vars = [("a".to_owned(), text.clone())].into();
            let flow = Flow { name: name.trim().to_owned(), vars, ..Flow::default() }.with_steps([bare, full]);
            let written = write(&flow);
            prop_assert_eq!(without_places(read(&written)), flow);

            let events = granit_parser::Parser::new_from_str(&written).map(|event| event.unwrap().0);
            let values: Vec<String> = events.filter_map(|event| Some(event.scalar()?.0.to_owned())).collect();
            prop_assert!([text, action, expectation].iter().all(|meant| values.contains(meant)), "{written}");
        }

        #[test]
        fn a_damaged_file_gives_a_flow_or_problems_within_it(at in 0..SAMPLE.len(), cut in 0..8usize, noise in AWKWARD) {
            let mut bytes = SAMPLE.as_bytes().to_vec();
            bytes.splice(at..(at + cut).min(SAMPLE.len()), noise.bytes());
            let setting = FlowInputs { has_model: true, given: vec!["PASSWORD".into()], ..Default::default() };
            match load("a.yaml", &|_| Ok(bytes.clone()), &setting) {
                Ok(flow) => prop_assert_eq!(without_places(read(&write(&flow))), without_places(flow)),
                Err(problems) => prop_assert!(problems.iter().all(|problem| (1..32).contains(&problem.place.line))),
            }
        }
    }
}
