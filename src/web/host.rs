//! Gives the core its ports in the extension's worker. The panel and all remote controls share one `Host`.

use std::rc::Rc;

use async_trait::async_trait;
use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::tab::tab_error;
use super::{CanvasAnnotator, Fetch, JsStore, JsTab, StorePort, WebClock, to_js};
use crate::ports::{Clock, Ports, Store, TabError, TabSettings};
use crate::remote::{self, Awake, Runner};

#[wasm_bindgen]
extern "C" {
    /// `HostPort` in extension/browser/core.ts.
    pub type HostPort;

    #[wasm_bindgen(method, catch)]
    async fn hold(this: &HostPort, settings: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn store(this: &HostPort) -> StorePort;
    #[wasm_bindgen(method, js_name = stayAwake)]
    fn stay_awake(this: &HostPort) -> Function;
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Host(Rc<Runner>);

#[wasm_bindgen]
impl Host {
    #[wasm_bindgen(constructor)]
    pub fn new(port: HostPort) -> Host {
        Host(Rc::new(Runner::new(Rc::new(port))))
    }
}

impl Host {
    pub fn runner(&self) -> Rc<Runner> {
        self.0.clone()
    }
}

struct CallOnDrop(Function);

impl Drop for CallOnDrop {
    fn drop(&mut self) {
        let _ = self.0.call0(&JsValue::NULL);
    }
}

#[async_trait(?Send)]
impl remote::Host for HostPort {
    async fn ports(&self, tab: Option<&TabSettings>) -> Result<Ports, TabError> {
        let port = match tab {
            Some(settings) => Some(HostPort::hold(self, to_js(settings)).await.map_err(tab_error)?.unchecked_into()),
            None => None,
        };
        Ok(Ports {
            tab: Rc::new(JsTab(port)),
            annotator: Rc::new(CanvasAnnotator),
            http: Rc::new(Fetch(JsValue::from(self).unchecked_into())),
            clock: self.clock(),
            store: remote::Host::store(self),
        })
    }

    fn store(&self) -> Rc<dyn Store> {
        Rc::new(JsStore(HostPort::store(self)))
    }

    fn clock(&self) -> Rc<dyn Clock> {
        Rc::new(WebClock)
    }

    fn stay_awake(&self) -> Awake {
        Box::new(CallOnDrop(HostPort::stay_awake(self)))
    }
}
