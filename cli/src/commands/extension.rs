//! `surefoot extension`: writes out the extension, for the user to load into their own browser.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::browser::Browser;
use crate::browser::extension::{Extension, version_in};
use crate::failure::Failure;
use crate::output;

#[derive(Args)]
pub struct ExtensionArgs {
    /// A new or empty folder, or an earlier copy to update [default: surefoot/BROWSER in your data folder]
    folder: Option<PathBuf>,
    /// The browser that is to load it
    #[arg(long, env = "SUREFOOT_BROWSER", ignore_case = true, default_value = "chromium")]
    browser: Browser,
}

pub fn unpack(ExtensionArgs { folder, browser }: ExtensionArgs) -> Result<u8, Failure> {
    let extension = Extension::plain(browser)?;
    let folder = folder.or_else(|| Some(dirs::data_dir()?.join("surefoot").join(browser.id())));
    let folder = folder.and_then(|folder| std::path::absolute(folder).ok());
    let folder = folder.ok_or(Failure::Usage("name a folder: surefoot extension FOLDER".into()))?;
    if has_other_files(&folder) {
        return Err(Failure::Usage(format!("{} holds other files. Name a new or empty folder", folder.display())));
    }
    let unwritable = |error| Failure::CouldNotRun(format!("cannot write {}: {error}", folder.display()));
    extension.write(&folder).map_err(unwritable)?;
    output::print(&folder.display().to_string());
    output::print_note(match browser {
        Browser::Chromium => {
            "Open chrome://extensions, turn on Developer mode, choose \"Load unpacked\" and pick that folder."
        }
        Browser::Firefox => {
            "Open about:debugging, choose \"This Firefox\" and \"Load Temporary Add-on\", and pick manifest.json there."
        }
    });
    output::print_note("After updating surefoot, run this again and reload the extension.");
    Ok(0)
}

fn has_other_files(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) && version_in(folder).is_none()
}
