//! Picks a time in a popup that lists times of day, or has a column each for the hour, the minute and AM or PM.

use super::{Progress, Widget, fail};
use crate::page::{Element, ElementId, ElementQuery, Segment};
use crate::verify::value::entry::{Moment, is_segment};
use crate::verify::value::{Locale, holds};

impl Widget<'_> {
    pub(super) async fn pick_time(&mut self, popup: &ElementId, wanted: Moment) -> Progress {
        let (hour, minute) = wanted.time.unwrap_or_default();
        let time = format!("{hour:02}:{minute:02}");
        let choices = self.query(ElementQuery::Clock { id: popup.clone() }).await?;
        let is_it = |choice: &&Element| choice.text.contains([':', '.']) && holds(&choice.text, &time, "", &Locale::default());
        if let Some(choice) = choices.iter().find(is_it) {
            return self.click_choice(Some(choice), &time).await;
        }
        let has_period = choices.iter().any(is_period);
        for (index, segment) in [Segment::Hour, Segment::Minute, Segment::Period].into_iter().enumerate() {
            let Some(text) = wanted.segment(segment, has_period).filter(|_| index < 2 || has_period) else { continue };
            // A choice may redraw the other columns.
            let choices = self.query(ElementQuery::Clock { id: popup.clone() }).await?;
            let column = match segment {
                Segment::Period => choices.iter().filter(|choice| is_period(choice)).collect(),
                _ => columns(&choices).into_iter().nth(index).unwrap_or_default(),
            };
            self.click_choice(column.into_iter().find(|choice| is_segment(&choice.text, &text)), &time).await?;
        }
        Ok(())
    }

    async fn click_choice(&mut self, choice: Option<&Element>, time: &str) -> Progress {
        match choice {
            Some(choice) if !choice.disabled && self.try_click(&choice.id).await? => Ok(()),
            _ => fail(format!("{} does not offer {time}", self.control.label())),
        }
    }
}

fn is_period(choice: &Element) -> bool {
    is_segment(&choice.text, "AM") || is_segment(&choice.text, "PM")
}

/// The numbers that stand above one another. A calendar's days stand side by side, so they make no column.
fn columns(choices: &[Element]) -> Vec<Vec<&Element>> {
    let numbers: Vec<&Element> = choices.iter().filter(|choice| choice.text.trim().parse::<u32>().is_ok()).collect();
    let is_above = |one: &&Element, other: &&Element| (one.rect.centre().x - other.rect.centre().x).abs() < 12.0;
    numbers.chunk_by(is_above).filter(|column| column.len() > 1).map(<[_]>::to_vec).collect()
}
