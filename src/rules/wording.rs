//! Classifies a text by its words alone, using the lexicon.

use super::lexicon::{Hit, List, Words};

/// How many words may stand between a negation and the word that it negates.
const MAX_NEGATION_GAP: usize = 3;
/// Two words that start with this many equal letters count as the same word, such as "Reject" and "Rejected".
const STEM_LENGTH: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wording {
    pub words: usize,
    /// "Could not save".
    pub failed: bool,
    /// "Error", unless it is negated.
    pub error: bool,
    /// The text starts with a `failed` or `error` word.
    pub opens_with_failure: bool,
    /// "Not saved".
    pub negated: bool,
    /// "Is required", "sold out".
    pub refused: bool,
    /// "Rejected": a negative word that may be only a status.
    pub gloomy: bool,
    /// "Successfully".
    pub succeeded: bool,
    /// "Saved".
    pub done: bool,
    pub thanks: bool,
    /// "No errors", "cannot be undone".
    pub all_clear: bool,
    /// "Will be saved", "unsaved".
    pub hedged: bool,
    /// It only talks about errors: "If you see an error".
    pub aside: bool,
    /// It is about another time: "failed yesterday", "expires soon".
    pub standing: bool,
    pub asks: bool,
    pub empty: bool,
    /// A price, a change or a count.
    pub figure: bool,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let words = Words::of(text);
        let is_cleared = |hit: &&Hit| is_zero(&words, hit) || hit.list == List::Error && is_negated(&words, hit, 1);
        let failure_hits = || words.all(List::Failed).chain(words.all(List::Error));
        let real: Vec<&Hit> = failure_hits().filter(|hit| !is_cleared(hit) && !is_adjective(&words, hit)).collect();
        let all_clear = words.has(List::Harmless) || failure_hits().any(|hit| is_cleared(&hit));

        let confirmations = || words.all(List::Done).chain(words.all(List::Succeeded));
        let beside_one = |list| words.all(list).any(|hit| confirmations().any(|done| done.language == hit.language));
        let hedged = beside_one(List::Hedge) || words.has(List::Unsaved);
        let is_undone = |hit: &Hit| is_negated(&words, hit, MAX_NEGATION_GAP) || is_negated_after(&words, hit);
        let is_denied = confirmations().any(is_undone) && !all_clear;
        let negative_hits = || real.iter().copied().chain(words.all(List::Refused)).chain(words.all(List::Gloomy));
        // Matches "No orders yet", but not "Not found".
        let opens_negated = |listed: &Hit| {
            let opens = |no: &Hit| words.before(no).split_whitespace().count() <= 2;
            words
                .all(List::Negation)
                .any(|no| no.language == listed.language && opens(no) && words.gap(no, listed) > Some(0))
        };
        let long_words = words.each().filter(|word| word.len() > 3 && !word.contains(char::is_numeric)).count();
        Wording {
            words: words.count(),
            failed: real.iter().any(|hit| hit.list == List::Failed),
            error: real.iter().any(|hit| hit.list == List::Error),
            opens_with_failure: real.iter().any(|hit| is_opening(&words, hit)),
            negated: is_denied && !hedged,
            refused: words.has(List::Refused),
            gloomy: words.has(List::Gloomy),
            succeeded: words.has(List::Succeeded) && !is_denied,
            done: words.has(List::Done) && !is_denied,
            thanks: words.has(List::Thanks),
            all_clear,
            hedged,
            aside: words.all(List::Aside).any(|aside| negative_hits().any(|hit| hit.language == aside.language)),
            standing: words.has(List::Standing),
            asks: text.trim_end().ends_with(['?', '？', '؟']) || words.has(List::Asks),
            empty: words.has(List::Empty) || words.all(List::Listed).any(opens_negated) && !all_clear,
            figure: text.contains(char::is_numeric) && long_words < 2 && words.count() <= 4,
        }
    }

    /// Whether anything in it suggests a failure.
    pub fn suggests_failure(&self) -> bool {
        self.failed || self.error || self.negated || self.refused
    }

    /// Whether it says that something worked, with nothing to the contrary.
    pub fn confirms(&self) -> bool {
        let is_said = self.succeeded || self.thanks || self.done && !self.hedged;
        is_said && !self.suggests_failure() && !self.gloomy && !self.asks
    }
}

/// Whether `text` and `name` share a word, allowing for different endings.
pub fn shares_word(text: &str, name: &str) -> bool {
    let name = Words::of(name);
    Words::of(text).each().any(|word| name.each().any(|named| share_stem(word, named)))
}

