//! Tests that nothing the user entered or made is lost.

use super::*;

impl Popup {
    fn types(&self, change: Value) {
        self.send(json!({ "kind": "typing", "field": { "kind": "setting", "change": change } }));
    }

    fn text(&self, kind: &str, text: &str) {
        self.set(json!({ "kind": kind, "text": text }));
    }

    fn provider(&self, provider: &str) {
        self.set(json!({ "kind": "provider", "provider": provider }));
    }

    fn close(&self) {
        self.panel.on_closed(1);
        self.run_tasks();
        self.look_at("http://shop.test/");
    }

    fn options(&self) -> Options {
        self.run("click \"Save\"");
        self.last_options()
    }

    fn key(&self) -> Option<String> {
        self.options().model.unwrap().key
    }

    fn add_secret(&self, host: &str, value: &str) {
        self.set(json!({ "kind": "add_secret", "secret": { "name": "PIN", "value": value, "host": host } }));
    }

    fn saved(&self) -> String {
        self.press("save_flow");
        self.view("flow_text").as_str().unwrap().into()
    }
}

#[test]
fn a_field_being_edited_survives_closing_and_restarting() {
    let popup = Popup::on(shop);
    popup.provider("openai");
    popup.types(json!({ "kind": "key", "text": "sk-mine" }));
    popup.close();
    popup.types(json!({ "kind": "model", "text": "mine" }));
    popup.close();
    popup.types(json!({ "kind": "allow", "text": "shop.te" }));
    popup.types(json!({ "kind": "allow", "text": "shop.test" }));
    assert_eq!(popup.view("settings")["allow"], json!([]));
    let Options { model, allow, .. } = popup.restarted().options();
    let model = model.unwrap();
    assert_eq!((model.key.as_deref(), model.model.as_deref()), (Some("sk-mine"), Some("mine")));
    assert_eq!((allow, popup.stored("unfinished")), (vec!["shop.test".to_owned()], None));
    assert!(!popup.everything_sent().contains("sk-mine"));
}

#[test]
fn allowed_sites_that_were_refused_stay_in_their_field_marked_as_not_in_force() {
    let popup = Popup::on(shop);
    popup.types(json!({ "kind": "allow", "text": "shop.test a;b" }));
    popup.close();
    let popup = popup.restarted();
    assert_eq!(popup.view("settings")["refusedAllow"], "shop.test a;b");
    popup.text("allow", "shop.test");
    assert_eq!(popup.view("settings")["refusedAllow"], json!(null));
}

#[test]
fn a_key_entered_before_its_endpoint_binds_to_it_and_keeps_other_keys() {
    let popup = Popup::on(shop);
    popup.provider("openai");
    popup.text("key", "sk-hosted");
    assert_eq!(popup.key().as_deref(), Some("sk-hosted"));
    popup.text("key", "sk-proxy");
    let popup = popup.restarted();
    popup.text("endpoint", "https://proxy.test/v1");
    assert_eq!(popup.key().as_deref(), Some("sk-proxy"));
    popup.text("endpoint", "https://third.test/v1");
    assert_eq!(popup.key(), None);
    popup.text("endpoint", "");
    assert_eq!(popup.key().as_deref(), Some("sk-hosted"));
}

#[test]
fn each_provider_keeps_what_was_entered_for_it() {
    let popup = Popup::on(shop);
    popup.provider("azure");
    popup.text("key", "az");
    popup.provider("openai");
    assert_eq!(popup.key(), None);
    popup.provider("azure");
    popup.text("endpoint", "https://az.test/v1");
    popup.text("model", "mine");
    popup.set(json!({ "kind": "provider", "provider": null }));
    let popup = popup.restarted();
    popup.provider("azure");
    let ModelSettings { endpoint, model, key, .. } = popup.options().model.unwrap();
    assert_eq!([endpoint, model, key].map(Option::unwrap), ["https://az.test/v1", "mine", "az"]);
}

#[test]
fn secrets_of_one_name_are_picked_by_site() {
    let popup = Popup::on(shop);
    for (host, value) in [("bank.test", "bank"), ("shop.test", "shop"), ("eu.shop.test", "eu")] {
        popup.add_secret(host, value);
    }
    for (tab, steps, value) in [
        ("http://shop.test/", "reload", "shop"),
        ("http://eu.shop.test/", "reload", "eu"),
        ("http://shop.test/", "go to \"https://bank.test/in\"", "bank"),
        ("http://other.test/", "reload\ngo to \"https://bank.test/in\"", "bank"),
    ] {
        popup.look_at(tab);
        popup.run(steps);
        assert_eq!(Vec::from_iter(popup.last_options().secrets.iter().map(|secret| &*secret.value)), [value]);
    }
    popup.set(json!({ "kind": "remove_secret", "name": "PIN", "host": "shop.test" }));
    assert_eq!(popup.view("settings")["secrets"], json!([["PIN", "bank.test"], ["PIN", "eu.shop.test"]]));
}

#[test]
fn a_half_entered_secret_is_kept_and_its_value_is_never_sent_to_the_ui() {
    let popup = Popup::on(shop);
    popup.set(json!({ "kind": "new_secret", "name": "PIN", "host": "", "value": "hunter2" }));
    let popup = popup.restarted();
    assert_eq!(popup.view("settings")["newSecret"], json!({ "name": "PIN", "host": "", "hasValue": true, "added": 0 }));
    popup.add_secret("shop.test", "");
    assert_eq!(popup.view("settings")["newSecret"], json!({ "name": "", "host": "", "hasValue": false, "added": 1 }));
    assert_eq!(popup.options().secrets[0].value, "hunter2");
    assert!(!popup.everything_sent().contains("hunter2"));
}

