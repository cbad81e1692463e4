//! The stored secrets. One name may have a value for each of several sites.

use serde::{Deserialize, Serialize};

use super::CommandResult;
use super::removals::{Removals, Removed};
use crate::guard::{Secret, binding, site};
use crate::language::{Action, fill, is_variable_name, parse_action};
use crate::run::Job;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Secrets(pub Vec<Secret>);

impl Secrets {
    /// A stored secret must name its site. Otherwise it could be typed on whichever site a run starts on.
    pub fn add(&mut self, Secret { name, value, host: site }: Secret, removals: &mut Removals) -> CommandResult {
        let name = name.trim_matches(['{', '}', ' ']).to_owned();
        if !is_variable_name(&name) || value.is_empty() {
            return Err("a secret needs a value, and a name of letters, digits, _ and -".into());
        }
        let site = site.unwrap_or_default();
        let site = binding::typed(&site).map_or_else(|| host(site.trim()), Ok)?;
        let message = format!("Replaced {name} for {site}.");
        if let Some(old) = self.put(Secret { name, value, host: Some(site) }) {
            removals.add(message, Removed::Secret(old));
        }
        Ok(())
    }

    /// Adds or replaces a secret, and returns the one that it replaced.
    pub fn put(&mut self, secret: Secret) -> Option<Secret> {
        match self.0.iter_mut().find(|old| old.name == secret.name && old.host == secret.host) {
            Some(old) => Some(std::mem::replace(old, secret)),
            None => {
                self.0.push(secret);
                None
            }
        }
    }

    pub fn remove(&mut self, name: &str, host: &str, removals: &mut Removals) {
        let is_it = |secret: &Secret| secret.name == name && secret.host.as_deref().unwrap_or_default() == host;
        if let Some(index) = self.0.iter().position(is_it) {
            removals.add(format!("Removed {name} for {host}."), Removed::Secret(self.0.remove(index)));
        }
    }
}

/// Picks one secret for each name: the one for the earliest site that the job visits, and then the most specific host.
pub(super) fn pick(secrets: &[Secret], job: &Job, tab_url: &str) -> Vec<Secret> {
    let visited = visited_addresses(job, tab_url);
    let rank = |secret: &&Secret| {
        let host = secret.host.as_deref().unwrap_or_default();
        let reached = visited.iter().position(|address| site::is_on(address, host));
        let is_admitted = reached.is_some_and(|at| binding::admits(host, &visited[at], Some(&visited[at])));
        (reached.unwrap_or(usize::MAX), !is_admitted, std::cmp::Reverse(host.len()))
    };
    let best = |name: &str| secrets.iter().filter(|secret| secret.name == name).min_by_key(rank);
    secrets.iter().filter(|secret| best(&secret.name) == Some(secret)).cloned().collect()
}

/// The addresses that a job is known to visit, in order.
pub(super) fn visited_addresses(job: &Job, tab_url: &str) -> Vec<String> {
    let as_address = |text: &str| crate::page::absolute(text, tab_url).ok();
    match job {
        Job::Flow { flow } => {
            let destination = |step: &crate::flow::FlowStep| match parse_action(step.action.as_deref()?) {
                Ok(Action::GoTo(url)) => Some(url),
                _ => None,
            };
            let steps = flow.steps();
            let leaves_at_once = flow.url.is_some() || steps.first().and_then(destination).is_some();
            let named = flow.url.clone().into_iter().chain(steps.iter().filter_map(destination));
            let named = named.filter_map(|url| as_address(&fill(&url, &|name| flow.vars.get(name).cloned())));
            (!leaves_at_once).then(|| tab_url.to_owned()).into_iter().chain(named).collect()
        }
        Job::Objective { text, .. } => {
            let named = site::sites_in(text).map(|site| format!("https://{site}"));
            [tab_url.to_owned()].into_iter().chain(named).collect()
        }
        _ => vec![tab_url.to_owned()],
    }
}

pub(super) fn host(text: &str) -> Result<String, String> {
    site::typed_host(text).ok_or(format!("{text:?} is not a site, so nothing was changed. Write one like example.com"))
}
