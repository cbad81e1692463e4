//! The `select` action for anything but a native select: it opens, filters, scrolls, expands, picks and confirms.

use super::options::{self, MOST_LISTED, is_chosen, is_named, pick};
use super::popup::CLOSING;
use super::{Halt, Progress, REACTION, Widget, fail};
use crate::Millis;
use crate::page::words::quoted;
use crate::page::{Element, ElementQuery, Field, InputCommand, Interactivity};
use crate::step::stages::ClickedOption;

/// How long an open list gets to offer something before the option is typed into the list's filter.
const BEFORE_FILTERING: Millis = 400;
/// How long a branch gets to open under the pointer.
const HOVER_DELAY: Millis = 100;
/// The most screenfuls of options that are read.
const MOST_SCREENS: u32 = 500;

/// A list that has been opened, or that shows its options all the time.
pub(super) struct OpenList {
    /// The options that showed before the action.
    shown_before: Vec<Element>,
    /// The elements that had the option's name before the action.
    same_named: Vec<Element>,
    was_open: bool,
    is_filtered: bool,
    /// The names that it has offered so far.
    names: Vec<String>,
}

impl Widget<'_> {
    pub(super) async fn select(&mut self, option: &str) -> Progress {
        let leaf = options::leaf(option);
        let lines_before = self.executor.reader.lines_with(leaf).await?;
        if self.chip_cross(leaf).await?.is_some() && leaf == option {
            self.sent.already_done = Some(format!("{} was already selected", quoted(option, 200)));
            return Ok(());
        }
        let mut list = self.open_list(leaf).await?;
        loop {
            let offer = self.find_option(option, &mut list).await?;
            // Some lists call the row under the cursor selected.
            let is_sure = offer.checked.is_some() || list.was_open || options::displays(&self.control, option);
            let was_chosen = is_chosen(&offer) == Some(true) && is_sure;
            if was_chosen || self.try_click(&offer.id).await? {
                let shown_before = list.shown_before.iter().map(|other| other.id.clone()).collect();
                let clicked = ClickedOption { id: offer.id.clone(), shown_before, lines_before, ..Default::default() };
                self.sent.option = Some(ClickedOption { was_chosen, ..clicked });
                return self.finish_list(&offer, true, &list).await;
            }
            if self.is_late() {
                return fail(format!("the option {} could not be reached", quoted(option, 200)));
            }
        }
    }

    pub(super) async fn open_list(&mut self, leaf: &str) -> Progress<OpenList> {
        let shown_before = self.all_options().await?;
        let shows_own = shown_before.iter().any(|offer| offer.is_within(&self.control.id));
        let is_left_open = self.left_open.as_ref().is_some_and(|id| shown_before.iter().any(|offer| offer.id == *id));
        let was_open = self.control.expanded.unwrap_or(shows_own || is_left_open && self.popup().await?.is_some());
        let same_named = self.same_named(leaf).await?;
        if !was_open {
            self.left_open = None;
            self.click_control().await?;
        }
        Ok(OpenList { shown_before, same_named, was_open, is_filtered: false, names: vec![] })
    }

    /// Finds the option, by its path if it has one.
    pub(super) async fn find_option(&mut self, option: &str, list: &mut OpenList) -> Progress<Element> {
        let path = options::path(option);
        let mut found = self.search(&[option, path[0]], list, path.len() == 1).await?;
        for name in path.iter().skip(if is_named(&found, option) { path.len() } else { 1 }) {
            found = self.child(&found, name, list).await?;
        }
        if found.disabled { Err(Halt::Failed(options::disabled(option))) } else { Ok(found) }
    }

    /// Looks for an option with one of these names: as the list stands, then with its filter, then by scrolling.
    async fn search(&mut self, names: &[&str], list: &mut OpenList, may_filter: bool) -> Progress<Element> {
        let (started, mut screens, mut has_tried_filter) = (self.now(), 0, !may_filter);
        loop {
            let is_late = self.is_late();
            let offered = self.offered(names[0], list).await?;
            if let Some(found) = names.iter().find_map(|name| pick(name, &offered)) {
                if list.is_filtered {
                    // What a list said while it was searched, such as "Enter 2 or more characters", must not fail the step.
                    self.executor.env.ports.tab.set_baseline(Some(&self.control.id), self.sent.armed.as_ref()).await?;
                }
                return Ok(found.clone());
            }
            if !has_tried_filter && (offered.len() > 1 || self.now() >= started + BEFORE_FILTERING) {
                list.is_filtered = self.filter(names[0]).await?;
                has_tried_filter = list.is_filtered || self.now() >= started + BEFORE_FILTERING;
                if list.is_filtered {
                    continue;
                }
            }
            if screens < MOST_SCREENS && self.scroll_options(&offered, screens == 0).await? {
                screens += 1;
            } else if is_late {
                let offered = list.names.iter().map(String::as_str);
                return Err(Halt::Failed(options::no_such_option(names[names.len() - 1], &self.control, offered)));
            } else {
                self.executor.pause(started).await;
            }
        }
    }

    /// Opens a branch of a tree or a cascade, and finds one of its children.
    async fn child(&mut self, parent: &Element, name: &str, list: &mut OpenList) -> Progress<Element> {
        let before = self.all_options().await?;
        let below = |offered: &[Element]| -> Vec<Element> {
            offered.iter().skip_while(|offer| offer.id != parent.id).skip(1).cloned().collect()
        };
        if parent.expanded != Some(false)
            && let Some(child) = pick(name, &below(&before))
        {
            return Ok(child.clone());
        }
        if parent.expanded != Some(true) && !self.opens_on_hover(parent, before.len()).await? {
            // In a tree, a click on the row itself would choose the branch.
            let icons = self.query(ElementQuery::Icons { id: parent.id.clone() }).await?;
            self.try_click(&icons.first().unwrap_or(parent).id).await?;
        }
        // Rows may be drawn afresh, or reused, so a child is told by what was not offered before.
        let count = |offered: &[Element]| offered.iter().filter(|offer| is_named(offer, name)).count();
        let started = self.now();
        loop {
            let (is_late, offered) = (self.is_late(), self.all_options().await?);
            let new: Vec<_> =
                offered.iter().filter(|offer| before.iter().all(|old| old.id != offer.id)).cloned().collect();
            let after = below(&offered);
            let has_come = count(&offered) > count(&before) || count(&new) > 0;
            if let Some(child) = pick(name, &after).or(pick(name, &new)).filter(|_| has_come) {
                return Ok(pick(name, &new).filter(|_| count(&new) == 1).unwrap_or(child).clone());
            }
            let has_waited = self.now() >= started + REACTION;
            if has_waited && self.scroll_options(&offered, false).await? {
                continue;
            }
            if is_late {
                list.names = new.iter().map(|offer| offer.name.clone()).collect();
                return Err(Halt::Failed(options::no_such_option(name, parent, list.names.iter().map(String::as_str))));
            }
            self.executor.pause(started).await;
        }
    }

    /// A click would close such a branch again.
    async fn opens_on_hover(&mut self, branch: &Element, offered_before: usize) -> Progress<bool> {
        self.try_at(&branch.id, |spot| InputCommand::Hover { spot }).await?;
        let has_grown = async || Ok((self.all_options().await?.len() > offered_before).then_some(()));
        let is_expanded = self.element(&branch.id).await?.is_some_and(|now| now.expanded == Some(true));
        Ok(is_expanded || self.wait_for(HOVER_DELAY, has_grown).await?.is_some())
    }

    async fn all_options(&self) -> Progress<Vec<Element>> {
        self.query(ElementQuery::Options { of: Some(self.control.id.clone()) }).await
    }

    /// The options of this list alone.
    async fn offered(&self, option: &str, list: &mut OpenList) -> Progress<Vec<Element>> {
        let mut offered = self.all_options().await?;
        // A closed list may show its value as an option, and another list may offer the same name.
        let is_new = |offer: &Element| list.shown_before.iter().all(|other| other.id != offer.id);
        let is_own = |offer: &Element| offer.is_within(&self.control.id);
        if !list.was_open && offered.iter().any(is_new) {
            offered.retain(is_new);
        } else if !list.was_open || offered.iter().any(is_own) {
            offered.retain(is_own);
        }
        if offered.is_empty() && !list.was_open {
            // In a list with no roles, the options are whatever the click has added.
            offered = self.same_named(option).await?;
            offered.retain(|offer| list.same_named.iter().all(|other| other.id != offer.id));
            // The list may have opened between the two queries.
            let rows = if offered.is_empty() { vec![] } else { self.all_options().await? };
            for offer in &mut offered {
                *offer = rows.iter().find(|row| offer.is_within(&row.id)).unwrap_or(offer).clone();
            }
        }
        // After filtering, plain text may just repeat the search words.
        offered.retain(|offer| !list.is_filtered || offer.interactivity > Interactivity::PlainText);
        for offer in &offered {
            let name = offer.text.lines().next().unwrap_or(&offer.name).to_owned();
            if list.names.len() <= MOST_LISTED && !list.names.contains(&name) {
                list.names.push(name);
            }
        }
        Ok(offered)
    }

    /// The elements that have the option's name, apart from fields.
    async fn same_named(&self, option: &str) -> Progress<Vec<Element>> {
        let mut found =
            self.query(ElementQuery::Wanted { role: None, name: Some(option.to_owned()), near: None }).await?;
        found.retain(|element| element.field.is_none() && is_named(element, option));
        // The innermost is the row, and an outer one may be the whole list.
        found.sort_by_key(|element| std::cmp::Reverse(element.ancestors.len()));
        Ok(found)
    }

    /// Types the name into the list's filter. False if it has none.
    async fn filter(&mut self, option: &str) -> Progress<bool> {
        let (own, focused) = (self.element(&self.control.id).await?, self.executor.reader.focused().await?);
        let in_popup = self.popup().await?.map(|open| open.controls).unwrap_or_default();
        let is_blank = |field: &&Element| field.value.as_deref().is_none_or(str::is_empty);
        // A field that had the focus before the list opened belongs to something else.
        let has_moved = |_: &&Element| self.has_sent || self.control.expanded == Some(true);
        let others = focused.iter().filter(has_moved).chain(&in_popup).filter(is_blank);
        let Some(field) = own.iter().chain(others).find(|field| field.field == Some(Field::Text) && !field.read_only)
        else {
            return Ok(false);
        };
        self.try_at(&field.id.clone(), |spot| InputCommand::Type { spot, text: option.to_owned() }).await
    }

    /// Shows the next screenful of a list that draws only some options, or the first. False at its end.
    pub(super) async fn scroll_options(&mut self, offered: &[Element], from_start: bool) -> Progress<bool> {
        let Some(last) = offered.last() else { return Ok(false) };
        let query = ElementQuery::Scroller { id: last.id.clone(), is_across: false };
        let scroller = self.executor.reader.query(&query).await?.scrollers.pop();
        let Some(scroller) = scroller.filter(|scroller| !self.control.ancestors.contains(&scroller.id)) else {
            return Ok(false);
        };
        let position = match from_start && scroller.position > 0.0 {
            true => 0.0,
            false if scroller.is_at_end() => return Ok(false),
            false => scroller.position + scroller.length * 0.85,
        };
        Ok(self.try_send(InputCommand::ScrollTo { element: scroller.id, is_across: false, position }).await?.is_ok())
    }

    /// Confirms the choice, or closes a list that shows and saves it only then. Another is left open for the next choice.
    pub(super) async fn finish_list(&mut self, offer: &Element, chosen: bool, list: &OpenList) -> Progress {
        if list.was_open && self.left_open.is_none() && self.control.expanded.is_none() {
            return Ok(());
        }
        // Most lists close by themselves, some after a fade.
        let has_reacted = async || {
            let offered = self.all_options().await?;
            let state = offered.iter().find(|now| now.id == offer.id).map(is_chosen);
            Ok((state.is_none() || state == Some(Some(chosen))).then_some((state.is_some(), offered)))
        };
        let reaction = self.wait_for(CLOSING, has_reacted).await?;
        let (is_marked, offered) = reaction.clone().unwrap_or_else(|| (false, vec![offer.clone()]));
        let open = if reaction.is_none() || is_marked { self.popup().await? } else { None };
        let is_confirmed = match &open {
            Some(open) => self.confirm(open, &offered).await?,
            None => false,
        };
        let Some(clicked) = &mut self.sent.option else { return Ok(()) };
        clicked.was_marked = is_marked;
        clicked.is_unconfirmed = !is_confirmed && open.is_some_and(|open| open.can_cancel(&offered));
        if is_confirmed || clicked.is_unconfirmed {
            self.left_open = None;
        } else if !list.was_open && (reaction.is_none() || clicked.was_chosen) {
            self.dismiss(&offer.id).await?;
        } else if !list.was_open || self.left_open.is_some() {
            self.left_open = Some(offer.id.clone());
        }
        Ok(())
    }
}
