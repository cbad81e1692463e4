//! Picks what a recording may have stored, so that it can be looked for on a fresh load.

use super::FlowRecorder;
use crate::language::{Action, Expectation, parse_action};
use crate::page::words::contains_words;

/// The page at the latest event.
#[derive(Default)]
pub(super) struct LastPage {
    pub url: String,
    pub text: String,
}

impl FlowRecorder {
    /// The tab where the recording ended, and a check of the latest typed text that its page has gained.
    pub fn read_back(&self) -> Option<(u32, Expectation)> {
        let LastPage { url, text: shown } = &self.last_page;
        // A query may be a search, whose page repeats it, or a command, which a second load would repeat.
        if !url.starts_with("http") || url.contains('?') && Some(url) != self.url.as_ref() {
            return None;
        }
        // In the flow, a secret has become a variable.
        let actions: Vec<_> = self.flow("").steps().into_iter().filter_map(|step| step.action).collect();
        let public = actions.iter().rev().filter_map(|action| match parse_action(action) {
            Ok(Action::Type { text, .. }) if !text.contains("{{") && !text.contains('\n') => Some(text),
            _ => None,
        });
        let is_new = |text: &String| {
            let types_it =
                |action: &Option<Action>| matches!(action, Some(Action::Type { text: own, .. }) if own == text);
            self.steps.iter().any(|step| step.is_text_new && types_it(&step.action))
        };
        let text = public.filter(is_new).find(|text| contains_words(shown, text) && !contains_words(url, text))?;
        Some((*self.tabs.last()?, Expectation::Fresh { expectation: Box::new(Expectation::Text(text)), url: None }))
    }
}
