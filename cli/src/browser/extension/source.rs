//! Finds the extension's files: in a folder, or embedded in the program.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde_json::Value;

use crate::browser::options::Browser;
use crate::channel::BrowserError;

/// Made by scripts/bundle.ts: `shared/`, and what differs in `chromium/` and `firefox/`. Empty in a debug build.
static EMBEDDED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/extensions.zip"));

pub const MANIFEST: &str = "manifest.json";
const VARIABLE: &str = "SUREFOOT_EXTENSIONS";

/// Called with each file's relative path (using `/`) and its contents.
pub type Visit<'a> = &'a mut dyn FnMut(&str, &mut dyn Read) -> io::Result<()>;

#[derive(Debug, PartialEq)]
pub enum ExtensionSource {
    Folder(PathBuf),
    Embedded(&'static [u8], Browser),
}

impl ExtensionSource {
    pub fn find(browser: Browser) -> Result<Self, BrowserError> {
        let program = std::env::current_exe().and_then(|program| program.canonicalize()).unwrap_or_default();
        let chosen = std::env::var(VARIABLE).ok().filter(|folder| !folder.is_empty());
        ExtensionSource::choose(browser, chosen.as_deref().map(Path::new), &program, EMBEDDED)
    }

    /// Prefers the `chosen` folder, then the one beside the program, then the embedded archive.
    fn choose(
        browser: Browser,
        chosen: Option<&Path>,
        program: &Path,
        embedded: &'static [u8],
    ) -> Result<Self, BrowserError> {
        if let Some(folder) = chosen.map(|home| home.join(browser.id())) {
            return version_in(&folder).map(|_| ExtensionSource::Folder(folder.clone())).ok_or(BrowserError(format!(
                "Surefoot's extension is not in {}. Unset {VARIABLE}, or set it to the folder that holds chromium/ \
                 and firefox/",
                folder.display()
            )));
        }
        // A folder of that name could also be a browser, another version's extension, or another user's files.
        let beside = program.with_file_name(browser.id());
        if have_same_owner(program, &beside) && version_in(&beside).is_some_and(|v| v == env!("CARGO_PKG_VERSION")) {
            return Ok(ExtensionSource::Folder(beside));
        }
        if embedded.is_empty() {
            return Err(BrowserError(format!(
                "this is a debug build, which holds no extension, and there is none in {}. Use a release build, run \
                 `./build.sh dev`, or set {VARIABLE} to the folder that holds chromium/ and firefox/",
                beside.display()
            )));
        }
        Ok(ExtensionSource::Embedded(embedded, browser))
    }

    /// Streams one file at a time, so that starting many browsers at once takes little memory.
    pub fn for_each_file(&self, visit: Visit) -> io::Result<()> {
        let (bytes, browser) = match self {
            ExtensionSource::Folder(folder) => return for_each_file_in(folder, "", visit),
            ExtensionSource::Embedded(bytes, browser) => (bytes, browser),
        };
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
        for index in 0..archive.len() {
            let mut file = archive.by_index(index)?;
            let path = String::from_utf8_lossy(file.name_raw()).into_owned();
            if let Some((_, name)) = path.split_once('/').filter(|(top, _)| ["shared", browser.id()].contains(top)) {
                visit(name, &mut file)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for ExtensionSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ExtensionSource::Folder(folder) => write!(f, "the extension in {}", folder.display()),
            ExtensionSource::Embedded(..) => f.write_str("the built-in extension"),
        }
    }
}

fn for_each_file_in(folder: &Path, prefix: &str, visit: Visit) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            for_each_file_in(&entry.path(), &format!("{name}/"), visit)?;
        } else {
            visit(&name, &mut fs::File::open(entry.path())?)?;
        }
    }
    Ok(())
}

/// The version of the extension in the folder. None unless it is Surefoot's.
pub fn version_in(folder: &Path) -> Option<String> {
    let manifest: Value = serde_json::from_slice(&fs::read(folder.join(MANIFEST)).ok()?).ok()?;
    manifest["version"].as_str().filter(|_| manifest["name"] == "Surefoot").map(String::from)
}

#[cfg(unix)]
fn have_same_owner(one: &Path, other: &Path) -> bool {
    let owner = |path| fs::symlink_metadata(path).ok().map(|metadata| std::os::unix::fs::MetadataExt::uid(&metadata));
    owner(one) == owner(other)
}

#[cfg(not(unix))]
fn have_same_owner(_: &Path, _: &Path) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The source chosen when a `chromium/` folder with this manifest is beside the program.
    fn beside(name: &str, version: &str, embedded: &'static [u8]) -> Result<ExtensionSource, BrowserError> {
        let home = tempfile::tempdir().unwrap();
        let (program, folder) = (home.path().join("surefoot"), home.path().join("chromium"));
        fs::write(&program, "").unwrap();
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join(MANIFEST), serde_json::json!({ "name": name, "version": version }).to_string()).unwrap();
        ExtensionSource::choose(Browser::Chromium, None, &program, embedded)
    }

    #[test]
    fn the_folder_beside_the_program_outranks_what_is_embedded() {
        assert!(matches!(beside("Surefoot", VERSION, b"zip"), Ok(ExtensionSource::Folder(_))));
    }

    #[test]
    fn another_extension_or_version_beside_the_program_is_ignored() {
        assert!(matches!(beside("Other", VERSION, b"zip"), Ok(ExtensionSource::Embedded(..))));
        assert!(matches!(beside("Surefoot", "0.0.1", b"zip"), Ok(ExtensionSource::Embedded(..))));
    }

    #[test]
    fn a_debug_build_without_an_extension_says_what_to_do() {
        assert!(beside("Other", VERSION, b"").is_err_and(|BrowserError(cause)| cause.contains("./build.sh dev")));
    }

    #[test]
    fn a_wrong_chosen_folder_is_an_error() {
        let chosen =
            ExtensionSource::choose(Browser::Firefox, Some(Path::new("nowhere")), Path::new("surefoot"), b"zip");
        assert!(chosen.is_err_and(|BrowserError(cause)| cause.contains(VARIABLE)));
    }
}
