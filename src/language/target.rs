//! Parses the target of a sentence, such as `2nd button "Save" near "Bob"`.

use super::SentenceError::FreeForm;
use super::token::{Token, after, around, before, non_empty_text, tokens, unclosed};
use super::{Description, Ordinal, Parsed, Target, malformed, nearest};
use crate::page::CssPoint;

const ROLES: &str = "button link textbox searchbox checkbox radio switch combobox listbox option slider spinbutton \
    tab menuitem menuitemcheckbox menuitemradio treeitem heading img image text dialog alertdialog alert status row \
    cell gridcell columnheader rowheader listitem list table grid treegrid tree menu menubar tablist tabpanel toolbar \
    tooltip progressbar meter scrollbar separator radiogroup rowgroup group region form search navigation main banner \
    contentinfo complementary article figure document application feed log marquee timer note paragraph caption \
    blockquote code definition term time math generic";
/// Roles that are also common names. When capitalised and alone, they are read as names.
const ALSO_NAMES: &str = "link|switch|option|tab|image|text|alert|status|list|table|grid|tree|menu|group|region|form|\
    search|navigation|main|banner|article|figure|document|application|feed|log|timer|note|caption|code|definition|\
    term|time|math|heading|radio|row|cell|paragraph|meter";
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

pub fn parse_target(text: &str) -> Parsed<Target> {
    target(&tokens(text)?)
}

pub(super) fn target(tokens: &[Token]) -> Parsed<Target> {
    match tokens {
        [] => malformed(r#"the target is missing; name it, as in button "Save""#),
        [.., Token::Unclosed] => unclosed(),
        _ if tokens.iter().any(|token| token.is("inside")) => inside(tokens),
        [cell, Token::Quoted(column), of, row @ ..] if cell.is("cell") && of.is("of") => self::cell(column, row),
        [_, kind, Token::Quoted(_)] if kind.is("css|xpath") => match ordinal(tokens)? {
            (Some(ordinal), selector) => Ok(Target::Nth(ordinal, Box::new(target(selector)?))),
            _ => Err(FreeForm),
        },
        [kind, selector @ Token::Quoted(_)] if kind.is("css|xpath") => {
            let selector = non_empty_text(std::slice::from_ref(selector), "the selector")?;
            Ok(if kind.is("css") { Target::Css(selector) } else { Target::Xpath(selector) })
        }
        _ => match hint(tokens).or_else(|| point(tokens)) {
            Some(target) => Ok(target),
            None => described(tokens).map(Target::Described),
        },
    }
}

fn inside(tokens: &[Token]) -> Parsed<Target> {
    let at = tokens.iter().position(|token| token.is("inside")).unwrap_or_default();
    let (inner, outer) = (&tokens[..at], &tokens[at + 1..]);
    if inner.is_empty() || outer.is_empty() {
        return Err(FreeForm);
    }
    match (target(inner)?, target(skip_of(outer))?) {
        (Target::Hint(_) | Target::Point(_), _) | (_, Target::Point(_)) => {
            malformed("a hint or a point is one element already; leave out `inside`")
        }
        (inner, outer) => Ok(Target::Inside { target: Box::new(inner), container: Box::new(outer) }),
    }
}

fn skip_of<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    after(tokens, "of").filter(|rest| !rest.is_empty()).unwrap_or(tokens)
}

