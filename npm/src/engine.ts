/** The engine's one wasm instance: loading it, keeping its memory bounded, and replacing it after a crash. */

import * as wasm from "./bindings/kubefit.js";
import { isCrash, wordCrash } from "./crash.js";
import type { File } from "./types.js";

/** Options as they cross into wasm: all that is needed to build a checker there. */
export interface Recipe {
  readonly options: object;
  readonly installed: File[];
  readonly previous: File[];
  readonly schemas: File[];
}

/**
 * The garbage collector cannot free wasm memory until the running code yields, which a synchronous loop never does. So
 * only this many checkers exist in wasm at a time, and one that was dropped is built again when it is next used.
 */
const MOST_LIVE_CHECKERS = 16;

/** The least recently used comes first. */
const live = new Map<Recipe, wasm.Checker>();

let state: "unloaded" | "ready" | "crashed" = "unloaded";
let readModule = (): BufferSource => {
  throw new Error("kubefit is not loaded yet: call `await init()` first");
};

/** For hosts that can read the module synchronously, and so need no `init`. */
export function loadOnDemand(read: () => BufferSource): void {
  readModule = read;
}

/** Does nothing if the module is loaded already. After a failure it may be called again. */
export async function load(instantiate: (bindings: typeof wasm) => Promise<unknown>): Promise<void> {
  if (state !== "unloaded") return;
  try {
    await instantiate(wasm);
  } catch (cause) {
    throw new Error(`kubefit's wasm module did not load: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
  if (state === "unloaded") state = "ready";
}

/** Every call into wasm goes through here. */
export function call<T>(work: (bindings: typeof wasm) => T): T {
  if (state === "unloaded") wasm.initSync({ module: readModule() });
  if (state === "crashed") {
    live.clear();
    wasm.__wbg_reset_state();
  }
  state = "ready";
  try {
    return work(wasm);
  } catch (cause) {
    if (!isCrash(cause)) throw cause;
    state = "crashed";
    throw wordCrash(cause);
  }
}

export function withChecker<T>(recipe: Recipe, work: (checker: wasm.Checker) => T): T {
  return call(() => {
    const { options, installed, previous, schemas } = recipe;
    const checker = live.get(recipe) ?? new wasm.Checker(options, installed, previous, schemas);
    live.delete(recipe);
    live.set(recipe, checker);
    const [oldest] = live.keys();
    if (oldest && live.size > MOST_LIVE_CHECKERS) release(oldest);
    return work(checker);
  });
}

export function release(recipe: Recipe): void {
  if (state === "ready") live.get(recipe)?.free();
  live.delete(recipe);
}
