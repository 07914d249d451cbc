/** Results in plain words. */

import type { Diagnostic, ReleaseOutcome, Report, Severity } from "kubefit";
import { counted, listed } from "./wording.js";

export type Tone = Severity | "ok";

export interface Verdict {
  tone: Tone;
  headline: string;
  details: string[];
}

/** Like notes, these leave something unchecked: text that cannot be read, or a resource without its CRD. */
const HIDING_RULES = ["syntax-invalid", "template-unrendered", "crd-missing"];

function leavesUnchecked({ severity, rule }: Diagnostic): boolean {
  return severity === "note" || HIDING_RULES.includes(rule);
}

export function verdictOn({ kubernetes, diagnostics, summary }: Report): Verdict {
  const { objects, refused, errors, warnings } = summary;
  const unchecked = diagnostics.filter(leavesUnchecked).length;
  const details = [
    errors > 0 ? counted(errors, "error") : counted(objects, "object"),
    ...(warnings > 0 ? [counted(warnings, "warning")] : []),
    ...(unchecked > 0 ? [`${counted(unchecked, "thing")} not checked`] : []),
  ];
  if (errors > 0) {
    const what = refused === 0 ? "This" : `${refused.toLocaleString("en")} of ${counted(objects, "object")}`;
    return { tone: "error", headline: `${what} will be refused on ${kubernetes}`, details };
  }
  const tone = warnings > 0 ? "warning" : unchecked > 0 ? "note" : "ok";
  const caveat =
    unchecked > 0 ? ", as far as could be checked" : warnings > 0 ? `, with ${counted(warnings, "warning")}` : "";
  return { tone, headline: `Applies on ${kubernetes}${caveat}`, details };
}

export function toneOf({ errors, warnings }: ReleaseOutcome): Tone {
  return errors > 0 ? "error" : warnings > 0 ? "warning" : "ok";
}

export function describeOutcome({ errors, warnings }: ReleaseOutcome): string {
  if (errors > 0) return `refused, ${counted(errors, "error")}`;
  return warnings > 0 ? `applies, with ${counted(warnings, "warning")}` : "applies";
}

/** Such as `Fits 1.14 to 1.21`. */
export function describeRanges(outcomes: ReleaseOutcome[]): string {
  const runs: string[][] = [];
  for (const [index, { kubernetes, errors }] of outcomes.entries()) {
    if (errors > 0) continue;
    if (outcomes[index - 1]?.errors !== 0) runs.push([]);
    runs.at(-1)?.push(kubernetes);
  }
  if (runs.length === 0) return "Fits no release as it is";
  return `Fits ${listed(runs.map((run) => (run.length === 1 ? `${run[0]}` : `${run[0]} to ${run.at(-1)}`)))}`;
}
