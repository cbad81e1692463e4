//! A local browser's process, with its profile and its temporary folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use super::find;
use super::options::Launch;
use super::sweeper::{Litter, Sweeper, apart};
use crate::channel::{Lost, pause};

/// Chromium puts a socket in the temporary folder, and a socket's path must be short.
const LONGEST_TEMPORARY_PATH: usize = 50;

pub struct Process {
    /// Declared first so that it is dropped first: the browser must be killed before `child` is waited for.
    sweeper: Sweeper,
    child: Mutex<Option<Reaped>>,
    /// Holds the profile's lock until the browser is gone.
    _lock: Option<File>,
    program: PathBuf,
    scratch: PathBuf,
    pub profile: PathBuf,
    pub keeps_profile: bool,
}

struct Reaped(Child);

impl Drop for Reaped {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn unprepared(error: std::io::Error) -> Lost {
    Lost(format!("cannot prepare the browser's profile: {error}. Check that its folder can be written and has room"))
}

impl Process {
    pub fn prepare(launch: &Launch) -> Result<Self, Lost> {
        let program = find::program(launch.browser, launch.program.as_deref())?;
        let sweeper = Sweeper::start().map_err(unprepared)?;
        let scratch = private_folder().map_err(unprepared)?;
        sweeper.note(&Litter::Folder(scratch.clone())).map_err(unprepared)?;
        let profile = std::path::absolute(launch.profile.clone().unwrap_or(scratch.join("profile")));
        let profile = profile.map_err(unprepared)?;
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(profile.join("downloads")).map_err(unprepared)?;
        let _lock = launch.profile.as_deref().map(lock).transpose()?;
        let keeps_profile = launch.profile.is_some();
        Ok(Process { sweeper, child: Mutex::new(None), _lock, program, scratch, profile, keeps_profile })
    }

    pub fn downloads(&self) -> PathBuf {
        self.profile.join("downloads")
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        if self.scratch.as_os_str().len() <= LONGEST_TEMPORARY_PATH {
            command.env("TMPDIR", &self.scratch);
        }
        command.env("BREAKPAD_DUMP_LOCATION", &self.scratch);
        command
    }

    pub fn start(&mut self, mut command: Command) -> Result<(), Lost> {
        let log = File::create(self.scratch.join("log")).map_err(unprepared)?;
        // Every process of the browser inherits the log, so this lock is held until the last one exits.
        #[cfg(unix)]
        let _ = log.lock();
        let child = apart(&mut command).stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn();
        let child = child.map_err(|error| Lost(format!("cannot start {}: {error}", self.program.display())))?;
        let processes = Litter::Processes(child.id());
        self.child = Mutex::new(Some(Reaped(child)));
        self.sweeper.note(&processes).map_err(unprepared)
    }

    pub fn has_ended(&self) -> bool {
        let running = |child: &mut Reaped| matches!(child.0.try_wait(), Ok(None));
        !self.child.lock().is_ok_and(|mut child| child.as_mut().is_some_and(running))
    }

    /// Waits for a browser that was told to close, so that it can finish writing its profile.
    pub async fn ended(&self) {
        let ended = async {
            // Cookies are written by a helper process that can outlive the main one.
            let is_held = |log: File| matches!(log.try_lock(), Err(fs::TryLockError::WouldBlock));
            while !self.has_ended() || File::open(self.scratch.join("log")).is_ok_and(is_held) {
                pause().await;
            }
        };
        let _ = tokio::time::timeout(Duration::from_secs(30), ended).await;
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.scratch.join("log")).unwrap_or_default()).into_owned()
    }

    /// Adds the end of the browser's log to the error. That is where a missing library or display is named.
    pub fn did_not_start(&self, Lost(cause): Lost) -> Lost {
        let log = self.log();
        let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        let last: String = lines[lines.len().saturating_sub(5)..].iter().flat_map(|line| ["\n  ", line]).collect();
        Lost(format!("{} did not start: {cause}. Choose another with --browser-path{last}", self.program.display()))
    }
}

fn private_folder() -> std::io::Result<PathBuf> {
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(folder.prefix("surefoot-").tempdir()?.keep())
}

/// Locks the profile. A second browser on the same profile would just open a window in the first.
fn lock(profile: &Path) -> Result<File, Lost> {
    let file = File::create(profile.join("surefoot.lock")).map_err(unprepared)?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(Lost(format!(
            "the profile {} is in use by another run. Wait for that one, or give another --profile",
            profile.display()
        ))),
        _ => Ok(file),
    }
}
