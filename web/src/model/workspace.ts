/** The open files, and every change to them other than typing. */

import { batch, computed, effect, signal } from "@preact/signals";
import type { File, Range } from "kubefit";
import type { Example } from "../examples/index.js";
import type { Shared } from "./link.js";
import { notice } from "./notices.js";
import { borrowed, DEFAULTS } from "./settings.js";
import { Shelf } from "./shelf.js";
import { Source } from "./source.js";
import { counted } from "./wording.js";

export const manifests = new Shelf("manifest.yaml");
export const installed = new Shelf("installed.yaml");
const shelves = [manifests, installed];

/** The shelf that the editor shows, and that new files go to. */
export const shelf = signal(manifests);

/** A new object whenever anything that is checked changes. */
export const contents = computed(() => ({ manifests: manifests.contents.value, installed: installed.contents.value }));

/** A place that the editor has yet to show. */
export const spotlight = signal<Range>();

const openedExample = signal<{ example: Example; sources: readonly Source[] }>();

/** The example on show, until the user makes it their own. */
export const example = computed(() => {
  const opened = openedExample.value;
  const sources = manifests.sources.value;
  return opened?.sources === sources && !sources.some((source) => source.isEdited.value) ? opened.example : undefined;
});

function allSources(): Source[] {
  return shelves.flatMap(({ sources }) => sources.value);
}

export function hasUnsavedEdits(): boolean {
  return allSources().some((source) => source.isEdited.value && !source.isBlank.value);
}

/** Calls back once, at the next change of the contents. */
export function onNextChange(callback: () => void): void {
  const before = contents.peek();
  const stop = effect(() => {
    if (contents.value === before) return;
    stop();
    callback();
  });
}

/** Returns a function that puts everything back as it is now. */
function checkpoint(): () => void {
  const signals = [borrowed, openedExample, shelf, ...shelves.map(({ sources }) => sources)];
  const saved = [...signals, ...allSources().map(({ state }) => state)].map((part) => [part, part.value] as const);
  return () =>
    batch(() => {
      for (const [part, value] of saved) part.value = value;
      notice.value = { text: "Undone." };
    });
}

/** Makes a change and offers to undo it, until the next edit, which undoing would lose. */
function undoably(text: string, change: () => void): void {
  const offer = { text, undo: checkpoint() };
  batch(change);
  notice.value = offer;
  onNextChange(() => {
    if (notice.peek() === offer) notice.value = undefined;
  });
}

/** Findings name their files, so no two may share a name. */
function toSources(files: readonly File[], to: Shelf, kept: readonly Source[] = []): Source[] {
  const other = to === manifests ? installed : manifests;
  const taken = new Set([other.defaultName, ...[...kept, ...other.sources.value].map(({ name }) => name)]);
  return files.map((file) => {
    let name = file.name;
    for (let copy = 2; taken.has(name); copy++) name = file.name.replace(/(\.[^./]*)?$/, `-${copy}$1`);
    taken.add(name);
    return new Source({ name, text: file.text });
  });
}

function replaceAll(what: string, shared: Partial<Shared>, asExample?: Example): void {
  const { files = [], settings } = shared;
  const replace = () => {
    installed.fill([]);
    manifests.fill(toSources(files, manifests));
    installed.fill(toSources(shared.installed ?? [], installed));
    openedExample.value = asExample && { example: asExample, sources: manifests.sources.value };
    borrowed.value = settings ? { ...DEFAULTS, ...settings } : {};
    manifests.select(manifests.sources.value.find(({ name }) => name === asExample?.opensAt));
    shelf.value = manifests;
  };
  const hasOwnWork = !installed.isBlank.value || !(manifests.isBlank.value || example.value);
  if (hasOwnWork) undoably(`${what} replaced your files.`, replace);
  else batch(replace);
}

export function openExample(opened: Example): void {
  replaceAll("The example", opened, opened);
}

export function openShared(shared: Shared): void {
  replaceAll("The link", shared);
}

function empty(target: Shelf): void {
  target.fill([]);
  if (target === manifests) borrowed.value = {};
}

export function clear(): void {
  undoably("Cleared.", () => empty(shelf.value));
}

export function replaceExample(text: string): void {
  undoably("Your manifest replaced the example.", () => {
    empty(manifests);
    manifests.selected.value.rewrite(text);
  });
}

function append(target: Shelf, files: readonly File[], kept: readonly Source[]): void {
  const added = toSources(files, target, kept);
  target.fill([...kept, ...added]);
  target.select(added[0]);
}

/** The files go after those that are there, but take the place of an example. */
export function addFiles(target: Shelf, files: readonly File[]): void {
  undoably(`Added ${counted(files.length, "file")}.`, () => {
    if (target === manifests && example.value) empty(manifests);
    append(target, files, target.isBlank.value ? [] : target.sources.value);
  });
}

export function addBlankFile(): void {
  const target = shelf.value;
  batch(() => append(target, [{ name: target.defaultName, text: "" }], target.sources.value));
}

export function removeSelected(): void {
  const target = shelf.value;
  const [sources, removed] = [target.sources.value, target.selected.value];
  const index = sources.indexOf(removed);
  undoably(`Removed ${removed.name}.`, () => {
    target.fill(sources.toSpliced(index, 1));
    target.select(sources[index + 1] ?? sources[index - 1]);
  });
}

export function rewrite(files: readonly File[]): void {
  const texts = new Map(files.map(({ name, text }) => [name, text]));
  undoably(`Fixed ${files.length === 1 ? files[0]?.name : counted(files.length, "file")}.`, () => {
    for (const source of manifests.sources.value) {
      const text = texts.get(source.name);
      if (text !== undefined) source.rewrite(text);
    }
  });
}

export function goTo({ file, range }: { file: string; range: Range }): void {
  for (const candidate of shelves) {
    const source = candidate.sources.value.find(({ name }) => name === file);
    if (!source) continue;
    batch(() => {
      shelf.value = candidate;
      candidate.select(source);
      spotlight.value = range;
    });
  }
}
