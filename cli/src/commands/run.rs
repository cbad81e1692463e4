//! `surefoot run`: replays flow files.

use surefoot::flow::{Problem, SourceLocation};
use surefoot::run::{Job, Options};

use super::{heal, perform, setting};
use crate::args::Run;
use crate::failure::Failure;
use crate::settings::{environment, needs_model};
use crate::suite::{Task, files, uploads};

pub async fn run(args: Run) -> Result<u8, Failure> {
    let settings = args.settings.with_file()?;
    let options = Options { heal: args.heal, ..settings.options(&environment)? };
    if args.heal && options.model.is_none() {
        return Err(needs_model("--heal"));
    }
    let base_url = settings.base_url(args.base_url)?;
    let jobs = args.jobs.or(settings.jobs).map_or(settings.remote.len().max(1), Into::into);
    if jobs > 1 && settings.profile.is_some() {
        return Err(Failure::Usage("a --profile serves one browser at a time, so it needs --jobs 1".into()));
    }
    let (mut tasks, mut problems) = (vec![], vec![]);
    for file in files::find(&args.flows)? {
        match task(file, &options, base_url.as_deref()) {
            Ok(task) => tasks.push(task),
            Err(more) => problems.extend(more),
        }
    }
    if !problems.is_empty() {
        return Err(files::refusal(&problems));
    }
    let tasks = match args.shard {
        Some(shard) => shard.of(tasks),
        None => tasks,
    };
    args.outputs.claim(None)?;
    perform(tasks, jobs, &settings, &args.outputs, |results, progress| heal::tell(results, args.apply, progress)).await
}

pub fn task(file: String, options: &Options, base_url: Option<&str>) -> Result<Task, Vec<Problem>> {
    let mut flow = files::load(&file, &setting(options))?;
    flow.vars.extend(options.vars.clone());
    let unmoved = |message| vec![Problem { place: SourceLocation { file: file.clone(), line: 1, column: 1 }, message }];
    base_url.map(|base| flow.rebase(base)).transpose().map_err(unmoved)?;
    let options = Options { files: uploads::of_flow(&flow)?, ..options.clone() };
    let job = Job::Flow { flow };
    Ok(Task { file: Some(file), title: job.shown_title(&options), job, options })
}
