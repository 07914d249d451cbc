/** Where pasted text goes. */

import { batch } from "@preact/signals";
import { pasteAsError, pasteAsFile, pasteOverSelected } from "./actions.js";
import { isManifest } from "./manifest.js";
import { foreground } from "./results.js";
import { history, isOfExample, selected, shown, workspace } from "./workspace.js";

/** Whether two texts stay documents of their own when they are joined. */
function staySeparate(first: string, second: string): boolean {
  if (first.trim() === "" || second.trim() === "") return true;
  const endsInSeparator = `\n${first.trimEnd()}`.endsWith("\n---");
  const gap = first.slice(first.trimEnd().length) + second.slice(0, second.length - second.trimStart().length);
  return gap.includes("\n") && (endsInSeparator || second.trimStart().startsWith("---"));
}

function isExampleShown(): boolean {
  return isOfExample(workspace.value, shown.value);
}

/**
 * Only the checker knows an error when it sees one, and a paste cannot wait for it. So the text is pasted like any
 * other, and then moves to a file of its own, unless the user has gone on in the meantime.
 */
async function moveIfError(text: string): Promise<void> {
  if (shown.value !== "manifests" || isManifest(text)) return;
  const before = workspace.value;
  const isError = await foreground.ask("isError", text).catch(() => false);
  if (!isError || history.states().at(-2) !== before || history.redoable.value) return;
  batch(() => {
    history.undo();
    pasteAsError(text);
  });
}

/** Outside the editor there is no cursor, so any text is taken for a file. */
export function pasteOnPage(text: string): void {
  moveIfError(text);
  if (selected.value.doc.length === 0) pasteOverSelected(text);
  else pasteAsFile(text);
}

/** Takes text that is a file of its own, and tells whether it did. The editor inserts any other at `from`. */
export function pasteInEditor(text: string, { from, to }: { from: number; to: number }): boolean {
  const { doc } = selected.value;
  const fitsIn = () =>
    from < to || (staySeparate(doc.sliceString(0, from), text) && staySeparate(text, doc.sliceString(to)));

  moveIfError(text);
  if (isManifest(text) && (isExampleShown() || !fitsIn())) pasteAsFile(text);
  else if (to - from === doc.length) pasteOverSelected(text);
  else return false;
  return true;
}
