//! The boundary with JavaScript, which only `npm/src` calls.
//!
//! Options and results cross as JSON: the command needs that serializer anyway, and `JSON.parse` builds objects faster
//! than calls from here could. Manifests cross as plain strings.

mod command;

use kubefit::{File, Options, Printer, RuleDescription};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ name: string; text: string }")]
    pub type JsFile;
    #[wasm_bindgen(method, getter)]
    fn name(this: &JsFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn text(this: &JsFile) -> String;
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub struct Checker(kubefit::Checker);

#[wasm_bindgen]
impl Checker {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, installed: Vec<JsFile>) -> Result<Self, JsError> {
        let options = Options {
            installed: files(installed),
            ..parse("options", options)?
        };
        Ok(Self(kubefit::Checker::new(options)?))
    }

    pub fn check(&self, input: Vec<JsFile>) -> Result<String, JsError> {
        json(&self.0.check(&files(input)))
    }

    pub fn versions(&self, input: Vec<JsFile>) -> Result<String, JsError> {
        json(&self.0.versions(&files(input)))
    }

    pub fn fix(&self, input: Vec<JsFile>, allow_unsafe: bool) -> Result<String, JsError> {
        json(&self.0.fix(&files(input), allow_unsafe))
    }

    pub fn hover(&self, text: &str, offset: u32) -> Result<String, JsError> {
        json(&self.0.hover(text, offset))
    }

    pub fn plan(&self, input: Vec<JsFile>) -> Result<String, JsError> {
        json(&self.0.plan(&files(input)))
    }
}

#[wasm_bindgen]
pub fn format(
    report: &str,
    input: Vec<JsFile>,
    format: &str,
    color: bool,
) -> Result<String, JsError> {
    let printer = Printer {
        input: &files(input),
        installed: &[],
        color,
    };
    Ok(printer.report(&parse("report", report)?, parse("format", format)?))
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
pub fn rules() -> Result<String, JsError> {
    json(&RuleDescription::all())
}

fn files(files: Vec<JsFile>) -> Vec<File> {
    files
        .iter()
        .map(|file| File::new(file.name(), file.text()))
        .collect()
}

/// Indented as the command prints it, so that the module holds one serializer for each type rather than two.
fn json(result: &impl Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string_pretty(result)?)
}

/// Takes JSON that is indented by one space, so that an error's line tells which property it is in.
fn parse<T: DeserializeOwned>(argument: &str, json: &str) -> Result<T, JsError> {
    serde_json::from_str(json).map_err(|error| {
        let property = json
            .lines()
            .take(error.line())
            .filter_map(|line| line.strip_prefix(" \"")?.split('"').next())
            .last();
        let path = property
            .filter(|_| error.line() < json.lines().count())
            .map(|name| format!(".{name}"));
        // The caller never saw the JSON, so a position in it would only mislead.
        let message = error.to_string();
        let cause = message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause);
        JsError::new(&format!("{argument}{}: {cause}", path.unwrap_or_default()))
    })
}
