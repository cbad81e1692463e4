//! What a replay does for `prove`: it tells the turns of its steps apart, and logs what the trial saw.

use crate::flow::Flow;
use crate::language::{Action, parse_action};
use crate::log::Event;
use crate::log::trial::{StepTurn, Trial, TrialLog, ViewedLoad, WritingStep};
use crate::page::absolute;
use crate::step::{Executor, RunError};

pub(super) struct TrialWatch {
    trial: Trial,
    /// The paths that the flow itself opens. The latest often shows what a step changes, and the first lists what it makes.
    opened: Vec<String>,
    /// Each step so far, with its index in the log.
    steps: Vec<(u32, WritingStep)>,
    log: TrialLog,
}

impl TrialWatch {
    pub fn new(trial: &Trial, flow: &Flow) -> Self {
        let opened = Vec::from_iter(flow.url.as_deref().map(path_of));
        TrialWatch { trial: trial.clone(), opened, steps: vec![], log: TrialLog::default() }
    }

    pub fn before_step(
        &mut self,
        executor: &Executor,
        index: u32,
        place: &crate::flow::SourceLocation,
        sentence: &str,
    ) {
        let turn = self.steps.iter().filter(|(_, step)| step.at.place == *place).count() as u32;
        let at = StepTurn { place: place.clone(), turn };
        if let Ok(Action::GoTo(url)) = parse_action(sentence) {
            self.opened.push(path_of(&executor.vars.with_names(&url)));
        }
        if let Some((fault, step)) = self.trial.fault.as_ref().filter(|(_, step)| step.at == at) {
            executor.begin_fault(*fault, &step.writes);
        }
        self.steps.push((index, WritingStep { at, sentence: sentence.to_owned(), writes: vec![] }));
    }

    pub async fn after_step(&mut self, executor: &mut Executor, has_passed: bool) -> Result<(), RunError> {
        executor.end_fault().await?;
        let Some((_, WritingStep { at, .. })) =
            self.steps.last().filter(|(_, step)| has_passed && self.trial.viewed.contains(&step.at))
        else {
            return Ok(());
        };
        let (page, _) = executor.wait_for_open_actions().await?;
        let mut others: Vec<_> = self.opened.last().into_iter().chain(self.opened.first()).cloned().collect();
        others.dedup();
        others.retain(|path| absolute(&executor.vars.fill(path), &page.url).is_ok_and(|url| url != page.url));
        for load in [ViewedLoad::Reload]
            .into_iter()
            .chain(others.into_iter().map(ViewedLoad::OtherPage))
            .chain([ViewedLoad::WorkingTab])
        {
            self.log.views.extend(executor.view(load).await?.map(|view| (at.clone(), view)));
        }
        Ok(())
    }

    pub async fn end(mut self, executor: &mut Executor) -> Result<(), RunError> {
        for (index, write) in executor.trial_writes().await? {
            self.steps
                .iter_mut()
                .rfind(|(start, _)| *start <= index)
                .into_iter()
                .for_each(|(_, step)| step.writes.push(write.clone()));
        }
        // Of a step that runs several times, the first turn that writes stands for all.
        for (_, step) in self.steps.into_iter().filter(|(_, step)| !step.writes.is_empty()) {
            if self.log.steps.iter().all(|known| known.at.place != step.at.place) {
                self.log.steps.push(step);
            }
        }
        (self.log.is_fault_made, self.log.obstacle) = executor.fault_outcome();
        executor.env.log.add(Event::Tried { trial: Box::new(self.log) });
        Ok(())
    }
}

/// Without its origin, a check also holds under `--base-url`.
fn path_of(url: &str) -> String {
    let path = url.split_once("://").map(|(_, rest)| rest.find('/').map_or("/", |at| &rest[at..]));
    path.unwrap_or(url).to_owned()
}
