//! The command, on the files and streams that `npm/src/host.ts` lends it.

use std::borrow::Cow;
use std::io;

use kubefit_command::{Entry, FileSettings, Host, Stream};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "
export interface Host {
  readFolder(path: string): { name: string; isDirectory(): boolean }[];
  readFile(path: string): Uint8Array;
  readInput(): Uint8Array;
  toUtf8(bytes: Uint8Array): Uint8Array;
  workingFolder(): string;
  writablePath(path: string): string;
  createFile(path: string, bytes: Uint8Array, model?: string): void;
  createFolder(path: string): void;
  rename(from: string, to: string): void;
  removeFile(path: string): void;
  write(descriptor: number, bytes: Uint8Array): void;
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
    fn js_read_file(this: &JsHost, path: &str) -> Result<Vec<u8>, SystemError>;
    #[wasm_bindgen(method, catch, js_name = readInput)]
    fn js_read_input(this: &JsHost) -> Result<Vec<u8>, SystemError>;
    #[wasm_bindgen(method, catch, js_name = workingFolder)]
    fn js_working_folder(this: &JsHost) -> Result<String, SystemError>;
    #[wasm_bindgen(method, catch, js_name = writablePath)]
    fn js_writable_path(this: &JsHost, path: &str) -> Result<String, SystemError>;
    #[wasm_bindgen(method, catch, js_name = createFile)]
    fn js_create_file(
        this: &JsHost,
        path: &str,
        bytes: &[u8],
        model: Option<&str>,
    ) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = createFolder)]
    fn js_create_folder(this: &JsHost, path: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = rename)]
    fn js_rename(this: &JsHost, from: &str, to: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = removeFile)]
    fn js_remove_file(this: &JsHost, path: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = write)]
    fn js_write(this: &JsHost, descriptor: u8, bytes: &[u8]) -> Result<(), SystemError>;
    #[wasm_bindgen(method, js_name = toUtf8)]
    fn js_to_utf8(this: &JsHost, bytes: &[u8]) -> Vec<u8>;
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

#[wasm_bindgen(js_name = fileSettings)]
pub fn file_settings(path: &str, host: &JsHost) -> Result<String, JsError> {
    crate::json(&FileSettings::find(host, path).map_err(|message| JsError::new(&message))?)
}

impl From<SystemError> for io::Error {
    fn from(error: SystemError) -> Self {
        let kind = match error.code().as_deref() {
            Some("ENOENT") => io::ErrorKind::NotFound,
            Some("ENOTDIR") => io::ErrorKind::NotADirectory,
            Some("EISDIR") => io::ErrorKind::IsADirectory,
            Some("EACCES" | "EPERM") => io::ErrorKind::PermissionDenied,
            Some("EEXIST") => io::ErrorKind::AlreadyExists,
            Some("ENOSPC" | "EDQUOT") => io::ErrorKind::StorageFull,
            Some("EFBIG") => io::ErrorKind::FileTooLarge,
            Some("EROFS") => io::ErrorKind::ReadOnlyFilesystem,
            Some("EPIPE") => io::ErrorKind::BrokenPipe,
            _ => io::ErrorKind::Other,
        };
        Self::new(kind, error.message())
    }
}

impl Host for JsHost {
    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>> {
        let entries = self.js_read_folder(path)?;
        Ok(entries
            .iter()
            .map(|entry| Entry {
                name: entry.name(),
                is_folder: entry.is_directory(),
            })
            .collect())
    }

    fn read_file(&self, path: &str) -> io::Result<Vec<u8>> {
        Ok(self.js_read_file(path)?)
    }

    fn read_input(&self) -> io::Result<Vec<u8>> {
        Ok(self.js_read_input()?)
    }

    fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        String::from_utf8(self.js_to_utf8(bytes))
            .expect("the host encodes text as UTF-8")
            .into()
    }

    fn working_folder(&self) -> io::Result<String> {
        Ok(self.js_working_folder()?)
    }

    fn writable_path(&self, path: &str) -> io::Result<String> {
        Ok(self.js_writable_path(path)?)
    }

    fn create_file(&self, path: &str, bytes: &[u8], model: Option<&str>) -> io::Result<()> {
        Ok(self.js_create_file(path, bytes, model)?)
    }

    fn create_folder(&self, path: &str) -> io::Result<()> {
        Ok(self.js_create_folder(path)?)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        Ok(self.js_rename(from, to)?)
    }

    fn remove_file(&self, path: &str) -> io::Result<()> {
        Ok(self.js_remove_file(path)?)
    }

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        Ok(self.js_write(stream as u8, bytes)?)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        self.js_is_terminal(stream as u8)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.js_variable(name)
    }
}
