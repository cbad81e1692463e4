//! Carries out the steps that the model has chosen.

use std::rc::Rc;

use super::batch::{Batch, Next};
use super::history::PastStep;
use super::view::View;
use super::{Agent, TurnEnd, add, fail};
use crate::language::{self, Action, Description, Expectation, PlainStep, Target, Use};
use crate::llm::reply::Turn;
use crate::log::Table;
use crate::page::{ElementQuery, State, words};
use crate::step::{Author, Excerpt, RunError, Step, StepKind, StepPolicy, StepResult};
use crate::verify::Outcome;

/// How much the model is shown of an element that it has read, and of the rows that it has collected.
const LONGEST_READING: usize = 2000;
const SAMPLED_ROWS: usize = 3;

/// A reply, and the view that the model had when it gave it.
pub(super) struct Reply {
    pub turn: Turn,
    pub view: View,
}

/// Who will read a step's sentence.
#[derive(Clone, Copy, PartialEq)]
enum Audience {
    User,
    Model,
}

impl Agent<'_> {
    pub(super) async fn take_first(&mut self, steps: &[PlainStep], reply: Reply) -> Result<TurnEnd, RunError> {
        let Some((first, rest)) = steps.split_first() else { return Ok(fail("The model chose no step")) };
        let reply = Rc::new(reply);
        if !rest.is_empty() {
            self.pending = Some((Batch::new(&self.executor.reader, rest).await?, reply.clone()));
        }
        self.take(first.clone(), &reply, true).await
    }

    /// Takes the last reply's next step. None if there is none left, or the model must look first.
    pub(super) async fn take_pending(&mut self) -> Result<Option<TurnEnd>, RunError> {
        let Some((mut batch, reply)) = self.pending.take() else { return Ok(None) };
        let next = match batch.is_empty() || self.out_of_steps().await.is_none() {
            true => batch.next(self.executor).await?,
            false => Next::Dropped(batch.drop_rest("the budget of steps is spent".into())),
        };
        match next {
            Next::Step(step) => {
                self.pending = Some((batch, reply.clone()));
                self.env.log.start_step(&step.hidden());
                return self.take(step, &reply, false).await.map(Some);
            }
            Next::Dropped(dropped) => self.memory.history.note_dropped(dropped.to_string()),
            Next::Finished => {}
        }
        Ok(None)
    }

    async fn take(
        &mut self,
        step: PlainStep,
        Reply { turn, view }: &Reply,
        is_first: bool,
    ) -> Result<TurnEnd, RunError> {
        let is_last = self.pending.as_ref().is_none_or(|(batch, _)| batch.is_empty());
        // The flag is the whole reply's. Filling a field on the way to the risky step is not that step.
        let is_on_the_way = !is_last && matches!(&step, PlainStep::Action(action) if action.verb().enters_value);
        let turn = &Turn {
            reason: turn.reason.clone().filter(|_| is_first),
            expects: turn.expects.clone().filter(|_| is_last),
            risky: turn.risky && !is_on_the_way,
            ..turn.clone()
        };
        match step {
            PlainStep::Action(action) => self.act(action, turn, view, is_first).await,
            PlainStep::Lookup(ref lookup) => {
                let sentence = step.hidden();
                self.announce(&sentence, turn);
                Ok(add(match self.executor.look_up(lookup).await? {
                    Ok(Excerpt { text, .. }) => {
                        let result = text.lines().next().unwrap_or_default().to_owned();
                        PastStep { sentence, result, read: Some(text), ..PastStep::default() }
                    }
                    Err(problem) => PastStep::failure(&sentence, &problem),
                }))
            }
            PlainStep::Check(expectation) => {
                let sentence = format!("expect {expectation}");
                self.announce(&sentence, turn);
                let step = self.step(StepKind::Check, vec![expectation], turn);
                Ok(add(PastStep::from_result(sentence, &self.execute(&step).await?)))
            }
        }
    }

    async fn execute(&mut self, step: &Step) -> Result<StepResult, RunError> {
        self.executor.camera.is_view_next.set(self.pending.as_ref().is_none_or(|(batch, _)| batch.is_empty()));
        let result = self.executor.execute(step).await?;
        self.executor.camera.is_view_next.set(false);
        self.pending.iter_mut().for_each(|(batch, _)| batch.note(self.executor, step.action(), &result));
        Ok(result)
    }

    async fn act(&mut self, mut action: Action, turn: &Turn, view: &View, is_first: bool) -> Result<TurnEnd, RunError> {
        let for_model = self.sentence(&action, view, Audience::Model).await?;
        self.to_page_points(&mut action, view).await?;
        let sentence = self.sentence(&action, view, Audience::User).await?;
        self.announce(&sentence, turn);
        // The view is of the page before the first step, so it says nothing about a later one.
        if is_first && self.memory.cycles.is_cycle(self.executor, &action, view).await? {
            return Ok(fail(format!(
                "Stopped going round in a cycle: the page looked the same twice before at {sentence}"
            )));
        }

        // The model judges its own expectation on the next turn. Only an expected error changes what passes here.
        let expects = turn.expects.as_deref().and_then(|expects| language::parse_expectation(expects).ok());
        let expect = expects.into_iter().filter(|expects| *expects == Expectation::State(State::Error)).collect();
        let step = self.step(StepKind::Action(action.clone()), expect, turn);
        let started = self.env.now();
        let result = self.execute(&step).await?;
        // A step waits for up to one timeout before its action and one after. Any more was spent waiting for the user.
        self.allowance.started += self.env.now().saturating_sub(started).saturating_sub(step.timeout.saturating_mul(2));

        let (verb, guards) = (action.verb(), &mut self.executor.guards);
        let mut past = PastStep {
            index: self.env.log.steps_started().checked_sub(1),
            sentence_for_model: Some(for_model),
            identity: guards.last_identity(),
            expects: turn.expects.clone(),
            ..PastStep::from_result(sentence, &result)
        };
        past.blocks_done &= !verb.only_looks;
        if let Some(receipt) = &result.receipt {
            let value = receipt.value.as_ref().filter(|_| matches!(action, Action::Read { .. }));
            past.read =
                value.map(|text| words::quoted(text, LONGEST_READING)).or(result.collected.as_ref().map(sample));
            past.repeat_risk = guards.repeat_risk(receipt, &self.executor.actions).await?.filter(|_| !verb.only_looks);
            if past.blocks_done && receipt.outcome == Outcome::NoChange && !receipt.left_trace {
                guards.watch_for_late_trace();
            }
            let edits = verb.enters_value || matches!(action, Action::Upload { .. });
            if edits && !past.failed && receipt.outcome == Outcome::Changed {
                guards.allow_resubmit();
            }
        }
        Ok(add(past))
    }

    pub(super) fn step(&self, kind: StepKind, expect: Vec<Expectation>, turn: &Turn) -> Step {
        Step {
            expect,
            timeout: self.env.timeout.get(),
            ignore: self.executor.actions.ignored().to_vec(),
            ..Step::new(kind, StepPolicy::interactive(Author::Model { risky: turn.risky }))
        }
    }

    /// The action's sentence with names in place of hints, which mean nothing to a reader or on a later page.
    async fn sentence(&self, action: &Action, view: &View, audience: Audience) -> Result<String, RunError> {
        let (mut named, reader) = (action.clone(), &self.executor.reader);
        if let Action::Type { text, into } = &mut named
            && !language::is_only_placeholders(text)
        {
            let field = reader.find(into, Use::Type).await?.ok();
            let may_be_misnamed = field.is_none() && reader.status().await?.password_fields > 0;
            if self.executor.guards.note_typed(action, field.as_ref(), Author::Model { risky: false })
                || may_be_misnamed
            {
                *text = language::HIDDEN_TEXT.to_owned();
            }
        }
        for target in named.parts_mut().0 {
            let Target::Hint(hint) = &*target else { continue };
            let listed = view.observation.elements.iter().find(|listed| listed.hint.eq_ignore_ascii_case(hint));
            let (role, name, near) = match listed {
                Some(listed) => (listed.role.clone(), listed.name.clone(), listed.near.clone()),
                // A hint stays valid after its element has scrolled out of view.
                None => match reader.find_quickly(target, Use::Click).await? {
                    Ok(element) => {
                        (element.role.chars().filter(char::is_ascii_alphabetic).collect(), element.name, None)
                    }
                    Err(_) => continue,
                },
            };
            let name = Some(words::clip(&name, 80)).filter(|name| !name.is_empty());
            // For an element with no name, only the hint tells the model which one it chose.
            if name.is_some() || audience == Audience::User {
                *target = Target::Described(Description { role: Some(role), name, near, ..Description::default() });
            }
        }
        Ok(named.shown())
    }

    /// The model gives points in the pixels of the image that it saw.
    pub(super) async fn to_page_points(&self, action: &mut Action, view: &View) -> Result<(), RunError> {
        for target in action.parts_mut().0 {
            if let (Target::Point(point), Some(image)) = (target, &view.image) {
                let viewport = self.executor.reader.query(&ElementQuery::Focused).await?.viewport;
                let scale = viewport.width / f64::from(image.width.max(1));
                (point.x, point.y) = ((point.x * scale).round(), (point.y * scale).round());
            }
        }
        Ok(())
    }
}

/// The first rows and the last, so that the model can tell whether it took the right list.
fn sample(table: &Table) -> String {
    let count = table.lines().count();
    let line = |(at, cells): (usize, &Vec<String>)| match at {
        _ if at < SAMPLED_ROWS || at + 1 == count => Some(words::page_line(&words::clip(&cells.join(" | "), 300))),
        SAMPLED_ROWS => Some("…".into()),
        _ => None,
    };
    table.lines().enumerate().filter_map(line).collect::<Vec<_>>().join("\n")
}
