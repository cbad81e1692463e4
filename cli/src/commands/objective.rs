//! `surefoot do`.

use std::path::Path;

use surefoot::flow::{self, Flow};
use surefoot::guard::Vault;
use surefoot::run::{Job, RunStatus};

use super::{perform, setting};
use crate::args::Do;
use crate::failure::Failure;
use crate::output::progress::Progress;
use crate::output::results::Results;
use crate::output::{reserve, write};
use crate::settings::{address, environment, needs_model};
use crate::suite::{Task, files, uploads};

pub async fn pursue(args: Do) -> Result<u8, Failure> {
    let settings = args.settings.with_file()?;
    let mut options = settings.options(&environment)?;
    let (text, url) = (args.objective.trim().to_owned(), Some(address("--url", &args.url)?));
    if text.is_empty() {
        return Err(Failure::Usage("the objective is empty. Say what to achieve".into()));
    }
    let job = match flow::from_lines(&text, &setting(&options)) {
        Some(steps) => {
            let flow = Flow { url, vars: options.vars.clone(), ..steps.map_err(|problems| files::refusal(&problems))? };
            options.files = uploads::of_flow(&flow).map_err(|problems| files::refusal(&problems))?;
            Job::Flow { flow }
        }
        None if options.model.is_none() => return Err(needs_model("an objective in your own words")),
        None => {
            options.files = uploads::of_objective(&text, &options.vars).map_err(Failure::Usage)?;
            Job::Objective { text: text.clone(), url, earlier: vec![] }
        }
    };
    options.keep = args.save.is_some();
    args.save.as_deref().map(reserve).transpose()?;
    let title = Vault::new(&options.secrets).conceal(job.title());
    let keep =
        |results: &Results, progress: &Progress| args.save.iter().try_for_each(|path| save(path, results, progress));
    perform(vec![Task { file: None, title, job, options }], 1, &settings, &args.outputs, keep).await
}

/// Half a flow would pass on replay without reaching the objective, and could replace a whole one.
fn save(path: &Path, results: &Results, progress: &Progress) -> Result<(), Failure> {
    match (results.status, results.runs.first().and_then(|run| run.record.flow.as_ref())) {
        (RunStatus::Passed, Some(flow)) => {
            write(path, flow)?;
            progress.note(&format!("Saved. Replay it with: surefoot run {}", path.display()));
        }
        (RunStatus::Passed, None) => progress.note("Not saved: the run took no step that could be kept."),
        _ => progress.note("Not saved: the run did not pass."),
    }
    Ok(())
}
