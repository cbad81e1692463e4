//! Judges the risk of pressing a control from its names, its icon, its URL and the text around it.

use super::address::Address;
use super::name::Name;
use super::{Risk, icon, price};
use crate::page::{Element, Interactivity};
use crate::rules::lexicon::List;

/// A longer name is a sentence, which may contain any verb.
const MAX_COMMAND_WORDS: usize = 8;
/// In CSS pixels. Anything taller is a card.
const MAX_BUTTON_HEIGHT: f64 = 100.0;

pub fn risk(control: &Element) -> Option<Risk> {
    let only_chooses = matches!(control.role.as_str(), "checkbox" | "radio" | "tab" | "combobox" | "heading");
    if control.field.is_some() || only_chooses {
        return None;
    }
    let name = Name::of(&control.name);
    let around = control.surroundings.join(" ");
    let by_name = match destination(control) {
        Some(address) => of_link(control, &name, &Address::of(address)),
        None => of_button(control, &name),
    };
    by_name
        .filter(|risk| *risk != Risk::GrantsAccess || !Name::of(&around).has(List::Cookies))
        .or_else(|| of_answer(&name, &around))
        .or_else(|| request_deletes(control, &name).then_some(Risk::Deletes))
}

/// The risk of a button of which only the name is known.
pub fn risk_of_button(name: &str) -> Option<Risk> {
    risk(&Element {
        role: "button".into(),
        name: name.into(),
        interactivity: Interactivity::Native,
        ..Element::default()
    })
}

/// Where a link leads. None if it acts as a button.
fn destination(control: &Element) -> Option<&str> {
    let href = control.href.as_deref()?;
    let is_scripted = href.starts_with("javascript:") || href.split_once('#').is_some_and(|(_, id)| id.len() <= 1);
    (!is_scripted && !writes(control) && control.role != "button").then_some(href)
}

fn writes(control: &Element) -> bool {
    matches!(control.method.as_deref(), Some("POST" | "PUT" | "PATCH" | "DELETE"))
}

fn of_button(control: &Element, name: &Name) -> Option<Risk> {
    let is_declared = control.interactivity >= Interactivity::Role;
    let is_card = control.rect.height > MAX_BUTTON_HEIGHT || control.text.lines().count() > 2;
    let own = |name: &Name| {
        let command = name.command()?;
        let is_short = name.length() <= MAX_COMMAND_WORDS && !is_card;
        // A question such as "Can I delete my account?" only opens its answer.
        let is_asking = name.ends_in_question_mark() && name.length() > 3 && !name.words.opens_clause(command.verb);
        (!is_asking && (is_short || is_declared && !is_card || name.is_led_by(&command))).then_some(command.risk)
    };
    let tooltip = |name: &Name| name.command().filter(|command| name.is_led_by(command)).map(|command| command.risk);
    let priced = |name: &Name| {
        let is_choice = control.checked.or(control.selected).or(control.expanded).is_some() || control.role == "option";
        let is_one_line = is_declared && control.role == "button" && control.text.lines().count() <= 1;
        let is_button =
            !is_card && !is_choice && (control.interactivity > Interactivity::PlainText || control.role == "button");
        (is_button && (price::is_offer(name) || is_one_line && price::is_charge(name))).then_some(Risk::Pays)
    };
    let aliases: Vec<Name> = control.aliases.iter().map(|alias| Name::of(alias)).collect();
    let is_harmless = is_harmless(name);
    [name].into_iter().chain(&aliases).find_map(|name| own(name).or_else(|| priced(name))).or_else(|| {
        let titled = || control.weak_names.iter().find_map(|weak_name| tooltip(&Name::of(weak_name)));
        titled().or_else(|| icon::risk(control)).filter(|_| !is_harmless)
    })
}

/// Links need stronger evidence than buttons, as a headline or menu entry may contain any verb.
fn of_link(link: &Element, name: &Name, address: &Address) -> Option<Risk> {
    if address.is_article(name) {
        return None;
    }
    let is_wordless = !link.text.contains(char::is_alphabetic);
    let titles = link.weak_names.iter().filter(|_| is_wordless);
    let names = [&link.name].into_iter().chain(&link.aliases).chain(titles);
    names.map(|name| Name::of(name)).find_map(|name| of_link_name(link, &name)).or_else(|| {
        let is_icon = is_wordless && (link.icon.is_some() || !link.name.contains(char::is_alphabetic));
        icon::risk(link).filter(|risk| is_icon && *risk == Risk::Deletes && !is_harmless(name))
    })
}

fn of_link_name(link: &Element, name: &Name) -> Option<Risk> {
    let (length, is_one_line) = (name.length(), link.text.lines().count() <= 1);
    let Some(command) = name.command() else {
        let is_taken = name.words.all(List::Takes).any(|verb| name.words.before(verb).trim().is_empty());
        return (is_taken && is_one_line && length <= MAX_COMMAND_WORDS && price::is_charge(name))
            .then_some(Risk::Pays);
    };
    let is_prose = name.words.all(List::Prose).any(|word| word.language == command.verb.language);
    let is_plain = match command.risk {
        Risk::Deletes => length <= 2 || name.is_led_by(&command) && !is_prose && !name.ends_in_question_mark(),
        _ if price::is_charge(name) => name.is_led_by(&command) && length <= MAX_COMMAND_WORDS,
        _ if command.object.is_some() => length <= 4 && name.is_led_by(&command),
        // "Buy" and "Donate" links open a shop or a form, but a "Pay" link may charge a saved card.
        _ if command.verb.list == List::Pays && name.is_led_by(&command) => length <= 3,
        _ => length <= 3 && (name.has(List::Now) || name.text.contains(|c: char| c.is_ascii_digit())),
    };
    (is_plain && is_one_line).then_some(command.risk)
}

/// For a button such as "OK", the risk comes from the question around it.
fn of_answer(name: &Name, around: &str) -> Option<Risk> {
    if name.begins_with_only(List::Assents) {
        return Risk::of_question(around);
    }
    // "Continue" is on every form, so it counts as an answer only beside a warning.
    let is_warned = name.begins_with_only(List::Save) && Name::of(around).has(List::Lasting);
    is_warned.then(|| Risk::of_question(around)).flatten()
}

fn request_deletes(control: &Element, name: &Name) -> bool {
    // The "Cancel" of a form is often a submit button that a script stops.
    let backs_out =
        control.submits.is_some() && (name.begins_with_only(List::Ends) || name.begins_with_only(List::Negation));
    let address = control.posts_to.as_deref().filter(|_| !backs_out).or(control.href.as_deref());
    let deletes = control.method.as_deref() == Some("DELETE") || address.is_some_and(|to| Address::of(to).deletes());
    // Signing out sends a DELETE too, but is harmless.
    deletes && !name.has(List::SignOut) && !name.has(List::Trifles)
}

/// Whether the name shows that the control is harmless, whatever its icon or tooltip.
fn is_harmless(name: &Name) -> bool {
    [List::Trifles, List::Looks, List::Codes, List::Cookies, List::Innocent].into_iter().any(|list| name.has(list))
}
