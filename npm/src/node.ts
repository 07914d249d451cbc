/** The package for Node, which reads the wasm module on the first call that needs it. */

import { readFileSync } from "node:fs";
import type { WasmSource } from "./api.js";
import { load, loadOnDemand } from "./engine.js";

export * from "./api.js";

const readOwnModule = () => readFileSync(new URL("./kubefit.wasm", import.meta.url));

loadOnDemand(readOwnModule);

export function init(source?: WasmSource | Promise<WasmSource>): Promise<void> {
  // The last step is synchronous, so that it cannot replace an instance that another call has made meanwhile.
  return load(async (bindings) => bindings.initSync({ module: await read(await source) }));
}

async function read(source: WasmSource | undefined): Promise<BufferSource | WebAssembly.Module> {
  if (typeof source === "string" || source instanceof URL) {
    const address = String(source);
    if (/^(https?|data):/.test(address)) return read(await fetch(address));
    return readFileSync(address.startsWith("file:") ? new URL(address) : address);
  }
  if (source === undefined) return readOwnModule();
  return source instanceof Response ? source.arrayBuffer() : source;
}
