//! What a replay does for `prove`: it tells the turns of its steps apart, and logs what the trial saw.

use crate::flow::Flow;
use crate::log::Event;
use crate::log::trial::{StepTurn, Trial, TrialLog, ViewedLoad, WritingStep};
use crate::step::{Executor, RunError};

pub(super) struct TrialWatch {
    trial: Trial,
    /// The path of the flow's first page, which often lists what its steps make.
    start: Option<String>,
    /// Each step so far, with its index in the log.
    steps: Vec<(u32, WritingStep)>,
    log: TrialLog,
}

impl TrialWatch {
    pub fn new(trial: &Trial, flow: &Flow) -> Self {
        let url = flow.url.as_ref().filter(|url| !url.contains("{{")).and_then(|url| url::Url::parse(url).ok());
        let start = url.map(|url| url[url::Position::BeforePath..].to_owned());
        TrialWatch { trial: trial.clone(), start, steps: vec![], log: TrialLog::default() }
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
        let other = self
            .start
            .clone()
            .filter(|start| crate::page::absolute(start, &page.url).is_ok_and(|start| start != page.url));
        for load in
            [ViewedLoad::Reload].into_iter().chain(other.map(ViewedLoad::OtherPage)).chain([ViewedLoad::WorkingTab])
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
