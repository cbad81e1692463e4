//! Imports the JSON that Chrome DevTools' Recorder exports.

use serde_json::Value;

use super::{Conversion, Converted, Skip, described, last_tag, list, names_password, text};
use crate::language::{Action, Comparison, Condition, Expectation, Subject, Target};
use crate::page::Chord;

pub(super) fn convert(root: &Value, steps: &[Value]) -> Result<Conversion, String> {
    let mut conversion = Conversion::new(&text(&root["title"]), steps.len())?;
    conversion.timeout = root["timeout"].as_u64().filter(|millis| (1..=3_600_000).contains(millis));
    let mut held = Chord::default();
    for (index, step) in steps.iter().enumerate() {
        let kind = text(&step["type"]);
        // A step in another tab names that tab by its address.
        conversion.tabs = conversion.tabs.max(usize::from(step["target"].as_str().is_some_and(|tab| tab != "main")));
        let converted = match kind.as_str() {
            "close" => conversion.close_tab(steps[index..].iter().all(|step| step["type"] == "close")),
            _ => convert_step(&mut conversion, &kind, step, &mut held),
        };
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
            Err("a flow cannot hold a key while it clicks".into())
        }
        "navigate" => conversion.act(Action::GoTo(text(&step["url"]))),
        "click" => match step["button"].as_str() {
            None | Some("primary") => conversion.click(target(step)?, chains(step).flatten()),
            Some("secondary") => conversion.act(Action::RightClick(target(step)?)),
            Some(_) => Err("a flow has only the left and right buttons".into()),
        },
        "doubleClick" => conversion.act(Action::DoubleClick(target(step)?)),
        "hover" => conversion.act(Action::Hover(target(step)?)),
        "change" => change(conversion, step),
        "keyDown" | "keyUp" => key(conversion, &text(&step["key"]), kind == "keyDown", held),
        "waitForElement" => wait_for(conversion, step),
        "setViewport" => conversion.resize(&format!("{}x{}", text(&step["width"]), text(&step["height"]))),
        "scroll" => Err(Skip::Needless("a step scrolls to its target")),
        "waitForExpression" => Err("a flow runs no script; write an expectation instead".into()),
        _ => Err("a flow has no such step".into()),
    }
}

fn change(conversion: &mut Conversion, step: &Value) -> Converted {
    let (field, value) = (target(step)?, text(step.get("value").ok_or("it has no value")?));
    let last_parts =
        || chains(step).filter_map(|chain| chain.last().cloned()).filter(|part| !part.starts_with("text/"));
    // The file does not record the kind of field. Where the selectors do not tell, `type` picks from a list too.
    let is_select = last_parts().any(|selector| !selector.starts_with("aria/") && last_tag(&selector) == "select");
    let is_password = last_parts().any(|selector| names_password(&selector));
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
    let pairs = |key: &str| step[key].as_object().into_iter().flatten();
    let (is_bare, is_visible) =
        (pairs("properties").chain(pairs("attributes")).next().is_none(), step["visible"].as_bool().unwrap_or(true));
    let (operator, count) = (step["operator"].as_str().unwrap_or(">="), step["count"].as_u64().unwrap_or(1));
    let comparison = match operator {
        "==" => Comparison::Exactly,
        "<=" => Comparison::AtMost,
        _ => Comparison::AtLeast,
    };
    match (count, comparison, is_visible, is_bare) {
        (1, Comparison::AtLeast | Comparison::Exactly, true, false) => {}
        (1, Comparison::AtLeast, true, true) => return conversion.expect(Expectation::Is(target, Condition::Visible)),
        (1, Comparison::AtLeast, false, true) | (0, Comparison::Exactly | Comparison::AtMost, true, true) => {
            return conversion.expect(Expectation::Is(target, Condition::Hidden));
        }
        (_, _, true, true) => return conversion.expect(Expectation::Count(target, comparison, count.to_string())),
        _ => return Err("a flow checks the properties of one element that shows".into()),
    }
    let attributes = pairs("attributes").map(|(name, value)| {
        Ok(Expectation::HasAttribute { target: target.clone(), name: name.clone(), value: Some(text(value)) })
    });
    let checks = pairs("properties").map(|(name, value)| match (name.as_str(), value.as_bool()) {
        ("value", _) => Ok(Expectation::HasValue(target.clone(), text(value))),
        ("innerText" | "textContent", _) => Ok(Expectation::HasExactText(target.clone(), text(value))),
        ("checked", Some(true)) => Ok(Expectation::Is(target.clone(), Condition::Checked)),
        ("checked", Some(false)) => Ok(Expectation::Is(target.clone(), Condition::Unchecked)),
        ("disabled", Some(true)) => Ok(Expectation::Is(target.clone(), Condition::Disabled)),
        ("disabled", Some(false)) => Ok(Expectation::Is(target.clone(), Condition::Enabled)),
        _ => Err("of an element's properties, a flow checks only its value, text, tick and being enabled"),
    });
    checks.chain(attributes).collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(|check| conversion.expect(check))
}

fn expect_navigation(conversion: &mut Conversion, step: &Value) {
    for event in list(&step["assertedEvents"]).iter().filter(|event| event["type"] == "navigation") {
        let Ok(url) = url::Url::parse(&text(&event["url"])) else { continue };
        // Each part must be whole, so that `/me/` does not pass on `/members`. One with a digit may be an id.
        let route = url.fragment().filter(|route| route.contains('/')).and_then(|route| route.split('?').next());
        let parts = route.unwrap_or(url.path()).trim_end_matches('/').split('/').skip(1);
        let path: String =
            parts
                .map(|part| {
                    if part.contains(char::is_numeric) {
                        "/[^/?#]+".into()
                    } else {
                        format!("/{}", regex::escape(part))
                    }
                })
                .collect();
        let pattern = format!("{}/?($|[?#])", if path.is_empty() { "://[^/]+" } else { &path });
        conversion.draft.expect(Expectation::Matches { subject: Subject::Url, pattern, is_negated: false });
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
