//! Decides whether a step's expectations describe the failure that occurred, in which case the step can pass.

use crate::language::{Expectation, RequestOutcome, Subject, pattern};
use crate::page::State;
use crate::page::words::contains_words;
use crate::rules::wording::Wording;
use crate::rules::{Rule, sign_in};
use crate::verify::{Evidence, Write};

pub(super) struct ExpectedFailures<'a> {
    evidence: &'a Evidence,
    expectations: &'a [Expectation],
}

impl<'a> ExpectedFailures<'a> {
    pub fn new(evidence: &'a Evidence, expectations: &'a [Expectation]) -> Self {
        ExpectedFailures { evidence, expectations }
    }

    /// Whether the page's errors are expected. Expecting one covers all, as a form shows several at once.
    pub fn include_errors(&self) -> bool {
        let is_error_page = self.evidence.errors.iter().any(|error| error.rule == Rule::ErrorPage);
        let mut shown = self.evidence.errors.iter().map(|error| &error.text);
        expects_any_error(self.expectations) && !self.evidence.errors.is_empty()
            || shown.any(|text| self.quote(text))
            || is_error_page
                && (expects_error_page(self.expectations)
                    || self.evidence.failure_messages.iter().any(|one| self.quote(&one.text)))
    }

    /// Whether the write's failure is expected. Messages from before its response do not count.
    pub fn include_write(&self, write: &Write) -> bool {
        let Some(failed_at) = write.answered else { return false };
        let mut after = self.evidence.failure_messages.iter().filter(|message| message.came_at >= failed_at).peekable();
        let is_error_page = self.evidence.errors.iter().any(|error| error.rule == Rule::ErrorPage);
        self.expectations.contains(&Expectation::State(State::Error))
            || self.names_as_failing(write)
            || expects_any_error(self.expectations) && after.peek().is_some()
            || after.any(|message| self.quote(&message.text))
            || is_error_page && expects_error_page(self.expectations)
            || write.bounced && self.expectations.iter().any(names_sign_in)
    }

    /// Whether a request that is expected to fail has failed. The page may then say so in any words.
    pub fn include_a_failed_request(&self) -> bool {
        self.expectations.iter().any(|one| matches!(one, Expectation::Request(_, RequestOutcome::Fails)))
    }

    fn names_as_failing(&self, write: &Write) -> bool {
        // A write's address has lost its query.
        self.expectations.iter().any(|expectation| {
            let Expectation::Request(filter, RequestOutcome::Fails) = expectation else { return false };
            let part = filter.part.split('?').next().unwrap_or_default().to_owned();
            crate::page::RequestFilter { part, ..filter.clone() }.matches(&write.method, &write.url)
        })
    }

    /// Whether any expected text, however short, is part of `text`.
    pub fn is_quoted_from(&self, text: &str) -> bool {
        quotes(self.expectations).any(|quote| contains_words(text, quote))
    }

    /// Whether an expectation quotes this message. `Saved` does not quote `Not saved`, nor `Postcode` `Postcode is
    /// required`.
    fn quote(&self, message: &str) -> bool {
        let matched = self.expectations.iter().filter_map(|expectation| match expectation {
            Expectation::Matches {
                subject: Subject::Text | Subject::Element(_) | Subject::DialogMessage,
                pattern,
                is_negated: false,
            } => Some(pattern::compile(pattern).ok()?.find(message)?.as_str())
                .filter(|_| pattern.contains(char::is_alphabetic) && pattern.matches(char::is_alphabetic).count() > 3),
            _ => None,
        });
        quotes(self.expectations).chain(matched).any(|quote| {
            let wording = Wording::of(quote);
            let is_significant = wording.suggests_failure()
                || wording.gloomy
                || wording.asks
                || wording.words >= 3
                || quote.len() * 2 >= message.len();
            let is_whole = message.len() >= 8 && contains_words(quote, message);
            is_whole || contains_words(message, quote) && is_significant && !wording.confirms()
        })
    }
}

/// Whether the step expects to end on an error page.
pub fn expects_error_page(expectations: &[Expectation]) -> bool {
    let is_status = |quote: &str| quote.split(' ').any(|word| matches!(word.parse(), Ok(400..600_u32)));
    expects_any_error(expectations)
        || quotes(expectations).any(|quote| Wording::of(quote).suggests_failure() || is_status(quote))
}

/// Whether an error message could meet one of the expectations.
pub fn may_expect_failure(expectations: &[Expectation]) -> bool {
    let may_be_error =
        |wording: Wording| wording.suggests_failure() || wording.asks || wording.gloomy && wording.words > 1;
    expectations.contains(&Expectation::State(State::Error)) || quotes(expectations).map(Wording::of).any(may_be_error)
}

fn expects_any_error(expectations: &[Expectation]) -> bool {
    expectations.iter().any(|expectation| match expectation {
        Expectation::State(state) => *state == State::Error,
        Expectation::Visual(description) => Wording::of(description).suggests_failure(),
        _ => false,
    })
}

fn names_sign_in(expectation: &Expectation) -> bool {
    use Expectation::*;
    matches!(expectation, Text(text) | UrlContains(text) | TitleContains(text) if sign_in::is_mentioned_in(text))
}

fn quotes(expectations: &[Expectation]) -> impl Iterator<Item = &str> {
    use Expectation::*;
    expectations.iter().filter_map(|expectation| match expectation {
        Text(text) | HasText(_, text) | HasExactText(_, text) | TitleContains(text) => Some(text.as_str()),
        Is(target, crate::language::Condition::Visible) => match target.innermost() {
            crate::language::Target::Described(target) => target.name.as_deref(),
            _ => None,
        },
        _ => None,
    })
}
