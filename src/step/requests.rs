//! The steps that work on requests and send no input: `stub` and `send`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::{Executor, LateChecks, RunError, Step, StepResult};
use crate::language::{Action, StubBody, body, is_variable_name};
use crate::log::{Event, StepStatus};
use crate::page::words::{contains_loosely, duration, quoted};
use crate::page::{
    Delivery, InputCommand, OwnAnswer, OwnRequest, PageStatus, Request, RequestFilter, Stub, StubAnswer, absolute,
};
use crate::ports::within;
use crate::verify::{Outcome, Receipt, WriteResult, request_check};

/// How deep into a JSON answer its fields become variables, and how many of them.
const MAX_FIELD_DEPTH: usize = 4;
const MAX_FIELDS: usize = 500;

impl Executor {
    /// Carries out a `stub` or a `send`, without its expectations.
    pub(super) async fn work_on_requests(
        &mut self,
        step: &Step,
        action: &Action,
        sentence: &str,
    ) -> Result<(StepResult, PageStatus), RunError> {
        // What an earlier action has still to write must neither meet the stub nor come after this request.
        let (page, _) = self.wait_for_open_actions().await?;
        let unsent =
            |outcome, reason: &str| Ok((StepResult::unsent(StepStatus::Failed, outcome, reason, &page), page.clone()));
        if let Some(earlier) = self.actions.check_late(&page, &[], LateChecks::WritesOnly) {
            return unsent(Outcome::Blocked, &earlier.to_string());
        }
        if let Some(refusal) = self.refusal(action, None, step.policy.author, &page).await? {
            return unsent(Outcome::Refused, &refusal);
        }
        let result = match action {
            Action::Stub { requests, status, body } => self.stub(requests, *status, body, &page).await?,
            _ => self.send_request(step, action, sentence, &page).await?,
        };
        result.map_or_else(|reason| unsent(Outcome::Refused, &reason), |result| Ok((result, page.clone())))
    }

    async fn stub(
        &mut self,
        requests: &RequestFilter,
        status: u16,
        body: &StubBody,
        page: &PageStatus,
    ) -> Result<Result<StepResult, String>, RunError> {
        let (body, media_type) = match body {
            StubBody::Text(text) => (text.clone(), body::media_type(text).to_owned()),
            StubBody::File(path) => {
                let file = self.files.iter().find(|file| file.path == *path || file.name == *path);
                let text = file.and_then(|file| crate::flow::decode(&BASE64_STANDARD.decode(&file.base64).ok()?).ok());
                match text.zip(file) {
                    Some((text, file)) => (text, file.media_type.clone()),
                    None => {
                        return Ok(Err(format!(
                            "{} is not a text file that the user named or attached",
                            quoted(path, 200)
                        )));
                    }
                }
            }
        };
        let answer = StubAnswer { status, body, media_type, ..StubAnswer::default() };
        self.reader.stubs.borrow_mut().add(Stub { requests: requests.clone(), answer }, self.env.now());
        self.proof.has_stubs = true;
        let stubs = self.reader.stubs.borrow().all();
        Ok(match self.env.ports.tab.perform(&InputCommand::SetStubs { stubs }).await? {
            Delivery::Sent { .. } => Ok(StepResult::unsent(
                StepStatus::Passed,
                Outcome::NoChange,
                &format!("{requests} is answered {status} from now on"),
                page,
            )),
            Delivery::NotSent { reason, .. } | Delivery::Unknown { reason } => Err(reason),
        })
    }

    /// Takes all stubs away. Returns those that no request met.
    pub async fn remove_stubs(&mut self) -> Vec<RequestFilter> {
        let stubs = self.reader.stubs.take();
        if !stubs.all().is_empty() {
            // It fails only if the tab is gone.
            let _ = self.env.ports.tab.perform(&InputCommand::SetStubs { stubs: vec![] }).await;
        }
        stubs.unused()
    }

