//! A run's secrets: where each may go, and how it is kept out of everything else.

use std::cell::{OnceCell, RefCell};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use super::echo::{self, Extent, Letter, Needle};
use super::{Secret, site};
use crate::language;

/// It must not read as the whole secret, or a field that lost the end of one would pass its read-back.
const PART: &str = "(part of a hidden value)";
const MOST_SPELLINGS: usize = 64;

struct Sought {
    placeholder: String,
    needle: Needle,
}

#[derive(Default)]
pub struct Vault {
    secrets: Vec<Secret>,
    sought: Vec<Sought>,
    /// The site that the run started on.
    home: OnceCell<String>,
    /// Each value, and each way in which a page has been seen to write one.
    spellings: RefCell<Vec<String>>,
}

impl Vault {
    pub fn new(secrets: &[Secret]) -> Self {
        let mut values: Vec<&Secret> = secrets.iter().filter(|secret| !secret.value.trim().is_empty()).collect();
        // Longest first, since one value may hold another.
        values.sort_by_key(|secret| std::cmp::Reverse(secret.value.len()));
        let mut sought = vec![];
        for Secret { name, value, .. } in &values {
            let encoded = (value.len() >= 8).then(|| BASE64_STANDARD_NO_PAD.encode(value));
            for form in [value.trim(), value.trim().replace(' ', "+").as_str()].into_iter().chain(encoded.as_deref()) {
                sought.push(Sought { placeholder: format!("{{{{{name}}}}}"), needle: Needle::new(form) });
            }
        }
        let spellings = RefCell::new(values.iter().map(|secret| secret.value.clone()).collect());
        Vault { secrets: secrets.to_vec(), sought, home: OnceCell::new(), spellings }
    }

    pub fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    /// Binds the secrets that have no host of their own to the first site given here.
    pub fn start_at(&self, address: &str) {
        if let Some(site) = site::site_of(address) {
            self.home.get_or_init(|| site);
        }
    }

    /// The first secret whose placeholder is in the text.
    pub fn named_in(&self, text: &str) -> Option<&str> {
        self.all_named_in(text).next().map(|secret| secret.name.as_str())
    }

    /// Why this text must not be typed into a frame of this origin, if so.
    pub fn objection(&self, text: &str, origin: Option<&str>) -> Option<String> {
        self.all_named_in(text).find_map(|Secret { name, host, .. }| {
            let bound = host.as_ref().or(self.home.get());
            if origin.zip(bound).is_some_and(|(origin, bound)| site::is_on(origin, bound)) {
                return None;
            }
            let (bound, there) = (bound.map_or("no site", String::as_str), origin.and_then(site::host_of));
            Some(self.conceal(&match there {
                Some(there) => format!("the secret {name} is bound to {bound}, and this field belongs to {there}. If it is meant for there, bind it to that host ({name}@{there})"),
                None => format!("the secret {name} is bound to {bound}, and the site of this field cannot be told"),
            }))
        })
    }

    /// The text with the values in place of their placeholders.
    pub fn reveal(&self, text: &str) -> String {
        language::fill(text, &|name| {
            self.secrets.iter().find(|secret| secret.name == name).map(|secret| secret.value.clone())
        })
    }

    /// The text with placeholders in place of the values.
    pub fn conceal(&self, text: &str) -> String {
        if self.sought.is_empty() {
            return text.to_owned();
        }
        // An address within an address is encoded twice.
        ["%", "%25"].into_iter().fold(self.replace(text, &echo::letters(text)), |text, percent| {
            if text.contains(percent) { self.replace(&text, &echo::decoded_letters(&text, percent)) } else { text }
        })
    }

    /// Text that a step seeks, as the page's own would be given. The beginning of a value is left as it is.
    pub fn as_seen(&self, text: &str) -> String {
        Some(self.conceal(text)).filter(|seen| !seen.contains(PART)).unwrap_or_else(|| text.to_owned())
    }

    /// What to mask in a screenshot.
    pub fn spellings(&self) -> Vec<String> {
        self.spellings.borrow().clone()
    }

    fn all_named_in(&self, text: &str) -> impl Iterator<Item = &Secret> {
        let names = language::placeholders(text);
        self.secrets.iter().filter(move |secret| names.contains(&secret.name))
    }

