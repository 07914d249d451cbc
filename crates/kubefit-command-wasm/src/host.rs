//! A JavaScript object as a [`Host`].

use std::io;

use kubefit_workspace::{Access, Entry, EntryKind, Exit, Host, Invocation, Stream};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = r#"
export type EntryKind = "file" | "folder" | "link" | "special";
export interface Invocation {
  program: string;
  arguments: string[];
  folder: string;
  variables: [name: string, value: string][];
  input: string;
  seconds: number;
  outputLimit: number;
}
export type Exit = { hasSucceeded: boolean; output: Uint8Array; errors: string } | { code: string; message: string };
export interface Host {
  workingFolder(): string;
  kindOf(path: string): EntryKind;
  readFolder(path: string): { name: string; kind: EntryKind }[];
  readFile(path: string, limit: number): Uint8Array;
  readInput(limit: number): Uint8Array;
  realPath(path: string): string;
  isWritable(path: string): boolean;
  createFile(path: string, bytes: Uint8Array, isPrivate: boolean): void;
  overwrite(path: string, bytes: Uint8Array): void;
  createFolder(path: string): void;
  rename(from: string, to: string): void;
  removeFile(path: string): void;
  createTemporaryFolder(): string;
  writeTemporaryFile(path: string, bytes: Uint8Array): void;
  removeTemporaryFolder(path: string): void;
  run(invocations: Invocation[], onExit: () => void): Exit[];
  write(descriptor: number, bytes: Uint8Array): void;
  isTerminal(descriptor: number): boolean;
  variable(name: string): string | undefined;
}"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Host")]
    pub type JsHost;
    #[wasm_bindgen(method, catch, js_name = workingFolder)]
    fn js_working_folder(this: &JsHost) -> Result<String, SystemError>;
    #[wasm_bindgen(method, catch, js_name = kindOf)]
    fn js_kind_of(this: &JsHost, path: &str) -> Result<JsValue, SystemError>;
    #[wasm_bindgen(method, catch, js_name = readFolder)]
    fn js_read_folder(this: &JsHost, path: &str) -> Result<JsValue, SystemError>;
    #[wasm_bindgen(method, catch, js_name = readFile)]
    fn js_read_file(this: &JsHost, path: &str, limit: usize) -> Result<Vec<u8>, SystemError>;
    #[wasm_bindgen(method, catch, js_name = readInput)]
    fn js_read_input(this: &JsHost, limit: usize) -> Result<Vec<u8>, SystemError>;
    #[wasm_bindgen(method, catch, js_name = realPath)]
    fn js_real_path(this: &JsHost, path: &str) -> Result<String, SystemError>;
    #[wasm_bindgen(method, catch, js_name = isWritable)]
    fn js_is_writable(this: &JsHost, path: &str) -> Result<bool, SystemError>;
    #[wasm_bindgen(method, catch, js_name = createFile)]
    fn js_create_file(
        this: &JsHost,
        path: &str,
        bytes: &[u8],
        is_private: bool,
    ) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = overwrite)]
    fn js_overwrite(this: &JsHost, path: &str, bytes: &[u8]) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = createFolder)]
    fn js_create_folder(this: &JsHost, path: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = rename)]
    fn js_rename(this: &JsHost, from: &str, to: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = removeFile)]
    fn js_remove_file(this: &JsHost, path: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = createTemporaryFolder)]
    fn js_create_temporary_folder(this: &JsHost) -> Result<String, SystemError>;
    #[wasm_bindgen(method, catch, js_name = writeTemporaryFile)]
    fn js_write_temporary_file(this: &JsHost, path: &str, bytes: &[u8]) -> Result<(), SystemError>;
    #[wasm_bindgen(method, catch, js_name = removeTemporaryFolder)]
    fn js_remove_temporary_folder(this: &JsHost, path: &str) -> Result<(), SystemError>;
    #[wasm_bindgen(method, js_name = run)]
    fn js_run(this: &JsHost, invocations: JsValue, on_exit: &mut dyn FnMut()) -> Vec<JsExit>;
    #[wasm_bindgen(method, catch, js_name = write)]
    fn js_write(this: &JsHost, descriptor: u8, bytes: &[u8]) -> Result<(), SystemError>;
    #[wasm_bindgen(method, js_name = isTerminal)]
    fn js_is_terminal(this: &JsHost, descriptor: u8) -> bool;
    #[wasm_bindgen(method, js_name = variable)]
    fn js_variable(this: &JsHost, name: &str) -> Option<String>;

    /// Without an output, it has the code and the message of a [`SystemError`].
    type JsExit;
    #[wasm_bindgen(method, getter = hasSucceeded)]
    fn has_succeeded(this: &JsExit) -> bool;
    #[wasm_bindgen(method, getter)]
    fn output(this: &JsExit) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter)]
    fn errors(this: &JsExit) -> String;

    #[wasm_bindgen(extends = js_sys::Error)]
    type SystemError;
    #[wasm_bindgen(method, getter)]
    fn code(this: &SystemError) -> Option<String>;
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
            Some("ETIMEDOUT") => io::ErrorKind::TimedOut,
            Some("EPIPE") => io::ErrorKind::BrokenPipe,
            _ => io::ErrorKind::Other,
        };
        Self::new(kind, String::from(error.message()))
    }
}

fn deserialize<T: DeserializeOwned>(value: JsValue) -> io::Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| io::Error::other(error.to_string()))
}

/// Node cannot see extended attributes, so it makes no successor to a file, and every file is overwritten instead.
impl Host for JsHost {
    fn working_folder(&self) -> io::Result<String> {
        Ok(self.js_working_folder()?)
    }

    fn kind_of(&self, path: &str) -> io::Result<EntryKind> {
        deserialize(self.js_kind_of(path)?)
    }

    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>> {
        deserialize(self.js_read_folder(path)?)
    }

    fn read_file(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        Ok(self.js_read_file(path, limit)?)
    }

    fn read_input(&self, limit: usize) -> io::Result<Vec<u8>> {
        Ok(self.js_read_input(limit)?)
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        Ok(self.js_real_path(path)?)
    }

    fn is_writable(&self, path: &str) -> io::Result<bool> {
        Ok(self.js_is_writable(path)?)
    }

    fn create_file(&self, path: &str, bytes: &[u8], access: Access) -> io::Result<()> {
        Ok(self.js_create_file(path, bytes, access == Access::Private)?)
    }

    fn overwrite(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        Ok(self.js_overwrite(path, bytes)?)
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

    fn create_temporary_folder(&self) -> io::Result<String> {
        Ok(self.js_create_temporary_folder()?)
    }

    fn write_temporary_file(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        Ok(self.js_write_temporary_file(path, bytes)?)
    }

    fn remove_temporary_folder(&self, path: &str) -> io::Result<()> {
        Ok(self.js_remove_temporary_folder(path)?)
    }

    fn run(&self, invocations: &[Invocation], on_exit: &dyn Fn()) -> Vec<io::Result<Exit>> {
        let invocations = serde_wasm_bindgen::to_value(invocations)
            .expect("it holds only text and small numbers");
        let convert = |exit: JsExit| match exit.output() {
            Some(output) => Ok(Exit {
                has_succeeded: exit.has_succeeded(),
                output,
                errors: exit.errors(),
            }),
            None => Err(exit.unchecked_into::<SystemError>().into()),
        };
        self.js_run(invocations, &mut || on_exit())
            .into_iter()
            .map(convert)
            .collect()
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
