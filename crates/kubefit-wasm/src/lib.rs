//! The engine's boundary with JavaScript, which only `npm/src` calls. Everything crosses as plain objects.

use kubefit::{File, Options, Printer, RuleDescription};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::{Serializer, from_value};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub struct Checker(kubefit::Checker);

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(constructor)]
    pub fn new(
        options: JsValue,
        installed: JsValue,
        previous: JsValue,
        schemas: JsValue,
    ) -> Result<Self, JsError> {
        let options = Options {
            installed: files(installed)?,
            previous: files(previous)?,
            schemas: files(schemas)?,
            ..argument("options", options)?
        };
        Ok(Self(kubefit::Checker::new(options)?))
    }

    pub fn check(&self, input: JsValue) -> Result<JsValue, JsError> {
        to_js(&self.0.check_as_written(&files(input)?))
    }

    pub fn versions(&self, input: JsValue) -> Result<JsValue, JsError> {
        to_js(&self.0.versions(&files(input)?))
    }

    pub fn fix(&self, input: JsValue, how: JsValue) -> Result<JsValue, JsError> {
        to_js(&self.0.fix_with(&files(input)?, &argument("how", how)?))
    }

    pub fn hover(&self, text: &str, offset: u32) -> Result<JsValue, JsError> {
        to_js(&self.0.hover(text, offset))
    }

    pub fn why(&self, error: &str, input: JsValue) -> Result<JsValue, JsError> {
        to_js(&self.0.why(error, &files(input)?))
    }

    pub fn complete(&self, text: &str, offset: u32) -> Result<JsValue, JsError> {
        to_js(&self.0.complete(text, offset))
    }

    pub fn plan(&self, input: JsValue) -> Result<JsValue, JsError> {
        to_js(&self.0.plan(&files(input)?))
    }
}

#[wasm_bindgen]
pub fn format(
    report: JsValue,
    input: JsValue,
    format: JsValue,
    color: bool,
) -> Result<String, JsError> {
    let printer = Printer {
        input: &files(input)?,
        installed: &[],
        color,
    };
    Ok(printer.report(&argument("report", report)?, argument("format", format)?))
}

#[wasm_bindgen(js_name = mayHoldSecret)]
pub fn may_hold_secret(text: &str) -> bool {
    kubefit::may_hold_secret(text)
}

#[wasm_bindgen]
pub fn releases() -> Vec<String> {
    kubefit::releases()
}

#[wasm_bindgen]
pub fn rules(search: &str) -> Result<JsValue, JsError> {
    to_js(&RuleDescription::search(search))
}

fn files(files: JsValue) -> Result<Vec<File>, JsError> {
    Ok(from_value(files)?)
}

/// Maps become objects and `None` becomes `null`, as in the command's JSON.
fn to_js(result: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(result.serialize(&Serializer::json_compatible())?)
}

/// Reads what a caller has passed. An error names the property that cannot be used.
fn argument<T: DeserializeOwned>(name: &str, value: JsValue) -> Result<T, JsError> {
    // Read directly, an object is asked only for the known properties, so a misspelt one would pass.
    let value: serde_json::Value = from_value(value)?;
    serde_path_to_error::deserialize(value).map_err(|error| {
        let place = match error.path().iter().next() {
            Some(_) => format!("{name}.{}", error.path()),
            None => name.to_owned(),
        };
        JsError::new(&format!("{place}: {}", error.inner()))
    })
}
