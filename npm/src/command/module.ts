/** The wasm module with the command in it, which only Node loads. */

import { readFileSync } from "node:fs";
import * as wasm from "../bindings/kubefit-command.js";
import { isCrash, wordCrash } from "../crash.js";

let isLoaded = false;

/** Every call into the module goes through here. */
export function call<T>(work: (bindings: typeof wasm) => T): T {
  if (!isLoaded) wasm.initSync({ module: readFileSync(new URL("./kubefit-command.wasm", import.meta.url)) });
  isLoaded = true;
  try {
    return work(wasm);
  } catch (cause) {
    if (!isCrash(cause)) throw cause;
    wasm.__wbg_reset_state();
    throw wordCrash(cause);
  }
}
