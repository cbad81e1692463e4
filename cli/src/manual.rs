//! Tests that the argument parser accepts every command line in the manual.

use std::path::Path;

use clap::Parser;

use crate::args::Cli;

/// The arguments of each `surefoot` command in a page's `sh` and `yaml` blocks.
fn commands(page: &str) -> Vec<Vec<String>> {
    let blocks =
        page.split("```").skip(1).step_by(2).filter(|block| block.starts_with("sh") || block.starts_with("yaml"));
    let code = blocks.collect::<String>().replace("\\\n", " ");
    let mut commands = vec![];
    let mut lines = code.lines().map(|line| line.trim_start().trim_start_matches("- run: "));
    while let Some(line) = lines.next() {
        if line.trim_start_matches("dist/").starts_with("surefoot ") {
            let mut command = line.to_owned();
            let words = loop {
                match shlex::split(&command) {
                    Some(words) => break words,
                    None => command += lines.next().unwrap_or_else(|| panic!("a quote is left open in {line}")),
                }
            };
            commands.push(words.into_iter().take_while(|word| !word.starts_with(['&', '|', '>'])).collect());
        }
    }
    commands
}

#[test]
fn every_command_line_is_accepted() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "skills/surefoot/SKILL.md"].map(|page| root.join(page)));
    let mut tried = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        for command in commands(&std::fs::read_to_string(&page).unwrap()) {
            // `--help` and `--version` are returned as errors too, but go to standard output.
            let refusal = Cli::try_parse_from(&command).err().filter(clap::Error::use_stderr);
            assert!(refusal.is_none(), "{}: {command:?}: {}", page.display(), refusal.unwrap());
            tried += 1;
        }
    }
    assert!(tried >= 15, "only {tried} command lines were found");
}
