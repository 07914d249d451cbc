/** Opens share links from the address bar. */

import { fromFragment, isLink } from "./link.js";
import { problem } from "./notices.js";
import { messageOf } from "./wording.js";
import { onNextChange, openShared } from "./workspace.js";

async function openLink(): Promise<boolean> {
  const fragment = location.hash;
  if (!isLink(fragment)) return false;
  try {
    openShared(await fromFragment(fragment));
    problem.value = undefined;
  } catch (error) {
    problem.value = messageOf(error);
  }
  // After an edit, the address would stand for something that is no longer on the page.
  onNextChange(() => {
    if (location.hash === fragment) history.replaceState(null, "", location.pathname + location.search);
  });
  return true;
}

/** Opens the link in the address, now and whenever it changes. Tells whether there is one now. */
export function followAddress(): Promise<boolean> {
  window.addEventListener("hashchange", openLink);
  return openLink();
}
