//! The command, on the files and streams that `npm/src/cli.ts` lends it.

use std::io;

use kubefit_command::{Entry, Host, Stream};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "
export interface Host {
  readFolder(path: string): { name: string; isDirectory(): boolean }[];
  readFile(path: string): string;
  readInput(): string;
  writeFile(path: string, text: string): void;
  write(descriptor: number, text: string): void;
  isTerminal(descriptor: number): boolean;
  variable(name: string): string | undefined;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Host")]
    pub type JsHost;
    #[wasm_bindgen(method, catch, js_name = readFolder)]
    fn js_read_folder(this: &JsHost, path: &str) -> Result<Vec<Dirent>, SystemError>;
    #[wasm_bindgen(method, catch, js_name = readFile)]
    fn js_read_file(this: &JsHost, path: &str) -> Result<String, SystemError>;
    #[wasm_bindgen(method, catch, js_name = readInput)]
    fn js_read_input(this: &JsHost) -> Result<String, SystemError>;
    #[wasm_bindgen(method, catch, js_name = writeFile)]
    fn js_write_file(this: &JsHost, path: &str, text: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = write)]
    fn js_write(this: &JsHost, descriptor: u8, text: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, js_name = isTerminal)]
    fn js_is_terminal(this: &JsHost, descriptor: u8) -> bool;
    #[wasm_bindgen(method, js_name = variable)]
    fn js_variable(this: &JsHost, name: &str) -> Option<String>;

    type Dirent;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Dirent) -> String;
    #[wasm_bindgen(method, js_name = isDirectory)]
    fn is_directory(this: &Dirent) -> bool;

    type SystemError;
    #[wasm_bindgen(method, getter)]
    fn code(this: &SystemError) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn message(this: &SystemError) -> String;
}

#[wasm_bindgen]
pub fn command(words: Vec<String>, host: &JsHost) -> u8 {
    kubefit_command::run(&words, host)
}

impl From<SystemError> for io::Error {
    fn from(error: SystemError) -> Self {
        let kind = match error.code().as_deref() {
            Some("ENOENT") => io::ErrorKind::NotFound,
            Some("ENOTDIR") => io::ErrorKind::NotADirectory,
            Some("EISDIR") => io::ErrorKind::IsADirectory,
            Some("EACCES" | "EPERM") => io::ErrorKind::PermissionDenied,
            Some("EPIPE") => io::ErrorKind::BrokenPipe,
            _ => io::ErrorKind::Other,
        };
        Self::new(kind, error.message())
    }
}

impl Host for JsHost {
    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>> {
        let entries = self.js_read_folder(path)?;
        Ok(entries.iter().map(|entry| Entry { name: entry.name(), is_folder: entry.is_directory() }).collect())
    }

    fn read_file(&self, path: &str) -> io::Result<String> {
        Ok(self.js_read_file(path)?)
    }

    fn read_input(&self) -> io::Result<String> {
        Ok(self.js_read_input()?)
    }

    fn write_file(&self, path: &str, text: &str) -> io::Result<()> {
        Ok(self.js_write_file(path, text)?)
    }

    fn write(&self, stream: Stream, text: &str) -> io::Result<()> {
        Ok(self.js_write(if stream == Stream::Output { 1 } else { 2 }, text)?)
    }

    fn input_is_terminal(&self) -> bool {
        self.js_is_terminal(0)
    }

    fn output_is_terminal(&self) -> bool {
        self.js_is_terminal(1)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.js_variable(name)
    }
}
