//! The background process that holds a session's browser and passes calls to it one at a time.

use std::time::Duration;

use surefoot::log::{Event, Reply, ReplyStatus};
use surefoot::page::words::one_line;
use surefoot::remote::{Command, Message};
use surefoot::run::{Call, Job, Operation, Options};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::place::{Seat, SessionFiles};
use super::request::{Request, fixed_flags_with_defaults};
use crate::browser;
use crate::channel::{Channel, Lost};
use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::output;
use crate::settings::{Settings, environment};

/// Holds the session's name, and makes the program run as its daemon. The daemon is started with the same arguments as
/// the command that opens the session.
pub const KEEPER: &str = "SUREFOOT_KEEP_SESSION";
/// MCP clients time out after a minute, so tell the caller before then that the user is being asked a question.
const QUESTION_PATIENCE: Duration = Duration::from_secs(50);
const CALL_PATIENCE: Duration = Duration::from_secs(300);
const LONGEST_REQUEST: u64 = 64 << 20;

pub fn is_keeper() -> bool {
    environment(KEEPER).is_some()
}

/// The daemon's `main`: launches a browser and serves the session. It prints one line for the parent process: an empty
/// one once it is ready, or else the error.
///
/// With `ends_with_parent`, the session ends when standard input closes, as it does when the parent dies.
pub async fn launch(settings: &Settings, idle: Duration, tied: bool) -> Result<u8, Failure> {
    let place = SessionFiles::of(&environment(KEEPER).unwrap_or_default())?;
    match start(&place, settings).await {
        Ok(Some((seat, channel))) => {
            output::print("");
            Keeper::new(place, channel, fixed_flags_with_defaults(settings), Some(idle)).keep(seat, tied).await;
        }
        // Another command has just started a daemon for this session.
        Ok(None) => output::print(""),
        Err(failure) => output::print(&one_line(&failure.to_string())),
    }
    Ok(0)
}

async fn start(place: &SessionFiles, settings: &Settings) -> Result<Option<(Seat, Box<dyn Channel>)>, Failure> {
    let no_socket = |error| Failure::CouldNotRun(format!("cannot listen at {}: {error}", place.file("sock").display()));
    let Some(seat) = place.take().map_err(no_socket)? else { return Ok(None) };
    let (mut tab, options) = (settings.tab()?, Options { keep: true, ..settings.options(&environment)? });
    let launch = settings.launches()?.swap_remove(0);
    let opened = async {
        let mut channel = browser::open(&launch).await?;
        tab.tab = Some(channel.fresh_tab(false).await?);
        channel.send(&Command::Start { job: Box::new(Job::Session), options: Box::new(options), tab }).await?;
        Ok(Some((seat, channel)))
    };
    opened.await.map_err(|Lost(cause)| Failure::CouldNotRun(cause))
}

pub struct Keeper {
    place: SessionFiles,
    channel: Box<dyn Channel>,
    fixed: Vec<String>,
    idle: Option<Duration>,
    under_way: Option<UnderWay>,
    /// The result of an action whose caller had left. It is added to the next reply.
    unheard: Option<String>,
    /// The verified steps so far, to be saved if the browser dies.
    flow: Option<String>,
    active: Instant,
}

struct UnderWay {
    /// None once the caller has been told that the result will come later.
    caller: Option<UnixStream>,
    /// The action's description, if the call is an action. An action's result must always be reported.
    command: Option<String>,
    question: Option<String>,
    due: Instant,
}

enum End {
    Closed(UnixStream),
    Because(String),
}

impl Keeper {
    pub fn new(place: SessionFiles, channel: Box<dyn Channel>, fixed: Vec<String>, idle: Option<Duration>) -> Self {
        Keeper { place, channel, fixed, idle, under_way: None, unheard: None, flow: None, active: Instant::now() }
    }

    pub async fn keep(mut self, seat: Seat, tied: bool) {
        let end = self.serve(&seat, tied).await;
        let mut reason = match &end {
            End::Closed(_) => "it was closed".to_owned(),
            End::Because(reason) => reason.trim_end_matches('.').to_owned(),
        };
        if let (End::Because(_), Some(flow)) = (&end, &self.flow)
            && std::fs::write(self.place.file("yaml"), flow).is_ok()
        {
            reason.push_str(&format!(". Its verified steps are in {}", self.place.file("yaml").display()));
        }
        self.place.leave_word(&reason);
        drop(seat);
        if let Some(UnderWay { caller: Some(caller), command, .. }) = self.under_way.take() {
            let doubt =
                command.map(|command| format!(". Whether `{command}` took effect is not known")).unwrap_or_default();
            tell(caller, &Reply::error(ReplyStatus::CouldNotRun, format!("{}{doubt}", self.place.absence()))).await;
        }
        self.channel.close().await;
        if let End::Closed(caller) = end {
            tell(caller, &Reply::new(true, "closed".into(), serde_json::json!({ "closed": true }))).await;
        }
    }

