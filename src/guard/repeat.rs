//! Telling that an action would do again what an earlier one may already have done.

use crate::language::{Action, Target};
use crate::page::{CssPoint, Element, ElementId, Evidence, words};

/// Two points on a canvas that are closer than this are taken to be on one control.
const SAME_PLACE: f64 = 32.0;

/// What an action does, whichever way it goes about it: a click on a form's button and Enter in its field are one.
#[derive(Clone, Debug, PartialEq)]
pub struct Gesture {
    page: String,
    deed: String,
    name: String,
    pub element: Option<ElementId>,
    point: Option<CssPoint>,
}

/// An action that failed, or whose outcome is unknown, but that left a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub gesture: Gesture,
    /// The page plainly said no, so that with other input it is a new attempt.
    pub turned_down: bool,
}

impl Gesture {
    pub fn new(action: &Action, target: Option<&Element>, url: &str) -> Self {
        let is_field = target.is_some_and(|target| target.field.is_some());
        let is_enter = matches!(action, Action::Press(chord) if chord.key == "Enter");
        let presses = match action {
            Action::Press(chord) => is_enter || chord.key == " " && !is_field,
            _ => matches!(action, Action::Click(_) | Action::DoubleClick(_)),
        };
        let mut aimless = action.clone();
        aimless.parts_mut().0.into_iter().for_each(|target| *target = Target::named(""));
        let button = target.filter(|_| is_enter && is_field).and_then(|field| field.submits.as_ref());
        Gesture {
            page: url
                .split(['?', '#'])
                .next()
                .filter(|_| !matches!(action, Action::GoTo(_)))
                .unwrap_or_default()
                .to_owned(),
            deed: if presses { String::new() } else { aimless.to_string() },
            name: words::loose(button.or(target.map(|target| &target.name)).map_or("", String::as_str)),
            element: target.filter(|_| button.is_none()).map(|target| target.id.clone()),
            point: match action.target() {
                Some(Target::Point(point)) if target.is_none_or(|target| target.evidence < Evidence::Role) => {
                    Some(*point)
                }
                _ => None,
            },
        }
    }

    /// While the earlier element lives, another of its name is another row's. Once it is gone, that is its successor.
    pub fn repeats(&self, earlier: &Gesture, earlier_lives: bool) -> bool {
        let is_elsewhere =
            self.point.zip(earlier.point).is_some_and(|(a, b)| (a.x - b.x).hypot(a.y - b.y) > SAME_PLACE);
        let is_same_target = match (&self.element, &earlier.element) {
            (Some(this), Some(that)) if earlier_lives => this == that,
            _ => self.name == earlier.name && self.page == earlier.page,
        };
        self.deed == earlier.deed && is_same_target && !is_elsewhere
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::parse_action;
    use crate::page::Field;

    fn gesture(sentence: &str, id: &str, name: &str) -> Gesture {
        let field = (name == "Note").then_some(Field::Text);
        let element =
            Element { id: id.into(), name: name.into(), field, submits: Some("Add".into()), ..Element::default() };
        Gesture::new(&parse_action(sentence).unwrap(), Some(&element), "http://shop.test/")
    }

    #[test]
    fn another_way_to_submit_is_a_repeat() {
        let first = gesture("click [A]", "1", "Add");
        assert!(gesture("double-click \"Add\"", "1", "Try again").repeats(&first, true));
        assert!(gesture("press Enter", "2", "Note").repeats(&first, true));
        assert!(!gesture("click [B]", "2", "Note").repeats(&first, true));
    }

    #[test]
    fn a_namesake_is_a_repeat_only_once_the_first_has_gone() {
        let (first, second) = (gesture("click [A]", "1", "Add"), gesture("click [B]", "2", "Add"));
        assert_eq!([true, false].map(|lives| second.repeats(&first, lives)), [false, true]);
    }

    #[test]
    fn on_a_canvas_the_place_decides() {
        let at =
            |place| gesture(&format!("click at {place}"), "1", "").repeats(&gesture("click at 9,9", "1", ""), true);
        assert_eq!(["12,14", "200,9"].map(at), [true, false]);
    }
}
