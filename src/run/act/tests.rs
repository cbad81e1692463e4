use crate::page::{Deed, Field, Input};
use crate::run::fake::{Page, World};
use crate::run::{Record, RunStatus};

fn replay(world: &std::rc::Rc<World>, step: &str) -> (RunStatus, String) {
    let Record { ending, .. } = world.replay(&format!("steps:\n  - do: {step}\n    retries: 0\n"));
    ending.map(|ending| (ending.status, ending.summary)).unwrap()
}

/// A list whose options come when it is clicked, and go when one of them is. `takes` says whether it keeps the choice.
fn dropdown(page: &mut Page, shown: &str, takes: bool) {
    page.add("combobox", "Colour").text = shown.into();
    page.on("Colour", |page, _| {
        page.add("option", "Red");
        page.add("option", "Teal");
    });
    page.on("Red", move |page, _| {
        page.elements.retain(|element| element.role != "option");
        page.pulse.changes.mutations += 1;
        if takes {
            page.element("Colour").text = "Red".into();
        }
    });
}

#[test]
fn a_custom_list_is_opened_once_and_its_option_clicked_once() {
    let world = World::new(|page| dropdown(page, "Choose", true));
    assert_eq!(replay(&world, r#"select "Red" in "Colour""#).0, RunStatus::Passed);
    assert_eq!(world.page.borrow().deeds.len(), 2);
}

#[test]
fn an_old_value_that_contains_the_option_is_not_the_option() {
    let world = World::new(|page| dropdown(page, "Dark red", false));
    let (status, summary) = replay(&world, r#"select "Red" in "Colour""#);
    assert_eq!(status, RunStatus::Failed);
    assert!(summary.contains(r#"shows "Dark red""#), "{summary}");
}

#[test]
fn the_options_name_beside_a_list_is_not_its_value() {
    let world = World::new(|page| {
        dropdown(page, "Choose", false);
        page.element("Colour").surroundings = vec!["Red".into()];
    });
    assert_eq!(replay(&world, r#"select "Red" in "Colour""#).0, RunStatus::Failed);
}

#[test]
fn a_missing_option_is_searched_for_once_and_each_offer_is_listed_once() {
    let world = World::new(|page| {
        dropdown(page, "", true);
        page.element("Colour").field = Some(Field::Text);
    });
    let (_, summary) = replay(&world, r#"select "Plum" in "Colour""#);
    assert!(summary.contains(r#"it offers "Red", "Teal" "#), "{summary}");
    assert!(matches!(world.page.borrow().deeds[..], [Deed::Click { .. }, Deed::Type { .. }]));
}

#[test]
fn typing_that_only_set_off_a_click_does_not_pass() {
    let world = World::new(|page| {
        page.add("textbox", "Title").value = None;
        page.on("Title", |page, _| {
            page.element("Title").value = None;
            page.show("A menu");
        });
    });
    let (status, summary) = replay(&world, r#"type "Notes" into "Title""#);
    assert_eq!(status, RunStatus::Failed);
    assert!(summary.contains("took no text"), "{summary}");
}

#[test]
fn only_page_input_that_was_ignored_names_the_switch() {
    for input in [Input::Page, Input::Trusted] {
        let world = World::new(|page| page.add("button", "Start").focused = true);
        world.input.set(input);
        assert_eq!(replay(&world, r#"click "Start""#).1.contains("--input trusted"), input == Input::Page);
    }
}
