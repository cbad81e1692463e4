//! Parses actions.

use super::SentenceError::FreeForm;
use super::target::target;
use super::token::{Token, after, around, non_empty_text, text, tokens, unclosed};
use super::{Action, Description, Parsed, Target, is_variable_name, key, malformed, placeholders, request};
use crate::page::{DialogAnswer, Direction, PromptAnswer};

type Reader = fn(&[Token]) -> Parsed<Action>;

/// How each form begins, and what reads the rest. The first beginning that fits decides.
const FORMS: &[(&str, Reader)] = &[
    ("go|navigate to", go_to),
    ("go back", |rest| alone(rest, Action::Back)),
    ("go forward", |rest| alone(rest, Action::Forward)),
    ("reload|refresh", |rest| alone(after(rest, "the page").unwrap_or(rest), Action::Reload)),
    ("click", |rest| target(skip(rest, "on")).map(Action::Click)),
    ("double-click", |rest| target(skip(rest, "on")).map(Action::DoubleClick)),
    ("double click", |rest| target(skip(rest, "on")).map(Action::DoubleClick)),
    ("right-click", |rest| target(skip(rest, "on")).map(Action::RightClick)),
    ("right click", |rest| target(skip(rest, "on")).map(Action::RightClick)),
    ("hover", |rest| target(skip(rest, "over|on")).map(Action::Hover)),
    ("type", type_into),
    ("press", |rest| key::chord(rest).map(Action::Press)),
    ("select", select),
    ("unselect|deselect", unselect),
    ("check", check),
    ("uncheck", |rest| target(rest).map(Action::Uncheck)),
    ("scroll to", scroll_to),
    ("scroll", scroll),
    ("drag", |rest| around(rest, "to|onto", |from, to| Ok(Action::Drag { from: target(from)?, to: target(to)? }))),
    ("upload", upload),
    ("accept dialog", accept),
    ("accept the dialog", accept),
    ("dismiss dialog", |rest| alone(rest, Action::AnswerDialog(DialogAnswer::default()))),
    ("dismiss the dialog", |rest| alone(rest, Action::AnswerDialog(DialogAnswer::default()))),
    ("switch to tab", |rest| non_empty_text(rest, "the tab's title").map(Action::SwitchTab)),
    ("close tab", |rest| alone(rest, Action::CloseTab)),
    ("read", read),
    ("collect", collect),
    ("focus", focus),
    ("stub", request::stub),
    ("send", request::send),
    ("fail", |rest| if let [Token::Quoted(reason)] = rest { Ok(Action::Fail(reason.clone())) } else { Err(FreeForm) }),
    ("allow permission", |rest| permission(rest, true)),
    ("deny permission", |rest| permission(rest, false)),
    ("set location", location),
    ("set http sign-in", sign_in),
    ("set viewport", |rest| setting(rest).map(Action::SetViewport)),
    ("set color|colour scheme", |rest| setting(rest).map(Action::SetColorScheme)),
    ("set color-scheme", |rest| setting(rest).map(Action::SetColorScheme)),
];

pub fn parse_action(sentence: &str) -> Parsed<Action> {
    let tokens = tokens(sentence)?;
    if tokens.is_empty() {
        return malformed(r#"the step is empty; write what to do, as in click "Save""#);
    }
    let (rest, read) = FORMS.iter().find_map(|(start, read)| Some((after(&tokens, start)?, read))).ok_or(FreeForm)?;
    if rest.last() == Some(&Token::Unclosed) { unclosed() } else { read(rest) }
}

fn alone(rest: &[Token], action: Action) -> Parsed<Action> {
    if rest.is_empty() { Ok(action) } else { Err(FreeForm) }
}

fn skip<'t, 'a>(tokens: &'t [Token<'a>], keyword: &str) -> &'t [Token<'a>] {
    after(tokens, keyword).filter(|rest| !rest.is_empty()).unwrap_or(tokens)
}

fn go_to(rest: &[Token]) -> Parsed<Action> {
    match rest {
        [Token::Word(address)] if address.contains(['.', '/', ':', '{']) => Ok(Action::GoTo((*address).to_owned())),
        [] | [Token::Quoted(_)] => non_empty_text(rest, "the address").map(Action::GoTo),
        _ => Err(FreeForm),
    }
}

