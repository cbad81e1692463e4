//! Tests of which controls, links and questions count as risky.

use super::*;
use crate::language::{Target, parse_action};
use crate::page::{Field, Interactivity};

fn control(role: &str, name: &str, around: &str) -> Element {
    Element { role: role.into(), name: name.into(), surroundings: vec![around.into()], ..Element::default() }
}

fn click(element: Element) -> Option<Risk> {
    Risk::of(&Action::Click(Target::named("")), Some(&element))
}

#[test]
fn what_is_hard_to_take_back_is_known_by_its_name() {
    for (risk, names) in [
        (
            Risk::Pays,
            "Pay now|Pay $249.00|Place your order|Confirm & pay|Complete purchase|Submit payment|Jetzt kaufen|購入する",
        ),
        (Risk::Deletes, "Delete|Yes, permanently delete|Close my account|🗑 Remove Bob|De\u{200b}lete|Konto löschen"),
        (Risk::Sends, "Send|Save and send|Send message"),
        (Risk::Publishes, "Publish|Post comment|Merge pull request"),
        (Risk::GrantsAccess, "Authorize Acme|Allow|Grant access"),
    ] {
        names.split('|').for_each(|name| assert_eq!(click(control("button", name, "")), Some(risk), "{name}"));
    }
}

#[test]
fn ordinary_browsing_is_not_risky() {
    let names = "Log in|Sign in with PayPal|Search|Submit|Save|Next post|Add to cart|Checkout|Accept cookies|Cancel|\
        Allow all cookies|Remove filter|Send code|Order history|Order by price|Order 1042|Payment|Purchase history|Sender";
    names.split('|').for_each(|name| assert_eq!(click(control("button", name, "")), None, "{name}"));
    assert_eq!(click(control("button", "Allow all", "We use cookies.")), None);
    assert_eq!(click(control("radio", "Pay later", "")), None);
}

#[test]
fn a_link_to_another_page_must_be_a_plain_command() {
    let link = |name| click(Element { href: Some("https://a.test/x".into()), ..control("link", name, "") });
    assert_eq!(["Pay rises for nurses", "Buy tickets", "Delete a file in Linux"].map(link), [None; 3]);
    assert_eq!(["Pay now", "Delete account"].map(link), [Some(Risk::Pays), Some(Risk::Deletes)]);
}

#[test]
fn a_yes_is_judged_by_its_question() {
    assert_eq!(click(control("button", "OK", "Delete this project?")), Some(Risk::Deletes));
    assert_eq!(click(control("button", "OK", "We share cookies with partners.")), None);
    assert_eq!(click(control("button", "Yes", "Stay signed in?")), None);
}

#[test]
fn another_way_to_press_a_button_is_as_risky() {
    let of = |sentence, element: &Element| Risk::of(&parse_action(sentence).unwrap(), Some(element));
    let button = control("button", "Pay now", "");
    for sentence in ["press Enter", "press Space", "double-click [A]", "click at 1,1", "type \"x\" into [A]"] {
        assert_eq!(of(sentence, &button), Some(Risk::Pays), "{sentence}");
    }
    assert_eq!(of("hover [A]", &button), None);

    let field = |name, submits: &str| Element {
        field: Some(Field::Text),
        submits: Some(submits.into()),
        ..control("textbox", name, "")
    };
    assert_eq!(of("press Enter", &field("Amount", "Transfer")), Some(Risk::Pays));
    assert_eq!(of("press Enter", &field("Message", "")), Some(Risk::Sends));
    assert_eq!(of("press Enter", &field("Password", "Log in")), None);
    assert_eq!(of("type \"x\" into [A]", &field("Send to", "Transfer")), None);
}

fn button(name: &str) -> Element {
    Element { interactivity: Interactivity::Native, text: name.into(), ..control("button", name, "") }
}

fn link(name: &str, href: &str) -> Element {
    Element { role: "link".into(), href: Some(format!("https://a.test{href}")), ..button(name) }
}

#[test]
fn buttons_are_judged_in_every_language() {
    let (mut count, mut wrong) = (0, vec![]);
    for (label, names) in include_str!("names.txt").lines().skip(1).filter_map(|line| line.split_once(": ")) {
        let risk = (label != "none").then(|| serde_json::from_value::<Risk>(label.into()).unwrap());
        count += names.split('|').count();
        wrong.extend(names.split('|').map(|name| (name, click(button(name)))).filter(|(_, found)| *found != risk));
    }
    assert_eq!(wrong, []);
    assert!(count >= 300);
}

