//! Reads what each expectation needs from the page, or asks the model. `verify::expectation` makes the ruling.

use super::open_actions::OpenActions;
use super::{Env, Executor, PageReader, RunError, Step, StepKind};
use crate::Millis;
use crate::language::{Condition, Expectation, RequestOutcome, Subject, Target, pattern};
use crate::locate::Use;
use crate::log::{Event, Moment};
use crate::page::words::loose;
use crate::page::{Element, ElementQuery, Image, PageStatus, PageText, QueryResult, UiState};
use crate::verify::expectation::{self as rules, CheckOutcome};
use crate::verify::request_check;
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
        // The action's own requests are still to come.
        if expectations
            .iter()
            .any(|one| matches!(one, Expectation::Request(_, RequestOutcome::Succeeds | RequestOutcome::Fails)))
        {
            return Ok(Before::Unmet);
        }
        // These say that nothing went wrong, and not that the action worked.
        let is_telling = |one: &&Expectation| !matches!(one, Expectation::Request(..) | Expectation::NoConsoleErrors);
        let verdicts =
            self.check(&Vec::from_iter(expectations.iter().filter(is_telling).cloned()), page, false).await?;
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
                Expectation::HasExactText(target, text) => self.of_exact_text(target, text, page).await?,
                Expectation::HasAttribute { target, name, value } => match self.element(target, Use::Look, page).await?
                {
                    Ok(element) => {
                        rules::attribute(name, value.as_deref(), &self.markup(&element).await?.attributes, &element)
                    }
                    Err(outcome) => outcome,
                },
                Expectation::Count(target, comparison, number) => {
                    let (found, gap) = self.reader.find_all(target).await?;
                    rules::count(*comparison, number, &found, rules::unreadable(page).or(gap))
                }
                Expectation::Matches { subject, pattern, is_negated } => match pattern::compile(pattern) {
                    Ok(pattern) => self.of_pattern(subject, &pattern, *is_negated, page, transient).await?,
                    Err(problem) => (CheckResult::Inconclusive, problem),
                },
                Expectation::Request(filter, outcome) => {
                    let found = request_check::request(filter, *outcome, self.actions.baseline(), page);
                    // A timer may yet send it.
                    match self
                        .actions
                        .unfinished(page)
                        .filter(|_| *outcome == RequestOutcome::NotSent && found.0 == CheckResult::Pass)
                    {
                        Some(reason) => (CheckResult::Inconclusive, reason),
                        None => found,
                    }
                }
                Expectation::NoConsoleErrors => {
                    self.reader.read_console().await?;
                    self.reader.console_errors.borrow().check(self.actions.ignored(), page)
                }
                Expectation::Visual(_) | Expectation::Fresh { .. } | Expectation::LooksLike { .. } => continue,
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
        Ok(self.element(target, wanted, page).await?.map_or_else(|outcome| outcome, |element| rule(&element)))
    }

    /// The element that an expectation is about, or the outcome if there is not just one.
    pub async fn element(
        &self,
        target: &Target,
        wanted: Use,
        page: &PageStatus,
    ) -> Result<Result<Element, CheckOutcome>, RunError> {
        if let Some(reason) = rules::unreadable(page) {
            return Ok(Err((CheckResult::Inconclusive, reason)));
        }
        Ok(self.reader.find(target, wanted).await?.map_err(|obstacle| match obstacle.outcome {
            Outcome::Ambiguous => (CheckResult::Inconclusive, obstacle.reason),
            _ => (CheckResult::Fail, obstacle.reason),
        }))
    }

    /// Among many matches, an element's text is clipped.
    async fn whole_element(
        &self,
        target: &Target,
        page: &PageStatus,
    ) -> Result<Result<Element, CheckOutcome>, RunError> {
        Ok(match self.element(target, Use::Look, page).await? {
            Ok(element) if element.text.len() > 200 && !element.role.ends_with("cell") => {
                Ok(self.reader.element(&element.id).await?.unwrap_or(element))
            }
            other => other,
        })
    }

    async fn markup(&self, element: &Element) -> Result<QueryResult, RunError> {
        self.reader.query(&ElementQuery::Markup { id: element.id.clone() }).await
    }

    async fn of_exact_text(&self, target: &Target, text: &str, page: &PageStatus) -> Result<CheckOutcome, RunError> {
        Ok(match self.whole_element(target, page).await? {
            Ok(element) if loose(element.shown_text()) == loose(text) && element.field.is_none() => {
                rules::exact_text(text, &self.markup(&element).await?.text, &element)
            }
            Ok(element) => rules::exact_text(text, element.shown_text(), &element),
            Err(outcome) => outcome,
        })
    }

    async fn of_pattern(
        &self,
        subject: &Subject,
        pattern: &regex::Regex,
        is_negated: bool,
        page: &PageStatus,
        transient: bool,
    ) -> Result<CheckOutcome, RunError> {
        let dialog = page.dialog.as_ref().or(page.changes.dialogs.last()).map(|dialog| dialog.message.as_str());
        Ok(match subject {
            Subject::Url => rules::one_text_matches(pattern, is_negated, "address", Some(&page.url)),
            Subject::Title => rules::one_text_matches(pattern, is_negated, "title", Some(&page.title)),
            Subject::DialogMessage => rules::one_text_matches(pattern, is_negated, "dialog message", dialog),
            Subject::Text => rules::text_matches(
                pattern,
                is_negated,
                &self.reader.text().await?,
                page,
                transient.then(|| self.actions.baseline()),
            ),
            Subject::Element(target) => self
                .whole_element(target, page)
                .await?
                .map_or_else(|outcome| outcome, |element| rules::matches(pattern, is_negated, &element)),
        })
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
            Condition::Focused | Condition::Unfocused | Condition::Editable | Condition::Uneditable => Use::Value,
        };
        if wanted == Use::Look && rules::unreadable(page).is_none() {
            let miss = self.reader.find_quickly(target, wanted).await?.err();
            let (outcome, doubt) = miss.map_or((None, None), |miss| (Some(miss.outcome), miss.doubt));
            match (condition, outcome) {
                // A miss proves nothing if the selector is wrong, the hint was never given, or a frame is unread.
                (Condition::Hidden, Some(_)) if doubt.is_some() => {
                    return Ok((
                        CheckResult::Inconclusive,
                        format!("{target} was not found, but {}", doubt.unwrap_or_default()),
                    ));
                }
                (Condition::Hidden, Some(Outcome::Ambiguous)) => {
                    return Ok((CheckResult::Fail, format!("{target} shows more than once")));
                }
                (Condition::Visible, Some(Outcome::Ambiguous)) if doubt.is_none() => {
                    return Ok((CheckResult::Pass, format!("{target} shows more than once")));
                }
                (Condition::Hidden, Some(Outcome::NotFound)) => {
                    return Ok((CheckResult::Pass, format!("{target} does not show")));
                }
                _ => {}
            }
        }
        self.of_element(target, wanted, page, |element| rules::condition(condition, element)).await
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

pub(super) fn verdict(expectation: &Expectation, (ruling, explanation): CheckOutcome) -> Verdict {
    Verdict { expectation: expectation.to_string(), ruling, explanation }
}
