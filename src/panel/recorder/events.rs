//! The events that the page's recorder reports, and the targets and expectations that are made from them.

use serde::Deserialize;

use crate::flow::{Candidate, candidates, is_stable_name};
use crate::language::{Condition, Description, Expectation, Target};
use crate::locate::Use;
use crate::page::{Chord, CssPoint, DialogAnswer, Element, ElementQuery, Field, PageText, QueryResult};

const MAX_PICKED_CHARACTERS: usize = 80;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordedEvent {
    pub motion: RecordedInput,
    /// An id shared by all events that one press of a button or key caused.
    pub cause: String,
    pub sighting: Option<RecordedElement>,
    /// The frame before the event. None for further typing in the same field, and for events from outside the page.
    pub before: Option<FrameSnapshot>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RecordedInput {
    Click {
        at: CssPoint,
    },
    /// Reported after its two clicks.
    DoubleClick,
    RightClick,
    Drag,
    Key {
        chord: Chord,
    },
    /// `text` is the field's whole value.
    Type {
        text: String,
        password: bool,
    },
    Choose {
        option: String,
    },
    Tick {
        on: bool,
    },
    Upload {
        name: String,
    },
    Dialog {
        answer: DialogAnswer,
    },
    /// The page's own script is about to reload or move through the history, so that navigation is not the user's.
    PageMoves,
    Arrive {
        way: NavigationCause,
    },
    /// Without `before`, it means that picking was cancelled.
    Pick,
    End,
}

/// What caused a navigation.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum NavigationCause {
    Page,
    Address,
    Reload,
    History,
}

/// Where an event came from, according to the browser. The address and title are the tab's, not the frame's.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EventOrigin {
    pub tab: u32,
    pub frame: u32,
    pub url: String,
    pub title: String,
}

/// A snapshot of one frame.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FrameSnapshot {
    pub document: String,
    pub url: String,
    pub title: String,
    pub text: PageText,
    pub headings: Vec<String>,
    /// The text of live regions.
    pub messages: Vec<String>,
}

/// The element of an event, with the other elements that its descriptions could match.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordedElement {
    pub element: Element,
    pub rivals: Vec<QueryMatches>,
    #[serde(default)]
    pub cell: Option<RecordedCell>,
}

/// The table's cell that an element is in.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecordedCell {
    pub column: String,
    pub text: String,
    /// The texts of the row's other cells that no other row has.
    pub names: Vec<String>,
}

impl RecordedCell {
    fn expectation(&self) -> Option<Expectation> {
        let name = self.names.iter().find(|name| is_stable_name(name)).or(self.names.first()).cloned();
        let row = Description { role: Some("row".into()), name: Some(name?), ..Description::default() };
        let cell = Target::Cell { column: self.column.clone(), row: Box::new(Target::Described(row)) };
        (self.text.chars().count() <= MAX_PICKED_CHARACTERS).then(|| Expectation::HasExactText(cell, self.text.clone()))
    }
}

/// What a query matches in the element's own frame, and in each of the other frames.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct QueryMatches {
    pub query: ElementQuery,
    pub here: QueryResult,
    pub elsewhere: Vec<QueryResult>,
}

impl RecordedElement {
    /// The steadiest description that a replay would take to mean this element and no other.
    pub(super) fn target(&self, wanted: Use) -> Option<Target> {
        candidates(&self.element, wanted)
            .into_iter()
            .find(|candidate| self.matches_only_this(candidate, wanted))
            .map(|candidate| Target::Described(candidate.description))
    }

    fn matches_only_this(&self, candidate: &Candidate, wanted: Use) -> bool {
        let description = &candidate.description;
        let covers = |rivals: &&QueryMatches| matches!(&rivals.query, ElementQuery::Wanted { name, near, .. } if *name == description.name && *near == description.near);
        let Some(QueryMatches { here, elsewhere, .. }) = self.rivals.iter().find(covers) else { return false };
        // The order of the frames is unknown here, so it must match with the other frames both first and last.
        [true, false].into_iter().all(|first| {
            let mut whole = here.clone();
            for other in elsewhere {
                let at = if first { whole.elements.len() } else { 0 };
                whole.elements.splice(at..at, other.elements.iter().cloned());
                whole.anchors.extend(other.anchors.iter().cloned());
            }
            candidate.picks(&self.element, wanted, &whole)
        })
    }

    /// The most likely expectation for an element that the user picked.
    pub(super) fn expectation(&self) -> Option<Expectation> {
        let element = &self.element;
        let is = |condition, wanted| Some(Expectation::Is(self.target(wanted)?, condition));
        match (element.checked, element.field, &element.value) {
            (Some(true), ..) => is(Condition::Checked, Use::Check),
            (Some(false), ..) => is(Condition::Unchecked, Use::Check),
            _ if element.disabled => is(Condition::Disabled, Use::Click),
            (_, Some(Field::Password | Field::Card), _) => is(Condition::Visible, Use::Look),
            (_, _, Some(value)) => Some(Expectation::HasValue(self.target(Use::Value)?, value.clone())),
            _ => self
                .cell
                .as_ref()
                .and_then(RecordedCell::expectation)
                .or_else(|| first_words(&element.text).map(Expectation::Text))
                .or_else(|| is(Condition::Visible, Use::Look)),
        }
    }
}

/// The start of the text's first line, cut at a word boundary.
fn first_words(text: &str) -> Option<String> {
    let line = text.lines().next()?.trim_end_matches('…').trim();
    let start: String = line.chars().take(MAX_PICKED_CHARACTERS).collect();
    let whole_words = start.rsplit_once(' ').filter(|_| start.len() < line.len()).map_or(&*start, |(words, _)| words);
    Some(whole_words.to_owned()).filter(|words| !words.is_empty())
}
