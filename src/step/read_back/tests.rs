use crate::language::parse_action;
use crate::log::{Record, RunStatus};
use crate::page::{Field, Input, InputCommand};
use crate::step::Options;
use crate::testing::fake::{Page, World};
use crate::verify::verdict::EndState;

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
        page.status.changes.mutations += 1;
        if takes {
            page.element("Colour").text = "Red".into();
        }
    });
}

#[test]
fn a_custom_list_is_opened_once_and_its_option_clicked_once() {
    let world = World::new(|page| dropdown(page, "Choose", true));
    assert_eq!(replay(&world, r#"select "Red" in "Colour""#).0, RunStatus::Passed);
    assert_eq!(world.page.borrow().commands.len(), 2);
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
    assert!(matches!(world.page.borrow().commands[..], [InputCommand::Click { .. }, InputCommand::Type { .. }]));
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

/// A box in a list, which stays unticked and takes this name when it is clicked.
fn renamed_box(name: &'static str) -> std::rc::Rc<World> {
    World::new(|page| {
        page.add("checkbox", "Water plants").neighbours = vec!["Pay rent".into()];
        page.on("Water plants", move |page, _| {
            page.show(name);
            let tick = page.element("Water plants");
            (tick.name, tick.checked) = (name.into(), Some(false));
        });
    })
}

#[test]
fn a_box_that_the_next_row_took_over_is_done_but_one_that_was_only_reworded_is_not() {
    assert_eq!(replay(&renamed_box("Pay rent"), r#"check "Water plants""#).0, RunStatus::Passed);
    assert_eq!(replay(&renamed_box("Locked"), r#"check "Water plants""#).0, RunStatus::Failed);
}

#[test]
fn a_box_is_known_by_its_whole_row() {
    for (row, status) in [(["1", "Bolt", "Locked"], RunStatus::Passed), (["1", "Acme", "Locked"], RunStatus::Failed)] {
        let world = World::new(|page| {
            let tick = page.add("checkbox", "Paid");
            tick.surroundings = ["1", "Acme", "Open"].map(String::from).into();
            tick.neighbours = ["2", "Bolt", "Locked"].map(String::from).into();
            page.on("Paid", move |page, _| {
                page.show("Locked");
                let tick = page.element("Paid");
                (tick.surroundings, tick.checked) = (row.map(String::from).into(), Some(false));
            });
        });
        assert_eq!(replay(&world, r#"check "Paid""#).0, status, "{row:?}");
    }
}

#[test]
fn a_row_of_a_list_that_stays_open_is_not_its_choice() {
    let world = World::new(|page| {
        page.add("button", "Plan");
        page.on("Plan", |page, _| {
            if page.elements.len() == 1 {
                page.add("listitem", "Pro").text = "Pro".into();
                page.show("Pro");
            }
        });
    });
    let (_, summary) = replay(&world, r#"select "Pro" in "Plan""#);
    assert!(summary.contains(r#"not "Pro""#), "{summary}");
}

#[test]
fn a_field_that_clears_itself_must_show_every_entry_that_it_does_not_hold() {
    for (chips, left, status) in [
        ("red × blue ×", "", RunStatus::Passed),
        ("red ×", "blue", RunStatus::Passed),
        ("red ×", "", RunStatus::Failed),
        ("No results for red, blue", "", RunStatus::Failed),
    ] {
        let world = World::new(|page| {
            page.add("textbox", "Tags");
            page.on("Tags", move |page, _| {
                page.show(chips);
                page.element("Tags").value = Some(left.into());
            });
        });
        assert_eq!(replay(&world, r#"type "red, blue" into "Tags""#).0, status, "{chips}");
    }
}

#[test]
fn a_field_is_read_again_later() {
    let world = World::new(|page| page.add("textbox", "City").value = Some("OSLO".into()));
    let (run, action) = (world.executor(Options::default()), parse_action(r#"type "Oslo" into "City""#).unwrap());
    let field = world.page.borrow_mut().element("City").clone();
    let read_back = run.read_back();
    let read = || world.drive(std::pin::pin!(read_back.still_holds(&action, &field))).unwrap().unwrap();
    assert!(matches!(read(), Some(EndState::Holds { .. })));
    world.page.borrow_mut().element("City").value = Some(String::new());
    assert!(matches!(read(), Some(EndState::Lost { .. })));
    world.page.borrow_mut().elements.clear();
    assert!(read().is_none());
}

#[test]
fn only_page_input_that_was_ignored_names_the_switch() {
    for input in [Input::Page, Input::Trusted] {
        let world = World::new(|page| page.add("button", "Start").focused = true);
        world.input.set(input);
        assert_eq!(replay(&world, r#"click "Start""#).1.contains("--input trusted"), input == Input::Page);
    }
}