    fn replace(&self, text: &str, letters: &[Letter]) -> String {
        let (mut concealed, mut index) = (String::with_capacity(text.len()), 0);
        while let Some((_, bytes)) = letters.get(index) {
            let rest = &text[bytes.start..];
            let standing = self.sought.iter().find(|sought| rest.starts_with(&sought.placeholder));
            let echoes = self.sought.iter().filter_map(|sought| Some((sought, sought.needle.at(letters, index)?)));
            let best =
                echoes.min_by_key(|(_, (length, extent))| (std::cmp::Reverse(*length), *extent != Extent::Whole));
            index += match (standing, best) {
                (Some(Sought { placeholder, .. }), _) => {
                    concealed.push_str(placeholder);
                    placeholder.chars().count()
                }
                (None, Some((sought, (length, extent)))) => {
                    concealed.push_str(if extent == Extent::Cut { PART } else { &sought.placeholder });
                    self.note_spelling(&text[bytes.start..letters[index + length - 1].1.end]);
                    length
                }
                (None, None) => {
                    concealed.push_str(&text[bytes.clone()]);
                    1
                }
            };
        }
        concealed
    }

    fn note_spelling(&self, spelling: &str) {
        let mut spellings = self.spellings.borrow_mut();
        if spellings.len() < MOST_SPELLINGS && !spellings.iter().any(|known| known == spelling) {
            spellings.push(spelling.to_owned());
        }
    }
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn vault(value: &str) -> Vault {
        Vault::new(&[Secret { name: "KEY".into(), value: value.into(), host: None }])
    }

    #[test]
    fn a_value_is_found_however_the_page_writes_it() {
        for (value, written, concealed) in [
            ("plum-orbit-7731", "You entered PLUM ORBIT 7731.", "You entered {{KEY}}."),
            ("plum-orbit-7731", "Token: plum-orb…", "Token: {{KEY}}…"),
            ("plum-orbit-7731", "t=cGx1bS1vcmJpdC03NzMx", "t={{KEY}}"),
            ("4242424242424242", "4242 4242 4242 4242", "{{KEY}}"),
            ("p@ss wörd!", "/?a=p%40ss+w%C3%B6rd!&b=p%2540ss%2520w%25c3%25b6rd%2521", "/?a={{KEY}}&b={{KEY}}"),
            ("42", "42 of 1420", "{{KEY}} of 1420"),
            ("KEY", "{{KEY}} KEY", "{{KEY}} {{KEY}}"),
        ] {
            assert_eq!(vault(value).conceal(written), concealed);
        }
    }

    #[test]
    fn a_value_that_lost_its_end_is_hidden_but_does_not_pass_for_the_whole() {
        assert_eq!(vault("plum-orbit-7731").conceal("plum-orbit"), PART);
    }

    #[test]
    fn the_pages_own_words_are_left_alone() {
        assert_eq!(vault("password").conceal("Password"), "Password");
        assert_eq!(vault("password123").conceal("Forgot password"), "Forgot password");
        assert_eq!(vault(" ").conceal("a b"), "a b");
    }

    #[test]
    fn a_spelling_that_was_seen_is_masked_too() {
        let vault = vault("5551234567");
        vault.conceal("Call 555-123-4567");
        assert_eq!(vault.spellings(), ["5551234567", "555-123-4567"]);
    }

    #[test]
    fn a_secret_goes_only_to_the_first_site() {
        let vault = vault("plum");
        assert!(vault.objection("{{KEY}}", Some("https://shop.test")).is_some());
        ["about:blank", "https://www.shop.test/in", "https://other.test"]
            .into_iter()
            .for_each(|url| vault.start_at(url));
        assert_eq!(vault.objection("{{KEY}}", Some("https://id.shop.test")), None);
        assert_eq!(vault.objection("{{OTHER}}", Some("https://other.test")), None);
        for origin in [Some("https://other.test"), Some("null"), None] {
            assert!(vault.objection("a {{KEY}}", origin).is_some());
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn no_value_survives_plain_or_encoded(value in "[a-z]{2}[ -~é山]{2,12}[0-9]", before in "\\PC{0,8}", after in "\\PC{0,8}") {
            let encoded: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
            let concealed = vault(&value).conceal(&format!("{before}{value}{after} ?q={encoded}"));
            prop_assert!(!concealed.contains(&value) && !concealed.contains(&encoded), "{concealed}");
        }
    }
}
