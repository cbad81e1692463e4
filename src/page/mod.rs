//! What is known of a page: the facts that page code reports, and the views that are made of them.

mod address;
mod blocker;
mod deed;
mod element;
mod geometry;
mod hint;
mod image;
mod observation;
mod placement;
mod pulse;
mod state;
mod survey;
mod traffic;
pub mod words;

pub use address::*;
pub use blocker::*;
pub use deed::*;
pub use element::*;
pub use geometry::*;
pub use hint::*;
pub use image::*;
pub use observation::*;
pub use placement::*;
pub use pulse::*;
pub use state::*;
pub use survey::*;
pub use traffic::*;
