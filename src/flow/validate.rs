//! Checks sentences before they run. Flow files, bare steps, sessions and the library all use this one validator.

use super::variables::Known;
use super::{Flow, FlowInputs, Problem, SourceLocation};
use crate::language::{
    Expectation, PlainStep, SentenceError, Target, nearest, parse_action, parse_expectation, placeholders, respelled,
};

const MAX_PROBLEMS: usize = 50;

/// How a problem is fixed depends on where the sentence was written.
pub struct Remedies {
    pub no_model: &'static str,
    /// `NAME` stands for the variable's name.
    pub no_variable: &'static str,
    /// For an expectation that was given as an action.
    pub misplaced_check: &'static str,
    /// For a hint as a target. None where hints are allowed.
    pub hint: Option<&'static str>,
}

const IN_A_FLOW: Remedies = Remedies {
    no_model: "Set up a provider",
    no_variable: "set it under vars, or give it as a variable or a secret (--var, --secret NAME)",
    misplaced_check: "mark it with `expect`",
    hint: Some(r#"name the target, as in button "Save""#),
};

const IN_THE_PANEL: Remedies = Remedies {
    no_model: "Choose one in Settings",
    no_variable: "add NAME under Secrets in Settings, or write the value itself",
    ..IN_A_FLOW
};

pub const IN_THE_LIBRARY: Remedies = Remedies {
    no_model: "Give one to Surefoot.create({ model })",
    no_variable: "give it in Surefoot.create({ vars })",
    misplaced_check: "use `verify`, or a step's `expect`",
    ..IN_A_FLOW
};

/// Collects problems, and follows which variables have a value so far.
pub struct Validator {
    remedies: &'static Remedies,
    has_model: bool,
    pub(super) known: Known,
    /// Any variable may be a column, which is checked when the data is read.
    pub(super) has_data: bool,
    problems: Vec<Problem>,
}

impl Validator {
    pub(super) fn for_flow(context: &FlowInputs) -> Self {
        Validator::new(context, context.frontend.pick(&IN_A_FLOW, &IN_THE_PANEL, &IN_THE_LIBRARY))
    }

    pub fn new(context: &FlowInputs, remedies: &'static Remedies) -> Self {
        Validator {
            remedies,
            has_model: context.has_model,
            known: Known::new(&context.given),
            has_data: context.has_data,
            problems: vec![],
        }
    }

    /// Checks one step that is not in a file, and returns its first problem.
    pub fn step(&mut self, action: Option<&str>, expect: &[String]) -> Result<(), String> {
        let nowhere = SourceLocation::default();
        action.into_iter().for_each(|action| self.action(action, &nowhere, true));
        expect.iter().for_each(|expectation| self.expectation(expectation, &nowhere));
        std::mem::take(&mut self.problems).into_iter().next().map_or(Ok(()), |problem| Err(problem.message))
    }

    pub(super) fn report(&mut self, problem: Problem) {
        // A file that is included twice would report each problem twice.
        if !self.is_full() && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS
    }

    pub(super) fn define(&mut self, variable: &str) {
        self.known.names.insert(variable.to_owned());
    }

    pub(super) fn finish<T>(mut self, flow: T) -> Result<T, Vec<Problem>> {
        self.problems.sort_by_key(|Problem { place, .. }| (place.file.clone(), place.line, place.column));
        if self.problems.is_empty() { Ok(flow) } else { Err(self.problems) }
    }

    /// `may_be_task` is false for a bare sentence in a file, which could as well be a check.
    pub(super) fn action(&mut self, sentence: &str, place: &SourceLocation, may_be_task: bool) {
        self.variables(sentence, place);
        match parse_action(sentence) {
            Ok(mut action) => {
                action.parts_mut().0.into_iter().for_each(|target| self.target(target, place));
                self.known.after(&action);
            }
            Err(SentenceError::Malformed(remedy)) => self.report(place.problem(remedy)),
            Err(SentenceError::FreeForm) if is_plain_expectation(sentence) => {
                let remedy = if may_be_task { self.remedies.misplaced_check } else { "mark it with `expect:`" };
                self.report(place.problem(format!("this is an expectation, not an action; {remedy}")));
            }
            Err(SentenceError::FreeForm) if may_be_task && self.has_model => {}
            Err(SentenceError::FreeForm) => {
                let remedy = match meant_action(sentence) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None if may_be_task => self.no_model(r#"step, as in click "Save""#),
                    None => {
                        "put its names in quotes, or for a model mark it `do:` (a task) or `expect:` (a check)".into()
                    }
                };
                self.report(place.problem(format!("this is not a plain step; {remedy}")));
            }
        }
    }

    pub(super) fn expectation(&mut self, sentence: &str, place: &SourceLocation) {
        self.variables(sentence, place);
        match parse_expectation(sentence).map(|expectation| expectation.inner().clone()) {
            Ok(Expectation::Visual(_)) if !self.has_model => {
                let remedy = match respelled(sentence, is_plain_expectation) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => self.no_model(r#"check, as in text "Saved""#),
                };
                self.report(place.problem(format!("this is not a plain expectation; {remedy}")));
            }
            Ok(expectation) => expectation.target().into_iter().for_each(|target| self.target(target, place)),
            Err(error) => self.report(place.problem(error.to_string())),
        }
    }

    pub(super) fn variables(&mut self, text: &str, place: &SourceLocation) {
        for name in placeholders(text) {
            if self.known.has(&name) || self.has_data || self.is_full() {
                continue;
            }
            let remedy = match nearest(&name, self.known.names.iter().map(String::as_str)) {
                Some(known) => format!("did you mean {{{{{known}}}}}?"),
                None => self.remedies.no_variable.replace("NAME", &name),
            };
            self.report(place.problem(format!("{{{{{name}}}}} has no value; {remedy}")));
        }
    }

    fn target(&mut self, target: &Target, place: &SourceLocation) {
        if let Target::Inside { container, .. } = target {
            return self.target(container, place);
        }
        if let (Target::Hint(hint), Some(remedy)) = (target, self.remedies.hint) {
            self.report(place.problem(format!("the hint [{hint}] lasts for one run only; {remedy}")));
        }
    }

    fn no_model(&self, example: &str) -> String {
        format!("it needs a model, and none is set up. {}, or write a plain {example}", self.remedies.no_model)
    }
}

impl Flow {
    /// A note on each sentence that only a model can carry out or judge.
    pub fn model_sentences(&self) -> Vec<Problem> {
        let mut notes = vec![];
        for step in self.steps() {
            let tasks = step.action.iter().filter(|action| parse_action(action) == Err(SentenceError::FreeForm));
            let checks = step.expect.iter().filter(|expectation| !is_plain_expectation(expectation));
            let tasks = tasks.map(|task| ("step", meant_action(task)));
            for (what, meant) in tasks.chain(checks.map(|check| ("check", respelled(check, is_plain_expectation)))) {
                let advice = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
                notes.push(step.place.problem(format!("this {what} is not plain, so it goes to a model{advice}")));
            }
        }
        notes
    }
}

/// The plain action of which the sentence may be a misspelling.
fn meant_action(sentence: &str) -> Option<String> {
    parse_action(&respelled(sentence, |corrected| parse_action(corrected).is_ok())?).ok().map(|meant| meant.shown())
}

/// What a typed line was meant to be, if it quotes a name as plain steps do, and only a keyword is misspelt.
pub(super) fn meant_line(line: &str) -> Option<String> {
    let is_plain = |line: &str| PlainStep::parse(line).is_ok();
    let is_free_form = line.contains(['"', '“', '„']) && PlainStep::parse(line) == Err(SentenceError::FreeForm);
    PlainStep::parse(&respelled(line, is_plain).filter(|_| is_free_form)?).ok().map(|step| match step {
        PlainStep::Action(action) => action.shown(),
        other => other.hidden(),
    })
}

pub(super) fn is_plain_expectation(sentence: &str) -> bool {
    parse_expectation(sentence).is_ok_and(|expectation| !matches!(expectation, Expectation::Visual(_)))
}
