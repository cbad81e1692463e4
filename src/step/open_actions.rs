//! What actions leave for the steps after them. An action that may yet write stays open, and can still fail its step.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Fault, Plan, Run};
use crate::Millis;
use crate::language::{Action, Expectation, Target};
use crate::log::Event;
use crate::page::{DialogAnswer, Element, ElementId, Field, PageStatus};
use crate::rules::lexicon::{List, Words};
use crate::verify::settle::{FOLLOW_UP, Settled};
use crate::verify::verdict::{self, Before, Judgement, Shortfall};
use crate::verify::{ActionKind, Baseline, Departure, Evidence, Finding, pending};

const MOST_TYPED: usize = 30;
const MOST_COMPLAINTS: usize = 100;

#[derive(Default)]
pub(super) struct Trail {
    /// The open actions, oldest first. The last is the latest, open or not.
    pub actions: Vec<Acted>,
    /// The latest action's baseline, for a host that must judge it in the moment that its page goes.
    pub latest: Rc<RefCell<Option<Baseline>>>,
    /// Stands for the latest action before the first.
    start: Baseline,
    /// How many of the latest action's dialogs that were answered in advance have had their step.
    pub told_dialogs: usize,
    /// An answer for a dialog that the next action opens.
    pub armed: Option<DialogAnswer>,
    /// The option that was last clicked, in a list that `select` opened and that may still be open.
    pub open_option: Option<ElementId>,
    /// The files that the run has downloaded.
    pub downloads: Vec<String>,
    /// A step that had passed, and has failed after all. Whoever runs the steps takes it.
    pub overturned: Option<Overturned>,
}

#[derive(Default)]
pub(super) struct Acted {
    /// Its step, counted through the whole log from 0.
    pub step: u32,
    pub sentence: String,
    pub baseline: Baseline,
    /// The findings that a step has already answered for.
    pub told: Vec<String>,
    pub newly_met: bool,
    /// The writes that the log has been told are under way.
    pub writing: Vec<String>,
    /// The page has said that a write is still to come.
    promised: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Overturned {
    pub step: u32,
    pub sentence: String,
    pub explanation: String,
    pub findings: Vec<Finding>,
}

impl Trail {
    pub fn baseline(&self) -> &Baseline {
        self.actions.last().map_or(&self.start, |acted| &acted.baseline)
    }

    pub fn evidence(&self, page: &PageStatus) -> Option<Evidence> {
        self.actions.last().map(|acted| Evidence::gather(&acted.baseline, page))
    }

    /// What the start page does is not the doing of any step.
    pub fn start_afresh(&mut self, at: Millis) {
        self.actions.clear();
        self.start.began = at;
    }

    /// A step's `ignore` holds for what it waits for and checks, too.
    pub fn ignore(&mut self, parts: &[String]) {
        self.start.ignore = parts.to_vec();
        if let Some(Acted { baseline, .. }) = self.actions.last_mut() {
            let new: Vec<String> = parts.iter().filter(|part| !baseline.ignore.contains(part)).cloned().collect();
            baseline.ignore.extend(new);
        }
    }

    /// What must end before the page is left, of the actions that `waits_for` picks.
    fn outstanding(&self, page: &PageStatus, waits_for: impl Fn(&Baseline) -> bool) -> Option<String> {
        let mut actions = self.actions.iter().filter(|acted| waits_for(&acted.baseline));
        actions.find_map(|acted| {
            let promised = acted.promised || acted.baseline.until.is_none() && pending::is_promised(&page.changes.came);
            pending::outstanding(&acted.baseline, page, promised)
        })
    }

    /// Those of the step under way.
    pub fn ignored(&self) -> &[String] {
        &self.start.ignore
    }

