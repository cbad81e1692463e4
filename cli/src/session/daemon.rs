//! The background process that holds a session's browser and passes calls to it one at a time.

use std::time::Duration;

use surefoot::log::{Event, Reply, ReplyStatus};
use surefoot::page::words::one_line;
use surefoot::remote::{Command, Message};
use surefoot::run::Job;
use surefoot::step::Options;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::calls::{Caller, Calls};
use super::files::{SessionFiles, SessionSocket};
use super::request::{CANCEL, Request, fixed_flags_with_defaults};
use crate::browser;
use crate::channel::{BrowserError, Channel};
use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::output;
use crate::settings::{Settings, environment};

/// Holds the session's name, and makes the program run as its daemon. The daemon is started with the same arguments as
/// the command that opens the session.
pub const DAEMON_VARIABLE: &str = "SUREFOOT_KEEP_SESSION";

const MAX_REQUEST_BYTES: u64 = 64 << 20;

pub fn is_daemon() -> bool {
    environment(DAEMON_VARIABLE).is_some()
}

/// The daemon's `main`: launches a browser and serves the session. It prints one line for the parent process: an empty
/// one once it is ready, or else the error.
///
/// With `ends_with_parent`, the session ends when standard input closes, as it does when the parent dies.
pub async fn launch(settings: &Settings, idle: Duration, ends_with_parent: bool) -> Result<u8, Failure> {
    let files = SessionFiles::of(&environment(DAEMON_VARIABLE).unwrap_or_default())?;
    match start(&files, settings).await {
        Ok(Some((socket, channel))) => {
            output::print("");
            let fixed = fixed_flags_with_defaults(settings);
            SessionDaemon::new(files, channel, fixed, Some(idle)).run(socket, ends_with_parent).await;
        }
        // Another command has just started a daemon for this session.
        Ok(None) => output::print(""),
        Err(failure) => output::print(&one_line(&failure.to_string())),
    }
    Ok(0)
}

async fn start(
    files: &SessionFiles,
    settings: &Settings,
) -> Result<Option<(SessionSocket, Box<dyn Channel>)>, Failure> {
    let no_socket = |error| Failure::CouldNotRun(format!("cannot listen at {}: {error}", files.file("sock").display()));
    let Some(socket) = files.listen().map_err(no_socket)? else { return Ok(None) };
    let (mut tab, options) = (settings.tab()?, Options { keep: true, ..settings.options(&environment)? });
    let launch = settings.launch_options()?.swap_remove(0);

    let mut channel = browser::open(&launch).await?;
    tab.tab = Some(channel.fresh_tab(false).await?);
    channel.send(&Command::Start { job: Box::new(Job::Session), options: Box::new(options), tab }).await?;
    Ok(Some((socket, channel)))
}

pub struct SessionDaemon {
    files: SessionFiles,
    channel: Box<dyn Channel>,
    fixed: Vec<String>,
    idle: Option<Duration>,
    calls: Calls,
    /// The verified steps so far, to be saved if the browser dies.
    flow: Option<String>,
    last_used: Instant,
}

/// Why the session ends. `Closed` has the caller that asked for it.
enum End {
    Closed(Caller),
    Other(String),
}

impl SessionDaemon {
    pub fn new(files: SessionFiles, channel: Box<dyn Channel>, fixed: Vec<String>, idle: Option<Duration>) -> Self {
        SessionDaemon { files, channel, fixed, idle, calls: Calls::default(), flow: None, last_used: Instant::now() }
    }

    pub async fn run(mut self, socket: SessionSocket, ends_with_parent: bool) {
        let end = self.serve(&socket, ends_with_parent).await;
        let mut reason = match &end {
            End::Closed(_) => "it was closed".to_owned(),
            End::Other(reason) => reason.trim_end_matches('.').to_owned(),
        };
        if let (End::Other(_), Some(flow)) = (&end, &self.flow)
            && std::fs::write(self.files.file("yaml"), flow).is_ok()
        {
            reason.push_str(&format!(". Its verified steps are in {}", self.files.file("yaml").display()));
        }
        self.files.record_ending(&reason);
        drop(socket);
        self.calls.abandon(&self.files.explain_unreachable()).await;
        self.channel.close().await;
        if let End::Closed(caller) = end {
            caller.reply(Reply::new(true, "closed".into(), serde_json::json!({ "closed": true }))).await;
        }
    }

