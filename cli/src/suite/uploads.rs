//! Reads the files that a run may upload. Their contents are sent along, so the browser can be on another machine.

use std::collections::BTreeMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use surefoot::flow::{FileUse, Flow, FlowStep, Problem, SourceLocation, Upload};
use surefoot::language::{fill, parse_action};
use surefoot::page::UserFile;

/// The limit for one run. A browser's messages can hold 64 MB, and Base64 adds a third.
const MAX_BYTES: u64 = 32 << 20;

#[derive(Default)]
struct Uploads {
    files: Vec<UserFile>,
    bytes: u64,
}

/// The files that the flow's steps upload or mention. Paths are relative to the file that contains the step.
pub fn of_flow(flow: &Flow) -> Result<Vec<UserFile>, Vec<Problem>> {
    let (mut uploads, mut problems) = (Uploads::default(), vec![]);
    let folder = |place: &SourceLocation| Path::new(&place.file).parent().unwrap_or(Path::new("")).to_owned();
    for Upload { path, place, usage } in flow.uploads() {
        // The check itself says that a picture is missing, or makes it.
        if usage == FileUse::Picture && !resolve(&path, &folder(&place)).exists() {
            continue;
        }
        problems.extend(uploads.add(&path, &folder(&place)).err().map(|message| Problem { place, message }));
    }
    for FlowStep { action, place, .. } in &flow.steps() {
        let Some(objective) = action.as_ref().filter(|sentence| parse_action(sentence).is_err()) else { continue };
        let added = uploads.add_mentioned(&fill(objective, &|name| flow.vars.get(name).cloned()), &folder(place));
        problems.extend(added.err().map(|message| Problem { place: place.clone(), message }));
    }
    if problems.is_empty() { Ok(uploads.files) } else { Err(problems) }
}

/// The files that the objective mentions, relative to the working folder.
pub fn of_objective(objective: &str, vars: &BTreeMap<String, String>) -> Result<Vec<UserFile>, String> {
    let mut uploads = Uploads::default();
    uploads.add_mentioned(&fill(objective, &|name| vars.get(name).cloned()), Path::new(""))?;
    Ok(uploads.files)
}

/// Reads the file at `path`, relative to `folder`.
pub fn read(path: &str, folder: &Path) -> Result<UserFile, String> {
    let file = resolve(path, folder);
    let unreadable = |error| format!("cannot read {}: {error}", file.display());
    let metadata = std::fs::metadata(&file).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(format!("{} is not a file", file.display()));
    }
    if metadata.len() > MAX_BYTES {
        return Err(too_large(path));
    }
    Ok(UserFile {
        path: path.into(),
        name: file.file_name().unwrap_or_default().to_string_lossy().into(),
        media_type: mime_guess::from_path(&file).first_raw().unwrap_or("application/octet-stream").into(),
        base64: BASE64_STANDARD.encode(std::fs::read(&file).map_err(unreadable)?),
    })
}

pub fn resolve(path: &str, folder: &Path) -> std::path::PathBuf {
    match (path.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}

fn too_large(path: &str) -> String {
    format!("with {path}, the run's uploads are larger than {} MB. Use a smaller file", MAX_BYTES >> 20)
}

impl Uploads {
    fn add(&mut self, path: &str, folder: &Path) -> Result<(), String> {
        let file = read(path, folder)?;
        match self.files.iter().find(|earlier| earlier.path == path) {
            Some(earlier) if *earlier == file => return Ok(()),
            Some(_) => return Err(format!("an earlier step uploads another file as \"{path}\". Rename one of them")),
            None => self.bytes += file.base64.len() as u64 / 4 * 3,
        }
        self.files.push(file);
        if self.bytes > MAX_BYTES + 2 { Err(too_large(path)) } else { Ok(()) }
    }

    fn add_mentioned(&mut self, sentence: &str, folder: &Path) -> Result<(), String> {
        possible_paths(sentence)
            .filter(|path| resolve(path, folder).is_file())
            .try_for_each(|path| self.add(path, folder))
    }
}

/// Quoted text, and words that look like paths. A plain word never counts, even if a file has that name.
fn possible_paths(sentence: &str) -> impl Iterator<Item = &str> {
    let quotes: [&[char]; 3] = [&['"', '“', '”'], &['\'', '‘', '’'], &['`']];
    let quoted = quotes.into_iter().flat_map(|marks| sentence.split(marks).skip(1).step_by(2));
    let words = sentence
        .split_whitespace()
        .map(|word| word.trim_start_matches('(').trim_end_matches(['.', ',', ';', ':', '!', '?', ')']));
    quoted.chain(words.filter(|word| word.contains(['.', '/', '\\'])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(names: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        names.iter().for_each(|name| std::fs::write(folder.path().join(name), name).unwrap());
        folder
    }

    #[test]
    fn a_sentence_names_only_the_files_that_it_spells_out() {
        let folder = folder_with(&["my cv.pdf", "photo.png", "send", "other.txt"]);
        let mut uploads = Uploads::default();
        uploads
            .add_mentioned("send “my cv.pdf” and (photo.png), then photo.png. Not missing.txt", folder.path())
            .unwrap();
        let found: Vec<_> = uploads.files.iter().map(|file| (file.path.as_str(), file.media_type.as_str())).collect();
        assert_eq!(found, [("my cv.pdf", "application/pdf"), ("photo.png", "image/png")]);
    }

    #[test]
    fn one_name_for_two_files_is_refused() {
        let (first, second) = (folder_with(&["a.txt"]), folder_with(&[]));
        std::fs::write(second.path().join("a.txt"), "different").unwrap();
        let mut uploads = Uploads::default();
        uploads.add("a.txt", first.path()).unwrap();
        assert!(uploads.add("a.txt", second.path()).unwrap_err().contains("another file"));
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let folder = folder_with(&[]);
        std::fs::File::create(folder.path().join("big")).unwrap().set_len(MAX_BYTES + 1).unwrap();
        assert!(read("big", folder.path()).unwrap_err().contains("32 MB"));
    }
}
