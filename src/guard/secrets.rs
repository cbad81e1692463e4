//! A run's secrets: which sites each may be typed into, and how their values are redacted from all other text.

mod fragment;
mod matcher;

use std::cell::{OnceCell, RefCell};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use super::{Secret, binding, site};
use crate::language::{self, HIDDEN_TEXT, SecretKind};
use crate::page::words::contains_words;
use matcher::{Coverage, Matcher, SourceChar};

/// Replaces part of a value. It differs from the placeholder, or a field that cut a secret short would pass read-back.
const PARTIAL_LABEL: &str = "(part of a hidden value)";
const MAX_MASKED_TEXTS: usize = 64;
/// A shorter value is not searched for in other text, unless it is a declared secret.
const MIN_SEARCH_LENGTH: usize = 3;
/// Screenshot masks match inside words, so a shorter value would black out much of a page.
const MIN_MASK_LENGTH: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Declared,
    /// Written in an objective or in the user's answer.
    UserText,
    /// The password of a `user:password@host` URL in an objective. It must be put back into that URL.
    Login,
    Variable,
    /// Typed into a password or card field. It has no placeholder.
    Typed {
        model_knows: bool,
    },
}

struct Entry {
    secret: Secret,
    source: Source,
    /// The text that replaces the value.
    label: String,
    matchers: Vec<Matcher>,
    /// The value is unlikely to be on a page by chance.
    is_distinctive: bool,
}

impl Entry {
    /// Whether it is redacted from all that the page reports, so that the run sees only its placeholder. Other values
    /// are redacted only on output, because removing `1234` or `admin` from the page would change what steps find.
    fn is_placeholder_only(&self) -> bool {
        self.source == Source::Declared || self.source == Source::UserText && self.is_distinctive
    }

    fn is_named(&self) -> bool {
        !matches!(self.source, Source::Typed { .. })
    }
}

/// A secret that a text contains, as a placeholder or as a value.
#[derive(Default)]
pub struct SecretUse {
    pub name: String,
    /// Its name in messages.
    pub title: String,
    /// The user did not declare it or choose its site, so they may be asked to allow another site.
    pub is_undeclared: bool,
    /// The user bound it to a site other than the run's, such as an embedded form's.
    pub is_for_other_site: bool,
}

#[derive(Default)]
pub struct Secrets {
    entries: RefCell<Vec<Entry>>,
    /// The site that the run started on.
    home: OnceCell<String>,
    /// Other sites that undeclared secrets may be typed into.
    other_sites: RefCell<Vec<String>>,
    /// The user's words that are not secret. If a password equals the user name, hiding both would give it away.
    public_text: RefCell<String>,
    /// Each value, and each form in which a page has displayed one.
    masked_texts: RefCell<Vec<String>>,
}

impl Secrets {
    pub fn new(declared: &[Secret]) -> Self {
        let secrets = Secrets::default();
        declared.iter().for_each(|secret| secrets.register(secret.clone(), Source::Declared));
        secrets
    }

    /// Whether there are no secrets.
    pub fn is_empty(&self) -> bool {
        self.entries.borrow().is_empty()
    }

