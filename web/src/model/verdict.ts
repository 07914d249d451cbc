/** Results in plain words. */

import type { Diagnostic, Explanation, Plan, ReleaseOutcome, Report, Severity } from "kubefit";
import { counted, listed } from "./wording.js";

export type Tone = Severity | "ok";

export interface Verdict {
  tone: Tone;
  headline: string;
  details: string[];
}

const UNREADABLE_RULES = ["syntax-invalid", "template-unrendered"];

function isUnreadable({ rule }: Diagnostic): boolean {
  return UNREADABLE_RULES.includes(rule);
}

/** Like a note, text that cannot be read leaves something unchecked, and so does a resource without its CRD. */
function leavesUnchecked(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === "note" || diagnostic.rule === "crd-missing" || isUnreadable(diagnostic);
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
    // A count would suggest that the rest applies, which is unknown if an error is about more than one object.
    const isCountable = diagnostics.every(
      (found) => found.severity !== "error" || (found.object && !isUnreadable(found)),
    );
    const what = isCountable ? `${refused.toLocaleString("en")} of ${counted(objects, "object")}` : "This";
    if (diagnostics.some(isUnreadable)) details.push("The apply stops at text that cannot be read");
    return { tone: "error", headline: `${what} will be refused on ${kubernetes}`, details };
  }
  const tone = warnings > 0 ? "warning" : unchecked > 0 ? "note" : "ok";
  const caveat =
    unchecked > 0 ? ", as far as could be checked" : warnings > 0 ? `, with ${counted(warnings, "warning")}` : "";
  return { tone, headline: `Applies on ${kubernetes}${caveat}`, details };
}

export function verdictOnError({ causes, release, unrecognised }: Explanation, hasManifests: boolean): Verdict {
  const failures = new Set(causes.map(({ failure }) => failure)).size;
  if (failures === 0) {
    return { tone: "note", headline: "This error is not recognised", details: ["Paste the whole message."] };
  }
  const found = causes.filter(({ isFound }) => isFound).length;
  const mayBeFound = causes.some(({ isElsewhere }) => !isElsewhere);
  const details = [
    ...(release ? [`By this error, the cluster runs ${release}`] : []),
    ...(unrecognised > 0 ? [`${counted(unrecognised, "other refusal")} not recognised`] : []),
    ...(hasManifests ? [`${found} found in the manifests`] : []),
    ...(!hasManifests && mayBeFound ? ["Paste the manifests too, to see the line"] : []),
  ];
  return { tone: "error", headline: `This error has ${counted(failures, "cause")}`, details };
}

/** What stands between a plan and a clean first apply, if anything does. */
export function doubtAbout({ leftOut, assumptions, summary }: Plan): { tone: Tone; text: string } | undefined {
  if (leftOut.length > 0) {
    return { tone: "error", text: "The plan is incomplete, and its script stops unless you set `ALLOW_INCOMPLETE=1`." };
  }
  if (summary.errors > 0) return { tone: "error", text: "The plan will fail: no order cures the errors below." };
  if (summary.warnings > 0) {
    return { tone: "warning", text: "The plan may fail, or not do what you meant. The warnings below say why." };
  }
  if (assumptions.length > 0) return { tone: "warning", text: "The plan works only if what it assumes is true." };
  return summary.notes > 0 ? { tone: "note", text: "The plan works as far as could be checked." } : undefined;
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
