//! A job from its first entry in the log to its last.

use std::pin::pin;

use futures::future::{Either, select};

use super::{Author, Doing, Fault, Job, Plan, Run};
use crate::language::parse_expectation;
use crate::llm::{self, ModelError};
use crate::log::{Ending, Event, Moment, RunStatus, StepStatus};
use crate::page::words::clip;

/// How much of a page's text goes with a question.
const QUESTION_TEXT: usize = 12_000;

impl Job {
    /// As the user wrote it. What is shown or stored is [`Job::shown_title`].
    pub fn title(&self) -> &str {
        match self {
            Job::Objective { text, .. } => text,
            Job::Flow { flow } => &flow.name,
            Job::Ask { question } => question,
            Job::Check { expectation } => expectation,
            Job::Session => "Outside agent",
            Job::TestModel => "Test the connection",
        }
    }
}

impl Run {
    /// Carries out the job from `RunStarted` to `RunEnded`, and releases the tab. It ends at once on Stop.
    pub async fn perform(mut self, job: Job) -> Ending {
        let title = job.confide(&self.guards.secrets, &self.vars);
        self.log(Event::RunStarted { title: title.clone() });
        let control = self.control.clone();
        let (journal, store) = (self.journal.clone(), self.ports.store.clone());
        let holding = self.guards.holding.clone();
        let ending = match select(
            pin!(control.stopped()),
            pin!(journal.beside(&*store, holding.beside(Box::pin(self.carry_out(&job))))),
        )
        .await
        {
            Either::Left(_) => Ending::new(RunStatus::Stopped, "Stopped."),
            Either::Right((Ok(ending), _)) => ending,
            Either::Right((Err(fault), _)) => Ending::new(RunStatus::CouldNotRun, fault.to_string()),
        };
        let ending = Ending { summary: self.guards.secrets.conceal(&ending.summary), ..ending };
        self.keep_failure(&job, &title, &ending);
        if let Some(flow) = self.kept_flow(&title) {
            self.log(Event::Kept { flow });
        }
        // Before the last entry, on which the next run may start.
        self.ports.tab.release().await;
        self.log(Event::RunEnded { ending: ending.clone() });
        self.checkpoint().await;
        ending
    }

    async fn carry_out(&mut self, job: &Job) -> Result<Ending, Fault> {
        match job {
            Job::Objective { text, url, earlier } => {
                if let Some(url) = url
                    && let Err(reason) = self.open(url).await?
                {
                    return Ok(Ending::new(RunStatus::Failed, reason));
                }
                self.pursue(text, earlier).await
            }
            Job::Flow { flow } => self.replay(flow, Author::User).await,
            Job::Session => self.serve().await,
            Job::Ask { question } => {
                let question = &self.lift(question);
                self.start_step(question);
                let answer = self.answer(question, None).await?;
                self.end_step(StepStatus::Passed, "answered");
                Ok(Ending::new(RunStatus::Passed, answer))
            }
            Job::Check { expectation } => self.check_page(expectation).await,
            Job::TestModel => {
                let model = self.options.model.as_ref().ok_or(ModelError("no provider is chosen".into()))?;
                let answer = llm::test_connection(model, &*self.ports.http, &*self.ports.clock).await?;
                Ok(Ending::new(RunStatus::Passed, answer))
            }
        }
    }

    /// The model's answer to a question about the page, once that has settled.
    pub async fn answer(&mut self, question: &str, schema: Option<&serde_json::Value>) -> Result<String, Fault> {
        let question = &self.lift(question);
        self.settle(self.timeout()).await?;
        let image = self.plain_picture().await?;
        self.log(Event::Picture { moment: Moment::Hinted, image: image.clone() });
        let text = clip(&self.ports.tab.text().await?.text, QUESTION_TEXT);
        self.analyze(question, &image, &text, schema).await
    }

    async fn check_page(&mut self, sentence: &str) -> Result<Ending, Fault> {
        let expectation = match parse_expectation(sentence) {
            Ok(expectation) => expectation,
            Err(error) => return Ok(Ending::new(RunStatus::CouldNotRun, error.to_string())),
        };
        self.start_step(&format!("expect {expectation}"));
        let plan =
            Plan { expect: vec![expectation], timeout: self.timeout(), ..Plan::new(Doing::Nothing, Author::User) };
        let done = self.step(&plan).await?;
        self.end_step(done.status, &done.explanation);
        let status = if done.status == StepStatus::Passed { RunStatus::Passed } else { RunStatus::Failed };
        Ok(Ending::new(status, done.explanation))
    }
}
