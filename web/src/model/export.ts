/** Hands text back to the user: through the clipboard, or as a download. */

import { strToU8, type Zippable, zipSync } from "fflate";
import type { File } from "kubefit";
import { problem } from "./notices.js";
import { baseName } from "./wording.js";

const UNIX = 3;

/** Tells whether it worked. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    problem.value = "The browser does not let this page use the clipboard. Select the text, or download it.";
    return false;
  }
}

function save(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A name may come from somebody else's link, and must not lead out of the folder that it is unpacked in. */
function confined(name: string): string {
  return name
    .split(/[/\\]/)
    .map((part) => (/^\.*$/.test(part) ? "_" : part))
    .join("/");
}

/** One file as it is, or several as `archive`, in which the one named `script` is executable. */
export function download(files: readonly File[], archive: string, script?: string): void {
  const [first] = files;
  if (first && files.length === 1) {
    save(baseName(first.name), first.text);
    return;
  }
  const entries: Zippable = {};
  for (const { name, text } of files) {
    const mode = name === script ? 0o100755 : 0o100644;
    entries[confined(name)] = [strToU8(text), { os: UNIX, attrs: mode << 16 }];
  }
  save(archive, zipSync(entries, { level: 1 }));
}
