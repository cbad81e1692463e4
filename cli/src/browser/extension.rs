//! The copy of the extension that goes into a browser of ours.
//!
//! Only its manifest differs from the one that users install. It carries the mark that extension/remote/driven.ts
//! looks for, and may clear browsing data, which no user should have to grant.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use zip::write::SimpleFileOptions;

use super::Browser;
use crate::channel::Lost;

/// Where the driver finds the mailbox.
#[derive(Clone, Copy)]
pub enum Reach {
    Worker,
    Page,
}

/// The page, by the end of its address.
pub const RELAY_PAGE: &str = "/remote.html";

/// Names, with `/` between folders, and contents.
pub struct Extension(Vec<(String, Vec<u8>)>);

impl Extension {
    pub fn load(browser: Browser, reach: Reach) -> Result<Self, Lost> {
        let folder = home().join(browser.id());
        let mut extension = Extension(vec![]);
        extension.read(&folder, "").and_then(|()| extension.mark(reach)).map_err(|error| {
            Lost(format!(
                "cannot read the extension in {}: {error}. Run ./build.sh, or set SUREFOOT_EXTENSIONS to the folder \
                 that holds chromium/ and firefox/",
                folder.display()
            ))
        })?;
        Ok(extension)
    }

    fn read(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.path().is_dir() {
                self.read(&entry.path(), &format!("{name}/"))?;
            } else {
                self.0.push((name, std::fs::read(entry.path())?));
            }
        }
        Ok(())
    }

    fn mark(&mut self, reach: Reach) -> io::Result<()> {
        let file = self.0.iter_mut().find(|(name, _)| name == "manifest.json");
        let (_, bytes) = file.ok_or(io::Error::other("it has no manifest.json"))?;
        let mut manifest: serde_json::Map<String, Value> = serde_json::from_slice(bytes)?;
        let mark = match reach {
            Reach::Worker => "Surefoot run",
            Reach::Page => "Surefoot via",
        };
        manifest.insert("short_name".into(), mark.into());
        if let Some(Value::Array(permissions)) = manifest.get_mut("permissions") {
            permissions.push("browsingData".into());
        }
        *bytes = serde_json::to_vec(&manifest)?;
        Ok(())
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        for (name, bytes) in &self.0 {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            std::fs::write(path, bytes)?;
        }
        Ok(())
    }

    /// A zip archive, in Base64.
    pub fn packed(&self) -> io::Result<String> {
        let mut archive = zip::ZipWriter::new(Cursor::new(vec![]));
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        for (name, bytes) in &self.0 {
            archive.start_file(name, stored)?;
            archive.write_all(bytes)?;
        }
        Ok(BASE64_STANDARD.encode(archive.finish()?.into_inner()))
    }
}

fn home() -> PathBuf {
    let beside_program = || Some(std::env::current_exe().ok()?.canonicalize().ok()?.parent()?.to_owned());
    std::env::var_os("SUREFOOT_EXTENSIONS").map(PathBuf::from).or_else(beside_program).unwrap_or_default()
}
