//! Healing: the model finds the element that a missing target has become. Expectations are never healed.

use super::{Author, Executor, RunError};
use crate::guard::Risk;
use crate::language::{Action, HIDDEN_TEXT, Target, mentions_password};
use crate::llm::{prompt, reply};
use crate::locate::Use;
use crate::log::Event;
use crate::page::{Element, Field};
use crate::verify::Outcome;

impl Executor {
    /// Returns the action with a stable description of its new target, and logs `Event::Healed`.
    pub(super) async fn heal(&mut self, action: &Action) -> Result<Option<Action>, RunError> {
        let Some(mut healed) = self.relocate(action).await? else { return Ok(None) };
        let (mut takes_password, mut is_private) = (false, false);
        for (target, (written, wanted)) in healed.parts_mut().0.into_iter().zip(action.uses()) {
            if matches!(target, Target::Hint(_)) {
                let Ok(element) = self.reader.find_quickly(target, wanted).await? else { return Ok(None) };
                let Some(stable) = self.healed_target(written, &element, wanted).await? else { return Ok(None) };
                (*target, takes_password) = (stable, element.field == Some(Field::Password));
                is_private = self.guards.note_typed(action, Some(&element), Author::User);
            }
        }
        let mut shown = healed.clone();
        if let (Action::Type { into, .. }, Action::Type { text, .. }) = (action, &mut shown) {
            // Any other kind of field would show the password, and might send it where others can read it.
            if mentions_password(&into.to_string()) && !takes_password {
                return Ok(None);
            }
            *text = if is_private { HIDDEN_TEXT.to_owned() } else { self.env.secrets.conceal(text) };
        }
        self.env.log.add(Event::Healed { sentence: shown.shown() });
        Ok(Some(healed))
    }

    /// A target inside a container stays inside it, and a cell is never healed: another row's is another record's.
    async fn healed_target(
        &self,
        written: &Target,
        element: &Element,
        wanted: Use,
    ) -> Result<Option<Target>, RunError> {
        let container = match written {
            Target::Inside { container, target } if !matches!(**target, Target::Cell { .. }) => container,
            Target::Inside { .. } | Target::Cell { .. } => return Ok(None),
            _ => return self.reader.stable_target(element, wanted).await,
        };
        for description in crate::flow::stable_descriptions(element) {
            let inside =
                Target::Inside { target: Box::new(Target::Described(description)), container: container.clone() };
            if self.reader.find_quickly(&inside, wanted).await?.is_ok_and(|found| found.id == element.id) {
                return Ok(Some(inside));
            }
        }
        Ok(None)
    }

    /// The action with the model's hint in place of its missing target.
    pub(crate) async fn relocate(&mut self, action: &Action) -> Result<Option<Action>, RunError> {
        let mut moved = action.clone();
        let (mut targets, _) = moved.parts_mut();
        // Of a drag's two targets, the missing one may be the second.
        if let [from, _] = targets.as_slice()
            && !self.reader.find(from, Use::Click).await?.is_err_and(|obstacle| obstacle.outcome == Outcome::NotFound)
        {
            targets.remove(0);
        }
        let Some(lost) = targets.into_iter().next() else { return Ok(None) };

        let observation = self.reader.observe(&self.reader.status().await?).await?;
        let image = self.camera.picture(&observation.drawing()).await?;
        let prompt = prompt::relocate(&action.hidden(), &lost.to_string(), &observation.to_string(), &image);
        let Ok(Some(Target::Hint(hint))) = self.model.ask(&prompt, &reply::pick).await? else { return Ok(None) };
        let Some(listed) = observation.elements.iter().find(|listed| listed.hint == hint) else { return Ok(None) };
        // The user approved the step as written, so the new target may not be riskier than the old one's name.
        if Risk::of_name(&listed.name).is_some_and(|risk| Some(risk) != risk_named_by(lost)) {
            return Ok(None);
        }
        *lost = Target::Hint(hint);
        Ok(Some(moved))
    }
}

fn risk_named_by(target: &Target) -> Option<Risk> {
    match target.innermost() {
        Target::Described(description) => Risk::of_name(description.name.as_deref()?),
        _ => None,
    }
}
