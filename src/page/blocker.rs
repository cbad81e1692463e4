//! Lists what blocks the page, such as dialogs, banners and spinners, and how to clear each.

use serde::{Deserialize, Serialize};

use super::words::{clip, loose, quoted};
use super::{Cover, CoverShape, Element, Hints, Interactivity, PageStatus, QueryResult, Reach};

const MAX_COVERS: usize = 4;
const MAX_EXITS: usize = 3;
const CONSENT_WORDS: &[&str] = &["cookie", "consent", "privacy preferences", "your privacy", "tracking"];
/// The first words of buttons that dismiss a cover, the least committing first.
const EXIT_WORDS: &[&str] = &[
    "close",
    "dismiss",
    "×",
    "✕",
    "x",
    "no",
    "not",
    "maybe",
    "later",
    "skip",
    "cancel",
    "reject",
    "decline",
    "deny",
    "only",
    "necessary",
    "got",
    "ok",
    "okay",
    "accept",
    "agree",
    "allow",
    "i",
    "continue",
    "done",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Blocker {
    pub what: String,
    pub way_out: String,
}

impl Blocker {
    fn new(what: String, way_out: &str) -> Self {
        Blocker { what, way_out: way_out.to_owned() }
    }

    pub(super) fn all(page: &PageStatus, result: &QueryResult, hints: &mut Hints) -> Vec<Blocker> {
        let mut blockers = vec![];
        if let Some(reason) = &page.out_of_reach {
            blockers.push(Blocker::new(clip(reason, 200), r#"go to "URL""#));
        }
        if let Some(dialog) = &page.dialog {
            let way_out = match dialog.kind.as_str() {
                "alert" => "accept dialog",
                "prompt" => r#"accept dialog with "text", or dismiss dialog"#,
                _ => "accept dialog, or dismiss dialog",
            };
            blockers
                .push(Blocker::new(format!("native {} dialog {}", dialog.kind, quoted(&dialog.message, 200)), way_out));
        }
        let is_spinner = |cover: &Cover| {
            cover.shape == CoverShape::Overlay && !page.indicators.is_empty() && exits(cover, result).is_empty()
        };
        for cover in result.covers.iter().filter(|cover| blocks(cover, result)).take(MAX_COVERS) {
            let what = match (is_consent(cover), cover.name.as_str()) {
                (true, name) if cover.shape != CoverShape::Dialog => format!("cookie banner {}", quoted(name, 80)),
                _ => cover.to_string(),
            };
            blockers.push(Blocker::new(
                what,
                &if is_spinner(cover) { "wait".into() } else { way_out(cover, result, hints) },
            ));
        }
        if let Some(indicator) = page.indicators.first() {
            let name = clip(&indicator.name, 80);
            blockers.push(Blocker::new(
                if name.is_empty() { "spinner".into() } else { format!("spinner {}", quoted(&name, 80)) },
                "wait",
            ));
        }
        blockers
    }
}

impl std::fmt::Display for Blocker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Blocker: {}. Way out: {}", self.what, self.way_out)
    }
}

fn is_consent(cover: &Cover) -> bool {
    let text = loose(&format!("{} {}", cover.name, cover.text));
    CONSENT_WORDS.iter().any(|word| text.contains(word))
}

/// Whether a cover is worth reporting. A sticky header covers things too, but is not.
fn blocks(cover: &Cover, result: &QueryResult) -> bool {
    let covers_any = result.elements.iter().any(|at| matches!(&at.reach, Reach::Covered { by } if by.id == cover.id));
    let has_exit = exits(cover, result).iter().any(|exit| exit_rank(exit).is_some());
    match cover.shape {
        CoverShape::Dialog => true,
        CoverShape::Overlay => covers_any,
        CoverShape::Banner => has_exit && (covers_any || is_consent(cover)),
    }
}

impl Element {
    /// Whether it is named like a button that dismisses a cover.
    pub fn is_dismiss_button(&self) -> bool {
        exit_rank(self).is_some()
    }
}

fn exit_rank(element: &Element) -> Option<usize> {
    let name = loose(&element.name);
    let first = name.split([' ', ',', '!', '.']).next()?;
    EXIT_WORDS.iter().position(|word| *word == first)
}

/// The buttons in a cover that look as if they dismiss it, or all its buttons if none does.
fn exits<'a>(cover: &Cover, result: &'a QueryResult) -> Vec<&'a Element> {
    let pressable = |at: &&Element| {
        at.is_within(&cover.id)
            && at.reach == Reach::InView
            && at.interactivity > Interactivity::PlainText
            && at.field.is_none()
            && !at.disabled
    };
    let mut buttons: Vec<&Element> = result.elements.iter().filter(pressable).collect();
    if buttons.iter().any(|button| exit_rank(button).is_some()) {
        buttons.retain(|button| exit_rank(button).is_some());
    }
    buttons.sort_by_key(|button| exit_rank(button));
    buttons
}

fn way_out(cover: &Cover, result: &QueryResult, hints: &mut Hints) -> String {
    let exits = exits(cover, result);
    let named: Vec<String> = exits
        .iter()
        .take(MAX_EXITS)
        .map(|exit| format!("[{}] {}", hints.label(&exit.id), quoted(&exit.name, 40)))
        .collect();
    match exits.first().map(|exit| exit_rank(exit)) {
        Some(Some(_)) => format!("click {}", named.join(" or ")),
        Some(None) if exits.len() > MAX_EXITS => "choose in it, or press Escape".to_owned(),
        Some(None) => format!("press Escape, or answer it with {}", named.join(" or ")),
        None => "press Escape, or wait".to_owned(),
    }
}
