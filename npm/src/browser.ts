/** The package for browsers, workers and bundlers. */

import type { WasmSource } from "./api.js";
import { load } from "./engine.js";

export * from "./api.js";

/**
 * Loads the wasm module: by default, `kubefit.wasm` beside this script. Await it before any other call, except in
 * Node, where it is optional.
 */
export function init(source?: WasmSource | Promise<WasmSource>): Promise<void> {
  return load((bindings) => bindings.default({ module_or_path: source ?? new URL("./kubefit.wasm", import.meta.url) }));
}
