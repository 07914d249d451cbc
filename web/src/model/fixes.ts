/** Fixes that are on show as a diff, and not yet made. */

import { computed, signal } from "@preact/signals";
import { follow } from "../engine/follow.js";
import type { Preview } from "../engine/operations.js";
import { applyFixes } from "./actions.js";
import type { Finding } from "./findings.js";
import { spotOf } from "./places.js";
import { foreground, question, report, toArguments } from "./results.js";

/** One finding's fix, or all fixes, with or without the unsafe. */
export type Proposal = { finding: Finding } | { unsafe: boolean };

export const proposal = signal<Proposal>();

export const hasFixes = computed(() => report.value.value?.diagnostics.some(({ fix }) => fix) ?? false);

export function propose(wanted: Proposal): void {
  proposal.value = wanted;
}

/** The same finding in the current report, if it is still there. The checker goes by its place in the text. */
function renewed(finding: Finding): Finding | undefined {
  if (finding.checked === question.value) return finding;
  const spot = JSON.stringify(spotOf(finding, finding.checked));
  return report.value.value?.diagnostics
    .filter(({ rule, path }) => rule === finding.rule && path === finding.path)
    .find((candidate) => JSON.stringify(spotOf(candidate, candidate.checked)) === spot);
}

const request = computed(() => {
  const [wanted, asked] = [proposal.value, question.value];
  const awaitsReport = wanted && "finding" in wanted && report.isStale.value;
  return wanted && asked && !awaitsReport ? { wanted, asked } : undefined;
});

export const preview = follow(request, 0, async ({ wanted, asked }): Promise<Preview> => {
  const [files, options] = toArguments(asked);
  if ("unsafe" in wanted) return foreground.ask("fixAll", files, options, wanted.unsafe);
  const finding = renewed(wanted.finding);
  if (!finding) throw new Error("The text has changed, and this finding is no longer there.");
  const { rule, file, range } = finding;
  return foreground.ask("fixOne", files, options, { rule, file, range });
});

export function acceptProposal(): void {
  const rewrites = preview.value.value?.rewrites;
  proposal.value = undefined;
  if (rewrites) applyFixes(rewrites);
}
