//! Gathering the evidence for expectations.

use super::{Doing, Fault, Plan, Run};
use crate::Millis;
use crate::language::{Condition, Expectation, Target};
use crate::locate::Use;
use crate::log::{Event, Moment};
use crate::page::{Element, Image, PageStatus, PageText, UiState};
use crate::verify::expectation::{self as rules, Ruled};
use crate::verify::verdict::Before;
use crate::verify::{Outcome, Ruling, Verdict};

/// A picture that keeps changing must not keep the model busy.
const MOST_MODEL_LOOKS: u32 = 3;
const PICTURE_POLL: Millis = 500;

impl Run {
    pub(super) fn needs_model(&self, expectation: &Expectation) -> bool {
        match expectation {
            Expectation::Visual(_) => true,
            Expectation::State(_) => self.options.vision_only.is_some(),
            _ => false,
        }
    }

    /// What the expectations make of the page before the action.
    pub(super) async fn check_before(&self, expectations: &[Expectation], page: &PageStatus) -> Result<Before, Fault> {
        let verdicts = self.check_locally(expectations, page, false).await?;
        Ok(match verdicts.iter().all(|verdict| verdict.ruling == Ruling::Pass) {
            false => Before::Unmet,
            true if verdicts.len() < expectations.len() => Before::Unknown,
            true => Before::Held,
        })
    }

    /// One look at the page for each expectation that needs no model. With `passing`, a message that has gone counts.
    pub(super) async fn check_locally(
        &self,
        expectations: &[Expectation],
        page: &PageStatus,
        passing: bool,
    ) -> Result<Vec<Verdict>, Fault> {
        let passage = self.passages_for(expectations).await?;
        let mut verdicts = vec![];
        for expectation in expectations.iter().filter(|expectation| !self.needs_model(expectation)) {
            let finding = match expectation {
                Expectation::Text(sought)
                | Expectation::NoText(sought)
                | Expectation::UrlContains(sought)
                | Expectation::TitleContains(sought)
                    if sought.trim().is_empty() =>
                {
                    (Ruling::Inconclusive, "its variable is empty, so there is nothing to look for".into())
                }
                Expectation::Text(text) => rules::text(text, &passage, page, passing.then(|| self.trail.baseline())),
                Expectation::NoText(text) => rules::no_text(text, &passage, page),
                Expectation::UrlContains(part) => rules::url(part, page),
                Expectation::TitleContains(part) => rules::title(part, page),
                Expectation::State(state) => rules::state(*state, &UiState::of(page)),
                Expectation::Downloaded(name) => rules::downloaded(name, &self.trail.downloads),
                Expectation::HasValue(target, value) => {
                    self.of_element(target, Use::Value, page, |element| rules::value(value, element)).await?
                }
                Expectation::HasText(target, text) => {
                    self.of_element(target, Use::Look, page, |element| rules::own_text(text, element)).await?
                }
                Expectation::Is(target, condition) => self.of_condition(target, *condition, page).await?,
                Expectation::Visual(_) => continue,
            };
            verdicts.push(verdict(expectation, finding));
        }
        Ok(verdicts)
    }

    async fn passages_for(&self, expectations: &[Expectation]) -> Result<PageText, Fault> {
        let sought = |expectation: &Expectation| match expectation {
            Expectation::Text(text) | Expectation::NoText(text) => Some(text.clone()),
            _ => None,
        };
        let texts: Vec<String> = expectations.iter().filter_map(sought).collect();
        if texts.is_empty() {
            return Ok(PageText::default());
        }
        let found = self.ports.tab.query(&crate::page::ElementQuery::Passages { texts }).await?;
        Ok(PageText { text: found.text, unread_frames: found.unread_frames, truncated: found.truncated })
    }

    async fn of_element(
        &self,
        target: &Target,
        wanted: Use,
        page: &PageStatus,
        rule: impl Fn(&Element) -> Ruled,
    ) -> Result<Ruled, Fault> {
        if let Some(reason) = rules::unreadable(page) {
            return Ok((Ruling::Inconclusive, reason));
        }
        Ok(self
            .find(target, wanted)
            .await?
            .map_or_else(|obstacle| (Ruling::Fail, obstacle.reason), |element| rule(&element)))
    }

    async fn of_condition(&self, target: &Target, condition: Condition, page: &PageStatus) -> Result<Ruled, Fault> {
        let wanted = match condition {
            Condition::Checked | Condition::Unchecked => Use::Check,
            Condition::Enabled | Condition::Disabled => Use::Click,
            Condition::Visible | Condition::Hidden => Use::Look,
        };
        if wanted == Use::Look && rules::unreadable(page).is_none() {
            let outcome = self.seek(target, wanted).await?.err().map(|obstacle| obstacle.outcome);
            match (condition, outcome) {
                (Condition::Visible, Some(Outcome::Ambiguous)) => {
                    return Ok((Ruling::Pass, format!("{target} shows more than once")));
                }
                (Condition::Hidden, Some(Outcome::NotFound)) => return self.of_absence(target).await,
                _ => {}
            }
        }
        self.of_element(target, wanted, page, |element| rules::condition(condition, element)).await
    }

    /// A miss proves nothing if the selector is wrong, the hint was never given, or a frame is unread.
    async fn of_absence(&self, target: &Target) -> Result<Ruled, Fault> {
        let Some(query) = self.query_for(target) else {
            return Ok((Ruling::Inconclusive, format!("no observation has listed {target}")));
        };
        let result = self.ports.tab.query(&query).await?;
        let unread = result.unread_frames.first().map(|url| format!("the frame {url} could not be read"));
        Ok(match result.problem.or(unread) {
            Some(gap) => (Ruling::Inconclusive, format!("{target} was not found, but {gap}")),
            None => (Ruling::Pass, format!("{target} does not show")),
        })
    }

    /// Asks the model about the other expectations, and again until the deadline if the picture changes.
    pub(super) async fn check_with_model(&mut self, plan: &Plan, deadline: Millis) -> Result<Vec<Verdict>, Fault> {
        let expectations: Vec<_> = plan.expect.iter().filter(|expectation| self.needs_model(expectation)).collect();
        let (mut verdicts, mut seen, mut looks) = (vec![], None, 0);
        while !expectations.is_empty() {
            let image = self.plain_picture().await?;
            if seen.as_ref() != Some(&image) {
                verdicts = self.judge_all(&expectations, &image).await?;
                (seen, looks) = (Some(image), looks + 1);
            }
            let hopeless = !plan.patient || looks >= MOST_MODEL_LOOKS || self.now() >= deadline;
            if hopeless || verdicts.iter().all(|verdict| verdict.ruling == Ruling::Pass) {
                break;
            }
            self.ports.clock.sleep(PICTURE_POLL).await;
        }
        if let (Some(image), Doing::Nothing) = (seen, &plan.doing) {
            self.log(Event::Picture { moment: Moment::Hinted, image });
        }
        Ok(verdicts)
    }

    async fn judge_all(&mut self, expectations: &[&Expectation], image: &Image) -> Result<Vec<Verdict>, Fault> {
        let mut verdicts = vec![];
        for expectation in expectations {
            verdicts.push(match expectation {
                Expectation::State(state) => verdict(expectation, rules::state(*state, &self.classify(image).await?)),
                visual => self.judge(&visual.to_string(), image).await?,
            });
        }
        Ok(verdicts)
    }
}

fn verdict(expectation: &Expectation, (ruling, explanation): Ruled) -> Verdict {
    Verdict { expectation: expectation.to_string(), ruling, explanation }
}
