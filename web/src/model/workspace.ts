/** The open files, as one immutable value with a history. actions.ts changes them. */

import { computed, signal } from "@preact/signals";
import type { Example } from "../examples/index.js";
import { History } from "./history.js";
import { createSource, type Source } from "./source.js";

export type ShelfName = "manifests" | "previous" | "installed";

export const SHELF_NAMES: readonly ShelfName[] = ["manifests", "previous", "installed"];
export const DEFAULT_NAMES: Record<ShelfName, string> = {
  manifests: "manifest.yaml",
  previous: "previous.yaml",
  installed: "installed.yaml",
};

/** Files in order. A shelf is never without a file, so there is always a place to paste. */
export interface Shelf {
  readonly sources: readonly Source[];
  /** The index of the file that the editor shows. */
  readonly selected: number;
}

export interface Workspace extends Readonly<Record<ShelfName, Shelf>> {
  /** The shelf that the editor shows, and that new files go to. */
  readonly shown: ShelfName;
  /** The example that the manifests are, until the user changes them. */
  readonly example?: Example;
}

/** All that is checked. A shelf with no text has no files here. */
export type Contents = Record<ShelfName, readonly Source[]>;

export function createShelf(name: ShelfName, sources: readonly Source[] = [], selected = 0): Shelf {
  if (sources.length === 0) return { sources: [createSource({ name: DEFAULT_NAMES[name], text: "" })], selected: 0 };
  return { sources, selected: Math.max(0, Math.min(selected, sources.length - 1)) };
}

export function isBlank({ sources }: Shelf): boolean {
  return sources.every(({ doc }) => doc.length === 0);
}

export const history = new History<Workspace>({
  manifests: createShelf("manifests"),
  previous: createShelf("previous"),
  installed: createShelf("installed"),
  shown: "manifests",
});

export const workspace = history.present;
export const shown = computed(() => workspace.value.shown);
export const shelf = computed(() => workspace.value[shown.value]);
export const selected = computed(() => shelf.value.sources[shelf.value.selected] as Source);
export const example = computed(() => workspace.value.example);

const NONE: readonly Source[] = [];
const filled = (name: ShelfName) =>
  computed(() => (isBlank(workspace.value[name]) ? NONE : workspace.value[name].sources));
const [manifests, previous, installed] = [filled("manifests"), filled("previous"), filled("installed")];

/** A new object whenever a file's text, name or place changes, and only then. */
export const contents = computed<Contents>(() => ({
  manifests: manifests.value,
  previous: previous.value,
  installed: installed.value,
}));
export const hasManifests = computed(() => manifests.value.length > 0);

/** The editor has yet to take the focus, and to select this part of the file on show, if one is given. */
export const spotlight = signal<{ range?: { from: number; to: number } }>();

export function show(name: ShelfName, index = workspace.value[name].selected): void {
  workspace.value = { ...workspace.value, shown: name, [name]: { ...workspace.value[name], selected: index } };
}

/** Whether a shelf holds an example's files. */
export function isOfExample({ example }: Workspace, name: ShelfName): boolean {
  return name === "manifests" ? example !== undefined : name === "previous" && example?.previous !== undefined;
}

export function holdsOwnWork(state: Workspace): boolean {
  return SHELF_NAMES.some((name) => !isBlank(state[name]) && !isOfExample(state, name));
}
