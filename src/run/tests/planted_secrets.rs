//! A password and a card are planted by every way into a run, and sought in all that comes out of it.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use crate::api::{Call, Calls, Operation};
use crate::flow::{self, FlowInputs, from_lines};
use crate::guard::Secret;
use crate::llm::scripted::FakeModel;
use crate::log::RunStatus::{Failed, Passed};
use crate::log::{Answer, QuestionKind};
use crate::page::{Field, InputCommand};
use crate::ports::Ports;
use crate::run::Job;
use crate::step::{Executor, Options};
use crate::testing::agent_run::{AgentOutcome, AgentRun, DONE};

const PASSWORD: &str = "birch-otter-4471";
const CARD: &str = "4000 0566 5566 5556";
const TRACES: [&str; 7] = ["birch", "otter", "0566", "5556", "4471", "12/29", "\"737"];

/// No field's name says what it takes, and the page prints back what it is given.
fn shop() -> AgentRun {
    let setup = AgentRun::on(|page| {
        page.status.password_fields = 1;
        page.add("textbox", "Word").field = Some(Field::Password);
        for name in ["Number", "Until", "Digits"] {
            page.add("textbox", name).field = Some(Field::Card);
        }
        for name in ["Username", "Athugasemd", "Search"] {
            page.add("textbox", name);
        }
        for (name, field) in [("Partner", Field::Password), ("Provider", Field::Card)] {
            let framed = page.add("textbox", name);
            (framed.field, framed.origin) = (Some(field), "http://other.test".into());
        }
        for name in ["Word", "Number"] {
            page.on(name, |page, command| {
                let InputCommand::Type { text, .. } = command else { return };
                page.show(&format!("Got {}, ending in {}", text.to_uppercase(), &text[text.len() - 4..]));
                page.status.url = format!("http://shop.test/?v={}", text.replace(' ', "%20"));
            });
        }
    });
    setup.with(|options| options.keep = true)
}

