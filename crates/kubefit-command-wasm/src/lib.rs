//! The command and the language server, on the files and streams that `npm/src/command/host.ts` lends them.
//!
//! It is a module of its own, so that the API and the page need not download it.

mod host;
mod language_server;

use wasm_bindgen::prelude::*;

use crate::host::JsHost;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub fn command(words: Vec<String>, host: &JsHost) -> u8 {
    kubefit_command::run(&words, host)
}
