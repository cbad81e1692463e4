//! The table of verbs and expectations. The lists that the model and outside agents read are made from it.

use super::{Action, Target};

/// What an action does with its target. It decides which of several matches is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Click,
    Type,
    Select,
    Check,
    Scroll,
    Upload,
    /// Reading a field's value.
    Value,
    /// Reading the table or list that it is in.
    Rows,
    /// Looking for another target inside it.
    Container,
    /// Counting, for which no match is better than another.
    Count,
    /// Anything that shows will do.
    Look,
}

#[derive(Debug, PartialEq)]
pub struct Verb {
    /// Its sentence forms, in which `T` is a target.
    pub forms: &'static [&'static str],
    /// What a model needs to know besides.
    pub note: &'static str,
    pub target: Use,
    /// It sends pointer or key events, which page input can only imitate.
    pub sends_events: bool,
    /// Its target must be enabled and must pass the hit test.
    pub hit_tests: bool,
    /// It puts a value into a field, which is then read back.
    pub enters_value: bool,
    /// It changes nothing on the site, so repeating it is harmless.
    pub only_looks: bool,
    /// It leaves the page, so it works on a page that is stuck or out of reach.
    pub leaves: bool,
    /// Models are told of it. Granting a page more is for the user to write.
    pub is_for_models: bool,
}

const PLAIN: Verb = Verb {
    forms: &[],
    note: "",
    target: Use::Click,
    sends_events: false,
    hit_tests: true,
    enters_value: false,
    only_looks: false,
    leaves: false,
    is_for_models: true,
};
const LOOKS: Verb = Verb { hit_tests: false, only_looks: true, ..PLAIN };

