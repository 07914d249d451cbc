/** The package for Node, which reads the wasm module on the first call that needs it. */

import { readFileSync } from "node:fs";
import type { WasmSource } from "./api.js";
import { load, loadOnDemand } from "./engine.js";

export * from "./api.js";

const readOwnModule = () => readFileSync(new URL("./kubefit.wasm", import.meta.url));

loadOnDemand(readOwnModule);

export function init(source?: WasmSource | Promise<WasmSource>): Promise<void> {
  return load(async () => {
    const given = await source;
    if (typeof given !== "string" && !(given instanceof URL)) return given ?? readOwnModule();
    // Node's `fetch` reads neither paths nor file URLs.
    if (/^file:/.test(String(given))) return readFileSync(new URL(given));
    return /^(https?|data):/.test(String(given)) ? given : readFileSync(given);
  });
}
