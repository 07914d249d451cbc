/** Hands text back to the user: through the clipboard, or as a download. */

import { type Zippable, zipSync } from "fflate";
import type { Bytes } from "./encoding.js";
import { baseName, confined, freeName } from "./names.js";

const UNIX = 3;
const REGULAR_FILE = 0o100000;

export interface Outgoing {
  name: string;
  bytes: Bytes;
  /** Its Unix permissions, in an archive. */
  permissions?: number;
}

/** Tells whether the browser allowed it. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

function save(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One file as it is, or several as `archive`. */
export function download(files: readonly Outgoing[], archive: string): void {
  const [first] = files;
  if (first && files.length === 1) {
    save(baseName(first.name), first.bytes);
    return;
  }
  const entries: Zippable = {};
  const taken = new Set<string>();
  for (const { name, bytes, permissions = 0o644 } of files) {
    const path = freeName(confined(name), taken);
    taken.add(path);
    entries[path] = [bytes, { os: UNIX, attrs: (REGULAR_FILE | permissions) << 16 }];
  }
  save(archive, zipSync(entries, { level: 1 }));
}
