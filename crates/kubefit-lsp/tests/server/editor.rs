//! An editor on the folder `/w`. Its reviewer works only when a test lets time pass.

use std::collections::BTreeMap;

use kubefit_lsp::{Event, Job, Output, Reviewer, Server};
use serde_json::{Value, json};

use crate::disk::Disk;

pub struct Editor {
    pub disk: &'static Disk,
    server: Server<'static>,
    reviewer: Reviewer<'static>,
    job: Option<Job>,
    /// All that the server has sent.
    pub messages: Vec<Value>,
    texts: BTreeMap<String, String>,
}

pub fn uri(name: &str) -> String {
    format!("file:///w/{name}")
}

impl Editor {
    /// On a repository.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(&[files, &[(".git/HEAD", "")]].concat(), Value::Null)
    }

    pub fn with(files: &[(&str, &str)], trusted: Value) -> Self {
        let disk: &'static Disk = Box::leak(Box::default());
        let stamp = Box::leak(Box::new(|path: &str| {
            let text = disk.files.lock().unwrap().get(path).cloned()?;
            Some(text.bytes().map(f64::from).sum())
        }));
        let mut editor = Self {
            disk,
            server: Server::new(disk, stamp),
            reviewer: Reviewer::new(disk),
            job: None,
            messages: Vec::new(),
            texts: BTreeMap::new(),
        };
        files
            .iter()
            .for_each(|(name, text)| editor.write(name, text));
        let capabilities = json!({
            "workspace": { "applyEdit": true },
            "textDocument": {
                "completion": { "completionItem": { "snippetSupport": true } },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            },
        });
        let options = json!({ "trusted": trusted });
        editor.ask("initialize", json!({ "rootUri": "file:///w", "capabilities": capabilities, "initializationOptions": options }));
        editor
    }

    fn post(&mut self, event: Event) {
        for output in self.server.handle([event]) {
            match output {
                Output::Message(message) => self.messages.push(json!(message)),
                Output::Job(job) => assert!(self.job.replace(job).is_none()),
                Output::Exit(code) => self.messages.push(json!({ "exit": code })),
            }
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.post(Event::Message(
            serde_json::from_value(json!({ "method": method, "params": params })).unwrap(),
        ));
    }

    /// The result, or else the error.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let request = json!({ "id": "asked", "method": method, "params": params });
        self.post(Event::Message(serde_json::from_value(request).unwrap()));
        let answer = self
            .messages
            .iter()
            .rfind(|it| it["id"] == "asked")
            .unwrap();
        answer.get("result").unwrap_or(&answer["error"]).clone()
    }

    /// Asks about the end of the first `before` in an open file.
    pub fn ask_at(&mut self, method: &str, name: &str, before: &str, mut params: Value) -> Value {
        let text = &self.texts[name];
        let head = &text[..text.find(before).unwrap() + before.len()];
        let character = head.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": head.matches('\n').count(), "character": character });
        params["textDocument"] = json!({ "uri": uri(name) });
        params["range"] = json!({ "start": position, "end": position });
        params["position"] = position;
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// Lets a second pass, with every job done at once. Both cross as JSON, as they do in Node.
    pub fn wait(&mut self) {
        for _ in 0..10 {
            self.post(Event::Tick);
            while let Some(job) = self.job.take() {
                let outcome = self
                    .reviewer
                    .run(&serde_json::from_value(json!(job)).unwrap());
                self.post(serde_json::from_value(json!({ "Outcome": outcome })).unwrap());
            }
        }
    }

    pub fn write(&self, name: &str, text: &str) {
        self.disk
            .files
            .lock()
            .unwrap()
            .insert(format!("/w/{name}"), text.to_owned());
    }

    pub fn remove(&self, name: &str) {
        self.disk
            .files
            .lock()
            .unwrap()
            .remove(&format!("/w/{name}"));
    }

    fn text(&self, name: &str) -> String {
        let saved = || self.disk.files.lock().unwrap()[&format!("/w/{name}")].clone();
        self.texts.get(name).cloned().unwrap_or_else(saved)
    }

    pub fn open(&mut self, name: &str) {
        self.open_with(name, &self.text(name));
    }

    pub fn open_with(&mut self, name: &str, text: &str) {
        self.texts.insert(name.to_owned(), text.to_owned());
        let document =
            json!({ "uri": uri(name), "languageId": "yaml", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.texts.insert(name.to_owned(), text.to_owned());
        let params = json!({ "textDocument": { "uri": uri(name), "version": 1 }, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    pub fn save(&mut self, name: &str) {
        self.write(name, &self.text(name));
        self.notify(
            "textDocument/didSave",
            json!({ "textDocument": { "uri": uri(name) } }),
        );
    }

    pub fn close(&mut self, name: &str) {
        self.texts.remove(name);
        self.notify(
            "textDocument/didClose",
            json!({ "textDocument": { "uri": uri(name) } }),
        );
    }

    /// The parameters of the last such message about a file.
    pub fn last(&self, method: &str, name: &str) -> Value {
        let mut messages = self
            .messages
            .iter()
            .filter(|it| it["method"] == method)
            .map(|it| &it["params"]);
        messages
            .rfind(|it| name.is_empty() || it["uri"] == uri(name))
            .cloned()
            .unwrap_or_default()
    }

    pub fn diagnostics(&self, name: &str) -> Vec<Value> {
        let published = self.last("textDocument/publishDiagnostics", name);
        published["diagnostics"]
            .as_array()
            .cloned()
            .unwrap_or_default()
    }

    /// Each finding as `RULE:LINE`, with lines from 1.
    pub fn findings(&self, name: &str) -> String {
        let describe = |it: &Value| {
            let line = it["range"]["start"]["line"].as_u64().unwrap() + 1;
            format!("{}:{line}", it["code"].as_str().unwrap_or("config"))
        };
        self.diagnostics(name)
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// What an edit makes of a file. It takes whole lines.
    pub fn edited(&self, name: &str, edit: &Value) -> String {
        let (text, change) = (self.text(name), &edit["changes"][uri(name)][0]);
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let [start, end] =
            ["start", "end"].map(|it| change["range"][it]["line"].as_u64().unwrap() as usize);
        [
            lines[..start].concat(),
            change["newText"].as_str().unwrap().to_owned(),
            lines[end..].concat(),
        ]
        .concat()
    }
}
