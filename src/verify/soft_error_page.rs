//! Detects an error page that has no error status: a client-side route, or a page served with status 200.

use super::{ActionKind, Baseline};
use crate::page::{NoticeSource, PageStatus};
use crate::rules::wording::{Wording, shares_word};

/// A page with more lines than this can be an error page only by its heading.
const BARE_PAGE: usize = 3;
/// A page with more lines than this is never an error page.
const SPARSE_PAGE: usize = 12;

/// The error text, if the action led to such a page.
pub(super) fn soft_error_page(baseline: &Baseline, page: &PageStatus) -> Option<String> {
    if !baseline.has_changed_route(page) && !baseline.is_new_document(page) {
        return None;
    }
    let is_gone = |line: &&String| page.notices.iter().any(|notice| notice.gone && notice.text == **line);
    let came: Vec<&String> = page.changes.came.iter().filter(|line| !is_gone(line)).collect();
    let lines = came.len().saturating_sub(page.changes.offered as usize);
    if lines > SPARSE_PAGE {
        return None;
    }
    let has_status = came.iter().any(|line| matches!(line.parse(), Ok(400..=410 | 500..=504_u32)));
    let is_error = |line: &&&String| {
        let wording = Wording::of(line);
        let notice = page.notices.iter().find(|notice| notice.text == ***line);
        let is_heading = notice.is_some_and(|notice| notice.source == NoticeSource::Heading && wording.words <= 8);
        let fails = wording.failed && (is_heading || lines <= BARE_PAGE && wording.words > 1)
            || wording.opens_with_failure && wording.words > 2 && lines <= BARE_PAGE;
        // These are content: text about errors, and an article whose title repeats the link that was clicked.
        let is_content = wording.aside && !wording.opens_with_failure
            || wording.standing
            || wording.asks
            || shares_word(line, &baseline.target) && baseline.kind != ActionKind::Submit;
        (fails || has_status && wording.suggests_failure())
            && !is_content
            && notice.is_none_or(|notice| !notice.is_message())
    };
    came.iter().find(is_error).map(|line| (*line).clone())
}