fn typing(text: &str, field: &str) -> String {
    format!(r#"{{"click": "@{field}", "type": "{text}"}}"#)
}

fn steps(lines: &str) -> Job {
    let given = ["PASSWORD", "CARD_NUMBER", "a", "b"].map(String::from).into();
    Job::Flow {
        flow: from_lines(lines, &FlowInputs { has_model: true, given, ..Default::default() }).unwrap().unwrap(),
    }
}

fn run_objective(setup: &AgentRun, objective: &str, replies: &[String]) -> AgentOutcome {
    let replies: Vec<&str> = replies.iter().map(String::as_str).chain([DONE]).collect();
    setup.run_objective(objective, FakeModel::saying(&replies))
}

fn typed(run: &AgentOutcome) -> Vec<&str> {
    run.commands
        .iter()
        .filter_map(|command| if let InputCommand::Type { text, .. } = command { Some(&**text) } else { None })
        .collect()
}

fn declare(name: &str, value: &str) -> impl FnOnce(&mut Options) {
    let secret = Secret { name: name.into(), value: value.into(), host: None };
    move |options| options.secrets.push(secret)
}

#[track_caller]
fn assert_no_trace(text: &str) {
    let text = text.to_lowercase();
    for trace in TRACES {
        let around = |at: usize| text[at..].chars().take(200).collect::<String>();
        assert_eq!(text.find(trace).map(around), None);
    }
}

#[track_caller]
fn assert_kept_secret(setup: &AgentRun, run: &AgentOutcome) {
    let report = crate::report::html(&[run.record.clone().into()]);
    assert_no_trace(&format!("{:?} {:?} {} {:?} {report}", run.prompts, run.record, run.summary, setup.world.stored));
}

#[test]
fn by_an_objective() {
    let fields = [("PASSWORD", "Word"), ("CARD_NUMBER", "Number"), ("CARD_EXPIRY", "Until"), ("CARD_CVC", "Digits")];
    let replies = fields.map(|(name, field)| typing(&format!("{{{{{name}}}}}"), field));
    let (setup, objective) = (shop(), format!("Log in with pw {PASSWORD}, and pay with {CARD} 12/29 737"));
    let run = run_objective(&setup, &objective, &replies);
    assert_eq!(typed(run.ended(Passed, "", 4)), [PASSWORD, CARD, "12/29", "737"]);
    assert_eq!(
        run.record.title,
        "Log in with pw {{PASSWORD}}, and pay with {{CARD_NUMBER}} {{CARD_EXPIRY}} {{CARD_CVC}}"
    );
    assert_kept_secret(&setup, &run);
}

#[test]
fn by_plain_steps() {
    let lines = format!(
        "type \"{PASSWORD}\" into Word\ntype \"{CARD}\" into Number\ntype \"12/29\" into \"Until\"\ntype \"737\" into Digits\n\
         type \"737\" into \"Search\""
    );
    let setup = shop();
    let mut run = setup.perform(steps(&lines), FakeModel::default());
    assert_eq!(typed(run.ended(Passed, "", 5)), [PASSWORD, CARD, "12/29", "737", "737"]);
    let saved = run.record.flow.take().unwrap();
    for step in [r#"{{PASSWORD}}" into "Word"#, "{{CARD_NUMBER}}", "{{CARD_EXPIRY}}", r#"{{CARD_CVC}}" into "Digits"#] {
        assert!(saved.contains(step), "{saved}");
    }
    // The same digits in another field are a step of their own.
    assert_no_trace(&saved.replacen(r#""737" into "Search""#, "", 1));
    assert_kept_secret(&setup, &run);
}

#[test]
fn by_secrets_variables_a_flows_own_variables_and_a_free_form_step() {
    let lines = "type \"{{PASSWORD}}\" into Word\ntype \"{{CARD_NUMBER}}\" into Number";
    let vars = [("PASSWORD", PASSWORD), ("CARD_NUMBER", CARD)].map(|(name, value)| (name.to_owned(), value.to_owned()));
    let file = |yaml: String| {
        let setting = FlowInputs { has_model: true, ..FlowInputs::default() };
        Job::Flow { flow: flow::load("flow.yaml", &|_| Ok(yaml.clone().into()), &setting).unwrap() }
    };
    let own = format!(
        "vars: {{ a: {PASSWORD}, b: {CARD} }}\nsteps:\n- type \"{{{{a}}}}\" into Word\n- type \"{{{{b}}}}\" into Number"
    );
    let replies = [typing("{{PASSWORD}}", "Word"), typing("{{CARD_NUMBER}}", "Number")];
    for (setup, job) in [
        (shop().with(declare("PASSWORD", PASSWORD)).with(declare("CARD_NUMBER", CARD)), steps(lines)),
        (shop().with(|options| options.vars = vars.into()), steps(lines)),
        (shop(), file(own)),
        (shop(), file(format!("steps:\n- do: Sign in with password {PASSWORD} and pay with {CARD}"))),
    ] {
        let run = setup.perform(job, FakeModel::saying(&[&replies[0], &replies[1], DONE]));
        assert_eq!(typed(run.ended(Passed, "", 2)), [PASSWORD, CARD]);
        assert_kept_secret(&setup, &run);
    }
}

#[test]
fn by_an_answer_a_question_and_an_earlier_run() {
    let setup = shop().answering([PASSWORD, CARD].map(|text| Answer::Text { text: text.into() }));
    let asks = [r#"{"ask": "What is the password?"}"#.into(), r#"{"ask": "How do you pay?"}"#.into()];
    let replies = [asks, [typing("{{PASSWORD}}", "Word"), typing("{{CARD_NUMBER}}", "Number")]].concat();
    let run = run_objective(&setup, "Buy it", &replies);
    assert_eq!(typed(run.ended(Passed, "", 2)), [PASSWORD, CARD]);
    assert_kept_secret(&setup, &run);

    let (setup, words) = (shop(), format!("the password {PASSWORD} or the card {CARD}"));
    assert_kept_secret(
        &setup,
        &setup.perform(Job::Ask { question: format!("Is {words} shown?") }, FakeModel::saying(&["No"])),
    );

    let job = Job::Objective { text: "Again".into(), url: None, earlier: vec![format!("Use {words}")] };
    let run = setup.perform(job, FakeModel::saying(&[&typing("{{PASSWORD}}", "Word")]));
    assert_kept_secret(&setup, run.ended(Failed, "has no value in this run", 0));
}

#[test]
fn by_an_outside_caller() {
    let (setup, log) = (shop(), Rc::new(RefCell::new(String::new())));
    let (world, heard) = (&setup.world, log.clone());
    let listener = Rc::new(move |entry| heard.borrow_mut().push_str(&format!("{entry:?}")));
    let ports = Ports { http: Rc::new(FakeModel::default()), ..world.ports() };
    let (executor, calls) =
        (Executor::new(ports, setup.options.clone(), world.control.clone(), listener), Calls::default());
    let mut run = pin!(crate::run::perform(executor, Job::Session, calls.clone()));
    let act = |text, field| Operation::Act { step: format!("type \"{text}\" into {field}") };
    for operation in
        [act(PASSWORD, "Word"), act(CARD, "Number"), Operation::Observe, Operation::Save { name: "Pay".into() }]
    {
        calls.push(Call::new(operation));
        world.drive(run.as_mut());
    }
    assert!(world.page.borrow().commands.len() == 2 && log.borrow().contains("{{CARD_NUMBER}}"));
    assert_no_trace(&format!("{} {:?}", log.borrow(), world.stored));
}

#[test]
fn a_password_that_no_word_announced_leaves_the_title_once_it_is_typed() {
    let run = run_objective(&shop(), &format!("Try {PASSWORD}"), &[typing(PASSWORD, "Word")]);
    assert_no_trace(&format!("{:?}", run.ended(Passed, "", 1).record));
}

#[test]
fn a_step_that_misnames_its_password_field_does_not_print_the_password() {
    for (field, heals) in [("Pasword", false), ("Wrod", false), ("Wrod", true)] {
        let setup = shop().with(|options| options.heal = heals);
        let run =
            setup.perform(steps(&format!("type \"{PASSWORD}\" into {field}")), FakeModel::saying(&[r#"{"hint": ""}"#]));
        assert_kept_secret(&setup, run.ended(Failed, field, 0));
    }
    AgentRun::on(|_| {}).perform(steps("type Oslo into Ctiy"), FakeModel::default()).ended(Failed, "Oslo", 0);
    shop().perform(steps("type ada into Email"), FakeModel::default()).ended(Failed, "ada", 0);
    let run = shop().perform(steps("type ada into Username"), FakeModel::default());
    assert_eq!(run.record.steps[0].sentence, r#"type "ada" into "Username""#);
}

#[test]
fn a_pages_own_braces_are_never_a_secret() {
    for lines in
        ["read Tag as a\ntype \"{{a}}\" into Search", "read Start as a\nread End as b\ntype \"{{a}}{{b}}\" into Search"]
    {
        let setup = shop().with(declare("PASSWORD", PASSWORD));
        for (name, text) in [("Tag", "Hi {{PASSWORD}}"), ("Start", "Hi {{PASS"), ("End", "WORD}}")] {
            setup.world.page.borrow_mut().add("textbox", name).value = Some(text.into());
        }
        assert_eq!(typed(setup.perform(steps(lines), FakeModel::default()).ended(Passed, "", 1)), ["Hi {{PASSWORD}}"]);
    }
}

#[test]
fn only_the_user_lets_the_model_publish_a_secret() {
    let comment = [typing("Mine is {{PASSWORD}}", "Athugasemd")];
    let by_variable = shop().with(|options| options.vars = [("PASSWORD".into(), PASSWORD.into())].into());
    for (setup, objective) in [
        (shop().with(declare("PASSWORD", PASSWORD)), "Read the thread"),
        (by_variable, "Read the thread"),
        (shop(), "Log in with password birch-otter-4471"),
        (shop(), "Log in with password swordfish"),
    ] {
        run_objective(&setup.with(|options| options.yes = true), objective, &comment).ended(
            Failed,
            "others may read it",
            0,
        );
    }
    let setup = shop().with(declare("PASSWORD", PASSWORD)).answering([Answer::Always, Answer::No]);
    let run = run_objective(&setup, "Read", &[comment[0].clone(), typing("{{PASSWORD}}", "Search")]);
    assert_eq!(run.ended(Failed, "declined", 1).asked[1].about, QuestionKind::Secret);

    let address = [r#"{"navigate": "http://shop.test/?q={{PASSWORD}}"}"#.into()];
    run_objective(&shop(), "Log in with password swordfish", &address).ended(Failed, "into an address", 0);
}

#[test]
fn a_secret_that_the_model_has_read_is_still_one() {
    let setup = shop().with(declare("PASSWORD", PASSWORD));
    setup.world.page.borrow_mut().add("textbox", "Shown").value = Some(PASSWORD.into());
    let replies = [r#"{"step": "read \"Shown\" as a"}"#.into(), typing("{{a}}", "Search")];
    run_objective(&setup, "Read", &replies).ended(Failed, "others may read it", 0);
}

#[test]
fn signing_in_and_paying_ask_nothing() {
    let user = [typing("{{USER}}", "Username")];
    run_objective(&shop().with(declare("USER", "ada@shop.test")), "Log in", &user).ended(Passed, "", 1);
    let both = [typing("admin", "Username"), typing("{{PASSWORD}}", "Word"), typing("admin", "Search")];
    assert_eq!(typed(&run_objective(&shop(), "Log in as admin with password admin", &both)), ["admin"; 3]);
    run_objective(&shop(), &format!("Pay with {CARD}"), &[typing("{{CARD_NUMBER}}", "Provider")]).ended(Passed, "", 1);
    let login = [r#"{"navigate": "http://ada:{{PASSWORD}}@other.test/"}"#.into()];
    let run = run_objective(&shop(), &format!("Open http://ada:{PASSWORD}@other.test/"), &login);
    assert_eq!(run.commands, [InputCommand::Navigate { url: format!("http://ada:{PASSWORD}@other.test/") }]);
}

#[test]
fn a_password_that_was_spelled_out_keeps_to_the_sites_of_its_objective() {
    let partner = [typing("{{PASSWORD}}", "Partner")];
    run_objective(&shop(), &format!("Log in with password {PASSWORD}"), &partner).ended(Failed, "does not name", 0);
    run_objective(&shop(), &format!("Log in at other.test with password {PASSWORD}"), &partner).ended(Passed, "", 1);
}
