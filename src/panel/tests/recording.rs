//! Tests which steps are made from recorded events.

use super::*;
use crate::page::{Element, Field, Interactivity};

/// A person on a page, whose text and address the test sets.
struct User {
    popup: Popup,
    text: String,
    url: String,
    tab: u32,
    presses: u32,
    rivals_elsewhere: Vec<Element>,
}

fn control(role: &str, name: &str) -> Element {
    Element {
        id: name.into(),
        role: role.into(),
        name: name.into(),
        text: name.into(),
        interactivity: if role == "text" { Interactivity::PlainText } else { Interactivity::Native },
        field: (role == "textbox").then_some(Field::Text),
        checked: (role == "checkbox").then_some(false),
        ..Element::default()
    }
}

impl User {
    fn new() -> Self {
        let popup = Popup::on(shop);
        popup.press("record");
        User {
            popup,
            text: "Sign in".into(),
            url: "http://shop.test/".into(),
            tab: 7,
            presses: 0,
            rivals_elsewhere: vec![],
        }
    }

    fn report(&self, motion: Value, element: Option<&Element>, with_snapshot: bool) {
        let sighting = element.map(|element| {
            let query = json!({ "kind": "wanted", "name": element.name });
            let elsewhere = json!([{ "elements": self.rivals_elsewhere }]);
            json!({ "element": element, "rivals": [{ "query": query, "here": { "elements": [element] }, "elsewhere": elsewhere }] })
        });
        let text = json!({ "text": self.text });
        let snapshot =
            json!({ "document": "d", "url": self.url, "title": "", "text": text, "headings": [], "messages": [] });
        let touch = json!({ "motion": motion, "cause": self.presses.to_string(), "sighting": sighting, "before": with_snapshot.then_some(snapshot) });
        let from = EventOrigin { tab: self.tab, frame: 0, url: self.url.clone(), title: "Shop".into() };
        self.popup.panel.on_recorded_event(serde_json::from_value(touch).unwrap(), from);
    }

    fn press(&mut self, motion: Value, element: &Element) {
        self.presses += 1;
        self.report(motion, Some(element), true);
    }

    fn click(&mut self, element: &Element) {
        self.press(json!({ "kind": "click", "at": { "x": 3, "y": 4 } }), element);
    }

    fn key(&mut self, key: &str, element: &Element) {
        self.press(json!({ "kind": "key", "chord": { "key": key } }), element);
    }

    fn types(&mut self, text: &str, field: &Element, password: bool) {
        self.press(json!({ "kind": "type", "text": text[..1], "password": password }), field);
        self.report(json!({ "kind": "type", "text": text, "password": password }), None, false);
    }

    fn arrives(&mut self, way: &str, url: &str) {
        self.url = url.into();
        self.report(json!({ "kind": "arrive", "way": way }), None, false);
    }

    /// Each step as a line, with its checks after `=>`.
    fn steps(&self) -> Vec<String> {
        self.report(json!({ "kind": "end" }), None, true);
        let steps: Vec<crate::flow::FlowStep> =
            serde_json::from_value(self.popup.view("recording")["steps"].take()).unwrap();
        steps.into_iter().map(|step| Vec::from_iter(step.action.into_iter().chain(step.expect)).join(" => ")).collect()
    }
}

