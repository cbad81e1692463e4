//! The `Tab` port, over a `TabPort` object (extension/tab/port.ts).

use std::rc::Rc;

use async_trait::async_trait;
use js_sys::{Array, Function, Promise, Reflect};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::{describe, from_js, to_js};
use crate::page::{
    ConsoleMessage, Delivery, DialogAnswer, ElementId, ElementQuery, HeldWrite, HitTest, Input, InputCommand,
    OwnAnswer, OwnRequest, PageStatus, PageText, PictureComparison, PictureRequest, QueryResult, Screenshot, TabInfo,
    WriteRules,
};
use crate::ports::{Gate, Tab, TabError};

#[wasm_bindgen]
extern "C" {
    pub type TabPort;

    #[wasm_bindgen(method, getter)]
    fn input(this: &TabPort) -> JsValue;

    #[wasm_bindgen(method, getter = mustWaitToCapture)]
    fn must_wait_to_capture(this: &TabPort) -> Option<bool>;
}

/// `None` is for jobs that need no tab. Every call then fails.
pub struct JsTab(pub Option<TabPort>);

impl JsTab {
    async fn call<T: DeserializeOwned>(&self, method: &str, arguments: &[JsValue]) -> Result<T, TabError> {
        from_js(self.invoke(method, arguments).await?)
            .map_err(|problem| TabError::Failed { reason: format!("the page's {method} could not be read: {problem}") })
    }

    async fn invoke(&self, method: &str, arguments: &[JsValue]) -> Result<JsValue, TabError> {
        let port = self.0.as_ref().ok_or_else(|| TabError::Failed { reason: "this job has no tab".into() })?;
        let function: Function = Reflect::get(port, &method.into()).and_then(JsCast::dyn_into).map_err(tab_error)?;
        let result = function.apply(port, &arguments.iter().collect::<Array>()).map_err(tab_error)?;
        JsFuture::from(result.unchecked_into::<Promise>()).await.map_err(tab_error)
    }
}

/// The error inside a thrown `TabFailure`, or else the message of whatever was thrown.
pub(super) fn tab_error(thrown: JsValue) -> TabError {
    let carried = Reflect::get(&thrown, &"tabError".into()).ok().and_then(|error| from_js(error).ok());
    carried.unwrap_or_else(|| TabError::Failed { reason: describe(thrown) })
}

#[async_trait(?Send)]
impl Tab for JsTab {
    fn input(&self) -> Input {
        self.0.as_ref().and_then(|port| from_js(port.input()).ok()).unwrap_or_default()
    }

    async fn page_status(&self) -> Result<PageStatus, TabError> {
        self.call("pageStatus", &[]).await
    }

    async fn query(&self, query: &ElementQuery) -> Result<QueryResult, TabError> {
        self.call("query", &[to_js(query)]).await
    }

    async fn text(&self) -> Result<PageText, TabError> {
        self.call("text", &[]).await
    }

    async fn hit_test(&self, element: &ElementId) -> Result<HitTest, TabError> {
        self.call("hitTest", &[to_js(element)]).await
    }

    async fn set_baseline(&self, target: Option<&ElementId>, armed: Option<&DialogAnswer>) -> Result<(), TabError> {
        self.invoke("setBaseline", &[to_js(&target), to_js(&armed)]).await.map(drop)
    }

    async fn perform(&self, command: &InputCommand) -> Result<Delivery, TabError> {
        self.call("perform", &[to_js(command)]).await
    }

    async fn capture(&self, hide: &[String]) -> Result<Screenshot, TabError> {
        self.call("capture", &[to_js(hide)]).await
    }

    async fn next_news(&self) {
        if self.invoke("nextNews", &[]).await.is_err() {
            std::future::pending().await
        }
    }

    fn must_wait_to_capture(&self) -> bool {
        self.0.as_ref().and_then(TabPort::must_wait_to_capture).unwrap_or_default()
    }

    async fn tabs(&self) -> Result<Vec<TabInfo>, TabError> {
        self.call("tabs", &[]).await
    }

    async fn release(&self) {
        // It fails only if the tab is gone, and then there is nothing to release.
        let _ = self.invoke("release", &[]).await;
    }

    async fn console(&self) -> Result<Vec<ConsoleMessage>, TabError> {
        self.call("console", &[]).await
    }

    async fn send(&self, request: &OwnRequest) -> Result<OwnAnswer, TabError> {
        self.call("send", &[to_js(request)]).await
    }

    async fn compare_picture(&self, request: &PictureRequest) -> Result<PictureComparison, TabError> {
        self.call("comparePicture", &[to_js(request)]).await
    }

    async fn run_in_background(&self) -> Result<(), TabError> {
        self.invoke("runInBackground", &[]).await.map(drop)
    }

    async fn open_second(&self) -> Result<Rc<dyn Tab>, TabError> {
        Ok(Rc::new(JsTab(Some(self.invoke("openSecond", &[]).await?.unchecked_into()))))
    }

    fn gate(&self) -> Option<Rc<dyn Gate>> {
        let port = self.0.as_ref().filter(|port| Reflect::has(port, &"nextHeld".into()).unwrap_or(false))?;
        Some(Rc::new(JsTab(Some(JsValue::from(port).unchecked_into()))))
    }
}

#[async_trait(?Send)]
impl Gate for JsTab {
    async fn set_rules(&self, rules: &WriteRules) -> Result<(), TabError> {
        self.invoke("setWriteRules", &[to_js(rules)]).await.map(drop)
    }

    async fn next(&self) -> Result<HeldWrite, TabError> {
        self.call("nextHeld", &[]).await
    }

    async fn decide(&self, id: u32, may_go: bool) -> Result<bool, TabError> {
        self.call("decideHeld", &[id.into(), may_go.into()]).await
    }

    async fn answer(&self, id: u32, answer: &crate::page::StubAnswer) -> Result<bool, TabError> {
        self.call("decideHeld", &[id.into(), to_js(answer)]).await
    }
}
