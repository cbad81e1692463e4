//! Formats actions, targets and expectations as sentences that parse back to the same value.

use std::fmt::{self, Display, Formatter, Write};

use super::{
    Action, Comparison, Condition, Description, Expectation, HIDDEN_TEXT, Ordinal, RequestOutcome, SecretKind,
    StubBody, Subject, Target, is_only_placeholders,
};
use crate::page::{DialogAnswer, PromptAnswer, RequestFilter};

impl Action {
    /// The sentence for logs: a password or a card's detail is hidden, unless placeholders stand for all of it.
    pub fn shown(&self) -> String {
        match self {
            Action::Type { text, into } if SecretKind::by_name(text, &into.to_string()).is_some() => self.hidden(),
            _ => self.to_string(),
        }
    }

    /// The sentence without the text that it types, unless placeholders stand for all of that.
    pub fn hidden(&self) -> String {
        match self {
            Action::Type { text, into } if !is_only_placeholders(text) => {
                Action::Type { text: HIDDEN_TEXT.to_owned(), into: into.clone() }.to_string()
            }
            _ => self.to_string(),
        }
    }
}

struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.0.chars().try_for_each(|character| match character {
            '"' | '\\' => write!(f, "\\{character}"),
            '\n' => f.write_str("\\n"),
            '\t' => f.write_str("\\t"),
            _ if is_unprintable(character) => write!(f, "\\u{:04x}", u32::from(character)),
            _ => f.write_char(character),
        })?;
        f.write_char('"')
    }
}

/// Whether a character cannot stand as itself on one line of a file or a terminal.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fdd0}'..='\u{fdef}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn keyword(variant: impl fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

impl Display for Action {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Action::*;
        match self {
            GoTo(url) => write!(f, "go to {}", Quoted(url)),
            Back => f.write_str("go back"),
            Forward => f.write_str("go forward"),
            Reload => f.write_str("reload"),
            Click(target) => write!(f, "click {target}"),
            DoubleClick(target) => write!(f, "double-click {target}"),
            RightClick(target) => write!(f, "right-click {target}"),
            Hover(target) => write!(f, "hover {target}"),
            Type { text, into } => write!(f, "type {} into {into}", Quoted(text)),
            Press(chord) => write!(f, "press {chord}"),
            Unselect { option, within } => write!(f, "unselect {} in {within}", Quoted(option)),
            Select { option, within } => write!(f, "select {} in {within}", Quoted(option)),
            Check(target) => write!(f, "check {target}"),
            Uncheck(target) => write!(f, "uncheck {target}"),
            Scroll { direction, within: None } => write!(f, "scroll {}", keyword(direction)),
            Scroll { direction, within: Some(region) } => write!(f, "scroll {} in {region}", keyword(direction)),
            ScrollTo(target) => write!(f, "scroll to {target}"),
            Drag { from, to } => write!(f, "drag {from} to {to}"),
            Upload { path, to } => write!(f, "upload {} to {to}", Quoted(path)),
            AnswerDialog(DialogAnswer { accept: false, .. }) => f.write_str("dismiss dialog"),
            AnswerDialog(DialogAnswer { text: None, .. }) => f.write_str("accept dialog"),
            AnswerDialog(DialogAnswer { text: Some(text), .. }) => write!(f, "accept dialog with {}", Quoted(text)),
            SwitchTab(title) => write!(f, "switch to tab {}", Quoted(title)),
            CloseTab => f.write_str("close tab"),
            Read { from, name } => write!(f, "read {from} as {name}"),
            Collect(target) => write!(f, "collect {target}"),
            AnswerPrompts(PromptAnswer::Permission { permission, allowed }) => {
                write!(f, "{} permission {permission}", if *allowed { "allow" } else { "deny" })
            }
            AnswerPrompts(PromptAnswer::Location { location }) => write!(f, "set location {location}"),
            AnswerPrompts(PromptAnswer::SignIn { user, password }) => {
                write!(f, "set HTTP sign-in {} with {}", Quoted(user), Quoted(password))
            }
            Focus(target) => write!(f, "focus {target}"),
            Fail(reason) => write!(f, "fail {}", Quoted(reason)),
            Stub { requests, status, body } => {
                write!(f, "stub {requests} with {status}")?;
                match body {
                    StubBody::Text(text) if text.is_empty() => Ok(()),
                    StubBody::Text(text) => write!(f, " {}", Quoted(text)),
                    StubBody::File(path) => write!(f, " file {}", Quoted(path)),
                }
            }
            Send { method, url, body, name } => {
                write!(f, "send {method} {}", Quoted(url))?;
                body.iter().try_for_each(|body| write!(f, " with {}", Quoted(body)))?;
                name.iter().try_for_each(|name| write!(f, " as {name}"))
            }
            SetViewport(viewport) => write!(f, "set viewport {viewport}"),
            SetColorScheme(scheme) => write!(f, "set color scheme {scheme}"),
        }
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Target::Described(description) => description.fmt(f),
            Target::Hint(hint) => write!(f, "[{hint}]"),
            Target::Point(point) => write!(f, "at {},{}", point.x, point.y),
            Target::Css(selector) => write!(f, "css {}", Quoted(selector)),
            Target::Nth(ordinal, selector) => write!(f, "{ordinal} {selector}"),
            Target::Inside { target, container } => write!(f, "{target} inside {container}"),
            Target::Cell { column, row } => write!(f, "cell {} of {row}", Quoted(column)),
            Target::Xpath(path) => write!(f, "xpath {}", Quoted(path)),
        }
    }
}

