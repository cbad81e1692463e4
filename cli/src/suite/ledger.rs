//! Keeps a flow's ledger of rows on disk, in `.surefoot/` beside the flow. Each line is written before its row starts or
//! after it has ended, and only a hash stands for the row's values.

use std::cell::RefCell;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use surefoot::flow::Flow;
use surefoot::flow::data::Row;
use surefoot::log::ledger::{Ledger, RowEntry};

const HEADER: &str = r#"{"version":1}"#;

/// It is locked for as long as it is open.
pub struct LedgerFile {
    file: File,
    pub path: PathBuf,
    pub rows: RefCell<Ledger>,
}

impl LedgerFile {
    /// Each site has its own, since rows that were entered on a test site have not been entered on the real one.
    pub fn path_for(flow: &Flow) -> PathBuf {
        let start = flow.url.as_ref().map(|url| surefoot::language::fill(url, &|name| flow.vars.get(name).cloned()));
        let url = start.and_then(|start| url::Url::parse(&start).ok());
        let site = url.as_ref().map_or("", |url| &url[url::Position::BeforeHost..url::Position::AfterPort]);
        let site = site.replace(|character: char| !character.is_alphanumeric() && character != '.', "-");
        let file = Path::new(&flow.file);
        file.with_file_name(".surefoot")
            .join(format!("{}@{site}.jsonl", file.file_name().unwrap_or_default().display()))
    }

    /// Fails with `WouldBlock` if another process has it open, and with `InvalidData` if it cannot be understood.
    pub fn open(path: PathBuf) -> io::Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
        }
        let mut file = File::options().read(true).append(true).create(true).open(&path)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::ErrorKind::WouldBlock.into(),
            TryLockError::Error(error) => error,
        })?;
        let mut bytes = vec![];
        file.read_to_end(&mut bytes)?;
        // A line without its end was cut off by a crash, before anything relied on it.
        bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1));
        file.set_len(bytes.len() as u64)?;
        let (text, mut rows) = (String::from_utf8_lossy(&bytes), Ledger::default());
        let mut lines = text.lines();
        match lines.next() {
            None => writeln!(file, "{HEADER}")?,
            Some(HEADER) => {}
            Some(_) => {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "it is from a newer surefoot, or damaged"));
            }
        }
        for line in lines {
            rows.note(serde_json::from_str(line).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?);
        }
        Ok(LedgerFile { file, path, rows: RefCell::new(rows) })
    }

    /// Whether a run of all rows has begun and not come to its end. Rows without an entry may otherwise just be new.
    pub fn is_unfinished(&self) -> bool {
        self.path.with_extension("unfinished").exists()
    }

    pub fn set_unfinished(&self, is_unfinished: bool) -> io::Result<()> {
        let mark = self.path.with_extension("unfinished");
        if is_unfinished { fs::write(mark, "") } else { fs::remove_file(mark) }
    }

    /// Returns once the entry is on the disk.
    pub fn note(&self, entry: RowEntry) -> io::Result<()> {
        (&self.file).write_all(format!("{}\n", serde_json::to_string(&entry)?).as_bytes())?;
        self.rows.borrow_mut().note(entry);
        self.file.sync_data()
    }

    /// Makes these rows count as not run. Those of other files are kept.
    pub fn forget(&self, rows: &[&Row]) -> io::Result<()> {
        let mut ledger = self.rows.borrow_mut();
        rows.iter().for_each(|row| ledger.forget(row));
        let mut text = format!("{HEADER}\n");
        for entry in ledger.entries() {
            text += &(serde_json::to_string(entry)? + "\n");
        }
        self.file.set_len(0)?;
        (&self.file).write_all(text.as_bytes())?;
        self.file.sync_data()
    }
}

#[cfg(test)]
mod tests {
    use surefoot::log::ledger::RowState::{Passed, Unknown};
    use surefoot::log::{Ending, RunStatus};

    use super::*;

    #[test]
    fn wherever_a_crash_cuts_the_file_a_row_that_began_is_not_due() {
        let rows = surefoot::flow::data::rows("a.csv", b"a\n1\n2\n", &["a".into()], &[]).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ledger");
        let ledger = LedgerFile::open(path.clone()).unwrap();
        assert_eq!(LedgerFile::open(path.clone()).err().unwrap().kind(), io::ErrorKind::WouldBlock);
        ledger.note(RowEntry::begun(&rows[0])).unwrap();
        let begun = fs::read(&path).unwrap().len();
        ledger.note(RowEntry::ended(&rows[0], &Ending::new(RunStatus::Passed, ""))).unwrap();
        drop(ledger);
        let whole = fs::read(&path).unwrap();
        for length in begun..=whole.len() {
            let path = folder.path().join(length.to_string());
            fs::write(&path, &whole[..length]).unwrap();
            let ledger = LedgerFile::open(path).unwrap().rows.take();
            assert_eq!(ledger.state(&rows[0]), Some(if length == whole.len() { Passed } else { Unknown }));
            assert!(!ledger.is_due(&rows[0]) && ledger.is_due(&rows[1]));
        }
    }
}
