//! A local browser's process, with its profile and its temporary folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use super::cleanup::{CleanupProcess, Resource, in_new_process_group};
use super::find;
use super::options::LaunchOptions;
use crate::channel::{BrowserError, poll_delay};

/// Chromium puts a socket in the temporary folder, and a socket's path must be short.
const MAX_TEMP_PATH_BYTES: usize = 50;

pub struct BrowserProcess {
    /// Declared first so that it is dropped first: the browser must be killed before `child` is waited for.
    cleanup: CleanupProcess,
    child: Mutex<Option<KillOnDrop>>,
    /// Holds the profile's lock until the browser is gone.
    _lock: Option<File>,
    program: PathBuf,
    is_snap: bool,
    temp_dir: PathBuf,
    pub profile: PathBuf,
    pub keeps_profile: bool,
}

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn profile_error(error: std::io::Error) -> BrowserError {
    BrowserError(format!(
        "cannot prepare the browser's profile: {error}. Check that its folder can be written and has room"
    ))
}

impl BrowserProcess {
    pub fn prepare(launch: &LaunchOptions, program: &Path) -> Result<Self, BrowserError> {
        let (snap_folder, program) = (find::snap_folder(program), program.to_owned());
        let is_snap = snap_folder.is_some();
        let cleanup = CleanupProcess::start().map_err(profile_error)?;
        let temp_dir = private_folder(&snap_folder.unwrap_or_else(std::env::temp_dir)).map_err(profile_error)?;
        cleanup.register(&Resource::Folder(temp_dir.clone())).map_err(profile_error)?;
        let profile = std::path::absolute(launch.profile.clone().unwrap_or(temp_dir.join("profile")));
        let profile = profile.map_err(profile_error)?;
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(profile.join("downloads")).map_err(profile_error)?;
        let _lock = launch.profile.as_deref().map(lock).transpose()?;
        let keeps_profile = launch.profile.is_some();
        Ok(BrowserProcess {
            cleanup,
            child: Mutex::new(None),
            _lock,
            program,
            is_snap,
            temp_dir,
            profile,
            keeps_profile,
        })
    }

    pub fn downloads(&self) -> PathBuf {
        self.profile.join("downloads")
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        if self.temp_dir.as_os_str().len() <= MAX_TEMP_PATH_BYTES {
            command.env("TMPDIR", &self.temp_dir);
        }
        command.env("BREAKPAD_DUMP_LOCATION", &self.temp_dir);
        command
    }

    pub fn start(&mut self, mut command: Command) -> Result<(), BrowserError> {
        let log = File::create(self.temp_dir.join("log")).map_err(profile_error)?;
        // Every process of the browser inherits the log, so this lock is held until the last one exits.
        #[cfg(unix)]
        let _ = log.lock();
        let child = in_new_process_group(&mut command).stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn();
        let child = child.map_err(|error| BrowserError(format!("cannot start {}: {error}", self.program.display())))?;
        let processes = Resource::ProcessGroup(child.id());
        self.child = Mutex::new(Some(KillOnDrop(child)));
        self.cleanup.register(&processes).map_err(profile_error)
    }

    pub fn has_exited(&self) -> bool {
        let running = |child: &mut KillOnDrop| matches!(child.0.try_wait(), Ok(None));
        !self.child.lock().is_ok_and(|mut child| child.as_mut().is_some_and(running))
    }

    /// Waits for a browser that was told to close, so that it can finish writing its profile.
    pub async fn wait_for_exit(&self) {
        let ended = async {
            // Cookies are written by a helper process that can outlive the main one.
            let is_held = |log: File| matches!(log.try_lock(), Err(fs::TryLockError::WouldBlock));
            while !self.has_exited() || File::open(self.temp_dir.join("log")).is_ok_and(is_held) {
                poll_delay().await;
            }
        };
        let _ = tokio::time::timeout(Duration::from_secs(30), ended).await;
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.temp_dir.join("log")).unwrap_or_default()).into_owned()
    }

    /// Adds the end of the browser's log to the error. That is where a missing library or display is named.
    pub fn start_error(&self, BrowserError(cause): BrowserError) -> BrowserError {
        let log = self.log();
        let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        let last: String = lines[lines.len().saturating_sub(5)..].iter().flat_map(|line| ["\n  ", line]).collect();
        let remedy = if log.contains("No usable sandbox") || log.contains("SUID sandbox helper") {
            "It has no usable sandbox, as on Ubuntu with a browser that was only unpacked. Install Google Chrome's \
             package, or for sites that you trust add --browser-arg=--no-sandbox"
        } else if self.is_snap && self.keeps_profile {
            "It is a snap, which sees only the folders of your home that are not hidden. Put --profile there"
        } else if log.contains("Missing X server") || log.contains("cannot open display") || log.contains("no DISPLAY")
        {
            "There is no display. Leave out --headed"
        } else {
            "Choose another with --browser-path"
        };
        BrowserError(format!("{} did not start: {cause}. {remedy}{last}", self.program.display()))
    }
}

fn private_folder(parent: &Path) -> std::io::Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(folder.prefix("surefoot-").tempdir_in(parent)?.keep())
}

/// Locks the profile. A second browser on the same profile would just open a window in the first.
fn lock(profile: &Path) -> Result<File, BrowserError> {
    let file = File::create(profile.join("surefoot.lock")).map_err(profile_error)?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(BrowserError(format!(
            "the profile {} is in use by another run. Wait for that one, or give another --profile",
            profile.display()
        ))),
        _ => Ok(file),
    }
}
