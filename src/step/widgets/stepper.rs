//! Sets a stepper: by typing if it allows that, and otherwise with the buttons beside it or the arrow keys.

use super::popup::is_harmless;
use super::{Progress, REACTION, Widget, fail};
use crate::page::{Chord, Element, ElementQuery, Field, InputCommand};

const MOST_STEPS: u32 = 200;

pub(super) fn may_be_one(text: &str, field: &Element) -> bool {
    field.field.map_or(field.role == "spinbutton", |kind| kind == Field::Text)
        && number(text).is_some()
        && field.value.as_deref().and_then(number).is_some()
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

impl Widget<'_> {
    pub(super) async fn step_to(&mut self, text: &str) -> Progress {
        let (control, wanted) = (self.control.clone(), number(text).unwrap_or_default());
        let mut buttons = self.query(ElementQuery::Icons { id: control.id.clone() }).await?;
        buttons.retain(is_harmless);
        let has_buttons = buttons.len() == 2;
        if !has_buttons && control.field.is_some() {
            return self.type_into(&control, text).await;
        }
        if control.field.is_some() && !control.read_only {
            // A stepper applies its limits when it is left. It gets the focus back, for a key that may follow.
            self.type_into(&control, text).await?;
            if self.try_send(InputCommand::Leave { element: control.id.clone() }).await?.is_ok() {
                self.try_click(&control.id).await?;
            }
            return Ok(());
        }
        if !has_buttons {
            self.click_control().await?;
        }
        // Usually the upper or the later one raises the number. The first press shows whether it does.
        let is_stacked = has_buttons && buttons[0].rect.y + 4.0 < buttons[1].rect.y;
        let mut raising = usize::from(has_buttons && !is_stacked && buttons[0].text.trim() != "+");
        let mut held = self.number_now().await?.unwrap_or(wanted);
        for count in 0..MOST_STEPS {
            if held == wanted {
                break;
            }
            let at = if wanted > held { raising } else { 1 - raising };
            let chord = Chord { key: ["ArrowUp", "ArrowDown"][at].into(), ..Chord::default() };
            match buttons.get(at).filter(|_| has_buttons) {
                Some(button) => drop(self.try_click(&button.id).await?),
                None => self.send(InputCommand::Press { chord }).await?,
            }
            let has_moved = async || Ok(self.number_now().await?.filter(|now| *now != held));
            let Some(now) = self.wait_for(REACTION, has_moved).await? else {
                return fail(format!("{} stops at {held}", control.label()));
            };
            if count == 0 && (now > held) != (wanted > held) {
                raising = 1 - raising;
            } else if now != wanted && (now > wanted) != (held > wanted) {
                return fail(format!("{} steps from {held} to {now}", control.label()));
            }
            held = now;
        }
        Ok(())
    }

    async fn number_now(&self) -> Progress<Option<f64>> {
        Ok(self.element(&self.control.id).await?.and_then(|now| number(&now.value?)))
    }
}
