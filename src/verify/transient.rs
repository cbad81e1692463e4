//! Classifies text that appeared and disappeared again: a temporary message, or content that the page undid.

use super::{Baseline, Write};
use crate::Millis;
use crate::page::words::contains_words;
use crate::page::{Notice, PageStatus};
use crate::rules::lexicon::{List, Words};
use crate::rules::message::Style;
use crate::rules::wording::Wording;

/// Text that disappears within this time of a write's status or body was removed because of it.
const REACTION: Millis = 100;

/// Whether a line that appeared and disappeared was a message. `is_back` is true if the text it replaced has returned.
pub(super) fn is_message(line: &str, baseline: &Baseline, page: &PageStatus, writes: &[Write], is_back: bool) -> bool {
    let notice = page.notices.iter().find(|notice| notice.text == line);
    let is_typed = baseline.typed.iter().any(|typed| contains_words(line, typed) && typed.len() * 2 >= line.len());
    let answers = || writes.iter().flat_map(|write| write.answered.into_iter().chain(write.body_read));
    let is_answer = |went: Millis| answers().any(|at| (at..at + REACTION).contains(&went));
    let confirms = Wording::of(line).confirms();
    match notice {
        _ if Words::of(line).has(List::Working) || line.ends_with('…') || line.ends_with("...") => true,
        Some(notice) if notice.went_at.is_some_and(|went| is_answer(went) && !is_answer(notice.came_at)) => false,
        Some(notice) if is_boxed(notice) => !(is_back && is_typed),
        Some(notice) => !is_row(notice) && !is_typed && !is_back,
        // A button's own label may say "Copied" for a moment.
        None => confirms || !is_typed && !is_back && baseline.is_new_document(page),
    }
}

/// Content that the action added and the page removed again, provided that no other new notice remains.
pub(super) fn taken_back<'a>(baseline: &Baseline, page: &'a PageStatus) -> Option<&'a Notice> {
    let gone: Vec<&Notice> = page.notices.iter().filter(|notice| notice.gone && !notice.by_itself).collect();
    let is_content = |notice: &&Notice| {
        let is_typed = baseline.typed.iter().any(|typed| contains_words(&notice.text, typed));
        (is_row(notice) || is_typed) && !is_boxed(notice) && !Words::of(&notice.text).has(List::Working)
    };
    let stays = page.notices.iter().any(|notice| !notice.gone && !notice.before_baseline && !notice.by_itself);
    gone.into_iter().find(is_content).filter(|_| !stays && !baseline.is_new_document(page))
}

fn is_boxed(notice: &Notice) -> bool {
    (notice.is_message() || notice.floating) && !notice.in_feed
}

fn is_row(notice: &Notice) -> bool {
    notice.style() == Style::Data || notice.in_feed || notice.has_mark("li|article|row|card|item")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::NoticeSource;

    #[test]
    fn a_toast_that_goes_when_a_slow_body_arrives_was_taken_back() {
        let writes = [Write { answered: Some(1000), body_read: Some(1400), ..Write::default() }];
        let stays_a_message = |went_at| {
            let toast = Notice { text: "Renamed".into(), source: NoticeSource::Status, ..Notice::default() };
            let notices = vec![Notice { came_at: 700, went_at: Some(went_at), gone: true, ..toast }];
            is_message(
                "Renamed",
                &Baseline::default(),
                &PageStatus { notices, ..PageStatus::default() },
                &writes,
                false,
            )
        };
        assert_eq!([1005, 1405, 3700].map(stays_a_message), [false, false, true]);
    }
}
