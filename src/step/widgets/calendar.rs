//! Picks a day in a calendar. What each arrow does is learned by pressing it, so its name and language do not matter.

use super::popup::{OpenPopup, is_harmless};
use super::{Progress, Widget, fail};
use crate::Millis;
use crate::page::words::contains_words;
use crate::page::{Element, Field, InputCommand};
use crate::verify::value::entry::{Day, is_segment, month_in, months_shown};

/// Enough for a century by years, or twenty years by months.
const MOST_MOVES: u32 = 240;

/// How long a page gets to turn. An arrow that has done nothing by then is not tried again.
const TURNING: Millis = 4000;
/// Names of icons and buttons that do something other than turn the page.
const NOT_ARROWS: [&str; 6] = ["close", "clear", "today", "×", "✕", "cancel"];

/// A calendar as it stands.
struct Page {
    open: OpenPopup,
    months: Vec<i32>,
}

impl Widget<'_> {
    pub(super) async fn pick_day(&mut self, day: Day) -> Progress {
        let wanted = day.months();
        // By how many months each arrow moves, once it has been tried.
        let mut strides: Vec<Option<i32>> = vec![];
        let mut has_jumped = false;
        for _ in 0..MOST_MOVES {
            let Some(page) = self.wait_for(TURNING, async || self.calendar_page().await).await? else { break };
            if let Some(at) = page.months.iter().position(|month| *month == wanted) {
                let days = &page.open.popup.months[at].days;
                let Some(id) = days.get(day.day as usize - 1) else {
                    return fail(format!("that month has {} days", days.len()));
                };
                match self.element(id).await? {
                    Some(cell) if cell.disabled => return fail(format!("the calendar does not allow day {}", day.day)),
                    _ if self.try_click(id).await? => return Ok(()),
                    _ if self.is_late() => break,
                    _ => continue,
                }
            }
            if !std::mem::replace(&mut has_jumped, true) && self.jump(&page, day).await? {
                self.wait_for_other_page(&page).await?;
                continue;
            }

            let first_day = self.element(&page.open.popup.months[0].days[0]).await?;
            let arrows = arrows(&page.open.controls, first_day.map_or(f64::MAX, |day| day.rect.y));

            if arrows.len() != strides.len() {
                strides = vec![None; arrows.len()];
            }
            let Some(at) = next_arrow(&strides, wanted - page.months[0]) else { break };
            if !arrows[at].disabled && !self.try_click(&arrows[at].id).await? && !self.is_late() {
                continue;
            }
            let after = if arrows[at].disabled { None } else { self.wait_for_other_page(&page).await? };
            strides[at] = Some(after.map_or(0, |after| after - page.months[0]));
        }
        fail(format!("the calendar of {} could not be turned to {}-{:02}", self.control.label(), day.year, day.month))
    }

    async fn calendar_page(&self) -> Progress<Option<Page>> {
        let Some(open) = self.popup().await? else { return Ok(None) };
        Ok(months_shown(&open.popup.months).map(|months| Page { open, months }))
    }

    /// Returns the first month of the page that takes this one's place.
    async fn wait_for_other_page(&self, page: &Page) -> Progress<Option<i32>> {
        // While one month slides over another, both show.
        let is_other = |now: &Page| now.months[0] != page.months[0] && now.months.len() == page.months.len();
        self.wait_for(TURNING, async || Ok(self.calendar_page().await?.filter(is_other).map(|now| now.months[0]))).await
    }

    /// Sets the year in the calendar's own field for it. False if it has none, or shows that year.
    async fn jump(&mut self, page: &Page, day: Day) -> Progress<bool> {
        let (shown, wanted) = ((page.months[0] / 12).to_string(), day.year.to_string());
        let holds_year = |field: &&Element| field.value.as_ref().is_some_and(|value| is_segment(value, &shown));
        let Some(field) = page.open.controls.iter().find(holds_year).filter(|_| shown != wanted) else {
            return Ok(false);
        };
        if field.field != Some(Field::Select) {
            let is_typed = self.try_at(&field.id, |spot| InputCommand::Type { spot, text: wanted.clone() }).await?;
            return Ok(is_typed);
        }
        let Some(index) = field.options.iter().position(|option| is_segment(&option.label, &wanted)) else {
            return Ok(false);
        };
        let command = InputCommand::Choose { element: field.id.clone(), index: index as u32, selected: true };
        Ok(self.try_send(command).await?.is_ok())
    }
}

/// The controls above the days that may turn the page, from left to right.
fn arrows(controls: &[Element], days_top: f64) -> Vec<&Element> {
    let is_title = |control: &Element| {
        control.text.contains(|c: char| c.is_ascii_digit()) || month_in(&format!("{} 2000", control.text)).is_some()
    };
    let is_other = |control: &Element| NOT_ARROWS.iter().any(|name| contains_words(&control.name, name));
    let may_be = |control: &&Element| {
        control.field.is_none() && control.rect.y < days_top && !is_title(control) && !is_other(control)
    };
    let mut arrows: Vec<&Element> = controls.iter().filter(may_be).filter(|control| is_harmless(control)).collect();
    let is_icon = |control: &&Element| !control.text.contains(char::is_alphabetic);
    if arrows.iter().filter(|control| is_icon(control)).count() > 1 {
        arrows.retain(is_icon);
    }
    arrows.sort_by(|one, other| one.rect.x.total_cmp(&other.rect.x));
    arrows
}

/// The arrow that brings the wanted month nearest, or one to try. Those on the right usually go forward.
fn next_arrow(strides: &[Option<i32>], distance: i32) -> Option<usize> {
    let known = strides.iter().enumerate().filter_map(|(at, stride)| Some((at, (distance - (*stride)?).abs())));
    let best = known.filter(|(_, left)| *left < distance.abs()).min_by_key(|(_, left)| *left).map(|(at, _)| at);
    let half = strides.len() / 2;
    let mut untried: Vec<usize> = (0..strides.len()).filter(|at| strides[*at].is_none()).collect();
    // The inner arrows go by months, and the outer ones by years.
    untried.sort_by_key(|at| ((*at >= half) != (distance > 0), (2 * at + 1).abs_diff(strides.len())));
    let knows_years = strides.iter().flatten().any(|stride| stride.abs() >= 12 && stride.signum() == distance.signum());
    let seeks_years = distance.abs() > 12 && strides.len() > 2 && !knows_years;
    if seeks_years { untried.first().copied().or(best) } else { best.or(untried.first().copied()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many presses it takes, if it gets there.
    fn presses(arrows: &[i32], mut distance: i32) -> Option<u32> {
        let mut strides = vec![None; arrows.len()];
        for count in 0..MOST_MOVES {
            if distance == 0 {
                return Some(count);
            }
            let at = next_arrow(&strides, distance)?;
            (strides[at], distance) = (Some(arrows[at]), distance - arrows[at]);
        }
        None
    }

    #[test]
    fn any_layout_of_arrows_reaches_the_month() {
        assert_eq!(presses(&[-12, -1, 1, 12], 2), Some(2));
        assert!(presses(&[-12, -1, 1, 12], -550).unwrap() < 60);
        for arrows in [&[-1, 1][..], &[1, -1], &[-1, 1, -12, 12], &[-1, 0, 1]] {
            assert!((-30..30).all(|distance| presses(arrows, distance).is_some()), "{arrows:?}");
        }
        assert_eq!(presses(&[-1, 0], 3), None);
    }
}
