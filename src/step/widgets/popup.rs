//! Finishing with a popup: pressing its OK button, or closing it as a person would.

use super::{Progress, REACTION, Widget, click};
use crate::Millis;
use crate::guard::Risk;
use crate::language::{Action, Target};
use crate::page::{Chord, Element, ElementId, ElementQuery, HitPoint, InputCommand, Interactivity, Popup};
use crate::rules::lexicon::{List, Words};

/// How long a popup gets to close, which many do with a fade.
pub(super) const CLOSING: Millis = 500;

pub(super) struct OpenPopup {
    pub popup: Popup,
    pub controls: Vec<Element>,
}

/// Nobody was asked about the parts of a widget, so none is pressed that a guard would ask about.
pub fn is_harmless(part: &Element) -> bool {
    let by_text = Element { name: part.text.clone(), ..part.clone() };
    let is_safe = |part: &Element| Risk::of(&Action::Click(Target::named(&part.name)), Some(part)).is_none();
    part.field.is_some() || part.role == "radiogroup" || is_safe(part) && is_safe(&by_text)
}

impl OpenPopup {
    /// Its buttons that have words, apart from these options.
    fn buttons<'a>(&'a self, options: &[Element]) -> Vec<&'a Element> {
        let is_option =
            |control: &Element| options.iter().any(|option| control.is_within(&option.id) && option.role != "button");
        let is_button = |control: &&Element| {
            matches!(control.role.as_str(), "button" | "link") && control.interactivity > Interactivity::PlainText
        };
        let is_worded = |control: &&Element| control.text.contains(char::is_alphabetic) || is(List::Applies, control);
        self.controls.iter().filter(is_button).filter(is_worded).filter(|control| !is_option(control)).collect()
    }

    /// Whether a choice in it counts only once it has been confirmed.
    pub fn can_cancel(&self, options: &[Element]) -> bool {
        self.buttons(options).into_iter().any(|button| is(List::Cancels, button))
    }

    /// The button that is named so, or else one such as Save that stands alone beside Cancel.
    pub fn confirm_button(&self, options: &[Element]) -> Option<&Element> {
        let buttons = self.buttons(options);
        let named = buttons.iter().rfind(|button| is(List::Applies, button));
        let saves = buttons.iter().rfind(|button| is(List::Save, button) || is(List::Assents, button));
        named
            .or(saves.filter(|_| buttons.len() == 2 && self.can_cancel(options)))
            .copied()
            .filter(|button| is_harmless(button))
    }
}

fn is(list: List, button: &Element) -> bool {
    Words::of(&button.name).has(list)
}

impl Widget<'_> {
    pub(super) async fn popup(&self) -> Progress<Option<OpenPopup>> {
        let found = self.executor.reader.query(&ElementQuery::Popup { id: self.control.id.clone() }).await?;
        let popup = found.popup.filter(|popup| Some(&popup.id) != self.neighbour.as_ref());
        Ok(popup.map(|popup| OpenPopup { popup, controls: found.elements }))
    }

    /// Presses the popup's OK button. False if it has none.
    pub(super) async fn confirm(&mut self, open: &OpenPopup, options: &[Element]) -> Progress<bool> {
        let Some(button) = open.confirm_button(options) else { return Ok(false) };
        // It may be enabled a moment after the choice.
        let is_enabled = async || Ok(self.element(&button.id).await?.is_none_or(|now| !now.disabled).then_some(()));
        if self.wait_for(CLOSING, is_enabled).await?.is_none() || !self.try_click(&button.id).await? {
            return Ok(false);
        }
        self.wait_until_gone(&button.id, REACTION).await?;
        Ok(true)
    }

    /// Closes the popup that shows `part`, and keeps what was chosen in it.
    pub(super) async fn dismiss(&mut self, part: &ElementId) -> Progress {
        if self.element(part).await?.is_none() {
            return Ok(());
        }
        if let Some(blank) = self.popup().await?.and_then(|open| open.popup.blank_spot) {
            let _ = self.try_send(click(HitPoint { element: None, point: blank.centre() })).await?;
            if self.wait_until_gone(part, CLOSING).await? {
                return Ok(());
            }
        }
        let Some(control) = self.element(&self.control.id).await? else { return Ok(()) };
        // Escape may undo the choice, or close a dialog around the control too, so it comes last.
        let is_closed = control.expanded == Some(false)
            || control.field.is_none()
                && self.try_click(&control.id).await?
                && self.wait_until_gone(part, CLOSING).await?;
        if !is_closed {
            let _ = self
                .try_send(InputCommand::Press { chord: Chord { key: "Escape".into(), ..Chord::default() } })
                .await?;
            self.wait_until_gone(part, CLOSING).await?;
        }
        Ok(())
    }

    pub(super) async fn wait_until_gone(&self, part: &ElementId, limit: Millis) -> Progress<bool> {
        Ok(self.wait_for(limit, async || Ok(self.element(part).await?.is_none().then_some(()))).await?.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn confirming(names: &[&str]) -> Option<String> {
        let button = |name: &&str| Element {
            role: "button".into(),
            name: name.to_string(),
            text: name.to_string(),
            interactivity: Interactivity::Native,
            ..Element::default()
        };
        let open = OpenPopup { popup: Popup::default(), controls: names.iter().map(button).collect() };
        open.confirm_button(&[]).map(|button| button.name.clone())
    }

    #[test]
    fn only_a_harmless_button_that_confirms_is_pressed() {
        assert_eq!(confirming(&["Now", "OK"]).unwrap(), "OK");
        assert_eq!(confirming(&["Abbrechen", "Leeren", "Übernehmen"]).unwrap(), "Übernehmen");
        assert_eq!(confirming(&["Cancel", "Add"]).unwrap(), "Add");
        for names in
            [&["Cancel"][..], &["Select all", "Clear"], &["Create label"], &["Today", "Cancel"], &["Cancel", "Pay now"]]
        {
            assert_eq!(confirming(names), None, "{names:?}");
        }
    }
}