impl Display for Description {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // Alone, `search` is read as a name.
        let needs_article = self.role.as_deref() == Some("search") && self.name.is_none() && self.ordinal.is_none();
        let parts = [
            needs_article.then(|| "the".to_owned()),
            self.ordinal.map(|ordinal| ordinal.to_string()),
            self.role.clone(),
            self.name.as_ref().map(|name| Quoted(name).to_string()),
            self.near.as_ref().map(|near| format!("near {}", Quoted(near))),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

impl Display for Ordinal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Ordinal::Nth(number) = self else { return f.write_str("last") };
        let ending = match (number % 100, number % 10) {
            (11..=13, _) => "th",
            (_, 1) => "st",
            (_, 2) => "nd",
            (_, 3) => "rd",
            _ => "th",
        };
        write!(f, "{number}{ending}")
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Condition::Unfocused => f.write_str("not focused"),
            Condition::Uneditable => f.write_str("not editable"),
            _ => f.write_str(&keyword(self)),
        }
    }
}

impl Display for RequestFilter {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.method.iter().try_for_each(|method| write!(f, "{method} "))?;
        Quoted(&self.part).fmt(f)
    }
}

impl Display for Subject {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Subject::DialogMessage => f.write_str("dialog message"),
            Subject::Element(target) => target.fmt(f),
            _ => f.write_str(&keyword(self)),
        }
    }
}

impl Display for Expectation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Expectation::*;
        match self {
            Text(text) => write!(f, "text {}", Quoted(text)),
            NoText(text) => write!(f, "no text {}", Quoted(text)),
            UrlContains(part) => write!(f, "url contains {}", Quoted(part)),
            TitleContains(part) => write!(f, "title contains {}", Quoted(part)),
            HasValue(target, value) => write!(f, "{target} has value {}", Quoted(value)),
            HasText(target, text) => write!(f, "{target} has text {}", Quoted(text)),
            Is(target, condition) => write!(f, "{target} is {condition}"),
            HasExactText(target, text) => write!(f, "{target} has exact text {}", Quoted(text)),
            HasAttribute { target, name, value } => {
                write!(f, "{target} has attribute {}", Quoted(name))?;
                value.iter().try_for_each(|value| write!(f, " {}", Quoted(value)))
            }
            Count(target, Comparison::Exactly, number) => write!(f, "count of {target} is {number}"),
            Count(target, Comparison::AtLeast, number) => write!(f, "count of {target} is at least {number}"),
            Count(target, Comparison::AtMost, number) => write!(f, "count of {target} is at most {number}"),
            Matches { subject, pattern, is_negated: false } => write!(f, "{subject} matches {}", Quoted(pattern)),
            Matches { subject, pattern, .. } => write!(f, "{subject} does not match {}", Quoted(pattern)),
            Request(requests, RequestOutcome::NotSent) => write!(f, "request {requests} is not sent"),
            Request(requests, outcome) => write!(f, "request {requests} {}", keyword(outcome)),
            NoConsoleErrors => f.write_str("no console errors"),
            LooksLike { target: None, file } => write!(f, "page looks like {}", Quoted(file)),
            LooksLike { target: Some(target), file } => write!(f, "{target} looks like {}", Quoted(file)),
            State(state) => write!(f, "state is {state}"),
            Downloaded(name) => write!(f, "file {} is downloaded", Quoted(name)),
            Fresh { expectation, url: None } => write!(f, "{expectation} after reload"),
            Fresh { expectation, url: Some(url) } => write!(f, "{expectation} on page {}", Quoted(url)),
            Visual(question) => f.write_str(question),
        }
    }
}
