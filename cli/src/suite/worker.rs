//! One job of a suite: it keeps a browser, and takes runs from the queue until none is left.

use surefoot::log::ledger::RowEntry;
use surefoot::log::{Ending, Entry, Record, RunStatus};
use surefoot::ports::TabSettings;
use surefoot::remote::Command;
use surefoot::run::Job;
use surefoot::step::Options;

use super::open_browser::{OpenBrowser, Region};
use super::pictures::NewPictures;
use super::task::Run;
use super::{Shared, Suite, follow};
use crate::browser::Browser;
use crate::channel::BrowserError;

pub(super) struct Worker<'a> {
    pub suite: &'a Suite,
    pub shared: &'a Shared,
    pub number: usize,
}

impl Worker<'_> {
    /// It takes a run only once a tab is ready, so a worker without a browser leaves the runs to the others.
    pub async fn work(self) -> Result<(), BrowserError> {
        let (interrupt, queue) = (&self.suite.interrupt, &self.shared.queue);
        let next_region = || queue.borrow().front().map(|(_, run)| self.region_of(run));
        let mut previous = self.suite.idle.0.borrow_mut().pop();
        while let Some(region) = next_region().filter(|_| interrupt.exit_status().is_none()) {
            let Some(ready) = interrupt.unless_received(self.ready_browser(previous.take(), region)).await else {
                break;
            };
            let mut browser = ready?;
            let next =
                next_region().filter(|region| *region == browser.region).and_then(|_| queue.borrow_mut().pop_front());
            if let Some((index, run)) = next {
                let record = self.take(&mut browser, index, &run).await;
                self.shared.keep(index, run.result(record), &self.suite.partial);
            }
            previous = browser.is_usable.then_some(browser);
        }
        self.suite.idle.0.borrow_mut().extend(previous);
        Ok(())
    }

    async fn take(&self, browser: &mut OpenBrowser, index: usize, run: &Run) -> Record {
        let (task, title) = (&run.task, run.result(run.empty_record()).title());
        let not_begun = |ending: Ending| {
            let record = Record { ending: Some(ending), ..run.empty_record() };
            self.suite.progress.begin(&title, task.file.as_deref()).show(&record);
            record
        };
        let could_not_run = |cause: String| not_begun(Ending::new(RunStatus::CouldNotRun, cause));
        let (mut job, options) = match run.options() {
            Ok(options) => (task.job.clone(), options),
            Err(cause) => return could_not_run(cause),
        };
        if let Job::Flow { flow } = &mut job
            && let Err(failed) = self.set_up(browser, flow, &task.options, index).await
        {
            return Record { steps: failed.steps, ..not_begun(failed.ending.unwrap_or_default()) };
        }
        let ledger = run.ledger.as_ref().zip(run.row());
        if let Some((ledger, row)) = ledger
            && let Err(error) = ledger.note(RowEntry::begun(row))
        {
            return could_not_run(format!(
                "the row was not entered, since {} cannot be written: {error}",
                ledger.path.display()
            ));
        }
        let pictures = NewPictures::default();
        let on_entry = |entry: &Entry| {
            self.suite.partial.record(index, entry);
            pictures.note(entry);
        };
        let mut record = self.follow(browser, job, options, (&title, task.file.as_deref()), &on_entry).await;
        if let Some(((ledger, row), ending)) = ledger.zip(record.ending.as_ref()) {
            // If this fails, the row stays unknown, which is safe.
            let _ = ledger.note(RowEntry::ended(row, ending));
        }
        if let Err(failure) = pictures.write(run) {
            self.suite.progress.note(&format!("error: {failure}"));
            record.ending = Some(Ending::new(RunStatus::CouldNotRun, failure.to_string()));
        }
        Record { title: if run.row.is_some() { task.title.clone() } else { record.title }, ..record }
    }

    pub async fn follow(
        &self,
        browser: &mut OpenBrowser,
        job: Job,
        options: Options,
        (title, file): (&str, Option<&str>),
        on_entry: &dyn Fn(&Entry),
    ) -> Record {
        let Suite { progress, pictures, interrupt, .. } = self.suite;
        let start = Command::Start {
            job: Box::new(job),
            options: Box::new(Options { attended: progress.is_attended(), pictures: *pictures, ..options }),
            tab: TabSettings { tab: Some(browser.tab), ..self.suite.tab.clone() },
        };
        let (record, is_usable) = follow::follow(
            &mut *browser.channel,
            &start,
            title.into(),
            progress.begin(title, file),
            on_entry,
            interrupt,
        )
        .await;
        browser.is_usable = is_usable;
        record
    }

    fn region_of(&self, run: &Run) -> Region {
        let own = run.task.flow().map(|flow| flow.emulation.clone()).unwrap_or_default().or(run
            .task
            .options
            .emulation
            .clone());
        let is_needed = self.suite.launches.iter().any(|launch| launch.browser == Browser::Firefox);
        if is_needed { (own.locale, own.timezone) } else { Region::default() }
    }

    pub async fn reset(&self, browser: &mut OpenBrowser) -> Result<(), BrowserError> {
        let wipe = self.suite.launches.iter().all(|launch| launch.profile.is_none());
        browser.tab = browser.channel.fresh_tab(wipe).await?;
        Ok(())
    }

    /// Resets the previous browser, or else starts one: on this worker's server first, then on any other.
    async fn ready_browser(&self, previous: Option<OpenBrowser>, region: Region) -> Result<OpenBrowser, BrowserError> {
        if let Some(mut browser) = previous {
            if browser.region != region {
                browser.channel.close().await;
            } else if self.reset(&mut browser).await.is_ok() {
                return Ok(browser);
            }
        }
        let (mut causes, launches) = (vec![], &self.suite.launches);
        for launch in launches.iter().cycle().skip(self.number).take(launches.len()) {
            match OpenBrowser::open(launch, region.clone()).await {
                Ok(browser) => {
                    causes.iter().for_each(|cause| self.suite.progress.note(&format!("warning: {cause}")));
                    return Ok(browser);
                }
                Err(BrowserError(cause)) => causes.push(cause),
            }
        }
        Err(BrowserError(causes.join("\n")))
    }
}
