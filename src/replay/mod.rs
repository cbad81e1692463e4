//! Replaying a flow: its steps in order, until one fails.

use super::approach::still_loading;
use super::trail::Late;
use super::{Author, Doing, Fault, Plan, Run};
use crate::Millis;
use crate::flow::{Flow, FlowStep};
use crate::language::{Action, Expectation, SentenceError, fill, parse_action, parse_expectation};
use crate::log::{Ending, Event, RunStatus, StepStatus};
use crate::page::{Delivery, InputCommand, Load, PageStatus, absolute, words};
use crate::verify::Ruling;
use crate::verify::settle::{FOLLOW_UP, Settled};
use crate::verify::verdict::{self, expects_error_page};

/// A cold server and a browser that has just started both take their time over the first page.
const START_PAGE: Millis = 30_000;

/// A flow's step, read.
struct Reading {
    sentence: String,
    /// A free-form action, for the model to pursue before the plan's expectations are checked.
    objective: Option<String>,
    plan: Plan,
}

impl Run {
    /// Goes to the address that a run starts at, and waits for the page. The error says why it could not be opened.
    pub async fn open(&mut self, url: &str) -> Result<Result<(), String>, Fault> {
        let before = self.ports.tab.page_status().await?;
        let url = match absolute(&self.fill(url), &before.url) {
            Ok(url) => url,
            Err(reason) => return Ok(Err(reason)),
        };
        self.trail.start_afresh(self.now());
        self.ports.tab.set_baseline(None, None).await?;
        if let Delivery::NotSent { reason, .. } =
            self.ports.tab.perform(&InputCommand::Navigate { url: url.clone() }).await?
        {
            return Ok(Err(format!("{url} could not be opened: {reason}")));
        }
        let started = self.now();
        self.settling.note_action(&before.document, started);
        let page = loop {
            self.decide_held().await?;
            let late = self.now() >= started + START_PAGE.max(self.timeout());
            let page = self.ports.tab.page_status().await?;
            match self.settling.judge_arrival(&page, self.trail.baseline(), FOLLOW_UP) {
                Settled::Ready => break page,
                Settled::Loading(reason) if late && page.load <= Load::Parsing => {
                    return Ok(Err(format!("{url} could not be opened: {}", still_loading(&reason))));
                }
                _ if late => break page,
                _ => self.poll_gap(started).await,
            }
        };
        if page.changes.dialogs.iter().chain(&page.dialog).any(|dialog| dialog.kind == "beforeunload")
            && page.document == before.document
        {
            return Ok(Err(format!(
                "{url} was not opened: the page in the tab asks whether it may be left; save or discard what is on it"
            )));
        }
        if let Some(error) = &page.load_error {
            let remedy = match page.changes.blocked_urls.last() {
                Some(blocked_urls) => format!("{blocked_urls} is not among the allowed sites"),
                None => "check the address, and that its server is running".into(),
            };
            return Ok(Err(format!("{url} could not be opened ({error}): {remedy}")));
        }
        // What the start page shows is not the doing of any step.
        self.ports.tab.set_baseline(None, None).await?;
        self.settling.note_start();
        self.keep_start(&url);
        self.trail.start_afresh(self.now());
        Ok(Ok(()))
    }

    /// As [`Run::open`], if the guards let this author go there.
    pub(super) async fn open_for(&mut self, url: &str, author: Author) -> Result<Result<(), String>, Fault> {
        if author != Author::User {
            let page = self.ports.tab.page_status().await?;
            if let Some(refusal) = self.refusal(&Action::GoTo(self.fill(url)), None, author, &page).await? {
                return Ok(Err(refusal));
            }
        }
        self.open(url).await
    }

    pub(super) async fn replay(&mut self, flow: &Flow, author: Author) -> Result<Ending, Fault> {
        self.replay_with(flow, author, &[]).await
    }

