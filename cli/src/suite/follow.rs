//! Starts one run and reads its log to the end. If the log breaks off, adds an ending that says why.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use surefoot::log::{Ending, Entry, Event, Record, RunStatus};
use surefoot::remote::{Command, Message};
use tokio::time::Instant;

use crate::channel::{Channel, Lost};
use crate::interrupt::Interrupt;
use crate::output::progress::View;

/// How long a run gets to log its own ending after it is told to stop.
const STOPPING: Duration = Duration::from_secs(5);

struct Log<'a> {
    record: Record,
    view: View<'a>,
    note: &'a dyn Fn(&Entry),
    heard: Instant,
}

/// Returns the run's record, and whether the browser can be used for another run.
pub async fn follow(
    channel: &mut dyn Channel,
    start: &Command,
    title: String,
    view: View<'_>,
    note: &dyn Fn(&Entry),
    interrupt: &Interrupt,
) -> (Record, bool) {
    let started = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
    let mut log = Log { record: Record { title, started, ..Record::default() }, view, note, heard: Instant::now() };
    let run = async {
        channel.send(start).await?;
        log.hear_out(channel).await
    };
    let broken_off = match interrupt.unless(run).await {
        Some(heard) => heard.err().map(|Lost(cause)| Ending::new(RunStatus::CouldNotRun, cause)),
        None => {
            log.record.question = None;
            let stop = async {
                channel.send(&Command::Stop).await?;
                log.hear_out(channel).await
            };
            let stopped = matches!(tokio::time::timeout(STOPPING, stop).await, Ok(Ok(())));
            (!stopped).then(|| Ending::new(RunStatus::Stopped, "stopped"))
        }
    };
    let is_sound = broken_off.is_none();
    if let Some(ending) = broken_off {
        // A remote browser's clock may differ from ours, so count from the log's last entry.
        let at = log.record.started + log.record.took + log.heard.elapsed().as_millis() as u64;
        log.take(Entry { at, event: Event::RunEnded { ending } });
    }
    (log.record, is_sound)
}

impl Log<'_> {
    async fn hear_out(&mut self, channel: &mut dyn Channel) -> Result<(), Lost> {
        while self.record.ending.is_none() {
            tokio::select! {
                message = channel.receive() => match message? {
                    Message::Logged { entry } => self.take(*entry),
                    Message::Refused { reason } => return Err(Lost(reason)),
                },
                answer = self.view.answer(), if self.record.question.is_some() => {
                    channel.send(&Command::Answer { answer }).await?;
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, entry: Entry) {
        self.heard = Instant::now();
        (self.note)(&entry);
        self.record.apply(entry);
        self.view.show(&self.record);
    }
}
