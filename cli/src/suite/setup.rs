//! Runs each set-up once in a browser, and starts its flows with a copy of what it left. See extension/remote/setup.ts.

use surefoot::flow::Flow;
use surefoot::log::{Ending, Record, RunResult, RunStatus};
use surefoot::run::Job;
use surefoot::step::Options;

use super::open_browser::{OpenBrowser, Saved};
use super::worker::Worker;
use crate::channel::BrowserError;

impl Worker<'_> {
    /// Takes the set-up out of the flow once the tab has a copy. A set-up that is left in runs as the flow's first steps.
    /// The error has the flow's ending, and the set-up's steps if it was run for this flow.
    pub(super) async fn set_up(
        &self,
        browser: &mut OpenBrowser,
        flow: &mut Flow,
        options: &Options,
        index: usize,
    ) -> Result<(), Box<Record>> {
        let Some(setup) = flow.setup.as_deref() else { return Ok(()) };
        let file = setup.file.clone();
        let ended = |ending: Ending| Box::new(Record { ending: Some(ending), ..Record::default() });
        if let Some((_, ending)) = self.shared.failed_setups.borrow().iter().find(|(failed, _)| *failed == file) {
            return Err(ended(ending.clone()));
        }
        let mut passed = None;
        if browser.setups.iter().all(|saved| saved.file != file) {
            let job = Job::Flow { flow: Flow { finally: vec![], ..setup.clone() } };
            let title = format!("Set-up: {}", job.shown_title(options));
            let record = self.follow(browser, job, options.clone(), (&title, Some(&setup.file)), &|_| {}).await;
            let ending = record.ending.clone().unwrap_or_default();
            if ending.status != RunStatus::Passed {
                let ending = ending.of_setup(&setup.file);
                // A browser that was lost says nothing about the set-up.
                self.shared.failed_setups.borrow_mut().extend(browser.is_usable.then(|| (file, ending.clone())));
                return Err(Box::new(Record { ending: Some(ending), ..record }));
            }
            if !record.healed_files().is_empty() {
                let result = RunResult { file: Some(setup.file.clone()), row: None, record: record.clone() };
                self.shared.results.borrow_mut().push((index, result));
            }
            passed = Some(record);
        }
        match self.copy(browser, file, passed).await {
            Ok(Some(url)) => (flow.setup, flow.url) = (None, flow.url.take().or(Some(url))),
            Ok(None) => self
                .suite
                .progress
                .note(&format!("warning: what {} left in the browser cannot be copied, so it runs again", setup.file)),
            Err(BrowserError(cause)) => {
                browser.is_usable = false;
                return Err(ended(Ending::new(RunStatus::CouldNotRun, cause).of_setup(&setup.file)));
            }
        }
        Ok(())
    }

    /// `passed` is the set-up's record if it has just run. Returns where it ended, if the tab now has a copy.
    async fn copy(
        &self,
        browser: &mut OpenBrowser,
        file: String,
        passed: Option<Record>,
    ) -> Result<Option<String>, BrowserError> {
        let number = browser.setups.iter().position(|saved| saved.file == file).unwrap_or(browser.setups.len());
        if let Some(record) = passed {
            let visited: Vec<_> = record
                .steps
                .iter()
                .flat_map(|step| step.url.iter().chain(step.receipt.iter().map(|receipt| &receipt.url)))
                .collect();
            let url = browser.channel.save_setup(number, browser.tab, &visited).await?;
            browser.setups.push(Saved { file, url });
            // The first flow gets a copy too, so that no flow depends on its turn.
            self.reset(browser).await?;
        }
        if browser.setups[number].url.is_some() && !browser.channel.restore_setup(number, browser.tab).await? {
            browser.setups[number].url = None;
            self.reset(browser).await?;
        }
        Ok(browser.setups[number].url.clone())
    }
}
