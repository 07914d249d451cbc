/** The page's side of a worker. */

import wasmUrl from "kubefit/kubefit.wasm?url";
import type { Operations } from "./operations.js";
import type { Call, Reply } from "./worker.js";
// A worker from a file would escape the page's content security policy. An inline one inherits it.
import CheckerWorker from "./worker.js?worker&inline";

/** Fetched once for all workers. Compiling from bytes works whatever content type the host sends. */
const module = fetch(wasmUrl).then(async (response) => {
  if (!response.ok) throw new Error(`the host answered ${response.status} for the WebAssembly module`);
  return WebAssembly.compile(await response.arrayBuffer());
});

export class Engine {
  readonly #worker = new CheckerWorker();
  readonly #broken = new Promise<never>((_, reject) => {
    this.#worker.onerror = (event) => reject(new Error(event.message || "the browser refused to start a worker"));
  });
  readonly ready = module.then((compiled) =>
    Promise.race([this.#broken, this.#send({ operation: "load", parameters: [compiled] })]),
  );

  async ask<Name extends keyof Operations>(operation: Name, ...parameters: Parameters<Operations[Name]>) {
    await this.ready;
    return (await this.#send({ operation, parameters })) as ReturnType<Operations[Name]>;
  }

  #send(call: Call): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }: MessageEvent<Reply>) => {
        port1.close();
        if ("error" in data) reject(new Error(data.error));
        else resolve(data.value);
      };
      this.#worker.postMessage(call, [port2]);
    });
  }
}