#[test]
fn logging_in_gives_one_step_a_field_and_keeps_the_password_out() {
    let mut user = User::new();
    let (name, word) = (control("textbox", "User"), control("textbox", "Word"));
    user.click(&name);
    user.types("ada", &name, false);
    user.key("Tab", &name);
    user.types("hunter22", &word, true);
    user.key("Enter", &word);
    (user.text, user.url) = ("Welcome back".into(), "http://shop.test/home".into());
    let expected =
        [r#"type "ada" into "User""#, r#"type "{{PASSWORD}}" into "Word""#, r#"press Enter => url contains "/home""#];
    assert_eq!(user.steps(), expected);
    user.press(json!({ "kind": "pick" }), &control("text", "You typed hunter22"));
    user.popup.press("finish_recording");
    assert_eq!(
        user.popup.view("editor")["needs"],
        json!([{ "name": "PASSWORD", "secret": true, "value": "", "hasValue": false }])
    );
    assert!(!user.popup.everything_sent().contains("hunter22"));
}

#[test]
fn card_details_become_variables() {
    let mut user = User::new();
    user.types("4242", &Element { field: Some(Field::Card), ..control("textbox", "Card number") }, false);
    assert_eq!(user.steps(), [r#"type "{{CARD_NUMBER}}" into "Card number""#]);
}

#[test]
fn a_click_on_a_checkbox_label_is_recorded_as_check() {
    let mut user = User::new();
    user.click(&control("text", "I agree"));
    user.report(json!({ "kind": "tick", "on": true }), Some(&control("checkbox", "Terms")), true);
    assert_eq!(user.steps(), [r#"check "Terms""#]);
}

#[test]
fn a_click_on_plain_text_counts_only_if_the_page_changes() {
    let mut user = User::new();
    user.click(&control("text", "Some words"));
    user.click(&control("text", "More"));
    user.text += "\nThe whole story";
    assert_eq!(user.steps(), [r#"click "More" => text "The whole story""#]);
}

#[test]
fn enter_on_a_button_is_a_click_and_a_tab_stays_only_for_a_key_that_needs_it() {
    let mut user = User::new();
    let (field, save) = (control("textbox", "Name"), control("button", "Save"));
    user.key("Tab", &field);
    user.key("Enter", &save);
    user.key("Tab", &save);
    user.key("ArrowLeft", &field);
    user.key("Enter", &field);
    assert_eq!(user.steps(), [r#"click "Save""#, "press Tab", "press Enter"]);
}

#[test]
fn two_clicks_and_their_double_click_are_one_step() {
    let mut user = User::new();
    let row = control("button", "Row");
    user.click(&row);
    user.click(&row);
    user.report(json!({ "kind": "double_click" }), Some(&row), true);
    assert_eq!(user.steps(), [r#"double-click "Row""#]);
}

#[test]
fn what_follows_a_dialog_is_checked_after_its_answer() {
    let mut user = User::new();
    user.click(&control("button", "Remove"));
    user.report(json!({ "kind": "dialog", "answer": { "accept": true } }), None, false);
    user.text += "\nIt is gone";
    assert_eq!(user.steps(), [r#"click "Remove""#, r#"accept dialog => text "It is gone""#]);
}

#[test]
fn only_the_users_own_navigations_are_steps() {
    let mut user = User::new();
    user.click(&control("link", "Next"));
    user.arrives("page", "http://shop.test/next");
    user.arrives("history", "http://shop.test/");
    user.report(json!({ "kind": "page_moves" }), None, false);
    user.arrives("reload", "http://shop.test/");
    user.arrives("address", "http://other.test/");
    assert_eq!(user.steps(), [r#"click "Next""#, "go back", r#"go to "http://other.test/""#]);
}

#[test]
fn only_a_return_to_a_tab_is_a_step() {
    let mut user = User::new();
    for (tab, name) in [(7, "Open"), (8, "Inside"), (7, "Back here")] {
        user.tab = tab;
        user.click(&control("button", name));
    }
    assert_eq!(
        user.steps(),
        [r#"click "Open""#, r#"click "Inside""#, r#"switch to tab "Shop""#, r#"click "Back here""#]
    );
}

#[test]
fn a_field_with_a_twin_in_another_frame_is_reported_and_not_guessed_at() {
    let mut user = User::new();
    user.types("first", &control("textbox", "Note"), false);
    user.rivals_elsewhere = vec![Element { id: "twin".into(), ..control("textbox", "Name") }];
    user.types("second", &control("textbox", "Name"), false);
    assert_eq!(user.steps(), [r#"type "first" into "Note""#]);
    assert!(user.popup.view("recording")["warnings"][0].as_str().unwrap().contains(r#"textbox "Name""#));
}

#[test]
fn a_pick_adds_an_expectation_that_is_removed_with_its_step() {
    let mut user = User::new();
    user.click(&control("button", "Save"));
    user.press(json!({ "kind": "pick" }), &Element { value: Some("Oslo".into()), ..control("textbox", "City") });
    user.click(&control("button", "Next"));
    assert_eq!(user.steps(), [r#"click "Save" => "City" has value "Oslo""#, r#"click "Next""#]);
    user.popup.send(json!({ "kind": "unrecord", "index": 0 }));
    assert_eq!(user.steps(), [r#"click "Next""#]);
}

#[test]
fn nothing_runs_during_a_recording_and_an_empty_one_makes_no_flow() {
    let user = User::new();
    user.popup.run("click \"Save\"");
    assert_eq!((user.popup.commands(), user.popup.worker.badges.borrow().last().cloned()), (0, Some("REC".into())));
    user.popup.press("finish_recording");
    assert!(user.popup.notice().contains("Nothing was recorded"));
    assert_eq!(user.popup.view("library"), json!([]));
}

#[test]
fn undo_restores_a_removed_step_and_a_discarded_recording() {
    let mut user = User::new();
    user.click(&control("button", "Save"));
    user.click(&control("button", "Next"));
    user.popup.send(json!({ "kind": "unrecord", "index": 0 }));
    user.popup.press("undo");
    assert_eq!(user.steps(), [r#"click "Save""#, r#"click "Next""#]);
    user.popup.press("discard_recording");
    assert_eq!(user.popup.view("library"), json!([]));
    user.popup.press("undo");
    assert!(user.popup.view("flow_text").as_str().unwrap().contains(r#"click "Next""#));
}

#[test]
fn a_recording_ends_with_a_read_back_only_if_a_fresh_load_shows_it() {
    let flow = |stored: &str, url: &str| {
        let mut user = User::new();
        user.popup.worker.world.page.borrow_mut().stored_text = vec![stored.into()];
        user.types("Milk", &control("textbox", "Item"), false);
        user.click(&control("button", "Add"));
        (user.text, user.url) = ("Saved\nMilk".into(), url.into());
        user.steps();
        user.popup.press("finish_recording");
        assert_eq!(user.popup.commands(), 0, "nothing is sent to the user's tab");
        user.popup.view("flow_text").as_str().unwrap().contains(r#"text "Milk" after reload"#)
    };
    assert!(flow("Milk", "http://shop.test/"));
    assert!(!flow("Bread", "http://shop.test/"));
    assert!(!flow("Milk", "http://shop.test/?add=1"));
}
