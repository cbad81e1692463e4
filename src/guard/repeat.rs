//! Detects an action that would repeat an earlier one that may already have taken effect.

use crate::language::{Action, Target};
use crate::page::{self, CssPoint, Element, ElementId, PageStatus, words};
use crate::verify::{ActionKind, Baseline, Effect, Evidence};

/// Two points on a canvas that are closer than this many pixels count as the same control.
const SAME_POINT_PIXELS: f64 = 32.0;

/// Identifies an action by what it does, not how. A click on a submit button equals Enter in a field of its form.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionIdentity {
    page: String,
    /// The texts of the target's row, if it is in a list of similar rows.
    row: Vec<String>,
    command: String,
    pub name: String,
    pub element: Option<ElementId>,
    point: Option<CssPoint>,
}

/// An action that failed or has an unknown outcome, but may have taken effect.
#[derive(Clone, Debug, PartialEq)]
pub struct UncertainAction {
    pub identity: ActionIdentity,
    /// The page clearly rejected it, so sending different input is a new attempt.
    pub was_rejected: bool,
}

impl ActionIdentity {
    pub fn new(action: &Action, target: Option<&Element>, url: &str) -> Self {
        let is_field = target.is_some_and(|target| target.field.is_some());
        let is_enter = matches!(action, Action::Press(chord) if chord.key == "Enter");
        let presses = match action {
            Action::Press(chord) => is_enter || chord.key == " " && !is_field,
            _ => matches!(action, Action::Click(_) | Action::DoubleClick(_)),
        };
        let mut without_target = action.clone();
        without_target.parts_mut().0.into_iter().for_each(|target| *target = Target::named(""));
        let button = target.filter(|_| is_enter && is_field).and_then(|field| field.submits.as_ref());
        ActionIdentity {
            page: if matches!(action, Action::GoTo(_)) { String::new() } else { url.to_owned() },
            row: target
                .filter(|target| !target.rows.is_empty())
                .map(|target| target.surroundings.clone())
                .unwrap_or_default(),
            command: if presses { String::new() } else { without_target.to_string() },
            name: words::loose(button.or(target.map(|target| &target.name)).map_or("", String::as_str)),
            element: target.filter(|_| button.is_none()).map(|target| target.id.clone()),
            point: match action.target() {
                Some(Target::Point(point))
                    if target.is_none_or(|target| target.interactivity < page::Interactivity::Role) =>
                {
                    Some(*point)
                }
                _ => None,
            },
        }
    }

    /// Whether it is the same kind of input, ignoring the target. Actions at a point must also be at the same place.
    pub fn is_same_input(&self, earlier: &ActionIdentity) -> bool {
        let is_elsewhere =
            self.point.zip(earlier.point).is_some_and(|(a, b)| (a.x - b.x).hypot(a.y - b.y) > SAME_POINT_PIXELS);
        self.command == earlier.command && !is_elsewhere
    }

    /// Whether it repeats `earlier`. Lists redraw and reuse elements, so the row matters more than the element's id.
    /// `namesakes` are the elements that now have the target's name.
    pub fn repeats(&self, earlier: &ActionIdentity, earlier_exists: bool, namesakes: &[Element]) -> bool {
        let is_same_target = match (&self.element, &earlier.element) {
            (Some(this), Some(that)) if earlier_exists => {
                this == that
                    || self.name == earlier.name
                        && !self.row.is_empty()
                        && self.row == earlier.row
                        && !self.has_identical_row(namesakes)
            }
            _ => self.name == earlier.name,
        };
        self.is_same_input(earlier)
            && is_same_target
            && is_same_route(&self.page, &earlier.page)
            && !self.is_in_another_row(earlier, namesakes)
    }

    fn has_identical_row(&self, namesakes: &[Element]) -> bool {
        namesakes.iter().any(|other| Some(&other.id) != self.element.as_ref() && other.surroundings == self.row)
    }

    /// A row whose count or status changed is still the same row.
    fn is_in_another_row(&self, earlier: &ActionIdentity, namesakes: &[Element]) -> bool {
        let (Some(title), Some(earlier_title)) = (self.row.first(), earlier.row.first()) else { return false };
        if self.row.contains(earlier_title) {
            return false;
        }
        let others = || namesakes.iter().filter(|other| Some(&other.id) != self.element.as_ref());
        let letters = |text: &str| text.replace(char::is_numeric, "");
        // Text that other rows have too, such as button names, does not identify a row.
        let is_shared =
            |text: &String| earlier.row.contains(text) && !others().any(|other| other.surroundings.contains(text));
        others().any(|other| other.surroundings.first() == Some(earlier_title))
            || letters(title) != letters(earlier_title)
                && !title.contains(earlier_title.as_str())
                && !self.row.iter().any(is_shared)
    }
}

