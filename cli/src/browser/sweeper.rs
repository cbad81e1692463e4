//! A second process that clears away a browser and its profile when this one lets go of them, or is killed.
//!
//! It reads what to clear from its standard input, and acts when that closes. So there is one way to clean up,
//! and it works after SIGKILL too.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The hidden subcommand.
pub const COMMAND: &str = "sweep-up";

#[derive(Serialize, Deserialize)]
pub enum Litter {
    Folder(PathBuf),
    /// A process that leads its own group.
    Processes(u32),
    /// The address of a WebDriver session.
    Session(String),
}

pub struct Sweeper(Child);

impl Sweeper {
    pub fn start() -> std::io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(COMMAND).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        apart(&mut command).spawn().map(Sweeper)
    }

    pub fn note(&self, litter: &Litter) -> std::io::Result<()> {
        let line = serde_json::to_string(litter)? + "\n";
        self.0.stdin.as_ref().map_or(Ok(()), |mut input| input.write_all(line.as_bytes()))
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.0.wait();
    }
}

/// The sweeper's own `main`.
pub fn sweep() {
    #[cfg(unix)]
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    let lines: Vec<String> = std::io::stdin().lock().lines().map_while(Result::ok).collect();
    for litter in lines.iter().rev().filter_map(|line| serde_json::from_str(line).ok()) {
        match litter {
            Litter::Folder(folder) => remove(&folder),
            Litter::Processes(leader) => kill(leader),
            Litter::Session(address) => super::webdriver::end_session(&address),
        }
    }
}

/// A process that is being killed can still finish a write, so the folder has to stay away for a moment.
fn remove(folder: &Path) {
    for _ in 0..500 {
        let _ = std::fs::remove_dir_all(folder);
        std::thread::sleep(Duration::from_millis(10));
        if !folder.exists() {
            return;
        }
    }
}

/// Gives the process a group of its own: Ctrl-C does not reach it, and its children can be ended with it.
pub fn apart(command: &mut Command) -> &mut Command {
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
