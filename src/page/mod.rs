//! The facts that page code reports about a page, and the observation that is built from them.

mod address;
mod blocker;
mod console;
mod element;
mod emulation;
mod geometry;
mod hint;
mod image;
mod input;
mod list;
mod observation;
mod placement;
mod query;
mod state;
mod status;
mod traffic;
mod widget;
pub mod words;

pub use address::*;
pub use blocker::*;
pub use console::*;
pub use element::*;
pub use emulation::*;
pub use geometry::*;
pub use hint::*;
pub use image::*;
pub use input::*;
pub use list::*;
pub use observation::*;
pub use placement::*;
pub use query::*;
pub use state::*;
pub use status::*;
pub use traffic::*;
pub use widget::*;
