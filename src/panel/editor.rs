//! The flow editor: the open flow's problems and missing variables, the step at the caret, and running all or part of
//! it.

use std::rc::Rc;

use super::flow_file::{CheckResult, FlowFile};
use super::library::{FlowLibrary, INDEX_KEY};
use super::text::as_sentence;
use super::timeline::RunOrigin;
use super::{
    CaretStep, CommandResult, EditorView, FlowPart, MissingVariable, Panel, PanelState, Screen, Severity,
    StatusMessage, composer,
};
use crate::flow::{self, Flow, FlowInputs, FlowStep};
use crate::guard::Secret;
use crate::language::{
    Action, Expectation, SecretKind, Target, fill, mentions_password, parse_action, parse_expectation, placeholders,
};
use crate::locate::Use;
use crate::page::{Element, Reach};
use crate::run::Job;
use crate::step::{Executor, Obstacle, Options, RunError, UserControl};

impl FlowLibrary {
    pub fn move_caret(&mut self, line: u32) {
        if std::mem::replace(&mut self.caret, line) != line {
            self.target_result = None;
        }
    }

    /// Variables that the flow does not set are not problems here, because the editor asks for their values.
    fn check(&self, file: &FlowFile, context: &FlowInputs) -> CheckResult {
        let given = self.flows.iter().flat_map(|flow| placeholders(&flow.text)).collect();
        let read = |path: &str| {
            Ok(self.by_path(path).ok_or("the library has no flow of that name")?.text.clone().into_bytes())
        };
        match flow::load(&file.file, &read, &FlowInputs { given, ..context.clone() }) {
            Ok(flow) => CheckResult {
                fresh: true,
                needs: flow.missing_variables(&context.given),
                flow: Some(flow),
                ..CheckResult::default()
            },
            Err(problems) => {
                CheckResult { fresh: true, needs: file.checked.needs.clone(), problems, ..CheckResult::default() }
            }
        }
    }
}

fn is_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    mentions_password(&name) || ["secret", "token", "key", "card", "cvc"].iter().any(|word| name.contains(word))
}

/// The step of this file that the line belongs to.
fn step_at(file: &FlowFile, line: u32) -> Option<(usize, FlowStep)> {
    let mut steps = file.checked.flow.as_ref()?.steps().into_iter().enumerate();
    let (index, step) = steps.rfind(|(_, step)| step.place.file == file.file && step.place.line <= line)?;
    let mut below = file.text.lines().take(line as usize).skip(step.place.line as usize);
    (!below.any(|text| text.trim_start_matches([' ', '-']).starts_with("include:"))).then_some((index, step))
}

fn target_of(step: &FlowStep) -> Option<(Target, Use)> {
    let acted_on = || {
        let action = parse_action(step.action.as_ref()?).ok()?;
        action.uses().first().map(|(target, wanted)| ((*target).clone(), *wanted))
    };
    let expected = |sentence: &String| match parse_expectation(sentence).ok()? {
        Expectation::HasValue(target, _) => Some((target, Use::Value)),
        other => other.target().map(|target| (target.clone(), Use::Look)),
    };
    acted_on().or_else(|| step.expect.iter().find_map(expected))
}

impl PanelState {
    fn check_flow(&mut self, index: usize) {
        if let Some(file) = self.library.flows.get(index).filter(|file| !file.checked.fresh) {
            let mut checked = self.library.check(file, &self.run_context());
            checked.rows = checked.flow.as_ref().and_then(|flow| self.read_rows(file, flow));
            if let Some(Ok([first, ..])) = checked.rows.as_ref().map(Result::as_deref) {
                checked.needs.retain(|name| first.values.iter().all(|(column, _)| column != name));
            }
            self.library.flows[index].checked = checked;
        }
    }

    /// Refreshes the checks of the flows that are on the screen.
    pub(super) fn check_flows(&mut self) {
        for index in 0..self.library.flows.len() {
            let shows = self.ui.flow.is_none_or(|id| id == self.library.flows[index].id);
            if shows && self.ui.screen == Screen::Flows {
                self.check_flow(index);
            }
        }
    }

    pub(super) fn editor_view(&self) -> Option<EditorView> {
        let file = self.open_flow()?;
        let at_caret = |(index, step): (usize, FlowStep)| CaretStep {
            number: index as u32 + 1,
            sentence: step.action.clone().unwrap_or_else(|| format!("expect {}", step.expect.join(", "))),
            has_target: target_of(&step).is_some(),
        };
        Some(EditorView {
            id: file.id,
            file: file.file.clone(),
            problems: file.checked.problems.clone(),
            notes: file.checked.flow.as_ref().map(Flow::model_sentences).unwrap_or_default(),
            step: step_at(file, self.library.caret).map(at_caret),
            sighting: self.library.target_result.clone(),
            data: self.data_view(file),
            is_remote: file.checked.flow.as_ref().and_then(crate::prove::remote_address).is_some(),
            needs: file
                .checked
                .needs
                .iter()
                .map(|name| MissingVariable {
                    name: name.clone(),
                    secret: is_secret(name),
                    value: file.vars.get(name).cloned().unwrap_or_default(),
                    has_value: file.vars.contains_key(name) || file.secret_vars.contains_key(name),
                })
                .collect(),
        })
    }

