//! The actions that may still write. An action stays open after its step has passed, and can still fail that step.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Env, LateChecks, Step};
use crate::language::{Action, Expectation, Target};
use crate::log::Event;
use crate::page::{Element, Field, PageStatus, Request};
use crate::rules::lexicon::{List, Words};
use crate::verify::verdict::{self, Before, FailureKind, Judgement};
use crate::verify::{ActionKind, Baseline, Departure, Evidence, Finding, pending};

const MOST_TYPED: usize = 30;
const MOST_POSSIBLE_ERRORS: usize = 100;

pub(crate) struct OpenActions {
    env: Rc<Env>,
    /// Oldest first. The latest action is always here, even if nothing more can come of it.
    pub(super) list: Vec<OpenAction>,
    /// The latest action's baseline, for a host that must judge it while its page is unloading.
    pub shared_baseline: Rc<RefCell<Option<Baseline>>>,
    /// Used as the baseline until the first action.
    initial: Baseline,
    /// How many of the latest action's pre-answered dialogs have had their `accept` or `dismiss` step.
    claimed_dialogs: usize,
    /// The files that the run has downloaded.
    pub(super) downloads: Vec<String>,
    /// The first step that has failed after it had passed. The client takes it from here.
    pub late_failure: Option<LateFailure>,
    /// There has been one at some time in the run.
    pub has_failed_late: bool,
}

#[derive(Default)]
pub(super) struct OpenAction {
    /// The index of its step in the log.
    pub step: u32,
    pub sentence: String,
    pub baseline: Baseline,
    /// The findings that have been reported already.
    pub reported: Vec<String>,
    pub newly_met: bool,
    /// The writes that have been logged as under way.
    logged_writes: Vec<String>,
    /// The page has said that a write is still to come, as with "Undo".
    promised: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LateFailure {
    pub step: u32,
    pub sentence: String,
    pub explanation: String,
    pub findings: Vec<Finding>,
}

/// As it is told to a later step.
impl std::fmt::Display for LateFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the earlier step {} failed: {}", self.sentence, self.explanation)
    }
}

impl OpenActions {
    pub(super) fn new(env: Rc<Env>) -> Self {
        OpenActions {
            env,
            list: vec![],
            shared_baseline: Rc::default(),
            initial: Baseline::default(),
            claimed_dialogs: 0,
            downloads: vec![],
            late_failure: None,
            has_failed_late: false,
        }
    }

    pub(super) fn latest(&self) -> Option<&OpenAction> {
        self.list.last()
    }

    pub(super) fn latest_mut(&mut self) -> Option<&mut OpenAction> {
        self.list.last_mut()
    }

    /// The latest action's baseline.
    pub(super) fn baseline(&self) -> &Baseline {
        self.latest().map_or(&self.initial, |open| &open.baseline)
    }

    /// What has come of the latest action.
    pub(super) fn evidence(&self, page: &PageStatus) -> Option<Evidence> {
        self.latest().map(|open| Evidence::gather(&open.baseline, page))
    }

    /// Forgets all actions, so that nothing that happens next is blamed on them.
    pub fn clear(&mut self) {
        self.list.clear();
        self.initial.began = self.env.now();
    }

    /// A step's `ignore` also applies to the page of the action before it, which it waits for and checks.
    pub fn ignore(&mut self, parts: &[String]) {
        self.initial.ignore = parts.to_vec();
        if let Some(OpenAction { baseline, .. }) = self.list.last_mut() {
            let new: Vec<String> = parts.iter().filter(|part| !baseline.later_ignore.contains(part)).cloned().collect();
            baseline.later_ignore.extend(new);
        }
    }

    /// The `ignore` of the step under way.
    pub fn ignored(&self) -> &[String] {
        &self.initial.ignore
    }

    /// Whether a dialog has taken the armed answer, and its `accept` or `dismiss` step is still to come.
    pub(super) fn has_unclaimed_dialog(&self, page: &PageStatus) -> bool {
        page.changes.dialogs.iter().filter(|dialog| dialog.armed).count() > self.claimed_dialogs
    }

    pub(super) fn claim_dialog(&mut self) {
        self.claimed_dialogs += 1;
    }

    pub(super) fn note_downloads(&mut self, page: &PageStatus) {
        for download in page.changes.downloads.iter().filter(|download| download.finished && download.error.is_none()) {
            if !self.downloads.contains(&download.name) {
                self.downloads.push(download.name.clone());
            }
        }
    }

