//! Decides which files may be overwritten. Surefoot's own results may be; a flow or any other file needs `--force`.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::prepare_path;
use super::results::Results;
use crate::failure::Failure;

/// How much of a file is read to recognise it. It has to reach past a report's style sheet.
const HEAD_BYTES: u64 = 256 << 10;
/// A JPEG comment segment that marks a screenshot as ours.
const SIGNATURE: &[u8] = b"\xff\xfe\x00\x15surefoot screenshot";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Flow,
    Rows,
    ReportPage,
    ReportData,
    Junit,
    Screenshot,
}

impl FileKind {
    /// Whether surefoot wrote this file as this kind. A flow never counts, since people edit flows.
    pub fn is_ours(self, path: &Path) -> bool {
        let mut head = vec![];
        if !path.is_file() || std::fs::File::open(path).and_then(|f| f.take(HEAD_BYTES).read_to_end(&mut head)).is_err()
        {
            return false;
        }
        let has = |part: &[u8]| head.windows(part.len()).any(|window| window == part);
        match self {
            FileKind::Flow => false,
            // The results of rows of data, which `--resume` writes anew.
            FileKind::Rows => {
                head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head).starts_with(b"Row,Data,Result,Reason\n")
            }
            FileKind::ReportPage => has(" · Surefoot</title>".as_bytes()) && has(b">Surefoot report"),
            FileKind::ReportData => std::fs::read(path).is_ok_and(|bytes| Results::parse(&bytes).is_ok()),
            FileKind::Junit => head.starts_with(b"<?xml") && has(br#"<testsuites name="surefoot""#),
            FileKind::Screenshot => has(SIGNATURE),
        }
    }

    fn already_exists(self, path: &Path) -> Failure {
        let (what, other) = match self {
            FileKind::Flow => ("", "file name"),
            FileKind::Rows => ("", "file to --out"),
            FileKind::ReportPage | FileKind::ReportData => {
                (", and is not part of a surefoot report", "folder to --report")
            }
            FileKind::Junit => (", and is not a JUnit file of surefoot's", "file to --junit"),
            FileKind::Screenshot => (", and is not a screenshot of surefoot's", "file to --screenshot"),
        };
        let path = path.display();
        Failure::Usage(format!("{path} is there already{what}. Give another {other}, or add --force to write over it"))
    }
}

/// Checks, before any work is done, that the file can be written and that nothing would be lost.
pub fn check_writable(path: &Path, kind: FileKind, force: bool) -> Result<(), Failure> {
    if !force && has_content(path) && !kind.is_ours(path) {
        return Err(kind.already_exists(path));
    }
    prepare_path(path)
}

/// Whether overwriting the path would lose data. An empty file, such as `mktemp` makes, has none.
pub fn has_content(path: &Path) -> bool {
    !is_stream(path) && std::fs::metadata(path).is_ok_and(|file| file.len() > 0)
}

/// Whether the path is a pipe, a device or the like (`/dev/stdout`, wherever it leads). Those can be written only once.
pub fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|prefix| path.starts_with(prefix))
        || std::fs::metadata(path).is_ok_and(|file| !file.is_file())
}

/// Fails if two outputs have the same path.
pub fn check_distinct<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<(), Failure> {
    let mut seen = vec![];
    for path in paths.into_iter().filter(|path| !is_stream(path)) {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if seen.contains(&absolute) {
            return Err(Failure::Usage(format!("{} is named for two outputs. Give each its own", path.display())));
        }
        seen.push(absolute);
    }
    Ok(())
}

/// A path in the same folder that does not exist yet: `stem.yaml`, `stem-2.yaml` and so on.
pub fn unused_path_beside(path: &Path, stem: &str) -> PathBuf {
    let names = [format!("{stem}.yaml")].into_iter().chain((2..).map(|number| format!("{stem}-{number}.yaml")));
    names.map(|name| path.with_file_name(name)).find(|path| !path.exists()).unwrap_or_default()
}

/// Inserts `SIGNATURE` into a JPEG, after the JFIF segment, which must stay first.
pub fn with_signature(mut jpeg: Vec<u8>) -> Vec<u8> {
    let at = match jpeg[..] {
        [0xff, 0xd8, 0xff, 0xe0, high, low, ..] => 4 + usize::from(u16::from_be_bytes([high, low])),
        [0xff, 0xd8, ..] => 2,
        _ => return jpeg,
    };
    if at <= jpeg.len() {
        jpeg.splice(at..at, SIGNATURE.iter().copied());
    }
    jpeg
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::junit;

    #[test]
    fn without_force_only_our_own_file_of_the_same_kind_is_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let (path, results) = (folder.path().join("file"), Results::new(vec![]));
        let jpeg = b"\xff\xd8\xff\xe0\x00\x04ab\xff\xd9".to_vec();
        let files = [
            (Some(FileKind::ReportPage), surefoot::report::html(&[]).into_bytes()),
            (Some(FileKind::ReportData), results.json().into_bytes()),
            (Some(FileKind::Junit), junit::xml(&results).into_bytes()),
            (Some(FileKind::Screenshot), with_signature(jpeg.clone())),
            (None, jpeg),
            (None, b"version: 1\nsteps:\n  - reload\n".to_vec()),
            (None, "<!doctype html><title>Blog · Surefoot</title>".into()),
            (None, br#"<?xml version="1.0"?><testsuites name="jest"/>"#.to_vec()),
            (None, br#"{"version": 1}"#.to_vec()),
        ];
        for (own, contents) in files {
            std::fs::write(&path, &contents).unwrap();
            for kind in
                [FileKind::Flow, FileKind::ReportPage, FileKind::ReportData, FileKind::Junit, FileKind::Screenshot]
            {
                assert_eq!(check_writable(&path, kind, false).is_ok(), own == Some(kind), "{kind:?} over {own:?}");
                assert_eq!(check_writable(&path, kind, true), Ok(()));
            }
            assert_eq!(std::fs::read(&path).unwrap(), contents);
        }
    }

    #[test]
    fn an_empty_file_may_be_overwritten() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_eq!(check_writable(file.path(), FileKind::Flow, false), Ok(()));
    }

    #[test]
    fn two_outputs_cannot_share_a_file() {
        assert!(check_distinct(["a/x", "./a/x"].map(Path::new)).is_err());
        assert_eq!(check_distinct(["a/x", "a/y", "/dev/stdout", "/dev/stdout"].map(Path::new)), Ok(()));
    }

    #[test]
    fn the_signature_is_a_whole_segment_after_jfifs() {
        assert_eq!(usize::from(SIGNATURE[3]), SIGNATURE.len() - 2);
        assert!(with_signature(b"\xff\xd8\xff\xe0\x00\x04ab\xff\xd9".to_vec())[8..].starts_with(SIGNATURE));
    }
}
