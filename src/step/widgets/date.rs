//! Sets a date, a time or a range: in the fields for its parts, in one field, or in the popup of a picker.

use super::popup::{CLOSING, OpenPopup, is_harmless};
use super::{Halt, Progress, REACTION, Widget, fail};
use crate::Millis;
use crate::page::{Element, ElementQuery, Field, InputCommand, Segment};
use crate::verify::value::entry::{Moment, is_segment, order_by_calendar};
use crate::verify::value::{Locale, holds};

/// How long a field that declares no popup gets to open one.
const UNDECLARED_OPENING: Millis = 150;

impl Widget<'_> {
    pub(super) async fn set_date(&mut self, text: &str, ends: &[Moment]) -> Progress {
        let parts = self.query(ElementQuery::Parts { id: self.control.id.clone() }).await?;
        if let Some(entries) = segment_entries(&self.control, &parts, ends) {
            return self.fill_parts(entries).await;
        }
        let control = self.control.clone();
        if control.field == Some(Field::Select) {
            return fail(format!("{} takes no typing; use `select`", control.label()));
        }
        let is_pair =
            ends.len() == 2 && parts.len() == 2 && parts[0].id == control.id && are_side_by_side(&parts[0], &parts[1]);
        let fields = if is_pair { parts } else { vec![control.clone()] };
        let takes_keys = matches!(control.field, Some(Field::Text | Field::Picker)) && !control.read_only;
        let formatted: Option<Vec<String>> = ends.iter().map(|end| end.in_format_of(&control)).collect();
        let as_written: Vec<String> = text.trim().split(" to ").map(str::to_owned).collect();
        if is_pair {
            self.sent.parts = fields.iter().cloned().zip(as_written.clone()).collect();
        }

        // A calendar is exact in any format, and nobody can tell how one field writes a range.
        let prefers_popup = formatted.is_none() || fields.len() < ends.len() || !takes_keys;
        if prefers_popup && control.field != Some(Field::Picker) {
            if let Some(open) = self.open_picker(takes_keys, ends[0]).await? {
                let in_shown_order =
                    order_by_calendar(&control, &open.popup.months).filter(|_| takes_keys && ends.len() == 1);
                return match (
                    self.pick(open, ends).await,
                    in_shown_order.and_then(|field| ends[0].in_format_of(&field)),
                ) {
                    // A calendar that is scrolled has no arrows to turn it by.
                    (Err(Halt::Failed(_)), Some(own)) => {
                        self.type_into(&control, &own).await?;
                        self.close_picker(ends[0]).await.map(drop)
                    }
                    (picked, _) => picked,
                };
            }
            if control.field.is_none() {
                // Some text turns into a field when it is clicked.
                let focused = self.executor.reader.focused().await?.filter(|focused| focused.field.is_some());
                let Some(field) = focused else { return fail(format!("{} opened no calendar", control.label())) };
                return self.type_into(&field, text).await;
            }
        }
        let formatted = formatted.filter(|_| fields.len() == ends.len() && control.field != Some(Field::Picker));
        let texts = if is_pair { as_written } else { vec![text.to_owned()] };
        self.type_dates(&fields, &texts, formatted).await?;
        if !self.close_picker(ends[0]).await? || self.are_held(&fields, &texts).await? {
            return Ok(());
        }
        // Some pickers drop what is typed, such as a range that starts after its old end.
        match self.open_picker(takes_keys, ends[0]).await? {
            Some(open) => self.pick(open, ends).await,
            None => Ok(()),
        }
    }

    async fn are_held(&self, fields: &[Element], texts: &[String]) -> Progress<bool> {
        for (field, text) in fields.iter().zip(texts) {
            let held = self.element(&field.id).await?.and_then(|now| now.value);
            if held.is_some_and(|held| !holds(&held, text, "", &Locale::of(field))) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A plain field gets the text as it is written. A picker, or a mask that garbles that, gets its own format.
    async fn type_dates(&mut self, fields: &[Element], texts: &[String], formatted: Option<Vec<String>>) -> Progress {
        for (at, (field, text)) in fields.iter().zip(texts).enumerate() {
            let own = formatted.as_ref().map(|formatted| &formatted[at]).filter(|own| *own != text);
            self.type_into(field, own.filter(|_| self.control.has_popup).unwrap_or(text)).await?;
            let Some(own) = own.filter(|_| !self.control.has_popup) else { continue };
            if !self.are_held(&fields[at..=at], &texts[at..=at]).await?
                || self.popup().await?.is_some_and(|open| open.is_calendar())
            {
                self.type_into(field, own).await?;
            }
        }
        Ok(())
    }

    async fn fill_parts(&mut self, entries: Vec<(Element, String)>) -> Progress {
        for (part, text) in &entries {
            // The days that a list offers may depend on the month.
            let part = self.element(&part.id).await?.unwrap_or_else(|| part.clone());
            if part.value.as_ref().is_some_and(|held| is_segment(held, text)) {
                continue;
            }
            if part.field != Some(Field::Select) {
                let is_letter_key = part.field != Some(Field::Text) && text.ends_with('M');
                self.type_into(&part, if is_letter_key { &text[..1] } else { text }).await?;
                continue;
            }
            let Some(index) = part.options.iter().position(|option| is_segment(&option.label, text)) else {
                return fail(format!("{} does not offer {text}", part.label()));
            };
            self.send(InputCommand::Choose { element: part.id, index: index as u32, selected: true }).await?;
        }
        self.sent.parts = entries;
        Ok(())
    }

    /// Clicks the control, and then the icon beside it if the control takes no keys.
    async fn open_picker(&mut self, takes_keys: bool, wanted: Moment) -> Progress<Option<OpenPopup>> {
        if let Some(open) = self.picker(wanted).await? {
            return Ok(Some(open));
        }
        self.click_control().await?;
        let limit = if self.control.has_popup || !takes_keys { REACTION } else { UNDECLARED_OPENING };
        let open = self.wait_for(limit, async || self.picker(wanted).await).await?;
        let is_locked = self.element(&self.control.id).await?.is_some_and(|now| now.read_only);
        if open.is_some() || !is_locked {
            return Ok(open);
        }
        let icons = self.query(ElementQuery::Icons { id: self.control.id.clone() }).await?;
        match icons.iter().rfind(|icon| is_harmless(icon)) {
            Some(icon) if self.try_click(&icon.id).await? => {
                self.wait_for(REACTION, async || self.picker(wanted).await).await
            }
            _ => fail(format!("{} is read-only, and opened no calendar", self.control.label())),
        }
    }

    /// The popup, if it offers days or times.
    async fn picker(&self, wanted: Moment) -> Progress<Option<OpenPopup>> {
        let Some(open) = self.popup().await? else { return Ok(None) };
        let is_picker = match wanted.date {
            Some(_) => open.is_calendar(),
            None => self.query(ElementQuery::Clock { id: open.popup.id.clone() }).await?.len() > 1,
        };
        Ok(is_picker.then_some(open))
    }

    async fn pick(&mut self, open: OpenPopup, ends: &[Moment]) -> Progress {
        for end in ends {
            if let Some(day) = end.date {
                self.pick_day(day).await?;
            }
            if end.time.is_some() {
                self.pick_time(&open.popup.id, *end).await?;
            }
        }
        self.close_picker(ends[0]).await.map(drop)
    }

    /// Many pickers take what was typed only as they close. False if there is no picker.
    pub(super) async fn close_picker(&mut self, wanted: Moment) -> Progress<bool> {
        let Some(open) = self.wait_for(UNDECLARED_OPENING, async || self.picker(wanted).await).await? else {
            return Ok(false);
        };
        if self.confirm(&open, &[]).await? {
            return Ok(true);
        }
        if let Some(focused) = self.executor.reader.focused().await?.filter(|focused| focused.field.is_some()) {
            let _ = self.try_send(InputCommand::Leave { element: focused.id }).await?;
        }
        if !self.wait_until_gone(&open.popup.id, CLOSING).await? {
            self.dismiss(&open.popup.id).await?;
        }
        Ok(true)
    }
}

impl OpenPopup {
    pub(super) fn is_calendar(&self) -> bool {
        !self.popup.months.is_empty()
    }
}

/// Two fields that lie further apart have room for a label between them, and each holds a range of its own.
fn are_side_by_side(one: &Element, other: &Element) -> bool {
    let (one, other) = (one.rect, other.rect);
    let gap = (other.x - one.x - one.width).max(one.x - other.x - other.width);
    (one.centre().y - other.centre().y).abs() < one.height / 2.0 && gap < 70.0
}

/// What goes into each field of a split date or time, from the year down. None if these are not such fields.
fn segment_entries(control: &Element, parts: &[Element], ends: &[Moment]) -> Option<Vec<(Element, String)>> {
    // A segment that comes again begins another date.
    let mut groups: Vec<Vec<&Element>> = vec![];
    for part in parts.iter().filter(|part| part.segment.is_some()) {
        match groups.last_mut().filter(|group| group.iter().all(|other| other.segment != part.segment)) {
            Some(group) => group.push(part),
            None => groups.push(vec![part]),
        }
    }
    let own = groups.iter().position(|group| group.iter().any(|part| part.id == control.id))?;
    let mut entries = vec![];
    for (end, group) in ends.iter().zip(groups.get(own..own + ends.len())?) {
        let has = |segment| group.iter().any(|part| part.segment == Some(segment));
        let is_whole = (end.date.is_none() || [Segment::Year, Segment::Month, Segment::Day].into_iter().all(has))
            && (end.time.is_none() || has(Segment::Minute) && group.len() > 1);
        if !is_whole {
            return None;
        }
        // An hour that goes up to 12 looks like a month.
        let is_hour =
            |part: &Element| part.segment == Some(Segment::Month) && !has(Segment::Day) && !has(Segment::Hour);
        let segment_of = |part: &Element| if is_hour(part) { Some(Segment::Hour) } else { part.segment };
        let mut group = group.clone();
        group.sort_by_key(|part| segment_of(part));
        let entry = |part: &Element| Some((part.clone(), end.segment(segment_of(part)?, has(Segment::Period))?));
        entries.extend(group.into_iter().filter_map(entry));
    }
    Some(entries)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::Segment::*;
    use crate::verify::value::entry::moments;

    fn entries(segments: &[Segment], own: usize, text: &str) -> Option<Vec<String>> {
        let part = |(at, segment): (usize, &Segment)| Element {
            id: at.to_string(),
            segment: Some(*segment),
            ..Element::default()
        };
        let parts: Vec<Element> = segments.iter().enumerate().map(part).collect();
        let entries = segment_entries(&parts[own], &parts, &moments(text).unwrap())?;
        Some(entries.into_iter().map(|(part, text)| format!("{}={text}", part.id)).collect())
    }

    #[test]
    fn each_segment_gets_its_own_part() {
        assert_eq!(entries(&[Month, Day, Year], 0, "2031-03-14").unwrap(), ["2=2031", "0=03", "1=14"]);
        assert_eq!(entries(&[Month, Minute, Period], 0, "14:30").unwrap(), ["0=02", "1=30", "2=PM"]);
        assert_eq!(entries(&[Hour, Minute, Hour, Minute], 2, "9:05").unwrap(), ["2=09", "3=05"]);
        assert_eq!(entries(&[Hour, Minute, Hour, Minute], 0, "09:00 to 17:00").unwrap().len(), 4);
    }

    #[test]
    fn fields_that_cannot_hold_all_of_it_are_not_its_parts() {
        assert_eq!(entries(&[Day], 0, "2031-03-14"), None);
        assert_eq!(entries(&[Day, Month, Year], 0, "2031-03-14 to 2031-03-20"), None);
    }
}
