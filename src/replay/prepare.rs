//! Parses a flow's sentences into steps for the executor, before any of them runs.

use crate::flow::{Flow, FlowNode, FlowStep, Inherited};
use crate::language::{Action, SentenceError, parse_action, parse_expectation};
use crate::page::DialogAnswer;
use crate::step::{Author, DEFAULT_TIMEOUT, Env, Step, StepKind, StepPolicy};

pub(super) enum Node {
    Step(Box<Prepared>),
    Sequence(Vec<Node>),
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
    env: &Env,
    author: Author,
    overrides: Vec<Option<StepKind>>,
) -> Result<Node, SentenceError> {
    let policy = StepPolicy { heal: env.options.heal, ..StepPolicy::scripted(author) };
    let inherited = Inherited { timeout: flow.timeout.or(Some(env.timeout.get())), ignore: flow.ignore.clone() };
    let mut tree = sequence(&flow.nodes, &inherited, policy, &mut overrides.into_iter())?;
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
    });
    nodes.collect::<Result<_, _>>().map(Node::Sequence)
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
        (_, None) => (format!("expect {}", source.expect.join(", and ")), None, StepKind::Check),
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
    pub fn first_step(&self) -> Option<&Step> {
        match self {
            Node::Step(prepared) => Some(&prepared.step),
            Node::Sequence(nodes) => nodes.iter().find_map(Node::first_step),
        }
    }

    /// Goes backwards, and tells each step whether it is the last, and how the next action answers a dialog.
    fn look_ahead(&mut self, next_answer: &mut Option<DialogAnswer>, is_last: &mut bool) {
        match self {
            Node::Sequence(nodes) => nodes.iter_mut().rev().for_each(|node| node.look_ahead(next_answer, is_last)),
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
