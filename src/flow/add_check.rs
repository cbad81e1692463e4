//! Adds a step with one expectation after a given step, to a flow or to its file. Nothing else in the file changes.

use super::heal::{Healing, offset};
use super::write::{quoted, scalar};
use super::yaml::{self, Node, Value};
use super::{Flow, FlowNode, FlowStep, SourceLocation};

impl Flow {
    /// The new step has no place.
    pub fn with_check_after(mut self, place: &SourceLocation, check: &str) -> Flow {
        insert(&mut self.nodes, place, &FlowStep { expect: vec![check.into()], ..FlowStep::default() });
        self
    }
}

fn insert(nodes: &mut Vec<FlowNode>, place: &SourceLocation, check: &FlowStep) {
    for index in (0..nodes.len()).rev() {
        match &mut nodes[index] {
            FlowNode::Step(step) if step.place == *place => nodes.insert(index + 1, FlowNode::Step(check.clone())),
            FlowNode::Step(_) => {}
            FlowNode::Group(super::Group { nodes, .. }) | FlowNode::Until { nodes, .. } => insert(nodes, place, check),
            FlowNode::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|nodes| insert(nodes, place, check))
            }
        }
    }
}

/// Adds those of the checks that belong in the file at `path`.
pub fn add_checks(path: &str, bytes: &[u8], checks: &[(SourceLocation, String)]) -> Result<Healing, String> {
    let original = str::from_utf8(bytes).map_err(|_| format!("{path} is not in UTF-8; save it so"))?;
    let mut checks: Vec<_> = checks.iter().filter(|(place, _)| place.file == path).collect();
    // From the end, so that the places of the others stay true.
    checks.sort_by_key(|(place, _)| std::cmp::Reverse((place.line, place.column)));
    let text = checks.into_iter().try_fold(original.to_owned(), |text, (place, check)| {
        with_check(&text, place, check)
            .ok_or(format!("{path}:{}: add `- expect: {check}` after this step by hand", place.line))
    })?;
    Ok(Healing::new(path, original, text))
}

fn with_check(text: &str, place: &SourceLocation, check: &str) -> Option<String> {
    let root = yaml::parse(&place.file, text.as_bytes()).ok()?;
    let (step, start) = (root.step_at(place)?, offset(text, place)?);
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let lead = text[line_start..start].trim_start_matches('\u{feff}');
    let changed = if lead.trim() == "-" {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let mut lines = text[start..].split_inclusive('\n');
        let (mut end, mut at) =
            (start + lines.next()?.len(), start + text[start..].split_inclusive('\n').next()?.len());
        for line in lines.take_while(|line| {
            line.trim().is_empty() || indent(line) > indent(lead) || line.trim_start().starts_with('#')
        }) {
            at += line.len();
            end = if !line.trim().is_empty() && indent(line) > indent(lead) { at } else { end };
        }
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let before = if text[..end].ends_with('\n') { "" } else { line_end };
        format!("{}{before}{lead}expect: {}{line_end}{}", &text[..end], scalar(check), &text[end..])
    } else {
        let last = if let Value::Map(entries) = &step.value {
            offset(text, &entries.last()?.1.end)?
        } else {
            offset(text, &step.end)?
        };
        let end = if step.text().is_some() { last } else { last + text[last..].find('}')? + 1 };
        format!("{}, {{ expect: {} }}{}", &text[..end], quoted(check), &text[end..])
    };
    let (mut added, known) = (texts(&yaml::parse(&place.file, changed.as_bytes()).ok()?), texts(&root));
    let same = added.iter().zip(&known).take_while(|(new, old)| new == old).count();
    let from = if added.get(same).is_some_and(|text| text == check) { same - 1 } else { same };
    let new: Vec<String> = added.drain(from..(from + 2).min(added.len())).collect();
    (new == ["expect", check] && added == known).then_some(changed)
}

/// Every key and value, in order.
fn texts(node: &Node) -> Vec<String> {
    match &node.value {
        Value::Nothing => vec![],
        Value::Text(text) => vec![text.clone()],
        Value::List(items) => items.iter().flat_map(texts).collect(),
        Value::Map(entries) => entries.iter().flat_map(|(key, value)| [texts(key), texts(value)].concat()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::tests::read;

    #[test]
    fn the_file_keeps_its_comments_and_layout() {
        for text in [
            "steps:\n  - click \"Add\"  # why\n[  - expect: text \"a\"\n]\n  # Next\n  - reload\n",
            "- do: click \"Add\"\r\n  expect:\r\n    # why\r\n    - text \"b\"\r\n[- expect: text \"a\"\r\n]- expect: text \"c\"\r\n",
            "- if: text \"b\"\n  steps:\n  - click \"Add\"[\n  - expect: text \"a\"\n]",
            "- click \"Add\"\n[- expect: text \"a\"\n]- expect: text \"c\"",
        ] {
            let (before, rest) = text.split_once('[').unwrap();
            let original = format!("{before}{}", rest.split_once(']').unwrap().1);
            assert_eq!(added(&original), text.replace(['[', ']'], ""));
        }
        assert_eq!(added("steps: [click \"Add\", reload]"), "steps: [click \"Add\", { expect: 'text \"a\"' }, reload]");
        assert_eq!(added("steps: [{ do: click \"Add\" }]"), "steps: [{ do: click \"Add\" }, { expect: 'text \"a\"' }]");
    }

    fn added(text: &str) -> String {
        let place = read(text).steps().into_iter().find(|step| step.action.is_some()).unwrap().place;
        add_checks("a.yaml", text.as_bytes(), &[(place, "text \"a\"".into())]).unwrap().text
    }
}