    /// Logs a write that is under way, so that the journal names it if the run dies before the answer.
    pub(super) fn log_pending_write(&mut self, page: &PageStatus) {
        let Some(open) = self.list.last_mut() else { return };
        let label = pending::unanswered(&open.baseline, page).map(Request::label);
        if let Some(request) = label.filter(|label| !open.logged_writes.contains(label)) {
            open.logged_writes.push(request.clone());
            self.env.log.add(Event::Writing { request });
        }
    }

    /// What must still finish before the run may end.
    pub(super) fn unfinished(&self, page: &PageStatus) -> Option<String> {
        let is_resending = |open: &OpenAction| {
            let evidence = Evidence::writes_and_exceptions(&open.baseline, page);
            verdict::lasting_failures(&evidence, &[], false, &open.reported).failure_kind
                == Some(FailureKind::Resending)
        };
        let resending = || self.list.iter().any(is_resending).then(|| "a failed write may be sent again".to_owned());
        self.outstanding(page, |_| true).or_else(resending).filter(|_| page.dialog.is_none())
    }

    /// What must finish before this action, because the action may take the page away.
    pub(super) fn unfinished_before(
        &self,
        action: &Action,
        target: Option<&Element>,
        page: &PageStatus,
    ) -> Option<String> {
        let name = Words::of(target.map_or("", |target| &target.name));
        let is_anchor = |href: &String| {
            href.split_once('#').is_some_and(|(address, part)| {
                page.url.split('#').next() == Some(address) && !part.starts_with(['/', '!'])
            })
        };
        let stays = target.and_then(|target| target.href.as_ref()).is_some_and(is_anchor);
        match (ActionKind::of(action, target), action) {
            _ if name.has(List::Undo) || matches!(action, Action::SwitchTab(_)) => None,
            (ActionKind::Navigate, _) if !stays => self.outstanding(page, |_| true),
            // Any button may navigate. Unless it saves the form, it waits for the autosave of what was entered.
            (ActionKind::Other, Action::Click(clicked)) if !matches!(clicked, Target::Point(_)) => {
                self.outstanding(page, |baseline| baseline.kind.edits())
            }
            _ => None,
        }
    }

    fn outstanding(&self, page: &PageStatus, counts: impl Fn(&Baseline) -> bool) -> Option<String> {
        self.list.iter().filter(|open| counts(&open.baseline)).find_map(|open| {
            let promised =
                open.promised || open.baseline.until.is_none() && pending::announces_write(&page.changes.came);
            pending::outstanding(&open.baseline, page, promised)
        })
    }

    /// Opens the action that is about to be sent, and closes those from which nothing more can come.
    pub(super) fn open(
        &mut self,
        step: &Step,
        sentence: &str,
        target: Option<&Element>,
        page: &PageStatus,
        expected: Before,
    ) {
        let mut open = OpenAction {
            step: self.env.log.steps_started().saturating_sub(1),
            sentence: self.env.secrets.conceal(sentence),
            baseline: Baseline { expected, ..self.next_baseline(step, target, page) },
            ..OpenAction::default()
        };
        // Answering a dialog resumes the code that opened it, so the answer takes over from that action.
        if let Some(opener) = self.list.pop_if(|_| page.dialog.is_some()) {
            let Baseline { began, kind, target, refused, .. } = opener.baseline;
            let before = PageStatus { dialog: page.dialog.clone(), ..opener.baseline.before };
            open.baseline = Baseline { began, kind, target, refused, before, ..open.baseline };
            open.reported = opener.reported;
        } else if let Some(OpenAction { baseline, promised, .. }) = self.list.last_mut() {
            *promised = pending::announces_write(&page.changes.came);
            baseline.wrote_at = pending::first_write(baseline, page);
            let ended = baseline.requests(page).filter(|(request, _)| request.ended.is_some());
            baseline.judged = ended.map(|(request, _)| request.started).collect();
            baseline.until = Some(open.baseline.began);
        }
        self.list.retain(|open| pending::is_open(&open.baseline, page));
        self.shared_baseline.replace(Some(open.baseline.clone()));
        self.list.push(open);
        self.claimed_dialogs = 0;
        self.env.log.add(Event::StepsFinal { count: self.list.iter().map(|open| open.step).min().unwrap_or(0) });
    }

