//! Turns recorded events into a flow's steps. A step's expectations come from how the page had changed by the next
//! event.

mod events;
mod read_back;

pub use events::*;

use super::text::file_stem;
use crate::flow::{Draft, Flow, MAX_STEPS, PageSnapshot};
use crate::language::{Action, Expectation, Target};
use crate::locate::Use;
use crate::page::words::contains_words;
use crate::page::{Chord, CssPoint, Element, Field, Interactivity, Notice, NoticeSource, PageStatus};

const PRESSABLE: [&str; 8] = ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option"];
const EDITING_KEYS: [&str; 8] = ["a", "c", "v", "x", "y", "z", "Backspace", "Delete"];

#[derive(Default)]
pub(super) struct FlowRecorder {
    pub url: Option<String>,
    pub warnings: Vec<String>,
    steps: Vec<Step>,
    /// The page just before the last step. It is kept until that step has its expectations.
    pending: Option<(EventOrigin, FrameSnapshot)>,
    /// The tabs that have been used, with the current one last.
    tabs: Vec<u32>,
    /// The addresses up to the current one, to tell going back from going forward.
    history: Vec<String>,
    page_navigates: bool,
    /// Knows all text typed into password fields, even by steps that were later removed.
    passwords: Draft,
    last_page: read_back::LastPage,
}

/// A removed step with its picked expectations, kept for undo.
pub(super) struct RemovedStep {
    at: usize,
    steps: Vec<Step>,
}

#[derive(Default)]
struct Step {
    /// None for a picked expectation.
    action: Option<Action>,
    element: Option<Element>,
    cause: String,
    expect: Vec<Expectation>,
    /// Possibly a stray click or key. It is kept only if the page changes, or a later key press depends on it.
    tentative: bool,
    /// It types a text that the page did not show before.
    is_text_new: bool,
}

impl FlowRecorder {
    pub fn new(tab: u32, url: &str) -> Self {
        let start = Some(url.to_owned()).filter(|url| url.starts_with("http"));
        FlowRecorder { url: start, tabs: vec![tab], history: vec![url.into()], ..FlowRecorder::default() }
    }

    pub fn add(&mut self, RecordedEvent { motion, cause, sighting, before }: RecordedEvent, from: EventOrigin) {
        match (motion, before) {
            (RecordedInput::PageMoves, _) => self.page_navigates = true,
            (RecordedInput::Arrive { way }, _) => self.add_navigation(way, from.url),
            (RecordedInput::Dialog { answer }, _) => self.push(Step::of(Action::AnswerDialog(answer))),
            (RecordedInput::Type { text, .. }, None) => self.continue_typing(text),
            (_, None) => {}
            (motion, Some(snapshot)) => {
                self.last_page = read_back::LastPage { url: from.url.clone(), text: snapshot.text.text.clone() };
                let Some(replaced) = self.take_replaced_step(&motion, &cause, sighting.as_ref()) else { return };
                if replaced.is_none() {
                    self.complete_last_step(&from, &snapshot);
                }
                self.follow_tab(&from);
                let step = self.make_step(motion, sighting, replaced.as_ref(), &from);
                if let Some(step) = step.map(|step| Step { cause, ..step }).or(replaced) {
                    // A step that replaces another keeps that one's snapshot.
                    let earlier = self.pending.take();
                    self.pending = step.action.is_some().then(|| earlier.unwrap_or((from, snapshot)));
                    self.push(step);
                }
            }
        }
    }

    /// Makes one press one step: for example, ticking a checkbox replaces the click on its label.
    ///
    /// Returns the replaced step, if any, inside `Some`. Returns `None` if the event is to be ignored.
    fn take_replaced_step(
        &mut self,
        motion: &RecordedInput,
        cause: &str,
        sighting: Option<&RecordedElement>,
    ) -> Option<Option<Step>> {
        let element = sighting.map(|sighting| &sighting.element);
        Some(match motion {
            RecordedInput::Key { chord } if element.is_some_and(|element| only_edits(chord, element)) => return None,
            RecordedInput::Type { .. }
            | RecordedInput::Choose { .. }
            | RecordedInput::Tick { .. }
            | RecordedInput::Upload { .. } => {
                self.steps.pop_if(|step| step.cause == cause && !step.types_elsewhere(motion, element))
            }
            RecordedInput::DoubleClick => {
                let id = element.map(|element| &element.id);
                let is_half = |step: &mut Step| matches!(step.action, Some(Action::Click(_))) && step.id() == id;
                let second = self.steps.pop_if(is_half)?;
                Some(self.steps.pop_if(is_half).unwrap_or(second))
            }
            _ => None,
        })
    }

