//! Decides when a fresh load is complete. Until then it may show an empty state, a cached copy or nothing at all.

use super::wait::Poll;
use super::{Executor, RunError};
use crate::Millis;
use crate::page::{PageStatus, Purpose, Request};
use crate::rules::request::is_long_poll;

/// How long the page must be still. It is half of the time that the load took, within these bounds.
const SHORTEST_STILL: Millis = 300;
const LONGEST_STILL: Millis = 2000;
/// Nothing tells whether data is on its way over a socket.
const SHORTEST_STILL_WITH_SOCKET: Millis = 1000;
/// A page that is never still is taken as it is after this long.
const RESTLESS: Millis = 5000;

pub(super) struct Loading {
    began: Millis,
    /// When the text last changed, or a request was last under way.
    active_at: Millis,
    /// Without its digits, so that a clock is no change.
    text: String,
}

impl Loading {
    pub fn since(began: Millis) -> Self {
        Loading { began, active_at: began, text: String::new() }
    }

    /// Takes one look at the page. Returns whether it has been still for long enough.
    fn is_still(&mut self, page: &PageStatus, text: &str, now: Millis) -> bool {
        let text: String = text.chars().filter(|character| !character.is_numeric()).collect();
        if std::mem::replace(&mut self.text, text) != self.text || is_fetching(page) {
            self.active_at = now;
        }
        let has_socket = page.open_socket || page.requests.iter().any(is_long_poll);
        let shortest = if has_socket { SHORTEST_STILL_WITH_SOCKET } else { SHORTEST_STILL };
        now >= self.active_at + (self.active_at.saturating_sub(self.began) / 2).clamp(shortest, LONGEST_STILL)
    }
}

/// A request for an address that has been answered before is a poll, and brings nothing that the page lacks.
fn is_fetching(page: &PageStatus) -> bool {
    let is_pending = |request: &&Request| request.ended.is_none() && request.status.is_none();
    let is_repeat =
        |request: &Request| page.requests.iter().any(|other| other.url == request.url && other.ended.is_some());
    let mut pending = page.requests.iter().filter(is_pending);
    pending.any(|request| request.purpose <= Purpose::Code && !is_long_poll(request) && !is_repeat(request))
}

impl Executor {
    /// An absence waits up to `timeout` for a request, which may yet bring the content.
    pub(super) async fn wait_until_loaded(
        &mut self,
        loading: &mut Loading,
        is_absence: bool,
        timeout: Millis,
    ) -> Result<PageStatus, RunError> {
        self.settle().await?;
        let mut poll = Poll::since(self.env.now());
        loop {
            let (page, waited) = self.poll(&mut poll).await?;
            let limit = if is_absence && is_fetching(&page) { timeout } else { RESTLESS.min(timeout) };
            if page.dialog.is_some() || waited >= limit {
                return Ok(page);
            }
            // The time is taken first, so that a slow read does not count as stillness.
            let now = self.env.now();
            let was_active_at = loading.active_at;
            if loading.is_still(&page, &self.reader.text().await?.text, now) {
                return Ok(page);
            }
            if loading.active_at != was_active_at {
                loading.active_at = self.env.now();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When a page that shows each text from its time on is first taken to be loaded.
    fn loaded_at(page: &PageStatus, texts: &[(Millis, &str)]) -> Option<Millis> {
        let mut loading = Loading::since(0);
        let text_at = |now| texts.iter().rfind(|(from, _)| *from <= now).map_or("", |(_, text)| text);
        (0..10_000).step_by(100).find(|now| loading.is_still(page, text_at(*now), *now))
    }

    #[test]
    fn a_slow_load_or_a_socket_needs_a_longer_stillness_and_a_clock_is_no_change() {
        let (plain, live) = (PageStatus::default(), PageStatus { open_socket: true, ..PageStatus::default() });
        assert_eq!(loaded_at(&plain, &[(0, "12:00"), (200, "12:01")]), Some(300));
        assert_eq!(loaded_at(&live, &[(0, "No items"), (800, "Milk")]), Some(1800));
        assert_eq!(loaded_at(&live, &[(0, "a"), (900, "b"), (1800, "c"), (2700, "d")]), Some(4100));
    }

    #[test]
    fn a_pending_request_holds_the_load_open_unless_it_is_a_poll() {
        let pending = Request { url: "http://shop.test/items".into(), ..Request::default() };
        let answered = Request { ended: Some(0), status: Some(200), ..pending.clone() };
        let page = |requests| PageStatus { requests, ..PageStatus::default() };
        assert_eq!(loaded_at(&page(vec![pending.clone()]), &[]), None);
        assert_eq!(loaded_at(&page(vec![answered, pending]), &[]), Some(300));
    }
}
