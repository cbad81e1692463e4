//! MCP's `prove` tool. It uses browsers of its own, and takes longer than a client waits, so it runs in the background.

use std::time::Instant;

use serde_json::json;
use surefoot::log::{Reply, ReplyStatus, RunStatus};
use tokio::sync::{Mutex, oneshot};

use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::output::faults;
use crate::output::progress::Progress;
use crate::settings::{Settings, environment};
use crate::suite::task::{Overrides, Task, load_flow};
use crate::suite::{Suite, files, prove};

type Outcome = oneshot::Receiver<Result<Reply, Failure>>;

/// The flow that is being proved, or whose result has not been fetched.
#[derive(Default)]
pub struct Prover(Mutex<Option<(String, Outcome)>>);

impl Prover {
    pub async fn prove(&self, path: String, settings: &Settings, deadline: Instant) -> Result<Reply, Failure> {
        let mut current = self.0.lock().await;
        let (proving, outcome) = current.get_or_insert_with(|| (path.clone(), start(path.clone(), settings.clone())));
        let later = format!("{proving} is being proved. Call prove with that path to get its result");
        let ended = match *proving == path {
            true => tokio::time::timeout_at(deadline.into(), outcome).await.ok(),
            false => None,
        };
        let Some(ended) = ended else { return Ok(Reply::error(ReplyStatus::CouldNotRun, later)) };
        *current = None;
        ended.unwrap_or(Err(Failure::CouldNotRun("proving it broke off".into())))
    }
}

/// A suite cannot move between threads, so it gets one of its own.
fn start(path: String, settings: Settings) -> Outcome {
    let (sender, outcome) = oneshot::channel();
    std::thread::spawn(move || {
        if let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() {
            let _ = sender.send(runtime.block_on(run(&path, &settings)));
        }
    });
    outcome
}

async fn run(path: &str, settings: &Settings) -> Result<Reply, Failure> {
    let (options, overrides) =
        (settings.options(&environment)?, Overrides { base_url: settings.base_url(None)?, ..Overrides::default() });
    let task = load_flow(path, &options, &overrides).and_then(|flow| Task::new(flow, &options, &overrides));
    let task = task.map_err(|problems| files::usage_error(&problems))?;
    prove::check_allowed(&task)?;
    // A flow that runs as the user's passes no guards, and the caller may have written this one.
    if !options.yes {
        return Err(Failure::Usage("prove runs a flow without asking for approvals. The user must start the server with --yes, or run `surefoot prove`".into()));
    }
    if !options.secrets.is_empty() {
        return Err(Failure::Usage("a flow that is proved could put this server's secrets where others read them. The user must run `surefoot prove`".into()));
    }
    let (launches, tab, progress) = (settings.launch_options()?, settings.tab()?, Progress::brief(true, true));
    let suite = Suite {
        launches,
        jobs: 1,
        tab,
        progress,
        partial: Default::default(),
        interrupt: Interrupt::never(),
        pictures: false,
        idle: Default::default(),
    };
    let result = suite.prove(&[task], |_| {}).await.remove(0);
    suite.close().await;
    Ok(Reply::new(result.status() == RunStatus::Passed, faults::text(&result.record), json!(result.record.proved)))
}
