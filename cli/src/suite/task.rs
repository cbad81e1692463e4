//! A run that is waiting to start: a task, which is a flow or an objective, and perhaps a row of data for it.

use std::rc::Rc;

use surefoot::flow::data::Row;
use surefoot::flow::{self, Flow, FlowInputs, Problem, SourceLocation};
use surefoot::log::{Record, RunResult};
use surefoot::page::Emulation;
use surefoot::run::Job;
use surefoot::step::Options;

use super::ledger::LedgerFile;
use super::{files, uploads};

pub struct Task {
    pub file: Option<String>,
    pub title: String,
    pub job: Job,
    pub options: Options,
    /// The flow's rows of data. With none, it runs once.
    pub rows: Vec<Row>,
}

/// What the command line changes in each flow.
#[derive(Clone, Default)]
pub struct Overrides {
    pub base_url: Option<String>,
    pub emulation: Emulation,
    pub data: Option<String>,
}

#[derive(Clone)]
pub struct Run {
    pub task: Rc<Task>,
    /// An index into the task's rows.
    pub row: Option<usize>,
    pub ledger: Option<Rc<LedgerFile>>,
}

impl From<Task> for Run {
    fn from(task: Task) -> Self {
        Run { task: Rc::new(task), row: None, ledger: None }
    }
}

impl Run {
    pub fn row(&self) -> Option<&Row> {
        self.task.rows.get(self.row?)
    }

    pub fn result(&self, record: Record) -> RunResult {
        RunResult { file: self.task.file.clone(), row: self.row().map(|row| row.number), record }
    }

    pub fn empty_record(&self) -> Record {
        Record { title: self.task.title.clone(), ..Record::default() }
    }

    /// The task's options with the row's values, and the files that those name.
    pub fn options(&self) -> Result<Options, String> {
        let mut options = self.task.options.clone();
        if let Some((row, flow)) = self.row().zip(self.flow_for_files()) {
            options.vars.extend(row.values.iter().cloned());
            options.files = uploads::of_flow(&flow).map_err(|problems| problems[0].to_string())?;
        }
        Ok(options)
    }

    /// The flow with the row's values among its variables, since those may be in the names of files.
    pub fn flow_for_files(&self) -> Option<Flow> {
        self.task.flow().map(|flow| with_row(flow, self.row()))
    }
}

fn with_row(flow: &Flow, row: Option<&Row>) -> Flow {
    let mut flow = flow.clone();
    flow.vars.extend(row.iter().flat_map(|row| row.values.iter().cloned()));
    flow
}

impl Task {
    pub fn flow(&self) -> Option<&Flow> {
        if let Job::Flow { flow } = &self.job { Some(flow) } else { None }
    }

    /// Checks all that the flow needs, and reads its data and the files that it names.
    pub fn new(mut flow: Flow, options: &Options, overrides: &Overrides) -> Result<Task, Vec<Problem>> {
        let file = flow.file.clone();
        let as_problem =
            |message| vec![Problem { place: SourceLocation { file: file.clone(), line: 1, column: 1 }, message }];
        flow.data = overrides.data.clone().or(flow.data);
        let (needed, optional) = flow.columns(&run_context(options).given);
        let read = |path: &String| flow::data::rows(path, &files::read_data(path)?, &needed, &optional);
        let rows = flow.data.as_ref().map(read).transpose().map_err(as_problem)?.unwrap_or_default();
        let adjust = |flow: &mut Flow| {
            flow.vars.extend(options.vars.clone());
            flow.emulation = overrides.emulation.clone().or(flow.emulation.clone());
        };
        adjust(&mut flow);
        flow.setup.as_deref_mut().map(adjust);
        overrides.base_url.as_ref().map(|base| flow.rebase(base)).transpose().map_err(as_problem)?;
        let options = Options { files: uploads::of_flow(&with_row(&flow, rows.first()))?, ..options.clone() };
        if flow.uploads().iter().any(|upload| upload.path.contains("{{")) {
            rows.iter().try_for_each(|row| uploads::of_flow(&with_row(&flow, Some(row))).map(drop))?;
        }
        let job = Job::Flow { flow };
        Ok(Task { file: Some(file), title: job.shown_title(&options), job, options, rows })
    }
}

pub fn load_flow(file: &str, options: &Options, overrides: &Overrides) -> Result<Flow, Vec<Problem>> {
    flow::load(file, &files::read, &FlowInputs { has_data: overrides.data.is_some(), ..run_context(options) })
}

/// Tells the flow checker which model, variables and secrets a run with these options has.
pub fn run_context(options: &Options) -> FlowInputs {
    let given = options.vars.keys().chain(options.secrets.iter().map(|secret| &secret.name)).cloned().collect();
    FlowInputs { has_model: options.model.is_some(), given, ..Default::default() }
}
