//! A run as the panel shows it. It tracks which steps have changed, so that only those are sent.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::text::as_sentence;
use super::{QuestionView, RunView, StepView};
use crate::language::{Action, parse_action, without_secrets};
use crate::llm::Usage;
use crate::log::{
    Answer, Ending, Entry, Event, Moment, Question, QuestionKind, Record, RunStatus, StepRecord, StepStatus,
};
use crate::page::words::count;
use crate::page::{Image, State, words};
use crate::verify::{Outcome, Receipt};

/// Above this size a run's oldest pictures are dropped, those of failed steps last.
const MAX_PICTURE_BYTES: usize = 12_000_000;
const MAX_SUMMARISED_RUNS: usize = 5;
const MAX_SUMMARISED_STEPS: usize = 12;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Timeline {
    pub id: u32,
    pub origin: RunOrigin,
    pub record: Record,
    #[serde(skip)]
    questions: u32,
    #[serde(skip)]
    answer: String,
    #[serde(skip)]
    changed: BTreeSet<usize>,
}

/// How a run was started.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RunOrigin {
    /// Summaries of the runs that it follows up, for the model.
    pub earlier: Vec<String>,
    /// The id of the library flow that it replays.
    pub flow: Option<u32>,
    /// The address that it began on.
    #[serde(skip)]
    pub url: String,
    #[serde(skip)]
    pub draft: Option<String>,
}

impl Timeline {
    pub fn new(id: u32, origin: RunOrigin) -> Self {
        Timeline { id, origin, ..Timeline::default() }
    }

    pub fn apply(&mut self, entry: Entry) {
        // Apart from `StepOverturned`, an event can change only a running step, the last finished one or a new one.
        let steps = &self.record.steps;
        let is_open = |index: &usize| steps[*index].status == StepStatus::Running;
        self.changed.extend((0..steps.len()).filter(is_open).chain((0..steps.len()).rfind(|index| !is_open(index))));
        self.changed.insert(steps.len());
        if let Event::StepOverturned { step, .. } = entry.event {
            let outer = (0..=step as usize).rfind(|index| steps.get(*index).is_some_and(|step| step.depth == 0));
            self.changed.extend(outer.into_iter().chain([step as usize]));
        }
        if matches!(entry.event, Event::Asked { .. }) {
            (self.questions, self.answer) = (self.questions + 1, String::new());
        }
        let pictured = matches!(entry.event, Event::Picture { .. });
        self.record.apply(entry);
        if pictured {
            self.prune_pictures();
        }
    }

    fn prune_pictures(&mut self) {
        let steps = &mut self.record.steps;
        let size = |step: &StepRecord| pictures(step).map(|(_, image)| image.base64.len()).sum::<usize>();
        let mut total: usize = steps.iter().map(size).sum();
        while total > MAX_PICTURE_BYTES {
            let pictured = steps.iter_mut().enumerate().filter(|(_, step)| size(step) > 0);
            let Some((index, step)) = pictured.min_by_key(|(_, step)| step.status != StepStatus::Passed) else {
                return;
            };
            total -= size(step);
            step.drop_pictures();
            self.changed.insert(index);
        }
    }

    pub fn picture(&self, step: usize, wanted: Moment) -> Option<&Image> {
        pictures(self.record.steps.get(step)?).find_map(|(moment, image)| (moment == wanted).then_some(image))
    }

    pub fn is_asking(&self, asked: u32) -> bool {
        self.record.question.is_some() && asked == self.questions
    }

    pub fn draft_answer(&mut self, asked: u32, text: &str) {
        if self.is_asking(asked) {
            self.answer = text.into();
        }
    }

    pub fn passed(&self) -> bool {
        self.record.ending.as_ref().is_some_and(|ending| ending.status == RunStatus::Passed)
    }

    /// Summaries of this run and those before it, for the model in a follow-up.
    pub fn summaries(&self) -> Vec<String> {
        let Record { title, steps, ending, .. } = &self.record;
        let sent: Vec<_> = steps.iter().filter(|step| step.sends > 0).collect();
        let described = |step: &&StepRecord| format!("{} ({:?})", words::clip(&step.sentence, 120), step.status);
        let described: Vec<_> = sent[sent.len().saturating_sub(MAX_SUMMARISED_STEPS)..].iter().map(described).collect();
        let summary = words::clip(ending.as_ref().map_or("", |ending| &ending.summary), 1000);
        let actions = if described.is_empty() { "none".into() } else { described.join("; ") };
        let this = format!("Task: {}. Actions sent: {actions}. {}: {summary}", words::clip(title, 500), self.status());
        let earlier = &self.origin.earlier;
        earlier[earlier.len().saturating_sub(MAX_SUMMARISED_RUNS - 1)..]
            .iter()
            .chain([&this])
            .map(|run| without_secrets(run))
            .collect()
    }

