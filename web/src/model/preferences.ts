/** All that is remembered between visits. Manifests hold secrets, so they are never part of it. */

import { signal } from "@preact/signals";
import type { Applier } from "kubefit";
import { APPLIERS } from "./wording.js";

const KEY = "kubefit";
const VERSION = 1;

export interface Preferences {
  kubernetes?: string;
  applier?: Applier;
  theme?: "light" | "dark";
}

/** Storage that is forbidden, damaged or of another version counts as empty. */
function read(): Preferences {
  try {
    const { version, kubernetes, applier, theme } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
    if (version !== VERSION) return {};
    return {
      ...(typeof kubernetes === "string" && { kubernetes }),
      ...(Object.hasOwn(APPLIERS, applier) && { applier }),
      ...(["light", "dark"].includes(theme) && { theme }),
    };
  } catch {
    return {};
  }
}

export const preferences = signal(read());

export function prefer(change: Preferences): void {
  preferences.value = { ...preferences.value, ...change };
  try {
    // Another tab may have stored its own choices since this one read them.
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...read(), ...change }));
  } catch {
    // Where storage is forbidden, the choice lasts for this visit.
  }
}
