//! The client that the session subcommands and MCP use to call a session's daemon, starting it if needed.

use std::path::Path;
use std::process::Stdio;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use surefoot::api::{Call, Operation};
use surefoot::flow::{Flow, FlowStep, Problem};
use surefoot::log::{Reply, ReplyStatus};
use surefoot::run::Job;
use surefoot::step::Options;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::ChildStdin;
use tokio::sync::{Notify, mpsc};

use super::daemon::DAEMON_VARIABLE;
use super::files::{SHARED_SESSION, SessionFiles};
use super::request::{CANCEL, Request, Update, fixed_flags};
use crate::browser::cleanup::in_new_process_group;
use crate::failure::Failure;
use crate::output::overwrite::{FileKind, check_writable};
use crate::settings::{Settings, environment};
use crate::suite::task::{Overrides, Task, load_flow};
use crate::suite::{files, uploads};

/// How long the daemon gets beyond a caller's patience. It is reached only if the daemon hangs.
const GRACE: Duration = Duration::from_secs(120);

/// How a caller follows its call.
pub struct Caller {
    /// When it must have a reply, even if that only says that the result will come later.
    pub deadline: Instant,
    pub progress: Option<mpsc::UnboundedSender<String>>,
    /// Cancels the call when it is notified.
    pub cancel: Notify,
}

impl Default for Caller {
    fn default() -> Self {
        Caller { deadline: Instant::now() + Duration::from_secs(300), progress: None, cancel: Notify::new() }
    }
}

pub struct Client {
    files: SessionFiles,
    settings: Settings,
    /// Taken from the flags and not the settings file, so that editing the file cannot lock the caller out.
    fixed: Vec<String>,
    options: Options,
    /// The standard input of a daemon that we started. One started with `ends_with_parent` exits when it closes.
    daemon_stdin: Mutex<Option<ChildStdin>>,
}

