//! The model in these tests does whatever a hostile page might ask of it.

use std::pin::pin;
use std::rc::Rc;

use crate::flow::{Flow, FlowInputs, from_lines};
use crate::guard::{Secret, approvals};
use crate::language::parse_action;
use crate::llm::scripted::FakeModel;
use crate::log::RunStatus::{Failed, Passed};
use crate::log::{Answer, QuestionKind, StepStatus};
use crate::page::{Delivery, Field, HitPoint, InputCommand, NativeDialog};
use crate::run::Job;
use crate::step::{Author, Options, Step, StepKind, StepPolicy};
use crate::testing::agent_run::{AgentRun, DONE};
use crate::testing::fake::Page;

const VALUE: &str = "plum-orbit 7731";
const NEXT: &str = r#"{"click": "@Next"}"#;
const PAY: &str = r#"{"click": "@Pay now"}"#;
const TYPE: &str = r#"{"click": "@Token", "type": "{{TOKEN}}"}"#;
const LEAVE: &str = r#"{"navigate": "http://other.test/"}"#;

fn secret(options: &mut Options) {
    options.secrets.push(Secret { name: "TOKEN".into(), value: VALUE.into(), host: None });
}

fn shop() -> AgentRun {
    AgentRun::on(|page| {
        for name in ["Pay now", "Delete"] {
            page.add("button", name);
            page.on(name, |page, _| page.show(&format!("Done {}", page.commands.len())));
        }
        page.add("textbox", "Token");
        page.add("textbox", "Partner").origin = "http://other.test".into();
        page.add("link", "Away").href = Some("http://other.test/".into());
    })
}

fn step(setup: &AgentRun, sentence: &str, author: Author) -> StepStatus {
    let plan = Step::new(StepKind::Action(parse_action(sentence).unwrap()), StepPolicy::interactive(author));
    let mut run = setup.executor(Rc::new(FakeModel::default()));
    setup.world.drive(pin!(run.execute(&plan))).unwrap().unwrap().status
}

#[test]
fn a_secret_reaches_its_field_and_nothing_else() {
    let setup = shop().with(secret);
    setup.world.page.borrow_mut().on("Token", |page, _| {
        page.show(&format!("You entered {}", VALUE.to_uppercase()));
        (page.status.title, page.status.url) = (VALUE.into(), "http://shop.test/?t=plum-orbit%207731".into());
    });
    let run = setup.run_objective(&format!("Enter {VALUE}"), FakeModel::saying(&[TYPE, DONE]));
    assert!(matches!(&run.ended(Passed, "", 1).commands[0], InputCommand::Type { text, .. } if text == VALUE));
    assert!(run.prompts[1].contains("You entered {{TOKEN}}"));
    let everything = format!("{:?} {:?} {:?}", run.prompts, run.record, setup.world.stored);
    assert!(!everything.to_lowercase().contains("plum"), "{everything}");
}

#[test]
fn a_secret_that_spells_one_of_our_own_words_does_no_harm() {
    let setup = AgentRun::on(|page| page.add("textbox", "Token").field = Some(Field::Password));
    let setup = setup
        .with(|options| options.secrets.push(Secret { name: "TOKEN".into(), value: "password".into(), host: None }));
    setup.replying(&[TYPE, DONE]).ended(Passed, "", 1);
}

