/** The files on show as they would be downloaded, and what the user has to know first. */

import { encode } from "./encoding.js";
import { download, type Outgoing } from "./export.js";
import { namesThatApply } from "./names.js";
import { toFile } from "./source.js";
import { shelf, shown } from "./workspace.js";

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