const CLICK: Verb = Verb { forms: &["click T", "double-click T", "right-click T"], sends_events: true, ..PLAIN };
const HOVER: Verb = Verb { forms: &["hover T"], sends_events: true, only_looks: true, ..PLAIN };
const TYPE: Verb = Verb {
    forms: &[r#"type "text" into T"#],
    note: "replaces the content; needs no click first; presses no Enter; sets any date picker from 2031-03-14",
    target: Use::Type,
    sends_events: true,
    enters_value: true,
    ..PLAIN
};
const PRESS: Verb = Verb { forms: &["press Enter", "press Control+K"], sends_events: true, ..PLAIN };
const SELECT: Verb = Verb {
    forms: &[r#"select "option" in T"#, r#"unselect "option" in T"#],
    note: "opens the list itself; a path is A > B",
    target: Use::Select,
    enters_value: true,
    ..PLAIN
};
const CHECK: Verb =
    Verb { forms: &["check T", "uncheck T"], target: Use::Check, sends_events: true, enters_value: true, ..PLAIN };
const SCROLL: Verb =
    Verb { forms: &["scroll down", "scroll down in T"], note: "or up, left, right", target: Use::Scroll, ..LOOKS };
const SCROLL_TO: Verb = Verb { forms: &["scroll to T"], target: Use::Look, ..LOOKS };
const DRAG: Verb = Verb { forms: &["drag T to T"], target: Use::Look, sends_events: true, ..PLAIN };
const UPLOAD: Verb = Verb { forms: &[r#"upload "file" to T"#], target: Use::Upload, ..PLAIN };
const READ: Verb = Verb { forms: &["read T as NAME"], note: "shows you its whole text", target: Use::Value, ..LOOKS };
const COLLECT: Verb = Verb {
    forms: &["collect T"],
    note: "copies all rows of the table or list that T is in to the user's file; use it on each page, and never retype rows",
    target: Use::Rows,
    ..LOOKS
};
const SET: Verb = Verb { forms: &["set viewport 390x844", "set color scheme dark"], ..LOOKS };
const PROMPTS: Verb = Verb {
    forms: &[
        "allow permission camera",
        "deny permission camera",
        "set location 59.91,10.75",
        r#"set HTTP sign-in "ann" with "{{PASSWORD}}""#,
    ],
    leaves: true,
    is_for_models: false,
    ..PLAIN
};
const FOCUS: Verb =
    Verb { forms: &[r#"focus "name""#], target: Use::Value, hit_tests: false, is_for_models: false, ..PLAIN };
const STUB: Verb = Verb {
    forms: &[r#"stub POST "/api" with 503"#, r#"stub "/api" with 200 "body""#, r#"stub "/api" with 200 file "name""#],
    leaves: true,
    is_for_models: false,
    ..LOOKS
};
const SEND: Verb =
    Verb { forms: &[r#"send POST "URL" with "body" as NAME"#], leaves: true, is_for_models: false, ..PLAIN };
const FAIL: Verb = Verb { forms: &[r#"fail "reason""#], leaves: true, is_for_models: false, ..LOOKS };
const LOAD: Verb = Verb { forms: &[r#"go to "URL""#, "reload"], leaves: true, ..PLAIN };
const HISTORY: Verb = Verb { forms: &["go back", "go forward"], leaves: true, only_looks: true, ..PLAIN };
const DIALOG: Verb = Verb { forms: &["accept dialog", r#"accept dialog with "text""#, "dismiss dialog"], ..PLAIN };
const SWITCH_TAB: Verb = Verb { forms: &[r#"switch to tab "title""#], leaves: true, only_looks: true, ..PLAIN };
const CLOSE_TAB: Verb = Verb { forms: &["close tab"], leaves: true, ..PLAIN };

pub const VERBS: [&Verb; 23] = [
    &CLICK,
    &HOVER,
    &TYPE,
    &PRESS,
    &SELECT,
    &CHECK,
    &SCROLL,
    &SCROLL_TO,
    &DRAG,
    &UPLOAD,
    &READ,
    &COLLECT,
    &SET,
    &PROMPTS,
    &FOCUS,
    &STUB,
    &SEND,
    &FAIL,
    &LOAD,
    &HISTORY,
    &DIALOG,
    &SWITCH_TAB,
    &CLOSE_TAB,
];

/// The expectations that need no model, and that models are told of.
pub const EXPECTATIONS: [&str; 17] = [
    r#"text "X""#,
    r#"no text "X""#,
    r#"url contains "X""#,
    r#"title contains "X""#,
    r#"T has value "X""#,
    r#"T has text "X""#,
    "T is checked",
    "T is unchecked",
    "T is enabled",
    "T is disabled",
    "T is visible",
    "T is hidden",
    "state is success",
    "state is error",
    r#"file "name" is downloaded"#,
    r#"text "X" after reload"#,
    r#"text "X" on page "URL""#,
];

/// The other plain expectations. A model's prompt is shorter without them.
const FOR_TESTERS: [&str; 15] = [
    r#"T has exact text "X""#,
    r#"T has attribute "name" "X""#,
    "T is focused",
    "T is editable",
    "count of T is 3",
    "count of T is at least 3",
    r#"T matches "REGEX""#,
    r#"text matches "REGEX""#,
    r#"url matches "REGEX""#,
    r#"request POST "/api" succeeds"#,
    r#"request POST "/api" fails"#,
    r#"request POST "/api" is not sent"#,
    "no console errors",
    r#"page looks like "file.png""#,
    r#"T looks like "file.png""#,
];

/// Every action's forms, a line for each verb.
pub fn action_list() -> String {
    let line = |verb: &Verb| match verb.note {
        "" => verb.forms.join(" | "),
        note => format!("{} ({note})", verb.forms.join(" | ")),
    };
    VERBS.into_iter().filter(|verb| verb.is_for_models).map(line).collect::<Vec<_>>().join("\n")
}

pub fn expectation_list() -> String {
    EXPECTATIONS.join(" | ")
}

pub fn every_expectation() -> String {
    [&EXPECTATIONS[..], &FOR_TESTERS].concat().join(" | ")
}

/// The lower-case words of all forms.
pub(super) fn keywords() -> impl Iterator<Item = &'static str> {
    let forms = VERBS.iter().flat_map(|verb| verb.forms).chain(&EXPECTATIONS).chain(&FOR_TESTERS);
    forms.flat_map(|form| form.split(' ')).filter(|word| word.len() > 2 && word.starts_with(char::is_lowercase))
}

impl Action {
    pub fn verb(&self) -> &'static Verb {
        use Action::*;
        match self {
            Click(_) | DoubleClick(_) | RightClick(_) => &CLICK,
            Hover(_) => &HOVER,
            Type { .. } => &TYPE,
            Press(_) => &PRESS,
            Select { .. } | Unselect { .. } => &SELECT,
            Check(_) | Uncheck(_) => &CHECK,
            Scroll { .. } => &SCROLL,
            ScrollTo(_) => &SCROLL_TO,
            Drag { .. } => &DRAG,
            Upload { .. } => &UPLOAD,
            Read { .. } => &READ,
            Collect(_) => &COLLECT,
            SetViewport(_) | SetColorScheme(_) => &SET,
            AnswerPrompts(_) => &PROMPTS,
            Focus(_) => &FOCUS,
            Stub { .. } => &STUB,
            Send { .. } => &SEND,
            Fail(_) => &FAIL,
            GoTo(_) | Reload => &LOAD,
            Back | Forward => &HISTORY,
            AnswerDialog(_) => &DIALOG,
            SwitchTab(_) => &SWITCH_TAB,
            CloseTab => &CLOSE_TAB,
        }
    }

    /// Its targets, each with what is to be done with it.
    pub fn uses(&self) -> Vec<(&Target, Use)> {
        let destination = if let Action::Drag { to, .. } = self { Some(to) } else { None };
        self.target().into_iter().chain(destination).map(|target| (target, self.verb().target)).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::mem::discriminant;

    use super::*;
    use crate::language::{Expectation, parse_action, parse_expectation};

    const MANUAL: &str = include_str!("../../docs/language.md");

    fn example(form: &str) -> String {
        form.split(' ').map(|word| if word == "T" { "[AB]" } else { word }).collect::<Vec<_>>().join(" ")
    }

    fn manual_examples() -> impl Iterator<Item = &'static str> {
        let first_cells = MANUAL.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
        first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2))
    }

    #[test]
    fn each_form_parses_as_its_own_verb_and_is_in_the_manual() {
        let documented: Vec<_> = manual_examples().filter_map(|text| parse_action(text).ok()).collect();
        for (verb, form) in VERBS.iter().flat_map(|verb| verb.forms.iter().map(move |form| (verb, form))) {
            let action = parse_action(&example(form)).unwrap();
            assert_eq!(action.verb(), *verb, "{form}");
            assert!(documented.iter().any(|other| discriminant(other) == discriminant(&action)), "{form}");
        }
        assert!(documented.iter().all(|action| VERBS.contains(&action.verb())));
    }

    #[test]
    fn the_table_and_the_manual_have_the_same_expectations() {
        let kinds = |sentences: Vec<String>| -> std::collections::HashSet<_> {
            let parsed = sentences.into_iter().filter_map(|sentence| parse_expectation(&sentence).ok());
            parsed
                .filter(|parsed| !matches!(parsed, Expectation::Visual(_)))
                .map(|parsed| discriminant(&parsed))
                .collect()
        };
        let forms: Vec<String> = every_expectation().split(" | ").map(example).collect();
        assert!(forms.iter().all(|form| kinds(vec![form.clone()]).len() == 1));
        assert_eq!(kinds(forms), kinds(manual_examples().map(str::to_owned).collect()));
    }
}
