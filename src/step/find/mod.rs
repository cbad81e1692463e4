//! Finds the element that a target means on the page as it is now.

mod containers;

use containers::{Place, pick};

use super::widgets::is_harmless;
use super::{Obstacle, PageReader, RunError};
use crate::language::{Description, Target};
use crate::locate::{self, Found, Use};
use crate::page::{Element, ElementId, ElementQuery, Interactivity};
use crate::verify::Outcome;

impl PageReader {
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
        let (place, result) = match self.look_for(target, false).await? {
            Ok(looked) => looked,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let found = pick(target, wanted, &result);
        if let (Target::Cell { .. }, Found::One(cell)) = (target.innermost(), &found) {
            return Ok(Ok(self.control_in_cell(cell, wanted).await?));
        }
        let found = match found {
            Found::Several(all) if wanted == Use::Rows => {
                self.in_one_list(&all).await?.map_or(Found::Several(all), Found::One)
            }
            other => other,
        };
        if let Target::Described(description) = target.innermost()
            && let Some(control) = self.find_composite(description, wanted, &found, &place).await?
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
            (Found::None, _) => {
                let reason = result.problem.clone().unwrap_or_else(|| format!("nothing matches {target}"));
                Ok(Err(Obstacle { doubt: containers::gap_in(&result), ..Obstacle::new(Outcome::NotFound, reason) }))
            }
        }
    }

    /// A control that has no name of its own, or whose name stands on several of its parts.
    async fn find_composite(
        &self,
        description: &Description,
        wanted: Use,
        found: &Found<'_>,
        place: &Place,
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
            self.query_in(place, ElementQuery::Labelled { name: name.clone(), near: description.near.clone() }).await?;
        result.elements.retain(|control| locate::may_stand_for_caption(control, wanted) && is_harmless(control));
        Ok(match locate::locate(description, Use::Look, &result) {
            Found::One(control) => Some(control.clone()),
            _ => None,
        })
    }

    /// All that the target's ordinal counts among the drawn elements.
    pub(super) async fn counted(&self, target: &Target, wanted: Use) -> Result<Vec<Element>, RunError> {
        Ok(match (target.innermost(), self.look_for(target, false).await?) {
            (Target::Described(description), Ok((_, result))) => {
                locate::counted(description, wanted, &result).into_iter().cloned().collect()
            }
            _ => vec![],
        })
    }

    /// Every element that the target could mean, and why there may be more.
    pub(super) async fn find_all(&self, target: &Target) -> Result<(Vec<Element>, Option<String>), RunError> {
        let result = match self.look_for(target, true).await? {
            Ok((_, result)) => result,
            Err(obstacle) => return Ok((vec![], obstacle.doubt)),
        };
        let all = match target.innermost() {
            Target::Described(description) => locate::counted(description, Use::Count, &result),
            _ => result.elements.iter().collect(),
        };
        let limit = result.truncated.then(|| "there are more matches than can be read".into());
        Ok((all.into_iter().cloned().collect(), containers::gap_in(&result).or(limit)))
    }

    /// Adds the closest names to a miss of [`PageReader::find_quickly`].
    pub(super) async fn explain_miss(
        &self,
        miss: Obstacle,
        target: &Target,
        wanted: Use,
    ) -> Result<Obstacle, RunError> {
        if miss.outcome != Outcome::NotFound || !matches!(target.innermost(), Target::Described(_)) {
            return Ok(miss);
        }
        let Ok(place) = self.place_of(target).await? else { return Ok(miss) };
        let closest =
            locate::explain_none(target.innermost(), wanted, &self.query_in(&place, ElementQuery::Controls).await?);
        let reason = match target {
            Target::Inside { container, .. } => format!("inside {container}, {closest}"),
            _ => closest,
        };
        Ok(Obstacle { reason, ..miss })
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
}
