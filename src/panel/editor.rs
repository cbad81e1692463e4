//! The flow editor: the open flow's problems and missing variables, the step at the caret, and running all or part of
//! it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::library::{Checked, FlowFile, Library};
use super::text::sentence;
use super::timeline::Origin;
use super::{CaretStep, EditorView, FlowPart, Need, Panel, Refusal, Remark, Screen, State, Tone, composer};
use crate::flow::{self, Flow, FlowStep, RunContext};
use crate::guard::Secret;
use crate::language::{
    Action, Expectation, Private, Target, fill, parse_action, parse_expectation, placeholders, speaks_of_password,
};
use crate::locate::Use;
use crate::page::{Element, Reach};
use crate::run::{Control, Fault, Job, Obstacle, Options, Run};

impl Library {
    pub fn move_caret(&mut self, line: u32) {
        if std::mem::replace(&mut self.caret, line) != line {
            self.sighting = None;
        }
    }

    /// Variables that the flow does not set are not problems here, because the editor asks for their values.
    fn check(&self, file: &FlowFile, setting: &RunContext) -> Checked {
        let given = self.flows.iter().flat_map(|flow| placeholders(&flow.text)).collect();
        let read =
            |path: &str| Ok(self.at(path).ok_or("the library has no flow of that name")?.text.clone().into_bytes());
        match flow::load(&file.file, &read, &RunContext { given, ..setting.clone() }) {
            Ok(flow) => Checked { fresh: true, needs: needs(&flow, setting), flow: Some(flow), problems: vec![] },
            Err(problems) => Checked { fresh: true, needs: file.checked.needs.clone(), flow: None, problems },
        }
    }
}

/// The variables that are used before anything sets them.
fn needs(flow: &Flow, setting: &RunContext) -> Vec<String> {
    let mut known: Vec<_> = flow.vars.keys().chain(&setting.given).cloned().collect();
    let set_outside = known.len();
    let mut read = vec![];
    for text in flow.url.iter().chain(flow.steps.iter().flat_map(|step| step.action.iter().chain(&step.expect))) {
        for name in placeholders(text) {
            if !known.contains(&name) && !read.contains(&name) {
                known.push(name);
            }
        }
        if let Ok(Action::Read { name, .. }) = parse_action(text) {
            read.push(name);
        }
    }
    known.split_off(set_outside)
}

fn is_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    speaks_of_password(&name) || ["secret", "token", "key", "card", "cvc"].iter().any(|word| name.contains(word))
}

/// The step of this file that the line belongs to.
fn step_at(file: &FlowFile, line: u32) -> Option<(usize, &FlowStep)> {
    let mut steps = file.checked.flow.as_ref()?.steps.iter().enumerate();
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
        Expectation::HasText(target, _) | Expectation::Is(target, _) => Some((target, Use::Look)),
        _ => None,
    };
    acted_on().or_else(|| step.expect.iter().find_map(expected))
}

impl State {
    fn check_flow(&mut self, index: usize) {
        if let Some(file) = self.library.flows.get(index).filter(|file| !file.checked.fresh) {
            self.library.flows[index].checked = self.library.check(file, &self.flow_setting());
        }
    }

    /// Refreshes the checks of the flows that are on the screen.
    pub(super) fn check_flows(&mut self) {
        for index in 0..self.library.flows.len() {
            let shows = self.desk.flow.is_none_or(|id| id == self.library.flows[index].id);
            if shows && self.desk.screen == Screen::Flows {
                self.check_flow(index);
            }
        }
    }

    pub(super) fn editor_view(&self) -> Option<EditorView> {
        let file = self.edited()?;
        let at_caret = |(index, step): (usize, &FlowStep)| CaretStep {
            number: index as u32 + 1,
            sentence: step.action.clone().unwrap_or_else(|| format!("expect {}", step.expect.join(", "))),
            has_target: target_of(step).is_some(),
        };
        Some(EditorView {
            id: file.id,
            file: file.file.clone(),
            problems: file.checked.problems.clone(),
            step: step_at(file, self.library.caret).map(at_caret),
            sighting: self.library.sighting.clone(),
            needs: file.checked.needs.iter().map(|name| Need { name: name.clone(), secret: is_secret(name) }).collect(),
        })
    }

