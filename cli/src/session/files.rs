//! A session's socket, lock and other files. Only their owner can open the folder and the socket.

use std::fs::{DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::PathBuf;

use tokio::net::{UnixListener, UnixStream};

use crate::failure::Failure;
use crate::settings::environment;

/// The name of the session for the tab that the user shares from their own browser.
pub const SHARED_SESSION: &str = "browser";

/// A socket's path is limited to about 100 bytes.
const MAX_NAME_LENGTH: usize = 32;

#[derive(Clone)]
pub struct SessionFiles {
    pub name: String,
    folder: PathBuf,
}

/// The listening socket, with the lock on the session's name. Dropping it removes the socket.
pub struct SessionSocket {
    pub listener: UnixListener,
    socket: PathBuf,
    /// Keeps a second daemon from taking the name. The system releases it if the process is killed.
    _lock: File,
}

impl Drop for SessionSocket {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.socket);
    }
}

impl SessionFiles {
    pub fn of(name: &str) -> Result<Self, Failure> {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if !is_plain || !(1..=MAX_NAME_LENGTH).contains(&name.len()) {
            return Err(Failure::Usage(format!("a session's name has 1 to {MAX_NAME_LENGTH} letters, digits, - or _")));
        }
        Ok(SessionFiles { name: name.into(), folder: folder()? })
    }

    pub fn file(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", self.name))
    }

    pub async fn connect(&self) -> io::Result<UnixStream> {
        UnixStream::connect(self.file("sock")).await
    }

    /// Locks the name and listens. None if another daemon has it.
    pub fn listen(&self) -> io::Result<Option<SessionSocket>> {
        let lock = File::create(self.file("lock"))?;
        if lock.try_lock().is_err() {
            return Ok(None);
        }
        let socket = self.file("sock");
        for stale in [&socket, &self.file("ended")] {
            let _ = std::fs::remove_file(stale);
        }
        let listener = UnixListener::bind(&socket)?;
        std::fs::set_permissions(&socket, Permissions::from_mode(0o600))?;
        Ok(Some(SessionSocket { listener, socket, _lock: lock }))
    }

    /// Records why the session ended, for the next command to report.
    pub fn record_ending(&self, reason: &str) {
        let _ = std::fs::write(self.file("ended"), reason);
    }

    /// Explains why the session cannot be reached, and what to do.
    pub fn explain_unreachable(&self) -> String {
        let name = &self.name;
        let cause = match std::fs::read_to_string(self.file("ended")) {
            Ok(reason) => format!("the session \"{name}\" has ended: {reason}"),
            Err(_) if self.file("sock").exists() => format!("the session \"{name}\" is gone: its process was killed"),
            Err(_) => format!("there is no session \"{name}\""),
        };
        let remedy = match name.as_str() {
            SHARED_SESSION => "Ask the user to share a tab in Surefoot's panel, after `surefoot connect`",
            _ => "Start one with `open URL`",
        };
        format!("{}. {remedy}", cause.trim_end_matches('.'))
    }
}

/// The names of the sessions that accept connections.
pub fn running() -> Vec<String> {
    let files = folder().ok().and_then(|folder| std::fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let sockets = files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|ending| ending == "sock"));
    let live = sockets.filter(|path| std::os::unix::net::UnixStream::connect(path).is_ok());
    live.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect()
}

/// Avoids `XDG_RUNTIME_DIR` and `TMPDIR`, because a browser or an MCP client may start us with other values for them.
fn folder() -> Result<PathBuf, Failure> {
    // SAFETY: takes no pointers and cannot fail.
    let user = unsafe { libc::geteuid() };
    let folder = PathBuf::from(environment("SUREFOOT_SESSIONS").unwrap_or(format!("/tmp/surefoot-{user}")));
    let made = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
    let problem = match made.and_then(|()| std::fs::symlink_metadata(&folder)) {
        Ok(metadata) if metadata.is_dir() && metadata.uid() == user && metadata.mode() & 0o077 == 0 => {
            return Ok(folder);
        }
        Ok(_) => "it is not a folder that only you can open".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(Failure::CouldNotRun(format!(
        "sessions cannot be kept in {}: {problem}. Remove it, or set SUREFOOT_SESSIONS to another folder",
        folder.display()
    )))
}
