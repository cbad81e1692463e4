//! A run that is waiting to start, and making one from a flow file.

use surefoot::flow::{self, FlowInputs, Problem, SourceLocation};
use surefoot::log::Record;
use surefoot::run::Job;
use surefoot::step::Options;

use super::{files, uploads};
use crate::output::results::RunResult;

pub struct Task {
    pub file: Option<String>,
    pub title: String,
    pub job: Job,
    pub options: Options,
}

impl Task {
    pub fn empty_result(&self) -> RunResult {
        RunResult { file: self.file.clone(), record: Record { title: self.title.clone(), ..Record::default() } }
    }

    /// Loads and checks the flow, and reads the files that it uploads.
    pub fn from_file(file: String, options: &Options, base_url: Option<&str>) -> Result<Task, Vec<Problem>> {
        let mut flow = flow::load(&file, &files::read, &run_context(options))?;
        flow.vars.extend(options.vars.clone());
        let as_problem =
            |message| vec![Problem { place: SourceLocation { file: file.clone(), line: 1, column: 1 }, message }];
        base_url.map(|base| flow.rebase(base)).transpose().map_err(as_problem)?;
        let options = Options { files: uploads::of_flow(&flow)?, ..options.clone() };
        let job = Job::Flow { flow };
        Ok(Task { file: Some(file), title: job.shown_title(&options), job, options })
    }
}

/// Tells the flow checker which model, variables and secrets a run with these options has.
pub fn run_context(options: &Options) -> FlowInputs {
    let given = options.vars.keys().chain(options.secrets.iter().map(|secret| &secret.name)).cloned().collect();
    FlowInputs { has_model: options.model.is_some(), given, ..Default::default() }
}
