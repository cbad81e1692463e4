//! Turns an action into the input command that carries it out.

use super::stages::Actionable;
use super::widgets::{self, options};
use super::{Executor, Obstacle, RunError};
use crate::language::Action;
use crate::page::words::{self, quoted};
use crate::page::{Button, Element, Emulation, Field, InputCommand, TabInfo, absolute};
use crate::verify::Outcome;

pub(super) enum Command {
    Input(InputCommand),
    /// No single command does it, so `send` has code of its own for it.
    Special,
    /// No input is needed.
    AlreadyDone {
        why: String,
        read: Option<String>,
    },
    Impossible(Obstacle),
}

/// Whether the action can be done to this element as it is now.
pub(super) fn suits(action: &Action, element: &Element) -> Result<(), Obstacle> {
    let unfit = |what: &str| Err(Obstacle::blocked(format!("{} {what}", element.label())));
    let takes_keys = matches!(element.field, Some(Field::Text | Field::Password | Field::Card));
    match action {
        Action::Type { .. } if element.field == Some(Field::Select) => Ok(()),
        Action::Type { text, .. } if widgets::is_needed_to_type(text, element) => Ok(()),
        // To keep autofill out, some fields are read-only until they have the focus.
        Action::Type { .. } if element.read_only && (element.focused || !takes_keys) => unfit("is read-only"),
        Action::Check(_) | Action::Uncheck(_) if element.checked.is_none() => unfit("cannot be checked; use `click`"),
        Action::Select { option, .. } | Action::Unselect { option, .. } if element.field == Some(Field::Select) => {
            options::native(option, element).map(drop)
        }
        _ => Ok(()),
    }
}

/// A date or a time may instead be spread over this list and its neighbours.
pub(super) fn types_an_option(text: &str, field: &Element) -> bool {
    field.field == Some(Field::Select)
        && (options::native(text, field).is_ok() || !widgets::is_needed_to_type(text, field))
}

