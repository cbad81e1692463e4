//! Decides whether typing a secret into a field would publish it, as in a comment or a search box.

use super::SecretUse;
use crate::language::{mentions_account, mentions_card, mentions_credential, mentions_password, mentions_publishing};
use crate::page::words::contains_words;
use crate::page::{Element, Field};

/// No list has every name for a comment box, so a credential may go only into a field that asks for one. Any other
/// secret, such as a user name, may go into any field that does not look public.
pub fn would_publish(secret: &SecretUse, field: &Element, is_sign_in_page: bool) -> bool {
    if matches!(field.field, Some(Field::Password | Field::Card)) {
        return false;
    }
    let is_for_other_site = secret.is_for_other_site;
    let (secret, names) = (secret.name.replace(['_', '-'], " "), || field.aliases.iter().chain([&field.name]));
    let asks_for_it = names().any(|name| {
        let shares_word = secret.split(' ').any(|word| word.len() > 2 && contains_words(name, word));
        mentions_credential(name) || shares_word || mentions_card(&secret) && mentions_card(name)
    });
    if field.role == "searchbox" || mentions_publishing(&field.name) {
        return true;
    }
    if asks_for_it || is_sign_in_page && mentions_account(&field.name) {
        return false;
    }
    let is_posted = field.aliases.iter().chain(&field.submits).any(|name| mentions_publishing(name));
    // A token that the user bound to another site may go into that site's field, whatever the field is called.
    let needs_asking_for = mentions_password(&secret) || mentions_credential(&secret) && !is_for_other_site;
    needs_asking_for || field.field == Some(Field::Editor) || is_posted
}

#[cfg(test)]
mod tests {
    use super::*;

    fn would_publish(name: &str, field: &Element, is_sign_in_page: bool) -> bool {
        super::would_publish(&SecretUse { name: name.into(), ..SecretUse::default() }, field, is_sign_in_page)
    }

    fn field(name: &str) -> Element {
        Element { role: "textbox".into(), name: name.into(), field: Some(Field::Text), ..Element::default() }
    }

    #[test]
    fn a_credential_goes_only_where_one_is_asked_for() {
        for name in ["Add a comment", "Search passwords", "Athugasemd", "What's new?", "", "Name", "コメント"] {
            assert!(
                ["PASSWORD", "API_TOKEN", "CARD_NUMBER"].iter().all(|s| would_publish(s, &field(name), false)),
                "{name}"
            );
        }
        for (secret, name) in [("TOKEN", "API key"), ("PASSWORD", "Kennwort"), ("CARD_NUMBER", "Tarjeta")] {
            assert!(!would_publish(secret, &field(name), false), "{name}");
        }
    }

    #[test]
    fn another_secret_goes_wherever_it_is_not_published() {
        assert!(!["Benutzername", "Who are you?"].iter().any(|name| would_publish("USER", &field(name), false)));
        let posted = Element { submits: Some("Post".into()), ..field("") };
        let editor = Element { field: Some(Field::Editor), ..field("") };
        assert!([field("Suche"), posted, editor].iter().all(|field| would_publish("USER", field, true)));
    }
}
