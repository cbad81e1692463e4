//! Tests of which element a description picks, and of the messages when it picks none or several.

use super::*;
use crate::language::Target;
use crate::page::{Cover, CssRect, Field, Interactivity};

/// `path` is the ancestors' ids and then its own. An id that begins with `row` is a row.
fn element(path: &str, role: &str, name: &str) -> Element {
    let mut ancestors: Vec<String> = path.split('/').map(str::to_owned).collect();
    Element {
        rows: ancestors.iter().filter(|id| id.starts_with("row")).cloned().collect(),
        id: ancestors.pop().unwrap(),
        ancestors,
        role: role.into(),
        name: name.into(),
        interactivity: if matches!(role, "text" | "heading") {
            Interactivity::PlainText
        } else {
            Interactivity::Native
        },
        field: matches!(role, "textbox" | "searchbox").then_some(Field::Text),
        checked: (role == "checkbox").then_some(false),
        ..Element::default()
    }
}

fn covered(shape: CoverShape, element: Element) -> Element {
    Element { reach: Reach::Covered { by: Cover { shape, ..Cover::default() } }, ..element }
}

fn at(x: f64, y: f64, element: Element) -> Element {
    Element { rect: CssRect { x, y, width: 50.0, height: 20.0 }, ..element }
}

fn named(name: &str) -> Description {
    Description { name: Some(name.into()), ..Description::default() }
}

fn near(name: &str, text: &str) -> Description {
    Description { near: Some(text.into()), ..named(name) }
}

fn role(role: &str, ordinal: Option<Ordinal>) -> Description {
    Description { role: Some(role.into()), ordinal, ..Description::default() }
}

fn page(elements: &[Element], anchors: &[Element]) -> QueryResult {
    QueryResult { elements: elements.to_vec(), anchors: anchors.to_vec(), ..QueryResult::default() }
}

/// The ids of what was found.
fn found(description: &Description, wanted: Use, result: &QueryResult) -> String {
    match locate(description, wanted, result) {
        Found::One(element) => element.id.clone(),
        Found::Several(all) => all.iter().map(|element| element.id.as_str()).collect::<Vec<_>>().join(" "),
        Found::None => String::new(),
    }
}

fn clicked(description: &Description, elements: &[Element], anchors: &[Element]) -> String {
    found(description, Use::Click, &page(elements, anchors))
}

#[test]
fn a_name_matches_whole_but_loosely() {
    let elements = [element("a", "button", "Sign up for news"), element("b", "button", "SIGN\u{a0} up *")];
    assert_eq!(clicked(&named("sign up"), &elements, &[]), "b");
    assert_eq!(clicked(&named("sign"), &elements, &[]), "");
}

#[test]
fn the_verb_chooses_between_a_heading_a_field_and_a_button() {
    let result = page(
        &[element("h", "heading", "Search"), element("f", "textbox", "Search"), element("b", "button", "Search")],
        &[],
    );
    assert_eq!(
        [Use::Click, Use::Type, Use::Check].map(|wanted| found(&named("Search"), wanted, &result)),
        ["b", "f", ""]
    );
}

#[test]
fn plain_text_is_clicked_only_when_no_control_matches() {
    let text = element("t", "text", "Pay");
    assert_eq!(clicked(&named("Pay"), std::slice::from_ref(&text), &[]), "t");
    assert_eq!(clicked(&named("Pay"), &[text, covered(CoverShape::Dialog, element("b", "button", "Pay"))], &[]), "b");
}

#[test]
fn what_can_be_reached_beats_what_is_covered_or_disabled() {
    let open = element("open", "button", "Save");
    let disabled = Element { disabled: true, ..element("off", "button", "Save") };
    let elements = [covered(CoverShape::Overlay, element("under", "button", "Save")), disabled, open];
    assert_eq!(clicked(&named("Save"), &elements, &[]), "open");
}

#[test]
fn being_out_of_view_does_not_break_a_tie() {
    let below = Element { reach: Reach::OutOfView, ..element("b", "link", "Save") };
    assert_eq!(clicked(&named("Save"), &[element("a", "button", "Save"), below], &[]), "a b");
}

