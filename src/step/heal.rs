//! Healing: the model finds what a lost target has become. Expectations are never healed.

use crate::language::{Action, HIDDEN_TEXT, Target};
use crate::log::Event;
use crate::page::Field;
use crate::run::{Author, Fault, Run};

impl Run {
    /// Asks the model for the lost target, logs `Event::Healed`, and gives the action with a lasting target.
    pub(in crate::run) async fn heal(&mut self, action: &Action) -> Result<Option<Action>, Fault> {
        let Some(mut healed) = self.relocate(action).await? else { return Ok(None) };
        let uses = action.uses().into_iter().map(|(_, wanted)| wanted);
        let (mut takes_password, mut is_private) = (false, false);
        for (target, wanted) in healed.parts_mut().0.into_iter().zip(uses) {
            if matches!(target, Target::Hint(_)) {
                let Ok(element) = self.seek(target, wanted).await? else { return Ok(None) };
                let Some(lasting) = self.lasting(&element, wanted).await? else { return Ok(None) };
                (*target, takes_password) = (lasting, element.field == Some(Field::Password));
                is_private = self.note_typed(action, Some(&element), Author::User);
            }
        }
        let mut shown = healed.clone();
        if let (Action::Type { into, .. }, Action::Type { text, .. }) = (action, &mut shown) {
            // Any other field would show the password, and might send it where others can read it.
            if crate::language::speaks_of_password(&into.to_string()) && !takes_password {
                return Ok(None);
            }
            *text = if is_private { HIDDEN_TEXT.to_owned() } else { self.guards.secrets.conceal(text) };
        }
        self.log(Event::Healed { sentence: shown.shown() });
        Ok(Some(healed))
    }
}
