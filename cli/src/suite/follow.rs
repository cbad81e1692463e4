//! Starts one run and reads its log to the end. If the log breaks off, adds an ending that says why.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use surefoot::log::{Ending, Entry, Event, Record, RunStatus};
use surefoot::remote::{Command, Message};
use surefoot::run::Job;
use tokio::time::Instant;

use crate::channel::{BrowserError, Channel};
use crate::interrupt::Interrupt;
use crate::output::progress::RunProgress;

/// How long a run gets to log its own ending after it is told to stop.
const STOP_TIMEOUT: Duration = Duration::from_secs(5);

/// The same for a flow with `finally`. A second signal ends the program at once.
const CLEAN_UP_TIMEOUT: Duration = Duration::from_secs(300);

struct Follower<'a> {
    record: Record,
    progress: RunProgress<'a>,
    on_entry: &'a dyn Fn(&Entry),
    last_entry_at: Instant,
}

/// Returns the run's record, and whether the browser can be used for another run.
pub async fn follow(
    channel: &mut dyn Channel,
    start: &Command,
    title: String,
    progress: RunProgress<'_>,
    on_entry: &dyn Fn(&Entry),
    interrupt: &Interrupt,
) -> (Record, bool) {
    let started = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
    let mut follower = Follower {
        record: Record { title, started, ..Record::default() },
        progress,
        on_entry,
        last_entry_at: Instant::now(),
    };
    let run = async {
        channel.send(start).await?;
        follower.read_to_end(channel).await
    };
    let broken_off = match interrupt.unless_received(run).await {
        Some(result) => result.err().map(|BrowserError(cause)| Ending::new(RunStatus::CouldNotRun, cause)),
        None => {
            follower.record.question = None;
            let stop = async {
                channel.send(&Command::Stop).await?;
                follower.read_to_end(channel).await
            };
            let cleans_up = matches!(start, Command::Start { job, .. } if matches!(&**job, Job::Flow { flow } if !flow.finally.is_empty()));
            let stopped = matches!(
                tokio::time::timeout(if cleans_up { CLEAN_UP_TIMEOUT } else { STOP_TIMEOUT }, stop).await,
                Ok(Ok(()))
            );
            (!stopped).then(|| Ending::new(RunStatus::Stopped, "stopped"))
        }
    };
    let is_reusable = broken_off.is_none();
    if let Some(ending) = broken_off {
        // A remote browser's clock may differ from ours, so count from the log's last entry.
        let at = follower.record.started + follower.record.took + follower.last_entry_at.elapsed().as_millis() as u64;
        follower.apply(Entry { at, event: Event::RunEnded { ending } });
    }
    (follower.record, is_reusable)
}

impl Follower<'_> {
    async fn read_to_end(&mut self, channel: &mut dyn Channel) -> Result<(), BrowserError> {
        while self.record.ending.is_none() {
            tokio::select! {
                message = channel.receive() => match message? {
                    Message::Logged { entry } => self.apply(*entry),
                    Message::Refused { reason } => return Err(BrowserError(reason)),
                },
                answer = self.progress.answer(), if self.record.question.is_some() => {
                    channel.send(&Command::Answer { answer }).await?;
                }
            }
        }
        Ok(())
    }

    fn apply(&mut self, entry: Entry) {
        self.last_entry_at = Instant::now();
        (self.on_entry)(&entry);
        self.record.apply(entry);
        self.progress.show(&self.record);
    }
}
