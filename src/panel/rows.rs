//! Runs a flow once for each row of an attached CSV file. It always goes on where it left off, so no row is entered twice.

use std::collections::VecDeque;

use base64::Engine;

use super::flow_file::{FlowFile, ledger_key};
use super::library::INDEX_KEY;
use super::text::{as_sentence, file_stem, last_name};
use super::timeline::RunOrigin;
use super::{CommandResult, Panel, PanelState, PanelUpdate, RowsView, Severity, StatusMessage};
use crate::flow::Flow;
use crate::flow::data::{self, Row};
use crate::log::ledger::{Ledger, RowEntry, RowState};
use crate::log::{Ending, RunStatus, TableFormat};
use crate::page::UserFile;
use crate::page::words::count;
use crate::ports::TabSettings;
use crate::run::Job;
use crate::step::Options;

/// So many failures in a row mean that the flow or the site is broken, and not the data.
const MOST_FAILURES: u32 = 5;

/// The rows that are being run.
pub(super) struct Series {
    pub id: u32,
    pub flow: Flow,
    options: Options,
    tab: TabSettings,
    /// The first is under way.
    due: VecDeque<Row>,
    total: usize,
    failures: u32,
}

impl FlowFile {
    /// The name of its CSV file. One that was attached in the editor outranks the flow's own.
    pub fn data_name(&self, flow: Option<&Flow>) -> Option<String> {
        self.data.clone().or_else(|| Some(last_name(flow?.data.as_ref()?).to_owned()))
    }
}

impl PanelState {
    /// None if the flow has no data.
    pub(super) fn read_rows(&self, file: &FlowFile, flow: &Flow) -> Option<Result<Vec<Row>, String>> {
        let name = file.data_name(Some(flow))?;
        let Some(attached) = self.files.iter().find(|attached| attached.name == name) else {
            return Some(Err(format!("attach {name} with the Rows button")));
        };
        let mut given = self.run_context().given;
        given.extend(file.vars.keys().chain(file.secret_vars.keys()).cloned());
        let (needed, optional) = flow.columns(&given);
        let bytes = base64::prelude::BASE64_STANDARD.decode(&attached.base64).unwrap_or_default();
        Some(data::rows(&name, &bytes, &needed, &optional))
    }

    pub(super) fn data_view(&self, file: &FlowFile) -> Option<RowsView> {
        let name = file.data_name(file.checked.flow.as_ref())?;
        let view = |tone, text: String, has_results| RowsView {
            name: name.clone(),
            about: StatusMessage::new(tone, text),
            has_results,
            can_remove: file.data.is_some(),
        };
        Some(match &file.checked.rows {
            Some(Ok(rows)) => {
                let has_trouble = [RowState::Failed, RowState::Unknown]
                    .into_iter()
                    .any(|state| file.ledger.count(rows, Some(state)) > 0);
                let tone = if has_trouble { Severity::Warn } else { Severity::Plain };
                view(tone, tally(&file.ledger, rows), file.ledger.count(rows, None) < rows.len())
            }
            Some(Err(problem)) => view(Severity::Bad, as_sentence(problem), false),
            None => view(Severity::Plain, String::new(), false),
        })
    }

    /// How many rows are done and how many there are, while they are being run.
    pub(super) fn row_progress(&self) -> Option<(u32, u32)> {
        self.series.as_ref().map(|series| ((series.total - series.due.len()) as u32, series.total as u32))
    }
}

fn tally(ledger: &Ledger, rows: &[Row]) -> String {
    let states = [(RowState::Passed, "passed"), (RowState::Failed, "failed"), (RowState::Unknown, "to check")];
    let parts = states.map(|(state, word)| (ledger.count(rows, Some(state)), word));
    let parts = parts.iter().filter(|(number, _)| *number > 0).map(|(number, word)| format!(", {number} {word}"));
    count(rows.len() as u64, "row") + &parts.collect::<String>()
}

impl Panel {
    pub(super) fn attach_rows(&self, state: &mut PanelState, file: Option<UserFile>) -> CommandResult {
        state.require_idle()?;
        let name = file.as_ref().map(|file| file.name.clone());
        file.map(|file| self.attach(state, file)).transpose()?;
        let open = state.library.flows.iter_mut().find(|flow| Some(flow.id) == state.ui.flow);
        open.ok_or("that flow has been closed or deleted in another panel")?.data = name;
        state.library.invalidate_checks();
        self.save(INDEX_KEY, &state.library);
        Ok(())
    }

