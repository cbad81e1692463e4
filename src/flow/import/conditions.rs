//! Selenium's conditions are scripts. One that compares what has just been read from the page becomes an expectation.

use super::exactly;
use crate::flow::{DEFAULT_ROUNDS, FlowNode, FlowStep};
use crate::language::{Comparison, Expectation, Subject, Target};

/// What a `store…` command has read.
#[derive(Clone, PartialEq)]
pub(super) enum Reading {
    Count(Target),
    Text(Subject),
    Attribute(Target, String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    If,
    Until,
    Else,
    End,
}

/// Each operator with its opposite. Longer ones come first, since they start with the shorter.
const OPERATORS: [(&str, &str); 8] =
    [("===", "!=="), ("!==", "==="), ("==", "!="), ("!=", "=="), (">=", "<"), ("<=", ">"), (">", "<="), ("<", ">=")];

/// Splits `{{name}} > 0` into the name, the operator or its opposite, and the value.
pub(super) fn parse(script: &str, is_negated: bool) -> Option<(&str, &'static str, &str)> {
    let (name, rest) = script.trim().trim_start_matches(['"', '\'']).strip_prefix("{{")?.split_once("}}")?;
    let rest = rest.trim_start_matches(['"', '\'']).trim_start();
    let (operator, opposite) = OPERATORS.into_iter().find(|(operator, _)| rest.starts_with(operator))?;
    let value = rest[operator.len()..].trim();
    let quoted = ['"', '\'']
        .into_iter()
        .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote).filter(|text| !text.contains([quote, '\\'])));
    Some((name, if is_negated { opposite } else { operator }, quoted.or(value.parse::<u32>().ok().map(|_| value))?))
}

impl Reading {
    pub fn compared(&self, operator: &str, value: &str) -> Option<Expectation> {
        let is_equal = matches!(operator, "==" | "===");
        match self.clone() {
            Reading::Text(subject) if is_equal || operator.starts_with('!') => Some(exactly(subject, value, !is_equal)),
            Reading::Attribute(target, name) if is_equal => {
                Some(Expectation::HasAttribute { target, name, value: Some(value.into()) })
            }
            Reading::Count(target) => {
                let (comparison, number) = match (operator, value.parse::<u32>().ok()?) {
                    (_, number) if is_equal => (Comparison::Exactly, number),
                    (">=", number) => (Comparison::AtLeast, number),
                    (">", number) | ("!=" | "!==", number @ 0) => (Comparison::AtLeast, number.checked_add(1)?),
                    ("<=", number) => (Comparison::AtMost, number),
                    ("<", number) => (Comparison::AtMost, number.checked_sub(1)?),
                    _ => return None,
                };
                Some(Expectation::Count(target, comparison, number.to_string()))
            }
            _ => None,
        }
    }
}

/// Makes a tree of a list of steps, some of which are marks.
pub(super) fn nest(steps: Vec<FlowNode>, marks: &[(usize, Mark)]) -> Vec<FlowNode> {
    let mark = |index| marks.iter().find(|(at, _)| *at == index).map(|(_, mark)| *mark);
    block(&mut steps.into_iter().enumerate().map(|(index, node)| (mark(index), node))).0
}

/// The nodes up to the next `Else` or `End`, and whether it was an `Else`.
fn block(steps: &mut dyn Iterator<Item = (Option<Mark>, FlowNode)>) -> (Vec<FlowNode>, bool) {
    let mut nodes = vec![];
    while let Some(next) = steps.next() {
        match next {
            (Some(mark @ (Mark::Else | Mark::End)), _) => return (nodes, mark == Mark::Else),
            (Some(mark), FlowNode::Step(step)) => {
                let (condition, (mut then, has_else)) = (FlowStep { optional: false, ..step }, block(steps));
                let otherwise = if has_else { block(steps).0 } else { vec![] };
                // A block must have a step, and its own condition is one that changes nothing.
                if then.is_empty() {
                    then.push(FlowNode::Step(condition.clone()));
                }
                nodes.push(match mark {
                    Mark::If => FlowNode::If { condition, then, otherwise },
                    _ => FlowNode::Until { condition, nodes: then, max: DEFAULT_ROUNDS },
                });
            }
            (_, node) => nodes.push(node),
        }
    }
    (nodes, false)
}
