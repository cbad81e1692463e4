//! Putting the targets that a run healed into the flow's file. Nothing else in the file changes.

use super::SourceLocation;
use super::write::{quoted, scalar};
use super::yaml::{self, Node};
use crate::language::{Action, Target, parse_action};

#[derive(Clone, Debug, PartialEq)]
pub struct Healing {
    /// The rewritten file.
    pub text: String,
    /// For `git apply` or `patch -p1`, in the folder that `path` is relative to.
    pub diff: String,
}

/// Rewrites the steps of the file at `path`. `healed` has the location and the new sentence of each healed step.
pub fn heal(path: &str, bytes: &[u8], healed: &[(SourceLocation, String)]) -> Result<Healing, String> {
    let original =
        str::from_utf8(bytes).map_err(|_| format!("{path} is not in UTF-8, which a diff needs; save it so"))?;
    let mut text = original.to_owned();
    let mut steps: Vec<_> = healed.iter().filter(|(place, _)| place.file == path).collect();
    // From the end, so that the places of the others stay true.
    steps.sort_by_key(|(place, _)| std::cmp::Reverse((place.line, place.column)));
    steps.dedup_by_key(|(place, _)| place);
    for (place, healed) in steps {
        let by_hand =
            || format!("{path}:{}: this step could not be rewritten; change it by hand to `{healed}`", place.line);
        text = corrected(&text, place, healed).ok_or_else(by_hand)?;
    }
    Ok(Healing::new(path, original, text))
}

impl Healing {
    pub(super) fn new(path: &str, original: &str, text: String) -> Self {
        let name = path.trim_start_matches("./").trim_start_matches('/');
        // `patch` ends a name at a space, unless a tab marks its end.
        let end = if name.contains(' ') { "\t" } else { "" };
        let patch = diffy::create_patch(original, &text).to_string();
        let hunks = patch.splitn(3, '\n').nth(2).unwrap_or_default();
        Healing { diff: format!("--- a/{name}{end}\n+++ b/{name}{end}\n{hunks}"), text }
    }
}

fn corrected(text: &str, place: &SourceLocation, healed: &str) -> Option<String> {
    let old = sentence_at(text, place)?;
    let sentence = retargeted(old.text()?, healed)?.to_string();
    let start = offset(text, &old.place)?;
    let end = start + text.get(start..offset(text, &old.end)?)?.trim_end().len();
    // Which spelling is right depends on the sentence's surroundings: brackets, or a `|` or `>` block.
    let spellings = [scalar(&sentence), quoted(&sentence), sentence.clone()];
    let mut candidates = spellings.iter().map(|spelling| format!("{}{spelling}{}", &text[..start], &text[end..]));
    candidates.find(|text| sentence_at(text, place).is_some_and(|new| new.text().map(str::trim) == Some(&sentence)))
}

/// The file's own sentence with the healed one's targets. The log's text has variables filled in and passwords hidden.
fn retargeted(written: &str, healed: &str) -> Option<Action> {
    let (mut action, mut healed) = (parse_action(written).ok()?, parse_action(healed).ok()?);
    if std::mem::discriminant(&action) != std::mem::discriminant(&healed) {
        return None;
    }
    action.parts_mut().0.into_iter().zip(healed.parts_mut().0).for_each(|pair| match pair {
        // The container was not healed, and may be written with a variable.
        (Target::Inside { target: old, .. }, Target::Inside { target: new, .. }) => std::mem::swap(old, new),
        (old, new) => std::mem::swap(old, new),
    });
    Some(action)
}

fn sentence_at(text: &str, place: &SourceLocation) -> Option<Node> {
    let root = yaml::parse(&place.file, text.as_bytes()).ok()?;
    let step = root.step_at(place)?;
    Some(step.get("do").unwrap_or(step).clone())
}

/// The byte offset of a location, counting lines as the reader does.
pub(super) fn offset(text: &str, place: &SourceLocation) -> Option<usize> {
    let body = text.trim_start_matches('\u{feff}');
    let ends_line = |(at, end): &(usize, &str)| *end == "\n" || !body[at + 1..].starts_with('\n');
    let starts = body.match_indices(['\r', '\n']).filter(ends_line).map(|(at, _)| at + 1);
    let Some(start) = [0].into_iter().chain(starts).nth(place.line.checked_sub(1)? as usize) else {
        return Some(text.len());
    };
    let within = body[start..].char_indices().nth(place.column.checked_sub(1)? as usize);
    Some(text.len() - body.len() + within.map_or(body.len(), |(at, _)| start + at))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::tests::read;
    use crate::log::{Record, StepRecord, StepStatus};

    fn record(text: &str, healed: &str, status: StepStatus) -> Record {
        let steps =
            read(text).steps().into_iter().filter(|step| step.action.as_ref().is_some_and(|a| a.contains("Old")));
        let record =
            |place| StepRecord { place: Some(place), healed: Some(healed.into()), status, ..Default::default() };
        Record { steps: steps.map(|step| record(step.place)).collect(), ..Record::default() }
    }

    fn healing(text: &str, healed: &str) -> Healing {
        heal("a.yaml", text.as_bytes(), &record(text, healed, StepStatus::Passed).healed_steps()).unwrap()
    }

    #[test]
    fn only_the_target_changes() {
        let text = "# Log in\nsteps:\n  - do: type \"{{PASSWORD}}\" into \"Old\"  # why\n    expect: text \"Old\"\n";
        let diff = "--- a/a.yaml\n+++ b/a.yaml\n@@ -1,4 +1,4 @@\n # Log in\n steps:\n\
            -  - do: type \"{{PASSWORD}}\" into \"Old\"  # why\n+  - do: type \"{{PASSWORD}}\" into \"New\"  # why\n     \
            expect: text \"Old\"\n";
        assert_eq!(healing(text, r#"type "••••" into "New""#).diff, diff);
    }

    #[test]
    fn a_file_keeps_its_form() {
        for (text, corrected) in [
            ("\u{feff}steps:\r\n\t- click Old\r\n\t- click “Old” # é", "\u{feff}steps:\r\n\t- NEW\r\n\t- NEW # é"),
            ("steps: [reload, {do: 'click Old'}]", "steps: [reload, {do: NEW}]"),
            ("- do: >\n    click\n    Old\n  retries: 1\n", "- do: >\n    NEW\n  retries: 1\n"),
        ] {
            assert_eq!(healing(text, r#"click "New""#).text, corrected.replace("NEW", r#"click "New""#));
        }
        assert_eq!(healing("- click Old # why", r#"click "A: b""#).text, r#"- 'click "A: b"' # why"#);
    }

    #[test]
    fn a_step_that_failed_all_the_same_is_not_healed() {
        assert!(record("- click Old", r#"click "New""#, StepStatus::Failed).healed_files().is_empty());
    }

    #[test]
    fn a_file_that_has_changed_since_the_run_is_left_alone() {
        let record = record("- click Old", r#"click "New""#, StepStatus::Passed);
        assert!(heal("a.yaml", b"- reload", &record.healed_steps()).unwrap_err().contains("by hand"));
    }
}
