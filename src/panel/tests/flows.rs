//! Tests the flow library and the editor.

use base64::Engine;

use super::*;

impl Popup {
    pub(super) fn import(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let base64 = base64::prelude::BASE64_STANDARD.encode(bytes);
        self.send(json!({ "kind": "import_flow", "file": { "name": name, "base64": base64 } }));
    }

    pub(super) fn run_part(&self, part: &str, line: u32, vars: Value) {
        self.send(json!({ "kind": "caret", "line": line }));
        for (name, value) in vars.as_object().unwrap() {
            self.send(json!({ "kind": "set_variable", "name": name, "value": value }));
        }
        self.send(json!({ "kind": "run_flow", "id": self.view("editor")["id"], "part": part }));
    }

    fn last_flow(&self) -> crate::flow::Flow {
        match &self.worker.started.borrow().last().unwrap().0 {
            Job::Flow { flow } => flow.clone(),
            job => panic!("{job:?}"),
        }
    }
}

const THREE: &str =
    "url: http://shop.test/\nsteps:\n  - reload\n  - do: click \"Save\"\n    expect: text \"saved\"\n  - go back\n";

#[test]
fn a_saved_run_is_a_flow_that_outlasts_the_worker() {
    let popup = Popup::on(shop);
    popup.run("click \"Save\"");
    popup.press("save_flow");
    let popup = popup.restarted();
    assert!(popup.view("flow_text").as_str().unwrap().contains("text \"All saved\""), "{}", popup.view("flow_text"));
    assert_eq!(popup.view("editor")["problems"], json!([]));
}

#[test]
fn a_new_flow_has_no_problems_and_a_mistake_shows_at_its_line() {
    let popup = Popup::on(shop);
    popup.press("new_flow");
    assert_eq!(popup.view("editor")["problems"], json!([]));
    popup.send(json!({ "kind": "write_flow", "text": "steps:\n  - reload\n  - clik \"Save\"\n" }));
    assert_eq!(popup.view("editor")["problems"][0]["place"]["line"], 3);
    popup.run_part("all", 1, json!({}));
    assert!(popup.worker.started.borrow().is_empty());
}

#[test]
fn a_part_of_a_flow_starts_at_the_caret_on_the_page_as_it_is() {
    let popup = Popup::on(shop);
    popup.import("three.yaml", THREE);
    for (part, lines) in [("all", vec![3, 4, 6]), ("step", vec![4]), ("from_here", vec![4, 6])] {
        popup.run_part(part, 5, json!({}));
        let flow = popup.last_flow();
        assert_eq!(Vec::from_iter(flow.steps().iter().map(|step| step.place.line)), lines);
        assert_eq!(flow.url.is_some(), part == "all");
    }
}

#[test]
fn variables_that_nothing_sets_are_asked_for_and_a_password_is_a_secret() {
    let popup = Popup::on(shop);
    popup.import("login.yaml", "steps:\n  - type \"{{user}} {{PASSWORD}}\" into \"Name\"\n");
    popup.import("main.yaml", "vars: {a: b}\nsteps:\n  - include: shared/login.yaml\n  - read \"Name\" as n\n  - expect: text \"{{n}}{{a}}\"\n");
    let needs = popup.view("editor")["needs"].take();
    assert_eq!(
        [0, 1].map(|at| json!([needs[at]["name"], needs[at]["secret"]])),
        [json!(["user", false]), json!(["PASSWORD", true])]
    );
    popup.run_part("all", 1, json!({ "user": "ada" }));
    assert!(popup.notice().contains("a value for PASSWORD"));
    popup.run_part("all", 1, json!({ "user": "ada", "PASSWORD": "hunter2" }));
    let options = popup.last_options();
    assert_eq!((options.vars.len(), options.secrets[0].value.as_str()), (1, "hunter2"));
    assert!(!popup.worker.world.stored.borrow().values().any(|text| text.contains("hunter2")));
}

