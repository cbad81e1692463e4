//! Judges `after reload` and `on page` in a second tab, whose writes are dropped. The working tab is left as it is.

use super::loading::Loading;
use super::{Author, Env, Executor, Options, RunError, Step, StepKind, StepPolicy};
use crate::Millis;
use crate::language::{Action, Expectation};
use crate::page::{InputCommand, PageStatus, Purpose, absolute, words};
use crate::ports::{Ports, TabError};

use crate::verify::{CheckResult, Verdict};

/// How long the first load is watched before the page is loaded again. Each later one gets twice as long.
const FIRST_LOOK: Millis = 1000;

impl Executor {
    /// The verdicts on the step's fresh expectations, up to the first that does not hold.
    pub(super) async fn check_fresh(&mut self, step: &Step) -> Result<Vec<Verdict>, RunError> {
        let mut verdicts: Vec<Verdict> = vec![];
        for written in &step.expect {
            let Expectation::Fresh { expectation, url } = written else { continue };
            if verdicts.iter().any(|verdict| verdict.ruling != CheckResult::Pass) {
                break;
            }
            // An autosave must have its turn first.
            let (page, _) = self.wait_for_open_actions().await?;
            let (ruling, found) = match self.fresh_address(url.as_deref(), step.policy.author, &page).await? {
                Ok(address) => self.check_at(&address, expectation, step).await?,
                Err(reason) => (CheckResult::Inconclusive, reason),
            };
            let explanation = format!("on a fresh load, {found}");
            verdicts.push(Verdict { expectation: written.to_string(), ruling, explanation });
        }
        Ok(verdicts)
    }

    /// Another page's address must pass the same guards as `go to`.
    async fn fresh_address(
        &mut self,
        url: Option<&str>,
        author: Author,
        page: &PageStatus,
    ) -> Result<Result<String, String>, RunError> {
        let here = self.env.secrets.reveal(&page.url);
        let Some(url) = url else { return Ok(Ok(here)) };
        let refusal = self.refusal(&Action::GoTo(url.to_owned()), None, author, page).await?;
        Ok(refusal.map_or_else(|| absolute(url, &here), Err))
    }

    async fn check_at(
        &mut self,
        address: &str,
        expectation: &Expectation,
        step: &Step,
    ) -> Result<(CheckResult, String), RunError> {
        self.env.log.wait("checking on a fresh load");
        let tab = match self.env.ports.tab.open_second().await {
            Err(TabError::Failed { reason }) => {
                self.env.log.end_wait();
                return Ok((CheckResult::Inconclusive, format!("no second tab could be opened: {reason}")));
            }
            opened => opened?,
        };
        let mut second = self.in_second_tab(&tab, step.timeout);
        let held_writes = second.guards.held_writes.clone();
        let outcome = held_writes.run_alongside(Box::pin(second.load_until(address, expectation, step))).await;
        tab.release().await;
        self.env.log.end_wait();
        Ok(match outcome {
            // No model sees the page of a check that the user wrote, so a new site needs no approval.
            Ok((_, ruling, found)) if step.policy.author == Author::User && self.env.options.allow.is_empty() => {
                (ruling, found)
            }
            Ok((page, ruling, found)) => match self.guards.forbidden_page(&page).await {
                Some(refusal) => (CheckResult::Inconclusive, refusal),
                None => (ruling, found),
            },
            // The working tab is unharmed, so the run can go on.
            Err(error) => (CheckResult::Inconclusive, format!("the second tab could not be read: {error}")),
        })
    }

    pub(super) fn in_second_tab(&self, tab: &std::rc::Rc<dyn crate::ports::Tab>, timeout: Millis) -> Executor {
        let ports = Ports { tab: tab.clone(), ..self.env.ports.clone() };
        let options = Options { read_only: true, timeout: Some(timeout), ..Options::default() };
        Executor::in_env(Env::new(ports, options, self.env.secrets.clone(), Default::default(), None), tab.gate())
    }

    /// Loads the page again and again until the timeout, because a server may take a moment to show what it has stored.
    async fn load_until(
        &mut self,
        address: &str,
        expectation: &Expectation,
        step: &Step,
    ) -> Result<(PageStatus, CheckResult, String), RunError> {
        let (deadline, mut look) = (self.env.now() + if step.is_condition { 0 } else { step.timeout }, FIRST_LOOK);
        let mut loading = Loading::since(self.env.now());
        if let Err(reason) = self.open(address, Author::User).await? {
            return Ok((self.reader.status().await?, CheckResult::Inconclusive, reason));
        }
        loop {
            self.wait_until_loaded(&mut loading, expectation.is_absence(), step.timeout).await?;
            let check = Step {
                expect: vec![expectation.clone()],
                timeout: look.min(deadline.saturating_sub(self.env.now())),
                ignore: step.ignore.clone(),
                ..Step::new(StepKind::Check, StepPolicy::scripted(Author::User))
            };
            let result = self.execute(&check).await?;
            let mut unmet = result.verdicts.iter().find(|verdict| verdict.ruling != CheckResult::Pass).cloned();
            let page = if result.passed() {
                // It must still hold once the page is complete. What showed on the way says nothing of what is stored.
                let page = self.wait_until_loaded(&mut loading, expectation.is_absence(), step.timeout).await?;
                let verdicts = self.checker().check(&check.expect, &page, false).await?;
                unmet = verdicts.into_iter().find(|verdict| verdict.ruling == CheckResult::Fail);
                page
            } else {
                self.reader.status().await?
            };
            let (ruling, found) = match (why_no_evidence(expectation, address, &page, &self.env), unmet) {
                (Some(reason), _) => (CheckResult::Inconclusive, reason),
                (None, Some(unmet)) => (CheckResult::Fail, unmet.explanation),
                (None, None) if result.passed() => (CheckResult::Pass, result.explanation),
                (None, None) => (CheckResult::Fail, result.explanation),
            };
            if ruling == CheckResult::Pass || self.env.now() >= deadline {
                return Ok((page, ruling, found));
            }
            self.env.sleep(look.min(deadline - self.env.now()) / 4).await;
            loading = Loading::since(self.env.now());
            self.env.ports.tab.perform(&InputCommand::Reload).await?;
            look *= 2;
        }
    }
}

/// Everything is absent from an error page, from a sign-in page, and from a page whose data did not come.
fn why_no_evidence(expectation: &Expectation, address: &str, page: &PageStatus, env: &Env) -> Option<String> {
    if !expectation.is_absence() {
        return None;
    }
    let path = |url: &str| url.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/').to_owned();
    let mut reads = page.requests.iter().filter(|request| request.purpose == Purpose::Data && request.same_site);
    let failed =
        reads.rfind(|request| request.status.is_some_and(|status| status >= 500 || matches!(status, 401 | 403)));
    let is_elsewhere = path(&env.secrets.reveal(&page.url)) != path(address);
    (page.error_page())
        .or_else(|| is_elsewhere.then(|| format!("it led to {}", words::clip(&path(&page.url), 120))))
        .or_else(|| failed.map(|request| format!("{} failed", request.label())))
        .map(|reason| format!("an absence proves nothing, as {reason}"))
}
