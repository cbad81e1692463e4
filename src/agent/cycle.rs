//! Notices that the agent repeats an action on the same page, even if a clock on that page makes it look different.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::view::View;
use crate::Millis;
use crate::language::{Action, Target};
use crate::page::Observation;
use crate::step::{Executor, RunError};

/// Long enough for a clock that shows seconds to move.
const CLOCK_STEP: Millis = 1100;

/// A page's description without its hints, which change on a reload.
struct PageSummary {
    /// A hash of the words that hold no digit.
    wording: u64,
    /// The words that hold a digit, in order.
    numbers: Vec<String>,
}

impl PageSummary {
    fn of(observation: &Observation) -> Self {
        let (mut hasher, mut numbers) = (DefaultHasher::new(), vec![]);
        let hints: BTreeSet<String> = observation.elements.iter().map(|listed| format!("[{}]", listed.hint)).collect();
        let is_hint = |word: &str| hints.contains(word.trim_matches(|c: char| "(),.:;".contains(c)));
        for word in observation.to_string().split_whitespace().filter(|word| !is_hint(word)) {
            let is_number = word.contains(|c: char| c.is_numeric());
            (!is_number).then_some(word).hash(&mut hasher);
            numbers.extend(is_number.then(|| word.to_owned()));
        }
        PageSummary { wording: hasher.finish(), numbers }
    }
}

/// The times that one action was chosen on pages that differ in their numbers at most.
#[derive(Default)]
struct Repeats {
    visits: Vec<Vec<String>>,
    /// The positions of the numbers that change with no action. None until that has been measured.
    clock_places: Option<BTreeSet<usize>>,
}

impl Repeats {
    /// A second time may be a menu opened for another item; a third is a cycle.
    fn is_cycle(&self) -> bool {
        let Some(last) = self.visits.last() else { return false };
        let is_clock =
            |place: usize| self.clock_places.as_ref().is_some_and(|clock_places| clock_places.contains(&place));
        self.visits.iter().filter(|visit| differences(visit, last).all(is_clock)).count() > 2
    }
}

#[derive(Default)]
pub(super) struct CycleDetector(BTreeMap<u64, Repeats>);

impl CycleDetector {
    /// Records an action on a page, and returns whether that completes a cycle.
    pub async fn is_cycle(&mut self, executor: &Executor, action: &Action, view: &View) -> Result<bool, RunError> {
        let env = &executor.env;
        let summary = PageSummary::of(&view.observation);
        let repeats = self.0.entry(fingerprint(action, view, &summary, env.options.vision_only.is_some())).or_default();
        repeats.visits.push(summary.numbers.clone());
        // A page number that the action raises is progress, and a clock is not. Waiting tells them apart.
        if repeats.visits.len() > 2 && repeats.clock_places.is_none() && !repeats.is_cycle() {
            env.sleep((view.at + CLOCK_STEP).saturating_sub(env.now())).await;
            let later = PageSummary::of(&executor.reader.peek().await?);
            let moved = differences(&summary.numbers, &later.numbers);
            repeats.clock_places = Some(moved.filter(|_| later.wording == summary.wording).collect());
        }
        Ok(repeats.is_cycle())
    }
}

fn differences(one: &[String], other: &[String]) -> impl Iterator<Item = usize> {
    one.iter().zip(other).enumerate().filter(|(_, (one, other))| one != other).map(|(place, _)| place)
}

fn fingerprint(action: &Action, view: &View, summary: &PageSummary, vision_only: bool) -> u64 {
    let mut placed = action.clone();
    let mut by_sight = vision_only || matches!(action, Action::Press(_));
    for target in placed.parts_mut().0 {
        by_sight |= matches!(target, Target::Point(_));
        if let Target::Hint(hint) = target {
            let place = view.observation.elements.iter().position(|listed| listed.hint.eq_ignore_ascii_case(hint));
            *hint = format!("{place:?}");
        }
    }
    // What a key or a point does to a canvas shows in the pixels alone.
    let pixels = view.image.as_ref().filter(|_| by_sight).map(|image| &image.base64);
    let mut hasher = DefaultHasher::new();
    (placed.to_string(), summary.wording, &view.other_tabs, pixels).hash(&mut hasher);
    hasher.finish()
}
