//! Applies the guards to an action before it is sent, and asks the user where that is needed.
//!
//! The rules themselves are pure, and are in `crate::guard`.

mod approval;
mod fault;
mod held_writes;
mod renaming;
pub(crate) use held_writes::HeldWrites;
mod repeats;
mod secret_use;

use std::rc::Rc;

use super::{Author, Env, Executor, PageReader, RunError};
use crate::guard::{ActionIdentity, Approval, ApprovalContext, Permit, Risk, site};
use crate::language::Action;
use crate::page::{DialogAnswer, Element, PageStatus, absolute, words};
use crate::ports::Gate;

pub(crate) struct Guards {
    env: Rc<Env>,
    reader: Rc<PageReader>,
    pub held_writes: Rc<held_writes::HeldWrites>,
    /// Objectives come from an outside caller, so the sites that they name are not the user's choice.
    pub for_caller: bool,
    /// Approvals that hold for this run only.
    approved: Vec<Approval>,
    /// What the user saw when they approved the action that is about to be sent.
    seen_by_user: Option<ApprovalContext>,
    last: Option<Allowed>,
    repeats: repeats::Repeats,
}

/// The last action that needed the guards and was allowed.
struct Allowed {
    /// As a question names it.
    description: String,
    target: Option<Element>,
    risk: Option<Risk>,
}

impl Executor {
    /// Why the action must not be sent, if so.
    ///
    /// `target` is what the action would reach: for a key, the focused element; for a point, what lies under it.
    pub(super) async fn refusal(
        &mut self,
        action: &Action,
        target: Option<&Element>,
        author: Author,
        page: &PageStatus,
    ) -> Result<Option<String>, RunError> {
        let (guards, secrets) = (&mut self.guards, &self.env.secrets);
        guards.seen_by_user = None;
        let here = secrets.reveal(&page.url);
        let destination = guards.destination(action, target, &here);
        let opens = matches!(action, Action::GoTo(_));
        secrets.start_at(destination.as_ref().filter(|_| opens && author == Author::User).unwrap_or(&here));

        let is_not_for_models = matches!(author, Author::Model { .. }) && !action.verb().is_for_models;
        let mut refusal = (is_not_for_models.then(|| "that step is for the user to write".to_owned()))
            .or_else(|| guards.misplaced_secret(action, target, author, destination.as_deref()))
            .or_else(|| guards.forbidden_address(destination.as_deref()?, opens, author));
        if refusal.is_none() {
            refusal = guards.exposed_secret(action, target, author, page, &self.vars).await;
        }
        if refusal.is_some() || !guards.needs_approval(author) {
            return Ok(refusal.map(|refusal| secrets.conceal(&refusal)));
        }

        let stays =
            !action.verb().leaves || matches!(action, Action::Reload | Action::Send { .. } | Action::Stub { .. });
        for address in stays.then_some(&here).into_iter().chain(&destination) {
            if let Some(refusal) = guards.approve_site(address).await {
                return Ok(Some(refusal));
            }
        }
        let description = describe(action, target);
        let identity = ActionIdentity::new(action, target, &page.url);
        guards.repeats.note_late_trace(&self.actions, page);
        if let Some(refusal) =
            guards.approve_repeat(&identity, &format!("{description}{}", ApprovalContext::new(target, ""))).await?
        {
            return Ok(Some(refusal));
        }
        let risk = guards.risk(action, target, author, page, self.armed_answer.as_ref());
        let address = destination.as_ref().filter(|_| opens).unwrap_or(&here);
        if let Some(risk) = risk
            && let Some(refusal) = guards.approve_risk(risk, &description, target, address).await?
        {
            return Ok(Some(refusal));
        }
        guards.last = Some(Allowed { description, target: target.cloned(), risk });
        guards.repeats.note_allowed(identity);
        Ok(None)
    }
}

impl Guards {
    pub(super) fn new(env: Rc<Env>, reader: Rc<PageReader>, gate: Option<Rc<dyn Gate>>) -> Self {
        Guards {
            held_writes: Rc::new(held_writes::HeldWrites::new(env.clone(), gate)),
            env,
            reader,
            for_caller: false,
            approved: vec![],
            seen_by_user: None,
            last: None,
            repeats: repeats::Repeats::default(),
        }
    }

    /// Approves the site that the user starts on, and any that the objective names.
    pub fn trust_start(&mut self, url: &str, objective: &str) {
        let url = self.env.secrets.reveal(url);
        self.env.secrets.start_at(&url);
        if !self.for_caller {
            self.trust_sites_in(objective);
            self.approved.extend(site::site_of(&url).map(|site| Approval { site, permit: Permit::Visit }));
        }
    }

