//! Counts a target's matches through the whole of each long list.

use std::collections::BTreeMap;

use super::Sweep;
use crate::language::{Comparison, Expectation};
use crate::page::{CssRect, Element, Interactivity, Scroller};
use crate::step::expectations::verdict;
use crate::step::{Executor, RunError};
use crate::verify::{CheckResult, Verdict, expectation};

/// The matches that have been seen in one list. A list may draw another row in the same element.
#[derive(Default)]
struct Seen {
    all: Vec<Element>,
    /// Where each kind of match has been seen, measured from the list's top.
    places: BTreeMap<String, Vec<CssRect>>,
    /// The last screenful's kinds of which it had just one, with their places.
    singles: BTreeMap<String, CssRect>,
    /// The last screenful's matches, and the position of the list then.
    last: (Vec<Element>, f64),
    /// The list has changed its length, so it may have guessed its rows' heights, and moved them.
    has_moved: bool,
}

impl Seen {
    fn add(&mut self, drawn: Vec<Element>, list: &Scroller) {
        // What is around a plain item is its neighbours, which depend on how many are drawn.
        let key_of = |one: &Element| {
            format!(
                "{:?}",
                (&one.name, &one.text, (one.interactivity > Interactivity::PlainText).then_some(&one.surroundings))
            )
        };
        let (keys, mut singles) = (Vec::from_iter(drawn.iter().map(key_of)), BTreeMap::new());
        for (one, key) in drawn.iter().zip(&keys) {
            let (place, places) =
                (CssRect { y: one.rect.y + list.position, ..one.rect }, self.places.entry(key.clone()).or_default());
            // The pane may clip a row.
            let shared = |other: &CssRect| (other.y + other.height).min(place.y + place.height) - other.y.max(place.y);
            let is_there = |other: &CssRect| {
                shared(other) > other.height.min(place.height) / 2.0 && (other.x - place.x).abs() < 2.0
            };
            let is_single = keys.iter().filter(|other| *other == key).count() == 1;
            let has_shifted =
                self.has_moved && self.singles.get(key).is_some_and(|was| (was.y - place.y).abs() < list.length);
            let is_pinned = list.position != self.last.1
                && self.last.0.iter().any(|was| (&was.id, was.rect, &was.text) == (&one.id, one.rect, &one.text));
            if !(places.iter().any(is_there) || is_single && (has_shifted || is_pinned)) {
                places.push(place);
                self.all.push(one.clone());
            } else if is_single && places.len() == 1 {
                places[0] = place;
            }
            singles.extend(is_single.then(|| (key.clone(), place)));
        }
        (self.singles, self.last) = (singles, (drawn, list.position));
    }

    /// Rows that look alike are told apart only by their places.
    fn doubt(&self) -> Option<String> {
        let has_twins = self.places.values().any(|places| places.len() > 1);
        (self.has_moved && has_twins).then(|| "a list moves its rows as it is scrolled, and some look alike".into())
    }
}

impl Executor {
    /// The verdict of each count that scrolling could change, now on all rows. `drawn` has those on the drawn rows.
    pub(in crate::step) async fn count_whole(
        &mut self,
        expectations: &[Expectation],
        drawn: &[Verdict],
    ) -> Result<Vec<Verdict>, RunError> {
        let mut verdicts = vec![];
        for written in expectations {
            let Expectation::Count(target, comparison, number) = written else { continue };
            let has_passed =
                drawn.iter().any(|one| one.expectation == written.to_string() && one.ruling == CheckResult::Pass);
            let lists =
                if has_passed && *comparison == Comparison::AtLeast { vec![] } else { self.long_lists().await? };
            if lists.is_empty() {
                continue;
            }
            let (mut found, mut gap, mut is_unsure) = (vec![], None, false);
            for list in &lists {
                let mut seen = Seen::default();
                let look = async |this: &Executor| {
                    let (mut all, _) = this.reader.find_all(target).await?;
                    all.retain(|one| list.is_virtual && list_of(one, &lists).is_some_and(|own| own.id == list.id));
                    let now = this.reader.scroller(&list.id, false).await?.unwrap_or(list.clone());
                    seen.has_moved |= (now.end - list.end).abs() > 2.0;
                    seen.add(all, &now);
                    Ok(None::<()>)
                };
                if let Sweep::Unfinished(reason) = self.sweep(std::slice::from_ref(list), look).await? {
                    gap = Some(reason);
                }
                gap = gap.or(seen.doubt());
                is_unsure |= seen.doubt().is_some();
                found.extend(seen.all);
            }
            self.env.log.end_wait();
            // A list that only loads more rows has them all drawn by now.
            let (others, unread) = self.reader.find_all(target).await?;
            found.extend(others.into_iter().filter(|one| list_of(one, &lists).is_none()));
            let outcome = match gap.clone().filter(|_| is_unsure) {
                Some(doubt) => (CheckResult::Inconclusive, format!("the count is about {}, but {doubt}", found.len())),
                None => expectation::count(*comparison, number, &found, gap.or(unread)),
            };
            verdicts.push(verdict(written, outcome));
        }
        Ok(verdicts)
    }
}

/// The innermost list that draws only some of its rows, and has this element.
fn list_of<'a>(element: &Element, lists: &'a [Scroller]) -> Option<&'a Scroller> {
    element.ancestors.iter().rev().find_map(|id| lists.iter().find(|list| list.is_virtual && list.id == *id))
}
