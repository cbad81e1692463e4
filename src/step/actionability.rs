//! Getting ready to act: the page has settled, and the target is found, usable and hit-tested.

use super::{Fault, Obstacle, Plan, Run};
use crate::Millis;
use crate::language::{Action, Target};
use crate::locate::Use;
use crate::page::{Element, ElementQuery, HitPoint, HitTest, Load, PageStatus, Reach, State};
use crate::verify::Outcome;
use crate::verify::expectation::unreadable;
use crate::verify::settle::{FOLLOW_UP, Settled};

const CLOSING: Millis = 2000;

pub(super) struct Ready {
    pub page: PageStatus,
    /// What the action's targets are. For a key, what has the focus.
    pub targets: Vec<Element>,
    pub spots: Vec<HitPoint>,
}

pub(super) struct Halt {
    pub obstacle: Obstacle,
    pub page: PageStatus,
}

/// What one look found in the way, and who waits for it to pass.
enum Hindrance {
    /// Everybody waits, until the timeout.
    Passing(Obstacle),
    /// A flow waits, until the timeout.
    Lasting(Obstacle),
    /// As `Lasting`, with the target whose closest names are to be listed.
    Missing(Obstacle, Target, Use),
    /// A tab that is closing reads as out of reach for a moment, and the run then goes back to its opener.
    Fleeting(Obstacle),
    Final(Obstacle),
    /// It ends by itself.
    Unsettled,
}

fn blocked(reason: String) -> Obstacle {
    Obstacle::new(Outcome::Blocked, reason)
}

pub(super) fn still_loading(reason: &str) -> String {
    format!("the page was still loading: {reason}")
}

impl Action {
    /// Its targets, each with what is to be done with it.
    pub fn uses(&self) -> Vec<(&Target, Use)> {
        let wanted = match self {
            Action::Drag { from, to } => return vec![(from, Use::Look), (to, Use::Look)],
            Action::Type { .. } => Use::Type,
            Action::Select { .. } => Use::Select,
            Action::Check(_) | Action::Uncheck(_) => Use::Check,
            Action::Scroll { .. } => Use::Scroll,
            Action::Upload { .. } => Use::Upload,
            Action::Read { .. } => Use::Value,
            Action::ScrollTo(_) => Use::Look,
            _ => Use::Click,
        };
        self.target().map(|target| (target, wanted)).into_iter().collect()
    }

    /// Leaving is the way out of a page that is stuck or out of reach, so it needs nothing of that page.
    pub(super) fn leaves(&self) -> bool {
        use Action::*;
        matches!(self, GoTo(_) | Back | Forward | Reload | SwitchTab(_) | CloseTab)
    }

    fn touches(&self) -> bool {
        !matches!(self, Action::Read { .. } | Action::ScrollTo(_) | Action::Scroll { .. })
    }
}

impl Run {
    /// With no action, it only waits for the page.
    pub(super) async fn approach(
        &mut self,
        plan: &Plan,
        action: Option<&Action>,
        mut started: Millis,
    ) -> Result<Result<Ready, Halt>, Fault> {
        if let (Some(polling), true) = (self.options.vision_only, plan.patient)
            && self.poll_state(polling).await?.state == State::Loading
        {
            let obstacle = blocked(still_loading(&format!("so the model said {} times", polling.max_polls)));
            return Ok(Err(Halt { obstacle, page: self.ports.tab.page_status().await? }));
        }
        loop {
            started += self.decide_held().await?;
            // Read first, so that a slow look that began in time is not the last.
            let late = self.now() >= started + plan.timeout;
            let page = self.ports.tab.page_status().await?;
            let obstacle = match self.try_approach(action, &page).await? {
                Ok((targets, spots)) => {
                    self.note_wait(None);
                    return Ok(Ok(Ready { page, targets, spots }));
                }
                Err(Hindrance::Final(obstacle)) => obstacle,
                Err(Hindrance::Fleeting(obstacle)) if self.now() >= started + CLOSING => obstacle,
                Err(Hindrance::Passing(obstacle)) if late => obstacle,
                Err(Hindrance::Lasting(obstacle)) if late || !plan.patient => obstacle,
                Err(Hindrance::Missing(obstacle, target, wanted)) if late || !plan.patient => {
                    self.explain(obstacle, &target, wanted).await?
                }
                Err(hindrance) => {
                    if let Hindrance::Lasting(obstacle) | Hindrance::Missing(obstacle, ..) = hindrance {
                        self.note_wait(Some(obstacle.reason));
                    }
                    self.poll_gap(started).await;
                    continue;
                }
            };
            return Ok(Err(Halt { obstacle, page }));
        }
    }

