//! Tests which steps are made from recorded events.

use super::*;
use crate::page::{Element, Field, Interactivity};

/// A person on a page, whose text and address the test sets.
struct Person {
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

impl Person {
    fn new() -> Self {
        let popup = Popup::on(shop);
        popup.press("record");
        Person {
            popup,
            text: "Sign in".into(),
            url: "http://shop.test/".into(),
            tab: 7,
            presses: 0,
            rivals_elsewhere: vec![],
        }
    }

    fn report(&self, motion: Value, element: Option<&Element>, sees: bool) {
        let sighting = element.map(|element| {
            let query = json!({ "kind": "wanted", "name": element.name });
            let elsewhere = json!([{ "elements": self.rivals_elsewhere }]);
            json!({ "element": element, "rivals": [{ "query": query, "here": { "elements": [element] }, "elsewhere": elsewhere }] })
        });
        let text = json!({ "text": self.text });
        let glimpse =
            json!({ "document": "d", "url": self.url, "title": "", "text": text, "headings": [], "messages": [] });
        let touch = json!({ "motion": motion, "cause": self.presses.to_string(), "sighting": sighting, "before": sees.then_some(glimpse) });
        let from = Whereabouts { tab: self.tab, frame: 0, url: self.url.clone(), title: "Shop".into() };
        self.popup.panel.witness(serde_json::from_value(touch).unwrap(), from);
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
    let mut person = Person::new();
    let (user, word) = (control("textbox", "User"), control("textbox", "Word"));
    person.click(&user);
    person.types("ada", &user, false);
    person.key("Tab", &user);
    person.types("hunter22", &word, true);
    person.key("Enter", &word);
    (person.text, person.url) = ("Welcome back".into(), "http://shop.test/home".into());
    let expected = [
        r#"type "ada" into "User""#,
        r#"type "{{PASSWORD}}" into "Word""#,
        r#"press Enter => url contains "/home" => text "Welcome back""#,
    ];
    assert_eq!(person.steps(), expected);
    person.press(json!({ "kind": "pick" }), &control("text", "You typed hunter22"));
    person.popup.press("finish_recording");
    assert_eq!(person.popup.view("editor")["needs"], json!([{ "name": "PASSWORD", "secret": true }]));
    assert!(!person.popup.everything_sent().contains("hunter22"));
}

#[test]
fn card_details_become_variables() {
    let mut person = Person::new();
    person.types("4242", &Element { field: Some(Field::Card), ..control("textbox", "Card number") }, false);
    assert_eq!(person.steps(), [r#"type "{{CARD_NUMBER}}" into "Card number""#]);
}

#[test]
fn a_click_on_a_label_is_the_tick_that_it_made() {
    let mut person = Person::new();
    person.click(&control("text", "I agree"));
    person.report(json!({ "kind": "tick", "on": true }), Some(&control("checkbox", "Terms")), true);
    assert_eq!(person.steps(), [r#"check "Terms""#]);
}

#[test]
fn a_click_on_plain_text_counts_only_if_the_page_changes() {
    let mut person = Person::new();
    person.click(&control("text", "Some words"));
    person.click(&control("text", "More"));
    person.text += "\nThe whole story";
    assert_eq!(person.steps(), [r#"click "More" => text "The whole story""#]);
}

#[test]
fn enter_on_a_button_is_a_click_and_a_tab_stays_only_for_a_key_that_needs_it() {
    let mut person = Person::new();
    let (field, save) = (control("textbox", "Name"), control("button", "Save"));
    person.key("Tab", &field);
    person.key("Enter", &save);
    person.key("Tab", &save);
    person.key("ArrowLeft", &field);
    person.key("Enter", &field);
    assert_eq!(person.steps(), [r#"click "Save""#, "press Tab", "press Enter"]);
}

#[test]
fn two_clicks_and_their_double_click_are_one_step() {
    let mut person = Person::new();
    let row = control("button", "Row");
    person.click(&row);
    person.click(&row);
    person.report(json!({ "kind": "double_click" }), Some(&row), true);
    assert_eq!(person.steps(), [r#"double-click "Row""#]);
}

#[test]
fn what_follows_a_dialog_is_checked_after_its_answer() {
    let mut person = Person::new();
    person.click(&control("button", "Remove"));
    person.report(json!({ "kind": "dialog", "answer": { "accept": true } }), None, false);
    person.text += "\nIt is gone";
    assert_eq!(person.steps(), [r#"click "Remove""#, r#"accept dialog => text "It is gone""#]);
}

#[test]
fn only_the_users_own_navigations_are_steps() {
    let mut person = Person::new();
    person.click(&control("link", "Next"));
    person.arrives("page", "http://shop.test/next");
    person.arrives("history", "http://shop.test/");
    person.report(json!({ "kind": "page_moves" }), None, false);
    person.arrives("reload", "http://shop.test/");
    person.arrives("address", "http://other.test/");
    assert_eq!(person.steps(), [r#"click "Next""#, "go back", r#"go to "http://other.test/""#]);
}

#[test]
fn only_a_return_to_a_tab_is_a_step() {
    let mut person = Person::new();
    for (tab, name) in [(7, "Open"), (8, "Inside"), (7, "Back here")] {
        person.tab = tab;
        person.click(&control("button", name));
    }
    assert_eq!(
        person.steps(),
        [r#"click "Open""#, r#"click "Inside""#, r#"switch to tab "Shop""#, r#"click "Back here""#]
    );
}

#[test]
fn a_field_with_a_twin_in_another_frame_is_reported_and_not_guessed_at() {
    let mut person = Person::new();
    person.types("first", &control("textbox", "Note"), false);
    person.rivals_elsewhere = vec![Element { id: "twin".into(), ..control("textbox", "Name") }];
    person.types("second", &control("textbox", "Name"), false);
    assert_eq!(person.steps(), [r#"type "first" into "Note""#]);
    assert!(person.popup.view("recording")["warnings"][0].as_str().unwrap().contains(r#"textbox "Name""#));
}

#[test]
fn a_pick_checks_what_the_thing_shows_and_goes_with_its_step() {
    let mut person = Person::new();
    person.click(&control("button", "Save"));
    person.press(json!({ "kind": "pick" }), &Element { value: Some("Oslo".into()), ..control("textbox", "City") });
    person.click(&control("button", "Next"));
    assert_eq!(person.steps(), [r#"click "Save" => "City" has value "Oslo""#, r#"click "Next""#]);
    person.popup.does(json!({ "kind": "unrecord", "index": 0 }));
    assert_eq!(person.steps(), [r#"click "Next""#]);
}

#[test]
fn nothing_runs_during_a_recording_and_an_empty_one_makes_no_flow() {
    let person = Person::new();
    person.popup.run("click \"Save\"");
    assert_eq!((person.popup.commands(), person.popup.worker.badges.borrow().last().cloned()), (0, Some("REC".into())));
    person.popup.press("finish_recording");
    assert!(person.popup.notice().contains("Nothing was recorded"));
    assert_eq!(person.popup.view("library"), json!([]));
}

#[test]
fn a_removed_step_and_a_discarded_recording_can_be_had_back() {
    let mut person = Person::new();
    person.click(&control("button", "Save"));
    person.click(&control("button", "Next"));
    person.popup.does(json!({ "kind": "unrecord", "index": 0 }));
    person.popup.press("undo");
    assert_eq!(person.steps(), [r#"click "Save""#, r#"click "Next""#]);
    person.popup.press("discard_recording");
    assert_eq!(person.popup.view("library"), json!([]));
    person.popup.press("undo");
    assert!(person.popup.view("flow_text").as_str().unwrap().contains(r#"click "Next""#));
}