    /// The inner error says why nothing was sent.
    async fn send_request(
        &mut self,
        step: &Step,
        action: &Action,
        sentence: &str,
        page: &PageStatus,
    ) -> Result<Result<StepResult, String>, RunError> {
        let (env, Action::Send { method, url, body, name }) = (self.env.clone(), action) else {
            return Ok(Err(String::new()));
        };
        let url = match absolute(url, &page.url) {
            Ok(url) => url,
            Err(reason) => return Ok(Err(reason)),
        };
        let is_write = !matches!(method.as_str(), "GET" | "HEAD" | "OPTIONS");
        if let Some(reason) = self.why_not_sendable(method, &url, is_write, page) {
            return Ok(Err(reason));
        }
        env.log.add(Event::Sending { sentence: sentence.to_owned() });
        if let Err(reason) = env.log.journal.write(&*env.ports.store).await {
            env.log.add(Event::Withheld);
            return Err(RunError::Journal(reason));
        }
        self.note_writes(page);
        self.watch_console().await?;
        // No earlier action is to be blamed for this request.
        self.actions.clear();
        env.ports.tab.set_baseline(None, None).await?;
        let had_written = std::mem::replace(&mut self.written.has_written, true);
        let media_type = body::media_type(body.as_deref().unwrap_or_default()).to_owned();
        let request = OwnRequest { method: method.clone(), url: url.clone(), body: body.clone(), media_type };
        let late = OwnAnswer { body: format!("none came within {}", duration(step.timeout)), ..OwnAnswer::default() };
        let OwnAnswer { status, body, redirect } =
            within(&*env.ports.clock, step.timeout, env.ports.tab.send(&request)).await.unwrap_or(Ok(late))?;

        let (error, reply) = if status.is_some() { (None, Some(body.clone())) } else { (Some(body.clone()), None) };
        let sent = Request {
            method: method.clone(),
            url,
            status,
            redirect,
            error,
            reply,
            ended: Some(env.now()),
            ..Request::default()
        };
        let write = request_check::own_write(&sent, page);
        self.written.has_written = had_written || is_write && write.result != WriteResult::Rejected;
        let is_accepted = write.result == WriteResult::Accepted;
        if let Some(name) = name.as_ref().filter(|_| is_accepted) {
            let mut fields = vec![(name.clone(), body.trim().to_owned())];
            add_fields(name, &serde_json::from_str(&body).unwrap_or_default(), 0, &mut fields);
            fields.into_iter().for_each(|(name, value)| self.vars.set_read(&name, value));
        }
        let explanation = request_check::describe(&sent, self.actions.baseline(), page);
        let outcome = if write.result == WriteResult::Unknown { Outcome::Unknown } else { Outcome::Changed };
        let receipt = Receipt {
            writes: Vec::from_iter(is_write.then_some(write)),
            left_trace: is_write,
            ..Receipt::unsent(outcome, explanation.clone(), page)
        };
        let status = if is_accepted { StepStatus::Passed } else { StepStatus::Failed };
        Ok(Ok(StepResult { status, explanation, receipt: Some(receipt), ..StepResult::default() }))
    }

    fn why_not_sendable(&self, method: &str, url: &str, is_write: bool, page: &PageStatus) -> Option<String> {
        let options = &self.env.options;
        if is_write && options.read_only {
            let is_allowed = options.allow_write.iter().any(|part| contains_loosely(url, part));
            let more = if is_allowed { ", and `send` cannot use its exceptions" } else { "" };
            return Some(format!(
                "{method} {} was not sent: the run is read-only{more}",
                crate::page::without_query(url)
            ));
        }
        let stubs = self.reader.stubs.borrow().all();
        let stubbed = stubs.iter().find(|stub| stub.requests.matches(method, url)).map(|stub| {
            format!("the stub {} keeps this request from the server; send it before the stub", stub.requests)
        });
        let no_page = page
            .load_error
            .as_ref()
            .map(|error| format!("it is sent from the page, which could not be loaded ({error})"));
        stubbed.or_else(|| crate::verify::expectation::unreadable(page)).or(no_page)
    }
}

/// Makes `order_id` of the field `id`, and `order_lines_0_price` of a field further in.
fn add_fields(name: &str, value: &Value, depth: usize, fields: &mut Vec<(String, String)>) {
    let parts: Vec<(String, &Value)> = match value {
        Value::Object(object) => object.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, value)| (index.to_string(), value)).collect(),
        Value::Null => vec![],
        _ if depth == 0 || fields.len() > MAX_FIELDS || !is_variable_name(name) => vec![],
        _ => return fields.push((name.to_owned(), value.as_str().map_or_else(|| value.to_string(), String::from))),
    };
    for (key, value) in parts.into_iter().filter(|_| depth < MAX_FIELD_DEPTH) {
        add_fields(&format!("{name}_{key}"), value, depth + 1, fields);
    }
}
