//! Runs under seeded faults: whichever fault happens, and whenever, the report is true and no action is sent twice.

mod faulty_host;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::pin;
use std::rc::Rc;

use faulty_host::{FaultyHost, InjectedFault, Rng};
use futures::future::{Either, select};

use super::{Command, Engine, Message, Runner};
use crate::flow::{self, FlowInputs};
use crate::guard::Secret;
use crate::llm::scripted::{FakeModel, KEY};
use crate::log::{Event, Record, RunStatus, StepStatus};
use crate::page::{Input, InputCommand};
use crate::ports::TabSettings;
use crate::run::Job;
use crate::step::Options;
use crate::testing::fake::{Page, World};

const SECRET: &str = "quince-4417";

const FLOW: &str = r#"
steps:
  - type "{{CODE}}" into "Voucher"
  - check "Gift"
  - click "Add"
  - do: click "Order"
    expect: text "Ordered"
"#;

/// Each control, and the text that shows once its work is really done.
const CONTROLS: [(&str, Option<&str>); 4] =
    [("Voucher", None), ("Gift", None), ("Add", Some("Added")), ("Order", Some("Ordered"))];

/// A shop whose server is slow by the seed, and one time in eight rejects the order.
fn shop(rng: &mut Rng) -> Rc<World> {
    let (delay, rejects) = (rng.below(400), rng.below(8) == 0);
    let world = World::new(|page| {
        page.add("textbox", "Voucher");
        page.add("checkbox", "Gift");
        for (button, result) in [("Add", "Added"), ("Order", "Ordered")] {
            page.add("button", button);
            let fails = rejects && button == "Order";
            page.on(button, move |page, _| {
                page.send("POST", &format!("/{result}"), move |page| {
                    page.post(delay, if fails { 500 } else { 200 });
                    page.after(delay, move |page| if fails { page.alert("Out of stock") } else { page.show(result) });
                });
            });
        }
    });
    world.input.set(if rng.below(2) == 0 { Input::Page } else { Input::Trusted });
    world
}

/// In a read-only run every write is held. Adding is let through, and ordering is too unless `forbids_order`.
fn start(with_agent: bool, read_only: bool, forbids_order: bool) -> Command {
    let job = match with_agent {
        true => Job::Objective { text: "Add it and order it".into(), url: None, earlier: vec![] },
        false => {
            let setting = FlowInputs { given: vec!["CODE".into()], ..FlowInputs::default() };
            Job::Flow { flow: flow::load("flow.yaml", &|_| Ok(FLOW.into()), &setting).unwrap() }
        }
    };
    let options = Options {
        model: Some(FakeModel::settings()),
        secrets: vec![Secret { name: "CODE".into(), value: SECRET.into(), host: Some("shop.test".into()) }],
        yes: true,
        read_only,
        allow_write: vec![if forbids_order { "/Added" } else { "shop.test" }.into()],
        timeout: Some(600),
        ..Options::default()
    };
    Command::Start { job: Box::new(job), options: Box::new(options), tab: TabSettings::default() }
}

/// What a remote control hears of one command, from a worker that has just started.
fn hear(host: &Rc<FaultyHost>, command: Command) -> Record {
    let record = Rc::new(RefCell::new(Record::default()));
    let heard = record.clone();
    let listen = move |message| {
        if let Message::Logged { entry } = message {
            assert!(heard.borrow().ending.is_none(), "an entry came after the end: {entry:?}");
            assert!(!matches!(entry.event, Event::Asked { .. }), "nobody is there to ask");
            heard.borrow_mut().apply(*entry);
        }
    };
    let engine = Engine::new(Rc::new(Runner::new(Rc::new(host.clone()))), Rc::new(listen));
    let stopping = async {
        host.struck_by(InjectedFault::Stop).await;
        engine.handle(Command::Stop).await;
        std::future::pending::<()>().await;
    };
    let life = async {
        let (work, death) = (pin!(engine.handle(command)), pin!(host.struck_by(InjectedFault::Kill)));
        matches!(select(select(work, death), pin!(stopping)).await, Either::Left((Either::Left(_), _)))
    };
    assert!(host.world.drive(pin!(life)).is_some(), "the run hangs");
    record.take()
}

fn times_reached(page: &Page, control: &str) -> usize {
    let reaches = |input: &&InputCommand| match input {
        InputCommand::Click { spot, .. } | InputCommand::Type { spot, .. } => spot.element.as_deref() == Some(control),
        _ => false,
    };
    page.commands.iter().filter(reaches).count()
}