    /// A step that has something at its place in `stand_ins` takes that as its action.
    pub(super) async fn replay_with(
        &mut self,
        flow: &Flow,
        author: Author,
        stand_ins: &[Option<Doing>],
    ) -> Result<Ending, Fault> {
        let failed = |reason: String| Ok(Ending::new(RunStatus::Failed, reason));
        for (name, value) in &flow.vars {
            if !self.options.secrets.iter().any(|secret| secret.name == *name) {
                let value = fill(value, &|name| self.vars.get(name).or(flow.vars.get(name)).cloned());
                self.vars.entry(name.clone()).or_insert(value);
            }
        }
        self.confide_flow(flow);
        let readings = match self.read_steps(flow, author, stand_ins) {
            Ok(readings) => readings,
            Err(error) => return Ok(Ending::new(RunStatus::CouldNotRun, error.to_string())),
        };
        if let Some(url) = &flow.url
            && let Err(reason) = self.open_for(url, author).await?
        {
            return failed(reason);
        }
        if let Some(error) = unexpected_error_page(&self.ports.tab.page_status().await?, &readings) {
            return failed(format!("The start page is an error page: {error}"));
        }

        let mut skipped = 0;
        // Where in the log each of the flow's steps began.
        let mut starts = vec![];
        let late_failure = |run: &mut Run, starts: &[u32]| {
            let late = run.trail.overturned.take()?;
            let number = starts.partition_point(|start| *start <= late.step);
            Some(if number == 0 {
                late.for_later_step()
            } else {
                format!("Step {number}, {}: {}", late.sentence, late.explanation)
            })
        };
        for (number, (step, reading)) in (1..).zip(flow.steps.iter().zip(&readings)) {
            self.honour_pause().await;
            let sentence = reading.objective.as_ref().map_or(reading.sentence.clone(), |words| self.lift(words));
            let (name, place) = (step.name.clone(), Some(step.place.clone()));
            starts.push(self.steps_started.get());
            self.start_action(reading.plan.action(), Event::StepStarted { sentence: sentence.clone(), name, place });
            let (status, explanation) = self.replay_step(step, reading).await?;
            self.end_step(status, &explanation);
            if let Some(reason) = late_failure(self, &starts) {
                return failed(reason);
            }
            match status {
                StepStatus::Passed => {}
                StepStatus::Skipped => skipped += 1,
                _ => {
                    let sentence = self.guards.secrets.conceal(&self.as_logged(&sentence));
                    return failed(format!("Step {number}, {sentence}: {explanation}"));
                }
            }
        }
        self.see_out(readings.last().map(|reading| &reading.plan)).await?;
        if let Some(reason) = late_failure(self, &starts) {
            return failed(reason);
        }
        let passed = readings.len() - skipped;
        let steps = if passed == 1 { "step" } else { "steps" };
        let skipped = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
        Ok(Ending::new(RunStatus::Passed, format!("{passed} {steps} passed{skipped}.")))
    }

    /// No later step would notice a late write's failure, or that the page took back what the last step saw.
    async fn see_out(&mut self, last: Option<&Plan>) -> Result<(), Fault> {
        let (page, has_waited) = self.await_outstanding().await?;
        let expect = last.map(|plan| self.filled(plan).expect).unwrap_or_default();
        if self.overturn_late(&page, &expect, Late::All).is_some() || !has_waited {
            return Ok(());
        }
        let texts: Vec<_> =
            expect.into_iter().filter(|expectation| matches!(expectation, Expectation::Text(_))).collect();
        let verdicts = self.check_locally(&texts, &page, true).await?;
        // What showed before the last action and has gone since was not taken back.
        let is_taken_back = |text: &Expectation| matches!(text, Expectation::Text(text) if words::contains_words(&page.changes.came.join("\n"), text));
        let mut unmet =
            texts.iter().zip(&verdicts).filter(|(text, verdict)| verdict.ruling == Ruling::Fail && is_taken_back(text));
        if let (Some((_, unmet)), Some(latest)) = (unmet.next(), self.trail.actions.len().checked_sub(1)) {
            self.overturn(latest, vec![verdict::unmet(unmet)]);
        }
        Ok(())
    }

