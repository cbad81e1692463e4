//! Builds a flow from the steps that a run has verified, for "Save as flow" and `--save`.

mod checks;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;

use crate::flow::{self, Draft, Flow, PageSnapshot};
use crate::guard::Secrets;
use crate::language::{Action, Expectation, Target};
use crate::log::StepStatus;
use crate::log::trial::ViewedLoad;
use crate::page::words::contains_words;
use crate::page::{DialogAnswer, Element, Field, PageStatus};
use crate::step::{Author, Executor, RunError, Step, StepKind, StepObserver, StepResult};
use crate::verify::{Outcome, WriteResult};

pub struct FlowBuilder {
    secrets: Rc<Secrets>,
    draft: RefCell<Draft>,
    /// The action under way, with stable targets, and the element of its first target.
    sending: RefCell<Option<(Action, Option<Element>)>>,
    /// The page before that action.
    before: RefCell<PageSnapshot>,
    /// The last step, if it failed.
    failed: RefCell<Option<FailedStep>>,
    /// What has been typed since the last write.
    typed: RefCell<Vec<String>>,
}

struct FailedStep {
    action: Option<Action>,
    target: Option<Element>,
    checks: Vec<Expectation>,
}

impl FlowBuilder {
    /// A builder that observes every step that the executor takes from now on.
    pub fn attach(executor: &mut Executor) -> Rc<Self> {
        let builder = Rc::new(FlowBuilder {
            secrets: executor.env.secrets.clone(),
            draft: RefCell::default(),
            sending: RefCell::default(),
            before: RefCell::default(),
            failed: RefCell::default(),
            typed: RefCell::default(),
        });
        executor.observer = Some(builder.clone());
        builder
    }

    /// The steps so far as a flow file, if there are any.
    pub fn flow(&self, name: &str) -> Option<String> {
        let draft = self.draft.borrow();
        let flow = (!draft.is_empty()).then(|| draft.flow_with(name, &self.secrets.named_values()))?;
        Some(flow::write(&Flow { name: self.secrets.conceal(&flow.name), ..flow }))
    }

    /// A name for steps that have none: the last click, and the title of the page on which the last action was taken.
    pub fn name_from_steps(&self) -> Option<String> {
        let (draft, before) = (self.draft.borrow(), self.before.borrow());
        let (click, page) = (draft.last_click()?, before.title());
        Some(if page.is_empty() || page == click { click.to_owned() } else { format!("{click} on {page}") })
    }

    /// Adds what made the run fail, because the flow would otherwise pass on replay. If no step is to blame, the flow
    /// ends with a check of the run's objective.
    pub fn add_failure(&self, executor: &Executor, title: &str) {
        let mut draft = self.draft.borrow_mut();
        match self.failed.take() {
            Some(FailedStep { action: Some(action), target, checks }) => draft.act(action, target.as_ref(), checks),
            Some(FailedStep { checks, .. }) => checks.into_iter().for_each(|check| draft.expect(check)),
            // A step that failed late is in the flow already.
            None if draft.is_empty() || executor.actions.late_failure.is_some() => {}
            None => {
                let objective = self.secrets.conceal(title).split_whitespace().collect::<Vec<_>>().join(" ");
                draft.expect(Expectation::Visual(format!("the page shows that this was achieved: {objective}")));
            }
        }
    }

    async fn add_passed(
        &self,
        executor: &Executor,
        step: &Step,
        sent: Option<(Action, Option<Element>)>,
        result: &StepResult,
        page: &PageStatus,
    ) -> Result<(), RunError> {
        let mut checks = checks::of_step(executor, step).await?;
        match (&step.kind, sent) {
            (StepKind::Action(written), Some((sent, target))) => {
                let action = as_written(executor, written, sent);
                // Checks that the user wrote are enough. Otherwise they are derived from what the action changed.
                if checks.is_empty() || matches!(step.policy.author, Author::Model { .. }) {
                    let after = checks::scene(executor, page).await.unwrap_or_else(|| self.before.borrow().clone());
                    let derived = self.draft.borrow().compile(&action, &self.before.borrow(), &after);
                    let is_public = |check: &Expectation| self.secrets.conceal(&check.to_string()) == check.to_string();
                    checks.extend(derived.into_iter().filter(|check| !step.expect.contains(check) && is_public(check)));
                }
                checks.extend(self.read_back(executor, &action, result, &checks).await?);
                self.add_action(step, result, action, target.as_ref(), checks);
            }
            // An answer that was only armed is added when a dialog takes it.
            (StepKind::Action(Action::AnswerDialog(_)), None) if step.policy.arm_dialog_answers => {}
            // Nothing was sent because the end state held already, which it may not on the next run.
            (StepKind::Action(written), None) => {
                let action = executor.reader.with_stable_targets(written, result.target.as_slice()).await?;
                self.page_opened(&page.url);
                self.add_action(step, result, action, result.target.as_ref(), checks);
            }
            (StepKind::Check, _) => {
                self.page_opened(&page.url);
                checks.into_iter().for_each(|check| self.draft.borrow_mut().expect(check));
            }
            (StepKind::Callback(_) | StepKind::Resumed(_), _) => {}
        }
        Ok(())
    }

