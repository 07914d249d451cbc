// Speaks to a language server directly.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";

const PATIENCE_MS = 90_000;

export const codes = (diagnostics) => diagnostics.map(({ code }) => code).join();

export async function startServer(context, kubefit, folder, initializationOptions) {
  const [program, ...leading] = kubefit.argv;
  const server = spawn(program, [...leading, "lsp", "--stdio"], { stdio: ["pipe", "pipe", 2] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  const uriOf = (name) => pathToFileURL(join(folder, name)).href;
  const [events, latest] = [new EventEmitter(), new Map()];
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
    latest.set(uri, diagnostics);
    events.emit(uri, diagnostics);
  });
  connection.onRequest("workspace/applyEdit", ({ edit }) => ({ applied: events.emit("edit", edit) }));
  connection.onNotification("window/showMessage", ({ message }) => events.emit("edit", message));
  connection.listen();
  context.after(async () => {
    await connection.sendRequest("shutdown");
    connection.sendNotification("exit");
    assert.deepEqual(await once(server, "exit"), [0, null]);
    connection.dispose();
  });
  const capabilities = { workspace: { applyEdit: true } };
  await connection.sendRequest("initialize", { rootUri: uriOf(""), capabilities, initializationOptions });

  const about = (name, document) => ({ textDocument: { uri: uriOf(name), ...document } });
  const notify = (method, params) => connection.sendNotification(`textDocument/${method}`, params);
  return {
    uriOf,
    latest,
    open: (name, text) => notify("didOpen", about(name, { languageId: "yaml", version: 0, text })),
    change: (name, text) => notify("didChange", { ...about(name, { version: 1 }), contentChanges: [{ text }] }),
    saved: (name) => notify("didSave", about(name)),
    ask: (method, name, rest) => connection.sendRequest(`textDocument/${method}`, { ...about(name), ...rest }),
    /** Gives the edit that a command leads to, or the server's message on why there is none. */
    async execute(command) {
      const answered = once(events, "edit", { signal: AbortSignal.timeout(PATIENCE_MS) });
      await connection.sendRequest("workspace/executeCommand", command);
      return (await answered)[0];
    },
    /** Waits until a file's diagnostics have these codes, and returns them. */
    async diagnostics(name, expected) {
      const current = latest.get(uriOf(name));
      if (current && codes(current) === expected) return current;
      for await (const [found] of on(events, uriOf(name), { signal: AbortSignal.timeout(PATIENCE_MS) })) {
        if (codes(found) === expected) return found;
      }
    },
  };
}