/// Whether every negative word just repeats the button's name, as in "Claim rejected" after "Reject".
pub fn gloomy_words_repeat(text: &str, name: &str) -> bool {
    let words = Words::of(text);
    words.has(List::Gloomy) && words.all(List::Gloomy).all(|hit| shares_word(words.text(hit), name))
}

fn share_stem(one: &str, other: &str) -> bool {
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let shorter = one.chars().count().min(other.chars().count());
    shared >= STEM_LENGTH || shared == shorter && shared >= if one.is_ascii() { 3 } else { 2 }
}

/// The negations in every language that has this word. "Error" is both English and Spanish, for example.
fn negations<'a>(words: &'a Words, hit: &'a Hit) -> impl Iterator<Item = &'a Hit> {
    let has_word = |language| words.all(hit.list).any(|same| same.span == hit.span && same.language == language);
    words.all(List::Negation).filter(move |no| has_word(no.language))
}

fn is_negated(words: &Words, hit: &Hit, reach: usize) -> bool {
    negations(words, hit).any(|no| words.gap(no, hit).is_some_and(|gap| gap <= reach))
}

/// Negation after the word, as in "Sparades inte". Not in English, where "Sent without delay" is a success.
fn is_negated_after(words: &Words, hit: &Hit) -> bool {
    negations(words, hit).any(|no| no.language != "en" && words.gap(hit, no) == Some(0))
}

/// Whether the failure word starts the text: "Error: disk full" or "Something went wrong", but not "If it went wrong".
fn is_opening(words: &Words, hit: &Hit) -> bool {
    let has_aside =
        words.all(List::Aside).any(|aside| aside.span.end <= hit.span.start && aside.language == hit.language);
    let lead = words.before(hit).split_whitespace().count();
    // One word may come first, as in "Fatal error: …".
    let is_label = hit.list == List::Failed || words.after(hit).starts_with(" | ") && words.count() > 2;
    lead == 0 || lead == 1 && is_label && !has_aside
}

/// Whether the count is zero: "0 failed", "Errors: 0".
fn is_zero(words: &Words, hit: &Hit) -> bool {
    words.before(hit).ends_with(" 0 ") || words.after(hit).trim_start_matches([' ', '|']).starts_with("0 ")
}

/// Whether "failed" only describes a noun, as in "Failed jobs".
fn is_adjective(words: &Words, hit: &Hit) -> bool {
    let is_first = words.before(hit).trim().is_empty() && !words.after(hit).starts_with(" |");
    hit.language == "en" && words.text(hit) == "failed" && is_first && (2..=3).contains(&words.count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_all(holds: impl Fn(&Wording) -> bool, texts: &[&str]) {
        let wrong: Vec<_> = texts.iter().filter(|text| !holds(&Wording::of(text))).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn failure_in_many_languages() {
        assert_all(
            |wording| (wording.failed || wording.error || wording.negated) && !wording.confirms(),
            &[
                "Could not save",
                "Your changes have not been saved",
                "No changes saved",
                "Saved 3 rows, 2 failed",
                "Nicht gespeichert",
                "Speichern fehlgeschlagen",
                "Le message n'a pas été envoyé",
                "No se pudo guardar",
                "Não foi possível salvar",
                "Salvataggio non riuscito",
                "Opslaan is mislukt",
                "Ändringarna sparades inte",
                "Tallennus epäonnistui",
                "Nie udało się zapisać",
                "Не удалось сохранить",
                "Kaydedilemedi",
                "Αποτυχία αποθήκευσης",
                "Gagal menyimpan",
                "Không thể lưu",
                "فشل الحفظ",
                "השמירה נכשלה",
                "保存できませんでした",
                "保存失败",
                "저장에 실패했습니다",
                "บันทึกไม่สำเร็จ",
            ],
        );
    }

    #[test]
    fn confirmation_in_many_languages() {
        assert_all(
            Wording::confirms,
            &[
                "Saved",
                "Imported without errors",
                "Import completed. Errors: 0",
                "Sent without delay",
                "Ohne Fehler gespeichert",
                "Modifications enregistrées",
                "Guardado sin errores",
                "Изменения сохранены",
                "保存しました",
                "保存成功",
            ],
        );
    }

    #[test]
    fn neither() {
        assert_all(
            |wording| !wording.suggests_failure() && !wording.confirms(),
            &["Failed jobs", "This cannot be undone", "Will be saved", "Not saved yet", "Rejected", "Error handling"],
        );
    }

    #[test]
    fn a_gloomy_word_may_only_repeat_its_button() {
        assert!(
            gloomy_words_repeat("Claim rejected", "Reject") && !gloomy_words_repeat("Claim rejected", "Submit claim")
        );
    }
}