/// Whether two URLs are the same page. Adding `?error=1` does not change the page, but a different `id` does.
fn is_same_route(one: &str, other: &str) -> bool {
    let parts = |address: &str| {
        let (mut paths, mut query) = (vec![], vec![]);
        for (index, part) in address.splitn(2, '#').enumerate() {
            let (path, rest) = part.split_once('?').unwrap_or((part, ""));
            paths.extend((index == 0 || path.starts_with(['/', '!'])).then(|| path.to_owned()));
            query.extend(url::form_urlencoded::parse(rest.as_bytes()).into_owned());
        }
        query.retain(|(name, _)| name.to_lowercase().ends_with("id"));
        (paths, query)
    };
    let ((paths, query), (other_paths, other_query)) = (parts(one), parts(other));
    let differs =
        |(name, value): &(String, String)| other_query.iter().any(|other| other.0 == *name && other.1 != *value);
    paths == other_paths && !query.iter().any(differs)
}

/// Whether an action with no writes only opened or displayed something, and so is safe to repeat.
pub fn only_displayed(evidence: &Evidence, baseline: &Baseline, page: &PageStatus, was_risky: bool) -> bool {
    let has_kept = page.changes.stored
        || evidence.effects.iter().any(|effect| matches!(effect, Effect::Downloaded { .. } | Effect::Printed));
    let has_dialog =
        page.notices.iter().any(|notice| !notice.before_baseline && notice.floating) && page.changes.offered >= 2;
    let opens = match baseline.kind {
        ActionKind::Disclose | ActionKind::Navigate => true,
        // A submit with no write may still have added to a list that the page sends later.
        ActionKind::Submit => has_dialog || baseline.has_changed_route(page) && !baseline.is_new_document(page),
        ActionKind::Type | ActionKind::Edit => false,
        ActionKind::Upload | ActionKind::Other => {
            has_dialog
                || page.changes.offered > 0
                || evidence.shows_text && !changes_a_count(page)
                || baseline.has_changed_route(page)
        }
    };
    opens && !has_kept && (has_dialog || !was_risky)
}

/// Whether a line changed only in its number, as from "2 items" to "3 items".
fn changes_a_count(page: &PageStatus) -> bool {
    let letters = |text: &String| text.replace(char::is_numeric, "");
    page.changes.came.iter().any(|came| page.changes.went.iter().any(|went| letters(went) == letters(came)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::parse_action;
    use crate::page::Field;

    fn identity(sentence: &str, id: &str, name: &str) -> ActionIdentity {
        let field = (name == "Note").then_some(Field::Text);
        let element =
            Element { id: id.into(), name: name.into(), field, submits: Some("Add".into()), ..Element::default() };
        ActionIdentity::new(&parse_action(sentence).unwrap(), Some(&element), "http://shop.test/")
    }

    #[test]
    fn another_way_to_submit_is_a_repeat() {
        let first = identity("click [A]", "1", "Add");
        assert!(identity("double-click \"Add\"", "1", "Try again").repeats(&first, true, &[]));
        assert!(identity("press Enter", "2", "Note").repeats(&first, true, &[]));
        assert!(!identity("click [B]", "2", "Note").repeats(&first, true, &[]));
    }

    #[test]
    fn a_namesake_is_a_repeat_only_once_the_first_has_gone() {
        let (first, second) = (identity("click [A]", "1", "Add"), identity("click [B]", "2", "Add"));
        assert_eq!([true, false].map(|lives| second.repeats(&first, lives, &[])), [false, true]);
    }

    #[test]
    fn on_a_canvas_the_place_decides() {
        let at = |place| {
            identity(&format!("click at {place}"), "1", "").repeats(&identity("click at 9,9", "1", ""), true, &[])
        };
        assert_eq!(["12,14", "200,9"].map(at), [true, false]);
    }

    fn in_row(id: &str, row: &[&str]) -> Element {
        let surroundings = row.iter().map(ToString::to_string).collect();
        Element { id: id.into(), name: "Add".into(), rows: vec!["row".into()], surroundings, ..Element::default() }
    }

    fn click(target: &Element, url: &str) -> ActionIdentity {
        ActionIdentity::new(&Action::Click(Target::named("Add")), Some(target), url)
    }

    #[test]
    fn a_redrawn_list_is_told_apart_by_its_rows() {
        let first = click(&in_row("1", &["Invoice 10", "Open"]), "/");
        let rows = [in_row("3", &["Invoice 10", "Sent"]), in_row("4", &["Invoice 11", "Open"])];
        assert_eq!(rows.each_ref().map(|row| click(row, "/").repeats(&first, false, &rows)), [true, false]);
        let recounted = [in_row("5", &["1 like"])];
        assert!(click(&recounted[0], "/").repeats(&click(&in_row("1", &["0 like"]), "/"), false, &recounted));
    }

    #[test]
    fn another_route_or_record_is_another_page_and_a_flag_is_not() {
        let (button, here) = (in_row("1", &[]), "/edit?id=1#/notes");
        let pages = ["/edit?id=1&error=1#/notes", "/edit?id=2#/notes", "/edit?id=1#/files"];
        assert_eq!(
            pages.map(|url| click(&button, url).repeats(&click(&button, here), false, &[])),
            [true, false, false]
        );
    }
}
