//! One attempt at an action: wait for the target, get permission, send the input once, and verify.

use futures::future::join;

use super::form::FormCheck;
use super::retry::has_late_trace;
use super::stages::{Actionable, Attempt, NotSent, Verified};
use super::{Executor, Obstacle, RunError, Step};
use crate::Millis;
use crate::language::{Action, parse_action};
use crate::log::{Answer, Event, QuestionKind};
use crate::page::{Element, UiState};
use crate::verify::Outcome;

/// A hit test that is older than this is done again.
const HIT_TEST_LIFETIME: Millis = 250;

impl Executor {
    pub(super) async fn attempt(
        &mut self,
        step: &Step,
        sentence: &str,
        previous: Option<&Verified>,
    ) -> Result<Attempt, RunError> {
        let mut started = self.env.now();
        // The targets for which the user and the guards have allowed the action.
        let mut allowed: Option<Vec<Element>> = None;
        loop {
            let ready = match self.wait_until_actionable(step, started).await? {
                Ok(ready) => ready,
                Err(not_sent) => return Ok(Attempt::NotSent(Box::new(not_sent))),
            };
            let stop = |obstacle| Ok(Attempt::NotSent(Box::new(NotSent { obstacle, page: ready.page.clone() })));
            let sentence = &self.sentence_for_field(sentence, step, ready.targets.first());
            if previous.is_some_and(|failed| {
                self.actions.evidence(&ready.page).is_some_and(|now| has_late_trace(failed, &now))
            }) {
                return Ok(Attempt::PreviousLeftTrace);
            }
            // Typing into a native list chooses an option, and a recording does not say which kind of field it was.
            if let (Some(Action::Type { text, into }), Some(field)) = (step.action(), ready.targets.first())
                && super::command::types_an_option(text, field)
            {
                return Ok(Attempt::Means(Action::Select { option: text.clone(), within: into.clone() }));
            }
            if !step.answers_dialog()
                && let Some(earlier) = self.actions.check_late(&ready.page, &[], step.policy.late_checks)
            {
                return stop(Obstacle::blocked(earlier.to_string()));
            }
            match self.check_form(step, &ready).await? {
                FormCheck::Intact => {}
                FormCheck::Touched => continue,
                FormCheck::Lost(finding) => return stop(Obstacle::blocked(finding.to_string())),
            }
            if allowed.is_some() && self.guards.is_approval_stale(ready.targets.first()).await? {
                allowed = None;
            }
            if !allowed.as_ref().is_some_and(|allowed| are_the_same(allowed, &ready.targets)) {
                let tested = self.env.now();
                if let Some(refusal) = self.get_permission(step, sentence, &ready).await? {
                    return stop(Obstacle::new(Outcome::Refused, refusal));
                }
                let (is_first, took) = (allowed.replace(ready.targets.clone()).is_none(), self.env.now() - tested);
                // Unattended, the hit test is repeated only once: a page may redraw its target all the time.
                if took > HIT_TEST_LIFETIME && (is_first || self.env.options.attended) || self.guards.user_was_asked() {
                    started += took;
                    continue;
                }
            }
            let sent = self.send(step, sentence, &ready).await;
            if sent.is_err() {
                self.camera.draw_before().await;
            }
            match sent? {
                Ok(sent) => {
                    let drawing = self.camera.draw_before();
                    let verified = join(self.verify(step, Some(&sent)), drawing).await.0?;
                    return Ok(Attempt::Sent(Box::new((sent, verified))));
                }
                Err(unsent) if unsent.temporary && self.env.now() < started + step.timeout => self.pause(started).await,
                Err(unsent) => return stop(unsent.obstacle),
            }
        }
    }

    /// The sentence for the log, without its text if the field has turned out to be private.
    fn sentence_for_field(&self, sentence: &str, step: &Step, field: Option<&Element>) -> String {
        let is_private = step.action().is_some_and(|action| self.guards.note_typed(action, field, step.policy.author));
        self.env.log.field_found(is_private);
        parse_action(sentence).ok().filter(|_| is_private).map_or(sentence.to_owned(), |action| action.hidden())
    }

    /// Shows the user what is about to happen, then asks the guards. Returns the reason for a refusal.
    async fn get_permission(
        &mut self,
        step: &Step,
        sentence: &str,
        ready: &Actionable,
    ) -> Result<Option<String>, RunError> {
        let (env, target, page) = (self.env.clone(), ready.targets.first(), &ready.page);
        if step.policy.log_state {
            env.log.add(Event::Looked { url: page.url.clone(), state: UiState::of(page) });
        }
        if env.options.pictures {
            let rect = self.reader.refresh(target).await?.map(|element| element.rect);
            self.camera.log_before(page, rect, rect != target.map(|element| element.rect)).await;
        }
        env.wait_while_paused().await;
        if env.options.step_by_step {
            let on = target.map(|target| format!(" ({})", target.label())).unwrap_or_default();
            if env.ask_user(QuestionKind::NextAction, format!("{sentence}{on}")).await == Answer::No {
                return Ok(Some("the user declined this action".into()));
            }
        }
        let Some(action) = step.action() else { return Ok(None) };
        let refusal = self.refusal(action, target, step.policy.author, page).await?;
        if let (None, Some(observer)) = (&refusal, &self.observer) {
            observer.before_send(self, action, &ready.targets, page).await?;
        }
        Ok(refusal)
    }
}

fn are_the_same(these: &[Element], those: &[Element]) -> bool {
    these.len() == those.len()
        && these.iter().zip(those).all(|(one, other)| one.id == other.id && one.name == other.name)
}
