//! Reads the page: its status, its elements, and the element that a target means. It changes nothing and never waits.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::failed_requests::FailedRequests;
use super::widgets::is_harmless;
use super::{Env, Obstacle, RunError};
use crate::language::{Description, Target};
use crate::locate::{self, Found, Use};
use crate::page::words::contains_words;
use crate::page::{
    DrawnRows, Element, ElementId, ElementQuery, Hints, Interactivity, Observation, PageStatus, PageText, QueryResult,
};
use crate::verify::Outcome;

pub struct PageReader {
    env: Rc<Env>,
    pub(crate) hints: RefCell<Hints>,
    /// What each element was when it was last listed. Lists reuse their nodes, so an id does not identify a row.
    listed: RefCell<BTreeMap<ElementId, Listing>>,
    /// The pages that have been listed, by their address without its query.
    seen_pages: RefCell<BTreeSet<String>>,
    pub(crate) failed_requests: RefCell<FailedRequests>,
}

struct Listing {
    name: String,
    /// Kept only if other elements have the same name.
    row: Option<String>,
}

impl PageReader {
    pub(super) fn new(env: Rc<Env>) -> Self {
        PageReader {
            env,
            hints: RefCell::default(),
            listed: RefCell::default(),
            seen_pages: RefCell::default(),
            failed_requests: RefCell::default(),
        }
    }

    pub async fn status(&self) -> Result<PageStatus, RunError> {
        let page = self.env.ports.tab.page_status().await?;
        self.failed_requests.borrow_mut().note(&page);
        Ok(page)
    }

    pub async fn query(&self, query: &ElementQuery) -> Result<QueryResult, RunError> {
        Ok(self.env.ports.tab.query(query).await?)
    }

    pub async fn text(&self) -> Result<PageText, RunError> {
        Ok(self.env.ports.tab.text().await?)
    }

    /// The page's lines that hold these words.
    pub(super) async fn lines_with(&self, words: &str) -> Result<Vec<String>, RunError> {
        let text = self.query(&ElementQuery::Passages { texts: vec![words.to_owned()] }).await?.text;
        Ok(text.lines().filter(|line| contains_words(line, words)).map(str::to_owned).collect())
    }

    /// None if it has gone or no longer shows.
    pub(super) async fn element(&self, id: &ElementId) -> Result<Option<Element>, RunError> {
        Ok(self.query(&ElementQuery::Element { id: id.clone() }).await?.elements.into_iter().next())
    }

    /// The table or list that the element is, holds, heads or lies in.
    pub(super) async fn rows(&self, id: &ElementId) -> Result<Option<DrawnRows>, RunError> {
        Ok(self.query(&ElementQuery::Rows { id: id.clone() }).await?.rows)
    }

