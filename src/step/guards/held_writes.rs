//! Held writes as a run handles them. Most are decided at once, beside whatever the run is doing; the rest wait for it
//! to ask the user.

use std::cell::RefCell;
use std::rc::Rc;

use crate::Millis;
use crate::guard::held::{HeldAction, Hold, HoldPolicy, describe};
use crate::guard::{Permit, Secrets};
use crate::log::{Answer, Event, QuestionKind};
use crate::page::{HeldWrite, PageStatus, WriteRules};
use crate::ports::{Gate, TabError};
use crate::rules::Rule;
use crate::run::{Author, Fault, Options, Plan, Run};
use crate::verify::{Finding, pending};

const MOST_UNKNOWN: usize = 50;

#[derive(Default)]
pub(in crate::run) struct Holding {
    gate: Option<Rc<dyn Gate>>,
    secrets: Rc<Secrets>,
    policy: RefCell<HoldPolicy>,
    /// What the host was last told.
    rules: RefCell<WriteRules>,
    /// The writes that the run has yet to ask about, or to hear of.
    pending: RefCell<Vec<(HeldWrite, Hold)>>,
    /// What has been dropped in a read-only run. Each is told once.
    dropped: RefCell<Vec<String>>,
}

impl Holding {
    pub fn new(gate: Option<Rc<dyn Gate>>, options: &Options, secrets: Rc<Secrets>) -> Self {
        let policy = HoldPolicy {
            read_only: options.read_only,
            allow_write: options.allow_write.clone(),
            ..HoldPolicy::default()
        };
        Holding { gate, secrets, policy: RefCell::new(policy), ..Holding::default() }
    }

    /// Does the work, and meanwhile decides held writes, so that a page is not stalled while the model thinks.
    pub async fn beside<T>(&self, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
        if self.gate.is_none() && self.policy.borrow().read_only {
            return Err(TabError::Failed {
                reason: "this host cannot hold writes, so it cannot make a run read-only".into(),
            }
            .into());
        }
        self.update_rules().await?;
        match futures::future::select(std::pin::pin!(work), std::pin::pin!(self.serve())).await {
            futures::future::Either::Left((result, _)) => result,
            futures::future::Either::Right((fault, _)) => Err(fault.into()),
        }
    }

    async fn serve(&self) -> TabError {
        let Some(gate) = &self.gate else { return std::future::pending().await };
        loop {
            if let Err(error) = self.decide_next(&**gate).await {
                return error;
            }
        }
    }

    async fn decide_next(&self, gate: &dyn Gate) -> Result<(), TabError> {
        let write = gate.next().await?;
        let write = HeldWrite { url: self.secrets.veil(&write.url), sent: self.secrets.veil(&write.sent), ..write };
        let hold = self.policy.borrow().judge(&write);
        match hold {
            // The page is told only once the run has its refusal, so that no step passes in between.
            Hold::Repeat | Hold::Risky(_) | Hold::ReadOnly => self.pending.borrow_mut().push((write, hold)),
            Hold::Drop => {
                gate.decide(write.id, false).await?;
                if !self.dropped.borrow().contains(&describe(&write)) {
                    self.dropped.borrow_mut().push(describe(&write));
                    self.pending.borrow_mut().push((write, hold));
                }
            }
            Hold::Go => {
                let is_actions = write.baseline_at.is_some() && self.policy.borrow().is_write(&write);
                if !gate.decide(write.id, true).await? && is_actions {
                    self.pending.borrow_mut().push((write, hold));
                }
            }
        }
        Ok(())
    }

    /// The write as a question or a finding names it. Its address may carry what was typed.
    fn describe(&self, write: &HeldWrite) -> String {
        self.secrets.conceal(&describe(write))
    }

    async fn update_rules(&self) -> Result<(), TabError> {
        let mut rules = self.policy.borrow().rules();
        rules.blocked_parts.iter_mut().for_each(|part| *part = self.secrets.reveal(part));
        match &self.gate {
            Some(gate) if self.rules.replace(rules.clone()) != rules => gate.set_rules(&rules).await,
            _ => Ok(()),
        }
    }
}

impl Run {
    /// Called when the latest action has been opened, and is about to be sent.
    pub(in crate::run) async fn guard_writes(&mut self, plan: &Plan) -> Result<(), Fault> {
        let (baseline, holding) = (self.trail.baseline(), &self.guards.holding);
        let action = HeldAction {
            began: baseline.began,
            target: baseline.target.clone(),
            typed: baseline.typed.clone(),
            guards_repeats: plan.author != Author::User,
            guards_risks: self.is_guarded(plan.author) && !self.options.yes,
            approved: self.guards.asked.is_some(),
        };
        holding.policy.borrow_mut().open(action, self.trail.actions.first().map_or(0, |oldest| oldest.baseline.began));
        Ok(holding.update_rules().await?)
    }

