//! The flow library. It works like one folder of named files, so flows can include each other. Every edit is stored.

use base64::Engine;
use serde::{Deserialize, Serialize};

use super::composer::TabNeed;
use super::removals::Removed;
use super::text::{file_stem, last_name};
use super::{FlowSummary, Panel, PanelUpdate, Refusal, Remark, Screen, State, Tone};
use crate::flow::{self, Flow, Problem};
use crate::language::Action;
use crate::log::RunStatus;
use crate::page::UserFile;
use crate::page::words::count;

const INDEX: &str = "flows";
const MAX_FLOWS: usize = 200;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Library {
    last_id: u32,
    pub flows: Vec<FlowFile>,
    #[serde(skip)]
    pub caret: u32,
    #[serde(skip)]
    pub sighting: Option<Remark>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FlowFile {
    pub id: u32,
    pub file: String,
    /// Stored under its own key, so that a keystroke rewrites only one flow.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub checked: Checked,
}

/// The cached result of loading a flow. It is refreshed only just before the flow is shown or run.
#[derive(Default)]
pub(super) struct Checked {
    pub fresh: bool,
    pub flow: Option<Flow>,
    pub problems: Vec<Problem>,
    pub needs: Vec<String>,
}

fn key(id: u32) -> String {
    format!("{INDEX}/{id}")
}

impl Library {
    pub fn get(&self, id: u32) -> Option<&FlowFile> {
        self.flows.iter().find(|flow| flow.id == id)
    }

    /// There are no folders here, so `shared/login.yaml` is the library's `login.yaml`.
    pub fn at(&self, path: &str) -> Option<&FlowFile> {
        self.flows.iter().find(|flow| flow.file == last_name(path))
    }

    /// Call this after any change that a flow may depend on.
    pub fn doubt(&mut self) {
        self.flows.iter_mut().for_each(|flow| flow.checked.fresh = false);
    }

    pub fn must_have_room(&self) -> Refusal {
        match self.flows.len() < MAX_FLOWS {
            true => Ok(()),
            false => Err(format!("the library holds {MAX_FLOWS} flows, which is its limit. Export and delete some")),
        }
    }

    fn unused(&self, file: &str) -> String {
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, "yaml"));
        let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
        [format!("{stem}.{extension}")]
            .into_iter()
            .chain(numbered)
            .find(|name| self.at(name).is_none())
            .unwrap_or_default()
    }
}

impl State {
    pub(super) fn edit(&mut self, id: Option<u32>) {
        (self.desk.screen, self.desk.flow) = (Screen::Flows, id);
        self.library.move_caret(0);
    }

    pub(super) fn edited(&self) -> Option<&FlowFile> {
        self.library.get(self.desk.flow?)
    }

    pub(super) fn library_view(&self) -> Vec<FlowSummary> {
        let summary = |FlowFile { id, file, checked, .. }: &FlowFile| {
            let (name, tone, about) = match &checked.flow {
                Some(flow) => (&flow.name, Tone::Plain, count(flow.steps.len() as u64, "step")),
                None => (file, Tone::Bad, count(checked.problems.len() as u64, "problem")),
            };
            FlowSummary { id: *id, name: name.clone(), about: Remark::new(tone, format!("{about} · {file}")) }
        };
        self.library.flows.iter().rev().map(summary).collect()
    }

    /// The change to each library file that the shown run healed, with the file's id.
    fn healings(&self) -> Vec<(u32, flow::Healing)> {
        let Some(shown) = self.shown.as_ref().filter(|shown| shown.origin.flow.is_some()) else { return vec![] };
        let heal = |path: &String| {
            let file = self.library.at(path)?;
            let healing = flow::heal(path, file.text.as_bytes(), &shown.record).ok()?;
            (healing.text != file.text).then_some((file.id, healing))
        };
        // Only if the run passed, because a wrongly healed target may not fail until a later step.
        let passed = shown.record.ending.iter().filter(|ending| ending.status == RunStatus::Passed);
        passed.flat_map(|_| flow::healed_files(&shown.record)).filter_map(|path| heal(&path)).collect()
    }

    pub(super) fn healing(&self) -> Option<String> {
        self.healings().into_iter().map(|(_, healing)| healing.diff).reduce(|all, diff| all + &diff)
    }
}

impl Panel {
    pub(super) async fn read_library(&self) -> Library {
        let mut library: Library = self.read(INDEX).await;
        for flow in &mut library.flows {
            flow.text = self.read(&key(flow.id)).await;
        }
        library
    }

    /// Adds a flow, under another name if that one is taken, and opens it.
    pub(super) fn add_flow(&self, state: &mut State, file: &str, text: String) -> Refusal {
        state.library.must_have_room()?;
        state.library.last_id += 1;
        self.put_flow(state, state.library.last_id, file, text);
        Ok(())
    }

    pub(super) fn put_flow(&self, state: &mut State, id: u32, file: &str, text: String) {
        let library = &mut state.library;
        let (place, file) = (library.flows.partition_point(|flow| flow.id < id), library.unused(last_name(file)));
        library.flows.insert(place, FlowFile { id, file, ..FlowFile::default() });
        self.rewrite(state, id, text);
        self.keep(INDEX, &state.library);
        state.edit(Some(id));
    }

