/** Fixes that are on show as a diff, and not yet made. */

import { computed, signal } from "@preact/signals";
import type { File, Fix } from "kubefit";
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

/** The same finding in the current report, if it is still there. An older one's edits would land in wrong places. */
function renewed(finding: Finding): Finding | undefined {
  if (finding.checked === question.value) return finding;
  const spot = JSON.stringify(spotOf(finding, finding.checked));
  return report.value.value?.diagnostics
    .filter(({ rule, path }) => rule === finding.rule && path === finding.path)
    .find((candidate) => JSON.stringify(spotOf(candidate, candidate.checked)) === spot);
}

function withFix(files: File[], { edits }: Fix): File[] {
  const lastFirst = edits.toSorted((one, other) => one.range.start.offset - other.range.start.offset).reverse();
  return files.map(({ name, text }) => ({
    name,
    text: lastFirst
      .filter(({ file }) => file === name)
      .reduce(
        (all, edit) => all.slice(0, edit.range.start.offset) + edit.text + all.slice(edit.range.end.offset),
        text,
      ),
  }));
}

const request = computed(() => {
  const [wanted, asked] = [proposal.value, question.value];
  const awaitsReport = wanted && "finding" in wanted && report.isStale.value;
  return wanted && asked && !awaitsReport ? { wanted, asked } : undefined;
});

export const preview = follow(request, 0, async ({ wanted, asked }): Promise<Preview> => {
  const [files, options] = toArguments(asked);
  if ("unsafe" in wanted) return foreground.ask("fix", files, options, wanted.unsafe);
  const fix = renewed(wanted.finding)?.fix;
  if (!fix) throw new Error("The text has changed, and this finding is no longer there.");
  return { rewrites: await foreground.ask("compare", files, withFix(files, fix)), fixes: [fix], leavesUnsafe: false };
});

export function acceptProposal(): void {
  const rewrites = preview.value.value?.rewrites;
  proposal.value = undefined;
  if (rewrites) applyFixes(rewrites);
}