    fn part_of(&mut self, id: u32, part: FlowPart) -> Result<Flow, String> {
        let index = self.library.flows.iter().position(|flow| flow.id == id).ok_or("that flow has been deleted")?;
        self.check_flow(index);
        let file = &self.library.flows[index];
        let mut flow = file.checked.flow.clone().ok_or("mend the flow's problems first")?;
        if part != FlowPart::All {
            let (first, _) = step_at(file, self.library.caret).ok_or("put the caret on a step first")?;
            let (which, most) = if part == FlowPart::Step { ("step", 1) } else { ("from step", usize::MAX) };
            (flow.name, flow.url) = (format!("{}, {which} {}", flow.name, first + 1), None);
            flow.steps = flow.steps.into_iter().skip(first).take(most).collect();
        }
        Ok(flow)
    }
}

impl Panel {
    /// If the flow cannot start, opens its editor, which shows why.
    pub(super) fn run_flow(
        &self,
        state: &mut State,
        viewer: u32,
        id: u32,
        part: FlowPart,
        vars: BTreeMap<String, String>,
    ) -> Refusal {
        let started = self.start_flow(state, viewer, id, part, vars);
        if started.is_err() && state.desk.flow != Some(id) {
            state.edit(Some(id));
        }
        started
    }

    fn start_flow(
        &self,
        state: &mut State,
        viewer: u32,
        id: u32,
        part: FlowPart,
        mut vars: BTreeMap<String, String>,
    ) -> Refusal {
        let flow = state.part_of(id, part)?;
        let mut options = state.settings.options();
        for name in needs(&flow, &state.flow_setting()) {
            let value = vars.remove(&name).filter(|value| !value.is_empty());
            let value = value.ok_or(format!("this needs a value for {name}"))?;
            // Pass a card as a variable: a run redacts it anyway, and then allows it in a payment provider's frame.
            let is_card = Private::in_variable(&name, &value).is_some_and(|kind| kind != Private::Password);
            match is_secret(&name) && !is_card {
                true => options.secrets.push(Secret { name, value, host: None }),
                false => _ = options.vars.insert(name, value),
            }
        }
        self.start(state, viewer, Job::Flow { flow }, options, Origin { flow: Some(id), ..Origin::default() })
    }

    pub(super) fn show_target(&self, state: &mut State, viewer: u32) -> Refusal {
        state.must_be_idle()?;
        let tab = state.front_tab(viewer, composer::TabNeed::Open)?.id;
        let flow = state.part_of(state.desk.flow.unwrap_or_default(), FlowPart::Step)?;
        let (target, wanted) = flow.steps.first().and_then(target_of).ok_or("this step has no target")?;
        let mut action = Action::Hover(target).map_text(&|text| fill(text, &|name| flow.vars.get(name).cloned()));
        let Some(target) = action.parts_mut().0.pop().cloned() else { return Ok(()) };
        let line = state.library.caret;
        self.spawn(async move |panel| {
            let found = async {
                let ports = panel.browser.hold(tab).await?;
                let run = Run::new(ports, Options::default(), Control::default(), Rc::new(drop));
                let found = sight(&run, &target, wanted).await;
                run.ports.tab.release().await;
                found.map_err(|fault| fault.to_string())?.map_err(|obstacle| obstacle.reason)
            };
            let remark = match found.await {
                Ok(element) => {
                    panel.browser.outline(tab, element.rect);
                    match &element.reach {
                        Reach::Covered { by } => {
                            Remark::new(Tone::Warn, format!("Found {}, covered by {by}.", element.label()))
                        }
                        _ => Remark::new(Tone::Good, format!("Found {}.", element.label())),
                    }
                }
                Err(reason) => Remark::new(Tone::Bad, sentence(&reason)),
            };
            panel.change(|state| {
                state.library.sighting = Some(remark).filter(|_| state.library.caret == line);
                Ok(())
            });
        });
        Ok(())
    }
}

/// Finds the element that a run would choose, scrolls it into view (by the hit test) and finds its new position.
async fn sight(run: &Run, target: &Target, wanted: Use) -> Result<Result<Element, Obstacle>, Fault> {
    if let Ok(element) = run.find(target, wanted).await? {
        run.ports.tab.hit_test(&element.id).await?;
    }
    run.find(target, wanted).await
}