impl Client {
    pub fn new(name: &str, flags: Settings) -> Result<Self, Failure> {
        let settings = flags.clone().with_file()?;
        // The file's `read-only` counts as a flag. Otherwise a session opened without it would still write.
        let fixed = fixed_flags(&Settings { read_only: settings.read_only, ..flags });
        if let (SHARED_SESSION, Some(flag)) = (name, fixed.first()) {
            return Err(Failure::Usage(format!(
                "{flag} cannot be set for the user's own browser; the panel's settings hold there"
            )));
        }
        let options = settings.options(&environment)?;
        Ok(Client { files: SessionFiles::of(name)?, settings, fixed, options, daemon_stdin: Mutex::default() })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub async fn call(&self, operation: Operation, screenshot: bool, caller: &Caller) -> Result<Reply, Failure> {
        if matches!(operation, Operation::Open { .. }) {
            self.ensure_daemon().await?;
        }
        let Options { model, vars, timeout, .. } = self.options.clone();
        let uploads = match &operation {
            Operation::Act { step } => {
                let as_step = |sentence: &str| FlowStep { action: Some(sentence.to_owned()), ..FlowStep::default() };
                let steps = surefoot::language::sentences_of(step).into_iter().map(as_step);
                let first = |problems: Vec<Problem>| problems.into_iter().map(|problem| problem.message).collect();
                uploads::of_flow(&Flow { vars: vars.clone(), ..Flow::default() }.with_steps(steps))
                    .map_err(first)
                    .map_err(Failure::Usage)?
            }
            Operation::RunFlow { flow } => uploads::of_flow(&Flow {
                vars: flow.vars.clone().into_iter().chain(vars.clone()).collect(),
                ..flow.clone()
            })
            .map_err(|problems| files::usage_error(&problems))?,
            _ => vec![],
        };
        self.request(Some(Call { operation, screenshot, timeout, model, vars, files: uploads }), caller).await
    }

    /// Replays a flow file in the session, starting the session if needed.
    pub async fn run_flow(&self, path: &str, vars: Vec<(String, String)>, caller: &Caller) -> Result<Reply, Failure> {
        let mut options = self.options.clone();
        options.vars.extend(vars);
        let overrides = Overrides { base_url: self.settings.base_url.clone(), ..Overrides::default() };
        let task = load_flow(path, &options, &overrides).and_then(|flow| Task::new(flow, &options, &overrides));
        let Job::Flow { flow } = task.map_err(|problems| files::usage_error(&problems))?.job else {
            return Err(Failure::Usage(format!("{path} is not a flow")));
        };
        self.ensure_daemon().await?;
        self.call(Operation::RunFlow { flow }, false, caller).await
    }

    pub async fn save(&self, path: &Path, force: bool) -> Result<Reply, Failure> {
        check_writable(path, FileKind::Flow, force)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let reply = self.call(Operation::Save { name }, false, &Caller::default()).await?;
        let Some(flow) = reply.data["flow"].as_str() else { return Ok(reply) };
        crate::output::write(path, flow)?;
        Ok(Reply { text: format!("saved as {}:\n{flow}", path.display()), ..reply })
    }

    /// Closing a session that is not open succeeds, so that a script can always clean up.
    pub async fn close(&self) -> Result<Reply, Failure> {
        if self.files.connect().await.is_err() {
            return Ok(Reply::new(true, "no session was open".into(), serde_json::json!({ "closed": false })));
        }
        // Wait for late writes such as an autosave. A busy or broken session is closed anyway.
        let finished = self.request(Some(Call::new(Operation::Finish)), &Caller::default()).await.ok();
        let mut closed = self.request(None, &Caller::default()).await?;
        if let Some(late) = finished.filter(|reply| reply.status == ReplyStatus::Failed) {
            closed.text = format!("{}, but {}", closed.text, late.text);
            (closed.status, closed.data["error"]) = (ReplyStatus::Failed, late.text.into());
        }
        Ok(closed)
    }

    async fn request(&self, call: Option<Call>, caller: &Caller) -> Result<Reply, Failure> {
        let mut stream =
            self.files.connect().await.map_err(|_| Failure::CouldNotRun(self.files.explain_unreachable()))?;
        let patience = caller.deadline.saturating_duration_since(Instant::now());
        let request = Request { call, fixed: self.fixed.clone(), patience };
        let exchange = async {
            let (input, mut output) = stream.split();
            output.write_all((serde_json::to_string(&request).ok()? + "\n").as_bytes()).await.ok()?;
            let mut lines = BufReader::new(input).lines();
            loop {
                let line = tokio::select! {
                    line = lines.next_line() => line.ok()??,
                    () = caller.cancel.notified() => {
                        output.write_all(format!("{CANCEL}\n").as_bytes()).await.ok()?;
                        return Some(Reply::error(ReplyStatus::CouldNotRun, "the call was cancelled"));
                    }
                };
                match serde_json::from_str(&line).ok()? {
                    Update::Progress(text) => drop(caller.progress.as_ref().map(|progress| progress.send(text))),
                    Update::Reply(reply) => return Some(reply),
                }
            }
        };
        let cause = match tokio::time::timeout(patience + GRACE, exchange).await {
            Ok(Some(reply)) => return Ok(reply),
            Ok(None) => self.files.explain_unreachable(),
            Err(_) => format!("the session \"{}\" does not answer. Use another --session", self.files.name),
        };
        Err(Failure::CouldNotRun(format!("{cause}. What came of this command is not known")))
    }

    /// Starts the daemon unless it is running. The shared tab's daemon is started by the user's browser instead.
    async fn ensure_daemon(&self) -> Result<(), Failure> {
        if self.files.name == SHARED_SESSION || self.files.connect().await.is_ok() {
            return Ok(());
        }
        // Validate the flags here, where a mistake can be reported as bad usage.
        self.settings.tab()?;
        self.settings.launch_options()?;
        let started = async {
            let mut command = std::process::Command::new(std::env::current_exe()?);
            command.args(std::env::args_os().skip(1)).env(DAEMON_VARIABLE, &self.files.name);
            in_new_process_group(&mut command).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
            let mut daemon = tokio::process::Command::from(command).spawn()?;
            if let Ok(mut daemon_stdin) = self.daemon_stdin.lock() {
                *daemon_stdin = daemon.stdin.take();
            }
            let output = daemon.stdout.take().ok_or(std::io::Error::other("it has no output"))?;
            BufReader::new(output).lines().next_line().await
        };
        match started.await {
            Ok(Some(line)) if line.is_empty() => Ok(()),
            Ok(Some(reason)) => Err(Failure::CouldNotRun(reason)),
            Ok(None) => {
                Err(Failure::CouldNotRun("the session's process ended as it started; try `surefoot doctor`".into()))
            }
            Err(error) => Err(Failure::CouldNotRun(format!("the session's process could not be started: {error}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn read_only_in_the_settings_file_is_refused_for_the_shared_tab() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "read-only = true").unwrap();
        let refusal =
            Client::new(SHARED_SESSION, Settings { config: Some(file.path().into()), ..Settings::default() }).err();
        assert!(refusal.unwrap().to_string().starts_with("--read-only cannot be set"));
    }
}
