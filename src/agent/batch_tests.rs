use serde_json::json;

use crate::log::RunStatus::{Failed, Passed};
use crate::log::{Answer, StepStatus};
use crate::page::{Element, InputCommand, NativeDialog};
use crate::testing::agent_run::{AgentOutcome, AgentRun, DONE};
use crate::testing::fake::Page;

const FILL: [&str; 3] = ["type \"Ada\" into [@Name]", "type \"Oslo\" into [@City]", "click [@Save]"];

fn form(change: impl FnOnce(&mut Page)) -> AgentRun {
    AgentRun::on(|page| {
        page.add("textbox", "Name");
        page.add("textbox", "City");
        page.add("button", "Save");
        page.on("Save", |page, _| page.show("Saved"));
        change(page);
    })
}

/// The model gives these steps in one reply, and then gives up.
fn once(setup: &AgentRun, steps: &[&str]) -> AgentOutcome {
    setup.replying(&[&json!({ "steps": steps }).to_string(), r#"{"give_up": "Enough"}"#])
}

fn clicked(run: &AgentOutcome) -> Vec<&str> {
    let clicks = run.commands.iter().filter_map(|command| match command {
        InputCommand::Click { spot, .. } => spot.element.as_deref(),
        _ => None,
    });
    clicks.collect()
}

#[test]
fn a_form_is_one_call_and_each_of_its_steps_has_its_own_receipt() {
    let run = form(|_| {}).replying(&[&json!({ "steps": FILL }).to_string(), DONE]);
    assert_eq!(run.ended(Passed, "All done", 3).prompts.len(), 3);
    let steps = run.record.steps.iter().filter(|step| step.receipt.is_some());
    let sentences =
        ["type \"Ada\" into textbox \"Name\"", "type \"Oslo\" into textbox \"City\"", "click button \"Save\""];
    assert_eq!(steps.map(|step| &*step.sentence).collect::<Vec<_>>(), sentences);
}

#[test]
fn the_rest_is_dropped_after_a_failure_and_the_model_is_told() {
    let setup = form(|page| page.on("City", |page, _| page.element("City").value = Some(String::new())));
    let run = once(&setup, &FILL);
    assert!(run.ended(Failed, "Enough", 2).prompts[1].contains("Then not done, as a step failed: click ["));
}

#[test]
fn a_hint_is_found_again_after_a_redraw() {
    let setup = form(|page| {
        page.on("Name", |page, _| page.element("Save").id = "redrawn".into());
        page.on("redrawn", |page, _| page.show("Saved"));
    });
    assert_eq!(clicked(&once(&setup, &FILL)), ["redrawn"]);
}

#[test]
fn a_hint_is_not_given_to_the_same_name_in_another_row() {
    let setup = form(|page| {
        page.element("Save").surroundings = vec!["Ann".into()];
        page.on("Name", |page, _| {
            let save = page.element("Save");
            (save.id, save.surroundings) = ("other".into(), vec!["Bob".into()]);
        });
    });
    let run = once(&setup, &FILL);
    assert!(run.ended(Failed, "Enough", 2).prompts[1].contains("is stale"));
    assert!(run.record.steps.iter().take(2).all(|step| step.status == StepStatus::Passed));
}

#[test]
fn a_dialog_that_the_model_has_not_seen_is_not_answered() {
    let native = form(|page| {
        let dialog = NativeDialog { kind: "confirm".into(), message: "Go on?".into(), ..NativeDialog::default() };
        page.on("Next", move |page, _| page.status.dialog = Some(dialog.clone()));
    });
    assert!(once(&native, &["click Next", "accept dialog"]).ended(Failed, "", 1).prompts[1].contains("came up"));

    let drawn = form(|page| {
        page.on("Next", |page, _| {
            page.elements.push(Element { id: "box".into(), role: "dialog".into(), ..Element::default() });
            page.add("button", "OK").ancestors = vec!["box".into()];
        });
    });
    assert_eq!(clicked(&once(&drawn, &["click Next", "click OK"])), ["Next"]);
    assert_eq!(clicked(&once(&drawn, &["click Save", "click OK"])), ["Save", "OK"]);
}

#[test]
fn a_page_is_acted_on_only_once_the_model_has_seen_it() {
    let setup = form(|_| {});
    let there_and_save = json!({ "steps": ["go to \"/new\"", "click Save"] }).to_string();
    let back = json!({ "steps": ["go to \"/?page=2\"", "click Save"] }).to_string();
    let run = setup.replying(&[&there_and_save, &back, DONE]);
    assert!(run.prompts[1].contains("a new page opened"));
    assert_eq!(clicked(run.ended(Passed, "", 3)), ["Save"]);
}

#[test]
fn a_point_counts_only_in_the_first_step() {
    assert!(
        once(&form(|_| {}), &["click Next", "click at 20,20"]).ended(Failed, "", 1).prompts[1]
            .contains("screenshot: click")
    );
}

#[test]
fn a_risky_reply_asks_about_its_button_and_not_about_its_fields() {
    let setup = form(|_| {}).answering([Answer::No]);
    let run = setup.replying(&[&json!({ "steps": FILL, "risky": true }).to_string(), r#"{"give_up": "Enough"}"#]);
    assert!(matches!(&run.ended(Failed, "", 2).asked[..], [question] if question.text.contains("\"Save\"")));
}

#[test]
fn the_budget_of_steps_holds_within_a_reply() {
    let setup = form(|_| {}).with(|options| options.budget.steps = 2);
    setup.replying(&[&json!({ "steps": FILL }).to_string()]).ended(Failed, "budget of 2 steps", 2);
}

#[test]
fn the_model_is_shown_every_step_and_reading_of_its_last_reply() {
    let setup = form(|page| page.add("cell", "Total").text = "54 NOK".into());
    let steps = [&["read \"Total\" as total"][..], &["click Next"; 9]].concat();
    let told = &once(&setup, &steps).prompts[1];
    assert!(
        told.contains("1. read") && told.contains("Step 1 read:\n\"54 NOK\"") && told.contains("10. click"),
        "{told}"
    );
}
