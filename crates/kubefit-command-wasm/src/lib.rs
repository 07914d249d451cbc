//! The command and its workspace, on the files and streams that `npm/src/command/host.ts` lends them.
//!
//! It is a module of its own, so that the API and the page need not download it.

mod host;

use kubefit_workspace::{Failure, FileSettings};
use serde::Serialize;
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

#[wasm_bindgen(js_name = fileSettings)]
pub fn file_settings(path: &str, host: &JsHost) -> Result<JsValue, JsError> {
    let settings =
        FileSettings::find(host, path).map_err(|Failure(message)| JsError::new(&message))?;
    Ok(settings.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

#[wasm_bindgen(js_name = fixContext)]
pub fn fix_context(files: JsValue, host: &JsHost) -> Result<JsValue, JsError> {
    let files: Vec<_> = serde_wasm_bindgen::from_value(files)?;
    let context = kubefit_workspace::fix_context(host, &files);
    Ok(context.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}