    pub fn status(&self) -> &'static str {
        match (self.record.ending.as_ref().map(|ending| ending.status), &self.record.question) {
            (Some(RunStatus::Passed), _) => "Done",
            (Some(RunStatus::Failed), _) => "Failed",
            (Some(RunStatus::Stopped), _) => "Stopped",
            (Some(RunStatus::CouldNotRun), _) => "Could not run",
            (None, Some(_)) => "Waiting for you",
            (None, None) if self.record.paused => "Paused",
            (None, None) if self.record.is_tab_hidden => "Waiting for its tab",
            (None, None) => "Running",
        }
    }

    pub fn totals(&self) -> String {
        let Record { steps, took, usage, .. } = &self.record;
        format!("{} · {}", count(steps.len() as u64, "step"), cost(Some(*took), usage))
    }

    /// `pausing` means that Pause was pressed. The run itself pauses only before its next action.
    pub fn view(&self, pausing: bool, can_offer_trusted: bool) -> RunView {
        let record = &self.record;
        let status = self.status();
        RunView {
            id: self.id,
            title: words::clip(&record.title, 300),
            status: if pausing && status == "Running" { "Pausing before the next action" } else { status }.into(),
            totals: self.totals(),
            paused: pausing,
            question: record.question.as_ref().map(|question| question_view(question, self.questions, &self.answer)),
            proof: record.ending.as_ref().and_then(|ending| ending.proof).map(|proof| proof.to_string()),
            plan: record.plan.clone(),
            collected: record.collected.as_ref().map(|table| {
                let rows = count(table.rows.len() as u64, "row");
                if self.passed() { format!("{rows} collected") } else { format!("{rows} collected before it ended") }
            }),
            is_tab_hidden: record.is_tab_hidden,
            // A passed run's summary may be the model's answer, so leave it as it is.
            ending: record.ending.as_ref().map(|ending| match ending.status {
                RunStatus::Passed => ending.clone(),
                status => Ending::new(status, as_sentence(&ending.summary)),
            }),
            can_save: record.flow.is_some(),
            offer_trusted: can_offer_trusted
                && record.ending.is_some()
                && record.steps.iter().any(is_click_without_effect),
            healing: None,
            proved: self.record.proved.clone(),
        }
    }

    pub fn take_changed(&mut self) -> BTreeSet<usize> {
        std::mem::take(&mut self.changed)
    }

    pub fn step_view(&self, index: usize) -> Option<StepView> {
        let step = self.record.steps.get(index)?;
        let healed = step.healed.iter().map(|sentence| format!("Healed: {sentence}"));
        let expects = step.expects.iter().map(|expects| ("Expected".to_owned(), expects.clone()));
        // Verdicts have their own lines, so leave out an explanation that only repeats one.
        let repeats = step.verdicts.iter().any(|verdict| verdict.explanation == step.explanation);
        // The chip is the page's state before the step. "success" or "error" there would read as the step's result, so
        // those two appear only in the receipt, under a label.
        let state = step.state.as_ref().map(|state| state.state);
        let state_row =
            state.filter(|_| step.receipt.is_some()).map(|state| ("Page was".to_owned(), state.to_string()));
        Some(StepView {
            index: index as u32,
            depth: step.depth,
            sentence: if step.sentence.is_empty() { "Looking at the page".into() } else { step.sentence.clone() },
            name: step.name.clone(),
            status: step.status,
            state: state.filter(|state| !matches!(state, State::Success | State::Error)),
            reason: step.reason.clone(),
            waiting: step.waiting.clone(),
            explanation: if repeats { String::new() } else { step.explanation.clone() },
            verdicts: step.verdicts.clone(),
            warnings: healed.chain(step.warnings.iter().cloned()).collect(),
            details: expects.chain(state_row).chain(step.receipt.iter().flat_map(details)).collect(),
            cost: cost(Some(step.took).filter(|_| step.status != StepStatus::Running), &step.usage),
            pictures: pictures(step).map(|(moment, _)| moment).collect(),
        })
    }
}

