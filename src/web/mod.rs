//! The core's exports to JavaScript, and its ports as the browser provides them.

mod boundary;
mod clock;
mod easel {
    pub struct CanvasEasel;

    #[async_trait::async_trait(?Send)]
    impl crate::ports::Easel for CanvasEasel {
        async fn draw(
            &self,
            _: &crate::page::Screenshot,
            _: &crate::page::Drawing,
        ) -> Result<crate::page::Image, String> {
            todo!("seeing")
        }
    }
}
mod host;
mod http;
mod remote;
mod store;
mod tab;

pub use boundary::{describe, from_js, to_js};
pub use clock::WebClock;
pub use easel::CanvasEasel;
pub use host::Host;
pub use http::Fetch;
pub use store::{JsStore, StorePort};
pub use tab::{JsTab, TabPort};