#[test]
fn a_half_written_answer_outlasts_the_popup() {
    let popup = Popup::on(shop).with_model(&[json!({ "ask": "Which size?" })]);
    popup.run("Buy a tent");
    let asked = popup.view("run")["question"]["asked"].take();
    popup.send(json!({ "kind": "draft_answer", "asked": asked, "text": "The lar" }));
    popup.close();
    assert_eq!(popup.view("run")["question"]["draft"], "The lar");
}

#[test]
fn removals_leave_the_store_at_once_and_are_undone_latest_first() {
    let popup = Popup::on(shop);
    popup.run("click \"Save\"");
    let (flow, run) = (popup.saved(), popup.stored("history/1"));
    popup.press("delete_flow");
    popup.press("clear_history");
    assert_eq!((popup.stored("flows/1"), popup.stored("history/1")), (None, None));
    assert_eq!(popup.view("shell")["undo"], "Deleted 1 run.");
    popup.press("undo");
    popup.press("undo");
    assert_eq!(popup.view("shell")["undo"], json!(null));
    let popup = popup.restarted();
    assert_eq!((popup.view("flow_text"), popup.stored("history/1")), (json!(flow), run));
    assert_eq!(popup.view("history")[0]["id"], 1);
}

#[test]
fn undo_restores_a_key_a_secret_a_file_and_the_draft() {
    let popup = Popup::on(shop);
    popup.provider("openai");
    popup.text("key", "sk-mine");
    popup.add_secret("shop.test", "first");
    popup.send(json!({ "kind": "attach", "file": { "path": "a", "name": "a", "mediaType": "", "base64": "" } }));
    popup.send(json!({ "kind": "draft", "text": "Half a th" }));
    popup.text("key", "");
    popup.add_secret("shop.test", "second");
    popup.send(json!({ "kind": "detach", "name": "a" }));
    popup.send(json!({ "kind": "example", "text": "reload" }));
    (0..4).for_each(|_| popup.press("undo"));
    assert_eq!(popup.view("draft"), "Half a th");
    let Options { model, secrets, files, .. } = popup.restarted().options();
    assert_eq!((model.unwrap().key.as_deref(), &*secrets[0].value, files.len()), (Some("sk-mine"), "first", 1));
}

#[test]
fn a_failed_run_is_saved_with_what_failed() {
    for failing in ["click \"Dead\"", "click \"Nowhere\"", "expect text \"Never\""] {
        let popup = Popup::on(shop);
        popup.run(&format!("type \"Ada\" into \"Name\"\n{failing}"));
        assert!(popup.saved().contains(failing.trim_start_matches("expect ")), "{}", popup.view("flow_text"));
        assert!(popup.notice().contains("failed"));
        popup.send(json!({ "kind": "run_flow", "id": 1, "part": "all", "vars": {} }));
        assert_eq!((popup.view("run")["id"].take(), popup.view("run")["status"].take()), (json!(2), json!("Failed")));
    }
}

#[test]
fn an_objective_that_was_given_up_is_saved_with_a_check_of_it() {
    let replies = [json!({ "step": "click \"Save\"" }), json!({ "give_up": "There are no tents." })];
    let popup = Popup::on(shop).with_model(&replies);
    popup.run("Buy a tent");
    assert!(popup.saved().contains("this was achieved: Buy a tent"), "{}", popup.view("run"));
}

#[test]
fn an_action_that_the_user_refused_is_not_saved() {
    let steps = ["click \"Save\"", "click \"Delete account\""].map(|step| json!({ "step": step }));
    let popup = Popup::on(|page| {
        shop(page);
        page.add("button", "Delete account");
    })
    .with_model(&[&steps[..], &[json!({ "give_up": "I may not." })]].concat());
    popup.run("Tidy up");
    let question = popup.view("run")["question"].take();
    let refusal = &question["choices"].as_array().unwrap().last().unwrap()[1];
    popup.send(json!({ "kind": "answer", "asked": question["asked"], "answer": refusal }));
    assert_eq!((popup.commands(), popup.view("run")["status"].take()), (1, json!("Failed")));
    assert!(!popup.saved().contains("Delete account"), "{}", popup.view("flow_text"));
}

#[test]
fn read_only_reaches_the_run_and_the_banner_describes_the_current_run() {
    let popup = Popup::on(shop);
    let switch = |name: &str, on: bool| popup.set(json!({ "kind": "switch", "name": name, "on": on }));
    let sign = || popup.view("shell")["readOnly"]["text"].take();
    popup.text("allow_write", " /login \n\n/search");
    assert_eq!((popup.options().allow_write.len(), sign()), (0, json!(null)));
    switch("readOnly", true);
    let options = popup.options();
    assert_eq!((options.read_only, options.allow_write), (true, vec!["/login".to_owned(), "/search".to_owned()]));
    assert_eq!(sign(), "Read-only: writes are refused, except to /login, /search.");
    switch("readOnly", false);
    switch("stepByStep", true);
    popup.run("click \"Save\"");
    switch("readOnly", true);
    assert_eq!(sign(), "Read-only from the next run. The one under way can still write.");
}
