//! The table of what `prove` found: a row for each step that writes, and a column for each fault.

use super::markup::Html;
use crate::log::trial::{Fate, ProvedStep};

pub(super) fn table(page: &mut Html, steps: &[ProvedStep]) {
    if steps.is_empty() {
        return;
    }
    page.nest(r#"table class="card faults""#, |page| {
        page.nest("tr", |page| {
            ["Step", "Dead control", "Rejected write", "Lost write"].iter().for_each(|name| page.text("th", name))
        });
        for step in steps {
            page.nest("tr", |page| {
                page.nest("td", |page| {
                    page.text("code", &step.sentence);
                    page.text(r#"p class="muted""#, &format!("{}:{}", step.place.file, step.place.line));
                });
                for result in &step.faults {
                    page.nest("td", |page| {
                        page.badge(match result.fate {
                            Fate::Caught => ("passed", "Caught"),
                            Fate::Missed => ("failed", "Missed"),
                            Fate::NotTried => ("unsure", "Not tried"),
                        });
                        page.text(r#"p class="muted""#, &result.advice());
                    });
                }
            });
        }
    });
}
