//! `surefoot do`: runs an objective or plain steps, and can save them as a flow.

use std::path::{Path, PathBuf};

use surefoot::flow::{self, Flow};
use surefoot::log::RunStatus;
use surefoot::run::Job;

use super::execute::execute;
use super::replay_hint::replay_hint;
use crate::failure::Failure;
use crate::output::overwrite::{has_content, is_stream, unused_path_beside};
use crate::output::progress::Progress;
use crate::output::result_files::OutputArgs;
use crate::output::results::Results;
use crate::output::{rows, write};
use crate::settings::{Settings, address, environment, needs_model, schema_text};
use crate::suite::plan::Plan;
use crate::suite::task::{Task, run_context};
use crate::suite::{files, uploads};

pub const EXAMPLES: &str = "\
Examples:
  surefoot do \"Which plan is the cheapest?\" --url example.com/pricing
  surefoot do \"Log in as ada with {{PASSWORD}}\" --url localhost:8080 --secret PASSWORD --save login.yaml
  surefoot do 'click \"Accept\"' --url example.com      (plain steps, one a line, need no model)";

#[derive(clap::Args)]
pub struct DoArgs {
    /// What to achieve, in your own words, or plain steps one a line
    pub objective: String,
    /// The page to start on
    #[arg(long)]
    pub url: String,
    /// Keep the verified steps as a flow file
    #[arg(long, value_name = "FLOW")]
    pub save: Option<PathBuf>,
    /// Answer in JSON, to this JSON Schema
    #[arg(long, value_name = "JSON_OR_FILE")]
    pub schema: Option<String>,
    /// Write the rows that are collected to this .csv or .json file
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub outputs: OutputArgs,
    #[command(flatten)]
    pub settings: Settings,
}

pub async fn run(args: DoArgs) -> Result<u8, Failure> {
    let settings = args.settings.with_file()?;
    let mut options = settings.options(&environment)?;
    let (text, url) = (args.objective.trim().to_owned(), Some(address("--url", &args.url)?));
    if text.is_empty() {
        return Err(Failure::Usage("the objective is empty. Say what to achieve".into()));
    }
    let job = match flow::from_lines(&text, &run_context(&options)) {
        Some(steps) => {
            let flow =
                Flow { url, vars: options.vars.clone(), ..steps.map_err(|problems| files::usage_error(&problems))? };
            options.files = uploads::of_flow(&flow).map_err(|problems| files::usage_error(&problems))?;
            if args.schema.is_some() {
                return Err(Failure::Usage("--schema shapes a model's answer, and plain steps give none".into()));
            }
            args.out.iter().try_for_each(|_| rows::check_collects(&flow))?;
            Job::Flow { flow }
        }
        None if options.model.is_none() => return Err(needs_model("an objective in your own words")),
        None => {
            options.files = uploads::of_objective(&text, &options.vars).map_err(Failure::Usage)?;
            Job::Objective { text: text.clone(), url, earlier: vec![] }
        }
    };
    (options.keep, options.wants_rows) = (args.save.is_some(), args.out.is_some());
    options.adds_read_back = options.keep;
    options.answer_schema = args.schema.as_deref().map(schema_text).transpose()?;
    args.outputs.check_writable(args.save.as_deref(), args.out.as_deref())?;
    let title = job.shown_title(&options);
    let save_flow = |results: &Results, progress: &Progress| {
        let written = args.out.iter().try_for_each(|path| rows::save(path, results, progress));
        args.save
            .iter()
            .try_for_each(|path| save(path, args.outputs.force, &settings.secret, results, progress))
            .and(written)
    };
    let plan = Plan { runs: vec![Task { file: None, title, job, options, rows: vec![] }.into()], ..Plan::default() };
    execute(&plan, 1, &settings, &args.outputs, save_flow).await
}

fn save(path: &Path, force: bool, secrets: &[String], results: &Results, progress: &Progress) -> Result<(), Failure> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    match (results.status, results.runs.first().and_then(|run| run.record.flow.as_ref())) {
        (RunStatus::Passed, Some(flow)) if !force && has_content(path) => {
            let other = unused_path_beside(path, &stem);
            write(&other, flow)?;
            progress.note(&format!("Saved as {}, since {} was made during the run.", other.display(), path.display()));
        }
        (RunStatus::Passed, Some(flow)) => {
            write(path, flow)?;
            progress.note(&format!("Saved. {}", replay_hint(path, flow, secrets)));
        }
        (RunStatus::Passed, None) => progress.note("Not saved: the run took no step that could be kept."),
        // A failed run must not replace a good flow or join a suite. Suites skip names that start with `_`.
        (RunStatus::Failed, Some(flow)) if !is_stream(path) => {
            let other = unused_path_beside(path, &format!("_{stem}.failed"));
            write(&other, flow)?;
            progress.note(&format!("Not saved: the run did not pass. {} repeats the failure.", other.display()));
        }
        _ => progress.note("Not saved: the run did not pass."),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use surefoot::log::{Ending, Record};

    use super::*;
    use surefoot::log::RunResult;

    #[test]
    fn an_existing_flow_is_overwritten_only_by_a_passed_run_with_force() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.yaml");
        std::fs::write(&path, "mine").unwrap();
        for (status, force, written) in [
            (RunStatus::Failed, true, "_a.failed.yaml"),
            (RunStatus::Passed, false, "a-2.yaml"),
            (RunStatus::Passed, true, "a.yaml"),
        ] {
            assert_eq!(std::fs::read_to_string(&path).unwrap(), "mine");
            let record =
                Record { flow: Some("new".into()), ending: Some(Ending::new(status, "")), ..Record::default() };
            let results = Results::new(vec![RunResult { row: None, file: None, record }]);
            save(&path, force, &[], &results, &Progress::new(true, false)).unwrap();
            assert_eq!(std::fs::read_to_string(folder.path().join(written)).unwrap(), "new");
        }
    }
}
