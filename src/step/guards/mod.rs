//! The guards as a run applies them, between decision and action.

mod discretion;
mod holding;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod planted;
mod secrets;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod veil;

use std::rc::Rc;

use super::{Author, Fault, Options, Run};
use crate::guard::{self, Approval, Context, Doubt, Gesture, Permit, Risk, Secrets, approvals, site};
use crate::language::Action;
use crate::log::{Answer, Event, QuestionKind};
use crate::page::{Element, ElementQuery, PageStatus, absolute, words};
use crate::ports::Ports;
use crate::verify::{Outcome, Receipt, WriteResult};

#[derive(Default)]
pub(super) struct Guards {
    pub secrets: Rc<Secrets>,
    pub holding: Rc<holding::Holding>,
    /// What the user saw when they approved the action that is about to be sent.
    pub asked: Option<Context>,
    /// The last action as a question names it, and its target.
    last_described: Option<String>,
    last_target: Option<Element>,
    pub discretion: discretion::Discretion,
    /// What must not be done again without the user's word.
    pub doubts: Vec<Doubt>,
    /// The last action that was sent failed with no trace, though one may yet come.
    pub seemed_dead: bool,
    /// The objectives are an outside caller's, so the sites that they name or start on are not the user's choice.
    pub for_caller: bool,
    /// What holds for this run only.
    approved: Vec<Approval>,
    /// The last action that was let through, and the risk for which it was approved.
    last: Option<(Gesture, Option<Risk>)>,
}

impl Guards {
    /// Wraps the tab, so that secrets are filled in on the way to it and taken out of all that comes back.
    pub(super) fn new(options: &Options, ports: &mut Ports) -> Self {
        let secrets = Rc::new(Secrets::new(&options.secrets));
        let holding = Rc::new(holding::Holding::new(ports.tab.gate(), options, secrets.clone()));
        ports.tab = Rc::new(veil::RedactingTab { tab: ports.tab.clone(), secrets: secrets.clone() });
        Guards { secrets, holding, ..Guards::default() }
    }

    pub(super) fn last_gesture(&self) -> Option<Gesture> {
        self.last.as_ref().map(|(gesture, _)| gesture.clone())
    }

    /// The site that the user sets the agent off on is not new, nor is one that the objective names.
    pub(super) fn set_out(&mut self, url: &str, objective: &str) {
        let url = self.secrets.reveal(url);
        self.secrets.start_at(&url);
        if self.for_caller {
            return;
        }
        self.trust_sites_in(objective);
        self.approved.extend(site::site_of(&url).map(|site| Approval { site, permit: Permit::Visit }));
    }

    pub(super) fn trust_sites_in(&mut self, text: &str) {
        self.approved.extend(site::sites_in(text).map(|site| Approval { site, permit: Permit::Visit }));
    }
}

