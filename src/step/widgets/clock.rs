//! Picks a time in a popup that lists times of day, or has a column each for the hour, the minute and AM or PM.

use super::{Progress, REACTION, Widget, fail};
use crate::page::{Element, ElementId, ElementQuery, Segment};
use crate::verify::value::entry::{Moment, is_segment};
use crate::verify::value::{Locale, holds};

const MOST_SPINS: u32 = 60;

impl Widget<'_> {
    pub(super) async fn pick_time(&mut self, popup: &ElementId, wanted: Moment) -> Progress {
        let (hour, minute) = wanted.time.unwrap_or_default();
        let time = format!("{hour:02}:{minute:02}");
        let choices = self.query(ElementQuery::Clock { id: popup.clone() }).await?;
        let is_it = |choice: &&Element| choice.text.contains([':', '.']) && shows_time(choice, &time);
        if let Some(choice) = choices.iter().find(is_it) {
            return self.click_choice(Some(choice), &time).await;
        }
        let has_period = choices.iter().any(is_period);
        if columns(&choices).is_empty() {
            return self.spin_to(popup, wanted, has_period).await;
        }
        self.pick_in_columns(popup, wanted, has_period).await?;
        // A wheel that is still turning may lose the choice in the next one. Choosing again changes nothing else.
        let shows_it = async || Ok(self.element(&self.control.id).await?.filter(|now| shows_time(now, &time)));
        let waits_for_ok = self.popup().await?.is_none_or(|open| open.confirm_button(&[]).is_some());
        if !waits_for_ok && self.wait_for(REACTION, shows_it).await?.is_none() {
            self.pick_in_columns(popup, wanted, has_period).await?;
        }
        Ok(())
    }

    async fn pick_in_columns(&mut self, popup: &ElementId, wanted: Moment, has_period: bool) -> Progress {
        for (index, segment) in [Segment::Hour, Segment::Minute, Segment::Period].into_iter().enumerate() {
            let Some(text) = wanted.segment(segment, has_period).filter(|_| index < 2 || has_period) else { continue };
            // A column may show only some of its numbers, and a choice may redraw the other columns.
            for screen in 0.. {
                let choices = self.query(ElementQuery::Clock { id: popup.clone() }).await?;
                let column: Vec<Element> = match segment {
                    Segment::Period => choices.into_iter().filter(is_period).collect(),
                    _ => columns(&choices).into_iter().nth(index).unwrap_or_default().into_iter().cloned().collect(),
                };
                let choice = column.iter().find(|choice| is_segment(&choice.text, &text));
                if choice.is_some() || screen == MOST_SPINS || !self.scroll_options(&column, screen == 0).await? {
                    self.click_choice(choice, &text).await?;
                    break;
                }
            }
        }
        Ok(())
    }

    /// The hour and the minute each stand between two arrows, and AM or PM changes when it is clicked.
    async fn spin_to(&mut self, popup: &ElementId, wanted: Moment, has_period: bool) -> Progress {
        for (from_end, segment) in [(1, Segment::Hour), (0, Segment::Minute), (0, Segment::Period)] {
            let Some(text) = wanted.segment(segment, has_period).filter(|_| has_period || segment != Segment::Period)
            else {
                continue;
            };
            let shown = async |this: &Self| -> Progress<Option<Element>> {
                let mut choices = this.query(ElementQuery::Clock { id: popup.clone() }).await?;
                choices.retain(|choice| is_period(choice) == (segment == Segment::Period));
                Ok(choices.into_iter().nth_back(from_end))
            };
            for _ in 0..MOST_SPINS {
                let Some(now) = shown(self).await?.filter(|now| !is_segment(&now.text, &text)) else { break };
                let is_up = now.text.trim().parse::<u32>().ok() < text.parse().ok();
                let controls = self.popup().await?.map(|open| open.controls).unwrap_or_default();
                let arrow = arrow_for(&now, &controls, is_up).or(is_period(&now).then_some(&now));
                self.click_choice(arrow, &text).await?;
                let has_moved = async || Ok(shown(self).await?.filter(|after| after.text != now.text));
                if self.wait_for(REACTION, has_moved).await?.is_none() {
                    return fail(format!("{} stops at {}", self.control.label(), now.text));
                }
            }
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

/// The nearest wordless control straight above the number, or below it.
fn arrow_for<'a>(number: &Element, controls: &'a [Element], is_up: bool) -> Option<&'a Element> {
    let centre = number.rect.centre();
    let height = |control: &Element| (centre.y - control.rect.centre().y) * if is_up { 1.0 } else { -1.0 };
    let is_in_line = |control: &&Element| (control.rect.centre().x - centre.x).abs() < 12.0 && height(control) > 8.0;
    let arrows = controls.iter().filter(is_in_line).filter(|control| !control.text.contains(char::is_alphanumeric));
    arrows.min_by(|one, other| height(one).total_cmp(&height(other)))
}

fn shows_time(element: &Element, time: &str) -> bool {
    holds(element.shown_text(), time, "", &Locale::default())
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
