//! Carries out the action or the check that the model has chosen.

use super::history::PastStep;
use super::view::View;
use super::{Agent, TurnEnd, add, fail};
use crate::language::{self, Action, Description, Expectation, Target, Use};
use crate::llm::reply::Turn;
use crate::page::{ElementQuery, State, words};
use crate::step::{Author, RunError, Step, StepKind, StepPolicy};
use crate::verify::Outcome;

/// Who will read a step's sentence.
#[derive(Clone, Copy, PartialEq)]
enum Audience {
    User,
    Model,
}

impl Agent<'_> {
    pub(super) async fn check(&mut self, expectation: &Expectation, turn: &Turn) -> Result<TurnEnd, RunError> {
        let sentence = format!("expect {expectation}");
        self.announce(&sentence, turn);
        let step = self.step(StepKind::Check, vec![expectation.clone()], turn);
        Ok(add(PastStep::from_result(sentence, &self.executor.execute(&step).await?)))
    }

    pub(super) async fn act(&mut self, mut action: Action, turn: &Turn, view: &View) -> Result<TurnEnd, RunError> {
        let for_model = self.sentence(&action, view, Audience::Model).await?;
        self.to_page_points(&mut action, view).await?;
        let sentence = self.sentence(&action, view, Audience::User).await?;
        self.announce(&sentence, turn);
        if self.cycles.is_cycle(self.executor, &action, view).await? {
            return Ok(fail(format!(
                "Stopped going round in a cycle: the page looked the same twice before at {sentence}"
            )));
        }

        // The model judges its own expectation on the next turn. Only an expected error changes what passes here.
        let expects = turn.expects.as_deref().and_then(|expects| language::parse_expectation(expects).ok());
        let expect = expects.into_iter().filter(|expects| *expects == Expectation::State(State::Error)).collect();
        let step = self.step(StepKind::Action(action.clone()), expect, turn);
        let started = self.env.now();
        let result = self.executor.execute(&step).await?;
        // A step waits for up to one timeout before its action and one after. Any more was spent waiting for the user.
        self.idle += self.env.now().saturating_sub(started).saturating_sub(step.timeout.saturating_mul(2));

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
            past.read = receipt.value.clone().filter(|_| matches!(action, Action::Read { .. }));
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

    fn step(&self, kind: StepKind, expect: Vec<Expectation>, turn: &Turn) -> Step {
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
