//! A helper process that kills a browser and deletes its temporary files.
//!
//! It reads a list of resources from standard input and releases them when that closes. That happens both when we drop
//! the handle and when we are killed, so there is one cleanup path, and it works after SIGKILL too.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The hidden subcommand that runs the helper.
pub const COMMAND: &str = "sweep-up";

#[derive(Serialize, Deserialize)]
pub enum Resource {
    Folder(PathBuf),
    /// The id of the group's leader.
    ProcessGroup(u32),
    /// The session's URL.
    WebDriverSession(String),
}

/// A handle on the helper. Dropping it runs the cleanup and waits for it.
pub struct CleanupProcess(Child);

impl CleanupProcess {
    pub fn start() -> std::io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(COMMAND).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        in_new_process_group(&mut command).spawn().map(CleanupProcess)
    }

    pub fn register(&self, resource: &Resource) -> std::io::Result<()> {
        let line = serde_json::to_string(resource)? + "\n";
        self.0.stdin.as_ref().map_or(Ok(()), |mut input| input.write_all(line.as_bytes()))
    }
}

impl Drop for CleanupProcess {
    fn drop(&mut self) {
        // `wait` closes the helper's standard input, which starts the cleanup.
        let _ = self.0.wait();
    }
}

/// The helper's `main`. Releases the resources in reverse order.
pub fn run() {
    #[cfg(unix)]
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    let lines: Vec<String> = std::io::stdin().lock().lines().map_while(Result::ok).collect();
    for resource in lines.iter().rev().filter_map(|line| serde_json::from_str(line).ok()) {
        match resource {
            Resource::Folder(folder) => remove(&folder),
            Resource::ProcessGroup(leader) => kill(leader),
            Resource::WebDriverSession(address) => super::http::end_session(&address),
        }
    }
}

/// Retries until the folder stays deleted, because a process that is being killed can still finish a write.
fn remove(folder: &Path) {
    for _ in 0..500 {
        let _ = std::fs::remove_dir_all(folder);
        std::thread::sleep(Duration::from_millis(10));
        if !folder.exists() {
            return;
        }
    }
}

/// Keeps Ctrl-C from reaching the process, and lets it be killed together with its children.
pub fn in_new_process_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    return std::os::windows::process::CommandExt::creation_flags(command, 0x200); // CREATE_NEW_PROCESS_GROUP
}

#[cfg(unix)]
fn kill(leader: u32) {
    if let Ok(group @ 2..) = i32::try_from(leader) {
        // SAFETY: takes no pointers.
        unsafe { libc::killpg(group, libc::SIGKILL) };
    }
}

#[cfg(windows)]
fn kill(leader: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).status();
}
