//! Decides where a secret may be typed, and notices typed text that is one.

use super::Guards;
use crate::guard::{SecretUse, site, would_publish};
use crate::language::{Action, SecretKind, is_only_placeholders, mentions_account, mentions_card};
use crate::log::{Answer, QuestionKind};
use crate::page::{DialogAnswer, Element, Field, PageStatus, PromptAnswer};
use crate::step::{Author, Variables};

impl Guards {
    /// Registers what the action types if it is a password or a card's detail, and returns whether it is.
    pub fn note_typed(&self, action: &Action, field: Option<&Element>, author: Author) -> bool {
        let Action::Type { text, into } = action else { return false };
        let (secrets, name) = (&self.env.secrets, into.to_string());
        let kind =
            field.and_then(|field| SecretKind::in_field(text, field)).or_else(|| SecretKind::by_name(text, &name));
        match kind {
            Some(kind) => {
                secrets.note_typed(text, kind, matches!(author, Author::Model { .. }));
                self.env.log.redact_title();
            }
            None if field.is_some_and(|field| mentions_account(&field.name)) => secrets.note_public_text(text),
            None => {}
        }
        kind.is_some()
    }

    /// Why a declared secret may never go where this action would put it, if so.
    pub(super) fn misplaced_secret(
        &self,
        action: &Action,
        target: Option<&Element>,
        author: Author,
        destination: Option<&str>,
    ) -> Option<String> {
        let only_fields = |text, place| {
            let name = self.env.secrets.first_placeholder_in(text)?;
            Some(format!("the secret {name} is only ever typed into a field, never into {place}"))
        };
        match action {
            Action::Type { text, .. } => self
                .env
                .secrets
                .typing_refusal(text, target.map(|target| self.env.secrets.reveal(&target.origin)).as_deref()),
            Action::GoTo(url) => only_fields(url, "an address"),
            Action::Send { body: Some(body), .. } if author != Author::User => only_fields(body, "a request"),
            Action::Send { url, body, .. } => {
                only_fields(url, "an address").or_else(|| self.env.secrets.typing_refusal(body.as_ref()?, destination))
            }
            Action::AnswerDialog(DialogAnswer { text: Some(text), .. }) => only_fields(text, "a native dialog"),
            Action::Press(chord) if author != Author::User && self.env.secrets.has_names() => {
                let copies =
                    (chord.control || chord.meta) && ["c", "x", "insert"].contains(&&*chord.key.to_lowercase());
                (copies || chord.shift && chord.key == "Delete")
                    .then(|| "a run that has secrets does not copy, since the clipboard could carry one off".into())
            }
            _ => None,
        }
    }

    /// Why a model may not give the page the secret in this action, if so. Only the user's answer allows it, and `--yes`
    /// does not, because a page can talk a model into this whatever the objective is.
    pub(super) async fn exposed_secret(
        &self,
        action: &Action,
        target: Option<&Element>,
        author: Author,
        page: &PageStatus,
        vars: &Variables,
    ) -> Option<String> {
        let secrets = &self.env.secrets;
        let danger = match (action, target) {
            _ if author == Author::User => return None,
            (Action::AnswerPrompts(PromptAnswer::SignIn { .. }), _) => {
                return Some("an HTTP sign-in is for the user to write, in a flow".into());
            }
            (Action::Type { text, .. }, Some(field)) => {
                // The model may have seen this placeholder in the summary of an earlier run, whose secrets are gone.
                let is_for_one = is_only_placeholders(text) && SecretKind::in_field(text, field).is_some();
                if let Some(name) = vars.first_unknown(text).filter(|_| is_for_one) {
                    return Some(format!(
                        "{{{{{name}}}}} has no value in this run. Give it again, or add it as a secret"
                    ));
                }
                secrets.contained_in(text).iter().find_map(|secret| self.danger_in(secret, field, author, page))?
            }
            (Action::GoTo(url), _) => {
                let secret = secrets.contained_in(&self.without_login(url)).into_iter().next()?;
                format!("this would put {} into an address", secret.title)
            }
            (Action::AnswerDialog(DialogAnswer { text: Some(text), .. }), _) => {
                format!("this would put {} into a native dialog", secrets.contained_in(text).first()?.title)
            }
            _ => return None,
        };
        match self.env.ask_user(QuestionKind::Secret, format!("Allow it? The model chose a step, and {danger}")).await {
            Answer::No | Answer::Text { .. } if self.env.options.attended => {
                Some(format!("{danger}, and the user declined it"))
            }
            Answer::No | Answer::Text { .. } => Some(format!(
                "{danger}. That needs the user's approval, which --yes does not give. If it is meant, write it as a step of a flow"
            )),
            _ => None,
        }
    }

    fn danger_in(&self, secret: &SecretUse, field: &Element, author: Author, page: &PageStatus) -> Option<String> {
        let (secrets, SecretUse { name, title, .. }) = (&self.env.secrets, secret);
        let origin = secrets.reveal(&field.origin);
        // Shops take cards in a payment provider's frame.
        let is_payment = mentions_card(name)
            && (field.field == Some(Field::Card) || !would_publish(secret, field, false))
            && secrets.is_allowed_origin(&secrets.reveal(&page.url));
        // No site is bound for an outside AI, nor for a value that the model found by itself.
        let is_bound = secret.is_undeclared && secrets.knows(name) && author != Author::Caller;
        if is_bound && !is_payment && !secrets.is_allowed_origin(&origin) {
            let there = site::host_of(&origin).map_or("an unknown site".into(), |_| origin.clone());
            return Some(format!("this would give {title} to {there}, which the objective does not name"));
        }
        would_publish(secret, field, page.password_fields > 0)
            .then(|| format!("this would type {title} into {}, where others may read it", field.label()))
    }

    /// Removes the password of `user:password@host` if it is meant for that host.
    fn without_login(&self, address: &str) -> String {
        let Ok(mut url) = url::Url::parse(address) else { return address.to_owned() };
        match url.password().is_some() && self.env.secrets.is_allowed_origin(address) && url.set_password(None).is_ok()
        {
            true => url.into(),
            false => address.to_owned(),
        }
    }
}
