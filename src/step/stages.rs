//! What each stage of an attempt hands to the next: [`Actionable`], then [`Sent`], then [`Verified`].

use super::{Obstacle, Step, StepResult};
use crate::log::Table;
use crate::page::{Delivery, DialogAnswer, Element, ElementId, HitPoint, PageStatus};
use crate::verify::verdict::FailureKind;
use crate::verify::{Departure, Evidence};

pub(super) struct Actionable {
    pub page: PageStatus,
    /// The action's targets. For a key, the element that has the focus.
    pub targets: Vec<Element>,
    pub points: Vec<HitPoint>,
}

pub(super) struct NotSent {
    pub obstacle: Obstacle,
    pub page: PageStatus,
}

/// An action that has been sent, or that needed no input.
#[derive(Default)]
pub(super) struct Sent {
    pub before: PageStatus,
    pub target: Option<Element>,
    /// The option that was clicked in a custom list.
    pub option: Option<ClickedOption>,
    /// The fields that a date or a range went into, if there are several, each with its share.
    pub parts: Vec<(Element, String)>,
    pub armed: Option<DialogAnswer>,
    /// What the input back end could only imitate.
    pub caveat: Option<String>,
    /// Why it is not known whether the input arrived.
    pub uncertainty: Option<String>,
    /// Why it stopped part of the way through.
    pub failure: Option<Obstacle>,
    /// Why no input was needed.
    pub already_done: Option<String>,
    /// What `read` read.
    pub read: Option<String>,
    /// The rows that `collect` added.
    pub collected: Option<Table>,
}

impl Sent {
    /// An action that was sent in the previous page.
    pub fn resumed(departure: &Departure) -> Self {
        let uncertainty = (!departure.caused).then(|| "the page was left or loaded again while the step waited".into());
        Sent { uncertainty, ..Sent::default() }
    }

    pub fn is_read_back(&self, step: &Step) -> bool {
        self.already_done.is_some() || step.action().is_some_and(|action| action.verb().enters_value)
    }

    /// The page did not acknowledge the input, and the tab is not where the target leads.
    pub fn is_unconfirmed(&self, after: &PageStatus) -> bool {
        self.uncertainty.is_some() && self.target.as_ref().is_none_or(|target| target.href.as_ref() != Some(&after.url))
    }

    pub fn record(&mut self, delivery: Delivery) -> Result<(), Unsent> {
        match delivery {
            Delivery::Sent { caveat } => self.caveat = caveat.or(self.caveat.take()),
            Delivery::Unknown { reason } => self.uncertainty = Some(reason),
            Delivery::NotSent { reason, passing } => {
                return Err(Unsent { obstacle: Obstacle::blocked(reason), temporary: passing });
            }
        }
        Ok(())
    }
}

/// The option that was clicked in a custom list, and the page as it was before the list opened.
#[derive(Default)]
pub(super) struct ClickedOption {
    pub id: ElementId,
    /// The options that showed already.
    pub shown_before: Vec<ElementId>,
    /// The lines that held the option's words already.
    pub lines_before: Vec<String>,
    /// It was chosen already, and so was not clicked.
    pub was_chosen: bool,
    /// The list showed the option's new state.
    pub was_marked: bool,
    /// The list can still be cancelled, so what it shows is not kept yet.
    pub is_unconfirmed: bool,
}

/// It is certain that nothing reached the page.
pub(super) struct Unsent {
    pub obstacle: Obstacle,
    /// Another try may find the way clear.
    pub temporary: bool,
}

pub(super) struct Verified {
    pub result: StepResult,
    pub page: PageStatus,
    pub evidence: Evidence,
    pub failure_kind: Option<FailureKind>,
}

impl Verified {
    pub fn into_result(self) -> (StepResult, PageStatus) {
        (self.result, self.page)
    }
}

pub(super) enum Attempt {
    Sent(Box<(Sent, Verified)>),
    NotSent(Box<NotSent>),
    /// On the element that was found, the action means this one.
    Means(crate::language::Action),
    /// The previous attempt has left a trace after all, so nothing was sent.
    PreviousLeftTrace,
}
