//! Looking at the page: waiting for it, observing it, finding a target, and taking its picture.

use std::collections::BTreeMap;

use super::{Fault, Obstacle, Polling, Run};
use crate::Millis;
use crate::language::Target;
use crate::locate::{self, Found, Use};
use crate::log::{Event, Moment};
use crate::page::{
    CssRect, Drawing, Element, ElementId, ElementQuery, IMAGE_WIDTH, Image, Observation, PageStatus, QueryResult,
    Screenshot, State, UiState,
};
use crate::ports::TabError;
use crate::verify::Outcome;
use crate::verify::settle::{FOLLOW_UP, Settled};

const LOADING: &str = "loading: ";
const HIDDEN_POLL: Millis = 250;

/// What each hinted element was when it was last listed. Lists recycle their nodes, so an id is not enough.
#[derive(Default)]
pub(super) struct Shown(BTreeMap<ElementId, Likeness>);

struct Likeness {
    name: String,
    /// Kept only where it alone tells the element from others of its name.
    row: Option<String>,
}

impl Shown {
    fn note(&mut self, result: &QueryResult) {
        for element in result.elements.iter().filter(|element| element.field.is_none() && element.value.is_none()) {
            let has_twin = result.elements.iter().any(|other| other.name == element.name && other.id != element.id);
            let row = element.surroundings.first().filter(|_| has_twin).cloned();
            self.0.insert(element.id.clone(), Likeness { name: element.name.clone(), row });
        }
    }

    fn has_changed(&self, element: &Element) -> bool {
        self.0.get(&element.id).is_some_and(|was| {
            was.name != element.name || was.row.as_ref().is_some_and(|row| !element.surroundings.contains(row))
        })
    }
}

impl Run {
    /// Waits until the page is not loading. At the timeout the text says what still was.
    pub async fn settle(&mut self, timeout: Millis) -> Result<(PageStatus, Option<String>), Fault> {
        self.checkpoint().await;
        let mut started = self.now();
        loop {
            started += self.decide_held().await?;
            let page = self.ports.tab.page_status().await?;
            match self.judge_status(&page, None, FOLLOW_UP) {
                Settled::Ready => return Ok((page, None)),
                Settled::Loading(reason) | Settled::Minor(reason) if self.now() >= started + timeout => {
                    return Ok((page, Some(reason)));
                }
                _ => self.poll_gap(started).await,
            }
        }
    }

    /// The state, once that is not `loading` or the time is up. With no target, no indicator is excused.
    pub(super) async fn await_ready(&mut self, limit: Millis) -> Result<UiState, Fault> {
        let started = self.now();
        loop {
            let late = self.now() >= started.saturating_add(limit);
            let page = self.ports.tab.page_status().await?;
            let mut state = UiState::of(&page);
            if let Settled::Loading(_) = self.settling.judge_arrival(&page, self.trail.baseline(), FOLLOW_UP) {
                state.state = State::Loading;
            }
            if late || state.state != State::Loading {
                return Ok(state);
            }
            self.poll_gap(started).await;
        }
    }

    /// Judges one pulse, and tells the log what is being waited for.
    pub(super) fn judge_status(&mut self, page: &PageStatus, target: Option<&Element>, follow_up: Millis) -> Settled {
        let settled = match self.options.vision_only {
            Some(_) => self.settling.judge_arrival(page, self.trail.baseline(), follow_up),
            None => self.settling.judge(page, self.trail.baseline(), target, follow_up),
        };
        for text in self.settling.take_warnings() {
            self.log(Event::Warning { text });
        }
        match &settled {
            Settled::Loading(reason) | Settled::Minor(reason) | Settled::Unrelated(reason) => {
                self.note_wait(Some(format!("{LOADING}{reason}")))
            }
            _ if self.waiting.borrow().as_ref().is_some_and(|reason| reason.starts_with(LOADING)) => {
                self.note_wait(None)
            }
            _ => {}
        }
        settled
    }

    /// Asks the model for the state until that is not `loading`, or the polls are used up.
    pub async fn poll_state(&mut self, polling: Polling) -> Result<UiState, Fault> {
        let mut polls = 1;
        loop {
            let image = self.plain_picture().await?;
            let state = self.classify(&image).await?;
            if state.state != State::Loading || polls >= polling.max_polls {
                self.note_wait(None);
                return Ok(state);
            }
            self.note_wait(Some("the model sees the page loading".into()));
            self.ports.clock.sleep(polling.poll_interval).await;
            polls += 1;
        }
    }

    /// What is in view now, with hints. It does not wait, and changes nothing on the page.
    pub async fn observe(&mut self, page: &PageStatus) -> Result<Observation, Fault> {
        let result = self.ports.tab.query(&ElementQuery::Viewport).await?;
        Ok(self.list(page, &result))
    }

    /// Gives hints to a survey's elements.
    pub fn list(&mut self, page: &PageStatus, result: &QueryResult) -> Observation {
        self.shown.note(result);
        Observation::new(page, result, &mut self.hints)
    }

