//! Builds a flow from a run, a recording or an import, and replaces passwords and card details with placeholders.

use std::collections::BTreeMap;

use super::compile::{PageSnapshot, compile, submits};
use super::volatile::is_total;
use super::{Flow, FlowStep};
use crate::language::{Action, Expectation, HIDDEN_TEXT, SecretKind, Target, fill, is_only_placeholders, placeholders};
use crate::page::words::{clip, contains_loosely};
use crate::page::{Element, absolute};

/// A shorter password is hidden only as a whole word, so that `1234` does not change port 41234.
const DISTINCTIVE_LENGTH: usize = 6;
const MAX_CODE_LENGTH: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    url: Option<String>,
    pub(super) steps: Vec<DraftStep>,
    vars: BTreeMap<String, String>,
    /// Everything typed into password and card fields, including by steps that were dropped.
    private: Vec<(String, SecretKind)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct DraftStep {
    pub action: Option<Action>,
    pub expect: Vec<Expectation>,
    optional: bool,
    types: Option<SecretKind>,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Sets the flow's start URL, unless it already has one or has steps.
    pub fn start_at(&mut self, url: &str) {
        if self.url.is_none() && self.is_empty() && url.starts_with("http") {
            self.url = Some(url.to_owned());
        }
    }

    /// Declares a variable. It is written under `vars` only if a step uses it.
    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.vars.insert(name.to_owned(), value.to_owned());
    }

    /// Like [`Draft::set_variable`], but returns None if the variable already has a different value.
    pub(super) fn set_once(&mut self, name: &str, value: &str) -> Option<()> {
        (self.vars.entry(name.to_owned()).or_insert_with(|| value.to_owned()) == value).then_some(())
    }

    /// Records a password or card detail that the action types, so that it is hidden even if the step is dropped.
    pub fn notice(&mut self, action: &Action, target: Option<&Element>) -> Option<SecretKind> {
        let Action::Type { text, into } = action else { return None };
        let value = fill(text, &|name| self.vars.get(name).cloned());
        let by_field = target.and_then(|field| SecretKind::in_field(&value, field));
        let kind = by_field.or_else(|| SecretKind::by_name(&value, &into.to_string()))?;
        if !is_only_placeholders(&value) && self.private.iter().all(|(known, _)| *known != value) {
            self.private.push((value, kind));
        }
        Some(kind)
    }

    /// The expectations for an action that changed the page from `before` to `after`.
    pub fn compile(&self, action: &Action, before: &PageSnapshot, after: &PageSnapshot) -> Vec<Expectation> {
        let varying: Vec<String> = self
            .vars
            .values()
            .chain(self.private.iter().map(|(value, _)| value))
            .filter(|v| !v.is_empty())
            .cloned()
            .collect();
        let total_of = |check: &Expectation| match check {
            Expectation::Text(text) if is_total(text) => Some(text.clone()),
            _ => None,
        };
        let last_total = self.steps.iter().rev().flat_map(|step| &step.expect).find_map(total_of);
        let with_total = last_total.is_some() || self.may_cause_total(action, before, after);
        let mut checks = compile(action, before, after, &varying, with_total);
        // Later steps repeat the check of a total while it shows, to catch a total that goes wrong on the way.
        if !checks.is_empty() && !checks.iter().any(|check| total_of(check).is_some()) {
            checks.extend(last_total.filter(|total| after.shows(total)).map(Expectation::Text));
        }
        checks
    }

    /// Whether a total that shows after this action may come from the flow's steps. One that shows after only signing
    /// in and opening pages comes from the account's data.
    fn may_cause_total(&self, action: &Action, before: &PageSnapshot, after: &PageSnapshot) -> bool {
        let fills = |action: &Action| {
            matches!(
                action,
                Action::Type { .. }
                    | Action::Select { .. }
                    | Action::Unselect { .. }
                    | Action::Check(_)
                    | Action::Uncheck(_)
            )
        };
        let mut steps = &self.steps[..];
        if let Some(password) = steps.iter().rposition(|step| step.types == Some(SecretKind::Password)) {
            let sends_form = |step: &DraftStep| step.action.as_ref().is_some_and(|action| !fills(action));
            let Some(sign_in) = steps[password..].iter().position(sends_form) else { return before.has_total() };
            steps = &steps[password + sign_in + 1..];
        }
        let changes_data = |step: &DraftStep| {
            let leads_away = step.expect.iter().any(|check| matches!(check, Expectation::UrlContains(_)));
            let acts_in_page = matches!(step.action, Some(Action::Click(_))) && !leads_away && !step.optional;
            acts_in_page || step.action.as_ref().is_some_and(|action| fills(action) || submits(action))
        };
        before.is_same_page(after) || submits(action) || steps.iter().any(changes_data)
    }

    /// The name of the last control that was clicked.
    pub fn last_click(&self) -> Option<&str> {
        self.steps.iter().rev().find_map(|step| match &step.action {
            Some(Action::Click(Target::Described(description))) => description.name.as_deref(),
            _ => None,
        })
    }

    pub fn act(&mut self, action: Action, target: Option<&Element>, expect: Vec<Expectation>) {
        let types = self.notice(&action, target);
        if let Action::GoTo(url) = &action
            && self.is_empty()
            && (self.url.is_none() || url.starts_with("{{") || absolute(url, "").is_ok())
        {
            self.url = Some(url.clone());
            return expect.into_iter().for_each(|check| self.expect(check));
        }
        // A cookie banner does not come back once it is answered, so the step is optional.
        let is_cookie_button = |button: &Element| {
            button.is_dismiss_button()
                && button.surroundings.iter().chain([&button.name]).any(|t| contains_loosely(t, "cookies"))
        };
        let optional = matches!(expect[..], [Expectation::NoText(_)]) && target.is_some_and(is_cookie_button);
        self.steps.push(DraftStep { action: Some(action), expect, optional, types });
    }

    /// Adds an expectation to the last step.
    pub fn expect(&mut self, expectation: Expectation) {
        match self.steps.last_mut().filter(|step| !step.optional) {
            Some(step) if step.expect.contains(&expectation) => {}
            Some(step) => step.expect.push(expectation),
            None => self.steps.push(DraftStep { expect: vec![expectation], ..DraftStep::default() }),
        }
    }

    /// Adds a step that no later expectation joins, and returns its index.
    pub(super) fn divide(&mut self, expect: Option<Expectation>) -> usize {
        self.steps.push(DraftStep { expect: Vec::from_iter(expect), optional: true, ..DraftStep::default() });
        self.steps.len() - 1
    }

    /// Removes the last two steps if they are this action and the dismissal of the dialog that it opened.
    pub fn forget_dismissed(&mut self, action: &Action) {
        if let [.., tried, answer] = &self.steps[..]
            && tried.action.as_ref() == Some(action)
            && matches!(&answer.action, Some(Action::AnswerDialog(answer)) if !answer.accept)
        {
            self.steps.truncate(self.steps.len() - 2);
        }
    }

    pub fn flow(&self, name: &str) -> Flow {
        self.flow_with(name, &[])
    }

    /// `secrets` holds the run's secrets as names and values. Their placeholders keep those names.
    pub fn flow_with(&self, name: &str, secrets: &[(String, String)]) -> Flow {
        let replacements = self.replacements(secrets);
        let hide = |text: &str| hidden(text, &replacements);
        // A mistyped or half-typed password is hidden in the flow's name, but not in steps, which it could corrupt.
        let kept: Vec<_> = replacements.iter().filter(|(_, replacement)| replacement != HIDDEN_TEXT).cloned().collect();
        // A card's security code is hidden only in its own step: elsewhere it may be a quantity or a house number.
        let is_significant = |(value, _): &&(String, String)| {
            let is_detail = |(known, kind): &(String, SecretKind)| known == value && *kind != SecretKind::Password;
            value.len() > MAX_CODE_LENGTH || !self.private.iter().any(is_detail)
        };
        let [step_replacements, url_replacements]: [Vec<_>; 2] =
            [&kept, &replacements].map(|of| of.iter().filter(is_significant).cloned().collect());
        let to_flow_step =
            |step: &DraftStep| step.to_flow_step(&|text| hidden(text, &step_replacements), &|text| hidden(text, &kept));
        let steps: Vec<FlowStep> = self.steps.iter().map(to_flow_step).collect();
        let sentences = steps.iter().flat_map(|step| step.action.iter().chain(&step.expect));
        let used: Vec<String> = sentences.chain(&self.url).flat_map(|sentence| placeholders(sentence)).collect();
        let is_read = |name: &String| {
            self.steps.iter().any(|step| matches!(&step.action, Some(Action::Read { name: read, .. }) if read == name))
        };
        let mut vars = self.vars.clone();
        vars.retain(|name, value| used.contains(name) && !is_read(name) && hide(value) == *value);
        let url = self.url.as_deref().map(|url| url_without_secrets(url, &|part| hidden(part, &url_replacements)));
        Flow { name: clip(&hide(name), 120), url, vars, ..Flow::default() }.with_steps(steps)
    }

    /// Each private value with its replacement, longest value first.
    fn replacements(&self, secrets: &[(String, String)]) -> Vec<(String, String)> {
        let typed = self.steps.iter().filter_map(|step| match &step.action {
            Some(Action::Type { text, .. }) => Some((text, step.types?)),
            _ => None,
        });
        let used: Vec<String> = typed.clone().flat_map(|(text, _)| placeholders(text)).collect();
        let mut replacements: Vec<(String, String)> = vec![];
        let braced = |name: &str| format!("{{{{{name}}}}}");
        for (value, kind) in typed.filter(|(text, _)| !is_only_placeholders(text)) {
            let is_taken = |name: &str| {
                used.iter().chain(secrets.iter().map(|(name, _)| name)).any(|taken| taken == name)
                    || replacements.iter().any(|(_, replacement)| *replacement == braced(name))
            };
            let own = secrets.iter().find(|(_, known)| known == value).map(|(name, _)| name.clone());
            let replacement = braced(&own.unwrap_or_else(|| kind.free_name(&is_taken)));
            if replacements.iter().all(|(known, _)| known != value) {
                replacements.push((value.clone(), replacement));
            }
        }
        let is_significant = |value: &str| value.len() >= DISTINCTIVE_LENGTH && !value.chars().all(char::is_alphabetic);
        let named =
            secrets.iter().filter(|(_, value)| is_significant(value)).map(|(name, value)| (value, braced(name)));
        for (value, replacement) in named.chain(self.private.iter().map(|(value, _)| (value, HIDDEN_TEXT.to_owned()))) {
            if replacements.iter().all(|(known, _)| known != value) {
                replacements.push((value.clone(), replacement));
            }
        }
        replacements.sort_by_key(|(password, _)| std::cmp::Reverse(password.len()));
        replacements
    }
}

