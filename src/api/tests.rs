use std::pin::pin;
use std::rc::Rc;

use serde_json::json;

use super::*;
use crate::log::{Entry, Event, Reply, ReplyStatus};
use crate::page::{Cover, Reach};
use crate::run::Job;
use crate::step::{Executor, Options};
use crate::testing::fake::{Page, World};

/// Makes the calls in turn on a page with a button "Go". `act:` and `verify:` start those calls' sentences.
fn session(calls: &[&str], build: impl FnOnce(&mut Page)) -> (Vec<Reply>, Rc<World>) {
    session_with(Options { keep: true, ..Options::default() }, calls, build)
}

fn session_with(options: Options, calls: &[&str], build: impl FnOnce(&mut Page)) -> (Vec<Reply>, Rc<World>) {
    let world = World::new(|page| {
        page.add("button", "Go");
        build(page);
    });
    let replies = Rc::new(std::cell::RefCell::new(Vec::<Reply>::new()));
    let heard = replies.clone();
    let listener = move |entry: Entry| {
        if let Event::Replied { reply } = entry.event {
            heard.borrow_mut().push(*reply);
        }
    };
    let (executor, queue) =
        (Executor::new(world.ports(), options, world.control.clone(), Rc::new(listener)), Calls::default());
    let mut run = pin!(crate::run::perform(executor, Job::Session, queue.clone()));
    for call in calls {
        let first_hint = replies.borrow().first().map(|reply| reply.data["elements"][0]["hint"].clone());
        let call = call.replace("HINT", first_hint.unwrap_or_default().as_str().unwrap_or_default());
        queue.push(Call::new(match call.split_once(": ") {
            Some(("act", step)) => Operation::Act { step: step.into() },
            Some(("verify", expect)) => Operation::Verify { expect: expect.into() },
            Some(("save", name)) => Operation::Save { name: name.into() },
            _ if call == "finish" => Operation::Finish,
            _ => Operation::Observe,
        }));
        assert_eq!(world.drive(run.as_mut()), None);
    }
    (replies.take(), world)
}

fn outcomes(replies: &[Reply]) -> Vec<&str> {
    replies.iter().filter_map(|reply| reply.data["outcome"].as_str()).collect()
}