impl Run {
    /// Why the action must not be sent, if so. It asks the user where that is due.
    ///
    /// `target` is what the action would reach: for a key, the focused element; for a point, what lies under it.
    pub(super) async fn refusal(
        &mut self,
        action: &Action,
        target: Option<&Element>,
        author: Author,
        page: &PageStatus,
    ) -> Result<Option<String>, Fault> {
        self.guards.asked = None;
        let here = self.guards.secrets.reveal(&page.url);
        let destination = match action {
            Action::GoTo(address) => absolute(address, &here).ok(),
            Action::Click(_) | Action::DoubleClick(_) | Action::Press(_) => {
                let follows = !matches!(action, Action::Press(chord) if chord.key != "Enter");
                target
                    .and_then(|link| link.href.as_ref())
                    .filter(|_| follows)
                    .map(|href| self.guards.secrets.reveal(href))
            }
            _ => None,
        };
        let opens = matches!(action, Action::GoTo(_));
        let chosen_start = destination.as_ref().filter(|_| opens && author == Author::User);
        self.guards.secrets.start_at(chosen_start.unwrap_or(&here));

        let refusal = (self.guards.misplaced_secret(action, target, author))
            .or_else(|| self.out_of_bounds(destination.as_deref()?, opens, author));
        let refusal = if refusal.is_none() { self.exposed_secret(action, target, author, page).await } else { refusal };
        if refusal.is_some() || !self.is_guarded(author) {
            return Ok(refusal.map(|refusal| self.guards.secrets.conceal(&refusal)));
        }

        let leaves =
            opens || matches!(action, Action::Back | Action::Forward | Action::SwitchTab(_) | Action::CloseTab);
        for address in (!leaves).then_some(&here).into_iter().chain(&destination) {
            if let Some(refusal) = self.new_site(address).await {
                return Ok(Some(refusal));
            }
        }
        self.note_late_trace(page);
        let what = describe(action, target);
        let gesture = Gesture::new(action, target, &page.url);
        let row = Context::new(target, "");
        if let Some(refusal) = self.repeat(&gesture, &format!("{what}{row}")).await? {
            return Ok(Some(refusal));
        }
        let risk = self.risk(action, target, author, page);
        if let Some(risk) = risk {
            let address = destination.as_ref().filter(|_| opens).unwrap_or(&here);
            let on = site::site_of(address).map(|site| format!(" on {site}")).unwrap_or_default();
            let seen = self.context(target).await?;
            let sends =
                target.and_then(declared_write).map(|write| format!(", which sends {write},")).unwrap_or_default();
            let question = format!("{what}{seen}{on}{sends} looks as if it {risk}");
            match self.approval(address, Permit::Risk(risk), format!("{question}. Allow it?")).await {
                Ok(was_asked) => self.guards.asked = was_asked.then_some(seen),
                Err(why) => return Ok(Some(self.guards.secrets.conceal(&format!("{question}, and {why}")))),
            }
        }
        (self.guards.last_described, self.guards.last_target) = (Some(what), target.cloned());
        (self.guards.last, self.guards.seemed_dead) = (Some((gesture, risk)), false);
        Ok(None)
    }

    /// Whether this author's risky actions and new sites need approval.
    fn is_guarded(&self, author: Author) -> bool {
        matches!(author, Author::Model { .. }) || author == Author::Caller && self.options.own_browser
    }

    /// Whether what the user approved has changed since, as a basket's total can while the question waits.
    pub(super) async fn is_approval_stale(&self, target: Option<&Element>) -> Result<bool, Fault> {
        let Some(seen) = &self.guards.asked else { return Ok(false) };
        Ok(!self.context(target).await?.is_same(seen))
    }

    async fn context(&self, target: Option<&Element>) -> Result<Context, Fault> {
        let now = match target {
            Some(target) => self.element(ElementQuery::Element { id: target.id.clone() }).await?,
            None => None,
        };
        // Not a survey of the viewport, after which the hints' places would count as seen.
        Ok(Context::new(now.as_ref().or(target), &self.ports.tab.text().await?.text))
    }

    /// Whether the action pays, sends or deletes, so that a flow must not repeat it unasked.
    pub(super) fn could_harm(&self, action: &Action, target: Option<&Element>) -> bool {
        Risk::of(action, target).is_some()
    }

    /// Why the model must not be shown this page, to which a redirect or a script may have led.
    pub(super) async fn unwelcome_page(&mut self, page: &PageStatus) -> Option<String> {
        // The fence leaves the browser's error page behind, from which the model can go back.
        if page.out_of_reach.is_some() || page.load_error.is_some() {
            return None;
        }
        let here = self.guards.secrets.reveal(&page.url);
        match self.out_of_bounds(&here, false, Author::User) {
            Some(refusal) => Some(self.guards.secrets.conceal(&refusal)),
            None => self.new_site(&here).await,
        }
    }

