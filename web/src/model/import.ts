/** Reads the files that the user drops or chooses. */

import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import { problem } from "./notices.js";
import { messageOf } from "./wording.js";
import { addFiles, shelf } from "./workspace.js";

interface Found {
  path: string;
  file: File;
}

/** As kubectl does, take any file that is named outright, but only manifests from a folder. */
function isWanted(path: string): boolean {
  return !path.includes("/") || /\.(yaml|yml|json)$/.test(path);
}

/** The order of `kubectl apply -R -f`: by name, with each subfolder in its turn. */
function inApplyOrder(one: Found, other: Found): number {
  return one.path.replaceAll("/", "\0") < other.path.replaceAll("/", "\0") ? -1 : 1;
}

async function open(search: Promise<Found[]>): Promise<void> {
  const target = shelf.value;
  try {
    const found = (await search).sort(inApplyOrder);
    if (found.length === 0) throw new Error("The folder holds no .yaml, .yml or .json file.");
    const read = async ({ path, file }: Found) => ({ name: path, text: decode(await file.arrayBuffer()) });
    addFiles(target, await Promise.all(found.map(read)));
    problem.value = undefined;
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
