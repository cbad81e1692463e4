//! The types that sentences are parsed into.

use crate::page::{Chord, ColorScheme, CssPoint, DialogAnswer, Direction, PromptAnswer, State, Viewport};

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
    Type { text: String, into: Target },
    Press(Chord),
    Select { option: String, within: Target },
    Unselect { option: String, within: Target },
    Check(Target),
    Uncheck(Target),
    Scroll { direction: Direction, within: Option<Target> },
    ScrollTo(Target),
    Drag { from: Target, to: Target },
    Upload { path: String, to: Target },
    AnswerDialog(DialogAnswer),
    SwitchTab(String),
    CloseTab,
    Read { from: Target, name: String },
    Collect(Target),
    SetViewport(Viewport),
    SetColorScheme(ColorScheme),
    AnswerPrompts(PromptAnswer),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Described(Description),
    Hint(String),
    Point(CssPoint),
    Css(String),
    Xpath(String),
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
    Is(Target, Condition),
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
            Drag { from: t, .. } | Read { from: t, .. } | Collect(t) => Some(t),
            SetViewport(_) | SetColorScheme(_) | AnswerPrompts(_) => None,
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
            Read { from, .. } | Collect(from) => (vec![from], None),
            Drag { from, to } => (vec![from, to], None),
            Scroll { within, .. } => (within.iter_mut().collect(), None),
            GoTo(text) | SwitchTab(text) => (vec![], Some(text)),
            AnswerDialog(answer) => (vec![], answer.text.as_mut()),
            AnswerPrompts(PromptAnswer::SignIn { password, .. }) => (vec![], Some(password)),
            AnswerPrompts(_) => (vec![], None),
            Back | Forward | Reload | Press(_) | CloseTab | SetViewport(_) | SetColorScheme(_) => (vec![], None),
        }
    }

    /// Rewrites every piece of text. Variables are filled in this way, after parsing, so a value is never syntax.
    pub fn map_text(mut self, change: &dyn Fn(&str) -> String) -> Self {
        if let Action::AnswerPrompts(PromptAnswer::SignIn { user, .. }) = &mut self {
            *user = change(user);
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
        matches!(self, Target::Described(Description { ordinal: Some(_), .. }))
    }

    fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Target::Described(Description { name, near, .. }) => name.iter_mut().chain(near).collect(),
            Target::Css(text) | Target::Xpath(text) => vec![text],
            Target::Hint(_) | Target::Point(_) => vec![],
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
        if let HasValue(target, _) | HasText(target, _) | Is(target, _) = self { Some(target) } else { None }
    }

    pub fn is_fresh(&self) -> bool {
        matches!(self, Expectation::Fresh { .. })
    }

    /// Whether it would hold on a blank page.
    pub fn is_absence(&self) -> bool {
        matches!(self, Expectation::NoText(_) | Expectation::Is(_, Condition::Hidden))
    }

    /// As [`Action::map_text`].
    pub fn map_text(mut self, change: &dyn Fn(&str) -> String) -> Self {
        use Expectation::*;
        let texts = match &mut self {
            Text(t) | NoText(t) | UrlContains(t) | TitleContains(t) | Downloaded(t) | Visual(t) => vec![t],
            HasValue(target, t) | HasText(target, t) => target.texts_mut().into_iter().chain([t]).collect(),
            Is(target, _) => target.texts_mut(),
            State(_) => vec![],
            Fresh { expectation, url } => {
                **expectation = expectation.clone().map_text(change);
                url.iter_mut().collect()
            }
        };
        texts.into_iter().for_each(|text| *text = change(text));
        self
    }
}
