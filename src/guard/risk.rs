//! Recognises actions that are hard to undo, such as paying or deleting, from a control's name and markup.

mod address;
mod control;
mod icon;
mod name;
mod price;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::language::Action;
use crate::page::{Chord, Element, PromptAnswer};
use crate::rules::lexicon::List;
use name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    Pays,
    Deletes,
    Sends,
    Publishes,
    GrantsAccess,
    /// No rule applies, but the model says that it is risky.
    Flagged,
}

impl Risk {
    /// `target` is the element that gets the input. For a key, that is the focused element.
    pub fn of(action: &Action, target: Option<&Element>) -> Option<Risk> {
        match (action, target) {
            _ if action.verb().only_looks => None,
            (Action::RightClick(_) | Action::Unselect { .. }, _) => None,
            (Action::AnswerPrompts(PromptAnswer::Permission { allowed: true, .. }), _) => Some(Risk::GrantsAccess),
            (Action::Press(chord), _) => Self::of_key(chord, target),
            (Action::Select { option, .. }, _) => Self::of_name(option).filter(|risk| *risk == Risk::Deletes),
            // Other actions, such as typing, begin with a click, so they too would press a button.
            (_, Some(target)) => control::risk(target),
            (_, None) => None,
        }
    }

    /// The risk of a name alone. It also reads bare verbs and identifiers: `pagar`, `deleteItem`.
    pub fn of_name(name: &str) -> Option<Risk> {
        let name = Name::of(name);
        name.risk().or(price::is_offer(&name).then_some(Risk::Pays))
    }

    /// The risk of answering yes to this question.
    pub fn of_question(question: &str) -> Option<Risk> {
        let question = Name::of_question(question);
        let priced = || price::has_price(&question).then_some(Risk::Pays);
        let lasting = || question.has(List::Lasting).then_some(Risk::Deletes);
        question.risk().or_else(priced).or_else(lasting).filter(|_| !question.has(List::Cookies))
    }

    fn of_key(chord: &Chord, focused: Option<&Element>) -> Option<Risk> {
        let field = focused.filter(|element| element.field.is_some());
        match (chord.key.as_str(), field) {
            ("Enter", Some(field)) => {
                let name = Name::of(&field.name);
                let searches = field.role == "searchbox" || name.has(List::Looks) || name.has(List::Trifles);
                let sends = chord.control || chord.meta || name.has(List::Messages) && !searches && !chord.shift;
                field.submits.as_deref().and_then(control::risk_of_button).or(sends.then_some(Risk::Sends))
            }
            ("Enter", None) => {
                control::risk(focused?).or_else(|| control::risk_of_button(focused?.submits.as_deref()?))
            }
            (" ", None) => control::risk(focused?),
            ("Delete", None) => Some(Risk::Deletes),
            _ => None,
        }
    }
}

/// Completes the sentence "it looks as if it …".
impl std::fmt::Display for Risk {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Risk::Pays => "pays or orders",
            Risk::Deletes => "deletes or cancels",
            Risk::Sends => "sends something",
            Risk::Publishes => "publishes something",
            Risk::GrantsAccess => "grants access",
            Risk::Flagged => "is risky, by the model's own word",
        })
    }
}
