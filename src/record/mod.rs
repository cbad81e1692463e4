//! Keeping a run's verified steps as a flow, and healing a step whose target is lost.

mod failed;
mod heal;
mod lasting;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

use super::{Author, Doing, Done, Fault, Plan, Run};
use crate::flow::{self, Draft, Scene};
use crate::language::{Action, Expectation, Target};
use crate::locate::Use;
use crate::log::StepStatus;
use crate::page::{DialogAnswer, Element, ElementQuery, PageStatus, words};

/// What a check must speak of for no text to stand in for it.
const PICTURES: &str = "chart graph plot image photo picture map canvas icon logo colour color layout";

#[derive(Default)]
pub(super) struct Keeper {
    draft: Draft,
    /// The action under way, with targets that will last, and what its first target was.
    sent: Option<(Action, Option<Element>)>,
    before: Scene,
    /// The last step, if it failed.
    failed: Option<failed::FailedStep>,
}

impl Run {
    /// Called with the address that the run was told to start at, which may redirect to one that works only once.
    pub(super) fn keep_start(&mut self, url: &str) {
        if self.options.keep {
            self.keeper.draft.start_at(url);
        }
    }

    /// Called just before an action is sent, with the elements that its targets turned out to be.
    pub(super) async fn keep_before(
        &mut self,
        action: &Action,
        targets: &[Element],
        page: &PageStatus,
    ) -> Result<(), Fault> {
        if !self.options.keep {
            return Ok(());
        }
        self.keeper.draft.start_at(&page.url);
        self.keeper.draft.notice(action, targets.first());
        self.keeper.sent = Some((self.with_lasting_targets(action, targets).await?, targets.first().cloned()));
        // A dialog freezes the page. What its answer changes is measured from before the action that opened it.
        if page.dialog.is_none() {
            self.keeper.before = Scene::new(page, self.ports.tab.text().await?);
        }
        Ok(())
    }

    /// Called when any step has its result, with the last pulse taken.
    pub(super) async fn keep_after(&mut self, plan: &Plan, done: &Done, page: &PageStatus) -> Result<(), Fault> {
        self.note_unfound(page);
        if !self.options.keep {
            return Ok(());
        }
        for (name, value) in &self.vars {
            self.keeper.draft.set_variable(name, value);
        }
        self.keeper.failed = self.failed_step(plan, done, page).await;
        let sent = self.keeper.sent.take();
        match (&plan.doing, sent) {
            (Doing::Action(written), _) if done.status != StepStatus::Passed => {
                self.keeper.draft.notice(written, done.target.as_ref());
            }
            _ if done.status != StepStatus::Passed => {}
            (Doing::Action(written), Some((sent, target))) => {
                let action = self.as_written(written, sent);
                let mut checks = self.own_checks(plan).await?;
                let after = self.scene_after(page).await;
                if !plan.patient || checks.is_empty() {
                    let compiled = self.keeper.draft.compile(&action, &self.keeper.before, &after);
                    let is_open =
                        |check: &Expectation| self.guards.secrets.conceal(&check.to_string()) == check.to_string();
                    checks.extend(compiled.into_iter().filter(|check| !plan.expect.contains(check) && is_open(check)));
                }
                self.keep_action(plan, done, action, target.as_ref(), checks);
            }
            // Outside a flow, an answer that is only armed is kept when a dialog takes it.
            (Doing::Action(Action::AnswerDialog(_)), None) if !plan.patient => {}
            // Its end state already held, which it may not on the next run.
            (Doing::Action(written), None) => {
                let action = self.with_lasting_targets(written, done.target.as_slice()).await?;
                let checks = self.own_checks(plan).await?;
                self.keeper.draft.start_at(&page.url);
                self.keep_action(plan, done, action, done.target.as_ref(), checks);
            }
            (Doing::Nothing, _) => {
                self.keeper.draft.start_at(&page.url);
                self.own_checks(plan).await?.into_iter().for_each(|check| self.keeper.draft.expect(check));
            }
            (Doing::Callback(_) | Doing::Departed(_), _) => {}
        }
        Ok(())
    }

    /// The steps kept so far as a flow file, if there are any.
    pub fn kept_flow(&self, name: &str) -> Option<String> {
        let (draft, secrets) = (&self.keeper.draft, &self.guards.secrets);
        let flow = (!draft.is_empty()).then(|| draft.flow_with(name, &secrets.named_values()))?;
        Some(flow::write(&flow::Flow { name: secrets.conceal(&flow.name), ..flow }))
    }

    fn keep_action(
        &mut self,
        plan: &Plan,
        done: &Done,
        action: Action,
        target: Option<&Element>,
        checks: Vec<Expectation>,
    ) {
        let draft = &mut self.keeper.draft;
        let dialogs = done.receipt.iter().flat_map(|receipt| &receipt.dialogs);
        // A flow has steps of its own for its dialogs.
        let has_own_step = plan.patient || matches!(action, Action::AnswerDialog(_));
        let answered: Vec<_> = dialogs.filter(|dialog| dialog.answer.is_some() && !has_own_step).collect();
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

    /// The action that was sent, with its placeholders back wherever they were not replaced by a lasting target.
    fn as_written(&self, written: &Action, mut sent: Action) -> Action {
        let (mut action, mut filled) = (written.clone(), written.clone().map_text(&|text| self.fill(text)));
        let pairs = filled.parts_mut().0.into_iter().zip(sent.parts_mut().0);
        for (target, (filled, sent)) in action.parts_mut().0.into_iter().zip(pairs) {
            if filled != sent {
                target.clone_from(sent);
            }
        }
        action
    }

    /// The step's own expectations. One of the model's that needs a model is kept only if it is about a picture.
    async fn own_checks(&self, plan: &Plan) -> Result<Vec<Expectation>, Fault> {
        let mut checks = vec![];
        for mut check in plan.expect.iter().cloned() {
            match &mut check {
                Expectation::Visual(description) if matches!(plan.author, Author::Model { .. }) => {
                    let description = words::loose(description);
                    let mut words =
                        description.split(|c: char| !c.is_alphabetic()).map(|word| word.trim_end_matches('s'));
                    if !words.any(|word| PICTURES.split(' ').any(|picture| picture.trim_end_matches('s') == word)) {
                        continue;
                    }
                }
                Expectation::HasValue(target @ Target::Hint(_), _)
                | Expectation::HasText(target @ Target::Hint(_), _)
                | Expectation::Is(target @ Target::Hint(_), _) => {
                    let Ok(element) = self.seek(target, Use::Look).await? else { continue };
                    let Some(lasting) = self.lasting(&element, Use::Look).await? else { continue };
                    *target = lasting;
                }
                _ => {}
            }
            checks.push(check);
        }
        Ok(checks)
    }

    /// The step has passed, and a page that will not be read must not undo that: it only yields no checks.
    async fn scene_after(&self, page: &PageStatus) -> Scene {
        let Ok(text) = self.ports.tab.text().await else { return self.keeper.before.clone() };
        let mut scene = Scene::new(page, text);
        let query = ElementQuery::Wanted { role: Some("heading".into()), name: None, near: None };
        let found = self.ports.tab.query(&query).await.unwrap_or_default().elements.into_iter();
        scene.headings = found.filter(|element| element.role == "heading").map(|heading| heading.name).collect();
        scene
    }
}
