//! Remembers the requests that have failed on the current site. A page's status holds only the recent ones.

use crate::Millis;
use crate::page::{PageStatus, Purpose, Request};

const MAX_KEPT: usize = 50;

#[derive(Default)]
pub struct FailedRequests {
    origin: String,
    /// When the tab came to that origin. Earlier requests are of a site that the reader may not be allowed to see.
    since: Millis,
    /// Oldest first.
    pub all: Vec<Request>,
}

impl FailedRequests {
    pub fn note(&mut self, page: &PageStatus) {
        let origin = page.url.splitn(4, '/').take(3).collect::<Vec<_>>().join("/");
        if origin != self.origin {
            let arrival = page.requests.iter().rfind(|request| request.purpose == Purpose::Document);
            let since = arrival.map_or(0, |request| request.started);
            *self = FailedRequests { origin, since, all: vec![] };
        }
        for request in page.requests.iter().filter(|request| request.started >= self.since && has_failed(request)) {
            let is_same = |known: &&mut Request| known.started == request.started && known.url == request.url;
            match self.all.iter_mut().find(is_same) {
                Some(known) => {
                    known.ended = known.ended.or(request.ended);
                    known.reply = known.reply.take().or_else(|| request.reply.clone());
                }
                None => self.all.push(Request { sent: String::new(), ..request.clone() }),
            }
        }
        self.all.sort_by_key(|request| request.started);
        self.all.drain(..self.all.len().saturating_sub(MAX_KEPT));
    }
}

/// The browser asks for an icon by itself.
fn has_failed(request: &Request) -> bool {
    let is_failure = request.status.map_or(request.error.is_some() && !request.aborted, |status| status >= 400);
    is_failure && !request.url.ends_with("/favicon.ico")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_kept_once_and_only_while_the_tab_is_on_its_site() {
        let request =
            |purpose, started, status| Request { purpose, started, status: Some(status), ..Request::default() };
        let page = |url: &str, requests| PageStatus { url: url.into(), requests, ..PageStatus::default() };
        let mut failed = FailedRequests::default();
        for requests in [vec![request(Purpose::Data, 1, 500)], vec![request(Purpose::Data, 1, 500)], vec![]] {
            failed.note(&page("https://bank.test/a", requests));
        }
        assert_eq!(failed.all.len(), 1);
        failed.note(&page(
            "https://shop.test/",
            vec![request(Purpose::Data, 1, 500), request(Purpose::Document, 2, 200)],
        ));
        assert_eq!(failed.all, []);
    }
}