    fn flow_part(&mut self, id: u32, part: FlowPart) -> Result<Flow, String> {
        let index = self.library.flows.iter().position(|flow| flow.id == id).ok_or("that flow has been deleted")?;
        self.check_flow(index);
        let file = &self.library.flows[index];
        let mut flow = file.checked.flow.clone().ok_or("mend the flow's problems first")?;
        if matches!(part, FlowPart::Step | FlowPart::FromHere) {
            let (first, _) = step_at(file, self.library.caret).ok_or("put the caret on a step first")?;
            let which = if part == FlowPart::Step { "step" } else { "from step" };
            (flow.name, flow.url, flow.setup) = (format!("{}, {which} {}", flow.name, first + 1), None, None);
            let step = flow.steps().into_iter().nth(first);
            flow = if part == FlowPart::Step { flow.with_steps(step) } else { flow.from_step(first) };
        }
        Ok(flow)
    }
}

impl Panel {
    /// If the flow cannot start, opens its editor, which shows why.
    pub(super) fn run_flow(&self, state: &mut PanelState, viewer: u32, id: u32, part: FlowPart) -> CommandResult {
        let started = self.start_flow(state, viewer, id, part);
        if started.is_err() && state.ui.flow != Some(id) {
            state.open_editor(Some(id));
        }
        started
    }

    fn start_flow(&self, state: &mut PanelState, viewer: u32, id: u32, part: FlowPart) -> CommandResult {
        let flow = state.flow_part(id, part)?;
        let mut options = state.settings.options();
        let mut given = state.run_context().given;
        let rows = state.library.get(id).and_then(|file| file.checked.rows.clone()).transpose()?;
        // A part of a flow is tried with the first row.
        for (name, value) in rows.iter().flatten().take(1).flat_map(|row| row.values.clone()) {
            given.push(name.clone());
            options.vars.insert(name, value);
        }
        for name in flow.missing_variables(&given) {
            let file = state.library.get(id);
            let value = file.and_then(|file| file.secret_vars.get(&name).or(file.vars.get(&name))).cloned();
            let value = value.ok_or(format!("this needs a value for {name}"))?;
            // Pass a card as a variable: a run redacts it anyway, and then allows it in a payment provider's frame.
            let is_card = SecretKind::in_variable(&name, &value).is_some_and(|kind| kind != SecretKind::Password);
            match is_secret(&name) && !is_card {
                true => options.secrets.push(Secret { name, value, host: None }),
                false => _ = options.vars.insert(name, value),
            }
        }
        if part == FlowPart::Prove {
            return self.prove(state, viewer, id, flow, options);
        }
        if let Some(rows) = rows.filter(|_| part == FlowPart::All) {
            return self.start_rows(state, viewer, id, (flow, options), &rows);
        }
        self.start(state, viewer, Job::Flow { flow }, options, RunOrigin { flow: Some(id), ..RunOrigin::default() })
    }

    pub(super) fn set_variable(&self, state: &mut PanelState, name: String, value: String) {
        let Some(file) = state.library.flows.iter_mut().find(|file| Some(file.id) == state.ui.flow) else { return };
        let is_private = is_secret(&name) || SecretKind::in_variable(&name, &value).is_some();
        file.vars.remove(&name);
        file.secret_vars.remove(&name);
        if !value.is_empty() {
            if is_private { &mut file.secret_vars } else { &mut file.vars }.insert(name, value);
        }
        file.checked.fresh = false;
        self.save(INDEX_KEY, &state.library);
    }

    pub(super) fn show_target(&self, state: &mut PanelState, viewer: u32) -> CommandResult {
        state.require_idle()?;
        let tab = state.active_tab(viewer, composer::PageAccess::Full)?.id;
        let flow = state.flow_part(state.ui.flow.unwrap_or_default(), FlowPart::Step)?;
        let (target, wanted) = flow.steps().first().and_then(target_of).ok_or("this step has no target")?;
        let mut action = Action::Hover(target).map_text(&|text| fill(text, &|name| flow.vars.get(name).cloned()));
        let Some(target) = action.parts_mut().0.pop().cloned() else { return Ok(()) };
        let line = state.library.caret;
        self.spawn(async move |panel| {
            let found = async {
                let ports = panel.host.attach_tab(tab).await?;
                let executor = Executor::new(ports, Options::default(), UserControl::default(), Rc::new(drop));
                let found = find_and_reveal(&executor, &target, wanted).await;
                executor.env.ports.tab.release().await;
                found.map_err(|fault| fault.to_string())?.map_err(|obstacle| obstacle.reason)
            };
            let message = match found.await {
                Ok(element) => {
                    panel.host.outline(tab, element.rect);
                    match &element.reach {
                        Reach::Covered { by } => {
                            StatusMessage::new(Severity::Warn, format!("Found {}, covered by {by}.", element.label()))
                        }
                        _ => StatusMessage::new(Severity::Good, format!("Found {}.", element.label())),
                    }
                }
                Err(reason) => StatusMessage::new(Severity::Bad, as_sentence(&reason)),
            };
            panel.update(|state| {
                state.library.target_result = Some(message).filter(|_| state.library.caret == line);
                Ok(())
            });
        });
        Ok(())
    }
}

/// Finds the element that a run would choose, scrolls it into view (by the hit test) and finds its new position.
async fn find_and_reveal(
    executor: &Executor,
    target: &Target,
    wanted: Use,
) -> Result<Result<Element, Obstacle>, RunError> {
    if let Ok(element) = executor.reader.find(target, wanted).await? {
        executor.env.ports.tab.hit_test(&element.id).await?;
    }
    executor.reader.find(target, wanted).await
}
