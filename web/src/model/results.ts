/** What the checker says about the workspace, kept up to date. */

import { computed, signal } from "@preact/signals";
import type { Diagnostic, File, Options, RuleDescription } from "kubefit";
import { Engine } from "../engine/client.js";
import { follow } from "../engine/follow.js";
import type { Finding } from "./findings.js";
import { checkedName } from "./places.js";
import { type Settings, settings } from "./settings.js";
import { toFile } from "./source.js";
import { messageOf } from "./wording.js";
import { type Contents, contents, type ShelfName } from "./workspace.js";

/** Findings have a worker to themselves, so that they never wait for all releases to be checked. */
export const foreground = new Engine();
const background = new Engine();

export const reference = signal<{ releases: string[]; rules: RuleDescription[] }>();
export const loadFailure = signal<string>();

export const loaded: Promise<boolean> = Promise.all([foreground.ask("reference"), background.ready]).then(
  ([answer]) => {
    reference.value = answer;
    return true;
  },
  (error) => {
    loadFailure.value = messageOf(error);
    return false;
  },
);

/** Unless the user chooses one, a snapshot among the installed files may name it. */
export const release = computed(
  (): string | undefined =>
    settings.value.kubernetes ??
    (contents.value.installed.length > 0 ? report.value.value?.kubernetes : undefined) ??
    reference.value?.releases.at(-1),
);

/** Which results are on show. */
export const view = signal<"findings" | "plan" | "rules">("findings");

export type Question = Contents & { settings: Settings };

export function toArguments(asked: Question): [File[], Options] {
  const files = (shelf: ShelfName) =>
    asked[shelf].map((source) => ({ ...toFile(source), name: checkedName(shelf, source) }));
  return [files("manifests"), { ...asked.settings, previous: files("previous"), installed: files("installed") }];
}

function withFindings<T extends { diagnostics: Diagnostic[] }>(answer: T, checked: Question) {
  const diagnostics = answer.diagnostics.map((diagnostic): Finding => ({ ...diagnostic, checked }));
  return { ...(answer as Omit<T, "diagnostics">), diagnostics };
}

function questionWith(settings: Settings): Question | undefined {
  return reference.value && contents.value.manifests.length > 0 ? { ...contents.value, settings } : undefined;
}

export const question = computed(() => questionWith(settings.value));

/** As text, which stays equal when only the release changes. */
const otherSettings = computed(() => JSON.stringify({ ...settings.value, kubernetes: undefined }));

export const report = follow(question, 100, async (asked) => {
  const { explanation, ...checked } = await foreground.ask("check", ...toArguments(asked));
  return { ...withFindings(checked, asked), explanation: explanation && withFindings(explanation, asked) };
});

export const outcomes = follow(
  computed(() => questionWith(JSON.parse(otherSettings.value))),
  200,
  (asked) => background.ask("versions", ...toArguments(asked)),
);

export const plan = follow(
  computed(() => (view.value === "plan" ? question.value : undefined)),
  100,
  async (asked) => withFindings(await background.ask("plan", ...toArguments(asked)), asked),
);
