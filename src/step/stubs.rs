//! The stubs that are in force, and whether a request has met each.

use crate::Millis;
use crate::page::{PageStatus, RequestFilter, Stub};

#[derive(Default)]
pub struct Stubs(Vec<InForce>);

struct InForce {
    stub: Stub,
    since: Millis,
    is_used: bool,
}

impl Stubs {
    pub fn add(&mut self, stub: Stub, now: Millis) {
        self.0.push(InForce { stub, since: now, is_used: false });
    }

    pub fn all(&self) -> Vec<Stub> {
        self.0.iter().map(|one| one.stub.clone()).collect()
    }

    pub fn note(&mut self, page: &PageStatus) {
        for request in &page.requests {
            let answers = |one: &&mut InForce| {
                one.since <= request.started && one.stub.requests.matches(&request.method, &request.url)
            };
            self.0.iter_mut().rfind(answers).into_iter().for_each(|one| one.is_used = true);
        }
    }

    pub fn unused(&self) -> Vec<RequestFilter> {
        self.0.iter().filter(|one| !one.is_used).map(|one| one.stub.requests.clone()).collect()
    }
}