fn pictures(step: &StepRecord) -> impl Iterator<Item = (Moment, &Image)> {
    let all = [(Moment::Hinted, &step.hinted), (Moment::After, &step.after), (Moment::Before, &step.before)];
    let compared = step.compared.iter().rev().map(|(moment, image)| (*moment, image));
    compared.chain(all.into_iter().filter_map(|(moment, image)| Some((moment, image.as_ref()?))))
}

fn is_click_without_effect(step: &StepRecord) -> bool {
    let no_effect = step.receipt.as_ref().is_some_and(|receipt| receipt.outcome == Outcome::NoChange);
    let is_click = || {
        matches!(parse_action(&step.sentence), Ok(Action::Click(_) | Action::DoubleClick(_) | Action::RightClick(_)))
    };
    no_effect && step.status == StepStatus::Failed && is_click()
}

fn cost(took: Option<crate::Millis>, usage: &Usage) -> String {
    let tokens = Some(usage.input_tokens.saturating_add(usage.output_tokens)).filter(|tokens| *tokens > 0);
    let parts: Vec<_> = took.map(words::duration).into_iter().chain(tokens.map(|n| count(n, "token"))).collect();
    parts.join(" · ")
}

fn details(receipt: &Receipt) -> Vec<(String, String)> {
    let outcome = serde_json::to_value(receipt.outcome).unwrap_or_default().as_str().unwrap_or("").replace('_', " ");
    let dialogs: Vec<_> = receipt.dialogs.iter().map(|dialog| format!("{}: {}", dialog.kind, dialog.message)).collect();
    let writes: Vec<_> = receipt.writes.iter().map(ToString::to_string).collect();
    let [errors, requests] = [&receipt.errors, &receipt.failed_requests].map(|lines| receipt.other_than_writes(lines));
    let rows: [(&str, &[String]); 13] = [
        ("Outcome", &[outcome]),
        ("Why", receipt.reason.as_slice()),
        ("Value", receipt.value.as_slice()),
        ("Writes", &writes),
        ("Appeared", &receipt.appeared),
        ("Went", &receipt.disappeared),
        ("Effects", &receipt.effects),
        ("Dialogs", &dialogs),
        ("Errors", &errors),
        ("Requests", &requests),
        ("Console", &receipt.console_errors),
        ("Caveat", receipt.caveat.as_slice()),
        ("Page", std::slice::from_ref(&receipt.url)),
    ];
    let text =
        |lines: &[String]| lines.iter().take(6).map(|line| words::clip(line, 200)).collect::<Vec<_>>().join("\n");
    rows.iter().map(|(label, lines)| (label.to_string(), text(lines))).filter(|(_, text)| !text.is_empty()).collect()
}

fn question_view(question: &Question, asked: u32, draft: &str) -> QuestionView {
    use Answer::{Always, ForThisRun, No, Once};
    let approval =
        [("Allow once", Once), ("For this run", ForThisRun), ("Always on this site", Always), ("Refuse", No)];
    let (heading, choices): (&str, &[(&str, Answer)]) = match question.about {
        QuestionKind::NextAction => ("Next action", &[("Do it", Once), ("Don't", No)]),
        QuestionKind::ModelQuestion => ("The model asks", &[("Decline", No)]),
        QuestionKind::RiskyAction => ("This needs your approval", &approval),
        QuestionKind::NewSite => {
            ("A new site", &[("Always allow", Always), ("For this run", ForThisRun), ("Refuse", No)])
        }
        QuestionKind::Budget => ("The budget is spent", &[("Go on", Once), ("Stop here", No)]),
        QuestionKind::Secret => ("This could give a secret away", &[("Allow once", Once), ("Refuse", No)]),
        QuestionKind::Repeat => ("This might happen twice", &[("Do it again", Once), ("Don't", No)]),
    };
    QuestionView {
        asked,
        draft: draft.into(),
        heading: heading.into(),
        text: question.text.clone(),
        takes_text: question.about == QuestionKind::ModelQuestion,
        routine: question.about == QuestionKind::NextAction,
        choices: choices.iter().map(|(label, answer)| (label.to_string(), answer.clone())).collect(),
    }
}
