//! `surefoot run`: replays flow files.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use surefoot::run::Job;
use surefoot::step::Options;

use super::execute::run_tasks;
use super::heal;
use crate::failure::Failure;
use crate::output::result_files::OutputArgs;
use crate::output::rows;
use crate::settings::{Settings, environment, needs_model};
use crate::suite::files::{self, Shard};
use crate::suite::task::Task;

pub const EXAMPLES: &str = "\
Examples:
  surefoot run login.yaml --var user=ada --secret PASSWORD --headed
  surefoot run flows/ --jobs 4 --junit junit.xml --report report/
  surefoot run flows/ --shard 1/3 --remote http://grid:4444 --jobs 8 --report shard-1/
  surefoot run login.yaml --heal --apply";

#[derive(clap::Args)]
pub struct RunArgs {
    /// Flow files, or folders to search for them
    #[arg(required = true, value_name = "FLOW_OR_FOLDER")]
    pub flows: Vec<PathBuf>,
    /// Run against this site instead of each flow's own
    #[arg(long, env = "SUREFOOT_BASE_URL", hide_env_values = true, value_name = "URL")]
    pub base_url: Option<String>,
    /// How many browsers to run at once [default: 1, or one for each --remote]
    #[arg(long, short, env = "SUREFOOT_JOBS", value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Run only the Ith of N parts of the flows
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Have the model find targets that are lost, and print the change to the flow
    #[arg(long)]
    pub heal: bool,
    /// Write that change into the flow's file, if the flow then passed
    #[arg(long, requires = "heal")]
    pub apply: bool,
    /// Write the rows that are collected to this .csv or .json file
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub outputs: OutputArgs,
    #[command(flatten)]
    pub settings: Settings,
}

pub async fn run(args: RunArgs) -> Result<u8, Failure> {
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
        match Task::from_file(file, &options, base_url.as_deref()) {
            Ok(task) => tasks.push(task),
            Err(more) => problems.extend(more),
        }
    }
    if !problems.is_empty() {
        return Err(files::usage_error(&problems));
    }
    let tasks = match args.shard {
        Some(shard) => shard.of(tasks),
        None => tasks,
    };
    match &tasks[..] {
        _ if args.out.is_none() => {}
        [Task { job: Job::Flow { flow }, .. }] => rows::check_collects(flow)?,
        _ => return Err(Failure::Usage("--out takes the rows of one flow. Run each with a file of its own".into())),
    }
    args.outputs.check_writable(None, args.out.as_deref())?;
    run_tasks(tasks, jobs, &settings, &args.outputs, |results, progress| {
        let written = args.out.iter().try_for_each(|path| rows::save(path, results, progress));
        heal::show_changes(results, args.apply, progress).and(written)
    })
    .await
}
