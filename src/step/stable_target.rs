//! Describes an element with a target that will still mean it on another run.

use super::{PageReader, RunError};
use crate::flow::{identifies, stable_descriptions};
use crate::language::{Action, Description, Ordinal, Target};
use crate::locate::{self, Found, Use};
use crate::page::{CssPoint, Element};

/// Roles for which it does not matter where a click lands, as it does on a canvas or a slider.
const WHOLE_CONTROLS: [&str; 9] =
    ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option", "textbox"];

impl PageReader {
    /// The shortest description that picks out this element on the page as it is, if there is one.
    pub async fn stable_target(&self, element: &Element, wanted: Use) -> Result<Option<Target>, RunError> {
        let descriptions = stable_descriptions(element);
        for description in &descriptions {
            if identifies(description, element, wanted, &self.query(&description.query()).await?) {
                return Ok(Some(Target::Described(description.clone())));
            }
        }
        // A position comes last: when a list changes, it would hit another row rather than fail.
        let Some(shortest) = descriptions.into_iter().next() else { return Ok(None) };
        let result = self.query(&shortest.query()).await?;
        let Found::Several(matches) = locate::locate(&shortest, wanted, &result) else { return Ok(None) };
        let ordinal = (1..).zip(matches).find(|(_, other)| other.id == element.id).map(|(nth, _)| Ordinal::Nth(nth));
        let counted = Description { ordinal, ..shortest };
        Ok(identifies(&counted, element, wanted, &result).then_some(Target::Described(counted)))
    }

    /// The action with descriptions in place of its hints. An element that cannot be described gets a point.
    pub async fn with_stable_targets(&self, action: &Action, elements: &[Element]) -> Result<Action, RunError> {
        let mut stable = action.clone();
        let uses = action.uses().into_iter().map(|(_, wanted)| wanted);
        for ((target, wanted), element) in stable.parts_mut().0.into_iter().zip(uses).zip(elements) {
            match target {
                Target::Hint(_) => {
                    let CssPoint { x, y } = element.rect.centre();
                    let point = Target::Point(CssPoint { x: x.round(), y: y.round() });
                    *target = self.stable_target(element, wanted).await?.unwrap_or(point);
                }
                Target::Point(_) if WHOLE_CONTROLS.contains(&element.role.as_str()) => {
                    *target = self.stable_target(element, wanted).await?.unwrap_or(target.clone());
                }
                _ => {}
            }
        }
        Ok(stable)
    }
}
