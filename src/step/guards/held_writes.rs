//! Decides the writes that the browser holds. Most are let through at once, whatever the run is doing. The others wait
//! until the run next polls, and asks the user.

use std::cell::RefCell;
use std::rc::Rc;

use super::Guards;
use super::fault::FaultMaker;
use crate::Millis;
use crate::guard::held::{HeldAction, Hold, HoldPolicy, describe};
use crate::guard::{Permit, Risk};
use crate::log::{Answer, QuestionKind};
use crate::page::{Frontend, HeldWrite, PageStatus, WriteRules};
use crate::ports::{Gate, TabError};
use crate::rules::Rule;
use crate::step::open_actions::OpenActions;
use crate::step::{Author, Env, RunError};
use crate::verify::{Finding, pending};

const MOST_UNKNOWN: usize = 50;

pub(crate) struct HeldWrites {
    gate: Option<Rc<dyn Gate>>,
    env: Rc<Env>,
    policy: RefCell<HoldPolicy>,
    /// What the host was last told.
    rules: RefCell<WriteRules>,
    /// The writes that the run must still ask about or report.
    pending: RefCell<Vec<(HeldWrite, Hold)>>,
    /// The background writes that a read-only run has dropped. Each is reported once.
    dropped: RefCell<Vec<String>>,
    pub fault: RefCell<FaultMaker>,
}

impl HeldWrites {
    pub(super) fn new(env: Rc<Env>, gate: Option<Rc<dyn Gate>>) -> Self {
        let (read_only, allow_write) = (env.options.read_only, env.options.allow_write.clone());
        let policy = RefCell::new(HoldPolicy {
            read_only,
            allow_write,
            is_trial: env.options.trial.is_some(),
            ..HoldPolicy::default()
        });
        HeldWrites {
            gate,
            env,
            policy,
            rules: RefCell::default(),
            pending: RefCell::default(),
            dropped: RefCell::default(),
            fault: RefCell::default(),
        }
    }

