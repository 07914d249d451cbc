/** What a download of the open files or of a plan holds. */

import type { Plan } from "kubefit";
import { encode } from "./encoding.js";
import { download, type Outgoing } from "./export.js";
import { namesThatApply } from "./names.js";
import { toFile } from "./source.js";
import { shelf, shown } from "./workspace.js";

/** The files on show as they would be downloaded, and what the user has to know first. */
export interface Download {
  files: Outgoing[];
  /** The same files under other names, if kubectl would not apply their folder as it was checked. */
  renamed?: Outgoing[];
  /** The names of the files in which bytes that are not valid text cannot be kept. */
  lossy: string[];
}

export function prepareDownload(): Download {
  const files = shelf.value.sources.map((source) => ({
    name: source.name,
    ...encode(toFile(source).text, source.original),
  }));
  const names = files.map(({ name }) => name);
  const isFolderToApply = shown.value === "manifests" && files.length > 1;
  const better = isFolderToApply ? namesThatApply(names) : names;
  const renamed = files.map((file, index) => ({ ...file, name: better[index] ?? file.name }));
  return {
    files,
    renamed: better.some((name, index) => name !== names[index]) ? renamed : undefined,
    lossy: files.filter(({ isLossy }) => isLossy).map(({ name }) => name),
  };
}

export function downloadShelf(files: Outgoing[]): void {
  download(files, `${shown.value}.zip`);
}

/** The script comes last and is executable. A manifest that may hold a Secret is for its owner alone. */
export function downloadPlan({ files, secretHolders }: Plan & { secretHolders: string[] }): void {
  const outgoing = files.map(({ name, text }, index) => ({
    name,
    bytes: encode(text).bytes,
    permissions: index === files.length - 1 ? 0o755 : secretHolders.includes(name) ? 0o600 : 0o644,
  }));
  download(outgoing, "plan.zip");
}
