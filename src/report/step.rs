//! One step in a report. It is collapsed unless it failed, was interrupted or was healed.

use super::markup::Html;
use crate::log::{Moment, StepRecord, StepStatus};
use crate::page::words::{count, duration};
use crate::verify::{CheckResult, Outcome, Receipt};

pub(super) fn show(page: &mut Html, id: &str, number: &str, step: &StepRecord) {
    let status = match step.status {
        StepStatus::Passed if step.healed.is_some() => ("unsure", "Healed"),
        StepStatus::Passed => ("passed", "Passed"),
        StepStatus::Failed => ("failed", "Failed"),
        StepStatus::Skipped => ("skipped", "Skipped"),
        StepStatus::Running | StepStatus::Interrupted => ("unsure", "Interrupted"),
    };
    let open = if matches!(status.0, "failed" | "unsure") { " open" } else { "" };
    let class = if step.depth > 0 { "step inner" } else { "step" };
    page.nest(&format!(r#"details id="{id}" class="{class}"{open}"#), |page| {
        page.nest(r#"summary class="row""#, |page| {
            page.text(r#"span class="number muted""#, number);
            page.nest(r#"span class="grow""#, |page| {
                step.name.iter().for_each(|name| page.text("strong", name));
                page.text("code", &step.sentence);
            });
            if !step.warnings.is_empty() {
                page.badge(("unsure", &count(step.warnings.len() as u64, "warning")));
            }
            page.text(r#"span class="muted""#, &duration(step.took));
            page.badge(status);
        });
        page.nest(r#"div class="body""#, |page| body(page, step, status.0));
    });
}

fn body(page: &mut Html, step: &StepRecord, class: &str) {
    if !step.explanation.is_empty() {
        page.text(&format!(r#"p class="ending {class}""#), &step.explanation);
    }
    page.nest(r#"div class="pictures compared""#, |page| {
        for (moment, image) in &step.compared {
            let caption = match moment {
                Moment::Expected => "Expected",
                Moment::Found => "Found",
                _ => "The difference",
            };
            page.figure(caption, image);
        }
    });
    page.nest(r#"div class="pictures""#, |page| {
        let pictures = [("What the model saw", &step.hinted), ("Before", &step.before), ("After", &step.after)];
        for (caption, image) in pictures {
            image.iter().for_each(|image| page.figure(caption, image));
        }
    });
    page.nest(r#"dl class="facts""#, |page| {
        verdicts(page, step);
        facts(page, "Healed to", step.healed.clone());
        facts(page, "Warnings", step.warnings.clone());
        facts(page, "Model's reason", step.reason.clone());
        facts(page, "Model expected", step.expects.clone());
        facts(page, "Page before", step.url.clone());
        let state = step.state.iter().map(|state| {
            let details = state.error_message.iter().chain(&state.active_step).cloned();
            [state.state.to_string()].into_iter().chain(details).collect::<Vec<_>>().join(" · ")
        });
        facts(page, "State before", state);
        step.receipt.iter().for_each(|receipt| self::receipt(page, receipt, step.sends));
        facts(page, "Waited for", step.waits.iter().map(|wait| format!("{} ({})", wait.reason, duration(wait.took))));
        let (calls, usage) = (count(step.model_calls.into(), "call"), step.usage);
        let spent = format!("{calls}, {} tokens in, {} out", usage.input_tokens, usage.output_tokens);
        facts(page, "Model", (step.model_calls > 0).then_some(spent));
        facts(page, "Source", step.place.iter().map(|place| format!("{}:{}", place.file, place.line)));
    });
}

fn verdicts(page: &mut Html, step: &StepRecord) {
    if !step.verdicts.is_empty() {
        page.text("dt", "Checks");
    }
    for verdict in &step.verdicts {
        page.nest(r#"dd class="verdict""#, |page| {
            page.badge(match verdict.ruling {
                CheckResult::Pass => ("passed", "Held"),
                CheckResult::Fail => ("failed", "Failed"),
                CheckResult::Inconclusive => ("unsure", "Unclear"),
            });
            page.nest("span", |page| {
                page.text("code", &verdict.expectation);
                page.text(r#"span class="muted""#, &verdict.explanation);
            });
        });
    }
}

fn receipt(page: &mut Html, receipt: &Receipt, sends: u32) {
    let outcome = match receipt.outcome {
        Outcome::Changed => "The page changed",
        Outcome::NoChange => "Nothing changed",
        Outcome::Blocked => "The target was blocked",
        Outcome::NotFound => "The target was not found",
        Outcome::Ambiguous => "Several targets matched",
        Outcome::Refused => "The action was refused",
        Outcome::Unknown => "What came of the action is not known",
    };
    let sent = match sends {
        0 => "nothing was sent".to_owned(),
        1 => "sent once".to_owned(),
        more => format!("sent {more} times"),
    };
    facts(page, "Outcome", [format!("{outcome} ({sent})")].into_iter().chain(receipt.reason.clone()));
    facts(page, "Writes", receipt.writes.iter().map(ToString::to_string));
    facts(page, "Errors on the page", receipt.other_than_writes(&receipt.errors));
    facts(page, "Failed requests", receipt.other_than_writes(&receipt.failed_requests));
    facts(page, "Console errors", receipt.console_errors.clone());
    facts(page, "Dialogs", receipt.dialogs.iter().map(|dialog| format!("{}: {}", dialog.kind, dialog.message)));
    facts(page, "Value", receipt.value.clone());
    facts(page, "Text that came", receipt.appeared.clone());
    facts(page, "Text that went", receipt.disappeared.clone());
    facts(page, "Effects", receipt.effects.clone());
    facts(page, "Input", receipt.caveat.clone());
    facts(page, "Page after", [receipt.title.clone(), receipt.url.clone()]);
}

/// A labelled row, if there is anything to put in it.
fn facts(page: &mut Html, label: &str, lines: impl IntoIterator<Item = String>) {
    for (index, line) in lines.into_iter().filter(|line| !line.is_empty()).enumerate() {
        if index == 0 {
            page.text("dt", label);
        }
        page.text("dd", &line);
    }
}