    /// After a write, a check on a fresh load of something that was typed for it, if that is seen to hold.
    async fn read_back(
        &self,
        executor: &Executor,
        action: &Action,
        result: &StepResult,
        checks: &[Expectation],
    ) -> Result<Option<Expectation>, RunError> {
        if let Action::Type { text, .. } = action {
            self.typed.borrow_mut().push(text.clone());
        }
        let has_written = result
            .receipt
            .iter()
            .flat_map(|receipt| &receipt.writes)
            .any(|write| write.result == WriteResult::Accepted);
        if !has_written || !executor.env.options.adds_read_back {
            return Ok(None);
        }
        let (mut typed, shown) = (self.typed.take(), executor.reader.text().await?.text);
        let is_public = |text: &str| self.secrets.conceal(text) == text && !text.contains("{{") && !text.contains('\n');
        typed.retain(|text| {
            let value = executor.vars.fill(text);
            is_public(&value) && contains_words(&shown, &value) && !self.before.borrow().shows(&value)
        });
        if typed.is_empty() || checks.iter().any(Expectation::is_fresh) {
            return Ok(None);
        }
        let fresh = executor.view(ViewedLoad::Reload).await?.unwrap_or_default().text;
        let stored =
            typed.into_iter().find(|text| contains_words(&fresh, &executor.vars.with_names(&executor.vars.fill(text))));
        Ok(stored.map(|text| Expectation::Fresh { expectation: Box::new(Expectation::Text(text)), url: None }))
    }

    /// Adds the action, then a step for each dialog that an armed answer or a dismissal closed.
    fn add_action(
        &self,
        step: &Step,
        result: &StepResult,
        action: Action,
        target: Option<&Element>,
        checks: Vec<Expectation>,
    ) {
        let mut draft = self.draft.borrow_mut();
        let dialogs = result.receipt.iter().flat_map(|receipt| &receipt.dialogs);
        let has_own_steps = !step.policy.arm_dialog_answers || matches!(action, Action::AnswerDialog(_));
        let answered: Vec<_> = dialogs.filter(|dialog| dialog.answer.is_some() && !has_own_steps).collect();
        if answered.iter().any(|dialog| dialog.armed) {
            draft.forget_dismissed(&action);
        }
        let answers: Vec<DialogAnswer> = answered.iter().filter_map(|dialog| dialog.answer.clone()).collect();
        if answers.is_empty() {
            return draft.act(action, target, checks);
        }
        draft.act(action, target, vec![]);
        answers.into_iter().for_each(|answer| draft.act(Action::AnswerDialog(answer), None, vec![]));
        checks.into_iter().for_each(|check| draft.expect(check));
    }

    /// A failed step as the flow would have it. It is added only if the run ends on it.
    async fn failed_step(
        &self,
        executor: &Executor,
        step: &Step,
        sent: Option<Action>,
        result: &StepResult,
        page: &PageStatus,
    ) -> Option<FailedStep> {
        let is_refused = result.receipt.as_ref().is_some_and(|receipt| receipt.outcome == Outcome::Refused);
        let is_users = step.policy.author == Author::User;
        // A flow's steps count as approved, so a step that was refused to the model must not become one.
        if result.status != StepStatus::Failed || (is_refused && !is_users) {
            return None;
        }
        let mut action = match (&step.kind, sent) {
            (StepKind::Action(written), Some(sent)) => Some(as_written(executor, written, sent)),
            (StepKind::Action(written), None) if is_users => Some(written.clone()),
            (StepKind::Check, _) if is_users => None,
            _ => return None,
        };
        if action.iter_mut().flat_map(|action| action.parts_mut().0).any(|target| matches!(target, Target::Hint(_))) {
            return None;
        }
        self.page_opened(&page.url);
        // Text that the log hides, because it may have been meant for the password field, is not saved either.
        let password_field = Element { field: Some(Field::Password), ..Element::default() };
        let target = result.target.clone().or(executor.env.log.hides_typed_text().then_some(password_field));
        Some(FailedStep { action, target, checks: checks::of_step(executor, step).await.ok()? })
    }
}

#[async_trait(?Send)]
impl StepObserver for FlowBuilder {
    /// The first address counts. The one that the run was given comes first, since it may redirect to a one-time one.
    fn page_opened(&self, url: &str) {
        self.draft.borrow_mut().start_at(url);
    }

    async fn before_send(
        &self,
        executor: &Executor,
        action: &Action,
        targets: &[Element],
        page: &PageStatus,
    ) -> Result<(), RunError> {
        self.page_opened(&page.url);
        self.draft.borrow_mut().notice(action, targets.first());
        self.sending
            .replace(Some((executor.reader.with_stable_targets(action, targets).await?, targets.first().cloned())));
        // A dialog freezes the page, so what its answer changes is measured from before the action that opened it.
        if page.dialog.is_none() {
            self.before.replace(PageSnapshot::new(page, executor.reader.text().await?));
        }
        Ok(())
    }

    async fn after_step(
        &self,
        executor: &Executor,
        step: &Step,
        result: &StepResult,
        page: &PageStatus,
    ) -> Result<(), RunError> {
        executor.vars.iter().for_each(|(name, value)| self.draft.borrow_mut().set_variable(name, value));
        let (sent, _) = (self.sending.take(), self.failed.take());
        if result.passed() {
            return self.add_passed(executor, step, sent, result, page).await;
        }
        self.failed.replace(self.failed_step(executor, step, sent.map(|(action, _)| action), result, page).await);
        if let Some(action) = step.action() {
            self.draft.borrow_mut().notice(action, result.target.as_ref());
        }
        Ok(())
    }
}

/// The action with its placeholders, and with the stable targets that replaced its hints and points when it was sent.
fn as_written(executor: &Executor, written: &Action, mut sent: Action) -> Action {
    let (mut action, mut filled) = (written.clone(), written.clone().map_text(&|text| executor.vars.fill(text)));
    let pairs = filled.parts_mut().0.into_iter().zip(sent.parts_mut().0);
    for (target, (filled, sent)) in action.parts_mut().0.into_iter().zip(pairs) {
        if filled != sent {
            target.clone_from(sent);
        }
    }
    action
}
