//! `surefoot check`: reports every problem that `run` would find before its first step, without a browser.

use std::path::PathBuf;

use serde_json::json;

use crate::failure::Failure;
use crate::output::{self, count, escape, results};
use crate::settings::Settings;
use crate::suite::files;
use crate::suite::task::{Overrides, Task, load_flow};

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Flow files, or folders to search for them
    #[arg(required = true, value_name = "FLOW_OR_FOLDER")]
    pub flows: Vec<PathBuf>,
    /// The site that the flows will run against
    #[arg(long, env = "SUREFOOT_BASE_URL", hide_env_values = true, value_name = "URL")]
    pub base_url: Option<String>,
    /// The CSV file that they will run with
    #[arg(long, value_name = "FILE")]
    pub data: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub settings: Settings,
}

pub fn check(args: CheckArgs) -> Result<u8, Failure> {
    let settings = args.settings.with_file()?;
    // Flows are often checked where keys and secrets are not set. So pretend that every secret is set, and that there
    // is a model unless `--provider none` is given.
    let is_secret = |name: &str| settings.secret.iter().any(|secret| secret.split('@').next() == Some(name));
    let mut options =
        settings.options(&|name| (is_secret(name) || !name.ends_with("_API_KEY")).then(|| "unused".into()))?;
    if settings.provider.is_none() {
        options.model = Some(Default::default());
    }
    let overrides = Overrides { base_url: settings.base_url(args.base_url)?, data: args.data, ..Overrides::default() };
    let files = files::find(&args.flows)?;
    let (mut problems, mut notes) = (vec![], vec![]);
    for file in &files {
        match load_flow(file, &options, &overrides).and_then(|flow| Task::new(flow, &options, &overrides)) {
            Ok(task) => notes.extend(task.flow().into_iter().flat_map(|flow| flow.model_sentences())),
            Err(found) => problems.extend(found),
        }
    }
    if args.json {
        output::print(&results::json(&json!({ "files": files, "problems": problems, "notes": notes })));
    } else {
        problems.iter().for_each(|problem| output::print(&escape(&problem.to_string())));
        notes.iter().for_each(|note| output::print(&escape(&format!("note: {note}"))));
        output::print(&format!("{} checked, {}", count(files.len(), "flow"), count(problems.len(), "problem")));
    }
    Ok(if problems.is_empty() { 0 } else { 2 })
}
