/** The CRDs in the workspace, against which its custom resources are checked. */

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { File } from "../types.js";
import { watcher } from "./watching.js";

/** Ends the search in a workspace such as a home folder. */
const MOST_ENTRIES = 100_000;
const MANIFEST = /\.(ya?ml|json)$/;
const DEFINITION = /\bkind["']?: *["']?CustomResourceDefinition\b/;

export class Definitions {
  /** By path, each file that holds a CRD. */
  readonly #texts = new Map<string, string>();
  readonly #watch = watcher((path) => this.update(path));
  readonly #onChange: () => void;
  #searches = 0;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get isComplete(): boolean {
    return this.#searches === 0;
  }

  has(path: string): boolean {
    return this.#texts.has(path);
  }

  files(): File[] {
    return [...this.#texts.keys()].sort().map((name) => ({ name, text: this.#texts.get(name) ?? "" }));
  }

  /** Leaves out hidden folders and `node_modules`, and follows no link to a folder. */
  async search(root: string): Promise<void> {
    this.#searches++;
    const folders = [root];
    let seen = 0;
    for (const folder of folders) {
      const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
      for (const entry of entries.filter(({ name }) => !name.startsWith(".") && name !== "node_modules")) {
        if (entry.isDirectory()) folders.push(join(folder, entry.name));
        else if (entry.isFile() || entry.isSymbolicLink()) await this.#read(join(folder, entry.name));
      }
      seen += entries.length;
      if (seen > MOST_ENTRIES) break;
    }
    this.#searches--;
    this.#onChange();
  }

  async update(path: string): Promise<void> {
    if (await this.#read(path)) this.#onChange();
  }

  /** Tells whether anything changed. A file that cannot be read holds no CRD. */
  async #read(path: string): Promise<boolean> {
    if (!MANIFEST.test(path)) return false;
    const whole = await readFile(path)
      .then((bytes) => legacyHookDecode(bytes))
      .catch(() => "");
    const text = DEFINITION.test(whole) ? onlyDefinitions(whole) : undefined;
    if (text === this.#texts.get(path)) return false;
    if (text === undefined) return this.#texts.delete(path);
    this.#texts.set(path, text);
    this.#watch(path);
    return true;
  }
}

/** The file's webhooks and policies need not be installed. Empty lines take their place, so that positions hold. */
function onlyDefinitions(text: string): string {
  const keep = (document: string) => (DEFINITION.test(document) ? document : document.replace(/[^\n]+/g, ""));
  return text
    .split(/^(?=---)/m)
    .map(keep)
    .join("");
}