    /// The names that a placeholder can use.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.named_values().into_iter().map(|(name, _)| name).collect();
        names.sort();
        names.dedup();
        names
    }

    pub fn named_values(&self) -> Vec<(String, String)> {
        let entries = self.entries.borrow();
        entries
            .iter()
            .filter(|entry| entry.is_named())
            .map(|entry| (entry.secret.name.clone(), entry.secret.value.clone()))
            .collect()
    }

    pub fn has_names(&self) -> bool {
        self.entries.borrow().iter().any(Entry::is_named)
    }

    pub fn knows(&self, name: &str) -> bool {
        self.entries.borrow().iter().any(|entry| entry.is_named() && entry.secret.name == name)
    }

    /// The value of a secret that the run fills in itself, like a variable, because it is not redacted from the page.
    pub fn inline_value(&self, name: &str) -> Option<String> {
        let entries = self.entries.borrow();
        let entry = entries
            .iter()
            .find(|entry| matches!(entry.source, Source::UserText | Source::Login) && entry.secret.name == name)?;
        (!entry.is_placeholder_only()).then(|| entry.secret.value.clone())
    }

    /// Registers the passwords and card details written in the user's text, and returns the text with placeholders.
    pub fn extract_secrets(&self, text: &str, is_variable: &dyn Fn(&str) -> bool) -> String {
        self.note_public_text(&language::public_words(text));
        let is_taken = |name: &str| is_variable(name) || language::placeholders(text).iter().any(|used| used == name);
        language::replace_secrets(text, &mut |value, kind| {
            let name = self.register_value(value, kind, &is_taken);
            let mut entries = self.entries.borrow_mut();
            let login = entries.iter_mut().find(|entry| entry.source == Source::UserText && entry.secret.name == name);
            login.filter(|_| text.contains(&format!(":{value}@"))).into_iter().for_each(|it| it.source = Source::Login);
            name
        })
    }

    /// Registers a value that the user gave as a secret, and returns its name.
    pub fn register_value(&self, value: &str, kind: SecretKind, is_taken: &dyn Fn(&str) -> bool) -> String {
        if let Some((name, _)) = self.named_values().into_iter().find(|(_, known)| known == value) {
            return name;
        }
        let name = kind.free_name(&|name| is_taken(name) || self.knows(name));
        let register =
            |name, value: &str| self.register(Secret { name, value: value.into(), host: None }, Source::UserText);
        register(name.clone(), value);
        // Many forms have separate fields for the month and the year.
        if let (SecretKind::CardExpiry, Some((month, year))) = (kind, value.split_once(['/', '-', '.'])) {
            let year = &year[year.len().saturating_sub(2)..];
            self.note_public_text(&format!("20{year}"));
            for (part, value) in
                [("MM", format!("{:0>2}", month.trim())), ("YY", year.into()), ("YYYY", format!("20{year}"))]
            {
                register(format!("{name}_{part}"), &value);
            }
        }
        name
    }

    /// Registers a variable's value if it is a password or a card detail.
    pub fn note_variable(&self, name: &str, value: &str) {
        if SecretKind::in_variable(name, value).is_some() && !self.knows(name) && !value.contains("{{") {
            self.register(Secret { name: name.into(), value: value.into(), host: None }, Source::Variable);
        }
    }

    /// Registers text that is typed into a password or card field.
    pub fn note_typed(&self, text: &str, kind: SecretKind, model_knows: bool) {
        let is_known = self.entries.borrow().iter().any(|entry| entry.secret.value == text);
        if !is_known && !language::is_only_placeholders(text) {
            let secret = Secret { name: kind.free_name(&|_| false), value: text.into(), host: None };
            self.register(secret, Source::Typed { model_knows });
        }
    }

    /// Records that the user gave this text to the model, so typed values in it need not be hidden from the model.
    pub fn note_sent_to_model(&self, text: &str) {
        for entry in
            self.entries.borrow_mut().iter_mut().filter(|entry| !entry.is_named() && text.contains(&entry.secret.value))
        {
            entry.source = Source::Typed { model_knows: true };
        }
    }

    pub fn note_public_text(&self, text: &str) {
        let mut public_text = self.public_text.borrow_mut();
        if !public_text.contains(text) {
            public_text.extend([text, "\n"]);
        }
    }

    fn register(&self, secret: Secret, source: Source) {
        let value = secret.value.trim();
        let chars: Vec<char> = value.chars().collect();
        let (is_declared, is_distinctive) = (source == Source::Declared, matcher::is_distinctive(&chars));
        let is_ordinary = || {
            chars.len() < MIN_SEARCH_LENGTH || value == "password" || contains_words(&self.public_text.borrow(), value)
        };
        let mut matchers = vec![];
        if !value.is_empty() && (is_declared || is_distinctive || !is_ordinary()) {
            let encoded = (secret.value.len() >= 8).then(|| BASE64_STANDARD_NO_PAD.encode(&secret.value));
            let forms = [value.to_owned(), value.replace(' ', "+")].into_iter().chain(encoded);
            matchers = forms
                .map(|form| if is_declared { Matcher::new(&form) } else { Matcher::for_undeclared(&form) })
                .collect();
            if is_declared || chars.len() >= MIN_MASK_LENGTH {
                self.masked_texts.borrow_mut().push(secret.value.clone());
            }
        }
        let is_typed = matches!(source, Source::Typed { .. });
        let label = if is_typed { HIDDEN_TEXT.into() } else { format!("{{{{{}}}}}", secret.name) };
        let mut entries = self.entries.borrow_mut();
        entries.retain(|entry| entry.is_named() || entry.secret.value != secret.value);
        entries.push(Entry { secret, source, label, matchers, is_distinctive });
    }

    /// Sets the site for secrets that have no host of their own. Only the first web address counts.
    pub fn start_at(&self, address: &str) {
        if let Some(site) = binding::of_address(address) {
            self.home.get_or_init(|| site);
        }
    }

    /// Allows undeclared secrets to be typed into this address's site too.
    pub fn allow_site(&self, address: &str) {
        self.other_sites.borrow_mut().extend(binding::of_address(address));
    }

    /// Allows undeclared secrets to be typed into every site that the user's text names.
    pub fn allow_sites_in(&self, text: &str) {
        self.other_sites.borrow_mut().extend(site::sites_in(text));
        let words = text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        words.filter(|word| word.contains("://")).for_each(|address| self.allow_site(address));
    }

    /// The name of the first placeholder in the text whose value the run never sees.
    pub fn first_placeholder_in(&self, text: &str) -> Option<String> {
        let is_placeholder_only = |name: &String| {
            self.entries.borrow().iter().any(|entry| entry.is_placeholder_only() && entry.secret.name == *name)
        };
        language::placeholders(text).into_iter().find(is_placeholder_only)
    }

    /// The secrets that typing this text would give to a page.
    pub fn contained_in(&self, text: &str) -> Vec<SecretUse> {
        let (entries, names) = (self.entries.borrow(), language::placeholders(text));
        let is_carried = |entry: &&Entry| {
            // An ordinary word that happens to equal a secret's value does not count.
            let counts = entry.is_distinctive || entry.is_named() && !entry.is_placeholder_only();
            entry.is_placeholder_only() && names.contains(&entry.secret.name)
                || counts && self.hide(text, &[entry]) != text
        };
        let carried = |entry: &Entry| SecretUse {
            name: entry.secret.name.clone(),
            title: match entry.is_named() {
                true => format!("the secret {}", entry.secret.name),
                false => "what went into a password or card field".into(),
            },
            is_undeclared: entry.source != Source::Declared,
            is_for_other_site: entry
                .secret
                .host
                .as_ref()
                .zip(self.home.get())
                .is_some_and(|(host, home)| !site::is_on(home, host)),
        };
        entries.iter().filter(is_carried).map(carried).collect()
    }

    /// Whether an undeclared secret may be typed into this origin without asking.
    pub fn is_allowed_origin(&self, origin: &str) -> bool {
        let home = self.home.get().map(String::as_str);
        let other_sites = self.other_sites.borrow();
        home.into_iter().chain(other_sites.iter().map(String::as_str)).any(|site| binding::admits(site, origin, home))
    }

    /// Why this text must not be typed into a frame of this origin, if it must not.
    pub fn typing_refusal(&self, text: &str, origin: Option<&str>) -> Option<String> {
        let entries = self.entries.borrow();
        language::placeholders(text).into_iter().find_map(|name| {
            let namesakes = entries.iter().filter(|entry| entry.source == Source::Declared && entry.secret.name == name);
            if namesakes.clone().next().is_none() || namesakes.clone().any(|entry| self.admits(entry, origin)) {
                return None;
            }
            let there = origin.and_then(binding::of_address);
            // The message shows the scheme and port only if the host matches.
            let bindings: Vec<&String> = namesakes.filter_map(|entry| entry.secret.host.as_ref().or(self.home.get())).collect();
            let is_close = bindings.iter().any(|bound| origin.is_some_and(|origin| site::is_on(origin, bound)));
            let tell = |site: &String| site::typed_host(site).filter(|_| !is_close).unwrap_or(site.clone());
            let bound = bindings.into_iter().map(tell).reduce(|all, next| format!("{all} and {next}"));
            let bound = bound.unwrap_or("no site".into());
            Some(self.conceal(&match there.as_ref().map(tell) {
                Some(there) => format!("the secret {name} is bound to {bound}, and this field belongs to {there}. If it is meant for there, bind it to that host ({name}@{there})"),
                None => format!("the secret {name} is bound to {bound}, and the site of this field cannot be told"),
            }))
        })
    }

    fn admits(&self, entry: &Entry, origin: Option<&str>) -> bool {
        let home = self.home.get().map(String::as_str);
        origin.zip(entry.secret.host.as_deref().or(home)).is_some_and(|(origin, to)| binding::admits(to, origin, home))
    }

    /// Where several secrets share a name, selects the one whose binding best matches this origin.
    pub fn select_for_origin(&self, origin: Option<&str>) {
        let closeness = |entry: &Entry| self.admits(entry, origin).then(|| entry.secret.host.as_ref().map(String::len));
        self.entries.borrow_mut().sort_by_key(|entry| std::cmp::Reverse(closeness(entry)));
    }

    /// Replaces placeholders with their values, for text that goes to the page.
    pub fn reveal(&self, text: &str) -> String {
        let entries = self.entries.borrow();
        let value = |name: &str| {
            entries
                .iter()
                .find(|entry| entry.is_placeholder_only() && entry.secret.name == name)
                .map(|entry| entry.secret.value.clone())
        };
        self.restore(&language::fill(text, &value))
    }

    /// Undoes the escaping of a `{{NAME}}` that the page itself wrote.
    pub fn restore(&self, text: &str) -> String {
        language::restore(text, &|name| self.knows(name))
    }

    /// Redacts text that comes from the page. A `{{NAME}}` in it is escaped, so that it cannot pose as a placeholder.
    pub fn redact_page_text(&self, text: &str) -> String {
        self.hide_where(&language::escape_placeholders(text, &|name| self.knows(name)), Entry::is_placeholder_only)
    }

    /// Redacts text that a step looks for, so that it matches redacted page text. A partial value is left unchanged.
    pub fn redact_search_text(&self, text: &str) -> String {
        Some(self.hide_where(text, Entry::is_placeholder_only))
            .filter(|seen| !seen.contains(PARTIAL_LABEL))
            .unwrap_or(text.to_owned())
    }

    /// Redacts text that leaves the run. It removes every value, and any recognisable part of one.
    pub fn conceal(&self, text: &str) -> String {
        self.conceal_where(text, |_| true)
    }

    /// Like [`Secrets::conceal`], but keeps the values that the model typed itself and may need again.
    pub fn conceal_from_model(&self, text: &str) -> String {
        self.conceal_where(text, |entry| entry.source != Source::Typed { model_knows: true })
    }

    /// The texts to mask in a screenshot.
    pub fn masked_texts(&self) -> Vec<String> {
        self.masked_texts.borrow().clone()
    }

    fn conceal_where(&self, text: &str, include: fn(&Entry) -> bool) -> String {
        let mut text = self.hide_where(text, include);
        for entry in self.entries.borrow().iter().filter(|entry| entry.is_distinctive && include(entry)) {
            for place in fragment::find_all(&fragment::alphanumerics(&entry.secret.value), &text).into_iter().rev() {
                self.mask_in_screenshots(&text[place.clone()]);
                text.replace_range(place, PARTIAL_LABEL);
            }
        }
        text
    }

    fn hide_where(&self, text: &str, include: fn(&Entry) -> bool) -> String {
        self.hide(text, &self.entries.borrow().iter().filter(|entry| include(entry)).collect::<Vec<_>>())
    }

    fn hide(&self, text: &str, sought: &[&Entry]) -> String {
        if sought.is_empty() {
            return text.to_owned();
        }
        // A URL inside a URL is encoded twice.
        ["%", "%25"].into_iter().fold(self.replace(text, &matcher::source_chars(text), sought), |text, percent| {
            match text.contains(percent) {
                true => self.replace(&text, &matcher::decoded_chars(&text, percent), sought),
                false => text,
            }
        })
    }

    fn replace(&self, text: &str, source_chars: &[SourceChar], sought: &[&Entry]) -> String {
        let (mut concealed, mut index) = (String::with_capacity(text.len()), 0);
        while let Some((_, bytes)) = source_chars.get(index) {
            let rest = &text[bytes.start..];
            let existing_label =
                sought.iter().map(|entry| entry.label.as_str()).chain([PARTIAL_LABEL]).find(|it| rest.starts_with(it));
            let matchers = sought.iter().flat_map(|entry| entry.matchers.iter().map(move |matcher| (entry, matcher)));
            let matches = matchers.filter_map(|(entry, matcher)| Some((entry, matcher.at(source_chars, index)?)));
            // Take the longest match, because one value may contain another.
            let best = matches
                .min_by_key(|(_, (length, coverage))| (std::cmp::Reverse(*length), *coverage != Coverage::Whole));
            index += match (existing_label, best) {
                (Some(label), _) => {
                    concealed.push_str(label);
                    label.chars().count()
                }
                (None, Some((entry, (length, coverage)))) => {
                    concealed.push_str(if coverage == Coverage::Cut { PARTIAL_LABEL } else { &entry.label });
                    if entry.is_placeholder_only() || length >= MIN_MASK_LENGTH {
                        self.mask_in_screenshots(&text[bytes.start..source_chars[index + length - 1].1.end]);
                    }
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

    fn mask_in_screenshots(&self, text: &str) {
        let mut masked_texts = self.masked_texts.borrow_mut();
        if masked_texts.len() < MAX_MASKED_TEXTS && !masked_texts.iter().any(|known| known == text) {
            masked_texts.push(text.to_owned());
        }
    }
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