/// Compares the report with what the page really got and showed.
fn assert_true(report: &Record, page: &Page) {
    let shown = |text: &str| page.text.iter().any(|line| line == text);
    for (control, result) in CONTROLS {
        let steps = || report.steps.iter().filter(|step| step.sentence.contains(control));
        let reached = times_reached(page, control);
        assert!(reached <= 1, "{control} was sent {reached} times");
        assert!(steps().map(|step| step.sends as usize).sum::<usize>() >= reached, "the report hides {control}");
        for step in steps().filter(|step| step.status == StepStatus::Passed) {
            let expects = step.verdicts.iter().any(|verdict| verdict.expectation.contains("Ordered"));

            assert!(reached == 1, "{control} passed and was never sent");
            assert!(!expects || result.is_none_or(shown), "{control} passed and did no work");
        }
    }
    if report.ending.as_ref().is_some_and(|ending| ending.status == RunStatus::Passed) {
        assert!(shown("Added") && shown("Ordered"), "the run passed with nothing ordered");
    }
}

/// A step that ended as the worker died may not have reached the journal. All before it must have.
fn assert_kept(live: &Record, recovered: &Record) {
    let finished = live.steps.iter().take_while(|step| step.status != StepStatus::Running).count();
    let kept = live.steps.iter().zip(&recovered.steps).take_while(|(a, b)| a.status == b.status).count();
    assert!(kept + 1 >= finished, "{finished} steps had finished, and {kept} were kept");
}

/// Returns the faults that happened, and how the run ended.
fn simulate(seed: u64) -> (Vec<InjectedFault>, &'static str) {
    let mut rng = Rng::new(seed);
    let with_agent = seed.is_multiple_of(4);
    let host = FaultyHost::new(shop(&mut rng), &mut rng, with_agent);
    let (read_only, forbids_order) = (seed.is_multiple_of(3), seed.is_multiple_of(9));
    let live = hear(&host, start(with_agent, read_only, forbids_order));
    let received = host.world.page.borrow().received.clone();
    let injected = host.injected();
    let sent = host.world.page.borrow().commands.len();
    let stored = host.world.stored.borrow().values().cloned().collect::<String>();
    assert!(!stored.contains(SECRET) && !stored.contains(KEY), "the journal holds a secret");

    host.restart();
    let recovered = hear(&host, Command::Recover);
    let page = host.world.page.borrow();
    assert_eq!((page.commands.len(), &page.received), (sent, &received), "recovery sent something");
    let orders = received.iter().filter(|write| *write == "POST /Ordered").count();
    assert!(orders <= usize::from(!forbids_order), "{orders} orders reached the server");
    assert!(host.world.stored.borrow().keys().all(|key| key != "journal/0"), "the journal would be told twice");
    let outcome = match (&live.ending, &recovered.ending) {
        (Some(told), Some(again)) if told != again && !injected.contains(&InjectedFault::StorageFull) => {
            panic!("a run that had ended was told otherwise: {again:?}")
        }
        (Some(ending), _) => ["passed", "failed", "stopped", "could not run"][ending.status as usize],
        (None, Some(_)) => "told from the journal",
        (None, None) => "died with nothing to tell",
    };
    assert!(live.ending.is_some() || injected.contains(&InjectedFault::Kill), "the run never ended");
    assert_true(&live, &page);
    if live.ending.is_none() {
        assert_true(&recovered, &page);
        if !injected.contains(&InjectedFault::StorageFull) {
            assert_kept(&live, &recovered);
        }
    }
    (injected, outcome)
}

#[test]
fn no_schedule_of_faults_brings_a_false_report_or_a_second_send() {
    survive(1500);
}

#[test]
#[ignore = "slow; it prints the figures in docs/figures.md"]
fn ten_thousand_schedules() {
    survive(10_000);
}

fn survive(schedules: u64) {
    let mut outcomes = BTreeMap::<_, BTreeMap<_, u32>>::new();
    for seed in 0..schedules {
        let (injected, outcome) = std::panic::catch_unwind(|| simulate(seed)).unwrap_or_else(|_| panic!("seed {seed}"));
        *outcomes.entry(injected.first().copied()).or_default().entry(outcome).or_default() += 1;
    }
    outcomes.iter().for_each(|(first, counts)| println!("{first:?}: {counts:?}"));
    for fault in InjectedFault::ALL {
        assert!(outcomes[&Some(fault)].values().sum::<u32>() >= 10, "{fault:?} hardly ever strikes");
    }
    assert!(outcomes[&None]["passed"] > 0, "the runs cannot pass even with no fault");
}
