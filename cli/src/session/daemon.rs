//! The background process that holds a session's browser and passes calls to it one at a time.

use std::time::Duration;

use surefoot::api::{Call, Operation};
use surefoot::log::{Event, Reply, ReplyStatus};
use surefoot::page::words::one_line;
use surefoot::remote::{Command, Message};
use surefoot::run::Job;
use surefoot::step::Options;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::files::{SessionFiles, SessionSocket};
use super::request::{Request, fixed_flags_with_defaults};
use crate::browser;
use crate::channel::{BrowserError, Channel};
use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::output;
use crate::settings::{Settings, environment};

/// Holds the session's name, and makes the program run as its daemon. The daemon is started with the same arguments as
/// the command that opens the session.
pub const DAEMON_VARIABLE: &str = "SUREFOOT_KEEP_SESSION";
/// MCP clients time out after a minute, so tell the caller before then that the user is being asked a question.
const QUESTION_TIMEOUT: Duration = Duration::from_secs(50);
const CALL_TIMEOUT: Duration = Duration::from_secs(300);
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
    pending: Option<PendingCall>,
    /// The result of an action whose caller had left. It is added to the next reply.
    undelivered: Option<String>,
    /// The verified steps so far, to be saved if the browser dies.
    flow: Option<String>,
    last_used: Instant,
}

struct PendingCall {
    /// None once the caller has been told that the result will come later.
    caller: Option<UnixStream>,
    /// The action's description, if the call is an action. An action's result must always be reported.
    action: Option<String>,
    question: Option<String>,
    deadline: Instant,
}

/// Why the session ends. `Closed` has the caller that asked for it.
enum End {
    Closed(UnixStream),
    Other(String),
}

impl SessionDaemon {
    pub fn new(files: SessionFiles, channel: Box<dyn Channel>, fixed: Vec<String>, idle: Option<Duration>) -> Self {
        SessionDaemon {
            files,
            channel,
            fixed,
            idle,
            pending: None,
            undelivered: None,
            flow: None,
            last_used: Instant::now(),
        }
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
        if let Some(PendingCall { caller: Some(caller), action, .. }) = self.pending.take() {
            let warning =
                action.map(|action| format!(". Whether `{action}` took effect is not known")).unwrap_or_default();
            let text = self.files.explain_unreachable() + &warning;
            send_reply(caller, &Reply::error(ReplyStatus::CouldNotRun, text)).await;
        }
        self.channel.close().await;
        if let End::Closed(caller) = end {
            send_reply(caller, &Reply::new(true, "closed".into(), serde_json::json!({ "closed": true }))).await;
        }
    }

