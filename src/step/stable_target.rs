//! Describes an element with a target that will still mean it on another run.

use super::{PageReader, RunError};
use crate::flow::is_steady_name;
use crate::language::{Action, Description, Ordinal, Target};
use crate::locate::{self, Found, Use};
use crate::page::{CssPoint, Element};

/// Roles for which it does not matter where a click lands, as it does on a canvas or a slider.
const WHOLE_CONTROLS: [&str; 9] =
    ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option", "textbox"];

impl PageReader {
    /// The shortest description that picks out this element on the page as it is, if there is one.
    pub async fn stable_target(&self, element: &Element, wanted: Use) -> Result<Option<Target>, RunError> {
        let mut descriptions = locate::descriptions(element);
        descriptions
            .sort_by_key(|Description { name, near, .. }| !name.iter().chain(near).all(|text| is_steady_name(text)));
        for target in descriptions.iter().cloned().map(Target::Described) {
            if self.find_quickly(&target, wanted).await?.is_ok_and(|found| found.id == element.id) {
                return Ok(Some(target));
            }
        }
        // A position comes last: when a list changes, it would hit another row rather than fail.
        let Some(shortest) = descriptions.into_iter().next() else { return Ok(None) };
        let result = self.query(&shortest.query()).await?;
        let Found::Several(matches) = locate::locate(&shortest, wanted, &result) else { return Ok(None) };
        let ordinal = (1..).zip(matches).find(|(_, other)| other.id == element.id).map(|(nth, _)| Ordinal::Nth(nth));
        let counted = Description { ordinal, ..shortest };
        let picks_it = matches!(locate::locate(&counted, wanted, &result), Found::One(found) if found.id == element.id);
        Ok(picks_it.then_some(Target::Described(counted)))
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
