//! Imports the JSON that Chrome DevTools' Recorder exports.

use serde_json::Value;

use super::{Conversion, Converted, described, list, text};
use crate::flow::volatile::stable_url_parts;
use crate::language::{Action, Condition, Expectation, Target, mentions_password};
use crate::page::Chord;

pub(super) fn convert(root: &Value, steps: &[Value]) -> Result<Conversion, String> {
    let mut conversion = Conversion::new(&text(&root["title"]), steps.len())?;
    conversion.timeout = root["timeout"].as_u64().filter(|millis| (1..=3_600_000).contains(millis));
    let mut held = Chord::default();
    for (index, step) in steps.iter().enumerate() {
        let kind = text(&step["type"]);
        let converted = convert_step(&mut conversion, &kind, step, &mut held);
        if converted.is_ok() && kind != "navigate" {
            expect_navigation(&mut conversion, step);
        }
        conversion.note(index + 1, &kind, converted);
    }
    Ok(conversion)
}

fn convert_step(conversion: &mut Conversion, kind: &str, step: &Value, held: &mut Chord) -> Converted {
    match kind {
        "click" | "doubleClick" if held.control || held.meta || held.shift || held.alt => {
            Err("a flow cannot hold a key while it clicks")
        }
        "navigate" => conversion.act(Action::GoTo(text(&step["url"]))),
        "click" => match step["button"].as_str() {
            None | Some("primary") => conversion.act(Action::Click(target(step)?)),
            Some("secondary") => conversion.act(Action::RightClick(target(step)?)),
            Some(_) => Err("a flow has only the left and right buttons"),
        },
        "doubleClick" => conversion.act(Action::DoubleClick(target(step)?)),
        "hover" => conversion.act(Action::Hover(target(step)?)),
        "change" => change(conversion, step),
        "keyDown" | "keyUp" => key(conversion, &text(&step["key"]), kind == "keyDown", held),
        "waitForElement" => wait_for(conversion, step),
        "close" => conversion.act(Action::CloseTab),
        "setViewport" => Err("not needed: the window's size is not part of a flow"),
        "scroll" => Err("not needed: a step scrolls to its target"),
        "waitForExpression" => Err("a flow runs no script; write an expectation instead"),
        _ => Err("a flow has no such step"),
    }
}

fn change(conversion: &mut Conversion, step: &Value) -> Converted {
    let (field, value) = (target(step)?, text(step.get("value").ok_or("it has no value")?));
    let last_parts =
        || chains(step).filter_map(|chain| chain.last().cloned()).filter(|part| !part.starts_with("text/"));
    // The file does not record the kind of field, so it is guessed from the selectors.
    let is_select = last_parts().any(|selector| {
        let last = selector.rsplit(['/', ' ', '>']).next().unwrap_or_default();
        !selector.starts_with("aria/") && last.split(['[', '.', '#', ':']).next() == Some("select")
    });
    let is_password = last_parts().any(|selector| mentions_password(&selector));
    let action = if is_select {
        Action::Select { option: value, within: field }
    } else {
        Action::Type { text: value, into: field }
    };
    conversion.fill_in(action, is_password)
}

fn key(conversion: &mut Conversion, key: &str, down: bool, held: &mut Chord) -> Converted {
    match key {
        "Control" => held.control = down,
        "Shift" => held.shift = down,
        "Alt" => held.alt = down,
        "Meta" => held.meta = down,
        _ if down => return conversion.act(Action::Press(Chord { key: key.to_owned(), ..held.clone() })),
        _ => {}
    }
    Ok(())
}

fn wait_for(conversion: &mut Conversion, step: &Value) -> Converted {
    let target = target(step)?;
    let present = match (step["operator"].as_str().unwrap_or("=="), step["count"].as_u64().unwrap_or(1)) {
        ("==" | ">=", 1) => true,
        ("==" | "<=", 0) => false,
        _ => return Err("a flow cannot count elements"),
    };
    let shows = present == step["visible"].as_bool().unwrap_or(true);
    let properties = step["properties"].as_object().filter(|properties| !properties.is_empty());
    if step["attributes"].as_object().is_some_and(|attributes| !attributes.is_empty())
        || (properties.is_some() && !shows)
    {
        return Err("a flow checks what shows, not attributes");
    }
    let Some(properties) = properties else {
        return conversion.expect(Expectation::Is(target, if shows { Condition::Visible } else { Condition::Hidden }));
    };
    let checks = properties.iter().map(|(name, value)| match (name.as_str(), value.as_bool()) {
        ("value", _) => Ok(Expectation::HasValue(target.clone(), text(value))),
        ("innerText" | "textContent", _) => Ok(Expectation::HasText(target.clone(), text(value))),
        ("checked", Some(true)) => Ok(Expectation::Is(target.clone(), Condition::Checked)),
        ("checked", Some(false)) => Ok(Expectation::Is(target.clone(), Condition::Unchecked)),
        ("disabled", Some(true)) => Ok(Expectation::Is(target.clone(), Condition::Disabled)),
        ("disabled", Some(false)) => Ok(Expectation::Is(target.clone(), Condition::Enabled)),
        _ => Err("of an element's properties, a flow checks only its value, text, tick and being enabled"),
    });
    checks.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(|check| conversion.expect(check))
}

fn expect_navigation(conversion: &mut Conversion, step: &Value) {
    for event in list(&step["assertedEvents"]).iter().filter(|event| event["type"] == "navigation") {
        if let Some(part) = stable_url_parts(&text(&event["url"]), &[]).into_iter().next() {
            conversion.draft.expect(Expectation::UrlContains(part));
        }
    }
}

/// The step's alternative selectors. Each is a chain, from an ancestor or a shadow host inwards.
fn chains(step: &Value) -> impl Iterator<Item = Vec<String>> {
    list(&step["selectors"]).iter().map(|chain| match chain {
        Value::Array(parts) => parts.iter().map(text).collect(),
        single => vec![text(single)],
    })
}

/// Picks the best selector. Names come first as they change least, and `text/` last as the Recorder truncates it.
fn target(step: &Value) -> Result<Target, &'static str> {
    let ranked = chains(step).filter_map(|chain| {
        let (last, outer) = chain.split_last()?;
        let (kind, selector) = last.split_once('/').unwrap_or_default();
        match kind {
            "aria" => Some((0, named(selector).or_else(|| enclosing_name(selector, outer))?)),
            "pierce" if outer.is_empty() => Some((2, Target::Css(selector.to_owned()))),
            "xpath" if outer.is_empty() => Some((3, Target::Xpath(selector.to_owned()))),
            "text" if step["type"] != "change" => Some((5, described(None, selector)?)),
            "pierce" | "xpath" | "text" => None,
            _ => Some((if outer.is_empty() { 1 } else { 4 }, Target::Css(last.clone()))),
        }
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, target)| target).ok_or("it has no selector that a flow can use")
}

/// Parses `Save` or `Save[role="button"]`.
fn named(selector: &str) -> Option<Target> {
    let (name, role) = selector.rsplit_once("[role=").map_or((selector, None), |(name, role)| (name, Some(role)));
    described(role.map(|role| role.trim_matches(['"', '\'', ']'])), &name.replace('\\', ""))
}

/// A click on a button's icon or inner span is a click on the button.
fn enclosing_name(selector: &str, outer: &[String]) -> Option<Target> {
    let is_decoration =
        ["generic", "image", "img", "paragraph"].iter().any(|role| selector == format!("[role=\"{role}\"]"));
    named(outer.last().filter(|_| is_decoration)?.strip_prefix("aria/")?)
}
