// The language server, spoken to directly. `editors/` tries it in real editors.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { commands, folderWith, oldBudget, oldWebhook, root, valid, widget, widgetDefinition } from "./support.js";

const PATIENCE_MS = 30_000;
const at = (line, character = 0) => ({ line, character });
const codes = (diagnostics) => diagnostics.map(({ code }) => code).join();

async function start(context, files = {}) {
  const folder = folderWith(files);
  const server = spawn(process.execPath, [commands.npx.argv[1], "lsp", "--stdio"], { stdio: ["pipe", "pipe", 2] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const uriOf = (name) => pathToFileURL(join(folder, name)).href;
  const [events, latest] = [new EventEmitter(), new Map()];
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
    latest.set(uri, diagnostics);
    events.emit(uri, diagnostics);
  });
  connection.listen();
  context.after(async () => {
    await connection.sendRequest("shutdown");
    connection.sendNotification("exit");
    assert.deepEqual(await once(server, "exit"), [0, null]);
    connection.dispose();
  });
  await connection.sendRequest("initialize", { processId: null, rootUri: uriOf(""), capabilities: {} });

  const notify = (method, name, document, rest) =>
    connection.sendNotification(`textDocument/${method}`, { textDocument: { uri: uriOf(name), ...document }, ...rest });
  return {
    folder,
    uriOf,
    open: (name, text) => notify("didOpen", name, { languageId: "yaml", version: 0, text }),
    change: (name, version, text) => notify("didChange", name, { version }, { contentChanges: [{ text }] }),
    close: (name) => notify("didClose", name),
    ask: (method, name, rest) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uriOf(name) }, ...rest }),
    /** Waits until a file's diagnostics are as many as this, and returns them. */
    async diagnostics(name, count) {
      if (latest.get(uriOf(name))?.length === count) return latest.get(uriOf(name));
      for await (const [found] of on(events, uriOf(name), { signal: AbortSignal.timeout(PATIENCE_MS) })) {
        if (found.length === count) return found;
      }
    },
  };
}

test("diagnostics follow the text, and go when the file is closed", async (context) => {
  const editor = await start(context);
  editor.open("a.yaml", `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: 😀}, oops: 1}`);
  const [{ code, source, severity, range }] = await editor.diagnostics("a.yaml", 1);
  assert.deepEqual([code, source, severity, range.start], ["field-unknown", "kubefit", 1, at(0, 70)]);
  editor.change("a.yaml", 1, valid);
  await editor.diagnostics("a.yaml", 0);
  editor.change("a.yaml", 2, oldBudget);
  await editor.diagnostics("a.yaml", 1);
  editor.close("a.yaml");
  await editor.diagnostics("a.yaml", 0);
});

test("a quick fix mends one finding, and fix-all every safe one", async (context) => {
  const editor = await start(context);
  const text = [oldBudget, oldBudget.replace("web", "other"), oldWebhook].join("---\n").replaceAll("\n", "\r\n");
  editor.open("a.yaml", text);
  const actions = (line, only) =>
    editor.ask("codeAction", "a.yaml", {
      range: { start: at(line), end: at(line) },
      context: { diagnostics: [], only },
    });
  const result = ({ edit }) =>
    TextDocument.applyEdits(TextDocument.create("", "yaml", 0, text), edit.changes[editor.uriOf("a.yaml")]);

  assert.deepEqual((await actions(0, ["quickfix"])).map(result), [text.replace("policy/v1beta1", "policy/v1")]);
  assert.deepEqual((await actions(3, ["source.fixAll"])).map(result), [text.replaceAll("policy/v1beta1", "policy/v1")]);
  assert.deepEqual(await actions(3), []);
  const [guess, ...others] = await actions(18);
  assert.deepEqual([guess.title.startsWith("Unsafe: "), guess.isPreferred, others], [true, false, []]);
});

