/** From a place that the checker names to that place in the editor, where the text may have changed since. */

import { batch } from "@preact/signals";
import type { Range } from "kubefit";
import { changesBetween } from "./difference.js";
import { type Source, samePlace } from "./source.js";
import { type Contents, SHELF_NAMES, type ShelfName, show, spotlight, workspace } from "./workspace.js";

interface Place {
  file: string;
  range: Range;
}

/** A part of one of the open files, as it is now. */
interface Spot {
  shelf: ShelfName;
  index: number;
  from: number;
  to: number;
}

/** What the checker calls a file. Each shelf may have one of the same name, and findings must tell them apart. */
export function checkedName(shelf: ShelfName, { name }: Pick<Source, "name">): string {
  return shelf === "manifests" ? name : `<${shelf}>/${name}`;
}

/** `source` is the version that was checked. */
export function rangeIn({ exact, doc }: Source, { start, end }: Range): { from: number; to: number } {
  return { from: samePlace(start.offset, exact, doc), to: samePlace(end.offset, exact, doc) };
}

/** There is none if the file is gone. It is empty if the text at the place has changed. */
export function spotOf({ file, range }: Place, checked: Contents): Spot | undefined {
  for (const shelf of SHELF_NAMES) {
    const then = checked[shelf].find((source) => checkedName(shelf, source) === file);
    const { sources } = workspace.value[shelf];
    const now = sources.find(({ id }) => id === then?.id);
    if (!then || !now) continue;

    const old = rangeIn(then, range);
    const from = now.doc === then.doc ? old.from : changesBetween(then.doc, now.doc).mapPos(old.from, 1);
    const to = from + old.to - old.from;
    const isIntact = now.doc.sliceString(from, to) === then.doc.sliceString(old.from, old.to);
    return { shelf, index: sources.indexOf(now), from, to: isIntact ? to : from };
  }
  return undefined;
}

export function goTo(place: Place, checked: Contents): void {
  const spot = spotOf(place, checked);
  if (!spot) return;
  batch(() => {
    show(spot.shelf, spot.index);
    spotlight.value = { range: spot };
  });
}
