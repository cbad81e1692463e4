//! Finds flow files, reads them and divides them into shards.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use surefoot::flow::{self, Problem};

use crate::failure::Failure;

/// The given files and the flows in the given folders, without duplicates.
pub fn find(paths: &[PathBuf]) -> Result<Vec<String>, Failure> {
    let mut files = vec![];
    for path in paths {
        let before = files.len();
        if std::fs::metadata(path).map_err(|error| Failure::unreadable(path, error))?.is_dir() {
            search(path, &mut files)?;
        } else {
            files.push(path.clone());
        }
        if files.len() == before {
            return Err(Failure::Usage(format!("there is no flow (.yaml or .yml) in {}", path.display())));
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or(file.clone())));
    Ok(files.iter().map(|file| file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")).collect())
}

/// Skips names that start with `_`, which are only for `include:`, and links to folders, which could loop.
fn search(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), Failure> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| Failure::unreadable(folder, error))?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.starts_with(['.', '_']) || name == "node_modules" {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            search(&entry.path(), files)?;
        } else if name.ends_with(".yaml") || name.ends_with(".yml") {
            files.push(entry.path());
        }
    }
    Ok(())
}

/// Reads at most one byte over the limit, which is enough for `flow::load` to reject the file.
pub fn read(path: &str) -> Result<Vec<u8>, String> {
    read_up_to(path, flow::MAX_BYTES)
}

pub fn read_data(path: &str) -> Result<Vec<u8>, String> {
    read_up_to(path, flow::data::MAX_DATA_BYTES).map_err(|error| format!("cannot read {path}: {error}"))
}

fn read_up_to(path: &str, limit: usize) -> Result<Vec<u8>, String> {
    let mut bytes = vec![];
    let read = std::fs::File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| error.to_string())
}

pub fn usage_error(problems: &[Problem]) -> Failure {
    // Remove duplicates: a problem in an included file is found once for each flow that includes it.
    let mut seen = BTreeSet::new();
    let lines: Vec<String> = problems.iter().map(Problem::to_string).filter(|line| seen.insert(line.clone())).collect();
    Failure::Usage(format!("nothing was run, because of this:\n{}", lines.join("\n")))
}

/// The `index`th of `count` parts, from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// Assigns flows round-robin, so that a folder of slow flows is spread over the shards.
    pub fn of<T>(self, all: Vec<T>) -> Vec<T> {
        all.into_iter().skip(self.index - 1).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.trim().parse(), count.trim().parse())) {
            Some((Ok(index @ 1..), Ok(count))) if index <= count => Ok(Shard { index, count }),
            _ => Err("write it as I/N with I from 1 to N, such as 2/4"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shards_together_hold_every_flow_once() {
        for (flows, count) in [(0, 2), (2, 5), (7, 3), (9, 1)] {
            let all: Vec<usize> = (0..flows).collect();
            let mut dealt: Vec<usize> = (1..=count).flat_map(|index| Shard { index, count }.of(all.clone())).collect();
            dealt.sort();
            assert_eq!(dealt, all);
        }
    }

    #[test]
    fn a_shard_counts_from_one_to_its_count() {
        assert_eq!("2/4".parse(), Ok(Shard { index: 2, count: 4 }));
        for wrong in ["0/4", "5/4", "1/0", "2", "a/b", "-1/2"] {
            assert!(wrong.parse::<Shard>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_folder_gives_its_flows_in_order_and_once() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["b.yaml", "a/z.YML", "_login.yaml", "_parts/c.yaml", ".hidden/d.yaml", "notes.txt"] {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let found = find(&[folder.path().into(), folder.path().join("a/../b.yaml")]).unwrap();
        let names: Vec<&str> = found.iter().map(|file| file.rsplit('/').next().unwrap()).collect();
        assert_eq!(names, ["z.YML", "b.yaml"]);
    }
}
