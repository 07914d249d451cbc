import { ChangeSet, type ChangeSpec, Text } from "@codemirror/state";
import { diffArrays } from "diff";

/** The work grows with the square of this. Texts that differ by more lines get one change that covers them all. */
const MOST_CHANGED_LINES = 1000;

/** Small changes that turn one text into the other, so that places in the first can be found in the second. */
export function changesBetween(before: Text, after: Text): ChangeSet {
  const linesOf = (doc: Text) => doc.toString().split(/(?<=\n)/);
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(oldLines, newLines, { maxEditLength: MOST_CHANGED_LINES });
  if (!parts) return ChangeSet.of(replacement(0, oldLines.join(""), newLines.join("")), before.length);

  const changes: ChangeSpec[] = [];
  let pending = { at: 0, removed: "", added: "" };
  for (const { added, removed, value } of [...parts, { added: false, removed: false, value: [] }]) {
    const text = value.join("");
    if (added) pending.added += text;
    else if (removed) pending.removed += text;
    else {
      changes.push(replacement(pending.at, pending.removed, pending.added));
      pending = { at: pending.at + pending.removed.length + text.length, removed: "", added: "" };
    }
  }
  return ChangeSet.of(changes, before.length);
}

/** Leaves out what is alike at both ends. */
function replacement(at: number, removed: string, added: string): ChangeSpec {
  const shorter = Math.min(removed.length, added.length);
  let [head, tail] = [0, 0];
  while (head < shorter && removed[head] === added[head]) head++;
  while (head + tail < shorter && removed.at(-1 - tail) === added.at(-1 - tail)) tail++;
  const insert = Text.of(added.slice(head, added.length - tail).split("\n"));
  return { from: at + head, to: at + removed.length - tail, insert };
}
