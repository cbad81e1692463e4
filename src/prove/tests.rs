//! Tests what `prove` makes of its runs, with a host that plays a list page.

use std::cell::RefCell;

use futures::FutureExt;

use super::*;
use crate::flow::{FlowInputs, load};
use crate::log::StepRecord;
use crate::log::trial::{PageView, SeenWrite, StepTurn, TrialLog, ViewedLoad};
use crate::page::StubAnswer;

const WEAK: &str = "- type \"Milk {{unique}}\" into \"Item\"\n- do: click \"Add\"\n  expect: text \"Saved\"\n";

fn read(text: &str) -> Flow {
    load("a.yaml", &|_| Ok(text.into()), &FlowInputs::default()).unwrap()
}

#[derive(Default)]
struct ListPage {
    labels: RefCell<Vec<String>>,
    /// Each run from this one on fails before its first step.
    breaks_at: Option<usize>,
    redirect: Option<String>,
}

impl ListPage {
    fn play(&self, TrialRun { label, flow, trial }: TrialRun) -> Record {
        self.labels.borrow_mut().push(label);
        let ended = |status| Some(Ending::new(status, "why"));
        if self.breaks_at.is_some_and(|at| self.labels.borrow().len() >= at) {
            return Record { ending: ended(RunStatus::Failed), ..Record::default() };
        }
        let (steps, fault) = (flow.steps(), trial.fault.map(|(fault, _)| fault));
        let fails = |step: &&crate::flow::FlowStep| match fault {
            Some(Fault::Lost) => {
                step.expect.iter().any(|check| check.ends_with("after reload") || self.redirect.is_some())
            }
            Some(_) => step.place == steps[1].place,
            None => false,
        };
        let failed = steps.iter().find(fails).map(|step| StepRecord {
            status: StepStatus::Failed,
            place: Some(step.place.clone()),
            ..StepRecord::default()
        });
        let at = StepTurn { place: steps[1].place.clone(), turn: 0 };
        let text =
            if fault.is_none() { "7 items\nAdded today\nMilk {{unique}}\tItem 81" } else { "6 items\nMilk bcdfghjk" };
        let write = SeenWrite {
            answer: Some(StubAnswer { redirect: self.redirect.clone(), ..StubAnswer::default() }),
            ..SeenWrite::default()
        };
        let trial = TrialLog {
            steps: vec![WritingStep { at: at.clone(), sentence: "click \"Add\"".into(), writes: vec![write] }],
            views: vec![(at, PageView { load: ViewedLoad::Reload, text: text.into(), fields: vec![] })],
            is_fault_made: fault.is_some(),
            obstacle: None,
        };
        Record {
            ending: ended(if failed.is_some() { RunStatus::Failed } else { RunStatus::Passed }),
            steps: Vec::from_iter(failed),
            trial,
            ..Record::default()
        }
    }
}

#[async_trait(?Send)]
impl TrialHost for ListPage {
    async fn run(&self, runs: Vec<TrialRun>) -> Vec<Record> {
        runs.into_iter().map(|run| self.play(run)).collect()
    }
}

fn proved(page: &ListPage) -> (Vec<Fate>, Record) {
    let record = prove(&read(WEAK), page).now_or_never().unwrap();
    (record.proved.iter().flat_map(|step| &step.faults).map(|result| result.fate).collect(), record)
}

#[test]
fn a_miss_gets_a_check_that_was_run_clean_and_faulted() {
    let page = ListPage::default();
    let (fates, record) = proved(&page);
    assert_eq!((fates, status(&record)), (vec![Fate::Caught, Fate::Caught, Fate::Missed], RunStatus::Failed));
    let check = "text \"Milk {{unique}}\" after reload";
    assert_eq!(record.proved[0].faults[2].check.as_ref().unwrap().1, check);
    assert_eq!(page.labels.borrow()[5..], [format!("clean, with {check}"), format!("lost, with {check}")]);
}

#[test]
fn no_candidate_holds_a_count_a_time_an_id_or_an_earlier_runs_name() {
    let (page, flow) = (ListPage::default(), read(WEAK));
    let run = |fault| {
        page.play(TrialRun { label: String::new(), flow: flow.clone(), trial: Trial { viewed: vec![], fault } }).trial
    };
    let clean = run(None);
    let found = checks::candidates(&flow, &clean.steps[0], &clean, &run(Some((Fault::Lost, WritingStep::default()))));
    assert_eq!(found, ["text \"Milk {{unique}}\" after reload", "text \"{{unique}}\" after reload"]);
}

#[test]
fn a_text_that_came_is_tried_before_one_that_went() {
    let (flow, step) = (read(WEAK), WritingStep::default());
    let showing = |text: &str| {
        let view = PageView { load: ViewedLoad::Reload, text: text.into(), fields: vec![] };
        TrialLog { views: vec![(step.at.clone(), view)], ..TrialLog::default() }
    };
    let found = checks::candidates(&flow, &step, &showing("Closed"), &showing("Open"));
    assert_eq!(found, ["text \"Closed\" after reload", "no text \"Open\" after reload"]);
}

#[test]
fn a_check_is_found_though_a_cache_hid_the_change_from_the_fresh_load() {
    let (flow, page) = (read(WEAK), ListPage::default());
    let mut log = page.play(TrialRun { label: String::new(), flow: flow.clone(), trial: Trial::default() }).trial;
    let step = log.steps[0].clone();
    let view = |load, text: &str| (step.at.clone(), PageView { load, text: text.into(), fields: vec![] });
    log.views = vec![view(ViewedLoad::WorkingTab, "Milk {{unique}}"), view(ViewedLoad::Reload, "No items")];
    assert_eq!(checks::candidates(&flow, &step, &log, &log)[0], "text \"Milk {{unique}}\" after reload");
}

#[test]
fn a_confirmation_that_only_the_server_could_have_shown_catches_nothing() {
    assert_eq!(proved(&ListPage { redirect: Some("/list".into()), ..ListPage::default() }).0[2], Fate::Missed);
}

#[test]
fn a_flow_must_pass_twice_and_a_failure_before_the_fault_is_no_catch() {
    let (fates, record) = proved(&ListPage { breaks_at: Some(2), ..ListPage::default() });
    assert!(fates.is_empty() && record.ending.unwrap().summary.contains("{{unique}}"));
    assert_eq!(proved(&ListPage { breaks_at: Some(3), ..ListPage::default() }).0, [Fate::NotTried; 3]);
}

#[test]
fn only_this_machine_is_local() {
    let remote = |text: &str| remote_address(&read(text)).is_some();
    assert!(!remote("url: http://127.0.0.1:1/\nsteps: [go to \"/a\", go to \"http://shop.localhost\"]"));
    assert!(remote("url: http://localhost.example/\nsteps: [reload]"));
    assert!(remote("url: http://localhost/\nsteps: [send DELETE \"https://api.example/a\"]"));
}
