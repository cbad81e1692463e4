//! The `Store` port, over a `StorePort` object.

use async_trait::async_trait;
use wasm_bindgen::prelude::*;

use super::describe;
use crate::ports::Store;

#[wasm_bindgen]
extern "C" {
    /// `StorePort` in extension/browser/store.ts.
    pub type StorePort;

    #[wasm_bindgen(method, catch)]
    async fn get(this: &StorePort, key: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn set(this: &StorePort, key: &str, value: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn remove(this: &StorePort, key: &str) -> Result<JsValue, JsValue>;
}

pub struct JsStore(pub StorePort);

#[async_trait(?Send)]
impl Store for JsStore {
    async fn get(&self, key: &str) -> Result<Option<String>, String> {
        Ok(self.0.get(key).await.map_err(describe)?.as_string())
    }

    async fn set(&self, key: &str, value: &str) -> Result<(), String> {
        self.0.set(key, value).await.map(drop).map_err(describe)
    }

    async fn remove(&self, key: &str) -> Result<(), String> {
        self.0.remove(key).await.map(drop).map_err(describe)
    }
}