impl DraftStep {
    /// `hide_own` hides the text that this step types into a password or card field, and that field's expected value.
    fn to_flow_step(&self, hide: &dyn Fn(&str) -> String, hide_own: &dyn Fn(&str) -> String) -> FlowStep {
        let check = |check: &Expectation| match check.clone() {
            Expectation::HasValue(field, value) if self.types.is_some() => {
                Expectation::HasValue(field, hide_own(&value))
            }
            other => other.map_text(hide),
        };
        let action = self.action.clone().map(|action| match action {
            Action::GoTo(url) => Action::GoTo(url_without_secrets(&url, hide)),
            // The target is left alone, so that the password `password` does not change `#password`.
            Action::Type { text, into } if self.types.is_some() => Action::Type { text: hide_own(&text), into },
            other => other.map_text(hide),
        });
        FlowStep {
            action: action.map(|action| action.to_string()),
            expect: self.expect.iter().map(|expectation| check(expectation).to_string()).collect(),
            optional: self.optional,
            ..FlowStep::default()
        }
    }
}

fn hidden(text: &str, replacements: &[(String, String)]) -> String {
    let (mut result, mut at) = (String::new(), 0);
    while let Some(character) = text[at..].chars().next() {
        let found = replacements.iter().find(|(password, _)| {
            let is_word_part = |neighbour: char| neighbour.is_alphanumeric() || matches!(neighbour, '{' | '}');
            let is_whole_word = |after: &str| !text[..at].ends_with(is_word_part) && !after.starts_with(is_word_part);
            let is_distinctive = password.len() >= DISTINCTIVE_LENGTH && !text[..at].ends_with("{{");
            text[at..].strip_prefix(password.as_str()).is_some_and(|after| is_distinctive || is_whole_word(after))
        });
        let length = found.map_or(character.len_utf8(), |(password, _)| password.len());
        result.push_str(found.map_or(&text[at..at + length], |(_, replacement)| replacement));
        at += length;
    }
    result
}

