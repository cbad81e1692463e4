//! Exports the panel's view model to the worker, and implements `PanelHost` for it.

use std::rc::Rc;

use async_trait::async_trait;
use futures::future::LocalBoxFuture;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};

use super::{Host, WebClock, describe, from_js, to_js};
use crate::Millis;
use crate::llm::{ModelSettings, test_connection};
use crate::log::{Ending, Entry};
use crate::page::CssRect;
use crate::panel::{Badge, Panel, PanelHost, PanelUpdate};
use crate::ports::{Clock, Ports, Store, TabSettings};
use crate::remote::{Awake, Runner};
use crate::run::{Control, Job};
use crate::step::Options;

#[wasm_bindgen]
extern "C" {
    /// `PanelPort` in extension/panel/host.ts.
    pub type PanelPort;

    #[wasm_bindgen(method, getter, js_name = hasTrustedInput)]
    fn has_trusted_input(this: &PanelPort) -> bool;
    #[wasm_bindgen(method)]
    fn send(this: &PanelPort, viewer: u32, update: JsValue);
    #[wasm_bindgen(method)]
    fn badge(this: &PanelPort, badge: JsValue);
    #[wasm_bindgen(method, js_name = connectAgent)]
    fn connect_agent(this: &PanelPort);
    #[wasm_bindgen(method, js_name = sendToAgent)]
    fn send_to_agent(this: &PanelPort, message: JsValue);
    #[wasm_bindgen(method, js_name = disconnectAgent)]
    fn disconnect_agent(this: &PanelPort);
    #[wasm_bindgen(method)]
    fn outline(this: &PanelPort, tab: u32, rect: JsValue);
    #[wasm_bindgen(method, catch, js_name = startRecording)]
    async fn start_recording(this: &PanelPort, tab: u32) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn pick(this: &PanelPort, on: bool) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = stopRecording)]
    async fn stop_recording(this: &PanelPort) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
pub struct PanelModel(Panel);

#[wasm_bindgen]
impl PanelModel {
    #[wasm_bindgen(unchecked_return_type = "Promise<PanelModel>")]
    pub fn load(host: &Host, port: PanelPort) -> Promise {
        let worker = Rc::new(Worker { runner: host.runner(), port });
        future_to_promise(async { Ok(PanelModel(Panel::load(worker).await).into()) })
    }

    /// Takes a `PanelCommand`.
    pub fn handle(&self, viewer: u32, command: JsValue) {
        match from_js(command) {
            Ok(command) => self.0.handle(viewer, command),
            Err(_) => {
                self.0.show_error("the panel and the worker are of different versions; reload the extension".into())
            }
        }
    }

    /// Takes a `RecordedEvent` and its `EventOrigin`.
    pub fn recorded(&self, touch: JsValue, from: JsValue) {
        match from_js(touch).and_then(|touch| Ok((touch, from_js(from)?))) {
            Ok((touch, from)) => self.0.on_recorded_event(touch, from),
            Err(problem) => self.0.show_error(format!("something on the page could not be recorded: {problem}")),
        }
    }

    /// Takes an `AgentEvent`. An unreadable one ends the sharing, since the agent would otherwise wait for a reply.
    #[wasm_bindgen(js_name = onAgentEvent)]
    pub fn on_agent_event(&self, news: JsValue) {
        self.0.on_agent_event(from_js(news).unwrap_or(crate::panel::AgentEvent::Unreadable));
    }

    pub fn closed(&self, viewer: u32) {
        self.0.on_closed(viewer);
    }

    pub fn warn(&self, text: String) {
        self.0.show_error(text);
    }
}

struct Worker {
    runner: Rc<Runner>,
    port: PanelPort,
}

#[async_trait(?Send)]
impl PanelHost for Worker {
    async fn run(
        &self,
        job: Job,
        options: Options,
        tab: TabSettings,
        control: Control,
        listener: Rc<dyn Fn(Entry)>,
    ) -> Result<Ending, String> {
        self.runner.run(job, options, tab, control, listener).await
    }

    async fn interrupted(&self) -> Option<Vec<Entry>> {
        self.runner.interrupted().await
    }

    async fn test_model(&self, model: &ModelSettings) -> Result<String, String> {
        let http = self.runner.host.ports(None).await.map_err(|error| error.to_string())?.http;
        test_connection(model, &*http, &WebClock).await.map_err(|error| error.0)
    }

    async fn attach_tab(&self, tab: u32) -> Result<Ports, String> {
        if self.runner.is_busy() {
            return Err("a run is under way in this browser; let it end first".into());
        }
        let settings = TabSettings { tab: Some(tab), ..TabSettings::default() };
        self.runner.host.hold(&settings).await.map_err(|error| error.to_string())
    }

    fn outline(&self, tab: u32, rect: CssRect) {
        self.port.outline(tab, to_js(&rect));
    }

    async fn start_recording(&self, tab: u32) -> Result<(), String> {
        self.port.start_recording(tab).await.map(drop).map_err(describe)
    }

    async fn set_picking(&self, on: bool) {
        _ = self.port.pick(on).await;
    }

    async fn stop_recording(&self) {
        _ = self.port.stop_recording().await;
    }

    fn connect_agent(&self) {
        self.port.connect_agent();
    }

    fn send_to_agent(&self, message: &crate::remote::Message) {
        self.port.send_to_agent(to_js(message));
    }

    fn disconnect_agent(&self) {
        self.port.disconnect_agent();
    }

    fn has_trusted_input(&self) -> bool {
        self.port.has_trusted_input()
    }

    fn store(&self) -> Rc<dyn Store> {
        self.runner.host.store()
    }

    fn now(&self) -> Millis {
        WebClock.now()
    }

    fn stay_awake(&self) -> Awake {
        self.runner.host.stay_awake()
    }

    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        spawn_local(task);
    }

    fn send(&self, viewer: u32, update: &PanelUpdate) {
        self.port.send(viewer, to_js(update));
    }

    fn set_badge(&self, badge: &Badge) {
        self.port.badge(to_js(badge));
    }
}
