//! What `prove` found, as text: each step that writes, with a line for each fault.

use surefoot::log::Record;
use surefoot::log::trial::Fate;

use super::one_line;

pub fn text(record: &Record) -> String {
    let mut lines = vec![];
    for step in &record.proved {
        lines.push(format!("  {}  {}:{}", step.sentence, step.place.file, step.place.line));
        for result in &step.faults {
            let mark = match result.fate {
                Fate::Caught => '✓',
                Fate::Missed => '✗',
                Fate::NotTried => '-',
            };
            lines.push(format!("    {mark} {:8}  {:9}  {}", result.fault, result.fate, result.advice()));
        }
    }
    lines.extend(record.ending.iter().map(|ending| format!("  {}", ending.summary)));
    lines.iter().map(|line| one_line(line) + "\n").collect()
}
