//! Describes an element with a target that will still mean it on another run.

use super::{PageReader, RunError};
use crate::flow::{candidates, identifies, link_selector, stable_descriptions};
use crate::language::{Action, Description, Ordinal, Target};
use crate::locate::{self, Found, Use};
use crate::page::{CssPoint, Element, ElementQuery};

/// Roles for which it does not matter where a click lands, as it does on a canvas or a slider.
const WHOLE_CONTROLS: [&str; 9] =
    ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option", "textbox"];

/// The height in pixels up to which an element with words is a label or a row, and not an area to point into.
const MAX_ROW_HEIGHT: f64 = 100.0;

/// Whether a click anywhere on the element does the same.
fn is_clicked_whole(element: &Element) -> bool {
    let is_worded = element.text.contains(char::is_alphabetic) && element.value.is_none();
    WHOLE_CONTROLS.contains(&element.role.as_str()) || is_worded && element.rect.height <= MAX_ROW_HEIGHT
}

fn is_list_role(role: &str) -> bool {
    matches!(role, "table" | "grid" | "treegrid" | "list")
}

impl PageReader {
    /// The shortest description that picks out this element on the page as it is, if there is one.
    pub async fn stable_target(&self, element: &Element, wanted: Use) -> Result<Option<Target>, RunError> {
        let descriptions = stable_descriptions(element);
        for description in &descriptions {
            if identifies(description, element, wanted, &self.query(&description.query()).await?) {
                return Ok(Some(Target::Described(description.clone())));
            }
        }
        self.by_position(element, wanted).await
    }

    /// The target for a saved step: one that should pick out this element when the page has other data, too.
    pub async fn saved_target(&self, element: &Element, wanted: Use) -> Result<Option<Target>, RunError> {
        for candidate in candidates(element, wanted) {
            if candidate.picks(element, wanted, &self.query(&candidate.description.query()).await?) {
                if candidate.description.name.as_ref().is_some_and(|name| name.contains(char::is_numeric))
                    && let Some(link) = self.by_address(element).await?
                {
                    return Ok(Some(link));
                }
                return Ok(Some(Target::Described(candidate.description)));
            }
        }
        self.by_position(element, wanted).await
    }

    /// A list is saved as itself, since the row by which it was chosen may be gone on the next run.
    async fn list_target(&self, inside: &Element) -> Result<Option<Target>, RunError> {
        let Some(rows) = self.rows(&inside.id).await? else { return Ok(None) };
        let Some(list) = self.element(&rows.element).await? else { return Ok(None) };
        let role = Some(list.role.clone()).filter(|role| is_list_role(role));
        let by_role = Target::Described(Description { role: role.clone(), ..Description::default() });
        if role.is_some()
            && let Ok(found) = self.find_quickly(&by_role, Use::Rows).await?
            && self.rows(&found.id).await?.is_some_and(|other| other.element == rows.element)
        {
            return Ok(Some(by_role));
        }
        match rows.selector {
            Some(selector) => Ok(Some(Target::Css(selector))),
            None if role.is_some() => self.saved_target(&list, Use::Rows).await,
            None => Ok(None),
        }
    }

    async fn by_address(&self, element: &Element) -> Result<Option<Target>, RunError> {
        let Some(selector) = link_selector(element) else { return Ok(None) };
        let found = self.query(&ElementQuery::Css { selector: selector.clone() }).await?;
        Ok(matches!(&found.elements[..], [one] if one.id == element.id).then_some(Target::Css(selector)))
    }

    /// A position comes last: when a list changes, it would hit another row rather than fail.
    async fn by_position(&self, element: &Element, wanted: Use) -> Result<Option<Target>, RunError> {
        let Some(shortest) = stable_descriptions(element).into_iter().next() else { return Ok(None) };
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
                Target::Hint(_) | Target::Point(_) | Target::Described(_)
                    if wanted == Use::Rows
                        && !is_list_role(&element.role)
                        && let Some(list) = self.list_target(element).await? =>
                {
                    *target = list;
                }
                Target::Hint(_) => {
                    let CssPoint { x, y } = element.rect.centre();
                    let point = Target::Point(CssPoint { x: x.round(), y: y.round() });
                    *target = self.saved_target(element, wanted).await?.unwrap_or(point);
                }
                Target::Point(_) if is_clicked_whole(element) => {
                    *target = self.saved_target(element, wanted).await?.unwrap_or(target.clone());
                }
                _ => {}
            }
        }
        Ok(stable)
    }
}