    /// The first of these elements that is in a list, if they are all in one list or in none.
    async fn in_one_list<'a>(&self, elements: &[&'a Element]) -> Result<Option<&'a Element>, RunError> {
        let mut found: Option<(&Element, ElementId)> = None;
        for element in elements {
            let is_in_found = found.as_ref().is_some_and(|(_, list)| element.is_within(list));
            let rows = if is_in_found { None } else { self.rows(&element.id).await? };
            if rows.is_some_and(|rows| found.get_or_insert((element, rows.element.clone())).1 != rows.element) {
                return Ok(None);
            }
        }
        Ok(found.map(|(element, _)| element))
    }

    /// The element as it is now.
    pub(super) async fn refresh(&self, element: Option<&Element>) -> Result<Option<Element>, RunError> {
        let Some(element) = element else { return Ok(None) };
        self.element(&element.id).await
    }

    pub(super) async fn focused(&self) -> Result<Option<Element>, RunError> {
        Ok(self.query(&ElementQuery::Focused).await?.elements.into_iter().next())
    }

    /// What is in view, with hints, for somebody who will choose a target from it.
    pub async fn observe(&self, page: &PageStatus) -> Result<Observation, RunError> {
        Ok(self.list(page, &self.query(&ElementQuery::Viewport).await?))
    }

    /// As [`PageReader::observe`], for the run's own use. It does not count as having listed the elements.
    pub async fn peek(&self) -> Result<Observation, RunError> {
        let (page, found) = (self.status().await?, self.query(&ElementQuery::Viewport).await?);
        Ok(Observation::new(&page, &found, &mut self.hints.borrow_mut()))
    }

    /// Gives hints to the elements, and remembers what each one stood for.
    pub fn list(&self, page: &PageStatus, found: &QueryResult) -> Observation {
        self.seen_pages.borrow_mut().insert(route(&page.url));
        for element in found.elements.iter().filter(|element| element.field.is_none() && element.value.is_none()) {
            let is_repeated = found.elements.iter().any(|other| other.name == element.name && other.id != element.id);
            let row = element.surroundings.first().filter(|_| is_repeated).cloned();
            self.listed.borrow_mut().insert(element.id.clone(), Listing { name: element.name.clone(), row });
        }
        Observation::new(page, found, &mut self.hints.borrow_mut())
    }

    /// Whether an observation has shown the page at this address.
    pub fn has_shown(&self, url: &str) -> bool {
        self.seen_pages.borrow().contains(&route(url))
    }

    /// The one element that the target means now. A miss lists the closest names.
    pub async fn find(&self, target: &Target, wanted: Use) -> Result<Result<Element, Obstacle>, RunError> {
        match self.find_quickly(target, wanted).await? {
            Err(obstacle) => Ok(Err(self.explain_miss(obstacle, target, wanted).await?)),
            found => Ok(found),
        }
    }

    /// As [`PageReader::find`], but cheap enough to poll, because a miss does not look for the closest names.
    pub async fn find_quickly(&self, target: &Target, wanted: Use) -> Result<Result<Element, Obstacle>, RunError> {
        let missing = |reason: String| Ok(Err(Obstacle::new(Outcome::NotFound, reason)));
        let Some(query) = self.query_for(target) else {
            return missing(format!("no observation has listed {target}; observe, and use a hint from that"));
        };
        let result = self.query(&query).await?;
        let found = match (target, &result.elements[..]) {
            (Target::Described(description), _) => locate::locate(description, wanted, &result),
            (_, []) => Found::None,
            (Target::Css(_) | Target::Xpath(_), [_, _, ..]) => Found::Several(result.elements.iter().collect()),
            (_, [element, ..]) => Found::One(element),
        };
        let found = match found {
            Found::Several(all) if wanted == Use::Rows => {
                self.in_one_list(&all).await?.map_or(Found::Several(all), Found::One)
            }
            other => other,
        };
        if let Target::Described(description) = target
            && let Some(control) = self.find_composite(description, wanted, &found).await?
        {
            return Ok(Ok(control));
        }
        match (found, target) {
            (Found::One(element), Target::Hint(_)) if self.has_changed(element) => missing(format!(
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

    /// A control that has no name of its own, or whose name stands on several of its parts.
    async fn find_composite(
        &self,
        description: &Description,
        wanted: Use,
        found: &Found<'_>,
    ) -> Result<Option<Element>, RunError> {
        let (Some(name), Use::Type | Use::Select) = (&description.name, wanted) else { return Ok(None) };
        match found {
            Found::One(element) if element.field.is_some() || element.has_popup || element.expanded.is_some() => {
                return Ok(None);
            }
            Found::One(element) if element.interactivity > Interactivity::Listener || element.role == "radiogroup" => {
                return Ok(None);
            }
            Found::Several(all) if wanted == Use::Type => {
                let parts = self.query(&ElementQuery::Parts { id: all[0].id.clone() }).await?.elements;
                let is_box = |part: &Element| part.rect.width < 2.0 * part.rect.height && parts.len() > 3;
                let is_part = |one: &&Element| {
                    parts.iter().any(|part| part.id == one.id && (part.segment.is_some() || is_box(part)))
                };
                // Two dates of one name are still ambiguous, unless they stand on one line as a range does.
                let is_repeated = |one: &Element| {
                    let segment =
                        |of: &Element| parts.iter().find(|part| part.id == of.id).and_then(|part| part.segment);
                    let is_elsewhere = |other: &Element| (other.rect.y - one.rect.y).abs() > one.rect.height / 2.0;
                    segment(one).is_some()
                        && all.iter().any(|other| segment(other) == segment(one) && is_elsewhere(other))
                };
                return Ok(all.iter().all(|one| is_part(one) && !is_repeated(one)).then(|| all[0].clone()));
            }
            Found::Several(_) => return Ok(None),
            _ => {}
        }
        let mut result =
            self.query(&ElementQuery::Labelled { name: name.clone(), near: description.near.clone() }).await?;
        result.elements.retain(|control| locate::may_stand_for_caption(control, wanted) && is_harmless(control));
        Ok(match locate::locate(description, Use::Look, &result) {
            Found::One(control) => Some(control.clone()),
            _ => None,
        })
    }

    /// None for a hint that was never given.
    pub(super) fn query_for(&self, target: &Target) -> Option<ElementQuery> {
        Some(match target {
            Target::Described(description) => description.query(),
            Target::Point(at) => ElementQuery::Point { at: *at },
            Target::Css(selector) => ElementQuery::Css { selector: selector.clone() },
            Target::Xpath(path) => ElementQuery::Xpath { path: path.clone() },
            Target::Hint(hint) => ElementQuery::Element { id: self.hints.borrow().element(hint)?.clone() },
        })
    }

    /// Adds the closest names to a miss of [`PageReader::find_quickly`].
    pub(super) async fn explain_miss(
        &self,
        miss: Obstacle,
        target: &Target,
        wanted: Use,
    ) -> Result<Obstacle, RunError> {
        if miss.outcome != Outcome::NotFound || !matches!(target, Target::Described(_)) {
            return Ok(miss);
        }
        let controls = self.query(&ElementQuery::Controls).await?;
        Ok(Obstacle::new(Outcome::NotFound, locate::explain_none(target, wanted, &controls)))
    }

    fn has_changed(&self, element: &Element) -> bool {
        self.listed.borrow().get(&element.id).is_some_and(|was| {
            was.name != element.name || was.row.as_ref().is_some_and(|row| !element.surroundings.contains(row))
        })
    }
}

/// An address without its query. The fragment stays, since it is the route of some applications.
fn route(url: &str) -> String {
    url.split('#').filter_map(|part| part.split('?').next()).collect::<Vec<_>>().join("#")
}
