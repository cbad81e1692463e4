//! Converts values and errors between Rust and JavaScript.
//!
//! All values pass through `serde_json::Value`, so each type has one serializer and one deserializer in the Wasm.

use js_sys::{Function, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

/// Plain objects and arrays, as `JSON.parse` would give them.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> JsValue {
    json_to_js(&serde_json::to_value(value).unwrap_or_default())
}

/// A lone surrogate in a string becomes U+FFFD.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_json::from_value(js_to_json(value)?).map_err(|error| error.to_string())
}

fn json_to_js(value: &Value) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or(JsValue::NULL)
}

fn js_to_json(value: JsValue) -> Result<Value, String> {
    serde_wasm_bindgen::from_value(value).map_err(|error| error.to_string())
}

/// The message of whatever was thrown.
pub fn describe(thrown: JsValue) -> String {
    let message = || Reflect::get(&thrown, &"message".into()).ok()?.as_string();
    thrown.as_string().or_else(message).unwrap_or_else(|| "the browser gave no reason".into())
}

/// Passes each panic's message to `report`. A panic aborts its call, so the user would otherwise see nothing.
#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics(#[wasm_bindgen(unchecked_param_type = "(message: string) => void")] report: Function) {
    thread_local!(static REPORT: std::cell::RefCell<Option<Function>> = const { std::cell::RefCell::new(None) });
    REPORT.set(Some(report));
    std::panic::set_hook(Box::new(|panic| {
        if let Some(report) = REPORT.with_borrow(Clone::clone) {
            let _ = report.call1(&JsValue::NULL, &panic.to_string().into());
        }
    }));
}
