use async_trait::async_trait;
use gloo_timers::future::TimeoutFuture;

use crate::Millis;
use crate::ports::Clock;

/// A timer that is set for longer than this fires at once.
const LONGEST: Millis = i32::MAX as Millis;

pub struct WebClock;

#[async_trait(?Send)]
impl Clock for WebClock {
    fn now(&self) -> Millis {
        js_sys::Date::now() as Millis
    }

    async fn sleep(&self, length: Millis) {
        TimeoutFuture::new(length.min(LONGEST) as u32).await;
    }
}
