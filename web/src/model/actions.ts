/** Every change to the open files. Each is a step of the history. */

import type { ChangeSet } from "@codemirror/state";
import type { File } from "kubefit";
import type { Example } from "../examples/index.js";
import type { Shared } from "./link.js";
import { freeName } from "./names.js";
import { problem } from "./problem.js";
import { lend } from "./settings.js";
import { createSource, type Incoming, type Source, withChanges, withText } from "./source.js";
import { counted } from "./wording.js";
import {
  createShelf,
  DEFAULT_NAMES,
  example,
  history,
  holdsOwnWork,
  isBlank,
  isOfExample,
  type ShelfName,
  selected,
  shelf,
  shown,
  spotlight,
  type Workspace,
  workspace,
} from "./workspace.js";

function record(label: string, after: Workspace, run?: symbol): void {
  problem.value = undefined;
  history.record(label, after, run);
}

/** The workspace with other files on one shelf, which is on show. */
function withFiles(name: ShelfName, sources: readonly Source[], index = workspace.value[name].selected): Workspace {
  const changed = { ...workspace.value, shown: name, [name]: createShelf(name, sources, index) };
  return isOfExample(workspace.value, name) ? { ...changed, example: undefined } : changed;
}

function withSelected(source: Source): Workspace {
  return withFiles(shown.value, shelf.value.sources.with(shelf.value.selected, source));
}

/** No two files of a shelf share a name, since findings and downloads go by it. */
function toSources(files: readonly Incoming[], beside: readonly Source[] = []): Source[] {
  const taken = new Set(beside.map(({ name }) => name));
  return files.map((file) => {
    const name = freeName(file.name, taken);
    taken.add(name);
    return createSource({ ...file, name });
  });
}

function toWorkspace(
  { files = [], previous = [], installed = [], settings }: Partial<Shared>,
  selected?: number,
): Workspace {
  const loan = settings && lend(settings);
  const manifests = toSources(files.map(({ name, text }) => ({ name, text, loan })));
  const plain = (others: readonly File[]) => toSources(others.map(({ name, text }) => ({ name, text })));
  return {
    manifests: createShelf("manifests", manifests, selected),
    previous: createShelf("previous", plain(previous)),
    installed: createShelf("installed", plain(installed)),
    shown: "manifests",
  };
}

export function fromExample(opened: Example): Workspace {
  const first = opened.files.findIndex(({ name }) => name === opened.opensAt);
  return { ...toWorkspace(opened, first), example: opened };
}

export function fromLink(shared: Shared): Workspace {
  return toWorkspace(shared);
}

export function openExample(opened: Example): void {
  const state = fromExample(opened);
  // A second click only brings the example's settings back, so that one Undo takes back a double click.
  if (opened === example.value && !holdsOwnWork(workspace.value)) workspace.value = state;
  else record(`Opened the example “${opened.title}”.`, state);
}

export function openLink(shared: Shared): void {
  record("Opened a link.", fromLink(shared));
}

/** New files go after those that are there, but take the place of an example. */
function append(name: ShelfName, files: readonly Incoming[]): { added: Source[]; after: Workspace } {
  const target = workspace.value[name];
  const kept = isBlank(target) || isOfExample(workspace.value, name) ? [] : target.sources;
  const added = toSources(files, kept);
  const after = withFiles(name, [...kept, ...added], kept.length);
  // An example's previous version is no version of the new manifests.
  const dropsPrevious = name === "manifests" && isOfExample(workspace.value, "previous");
  return { added, after: dropsPrevious ? { ...after, previous: createShelf("previous") } : after };
}

export function addFiles(name: ShelfName, files: readonly Incoming[]): void {
  const { added, after } = append(name, files);
  const renamed = added.filter((source, index) => source.name !== files[index]?.name);
  const which = renamed.length === 1 ? `one is ${renamed[0]?.name}` : `${renamed.length} are numbered`;
  const remark = renamed.length > 0 ? ` Names were taken, so ${which}.` : "";
  record(`Added ${counted(files.length, "file")}.${remark}`, after);
}

export function pasteAsFile(text: string): void {
  const { added, after } = append(shown.value, [{ name: DEFAULT_NAMES[shown.value], text }]);
  record(`Pasted as ${added[0]?.name}.`, after);
}

/** It goes beside the manifests, which it may speak of. */
export function pasteAsError(text: string): void {
  const { added, after } = append("manifests", [{ name: "error.log", text }]);
  record(`Pasted as ${added[0]?.name}.`, after);
}

/** Nothing of the file stays but its name. */
export function pasteOverSelected(text: string): void {
  const { id, name } = selected.value;
  record(`Pasted into ${name}.`, withSelected({ ...createSource({ name, text }), id }));
}

export function addBlankFile(): void {
  const { sources } = shelf.value;
  const added = toSources([{ name: DEFAULT_NAMES[shown.value], text: "" }], sources);
  record(`Added ${added[0]?.name}.`, withFiles(shown.value, [...sources, ...added], sources.length));
  spotlight.value = {};
}

export function editSelected(changes: ChangeSet, run: symbol): void {
  record(`Edited ${selected.value.name}.`, withSelected(withChanges(selected.value, changes)), run);
}

export function renameSelected(name: string): void {
  const source = selected.value;
  if (name !== source.name) record(`Renamed ${source.name} to ${name}.`, withSelected({ ...source, name }));
}

export function removeSelected(): void {
  const { sources, selected: index } = shelf.value;
  record(`Removed ${selected.value.name}.`, withFiles(shown.value, sources.toSpliced(index, 1)));
}

export function moveFile(from: number, to: number): void {
  const { sources } = shelf.value;
  const moved = sources[from];
  if (!moved || !sources[to] || from === to) return;
  const reordered = sources.toSpliced(from, 1).toSpliced(to, 0, moved);
  record(`Moved ${moved.name}.`, withFiles(shown.value, reordered, reordered.indexOf(selected.value)));
}

export function clear(): void {
  if (!isBlank(shelf.value) || shelf.value.sources.length > 1) record("Cleared.", withFiles(shown.value, []));
}

export function applyFixes(files: readonly File[]): void {
  const texts = new Map(files.map(({ name, text }) => [name, text]));
  const fixed = workspace.value.manifests.sources.map((source) => {
    const text = texts.get(source.name);
    return text === undefined ? source : withText(source, text);
  });
  const what = files.length === 1 ? files[0]?.name : counted(files.length, "file");
  record(`Fixed ${what}.`, withFiles("manifests", fixed));
}
