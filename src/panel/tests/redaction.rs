//! Tests that a password or card typed in the box reaches no request, file name or stored record.

use super::*;
use crate::page::Field;

const OBJECTIVE: &str = "Log in with password birch-otter-4471 and pay with 4000 0566 5566 5556";

fn checkout(page: &mut Page) {
    page.add("textbox", "Password").field = Some(Field::Password);
    page.add("textbox", "Card number").field = Some(Field::Card);
}

#[test]
fn a_failed_run_leaks_no_password_or_card() {
    let steps =
        "type \"birch-otter-4471\" into \"Password\"\ntype \"4000 0566 5566 5556\" into \"Card number\"\nclick Pay";
    let replies = [
        json!({ "step": "type \"{{PASSWORD}}\" into \"Password\"" }),
        json!({ "step": "type \"{{CARD_NUMBER}}\" into \"Card number\"" }),
        json!({ "give_up": "There is no way to pay." }),
    ];
    for text in [OBJECTIVE, steps] {
        let popup = Popup::on(checkout).with_model(&replies);
        popup.run(text);
        assert_eq!(popup.commands(), 2);
        popup.press("report");
        popup.press("save_flow");
        let world = &popup.worker.world;
        let bodies: Vec<String> = world.requests.borrow().iter().map(|request| request.body.clone()).collect();
        let shown = [popup.last("download"), popup.view("history"), popup.view("library"), popup.view("run")];
        let all = format!("{bodies:?} {:?} {shown:?}", world.stored.borrow());
        assert!(shown[0]["name"].is_string() && popup.stored("flows/1").is_some());
        assert!(!all.contains("otter") && !all.contains("0566"), "{all}");
    }
}

#[test]
fn a_password_or_card_in_an_old_stored_run_reaches_no_model_or_file_name() {
    let old = include_str!("../../../tests/samples/panel-store-v1.json").replace("Save a name", OBJECTIVE);
    let world = World::new(checkout);
    let old: serde_json::Map<String, Value> = serde_json::from_str(&old).unwrap();
    world.stored.borrow_mut().extend(old.into_iter().map(|(key, value)| (key, value.to_string())));
    let popup = Popup::of(Worker { world, ..Worker::default() }).with_model(&[json!({ "give_up": "No." })]);
    assert_eq!(popup.view("run")["status"], "Done");
    popup.press("report");
    popup.run("Do it again");
    let told = format!("{} {}", popup.last("download")["name"], popup.worker.world.requests.borrow()[0].body);
    assert!(told.contains("{{CARD_NUMBER}}") && !told.contains("otter") && !told.contains("0566"), "{told}");
}
