//! Waits until an action can be sent: the page has settled, and the target is found, enabled and not covered.

use super::long_lists::TargetSearch;
use super::stages::{Actionable, NotSent};
use super::wait::{Poll, still_loading};
use super::{Executor, Obstacle, RunError, Step, command};
use crate::Millis;
use crate::language::{Action, Target, Use};
use crate::page::{Element, HitPoint, HitTest, Load, PageStatus, Reach, State};
use crate::verify::Outcome;
use crate::verify::expectation::unreadable;
use crate::verify::settle::{FOLLOW_UP, Settled};

/// A tab that is closing cannot be read for a moment, before the run goes back to its opener.
const TAB_CLOSING: Millis = 2000;

/// Why the action cannot be sent yet, and for how long that is waited out.
enum NotYet {
    /// Until the timeout.
    Temporary(Obstacle),
    /// Until the timeout, but only with `auto_wait`.
    Blocked(Obstacle),
    /// As `Blocked`. The failure lists the names that are closest to this target.
    Missing(Obstacle, Target, Use),
    /// For `TAB_CLOSING`.
    Unreadable(Obstacle),
    /// Not at all.
    Final(Obstacle),
    /// For as long as it takes, because it ends by itself.
    Unsettled,
}

type Check<T> = Result<Result<T, NotYet>, RunError>;

impl Executor {
    pub(super) async fn wait_until_actionable(
        &mut self,
        step: &Step,
        started: Millis,
    ) -> Result<Result<Actionable, NotSent>, RunError> {
        if let (Some(polling), true) = (self.env.options.vision_only, step.policy.auto_wait)
            && self.wait_for_state_by_sight(polling).await?.state == State::Loading
        {
            let obstacle = Obstacle::blocked(still_loading(&format!("so the model said {} times", polling.max_polls)));
            return Ok(Err(NotSent { obstacle, page: self.reader.status().await? }));
        }
        let (mut poll, mut search) = (Poll::since(started), TargetSearch::default());
        loop {
            let (page, waited) = self.poll(&mut poll).await?;
            if self.env.control.is_cancelled() {
                let obstacle = Obstacle::new(Outcome::Refused, "the call was cancelled, so this was not sent");
                return Ok(Err(NotSent { obstacle, page }));
            }
            let is_late = waited >= step.timeout;
            let gives_up = is_late || !step.policy.auto_wait;
            let obstacle = match self.check_actionable(step.action(), &page, &search).await? {
                Ok(_) if Box::pin(self.count_in_long_list(step.action(), &mut search)).await? => continue,
                Ok((targets, points)) => {
                    self.env.log.end_wait();
                    return Ok(Ok(Actionable { page, targets, points }));
                }
                Err(NotYet::Final(obstacle)) => obstacle,
                Err(NotYet::Unreadable(obstacle)) if waited >= TAB_CLOSING => obstacle,
                Err(NotYet::Temporary(obstacle)) if is_late => obstacle,
                Err(NotYet::Blocked(obstacle)) if gives_up => obstacle,
                Err(NotYet::Missing(_, target, wanted)) if search.is_due(waited, gives_up) => {
                    let began = self.env.now();
                    if !Box::pin(self.count_in_long_list(step.action(), &mut search)).await? {
                        Box::pin(self.scroll_to_target(&target, wanted, &mut search)).await?;
                    }
                    poll.started += self.env.now() - began;
                    continue;
                }
                Err(NotYet::Missing(miss, target, wanted)) if gives_up => {
                    let miss = search.explain(miss);
                    self.reader.explain_miss(miss, &target, wanted).await?
                }
                Err(NotYet::Blocked(obstacle) | NotYet::Missing(obstacle, ..)) => {
                    self.env.log.wait(obstacle.reason);
                    continue;
                }
                Err(_) => continue,
            };
            return Ok(Err(NotSent { obstacle, page }));
        }
    }

