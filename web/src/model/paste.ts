/** Where pasted text goes. */

import { pasteAsFile, pasteOverSelected } from "./actions.js";
import { isOfExample, selected, shown, workspace } from "./workspace.js";

/** The keys of a text's outermost mapping, in lower case. In JSON, all keys. The text need not parse. */
function outerKeys(text: string): Set<string> {
  const [, indent = "", opening] = /^([^\S\r\n]*)(?!#|---|```)(\S)/m.exec(text) ?? [];
  const keys =
    opening === "{" ? /(?<=[\s{,])["“']?(\w+)["”']? *:/g : new RegExp(`^${indent}["“']?(\\w+)["”']? *:`, "gm");
  return new Set(Array.from(text.matchAll(keys), ([, key = ""]) => key.toLowerCase()));
}

/** People paste manifests to find their faults, so one of the three keys may be misspelt or missing. */
function isManifest(text: string): boolean {
  const keys = outerKeys(text.replace(/^\ufeff/, ""));
  const isReference = keys.has("name") && !keys.has("metadata");
  return !isReference && ["apiversion", "kind", "metadata"].filter((key) => keys.has(key)).length >= 2;
}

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

/** Outside the editor there is no cursor, so any text is taken for a file. */
export function pasteOnPage(text: string): void {
  if (selected.value.doc.length === 0) pasteOverSelected(text);
  else pasteAsFile(text);
}

/** Takes text that is a file of its own, and tells whether it did. The editor inserts any other at `from`. */
export function pasteInEditor(text: string, { from, to }: { from: number; to: number }): boolean {
  const { doc } = selected.value;
  const fitsIn = () =>
    from < to || (staySeparate(doc.sliceString(0, from), text) && staySeparate(text, doc.sliceString(to)));

  if (isManifest(text) && (isExampleShown() || !fitsIn())) pasteAsFile(text);
  else if (to - from === doc.length) pasteOverSelected(text);
  else return false;
  return true;
}
