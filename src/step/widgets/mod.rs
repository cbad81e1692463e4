//! Actions that take several inputs: choosing from a list, setting a date, stepping a number.
//!
//! They go by what controls have in common: roles, geometry, and what a click brings up.

mod calendar;
mod chips;
mod clock;
mod date;
pub(super) mod options;
mod popup;
mod select;
mod stepper;
mod unselect;

pub(super) use popup::is_harmless;

use super::stages::{Actionable, Sent, Unsent};
use super::{Executor, Obstacle, RunError, Step};
use crate::Millis;
use crate::language::Action;
use crate::page::{Button, Element, ElementId, ElementQuery, Field, HitPoint, HitTest, InputCommand};
use crate::ports::TabError;
use crate::verify::value::entry::{Moment, moments};

/// How long a part of a widget gets to stop moving, or to react to a click.
const REACTION: Millis = 1000;

/// One action on one control.
struct Widget<'a> {
    executor: &'a Executor,
    /// As it was before the action.
    control: Element,
    /// Where the control passed its hit test.
    spot: HitPoint,
    sent: &'a mut Sent,
    has_sent: bool,
    deadline: Millis,
    /// A layer that lay beside the control before the action, and so is not its popup.
    neighbour: Option<ElementId>,
    /// An option of a list that has been left open.
    left_open: Option<ElementId>,
}

pub(super) enum LeftOpen {
    /// A multiple-choice list that waits for the next `select`, by one of its options.
    List(ElementId),
    /// A picker may open only after its field has been read back.
    Picker(Moment),
}

/// Why an action stopped part of the way.
enum Halt {
    Run(RunError),
    Failed(Obstacle),
    NothingSent(Unsent),
    /// The page did not confirm an input. [`Sent::uncertainty`] says why.
    Uncertain,
}

impl From<RunError> for Halt {
    fn from(error: RunError) -> Self {
        Halt::Run(error)
    }
}

impl From<TabError> for Halt {
    fn from(error: TabError) -> Self {
        Halt::Run(error.into())
    }
}

type Progress<T = ()> = Result<T, Halt>;

fn fail<T>(reason: String) -> Progress<T> {
    Err(Halt::Failed(Obstacle::blocked(reason)))
}

/// Whether typing this text takes more than keys into this one field, or may.
pub(super) fn is_needed_to_type(text: &str, field: &Element) -> bool {
    match moments(text) {
        Some(ends) if field.field == Some(Field::Picker) => ends.len() == 2,
        Some(_) => matches!(field.field, None | Some(Field::Text | Field::Select)) || field.role == "spinbutton",
        None => stepper::may_be_one(text, field),
    }
}

impl Executor {
    pub(super) async fn work_widget(
        &mut self,
        step: &Step,
        ready: &Actionable,
        sent: &mut Sent,
    ) -> Result<Result<(), Unsent>, RunError> {
        let earlier = self.left_open.take();
        let mut widget = self.widget(ready.targets.first().cloned().unwrap_or_default(), sent, step.timeout);
        widget.spot = ready.points.first().cloned().unwrap_or_default();
        widget.left_open =
            earlier.and_then(|(_, open)| if let LeftOpen::List(option) = open { Some(option) } else { None });
        let progress = widget.work(step.action()).await;
        let date = if let Some(Action::Type { text, .. }) = step.action() { moments(text) } else { None };
        let open = date.map(|ends| LeftOpen::Picker(ends[0])).or(widget.left_open.map(LeftOpen::List));
        self.left_open = open.map(|open| (widget.control, open));
        match progress {
            Ok(()) | Err(Halt::Uncertain) => {}
            Err(Halt::Run(error)) => return Err(error),
            Err(Halt::NothingSent(unsent)) => return Ok(Err(unsent)),
            Err(Halt::Failed(obstacle)) => sent.failure = Some(obstacle),
        }
        Ok(Ok(()))
    }

    /// Called when something covers the next target.
    pub(super) async fn close_popup_left_open(&mut self) -> Result<(), RunError> {
        let (Some((control, open)), mut sent) = (self.left_open.take(), Sent::default()) else { return Ok(()) };
        let mut widget = self.widget(control, &mut sent, REACTION);
        let progress = match open {
            LeftOpen::List(option) => widget.dismiss(&option).await,
            LeftOpen::Picker(moment) => widget.close_picker(moment).await.map(drop),
        };
        match progress {
            Err(Halt::Run(error)) => Err(error),
            _ => Ok(()),
        }
    }

