/** Opens share links from the address bar, and keeps the address from standing for anything but what is on show. */

import { effect } from "@preact/signals";
import { starter } from "../examples/index.js";
import { fromExample, fromLink, openLink } from "./actions.js";
import { fromFragment, isLink, type Shared } from "./link.js";
import { problem } from "./problem.js";
import { settings } from "./settings.js";
import { messageOf } from "./wording.js";
import { type Contents, contents, history, holdsOwnWork, workspace } from "./workspace.js";

let stopWatching: (() => void) | undefined;
/** The files as the link in the address has them, while there is one that could be opened. */
let linked: Contents | undefined;

function dropLinkAtNextChange(): void {
  const [files, chosen] = [contents.value, JSON.stringify(settings.value)];
  stopWatching = effect(() => {
    if (contents.value === files && JSON.stringify(settings.value) === chosen) return;
    stopWatching?.();
    linked = undefined;
    window.history.replaceState(null, "", location.pathname + location.search);
  });
}

async function readLink(open: (shared: Shared) => void): Promise<void> {
  stopWatching?.();
  linked = undefined;
  problem.value = undefined;
  if (!isLink(location.hash)) return;
  try {
    open(await fromFragment(location.hash));
    linked = contents.value;
  } catch (error) {
    problem.value = messageOf(error);
  }
  dropLinkAtNextChange();
}

/** Begins the visit with the link in the address, or else with an example, and opens each later link as a step. */
export async function followAddress(): Promise<void> {
  window.addEventListener("hashchange", () => readLink(openLink));
  if (!isLink(location.hash)) workspace.value = fromExample(starter);
  await readLink((shared) => {
    workspace.value = fromLink(shared);
  });
}

/** Whether the page or its history holds files that a reload would not bring back. */
export function wouldLoseWork(): boolean {
  const isInAddress = linked === contents.value;
  return history.states().some((state) => holdsOwnWork(state) && !(isInAddress && state === workspace.value));
}
