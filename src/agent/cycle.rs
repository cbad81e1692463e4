//! Noticing that the agent goes round in a cycle, even on a page whose clock makes every look differ.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::look::View;
use crate::Millis;
use crate::language::{Action, Target};
use crate::page::{ElementQuery, Observation};
use crate::run::{Fault, Run};

/// Long enough for a clock that shows seconds to move.
const TICK: Millis = 1100;

/// A page's description, split so that it stays the same though a reload has given new hints.
struct Reading {
    /// Of all but the numbers.
    wording: u64,
    /// The words that hold a digit, in order.
    numbers: Vec<String>,
}

impl Reading {
    fn of(observation: &Observation) -> Self {
        let (mut hasher, mut numbers) = (DefaultHasher::new(), vec![]);
        let hints: BTreeSet<String> = observation.elements.iter().map(|listed| format!("[{}]", listed.hint)).collect();
        let is_hint = |word: &str| hints.contains(word.trim_matches(|c: char| "(),.:;".contains(c)));
        for word in observation.to_string().split_whitespace().filter(|word| !is_hint(word)) {
            let is_number = word.contains(|c: char| c.is_numeric());
            (!is_number).then_some(word).hash(&mut hasher);
            numbers.extend(is_number.then(|| word.to_owned()));
        }
        Reading { wording: hasher.finish(), numbers }
    }
}

/// The times that one action was chosen on pages that differ in their numbers at most.
#[derive(Default)]
struct Round {
    visits: Vec<Vec<String>>,
    /// Which numbers move with no action, once that has been watched for.
    ticking: Option<BTreeSet<usize>>,
}

impl Round {
    /// A second time may be a menu opened for another item; a third is a cycle.
    fn is_cycle(&self) -> bool {
        let Some(last) = self.visits.last() else { return false };
        let ticks = |place: usize| self.ticking.as_ref().is_some_and(|ticking| ticking.contains(&place));
        self.visits.iter().filter(|visit| differences(visit, last).all(ticks)).count() > 2
    }
}

#[derive(Default)]
pub(super) struct Rounds(BTreeMap<u64, Round>);

impl Run {
    /// Notes an action on a page, and says whether it has come round.
    pub(super) async fn comes_round(
        &mut self,
        action: &Action,
        view: &View,
        rounds: &mut Rounds,
    ) -> Result<bool, Fault> {
        let reading = Reading::of(&view.observation);
        let round =
            rounds.0.entry(fingerprint(action, view, &reading, self.options.vision_only.is_some())).or_default();
        round.visits.push(reading.numbers.clone());
        // A page number that the action raises is progress. Only time can tell it from a clock.
        if round.visits.len() > 2 && round.ticking.is_none() && !round.is_cycle() {
            self.ports.clock.sleep((view.at + TICK).saturating_sub(self.now())).await;
            let (page, result) =
                (self.ports.tab.page_status().await?, self.ports.tab.query(&ElementQuery::Viewport).await?);
            let later = Reading::of(&Observation::new(&page, &result, &mut self.hints));
            let moved = differences(&reading.numbers, &later.numbers);
            round.ticking = Some(moved.filter(|_| later.wording == reading.wording).collect());
        }
        Ok(round.is_cycle())
    }
}

fn differences(one: &[String], other: &[String]) -> impl Iterator<Item = usize> {
    one.iter().zip(other).enumerate().filter(|(_, (one, other))| one != other).map(|(place, _)| place)
}

fn fingerprint(action: &Action, view: &View, reading: &Reading, vision_only: bool) -> u64 {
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
    (placed.to_string(), reading.wording, &view.other_tabs, pixels).hash(&mut hasher);
    hasher.finish()
}
