//! Parses a flow's sentences into steps for the executor, before any of them runs.

use crate::flow::{Flow, FlowNode, FlowStep, Inherited};
use crate::language::{Action, SentenceError, parse_action, parse_expectation, without_mark};
use crate::page::DialogAnswer;
use crate::step::{Author, DEFAULT_TIMEOUT, Env, Step, StepKind, StepPolicy};

pub(super) enum Node {
    Step(Box<Prepared>),
    Sequence(Vec<Node>),
    If { condition: Box<Prepared>, then: Box<Node>, otherwise: Box<Node> },
    Until { condition: Box<Prepared>, body: Box<Node>, max: u32 },
}

pub(super) struct Prepared {
    pub source: FlowStep,
    /// For the log.
    pub sentence: String,
    /// A free-form action. The agent does it, and `step` then checks the expectations.
    pub objective: Option<String>,
    pub step: Step,
}

pub(super) fn prepare(
    flow: &Flow,
    nodes: &[FlowNode],
    env: &Env,
    author: Author,
    overrides: Vec<Option<StepKind>>,
) -> Result<Node, SentenceError> {
    let policy = StepPolicy { heal: env.options.heal, ..StepPolicy::scripted(author) };
    let inherited = Inherited {
        timeout: flow.timeout.or(Some(env.timeout.get())),
        ignore: flow.ignore.clone(),
        ..Inherited::default()
    };
    let mut tree = sequence(nodes, &inherited, policy, &mut overrides.into_iter())?;
    tree.look_ahead(&mut None, &mut true);
    Ok(tree)
}

fn sequence(
    nodes: &[FlowNode],
    inherited: &Inherited,
    policy: StepPolicy,
    overrides: &mut dyn Iterator<Item = Option<StepKind>>,
) -> Result<Node, SentenceError> {
    let nodes = nodes.iter().map(|node| match node {
        FlowNode::Step(step) => {
            Ok(Node::Step(Box::new(prepare_step(inherited.apply(step), policy, overrides.next().flatten())?)))
        }
        FlowNode::Group(group) => sequence(&group.nodes, &inherited.within(group), policy, overrides),
        FlowNode::If { condition, then, otherwise } => Ok(Node::If {
            condition: prepare_condition("if", inherited.apply(condition), policy)?,
            then: Box::new(sequence(then, inherited, policy, overrides)?),
            otherwise: Box::new(sequence(otherwise, inherited, policy, overrides)?),
        }),
        FlowNode::Until { condition, nodes, max } => Ok(Node::Until {
            condition: prepare_condition("until", inherited.apply(condition), policy)?,
            body: Box::new(sequence(nodes, inherited, policy, overrides)?),
            max: *max,
        }),
    });
    nodes.collect::<Result<_, _>>().map(Node::Sequence)
}

fn prepare_condition(word: &str, source: FlowStep, policy: StepPolicy) -> Result<Box<Prepared>, SentenceError> {
    let mut prepared = prepare_step(source, policy, None)?;
    prepared.sentence = format!("{word}{}", prepared.sentence.trim_start_matches("expect"));
    prepared.step.is_condition = true;
    Ok(Box::new(prepared))
}

fn prepare_step(
    source: FlowStep,
    policy: StepPolicy,
    replacement: Option<StepKind>,
) -> Result<Prepared, SentenceError> {
    let expect = source.expect.iter().map(|sentence| parse_expectation(sentence)).collect::<Result<_, _>>()?;
    let (sentence, objective, kind) = match (replacement, source.action.as_ref().map(|text| (text, parse_action(text))))
    {
        (Some(kind), _) => (source.name.clone().unwrap_or("the caller's action".into()), None, kind),
        (_, None) => (
            format!("expect {}", Vec::from_iter(source.expect.iter().map(|one| without_mark(one))).join(", and ")),
            None,
            StepKind::Check,
        ),
        (_, Some((_, Ok(action)))) => (action.shown(), None, StepKind::Action(action)),
        (_, Some((text, Err(SentenceError::FreeForm)))) => (text.clone(), Some(text.clone()), StepKind::Check),
        (_, Some((_, Err(error)))) => return Err(error),
    };
    let step = Step {
        expect,
        optional: source.optional,
        timeout: source.timeout.unwrap_or(DEFAULT_TIMEOUT),
        retries: source.retries,
        ignore: source.ignore.clone(),
        ..Step::new(kind, policy)
    };
    Ok(Prepared { source, sentence, objective, step })
}

impl Node {
    /// The steps of a sequence: the `stub` steps that it starts with, if these are `wanted` apart, and the rest.
    pub fn split_at_leading_stubs(&self, wanted: bool) -> (&[Node], &[Node]) {
        let nodes = self.children();
        let is_stub = |node: &&Node| matches!(node, Node::Step(one) if matches!(one.step.action(), Some(Action::Stub { .. })) && one.step.expect.is_empty());
        nodes.split_at(nodes.iter().take_while(is_stub).filter(|_| wanted).count())
    }

    /// The nodes of a sequence, or else this one.
    pub fn children(&self) -> &[Node] {
        if let Node::Sequence(nodes) = self { nodes } else { std::slice::from_ref(self) }
    }

    pub fn first_step(&self) -> Option<&Step> {
        match self {
            Node::Step(prepared) | Node::If { condition: prepared, .. } | Node::Until { condition: prepared, .. } => {
                Some(&prepared.step)
            }
            Node::Sequence(nodes) => nodes.iter().find_map(Node::first_step),
        }
    }

    /// Goes backwards, and tells each step whether it is the last, and how the next action answers a dialog.
    fn look_ahead(&mut self, next_answer: &mut Option<DialogAnswer>, is_last: &mut bool) {
        match self {
            Node::Sequence(nodes) => nodes.iter_mut().rev().for_each(|node| node.look_ahead(next_answer, is_last)),
            // What comes after a condition is not known beforehand.
            Node::If { then, otherwise, .. } => {
                [then, otherwise]
                    .into_iter()
                    .for_each(|branch| branch.look_ahead(&mut next_answer.clone(), &mut { *is_last }));
                (*next_answer, *is_last) = (None, false);
            }
            Node::Until { body, .. } => {
                body.look_ahead(&mut None, &mut false);
                (*next_answer, *is_last) = (None, false);
            }
            Node::Step(prepared) => {
                let step = &mut prepared.step;
                (step.next_answer, step.last) = (next_answer.clone(), std::mem::take(is_last));
                match &step.kind {
                    StepKind::Check => {}
                    StepKind::Action(Action::AnswerDialog(answer)) => *next_answer = Some(answer.clone()),
                    _ => *next_answer = None,
                }
            }
        }
    }
}
