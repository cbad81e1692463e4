//! What was known when an action was sent. Everything that follows is compared with it.

use serde::{Deserialize, Serialize};

use super::{Finding, Write};
use crate::Millis;
use crate::language::Action;
use crate::page::words::contains_loosely;
use crate::page::{Element, Field, PageStatus, Request};
use crate::rules::lexicon::{List, Words};
use crate::rules::request::{self, Kind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    /// Puts text into a field.
    Type,
    /// Changes a form in another way, or moves between its fields.
    Edit,
    /// Gives a file to a form, whose other fields may still be empty.
    Upload,
    /// A submit button, Enter in a field, or a button with a name like "Save".
    Submit,
    /// Reveals existing content, such as a tab, a menu or a help answer.
    Disclose,
    /// Follows a link, or uses the browser's own navigation.
    Navigate,
    #[default]
    Other,
}

/// Whether the step's expectations held before the action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Before {
    /// They all held, or there are none, so they prove nothing about the action.
    #[default]
    Held,
    Unmet,
    /// Only the model can judge one of them, and it was not asked.
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub before: PageStatus,
    pub kind: ActionKind,
    /// The name of what was acted on. For Enter in a field, that of its form's button.
    pub target: String,
    pub expected: Before,
    /// The action owns whatever starts between these times. `until` is set when the next action is sent.
    pub began: Millis,
    pub until: Option<Millis>,
    /// The start times of its requests that ended before `until`, and so have been judged already.
    pub judged: Vec<Millis>,
    /// When its first write started, if before `until`. It is kept here because old requests leave the page status.
    pub wrote_at: Option<Millis>,
    /// When the last of its input was sent.
    pub sent: Millis,
    pub timeout: Millis,
    /// Text that the run typed recently.
    pub typed: Vec<String>,
    /// Possible errors that earlier actions caused. Any other message that already showed is a permanent banner.
    pub possible_errors: Vec<String>,
    /// Parts of messages, exceptions, addresses and selectors that are known to be harmless.
    pub ignore: Vec<String>,
    /// The `ignore` of the later steps that wait for its page. It does not excuse this action's writes or exceptions.
    pub later_ignore: Vec<String>,
    /// Its writes as judged on the previous page. Only the in-page library needs this, as it restarts on each page.
    pub carried: Vec<Write>,
    /// Its writes that a guard held and refused.
    pub refused: Vec<Finding>,
}

impl ActionKind {
    pub fn of(action: &Action, target: Option<&Element>) -> Self {
        let is_field = target.is_some_and(|target| target.field.is_some());
        match (action, target) {
            (Action::Type { .. }, _) => ActionKind::Type,
            (Action::Select { .. } | Action::Unselect { .. } | Action::Check(_) | Action::Uncheck(_), _) => {
                ActionKind::Edit
            }
            (Action::Upload { .. }, _) => ActionKind::Upload,
            (Action::GoTo(_) | Action::Back | Action::Forward | Action::Reload, _) => ActionKind::Navigate,
            (Action::SwitchTab(_) | Action::CloseTab, _) => ActionKind::Navigate,
            (Action::Hover(_) | Action::Scroll { .. } | Action::ScrollTo(_), _) => ActionKind::Disclose,
            (Action::Press(chord), _) if is_field && chord.key == "Enter" => ActionKind::Submit,
            (Action::Press(chord), _) if is_field && !(chord.control || chord.meta) => ActionKind::Type,
            (Action::Click(_), Some(field)) if field.field.is_some_and(|field| field != Field::File) => {
                ActionKind::Edit
            }
            (Action::Click(_), Some(tick)) if tick.checked.is_some() || tick.role == "option" => ActionKind::Edit,
            (Action::Press(chord), _) if !["Enter", " "].contains(&chord.key.as_str()) => ActionKind::Other,
            (Action::Click(_) | Action::DoubleClick(_) | Action::Press(_), Some(target)) => Self::of_pressing(target),
            _ => ActionKind::Other,
        }
    }

    fn of_pressing(target: &Element) -> Self {
        if target.expanded.is_some() || matches!(target.role.as_str(), "tab" | "treeitem") {
            ActionKind::Disclose
        } else if target.href.as_ref().is_some_and(|href| href.starts_with("http") && !href.ends_with('#')) {
            ActionKind::Navigate
        } else if target.submits.is_some() || Words::of(&target.name).has(List::Save) {
            ActionKind::Submit
        } else {
            ActionKind::Other
        }
    }

    pub fn edits(self) -> bool {
        matches!(self, ActionKind::Type | ActionKind::Edit)
    }
}

impl Baseline {
    pub fn covers(&self, moment: Millis) -> bool {
        self.began <= moment && self.until.is_none_or(|until| moment < until)
    }

    /// The requests that the action caused, however late, each with its kind.
    pub fn requests<'a>(&'a self, page: &'a PageStatus) -> impl Iterator<Item = (&'a Request, Kind)> {
        let own = page.requests.iter().filter(|request| self.has_caused(request, page));
        own.map(|request| (request, request::kind_of(request, &self.target, &self.typed)))
    }

    pub fn ignores(&self, text: &str) -> bool {
        self.excuses(text) || self.later_ignore.iter().any(|part| contains_loosely(text, part))
    }

    /// Whether the action's own step ignores this write or exception.
    pub fn excuses(&self, text: &str) -> bool {
        self.ignore.iter().any(|part| contains_loosely(text, part))
    }

    /// Whether the URL's path, or the route in its fragment, has changed.
    pub fn has_changed_route(&self, after: &PageStatus) -> bool {
        let route = |page: &PageStatus| {
            let (address, fragment) = page.url.split_once('#').unwrap_or((&page.url, ""));
            let fragment = if fragment.starts_with(['/', '!']) { fragment } else { "" };
            [address, fragment].map(|part| part.split('?').next().unwrap_or_default().to_owned())
        };
        route(&self.before) != route(after)
    }

    pub fn is_new_document(&self, after: &PageStatus) -> bool {
        !after.document.is_empty() && !self.before.document.is_empty() && after.document != self.before.document
    }

    fn has_caused(&self, request: &Request, page: &PageStatus) -> bool {
        match request.baseline_at {
            Some(baseline_at) => self.covers(baseline_at),
            // A background autosave belongs to the action if it sends newly typed text.
            None if request.background => {
                let is_first =
                    || !self.before.requests.iter().any(|old| old.digest == request.digest && old.url == request.url);
                let is_here = page.document == self.before.document && request.method != "GET";
                self.covers(request.started) && is_here && request::carries(request, &self.typed) && is_first()
            }
            None => self.covers(request.started),
        }
    }
}