    /// Does the work, and meanwhile decides held writes, so that a page is not stalled while the model thinks.
    pub async fn run_alongside<T>(&self, work: impl Future<Output = Result<T, RunError>>) -> Result<T, RunError> {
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
        let write = HeldWrite {
            url: self.env.secrets.redact_page_text(&write.url),
            sent: self.env.secrets.redact_page_text(&write.sent),
            ..write
        };
        if self.is_faulted(&write) {
            let answer = self.fault.borrow_mut().answer(&write);
            return match answer {
                Some(answer) => gate.answer(write.id, &answer).await,
                None => gate.decide(write.id, false).await,
            }
            .map(drop);
        }
        let hold = self.policy.borrow().judge(&write);
        match hold {
            // These stay held until the run has recorded its decision, so that no step can pass in between.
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

    fn is_faulted(&self, write: &HeldWrite) -> bool {
        let policy = self.policy.borrow();
        !write.on_load && policy.action_of(write).is_some_and(|action| action.is_faulted) && policy.is_write(write)
    }

    /// Remembers the writes of the open actions whose result is unknown, so that a repeat is held.
    pub(in crate::step) fn note_unknown(&self, actions: &OpenActions, page: &PageStatus) {
        let unknown = &mut self.policy.borrow_mut().unknown;
        for request in actions.list.iter().flat_map(|open| pending::unknown(&open.baseline, page)) {
            if !unknown.iter().any(|known| (known.started, &known.url) == (request.started, &request.url)) {
                unknown.push(request);
            }
        }
        unknown.drain(..unknown.len().saturating_sub(MOST_UNKNOWN));
    }

    fn record_refusal(&self, write: &HeldWrite, why: &str, actions: &mut OpenActions) {
        let began = self.policy.borrow().action_of(write).map(|action| action.began);
        let finding = Finding::new(Rule::WriteRefused, format!("{} was not sent: {why}", self.describe(write)));
        let index = actions.list.iter().rposition(|open| Some(open.baseline.began) <= began).unwrap_or(0);
        if let Some(open) = actions.list.get_mut(index) {
            open.baseline.refused.push(finding);
        }
    }

    /// The write as a question or a finding names it. Its address may carry what was typed.
    fn describe(&self, write: &HeldWrite) -> String {
        self.env.secrets.conceal(&describe(write))
    }

    async fn update_rules(&self) -> Result<(), TabError> {
        let mut rules = self.policy.borrow().rules();
        rules.blocked_parts.iter_mut().for_each(|part| *part = self.env.secrets.reveal(part));
        match &self.gate {
            Some(gate) if self.rules.replace(rules.clone()) != rules => gate.set_rules(&rules).await,
            _ => Ok(()),
        }
    }
}

impl Guards {
    /// Tells the host what to hold for the action that has just been opened.
    pub(in crate::step) async fn hold_writes_for(&self, author: Author, actions: &OpenActions) -> Result<(), RunError> {
        let baseline = actions.baseline();
        let action = HeldAction {
            began: baseline.began,
            target: baseline.target.clone(),
            typed: baseline.typed.clone(),
            guards_repeats: author != Author::User,
            guards_risks: self.needs_approval(author) && !self.env.options.yes,
            approved: self.user_was_asked(),
            is_faulted: self.held_writes.fault.borrow().is_now,
        };
        self.held_writes
            .policy
            .borrow_mut()
            .open(action, actions.list.first().map_or(0, |oldest| oldest.baseline.began));
        Ok(self.held_writes.update_rules().await?)
    }

    /// Asks about the writes that are held, and records each refusal on its action. Returns the time that this took.
    pub(in crate::step) async fn decide_held_writes(&mut self, actions: &mut OpenActions) -> Result<Millis, RunError> {
        let (held, started) = (self.held_writes.clone(), self.env.now());
        let Some(gate) = &held.gate else { return Ok(0) };
        for (write, hold) in held.pending.take() {
            // An answer about an earlier write of the same action may cover this one.
            let hold = if matches!(hold, Hold::Risky(_)) { held.policy.borrow().judge(&write) } else { hold };
            let refusal = match hold {
                // The warning waits for a step that it can be shown under.
                Hold::Drop if !self.env.log.has_open_step() => {
                    held.pending.borrow_mut().push((write, hold));
                    continue;
                }
                Hold::Drop => {
                    self.env.log.warn(format!("{} was not sent, as the run is read-only", held.describe(&write)));
                    continue;
                }
                _ if write.blocked || hold == Hold::ReadOnly => Some(why_blocked(hold, &self.env).into()),
                Hold::Go | Hold::ReadOnly => None,
                Hold::Repeat => self.ask_about_repeat(&write).await,
                Hold::Risky(risk) => Box::pin(self.ask_about_write(&write, risk, actions)).await?,
            };
            let was_there = gate.decide(write.id, refusal.is_none()).await?;
            if let Some(why) = refusal.or((!was_there).then(|| "its page was left while it was held".into())) {
                held.record_refusal(&write, &why, actions);
            }
        }
        Ok(self.env.now() - started)
    }

    /// Records a refusal for each write that the browser's rules have blocked. It would otherwise look sent and unanswered.
    pub(in crate::step) fn record_blocked_writes(&self, actions: &mut OpenActions) {
        let held = &self.held_writes;
        let (blocked, waiting): (Vec<_>, _) =
            held.pending.take().into_iter().partition(|(write, hold)| write.blocked && *hold != Hold::Drop);
        held.pending.replace(waiting);
        for (write, hold) in blocked {
            held.record_refusal(&write, why_blocked(hold, &self.env), actions);
        }
    }

    /// `--yes` does not approve this.
    async fn ask_about_repeat(&self, write: &HeldWrite) -> Option<String> {
        let danger = "the same write was sent before and may have gone through, so sending it again could do it twice";
        let question = format!("The page wants to send {}, but {danger}. Send it?", self.held_writes.describe(write));
        if self.env.ask_user(QuestionKind::Repeat, question).await == Answer::No {
            return Some(format!("{danger}. That needs the user's approval, which was not given"));
        }
        self.held_writes.policy.borrow_mut().forget(write);
        None
    }

    /// Asks again for as long as the amount or object beside the target changes during the question.
    async fn ask_about_write(
        &mut self,
        write: &HeldWrite,
        risk: Risk,
        actions: &OpenActions,
    ) -> Result<Option<String>, RunError> {
        let here = self.env.secrets.reveal(&self.reader.status().await?.url);
        let (action, target) = match &self.last {
            Some(last) => (last.description.clone(), last.target.clone()),
            None => (actions.latest().map(|open| open.sentence.clone()).unwrap_or_default(), None),
        };
        loop {
            let (seen, request) = (self.context(target.as_ref()).await?, self.held_writes.describe(write));
            let question = format!("{action}{seen} sends {request}, which looks as if it {risk}. Allow it?");
            match self.approve(&here, Permit::Risk(risk), question).await {
                Err(why) => return Ok(Some(format!("it looks as if it {risk}, and {why}"))),
                Ok(false) => return Ok(None),
                Ok(true) if self.context(target.as_ref()).await?.is_same(&seen) => break,
                Ok(true) => {}
            }
        }
        self.held_writes.policy.borrow_mut().approve(write);
        Ok(None)
    }
}

/// The reason for a write that nobody can be asked about.
fn why_blocked(hold: Hold, env: &Env) -> &'static str {
    match hold {
        Hold::ReadOnly if env.options.frontend == Frontend::Panel => {
            "the run is read-only. To let it through, name its address under Writes in Settings"
        }
        Hold::ReadOnly => "the run is read-only. To let it through, name its address with --allow-write",
        _ => "the page sent it in a way that cannot wait for approval",
    }
}
