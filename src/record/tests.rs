use std::pin::pin;
use std::rc::Rc;

use super::*;
use crate::flow::FlowInputs;
use crate::language::parse_action;
use crate::llm::scripted::FakeModel;
use crate::log::{Record, RunStatus};
use crate::page::{Field, NativeDialog};
use crate::run::Job;
use crate::step::{Options, StepPolicy};
use crate::testing::agent_run::AgentRun;
use crate::testing::fake::World;

/// Takes the steps as an outside caller would. `@Name` stands for that element's hint.
fn kept(world: &Rc<World>, options: Options, steps: &[&str]) -> Option<String> {
    let mut executor = world.executor(options);
    let builder = FlowBuilder::attach(&mut executor);
    for step in steps {
        let sentence = match step.split_once('@') {
            Some((start, name)) => format!("{start}[{}]", executor.reader.hints.borrow_mut().label(&name.to_owned())),
            None => (*step).to_owned(),
        };
        let step =
            Step::new(StepKind::Action(parse_action(&sentence).unwrap()), StepPolicy::interactive(Author::Caller));
        world.drive(pin!(executor.execute(&step))).unwrap().unwrap();
    }
    builder.flow("Log in with hunter2")
}

fn keeping() -> Options {
    Options { keep: true, ..Options::default() }
}

fn login() -> Rc<World> {
    World::new(|page| {
        page.add("textbox", "User");
        page.add("textbox", "Code").field = Some(Field::Password);
        page.add("button", "Dead");
        page.add("button", "Enter");
        page.on("Enter", |page, _| page.show("Welcome back, grace. Session 48213"));
    })
}

#[test]
fn verified_steps_are_kept_with_names_checks_and_no_password() {
    let options = Options { vars: [("user".into(), "grace".into())].into(), ..keeping() };
    let steps = ["type {{user}} into @User", "type hunter2 into @Code", "click @Dead", "click @Enter"];
    let flow = r#"version: 1
name: Log in with {{PASSWORD}}
url: http://shop.test/
vars:
  user: grace
steps:
  - type "{{user}}" into "User"
  - type "{{PASSWORD}}" into "Code"
  - do: click "Enter"
    expect: text "Welcome back"
"#;
    assert_eq!(kept(&login(), options, &steps).as_deref(), Some(flow));
}

#[test]
fn twins_are_told_apart_by_position() {
    let world = World::new(|page| {
        page.add("button", "More");
        page.add("button", "second").name = "More".into();
        page.on("second", |page, _| page.show("1"));
    });
    assert!(kept(&world, keeping(), &["click @second"]).unwrap().ends_with("  - click 2nd \"More\"\n"));
}

#[test]
fn a_run_keeps_a_flow_only_when_asked() {
    let flow = flow::load("a.yaml", &|_| Ok(b"- click Enter".into()), &FlowInputs::default()).unwrap();
    let is_kept = |options| login().perform(Job::Flow { flow: flow.clone() }, options).flow.is_some();
    assert_eq!([is_kept(keeping()), is_kept(Options::default())], [true, false]);
}

#[test]
fn a_dialog_that_took_two_tries_is_kept_as_one() {
    let world = World::new(|page| {
        page.add("button", "Clear");
        page.on("Clear", |page, _| {
            let (armed, answer) = (page.armed.is_some(), Some(page.armed.clone().unwrap_or_default()));
            page.status.changes.dialogs.push(NativeDialog {
                kind: "confirm".into(),
                answer,
                armed,
                ..Default::default()
            });
            if armed {
                page.show("All clear");
            }
        });
    });
    let flow = kept(&world, keeping(), &["click @Clear", "accept dialog", "click @Clear"]).unwrap();
    assert!(
        flow.ends_with("steps:\n  - click \"Clear\"\n  - do: accept dialog\n    expect: text \"All clear\"\n"),
        "{flow}"
    );
}

/// Replays the step with healing, and a model that picks the named element.
fn healing(world: &Rc<World>, step: &str, pick: &str) -> Record {
    let flow = flow::load("a.yaml", &|_| Ok(step.into()), &FlowInputs::default()).unwrap();
    let mut setup = AgentRun::on(|_| {}).with(|options| options.heal = true);
    setup.world = world.clone();
    let executor = setup.executor(Rc::new(FakeModel::saying(&[&format!(r#"{{"hint": "@{pick}"}}"#)])));
    world.drive(pin!(crate::run::perform(executor, Job::Flow { flow }, Default::default()))).unwrap();
    world.record.borrow().clone()
}

#[test]
fn a_lost_target_is_healed_and_its_expectation_is_not() {
    for (text, status) in [("Welcome", RunStatus::Passed), ("Goodbye", RunStatus::Failed)] {
        let record = healing(&login(), &format!("- do: click Go\n  expect: text {text}"), "Enter");
        assert_eq!((record.steps[0].healed.as_deref(), record.model_calls), (Some(r#"click "Enter""#), 1));
        assert_eq!(record.ending.unwrap().status, status);
    }
}

#[test]
fn a_password_is_healed_only_into_a_password_field() {
    let (world, step) = (login(), "- type hunter2 into Password");
    assert_eq!(healing(&world, step, "User").ending.unwrap().status, RunStatus::Failed);
    assert!(world.page.borrow().commands.is_empty());
    assert_eq!(healing(&login(), step, "Code").steps[0].healed.as_deref(), Some(r#"type "••••" into "Code""#));
}
