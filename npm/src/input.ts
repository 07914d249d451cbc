/** What callers pass, and the checks of it that wasm cannot make. */

import type { Options as CoreOptions, Diagnostic, File } from "./types.js";

/** One bundle: a text, or files in the order in which they are applied. */
export type Input = string | readonly File[];

/** The cluster, and how the manifests reach it. */
export interface Options extends Partial<Omit<CoreOptions, "installed" | "previous" | "schemas">> {
  /** What the cluster already runs: CRD files, or the output of `kubectl get -o yaml`. */
  installed?: Input;
  /** These manifests as they were last applied, by the same applier. */
  previous?: Input;
  /** JSON Schemas for the kinds whose CRD is not at hand, named `GROUP/KIND_VERSION.json` in lower case. */
  schemas?: readonly File[];
}

/** Which fixes to make. By default, all that are safe. */
export interface FixOptions {
  /** Also makes the fixes that have to guess. */
  unsafe?: boolean;
  /** Makes just this diagnostic's fix, whatever its grade. It comes from a check of the same input. */
  only?: Pick<Diagnostic, "rule" | "file" | "range">;
  /** Kustomizations and the files that they name, which are never edited but must go on working. */
  context?: FixContext;
}

export interface FixContext {
  files: readonly File[];
  /** Where names really lead. Those that are not here count as paths from one common folder. */
  realPaths?: Record<string, string>;
}

/** As `FixOptions` in the crate `kubefit`. */
export function toFixOptions(how: FixOptions): object {
  const { unsafe = false, only, context = { files: [] }, ...others }: FixOptions = toRecord(how, "how");
  if (typeof unsafe !== "boolean" || Object.keys(others).length > 0) {
    throw new TypeError("how must be an object with no more than `unsafe` (true or false), `only` and `context`");
  }
  if (only !== undefined) toRecord(only?.range?.start, "only", "a diagnostic");
  toRecord(context, "context", "an object with files");
  return {
    allowUnsafe: unsafe,
    only: only ? { rule: only.rule, file: only.file, offset: only.range.start.offset } : null,
    context: { files: toFiles(context.files, "context.files"), realPaths: context.realPaths ?? {} },
  };
}

/** Copies the files, so that later changes to the caller's objects change nothing. A bare text is named `<what>`. */
export function toFiles(input: Input, what = "input"): File[] {
  if (typeof input === "string") return [{ name: `<${what}>`, text: toText(input, what) }];
  if (!Array.isArray(input)) throw wrongType(what, "a string or an array of { name, text }", input);
  return Array.from(input, (file: unknown, index) => {
    const place = `${what}[${index}]`;
    const { name, text } = toRecord(file, place, "an object with a name and a text");
    return { name: toText(name, `${place}.name`), text: toText(text, `${place}.text`) };
  });
}

export function toRecord(value: unknown, what: string, expected = "an object"): Record<string, unknown> {
  if (kindOf(value) !== "Object") throw wrongType(what, expected, value);
  return value as Record<string, unknown>;
}

/** A deep copy, without the properties that are `undefined`. */
export function toPlain(value: object, what: string): object {
  // JSON would silently make an empty object of these.
  const refuseCollections = (key: string, part: unknown) => {
    if (part instanceof Map || part instanceof Set) throw wrongType(`${what}.${key}`, "a plain object or array", part);
    return part;
  };
  return JSON.parse(JSON.stringify(value, refuseCollections));
}

export function toText(value: unknown, what: string): string {
  if (typeof value !== "string") throw wrongType(what, "a string", value);
  if (value.isWellFormed()) return value;
  const offset = value.search(/\p{Surrogate}/u);
  throw new TypeError(`${what} holds half of a surrogate pair at offset ${offset}, which no file can store`);
}

function wrongType(what: string, expected: string, value: unknown): TypeError {
  const advice = ArrayBuffer.isView(value) ? ": decode the bytes first" : "";
  return new TypeError(
    `${what} must be ${expected}, not ${value == null ? value : `of type ${kindOf(value)}`}${advice}`,
  );
}

/** Such as `Array`. Unlike `instanceof`, this also knows values from other realms, as under Jest. */
function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
