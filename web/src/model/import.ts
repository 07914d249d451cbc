/** Reads the files that the user drops or chooses. */

import { addFiles } from "./actions.js";
import { decode } from "./encoding.js";
import { inApplyOrder, isManifestName } from "./names.js";
import { problem } from "./problem.js";
import type { Incoming } from "./source.js";
import { messageOf } from "./wording.js";
import { shown } from "./workspace.js";

interface Found {
  path: string;
  file: File;
}

/** As kubectl does, take any file that is named outright, but only manifests from a folder. */
function isWanted(path: string): boolean {
  return !path.includes("/") || isManifestName(path);
}

async function read({ path, file }: Found): Promise<Incoming> {
  const original = decode(new Uint8Array(await file.arrayBuffer()));
  return { name: path, text: original.text, original };
}

/** A snapshot of a cluster has only one place, wherever it is dropped. */
function isSnapshot({ text }: Incoming): boolean {
  return /^apiVersion: kubefit\/v\d+\r?\nkind: ClusterSnapshot\r?$/m.test(text);
}

async function open(search: Promise<Found[]>): Promise<void> {
  const target = shown.value;
  try {
    const found = (await search).sort((one, other) => inApplyOrder(one.path, other.path));
    if (found.length === 0) throw new Error("The folder holds no .yaml, .yml or .json file.");
    const files = await Promise.all(found.map(read));
    addFiles(files.every(isSnapshot) ? "installed" : target, files);
  } catch (error) {
    problem.value = `Nothing was added. ${messageOf(error)}`;
  }
}

async function walk(entry: FileSystemEntry): Promise<Found[]> {
  if (entry.isFile) {
    const path = entry.fullPath.slice(1);
    if (!isWanted(path)) return [];
    return [
      { path, file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) },
    ];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  // A reader hands out a hundred entries at a time.
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (more.length === 0) return gather(children.map(walk));
    children.push(...more);
  }
}

async function gather(searches: (Found[] | Promise<Found[]>)[]): Promise<Found[]> {
  return (await Promise.all(searches)).flat();
}

export function openDropped({ items }: DataTransfer): Promise<void> {
  const searches = [...items].map((item) => {
    // Only what lies on a disk has an entry.
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? walk(entry) : file ? [{ path: file.name, file }] : [];
  });
  return open(gather(searches));
}

export function openChosen(files: File[]): Promise<void> {
  const found = files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  return open(Promise.resolve(found.filter(({ path }) => isWanted(path))));
}
