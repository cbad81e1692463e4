//! Sessions: a browser that stays open between commands. A daemon holds it and listens on a private Unix socket.

mod client;
pub mod commands;
pub mod connect;
mod keeper;
pub mod mcp;
pub mod native;
mod place;
mod request;

pub use place::{SHARED, running};
