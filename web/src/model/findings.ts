/** Findings, arranged for reading. */

import type { Diagnostic, Severity } from "kubefit";
import type { Contents } from "./workspace.js";

const RANK: Record<Severity, number> = { error: 0, warning: 1, note: 2 };

/** A diagnostic, with the versions of the files that its ranges are in. */
export type Finding = Diagnostic & { checked: Contents };

export type Group = [Finding, ...Finding[]];

/** Equally severe findings keep their order. */
export function worstFirst(diagnostics: readonly Finding[]): Finding[] {
  return diagnostics.toSorted((one, other) => RANK[one.severity] - RANK[other.severity]);
}

/** The group with the worst finding comes first, as does that finding within it. */
export function groupBy(diagnostics: readonly Finding[], key: (found: Finding) => string): Map<string, Group> {
  return Map.groupBy(worstFirst(diagnostics), key) as Map<string, Group>;
}

/** Findings that belong to no object are grouped by their file. */
export function objectKey({ file, object }: Diagnostic): string {
  return JSON.stringify([file, object]);
}