    async fn serve(&mut self, socket: &SessionSocket, ends_with_parent: bool) -> End {
        let (interrupt, (sender, mut requests)) = (Interrupt::listen(), mpsc::unbounded_channel());
        let mut eof = std::pin::pin!(async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await });
        loop {
            let deadline = match &self.pending {
                Some(PendingCall { caller: Some(_), deadline, .. }) => Some(*deadline),
                _ => self.idle.map(|idle| self.last_used + idle),
            };
            let timer = sleep_until(deadline.unwrap_or_else(Instant::now));
            let step = tokio::select! {
                Ok((stream, _)) = socket.listener.accept() => {
                    // In its own task, so that a caller that sends nothing blocks nobody.
                    tokio::spawn(read_request(stream, sender.clone()));
                    Ok(())
                }
                Some((request, caller)) = requests.recv() => self.on_request(request, caller).await,
                message = self.channel.receive() => self.on_message(message).await,
                () = timer, if deadline.is_some() => self.on_timeout().await,
                () = interrupt.received() => Err(End::Other("its process was told to stop".into())),
                _ = &mut eof, if ends_with_parent => Err(End::Other("the program that opened it has ended".into())),
            };
            if let Err(end) = step {
                return end;
            }
        }
    }

    async fn on_request(&mut self, Request { call, fixed }: Request, caller: UnixStream) -> Result<(), End> {
        self.last_used = Instant::now();
        let Some(call) = call else { return Err(End::Closed(caller)) };
        if let Some(flag) = fixed.iter().find(|flag| !self.fixed.contains(flag)) {
            let text = format!("the session was not opened with {flag}. Close it first, or use another --session");
            send_reply(caller, &Reply::error(ReplyStatus::BadCall, text)).await;
        } else if let Some(other) = &self.pending {
            let text = format!("{}, so this command was not carried out. Try again in a moment", other.describe());
            send_reply(caller, &Reply::error(ReplyStatus::CouldNotRun, text)).await;
        } else {
            let (action, deadline) = (describe_action(&call), Instant::now() + CALL_TIMEOUT);
            self.pending = Some(PendingCall { caller: Some(caller), action, question: None, deadline });
            self.channel
                .send(&Command::Call { call: Box::new(call) })
                .await
                .map_err(|BrowserError(cause)| End::Other(cause))?;
        }
        Ok(())
    }

    async fn on_message(&mut self, message: Result<Message, BrowserError>) -> Result<(), End> {
        let event = match message {
            Ok(Message::Logged { entry }) => entry.event,
            Ok(Message::Refused { reason }) | Err(BrowserError(reason)) => return Err(End::Other(reason)),
        };
        match (event, &mut self.pending) {
            (Event::RunEnded { ending }, _) => return Err(End::Other(ending.summary)),
            (Event::Kept { flow }, _) => self.flow = Some(flow),
            (Event::Asked { question }, Some(call)) => {
                (call.question, call.deadline) = (Some(question.text), Instant::now() + QUESTION_TIMEOUT);
            }
            (Event::Answered, Some(call)) => (call.question, call.deadline) = (None, Instant::now() + CALL_TIMEOUT),
            (Event::Replied { reply }, _) => self.on_reply(*reply).await,
            _ => {}
        }
        Ok(())
    }

    async fn on_reply(&mut self, mut reply: Reply) {
        self.last_used = Instant::now();
        let Some(PendingCall { caller, action, .. }) = self.pending.take() else { return };
        let first_line = reply.text.lines().next().unwrap_or_default().to_owned();
        if let Some(undelivered) = &self.undelivered {
            reply.text = format!("earlier: {undelivered}\n{}", reply.text);
            reply.data["earlier"] = undelivered.as_str().into();
        }
        if let Some(caller) = caller
            && send_reply(caller, &reply).await
        {
            self.undelivered = None;
        } else if let Some(action) = action {
            let earlier = self.undelivered.take().map(|earlier| format!("{earlier}; ")).unwrap_or_default();
            self.undelivered =
                Some(format!("{earlier}`{action}` was carried through with nobody listening: {first_line}"));
        }
    }

    async fn on_timeout(&mut self) -> Result<(), End> {
        let Some((call, caller)) = self.pending.as_mut().and_then(|call| Some((call.describe(), call.caller.take()?)))
        else {
            let idle = self.idle.unwrap_or_default().as_secs();
            return Err(End::Other(format!("nobody used it for {idle} s")));
        };
        self.last_used = Instant::now();
        let text = format!("{call}. Do not repeat it: its result will come with a later command");
        send_reply(caller, &Reply::error(ReplyStatus::CouldNotRun, text)).await;
        Ok(())
    }
}

impl PendingCall {
    fn describe(&self) -> String {
        match &self.question {
            Some(question) => {
                format!("the session is waiting for the user's answer in the panel: {}", one_line(question))
            }
            None => "the session is still busy with a command".into(),
        }
    }
}

fn describe_action(call: &Call) -> Option<String> {
    match &call.operation {
        Operation::Act { step } => {
            Some(surefoot::language::parse_action(step).map_or(one_line(step), |action| action.shown()))
        }
        Operation::RunFlow { flow } => Some(format!("the flow {}", one_line(&flow.name))),
        _ => None,
    }
}

async fn read_request(mut stream: UnixStream, requests: mpsc::UnboundedSender<(Request, UnixStream)>) {
    let mut line = String::new();
    if !matches!(BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).read_line(&mut line).await, Ok(1..)) {
        return;
    }
    match serde_json::from_str(&line) {
        Ok(request) => drop(requests.send((request, stream))),
        Err(error) => {
            let text =
                format!("the session cannot read this command ({error}); is it kept by another version of surefoot?");
            send_reply(stream, &Reply::error(ReplyStatus::BadCall, text)).await;
        }
    }
}

/// Returns whether the reply was sent. The timeout keeps a caller that has stopped reading from blocking the session.
async fn send_reply(mut caller: UnixStream, reply: &Reply) -> bool {
    let line = serde_json::to_string(reply).unwrap_or_default() + "\n";
    matches!(tokio::time::timeout(Duration::from_secs(30), caller.write_all(line.as_bytes())).await, Ok(Ok(())))
}