    fn rewrite(&self, state: &mut State, id: u32, text: String) {
        self.keep(&key(id), &text);
        if let Some(flow) = state.library.flows.iter_mut().find(|flow| flow.id == id) {
            flow.text = text;
        }
        state.library.sighting = None;
        state.library.doubt();
    }

    pub(super) fn new_flow(&self, state: &mut State, viewer: u32) -> Refusal {
        let url = state.front_tab(viewer, TabNeed::Open).map(|tab| tab.url).ok();
        let first = if url.is_some() { Action::Reload } else { Action::GoTo("https://example.com".into()) };
        let step = flow::FlowStep {
            action: Some(first.to_string()),
            expect: vec!["state is ready".into()],
            ..Default::default()
        };
        let flow = Flow { name: "New flow".into(), url, steps: vec![step], ..Default::default() };
        self.add_flow(state, "new-flow.yaml", flow::write(&flow))
    }

    pub(super) fn save_run(&self, state: &mut State) -> Refusal {
        let record = &state.shown.as_ref().ok_or("there is no run to save")?.record;
        let text = record.flow.clone().ok_or("this run has no verified steps to save")?;
        // Use the flow's name and not the run's title, because passwords have been removed from it.
        let name = text.lines().find_map(|line| line.strip_prefix("name:")).unwrap_or_default();
        let warning = match record.ending.as_ref().map(|ending| ending.status) {
            Some(RunStatus::Passed) => None,
            Some(RunStatus::Failed) => Some("The run failed, and the flow includes what failed."),
            _ => Some("The run was cut short, so the flow has only the steps that passed before that."),
        };
        self.add_flow(state, &format!("{}.yaml", file_stem(name)), text)?;
        state.notice = warning.map(|text| Remark::new(Tone::Warn, text));
        Ok(())
    }

    pub(super) fn import_flow(&self, state: &mut State, UserFile { name, base64, .. }: &UserFile) -> Refusal {
        let refuse = |why: String| format!("{name:?} was not imported: {why}");
        let bytes = base64::prelude::BASE64_STANDARD.decode(base64).map_err(|error| refuse(error.to_string()))?;
        if !name.ends_with(".json") && !name.ends_with(".side") {
            if bytes.len() > flow::MAX_BYTES {
                return Err(refuse(format!("a flow may have {} at most", count(flow::MAX_BYTES as u64, "byte"))));
            }
            let text =
                flow::decode(&bytes).map_err(|line| refuse(format!("line {line} is not UTF-8 or UTF-16 text")))?;
            return self.add_flow(state, name, text.replace("\r\n", "\n"));
        }
        let mut left_out = vec![];
        for imported in flow::import(name, &bytes).map_err(refuse)? {
            left_out.extend(imported.left_out);
            self.add_flow(state, &imported.file_name, imported.text)?;
        }
        if !left_out.is_empty() {
            state.notice = Some(Remark::new(Tone::Warn, format!("Imported, except for:\n{}", left_out.join("\n"))));
        }
        Ok(())
    }

    pub(super) fn write_flow(&self, state: &mut State, text: String) -> Refusal {
        let id = state.edited().ok_or("that flow has been closed or deleted in another panel")?.id;
        self.rewrite(state, id, text);
        Ok(())
    }

    pub(super) fn rename_flow(&self, state: &mut State, file: &str) -> Refusal {
        let Some(id) = state.desk.flow else { return Ok(()) };
        let file = match file.trim() {
            name if name.is_empty() || name.len() > 100 || name.contains(['/', '\\', ':']) => {
                return Err("a file name has 1 to 100 characters, and no slash or colon".into());
            }
            name if name.ends_with(".yaml") || name.ends_with(".yml") => name.to_owned(),
            name => format!("{name}.yaml"),
        };
        if state.library.at(&file).is_some_and(|other| other.id != id) {
            return Err(format!("another flow is already called {file}"));
        }
        state.library.flows.iter_mut().filter(|flow| flow.id == id).for_each(|flow| flow.file.clone_from(&file));
        state.library.doubt();
        self.keep(INDEX, &state.library);
        Ok(())
    }

    pub(super) fn export_flow(&self, state: &State, viewer: u32) {
        if let Some(FlowFile { file, text, .. }) = state.edited() {
            let (name, text) = (file.clone(), text.clone());
            self.browser.send(viewer, &PanelUpdate::Download { name, media_type: "application/yaml".into(), text });
        }
    }

    pub(super) fn delete_flow(&self, state: &mut State) {
        let Some(id) = state.desk.flow.take() else { return };
        if let Some(index) = state.library.flows.iter().position(|flow| flow.id == id) {
            let FlowFile { file, text, .. } = state.library.flows.remove(index);
            state.removals.add(format!("Deleted {file}."), Removed::Flow { id, file, text });
        }
        state.library.doubt();
        self.keep(INDEX, &state.library);
        self.discard(&key(id));
    }

    pub(super) fn apply_healing(&self, state: &mut State) -> Refusal {
        let healings = state.healings();
        let first = healings.first().ok_or("the flow has changed since this run; run it again")?.0;
        for (id, healing) in healings {
            self.rewrite(state, id, healing.text);
        }
        state.edit(Some(first));
        Ok(())
    }
}
