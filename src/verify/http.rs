//! Finds an action's HTTP writes among the page's requests, and decides the result of each.

use super::{Baseline, Write, WriteResult};
use crate::page::{PageStatus, Purpose, Request, without_query};
use crate::rules::request::{Kind, is_retry_of};
use crate::rules::{response, sign_in};

/// The action's requests that are writes.
pub(super) fn write_requests<'a>(baseline: &'a Baseline, page: &'a PageStatus) -> impl Iterator<Item = &'a Request> {
    let arrived =
        page.requests.iter().rfind(|request| request.purpose == Purpose::Document).and_then(|document| document.ended);
    let arrived = arrived.filter(|_| baseline.is_new_document(page));
    let is_of_new_page = move |request: &Request| {
        request.on_load
            || request.baseline_at.is_none()
                && request.purpose != Purpose::Document
                && arrived.is_some_and(|at| at < request.started)
    };
    // The browser's request rules blocked it, and `baseline.refused` already reports that.
    let was_stopped = |request: &Request| {
        request.status.is_none()
            && baseline.refused.iter().any(|refusal| refusal.text.starts_with(&format!("{} ", request.label())))
    };
    let writes = baseline.requests(page).filter(|(_, kind)| *kind == Kind::Write).map(|(request, _)| request);
    // A 307 or 308 forwards the same write, and the browser reports that as another request.
    writes.filter(move |request| {
        let is_forwarded = matches!(request.status, Some(307 | 308)) && request.redirect.is_some();
        !(is_of_new_page(request) || was_stopped(request) || is_forwarded)
    })
}

pub(super) fn writes(baseline: &Baseline, page: &PageStatus) -> Vec<Write> {
    writes_with_requests(baseline, page).into_iter().map(|(_, write)| write).collect()
}

pub fn writes_with_requests<'a>(baseline: &'a Baseline, page: &'a PageStatus) -> Vec<(&'a Request, Write)> {
    // A request that ended before the next action was already judged, against the page at that time.
    let was_judged = |request: &Request| baseline.judged.contains(&request.started);
    let all: Vec<(&Request, Write)> =
        write_requests(baseline, page).map(|request| (request, judge(request, baseline, page))).collect();
    let was_retried = |index: usize, failed: &Request| {
        let replaces = |later: &Request| {
            is_retry_of(failed, later) && Some(later.started) >= failed.answered.or(Some(failed.started))
                || failed.aborted && failed.label() == later.label()
        };
        all[index + 1..].iter().any(|(later, write)| write.result == WriteResult::Accepted && replaces(later))
    };
    let fresh = all.iter().enumerate().filter(|(_, (request, _))| !was_judged(request));
    fresh
        .map(|(index, (request, write))| {
            (
                *request,
                Write {
                    made_good: write.result != WriteResult::Accepted && was_retried(index, request),
                    ..write.clone()
                },
            )
        })
        .collect()
}

pub(super) fn judge(request: &Request, baseline: &Baseline, page: &PageStatus) -> Write {
    let reply = request.reply.as_deref().unwrap_or_default();
    let bounced = sign_in::is_bounced(request, &baseline.target, &baseline.before, page);
    let (result, reason) = match request.status {
        Some(500..) => (WriteResult::Unknown, response::reason(reply)),
        Some(400..) => (WriteResult::Rejected, response::reason(reply)),
        Some(_) if bounced => (WriteResult::Rejected, request.redirect.as_deref().map(without_query)),
        Some(_) => response::refusal(reply)
            .or_else(|| response::complaint(reply, &baseline.typed))
            .map_or((WriteResult::Accepted, None), |why| (WriteResult::Rejected, Some(why))),
        None if request.aborted => (WriteResult::Unknown, Some("it was called off, or the page was left".into())),
        None => (WriteResult::Unknown, request.error.clone()),
    };
    let is_over = request.status.is_some() || request.ended.is_some();
    // A form's response may be rendered before it has ended, so its start time is used.
    let known = if request.purpose <= Purpose::Frame { None } else { request.answered.or(request.ended) };
    Write {
        method: request.method.clone(),
        url: without_query(&request.url),
        result,
        status: request.status,
        ignored: baseline.excuses(&format!(
            "{} {} {}",
            request.method,
            request.url,
            reason.as_deref().unwrap_or_default()
        )),
        reason: reason.filter(|reason| !reason.is_empty()),
        bounced,
        made_good: false,
        unconfirmed: request.unconfirmed,
        answered: is_over.then(|| known.unwrap_or(request.started)),
        body_read: request.ended,
    }
}
