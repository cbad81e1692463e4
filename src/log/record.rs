//! The record of a run: its log, added up into steps.

use serde::{Deserialize, Serialize};

use super::trial::{ProvedStep, TrialLog};
use super::{Ending, Entry, Event, Moment, Question, StepStatus, Table};
use crate::Millis;
use crate::flow::SourceLocation;
use crate::llm::Usage;
use crate::llm::reply::PlanItem;
use crate::page::{Image, UiState};
use crate::verify::{Finding, Receipt, Verdict};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(test, ts(rename = "RunRecord"))]
pub struct Record {
    pub title: String,
    pub started: Millis,
    pub took: Millis,
    pub steps: Vec<StepRecord>,
    pub model_calls: u32,
    pub usage: Usage,
    pub paused: bool,
    pub question: Option<Question>,
    /// The verified steps as a flow file, if the run was to keep them.
    pub flow: Option<String>,
    /// The model's latest plan.
    pub plan: Vec<PlanItem>,
    pub collected: Option<Table>,
    pub ending: Option<Ending>,
    /// What `prove` found for each step that writes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<Vec<ProvedStep>>"))]
    pub proved: Vec<ProvedStep>,
    #[serde(skip)]
    pub trial: TrialLog,
    /// The run is waiting for its tab to come to the front.
    #[serde(skip)]
    pub is_tab_hidden: bool,
    /// How many of the first steps can no longer fail late.
    #[serde(skip)]
    pub final_steps: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct StepRecord {
    pub sentence: String,
    pub name: Option<String>,
    pub place: Option<SourceLocation>,
    /// 1 for the steps within a flow's free-form step.
    pub depth: u32,
    pub status: StepStatus,
    pub explanation: String,
    pub started: Millis,
    pub took: Millis,
    pub url: Option<String>,
    pub state: Option<UiState>,
    pub reason: Option<String>,
    pub expects: Option<String>,
    /// What it is waiting for now.
    pub waiting: Option<String>,
    pub waits: Vec<Wait>,
    /// How often its action was sent.
    pub sends: u32,
    /// The writes that were seen under way.
    pub writing: Vec<String>,
    pub receipt: Option<Receipt>,
    pub verdicts: Vec<Verdict>,
    pub healed: Option<String>,
    pub warnings: Vec<String>,
    pub model_calls: u32,
    pub usage: Usage,
    pub hinted: Option<Image>,
    pub before: Option<Image>,
    pub after: Option<Image>,
    /// The pictures of a `looks like` that failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<Vec<(Moment, Image)>>"))]
    pub compared: Vec<(Moment, Image)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Wait {
    pub reason: String,
    pub started: Millis,
    pub took: Millis,
}

impl Record {
    pub fn apply(&mut self, Entry { at, event }: Entry) {
        if let Event::ModelCall { usage, .. } = &event {
            self.model_calls += 1;
            add(&mut self.usage, usage);
        }
        match event {
            Event::RunStarted { title } => *self = Record { title, started: at, ..Record::default() },
            Event::Retitled { title } => self.title = title,
            Event::StepStarted { sentence, name, place } => {
                let depth = self.open_step().map_or(0, |outer| outer.depth + 1);
                self.steps.push(StepRecord { sentence, name, place, depth, started: at, ..StepRecord::default() });
            }
            Event::Reviewed { verdict } => {
                if let Some(step) = self.steps.iter_mut().rfind(|step| step.status != StepStatus::Running) {
                    step.verdicts.push(verdict);
                }
            }
            Event::Asked { question } => self.question = Some(question),
            Event::StepOverturned { step, explanation, findings } => {
                self.overturn(step as usize, &explanation, findings)
            }
            Event::StepsFinal { count } => self.final_steps = count as usize,
            Event::Answered => self.question = None,
            Event::Paused => self.paused = true,
            Event::Resumed => self.paused = false,
            Event::Kept { flow } => self.flow = Some(flow),
            Event::Collected { table } => self.collected.get_or_insert_default().extend(table),
            Event::Tried { trial } => self.trial = *trial,
            Event::Planned { plan } => self.plan = plan,
            Event::TabHidden { hidden } => self.is_tab_hidden = hidden,
            Event::RunEnded { ending } => self.end(at, ending),
            event => {
                if let Some(step) = self.open_step() {
                    step.apply(at, event);
                }
            }
        }
        self.took = at.saturating_sub(self.started);
    }

    /// The location and the new sentence of each healed step. A step that then failed is left out.
    pub fn healed_steps(&self) -> Vec<(SourceLocation, String)> {
        let passed = self.steps.iter().filter(|step| step.status == StepStatus::Passed);
        passed.filter_map(|step| step.place.clone().zip(step.healed.clone())).collect()
    }

    pub fn healed_files(&self) -> std::collections::BTreeSet<String> {
        self.healed_steps().into_iter().map(|(place, _)| place.file).collect()
    }

    /// Fails a step that had passed, and with it the free-form step that it is part of.
    fn overturn(&mut self, index: usize, explanation: &str, findings: Vec<Finding>) {
        let Some((step, earlier)) = self.steps.get_mut(..=index).and_then(<[_]>::split_last_mut) else { return };
        if let Some(receipt) = &mut step.receipt {
            receipt.findings.extend(findings);
        }
        let outer = earlier.iter_mut().rfind(|outer| outer.depth < step.depth);
        for step in outer.into_iter().chain([step]).filter(|step| step.status == StepStatus::Passed) {
            (step.status, step.explanation) = (StepStatus::Failed, explanation.to_owned());
        }
    }

    /// The innermost step that has not ended.
    fn open_step(&mut self) -> Option<&mut StepRecord> {
        self.steps.iter_mut().rfind(|step| step.status == StepStatus::Running)
    }

    fn end(&mut self, at: Millis, ending: Ending) {
        while let Some(step) = self.open_step() {
            let explanation = match (step.sends, &step.receipt) {
                (0, _) => "the run ended before this step sent anything",
                (_, None) => "the run ended after the action was sent; what came of it is not known",
                (_, Some(_)) => "the run ended before the step was verified",
            };
            let writing = step.writing.last().filter(|_| step.receipt.is_none());
            let writing =
                writing.map(|write| format!("; {write} was under way, and may have gone through")).unwrap_or_default();
            step.apply(
                at,
                Event::StepEnded { status: StepStatus::Interrupted, explanation: format!("{explanation}{writing}") },
            );
        }
        (self.paused, self.is_tab_hidden, self.question, self.ending) = (false, false, None, Some(ending));
    }
}

impl StepRecord {
    pub fn drop_pictures(&mut self) {
        (self.hinted, self.before, self.after, self.compared) = (None, None, None, vec![]);
    }

    fn apply(&mut self, at: Millis, event: Event) {
        self.took = at.saturating_sub(self.started);
        match event {
            Event::Waiting { reason } => self.wait(at, reason),
            Event::Looked { url, state } => (self.url, self.state) = (Some(url), Some(state)),
            Event::Picture { moment: Moment::Hinted, image } => self.hinted = Some(image),
            Event::Picture { moment: Moment::Before, image } => self.before = Some(image),
            Event::Picture { moment: Moment::After, image } => self.after = Some(image),
            Event::Picture { moment, image } => self.compared.push((moment, image)),
            Event::Chosen { sentence, reason, expects } => {
                (self.sentence, self.reason, self.expects) = (sentence, reason, expects);
            }
            Event::Sending { .. } => (self.sends, self.receipt) = (self.sends + 1, None),
            Event::Writing { request } => self.writing.push(request),
            Event::Withheld => self.sends = self.sends.saturating_sub(1),
            Event::Receipt { receipt } => self.receipt = Some(*receipt),
            Event::Verdict { verdict } => self.verdicts.push(verdict),
            Event::ModelCall { usage, .. } => {
                self.model_calls += 1;
                add(&mut self.usage, &usage);
            }
            Event::Healed { sentence } => self.healed = Some(sentence),
            Event::Warning { text } => self.warnings.push(text),
            Event::StepEnded { status, explanation } => {
                self.wait(at, None);
                (self.status, self.explanation) = (status, explanation);
            }
            _ => {}
        }
    }

    fn wait(&mut self, at: Millis, reason: Option<String>) {
        if let (Some(_), Some(wait)) = (&self.waiting, self.waits.last_mut()) {
            wait.took = at.saturating_sub(wait.started);
        }
        self.waits.extend(reason.clone().map(|reason| Wait { reason, started: at, took: 0 }));
        self.waiting = reason;
    }
}

fn add(total: &mut Usage, more: &Usage) {
    total.input_tokens = total.input_tokens.saturating_add(more.input_tokens);
    total.output_tokens = total.output_tokens.saturating_add(more.output_tokens);
}
