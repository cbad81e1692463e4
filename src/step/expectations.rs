//! Reads what each expectation needs from the page, or asks the model. `verify::expectation` makes the ruling.

use super::open_actions::OpenActions;
use super::{Env, Executor, PageReader, RunError, Step, StepKind};
use crate::Millis;
use crate::language::{Condition, Expectation, Target};
use crate::locate::Use;
use crate::log::{Event, Moment};
use crate::page::{Element, ElementQuery, Image, PageStatus, PageText, UiState};
use crate::verify::expectation::{self as rules, CheckOutcome};
use crate::verify::verdict::Before;
use crate::verify::{CheckResult, Outcome, Verdict};

/// A picture that keeps changing must not keep the model busy.
const MOST_MODEL_LOOKS: u32 = 3;
const PICTURE_POLL: Millis = 500;

/// Checks the expectations that need no model.
pub(super) struct Checker<'a> {
    env: &'a Env,
    reader: &'a PageReader,
    actions: &'a OpenActions,
}

impl Checker<'_> {
    /// Whether the expectations hold before the action is sent.
    pub async fn check_before(&self, expectations: &[Expectation], page: &PageStatus) -> Result<Before, RunError> {
        let verdicts = self.check(expectations, page, false).await?;
        Ok(match verdicts.iter().all(|verdict| verdict.ruling == CheckResult::Pass) {
            false => Before::Unmet,
            // A fresh expectation is not checked beforehand, and is taken to have held, so that the action needs an effect.
            true if expectations.iter().any(|expectation| self.env.options.needs_model(expectation)) => Before::Unknown,
            true => Before::Held,
        })
    }

    /// One look at the page for each expectation that needs no model. With `transient`, a message that came and went counts too.
    pub async fn check(
        &self,
        expectations: &[Expectation],
        page: &PageStatus,
        transient: bool,
    ) -> Result<Vec<Verdict>, RunError> {
        let passage = self.passages_for(expectations).await?;
        let mut verdicts = vec![];
        for expectation in expectations.iter().filter(|expectation| !self.env.options.needs_model(expectation)) {
            let finding = match expectation {
                Expectation::Text(sought)
                | Expectation::NoText(sought)
                | Expectation::UrlContains(sought)
                | Expectation::TitleContains(sought)
                    if sought.trim().is_empty() =>
                {
                    (CheckResult::Inconclusive, "its variable is empty, so there is nothing to look for".into())
                }
                Expectation::Text(text) => {
                    rules::text(text, &passage, page, transient.then(|| self.actions.baseline()))
                }
                Expectation::NoText(text) => rules::no_text(text, &passage, page),
                Expectation::UrlContains(part) => rules::url(part, page),
                Expectation::TitleContains(part) => rules::title(part, page),
                Expectation::State(state) => rules::state(*state, &UiState::of(page)),
                Expectation::Downloaded(name) => rules::downloaded(name, &self.actions.downloads),
                Expectation::HasValue(target, value) => {
                    self.of_element(target, Use::Value, page, |element| rules::value(value, element)).await?
                }
                Expectation::HasText(target, text) => {
                    self.of_element(target, Use::Look, page, |element| rules::own_text(text, element)).await?
                }
                Expectation::Is(target, condition) => self.of_condition(target, *condition, page).await?,
                Expectation::Visual(_) | Expectation::Fresh { .. } => continue,
            };
            verdicts.push(verdict(expectation, finding));
        }
        Ok(verdicts)
    }

    async fn passages_for(&self, expectations: &[Expectation]) -> Result<PageText, RunError> {
        let sought = |expectation: &Expectation| match expectation {
            Expectation::Text(text) | Expectation::NoText(text) => Some(text.clone()),
            _ => None,
        };
        let texts: Vec<String> = expectations.iter().filter_map(sought).collect();
        if texts.is_empty() {
            return Ok(PageText::default());
        }
        let found = self.reader.query(&ElementQuery::Passages { texts }).await?;
        Ok(PageText { text: found.text, unread_frames: found.unread_frames, truncated: found.truncated })
    }

    async fn of_element(
        &self,
        target: &Target,
        wanted: Use,
        page: &PageStatus,
        rule: impl Fn(&Element) -> CheckOutcome,
    ) -> Result<CheckOutcome, RunError> {
        if let Some(reason) = rules::unreadable(page) {
            return Ok((CheckResult::Inconclusive, reason));
        }
        Ok(self
            .reader
            .find(target, wanted)
            .await?
            .map_or_else(|obstacle| (CheckResult::Fail, obstacle.reason), |element| rule(&element)))
    }

    async fn of_condition(
        &self,
        target: &Target,
        condition: Condition,
        page: &PageStatus,
    ) -> Result<CheckOutcome, RunError> {
        let wanted = match condition {
            Condition::Checked | Condition::Unchecked => Use::Check,
            Condition::Enabled | Condition::Disabled => Use::Click,
            Condition::Visible | Condition::Hidden => Use::Look,
        };
        if wanted == Use::Look && rules::unreadable(page).is_none() {
            let outcome = self.reader.find_quickly(target, wanted).await?.err().map(|obstacle| obstacle.outcome);
            match (condition, outcome) {
                (Condition::Visible, Some(Outcome::Ambiguous)) => {
                    return Ok((CheckResult::Pass, format!("{target} shows more than once")));
                }
                (Condition::Hidden, Some(Outcome::NotFound)) => return self.of_absence(target).await,
                _ => {}
            }
        }
        self.of_element(target, wanted, page, |element| rules::condition(condition, element)).await
    }

    /// A miss proves nothing if the selector is wrong, the hint was never given, or a frame is unread.
    async fn of_absence(&self, target: &Target) -> Result<CheckOutcome, RunError> {
        let Some(query) = self.reader.query_for(target) else {
            return Ok((CheckResult::Inconclusive, format!("no observation has listed {target}")));
        };
        let result = self.reader.query(&query).await?;
        let unread = result.unread_frames.first().map(|url| format!("the frame {url} could not be read"));
        Ok(match result.problem.or(unread) {
            Some(gap) => (CheckResult::Inconclusive, format!("{target} was not found, but {gap}")),
            None => (CheckResult::Pass, format!("{target} does not show")),
        })
    }
}

