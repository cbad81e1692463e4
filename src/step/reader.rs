//! Reads the page: its status, its text and its elements. It changes nothing and never waits.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::console_errors::ConsoleErrors;
use super::failed_requests::FailedRequests;
use super::stubs::Stubs;
use super::{Env, RunError};
use crate::page::words::contains_words;
use crate::page::{
    ConsoleMessage, DrawnRows, Element, ElementId, ElementQuery, Hints, Observation, PageStatus, PageText, QueryResult,
    Scroller,
};

pub struct PageReader {
    env: Rc<Env>,
    pub(crate) hints: RefCell<Hints>,
    /// What each element was when it was last listed. Lists reuse their nodes, so an id does not identify a row.
    listed: RefCell<BTreeMap<ElementId, Listing>>,
    /// The pages that have been listed, by their address without its query.
    seen_pages: RefCell<BTreeSet<String>>,
    pub(crate) failed_requests: RefCell<FailedRequests>,
    pub(super) console_errors: RefCell<ConsoleErrors>,
    pub(super) stubs: RefCell<Stubs>,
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
            console_errors: RefCell::default(),
            stubs: RefCell::default(),
        }
    }

    pub async fn status(&self) -> Result<PageStatus, RunError> {
        let page = self.env.ports.tab.page_status().await?;
        self.failed_requests.borrow_mut().note(&page);
        self.console_errors.borrow_mut().note_status(&page);
        self.stubs.borrow_mut().note(&page);
        Ok(page)
    }

    /// Forgets the console's errors from before `since`.
    pub fn watch_console(&self, since: crate::Millis, is_watched: bool) {
        self.console_errors.replace(ConsoleErrors::new(since, is_watched));
    }

    pub(super) async fn read_console(&self) -> Result<(), RunError> {
        let messages = self.console().await?;
        self.console_errors.borrow_mut().note_messages(&messages);
        Ok(())
    }

    pub async fn query(&self, query: &ElementQuery) -> Result<QueryResult, RunError> {
        Ok(self.env.ports.tab.query(query).await?)
    }

    pub async fn text(&self) -> Result<PageText, RunError> {
        Ok(self.env.ports.tab.text().await?)
    }

    pub(super) async fn console(&self) -> Result<Vec<ConsoleMessage>, RunError> {
        Ok(self.env.ports.tab.console().await?)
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

    /// The nearest scroller at or above the element.
    pub(super) async fn scroller(&self, id: &ElementId, is_across: bool) -> Result<Option<Scroller>, RunError> {
        Ok(self.query(&ElementQuery::Scroller { id: id.clone(), is_across }).await?.scrollers.pop())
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

    /// Whether a listed element has come to stand for something else.
    pub(super) fn has_changed(&self, element: &Element) -> bool {
        self.listed.borrow().get(&element.id).is_some_and(|was| {
            was.name != element.name || was.row.as_ref().is_some_and(|row| !element.surroundings.contains(row))
        })
    }
}

/// An address without its query. The fragment stays, since it is the route of some applications.
fn route(url: &str) -> String {
    url.split('#').filter_map(|part| part.split('?').next()).collect::<Vec<_>>().join("#")
}