    fn make_step(
        &mut self,
        motion: RecordedInput,
        sighting: Option<RecordedElement>,
        replaced: Option<&Step>,
        from: &EventOrigin,
    ) -> Option<Step> {
        let mut element = sighting.as_ref().map(|sighting| sighting.element.clone());
        let is_plain = element.as_ref().is_none_or(|element| element.interactivity == Interactivity::PlainText);
        let is_field = element.as_ref().is_some_and(|element| element.field.is_some());
        let earlier = replaced.and_then(|step| step.action.as_ref()?.target().cloned());
        let target = |wanted| sighting.as_ref().and_then(|sighting| sighting.target(wanted)).or(earlier.clone());
        let click = |at: Option<CssPoint>| match element.as_ref().and_then(|element| Some((element.checked?, element)))
        {
            Some((checked, element)) => Some(tick(!checked || element.role.contains("radio"), target(Use::Check)?)),
            None => target(Use::Click).or(at.filter(|_| from.frame == 0).map(Target::Point)).map(Action::Click),
        };
        let (action, tentative) = match motion {
            RecordedInput::End => return None,
            RecordedInput::Pick => return self.picked_step(sighting),
            RecordedInput::Drag if is_plain || is_field => return None,
            RecordedInput::Drag => {
                return self.warn("A drag was not recorded. Add it by hand: drag \"this\" to \"that\"".into());
            }
            // The choice is recorded next, and a replay must not open the browser's own dropdown.
            RecordedInput::Click { .. } if element.as_ref().is_some_and(|at| at.field == Some(Field::Select)) => {
                return None;
            }
            RecordedInput::Click { at } => {
                (click(Some(CssPoint { x: at.x.round(), y: at.y.round() })), is_plain || is_field)
            }
            RecordedInput::DoubleClick => (earlier.clone().map(Action::DoubleClick), is_plain || is_field),
            RecordedInput::RightClick => (target(Use::Click).map(Action::RightClick), true),
            RecordedInput::Key { chord } if element.as_ref().is_some_and(|at| activates(&chord, at)) => {
                (click(None), false)
            }
            RecordedInput::Key { chord } => {
                let tentative =
                    matches!(chord.key.as_str(), "Tab" | "Escape") || (is_plain && !chord.control && !chord.meta);
                (Some(Action::Press(chord)), tentative)
            }
            RecordedInput::Type { text, password } => {
                let into = target(Use::Type);
                element.iter_mut().filter(|_| password).for_each(|field| field.field = Some(Field::Password));
                (into.map(|into| Action::Type { text: masked_text(text, element.as_ref()), into }), false)
            }
            RecordedInput::Choose { option } => {
                (target(Use::Select).map(|within| Action::Select { option, within }), false)
            }
            RecordedInput::Tick { on } => (target(Use::Check).map(|target| tick(on, target)), false),
            RecordedInput::Upload { name } => (target(Use::Upload).map(|to| Action::Upload { path: name, to }), false),
            RecordedInput::Dialog { .. } | RecordedInput::PageMoves | RecordedInput::Arrive { .. } => return None,
        };
        if action.is_none() && !tentative {
            let what = element.map_or("an element".into(), |element| element.label());
            return self
                .warn(format!("A step on {what} was not recorded: nothing tells it from others. Add it by hand"));
        }
        Some(Step { action: Some(action?), element, tentative, ..Step::default() })
    }

    fn picked_step(&mut self, sighting: Option<RecordedElement>) -> Option<Step> {
        match sighting.and_then(|sighting| sighting.expectation()) {
            Some(expectation) => Some(Step { expect: vec![expectation], ..Step::default() }),
            None => self.warn("What was picked has no text or name to check. Pick something else".into()),
        }
    }

