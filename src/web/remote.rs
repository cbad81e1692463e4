use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::{Host, from_js, to_js};
use crate::remote;

/// The core for one remote control.
#[wasm_bindgen]
pub struct Engine(remote::Engine);

#[wasm_bindgen]
impl Engine {
    /// `send` is given each `Message`.
    #[wasm_bindgen(constructor)]
    pub fn new(host: &Host, send: Function) -> Engine {
        // A remote control that has gone away is no reason to abandon a step half done.
        let send = move |message| drop(send.call1(&JsValue::NULL, &to_js(&message)));
        Engine(remote::Engine::new(host.runner(), Rc::new(send)))
    }

    /// Takes a `Command`.
    pub fn handle(&self, command: JsValue) {
        let (engine, command) = (self.0.clone(), from_js(command));
        wasm_bindgen_futures::spawn_local(async move {
            match command {
                Ok(command) => engine.handle(command).await,
                Err(problem) => engine.refuse(format!(
                    "the command could not be read ({problem}); is the extension of the same version as the program?"
                )),
            }
        });
    }
}
