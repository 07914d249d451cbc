/** Carries events to the language server in the command's module, and its outputs to the editor and the reviewer. */

import { statSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import { host } from "../command/host.js";
import { call } from "../command/module.js";

/** As `Output` in the crate `kubefit-lsp`. */
type Output = { Message: object } | { Job: object } | { Exit: number };

export function serve(): void {
  const server = call(({ Server }) => new Server(host, { stampOf }));
  const writer = new StreamMessageWriter(process.stdout);
  const reviewer = new Worker(new URL(import.meta.url));
  let written = Promise.resolve();
  const waiting: string[] = [];

  function handleWaiting(): void {
    // After a crash the open texts are lost, so it ends the process, which editors then start again.
    const outputs: Output[] = JSON.parse(call(() => server.handle(waiting.splice(0))));
    for (const output of outputs) {
      if ("Message" in output) written = writer.write({ jsonrpc: "2.0", ...output.Message }).catch(() => {});
      else if ("Job" in output) reviewer.postMessage(JSON.stringify(output.Job));
      else void written.then(() => process.exit(output.Exit));
    }
  }

  /** Takes an `Event` in JSON. The moment's wait lets keystrokes that have piled up be checked once. */
  function post(event: string): void {
    if (waiting.push(event) === 1) setTimeout(handleWaiting);
  }

  const reader = new StreamMessageReader(process.stdin);
  reader.listen((message) => post(JSON.stringify({ Message: message }, wellFormed)));
  // The reader may still be decoding the last messages.
  reader.onClose(() => setTimeout(post, tick, '"End"'));
  reviewer.on("message", (outcome: string) => post(`{"Outcome":${outcome}}`));
  const tick = call(({ Server }) => Server.tickMilliseconds());
  setInterval(post, tick, '"Tick"');
}

/** An edit can leave half of a surrogate pair. Its stand-in has the same length. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

function stampOf(path: string): number | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  } catch {
    return undefined;
  }
}