test("CRDs come from the workspace, and follow their files", async (context) => {
  const editor = await start(context, { "crds/all.yaml": `${oldWebhook}---\n${widgetDefinition}` });
  editor.open("a.yaml", widget.replace("v1", "v2"));
  assert.equal(codes(await editor.diagnostics("a.yaml", 1)), "crd-version-not-served");
  writeFileSync(join(editor.folder, "crds/all.yaml"), widgetDefinition.replace("name: v1", "name: v2"));
  await editor.diagnostics("a.yaml", 0);
  rmSync(join(editor.folder, "crds/all.yaml"));
  assert.equal(codes(await editor.diagnostics("a.yaml", 1)), "crd-missing");
});

test("a file's own CRD is not taken as installed", async (context) => {
  const text = `${widgetDefinition}---\n${widget}`;
  const editor = await start(context, { "a.yaml": text });
  editor.open("b.yaml", widget.replace("v1", "v2"));
  await editor.diagnostics("b.yaml", 1);
  editor.open("a.yaml", text);
  assert.equal(codes(await editor.diagnostics("a.yaml", 1)), "crd-not-established");
});

test("the config file is read when it appears, changes or goes", async (context) => {
  const editor = await start(context);
  const config = join(editor.folder, ".kubefit.yaml");
  editor.open("deep/a.yaml", oldBudget);
  await editor.diagnostics("deep/a.yaml", 1);
  writeFileSync(config, "kubernetes: 1.20");
  await editor.diagnostics("deep/a.yaml", 0);

  writeFileSync(config, "fresh: true\nkubernets: 1.20");
  assert.match((await editor.diagnostics("deep/a.yaml", 1))[0].message, /was not checked: .*did you mean `kubernetes`/);
  assert.deepEqual((await editor.diagnostics(".kubefit.yaml", 1))[0].range, { start: at(1), end: at(1, 9) });
  rmSync(config);
  await editor.diagnostics(".kubefit.yaml", 0);
});

test("it says nothing on what is no manifest, or no fault of one file", async (context) => {
  const editor = await start(context, { ".kubefit.yaml": "{fresh: true, skipPaths: [old]}", "chart/Chart.yaml": "" });
  for (const [name, text] of Object.entries({
    "empty.yaml": "",
    "workflow.yaml": "on: push\njobs: [",
    "values.yaml": "kind: Deployment\nreplicaCount: 1\n",
    "package.json": '{\n  "name": "a"\n}',
    "kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n",
    "template.yaml": `${oldBudget}{{- if .Values.more }}\n`,
    "chart/templates/a.yaml": valid.replace("settings", '"{{ .Release.Name }}"'),
    "old/a.yaml": oldBudget,
    "elsewhere.yaml": `${valid}  namespace: shop\n`,
  })) {
    editor.open(name, text);
    await editor.diagnostics(name, 0);
  }
});

test("it survives every half-typed text", async (context) => {
  const editor = await start(context);
  const text = `${oldBudget}  a: &b ["😀", {c: *b}]\n---\n${widget}`;
  editor.open("a.yaml", "");
  for (let length = 1; length <= text.length; length++) {
    editor.change("a.yaml", length, text.slice(0, length));
    await editor.ask("hover", "a.yaml", { position: at(1, 8) });
    await editor.ask("codeAction", "a.yaml", { range: { start: at(0), end: at(99) }, context: { diagnostics: [] } });
  }
  editor.change("a.yaml", text.length + 1, oldBudget);
  assert.match((await editor.ask("hover", "a.yaml", { position: at(1, 8) })).contents.value, /Removed in 1\.25/);
});

test("the other subcommands do not load it, and the native program says where it is", () => {
  assert.ok(!readFileSync(join(root, "npm/dist/cli.cjs"), "utf8").includes("textDocument/"));
  assert.match(commands.native(["lsp", "--stdio"]).stderr, /run `npx kubefit lsp --stdio`/);
});
