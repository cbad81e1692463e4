//! The `Clock` port, over the browser's clock and timers.

use std::cell::Cell;

use async_trait::async_trait;
use gloo_timers::future::TimeoutFuture;

use crate::Millis;
use crate::ports::Clock;

/// A timer that is set for longer than this fires at once.
const MAX_TIMER: Millis = i32::MAX as Millis;

pub struct WebClock;

#[async_trait(?Send)]
impl Clock for WebClock {
    /// Never goes backwards, even if the system clock is set back, so that no duration is negative.
    fn now(&self) -> Millis {
        thread_local!(static LATEST: Cell<Millis> = const { Cell::new(0) });
        LATEST.set(LATEST.get().max(js_sys::Date::now() as Millis));
        LATEST.get()
    }

    fn random(&self) -> u64 {
        (js_sys::Math::random() * 2f64.powi(53)) as u64
    }

    fn today(&self, timezone: Option<&str>) -> String {
        // Swedish dates are in ISO's order. A zone that the browser does not know has stopped the run before this.
        let options = serde_json::json!(
            timezone
                .map(|zone| [("timeZone", zone)])
                .into_iter()
                .flatten()
                .collect::<std::collections::BTreeMap<_, _>>()
        );
        js_sys::Date::new_0().to_locale_date_string("sv", &super::to_js(&options)).into()
    }

    async fn sleep(&self, length: Millis) {
        TimeoutFuture::new(length.min(MAX_TIMER) as u32).await;
    }
}
