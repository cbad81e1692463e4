//! Requests to a model's endpoint: no cookies, no redirects, and a limit on the reply.

use async_trait::async_trait;
use gloo_net::http::{Headers, Request, Response};
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, ReadableStreamDefaultReader, RequestCredentials, RequestRedirect, ResponseType};

use super::describe;
use crate::ports::{Http, HttpReply, HttpRequest, MAX_REPLY_BYTES};

#[wasm_bindgen]
extern "C" {
    /// `ModelFetch` in extension/tab/port.ts.
    pub type ModelFetch;

    #[wasm_bindgen(method, catch)]
    async fn fetch(this: &ModelFetch, request: web_sys::Request) -> Result<JsValue, JsValue>;
}

/// Each host sends the request itself, since only it can tell why no answer came.
pub struct Fetch(pub ModelFetch);

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[async_trait(?Send)]
impl Http for Fetch {
    async fn post(&self, request: &HttpRequest) -> Result<HttpReply, String> {
        let abort = AbortOnDrop(AbortController::new().map_err(describe)?);
        let request = Request::post(&request.url)
            .headers(headers(request)?)
            .credentials(RequestCredentials::Omit)
            .redirect(RequestRedirect::Manual)
            .abort_signal(Some(&abort.0.signal()))
            .body(request.body.as_str())
            .map_err(|error| error.to_string())?;
        let response: web_sys::Response = self.0.fetch(request.into()).await.map_err(describe)?.unchecked_into();
        let response = Response::from(response);
        if response.type_() == ResponseType::Opaqueredirect {
            return Err("it redirects, and a key is never sent on; give the final address as the endpoint".into());
        }
        let headers = response.headers().entries().collect();
        // The body of a proxy's refusal cannot be read, and its status says enough.
        let body =
            read_body(&response).await.or_else(|error| if response.ok() { Err(error) } else { Ok(String::new()) })?;
        Ok(HttpReply { status: response.status(), headers, body })
    }
}

fn headers(request: &HttpRequest) -> Result<Headers, String> {
    let headers = web_sys::Headers::new().map_err(describe)?;
    for (name, value) in &request.headers {
        // The browser's own message would quote the value, which may be a key.
        headers.set(name, value).map_err(|_| format!("the {name} header holds a character that cannot be sent"))?;
    }
    Ok(Headers::from_raw(headers))
}

async fn read_body(response: &Response) -> Result<String, String> {
    let Some(stream) = response.body() else { return Ok(String::new()) };
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let mut body = Vec::new();
    while body.len() <= MAX_REPLY_BYTES {
        let read = JsFuture::from(reader.read()).await.map_err(describe)?;
        let Ok(chunk) = Reflect::get(&read, &"value".into()).map_err(describe)?.dyn_into::<Uint8Array>() else { break };
        body.extend(chunk.to_vec());
    }
    Ok(String::from_utf8_lossy(&body).into_owned())
}
