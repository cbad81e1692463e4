//! Checks `request … succeeds`, `fails` and `is not sent` against what the page has sent since an action.

use super::expectation::CheckOutcome;
use super::{Baseline, CheckResult, WriteResult, http};
use crate::language::RequestOutcome;
use crate::page::words::quoted;
use crate::page::{PageStatus, Purpose, Request, RequestFilter};

const MAX_LISTED: usize = 4;

pub fn request(filter: &RequestFilter, wanted: RequestOutcome, baseline: &Baseline, page: &PageStatus) -> CheckOutcome {
    let since: Vec<&Request> =
        page.requests.iter().filter(|request| request.started >= page.baseline_at.min(baseline.began)).collect();
    // A browser's preflight is not the page's request.
    let is_meant = |request: &&Request| {
        filter.matches(&request.method, &request.url) && (request.method != "OPTIONS" || filter.method.is_some())
    };
    let sent: Vec<&Request> = since.iter().copied().filter(is_meant).collect();
    let Some(last) = sent.last() else {
        let others = since.iter().filter(|request| request.purpose <= Purpose::Data).take(MAX_LISTED);
        let others: Vec<String> = others.map(|request| request.label()).collect();
        let instead = if others.is_empty() { String::new() } else { format!("; the page sent {}", others.join(", ")) };
        let ruling = if wanted == RequestOutcome::NotSent { CheckResult::Pass } else { CheckResult::Fail };
        return (ruling, format!("no such request was sent{instead}"));
    };
    let is_open = |request: &&&Request| request.status.is_none() && request.ended.is_none();
    if let Some(open) = sent.iter().find(is_open).filter(|_| wanted != RequestOutcome::NotSent) {
        return (CheckResult::Fail, format!("{} has no answer yet", open.label()));
    }
    // A request that the page sent again counts as its last try.
    let is_replaced = |index: usize| {
        sent[index + 1..].iter().any(|later| {
            later.label() == sent[index].label() && (later.digest == sent[index].digest || sent[index].aborted)
        })
    };
    let has_failed = |request: &Request| http::judge(request, baseline, page).result != WriteResult::Accepted;
    let failed = sent
        .iter()
        .enumerate()
        .find(|(index, request)| has_failed(request) && (wanted == RequestOutcome::Fails || !is_replaced(*index)));
    let holds = match wanted {
        RequestOutcome::Succeeds => failed.is_none(),
        RequestOutcome::Fails => failed.is_some(),
        RequestOutcome::NotSent => false,
    };
    let told = describe(failed.map_or(last, |(_, request)| request), baseline, page);
    (if holds { CheckResult::Pass } else { CheckResult::Fail }, told)
}

/// The request's method, address and status and, if it failed, the start of its answer.
pub fn describe(request: &Request, baseline: &Baseline, page: &PageStatus) -> String {
    let write = http::judge(request, baseline, page);
    let excerpt =
        request.reply.as_ref().filter(|reply| write.result != WriteResult::Accepted && !reply.trim().is_empty());
    match (request.status, excerpt) {
        (Some(status), _) if write.bounced => format!("{write} ({status})"),
        (Some(status), Some(reply)) => format!("{} was answered {status}: {}", request.label(), quoted(reply, 200)),
        (Some(status), None) => format!("{} was answered {status}", request.label()),
        (None, _) if request.ended.is_none() => format!("{} was sent", request.label()),
        (None, _) => format!("{} got no answer ({})", request.label(), write.reason.unwrap_or_default()),
    }
}

/// The write that a `send` step made.
pub fn own_write(request: &Request, page: &PageStatus) -> super::Write {
    http::judge(request, &Baseline { before: page.clone(), ..Baseline::default() }, page)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rulings(answers: &[(Option<u16>, &str)]) -> [bool; 3] {
        let request = |(status, reply): &(Option<u16>, &str)| Request {
            method: "POST".into(),
            url: "http://a.test/api/save".into(),
            status: *status,
            reply: Some((*reply).into()),
            ..Request::default()
        };
        let page = PageStatus { requests: answers.iter().map(request).collect(), ..PageStatus::default() };
        let filter = RequestFilter { method: Some("POST".into()), part: "/save".into() };
        [RequestOutcome::Succeeds, RequestOutcome::Fails, RequestOutcome::NotSent]
            .map(|wanted| super::request(&filter, wanted, &Baseline::default(), &page).0 == CheckResult::Pass)
    }

    #[test]
    fn a_request_is_judged_by_its_answer_and_its_last_try() {
        assert_eq!(rulings(&[]), [false, false, true]);
        assert_eq!(rulings(&[(Some(201), "")]), [true, false, false]);
        assert_eq!(rulings(&[(Some(503), "")]), [false, true, false]);
        assert_eq!(rulings(&[(Some(200), r#"{"errors":[{"message":"Denied"}]}"#)]), [false, true, false]);
        assert_eq!(rulings(&[(None, "")]), [false, false, false]);
        assert_eq!(rulings(&[(Some(503), ""), (Some(200), "")]), [true, true, false]);
    }
}
