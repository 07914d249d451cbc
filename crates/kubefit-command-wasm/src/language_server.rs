//! The language server's two halves, each for an instance of its own. Everything crosses as JSON.

use kubefit_lsp::Event;
use wasm_bindgen::prelude::*;

use crate::host::JsHost;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ stampOf(path: string): number | undefined }")]
    pub type JsStamps;
    #[wasm_bindgen(method, js_name = stampOf)]
    fn stamp_of(this: &JsStamps, path: &str) -> Option<f64>;
}

/// An instance makes one half, which lasts as long as it does.
fn forever<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

#[wasm_bindgen]
pub struct Server(kubefit_lsp::Server<'static>);

#[wasm_bindgen]
impl Server {
    #[wasm_bindgen(constructor)]
    pub fn new(host: JsHost, stamps: JsStamps) -> Self {
        let stamp = forever(move |path: &str| stamps.stamp_of(path));
        Self(kubefit_lsp::Server::new(forever(host), stamp))
    }

    #[wasm_bindgen(js_name = tickMilliseconds)]
    pub fn tick_milliseconds() -> u32 {
        kubefit_lsp::TICK.as_millis() as u32
    }

    /// What is no message of the protocol is passed over.
    pub fn handle(&mut self, events: Vec<String>) -> Result<String, JsError> {
        let events = events
            .iter()
            .filter_map(|event| serde_json::from_str::<Event>(event).ok());
        Ok(serde_json::to_string(&self.0.handle(events))?)
    }
}

#[wasm_bindgen]
pub struct Reviewer(kubefit_lsp::Reviewer<'static>);

#[wasm_bindgen]
impl Reviewer {
    #[wasm_bindgen(constructor)]
    pub fn new(host: JsHost) -> Self {
        Self(kubefit_lsp::Reviewer::new(forever(host)))
    }

    pub fn run(&mut self, job: &str) -> Result<String, JsError> {
        Ok(serde_json::to_string(
            &self.0.run(&serde_json::from_str(job)?),
        )?)
    }
}