#[test]
fn nested_matches_are_one() {
    let item = Element { interactivity: Interactivity::Listener, ..element("li", "listitem", "Home") };
    assert_eq!(
        clicked(&named("Home"), &[item, element("li/a", "link", "Home"), element("li/a/b", "text", "Home")], &[]),
        "a"
    );
    assert_eq!(clicked(&named("Home"), &[element("p", "text", "Home"), element("p/b", "text", "Home")], &[]), "b");
}

#[test]
fn a_label_beats_a_caption() {
    let captioned = Element { weak_names: vec!["City".into()], ..element("a", "textbox", "e.g. Oslo") };
    let result = page(&[captioned.clone(), element("b", "textbox", "City")], &[]);
    assert_eq!(found(&named("City"), Use::Type, &result), "b");
    assert_eq!(found(&named("City"), Use::Type, &page(&[element("t", "text", "City"), captioned], &[])), "a");
}

#[test]
fn a_heading_beats_a_field_that_borrows_it_as_a_caption_unless_the_step_types() {
    let captioned = |role| Element { weak_names: vec!["Profile".into()], ..element("f", role, "Your name") };
    let heading = element("h", "heading", "Profile");
    let result = page(&[heading.clone(), captioned("textbox")], &[]);
    assert_eq!([Use::Click, Use::Type].map(|wanted| found(&named("Profile"), wanted, &result)), ["h", "f"]);
    assert_eq!(clicked(&named("Profile"), &[element("t", "text", "Profile"), captioned("textbox")], &[]), "f");
    assert_eq!(clicked(&named("Profile"), &[heading, captioned("checkbox")], &[]), "f");
}

#[test]
fn an_icon_answers_to_what_it_means_unless_words_do() {
    let icon = element("icon", "button", "trash");
    assert_eq!(clicked(&named("Delete"), std::slice::from_ref(&icon), &[]), "icon");
    assert_eq!(clicked(&named("Delete"), &[icon, element("t", "text", "Delete")], &[]), "t");
    assert_eq!(
        clicked(&named("Delete"), &[Element { text: "Trash".into(), ..element("a", "link", "Trash") }], &[]),
        ""
    );
}

#[test]
fn ordinals_count_the_exact_role_while_there_are_enough() {
    let elements = [element("s", "searchbox", ""), element("a", "textbox", ""), element("b", "textbox", "")];
    let nth = |n| clicked(&role("textbox", Some(Ordinal::Nth(n))), &elements, &[]);
    assert_eq!([0, 1, 2, 3, 4].map(nth), ["", "a", "b", "b", ""]);
    assert_eq!(clicked(&role("textbox", None), &elements[..1], &[]), "s");
}

#[test]
fn ordinals_skip_what_is_behind_a_dialog_but_not_what_is_under_a_bar() {
    let button = |id| element(id, "button", "Add");
    let elements = [covered(CoverShape::Dialog, button("a")), covered(CoverShape::Banner, button("b")), button("c")];
    assert_eq!(clicked(&role("button", Some(Ordinal::Nth(1))), &elements, &[]), "b");
}

#[test]
fn an_ordinal_never_counts_across_the_gap_in_a_truncated_result() {
    let result =
        QueryResult { truncated: true, ..page(&[element("first", "button", ""), element("last", "button", "")], &[]) };
    assert_eq!(found(&role("button", Some(Ordinal::Nth(2))), Use::Click, &result), "");
    assert_eq!(found(&role("button", Some(Ordinal::Last)), Use::Click, &result), "last");
}

fn edits() -> [Element; 2] {
    [at(600.0, 0.0, element("t/row1/a", "button", "Edit")), at(600.0, 30.0, element("t/row2/b", "button", "Edit"))]
}

