//! Sending one action: into the journal first, then to the page as one deed or a few.

mod choose;
mod readback;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

use futures::future::join;

use super::approach::Ready;
use super::{Doing, Fault, Obstacle, Plan, Run};
use crate::language::Action;
use crate::log::Event;
use crate::page::{
    Button, Delivery, DialogAnswer, Element, Field, HitPoint, Input, InputCommand, PageStatus, absolute, words,
};
use crate::ports::within;
use crate::verify::{Departure, Outcome};

const TRY_TRUSTED: &str =
    "some pages ignore page input; try trusted input (--input trusted, or the switch in the panel; Chromium only)";

/// An action that has gone out, or that needed no input because its end state held.
#[derive(Default)]
pub(super) struct Sent {
    pub before: PageStatus,
    pub target: Option<Element>,
    /// The option that was clicked in a custom list.
    option: Option<choose::Clicked>,
    armed: Option<DialogAnswer>,
    pub caveat: Option<String>,
    /// Why it is not known whether the input arrived.
    pub doubt: Option<String>,
    /// It broke off part of the way through.
    pub failure: Option<Obstacle>,
    /// Why no input was needed.
    pub needless: Option<String>,
}

/// Certainly nothing reached the page.
pub(super) struct Unsent {
    pub obstacle: Obstacle,
    /// Another look may find the way clear.
    pub passing: bool,
}

impl From<Obstacle> for Unsent {
    fn from(obstacle: Obstacle) -> Self {
        Unsent { obstacle, passing: false }
    }
}

impl Sent {
    pub fn is_read_back(&self, plan: &Plan) -> bool {
        use Action::*;
        self.needless.is_some()
            || matches!(plan.doing, Doing::Action(Type { .. } | Select { .. } | Check(_) | Uncheck(_)))
    }

    /// The page did not acknowledge the input, and it did not end up where the target leads.
    pub fn is_unconfirmed(&self, after: &PageStatus) -> bool {
        self.doubt.is_some() && self.target.as_ref().is_none_or(|target| target.href.as_ref() != Some(&after.url))
    }

    /// An action that was sent in the page before.
    pub fn departed(departure: &Departure) -> Self {
        let doubt = (!departure.caused).then(|| "the page was left or loaded again while the step waited".to_owned());
        Sent { doubt, ..Sent::default() }
    }

    fn take(&mut self, delivery: Delivery) -> Result<(), Unsent> {
        match delivery {
            Delivery::Sent { caveat } => self.caveat = caveat.or(self.caveat.take()),
            Delivery::Unknown { reason } => self.doubt = Some(reason),
            Delivery::NotSent { reason, passing } => {
                return Err(Unsent { obstacle: Obstacle::new(Outcome::Blocked, reason), passing });
            }
        }
        Ok(())
    }
}

/// Whether the action can be done to this element as it is now.
pub(super) fn suits(action: &Action, element: &Element) -> Result<(), Obstacle> {
    let unfit = |what: &str| Err(Obstacle::new(Outcome::Blocked, format!("{} {what}", element.label())));
    let takes_keys = matches!(element.field, Some(Field::Text | Field::Password | Field::Card));
    match action {
        // To keep autofill out, some fields are read-only until they have the focus.
        Action::Type { .. } if element.read_only && (element.focused || !takes_keys) => unfit("is read-only"),
        Action::Type { .. } if element.field == Some(Field::Select) => unfit("takes no typing; use `select`"),
        Action::Check(_) | Action::Uncheck(_) if element.checked.is_none() => unfit("cannot be checked; use `click`"),
        Action::Select { option, .. } if element.field == Some(Field::Select) => {
            choose::native(option, element).map(drop)
        }
        _ => Ok(()),
    }
}