    pub fn trust_sites_in(&mut self, text: &str) {
        self.approved.extend(site::sites_in(text).map(|site| Approval { site, permit: Permit::Visit }));
    }

    /// Why a model must not see this page, if so. A redirect or a script may have led to it.
    pub async fn forbidden_page(&mut self, page: &PageStatus) -> Option<String> {
        // A blocked navigation leaves the browser's error page, from which the model must be able to go back.
        if page.out_of_reach.is_some() || page.load_error.is_some() {
            return None;
        }
        let here = self.env.secrets.reveal(&page.url);
        match self.forbidden_address(&here, false, Author::User) {
            Some(refusal) => Some(self.env.secrets.conceal(&refusal)),
            None => self.approve_site(&here).await,
        }
    }

    /// Whether this author's risky actions and new sites need approval.
    fn needs_approval(&self, author: Author) -> bool {
        matches!(author, Author::Model { .. }) || author == Author::Caller && self.env.options.own_browser
    }

    /// The address that the action would open.
    fn destination(&self, action: &Action, target: Option<&Element>, here: &str) -> Option<String> {
        match action {
            Action::GoTo(address) | Action::Send { url: address, .. } => absolute(address, here).ok(),
            Action::Press(chord) if chord.key != "Enter" => None,
            Action::Click(_) | Action::DoubleClick(_) | Action::Press(_) => {
                Some(self.env.secrets.reveal(target?.href.as_ref()?))
            }
            _ => None,
        }
    }

    fn forbidden_address(&self, address: &str, opens: bool, author: Author) -> Option<String> {
        let options = &self.env.options;
        let Some(host) = site::host_of(address) else {
            let scheme = url::Url::parse(address).ok()?.scheme().to_owned();
            // Links with these schemes are the page's own buttons and downloads.
            let stays = !opens && matches!(scheme.as_str(), "javascript" | "blob" | "data");
            return (!stays && self.needs_approval(author))
                .then(|| format!("only http and https addresses may be opened, not {scheme}:"));
        };
        (!options.allow.is_empty() && !options.allow.iter().any(|allowed| site::is_on(address, allowed))).then(|| {
            format!("{host} is not among the allowed sites ({}). To go there, allow it too", options.allow.join(", "))
        })
    }

    fn risk(
        &self,
        action: &Action,
        target: Option<&Element>,
        author: Author,
        page: &PageStatus,
        armed: Option<&DialogAnswer>,
    ) -> Option<Risk> {
        // With page input the answer is armed first, and takes effect when the next action opens the dialog again.
        let (answer, dialog) = match action {
            Action::AnswerDialog(answer) => (Some(answer), page.dialog.as_ref()),
            _ => (armed, page.changes.dialogs.last()),
        };
        let accepted = dialog.filter(|dialog| dialog.kind != "alert" && answer.is_some_and(|answer| answer.accept));
        let of_dialog = accepted.and_then(|dialog| Risk::of_question(&dialog.message));
        let approved = self.last.as_ref().and_then(|last| last.risk);
        let confirms_approved =
            page.dialog.is_some() && approved.is_some() && (of_dialog.is_none() || of_dialog == approved);
        // The model uploads only what the user named, but an outside AI can name any file on the computer.
        let sends_file = author == Author::Caller && matches!(action, Action::Upload { .. });
        let is_flagged = author == Author::Model { risky: true } && !action.verb().only_looks;
        let own_write = match action {
            Action::Send { method, .. } if method == "DELETE" => Some(Risk::Deletes),
            Action::Send { .. } => Some(Risk::Sends),
            _ => None,
        };
        let by_rule = Risk::of(action, target).or(own_write).or(sends_file.then_some(Risk::Sends)).or(of_dialog);
        by_rule.or(is_flagged.then_some(Risk::Flagged)).filter(|_| !confirms_approved)
    }
}

/// The action as a question shows it: with the element that it would really reach, and not a hint.
fn describe(action: &Action, target: Option<&Element>) -> String {
    let Some(target) = target else { return words::clip(&action.shown(), 200) };
    match action {
        Action::Press(_) => format!("{action} in {}", target.label()),
        Action::Upload { path, .. } => format!("upload {} to {}", words::quoted(path, 200), target.label()),
        Action::Unselect { option, .. } => format!("unselect {} in {}", words::quoted(option, 80), target.label()),
        Action::Select { option, .. } => format!("select {} in {}", words::quoted(option, 80), target.label()),
        _ => format!("{} {}", action.to_string().split(' ').next().unwrap_or_default(), target.label()),
    }
}
