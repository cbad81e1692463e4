//! Parses expectations.

use super::SentenceError::FreeForm;
use super::target::{counted_target, target};
use super::token::{Token, after, around, before, non_empty_text, text, tokens, unclosed};
use super::{
    Comparison, Condition, Expectation, Parsed, Subject, Target, is_only_placeholders, malformed, pattern, request,
};
use crate::page::State;

/// Whether a bare sentence is marked as an expectation.
pub fn is_expectation(sentence: &str) -> bool {
    after_mark(sentence).is_some()
}

/// The sentence without a leading `expect`.
pub fn without_mark(sentence: &str) -> &str {
    after_mark(sentence).unwrap_or(sentence).trim()
}

fn after_mark(sentence: &str) -> Option<&str> {
    let (mark, rest) = sentence.trim().split_at_checked("expect".len())?;
    let marked =
        mark.eq_ignore_ascii_case("expect") && rest.chars().next().is_none_or(|c| c == ':' || c.is_whitespace());
    marked.then(|| rest.trim_start_matches(':').trim_start())
}

/// A free-form sentence becomes [`Expectation::Visual`]. A leading `expect` is ignored.
pub fn parse_expectation(sentence: &str) -> Parsed<Expectation> {
    let sentence = without_mark(sentence);
    let tokens = tokens(sentence)?;
    match tokens.last() {
        None => return malformed(r#"the expectation is empty; write what should hold, as in text "Saved""#),
        Some(Token::Unclosed) => return unclosed(),
        Some(_) => {}
    }
    match on_fresh_load(&tokens).unwrap_or_else(|| plain(&tokens)) {
        Err(FreeForm) => Ok(Expectation::Visual(sentence.to_owned())),
        reading => reading,
    }
}

fn plain(tokens: &[Token]) -> Parsed<Expectation> {
    let forms = [
        of_pattern,
        of_count,
        of_picture,
        request::expectation,
        of_page,
        of_state,
        of_download,
        of_content,
        of_condition,
    ];
    forms.iter().map(|read| read(tokens)).find(|reading| *reading != Err(FreeForm)).unwrap_or(Err(FreeForm))
}

/// None if the sentence does not end in `after reload` or `on page "URL"`.
fn on_fresh_load(tokens: &[Token]) -> Option<Parsed<Expectation>> {
    let (rest, url) = match tokens {
        [rest @ .., on, page, Token::Quoted(url)] if on.is("on") && page.is("page") => (rest, Some(url.clone())),
        _ => (before(tokens, "after reload")?, None),
    };
    Some(match plain(rest).ok()? {
        Expectation::Downloaded(_) => malformed("a download cannot be checked on a fresh load; leave that part out"),
        Expectation::Request(..) | Expectation::LooksLike { .. } => {
            malformed("this cannot be checked on a fresh load; put a `reload` step before it")
        }
        _ if url.as_ref().is_some_and(|url| url.trim().is_empty()) => {
            malformed(r#"the address is missing, as in on page "/orders""#)
        }
        // In `text Try again after reload` the last words may be part of the text.
        expectation
            if matches!(rest.last(), Some(Token::Quoted(_)))
                || matches!(
                    expectation,
                    Expectation::Is(..) | Expectation::State(_) | Expectation::Count(..) | Expectation::NoConsoleErrors
                ) =>
        {
            Ok(Expectation::Fresh { expectation: Box::new(expectation), url })
        }
        _ => return None,
    })
}

fn of_pattern(tokens: &[Token]) -> Parsed<Expectation> {
    let [rest @ .., Token::Quoted(written)] = tokens else { return Err(FreeForm) };
    let stated = before(rest, "matches").map(|subject| (subject, false));
    let (subject, is_negated) =
        stated.or(before(rest, "does not match").map(|subject| (subject, true))).ok_or(FreeForm)?;
    let is = |words| after(after(subject, "the").unwrap_or(subject), words).is_some_and(<[_]>::is_empty);
    let named = [
        ("text", Subject::Text),
        ("url", Subject::Url),
        ("title", Subject::Title),
        ("dialog message", Subject::DialogMessage),
    ];
    let subject = match named.into_iter().find(|(words, _)| is(words)) {
        Some((_, subject)) => subject,
        None => Subject::Element(target(subject)?),
    };
    pattern::compile(written).map(drop).or_else(malformed)?;
    Ok(Expectation::Matches { subject, pattern: written.clone(), is_negated })
}

fn of_count(tokens: &[Token]) -> Parsed<Expectation> {
    use Comparison::*;
    let rest = after(after(tokens, "the").unwrap_or(tokens), "count of").ok_or(FreeForm)?;
    let (number, rest) = rest.split_last().ok_or(FreeForm)?;
    let comparisons = [("is", Exactly), ("is at least", AtLeast), ("is at most", AtMost)];
    let (subject, comparison) = comparisons
        .into_iter()
        .find_map(|(words, comparison)| Some((before(rest, words)?, comparison)))
        .ok_or(FreeForm)?;
    let target = counted_target(subject)?;
    if matches!(&target, Target::Described(thing) if thing.name.is_some()) {
        literal(subject)?;
    }
    if matches!(target.innermost(), Target::Described(thing) if thing.ordinal.is_some())
        || matches!(target.innermost(), Target::Nth(..))
    {
        return malformed("an ordinal picks one element, so there is nothing to count; leave it out");
    }
    match text(std::slice::from_ref(number))? {
        number if number.parse::<u32>().is_ok() || is_only_placeholders(&number) && !number.is_empty() => {
            Ok(Expectation::Count(target, comparison, number))
        }
        _ => malformed(r#"a count is a whole number, as in count of button "Open" is 3"#),
    }
}

/// `the logo looks like "a bird"` is for a model.
fn of_picture(tokens: &[Token]) -> Parsed<Expectation> {
    let [rest @ .., Token::Quoted(file)] = tokens else { return Err(FreeForm) };
    let subject = before(rest, "looks like").filter(|_| file.to_lowercase().ends_with(".png")).ok_or(FreeForm)?;
    let is_page = matches!(after(subject, "the").unwrap_or(subject), [page] if page.is("page"));
    Ok(Expectation::LooksLike { target: if is_page { None } else { Some(target(subject)?) }, file: file.clone() })
}

fn of_page(tokens: &[Token]) -> Parsed<Expectation> {
    if after(tokens, "no console errors").is_some_and(<[_]>::is_empty) {
        return Ok(Expectation::NoConsoleErrors);
    }
    if let Some(rest) = after(tokens, "text") {
        return non_empty_text(rest, "the text").map(Expectation::Text);
    }
    if let Some(rest) = after(tokens, "no text") {
        return non_empty_text(literal(rest)?, "the text").map(Expectation::NoText);
    }
    let tokens = after(tokens, "the").unwrap_or(tokens);
    if let Some(rest) = after(tokens, "url contains") {
        return non_empty_text(rest, "the part of the address").map(Expectation::UrlContains);
    }
    non_empty_text(after(tokens, "title contains").ok_or(FreeForm)?, "the part of the title")
        .map(Expectation::TitleContains)
}

/// `no text overlaps` and `spinner is hidden` describe the picture. Read as names, they would hold on any page.
fn literal<'t, 'a>(tokens: &'t [Token<'a>]) -> Parsed<&'t [Token<'a>]> {
    let describes = |token: &Token| token.word().is_some() && !token.is_capitalised();
    if !tokens.is_empty() && tokens.iter().all(describes) { Err(FreeForm) } else { Ok(tokens) }
}

fn of_state(tokens: &[Token]) -> Parsed<Expectation> {
    let rest = after(tokens, "state is").filter(|rest| rest.len() < 2).ok_or(FreeForm)?;
    let word = text(rest).unwrap_or_default();
    let states = [State::Ready, State::Loading, State::Error, State::Success, State::Empty];
    match states.into_iter().find(|state| state.to_string().eq_ignore_ascii_case(&word)) {
        Some(state) => Ok(Expectation::State(state)),
        None if of_condition(tokens).is_ok() => Err(FreeForm),
        None => malformed("a state is one of ready, loading, error, success and empty"),
    }
}

fn of_download(tokens: &[Token]) -> Parsed<Expectation> {
    let name = after(tokens, "file").and_then(|rest| before(rest, "is downloaded")).ok_or(FreeForm)?;
    non_empty_text(name, "the file's name").map(Expectation::Downloaded)
}

fn of_content(tokens: &[Token]) -> Parsed<Expectation> {
    around(tokens, "has", |field, rest| match (after(rest, "value"), after(rest, "text")) {
        (Some([]), _) => malformed(r#"the value is missing; write "" for an empty field"#),
        (Some(value), _) => Ok(Expectation::HasValue(target(field)?, text(value)?)),
        (_, Some(part)) => Ok(Expectation::HasText(target(field)?, text(part)?)),
        _ => match (after(rest, "exact text"), after(rest, "attribute")) {
            (Some([]), _) => malformed(r#"the text is missing; write "" for none"#),
            (Some(whole), _) => Ok(Expectation::HasExactText(target(field)?, text(whole)?)),
            (_, Some([name, value @ ..])) if value.len() < 2 => Ok(Expectation::HasAttribute {
                target: target(field)?,
                name: non_empty_text(std::slice::from_ref(name), "the attribute's name")?,
                value: value.first().map(|_| text(value)).transpose()?,
            }),
            _ => Err(FreeForm),
        },
    })
}

fn of_condition(tokens: &[Token]) -> Parsed<Expectation> {
    use Condition::*;
    let opposites =
        [(Checked, Unchecked), (Enabled, Disabled), (Visible, Hidden), (Focused, Unfocused), (Editable, Uneditable)];
    let (subject, condition) = (opposites.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]))
        .find_map(|(condition, opposite)| {
            let stated = before(tokens, &format!("is {condition}")).map(|subject| (subject, condition));
            stated.or_else(|| before(tokens, &format!("is not {condition}")).map(|subject| (subject, opposite)))
        })
        .ok_or(FreeForm)?;
    let target = target(subject)?;
    if matches!(condition, Visible | Hidden) && matches!(&target, Target::Described(thing) if thing.name.is_some()) {
        literal(subject)?;
    }
    Ok(Expectation::Is(target, condition))
}