    /// The one element that the target means now.
    pub async fn find(&self, target: &Target, wanted: Use) -> Result<Result<Element, Obstacle>, Fault> {
        match self.seek(target, wanted).await? {
            Err(obstacle) => Ok(Err(self.explain(obstacle, target, wanted).await?)),
            found => Ok(found),
        }
    }

    /// As [`Run::find`], but cheap enough to poll: a miss does not look for the closest names.
    pub(super) async fn seek(&self, target: &Target, wanted: Use) -> Result<Result<Element, Obstacle>, Fault> {
        let missing = |reason: String| Ok(Err(Obstacle::new(Outcome::NotFound, reason)));
        let Some(query) = self.query_for(target) else {
            return missing(format!("no observation has listed {target}; observe, and use a hint from that"));
        };
        let result = self.ports.tab.query(&query).await?;
        let found = match (target, &result.elements[..]) {
            (Target::Described(description), _) => locate::locate(description, wanted, &result),
            (_, []) => Found::None,
            (Target::Css(_) | Target::Xpath(_), [_, _, ..]) => Found::Several(result.elements.iter().collect()),
            (_, [element, ..]) => Found::One(element),
        };
        match (found, target) {
            (Found::One(element), Target::Hint(_)) if self.shown.has_changed(element) => missing(format!(
                "{target} has changed since it was listed, and is now {}; observe again",
                element.label()
            )),
            (Found::One(element), _) => Ok(Ok(element.clone())),
            (Found::Several(matches), _) => {
                Ok(Err(Obstacle::new(Outcome::Ambiguous, locate::explain_several(target, &matches))))
            }
            (Found::None, Target::Hint(_)) => {
                missing(format!("{target} is stale: its element has gone; observe again"))
            }
            (Found::None, _) => missing(result.problem.clone().unwrap_or_else(|| format!("nothing matches {target}"))),
        }
    }

    /// None for a hint that was never given.
    pub(super) fn query_for(&self, target: &Target) -> Option<ElementQuery> {
        Some(match target {
            Target::Described(description) => description.query(),
            Target::Point(at) => ElementQuery::Point { at: *at },
            Target::Css(selector) => ElementQuery::Css { selector: selector.clone() },
            Target::Xpath(path) => ElementQuery::Xpath { path: path.clone() },
            Target::Hint(hint) => ElementQuery::Element { id: self.hints.element(hint)?.clone() },
        })
    }

    /// Adds the closest names to a miss of [`Run::seek`].
    pub(super) async fn explain(&self, obstacle: Obstacle, target: &Target, wanted: Use) -> Result<Obstacle, Fault> {
        if obstacle.outcome != Outcome::NotFound || !matches!(target, Target::Described(_)) {
            return Ok(obstacle);
        }
        let controls = self.ports.tab.query(&ElementQuery::Controls).await?;
        Ok(Obstacle::new(Outcome::NotFound, locate::explain_none(target, wanted, &controls)))
    }

    /// The first element of a scope that holds at most one.
    pub(super) async fn element(&self, query: ElementQuery) -> Result<Option<Element>, Fault> {
        Ok(self.ports.tab.query(&query).await?.elements.into_iter().next())
    }

    pub async fn picture(&self, drawing: &Drawing) -> Result<Image, Fault> {
        Ok(self.draw(&self.capture().await?, drawing).await?)
    }

    /// While the tab is in the background and cannot be captured, it waits and says why.
    pub(super) async fn capture(&self) -> Result<Screenshot, Fault> {
        let started = self.now();
        loop {
            match self.ports.tab.capture(&[]).await {
                Err(TabError::Hidden) if self.options.attended || self.now() < started + self.timeout() => {
                    self.note_wait(Some(TabError::Hidden.to_string()));
                    self.ports.clock.sleep(HIDDEN_POLL).await;
                }
                result => {
                    if self.waiting.borrow().as_deref() == Some(&TabError::Hidden.to_string()) {
                        self.note_wait(None);
                    }
                    return Ok(result?);
                }
            }
        }
    }

    pub async fn plain_picture(&self) -> Result<Image, Fault> {
        self.picture(&Drawing { width: IMAGE_WIDTH, ..Drawing::default() }).await
    }

    /// A picture for the report. A step goes on without one that cannot be had.
    pub(super) async fn illustrate(&self, moment: Moment, target: Option<CssRect>, page: &PageStatus) {
        if self.options.pictures
            && page.dialog.is_none()
            && let Ok(screenshot) = self.ports.tab.capture(&[]).await
            && let Ok(image) =
                self.draw(&screenshot, &Drawing { width: IMAGE_WIDTH, target, ..Drawing::default() }).await
        {
            self.log(Event::Picture { moment, image });
        }
    }

    /// Masks the screenshot, and draws on it.
    pub(super) async fn draw(&self, screenshot: &Screenshot, drawing: &Drawing) -> Result<Image, TabError> {
        self.ports.annotator.draw(screenshot, drawing).await.map_err(|reason| TabError::Failed { reason })
    }
}