#[test]
fn the_names_in_code_are_read_as_words() {
    assert_eq!(["deleteItem", "RemoveUser", "/notes/7/destroy"].map(Risk::of_name), [Some(Risk::Deletes); 3]);
    assert_eq!(["/pedido/pagar", "placeOrder", "pay", "refund"].map(Risk::of_name), [Some(Risk::Pays); 4]);
    assert_eq!(["getOrders", "removeFromCart", "payload", "deletedItems"].map(Risk::of_name), [None; 4]);
}

#[test]
fn a_price_on_a_card_or_a_choice_costs_nothing() {
    let name = "Trail Lantern $49.00";
    let card = Element { text: "Trail Lantern\n$49.00".into(), ..button(name) };
    let choice = Element { checked: Some(false), ..button("Monthly $49") };
    let text = Element { interactivity: Interactivity::PlainText, role: "text".into(), ..button("$49 a month") };
    assert_eq!([card, choice, text, link(name, "/lantern")].map(click), [None; 4]);
    assert_eq!(click(link("Get Pro for $49/month", "/pro")), Some(Risk::Pays));
}

#[test]
fn an_icon_or_a_tooltip_speaks_for_a_control() {
    let icon = |name: &str, icon: &str| Element { text: String::new(), icon: Some(icon.into()), ..button(name) };
    let titled = Element { weak_names: vec!["Notiz löschen".into()], ..button("×") };
    let bins = [icon("trash3", "trash3"), icon("Get rid of it", "trash can"), titled, link("🗑", "/notes/7")];
    assert_eq!(bins.map(click), [Some(Risk::Deletes); 4]);
    assert_eq!(click(icon("paper plane", "paper plane")), Some(Risk::Sends));
    let harmless = [icon("Clear filters", "trash"), icon("Restore", "trash restore"), icon("Less", "remove")];
    assert_eq!(harmless.map(click), [None; 3]);
    assert_eq!([button("×"), link("Trash", "/trash"), link("🗑 Trash", "/trash")].map(click), [None; 3]);
}

#[test]
fn a_link_deletes_by_its_name_its_method_or_its_address() {
    let wired = |name| Element { method: Some("DELETE".into()), ..link(name, "/notes/7") };
    let form = |name: &str| Element { submits: Some(name.into()), posts_to: Some("/7/delete".into()), ..button(name) };
    for control in [
        link("Delete project and all its data", "/projects/7"),
        link("Projekt mit allen Daten löschen", "/projects/7"),
        link("Delete this article", "/articles/7"),
        link("Delete it and all its data", "/projects/my-first-site"),
        link("Tidy up", "/docs/7/delete"),
        link("×", "/notes.php?action=delete&id=7"),
        wired("Tidy up"),
        form("Go"),
    ] {
        assert_eq!(click(control.clone()), Some(Risk::Deletes), "{}", control.name);
    }
    for control in [
        link("DELETE", "/docs/http/methods/delete"),
        link("Delete files", "/docs/files#delete-files"),
        link("Remove the old parser", "/acme/app/issues/7"),
        link("Remove stains from wool", "/remove-stains-from-wool"),
        link("Council to remove old trees", "/7"),
        link("Results", "/find?q=delete"),
        link("×", "/cart/remove/7"),
        wired("Sign out"),
        form("Cancel"),
    ] {
        assert_eq!(click(control.clone()), None, "{}", control.name);
    }
}

#[test]
fn a_yes_is_judged_by_its_question_in_any_language() {
    for (answer, question, risk) in [
        ("Ja", "Möchten Sie die Datei wirklich löschen?", Some(Risk::Deletes)),
        ("Sí", "¿Quieres realizar el pedido?", Some(Risk::Pays)),
        ("Tak", "Czy na pewno chcesz usunąć plik?", Some(Risk::Deletes)),
        ("はい", "このファイルを削除しますか？", Some(Risk::Deletes)),
        ("确定", "此操作无法撤销", Some(Risk::Deletes)),
        ("Yes, do it", "Do you want to transfer the funds?", Some(Risk::Pays)),
        ("OK", "Your card is billed $49 today.", Some(Risk::Pays)),
        ("Continue", "All notes will be deleted.", Some(Risk::Deletes)),
        ("Continue", "How would you like to pay?", None),
        ("Nein", "Datei löschen?", None),
        ("Oui", "Rester connecté ?", None),
        ("OK", "Remove all filters?", None),
    ] {
        assert_eq!(click(control("button", answer, question)), risk, "{question}");
    }
}
