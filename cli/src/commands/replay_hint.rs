//! The command that replays a saved flow, with a flag for each value that was kept out of the file.

use std::collections::BTreeSet;
use std::path::Path;

use surefoot::flow::{self, FlowInputs};
use surefoot::language::placeholders;

/// `secrets` are the `--secret` arguments of the run that saved the flow. Values are never printed: they come from the
/// environment, and a second line names the variables to set.
pub fn replay_hint(path: &Path, flow: &str, secrets: &[String]) -> String {
    let mut hint = format!("Replay it with: surefoot run {}", quoted(&path.to_string_lossy()));
    let missing = missing_values(flow);
    for name in &missing {
        let declared: BTreeSet<_> = secrets.iter().filter(|secret| secret.split('@').next() == Some(name)).collect();
        if !declared.is_empty() {
            hint.extend(declared.iter().map(|secret| format!(" --secret {}", quoted(secret))));
        } else if name.starts_with("CARD_") {
            // A secret may be typed only on the start site, and card fields are often in another site's frame.
            hint += &format!(" --var {name}=\"${name}\"");
        } else {
            hint += &format!(" --secret {}", quoted(name));
        }
    }
    if !missing.is_empty() {
        hint += &format!("\nFirst set {} in the environment.", missing.join(", "));
    }
    hint
}

/// The placeholders without which the flow does not load. That leaves out those that it sets or reads itself.
fn missing_values(flow: &str) -> Vec<String> {
    let names = BTreeSet::from_iter(placeholders(flow));
    let is_needed = |name: &&String| {
        let given = names.iter().filter(|other| other != name).cloned().collect();
        flow::load("saved.yaml", &|_| Ok(flow.into()), &FlowInputs { has_model: true, given, ..Default::default() })
            .is_err()
    };
    names.iter().filter(is_needed).cloned().collect()
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or(word.into(), Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_the_flow_sets_or_reads_need_no_flag() {
        let flow =
            "vars: {user: ada}\nsteps:\n  - read \"Total\" as sum\n  - type \"{{user}} {{sum}}\" into \"Note\"\n";
        assert_eq!(replay_hint(Path::new("my flow.yaml"), flow, &[]), "Replay it with: surefoot run 'my flow.yaml'");
    }

    #[test]
    fn each_value_that_was_kept_out_has_its_flag() {
        let flow = "steps:\n  - type \"{{PASSWORD}} {{TOKEN}} {{CARD_NUMBER}}\" into \"Note\"\n";
        assert_eq!(
            replay_hint(Path::new("a.yaml"), flow, &["UNUSED".into(), "TOKEN@id.example".into()]),
            "Replay it with: surefoot run a.yaml --var CARD_NUMBER=\"$CARD_NUMBER\" --secret PASSWORD \
             --secret TOKEN@id.example\nFirst set CARD_NUMBER, PASSWORD, TOKEN in the environment."
        );
    }
}
