//! The subcommands, one a file, each returning its exit status. Those for sessions are in `crate::session`.

pub mod check;
pub mod doctor;
mod execute;
pub mod extension;
mod heal;
pub mod import;
pub mod init;
pub mod merge;
pub mod objective;
pub mod prove;
mod replay_hint;
pub mod run;
mod watch;
