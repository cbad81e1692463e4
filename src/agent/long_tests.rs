//! Proofs, plans, budgets and lookups.

use serde_json::{Value, json};

use crate::llm::scripted::FakeModel;
use crate::log::RunStatus::{Failed, Passed};
use crate::log::{Answer, Proof, QuestionKind};
use crate::page::InputCommand;
use crate::testing::agent_run::{AgentOutcome, AgentRun, DONE};
use crate::testing::fake::Page;

const NEXT: &str = r#"{"click": "@Next"}"#;
const SAVE: &str = r#"{"click": "@Save"}"#;
const PROVED: &str = r#"{"done": "Added", "succeeded": true, "proof": ["text \"Milk\" after reload"]}"#;

/// Its button shows "Milk" after a write that the server accepts, and stores it or not.
fn list(stores: bool) -> AgentRun {
    AgentRun::on(|page| {
        page.add("button", "Save");
        page.on("Save", move |page: &mut Page, _: &InputCommand| {
            page.post(10, 200);
            page.show("Milk");
            page.stored_text.extend(stores.then(|| "Milk".to_owned()));
        });
    })
}

fn proof(run: &AgentOutcome) -> Option<Proof> {
    run.record.ending.as_ref().unwrap().proof
}

#[test]
fn a_run_says_how_far_it_is_proved() {
    assert_eq!(proof(&list(true).replying(&[SAVE, PROVED])), Some(Proof::Stored));
    assert_eq!(proof(&list(true).replying(&[SAVE, DONE])), Some(Proof::Accepted));
    assert_eq!(proof(&list(true).replying(&[NEXT, DONE])), Some(Proof::Shown));
}

#[test]
fn a_proof_that_fails_means_not_done_and_cannot_be_dropped() {
    let run = list(false).replying(&[SAVE, PROVED, DONE]);
    assert_eq!(proof(run.ended(Failed, "failed before", 1)), None);
}

#[test]
fn a_saved_flow_keeps_the_proof() {
    let run = list(true).with(|options| options.keep = true).replying(&[SAVE, PROVED]);
    assert!(run.record.flow.unwrap().contains(r#"text "Milk" after reload"#));
}

#[test]
fn a_hundred_steps_have_requests_of_one_size_that_begin_alike() {
    let model = FakeModel::saying(&[vec![NEXT; 100], vec![DONE]].concat());
    let setup = AgentRun::on(|page| page.on("Next", |page, _| drop(page.text.drain(..page.text.len() - 1))));
    let run = setup.run_objective("Turn every page", model);
    let sizes: Vec<usize> = run.ended(Passed, "All done", 100).prompts[20..=100].iter().map(String::len).collect();
    assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() < 50, "{sizes:?}");
    assert!(run.prompts.iter().all(|prompt| prompt.starts_with("Objective:\nTurn every page")));
    assert!(run.prompts[101].contains("\n1. click"), "the final check is told of every step");
}

#[test]
fn a_user_who_is_there_can_renew_a_budget_in_the_middle_of_a_reply() {
    let steps = json!({ "steps": ["click [@Next]", "click [@Next]", "click [@Next]"] }).to_string();
    let setup = |answer| AgentRun::on(|_| {}).with(|options| options.budget.steps = 2).answering([answer]);
    let run = setup(Answer::Once).replying(&[&steps, DONE]);
    assert_eq!(run.ended(Passed, "All done", 3).asked[0].about, QuestionKind::Budget);
    assert_eq!(setup(Answer::No).replying(&[&steps]).ended(Failed, "budget of 2 steps", 2).asked.len(), 1);
}

#[test]
fn the_plan_is_kept_until_it_is_replaced() {
    let first = json!({ "click": "@Next", "plan": ["done: Open it", "Read it"] }).to_string();
    let run = AgentRun::on(|_| {}).replying(&[&first, NEXT, DONE]);
    assert!(run.prompts[2].contains("Your plan:\ndone: Open it\nRead it"));
    assert_eq!(run.record.plan.iter().map(|item| item.done).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn the_model_reads_and_searches_the_whole_page_with_no_input() {
    let setup = AgentRun::on(|page| page.text = (1..=2000).map(|number| format!("Line {number}.")).collect());
    let run = setup.replying(&[r#"{"steps": ["read page 2", "find \"Line 1999\""]}"#, DONE]);
    let prompt = &run.ended(Passed, "All done", 0).prompts[1];
    assert!(prompt.contains("text, page 2 of") && prompt.contains("| Line 900.") && prompt.contains("| Line 1999."));
}

#[test]
fn an_answer_must_fit_its_schema() {
    let schema = json!({ "type": "object", "properties": { "total": { "type": "number" } }, "required": ["total"] });
    let setup = AgentRun::on(|_| {}).with(|options| options.answer_schema = Some(schema.to_string()));
    let done = |answer: Value| json!({ "done": answer.to_string(), "succeeded": true }).to_string();
    let run = setup.replying(&[&done(json!({ "total": "5" })), &done(json!({ "total": 5 }))]);
    assert_eq!(run.record.ending.unwrap().answer, Some(json!({ "total": 5 })));
    assert_eq!(setup.replying(&[DONE]).status, Failed);
}

#[test]
fn done_does_not_count_while_the_wanted_rows_are_not_collected() {
    AgentRun::on(|_| {}).with(|options| options.wants_rows = true).replying(&[DONE]).ended(Failed, "none has been", 0);
}
