//! Counts a target's matches through the whole of each long list.

use std::collections::BTreeMap;

use super::Sweep;
use crate::language::{Comparison, Expectation};
use crate::page::{Element, Scroller};
use crate::step::expectations::verdict;
use crate::step::{Executor, RunError};
use crate::verify::{CheckResult, Verdict, expectation};

/// The matches that have been seen in one list. A list may draw another row in the same element.
#[derive(Default)]
struct Seen {
    all: Vec<Element>,
    /// For each kind of match, how far down and across it has been seen.
    places: BTreeMap<String, Vec<(f64, f64)>>,
    /// The kinds of which the last screenful had just one.
    singles: Vec<String>,
}

impl Seen {
    fn add(&mut self, drawn: Vec<Element>, position: f64) {
        let keys: Vec<String> =
            drawn.iter().map(|one| format!("{:?}", (&one.name, &one.text, &one.surroundings))).collect();
        let is_single = |key: &String| keys.iter().filter(|other| *other == key).count() == 1;
        for (one, key) in drawn.into_iter().zip(&keys) {
            let (top, places) = (one.rect.y + position, self.places.entry(key.clone()).or_default());
            // A row that the pane clips has its top elsewhere, but within its height.
            let is_there =
                |(y, x): &(f64, f64)| (y - top).abs() < one.rect.height.max(8.0) * 0.9 && (x - one.rect.x).abs() < 2.0;
            // A list that guesses its rows' heights moves them, and a heading may stay in view.
            let is_known = places.iter().any(is_there) || is_single(key) && self.singles.contains(key);
            if !is_known {
                places.push((top, one.rect.x));
                self.all.push(one);
            }
        }
        self.singles = keys.iter().filter(|key| is_single(key)).cloned().collect();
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
            let (mut found, mut gap) = (vec![], None);
            for list in &lists {
                let mut seen = Seen::default();
                let look = async |this: &Executor| {
                    let (mut all, _) = this.reader.find_all(target).await?;
                    all.retain(|one| list.is_virtual && list_of(one, &lists).is_some_and(|own| own.id == list.id));
                    seen.add(all, this.reader.scroller(&list.id, false).await?.map_or(0.0, |now| now.position));
                    Ok(None::<()>)
                };
                if let Sweep::Unfinished(reason) = self.sweep(std::slice::from_ref(list), look).await? {
                    gap = Some(reason);
                }
                found.extend(seen.all);
            }
            self.env.log.end_wait();
            // A list that only loads more rows has them all drawn by now.
            let (others, unread) = self.reader.find_all(target).await?;
            found.extend(others.into_iter().filter(|one| list_of(one, &lists).is_none()));
            verdicts.push(verdict(written, expectation::count(*comparison, number, &found, gap.or(unread))));
        }
        Ok(verdicts)
    }
}

/// The innermost list that draws only some of its rows, and has this element.
fn list_of<'a>(element: &Element, lists: &'a [Scroller]) -> Option<&'a Scroller> {
    element.ancestors.iter().rev().find_map(|id| lists.iter().find(|list| list.is_virtual && list.id == *id))
}