    /// What this action must wait for, because it may take the page away.
    pub fn outstanding_for(&self, action: &Action, target: Option<&Element>, page: &PageStatus) -> Option<String> {
        let name = Words::of(target.map_or("", |target| &target.name));
        let is_here = |href: &String| {
            href.split_once('#').is_some_and(|(address, part)| {
                page.url.split('#').next() == Some(address) && !part.starts_with(['/', '!'])
            })
        };
        let stays = target.and_then(|target| target.href.as_ref()).is_some_and(is_here);
        match (ActionKind::of(action, target), action) {
            _ if name.has(List::Undo) || matches!(action, Action::SwitchTab(_)) => None,
            (ActionKind::Navigate, _) if !stays => self.outstanding(page, |_| true),
            // Any button may lead away. One that is not for saving what was typed lets that save itself first.
            (ActionKind::Other, Action::Click(Target::Described(_) | Target::Hint(_) | Target::Css(_))) => {
                self.outstanding(page, |baseline| baseline.kind.edits())
            }
            _ => None,
        }
    }
}

impl Run {
    /// Opens the action that is about to be sent, and closes those from which nothing more can come.
    pub(super) fn open_action(
        &mut self,
        plan: &Plan,
        sentence: &str,
        target: Option<&Element>,
        page: &PageStatus,
        expected: Before,
    ) {
        let (now, last) = (self.now(), self.trail.baseline());
        let (mut typed, mut complaints) = (last.typed.clone(), last.complaints.clone());
        if let (Some(Action::Type { text, .. }), false) =
            (plan.action(), target.is_some_and(|field| field.field == Some(Field::Password)))
        {
            typed.extend(Some(self.guards.secrets.as_seen(text.trim())).filter(|text| text.chars().count() > 1));
        }
        if !self.trail.actions.is_empty() && last.kind != ActionKind::Navigate {
            complaints.extend(Evidence::complaints(last, page));
        }
        typed.drain(..typed.len().saturating_sub(MOST_TYPED));
        complaints.drain(..complaints.len().saturating_sub(MOST_COMPLAINTS));
        let button = target.filter(|target| target.field.is_some()).and_then(|field| field.submits.as_ref());
        let kind = plan.action().map_or(ActionKind::Submit, |action| ActionKind::of(action, target));
        let name = button.filter(|_| kind == ActionKind::Submit).or(target.map(|target| &target.name));
        let mut acted = Acted {
            step: self.steps_started.get().saturating_sub(1),
            sentence: self.guards.secrets.conceal(sentence),
            baseline: Baseline {
                before: page.clone(),
                kind,
                target: name.cloned().unwrap_or_default(),
                expected,
                began: now,
                sent: now,
                timeout: plan.timeout,
                typed,
                complaints,
                ignore: plan.ignore.clone(),
                ..Baseline::default()
            },
            ..Acted::default()
        };
        // The answer to a dialog lets the code that opened it run on, so it takes that action's place.
        if let Some(asker) = self.trail.actions.pop_if(|_| page.dialog.is_some()) {
            let Baseline { began, kind, target, refused, .. } = asker.baseline;
            let before = PageStatus { dialog: page.dialog.clone(), ..asker.baseline.before };
            (acted.baseline, acted.told) =
                (Baseline { began, kind, target, refused, before, ..acted.baseline }, asker.told);
        } else if let Some(Acted { baseline, promised, .. }) = self.trail.actions.last_mut() {
            *promised = pending::is_promised(&page.changes.came);
            baseline.wrote_at = pending::first_write(baseline, page);
            let ended = baseline.requests(page).filter(|(request, _)| request.ended.is_some());
            baseline.judged = ended.map(|(request, _)| request.started).collect();
            baseline.until = Some(now);
        }
        self.trail.actions.retain(|acted| pending::is_open(&acted.baseline, page));
        self.trail.latest.replace(Some(acted.baseline.clone()));
        self.trail.actions.push(acted);
        self.trail.told_dialogs = 0;
        self.log(Event::StepsFinal { count: self.trail.actions.iter().map(|acted| acted.step).min().unwrap_or(0) });
    }

    /// Opens an action that was sent in the page before.
    pub(super) fn reopen_action(&mut self, plan: &Plan, departure: &Departure) {
        let baseline =
            Baseline { sent: self.now(), timeout: plan.timeout, ignore: plan.ignore.clone(), ..departure.baseline() };
        self.trail.latest.replace(Some(baseline.clone()));
        let step = self.steps_started.get().saturating_sub(1);
        self.trail.actions = vec![Acted { step, sentence: "that led here".into(), baseline, ..Acted::default() }];
    }