    fn next_baseline(&self, step: &Step, target: Option<&Element>, page: &PageStatus) -> Baseline {
        let (now, last) = (self.env.now(), self.baseline());
        let (mut typed, mut possible_errors) = (last.typed.clone(), last.possible_errors.clone());
        let is_password = target.is_some_and(|field| field.field == Some(Field::Password));
        if let (Some(Action::Type { text, .. }), false) = (step.action(), is_password) {
            typed
                .extend(Some(self.env.secrets.redact_search_text(text.trim())).filter(|text| text.chars().count() > 1));
        }
        if !self.list.is_empty() && last.kind != ActionKind::Navigate {
            possible_errors.extend(Evidence::possible_errors(last, page));
        }
        typed.drain(..typed.len().saturating_sub(MOST_TYPED));
        possible_errors.drain(..possible_errors.len().saturating_sub(MOST_POSSIBLE_ERRORS));
        let kind = step.action().map_or(ActionKind::Submit, |action| ActionKind::of(action, target));
        let button = target.filter(|target| target.field.is_some()).and_then(|field| field.submits.as_ref());
        let name = button.filter(|_| kind == ActionKind::Submit).or(target.map(|target| &target.name));
        Baseline {
            before: page.clone(),
            kind,
            target: name.cloned().unwrap_or_default(),
            began: now,
            sent: now,
            timeout: step.timeout,
            typed,
            possible_errors,
            ignore: step.ignore.clone(),
            ..Baseline::default()
        }
    }

    /// Opens an action that was sent in the previous page.
    pub(super) fn reopen(&mut self, step: &Step, departure: &Departure) {
        let baseline = Baseline {
            sent: self.env.now(),
            timeout: step.timeout,
            ignore: step.ignore.clone(),
            ..departure.baseline()
        };
        self.shared_baseline.replace(Some(baseline.clone()));
        let step = self.env.log.steps_started().saturating_sub(1);
        self.list = vec![OpenAction { step, sentence: "that led here".into(), baseline, ..OpenAction::default() }];
    }

    /// Fails the step of each open action that has gone wrong since it passed, unless `expect` expects that.
    /// Returns the first such failure.
    pub fn check_late(&mut self, page: &PageStatus, expect: &[Expectation], checks: LateChecks) -> Option<LateFailure> {
        let mut first = None;
        for (index, judgement) in self.judge_late(page, expect, checks) {
            let reported = judgement.findings.iter().chain(&judgement.expected).map(|finding| finding.text.clone());
            self.list[index].reported.extend(reported);
            let (warnings, findings): (Vec<_>, Vec<_>) =
                judgement.findings.into_iter().partition(|finding| finding.warning);
            warnings.iter().for_each(|warning| self.env.log.warn(warning.to_string()));
            if !findings.is_empty() {
                first.get_or_insert(self.fail(index, findings));
            }
        }
        first
    }

    pub(super) fn fail_latest(&mut self, finding: Finding) {
        if let Some(latest) = self.list.len().checked_sub(1) {
            self.fail(latest, vec![finding]);
        }
    }

    fn fail(&mut self, index: usize, findings: Vec<Finding>) -> LateFailure {
        let OpenAction { step, sentence, .. } = &self.list[index];
        let reasons: Vec<String> = findings.iter().map(Finding::to_string).collect();
        let explanation = format!("it seemed to pass, but afterwards {}", reasons.join("; "));
        let failure = LateFailure {
            step: *step,
            sentence: sentence.clone(),
            explanation: explanation.clone(),
            findings: findings.clone(),
        };
        self.env.log.add(Event::StepOverturned { step: *step, explanation, findings });
        self.has_failed_late = true;
        self.late_failure.get_or_insert(failure.clone());
        failure
    }

    /// The findings of each open action that have not been reported yet, with the action's index.
    pub(super) fn judge_late(
        &self,
        page: &PageStatus,
        expect: &[Expectation],
        checks: LateChecks,
    ) -> Vec<(usize, Judgement)> {
        let Some(latest) = self.list.len().checked_sub(1) else { return vec![] };
        let shown = Evidence::gather(self.baseline(), page);
        let judge = |(index, open): (usize, &OpenAction)| {
            let mut evidence =
                if index == latest { shown.clone() } else { Evidence::writes_and_exceptions(&open.baseline, page) };
            evidence.failure_messages.clone_from(&shown.failure_messages);
            // A write that is under way has not failed until its step's timeout.
            let is_overdue = pending::unanswered(&open.baseline, page)
                .is_some_and(|write| page.at >= write.started + open.baseline.timeout);
            evidence.writes.retain(|write| write.answered.is_some() || is_overdue);
            if checks == LateChecks::WritesOnly {
                evidence.errors.clear();
            }
            (index, verdict::lasting_failures(&evidence, expect, open.newly_met, &open.reported))
        };
        let actions =
            self.list.iter().enumerate().filter(|(index, _)| checks != LateChecks::Earlier || *index < latest);
        actions.map(judge).filter(|(_, judgement)| judgement.failure_kind != Some(FailureKind::Resending)).collect()
    }
}
