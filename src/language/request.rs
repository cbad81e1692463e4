//! Parses the sentences about requests: `stub`, `send` and `request`.

use super::SentenceError::FreeForm;
use super::token::{Token, after, before};
use super::{Action, Expectation, Parsed, RequestOutcome, StubBody, is_variable_name, malformed};
use crate::page::RequestFilter;

const METHODS: &str = "get|head|post|put|patch|delete|options";

fn method(token: &Token) -> Option<String> {
    token.word().filter(|_| token.is(METHODS)).map(str::to_ascii_uppercase)
}

/// Parses `[METHOD] "part"`, and returns what follows it.
fn filter<'t, 'a>(tokens: &'t [Token<'a>]) -> Parsed<(RequestFilter, &'t [Token<'a>])> {
    let method = tokens.first().and_then(method);
    match &tokens[usize::from(method.is_some())..] {
        [Token::Quoted(part), ..] if part.trim().is_empty() => {
            malformed(r#"the part of the address is missing, as in "/api/orders""#)
        }
        [Token::Quoted(part), rest @ ..] => Ok((RequestFilter { method, part: part.trim().to_owned() }, rest)),
        _ => Err(FreeForm),
    }
}

pub(super) fn stub(tokens: &[Token]) -> Parsed<Action> {
    let (requests, rest) = filter(tokens)?;
    let example =
        || malformed(r#"give a status from 200 to 599, and perhaps a body, as in stub POST "/api" with 503 "Busy""#);
    let Some([Token::Word(status), body @ ..]) = after(rest, "with") else { return example() };
    let body = match body {
        [] => StubBody::Text(String::new()),
        [Token::Quoted(text)] => StubBody::Text(text.clone()),
        [file, Token::Quoted(path)] if file.is("file") && !path.trim().is_empty() => StubBody::File(path.clone()),
        _ => return example(),
    };
    match status.parse() {
        Ok(status @ 200..=599) => Ok(Action::Stub { requests, status, body }),
        _ => example(),
    }
}

/// `send the form` and `send "Hello" to Ada` are tasks for a model.
pub(super) fn send(tokens: &[Token]) -> Parsed<Action> {
    let (RequestFilter { method: Some(method), part: url }, rest) = filter(tokens)? else { return Err(FreeForm) };
    let (body, rest) = match rest {
        [with, Token::Quoted(body), rest @ ..] if with.is("with") => (Some(body.clone()), rest),
        _ => (None, rest),
    };
    let name = match (rest, after(rest, "as")) {
        ([], _) => None,
        (_, Some([Token::Word(name)])) if is_variable_name(name) => Some((*name).to_owned()),
        _ => return malformed(r#"write it as send POST "/api/notes" with '{"text": "Hello"}' as note"#),
    };
    if body.is_some() && matches!(&*method, "GET" | "HEAD") {
        return malformed(format!("a {method} has no body; put the values into its address"));
    }
    Ok(Action::Send { method, url, body, name })
}

pub(super) fn expectation(tokens: &[Token]) -> Parsed<Expectation> {
    use RequestOutcome::*;
    let (requests, rest) = filter(after(tokens, "request").ok_or(FreeForm)?)?;
    let outcomes = [("succeeds", Succeeds), ("fails", Fails), ("is not sent", NotSent)];
    match outcomes.into_iter().find(|(words, _)| before(rest, words).is_some_and(<[_]>::is_empty)) {
        Some((_, outcome)) => Ok(Expectation::Request(requests, outcome)),
        None => Err(FreeForm),
    }
}