fn type_into(rest: &[Token]) -> Parsed<Action> {
    let keyword = match rest {
        [] | [Token::Quoted(_)] => return malformed(r#"say what goes where, as in type "Oslo" into "City""#),
        [Token::Quoted(text), word, field @ ..] if word.is("into|in") => {
            return Ok(Action::Type { text: text.clone(), into: target(field)? });
        }
        _ => "into",
    };
    around(rest, keyword, |typed, field| Ok(Action::Type { text: text(typed)?, into: target(field)? }))
}

fn select(rest: &[Token]) -> Parsed<Action> {
    if rest.is_empty() {
        return malformed(r#"say what to select where, as in select "Norway" in "Country""#);
    }
    around(rest, "in|from", |option, list| Ok(Action::Select { option: text(option)?, within: target(list)? }))
}

fn unselect(rest: &[Token]) -> Parsed<Action> {
    if rest.is_empty() {
        return malformed(r#"say what to take out of where, as in unselect "Billing" in "Labels""#);
    }
    around(rest, "in|from", |option, list| Ok(Action::Unselect { option: text(option)?, within: target(list)? }))
}

/// `check out` and `check prices on example.com` are other senses of the word.
fn check(rest: &[Token]) -> Parsed<Action> {
    let quotes = rest.iter().any(|token| matches!(token, Token::Quoted(_)));
    let other_sense = rest.iter().any(|token| token.is("out|in|on|all"));
    if other_sense && !quotes { Err(FreeForm) } else { target(rest).map(Action::Check) }
}

fn scroll_to(rest: &[Token]) -> Parsed<Action> {
    match rest {
        [edge] if edge.is("top|bottom|end|start") => Err(FreeForm),
        _ => target(rest).map(Action::ScrollTo),
    }
}

fn scroll(rest: &[Token]) -> Parsed<Action> {
    use Direction::*;
    if rest.is_empty() {
        return malformed("say which way: scroll down, up, left or right");
    }
    let ways = [("down", Down), ("up", Up), ("left", Left), ("right", Right)];
    let (rest, direction) = ways.iter().find_map(|(word, way)| Some((after(rest, word)?, *way))).ok_or(FreeForm)?;
    match after(rest, "in") {
        Some(region) => Ok(Action::Scroll { direction, within: Some(target(region)?) }),
        None => alone(rest, Action::Scroll { direction, within: None }),
    }
}

fn upload(rest: &[Token]) -> Parsed<Action> {
    if let [] | [Token::Quoted(_)] = rest {
        return malformed(r#"say what goes where, as in upload "notes.txt" to "Attachment""#);
    }
    around(rest, "to|into", |file, field| {
        if file.iter().any(|token| token.word().is_some_and(|word| !word.contains(['.', '/', '{']))) {
            return Err(FreeForm);
        }
        // No path holds a line break or a tab: `files\notes.txt` is a Windows path.
        let path = non_empty_text(file, "the file's path")?.replace('\n', "\\n").replace('\t', "\\t");
        Ok(Action::Upload { path, to: target(field)? })
    })
}

fn accept(rest: &[Token]) -> Parsed<Action> {
    let answer = |text| Action::AnswerDialog(DialogAnswer { accept: true, text });
    match after(rest, "with") {
        Some([]) => malformed(r#"the answer is missing, as in accept dialog with "Notes""#),
        Some(typed) => Ok(answer(Some(text(typed)?))),
        None => alone(rest, answer(None)),
    }
}

fn read(rest: &[Token]) -> Parsed<Action> {
    around(rest, "as", |from, name| {
        let from = target(from)?;
        let name = match name {
            [Token::Word(name)] => name,
            [Token::Quoted(name)] => name.as_str(),
            _ => return Err(FreeForm),
        };
        match name.trim_start_matches("{{").trim_end_matches("}}") {
            name if is_variable_name(name) => Ok(Action::Read { from, name: name.to_owned() }),
            _ => malformed(format!("{name:?} cannot name a variable; use letters, digits, _ and -")),
        }
    })
}

/// `collect prices` is a task for a model.
fn collect(rest: &[Token]) -> Parsed<Action> {
    let quotes = rest.iter().any(|token| matches!(token, Token::Quoted(_)));
    match target(rest)? {
        Target::Described(Description { name: Some(_), .. }) if !quotes => Err(FreeForm),
        target => Ok(Action::Collect(target)),
    }
}

/// `focus on speed` is a task for a model.
fn focus(rest: &[Token]) -> Parsed<Action> {
    if rest.iter().any(|token| matches!(token, Token::Quoted(_))) {
        target(skip(rest, "on")).map(Action::Focus)
    } else {
        Err(FreeForm)
    }
}

fn permission(rest: &[Token], allowed: bool) -> Parsed<Action> {
    setting(rest).map(|permission| Action::AnswerPrompts(PromptAnswer::Permission { permission, allowed }))
}

/// `set location to Oslo` is a task for a model.
fn location(rest: &[Token]) -> Parsed<Action> {
    let place = text(skip(rest, "to")).unwrap_or_default();
    if place.contains(char::is_alphabetic) {
        return Err(FreeForm);
    }
    place.parse().map(|location| Action::AnswerPrompts(PromptAnswer::Location { location })).or_else(malformed)
}

/// A password that is spelled out would stand in every report.
fn sign_in(rest: &[Token]) -> Parsed<Action> {
    match skip(rest, "to") {
        [Token::Quoted(user), with, Token::Quoted(password)]
            if with.is("with")
                && placeholders(password).first().is_some_and(|name| *password == format!("{{{{{name}}}}}")) =>
        {
            Ok(Action::AnswerPrompts(PromptAnswer::SignIn { user: user.clone(), password: password.clone() }))
        }
        _ => malformed(r#"name a secret as the password, as in set HTTP sign-in "ann" with "{{PASSWORD}}""#),
    }
}

/// A value in words, such as `that of a phone`, is for a model.
fn setting<T: std::str::FromStr<Err = String>>(rest: &[Token]) -> Parsed<T> {
    let value = match skip(rest, "to") {
        [Token::Quoted(value)] => value.clone(),
        words => words.iter().map(Token::word).collect::<Option<String>>().ok_or(FreeForm)?,
    };
    let is_phrase = rest.len() > 2 && !value.starts_with(|first: char| first.is_ascii_digit());
    value.parse().or_else(|problem: String| if is_phrase { Err(FreeForm) } else { malformed(problem) })
}
