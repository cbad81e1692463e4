//! Finds a target among rows that are not drawn, and counts an ordinal from the start of such a list.

use super::Sweep;
use crate::Millis;
use crate::language::{Action, Description, Ordinal, Target, Use};
use crate::page::{Element, Scroller};
use crate::step::{Executor, Obstacle, PageReader, RunError};
use crate::verify::Outcome;

/// A missing target gets this long to appear before lists are searched a second time.
const BEFORE_SECOND_SEARCH: Millis = 2000;

/// What one wait for a step's target has done about long lists.
#[derive(Default)]
pub struct TargetSearch {
    searches: u32,
    has_counted: bool,
    /// The target with an ordinal, and the element that it means in the whole list.
    counted: Option<(Target, Option<Element>)>,
    unfinished: Option<String>,
}

impl TargetSearch {
    /// Whether to search now. It is counted as done.
    pub fn is_due(&mut self, waited: Millis, is_last_chance: bool) -> bool {
        let is_due = self.searches == 0 || self.searches == 1 && waited >= BEFORE_SECOND_SEARCH && !is_last_chance;
        self.searches += u32::from(is_due);
        is_due
    }

    pub async fn find(
        &self,
        reader: &PageReader,
        target: &Target,
        wanted: Use,
    ) -> Result<Result<Element, Obstacle>, RunError> {
        let Some((_, was)) = self.counted.as_ref().filter(|(counted, _)| counted == target) else {
            return reader.find_quickly(target, wanted).await;
        };
        // A list may reuse the element for another row.
        let now =
            reader.refresh(was.as_ref()).await?.filter(|now| was.as_ref().is_some_and(|was| key(was) == key(now)));
        Ok(now.ok_or_else(|| Obstacle::new(Outcome::NotFound, format!("nothing matches {target}"))))
    }

    /// A miss in a list that was not seen whole is no proof of absence, so an optional step is not skipped for it.
    pub fn explain(&self, miss: Obstacle) -> Obstacle {
        match &self.unfinished {
            Some(reason) => Obstacle::blocked(format!("{}, and {reason}; narrow it with a filter", miss.reason)),
            None => miss,
        }
    }
}

fn key(element: &Element) -> (&String, &Vec<String>) {
    (&element.name, &element.surroundings)
}

/// The matches that have been seen in a list, each with how far down the list it is.
#[derive(Default)]
struct Tally(Vec<(f64, Element)>);

impl Tally {
    /// Adds one screenful. Returns the match with this number once all rows above it have been drawn.
    fn nth(&mut self, nth: usize, drawn: &[Element], list: &Scroller) -> Option<Element> {
        let above = drawn.iter().take_while(|one| !one.is_within(&list.id)).count();
        let Some(index) = nth.checked_sub(above + 1) else { return drawn.get(nth.checked_sub(1)?).cloned() };
        for one in drawn.iter().filter(|one| one.is_within(&list.id)) {
            let top = one.rect.y + list.position;
            // A list that guesses its rows' heights moves them, so a place tells only like rows apart.
            let is_unique = drawn.iter().filter(|other| key(other) == key(one)).count() == 1;
            let is_same = |(at, old): &(f64, Element)| {
                let is_there =
                    (at - top).abs() < old.rect.height.max(one.rect.height) && (old.rect.x - one.rect.x).abs() < 2.0;
                key(old) == key(one) && (is_unique || is_there)
            };
            self.0.retain(|seen| !is_same(seen));
            self.0.push((top, one.clone()));
        }
        self.0.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        // A row that has the focus stays drawn far from the others.
        let (top, found) = self.0.get(index)?;
        let is_reached = top - self.0[0].0 < list.position + list.length || list.is_at_end();
        drawn.iter().find(|one| is_reached && one.id == found.id && key(one) == key(found)).cloned()
    }
}

impl Executor {
    pub(in crate::step) async fn scroll_to_target(
        &mut self,
        target: &Target,
        wanted: Use,
        search: &mut TargetSearch,
    ) -> Result<(), RunError> {
        let is_found = async |this: &Executor| {
            let miss = this.reader.find_quickly(target, wanted).await?.err();
            Ok(miss.is_none_or(|miss| miss.outcome != Outcome::NotFound).then_some(()))
        };
        let is_elsewhere = matches!(target, Target::Hint(_) | Target::Point(_)) || search.counted.is_some();
        // It may be there twice.
        if is_elsewhere || search.unfinished.is_some() || is_found(self).await?.is_some() {
            return Ok(());
        }
        let lists = self.long_lists().await?;
        if let Sweep::Unfinished(reason) = self.sweep(&lists, is_found).await? {
            search.unfinished = Some(reason);
        }
        Ok(())
    }

    /// Finds what the action's ordinal means, if its matches are in a list that draws only some. False if they are not.
    pub(in crate::step) async fn count_in_long_list(
        &mut self,
        action: Option<&Action>,
        search: &mut TargetSearch,
    ) -> Result<bool, RunError> {
        let Some((target, wanted)) = action.and_then(|action| action.uses().into_iter().next()) else {
            return Ok(false);
        };
        let Target::Described(Description { ordinal: Some(ordinal), near: None, .. }) = target.innermost() else {
            return Ok(false);
        };
        if std::mem::replace(&mut search.has_counted, true) {
            return Ok(false);
        }
        let lists = self.long_lists().await?;
        let drawn = if lists.is_empty() { vec![] } else { self.reader.counted(target, wanted).await? };
        let holds_some = |list: &&Scroller| drawn.iter().filter(|one| one.is_within(&list.id)).count() > 1;
        let Some(list) = lists.iter().filter(|list| list.is_virtual).find(holds_some) else { return Ok(false) };
        let Ordinal::Nth(nth) = *ordinal else {
            return Ok(self.scroll_to(list, list.end).await?.is_some());
        };
        let mut tally = Tally::default();
        let look = async |this: &Executor| {
            let Some(now) = this.reader.scroller(&list.id, false).await? else { return Ok(None) };
            Ok(tally.nth(nth as usize, &this.reader.counted(target, wanted).await?, &now))
        };
        let found = match self.sweep(std::slice::from_ref(list), look).await? {
            Sweep::Found(element) => Some(element),
            _ => None,
        };
        search.counted = Some((target.clone(), found));
        Ok(true)
    }
}
