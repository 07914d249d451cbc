/** The cluster, and how the manifests reach it. */

import { batch, computed, signal } from "@preact/signals";
import type { Options } from "kubefit";
import { prefer, preferences } from "./preferences.js";

export type Settings = Pick<
  Options,
  "kubernetes" | "applier" | "namespace" | "eachFile" | "fresh" | "featureGates" | "apis"
>;

/** Every setting but the release, whose default is the newest known. */
export const DEFAULTS = {
  applier: "kubectl",
  namespace: undefined,
  eachFile: false,
  fresh: false,
  featureGates: {},
  apis: [],
} satisfies Settings;

const { kubernetes, applier = DEFAULTS.applier } = preferences.value;
const chosen = signal<Settings>({ ...DEFAULTS, kubernetes, applier });

/** What an example or a share link brought along. It leaves with them, and the user's own choices return. */
export const borrowed = signal<Settings>({});

export const settings = computed<Settings>(() => ({ ...chosen.value, ...borrowed.value }));

export function choose(change: Settings): void {
  batch(() => {
    chosen.value = { ...chosen.value, ...change };
    borrowed.value = Object.fromEntries(Object.entries(borrowed.value).filter(([name]) => !(name in change)));
  });
  if (change.kubernetes) prefer({ kubernetes: change.kubernetes });
  if (change.applier) prefer({ applier: change.applier });
}