    /// What to hold against a repeat of the action that was just sent, should it turn out to have failed.
    pub(super) async fn doubt(&self, receipt: &Receipt) -> Result<Option<Doubt>, Fault> {
        let Some(gesture) = self.guards.last_gesture().filter(|_| receipt.left_trace) else { return Ok(None) };
        if receipt.outcome == Outcome::Unknown {
            return Ok(Some(Doubt { gesture, turned_down: false }));
        }
        let page = self.ports.tab.page_status().await?;
        let evidence = self.trail.evidence(&page).unwrap_or_default();
        let was_risky = self.guards.last.as_ref().is_some_and(|(_, risk)| risk.is_some());
        let dismissed =
            receipt.dialogs.iter().any(|dialog| dialog.kind != "alert" && dialog.answer.is_some() && !dialog.armed);
        if evidence.writes.is_empty()
            && (dismissed || guard::only_showed(&evidence, self.trail.baseline(), &page, was_risky))
        {
            return Ok(None);
        }
        // A server that broke down, or gave no answer, may have done the work first.
        let turned_down =
            !receipt.errors.is_empty() && evidence.writes.iter().all(|write| write.result != WriteResult::Unknown);
        Ok(Some(Doubt { gesture, turned_down }))
    }

    /// A slow page may have taken the action up while the model was thinking.
    fn note_late_trace(&mut self, page: &PageStatus) {
        if let (true, Some((gesture, _))) = (self.guards.seemed_dead, &self.guards.last)
            && self.trail.evidence(page).is_some_and(|evidence| evidence.left_trace)
        {
            self.guards.doubts.push(Doubt { gesture: gesture.clone(), turned_down: false });
            self.guards.seemed_dead = false;
        }
    }

    fn out_of_bounds(&self, address: &str, opens: bool, author: Author) -> Option<String> {
        let allow = &self.options.allow;
        let Some(host) = site::host_of(address) else {
            let scheme = url::Url::parse(address).ok()?.scheme().to_owned();
            // These links are the page's own buttons and downloads.
            let stays = !opens && matches!(scheme.as_str(), "javascript" | "blob" | "data");
            let is_free = author == Author::User || author == Author::Caller && !self.options.own_browser;
            return (!stays && !is_free).then(|| format!("only http and https addresses may be opened, not {scheme}:"));
        };
        (!allow.is_empty() && !allow.iter().any(|allowed| site::is_on(address, allowed)))
            .then(|| format!("{host} is not among the allowed sites ({}). To go there, allow it too", allow.join(", ")))
    }

    async fn new_site(&mut self, address: &str) -> Option<String> {
        // An allow-list already says which sites the user wants.
        let site = site::site_of(address).filter(|_| self.options.own_browser && self.options.allow.is_empty())?;
        let question = format!("Let Surefoot see and use {site}, where you may be signed in?");
        let why = self.approval(address, Permit::Visit, question).await.err()?;
        Some(self.guards.secrets.conceal(&format!("{site} is a new site, and {why}")))
    }

    async fn repeat(&mut self, gesture: &Gesture, what: &str) -> Result<Option<String>, Fault> {
        for (index, Doubt { gesture: earlier, .. }) in self.guards.doubts.iter().enumerate() {
            if !gesture.is_like(earlier) {
                continue;
            }
            let lives = match earlier.element.clone() {
                Some(id) => self.element(ElementQuery::Element { id }).await?.is_some(),
                None => false,
            };
            let namesakes = self
                .ports
                .tab
                .query(&ElementQuery::Wanted { role: None, name: Some(gesture.name.clone()), near: None })
                .await?;
            if !gesture.repeats(earlier, lives, &namesakes.elements) {
                continue;
            }
            let doubt = format!("{what} seemed to fail before, but left a trace, so doing it again could do it twice");
            if self.ask(QuestionKind::Repeat, format!("{doubt}. Do it again?")).await == Answer::No {
                return Ok(Some(format!("{doubt}. That needs the user's approval, which was not given")));
            }
            self.guards.doubts.remove(index);
            break;
        }
        Ok(None)
    }

