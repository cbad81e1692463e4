//! Asks the user to approve a new site or a risky action, and remembers the answer.

use super::Guards;
use crate::guard::{Approval, ApprovalContext, Permit, Risk, approvals, site};
use crate::log::{Answer, QuestionKind};
use crate::page::{Element, words};
use crate::step::RunError;

impl Guards {
    pub fn user_was_asked(&self) -> bool {
        self.seen_by_user.is_some()
    }

    /// Whether what the user approved has changed since, as a basket's total can while the question waits.
    pub async fn is_approval_stale(&self, target: Option<&Element>) -> Result<bool, RunError> {
        let Some(seen) = &self.seen_by_user else { return Ok(false) };
        Ok(!self.context(target).await?.is_same(seen))
    }

    /// The amount or the object beside the target.
    pub(super) async fn context(&self, target: Option<&Element>) -> Result<ApprovalContext, RunError> {
        // A viewport query would reset the positions by which the agent notices that hints have moved.
        Ok(ApprovalContext::new(
            self.reader.refresh(target).await?.as_ref().or(target),
            &self.reader.text().await?.text,
        ))
    }

    /// Returns the reason for a refusal.
    pub(super) async fn approve_site(&mut self, address: &str) -> Option<String> {
        // An allow-list already says which sites the user wants.
        let site =
            site::site_of(address).filter(|_| self.env.options.own_browser && self.env.options.allow.is_empty())?;
        let question = format!("Let Surefoot see and use {site}, where you may be signed in?");
        let why = self.approve(address, Permit::Visit, question).await.err()?;
        Some(self.env.secrets.conceal(&format!("{site} is a new site, and {why}")))
    }

    /// Returns the reason for a refusal.
    pub(super) async fn approve_risk(
        &mut self,
        risk: Risk,
        action: &str,
        target: Option<&Element>,
        address: &str,
    ) -> Result<Option<String>, RunError> {
        let on = site::site_of(address).map(|site| format!(" on {site}")).unwrap_or_default();
        let seen = self.context(target).await?;
        let sends = target.and_then(declared_write).map(|write| format!(", which sends {write},")).unwrap_or_default();
        let question = format!("{action}{seen}{on}{sends} looks as if it {risk}");
        match self.approve(address, Permit::Risk(risk), format!("{question}. Allow it?")).await {
            Ok(was_asked) => self.seen_by_user = was_asked.then_some(seen),
            Err(why) => return Ok(Some(self.env.secrets.conceal(&format!("{question}, and {why}")))),
        }
        Ok(None)
    }

    /// Asks unless the answer is known, and returns whether it asked. The error says why there is no approval.
    pub(super) async fn approve(
        &mut self,
        address: &str,
        permit: Permit,
        question: String,
    ) -> Result<bool, &'static str> {
        let (env, store) = (&self.env, &*self.env.ports.store);
        let is_among = |approvals: &[Approval]| approvals.iter().any(|approval| approval.covers(address, permit));
        if env.options.yes || is_among(&self.approved) || is_among(&approvals::list(store).await.unwrap_or_default()) {
            return Ok(false);
        }
        let kind = if permit == Permit::Visit { QuestionKind::NewSite } else { QuestionKind::RiskyAction };
        let approval = Approval { site: site::site_of(address).unwrap_or_default(), permit };
        match env.ask_user(kind, env.secrets.conceal(&question)).await {
            Answer::No | Answer::Text { .. } if env.options.attended => return Err("the user declined it"),
            Answer::No | Answer::Text { .. } => {
                return Err("nobody is there to approve it. Approve it in advance with --yes");
            }
            Answer::Once if permit != Permit::Visit => return Ok(true),
            Answer::Once | Answer::ForThisRun => {}
            Answer::Always => {
                if let Err(why) = approvals::remember(store, approval.clone()).await {
                    env.log.warn(format!("the approval holds for this run only: {why}"));
                }
            }
        }
        self.approved.push(approval);
        Ok(true)
    }
}

/// The write that the control's markup says it sends, such as `DELETE /projects/7`.
fn declared_write(control: &Element) -> Option<String> {
    let method = control.method.as_deref().filter(|method| matches!(*method, "POST" | "PUT" | "PATCH" | "DELETE"))?;
    let address = control.posts_to.as_deref().or(control.href.as_deref())?;
    // A query may hold a token.
    Some(format!("{method} {}", words::clip(address.split(['?', '#']).next()?, 200)))
}
