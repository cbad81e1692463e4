use std::pin::pin;
use std::rc::Rc;

use super::*;
use crate::flow::FlowInputs;
use crate::language::{Use, parse_action};
use crate::llm::scripted::FakeModel;
use crate::log::{Record, RunStatus};
use crate::page::{Field, Interactivity, NativeDialog};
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

/// A tracker with a count in a tab, a pager above and below its list, and rows that are too long to have a name.
fn tracker(count: usize, titles: &[&str]) -> Rc<World> {
    World::new(|page| {
        page.add("link", "tab").name = format!("Issues ({count})");
        for pager in ["upper", "lower"] {
            let next = page.add("button", pager);
            (next.name, next.surroundings) = ("Older".into(), vec![format!("1-{count} of {count}")]);
            next.ancestors = vec![format!("{pager} bar")];
        }
        let range = page.add("text", &format!("1-{count} of {count}"));
        (range.interactivity, range.ancestors) = (Interactivity::PlainText, vec!["upper bar".into()]);
        for title in titles {
            let row = page.add("button", &format!("{title} row"));
            row.text = format!("#{count}\t{title}\t{count} days ago\t{}", "and so on ".repeat(9));
            (row.name, row.interactivity) = (row.text.replace('\t', " "), Interactivity::Listener);
            let cell = page.add("text", title);
            (cell.interactivity, cell.text) = (Interactivity::PlainText, (*title).into());
            cell.ancestors = vec![format!("{title} row")];
        }
        for (id, text) in [
            ("tab", "All issues"),
            ("upper", "Older issues"),
            ("Login is slow row", "Steps to repeat"),
            ("Login is slow", "Steps to repeat"),
        ] {
            page.on(id, move |page, _| page.show(text));
        }
    })
}

#[test]
fn a_saved_flow_replays_with_other_counts_and_rows() {
    let steps = ["click @tab", "click @upper", "click @Login is slow row"];
    let flow = kept(&tracker(15, &["Login is slow", "Typo in footer"]), keeping(), &steps).unwrap();
    for target in [r#"link near "Issues""#, r#"1st "Older""#, r#""Login is slow""#] {
        assert!(flow.contains(&format!("do: click {target}\n")), "{flow}");
    }
    let status = |titles: &[&str]| tracker(212, titles).replay(&flow).ending.unwrap().status;
    assert_eq!(status(&["Crash on start", "Typo in footer", "Login is slow"]), RunStatus::Passed);
    assert_eq!(status(&["Crash on start", "Typo in footer"]), RunStatus::Failed);
}

#[test]
fn a_label_an_amount_and_a_record_to_delete_stay_in_a_name() {
    for name in ["Chapter 7", "Pay $54.00", "Delete invoice 48213"] {
        let world = World::new(|page| _ = page.add("button", name));
        let (executor, button) = (world.executor(keeping()), world.page.borrow().elements[0].clone());
        let target = world.drive(pin!(executor.reader.saved_target(&button, Use::Click))).unwrap().unwrap();
        assert_eq!(target.unwrap().to_string(), format!("\"{name}\""));
    }
}

#[test]
fn a_point_on_words_is_saved_as_those_words() {
    let saved = |height: f64| {
        let world = World::new(|page| {
            let words = page.add("text", "Details");
            (words.interactivity, words.text, words.rect.height) = (Interactivity::PlainText, "Details".into(), height);
            page.on("", |page, _| page.show("1"));
        });
        kept(&world, keeping(), &["click at 20,10"]).unwrap()
    };
    assert!(saved(30.0).ends_with("click \"Details\"\n"));
    assert!(saved(400.0).ends_with("click at 20,10\n"));
}

#[test]
fn bare_steps_are_named_for_their_last_click_and_its_page() {
    let world = login();
    world.page.borrow_mut().status.title = "Staff area".into();
    let flow = flow::from_lines("type ada into User\nclick Enter", &FlowInputs::default()).unwrap().unwrap();
    let saved = world.perform(Job::Flow { flow }, keeping()).flow.unwrap();
    assert!(saved.contains("name: Enter on Staff area\n"), "{saved}");
}
