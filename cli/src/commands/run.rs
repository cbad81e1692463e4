//! `surefoot run`: replays flow files.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use surefoot::step::Options;

use super::execute::execute;
use super::{heal, watch};
use crate::failure::Failure;
use crate::output::result_files::OutputArgs;
use crate::output::{rows, write};
use crate::settings::{Settings, environment, needs_model};
use crate::suite::files;
use crate::suite::plan::Selection;
use crate::suite::task::{Overrides, Task};

pub const EXAMPLES: &str = "\
Examples:
  surefoot run login.yaml --var user=ada --secret PASSWORD --headed
  surefoot run flows/ --jobs 4 --junit junit.xml --report report/
  surefoot run flows/ --shard 1/3 --remote http://grid:4444 --jobs 8 --report shard-1/
  surefoot run add-customer.yaml --data customers.csv --resume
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
    /// Write the pictures that `looks like` names, where they are missing or differ
    #[arg(long)]
    pub update: bool,
    /// Run a flow again each time that it is saved
    #[arg(long, conflicts_with_all = ["resume", "apply", "update", "out", "shard"])]
    pub watch: bool,
    /// Have the model find targets that are lost, and print the change to the flow
    #[arg(long)]
    pub heal: bool,
    /// Write the change that --heal or prove has found into the flow's file
    #[arg(long)]
    pub apply: bool,
    /// Write the rows that are collected, or else the result of each row of data, to this .csv or .json file
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub outputs: OutputArgs,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub selection: Selection,
}

/// The flags and the settings file, worked out.
pub struct Prepared {
    pub settings: Settings,
    pub options: Options,
    pub overrides: Overrides,
    pub jobs: usize,
}

impl RunArgs {
    pub fn prepare(&self) -> Result<Prepared, Failure> {
        let settings = self.settings.clone().with_file()?;
        let options = Options { heal: self.heal, update_pictures: self.update, ..settings.options(&environment)? };
        if self.heal && options.model.is_none() {
            return Err(needs_model("--heal"));
        }
        let jobs = self.jobs.or(settings.jobs).map_or(settings.remote.len().max(1), Into::into);
        if jobs > 1 && settings.profile.is_some() {
            return Err(Failure::Usage("a --profile serves one browser at a time, so it needs --jobs 1".into()));
        }
        let overrides = Overrides {
            base_url: settings.base_url(self.base_url.clone())?,
            // A flag outranks a flow, and a flow outranks the settings file.
            emulation: self.settings.emulation()?,
            data: self.selection.data.as_ref().map(|path| path.to_string_lossy().into()),
        };
        Ok(Prepared { settings, options, overrides, jobs })
    }
}

pub async fn run(mut args: RunArgs) -> Result<u8, Failure> {
    if args.apply && !args.heal {
        return Err(Failure::Usage("--apply writes the changes that --heal finds. Add --heal".into()));
    }
    let prepared = args.prepare()?;
    let Prepared { options, overrides, .. } = &prepared;
    args.selection.restart |= args.watch;
    let load = || args.selection.tasks(&files::find(&args.flows)?, options, overrides);
    match args.watch {
        true => watch::watch(load, async |tasks| run_tasks(tasks, &args, &prepared).await).await,
        false => run_tasks(load()?, &args, &prepared).await,
    }
}

async fn run_tasks(tasks: Vec<Task>, args: &RunArgs, prepared: &Prepared) -> Result<u8, Failure> {
    match &tasks[..] {
        _ if args.out.is_none() => {}
        [task] if task.rows.is_empty() => task.flow().into_iter().try_for_each(rows::check_collects)?,
        [_] => {}
        _ => return Err(Failure::Usage("--out takes the rows of one flow. Run each with a file of its own".into())),
    }
    args.outputs.check_writable(None, args.out.as_deref())?;
    let plan = args.selection.plan(tasks)?;
    execute(&plan, prepared.jobs, &prepared.settings, &args.outputs, |results, progress| {
        let written = args.out.iter().try_for_each(|path| match plan.tasks.first() {
            Some((task, Some(ledger))) if !task.flow().is_some_and(rows::collects) => {
                write(path, ledger.rows.borrow().results(&task.rows).write(rows::format_of(path)?))
            }
            _ => rows::save(path, results, progress),
        });
        heal::show_changes(results, args.apply, progress).and(written)
    })
    .await
}