/// Drops the part of a URL that holds a password. A placeholder would not work, as secrets are never filled into URLs.
fn url_without_secrets(address: &str, hide: &dyn Fn(&str) -> String) -> String {
    let holds = |part: &str| {
        let mut pairs = url::form_urlencoded::parse(part.as_bytes());
        hide(part) != part || pairs.any(|(name, value)| hide(&name) != name || hide(&value) != value)
    };
    let Ok(mut url) = url::Url::parse(address) else {
        let cut = address.split_once(['?', '#']).filter(|(_, rest)| holds(rest));
        return cut.map_or(address, |(path, _)| path).to_owned();
    };
    let (in_query, in_fragment) = (url.query().is_some_and(holds), url.fragment().is_some_and(holds));
    if !in_query && !in_fragment && url.password().is_none() {
        return address.to_owned();
    }
    _ = url.set_password(None);
    if in_query {
        url.set_query(None);
    }
    if in_fragment {
        url.set_fragment(None);
    }
    url.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::write;
    use crate::language::parse_action;
    use crate::page::{Field, PageStatus, PageText};

    fn action(sentence: &str) -> Action {
        parse_action(sentence).unwrap()
    }

    fn password_field() -> Element {
        Element { field: Some(Field::Password), ..Element::default() }
    }

    #[test]
    fn a_password_is_nowhere_in_the_file() {
        let mut draft = Draft::default();
        draft.start_at("https://ada:s3cret@a.test/in?key=s3%22cret+x");
        draft.set_variable("old", "s3\"cret x");
        draft.notice(&action(r#"type "wr0ng" into "Code""#), Some(&password_field()));
        draft.act(action(r#"type "s3\"cret x" into "Hint""#), None, vec![Expectation::Text("is s3\"cret x".into())]);
        draft.act(action(r#"type "s3\"cret x" into "Code""#), Some(&password_field()), vec![]);
        draft.act(action(r#"type "n3w" into "New password""#), None, vec![]);
        draft.act(action(r#"type "{{old}}" into "Old password""#), None, vec![]);
        let written = r#"version: 1
name: Try ••••, then {{PASSWORD}}; set {{PASSWORD_2}}
url: https://ada@a.test/in
steps:
  - do: type "{{PASSWORD}}" into "Hint"
    expect: text "is {{PASSWORD}}"
  - type "{{PASSWORD}}" into "Code"
  - type "{{PASSWORD_2}}" into "New password"
  - type "{{old}}" into "Old password"
"#;
        assert_eq!(write(&draft.flow("Try wr0ng, then s3\"cret x; set n3w")), written);
    }

    #[test]
    fn a_short_password_does_not_damage_longer_words() {
        let mut draft = Draft::default();
        draft.start_at("http://localhost:41234/");
        draft.act(action("type 1234 into Password"), None, vec![]);
        let flow = draft.flow("Order 912345 with 1234");
        assert_eq!(
            (&*flow.name, flow.url.as_deref()),
            ("Order 912345 with {{PASSWORD}}", Some("http://localhost:41234/"))
        );
    }

    #[test]
    fn a_cards_code_is_hidden_in_its_own_step_only() {
        let mut draft = Draft::default();
        draft.start_at("https://a.test/?item=123");
        draft.act(action("type 123 into CVC"), None, vec![Expectation::Text("123 High Street".into())]);
        let written = write(&draft.flow(""));
        assert!(
            ["?item=123", "\"{{CARD_CVC}}\" into", "123 High"].iter().all(|part| written.contains(part)),
            "{written}"
        );
    }

    #[test]
    fn hiding_passwords_garbles_no_step() {
        let mut draft = Draft::default();
        draft.notice(&action("type ada into Password"), None);
        draft.act(action("type ada into User"), None, vec![]);
        draft.act(action("type password into css '#password'"), None, vec![]);
        let steps = "  - type \"ada\" into \"User\"\n  - type \"{{PASSWORD}}\" into css \"#password\"\n";
        assert!(write(&draft.flow("")).ends_with(steps));
    }

    #[test]
    fn a_total_is_checked_for_as_long_as_it_shows() {
        let scene = |url: &str, text: &str| {
            let page = PageStatus { url: format!("https://a.test/{url}"), ..PageStatus::default() };
            PageSnapshot::new(&page, PageText { text: text.into(), ..PageText::default() })
        };
        let (mut draft, next, total) = (Draft::default(), action("click Next"), Expectation::Text("Total: $5".into()));
        draft.act(next.clone(), None, vec![total.clone()]);
        assert!(draft.compile(&next, &scene("pay", "Total: $5"), &scene("review", "Total: $5")).contains(&total));
        assert!(!draft.compile(&next, &scene("review", "Total: $5"), &scene("done", "Thanks")).contains(&total));
    }

    #[test]
    fn a_total_is_checked_only_once_the_flow_may_have_caused_it() {
        let scene = |url: &str, text: &str| {
            let page = PageStatus { url: format!("https://a.test/{url}"), document: url.into(), ..Default::default() };
            PageSnapshot::new(&page, PageText { text: text.into(), ..PageText::default() })
        };
        let checks_total = |steps: &[&str], last: &str, total: &str| {
            let mut draft = Draft::default();
            steps.iter().for_each(|step| draft.act(action(step), None, vec![]));
            let checks = draft.compile(&action(last), &scene("from", "Shop"), &scene("to", total));
            checks.contains(&Expectation::Text(total.into()))
        };
        let (password, sum) = ("type s3cret into Password", "Subtotal: $45.00");
        assert!(!checks_total(&[password, "check Remember"], "click Continue", sum));
        assert!(!checks_total(&[password, "click Continue"], "click Cart", sum));
        assert!(!checks_total(&["type 481516 into Code"], "click Continue", "Subtotal: $0.00"));
        assert!(checks_total(&[password, "click Continue", "click Tent"], "click Cart", sum));
        assert!(checks_total(&[], "click 'Buy now'", sum));
    }

    #[test]
    fn a_first_go_to_becomes_the_start_only_if_it_is_whole_and_keeps_its_check() {
        let flow = |address: &str| {
            let mut draft = Draft::default();
            draft.start_at("https://a.test/");
            draft.act(Action::GoTo(address.into()), None, vec![Expectation::Text("Cart".into())]);
            draft.act(action("type s3cret into Password"), None, vec![]);
            write(&draft.flow("Cart"))
        };
        assert!(flow("https://b.test/").contains("url: https://b.test/\nsteps:\n  - expect: text \"Cart\"\n"));
        assert!(flow("/cart?key=s3cret").contains("url: https://a.test/\nsteps:\n  - do: go to \"/cart\"\n"));
    }

    #[test]
    fn only_the_answer_to_a_cookie_banner_is_optional() {
        let is_optional = |name: &str| {
            let button = Element { name: name.into(), surroundings: vec!["On cookies".into()], ..Element::default() };
            let mut draft = Draft::default();
            draft.act(action("click Go"), Some(&button), vec![Expectation::NoText("On cookies".into())]);
            draft.flow("").steps()[0].optional
        };
        assert_eq!(["Accept all", "Delete"].map(is_optional), [true, false]);
    }
}