#[test]
fn near_takes_a_whole_match_before_a_word_and_never_a_part() {
    let bobby = element("t/row1/x", "text", "Bobby");
    assert_eq!(clicked(&near("Edit", "Bob"), &edits(), &[bobby.clone(), element("t/row2/y", "text", "Bob Lee")]), "b");
    assert_eq!(
        clicked(
            &near("Edit", "Bob"),
            &edits(),
            &[element("t/row1/x", "text", "Bob Lee"), element("t/row2/y", "text", "Bob")]
        ),
        "b"
    );
    assert_eq!(clicked(&near("Edit", "Bob"), &edits(), &[bobby]), "");
    assert_eq!(clicked(&near("Edit", "Invoice 10"), &edits(), &[element("t/row1/x", "text", "Invoice 104")]), "");
}

#[test]
fn near_prefers_the_mention_that_narrows_the_choice() {
    assert_eq!(
        clicked(&near("Edit", "Bob"), &edits(), &[element("t/top", "text", "Bob"), element("t/row2/y", "text", "Bob")]),
        "b"
    );
}

#[test]
fn near_text_in_two_rows_is_ambiguous() {
    assert_eq!(
        clicked(
            &near("Edit", "Bob"),
            &edits(),
            &[element("t/row1/x", "text", "Bob"), element("t/row2/y", "text", "Bob")]
        ),
        "a b"
    );
}

#[test]
fn near_never_borrows_from_another_row() {
    assert_eq!(clicked(&near("Edit", "Bob"), &edits(), &[element("t/row3/x", "text", "Bob")]), "");
    assert_eq!(clicked(&near("Edit", "Bob"), &edits(), &[]), "");
    let [first, second] = edits();
    let elements = [first, covered(CoverShape::Overlay, second)];
    assert_eq!(clicked(&near("Edit", "Bob"), &elements, &[element("t/row2/y", "text", "Bob")]), "b");
}

#[test]
fn near_a_heading_means_below_it() {
    let elements = [at(0.0, 80.0, element("p/a", "button", "Edit")), at(0.0, 400.0, element("p/b", "button", "Edit"))];
    assert_eq!(
        clicked(&near("Edit", "Shipping"), &elements, &[at(0.0, 110.0, element("p/h", "heading", "Shipping"))]),
        "b"
    );
}

#[test]
fn equal_matches_are_listed_with_their_surroundings_and_a_remedy() {
    let remove = |fruit: &str| Element { surroundings: vec![fruit.into()], ..element(fruit, "button", "Remove") };
    assert_eq!(
        explain_several(&Target::named("Remove"), &[&remove("Apples"), &remove("Pears")]),
        r#""Remove" matches 2 elements: button "Remove" near "Apples"; button "Remove" near "Pears". Say which, as in "Remove" near "Apples" or 1st "Remove""#
    );
}

#[test]
fn no_match_lists_the_closest_names_or_says_what_is_amiss() {
    let controls = page(&[element("a", "link", "Help"), element("b", "button", "Log in")], &[]);
    assert_eq!(
        explain_none(&Target::named("Login"), Use::Click, &controls),
        r#"nothing visible matches "Login". Closest: button "Log in", link "Help""#
    );
    assert!(explain_none(&Target::named("Help"), Use::Type, &controls).ends_with(r#"link "Help" takes no typing"#));
}

#[test]
fn descriptions_go_from_the_bare_name_to_its_row_and_put_figures_last() {
    let edit = Element { surroundings: vec!["12 May".into(), "Bob".into()], ..element("a", "button", "Edit") };
    let all: Vec<_> = descriptions(&edit).into_iter().map(|way| Target::Described(way).to_string()).collect();
    assert_eq!(all[..4], [r#""Edit""#, r#"button "Edit""#, r#""Edit" near "Bob""#, r#"button "Edit" near "Bob""#]);
}

#[test]
fn a_caption_that_names_a_field_in_place_of_its_placeholder_is_still_a_weak_name() {
    let labelled = Element { field: Some(crate::page::Field::Text), ..element("a", "textbox", "Due") };
    let captioned = Element { aliases: vec!["YYYY".into()], weak_names: vec!["Due".into()], ..labelled.clone() };
    assert!(name_score(&captioned, "due") < name_score(&labelled, "due"));
    assert_eq!(name_score(&captioned, "yyyy"), name_score(&labelled, "due"));
}