    async fn replay_step(&mut self, step: &FlowStep, reading: &Reading) -> Result<(StepStatus, String), Fault> {
        if let Some(name) = step.action.iter().chain(&step.expect).find_map(|sentence| self.lacking_variable(sentence))
        {
            let status = if step.optional { StepStatus::Skipped } else { StepStatus::Failed };
            return Ok((status, format!("{{{{{name}}}}} has no value, since no earlier step has read it")));
        }
        if let Some(objective) = &reading.objective {
            let timeout = self.options.timeout.replace(reading.plan.timeout);
            self.trail.ignore(&reading.plan.ignore);
            let ending = self.pursue(objective, &[]).await;
            self.options.timeout = timeout;
            let ending = ending?;
            match ending.status {
                RunStatus::Passed if reading.plan.expect.is_empty() => return Ok((StepStatus::Passed, ending.summary)),
                RunStatus::Passed => {}
                _ => return Ok((StepStatus::Failed, ending.summary)),
            }
        }
        let done = self.step(&reading.plan).await?;
        Ok((done.status, done.explanation))
    }

    fn read_steps(
        &self,
        flow: &Flow,
        author: Author,
        stand_ins: &[Option<Doing>],
    ) -> Result<Vec<Reading>, SentenceError> {
        let timeout = flow.timeout.unwrap_or(self.timeout());
        let mut readings = flow.steps.iter().map(|step| read_step(step, timeout)).collect::<Result<Vec<_>, _>>()?;
        for ((reading, step), stand_in) in readings.iter_mut().zip(&flow.steps).zip(stand_ins) {
            if let Some(doing) = stand_in {
                reading.sentence = step.name.clone().unwrap_or("the caller's action".into());
                reading.plan.doing = doing.clone();
            }
        }
        let (mut next_answer, mut last) = (None, true);
        for Reading { plan, .. } in readings.iter_mut().rev() {
            (plan.next_answer, plan.last, plan.author) = (next_answer.clone(), last, author);
            plan.ignore.extend(flow.ignore.iter().cloned());
            match &plan.doing {
                Doing::Nothing => {}
                Doing::Action(Action::AnswerDialog(answer)) => next_answer = Some(answer.clone()),
                _ => next_answer = None,
            }
            last = false;
        }
        Ok(readings)
    }
}

fn read_step(step: &FlowStep, timeout: Millis) -> Result<Reading, SentenceError> {
    let expect = step.expect.iter().map(|sentence| parse_expectation(sentence)).collect::<Result<Vec<_>, _>>()?;
    let (sentence, objective, doing) = match step.action.as_ref().map(|sentence| (sentence, parse_action(sentence))) {
        None => (format!("expect {}", step.expect.join(", and ")), None, Doing::Nothing),
        Some((_, Ok(action))) => (action.shown(), None, Doing::Action(action)),
        Some((sentence, Err(SentenceError::FreeForm))) => (sentence.clone(), Some(sentence.clone()), Doing::Nothing),
        Some((_, Err(error))) => return Err(error),
    };
    let plan = Plan {
        expect,
        patient: true,
        optional: step.optional,
        timeout: step.timeout.unwrap_or(timeout),
        retries: step.retries,
        ignore: step.ignore.clone(),
        ..Plan::new(doing, Author::User)
    };
    Ok(Reading { sentence, objective, plan })
}

/// Leaving an error page at once is as good as expecting it.
fn unexpected_error_page(page: &PageStatus, readings: &[Reading]) -> Option<String> {
    let (error, first) = (page.error_page()?, &readings.first()?.plan);
    let leaves = matches!(first.doing, Doing::Action(Action::GoTo(_)) | Doing::Departed(_));
    let is_ignored = first.ignore.iter().any(|part| words::contains_loosely(&format!("{error} {}", page.url), part));
    (!leaves && !is_ignored && !expects_error_page(&first.expect)).then_some(error)
}
