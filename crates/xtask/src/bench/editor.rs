//! What a large workspace adds to the language server's cost of a keystroke, and open files to its memory.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use wait4::Wait4;

use super::measure::median;
use super::row;

const APPLICATION: &str = include_str!("../../../../bench/manifests/application.yaml");
const DEFINITION: &str = include_str!("../../../../bench/manifests/definition.yaml");
const RESOURCE: &str = include_str!("../../../../bench/manifests/resource.yaml");

const FILES: usize = 2000;
const CRDS: usize = 200;
const CRD_BYTES: usize = 100_000;
const OPEN_FILES: usize = 20;
const KEYSTROKES: usize = 101;

/// Nobody opens it, so its finding tells that the whole workspace has been checked.
const SIGNAL: &str = "signal/broken.yaml";

/// `program` is a kubefit binary, or the script that `npx kubefit` runs.
pub fn measure(label: &str, program: &Path, folder: &Path) -> Result<()> {
    let (large, alone) = (folder.join("large"), folder.join("alone"));
    write_workspace(&large, FILES, CRDS)?;
    write_workspace(&alone, 1, 0)?;

    let mut editors = [
        Editor::start(program, &large, 1)?,
        Editor::start(program, &alone, 1)?,
    ];
    let mut costs = [Vec::new(), Vec::new()];
    for version in 1..=KEYSTROKES {
        for (editor, costs) in editors.iter_mut().zip(&mut costs) {
            costs.push(editor.keystroke(version)?);
        }
    }
    let [in_large, by_itself] = costs.map(median);
    row(
        &format!("Editor, {label}: a keystroke, large workspace against none"),
        in_large,
        by_itself,
        "ms",
    );
    editors
        .into_iter()
        .try_for_each(|editor| editor.end().map(drop))?;

    let peak = |open| Editor::start(program, &large, open)?.end();
    row(
        &format!("Editor, {label}: memory, {OPEN_FILES} open files against one"),
        peak(OPEN_FILES)?,
        peak(1)?,
        "MB",
    );
    Ok(())
}

fn name_of(index: usize) -> String {
    format!("apps/{:03}/{index:04}.yaml", index / 10)
}

/// Each file holds an application, and a resource of one of the CRDs.
fn write_workspace(root: &Path, files: usize, crds: usize) -> Result<()> {
    let write = |name: &str, text: String| {
        let path = root.join(name);
        fs::create_dir_all(path.parent().context("it has a folder")?)?;
        anyhow::Ok(fs::write(path, text)?)
    };
    write(".git/HEAD", String::new())?;
    write(
        SIGNAL,
        "apiVersion: v1\nkind: Namespace\nmetadata: {}\n".to_owned(),
    )?;
    for index in 0..files {
        let own = |text: &str| text.replace("shop", &format!("shop{index}"));
        let resource = own(RESOURCE).replacen(
            &format!("shop{index}.example.com/"),
            &format!("shop{}.example.com/", index % CRDS),
            1,
        );
        write(
            &name_of(index),
            format!("{}---\n{resource}", own(APPLICATION)),
        )?;
    }
    for index in 0..crds {
        let mut text = DEFINITION.replace("shop", &format!("shop{index}"));
        while text.len() < CRD_BYTES {
            let (field, about) = (
                text.len(),
                "What this field is for, at the length that is usual. ".repeat(3),
            );
            text += &format!(
                "                field{field}:\n                  type: string\n                  description: {about}\n"
            );
        }
        write(&format!("crds/{index:03}.yaml"), text)?;
    }
    Ok(())
}

struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    root: PathBuf,
}

impl Editor {
    /// Returns once the workspace is checked and so many files are open.
    fn start(program: &Path, root: &Path, open: usize) -> Result<Self> {
        let is_script = program.extension().is_some_and(|it| it == "cjs");
        let mut command = Command::new(if is_script {
            Path::new("node")
        } else {
            program
        });
        command
            .args(is_script.then_some(program))
            .args(["lsp", "--stdio"]);
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut editor = Self {
            input: server.stdin.take().context("it is piped")?,
            output: BufReader::new(server.stdout.take().context("it is piped")?),
            server,
            root: root.to_owned(),
        };
        let params = json!({ "rootUri": editor.uri(""), "capabilities": {} });
        editor.send(Request::new(1.into(), "initialize".to_owned(), params))?;
        editor.await_diagnostics(SIGNAL, Value::Null)?;
        for name in (0..open).map(name_of) {
            let text = fs::read_to_string(root.join(&name))?;
            let document = json!({ "uri": editor.uri(&name), "languageId": "yaml", "version": 0, "text": text });
            editor.notify("textDocument/didOpen", json!({ "textDocument": document }))?;
            editor.await_diagnostics(&name, json!(0))?;
        }
        Ok(editor)
    }

    /// The milliseconds from typing in the first file's comment to that version's findings.
    fn keystroke(&mut self, version: usize) -> Result<f64> {
        let (name, place) = (name_of(0), json!({ "line": 0, "character": 1 }));
        let params = json!({
            "textDocument": { "uri": self.uri(&name), "version": version },
            "contentChanges": [{ "range": { "start": place, "end": place }, "text": "a" }],
        });
        let start = Instant::now();
        self.notify("textDocument/didChange", params)?;
        self.await_diagnostics(&name, json!(version))?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }

    /// Gives the peak memory in megabytes.
    fn end(mut self) -> Result<f64> {
        self.send(Request::new(2.into(), "shutdown".to_owned(), ()))?;
        self.notify("exit", Value::Null)?;
        while Message::read(&mut self.output)?.is_some() {}
        let end = self.server.wait4()?;
        ensure!(end.status.success(), "the server ended with {}", end.status);
        Ok(end.rusage.maxrss as f64 / 1e6)
    }

    fn await_diagnostics(&mut self, name: &str, version: Value) -> Result<()> {
        loop {
            if let Message::Notification(Notification { method, params }) =
                Message::read(&mut self.output)?.context("the server has ended")?
            {
                ensure!(method != "window/showMessage", "the server says {params}");
                let is_about = params["uri"]
                    .as_str()
                    .is_some_and(|uri| uri.ends_with(name));
                if method == "textDocument/publishDiagnostics"
                    && is_about
                    && params["version"] == version
                {
                    return Ok(());
                }
            }
        }
    }

    fn uri(&self, name: &str) -> String {
        let path = self
            .root
            .join(name)
            .to_string_lossy()
            .replace('\\', "/")
            .replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(Notification::new(method.to_owned(), params))
    }

    fn send(&mut self, message: impl Into<Message>) -> Result<()> {
        Ok(message.into().write(&mut self.input)?)
    }
}
