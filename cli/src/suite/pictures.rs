//! Writes the pictures that a run with `--update` has taken.

use std::cell::RefCell;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use surefoot::flow::{FileUse, Upload};
use surefoot::log::{Entry, Event};

use super::task::Run;
use super::uploads::resolve;
use crate::failure::Failure;
use crate::output::{prepare_path, write};

/// Names as the flow gives them, and contents in Base64.
#[derive(Default)]
pub(super) struct NewPictures(RefCell<Vec<(String, String)>>);

impl NewPictures {
    pub fn note(&self, entry: &Entry) {
        if let Event::NewPicture { file, image } = &entry.event {
            self.0.borrow_mut().push((file.clone(), image.base64.clone()));
        }
    }

    /// Only a file that the flow names is written, since a name with a variable in it may come from the page.
    pub fn write(self, run: &Run) -> Result<(), Failure> {
        for (name, base64) in self.0.into_inner() {
            let named = run.flow_for_files().map(|flow| flow.uploads()).unwrap_or_default();
            let Some(Upload { place, .. }) =
                named.iter().find(|file| file.usage == FileUse::Picture && file.path == name)
            else {
                return Err(Failure::CouldNotRun(format!(
                    "{name} was not written: a picture's name must be known before the run"
                )));
            };
            let path = resolve(&name, Path::new(&place.file).parent().unwrap_or(Path::new("")));
            prepare_path(&path)?;
            write(&path, BASE64_STANDARD.decode(base64).map_err(|error| Failure::CouldNotRun(error.to_string()))?)?;
        }
        Ok(())
    }
}