    /// One look at the page. With no action, the page need only have settled.
    async fn check_actionable(
        &mut self,
        action: Option<&Action>,
        page: &PageStatus,
        search: &TargetSearch,
    ) -> Check<(Vec<Element>, Vec<HitPoint>)> {
        let no_targets = Ok(Ok((vec![], vec![])));
        if let Some(Action::AnswerDialog(_)) = action {
            let none = Obstacle::new(Outcome::NotFound, "no native dialog is open; click the button of a page's own");
            let is_there = page.dialog.is_some() || self.actions.has_unclaimed_dialog(page);
            return if is_there { no_targets } else { Ok(Err(NotYet::Blocked(none))) };
        }
        if let Some(dialog) = &page.dialog {
            let reason = format!("{} is open; answer it with `accept dialog` or `dismiss dialog`", dialog.label());
            return Ok(Err(NotYet::Final(Obstacle::blocked(reason))));
        }
        if let Some(action) = action.filter(|action| action.verb().leaves) {
            return if self.must_stay(action, None, page) { Ok(Err(NotYet::Unsettled)) } else { no_targets };
        }

        let mut targets = match self.find_targets(action, page, search).await? {
            Ok(targets) => targets,
            Err(not_yet) => return Ok(Err(not_yet)),
        };
        let Some(action) = action else { return no_targets };
        if let Action::Press(_) = action {
            targets.extend(self.reader.focused().await?);
        }
        if self.must_stay(action, targets.first(), page) {
            return Ok(Err(NotYet::Unsettled));
        }
        if !action.verb().hit_tests {
            return Ok(Ok((targets, vec![])));
        }
        Ok(self.hit_points(action, &targets).await?.map(|points| (targets, points)))
    }

    /// A page that is still loading outranks a missing target, which it may explain.
    async fn find_targets(
        &mut self,
        action: Option<&Action>,
        page: &PageStatus,
        search: &TargetSearch,
    ) -> Check<Vec<Element>> {
        let mut found = vec![];
        if page.load > Load::Parsing {
            if let Some(reason) = unreadable(page) {
                return Ok(Err(NotYet::Unreadable(Obstacle::blocked(reason))));
            }
            for (target, wanted) in action.map(Action::uses).unwrap_or_default() {
                let element = search.find(&self.reader, target, wanted).await?;
                found.push(element.map_err(|miss| NotYet::Missing(miss, target.clone(), wanted)));
            }
        }
        Ok(match self.judge_settled(page, found.first().and_then(|first| first.as_ref().ok()), FOLLOW_UP) {
            Settled::Ready => found.into_iter().collect(),
            Settled::Loading(reason) | Settled::Minor(reason) => {
                Err(NotYet::Temporary(Obstacle::blocked(still_loading(&reason))))
            }
            Settled::Reacting | Settled::Unrelated(_) => Err(NotYet::Unsettled),
        })
    }

    /// Whether an earlier action may still write, and this one could take the page away first.
    fn must_stay(&self, action: &Action, target: Option<&Element>, page: &PageStatus) -> bool {
        self.actions.unfinished_before(action, target, page).map(|reason| self.env.log.wait(reason)).is_some()
    }

    async fn hit_points(&mut self, action: &Action, targets: &[Element]) -> Check<Vec<HitPoint>> {
        let mut points = vec![];
        // In reverse, because a hit test scrolls, and a drag's source must be in view when the drag begins.
        for ((target, _), element) in action.uses().into_iter().zip(targets).rev() {
            match self.hit_point(action, target, element).await? {
                Ok(point) => points.insert(0, point),
                Err(not_yet) => return Ok(Err(not_yet)),
            }
        }
        // The hit test avoids the dragged element where it overlaps the destination, but it will not be in the way.
        if let ([dragged, onto], [_, drop]) = (targets, &mut points[..])
            && dragged.reach == Reach::InView
            && onto.reach == Reach::InView
            && dragged.rect.overlaps(&onto.rect)
            && drop.element.is_some()
        {
            *drop = HitPoint { element: None, point: onto.rect.centre() };
        }
        let suits = targets.first().map_or(Ok(()), |element| command::suits(action, element));
        Ok(suits.map(|()| points).map_err(NotYet::Blocked))
    }

    async fn hit_point(&mut self, action: &Action, target: &Target, element: &Element) -> Check<HitPoint> {
        let label = element.label();
        if element.disabled && !matches!(action, Action::Hover(_)) {
            let cover =
                if let Reach::Covered { by } = &element.reach { format!(", under {by}") } else { String::new() };
            return Ok(Err(NotYet::Blocked(Obstacle::blocked(format!("{label} is disabled{cover}")))));
        }
        if let Target::Point(point) = target {
            return Ok(Ok(HitPoint { element: None, point: *point }));
        }
        Ok(match self.env.ports.tab.hit_test(&element.id).await? {
            HitTest::Covered { .. } if self.left_open.is_some() => {
                self.close_popup_left_open().await?;
                Err(NotYet::Unsettled)
            }
            HitTest::Clear { spot } => Ok(spot),
            HitTest::Covered { by } => Err(NotYet::Blocked(Obstacle::blocked(format!("{label} is covered by {by}")))),
            HitTest::Moving => Err(NotYet::Temporary(Obstacle::blocked(format!("{label} kept moving")))),
            HitTest::Gone => Err(NotYet::Temporary(Obstacle::new(Outcome::NotFound, format!("{label} left the page")))),
        })
    }
}
