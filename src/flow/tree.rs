//! A flow's steps as a tree. An included file is a group; a condition or a loop would be another kind of node.

use serde::{Deserialize, Serialize};

use super::{Flow, FlowStep};
use crate::Millis;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum FlowNode {
    Step(FlowStep),
    Group(Group),
}

/// Steps that run in order, and the settings that they share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Group {
    pub timeout: Option<Millis>,
    pub ignore: Vec<String>,
    pub nodes: Vec<FlowNode>,
}

/// The settings that a step gets from the groups around it.
#[derive(Default)]
pub struct Inherited {
    pub timeout: Option<Millis>,
    pub ignore: Vec<String>,
}

impl Inherited {
    pub fn within(&self, group: &Group) -> Inherited {
        Inherited { timeout: group.timeout.or(self.timeout), ignore: [&group.ignore[..], &self.ignore].concat() }
    }

    pub fn apply(&self, step: &FlowStep) -> FlowStep {
        let ignore = [&step.ignore[..], &self.ignore].concat();
        FlowStep { timeout: step.timeout.or(self.timeout), ignore, ..step.clone() }
    }
}

impl Flow {
    /// Every step in the order that it is written, with the settings of its groups.
    pub fn steps(&self) -> Vec<FlowStep> {
        fn flatten(nodes: &[FlowNode], inherited: &Inherited) -> Vec<FlowStep> {
            let steps = |node: &FlowNode| match node {
                FlowNode::Step(step) => vec![inherited.apply(step)],
                FlowNode::Group(group) => flatten(&group.nodes, &inherited.within(group)),
            };
            nodes.iter().flat_map(steps).collect()
        }
        flatten(&self.nodes, &Inherited::default())
    }

    pub fn steps_mut(&mut self) -> Vec<&mut FlowStep> {
        fn flatten(node: &mut FlowNode) -> Vec<&mut FlowStep> {
            match node {
                FlowNode::Step(step) => vec![step],
                FlowNode::Group(group) => group.nodes.iter_mut().flat_map(flatten).collect(),
            }
        }
        self.nodes.iter_mut().flat_map(flatten).collect()
    }

    /// The flow with these steps, in no groups, in place of its own.
    pub fn with_steps(self, steps: impl IntoIterator<Item = FlowStep>) -> Flow {
        Flow { nodes: steps.into_iter().map(FlowNode::Step).collect(), ..self }
    }
}
