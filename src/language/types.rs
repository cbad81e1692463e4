//! The types that sentences are parsed into.

use super::pattern;
use crate::page::{
    Chord, ColorScheme, CssPoint, DialogAnswer, Direction, PromptAnswer, RequestFilter, State, Viewport,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    GoTo(String),
    Back,
    Forward,
    Reload,
    Click(Target),
    DoubleClick(Target),
    RightClick(Target),
    Hover(Target),
    Type {
        text: String,
        into: Target,
    },
    Press(Chord),
    Select {
        option: String,
        within: Target,
    },
    Unselect {
        option: String,
        within: Target,
    },
    Check(Target),
    Uncheck(Target),
    Scroll {
        direction: Direction,
        within: Option<Target>,
    },
    ScrollTo(Target),
    Drag {
        from: Target,
        to: Target,
    },
    Upload {
        path: String,
        to: Target,
    },
    AnswerDialog(DialogAnswer),
    SwitchTab(String),
    CloseTab,
    Read {
        from: Target,
        name: String,
    },
    Collect(Target),
    SetViewport(Viewport),
    SetColorScheme(ColorScheme),
    AnswerPrompts(PromptAnswer),
    Focus(Target),
    Stub {
        requests: RequestFilter,
        status: u16,
        body: StubBody,
    },
    /// `name` is the variable for the answer.
    Send {
        method: String,
        url: String,
        body: Option<String>,
        name: Option<String>,
    },
    /// Fails its step with this reason.
    Fail(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum StubBody {
    Text(String),
    File(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Described(Description),
    Hint(String),
    Point(CssPoint),
    Css(String),
    Xpath(String),
    /// One of the matches of a `Css` or an `Xpath`.
    Nth(Ordinal, Box<Target>),
    Inside {
        target: Box<Target>,
        container: Box<Target>,
    },
    Cell {
        column: String,
        row: Box<Target>,
    },
}

/// `[ordinal] [role] ["name"] [near "text"]`, with at least a role or a name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    pub ordinal: Option<Ordinal>,
    pub role: Option<String>,
    pub name: Option<String>,
    pub near: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ordinal {
    /// From 1.
    Nth(u32),
    Last,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    Text(String),
    NoText(String),
    UrlContains(String),
    TitleContains(String),
    HasValue(Target, String),
    HasText(Target, String),
    HasExactText(Target, String),
    /// With no value, any will do.
    HasAttribute {
        target: Target,
        name: String,
        value: Option<String>,
    },
    Is(Target, Condition),
    /// The number is text, because it may be a variable.
    Count(Target, Comparison, String),
    Matches {
        subject: Subject,
        pattern: String,
        is_negated: bool,
    },
    Request(RequestFilter, RequestOutcome),
    NoConsoleErrors,
    /// With no target, the viewport.
    LooksLike {
        target: Option<Target>,
        file: String,
    },
    State(State),
    Downloaded(String),
    /// It is judged on a fresh load in a second tab: of `url`, or else of the page that the run is on.
    Fresh {
        expectation: Box<Expectation>,
        url: Option<String>,
    },
    /// A question about the screenshot, for the model.
    Visual(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    Checked,
    Unchecked,
    Enabled,
    Disabled,
    Visible,
    Hidden,
    Focused,
    Unfocused,
    Editable,
    /// Read-only or disabled.
    Uneditable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Exactly,
    AtLeast,
    AtMost,
}

/// What a pattern is matched against.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Text,
    Url,
    Title,
    DialogMessage,
    Element(Target),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RequestOutcome {
    Succeeds,
    Fails,
    NotSent,
}

impl Action {
    /// What it acts on. For a drag, what is picked up.
    pub fn target(&self) -> Option<&Target> {
        use Action::*;
        match self {
            Click(t) | DoubleClick(t) | RightClick(t) | Hover(t) | Check(t) | Uncheck(t) | ScrollTo(t) => Some(t),
            Type { into: t, .. } | Select { within: t, .. } | Unselect { within: t, .. } | Upload { to: t, .. } => {
                Some(t)
            }
            Drag { from: t, .. } | Read { from: t, .. } | Collect(t) | Focus(t) => Some(t),
            SetViewport(_) | SetColorScheme(_) | AnswerPrompts(_) | Stub { .. } | Send { .. } | Fail(_) => None,
            Scroll { within, .. } => within.as_ref(),
            GoTo(_) | Back | Forward | Reload | Press(_) | AnswerDialog(_) | SwitchTab(_) | CloseTab => None,
        }
    }

    /// Its targets, [`Action::target`] first, and its other pieces of text.
    pub fn parts_mut(&mut self) -> (Vec<&mut Target>, Option<&mut String>) {
        use Action::*;
        match self {
            Click(t) | DoubleClick(t) | RightClick(t) | Hover(t) | Check(t) | Uncheck(t) | ScrollTo(t) => {
                (vec![t], None)
            }
            Type { text, into: t }
            | Select { option: text, within: t }
            | Unselect { option: text, within: t }
            | Upload { path: text, to: t } => (vec![t], Some(text)),
            Read { from, .. } | Collect(from) | Focus(from) => (vec![from], None),
            Drag { from, to } => (vec![from, to], None),
            Scroll { within, .. } => (within.iter_mut().collect(), None),
            GoTo(text) | SwitchTab(text) | Send { url: text, .. } | Fail(text) => (vec![], Some(text)),
            Stub { requests, .. } => (vec![], Some(&mut requests.part)),
            AnswerDialog(answer) => (vec![], answer.text.as_mut()),
            AnswerPrompts(PromptAnswer::SignIn { password, .. }) => (vec![], Some(password)),
            AnswerPrompts(_) => (vec![], None),
            Back | Forward | Reload | Press(_) | CloseTab | SetViewport(_) | SetColorScheme(_) => (vec![], None),
        }
    }

    /// Rewrites every piece of text. Variables are filled in this way, after parsing, so a value is never syntax.
    pub fn map_text(mut self, change: &dyn Fn(&str) -> String) -> Self {
        if let Action::AnswerPrompts(PromptAnswer::SignIn { user: text, .. })
        | Action::Stub { body: StubBody::Text(text) | StubBody::File(text), .. } = &mut self
        {
            *text = change(text);
        }
        if let Action::Send { body: Some(body), .. } = &mut self {
            *body = super::body::map_text(body, change);
        }
        let (targets, text) = self.parts_mut();
        targets.into_iter().flat_map(Target::texts_mut).chain(text).for_each(|text| *text = change(text));
        self
    }
}

impl Target {
    pub fn named(name: &str) -> Self {
        Target::Described(Description { name: Some(name.to_owned()), ..Description::default() })
    }

    pub fn has_ordinal(&self) -> bool {
        match self {
            Target::Inside { target, container } => target.has_ordinal() || container.has_ordinal(),
            Target::Cell { row, .. } => row.has_ordinal(),
            _ => matches!(self, Target::Described(Description { ordinal: Some(_), .. }) | Target::Nth(..)),
        }
    }

    /// The target without the containers that it must be inside.
    pub fn innermost(&self) -> &Target {
        if let Target::Inside { target, .. } = self { target.innermost() } else { self }
    }

    /// The names that it looks for. Selectors are left out.
    pub fn names_mut(&mut self) -> Vec<&mut String> {
        self.strings_mut(false)
    }

    fn texts_mut(&mut self) -> Vec<&mut String> {
        self.strings_mut(true)
    }

    fn strings_mut(&mut self, with_selectors: bool) -> Vec<&mut String> {
        match self {
            Target::Nth(_, selector) => selector.strings_mut(with_selectors),
            Target::Inside { target, container } => {
                [target, container].into_iter().flat_map(|part| part.strings_mut(with_selectors)).collect()
            }
            Target::Cell { column, row } => [column].into_iter().chain(row.strings_mut(with_selectors)).collect(),
            Target::Described(Description { name, near, .. }) => name.iter_mut().chain(near).collect(),
            Target::Css(text) | Target::Xpath(text) if with_selectors => vec![text],
            _ => vec![],
        }
    }
}

impl Expectation {
    /// The expectation that is judged, on whichever load.
    pub fn inner(&self) -> &Expectation {
        if let Expectation::Fresh { expectation, .. } = self { expectation } else { self }
    }

    pub fn target(&self) -> Option<&Target> {
        use Expectation::*;
        match self {
            HasValue(target, _) | HasText(target, _) | HasExactText(target, _) | Is(target, _) | Count(target, ..) => {
                Some(target)
            }
            HasAttribute { target, .. } | Matches { subject: Subject::Element(target), .. } => Some(target),
            LooksLike { target, .. } => target.as_ref(),
            _ => None,
        }
    }

    pub fn is_fresh(&self) -> bool {
        matches!(self, Expectation::Fresh { .. })
    }

    /// Whether it would hold on a blank page.
    pub fn is_absence(&self) -> bool {
        match self {
            Expectation::Count(_, comparison, number) => *comparison == Comparison::AtMost || number == "0",
            Expectation::Matches { subject, is_negated, .. } => *is_negated && *subject == Subject::Text,
            _ => matches!(self, Expectation::NoText(_) | Expectation::Is(_, Condition::Hidden)),
        }
    }

    /// Its target, and its other pieces of text. A fresh expectation has only its address.
    pub fn parts_mut(&mut self) -> (Option<&mut Target>, Vec<&mut String>) {
        use Expectation::*;
        match self {
            Text(t) | NoText(t) | UrlContains(t) | TitleContains(t) | Downloaded(t) | Visual(t) => (None, vec![t]),
            HasValue(target, t) | HasText(target, t) | HasExactText(target, t) | Count(target, _, t) => {
                (Some(target), vec![t])
            }
            HasAttribute { target, name, value } => (Some(target), [name].into_iter().chain(value).collect()),
            Is(target, _) => (Some(target), vec![]),
            Matches { subject: Subject::Element(target), pattern, .. } => (Some(target), vec![pattern]),
            Matches { pattern, .. } => (None, vec![pattern]),
            Request(requests, _) => (None, vec![&mut requests.part]),
            LooksLike { target, file } => (target.as_mut(), vec![file]),
            State(_) | NoConsoleErrors => (None, vec![]),
            Fresh { url, .. } => (None, url.iter_mut().collect()),
        }
    }

    /// As [`Action::map_text`].
    pub fn map_text(mut self, change: &dyn Fn(&str) -> String) -> Self {
        if let Expectation::Fresh { expectation, .. } = &mut self {
            **expectation = expectation.clone().map_text(change);
        }
        let is_pattern = matches!(self, Expectation::Matches { .. });
        let (target, texts) = self.parts_mut();
        target.into_iter().flat_map(Target::texts_mut).for_each(|text| *text = change(text));
        for text in texts {
            *text = if is_pattern { pattern::map_text(text, change) } else { change(text) };
        }
        self
    }
}