impl Run {
    pub(super) async fn send(
        &mut self,
        plan: &Plan,
        sentence: &str,
        ready: &Ready,
    ) -> Result<Result<Sent, Unsent>, Fault> {
        let mut sent = Sent { before: ready.page.clone(), target: ready.targets.first().cloned(), ..Sent::default() };
        let command = match &plan.doing {
            Doing::Action(action) => match self.command(action, ready, &mut sent).await? {
                Ok(command) => command,
                Err(obstacle) => return Ok(Err(obstacle.into())),
            },
            _ => None,
        };
        if sent.needless.is_some() {
            return Ok(Ok(sent));
        }

        self.log(Event::Sending { sentence: sentence.to_owned() });
        let (written, expected) =
            join(self.journal.write(&*self.ports.store), self.check_before(&plan.expect, &ready.page)).await;
        if let Err(reason) = written {
            self.log(Event::Withheld);
            return Err(Fault::Journal(reason));
        }
        self.note_unknown_writes(&ready.page);
        self.open_action(plan, sentence, ready.targets.first(), &ready.page, expected?);
        self.guard_writes(plan).await?;
        sent.armed = self.set_baseline(plan, ready).await?;
        let result = match (&plan.doing, command, &sent.target) {
            (_, Some(command), _) => sent.take(self.ports.tab.perform(&command).await?),
            (Doing::Callback(callback), ..) => {
                let failure = match within(&*self.ports.clock, plan.timeout, callback()).await {
                    Some(result) => result.err().map(|error| format!("the action threw: {error}")),
                    None => Some(format!("the action had not finished after {}", words::duration(plan.timeout))),
                };
                sent.failure = failure.map(|reason| Obstacle::new(Outcome::Unknown, reason));
                Ok(())
            }
            (Doing::Action(Action::Select { option, .. }), ..) => self.choose(option, plan, ready, &mut sent).await?,
            (_, _, Some(target)) => self.ports.tab.hit_test(&target.id).await.map(|_| Ok(()))?,
            _ => Ok(()),
        };
        let now = self.now();
        self.settling.note_action(&ready.page.document, now);
        self.trail.actions.last_mut().into_iter().for_each(|acted| acted.baseline.sent = now);
        if result.is_err() {
            self.log(Event::Withheld);
        }
        Ok(result.map(|()| sent))
    }

    /// What the input back end could not do. A page that did nothing at all may be waiting for real input.
    pub(super) fn caveat(&self, plan: &Plan, sent: &Sent, ignored: bool) -> Option<String> {
        use Action::*;
        let is_imitated = self.ports.tab.input() == Input::Page
            && matches!(
                plan.doing,
                Doing::Action(
                    Click(_)
                        | DoubleClick(_)
                        | RightClick(_)
                        | Hover(_)
                        | Press(_)
                        | Drag { .. }
                        | Check(_)
                        | Uncheck(_)
                        | Type { .. }
                )
            );
        sent.caveat.clone().or_else(|| (ignored && is_imitated).then(|| TRY_TRUSTED.into()))
    }

    /// Gives the answer that it armed.
    async fn set_baseline(&mut self, plan: &Plan, ready: &Ready) -> Result<Option<DialogAnswer>, Fault> {
        let armed =
            self.trail.armed.take().or(plan.next_answer.clone()).filter(|_| self.ports.tab.input() == Input::Page);
        self.ports.tab.set_baseline(ready.targets.first().map(|target| &target.id), armed.as_ref()).await?;
        self.trail.open_option.take_if(|_| !matches!(plan.action(), Some(Action::Select { .. })));
        Ok(armed)
    }

