/** `npx kubefit lsp`: the language server, on standard input and output. */

import { basename, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { Analysis, FIX_ALL, locationIn, resemblesManifest } from "./analysis.js";
import { STATUS, type Status } from "./status.js";
import { type Settings, Workspace } from "./workspace.js";

/** How long typing has to pause before a check. */
const PAUSE_MS = 100;
const CONFIG_NAME = ".kubefit.yaml";

const connection = lsp.createConnection(process.stdin, process.stdout);
const documents = new lsp.TextDocuments(TextDocument);
const workspace = new Workspace(() => documents.all().forEach(schedule));

/** By URI. An analysis is dropped as soon as it is out of date. */
const analyses = new Map<string, Analysis>();
const timers = new Map<string, NodeJS.Timeout>();
/** The config file that each open document last had. */
const configs = new Map<string, string>();

let root = process.cwd();
let wantsWatcher = false;

connection.onInitialize(({ workspaceFolders, rootUri, capabilities }) => {
  const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  const folders = uris.flatMap((uri) => pathOnDisk(uri) ?? []);
  for (const folder of folders) workspace.definitions.search(folder);
  root = folders[0] ?? root;
  wantsWatcher = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration ?? false;
  return {
    serverInfo: { name: "kubefit" },
    capabilities: {
      textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
      hoverProvider: true,
      codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix, FIX_ALL] },
    },
  };
});

connection.onInitialized(() => {
  if (!wantsWatcher) return;
  const watchers = [{ globPattern: "**/*.{yaml,yml,json}" }];
  connection.client.register(lsp.DidChangeWatchedFilesNotification.type, { watchers }).catch(log);
});

connection.onDidChangeWatchedFiles(({ changes }) => changes.forEach(lookForDefinitions));
documents.onDidOpen(({ document }) => lookForDefinitions(document));
documents.onDidSave(({ document }) => lookForDefinitions(document));
documents.onDidChangeContent(({ document }) => schedule(document));
documents.onDidClose(({ document: { uri } }) => {
  clearTimeout(timers.get(uri));
  for (const map of [timers, analyses, configs]) map.delete(uri);
  workspace.forget(pathOf(uri));
  connection.sendDiagnostics({ uri, diagnostics: [] });
});

connection.onHover(({ textDocument, position }) => analyse(textDocument.uri)?.hover(position) ?? null);
connection.onCodeAction(
  ({ textDocument, range, context }) => analyse(textDocument.uri)?.actions(range, context.only) ?? [],
);

documents.listen(connection);
connection.listen();

function pathOnDisk(uri: string): string | undefined {
  return uri.startsWith("file:") ? fileURLToPath(uri) : undefined;
}

/** A document that was never saved counts as lying in the workspace's root. */
function pathOf(uri: string): string {
  return pathOnDisk(uri) ?? join(root, "untitled");
}

function lookForDefinitions({ uri }: { uri: string }): void {
  const path = pathOnDisk(uri);
  if (path) workspace.definitions.update(path);
}

/** Undefined for a document that is not to be checked. */
function analyse(uri: string): Analysis | undefined {
  const [document, path] = [documents.get(uri), pathOf(uri)];
  const { skipped, problem } = workspace.settingsOf(path);
  if (!document || skipped || problem || !resemblesManifest(document.getText())) return undefined;
  const analysis = analyses.get(uri) ?? new Analysis(document, path, workspace.checkerOf(path));
  analyses.set(uri, analysis);
  return analysis.isManifest ? analysis : undefined;
}

function schedule(document: TextDocument): void {
  analyses.delete(document.uri);
  clearTimeout(timers.get(document.uri));
  timers.set(document.uri, setTimeout(publish, PAUSE_MS, document));
}

function publish(document: TextDocument): void {
  const { uri, version } = document;
  const status: Status = { uri };
  let diagnostics: lsp.Diagnostic[] = [];
  try {
    const settings = workspace.settingsOf(pathOf(uri));
    publishConfigProblem(uri, settings);
    if (basename(pathOf(uri)) === CONFIG_NAME) return;
    const { config, problem, skipped } = settings;
    if (problem && !skipped) throw new Error(`${config}:${problem.range.start.line}: ${problem.message}`);
    const analysis = analyse(uri);
    diagnostics = analysis?.diagnostics() ?? [];
    Object.assign(status, { kubernetes: analysis?.kubernetes, config: config ?? undefined });
  } catch (error) {
    // Silence would read as "nothing is wrong".
    const message = `this file was not checked: ${error instanceof Error ? error.message : error}`;
    const severity = lsp.DiagnosticSeverity.Warning;
    const notice = { source: "kubefit", severity, message, range: lsp.Range.create(0, 0, 1, 0) };
    if (resemblesManifest(document.getText())) diagnostics = [notice];
  }
  connection.sendDiagnostics({ uri, version, diagnostics });
  connection.sendNotification(STATUS, status);
}

/** Also clears that of a config file that the document no longer has. */
function publishConfigProblem(uri: string, { config, problem }: Settings): void {
  const [earlier, current] = [configs.get(uri), config ? pathToFileURL(resolve(config)).href : ""];
  configs.set(uri, current);
  if (earlier && earlier !== current) connection.sendDiagnostics({ uri: earlier, diagnostics: [] });
  if (!config) return;
  const diagnostics = (problem ? [problem] : []).map(({ message, range }) => ({
    source: "kubefit",
    severity: lsp.DiagnosticSeverity.Error,
    message,
    range: locationIn(config, range).range,
  }));
  connection.sendDiagnostics({ uri: current, diagnostics });
}

function log(error: unknown): void {
  connection.console.error(String(error));
}