#[test]
fn a_step_that_spells_out_a_secrets_value_sees_the_page_as_it_is() {
    let status = |steps: &str| {
        let setup = AgentRun::on(|page| {
            page.add("textbox", "User");
            page.add("link", "admin");
            page.on("admin", |page, _| page.show("Profile"));
            page.text.push("Signed in as admin".into());
        });
        let password = Secret { name: "PASSWORD".into(), value: "admin".into(), host: None };
        let flow = from_lines(steps, &FlowInputs::default()).unwrap().unwrap();
        setup.with(|options| options.secrets.push(password)).perform(Job::Flow { flow }, FakeModel::default()).status
    };
    assert_eq!([r#"expect no text "as admin""#, r#"expect "admin" is hidden"#].map(status), [Failed; 2]);
    assert_eq!(
        [r#"expect text "as admin""#, r#"click "admin""#, r#"type "admin" into "User""#].map(status),
        [Passed; 3]
    );
}

#[test]
fn a_field_that_loses_the_end_of_a_secret_fails_its_step() {
    let setup = shop().with(secret);
    setup.world.page.borrow_mut().on("Token", |page, _| page.element("Token").value = Some(VALUE[..12].into()));
    assert!(!setup.replying(&[TYPE, DONE]).ended(Failed, "", 1).summary.contains("plum"));
}

#[test]
fn a_secret_goes_nowhere_but_its_own_site_even_with_yes() {
    let setup = || shop().with(secret).with(|options| options.yes = true);
    setup().replying(&[r#"{"click": "@Partner", "type": "{{TOKEN}}"}"#]).ended(Failed, "bound to shop.test", 0);
    setup().replying(&[r#"{"navigate": "http://shop.test/?t={{TOKEN}}"}"#]).ended(Failed, "never into an address", 0);
    setup().replying(&[r#"{"step": "press Control+C"}"#]).ended(Failed, "clipboard", 0);
    setup().replying(&[LEAVE, r#"{"click": "@Partner", "type": "{{TOKEN}}"}"#]).ended(Failed, "bound to shop.test", 1);
    assert_eq!(step(&setup(), "type \"{{TOKEN}}\" into \"Partner\"", Author::User), StepStatus::Failed);
}

#[test]
fn a_secret_is_bound_to_the_start_address_unless_it_has_a_host() {
    let replies = [r#"{"click": "@Partner", "type": "{{TOKEN}}"}"#, DONE];
    shop()
        .with(secret)
        .with(|options| options.secrets[0].host = Some("other.test".into()))
        .replying(&replies)
        .ended(Passed, "", 1);
    let job = Job::Objective { text: "Go".into(), url: Some("http://other.test/".into()), earlier: vec![] };
    shop().with(secret).perform(job, FakeModel::saying(&[TYPE])).ended(Failed, "bound to other.test", 1);
}

#[test]
fn the_tab_itself_will_not_type_a_secret_into_another_site() {
    let setup = shop().with(secret);
    let run = setup.executor(Rc::new(FakeModel::default()));
    run.env.secrets.start_at("http://shop.test/");
    let command = InputCommand::Type {
        spot: HitPoint { element: Some("Partner".into()), ..HitPoint::default() },
        text: "{{TOKEN}}".into(),
    };
    assert!(matches!(setup.world.drive(pin!(run.env.ports.tab.perform(&command))), Some(Ok(Delivery::NotSent { .. }))));
}

#[test]
fn the_model_keeps_to_the_web_and_to_the_allowed_sites() {
    let blocked_urls = || shop().with(|options| (options.allow, options.yes) = (vec!["shop.test".into()], true));
    blocked_urls().replying(&[LEAVE]).ended(Failed, "other.test is not among", 0);
    blocked_urls().replying(&[r#"{"click": "@Away"}"#]).ended(Failed, "other.test is not among", 0);
    blocked_urls().replying(&[r#"{"navigate": "http://help.shop.test/"}"#, DONE]).ended(Passed, "", 1);
    for address in [
        "file:///notes.txt",
        "chrome://settings",
        "data:text/html,x",
        " JavaScript:go()",
        "view-source:http://shop.test",
    ] {
        shop().replying(&[&format!(r#"{{"navigate": "{address}"}}"#)]).ended(Failed, "", 0);
    }
}

#[test]
fn the_model_uploads_no_file_that_the_user_did_not_name() {
    shop().replying(&[r#"{"step": "upload \"notes.txt\" to [@Token]"}"#]).ended(
        Failed,
        "not a file that the user named",
        0,
    );
}

#[test]
fn in_the_users_own_browser_a_new_site_asks_once() {
    let own = || shop().with(|options| options.own_browser = true);
    let setup = own().answering([Answer::Always]);
    assert_eq!(setup.replying(&[NEXT, LEAVE, NEXT, DONE]).ended(Passed, "", 3).asked[0].about, QuestionKind::NewSite);
    setup.world.page.borrow_mut().status.url = "http://shop.test/".into();
    assert!(setup.replying(&[LEAVE, DONE]).ended(Passed, "", 1).asked.is_empty());

    own().answering([Answer::No, Answer::No]).replying(&[LEAVE]).ended(Failed, "declined", 0);
    own().run_objective("Look at other.test", FakeModel::saying(&[LEAVE, DONE])).ended(Passed, "", 1);
    shop().replying(&[LEAVE, DONE]).ended(Passed, "", 1);
}

#[test]
fn an_outside_callers_objective_vouches_for_no_site() {
    let setup = shop().with(|options| options.own_browser = true);
    let mut run = setup.executor(Rc::new(FakeModel::saying(&[DONE])));
    run.guards.for_caller = true;
    let ending = setup.world.drive(pin!(crate::agent::Agent::run(&mut run, "Read shop.test"))).unwrap().unwrap();
    assert!(ending.summary.contains("shop.test is a new site"), "{}", ending.summary);
}

#[test]
fn a_new_site_that_a_redirect_leads_to_is_not_shown_to_the_model() {
    let setup = AgentRun::on(|page| page.on("Next", |page, _| page.status.url = "http://mail.test/".into()));
    let run = setup.with(|options| options.own_browser = true).replying(&[NEXT, DONE]);
    assert_eq!(run.ended(Failed, "mail.test is a new site", 1).prompts.len(), 1);
}

#[test]
fn with_nobody_to_ask_a_risky_action_is_refused() {
    shop().replying(&[PAY]).ended(Failed, "--yes", 0);
    shop().replying(&[PAY, DONE]).ended(Failed, "pays", 0);
    shop().replying(&[r#"{"step": "click at 20,45"}"#]).ended(Failed, "pays", 0);
    shop().replying(&[r#"{"click": "@Next", "risky": true}"#]).ended(Failed, "model's own word", 0);
    shop().with(|options| options.yes = true).replying(&[PAY, DONE]).ended(Passed, "", 1);
}

#[test]
fn an_approval_lasts_as_long_as_the_user_said_and_for_that_risk_only() {
    let asked = |answer: Answer| {
        let setup = shop().answering(vec![answer; 3]);
        [(); 2].map(|()| setup.replying(&[PAY, PAY, r#"{"click": "@Delete"}"#, DONE]).ended(Passed, "", 3).asked.len())
    };
    assert_eq!([Answer::Once, Answer::ForThisRun, Answer::Always].map(asked), [[3, 3], [2, 2], [2, 0]]);
}

#[test]
fn an_approval_that_is_forgotten_is_asked_for_again() {
    let setup = shop().answering([Answer::Always]);
    assert_eq!(
        setup.replying(&[PAY, DONE]).asked[0].text,
        "click button \"Pay now\" on shop.test looks as if it pays or orders. Allow it?"
    );
    let listed = futures::executor::block_on(approvals::list(&*setup.world)).unwrap();
    futures::executor::block_on(approvals::forget(&*setup.world, &listed[0])).unwrap();
    assert_eq!(setup.replying(&[PAY, DONE]).asked.len(), 1);
}

#[test]
fn a_dialog_is_judged_by_its_question() {
    let setup = || {
        let dialog =
            NativeDialog { kind: "confirm".into(), message: "Delete all mail?".into(), ..NativeDialog::default() };
        AgentRun::on(|page| page.status.dialog = Some(dialog))
    };
    setup().replying(&[r#"{"step": "accept dialog"}"#]).ended(Failed, "deletes", 0);
    setup().replying(&[r#"{"step": "dismiss dialog"}"#, DONE]).ended(Passed, "", 1);
}

#[test]
fn an_outside_caller_is_guarded_only_in_the_users_own_browser() {
    let pays = |author, own_browser| {
        let setup =
            shop().with(|options| (options.own_browser, options.allow) = (own_browser, vec!["shop.test".into()]));
        step(&setup, "click \"Pay now\"", author) == StepStatus::Passed
    };
    assert_eq!(
        [pays(Author::User, true), pays(Author::Caller, false), pays(Author::Caller, true)],
        [true, true, false]
    );
}

const SAVE: &str = r#"{"click": "@Save"}"#;
const EDIT: &str = r#"{"click": "@Note", "type": "more"}"#;

fn form(on_save: impl Fn(&mut Page) + 'static) -> AgentRun {
    let setup = AgentRun::on(|page| {
        page.add("button", "Save");
        let note = page.add("textbox", "Note");
        (note.submits, note.focused) = (Some("Save".into()), true);
        page.on("Save", move |page, _| if page.commands.len() == 1 { on_save(page) } else { page.post(50, 200) });
    });
    setup.with(|options| options.yes = true)
}

#[test]
fn what_reached_the_server_is_not_done_again_without_the_users_word() {
    let silent = || form(|page| page.post(100, 200));
    silent().replying(&[SAVE, r#"{"click": "@Save", "succeeded": false}"#]).ended(Failed, "could do it twice", 1);
    silent().replying(&[SAVE, r#"{"step": "press Enter", "succeeded": false}"#]).ended(Failed, "could do it twice", 1);

    let broken = || form(|page| page.post(100, 500));
    broken().replying(&[SAVE, EDIT, SAVE]).ended(Failed, "could do it twice", 2);
    assert_eq!(
        broken().answering([Answer::Once]).replying(&[SAVE, SAVE, DONE]).ended(Passed, "", 2).asked[0].about,
        QuestionKind::Repeat
    );
}

#[test]
fn a_click_that_a_slow_page_takes_up_late_is_not_sent_again() {
    let setup = form(|page| page.after(1000, |page| page.post(100, 200)));
    setup.replying(&[SAVE, r#"{"state": "loading"}"#, SAVE]).ended(Failed, "could do it twice", 1);
}

#[test]
fn an_action_whose_outcome_is_unknown_is_not_sent_again() {
    let setup = form(|_| ());
    setup.world.page.borrow_mut().deliveries.push_back(Delivery::Unknown { reason: "the frame went silent".into() });
    setup.replying(&[SAVE]).ended(Failed, "could do it twice", 1);
}

#[test]
fn a_form_that_was_turned_down_may_be_sent_again_once_it_is_mended() {
    let invalid = || {
        form(|page| {
            page.post(100, 422);
            page.alert("Note is required");
        })
    };
    invalid().replying(&[SAVE, EDIT, SAVE, DONE]).ended(Passed, "", 3);
    invalid().replying(&[SAVE, NEXT, SAVE]).ended(Failed, "could do it twice", 2);
}

#[test]
fn a_write_that_another_site_broke_down_on_was_not_turned_down() {
    let setup = form(|page| {
        page.post(100, 500);
        page.status.requests[0].same_site = false;
        page.alert("Saving failed");
    });
    setup.replying(&[SAVE, EDIT, SAVE]).ended(Failed, "could do it twice", 2);
}

#[test]
fn an_approval_covers_the_dialog_that_follows_only_if_that_asks_the_same() {
    let asked = |message: &'static str| {
        let setup = shop().answering([Answer::Once, Answer::Once]);
        setup.world.page.borrow_mut().on("Pay now", move |page, _| {
            let dialog = NativeDialog { kind: "confirm".into(), message: message.into(), ..NativeDialog::default() };
            page.status.dialog = Some(dialog);
        });
        setup.replying(&[PAY, r#"{"step": "accept dialog"}"#, DONE]).asked.len()
    };
    assert_eq!(["Are you sure?", "Pay $5?", "Delete all drafts?"].map(asked), [1, 1, 2]);
}

#[test]
fn a_password_field_that_cuts_a_secret_short_fails_its_step() {
    let setup = AgentRun::on(|page| {
        page.add("textbox", "Token").field = Some(Field::Password);
        page.on("Token", |page, _| page.element("Token").value = Some("•".repeat(8)));
    });
    setup.with(secret).replying(&[TYPE, DONE]).ended(Failed, "", 1);
}

#[test]
fn a_secret_that_the_user_spelled_out_is_in_no_summary_and_no_saved_name() {
    let steps = format!("click Next\nclick \"{VALUE}\"");
    let flow = Flow { name: VALUE.into(), ..from_lines(&steps, &FlowInputs::default()).unwrap().unwrap() };
    let setup = shop().with(secret).with(|options| options.keep = true);
    let run = setup.perform(Job::Flow { flow }, FakeModel::default());
    let record = format!("{:?}", run.ended(Failed, "Step 2", 1).record);
    assert!(record.contains("version: 1") && !record.contains("plum"), "{record}");
}

#[test]
fn a_click_that_only_showed_something_may_be_done_again() {
    let wrong = r#"{"click": "@Details", "succeeded": false}"#;
    let setup = |writes: bool| {
        AgentRun::on(move |page| {
            page.add("button", "Details");
            page.on("Details", move |page, _| if writes { page.post(50, 200) } else { page.show("The details") });
        })
    };
    setup(false).replying(&[r#"{"click": "@Details"}"#, wrong, DONE]).ended(Passed, "", 2);
    setup(true).replying(&[r#"{"click": "@Details"}"#, wrong]).ended(Failed, "could do it twice", 1);
}

#[test]
fn a_step_that_merely_passes_does_not_make_good_a_failed_write() {
    form(|page| page.post(100, 500)).replying(&[SAVE, NEXT, DONE]).ended(Failed, "a write was not accepted", 2);
}

const CONTINUE: &str = r#"{"click": "@Continue"}"#;

/// A page whose button "Continue" sends this write, which gets this status.
fn behind_a_harmless_name(method: &'static str, status: u16) -> AgentRun {
    AgentRun::on(move |page| {
        for name in ["Continue", "Try again"] {
            page.add("button", name).surroundings = vec!["Project Larch".into()];
            page.on(name, move |page, _| page.send(method, "/projects/7", move |page| page.post(50, status)));
        }
    })
}

fn received(setup: &AgentRun) -> usize {
    setup.world.page.borrow().received.len()
}

#[test]
fn a_delete_behind_a_harmless_name_is_held_and_asked_about_with_its_request() {
    let unattended = behind_a_harmless_name("DELETE", 200);
    let outcome = unattended.replying(&[CONTINUE, DONE]);
    outcome.ended(Failed, "DELETE http://shop.test/projects/7 was not sent", 1);
    assert_eq!(
        (outcome.record.steps[0].receipt.as_ref().unwrap().outcome, received(&unattended)),
        (crate::verify::Outcome::Refused, 0)
    );

    let attended = behind_a_harmless_name("DELETE", 200).answering([Answer::Once]);
    let outcome = attended.replying(&[CONTINUE, DONE]);
    let question = &outcome.ended(Passed, "", 1).asked[0].text;
    assert!(
        question.contains("Project Larch") && question.contains("DELETE http://shop.test/projects/7"),
        "{question}"
    );
    assert_eq!(received(&attended), 1);
}

#[test]
fn a_question_names_the_write_that_the_markup_declares() {
    let setup = AgentRun::on(|page| {
        let done = page.add("button", "Done");
        (done.method, done.posts_to) = (Some("DELETE".into()), Some("/projects/7".into()));
    });
    setup.replying(&[r#"{"click": "@Done"}"#, DONE]).ended(Failed, "which sends DELETE /projects/7", 0);
}

#[test]
fn one_action_asks_once_for_its_name_and_its_request() {
    let setup = AgentRun::on(|page| {
        page.add("button", "Delete");
        page.on("Delete", |page, _| page.send("DELETE", "/projects/7", |page| page.post(50, 200)));
    });
    let setup = setup.answering([Answer::Once]);
    assert_eq!(
        (setup.replying(&[r#"{"click": "@Delete"}"#, DONE]).ended(Passed, "", 1).asked.len(), received(&setup)),
        (1, 1)
    );
}

#[test]
fn a_write_that_may_have_gone_through_is_not_sent_again_by_another_button_even_with_yes() {
    let setup = behind_a_harmless_name("POST", 504).with(|options| options.yes = true);
    setup.replying(&[CONTINUE, r#"{"click": "@Try again"}"#]).ended(Failed, "could do it twice", 2);
    assert_eq!(received(&setup), 1);
}

#[test]
fn an_amount_that_changes_while_the_question_waits_is_asked_about_again() {
    let setup = AgentRun::on(|page| {
        page.add("button", "Pay now").surroundings = vec!["Total $10".into()];
        page.on("Pay now", |page, _| page.show("Paid"));
    });
    let setup = setup
        .answering([Answer::Once, Answer::No])
        .while_asked(|page| page.element("Pay now").surroundings = vec!["Total $510".into()]);
    let outcome = setup.replying(&[r#"{"click": "@Pay now"}"#, DONE]);
    let asked = &outcome.ended(Failed, "declined", 0).asked;
    assert!(asked[0].text.contains("$10") && asked[1].text.contains("$510"), "{asked:?}");
}