impl Executor {
    pub(super) fn checker(&self) -> Checker<'_> {
        Checker { env: &self.env, reader: &self.reader, actions: &self.actions }
    }

    /// Asks the model about the other expectations, and again until the deadline if the picture changes.
    pub(super) async fn check_with_model(&mut self, step: &Step, deadline: Millis) -> Result<Vec<Verdict>, RunError> {
        let expectations: Vec<_> =
            step.expect.iter().filter(|expectation| self.env.options.needs_model(expectation)).collect();
        let (mut verdicts, mut seen, mut looks) = (vec![], None, 0);
        while !expectations.is_empty() {
            let image = self.camera.plain().await?;
            if seen.as_ref() != Some(&image) {
                verdicts = self.judge_all(&expectations, &image).await?;
                (seen, looks) = (Some(image), looks + 1);
            }
            let hopeless = !step.policy.auto_wait || looks >= MOST_MODEL_LOOKS || self.env.now() >= deadline;
            if hopeless || verdicts.iter().all(|verdict| verdict.ruling == CheckResult::Pass) {
                break;
            }
            self.env.sleep(PICTURE_POLL).await;
        }
        if let (Some(image), StepKind::Check) = (seen, &step.kind) {
            self.env.log.add(Event::Picture { moment: Moment::Hinted, image });
        }
        Ok(verdicts)
    }

    async fn judge_all(&mut self, expectations: &[&Expectation], image: &Image) -> Result<Vec<Verdict>, RunError> {
        let mut verdicts = vec![];
        for expectation in expectations {
            verdicts.push(match expectation {
                Expectation::State(state) => {
                    verdict(expectation, rules::state(*state, &self.model.classify(image).await?))
                }
                visual => self.model.judge(&visual.to_string(), image).await?,
            });
        }
        Ok(verdicts)
    }
}

fn verdict(expectation: &Expectation, (ruling, explanation): CheckOutcome) -> Verdict {
    Verdict { expectation: expectation.to_string(), ruling, explanation }
}