    fn widget<'a>(&'a self, control: Element, sent: &'a mut Sent, timeout: Millis) -> Widget<'a> {
        let (spot, deadline) = (HitPoint::default(), self.env.now() + timeout);
        Widget { executor: self, control, spot, sent, has_sent: false, deadline, neighbour: None, left_open: None }
    }
}

impl Widget<'_> {
    async fn work(&mut self, action: Option<&Action>) -> Progress {
        if self.left_open.is_none() && self.control.expanded != Some(true) {
            self.neighbour = self.popup().await?.map(|open| open.popup.id);
        }
        match action {
            Some(Action::Select { option, .. }) => self.select(option).await,
            Some(Action::Unselect { option, .. }) => self.unselect(option).await,
            Some(Action::Type { text, .. }) => match moments(text) {
                Some(ends) => self.set_date(text, &ends).await,
                None => self.step_to(text).await,
            },
            _ => Ok(()),
        }
    }

    fn now(&self) -> Millis {
        self.executor.env.now()
    }

    fn is_late(&self) -> bool {
        self.now() >= self.deadline
    }

    async fn query(&self, query: ElementQuery) -> Progress<Vec<Element>> {
        Ok(self.executor.reader.query(&query).await?.elements)
    }

    async fn element(&self, id: &ElementId) -> Progress<Option<Element>> {
        Ok(self.executor.reader.element(id).await?)
    }

    /// Looks until `look` finds something, or for `limit`.
    async fn wait_for<T>(&self, limit: Millis, look: impl AsyncFn() -> Progress<Option<T>>) -> Progress<Option<T>> {
        let started = self.now();
        loop {
            let is_last = self.now() >= started + limit;
            match look().await? {
                None if !is_last => self.executor.pause(started).await,
                found => return Ok(found),
            }
        }
    }

    /// The inner error says why the input did not reach the page.
    async fn try_send(&mut self, command: InputCommand) -> Progress<Result<(), Unsent>> {
        let result = self.sent.record(self.executor.env.ports.tab.perform(&command).await?);
        self.has_sent |= result.is_ok();
        if self.sent.uncertainty.is_some() { Err(Halt::Uncertain) } else { Ok(result) }
    }

    async fn send(&mut self, command: InputCommand) -> Progress {
        match self.try_send(command).await? {
            Ok(()) => Ok(()),
            Err(unsent) if self.has_sent => Err(Halt::Failed(unsent.obstacle)),
            Err(unsent) => Err(Halt::NothingSent(unsent)),
        }
    }

    async fn click_control(&mut self) -> Progress {
        self.send(click(self.spot.clone())).await
    }

    /// Sends input to a part once that holds still. False if it has gone, or stays covered.
    async fn try_at(&mut self, id: &ElementId, command: impl Fn(HitPoint) -> InputCommand) -> Progress<bool> {
        let started = self.now();
        loop {
            let is_last = self.now() >= started + REACTION;
            match self.executor.env.ports.tab.hit_test(id).await? {
                HitTest::Clear { spot } if self.try_send(command(spot.clone())).await?.is_ok() => return Ok(true),
                HitTest::Gone => return Ok(false),
                _ if is_last => return Ok(false),
                _ => self.executor.pause(started).await,
            }
        }
    }

    async fn try_click(&mut self, id: &ElementId) -> Progress<bool> {
        self.try_at(id, click).await
    }

    async fn type_into(&mut self, field: &Element, text: &str) -> Progress {
        let command = |spot| InputCommand::Type { spot, text: text.to_owned() };
        if !self.has_sent && field.id == self.control.id {
            return self.send(command(self.spot.clone())).await;
        }
        if self.try_at(&field.id, command).await? { Ok(()) } else { fail(format!("{} took no text", field.label())) }
    }
}

fn click(spot: HitPoint) -> InputCommand {
    InputCommand::Click { spot, button: Button::Left, count: 1 }
}
