//! Finds entries of every language's word lists in a text. README.md in this folder says what each list means.

mod normalise;

use std::ops::Range;

include!(concat!(env!("OUT_DIR"), "/lexicon.rs"));

/// Only this many characters of a text are searched.
const MAX_TEXT_LENGTH: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Failed,
    Error,
    Refused,
    Gloomy,
    Succeeded,
    Done,
    Thanks,
    Harmless,
    Asks,
    Empty,
    Unsaved,
    Negation,
    Hedge,
    Aside,
    Standing,
    Listed,
    Working,
    Undo,
    Save,
    SignIn,
    SignOut,
    SignUp,
    Totals,
    Pays,
    Buys,
    Deletes,
    Sends,
    Publishes,
    Grants,
    Finishes,
    Deals,
    Ends,
    Holdings,
    Takes,
    Currencies,
    Bounds,
    Trifles,
    Codes,
    Cookies,
    Topics,
    Looks,
    Innocent,
    Prose,
    Now,
    Assents,
    Lasting,
    Applies,
    Cancels,
    Messages,
}

/// Where in its clause an entry must stand.
struct Position {
    opens: bool,
    closes: bool,
}

impl List {
    /// Whether the list classifies messages. Among these lists, a longer match hides a shorter one inside it.
    fn is_meaning(self) -> bool {
        self as u8 <= List::Unsaved as u8
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub list: List,
    pub language: &'static str,
    /// Its byte range in the normalised text.
    pub span: Range<usize>,
}

/// A normalised text, and the lexicon entries found in it.
pub struct Words {
    normalised: String,
    hits: Vec<Hit>,
}

impl Words {
    pub fn of(text: &str) -> Self {
        Self::find(text, true)
    }

    /// Like `of`, but entries that must start a clause match anywhere: "Do you want to transfer it?"
    pub fn of_question(text: &str) -> Self {
        Self::find(text, false)
    }

    fn find(text: &str, anchor_start: bool) -> Self {
        let normalised = normalise::normalise(&text.chars().take(MAX_TEXT_LENGTH).collect::<String>());
        let all: Vec<Hit> =
            normalised.char_indices().flat_map(|(at, _)| hits_at(&normalised, at, anchor_start)).collect();
        let hides = |long: &Hit, short: &Hit| {
            let is_around = long.span.start <= short.span.start && short.span.end <= long.span.end;
            long.list.is_meaning() && short.list.is_meaning() && is_around && long.span != short.span
        };
        let hits = all.iter().filter(|hit| !all.iter().any(|other| hides(other, hit))).cloned().collect();
        Words { normalised, hits }
    }

    pub fn all(&self, list: List) -> impl Iterator<Item = &Hit> {
        self.hits.iter().filter(move |hit| hit.list == list)
    }

    pub fn has(&self, list: List) -> bool {
        self.all(list).next().is_some()
    }

    pub fn text(&self, hit: &Hit) -> &str {
        &self.normalised[hit.span.clone()]
    }

    pub fn each(&self) -> impl Iterator<Item = &str> {
        self.normalised.split([' ', normalise::BREAK]).filter(|word| !word.is_empty())
    }

    pub fn count(&self) -> usize {
        count(&self.normalised)
    }

    pub fn before(&self, hit: &Hit) -> &str {
        &self.normalised[..hit.span.start]
    }

    pub fn after(&self, hit: &Hit) -> &str {
        &self.normalised[hit.span.end..]
    }

    pub fn opens_clause(&self, hit: &Hit) -> bool {
        opens_clause(&self.normalised, &hit.span)
    }

    pub fn closes_clause(&self, hit: &Hit) -> bool {
        closes_clause(&self.normalised, &hit.span)
    }

