//! Sessions: a browser that stays open between commands. A daemon holds it and listens on a private Unix socket.

mod calls;
mod client;
pub mod commands;
pub mod connect;
mod daemon;
mod files;
pub mod mcp;
pub mod native;
mod prove;
mod request;

pub use files::{SHARED_SESSION, running};
