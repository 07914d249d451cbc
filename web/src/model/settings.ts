/** The cluster, and how the manifests reach it. */

import { batch, computed, type Signal, signal } from "@preact/signals";
import type { Options } from "kubefit";
import { prefer, preferences } from "./preferences.js";
import { workspace } from "./workspace.js";

export type Settings = Pick<
  Options,
  "kubernetes" | "applier" | "namespace" | "eachFile" | "fresh" | "featureGates" | "apis"
>;

/** Every setting but the release, whose default is the newest known. */
const DEFAULTS = {
  applier: "kubectl",
  namespace: undefined,
  eachFile: false,
  fresh: false,
  featureGates: {},
  apis: [],
} satisfies Settings;

const { kubernetes, applier = DEFAULTS.applier } = preferences.value;
const chosen = signal<Settings>({ ...DEFAULTS, kubernetes, applier });

/** The settings that an example or a link brought along, less those that the user has chosen since. */
export type Loan = Signal<Settings>;

export function lend(brought: Settings): Loan {
  return signal({ ...DEFAULTS, ...brought });
}

/** A loan ends with the last of the files that it came with, and the user's own choices return. */
const loan = computed(() => workspace.value.manifests.sources.find((source) => source.loan)?.loan);

export const settings = computed<Settings>(() => ({ ...chosen.value, ...loan.value?.value }));

/** Makes these settings the user's own, so `change` must hold only those that the user has touched. */
export function choose(change: Settings): void {
  const lent = loan.value;
  batch(() => {
    chosen.value = { ...chosen.value, ...change };
    if (lent) lent.value = Object.fromEntries(Object.entries(lent.value).filter(([name]) => !(name in change)));
  });
  if (change.kubernetes) prefer({ kubernetes: change.kubernetes });
  if (change.applier) prefer({ applier: change.applier });
}