    fn warn(&mut self, warning: String) -> Option<Step> {
        if !self.warnings.contains(&warning) && self.warnings.len() < 20 {
            self.warnings.push(warning);
        }
        None
    }

    fn push(&mut self, step: Step) {
        if !matches!(step.action, Some(Action::Press(_) | Action::AnswerDialog(_))) {
            while self.steps.pop_if(|step| step.tentative).is_some() {}
        }
        // If a field is filled twice in a row, keep only the second time.
        if let Some(Action::Type { .. } | Action::Select { .. }) = &step.action {
            let kind = step.action.as_ref().map(std::mem::discriminant);
            let is_redone =
                |last: &mut Step| last.action.as_ref().map(std::mem::discriminant) == kind && last.id() == step.id();
            self.steps.pop_if(is_redone);
        }
        match self.steps.len() < MAX_STEPS {
            true => self.steps.push(step),
            false => _ = self.warn(format!("A flow may have {MAX_STEPS} steps; the rest were not recorded")),
        }
    }

    fn continue_typing(&mut self, typed: String) {
        // If no step is pending, the first keystroke in this field was not recorded, so there is nothing to update.
        let last = self.steps.last_mut().filter(|_| self.pending.is_some());
        if let Some(Step { action: Some(Action::Type { text, .. }), element, .. }) = last {
            *text = masked_text(typed, element.as_ref());
        }
    }

    fn add_navigation(&mut self, way: NavigationCause, url: String) {
        let is_back = way == NavigationCause::History && self.history.iter().rev().nth(1) == Some(&url);
        let action = match way {
            NavigationCause::Reload | NavigationCause::History if std::mem::take(&mut self.page_navigates) => None,
            NavigationCause::Address if url.starts_with("http") => Some(Action::GoTo(url.clone())),
            NavigationCause::Reload => Some(Action::Reload),
            NavigationCause::History => Some(if is_back { Action::Back } else { Action::Forward }),
            NavigationCause::Address | NavigationCause::Page => None,
        };
        if is_back {
            self.history.pop();
        } else if self.history.last() != Some(&url) {
            self.history.push(url);
        }
        if let Some(action) = action {
            self.pending = None;
            self.push(Step::of(action));
        }
    }

    /// A replay follows new tabs by itself, so only a return to an earlier tab needs a step.
    fn follow_tab(&mut self, from: &EventOrigin) {
        if self.tabs.last() != Some(&from.tab) && self.tabs.contains(&from.tab) {
            self.push(Step::of(Action::SwitchTab(from.title.clone())));
        }
        self.tabs.retain(|tab| *tab != from.tab);
        self.tabs.push(from.tab);
    }

    /// Gives the last step its expectations, by comparing the page before and after it.
    fn complete_last_step(&mut self, to: &EventOrigin, after: &FrameSnapshot) {
        let Some((from, before)) = self.pending.take() else { return };
        let Some(mut step) = self.steps.pop() else { return };
        if let Some(action) = &step.action {
            self.passwords.notice(action, step.element.as_ref());
        }
        step.is_text_new =
            matches!(&step.action, Some(Action::Type { text, .. }) if !contains_words(&before.text.text, text));
        let returned = from.tab != to.tab && self.tabs.contains(&to.tab);
        // The text of two different frames cannot be compared.
        let comparable = from.frame == to.frame;
        let (old, new) = (scene(&from, &before, after, comparable, false), scene(to, after, &before, comparable, true));
        if let (Some(action), false) = (&step.action, returned) {
            step.expect = self.draft().compile(action, &old, &new);
        }
        step.tentative &= step.expect.is_empty();
        self.steps.push(step);
    }

    fn draft(&self) -> Draft {
        self.draft_of(&self.steps)
    }

    fn draft_of(&self, steps: &[Step]) -> Draft {
        let mut draft = self.passwords.clone();
        self.url.iter().for_each(|url| draft.start_at(url));
        for step in steps {
            match &step.action {
                Some(action) => draft.act(action.clone(), step.element.as_ref(), step.expect.clone()),
                None => step.expect.iter().cloned().for_each(|expectation| draft.expect(expectation)),
            }
        }
        draft
    }

    /// Adds a check at the end.
    pub fn expect(&mut self, expectation: Expectation) {
        self.push(Step { expect: vec![expectation], ..Step::default() });
    }