    /// Fails the step of the first open action that has gone wrong since it passed, unless `expect` foresees that.
    pub(super) fn overturn_late(
        &mut self,
        page: &PageStatus,
        expect: &[Expectation],
        scope: Late,
    ) -> Option<Overturned> {
        let mut overturned = None;
        for (index, judgement) in self.late_faults(page, expect, scope) {
            let told = judgement.findings.iter().chain(&judgement.expected).map(|finding| finding.text.clone());
            self.trail.actions[index].told.extend(told);
            let (warnings, findings): (Vec<_>, Vec<_>) =
                judgement.findings.into_iter().partition(|finding| finding.warning);
            warnings.iter().for_each(|warning| self.log(Event::Warning { text: warning.to_string() }));
            if !findings.is_empty() {
                overturned.get_or_insert(self.overturn(index, findings));
            }
        }
        overturned
    }

    pub(super) fn overturn(&mut self, index: usize, findings: Vec<Finding>) -> Overturned {
        let Acted { step, sentence, .. } = &self.trail.actions[index];
        let told: Vec<String> = findings.iter().map(Finding::to_string).collect();
        let explanation = format!("it seemed to pass, but afterwards {}", told.join("; "));
        let overturned = Overturned {
            step: *step,
            sentence: sentence.clone(),
            explanation: explanation.clone(),
            findings: findings.clone(),
        };
        self.log(Event::StepOverturned { step: *step, explanation, findings });
        self.trail.overturned.get_or_insert(overturned.clone());
        overturned
    }

    /// What has come of each open action that no step has answered for, by its place in the trail.
    pub(super) fn late_faults(
        &self,
        page: &PageStatus,
        expect: &[Expectation],
        scope: Late,
    ) -> Vec<(usize, Judgement)> {
        let Some(latest) = self.trail.actions.len().checked_sub(1) else { return vec![] };
        let shown = Evidence::gather(self.trail.baseline(), page);
        let judge = |(index, acted): (usize, &Acted)| {
            let mut evidence =
                if index == latest { shown.clone() } else { Evidence::of_earlier(&acted.baseline, page) };
            evidence.objections.clone_from(&shown.objections);
            // A write that is under way has not failed until its step's timeout.
            let is_overdue = pending::unanswered(&acted.baseline, page)
                .is_some_and(|write| page.at >= write.started + acted.baseline.timeout);
            evidence.writes.retain(|write| write.answered.is_some() || is_overdue);
            if scope == Late::WritesOnly {
                evidence.errors.clear();
            }
            (index, verdict::faults(&evidence, expect, acted.newly_met, &acted.told))
        };
        let actions =
            self.trail.actions.iter().enumerate().filter(|(index, _)| scope != Late::Earlier || *index < latest);
        actions.map(judge).filter(|(_, judgement)| judgement.shortfall != Some(Shortfall::Resending)).collect()
    }

    /// Waits until nothing that the run has set going is outstanding, and gives the page as it is then, and whether it had to.
    pub(super) async fn await_outstanding(&mut self) -> Result<(PageStatus, bool), Fault> {
        let (mut started, mut has_waited) = (self.now(), false);
        loop {
            started += self.decide_held().await?;
            let page = self.status_with_refusals().await?;
            let is_resending = |acted: &Acted| {
                let evidence = Evidence::of_earlier(&acted.baseline, &page);
                verdict::faults(&evidence, &[], false, &acted.told).shortfall == Some(Shortfall::Resending)
            };
            let resending =
                || self.trail.actions.iter().any(is_resending).then(|| "a failed write may be sent again".to_owned());
            let reason = self.trail.outstanding(&page, |_| true).or_else(resending).filter(|_| page.dialog.is_none());
            has_waited |= reason.is_some();
            // What a timer or an answer has just done takes a moment to show.
            let is_reacting =
                has_waited && self.settling.judge_arrival(&page, self.trail.baseline(), FOLLOW_UP) == Settled::Reacting;
            let is_late = self.now() >= started + pending::PROMISED_TIMER + self.trail.baseline().timeout;
            if is_late || reason.is_none() && !is_reacting {
                self.note_wait(None);
                return Ok((page, has_waited));
            }
            self.note_wait(reason);
            self.poll_gap(started).await;
        }
    }
}

/// Which late faults are looked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Late {
    All,
    /// Those of the actions before the latest.
    Earlier,
    /// No messages: an outside caller sees those for itself.
    WritesOnly,
}

impl Overturned {
    /// What the step that was under way is told.
    pub fn for_later_step(&self) -> String {
        format!("the earlier step {} failed: {}", self.sentence, self.explanation)
    }
}
