//! Several steps from one reply or one `act` call. Each goes ahead only if its author has seen what it depends on.

use std::collections::{BTreeMap, VecDeque};

use crate::language::{Action, Description, PlainStep, Target};
use crate::page::{Element, ElementId, ElementQuery, PageStatus, Reach, words};
use crate::step::{Executor, LateChecks, PageReader, RunError, StepResult};

/// The steps after the first.
pub struct Batch {
    rest: VecDeque<PlainStep>,
    /// For each hint, its element and a description by which to find it again after a redraw.
    hinted: BTreeMap<String, (Element, Target)>,
    url: String,
    /// The dialogs that were open when the steps were chosen.
    dialogs: Vec<ElementId>,
    /// A reason to stop that the last step gave.
    stop: Option<String>,
    /// A message that the last step brought, and that was no failure.
    warning: Option<String>,
}

pub enum Next {
    Step(PlainStep),
    Finished,
    Dropped(Dropped),
}

pub struct Dropped {
    pub sentences: Vec<String>,
    pub reason: String,
}

impl std::fmt::Display for Dropped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (first, more) = (self.sentences.first().map_or("", |first| first), self.sentences.len().saturating_sub(1));
        let more = if more > 0 { format!(" and the {more} after it") } else { String::new() };
        write!(f, "not done, as {}: {}{more}", self.reason, words::clip(first, 160))
    }
}

impl Batch {
    /// Call this before the first step, while the hints still stand for what their author saw.
    pub async fn new(reader: &PageReader, rest: &[PlainStep]) -> Result<Self, RunError> {
        let mut hinted = BTreeMap::new();
        let actions =
            rest.iter().filter_map(|step| if let PlainStep::Action(action) = step { Some(action) } else { None });
        for (target, wanted) in actions.flat_map(Action::uses) {
            if let Target::Hint(hint) = target
                && let Ok(element) = reader.find_quickly(target, wanted).await?
                // A position would mean another row once a step has added or removed one.
                && let Some(again @ Target::Described(Description { ordinal: None, .. })) =
                    reader.stable_target(&element, wanted).await?
            {
                hinted.insert(hint.clone(), (element, again));
            }
        }
        let (url, dialogs) = (reader.status().await?.url, open_dialogs(reader).await?);
        let dialogs = dialogs.into_iter().map(|dialog| dialog.id).collect();
        Ok(Batch { rest: rest.iter().cloned().collect(), hinted, url, dialogs, stop: None, warning: None })
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// Call this after each step.
    pub fn note(&mut self, executor: &Executor, action: Option<&Action>, result: &StepResult) {
        let (dialogs, findings) = result.receipt.as_ref().map_or((&[][..], &[][..]), |it| (&it.dialogs, &it.findings));
        let unseen = dialogs.iter().find(|dialog| !dialog.armed && !matches!(action, Some(Action::AnswerDialog(_))));
        self.stop = match result.passed() && executor.actions.late_failure.is_none() {
            true => unseen.map(|dialog| format!("{} came up", dialog.label())),
            false => Some("a step failed".into()),
        };
        self.warning = findings.iter().find(|finding| finding.warning).map(|finding| finding.text.clone());
    }

    /// Waits for the page, and gives the next step with targets that hold on it.
    pub async fn next(&mut self, executor: &mut Executor) -> Result<Next, RunError> {
        let Some(mut step) = self.rest.front().cloned() else { return Ok(Next::Finished) };
        let reason = match self.stop.take() {
            Some(reason) => Some(reason),
            None => self.obstacle(executor, &mut step).await?,
        };
        Ok(match reason {
            Some(reason) => Next::Dropped(self.drop_rest(reason)),
            None => self.rest.pop_front().map_or(Next::Finished, |_| Next::Step(step)),
        })
    }

    pub fn drop_rest(&mut self, reason: String) -> Dropped {
        Dropped { sentences: self.rest.drain(..).map(|step| step.hidden()).collect(), reason }
    }

    async fn obstacle(&self, executor: &mut Executor, step: &mut PlainStep) -> Result<Option<String>, RunError> {
        let (page, loading) = executor.settle().await?;
        // Nobody looks at the page between these steps, so a late error message counts too.
        if let Some(late) = executor.actions.check_late(&page, &[], LateChecks::All) {
            return Ok(Some(late.to_string()));
        }
        if let Some(dialog) = &page.dialog {
            return Ok(Some(format!("{} came up", dialog.label())));
        }
        let PlainStep::Action(action) = step else {
            // A check quotes the page, and no guard comes before it.
            return Ok(executor.guards.forbidden_page(&page).await);
        };
        if let Some(warning) = self.warning.as_ref().filter(|_| !action.verb().enters_value) {
            return Ok(Some(format!("the step before it gave a warning ({warning})")));
        }
        if action.verb().leaves {
            return Ok(None);
        }
        if let Some(loading) = loading {
            return Ok(Some(format!("the page was still loading ({loading})")));
        }
        if page.url != self.url && !executor.reader.has_shown(&page.url) {
            return Ok(Some("a new page opened".into()));
        }
        self.aim(executor, action, &page).await
    }

    /// Finds the action's targets on the page as it is now, and replaces the hints whose elements were redrawn.
    async fn aim(
        &self,
        executor: &Executor,
        action: &mut Action,
        page: &PageStatus,
    ) -> Result<Option<String>, RunError> {
        let (reader, wanted) = (&executor.reader, action.verb().target);
        let mut elements = vec![];
        for target in action.parts_mut().0 {
            let mut found = match &*target {
                Target::Point(_) => return Ok(Some("a point needs a new screenshot".into())),
                other => reader.find(&executor.resolve(other), wanted).await?,
            };
            if let (Err(_), Target::Hint(hint), true) = (&found, &*target, page.url == self.url)
                && let Some((was, again)) = self.hinted.get(hint)
                && let Ok(now) = reader.find_quickly(again, wanted).await?
                && now.surroundings.first() == was.surroundings.first()
            {
                (*target, found) = (again.clone(), Ok(now));
            }
            match found {
                Ok(element) => elements.push(element),
                Err(miss) => return Ok(Some(miss.reason)),
            }
        }
        let dialogs = open_dialogs(reader).await?;
        let is_affected = |element: &Element, dialog: &Element| {
            element.is_within(&dialog.id) || matches!(element.reach, Reach::Covered { .. })
        };
        let in_the_way = dialogs
            .iter()
            .filter(|dialog| !self.dialogs.contains(&dialog.id))
            .find(|dialog| elements.is_empty() || elements.iter().any(|element| is_affected(element, dialog)));
        Ok(in_the_way.map(|dialog| format!("{} came up", dialog.label())))
    }
}

async fn open_dialogs(reader: &PageReader) -> Result<Vec<Element>, RunError> {
    let found = reader.query(&ElementQuery::Wanted { role: Some("dialog".into()), name: None, near: None }).await?;
    Ok(found.elements.into_iter().filter(|element| element.role.ends_with("dialog")).collect())
}