impl Executor {
    pub(super) async fn command_for(&mut self, action: &Action, ready: &Actionable) -> Result<Command, RunError> {
        use Command::{Impossible, Input, Special};
        let point = |index: usize| ready.points.get(index).cloned().unwrap_or_default();
        let click = |button, count| Input(InputCommand::Click { spot: point(0), button, count });
        let emulate = |emulation| Input(InputCommand::Emulate { emulation });
        let already = |why: String| Command::AlreadyDone { why, read: None };
        let refused = |reason: String| Impossible(Obstacle::new(Outcome::Refused, reason));
        let target = ready.targets.first().cloned().unwrap_or_default();
        Ok(match action {
            Action::GoTo(url) => {
                absolute(url, &ready.page.url).map_or_else(refused, |url| Input(InputCommand::Navigate { url }))
            }
            Action::Back => Input(InputCommand::Back),
            Action::Forward => Input(InputCommand::Forward),
            Action::Reload => Input(InputCommand::Reload),
            Action::Click(_) => click(Button::Left, 1),
            Action::DoubleClick(_) => click(Button::Left, 2),
            Action::RightClick(_) => click(Button::Right, 1),
            Action::Hover(_) => Input(InputCommand::Hover { spot: point(0) }),
            Action::Type { text, .. } if widgets::is_needed_to_type(text, &target) => Special,
            Action::Type { text, .. } => Input(InputCommand::Type { spot: point(0), text: text.clone() }),
            Action::Press(chord) => Input(InputCommand::Press { chord: chord.clone() }),
            Action::Check(_) | Action::Uncheck(_) if target.is_checked(matches!(action, Action::Check(_))) => {
                already(format!("{} was already {}", target.label(), target.checked_label().unwrap_or_default()))
            }
            Action::Check(_) | Action::Uncheck(_) => click(Button::Left, 1),
            Action::Select { option, .. } | Action::Unselect { option, .. } if target.field == Some(Field::Select) => {
                let selected = matches!(action, Action::Select { .. });
                match options::native(option, &target) {
                    Ok((_, choice)) if choice.selected == selected => {
                        let state = if selected { "already" } else { "not" };
                        already(format!("{} was {state} selected", quoted(&choice.label, 200)))
                    }
                    Ok((index, _)) => Input(InputCommand::Choose { element: target.id.clone(), index, selected }),
                    Err(obstacle) => Impossible(obstacle),
                }
            }
            Action::Select { .. } | Action::Unselect { .. } | Action::ScrollTo(_) | Action::Collect(_) => Special,
            Action::Focus(_) | Action::Stub { .. } | Action::Send { .. } | Action::Fail(_) => Special,
            Action::SetViewport(viewport) => emulate(Emulation { viewport: Some(*viewport), ..Emulation::default() }),
            Action::SetColorScheme(scheme) => {
                emulate(Emulation { color_scheme: Some(*scheme), ..Emulation::default() })
            }
            Action::AnswerPrompts(answer) => match url::Url::parse(&ready.page.url).map(|url| url.origin()) {
                Ok(origin) if origin.is_tuple() => {
                    Input(InputCommand::AnswerPrompts { origin: origin.ascii_serialization(), answer: answer.clone() })
                }
                _ => refused("this holds for the site that the tab is on, so go to that site first".into()),
            },
            Action::Scroll { direction, within } => {
                Input(InputCommand::Scroll { direction: *direction, within: within.as_ref().map(|_| target.id) })
            }
            Action::Drag { .. } => Input(InputCommand::Drag { from: point(0), to: point(1) }),
            Action::Upload { path, .. } => {
                match self.files.iter().find(|file| file.path == *path || file.name == *path) {
                    Some(file) => Input(InputCommand::Upload { spot: point(0), file: file.clone() }),
                    None => refused(format!("{} is not a file that the user named or attached", quoted(path, 200))),
                }
            }
            Action::AnswerDialog(_) if ready.page.dialog.is_none() => {
                self.actions.claim_dialog();
                already("the dialog was answered as it opened".into())
            }
            Action::AnswerDialog(answer) => Input(InputCommand::AnswerDialog { answer: answer.clone() }),
            Action::SwitchTab(title) => match tab_titled(title, &self.env.ports.tab.tabs().await?) {
                Ok(tab) if tab.current => already(format!("already in the tab {}", quoted(title, 200))),
                Ok(tab) => Input(InputCommand::SwitchTab { tab: tab.id }),
                Err(obstacle) => Impossible(obstacle),
            },
            Action::CloseTab => Input(InputCommand::CloseTab),
            Action::Read { .. } if matches!(target.field, Some(Field::Password | Field::Card)) => {
                refused("a password or card field is never read out".into())
            }
            Action::Read { name, .. } => {
                let value = words::one_line(target.value.as_ref().unwrap_or(&target.text));
                self.vars.set_read(name, value.clone());
                Command::AlreadyDone { why: format!("{name} is {}", quoted(&value, 200)), read: Some(value) }
            }
        })
    }
}

fn tab_titled<'a>(title: &str, tabs: &'a [TabInfo]) -> Result<&'a TabInfo, Obstacle> {
    let mut matches: Vec<_> = tabs.iter().filter(|tab| words::loose(&tab.title) == words::loose(title)).collect();
    if matches.is_empty() {
        matches = tabs.iter().filter(|tab| words::contains_loosely(&tab.title, title)).collect();
    }
    let (title, titles) =
        (quoted(title, 200), tabs.iter().map(|tab| quoted(&tab.title, 80)).collect::<Vec<_>>().join(", "));
    match matches[..] {
        [tab] => Ok(tab),
        [] => Err(Obstacle::new(Outcome::NotFound, format!("no tab is titled {title}; the tabs are {titles}"))),
        _ => Err(Obstacle::new(Outcome::Ambiguous, format!("several tabs match {title}: {titles}"))),
    }
}
