//! The flow library. It works like one folder of named files, so flows can include each other. Every edit is stored.

use base64::Engine;
use serde::{Deserialize, Serialize};

use super::composer::PageAccess;
use super::flow_file::{FlowFile, ledger_key};
use super::removals::Removed;
use super::text::{file_stem, last_name};
use super::{CommandResult, FlowSummary, Panel, PanelState, PanelUpdate, Screen, Severity, StatusMessage};
use crate::flow::{self, Flow};
use crate::language::Action;
use crate::log::RunStatus;
use crate::log::trial::offered_checks;
use crate::page::UserFile;
use crate::page::words::count;

pub(super) const INDEX_KEY: &str = "flows";
const MAX_FLOWS: usize = 200;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct FlowLibrary {
    last_id: u32,
    pub flows: Vec<FlowFile>,
    #[serde(skip)]
    pub caret: u32,
    #[serde(skip)]
    pub target_result: Option<StatusMessage>,
}

fn key(id: u32) -> String {
    format!("{INDEX_KEY}/{id}")
}

impl FlowLibrary {
    pub fn get(&self, id: u32) -> Option<&FlowFile> {
        self.flows.iter().find(|flow| flow.id == id)
    }

    /// There are no folders here, so `shared/login.yaml` is the library's `login.yaml`.
    pub fn by_path(&self, path: &str) -> Option<&FlowFile> {
        self.flows.iter().find(|flow| flow.file == last_name(path))
    }

    /// Call this after any change that a flow may depend on.
    pub fn invalidate_checks(&mut self) {
        self.flows.iter_mut().for_each(|flow| flow.checked.fresh = false);
    }

    pub fn require_room(&self) -> CommandResult {
        match self.flows.len() < MAX_FLOWS {
            true => Ok(()),
            false => Err(format!("the library holds {MAX_FLOWS} flows, which is its limit. Export and delete some")),
        }
    }

    fn unused_name(&self, file: &str) -> String {
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, "yaml"));
        let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
        [format!("{stem}.{extension}")]
            .into_iter()
            .chain(numbered)
            .find(|name| self.by_path(name).is_none())
            .unwrap_or_default()
    }
}

impl PanelState {
    pub(super) fn open_editor(&mut self, id: Option<u32>) {
        (self.ui.screen, self.ui.flow) = (Screen::Flows, id);
        self.library.move_caret(0);
    }

    pub(super) fn open_flow(&self) -> Option<&FlowFile> {
        self.library.get(self.ui.flow?)
    }

    pub(super) fn library_view(&self) -> Vec<FlowSummary> {
        let summary = |FlowFile { id, file, checked, .. }: &FlowFile| {
            let (name, tone, about) = match &checked.flow {
                Some(flow) => (&flow.name, Severity::Plain, count(flow.steps().len() as u64, "step")),
                None => (file, Severity::Bad, count(checked.problems.len() as u64, "problem")),
            };
            FlowSummary { id: *id, name: name.clone(), about: StatusMessage::new(tone, format!("{about} · {file}")) }
        };
        self.library.flows.iter().rev().map(summary).collect()
    }

    /// The change to each library file that the shown run healed, with the file's id.
    fn healings(&self) -> Vec<(u32, flow::Healing)> {
        let Some(current_run) = self.current_run.as_ref().filter(|current_run| current_run.origin.flow.is_some())
        else {
            return vec![];
        };
        let mut checks = offered_checks(&current_run.record.proved);
        checks
            .retain(|(place, check)| self.library.by_path(&place.file).is_some_and(|file| !file.text.contains(check)));
        if !checks.is_empty() {
            let paths: std::collections::BTreeSet<_> = checks.iter().map(|(place, _)| &place.file).collect();
            let add = |path: &String| {
                let file = self.library.by_path(path)?;
                Some((file.id, flow::add_checks(path, file.text.as_bytes(), &checks).ok()?))
            };
            return paths.into_iter().filter_map(add).collect();
        }
        let heal = |path: &String| {
            let file = self.library.by_path(path)?;
            let healing = flow::heal(path, file.text.as_bytes(), &current_run.record.healed_steps()).ok()?;
            (healing.text != file.text).then_some((file.id, healing))
        };
        // Only if the run passed, because a wrongly healed target may not fail until a later step.
        let passed = current_run.record.ending.iter().filter(|ending| ending.status == RunStatus::Passed);
        passed.flat_map(|_| current_run.record.healed_files()).filter_map(|path| heal(&path)).collect()
    }

    pub(super) fn healing(&self) -> Option<String> {
        self.healings().into_iter().map(|(_, healing)| healing.diff).reduce(|all, diff| all + &diff)
    }
}

impl Panel {
    pub(super) async fn read_library(&self) -> FlowLibrary {
        let mut library: FlowLibrary = self.read(INDEX_KEY).await;
        for flow in &mut library.flows {
            flow.text = self.read(&key(flow.id)).await;
            flow.ledger = self.read(&ledger_key(flow.id)).await;
        }
        library
    }

    /// Adds a flow, under another name if that one is taken, and opens it.
    pub(super) fn add_flow(&self, state: &mut PanelState, file: &str, text: String) -> CommandResult {
        state.library.require_room()?;
        state.library.last_id += 1;
        self.insert_flow(state, FlowFile { id: state.library.last_id, file: file.into(), text, ..FlowFile::default() });
        Ok(())
    }

