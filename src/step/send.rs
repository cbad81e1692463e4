//! Sends one action. It is written to the journal, a baseline is recorded, and then the input is sent once.

use futures::future::join;

use super::command::Command;
use super::stages::{Actionable, Sent, Unsent};
use super::{Executor, Obstacle, RunError, Step, StepKind};
use crate::language::Action;
use crate::log::Event;
use crate::page::{Input, InputCommand, words};
use crate::ports::within;
use crate::verify::Outcome;

impl Executor {
    pub(super) async fn send(
        &mut self,
        step: &Step,
        sentence: &str,
        ready: &Actionable,
    ) -> Result<Result<Sent, Unsent>, RunError> {
        let (env, target) = (self.env.clone(), ready.targets.first());
        let mut sent = Sent { before: ready.page.clone(), target: target.cloned(), ..Sent::default() };
        let command = match step.action() {
            Some(action) => self.command_for(action, ready).await?,
            None => Command::Special,
        };
        match command {
            Command::Impossible(obstacle) => return Ok(Err(Unsent { obstacle, temporary: false })),
            Command::AlreadyDone { why, read } => return Ok(Ok(Sent { already_done: Some(why), read, ..sent })),
            Command::Input(_) | Command::Special => {}
        }

        env.log.add(Event::Sending { sentence: sentence.to_owned() });
        let (written, expected) =
            join(env.log.journal.write(&*env.ports.store), self.checker().check_before(&step.expect, &ready.page))
                .await;
        if let Err(reason) = written {
            env.log.add(Event::Withheld);
            return Err(RunError::Journal(reason));
        }
        self.note_writes(&ready.page);
        self.written.is_unjudged =
            step.action().is_none_or(|action| !action.verb().only_looks && !action.verb().enters_value);
        self.watch_console().await?;
        self.guards.held_writes.note_unknown(&self.actions, &ready.page);
        self.actions.open(step, sentence, target, &ready.page, expected?);
        self.guards.hold_writes_for(step.policy.author, &self.actions).await?;
        sent.armed =
            self.armed_answer.take().or(step.next_answer.clone()).filter(|_| env.ports.tab.input() == Input::Page);
        env.ports.tab.set_baseline(target.map(|target| &target.id), sent.armed.as_ref()).await?;
        self.set_dead(true).await?;
        self.left_open.take_if(|_| !matches!(step.action(), Some(Action::Select { .. } | Action::Unselect { .. })));

        let result = match (&step.kind, command, target) {
            (_, Command::Input(input), _) => sent.record(env.ports.tab.perform(&input).await?),
            (StepKind::Callback(callback), ..) => {
                let failure = match within(&*env.ports.clock, step.timeout, callback()).await {
                    Some(result) => result.err().map(|error| format!("the action threw: {error}")),
                    None => Some(format!("the action had not finished after {}", words::duration(step.timeout))),
                };
                sent.failure = failure.map(|reason| Obstacle::new(Outcome::Unknown, reason));
                Ok(())
            }
            (StepKind::Action(Action::Select { .. } | Action::Unselect { .. } | Action::Type { .. }), ..) => {
                Box::pin(self.work_widget(step, ready, &mut sent)).await?
            }
            (StepKind::Action(Action::Collect(_)), _, Some(target)) => {
                Ok(Box::pin(self.collect(target, &mut sent)).await?)
            }
            (StepKind::Action(Action::Focus(_)), _, Some(target)) => {
                let delivery = env.ports.tab.perform(&InputCommand::Focus { element: target.id.clone() }).await?;
                match self.reader.element(&target.id).await?.is_some_and(|now| now.focused) {
                    true => sent.already_done = Some(format!("{} has the focus", target.label())),
                    false => {
                        sent.failure = Some(Obstacle::blocked(format!("{} did not take the focus", target.label())))
                    }
                }
                sent.record(delivery)
            }
            // `scroll to`: a hit test scrolls its element into view.
            (_, _, Some(target)) => env.ports.tab.hit_test(&target.id).await.map(|_| Ok(()))?,
            _ => Ok(()),
        };
        let now = env.now();
        self.settling.note_action(&ready.page.document, now);
        self.actions.latest_mut().into_iter().for_each(|open| open.baseline.sent = now);
        if result.is_err() {
            env.log.add(Event::Withheld);
        }
        Ok(result.map(|()| sent))
    }
}