    /// How many words lie between the two, if the first comes first and they share a clause.
    pub fn gap(&self, first: &Hit, second: &Hit) -> Option<usize> {
        let between = self.normalised.get(first.span.end..second.span.start)?;
        (!between.contains(normalise::BREAK)).then(|| count(between))
    }
}

/// The number of a month, from its name in lower case. None where languages disagree, as on `listopad`.
pub fn month(word: &str) -> Option<u32> {
    let mut numbers = MONTHS.iter().filter(|(name, _)| *name == word).map(|(_, number)| *number);
    numbers.next().filter(|_| numbers.next().is_none())
}

/// Every entry of a list, normalised.
pub fn entries(list: List) -> impl Iterator<Item = &'static str> {
    ENTRIES.iter().filter(move |entry| entry.2 == list).map(|entry| entry.0.trim())
}

/// Counts words. In a script with no spaces, two characters count as one.
fn count(normalised: &str) -> usize {
    let words = normalised.split([' ', normalise::BREAK]).filter(|word| !word.is_empty());
    words.map(|word| (word.chars().filter(|c| normalise::is_unspaced(*c)).count() / 2).max(1)).sum()
}

fn opens_clause(normalised: &str, span: &Range<usize>) -> bool {
    normalised[..span.start].trim_end().chars().next_back().is_none_or(|c| c == normalise::BREAK)
}

fn closes_clause(normalised: &str, span: &Range<usize>) -> bool {
    normalised[span.end..].trim_start().chars().next().is_none_or(|c| c == normalise::BREAK)
}

/// The entries that match at byte `at`. They are sorted, so each further byte narrows the range by binary search.
fn hits_at(normalised: &str, at: usize, anchor_start: bool) -> Vec<Hit> {
    let (mut left, mut hits) = (ENTRIES, vec![]);
    for (depth, byte) in normalised.as_bytes()[at..].iter().enumerate() {
        left = &left[left.partition_point(|entry| entry.0.as_bytes().get(depth) < Some(byte))..];
        left = &left[..left.partition_point(|entry| entry.0.as_bytes().get(depth) == Some(byte))];
        if left.is_empty() {
            break;
        }
        for (pattern, language, list, place) in left.iter().take_while(|entry| entry.0.len() == depth + 1) {
            let span = at + usize::from(pattern.starts_with(' '))..at + pattern.trim_end().len();
            let is_misplaced = place.opens && anchor_start && !opens_clause(normalised, &span)
                || place.closes && !closes_clause(normalised, &span);
            if !is_misplaced {
                hits.push(Hit { list: *list, language: LANGUAGES[usize::from(*language)], span });
            }
        }
    }
    hits
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_file_has_every_list() {
        assert!(LANGUAGES.len() >= 20);
        let mut lists: Vec<List> = ENTRIES.iter().map(|entry| entry.2).collect();
        lists.sort_by_key(|list| *list as u8);
        lists.dedup();
        assert_eq!(lists.len(), List::Messages as usize + 1);
        for (language, name) in (0..).zip(LANGUAGES) {
            for &list in &lists {
                assert!(ENTRIES.iter().any(|entry| (entry.1, entry.2) == (language, list)), "{name} {list:?}");
            }
        }
    }

    #[test]
    fn a_word_that_other_languages_share_counts_as_a_clause_of_its_own() {
        let is_error = |text| Words::of(text).has(List::Error);
        assert_eq!(["Chyba", "Chyba: zkuste to znovu", "Fel!", "Fel: försök igen"].map(is_error), [true; 4]);
        let others = ["Chyba wszystko gotowe", "Zapisano, chyba, że anulujesz", "Töltsd fel!", "Fel a tetejére"];
        assert_eq!(others.map(is_error), [false; 4]);
    }

    #[test]
    fn an_entry_matches_whole_words_whatever_their_case_and_quotes() {
        let fails = |text| Words::of(text).has(List::Failed);
        assert_eq!(["We COULDN’T.", "'failed'", "unfailed", "could. Not now"].map(fails), [true, true, false, false]);
    }

    #[test]
    fn the_longer_entry_wins() {
        assert!(!Words::of("This cannot be undone").has(List::Refused) && Words::of("You cannot").has(List::Refused));
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn every_hit_is_a_part_of_the_text(text in r"(\PC|[ .'|]|failed|失败|ошибка|İ){0,20}") {
            let words = Words::of(&text);
            prop_assert!(words.hits.iter().all(|hit| !words.text(hit).trim().is_empty()));
        }
    }
}
