/** What a worker can be asked. Only this folder calls the package. */

import { type StructuredPatchHunk, structuredPatch } from "diff";
import {
  Checker,
  type Diagnostic,
  type File,
  type Fix,
  init,
  mayHoldSecret,
  type Options,
  releases,
  rules,
} from "kubefit";
import { isError, sorted } from "./errors.js";

/** One file as a fix would leave it. It has no hunks if they took too long to find. */
export interface Rewrite extends File {
  hunks?: StructuredPatchHunk[];
}

export type FixLabel = Pick<Fix, "title" | "safe">;

/** What fixing would do. */
export interface Preview {
  rewrites: Rewrite[];
  fixes: FixLabel[];
  leavesUnsafe: boolean;
}

const DIFF_TIMEOUT_MS = 5000;

/** Each keeps its last checker, since reading what is installed may take longer than a check. */
const [checkerFor, assistantFor] = [keeper(), keeper()];

function keeper(): (options: Options) => Checker {
  let latest: { key: string; checker: Checker } | undefined;
  return (options) => {
    const key = JSON.stringify(options);
    if (latest?.key !== key) latest = { key, checker: new Checker(options) };
    return latest.checker;
  };
}

function compare(before: File[], after: File[]): Rewrite[] {
  const originals = new Map(before.map(({ name, text }) => [name, text]));
  const timeout = DIFF_TIMEOUT_MS;
  return after.flatMap(({ name, text }) => {
    const original = originals.get(name) ?? "";
    return original === text
      ? []
      : { name, text, hunks: structuredPatch("", "", original, text, "", "", { context: 3, timeout })?.hunks };
  });
}

/** The names of the files that might hold a Secret. */
function secretHolders(files: readonly File[]): string[] {
  return files.filter(({ text }) => mayHoldSecret(text)).map(({ name }) => name);
}

export const operations = {
  load: (module: WebAssembly.Module) => init(module),
  reference: () => ({ releases: releases(), rules: rules() }),
  /** Throws if the options cannot be used. */
  validate(options: Options): void {
    new Checker(options);
  },
  search: (query: string) => rules(query.toWellFormed()),
  isError,
  /** If some of the files are errors, the report comes with their explanation. */
  check(files: File[], options: Options) {
    const [checker, { manifests, error }] = [checkerFor(options), sorted(files)];
    const explanation = error === undefined ? undefined : checker.why(error, manifests);
    return { ...checker.check(manifests), explanation, hasManifests: manifests.length > 0 };
  },
  versions(files: File[], options: Options) {
    const { manifests } = sorted(files);
    return manifests.length > 0 ? checkerFor(options).versions(manifests) : [];
  },
  plan(files: File[], options: Options) {
    const plan = checkerFor(options).plan(sorted(files).manifests);
    return { ...plan, secretHolders: secretHolders(plan.files) };
  },
  secretHolders,
  complete: (text: string, at: number, options: Options) => assistantFor(options).complete(text.toWellFormed(), at),
  hover: (text: string, at: number, options: Options) => assistantFor(options).hover(text.toWellFormed(), at),
  fixAll(files: File[], options: Options, unsafe: boolean): Preview {
    const fixed = checkerFor(options).fix(sorted(files).manifests, { unsafe });
    const leavesUnsafe = fixed.diagnostics.some(({ fix }) => fix?.safe === false);
    return { rewrites: compare(files, fixed.files), fixes: fixed.applied, leavesUnsafe };
  },
  /** Throws the reason if the checker cannot prove that the fix works. */
  fixOne(files: File[], options: Options, only: Pick<Diagnostic, "rule" | "file" | "range">): Preview {
    const fixed = checkerFor(options).fix(sorted(files).manifests, { only });
    if (fixed.applied.length === 0) {
      const isSame = ({ rule, file, range }: Diagnostic) =>
        rule === only.rule && file === only.file && range.start.offset === only.range.start.offset;
      throw new Error(`This cannot be fixed here. ${fixed.diagnostics.find(isSame)?.help ?? ""}`);
    }
    return { rewrites: compare(files, fixed.files), fixes: fixed.applied, leavesUnsafe: false };
  },
};

export type Operations = typeof operations;
