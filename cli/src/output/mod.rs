//! Terminal output and result files. Text from a page or a model is escaped before it reaches a terminal.

pub mod annotations;
pub mod faults;
mod junit;
pub mod overwrite;
pub mod partial;
pub mod progress;
mod question;
pub mod result_files;
pub mod results;
pub mod rows;

use std::io::Write;
use std::path::Path;

use surefoot::Millis;

use crate::failure::Failure;

/// Control characters could move the cursor or forge lines, and bidirectional ones could reorder text.
pub fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Replaces unsafe characters with escapes, except for line breaks and tabs.
pub fn escape(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if is_unsafe(c) && !matches!(c, '\n' | '\t') { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

pub fn one_line(text: &str) -> String {
    escape(text).replace('\n', " ")
}

/// Prints a line. Unlike `println!`, it does not panic if the reader (such as `head`) has exited.
pub fn print(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", text.strip_suffix('\n').unwrap_or(text));
}

pub fn print_note(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", escape(text));
}

pub fn print_error(text: &str) {
    print_note(&format!("error: {text}"));
}

pub fn seconds(millis: Millis) -> String {
    format!("{:.1} s", millis as f64 / 1000.0)
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn unwritable(path: &Path, error: impl std::fmt::Display) -> String {
    format!("cannot write {}: {error}", path.display())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Creates the file's folder and checks that the file can be written, so that a bad path fails before the run.
pub fn prepare_path(path: &Path) -> Result<(), Failure> {
    let probe = match std::fs::OpenOptions::new().append(true).open(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            std::fs::create_dir_all(folder_of(path)).and_then(|()| tempfile::tempfile_in(folder_of(path)))
        }
        opened => opened,
    };
    probe.map(drop).map_err(|error| Failure::Usage(unwritable(path, error)))
}

/// Replaces an existing file atomically, so that a full disk leaves it intact.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    let replace = |path: &Path| {
        let mut draft = tempfile::NamedTempFile::new_in(folder_of(path))?;
        draft.write_all(contents.as_ref())?;
        draft.as_file().set_permissions(std::fs::metadata(path)?.permissions())?;
        draft.persist(path).map(drop).map_err(std::io::Error::from)
    };
    let written = match path.canonicalize() {
        Ok(existing) if existing.is_file() => replace(&existing),
        _ => std::fs::write(path, &contents),
    };
    written.map_err(|error| Failure::CouldNotRun(unwritable(path, error)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_reordering_marks_are_spelled_out() {
        assert_eq!(escape("a\u{1b}[2J\u{9b}\rb\u{202e}é\r\n\tc"), "a\\u{1b}[2J\\u{9b}\\rb\\u{202e}é\n\tc");
    }

    #[test]
    fn preparing_a_path_rejects_a_folder_and_creates_only_the_parent() {
        let folder = tempfile::tempdir().unwrap();
        assert!(matches!(prepare_path(folder.path()), Err(Failure::Usage(_))));
        assert_eq!(prepare_path(&folder.path().join("new/junit.xml")), Ok(()));
        assert_eq!(std::fs::read_dir(folder.path().join("new")).unwrap().count(), 0);
    }
}