#[test]
fn the_target_at_the_caret_is_outlined_and_nothing_is_clicked() {
    let popup = Popup::on(shop);
    popup.import("three.yaml", THREE);
    popup.send(json!({ "kind": "caret", "line": 4 }));
    popup.press("show_target");
    assert_eq!(popup.view("editor")["sighting"]["text"], "Found button \"Save\".");
    assert_eq!(*popup.worker.outlined.borrow(), [popup.worker.world.page.borrow_mut().element("Save").rect]);
    assert_eq!(popup.commands(), 0);
}

#[test]
fn an_import_never_replaces_a_flow_and_exports_as_it_came() {
    let popup = Popup::on(shop);
    popup.import("three.yaml", "# mine\n");
    popup.import("three.yaml", Vec::from_iter(format!("\u{feff}{THREE}").encode_utf16().flat_map(u16::to_le_bytes)));
    popup.press("export_flow");
    assert_eq!(
        (&popup.last("download")["name"], &popup.last("download")["text"]),
        (&json!("three-2.yaml"), &json!(THREE))
    );
    popup.send(json!({ "kind": "rename_flow", "file": "three" }));
    assert!(popup.notice().contains("already called three.yaml"));
    popup.press("delete_flow");
    assert_eq!(popup.restarted().view("library").as_array().unwrap().len(), 1);
}

#[test]
fn an_import_says_what_it_left_out() {
    let popup = Popup::on(shop);
    let steps = json!([{ "type": "navigate", "url": "http://shop.test/" }, { "type": "click", "selectors": [["aria/Save"]] }, { "type": "customStep", "name": "dance" }]);
    popup.import("recorded.json", json!({ "title": "Recorded", "steps": steps }).to_string());
    assert!(popup.notice().contains("customStep"), "{}", popup.notice());
    assert_eq!(popup.view("editor")["problems"], json!([]));
}

#[test]
fn a_healed_step_is_offered_as_a_diff_and_applied_with_comments_kept() {
    let popup = Popup::on(|page| {
        page.add("button", "Store");
        page.on("Store", |page, _| page.show("All saved"));
    });
    let hint = crate::page::Hints::default().label(&"Store".into());
    let popup = popup.with_model(&[json!({ "click": hint })]);
    popup.set(json!({ "kind": "switch", "name": "heal", "on": true }));
    popup.import("save.yaml", "steps:\n  # the point\n  - click \"Save\"\n");
    popup.run_part("all", 1, json!({}));
    assert!(
        popup.view("run")["healing"].as_str().is_some_and(|diff| diff.contains("+  - click \"Store\"")),
        "{}",
        popup.view("run")
    );
    popup.press("apply_healing");
    assert_eq!(popup.view("flow_text"), "steps:\n  # the point\n  - click \"Store\"\n");
    assert_eq!(popup.view("run")["healing"], json!(null));
}

#[test]
fn variables_are_kept_for_the_lists_button_and_a_password_is_never_stored() {
    let popup = Popup::on(shop);
    popup.import("login.yaml", "steps:\n  - type \"{{user}} {{PASSWORD}}\" into \"Name\"\n");
    for (name, value) in [("user", "ada"), ("PASSWORD", "hunter2")] {
        popup.send(json!({ "kind": "set_variable", "name": name, "value": value }));
    }
    let id = popup.view("editor")["id"].take();
    popup.press("close_flow");
    popup.send(json!({ "kind": "run_flow", "id": id, "part": "all" }));
    assert_eq!(popup.last_options().vars["user"], "ada");
    assert!(!popup.everything_sent().contains("hunter2") && !popup.stored("flows").unwrap().contains("hunter2"));
    let popup = popup.restarted();
    popup.send(json!({ "kind": "edit_flow", "id": id }));
    assert_eq!(popup.view("editor")["needs"][0]["value"], "ada");
}
