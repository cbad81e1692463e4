//! The core's exports to JavaScript, and its ports as the browser provides them.

mod annotator;
mod boundary;
mod clock;
mod host;
mod http;
mod library;
mod panel;
mod remote;
mod store;
mod tab;

pub use annotator::CanvasAnnotator;
pub use boundary::{describe, from_js, to_js};
pub use clock::WebClock;
pub use host::Host;
pub use http::{Fetch, ModelFetch};
pub use store::{JsStore, StorePort};
pub use tab::{JsTab, TabPort};