    async fn serve(&mut self, seat: &Seat, tied: bool) -> End {
        let (interrupt, (sender, mut requests)) = (Interrupt::listen(), mpsc::unbounded_channel());
        let mut opener =
            std::pin::pin!(async { tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await });
        loop {
            let due = match &self.under_way {
                Some(UnderWay { caller: Some(_), due, .. }) => Some(*due),
                _ => self.idle.map(|idle| self.active + idle),
            };
            let step = tokio::select! {
                Ok((stream, _)) = seat.listener.accept() => {
                    // In its own task, so that a caller that sends nothing blocks nobody.
                    tokio::spawn(listen(stream, sender.clone()));
                    Ok(())
                }
                Some((request, caller)) = requests.recv() => self.take(request, caller).await,
                message = self.channel.receive() => self.hear(message).await,
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => self.lose_patience().await,
                () = interrupt.came() => Err(End::Because("its process was told to stop".into())),
                _ = &mut opener, if tied => Err(End::Because("the program that opened it has ended".into())),
            };
            if let Err(end) = step {
                return end;
            }
        }
    }

    async fn take(&mut self, Request { call, fixed }: Request, caller: UnixStream) -> Result<(), End> {
        self.active = Instant::now();
        let Some(call) = call else { return Err(End::Closed(caller)) };
        if let Some(flag) = fixed.iter().find(|flag| !self.fixed.contains(flag)) {
            let text = format!("the session was not opened with {flag}. Close it first, or use another --session");
            tell(caller, &Reply::error(ReplyStatus::BadCall, text)).await;
        } else if let Some(other) = &self.under_way {
            let text = format!("{}, so this command was not carried out. Try again in a moment", other.state());
            tell(caller, &Reply::error(ReplyStatus::CouldNotRun, text)).await;
        } else {
            let (command, due) = (command(&call), Instant::now() + CALL_PATIENCE);
            self.under_way = Some(UnderWay { caller: Some(caller), command, question: None, due });
            self.channel
                .send(&Command::Call { call: Box::new(call) })
                .await
                .map_err(|Lost(cause)| End::Because(cause))?;
        }
        Ok(())
    }

    async fn hear(&mut self, message: Result<Message, Lost>) -> Result<(), End> {
        let event = match message {
            Ok(Message::Logged { entry }) => entry.event,
            Ok(Message::Refused { reason }) | Err(Lost(reason)) => return Err(End::Because(reason)),
        };
        match (event, &mut self.under_way) {
            (Event::RunEnded { ending }, _) => return Err(End::Because(ending.summary)),
            (Event::Kept { flow }, _) => self.flow = Some(flow),
            (Event::Asked { question }, Some(call)) => {
                (call.question, call.due) = (Some(question.text), Instant::now() + QUESTION_PATIENCE);
            }
            (Event::Answered, Some(call)) => (call.question, call.due) = (None, Instant::now() + CALL_PATIENCE),
            (Event::Replied { reply }, _) => self.deliver(*reply).await,
            _ => {}
        }
        Ok(())
    }

    async fn deliver(&mut self, mut reply: Reply) {
        self.active = Instant::now();
        let Some(UnderWay { caller, command, .. }) = self.under_way.take() else { return };
        let gist = reply.text.lines().next().unwrap_or_default().to_owned();
        if let Some(unheard) = &self.unheard {
            reply.text = format!("earlier: {unheard}\n{}", reply.text);
            reply.data["earlier"] = unheard.as_str().into();
        }
        if let Some(caller) = caller
            && tell(caller, &reply).await
        {
            self.unheard = None;
        } else if let Some(command) = command {
            let earlier = self.unheard.take().map(|earlier| format!("{earlier}; ")).unwrap_or_default();
            self.unheard = Some(format!("{earlier}`{command}` was carried through with nobody listening: {gist}"));
        }
    }

    async fn lose_patience(&mut self) -> Result<(), End> {
        let Some((call, caller)) = self.under_way.as_mut().and_then(|call| Some((call.state(), call.caller.take()?)))
        else {
            let idle = self.idle.unwrap_or_default().as_secs();
            return Err(End::Because(format!("nobody used it for {idle} s")));
        };
        self.active = Instant::now();
        let text = format!("{call}. Do not repeat it: its result will come with a later command");
        tell(caller, &Reply::error(ReplyStatus::CouldNotRun, text)).await;
        Ok(())
    }
}

impl UnderWay {
    fn state(&self) -> String {
        match &self.question {
            Some(question) => {
                format!("the session is waiting for the user's answer in the panel: {}", one_line(question))
            }
            None => "the session is still busy with a command".into(),
        }
    }
}

fn command(call: &Call) -> Option<String> {
    match &call.operation {
        Operation::Act { step } => {
            Some(surefoot::language::parse_action(step).map_or(one_line(step), |action| action.shown()))
        }
        Operation::RunFlow { flow } => Some(format!("the flow {}", one_line(&flow.name))),
        _ => None,
    }
}

async fn listen(mut stream: UnixStream, requests: mpsc::UnboundedSender<(Request, UnixStream)>) {
    let mut line = String::new();
    if !matches!(BufReader::new((&mut stream).take(LONGEST_REQUEST)).read_line(&mut line).await, Ok(1..)) {
        return;
    }
    match serde_json::from_str(&line) {
        Ok(request) => drop(requests.send((request, stream))),
        Err(error) => {
            let text =
                format!("the session cannot read this command ({error}); is it kept by another version of surefoot?");
            tell(stream, &Reply::error(ReplyStatus::BadCall, text)).await;
        }
    }
}

/// Returns whether the reply was sent. The timeout keeps a caller that has stopped reading from blocking the session.
async fn tell(mut caller: UnixStream, reply: &Reply) -> bool {
    let line = serde_json::to_string(reply).unwrap_or_default() + "\n";
    matches!(tokio::time::timeout(Duration::from_secs(30), caller.write_all(line.as_bytes())).await, Ok(Ok(())))
}
