//! Tests the settings, and reading what other versions stored.

use super::*;

fn with_stored(values: Value) -> Popup {
    let worker = Worker::default();
    let texts = values.as_object().unwrap().iter().map(|(key, value)| (key.clone(), value.to_string()));
    worker.world.stored.borrow_mut().extend(texts);
    Popup::of(worker)
}

#[test]
fn a_key_stays_with_its_endpoint_and_is_never_sent_to_the_ui() {
    let popup = Popup::on(shop);
    popup.set(json!({ "kind": "provider", "provider": "openai" }));
    popup.set(json!({ "kind": "key", "text": " sk-mine " }));
    popup.press("test_model");
    for (endpoint, key) in [("https://elsewhere.test/v1", None), ("https://api.openai.com/v1/", Some("sk-mine"))] {
        popup.set(json!({ "kind": "endpoint", "text": endpoint }));
        popup.run("click \"Save\"");
        assert_eq!(popup.last_options().model.unwrap().key.as_deref(), key);
        assert_eq!(popup.view("settings")["model"]["hasKey"], key.is_some());
    }
    popup.press("report");
    assert!(!popup.everything_sent().contains("sk-mine"));
    let stored = popup.worker.world.stored.borrow().clone();
    assert_eq!(
        Vec::from_iter(stored.iter().filter(|(_, text)| text.contains("sk-mine")).map(|(key, _)| key)),
        ["settings"]
    );
}

#[test]
fn a_connection_result_is_shown_only_for_the_tested_settings() {
    let popup = Popup::on(shop).with_model(&[]);
    popup.press("test_model");
    assert_eq!(popup.view("settings")["model"]["finding"], json!({ "tone": "good", "text": "It answered." }));
    popup.set(json!({ "kind": "model", "text": "another" }));
    assert_eq!(popup.view("settings")["model"]["finding"], json!(null));
}

#[test]
fn a_secret_needs_a_site_and_its_value_is_never_shown() {
    let popup = Popup::on(shop);
    let add = |host: &str| {
        popup.set(json!({ "kind": "add_secret", "secret": { "name": "{{PIN}}", "value": "hunter2", "host": host } }))
    };
    add("");
    assert_eq!(popup.view("settings")["secrets"], json!([]));
    add("https://Shop.test:8080/login");
    assert_eq!(popup.view("settings")["secrets"], json!([["PIN", "https://shop.test:8080"]]));
    popup.run("type \"{{PIN}}\" into \"Name\"");
    assert_eq!(popup.commands(), 0);
    popup.worker.world.page.borrow_mut().element("Name").origin = "https://shop.test:8080".into();
    popup.run("type \"{{PIN}}\" into \"Name\"");
    assert_eq!(popup.worker.world.page.borrow_mut().element("Name").value.as_deref(), Some("hunter2"));
    assert!(
        !(popup.everything_sent() + &format!("{:?}", ["history/1", "history/2"].map(|run| popup.stored(run).unwrap())))
            .contains("hunter2")
    );
}

#[test]
fn allowed_sites_reach_the_run_and_a_bad_one_changes_nothing() {
    let popup = Popup::on(shop);
    popup.set(json!({ "kind": "allow", "text": "*.shop.test, http://pay.test/x" }));
    popup.set(json!({ "kind": "allow", "text": "shop.test a;b" }));
    assert!(popup.notice().contains("\"a;b\" is not a site"));
    popup.run("click \"Save\"");
    assert_eq!(popup.worker.started.borrow()[0].2.allow, ["shop.test", "pay.test"]);
}

#[test]
fn vision_only_polls_as_set_and_a_number_out_of_range_is_refused() {
    let popup = Popup::on(shop).with_model(&[]);
    popup.set(json!({ "kind": "switch", "name": "visionOnly", "on": true }));
    popup.set(json!({ "kind": "number", "name": "polls", "text": "4" }));
    popup.set(json!({ "kind": "number", "name": "polls", "text": "0" }));
    assert!(popup.notice().contains("from 1 to 100"));
    popup.run("click \"Save\"");
    assert_eq!(popup.last_options().vision_only.unwrap().max_polls, 4);
}

#[test]
fn what_version_1_stored_still_opens() {
    let popup = with_stored(serde_json::from_str(include_str!("../../../tests/samples/panel-store-v1.json")).unwrap());
    assert_eq!(popup.notice(), "");
    assert_eq!(popup.view("settings")["model"]["hasKey"], true);
    assert_eq!(popup.view("composer")["files"], json!(["notes.txt"]));
    assert_eq!(popup.view("library")[0]["name"], "Save a name");
    assert_eq!(popup.view("history")[0]["status"], "passed");
    assert_eq!(popup.last("steps")["steps"][0]["sentence"], "click \"Save\"");
}

#[test]
fn what_a_newer_version_stored_is_not_written_over() {
    let newer = json!({ "version": 2, "data": "who knows" });
    let popup = with_stored(json!({ "settings": newer }));
    assert!(popup.notice().contains("newer version"));
    popup.set(json!({ "kind": "provider", "provider": "ollama" }));
    assert_eq!(popup.stored("settings"), Some(newer.to_string()));
}

#[test]
fn what_is_damaged_is_set_aside() {
    let popup = with_stored(json!({ "settings": 12 }));
    assert!(popup.notice().contains("damaged"));
    assert_eq!(popup.stored("settings.damaged").as_deref(), Some("12"));
}

#[test]
fn a_full_store_is_reported() {
    let popup = Popup::on(shop);
    popup.worker.world.storage_full.set(true);
    popup.set(json!({ "kind": "provider", "provider": "ollama" }));
    assert!(popup.notice().contains("could not be stored"));
}