    pub(super) fn start_rows(
        &self,
        state: &mut PanelState,
        viewer: u32,
        id: u32,
        (flow, options): (Flow, Options),
        rows: &[Row],
    ) -> CommandResult {
        if state.series.as_ref().is_some_and(|series| series.id == id) {
            return Ok(());
        }
        state.require_idle()?;
        if self.storage.is_locked(&ledger_key(id)) {
            return Err("which rows have been entered could not be read, so none is run".into());
        }
        let is_due = |row: &&Row| state.library.get(id).is_some_and(|file| file.ledger.is_due(row));
        let due: VecDeque<Row> = rows.iter().filter(is_due).cloned().collect();
        if due.is_empty() {
            return Err("no row is left to run. Download the results, or start over to enter them all again".into());
        }
        let (options, tab, _) = self.prepare(state, viewer, &Job::Flow { flow: flow.clone() }, options)?;
        state.series = Some(Series { id, flow, options, tab, due, total: rows.len(), failures: 0 });
        self.start_next_row(state);
        Ok(())
    }

    fn start_next_row(&self, state: &mut PanelState) {
        let Some(Series { id, flow, options, tab, due, .. }) = &state.series else { return };
        let Some((row, file)) = due.front().zip(state.library.flows.iter_mut().find(|file| file.id == *id)) else {
            return state.series = None;
        };
        file.ledger.note(RowEntry::begun(row));
        self.save(&ledger_key(*id), &file.ledger);
        let mut options = options.clone();
        options.vars.extend(row.values.iter().cloned());
        // A row may name a file to upload.
        let with_values =
            Flow { vars: flow.vars.clone().into_iter().chain(options.vars.clone()).collect(), ..flow.clone() };
        options.files =
            super::composer::files_for(&Job::Flow { flow: with_values }, &state.files).unwrap_or(options.files);
        let job = Job::Flow { flow: Flow { name: format!("{}, row {}", flow.name, row.number), ..flow.clone() } };
        let (origin, tab) = (RunOrigin { flow: Some(*id), ..RunOrigin::default() }, tab.clone());
        self.launch(state, job, options, tab, origin);
    }

    /// Fails unless the row that is about to run has been stored as begun.
    pub(super) async fn wait_for_ledger(&self) -> Result<(), String> {
        let Some(id) = self.state.borrow().series.as_ref().map(|series| series.id) else { return Ok(()) };
        self.storage
            .written(&ledger_key(id))
            .await
            .map_err(|reason| format!("the row was not entered, since that could not be noted: {reason}"))
    }

    /// Notes how the row has ended. Returns whether another is to follow.
    pub(super) fn end_row(&self, state: &mut PanelState, ending: &Ending) -> bool {
        let Some(mut series) = state.series.take() else { return false };
        let Some((row, file)) =
            series.due.pop_front().zip(state.library.flows.iter_mut().find(|file| file.id == series.id))
        else {
            return false;
        };
        file.ledger.note(RowEntry::ended(&row, ending));
        self.save(&ledger_key(series.id), &file.ledger);
        series.failures = if ending.status == RunStatus::Passed { 0 } else { series.failures + 1 };
        // A set-up that is still in the flow after its run has failed, or is needed to get to the first page.
        let is_stuck = series.failures == MOST_FAILURES
            || series.failures > 0 && series.flow.setup.is_some() && series.flow.url.is_some();
        if matches!(ending.status, RunStatus::Passed | RunStatus::Failed) && !is_stuck && !series.due.is_empty() {
            state.series = Some(series);
            return true;
        }
        let rows = file.checked.rows.as_ref().and_then(|rows| rows.as_deref().ok()).unwrap_or_default();
        let tone =
            if file.ledger.count(rows, Some(RowState::Passed)) == rows.len() { Severity::Good } else { Severity::Warn };
        let rest = if series.due.is_empty() { "" } else { " Run the flow again to go on." };
        state.notice = Some(StatusMessage::new(
            tone,
            format!("{}.{rest} The results are under the flow.", tally(&file.ledger, rows)),
        ));
        false
    }

    /// The user stays on the screen that they are looking at.
    pub(super) fn go_on_with_rows(&self, state: &mut PanelState) {
        let screen = state.ui.screen;
        self.start_next_row(state);
        state.ui.screen = screen;
    }

    pub(super) fn send_row_results(&self, state: &PanelState, viewer: u32) {
        let Some(file) = state.open_flow() else { return };
        let Some(Ok(rows)) = &file.checked.rows else { return };
        let name =
            format!("{}-results.csv", file_stem(file.file.rsplit_once('.').map_or(&file.file, |(stem, _)| stem)));
        let text = file.ledger.results(rows).write(TableFormat::Csv);
        self.host.send(viewer, &PanelUpdate::Download { name, media_type: "text/csv".into(), text });
    }

    pub(super) fn restart_rows(&self, state: &mut PanelState) -> CommandResult {
        state.require_idle()?;
        if let Some(file) = state.library.flows.iter_mut().find(|file| Some(file.id) == state.ui.flow) {
            file.checked.rows.iter().flatten().flatten().for_each(|row| file.ledger.forget(row));
            self.save(&ledger_key(file.id), &file.ledger);
        }
        Ok(())
    }
}
