/** Runs other programs side by side for a caller that cannot await: a worker starts them, and the caller sleeps. */

import { availableParallelism } from "node:os";
import type { MessagePort } from "node:worker_threads";
import type { Exit, Invocation } from "../bindings/kubefit-command.js";

interface Batch {
  invocations: Invocation[];
  cores: number;
  /** Gets each program's index and exit. */
  port: MessagePort;
  /** Counts the messages, so that the caller can wait for the next. */
  sent: Int32Array;
}

export function runAll(invocations: Invocation[], onExit: () => void): Exit[] {
  const threads: typeof import("node:worker_threads") = require("node:worker_threads");
  const { port1: inbox, port2: port } = new threads.MessageChannel();
  const sent = new Int32Array(new SharedArrayBuffer(4));
  const workerData: Batch = { invocations, cores: availableParallelism(), port, sent };
  new threads.Worker(`(${work})()`, { eval: true, workerData, transferList: [port] }).unref();

  const exits: Exit[] = [];
  for (let received = 0; received < invocations.length; received++) {
    Atomics.wait(sent, 0, received);
    const [index, exit]: [number, Exit] = threads.receiveMessageOnPort(inbox)?.message ?? [];
    exits[index] = exit;
    onExit();
  }
  inbox.close();
  return exits;
}

/** The worker gets this function as text, so it can use nothing else from this file. */
function work(): void {
  const { execFile }: typeof import("node:child_process") = require("node:child_process");
  const { invocations, cores, port, sent }: Batch = require("node:worker_threads").workerData;

  const run = (invocation: Invocation) =>
    new Promise<Exit>((resolve) => {
      const options = {
        cwd: invocation.folder,
        env: { ...process.env, ...Object.fromEntries(invocation.variables) },
        encoding: "buffer",
        killSignal: "SIGKILL",
        maxBuffer: invocation.outputLimit,
        timeout: Math.max(1, invocation.seconds * 1000),
      } as const;
      const child = execFile(invocation.program, invocation.arguments, options, (error, output, errors) => {
        if (error?.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") resolve({ code: "EFBIG", message: error.message });
        else if (typeof error?.code === "string") resolve({ code: error.code, message: error.message });
        else if (error?.killed) resolve({ code: "ETIMEDOUT", message: "timed out" });
        else resolve({ hasSucceeded: error === null, output, errors: errors.toString() });
      });
      // A program may end without reading its input.
      child.stdin?.on("error", () => {}).end(invocation.input);
    });

  const queue = invocations.entries();
  const takeFromQueue = async () => {
    for (const [index, invocation] of queue) {
      port.postMessage([index, await run(invocation).catch((error) => ({ code: "", message: String(error) }))]);
      Atomics.add(sent, 0, 1);
      Atomics.notify(sent, 0);
    }
  };
  for (let core = 0; core < cores; core++) void takeFromQueue();
}
