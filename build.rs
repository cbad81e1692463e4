//! Compiles the word lists in `src/rules/` into tables, so that the core parses nothing as it starts.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use toml::{Table, Value};

#[path = "src/rules/lexicon/normalise.rs"]
mod normalise;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=src/rules/lexicon");
    println!("cargo::rerun-if-changed=src/rules/network.toml");
    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        // Nested steps poll deep futures, whose frames are large without optimisation. The default is 1 MB.
        println!("cargo::rustc-link-arg=-zstack-size={}", 8 << 20);
    }
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("lexicon.rs"), lexicon()?)?;
    fs::write(Path::new(&out).join("network.rs"), network()?)?;
    Ok(())
}

fn lexicon() -> Result<String> {
    let mut files: Vec<_> = fs::read_dir("src/rules/lexicon")?.flatten().map(|file| file.path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    let (mut languages, mut entries, mut months) = (vec![], vec![], vec![]);
    for (language, path) in files.iter().enumerate() {
        languages.push(path.file_stem().unwrap_or_default().to_string_lossy());
        for (list, values) in read(path)? {
            match list.as_str() {
                "language" => {}
                "months" => {
                    for (number, names) in (1..).zip(values.as_array().into_iter().flatten()) {
                        months.extend(texts(names).map(|name| (name.to_lowercase(), number)));
                    }
                }
                _ => entries.extend(texts(&values).map(|entry| {
                    let (opens, closes) = (entry.starts_with('^'), entry.ends_with('$'));
                    (pattern(entry.trim_matches(['^', '$'])), language, camel_case(&list), opens, closes)
                })),
            }
        }
    }
    entries.sort();
    entries.dedup();
    months.sort();
    months.dedup();
    let mut code = format!("pub const LANGUAGES: &[&str] = &{languages:?};\n");
    writeln!(code, "static MONTHS: &[(&str, u32)] = &{months:?};")?;
    writeln!(code, "static ENTRIES: &[(&str, u8, List, Position)] = &[")?;
    for (pattern, language, list, opens, closes) in entries {
        writeln!(code, "({pattern:?}, {language}, List::{list}, Position {{ opens: {opens}, closes: {closes} }}),")?;
    }
    Ok(code + "];\n")
}

/// The entry in normalised form, with a space at each end where it must match a word boundary.
fn pattern(entry: &str) -> String {
    let normalised = normalise::normalise(entry.trim_matches('*'));
    let words = normalised.trim_matches([' ', normalise::BREAK]);
    let edge =
        |starred: bool, end: Option<char>| if starred || end.is_some_and(normalise::is_unspaced) { "" } else { " " };
    let start = edge(entry.starts_with('*'), words.chars().next());
    format!("{start}{words}{}", edge(entry.ends_with('*'), words.chars().next_back()))
}

fn network() -> Result<String> {
    let mut code = String::new();
    for (list, values) in read(Path::new("src/rules/network.toml"))? {
        writeln!(code, "pub const {}: &[&str] = &{:?};", list.to_uppercase(), texts(&values).collect::<Vec<_>>())?;
    }
    Ok(code)
}

fn read(path: &Path) -> Result<Table> {
    Ok(fs::read_to_string(path)?.parse().map_err(|error| format!("{}: {error}", path.display()))?)
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}