    fn risk(&self, action: &Action, target: Option<&Element>, author: Author, page: &PageStatus) -> Option<Risk> {
        // With page input the answer is armed first, and takes effect when the next action opens the dialog again.
        let (answer, dialog) = match action {
            Action::AnswerDialog(answer) => (Some(answer), page.dialog.as_ref()),
            _ => (self.trail.armed.as_ref(), page.changes.dialogs.last()),
        };
        let accepted = dialog.filter(|dialog| dialog.kind != "alert" && answer.is_some_and(|answer| answer.accept));
        let asked = accepted.and_then(|dialog| Risk::of_question(&dialog.message));
        let approved = self.guards.last.as_ref().and_then(|(_, risk)| *risk);
        let is_second_asking = page.dialog.is_some() && approved.is_some() && (asked.is_none() || asked == approved);
        // The model uploads only what the user named, but an outside AI can name any file on the computer.
        let hands_over = author == Author::Caller && matches!(action, Action::Upload { .. });
        let flagged = author == Author::Model { risky: true } && !guard::only_looks(action);
        let by_rule = Risk::of(action, target).or(hands_over.then_some(Risk::Sends)).or(asked);
        by_rule.or(flagged.then_some(Risk::Flagged)).filter(|_| !is_second_asking)
    }

    /// Asks unless the answer is known, and says whether it asked. The error says why there is no approval.
    async fn approval(&mut self, address: &str, permit: Permit, question: String) -> Result<bool, &'static str> {
        let store = self.ports.store.clone();
        let is_among = |approvals: &[Approval]| approvals.iter().any(|approval| approval.covers(address, permit));
        if self.options.yes
            || is_among(&self.guards.approved)
            || is_among(&approvals::list(&*store).await.unwrap_or_default())
        {
            return Ok(false);
        }
        let matter = if permit == Permit::Visit { QuestionKind::NewSite } else { QuestionKind::RiskyAction };
        let answer = self.ask(matter, self.guards.secrets.conceal(&question)).await;
        let approval = Approval { site: site::site_of(address).unwrap_or_default(), permit };
        match answer {
            Answer::No | Answer::Text { .. } if self.options.attended => return Err("the user declined it"),
            Answer::No | Answer::Text { .. } => {
                return Err("nobody is there to approve it. Approve it in advance with --yes");
            }
            Answer::Once if permit != Permit::Visit => return Ok(true),
            Answer::Once | Answer::ForThisRun => {}
            Answer::Always => {
                if let Err(why) = approvals::remember(&*store, approval.clone()).await {
                    self.log(Event::Warning { text: format!("the approval holds for this run only: {why}") });
                }
            }
        }
        self.guards.approved.push(approval);
        Ok(true)
    }
}

/// The action as the user must see it to judge it: with what it would really reach, and not a hint.
fn describe(action: &Action, target: Option<&Element>) -> String {
    let Some(target) = target else { return words::clip(&action.shown(), 200) };
    match action {
        Action::Press(_) => format!("{action} in {}", target.label()),
        Action::Upload { path, .. } => format!("upload {} to {}", words::quoted(path, 200), target.label()),
        Action::Select { option, .. } => format!("select {} in {}", words::quoted(option, 80), target.label()),
        _ => format!("{} {}", action.to_string().split(' ').next().unwrap_or_default(), target.label()),
    }
}

/// The write that the control's markup says it sends, such as `DELETE /projects/7`.
fn declared_write(control: &Element) -> Option<String> {
    let method = control.method.as_deref().filter(|method| matches!(*method, "POST" | "PUT" | "PATCH" | "DELETE"))?;
    let address = control.posts_to.as_deref().or(control.href.as_deref())?;
    // A query may hold a token.
    Some(format!("{method} {}", words::clip(address.split(['?', '#']).next()?, 200)))
}
