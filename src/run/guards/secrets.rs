//! Where a secret may be typed.

use super::Guards;
use crate::language::Action;
use crate::page::{DialogAnswer, Element};
use crate::run::Author;

impl Guards {
    pub(super) fn misplaced_secret(&self, action: &Action, target: Option<&Element>, author: Author) -> Option<String> {
        let only_fields = |text, place| {
            let name = self.vault.named_in(text)?;
            Some(format!("the secret {name} is only ever typed into a field, never into {place}"))
        };
        match action {
            Action::Type { text, .. } => {
                self.vault.objection(text, target.map(|target| self.vault.reveal(&target.origin)).as_deref())
            }
            Action::GoTo(url) => only_fields(url, "an address"),
            Action::AnswerDialog(DialogAnswer { text: Some(text), .. }) => only_fields(text, "a native dialog"),
            Action::Press(chord) if author != Author::User && !self.vault.is_empty() => {
                let copies =
                    (chord.control || chord.meta) && ["c", "x", "insert"].contains(&&*chord.key.to_lowercase());
                (copies || chord.shift && chord.key == "Delete")
                    .then(|| "a run that has secrets does not copy, since the clipboard could carry one off".into())
            }
            _ => None,
        }
    }
}
