//! What the recorder in a page reports: facts about each thing that a person did.

use serde::Deserialize;

use crate::language::{Condition, Description, Expectation, Target};
use crate::locate::{Found, Use, descriptions, locate};
use crate::page::{Chord, CssPoint, DialogAnswer, Element, ElementQuery, Field, PageText, QueryResult};

const MOST_PICKED_CHARACTERS: usize = 80;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Touch {
    pub motion: Motion,
    /// The same for all that comes of one press of a button or a key.
    pub cause: String,
    pub sighting: Option<Sighting>,
    /// None while typing goes on in one field, and for what no page has seen.
    pub before: Option<Glimpse>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Motion {
    Click {
        at: CssPoint,
    },
    /// It follows its two clicks.
    DoubleClick,
    RightClick,
    Drag,
    Key {
        chord: Chord,
    },
    /// `text` is all that the field now holds.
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
    /// The page's own script is about to reload it or move through its history.
    PageMoves,
    Arrive {
        way: Way,
    },
    /// With no glimpse, picking was called off.
    Pick,
    End,
}

/// How a tab came to an address.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Page,
    Address,
    Reload,
    History,
}

/// Where a touch came from, by the browser's own account. The address and title are the tab's.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Whereabouts {
    pub tab: u32,
    pub frame: u32,
    pub url: String,
    pub title: String,
}

/// One frame at one moment.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Glimpse {
    pub document: String,
    pub url: String,
    pub title: String,
    pub text: PageText,
    pub headings: Vec<String>,
    /// The text of live regions.
    pub messages: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sighting {
    pub element: Element,
    pub rivals: Vec<Rivals>,
}

/// What a scope finds in the element's frame, and in each of the others.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rivals {
    pub query: ElementQuery,
    pub here: QueryResult,
    pub elsewhere: Vec<QueryResult>,
}

impl Sighting {
    /// The shortest description that a replay would take to mean this element and no other.
    pub(super) fn target(&self, wanted: Use) -> Option<Target> {
        descriptions(&self.element)
            .into_iter()
            .find(|description| self.picks_out(description, wanted))
            .map(Target::Described)
    }

    fn picks_out(&self, description: &Description, wanted: Use) -> bool {
        let covers = |rivals: &&Rivals| matches!(&rivals.query, ElementQuery::Wanted { name, near, .. } if *name == description.name && *near == description.near);
        let Some(Rivals { here, elsewhere, .. }) = self.rivals.iter().find(covers) else { return false };
        // How frames lie among each other is not known here, so it must hold with the others before and after.
        [true, false].into_iter().all(|first| {
            let mut whole = here.clone();
            for other in elsewhere {
                let at = if first { whole.elements.len() } else { 0 };
                whole.elements.splice(at..at, other.elements.iter().cloned());
                whole.anchors.extend(other.anchors.iter().cloned());
            }
            matches!(locate(description, wanted, &whole), Found::One(found) if found.id == self.element.id)
        })
    }

    /// What a person who points at this element most likely wants to find there again.
    pub(super) fn expectation(&self) -> Option<Expectation> {
        let element = &self.element;
        let is = |condition, wanted| Some(Expectation::Is(self.target(wanted)?, condition));
        match (element.checked, element.field, &element.value) {
            (Some(true), ..) => is(Condition::Checked, Use::Check),
            (Some(false), ..) => is(Condition::Unchecked, Use::Check),
            _ if element.disabled => is(Condition::Disabled, Use::Click),
            (_, Some(Field::Password | Field::Card), _) => is(Condition::Visible, Use::Look),
            (_, _, Some(value)) => Some(Expectation::HasValue(self.target(Use::Value)?, value.clone())),
            _ => opening(&element.text).map(Expectation::Text).or_else(|| is(Condition::Visible, Use::Look)),
        }
    }
}

/// How a text begins, in whole words.
fn opening(text: &str) -> Option<String> {
    let line = text.lines().next()?.trim_end_matches('…').trim();
    let start: String = line.chars().take(MOST_PICKED_CHARACTERS).collect();
    let whole_words = start.rsplit_once(' ').filter(|_| start.len() < line.len()).map_or(&*start, |(words, _)| words);
    Some(whole_words.to_owned()).filter(|words| !words.is_empty())
}