    /// Remembers the writes of the open actions whose result is unknown.
    pub(in crate::run) fn note_unknown_writes(&self, page: &PageStatus) {
        let unknown = &mut self.guards.holding.policy.borrow_mut().unknown;
        for request in self.trail.actions.iter().flat_map(|acted| pending::unknown(&acted.baseline, page)) {
            if !unknown.iter().any(|known| (known.started, &known.url) == (request.started, &request.url)) {
                unknown.push(request);
            }
        }
        unknown.drain(..unknown.len().saturating_sub(MOST_UNKNOWN));
    }

    /// Asks about the writes that are held, and books the refusals to their actions. Gives the time that the user took.
    pub(in crate::run) async fn decide_held(&mut self) -> Result<Millis, Fault> {
        let (holding, started) = (self.guards.holding.clone(), self.now());
        let Some(gate) = &holding.gate else { return Ok(0) };
        for (write, hold) in holding.pending.take() {
            // An answer about an earlier write of the same action may cover this one.
            let hold = if matches!(hold, Hold::Risky(_)) { holding.policy.borrow().judge(&write) } else { hold };
            let refusal = match hold {
                // A warning belongs to a step.
                Hold::Drop if self.open_steps.get() == 0 => {
                    holding.pending.borrow_mut().push((write, hold));
                    continue;
                }
                Hold::Drop => {
                    self.log(Event::Warning {
                        text: format!("{} was not sent, as the run is read-only", holding.describe(&write)),
                    });
                    continue;
                }
                _ if write.blocked || hold == Hold::ReadOnly => Some(why_stopped(hold).into()),
                Hold::Go | Hold::ReadOnly => None,
                Hold::Repeat => self.ask_about_repeat(&write).await,
                Hold::Risky(risk) => Box::pin(self.ask_about_write(&write, risk)).await?,
            };
            let was_there = gate.decide(write.id, refusal.is_none()).await?;
            if let Some(why) = refusal.or((!was_there).then(|| "its page was left while it was held".into())) {
                self.book_refusal(&write, &why);
            }
        }
        Ok(self.now() - started)
    }

    /// The page, with a refusal booked for each write in it that the browser's rules stopped. Without one, such a
    /// write would read as sent and unanswered.
    pub(in crate::run) async fn status_with_refusals(&mut self) -> Result<PageStatus, Fault> {
        let page = self.ports.tab.page_status().await?;
        let pending = self.guards.holding.pending.take();
        let (stopped, held): (Vec<_>, _) =
            pending.into_iter().partition(|(write, hold)| write.blocked && *hold != Hold::Drop);
        self.guards.holding.pending.replace(held);
        for (write, hold) in stopped {
            self.book_refusal(&write, why_stopped(hold));
        }
        Ok(page)
    }

    fn book_refusal(&mut self, write: &HeldWrite, why: &str) {
        let holding = &self.guards.holding;
        let began = holding.policy.borrow().action_of(write).map(|action| action.began);
        let finding = Finding::new(Rule::WriteRefused, format!("{} was not sent: {why}", holding.describe(write)));
        let index = self.trail.actions.iter().rposition(|acted| Some(acted.baseline.began) <= began).unwrap_or(0);
        if let Some(acted) = self.trail.actions.get_mut(index) {
            acted.baseline.refused.push(finding);
        }
    }

    /// `--yes` does not approve this.
    async fn ask_about_repeat(&mut self, write: &HeldWrite) -> Option<String> {
        let doubt = "the same write was sent before and may have gone through, so sending it again could do it twice";
        if self
            .ask(
                QuestionKind::Repeat,
                format!("The page wants to send {}, but {doubt}. Send it?", self.guards.holding.describe(write)),
            )
            .await
            == Answer::No
        {
            return Some(format!("{doubt}. That needs the user's approval, which was not given"));
        }
        self.guards.holding.policy.borrow_mut().forget(write);
        None
    }

    async fn ask_about_write(&mut self, write: &HeldWrite, risk: crate::guard::Risk) -> Result<Option<String>, Fault> {
        let page = self.ports.tab.page_status().await?;
        let here = self.guards.secrets.reveal(&page.url);
        let action = self.trail.actions.last().map(|acted| acted.sentence.clone()).unwrap_or_default();
        let what = self.guards.last_described.clone().unwrap_or(action);
        loop {
            let seen = self.context(self.guards.last_target.clone().as_ref()).await?;
            let question = format!(
                "{what}{seen} sends {}, which looks as if it {risk}. Allow it?",
                self.guards.holding.describe(write)
            );
            match self.approval(&here, Permit::Risk(risk), question).await {
                Err(why) => return Ok(Some(format!("it looks as if it {risk}, and {why}"))),
                Ok(false) => return Ok(None),
                Ok(true) if self.context(self.guards.last_target.clone().as_ref()).await?.is_same(&seen) => break,
                Ok(true) => {}
            }
        }
        self.guards.holding.policy.borrow_mut().approve(write);
        Ok(None)
    }
}

/// For a write that nobody can be asked about.
fn why_stopped(hold: Hold) -> &'static str {
    match hold {
        Hold::ReadOnly => "the run is read-only. To let it through, name its address with --allow-write",
        _ => "the page sent it in a way that cannot wait for approval",
    }
}