    async fn try_approach(
        &mut self,
        action: Option<&Action>,
        page: &PageStatus,
    ) -> Result<Result<(Vec<Element>, Vec<HitPoint>), Hindrance>, Fault> {
        if let Some(Action::AnswerDialog(_)) = action {
            let none = Obstacle::new(Outcome::NotFound, "no native dialog is open; click the button of a page's own");
            let there = page.dialog.is_some() || self.answered_in_advance(page);
            return Ok(if there { Ok((vec![], vec![])) } else { Err(Hindrance::Lasting(none)) });
        }
        if let Some(dialog) = &page.dialog {
            let reason = format!("{} is open; answer it with `accept dialog` or `dismiss dialog`", dialog.label());
            return Ok(Err(Hindrance::Final(blocked(reason))));
        }
        if let Some(action) = action.filter(|action| action.leaves()) {
            return Ok(if self.must_stay(action, None, page) {
                Err(Hindrance::Unsettled)
            } else {
                Ok((vec![], vec![]))
            });
        }

        let uses = action.map(Action::uses).unwrap_or_default();
        let mut found = vec![];
        if page.load > Load::Parsing {
            if let Some(reason) = unreadable(page) {
                return Ok(Err(Hindrance::Fleeting(blocked(reason))));
            }
            for (target, wanted) in &uses {
                let result = self.seek(target, *wanted).await?;
                found.push(result.map_err(|obstacle| Hindrance::Missing(obstacle, (*target).clone(), *wanted)));
            }
        }
        match self.judge_status(page, found.first().and_then(|first| first.as_ref().ok()), FOLLOW_UP) {
            Settled::Ready => {}
            Settled::Loading(reason) | Settled::Minor(reason) => {
                return Ok(Err(Hindrance::Passing(blocked(still_loading(&reason)))));
            }
            Settled::Reacting | Settled::Unrelated(_) => return Ok(Err(Hindrance::Unsettled)),
        }
        let mut targets = match found.into_iter().collect::<Result<Vec<_>, _>>() {
            Ok(targets) => targets,
            Err(hindrance) => return Ok(Err(hindrance)),
        };
        let Some(action) = action else { return Ok(Ok((vec![], vec![]))) };
        if let Action::Press(_) = action {
            targets.extend(self.element(ElementQuery::Focused).await?);
        }
        if self.must_stay(action, targets.first(), page) {
            return Ok(Err(Hindrance::Unsettled));
        }
        if !action.touches() {
            return Ok(Ok((targets, vec![])));
        }

        let mut spots = vec![];
        // Last first: aiming scrolls, and what is picked up must be in view when the drag begins.
        for ((target, _), element) in uses.iter().zip(&targets).rev() {
            match self.aim_at(action, target, element).await? {
                Ok(spot) => spots.insert(0, spot),
                Err(hindrance) => return Ok(Err(hindrance)),
            }
        }
        // What is dragged is in nobody's way, though aiming keeps clear of it where it lies over its destination.
        if let ([dragged, onto], [_, drop]) = (&targets[..], &mut spots[..])
            && dragged.reach == Reach::InView
            && onto.reach == Reach::InView
            && dragged.rect.overlaps(&onto.rect)
            && drop.element.is_some()
        {
            *drop = HitPoint { element: None, point: onto.rect.centre() };
        }
        if let Some(Err(obstacle)) = targets.first().map(|element| super::act::suits(action, element)) {
            return Ok(Err(Hindrance::Lasting(obstacle)));
        }
        Ok(Ok((targets, spots)))
    }

    /// Whether an earlier action may yet write, and this one might take the page away first.
    fn must_stay(&self, action: &Action, target: Option<&Element>, page: &PageStatus) -> bool {
        let reason = self.trail.outstanding_for(action, target, page);
        reason.map(|reason| self.note_wait(Some(reason))).is_some()
    }

    async fn aim_at(
        &mut self,
        action: &Action,
        target: &Target,
        element: &Element,
    ) -> Result<Result<HitPoint, Hindrance>, Fault> {
        let label = element.label();
        if element.disabled && !matches!(action, Action::Hover(_)) {
            let cover =
                if let Reach::Covered { by } = &element.reach { format!(", under {by}") } else { String::new() };
            return Ok(Err(Hindrance::Lasting(blocked(format!("{label} is disabled{cover}")))));
        }
        if let Target::Point(point) = target {
            return Ok(Ok(HitPoint { element: None, point: *point }));
        }
        Ok(match self.ports.tab.hit_test(&element.id).await? {
            HitTest::Covered { .. } if self.trail.open_option.is_some() && element.expanded != Some(true) => {
                self.close_list_left_open().await?;
                Err(Hindrance::Unsettled)
            }
            HitTest::Clear { spot } => Ok(spot),
            HitTest::Covered { by } => Err(Hindrance::Lasting(blocked(format!("{label} is covered by {by}")))),
            HitTest::Moving => Err(Hindrance::Passing(blocked(format!("{label} kept moving")))),
            HitTest::Gone => {
                Err(Hindrance::Passing(Obstacle::new(Outcome::NotFound, format!("{label} left the page"))))
            }
        })
    }
}
