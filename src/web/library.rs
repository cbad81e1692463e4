//! The in-page library's core, as www/library sees it.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use futures::future::{Either, select};
use futures::lock::Mutex;
use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use super::{
    CanvasAnnotator, Fetch, JsStore, JsTab, ModelFetch, StorePort, TabPort, WebClock, describe, from_js, to_js,
};
use crate::api::{Library, ProgressListener};
use crate::ports::Ports;
use crate::step::Callback;
use crate::verify::{Baseline, Departure};

#[wasm_bindgen]
pub struct InPage {
    library: Rc<Mutex<Library>>,
    latest_action: Rc<RefCell<Option<Baseline>>>,
}

#[wasm_bindgen]
impl InPage {
    /// Takes `Options`.
    #[wasm_bindgen(constructor)]
    pub fn new(tab: TabPort, store: StorePort, fetch: ModelFetch, options: JsValue) -> Result<InPage, JsError> {
        let ports = Ports {
            tab: Rc::new(JsTab(Some(tab))),
            annotator: Rc::new(CanvasAnnotator),
            http: Rc::new(Fetch(fetch)),
            clock: Rc::new(WebClock),
            store: Rc::new(JsStore(store)),
        };
        let library = from_js(options).and_then(|options| Library::new(ports, options));
        let library = library.map_err(|problem| JsError::new(&problem))?;
        Ok(InPage { latest_action: library.latest_action(), library: Rc::new(Mutex::new(library)) })
    }

    /// Takes the page's last `PageStatus`, and gives a `Departure` if an action has been sent.
    pub fn departure(&self, last: JsValue, caused: bool) -> Result<JsValue, JsError> {
        let last = from_js(last).map_err(|problem| JsError::new(&problem))?;
        Ok(to_js(&self.latest_action.borrow().as_ref().map(|baseline| Departure::new(baseline, &last, caused))))
    }

    /// Takes a `LibraryCall`. It ends at once, with the same reason, if `aborted` rejects.
    pub fn call(
        &self,
        call: JsValue,
        timeout: Option<f64>,
        callbacks: Array,
        follow: Function,
        aborted: Promise,
    ) -> Promise {
        let library = self.library.clone();
        let listener: ProgressListener =
            Rc::new(move |progress, bookmark| drop(follow.call2(&JsValue::NULL, &to_js(&progress), &to_js(bookmark))));
        let callbacks = callbacks.iter().map(|callback| callback.dyn_into().ok().map(wrap)).collect();
        future_to_promise(async move {
            let work = async {
                let call = from_js(call).map_err(|problem| format!("an argument is of the wrong type: {problem}"))?;
                library.lock().await.call(call, timeout.map(|millis| millis as u64), callbacks, listener).await
            };
            match select(JsFuture::from(aborted), pin!(work)).await {
                Either::Left((reason, _)) => reason,
                Either::Right((result, _)) => {
                    result.map(|value| to_js(&value)).map_err(|error| JsError::new(&error).into())
                }
            }
        })
    }
}

fn wrap(function: Function) -> Callback {
    Rc::new(move || {
        let returned = function.call0(&JsValue::NULL);
        Box::pin(async move {
            JsFuture::from(Promise::resolve(&returned.map_err(describe)?)).await.map(drop).map_err(describe)
        })
    })
}