#[test]
fn observing_sends_nothing() {
    let (replies, world) = session(&["observe"], |_| ());
    assert!(replies[0].text.contains(r#"] button "Go""#), "{}", replies[0].text);
    assert!(world.page.borrow().commands.is_empty());
}

#[test]
fn a_receipt_lists_only_what_is_new() {
    let build = |page: &mut Page| {
        page.on("Go", |page, _| {
            page.add("button", "Next");
            page.show("Step two");
        });
    };
    let (replies, _) = session(&["observe", "act: click [HINT]"], build);
    let text = &replies[1].text;
    assert!(
        text.contains(r#"button "Next""#) && text.contains("| Step two") && !text.contains(r#"button "Go""#),
        "{text}"
    );
}

#[test]
fn a_third_try_is_refused_by_any_name_and_nothing_is_retried() {
    let calls = ["observe", "act: click \"Go\"", "act: click [HINT]", "act: click button \"go\""];
    let (replies, world) = session(&calls, |_| ());
    assert_eq!(
        (outcomes(&replies), world.page.borrow().commands.len()),
        (vec!["no_change", "no_change", "refused"], 2)
    );
}

#[test]
fn a_third_try_on_a_page_that_has_changed_is_sent() {
    let build = |page: &mut Page| page.after(1000, |page| page.add("button", "More").disabled = false);
    let (replies, _) = session(&["act: click \"Go\""; 3], build);
    assert_eq!(outcomes(&replies), ["no_change"; 3]);
}

#[test]
fn a_covered_target_is_reported_at_once() {
    let by = Cover { name: "Cookies".into(), ..Cover::default() };
    let (replies, _) = session(&["act: click \"Go\""], |page| page.element("Go").reach = Reach::Covered { by });
    assert_eq!((outcomes(&replies), &replies[0].data["waited"]), (vec!["blocked"], &json!(0)));
}

#[test]
fn a_hint_whose_element_now_shows_something_else_is_stale() {
    let build = |page: &mut Page| page.after(1, |page| page.element("Go").name = "Delete".into());
    let (replies, world) = session(&["observe", "verify: text \"never\"", "act: click [HINT]"], build);
    assert_eq!((outcomes(&replies), world.page.borrow().commands.len()), (vec!["not_found"], 0));
}

#[test]
fn what_needs_a_model_or_a_value_is_a_bad_call() {
    let calls = ["act: buy the cheapest", "verify: it looks fine", "act: type \"{{PIN}}\" into \"Go\""];
    let (replies, _) = session(&calls, |_| ());
    assert_eq!(replies.iter().map(|reply| reply.status).collect::<Vec<_>>(), [ReplyStatus::BadCall; 3]);
}

#[test]
fn the_session_so_far_saves_without_hints_or_failures() {
    let calls = ["observe", "act: click \"Stop\"", "act: click [HINT]", "save: Mine"];
    let (replies, _) = session(&calls, |page| page.on("Go", |page, _| page.show("Gone")));
    let flow = &replies[3].text;
    assert!(flow.contains(r#"click "Go""#) && !flow.contains("Stop"), "{flow}");
}

#[test]
fn a_shared_tab_tells_of_its_own_site_and_of_no_other_that_it_is_led_to() {
    let redirect = |page: &mut Page| {
        page.on("Go", |page, _| {
            page.status.url = "http://bank.test/".into();
            page.show("Your balance");
        });
    };
    let options = Options { own_browser: true, ..Options::default() };
    let (replies, _) = session_with(options, &["observe", "act: click \"Go\"", "observe"], redirect);
    assert_eq!((replies[0].status, outcomes(&replies)), (ReplyStatus::Passed, vec!["changed"]));
    assert!(
        replies[1..]
            .iter()
            .all(|reply| reply.status == ReplyStatus::Failed && !format!("{reply:?}").contains("balance"))
    );
}

#[test]
fn closing_waits_for_an_undo_timer_and_tells_of_its_failure() {
    let delete = |page: &mut Page| {
        page.on("Go", |page, _| {
            page.show("Deleted");
            page.set_timer(4000, |page, baseline_at| page.post_for(baseline_at, 50, 500));
        });
    };
    let (replies, _) = session(&["act: click \"Go\"", "finish"], delete);
    assert_eq!([replies[0].status, replies[1].status], [ReplyStatus::Passed, ReplyStatus::Failed]);
    assert!(replies[1].text.starts_with("the earlier step click \"Go\" failed"), "{}", replies[1].text);
}

fn with_form(page: &mut Page) {
    page.add("textbox", "City");
    page.on("Go", |page, _| page.show("Saved"));
}

#[test]
fn several_steps_are_one_call_with_a_line_for_each() {
    let (replies, world) =
        session(&["observe", "act: type \"Oslo\" into City\nclick Go\nexpect text \"Saved\""], with_form);
    let Reply { status, text, data, .. } = &replies[1];
    assert_eq!((*status, world.page.borrow().commands.len()), (ReplyStatus::Passed, 2), "{text}");
    assert!(text.starts_with("1. passed: type") && text.contains("\n3. passed: expect text"), "{text}");
    assert_eq!((data["steps"].as_array().unwrap().len(), &data["outcome"]), (3, &json!("changed")));
}

#[test]
fn several_steps_fail_if_any_is_left_undone() {
    let (replies, world) = session(&["observe", "act: click Go\nclick Missing\nclick Go"], with_form);
    assert_eq!((replies[1].status, world.page.borrow().commands.len()), (ReplyStatus::Failed, 1));
    assert_eq!(replies[1].data["dropped"]["steps"], json!(["click \"Missing\"", "click \"Go\""]));
    assert_eq!(replies[1].data["passed"], false);
}

#[test]
fn no_step_is_taken_if_one_of_several_is_wrong() {
    let (replies, world) =
        session(&["act: click Go\nclik \"Go\"", "act: click Go\ntype {{city}} into City"], with_form);
    assert!(replies.iter().all(|reply| reply.status == ReplyStatus::BadCall && reply.text.starts_with("step 2: ")));
    assert!(world.page.borrow().commands.is_empty());
}