    async fn serve(&mut self, socket: &SessionSocket, ends_with_parent: bool) -> End {
        let (interrupt, (sender, mut arrivals)) = (Interrupt::listen(), mpsc::unbounded_channel());
        let mut eof = std::pin::pin!(async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await });
        let mut connections = 0;
        loop {
            let deadline = self.calls.next_deadline().or(self.idle.map(|idle| self.last_used + idle));
            let timer = sleep_until(deadline.unwrap_or_else(Instant::now));
            let step = tokio::select! {
                Ok((stream, _)) = socket.listener.accept() => {
                    connections += 1;
                    // In its own task, so that a caller that sends nothing blocks nobody.
                    tokio::spawn(listen_to(stream, connections, sender.clone()));
                    Ok(())
                }
                Some(arrival) = arrivals.recv() => self.on_arrival(arrival).await,
                message = self.channel.receive() => self.on_message(message).await,
                () = timer, if deadline.is_some() => self.on_timeout().await,
                () = interrupt.received() => Err(End::Other("its process was told to stop".into())),
                _ = &mut eof, if ends_with_parent => Err(End::Other("the program that opened it has ended".into())),
            };
            let step = match (step, self.calls.next_to_send()) {
                (Ok(()), Some(call)) => self.send(&Command::Call { call: Box::new(call) }).await,
                (step, _) => step,
            };
            if let Err(end) = step {
                return end;
            }
        }
    }

    async fn send(&mut self, command: &Command) -> Result<(), End> {
        self.channel.send(command).await.map_err(|BrowserError(cause)| End::Other(cause))
    }

    async fn on_arrival(&mut self, arrival: Arrival) -> Result<(), End> {
        self.last_used = Instant::now();
        let (Request { call, fixed, patience }, caller) = match arrival {
            Arrival::Request(request, caller) => (*request, caller),
            Arrival::Cancel(id) if self.calls.cancel(id) => return self.send(&Command::Cancel).await,
            Arrival::Cancel(_) => return Ok(()),
        };
        let Some(call) = call else { return Err(End::Closed(caller)) };
        match fixed.iter().find(|flag| !self.fixed.contains(flag)) {
            Some(flag) => {
                let text = format!("the session was not opened with {flag}. Close it first, or use another --session");
                caller.reply(Reply::error(ReplyStatus::BadCall, text)).await;
            }
            None => self.calls.take(call, caller, patience).await,
        }
        Ok(())
    }

    async fn on_message(&mut self, message: Result<Message, BrowserError>) -> Result<(), End> {
        let event = match message {
            Ok(Message::Logged { entry }) => entry.event,
            Ok(Message::Refused { reason }) | Err(BrowserError(reason)) => return Err(End::Other(reason)),
        };
        match event {
            Event::RunEnded { ending } => return Err(End::Other(ending.summary)),
            Event::Kept { flow } => self.flow = Some(flow),
            Event::Asked { question } => self.calls.set_question(Some(question.text)),
            Event::Answered => self.calls.set_question(None),
            Event::StepStarted { sentence: text, .. }
            | Event::Chosen { sentence: text, .. }
            | Event::Waiting { reason: Some(text) } => self.calls.report_progress(text).await,
            Event::Replied { reply } => {
                self.last_used = Instant::now();
                self.calls.deliver(*reply).await;
            }
            _ => {}
        }
        Ok(())
    }

    async fn on_timeout(&mut self) -> Result<(), End> {
        if self.calls.is_idle() {
            return Err(End::Other(format!("nobody used it for {} s", self.idle.unwrap_or_default().as_secs())));
        }
        self.last_used = Instant::now();
        self.calls.time_out().await;
        Ok(())
    }
}

enum Arrival {
    Request(Box<Request>, Caller),
    /// From the caller with this id.
    Cancel(u64),
}

/// Passes on a connection's request, and its cancellation if one follows. A caller that only leaves cancels nothing.
async fn listen_to(stream: UnixStream, id: u64, arrivals: mpsc::UnboundedSender<Arrival>) {
    let (input, stream) = stream.into_split();
    let (mut lines, caller) = (BufReader::new(input.take(MAX_REQUEST_BYTES)).lines(), Caller { id, stream });
    let Ok(Some(line)) = lines.next_line().await else { return };
    match serde_json::from_str(&line) {
        Ok(request) => drop(arrivals.send(Arrival::Request(request, caller))),
        Err(error) => {
            let text =
                format!("the session cannot read this command ({error}); is it kept by another version of surefoot?");
            caller.reply(Reply::error(ReplyStatus::BadCall, text)).await;
        }
    }
    if matches!(lines.next_line().await, Ok(Some(line)) if line == CANCEL) {
        let _ = arrivals.send(Arrival::Cancel(id));
    }
}
