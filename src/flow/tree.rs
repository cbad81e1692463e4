//! A flow's steps as a tree of included files, conditions and loops.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Flow, FlowStep};
use crate::Millis;
use crate::language::fill;

pub const DEFAULT_ROUNDS: u32 = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FlowNode {
    Step(FlowStep),
    Group(Group),
    /// The condition is a step that has only expectations.
    If {
        condition: FlowStep,
        then: Vec<FlowNode>,
        otherwise: Vec<FlowNode>,
    },
    Until {
        condition: FlowStep,
        nodes: Vec<FlowNode>,
        max: u32,
    },
}

/// Steps that run in order, and the settings that they share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Group {
    pub timeout: Option<Millis>,
    pub ignore: Vec<String>,
    pub vars: BTreeMap<String, String>,
    pub nodes: Vec<FlowNode>,
}

/// The settings that a step gets from the groups around it.
#[derive(Default)]
pub struct Inherited {
    pub timeout: Option<Millis>,
    pub ignore: Vec<String>,
    pub vars: BTreeMap<String, String>,
}

impl Inherited {
    pub fn within(&self, group: &Group) -> Inherited {
        let own =
            group.vars.iter().map(|(name, value)| (name.clone(), fill(value, &|outer| self.vars.get(outer).cloned())));
        Inherited {
            timeout: group.timeout.or(self.timeout),
            ignore: [&group.ignore[..], &self.ignore].concat(),
            vars: self.vars.clone().into_iter().chain(own).collect(),
        }
    }

    pub fn apply(&self, step: &FlowStep) -> FlowStep {
        let ignore = [&step.ignore[..], &self.ignore].concat();
        let vars = self.vars.clone().into_iter().chain(step.vars.clone()).collect();
        FlowStep { timeout: step.timeout.or(self.timeout), ignore, vars, ..step.clone() }
    }
}

fn flatten(nodes: &[FlowNode], inherited: &Inherited) -> Vec<FlowStep> {
    let steps = |node: &FlowNode| match node {
        FlowNode::Step(step) => vec![inherited.apply(step)],
        FlowNode::Group(group) => flatten(&group.nodes, &inherited.within(group)),
        FlowNode::If { condition, then, otherwise } => {
            [vec![inherited.apply(condition)], flatten(then, inherited), flatten(otherwise, inherited)].concat()
        }
        FlowNode::Until { condition, nodes, .. } => {
            [vec![inherited.apply(condition)], flatten(nodes, inherited)].concat()
        }
    };
    nodes.iter().flat_map(steps).collect()
}

fn flatten_mut(node: &mut FlowNode) -> Vec<&mut FlowStep> {
    let (own, inner): (_, Vec<&mut FlowNode>) = match node {
        FlowNode::Step(step) => (Some(step), vec![]),
        FlowNode::Group(group) => (None, group.nodes.iter_mut().collect()),
        FlowNode::If { condition, then, otherwise } => (Some(condition), then.iter_mut().chain(otherwise).collect()),
        FlowNode::Until { condition, nodes, .. } => (Some(condition), nodes.iter_mut().collect()),
    };
    own.into_iter().chain(inner.into_iter().flat_map(flatten_mut)).collect()
}

/// What runs from the step with this index on. `next` is the index of the first of `nodes`, and is moved past them.
fn from_step(nodes: &[FlowNode], index: usize, next: &mut usize) -> Vec<FlowNode> {
    let mut kept = vec![];
    for node in nodes {
        let own: Range<usize> = *next..*next + flatten(std::slice::from_ref(node), &Inherited::default()).len();
        *next = own.end;
        match node {
            _ if own.start >= index => kept.push(node.clone()),
            _ if !own.contains(&index) => {}
            FlowNode::Step(_) => {}
            FlowNode::Group(group) => kept.push(FlowNode::Group(Group {
                nodes: from_step(&group.nodes, index, &mut { own.start }),
                ..group.clone()
            })),
            FlowNode::If { then, otherwise, .. } => {
                let mut at = own.start + 1;
                let rest = from_step(then, index, &mut at);
                kept.extend(if index < at { rest } else { from_step(otherwise, index, &mut at) });
            }
            FlowNode::Until { nodes, .. } => {
                kept.extend(from_step(nodes, index, &mut (own.start + 1)).into_iter().chain([node.clone()]))
            }
        }
    }
    kept
}

impl Flow {
    /// Every step in the order that it is written, with the settings of its groups. That includes conditions and
    /// `finally`, but not the set-up.
    pub fn steps(&self) -> Vec<FlowStep> {
        [flatten(&self.nodes, &Inherited::default()), flatten(&self.finally, &Inherited::default())].concat()
    }

    pub fn steps_mut(&mut self) -> Vec<&mut FlowStep> {
        self.nodes.iter_mut().chain(&mut self.finally).flat_map(flatten_mut).collect()
    }

    /// The flow with these steps, in no groups, in place of its own.
    pub fn with_steps(self, steps: impl IntoIterator<Item = FlowStep>) -> Flow {
        Flow { nodes: steps.into_iter().map(FlowNode::Step).collect(), finally: vec![], ..self }
    }

    /// The flow from this one of its [`Flow::steps`] on. A branch or a round that the step is in is finished first.
    pub fn from_step(self, index: usize) -> Flow {
        let mut next = 0;
        let nodes = from_step(&self.nodes, index, &mut next);
        match index < next {
            true => Flow { nodes, ..self },
            false => Flow { nodes: from_step(&self.finally, index, &mut next), finally: vec![], ..self },
        }
    }
}
