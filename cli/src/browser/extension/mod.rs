//! Writes out copies of the extension, for the user to install or for a browser that we launch.
//!
//! A launched browser's copy differs only in its manifest, which has the marker that extension/remote/driven.ts looks
//! for and some more permissions, such as `cookies`. Users should not have to grant those.

mod source;

use std::fs;
use std::io::{self, Cursor, Read};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use super::options::Browser;
use crate::channel::BrowserError;
use source::MANIFEST;
pub use source::{ExtensionSource, version_in};

/// Where in the extension the driver can run scripts, and so where the mailbox has to be.
#[derive(Clone, Copy)]
pub enum MailboxLocation {
    Worker,
    Page,
}

/// The path of the page that holds the mailbox for `MailboxLocation::Page`.
pub const RELAY_PAGE: &str = "/remote.html";

pub struct Extension {
    source: ExtensionSource,
    /// None in the copy that users install.
    mailbox: Option<MailboxLocation>,
}

impl Extension {
    pub fn plain(browser: Browser) -> Result<Self, BrowserError> {
        Ok(Extension { source: ExtensionSource::find(browser)?, mailbox: None })
    }

    pub fn driven(browser: Browser, mailbox: MailboxLocation) -> Result<Self, BrowserError> {
        Ok(Extension { source: ExtensionSource::find(browser)?, mailbox: Some(mailbox) })
    }

    fn for_each_file(&self, visit: source::Visit) -> io::Result<()> {
        self.source.for_each_file(&mut |name, contents| match self.mailbox {
            Some(mailbox) if name == MANIFEST => visit(name, &mut &driven_manifest(contents, mailbox)?[..]),
            _ => visit(name, contents),
        })
    }

    /// Replaces each file atomically, since a browser may have the folder loaded.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        self.for_each_file(&mut |name, contents| {
            let path = folder.join(name);
            let parent = path.parent().unwrap_or(folder);
            fs::create_dir_all(parent)?;
            let mut draft = tempfile::Builder::new().make_in(parent, |path| fs::File::create_new(path))?;
            io::copy(contents, &mut draft)?;
            draft.persist(&path).map(drop).map_err(io::Error::from)
        })
    }

    /// The extension as a zip archive, in Base64.
    pub fn to_base64_zip(&self) -> io::Result<String> {
        let mut archive = zip::ZipWriter::new(Cursor::new(vec![]));
        // A debug build would take seconds to compress it.
        let method = if cfg!(debug_assertions) { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        self.for_each_file(&mut |name, contents| {
            archive.start_file(name, SimpleFileOptions::default().compression_method(method))?;
            io::copy(contents, &mut archive).map(drop)
        })?;
        Ok(BASE64_STANDARD.encode(archive.finish()?.into_inner()))
    }
}

fn driven_manifest(manifest: &mut dyn Read, mailbox: MailboxLocation) -> io::Result<Vec<u8>> {
    let mut manifest: serde_json::Map<String, Value> = serde_json::from_str(&io::read_to_string(manifest)?)?;
    let marker = match mailbox {
        MailboxLocation::Worker => "Surefoot run",
        MailboxLocation::Page => "Surefoot via",
    };
    manifest.insert("short_name".into(), marker.into());
    if let Some(Value::Array(permissions)) = manifest.get_mut("permissions") {
        // Firefox has no debugger through which to set the colour scheme, and no content settings.
        let is_firefox = !permissions.contains(&"debugger".into());
        let own: &[&str] = if is_firefox { &["browserSettings", "webRequestBlocking"] } else { &["contentSettings"] };
        permissions.extend(
            ["browsingData", "cookies", "webRequestAuthProvider"].iter().chain(own).map(|name| Value::from(*name)),
        );
    }
    Ok(serde_json::to_vec(&manifest)?)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn unpacked(browser: Browser, mailbox: Option<MailboxLocation>) -> [String; 2] {
        let mut archive = zip::ZipWriter::new(Cursor::new(vec![]));
        let files = [
            ("chromium/manifest.json", r#"{"permissions":["debugger"]}"#),
            ("firefox/manifest.json", r#"{"permissions":[]}"#),
            ("shared/icons/16.png", "icon"),
        ];
        for (name, text) in files {
            archive.start_file(name, SimpleFileOptions::default()).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        let source = ExtensionSource::Embedded(archive.finish().unwrap().into_inner().leak(), browser);
        let folder = tempfile::tempdir().unwrap();
        Extension { source, mailbox }.write(folder.path()).unwrap();
        [MANIFEST, "icons/16.png"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap())
    }

    #[test]
    fn a_browser_gets_the_shared_files_and_its_own() {
        assert_eq!(unpacked(Browser::Chromium, None), [r#"{"permissions":["debugger"]}"#, "icon"]);
    }

    #[test]
    fn a_driven_copy_is_marked() {
        let manifest = r#"{"permissions":["browsingData","cookies","webRequestAuthProvider","browserSettings","webRequestBlocking"],"short_name":"Surefoot via"}"#;
        assert_eq!(unpacked(Browser::Firefox, Some(MailboxLocation::Page)), [manifest, "icon"]);
    }
}
