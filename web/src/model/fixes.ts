/** Fixes that are on show as a diff, and not yet made. */

import { ChangeSet } from "@codemirror/state";
import { computed, effect, signal } from "@preact/signals";
import type { File, Fix } from "kubefit";
import { follow } from "../engine/follow.js";
import type { Preview } from "../engine/operations.js";
import { foreground, type Question, question, report, toArguments } from "./results.js";
import { textOf } from "./source.js";
import { rewrite } from "./workspace.js";

/** One fix, or all of them, with or without the unsafe. */
export type Proposal = { fix: Fix } | { unsafe: boolean };

export const proposal = signal<Proposal>();

export const hasFixes = computed(() => report.value.value?.diagnostics.some(({ fix }) => fix) ?? false);

export function propose(wanted: Proposal): void {
  // The edits of a stale report would land in the wrong places.
  if (!("fix" in wanted && report.isStale.value)) proposal.value = wanted;
}

effect(() => {
  if (report.isStale.value && "fix" in (proposal.peek() ?? {})) proposal.value = undefined;
});

function withFix({ manifests }: Question, { edits }: Fix): File[] {
  return manifests.map(({ name, doc }) => {
    const own = edits.filter(({ file }) => file === name);
    const changes = own.map(({ range, text }) => ({ from: range.start.offset, to: range.end.offset, insert: text }));
    return { name, text: textOf(own.length > 0 ? ChangeSet.of(changes, doc.length).apply(doc) : doc) };
  });
}

export const preview = follow(
  computed(() => proposal.value && question.value && { wanted: proposal.value, asked: question.value }),
  0,
  async ({ wanted, asked }): Promise<Preview> => {
    const [files, options] = toArguments(asked);
    if ("unsafe" in wanted) return foreground.ask("fix", files, options, wanted.unsafe);
    const rewrites = await foreground.ask("compare", files, withFix(asked, wanted.fix));
    return { rewrites, fixes: [wanted.fix], leavesUnsafe: false };
  },
);

export function acceptProposal(): void {
  const rewrites = preview.value.value?.rewrites;
  proposal.value = undefined;
  if (rewrites) rewrite(rewrites);
}