    /// The flow so far, without any tentative steps at its end.
    pub fn flow(&self, name: &str) -> Flow {
        let kept = self.steps.iter().rposition(|step| !step.tentative).map_or(0, |last| last + 1);
        self.draft_of(&self.steps[..kept]).flow(name)
    }

    /// Removes the flow's step at `index`, with the expectations that were picked for it.
    pub fn remove(&mut self, index: usize) -> Option<RemovedStep> {
        let places: Vec<_> =
            (1..=self.steps.len()).map(|end| self.draft_of(&self.steps[..end]).flow("").steps().len()).collect();
        if places.last() == Some(&(index + 1)) {
            self.pending = None;
        }
        let at = places.iter().position(|place| *place == index + 1)?;
        let mut places = places.into_iter();
        Some(RemovedStep { at, steps: self.steps.extract_if(.., |_| places.next() == Some(index + 1)).collect() })
    }

    pub fn restore(&mut self, RemovedStep { at, steps }: RemovedStep) {
        let at = at.min(self.steps.len());
        self.steps.splice(at..at, steps);
    }
}

impl Step {
    fn of(action: Action) -> Self {
        Step { action: Some(action), ..Step::default() }
    }

    fn id(&self) -> Option<&String> {
        self.element.as_ref().map(|element| &element.id)
    }

    /// Whether this step caused typing in another element, as an editor's toolbar button does. It stays a step then.
    fn types_elsewhere(&self, motion: &RecordedInput, element: Option<&Element>) -> bool {
        matches!(motion, RecordedInput::Type { .. }) && self.id() != element.map(|element| &element.id)
    }
}

fn tick(on: bool, target: Target) -> Action {
    if on { Action::Check(target) } else { Action::Uncheck(target) }
}

/// Replaces card details with a variable. `Draft` does that for passwords, since it needs their text to redact it
/// elsewhere.
fn masked_text(text: String, field: Option<&Element>) -> String {
    match field.filter(|field| field.field == Some(Field::Card)) {
        Some(field) => format!(
            "{{{{CARD_{}}}}}",
            file_stem(&field.name).trim_start_matches("card-").replace('-', "_").to_uppercase()
        ),
        None => text,
    }
}

fn only_edits(chord: &Chord, element: &Element) -> bool {
    let moves_caret = matches!(chord.key.as_str(), " " | "ArrowLeft" | "ArrowRight");
    element.field.is_some() && (moves_caret || EDITING_KEYS.contains(&chord.key.as_str()))
}

/// Whether the key activates the control. That is recorded as a click, which does not depend on the focus.
fn activates(chord: &Chord, element: &Element) -> bool {
    let by_key = match chord.key.as_str() {
        "Enter" => element.checked.is_none(),
        key => key == " " && element.role != "link",
    };
    by_key && !chord.control && !chord.meta && PRESSABLE.contains(&element.role.as_str())
}

fn scene(
    origin: &EventOrigin,
    own: &FrameSnapshot,
    other: &FrameSnapshot,
    with_text: bool,
    is_later: bool,
) -> PageSnapshot {
    let (url, title) = if origin.frame == 0 { (&own.url, &own.title) } else { (&origin.url, &origin.title) };
    let mut page =
        PageStatus { url: url.clone(), title: title.clone(), document: own.document.clone(), ..PageStatus::default() };
    if !with_text {
        return PageSnapshot::new(&page, Default::default());
    }
    let message = |text: &String| Notice { text: text.clone(), source: NoticeSource::Status, ..Notice::default() };
    page.notices = own.messages.iter().map(message).collect();
    if is_later {
        (page.changes.came, page.changes.went) = (lines_only_in(own, other), lines_only_in(other, own));
    }
    let mut scene = PageSnapshot::new(&page, own.text.clone());
    scene.headings.clone_from(&own.headings);
    scene
}

fn lines_only_in(one: &FrameSnapshot, other: &FrameSnapshot) -> Vec<String> {
    let theirs: std::collections::BTreeSet<_> = other.text.text.lines().collect();
    one.text.text.lines().filter(|line| !theirs.contains(line)).take(200).map(String::from).collect()
}