    pub(super) fn insert_flow(&self, state: &mut PanelState, flow: FlowFile) {
        let (library, id, text) = (&mut state.library, flow.id, flow.text.clone());
        if flow.ledger.entries().next().is_some() {
            self.save(&ledger_key(id), &flow.ledger);
        }
        let (place, file) =
            (library.flows.partition_point(|flow| flow.id < id), library.unused_name(last_name(&flow.file)));
        library.flows.insert(place, FlowFile { file, ..flow });
        self.set_flow_text(state, id, text);
        self.save(INDEX_KEY, &state.library);
        state.open_editor(Some(id));
    }

    fn set_flow_text(&self, state: &mut PanelState, id: u32, text: String) {
        self.save(&key(id), &text);
        if let Some(flow) = state.library.flows.iter_mut().find(|flow| flow.id == id) {
            flow.text = text;
        }
        state.library.target_result = None;
        state.library.invalidate_checks();
    }

    pub(super) fn new_flow(&self, state: &mut PanelState, viewer: u32) -> CommandResult {
        let url = state.active_tab(viewer, PageAccess::Full).map(|tab| tab.url).ok();
        let first = if url.is_some() { Action::Reload } else { Action::GoTo("https://example.com".into()) };
        let step = flow::FlowStep {
            action: Some(first.to_string()),
            expect: vec!["state is ready".into()],
            ..Default::default()
        };
        let flow = Flow { name: "New flow".into(), url, ..Default::default() }.with_steps([step]);
        self.add_flow(state, "new-flow.yaml", flow::write(&flow))
    }

    pub(super) fn save_run(&self, state: &mut PanelState) -> CommandResult {
        let record = &state.current_run.as_ref().ok_or("there is no run to save")?.record;
        let text = record.flow.clone().ok_or("this run has no verified steps to save")?;
        // Use the flow's name and not the run's title, because passwords have been removed from it.
        let name = text.lines().find_map(|line| line.strip_prefix("name:")).unwrap_or_default();
        let warning = match record.ending.as_ref().map(|ending| ending.status) {
            Some(RunStatus::Passed) => None,
            Some(RunStatus::Failed) => Some("The run failed, and the flow includes what failed."),
            _ => Some("The run was cut short, so the flow has only the steps that passed before that."),
        };
        self.add_flow(state, &format!("{}.yaml", file_stem(name)), text)?;
        state.notice = warning.map(|text| StatusMessage::new(Severity::Warn, text));
        Ok(())
    }

    pub(super) fn import_flow(
        &self,
        state: &mut PanelState,
        UserFile { name, base64, .. }: &UserFile,
    ) -> CommandResult {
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
            state.notice =
                Some(StatusMessage::new(Severity::Warn, format!("Imported, except for:\n{}", left_out.join("\n"))));
        }
        Ok(())
    }

    pub(super) fn write_flow(&self, state: &mut PanelState, text: String) -> CommandResult {
        let id = state.open_flow().ok_or("that flow has been closed or deleted in another panel")?.id;
        self.set_flow_text(state, id, text);
        Ok(())
    }

    pub(super) fn rename_flow(&self, state: &mut PanelState, file: &str) -> CommandResult {
        let Some(id) = state.ui.flow else { return Ok(()) };
        let file = match file.trim() {
            name if name.is_empty() || name.len() > 100 || name.contains(['/', '\\', ':']) => {
                return Err("a file name has 1 to 100 characters, and no slash or colon".into());
            }
            name if name.ends_with(".yaml") || name.ends_with(".yml") => name.to_owned(),
            name => format!("{name}.yaml"),
        };
        if state.library.by_path(&file).is_some_and(|other| other.id != id) {
            return Err(format!("another flow is already called {file}"));
        }
        state.library.flows.iter_mut().filter(|flow| flow.id == id).for_each(|flow| flow.file.clone_from(&file));
        state.library.invalidate_checks();
        self.save(INDEX_KEY, &state.library);
        Ok(())
    }

    pub(super) fn export_flow(&self, state: &PanelState, viewer: u32) {
        if let Some(FlowFile { file, text, .. }) = state.open_flow() {
            let (name, text) = (file.clone(), text.clone());
            self.host.send(viewer, &PanelUpdate::Download { name, media_type: "application/yaml".into(), text });
        }
    }

    pub(super) fn delete_flow(&self, state: &mut PanelState) {
        let Some(id) = state.ui.flow.take() else { return };
        if let Some(index) = state.library.flows.iter().position(|flow| flow.id == id) {
            let flow = state.library.flows.remove(index);
            state.removals.add(format!("Deleted {}.", flow.file), Removed::Flow(Box::new(flow)));
        }
        state.library.invalidate_checks();
        self.save(INDEX_KEY, &state.library);
        self.delete(&key(id));
        self.delete(&ledger_key(id));
    }

    pub(super) fn apply_healing(&self, state: &mut PanelState) -> CommandResult {
        let healings = state.healings();
        let first = healings.first().ok_or("the flow has changed since this run; run it again")?.0;
        for (id, healing) in healings {
            self.set_flow_text(state, id, healing.text);
        }
        state.open_editor(Some(first));
        Ok(())
    }
}