    /// The deed that carries out the action, if a single one does.
    async fn command(
        &mut self,
        action: &Action,
        ready: &Ready,
        sent: &mut Sent,
    ) -> Result<Result<Option<InputCommand>, Obstacle>, Fault> {
        let spot = |index: usize| -> HitPoint { ready.spots.get(index).cloned().unwrap_or_default() };
        let click = |button, count| InputCommand::Click { spot: spot(0), button, count };
        let target = ready.targets.first().cloned().unwrap_or_default();
        let mut needless = |why: String| {
            sent.needless = Some(why);
            Ok(Ok(None))
        };
        Ok(Ok(Some(match action {
            Action::GoTo(url) => match absolute(url, &ready.page.url) {
                Ok(url) => InputCommand::Navigate { url },
                Err(reason) => return Ok(Err(Obstacle::new(Outcome::Refused, reason))),
            },
            Action::Back => InputCommand::Back,
            Action::Forward => InputCommand::Forward,
            Action::Reload => InputCommand::Reload,
            Action::Click(_) => click(Button::Left, 1),
            Action::DoubleClick(_) => click(Button::Left, 2),
            Action::RightClick(_) => click(Button::Right, 1),
            Action::Hover(_) => InputCommand::Hover { spot: spot(0) },
            Action::Type { text, .. } => InputCommand::Type { spot: spot(0), text: text.clone() },
            Action::Press(chord) => InputCommand::Press { chord: chord.clone() },
            Action::Check(_) | Action::Uncheck(_) if target.is_checked(matches!(action, Action::Check(_))) => {
                return needless(format!("{} was already {}", target.label(), target.tick().unwrap_or_default()));
            }
            Action::Check(_) | Action::Uncheck(_) => click(Button::Left, 1),
            Action::Select { option, .. } if target.field == Some(Field::Select) => {
                match choose::native(option, &target) {
                    Ok((_, choice)) if choice.selected => {
                        return needless(format!("{} was already selected", words::quoted(&choice.label, 200)));
                    }
                    Ok((index, _)) => InputCommand::Choose { element: target.id.clone(), index },
                    Err(obstacle) => return Ok(Err(obstacle)),
                }
            }
            Action::Select { .. } | Action::ScrollTo(_) => return Ok(Ok(None)),
            Action::Scroll { direction, within } => {
                InputCommand::Scroll { direction: *direction, within: within.as_ref().map(|_| target.id) }
            }
            Action::Drag { .. } => InputCommand::Drag { from: spot(0), to: spot(1) },
            Action::Upload { path, .. } => match self.options.files.iter().find(|f| f.path == *path || f.name == *path)
            {
                Some(file) => InputCommand::Upload { spot: spot(0), file: file.clone() },
                None => {
                    let reason = format!(
                        "{path} is not a file that the user named or attached",
                        path = words::quoted(path, 200)
                    );
                    return Ok(Err(Obstacle::new(Outcome::Refused, reason)));
                }
            },
            Action::AnswerDialog(_) if ready.page.dialog.is_none() => {
                self.trail.told_dialogs += 1;
                return needless("the dialog was answered as it opened".into());
            }
            Action::AnswerDialog(answer) => InputCommand::AnswerDialog { answer: answer.clone() },
            Action::SwitchTab(title) => match self.tab_titled(title).await? {
                Ok((_, true)) => {
                    return needless(format!("already in the tab {title}", title = words::quoted(title, 200)));
                }
                Ok((tab, false)) => InputCommand::SwitchTab { tab },
                Err(obstacle) => return Ok(Err(obstacle)),
            },
            Action::CloseTab => InputCommand::CloseTab,
            Action::Read { .. } if matches!(target.field, Some(Field::Password | Field::Card)) => {
                return Ok(Err(Obstacle::new(Outcome::Refused, "a password or card field is never read out")));
            }
            Action::Read { name, .. } => {
                let value = words::one_line(target.value.as_ref().unwrap_or(&target.text));
                let told = format!("{name} is {}", words::quoted(&value, 200));
                self.vars.insert(name.clone(), value);
                return needless(told);
            }
        })))
    }

    /// The tab's id, and whether the run is in it.
    async fn tab_titled(&self, title: &str) -> Result<Result<(u32, bool), Obstacle>, Fault> {
        let tabs = self.ports.tab.tabs().await?;
        let mut matches: Vec<_> = tabs.iter().filter(|tab| words::loose(&tab.title) == words::loose(title)).collect();
        if matches.is_empty() {
            matches = tabs.iter().filter(|tab| words::contains_loosely(&tab.title, title)).collect();
        }
        let titles = tabs.iter().map(|tab| words::quoted(&tab.title, 80)).collect::<Vec<_>>().join(", ");
        Ok(match matches[..] {
            [tab] => Ok((tab.id, tab.current)),
            [] => Err(Obstacle::new(
                Outcome::NotFound,
                format!("no tab is titled {title}; the tabs are {titles}", title = words::quoted(title, 200)),
            )),
            _ => Err(Obstacle::new(
                Outcome::Ambiguous,
                format!("several tabs match {title}: {titles}", title = words::quoted(title, 200)),
            )),
        })
    }
}