fn cell(column: &str, row: &[Token]) -> Parsed<Target> {
    match target(row) {
        Ok(Target::Described(row)) if row.role.as_deref() == Some("row") && !column.trim().is_empty() => {
            Ok(Target::Cell { column: column.to_owned(), row: Box::new(Target::Described(row)) })
        }
        _ => malformed(r#"name the column and the row, as in cell "Total" of row "A-2""#),
    }
}

/// The target of a count, whose role may be in the plural, as in `count of rows`.
pub(super) fn counted_target(tokens: &[Token]) -> Parsed<Target> {
    let singular = tokens.first().and_then(Token::word).and_then(|word| {
        [word.strip_suffix('s'), word.strip_suffix("es")]
            .into_iter()
            .flatten()
            .find(|stem| ROLES.split(' ').any(|role| role == *stem))
    });
    match singular {
        Some(role) => target(&[&[Token::Word(role)], &tokens[1..]].concat()),
        None => target(tokens),
    }
}

fn hint(tokens: &[Token]) -> Option<Target> {
    let [Token::Word(word)] = tokens else { return None };
    let letters = word.strip_prefix('[')?.strip_suffix(']')?;
    let is_hint = (1..=4).contains(&letters.len()) && letters.bytes().all(|letter| letter.is_ascii_alphabetic());
    is_hint.then(|| Target::Hint(letters.to_ascii_uppercase()))
}

fn point(tokens: &[Token]) -> Option<Target> {
    let pair: String = after(tokens, "at")?.iter().map(Token::word).collect::<Option<Vec<_>>>()?.join(" ");
    let (x, y) = pair.trim_matches(['(', ')']).split_once(',')?;
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    Some(Target::Point(CssPoint { x: number(x)?, y: number(y)? }))
}

fn described(tokens: &[Token]) -> Parsed<Description> {
    if !tokens.iter().any(|token| token.is("near")) {
        return description_without_near(tokens);
    }
    around(tokens, "near", |what, near| {
        Ok(Description { near: Some(non_empty_text(near, "the text after near")?), ..description_without_near(what)? })
    })
}

/// Parses `[the] [ordinal] [role] [name] [role]`.
fn description_without_near(tokens: &[Token]) -> Parsed<Description> {
    let (article, tokens) = after(tokens, "the").map_or((false, tokens), |rest| (true, rest));
    let (ordinal, rest) = ordinal(tokens)?;
    let name = |tokens: &[Token]| non_empty_text(tokens, "the name").map(Some);
    let (role, name) = match rest {
        [] => return Err(FreeForm),
        [Token::Quoted(_)] => (None, name(rest)?),
        [kind, Token::Quoted(_)] => (role_beside_name(kind)?, name(&rest[1..])?),
        [Token::Quoted(_), kind] => (role_beside_name(kind)?, name(&rest[..1])?),
        [kind] if role(kind).is_some() && (article || ordinal.is_some() || !reads_as_name(kind)) => (role(kind), None),
        // `the Save button` gives a name, but `the red button` is a description that needs a model.
        [first, .., kind] if article && first.is_capitalised() && (role(kind).is_some() || kind.is("field")) => {
            (role(kind), name(&rest[..rest.len() - 1])?)
        }
        _ if article => return Err(FreeForm),
        [kind, _, ..] if role(kind).is_some() && !reads_as_name(kind) && !kind.is("log|main|text|time|code") => {
            (role(kind), name(&rest[1..])?)
        }
        _ => match before(rest, "button|checkbox|textbox|field").filter(|words| !words.is_empty()) {
            Some(words) => (rest.last().and_then(role), name(words)?),
            None => (None, name(rest)?),
        },
    };
    Ok(Description { ordinal, role, name, near: None })
}

fn ordinal<'t, 'a>(tokens: &'t [Token<'a>]) -> Parsed<(Option<Ordinal>, &'t [Token<'a>])> {
    let [first @ Token::Word(word), next, ..] = tokens else { return Ok((None, tokens)) };
    let word = word.to_ascii_lowercase();
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse::<u32>().ok());
    let spelt = (1..).zip(ORDINALS).find(|(_, spelling)| *spelling == word).map(|(number, _)| number);
    let ordinal = match digits.or(spelt) {
        Some(0) => return malformed("counting starts at 1st"),
        Some(number) => Ordinal::Nth(number),
        None if word == "last" => Ordinal::Last,
        None => return Ok((None, tokens)),
    };
    let quotes = tokens.iter().any(|token| matches!(token, Token::Quoted(_)));
    if quotes || role(next).is_some() || (digits.is_some() && next.is_capitalised()) {
        Ok((Some(ordinal), &tokens[1..]))
    } else if next.is("name") || (first.is_capitalised() && digits.is_none()) {
        Ok((None, tokens))
    } else {
        // `first result` needs a model to decide what a result is.
        Err(FreeForm)
    }
}

fn role(token: &Token) -> Option<String> {
    ROLES.split(' ').find(|role| token.is(role)).map(str::to_owned)
}

fn reads_as_name(token: &Token) -> bool {
    let is_upper_case = token.word().is_some_and(|word| !word.contains(char::is_lowercase));
    token.is("search") || (token.is(ALSO_NAMES) && token.is_capitalised() && !is_upper_case)
}

/// Parses the role beside a quoted name. `field` means any kind of input, so it gives no role.
fn role_beside_name(token: &Token) -> Parsed<Option<String>> {
    if role(token).is_some() || token.is("field") {
        return Ok(role(token));
    }
    let word = token.word().filter(|word| word.len() > 4).ok_or(FreeForm)?;
    match nearest(word, ROLES.split(' ').take(16)).filter(|role| !word.eq_ignore_ascii_case(&format!("{role}s"))) {
        Some(role) => malformed(format!("{word:?} is not a role; did you mean {role}?")),
        None => Err(FreeForm),
    }
}
