//! Works out a page's state (loading, error, success, empty or ready) without a model.

use crate::page::{Confidence, IndicatorKind, Load, Notice, NoticeSource, PageStatus, State, UiState, words};

const MOST_EMPTY_NOTICES: usize = 2;
const MESSAGE_LENGTH: usize = 300;

impl UiState {
    pub fn of(page: &PageStatus) -> Self {
        let (state, confidence, error_message) = judge(page);
        UiState { state, error_message, active_step: page.active_step.clone(), confidence }
    }
}

fn judge(page: &PageStatus) -> (State, Confidence, Option<String>) {
    if let Some(dialog) = &page.dialog {
        let message_notice = Notice { text: dialog.message.clone(), source: NoticeSource::Status, ..Notice::default() };
        return match message_notice.reported_state().filter(|_| dialog.kind == "alert") {
            Some(State::Error) => {
                (State::Error, Confidence::Medium, Some(words::clip(&message_notice.text, MESSAGE_LENGTH)))
            }
            reported => (reported.unwrap_or(State::Unknown), Confidence::Low, None),
        };
    }
    if page.load <= Load::Parsing && page.load_error.is_none() && page.out_of_reach.is_none() {
        return (State::Loading, Confidence::High, None);
    }
    if let Some(reason) = page.error_page() {
        return (State::Error, Confidence::High, Some(reason));
    }
    if page.out_of_reach.is_some() {
        return (State::Unknown, Confidence::Low, None);
    }

    let showing = page.notices.iter().filter(|notice| !notice.gone);
    let mut classified: Vec<_> = showing.filter_map(|notice| Some((notice, notice.classify()?))).collect();
    classified.sort_by_key(|(notice, (_, confidence))| (notice.before_baseline, std::cmp::Reverse(*confidence)));
    let of = |state| classified.iter().filter(move |(_, (reported, _))| *reported == state);
    let error = of(State::Error).next().map(|(notice, (_, confidence))| (!notice.before_baseline, *confidence));
    let message = error.map(|_| join_messages(of(State::Error).map(|(notice, _)| notice.text.as_str())));
    // Several such lines, as in "No labels", "No project" and "No due date", are the blanks of a record.
    let empty = of(State::Empty).filter(|_| of(State::Empty).count() <= MOST_EMPTY_NOTICES);
    let declared =
        page.indicators.iter().any(|indicator| matches!(indicator.kind, IndicatorKind::Busy | IndicatorKind::Progress));
    let fresh_load = page.indicators.iter().any(|indicator| !indicator.before_baseline);

    match error {
        // An old error beside a new spinner means a retry, so that case is loading.
        Some((fresh, confidence)) if fresh || !fresh_load => (State::Error, confidence, message),
        _ if declared => (State::Loading, Confidence::High, message),
        _ if !page.indicators.is_empty() => (State::Loading, Confidence::Medium, message),
        _ => match of(State::Success).chain(empty).min_by_key(|(notice, _)| notice.before_baseline) {
            Some((_, (state, confidence))) => (*state, *confidence, None),
            None if page.load == Load::Complete => (State::Ready, Confidence::Medium, None),
            None => (State::Ready, Confidence::Low, None),
        },
    }
}

/// Joins the first few distinct messages.
fn join_messages<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let mut kept: Vec<&str> = vec![];
    for text in texts {
        if kept.len() < 3 && !kept.iter().any(|old| old.contains(text) || text.contains(old)) {
            kept.push(text);
        }
    }
    words::clip(&kept.join("; "), MESSAGE_LENGTH)
}

impl PageStatus {
    /// Describes the error if the whole page is one: the browser's own error page, or a status of 400 or more.
    pub fn error_page(&self) -> Option<String> {
        if let Some(error) = &self.load_error {
            return Some(format!("the page could not be loaded ({error})"));
        }
        let status = self.http_status.filter(|status| *status >= 400)?;
        let message_notice =
            self.notices.iter().find(|notice| !notice.gone && notice.reported_state() == Some(State::Error));
        Some(match message_notice.map_or(self.title.as_str(), |notice| &notice.text) {
            "" => format!("the page came with status {status}"),
            text => format!("the page came with status {status}: {}", words::clip(text, 120)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::{Indicator, NativeDialog};

    fn alert(text: &str, before_baseline: bool) -> Notice {
        Notice { text: text.into(), source: NoticeSource::Alert, before_baseline, ..Notice::default() }
    }

    fn showing(notices: Vec<Notice>, indicators: Vec<Indicator>) -> UiState {
        UiState::of(&PageStatus { notices, indicators, ..PageStatus::default() })
    }

    #[test]
    fn the_blanks_of_a_record_do_not_make_its_page_empty() {
        let notices = ["No results found", "No items", "No data"].map(|text| alert(text, true));
        assert_eq!(showing(notices[..1].into(), vec![]).state, State::Empty);
        assert_eq!(showing(notices.into(), vec![]).state, State::Ready);
    }

    #[test]
    fn a_page_that_says_nothing_is_ready() {
        assert_eq!(showing(vec![], vec![]).state, State::Ready);
    }

    #[test]
    fn an_error_outranks_a_newer_success() {
        let state = showing(vec![alert("Saved", false), alert("Upload failed", true)], vec![]);
        assert_eq!((state.state, state.error_message.as_deref()), (State::Error, Some("Upload failed")));
    }

    #[test]
    fn a_message_that_has_gone_is_no_state() {
        assert_eq!(showing(vec![Notice { gone: true, ..alert("Upload failed", false) }], vec![]).state, State::Ready);
    }

    #[test]
    fn an_old_error_beside_a_new_spinner_is_loading_and_a_new_one_is_not() {
        let states = [true, false].map(|old| showing(vec![alert("Upload failed", old)], vec![Indicator::default()]));
        assert_eq!(states.map(|state| state.state), [State::Loading, State::Error]);
    }

    #[test]
    fn success_waits_for_the_spinner_to_go() {
        assert_eq!(showing(vec![alert("Saved", false)], vec![Indicator::default()]).state, State::Loading);
    }

    #[test]
    fn several_errors_are_quoted_once_each() {
        let notices = ["Name is required", "Name is required", "Age is invalid"].map(|text| alert(text, false));
        assert_eq!(showing(notices.into(), vec![]).error_message.unwrap(), "Name is required; Age is invalid");
    }

    #[test]
    fn a_bad_status_is_an_error_page_whatever_it_says() {
        let page = PageStatus { http_status: Some(503), notices: vec![alert("Saved", false)], ..PageStatus::default() };
        assert_eq!(UiState::of(&page).error_message.unwrap(), "the page came with status 503");
    }

    #[test]
    fn a_page_that_cannot_be_read_is_unknown() {
        let dialog =
            NativeDialog { kind: "confirm".into(), message: "Retry the failed job?".into(), ..Default::default() };
        let frozen = PageStatus { dialog: Some(dialog), ..PageStatus::default() };
        let closed = PageStatus { out_of_reach: Some("a blank tab".into()), ..PageStatus::default() };
        assert_eq!([frozen, closed].map(|page| UiState::of(&page).state), [State::Unknown; 2]);
    }
}
